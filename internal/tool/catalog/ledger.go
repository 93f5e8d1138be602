package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type ledgerArgs struct {
	Action  string   `arg:"action,positional" enum:"list,evict,status" default:"list" doc:"status is lean-ctx's word for list."`
	Targets []string `arg:"target,names,positional" alias:"targets,path,file,file_path" doc:"The files, folders or globs to evict."`
	Session string   `arg:"session,unlisted" doc:"The session to list, if not this one."`
}

func (a ledgerArgs) Effect() engine.Effect { return readsUnless(a.Action == "evict") }

var ledgerTool = tool.Define(tool.Spec{
	Name:     "ledger",
	Op:       next.SentFiles,
	Summary:  "List the files this session was sent, with their cost, or evict one.",
	Doc:      "evict excludes a target for the rest of the session. A pinned file is never evicted.",
	Examples: []string{"pith ledger", "pith ledger evict docs/changelog.md"},
	Effect:   engine.Reads | engine.Writes,
}, func(ctx context.Context, p *engine.Project, a ledgerArgs) (engine.Result, error) {
	switch {
	case a.Action != "evict":
		return p.SentFiles(ctx, a.Session)
	case len(a.Targets) == 0:
		return nil, engine.Usagef("ledger evict needs target: a file, folder or glob")
	}
	return p.Evict(ctx, a.Targets)
})
