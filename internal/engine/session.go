package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/keep/importer"
	"pith/internal/keep/session"
	"pith/internal/keep/transcript"
)

// TerminalAgent is the agent of a client that gave no id.
const TerminalAgent = "cli"

type sessionKey struct{ root, agent string }

// agent is the id that the call's sessions and overlays go by.
func (p *Project) agent() string { return cmp.Or(p.Client.Agent, TerminalAgent) }

// Sessions is the sessions and activity log that the call belongs with.
func (p *Project) Sessions() *session.Store { return session.NewStore(p.home().Store, time.Now) }

// Session is the session that the call belongs to.
func (p *Project) Session(ctx context.Context) (ref session.Ref, err error) {
	key := sessionKey{p.home().Root, p.agent()}
	if known, found := p.Client.sessions.Load(key); found {
		return known.(session.Ref), nil
	}
	if ref = session.NewRef(key.agent); p.Client.Session != "" {
		ref.ID = p.Client.Session
	} else if p.Client.JoinSession {
		if ref, err = p.Sessions().Join(ctx, key.agent); err != nil {
			return session.Ref{Agent: key.agent}, err
		}
	}
	known, _ := p.Client.sessions.LoadOrStore(key, ref)
	return known.(session.Ref), nil
}

// author is the session that the call's changes are logged under.
func (p *Project) author(ctx context.Context) (session.Ref, error) {
	if actor := p.Client.Actor; actor != "" {
		return session.Ref{ID: actor, Agent: actor}, nil
	}
	return p.Session(ctx)
}

// Log adds to the session's activity log. What it records has already happened,
// so a failure is a notice, and a cancelled call is still logged.
func (p *Project) Log(ctx context.Context, events ...session.Event) {
	ctx = context.WithoutCancel(ctx)
	ref, err := p.author(ctx)
	if err == nil {
		for i := range events {
			events[i].Origin = cmp.Or(events[i].Origin, p.Origin)
		}
		err = p.Sessions().Log(ctx, ref, events...)
	}
	if err != nil {
		p.Notice("not in the activity log: " + err.Error())
	}
}

// tellOfImports says, once a session, that another product's data lies unused.
func (p *Project) tellOfImports(ctx context.Context) {
	if p.Op == next.Memory && p.Client.WholeExports {
		return // the reply may be on its way to a file
	}
	if _, looked := p.Client.sawImports.LoadOrStore(p.Root, true); looked || p.main != nil || p.Origin != "" {
		return
	}
	waiting := importer.Waiting(ctx, p.Workspace, p.Sessions())
	if len(waiting) == 0 {
		return
	}
	// Where nothing can be stored, each connection is told.
	if ref, err := p.Session(ctx); err == nil {
		if untold, _, err := p.Sessions().Tell(ctx, ref, waiting, len(waiting)); err == nil {
			waiting = untold
		}
	}
	if len(waiting) > 0 {
		p.Notice("not imported yet: " + strings.Join(waiting, " and ") + "; `pith import` in a terminal brings that over, and changes none of it")
	}
}

// SessionNote confirms what was done to a session.
type SessionNote struct {
	Session string `json:"session"`
	Message
}

// StartSession begins a new session for this and later calls.
func (p *Project) StartSession(ctx context.Context, title string) (SessionNote, error) {
	ref, err := p.Sessions().Start(ctx, p.agent(), title)
	if err == nil {
		p.Client.sessions.Store(sessionKey{p.home().Root, ref.Agent}, ref)
	}
	return SessionNote{ref.ID, Message{"started session " + ref.ID}}, err
}

// Note keeps a plan, a decision or a checkpoint, with the reason for it.
func (p *Project) Note(ctx context.Context, kind session.Kind, text, reason string) (SessionNote, error) {
	ref, err := p.Session(ctx)
	if err == nil {
		err = p.Sessions().Note(ctx, ref, session.Event{Kind: kind, Text: text, Detail: reason, Origin: p.Origin})
	}
	return SessionNote{ref.ID, Message{fmt.Sprintf("%s saved in session %s", kind, ref.ID)}}, err
}

// AutoCheckpoint repeats the words of the last checkpoint, since a restore
// shows only the newest, and the agent's own says more than this one could.
func (p *Project) AutoCheckpoint(ctx context.Context) (Result, error) {
	resumption, _, err := p.resumption(ctx)
	if err != nil {
		return nil, err
	}
	last := cmp.Or(resumption.Snapshot, &session.Event{Text: "taken before the client compacted its context"})
	return p.Note(ctx, session.Checkpoint, last.Text, last.Detail)
}

func (p *Project) resumption(ctx context.Context) (*session.Resumption, session.Ref, error) {
	ref, err := p.Session(ctx)
	if err != nil {
		return nil, ref, err
	}
	resumption, err := p.Sessions().Resumption(ctx, ref)
	return resumption, ref, err
}

// Restore picks up the session with an id, or without one the previous session.
func (p *Project) Restore(ctx context.Context, id string) (*session.Resumption, error) {
	ref, err := p.Session(ctx)
	if err == nil {
		err = p.Sessions().PickUp(ctx, ref, id)
	}
	if err != nil {
		return nil, err
	}
	return p.resume(ctx)
}

// resume gathers the session for an agent whose context is, or is about to be, empty.
func (p *Project) resume(ctx context.Context) (*session.Resumption, error) {
	resumption, ref, err := p.resumption(ctx)
	if err != nil {
		return nil, err
	}
	if resumption.Pins = append(resumption.Pins, p.Pins(ctx)...); !resumption.Since.IsZero() {
		view, err := p.View(ctx)
		if err != nil {
			return nil, err
		}
		resumption.Compare(view)
	}
	return resumption, p.Sessions().Clear(ctx, ref)
}

// Compacted is all that an agent needs to go on after clearing its context.
type Compacted struct {
	*session.Resumption
	Summary string `json:"summary,omitempty"`
	Prompt  string `json:"resume_prompt"`
}

// Compact takes a checkpoint. A back end, if one is named, writes a summary.
func (p *Project) Compact(ctx context.Context, text, reason, backend string) (result Compacted, err error) {
	saved, err := p.Note(ctx, session.Checkpoint, text, reason)
	if err != nil {
		return result, err
	}
	result.Prompt = fmt.Sprintf("Call pith's %s tool with action=restore data=%s, then go on with the plan.", next.Session, saved.Session)
	if result.Resumption, err = p.resume(ctx); err == nil {
		result.Summary = p.Summarize(ctx, backend, "Say where this work stands, and what comes next.", result.Resumption)
	}
	return result, err
}

// Render prints the summary, the session and the prompt to resume with.
func (c Compacted) Render(page *budget.Page) {
	page.Footer("snapshot saved; after clearing the context, resume with: " + c.Prompt)
	if c.Summary != "" {
		page.Within(page.Left()/2, func(part *budget.Page) { part.Must(c.Summary) })
	}
	c.Resumption.Render(page)
}

// SearchTranscripts looks in all that was said about the project, or only in
// this agent's own sessions.
func (p *Project) SearchTranscripts(ctx context.Context, words string, limit int, onlyOwn bool) (*transcript.Found, error) {
	query := transcript.Query{Text: words, Limit: limit, Root: p.Root, Env: p.Client.Env}
	if onlyOwn {
		query.Root, query.Agent = "", p.agent()
	}
	return transcript.Search(ctx, p.Sessions(), query)
}
