package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type controlArgs struct {
	Action    string `arg:"action,required,positional" enum:"exclude,include,pin,unpin,set_view,set_priority,mark_outdated,list,history,clear,remove"`
	Target    string `arg:"target,positional" alias:"path,file,file_path" doc:"A file, folder or glob, from the root."`
	Value     string `arg:"value,positional" doc:"For set_view: full, signatures, map or lines:A-B. For set_priority: high, normal, low, or a number that multiplies the rank."`
	Scope     string `arg:"scope" enum:"call,session,agent,project,global" doc:"How long a new overlay lasts: project if not given. For list, clear, remove and unpin, the only scope to act on."`
	Agent     string `arg:"agent,unlisted" doc:"The agent that a call, session or agent overlay is for, if not the caller."`
	Reason    string `arg:"reason,unlisted" doc:"A note that is kept with the overlay."`
	Operation string `arg:"operation,unlisted" enum:"exclude,include,pin,unpin,set_view,set_priority,mark_outdated" doc:"For list, clear and remove, the only kind to act on."`
	Literal   bool   `arg:"literal,unlisted" doc:"The target is a name, not a glob. That is assumed of a file or folder that exists, unless its name has a star."`
	Minimal   bool   `arg:"minimal,unlisted" doc:"For exclude, include and pin: remove the target's opposite overlay, and add one only if that is not enough."`
}

func (a controlArgs) Effect() engine.Effect {
	return readsUnless(a.Action != "list" && a.Action != "history")
}

var controlTool = tool.Define(tool.Spec{
	Name:    "control",
	Op:      next.Overlays,
	Summary: "Exclude, pin or re-rank files.",
	Doc: "Overlays steer what the agent sees, and touch no source. The most specific target wins, then the narrower scope, then the newer. " +
		"clear removes all but the global ones, or those of one scope; remove, those of one target.",
	Examples: []string{"pith control exclude vendor/", "pith control set_view big.go signatures --scope session", "pith control list"},
	Effect:   engine.Reads | engine.Writes,
}, func(ctx context.Context, p *engine.Project, a controlArgs) (engine.Result, error) {
	if a.Target == "" && a.Action != "list" && a.Action != "history" && a.Action != "clear" {
		return nil, engine.Usagef("control %s needs target: a file, folder or glob", a.Action)
	}
	return p.Steer(ctx, engine.OverlayRequest(a))
})
