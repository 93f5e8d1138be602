package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/text"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
	"pith/internal/tool"
	"pith/internal/tool/observe"
)

type controlArgs struct {
	Action string `arg:"action,required,positional" enum:"exclude,include,pin,unpin,set_view,set_priority,mark_outdated,list,history,clear,remove"`
	Target string `arg:"target,positional" alias:"path,file,file_path" help:"file, folder or glob" doc:"A file, folder or glob, from the root."`
	Value  string `arg:"value,positional" help:"full|signatures|map|lines:A-B; high|normal|low" doc:"For set_view: full, signatures, map or lines:A-B. For set_priority: high, normal, low, or a number that multiplies the rank."`
	Scope  string `arg:"scope" enum:"call,session,agent,project,global" doc:"How long a new overlay lasts: project if not given. For list, clear, remove and unpin, the only scope to act on."`
	Agent  string `arg:"agent,unlisted" doc:"The agent that a call, session or agent overlay is for, if not the caller."`
	Reason string `arg:"reason,unlisted" doc:"A note that is kept with the overlay."`
}

func (a controlArgs) Effect() tool.Effect {
	return readsUnless(a.Action != "list" && a.Action != "history")
}

var controlTool = tool.Define(tool.Spec{
	Name:    "control",
	Summary: "Exclude, pin or re-rank files for every tool.",
	Doc: "Overlays steer what the agent sees, and touch no source. The most specific target wins, then the narrower scope, then the newer. " +
		"clear removes all but the global ones, or those of one scope; remove, those of one target.",
	Examples: []string{"pith control exclude vendor/", "pith control set_view big.go signatures --scope session", "pith control list"},
	Aliases:  []string{"ctx_control"},
	Effect:   tool.Reads | tool.Writes,
}, func(ctx context.Context, call *tool.Call, a controlArgs) (tool.Result, error) {
	var err error
	if a.Target != "" {
		if a.Target, err = overlay.RelativeTarget(call.Project.Workspace, a.Target); err != nil {
			return nil, err
		}
	} else if a.Action != "list" && a.Action != "history" && a.Action != "clear" {
		return nil, tool.Usagef("control %s needs target: a file, folder or glob", a.Action)
	}
	change := &overlay.Change{Set: []overlay.Overlay{}, Removed: []overlay.Overlay{}}
	switch a.Action {
	case "list":
		return listOverlays(ctx, call, a)
	case "history":
		return overlayHistory(ctx, call, a.Target)
	case "clear", "remove":
		err = removeOverlays(ctx, call, a, change)
	case "unpin":
		err = unpin(ctx, call, a, change)
	default:
		err = setOverlay(ctx, call, a, change)
	}
	logOverlays(ctx, call, change)
	return change, err
})

// chooses reports whether an overlay has the target, scope and agent that were given.
func (a controlArgs) chooses(o overlay.Overlay) bool {
	return (a.Target == "" || o.HasTarget(a.Target)) && (a.Scope == "" || o.Scope == overlay.Layer(a.Scope)) &&
		(a.Agent == "" || o.Agent == "" || o.Agent == a.Agent)
}

func listOverlays(ctx context.Context, call *tool.Call, a controlArgs) (tool.Result, error) {
	if err := observe.RefreshOverlays(ctx, call); err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(append([]overlay.Overlay{}, call.Overlays...), func(o overlay.Overlay) bool { return !a.chooses(o) })
	return overlay.List{Overlays: chosen, Caller: call.OverlayCaller(ctx, chosen)}, nil
}

func overlayHistory(ctx context.Context, call *tool.Call, target string) (tool.Result, error) {
	filter := session.Filter{Kind: session.Overlay, Limit: 1000}
	if target != "" {
		filter.AnyOf = []string{" " + strings.TrimSuffix(target, "/")}
	}
	events, total, err := call.Home().Sessions().Events(ctx, filter)
	return session.History{Events: events, Total: total}, err
}

func logOverlays(ctx context.Context, call *tool.Call, change *overlay.Change) {
	var events []session.Event
	for _, line := range change.Lines() {
		events = append(events, session.Event{Kind: session.Overlay, Text: line})
	}
	if len(events) > 0 {
		call.Log(ctx, events...)
	}
}

func setOverlay(ctx context.Context, call *tool.Call, a controlArgs, change *overlay.Change) error {
	made, owner, err := newOverlay(ctx, call, a)
	if err != nil {
		return err
	}
	// The hash must cover the files that this very overlay forces in.
	call.Lens.Forced = append(call.Lens.Forced, overlay.Resolve([]overlay.Overlay{made}, owner).Forced...)
	if made.Hash = overlay.TargetHash(call.Project.Workspace, nil, made.Target); made.Hash == "" {
		view, err := call.Refresh(ctx)
		if err != nil {
			return err
		}
		made.Hash = overlay.TargetHash(call.Project.Workspace, view, made.Target)
	}
	if made, err = call.Project.Overlays().Set(ctx, made); err != nil {
		return err
	}
	change.Set = append(change.Set, made)
	call.Overlays, _ = call.Project.ActiveOverlays()
	if made.Hash == overlay.Absent {
		change.Notes = append(change.Notes, "no file matches "+made.Target+" yet; targets are from the root, and **/NAME matches at any depth")
	}
	if stronger, found := overlay.Outranking(call.Overlays, owner, made); found {
		change.Notes = append(change.Notes, stronger.String()+" is narrower, and wins while it lasts")
	}
	return nil
}

// newOverlay also returns a caller that the overlay applies to.
func newOverlay(ctx context.Context, call *tool.Call, a controlArgs) (overlay.Overlay, overlay.Caller, error) {
	made, err := overlay.Overlay{Target: a.Target, Operation: overlay.Operation(a.Action), Value: a.Value, Scope: overlay.Layer(a.Scope), Reason: a.Reason}.Normalized()
	if err != nil {
		return made, overlay.Caller{}, tool.Usagef("%v", err)
	}
	owner := call.OverlayCaller(ctx, call.Overlays)
	if made.Scope == overlay.Agent || made.Passing() {
		made.Agent = cmp.Or(a.Agent, owner.Agent)
	}
	if made.Passing() {
		ref, err := call.Session(ctx)
		if made.Agent != owner.Agent {
			ref, err = call.Home().Sessions().Join(ctx, made.Agent)
		}
		if err != nil {
			return made, owner, err
		}
		made.Session = ref.ID
	}
	return made, overlay.Caller{Agent: cmp.Or(made.Agent, owner.Agent), Session: cmp.Or(made.Session, owner.Session)}, nil
}

func removeOverlays(ctx context.Context, call *tool.Call, a controlArgs, change *overlay.Change) error {
	clearsGlobal := a.Action == "clear" && a.Scope == string(overlay.Global)
	removed, err := call.Project.Overlays().Remove(ctx, func(o overlay.Overlay) bool {
		return a.chooses(o) && (o.Scope != overlay.Global || clearsGlobal)
	})
	if err != nil {
		return err
	}
	change.Removed = append(change.Removed, removed...)
	call.Overlays, _ = call.Project.ActiveOverlays()
	kept := slices.DeleteFunc(slices.Clone(call.Overlays), func(o overlay.Overlay) bool { return !a.chooses(o) })
	switch {
	case len(kept) > 0:
		change.Notes = append(change.Notes, fmt.Sprintf("kept %s, such as %s; to lift that: %s", text.Plural(len(kept), "overlay"), kept[0], kept[0].Lift()))
	case len(removed) == 0:
		change.Notes = append(change.Notes, "no such overlay; control action=list shows them")
	}
	return nil
}

// unpin removes a target's pins. Where a wider or global pin would still hold
// it, an unpin overlay is stored over that.
func unpin(ctx context.Context, call *tool.Call, a controlArgs, change *overlay.Change) error {
	_, owner, err := newOverlay(ctx, call, a)
	if err != nil {
		return err
	}
	removed, err := call.Project.Overlays().Remove(ctx, func(o overlay.Overlay) bool {
		return o.Operation == overlay.Pin && o.Scope != overlay.Global && o.AppliesTo(owner) && a.chooses(o)
	})
	if err != nil {
		return err
	}
	change.Removed = append(change.Removed, removed...)
	call.Overlays, _ = call.Project.ActiveOverlays()
	if overlay.Resolve(call.Overlays, owner).Pinned(strings.TrimSuffix(a.Target, "/")) {
		return setOverlay(ctx, call, a, change)
	}
	if len(removed) == 0 {
		change.Notes = append(change.Notes, a.Target+" is not pinned")
	}
	return nil
}
