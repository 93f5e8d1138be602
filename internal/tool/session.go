package tool

import (
	"cmp"
	"context"
	"slices"

	"pith/internal/base/source"
	"pith/internal/keep/memory"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
)

// TerminalAgent is the agent of a caller that gave no id.
const TerminalAgent = "cli"

type sessionKey struct{ root, agent string }

// AgentID is the id that the call's sessions and overlays go by.
func (c *Call) AgentID() string { return cmp.Or(c.Agent, TerminalAgent) }

// Session is the session that the call belongs to. Each connection to a server
// starts its own; a one-shot command joins its agent's newest.
func (c *Call) Session(ctx context.Context) (session.Ref, error) {
	key := sessionKey{c.Home().Root, c.AgentID()}
	if known, found := c.Caller.Values.Load(key); found {
		return known.(session.Ref), nil
	}
	ref := session.NewRef(key.agent)
	if !c.Project.Serving {
		var err error
		if ref, err = c.Home().Sessions().Join(ctx, key.agent); err != nil {
			return session.Ref{Agent: key.agent}, err
		}
	}
	known, _ := c.Caller.Values.LoadOrStore(key, ref)
	return known.(session.Ref), nil
}

// Watch makes a Caller that sees the main project as a session does, and leaves
// no trace in what that session was sent. A ref with no ID names only an agent.
func (h *Host) Watch(ref session.Ref) (*Caller, error) {
	caller := &Caller{Host: h, Agent: ref.Agent, Bystander: true, Unaccounted: true}
	opened, err := caller.Project()
	if err != nil {
		return nil, err
	}
	defer opened.Release()
	if ref.ID != "" {
		caller.Values.Store(sessionKey{opened.Root, ref.Agent}, ref)
	}
	return caller, nil
}

// StartSession begins a new session for this and later calls.
func (c *Call) StartSession(ctx context.Context, title string) (session.Ref, error) {
	ref, err := c.Home().Sessions().Start(ctx, c.AgentID(), title)
	if err == nil {
		c.Caller.Values.Store(sessionKey{c.Home().Root, ref.Agent}, ref)
	}
	return ref, err
}

// Log adds to the session's activity log. What it records has already happened,
// so a failure is a notice, and a cancelled call is still logged.
func (c *Call) Log(ctx context.Context, events ...session.Event) {
	ctx = context.WithoutCancel(ctx)
	ref, err := c.Session(ctx)
	if err == nil {
		for i := range events {
			events[i].Origin = cmp.Or(events[i].Origin, c.Origin)
		}
		err = c.Home().Sessions().Log(ctx, ref, events...)
	}
	if err != nil {
		c.Notice("not in the activity log: " + err.Error())
	}
}

// OverlayCaller is who the call is to these overlays. The session is looked up
// only if one of them depends on it.
func (c *Call) OverlayCaller(ctx context.Context, overlays []overlay.Overlay) overlay.Caller {
	caller := overlay.Caller{Agent: c.AgentID()}
	if slices.ContainsFunc(overlays, overlay.Overlay.Passing) {
		ref, _ := c.Session(ctx) // with no database there is no session, and none of them applies
		caller.Session = ref.ID
	}
	return caller
}

// Pins is the targets that are pinned for this call.
func (c *Call) Pins(ctx context.Context) []string {
	return overlay.Pins(c.Overlays, c.OverlayCaller(ctx, c.Overlays))
}

// Ground is the code, as this call's facts are tied to it and checked against it.
func (c *Call) Ground() *memory.Codebase { return memory.NewCodebase(c.Files(), c.View) }

// TakenView is the view that the call has taken, or nil. It never waits for the
// index.
func (c *Call) TakenView() *source.View {
	c.view.Lock()
	defer c.view.Unlock()
	return c.view.current
}

// Pins is the targets that are pinned for the caller in its main project.
func (c *Caller) Pins(ctx context.Context) ([]string, error) {
	opened, err := c.Project()
	if err != nil {
		return nil, err
	}
	defer opened.Release()
	call := &Call{Caller: c, Agent: c.Agent, Project: opened}
	call.Overlays, _ = opened.ActiveOverlays() // a broken file is reported by the next call
	return call.Pins(ctx), nil
}
