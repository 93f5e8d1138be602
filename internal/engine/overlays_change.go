package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/glob"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
)

// OverlayRequest sets an overlay, or picks some by its target, scope and agent.
type OverlayRequest struct {
	// Action is an overlay.Operation, or list, history, clear or remove.
	Action, Target, Value, Scope, Agent, Reason string
	// Operation narrows what list, clear and remove pick.
	Operation string
	// Literal takes the target as a name. Minimal adds no overlay where removing one will do.
	Literal, Minimal bool
}

// Steer lists or changes the overlays.
func (p *Project) Steer(ctx context.Context, r OverlayRequest) (_ Result, err error) {
	if r.Target != "" {
		if r.Target, err = overlay.RelativeTarget(p.Workspace, r.Target); err != nil {
			return nil, err
		}
	}
	change := &overlay.Change{Set: []overlay.Overlay{}, Removed: []overlay.Overlay{}}
	switch r.Action {
	case "list":
		err = p.RefreshOverlays(ctx)
		chosen := r.among(p.Active)
		return overlay.List{Overlays: chosen, Caller: p.OverlayCaller(ctx, chosen)}, err
	case "history":
		return p.overlayHistory(ctx, r.Target)
	case "clear", "remove":
		err = p.removeOverlays(ctx, r, change)
	default:
		if r.Minimal || r.Action == string(overlay.Unpin) {
			err = p.reverse(ctx, r, change)
		} else {
			err = p.setOverlay(ctx, r, change)
		}
	}
	p.logOverlays(ctx, change)
	return change, err
}

// chooses reports whether an overlay has the target, scope, agent and operation that were given.
func (r OverlayRequest) chooses(o overlay.Overlay) bool {
	return (r.Target == "" || o.HasTarget(r.Target)) && (r.Scope == "" || o.Scope == overlay.Layer(r.Scope)) &&
		(r.Agent == "" || o.Agent == "" || o.Agent == r.Agent) && (r.Operation == "" || o.Operation == overlay.Operation(r.Operation))
}

func (r OverlayRequest) among(overlays []overlay.Overlay) []overlay.Overlay {
	return slices.DeleteFunc(append([]overlay.Overlay{}, overlays...), func(o overlay.Overlay) bool { return !r.chooses(o) })
}

func (p *Project) overlayHistory(ctx context.Context, target string) (session.History, error) {
	filter := session.Filter{Kind: session.Overlay, Limit: 1000}
	if target != "" {
		filter.AnyOf = []string{" " + strings.TrimSuffix(target, "/")}
	}
	events, total, err := p.Sessions().Events(ctx, filter)
	return session.History{Events: events, Total: total}, err
}

func (p *Project) logOverlays(ctx context.Context, change *overlay.Change) {
	var events []session.Event
	for _, line := range change.Lines() {
		events = append(events, session.Event{Kind: session.Overlay, Text: line})
	}
	if len(events) > 0 {
		p.Log(ctx, events...)
	}
}

func (p *Project) setOverlay(ctx context.Context, r OverlayRequest, change *overlay.Change) error {
	made, owner, err := p.newOverlay(ctx, r)
	if err != nil {
		return err
	}
	// The hash must cover the files that this very overlay forces in.
	p.Overlays.Forced = append(p.Overlays.Forced, overlay.Resolve([]overlay.Overlay{made}, owner).Forced...)
	if made.Hash = overlay.TargetHash(p.Workspace, nil, made.Target); made.Hash == "" {
		view, err := p.freshView(ctx)
		if err != nil {
			return err
		}
		made.Hash = overlay.TargetHash(p.Workspace, view, made.Target)
	}
	if made, err = p.OverlayStore().Set(ctx, made); err != nil {
		return err
	}
	change.Set = append(change.Set, made)
	p.Active, _ = p.ActiveOverlays()
	if made.Hash == overlay.Absent {
		change.Notes = append(change.Notes, "no file matches "+made.Target+" yet; targets are from the root, and **/NAME matches at any depth")
	}
	if stronger, found := overlay.Outranking(p.Active, owner, made); found {
		change.Notes = append(change.Notes, stronger.String()+" is narrower, and wins while it lasts")
	}
	return nil
}

// newOverlay also returns a caller that the overlay applies to.
func (p *Project) newOverlay(ctx context.Context, r OverlayRequest) (overlay.Overlay, overlay.Caller, error) {
	literal := r.Literal && glob.IsWild(r.Target) || overlay.IsLiteral(p.Workspace, r.Target)
	made, err := overlay.Overlay{Target: r.Target, Literal: literal, Operation: overlay.Operation(r.Action), Value: r.Value, Scope: overlay.Layer(r.Scope), Reason: r.Reason}.Normalized()
	if err != nil {
		return made, overlay.Caller{}, Usagef("%v", err)
	}
	owner := p.OverlayCaller(ctx, p.Active)
	if made.Scope == overlay.Agent || made.Passing() {
		made.Agent = cmp.Or(r.Agent, owner.Agent)
	}
	if made.Passing() {
		ref, err := p.Session(ctx)
		if made.Agent != owner.Agent {
			ref, err = p.Sessions().Join(ctx, made.Agent)
		}
		if err != nil {
			return made, owner, err
		}
		made.Session = ref.ID
	}
	return made, overlay.Caller{Agent: cmp.Or(made.Agent, owner.Agent), Session: cmp.Or(made.Session, owner.Session)}, nil
}

func (p *Project) dropOverlays(ctx context.Context, change *overlay.Change, which func(overlay.Overlay) bool) error {
	removed, err := p.OverlayStore().Remove(ctx, which)
	if err == nil {
		change.Removed = append(change.Removed, removed...)
		p.Active, _ = p.ActiveOverlays()
	}
	return err
}

func (p *Project) removeOverlays(ctx context.Context, r OverlayRequest, change *overlay.Change) error {
	clearsGlobal := r.Action == "clear" && r.Scope == string(overlay.Global)
	err := p.dropOverlays(ctx, change, func(o overlay.Overlay) bool { return r.chooses(o) && (o.Scope != overlay.Global || clearsGlobal) })
	switch kept, inherited := r.among(p.Active), r.among(p.InheritedOverlays()); {
	case err != nil:
	case len(kept) > 0:
		change.Notes = append(change.Notes, fmt.Sprintf("kept %s, such as %s; to lift that: %s", text.Plural(len(kept), "overlay"), kept[0], kept[0].Lift()))
	case len(inherited) > 0:
		change.Notes = append(change.Notes, fmt.Sprintf("kept %s, which is the main checkout's; remove it there, or outrank it here, as with %s", inherited[0], next.Overlays.Action("include", "target", inherited[0].Target)))
	case len(change.Removed) == 0:
		change.Notes = append(change.Notes, fmt.Sprintf("no such overlay; %s shows them", next.ListOverlays))
	}
	return err
}

// reverse removes a target's opposite overlays, as unpin does its pins. Only where
// that is not enough, as under a wider or global one, is an overlay stored.
func (p *Project) reverse(ctx context.Context, r OverlayRequest, change *overlay.Change) error {
	wanted, owner, err := p.newOverlay(ctx, r)
	if err == nil {
		err = p.dropOverlays(ctx, change, func(o overlay.Overlay) bool {
			return o.Operation == wanted.Operation.Opposite() && o.Scope != overlay.Global && o.AppliesTo(owner) && r.chooses(o)
		})
	}
	if err != nil {
		return err
	}
	mark := overlay.Resolve(p.Active, owner).Of(strings.TrimSuffix(r.Target, "/"))
	state, holds := "", false
	switch wanted.Operation {
	case overlay.Pin:
		state, holds = "pinned already", mark.Pinned
	case overlay.Unpin:
		state, holds = "not pinned", !mark.Pinned
	case overlay.Exclude:
		state, holds = "excluded already", mark.HiddenBy != ""
	case overlay.Include:
		state, holds = "not excluded", mark.HiddenBy == ""
	}
	if !holds {
		return p.setOverlay(ctx, r, change)
	}
	if len(change.Removed) == 0 {
		change.Notes = append(change.Notes, r.Target+" is "+state)
	}
	return nil
}

// Evict excludes some targets for the rest of the session, unless one is pinned.
func (p *Project) Evict(ctx context.Context, asked []string) (_ *overlay.Change, err error) {
	// Each target is a write to the disk.
	const most = 100
	if len(asked) > most {
		return nil, Usagef("%d targets were named, and the limit is %d; evict their folder, or a glob", len(asked), most)
	}
	targets := slices.Clone(asked)
	for i := range targets {
		if targets[i], err = overlay.RelativeTarget(p.Workspace, targets[i]); err != nil {
			return nil, err
		}
		if p.Overlays.Pinned(strings.TrimSuffix(targets[i], "/")) {
			return nil, fmt.Errorf("%s is pinned, so nothing was evicted; first: %s", text.Word(targets[i]), next.Overlays.Action("unpin", "target", targets[i]))
		}
	}
	change := &overlay.Change{Removed: []overlay.Overlay{}}
	defer p.logOverlays(ctx, change)
	for _, target := range targets {
		eviction := OverlayRequest{Action: string(overlay.Exclude), Target: target, Scope: string(overlay.Session), Reason: overlay.Evicted}
		if err := p.setOverlay(ctx, eviction, change); err != nil {
			return nil, err
		}
	}
	return change, nil
}
