package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type editsArgs struct {
	Action     string   `arg:"action,positional" enum:"history,versions,stats,diff,undo,tag,log,prune" default:"history"`
	File       string   `arg:"file,positional" alias:"file_path,path" doc:"A file; for history, also a folder. For diff, undo and tag with no id, it means the file's latest entry."`
	ID         int64    `arg:"id" alias:"edit_id" min:"0" doc:"An entry, as edit and history give it."`
	Branch     string   `arg:"branch" doc:"For history, versions and stats: only the entries made on this branch."`
	Tags       []string `arg:"tag,names" alias:"tags" doc:"The tags that tag and log add, or the one that history looks for."`
	Summary    string   `arg:"summary" doc:"For log and undo: why."`
	ChangeType string   `arg:"change_type" default:"modified" doc:"For log: what happened to the file."`
	Lines      string   `arg:"lines_changed,unlisted" doc:"For log: the lines, such as 10-12."`
	Since      string   `arg:"since,unlisted" doc:"For history: only the entries from this date or time on, in UTC unless it has a zone."`
	Limit      int      `arg:"limit,unlisted" default:"20" min:"1" max:"1000" doc:"The most entries or files to list."`
	Before     int64    `arg:"before,unlisted" min:"0" doc:"For history and versions: only the entries before this id."`
	Offset     int      `arg:"offset,unlisted" min:"0" doc:"For diff: the lines to skip."`
	DryRun     bool     `arg:"dry_run,unlisted" doc:"For undo and prune: show what would change, and write nothing."`
	OlderThan  string   `arg:"older_than,unlisted" doc:"For prune: an age such as 30d or 12h, or a date. Older entries lose their copies, and can no longer be undone."`
}

func (a editsArgs) Effect() engine.Effect { return engine.HistoryRequest(a).Effect() }

var editsTool = tool.Define(tool.Spec{
	Name:    "edits",
	Op:      next.EditLog,
	Summary: "Show, tag or undo earlier edits.",
	Doc: "The ledger only grows: an undo is an entry too. It takes back the whole entry, " +
		"keeps later changes to other lines, and refuses when the same lines have changed.",
	Examples: []string{"pith edits history shop/cart.py", "pith edits diff --id 12", "pith edits undo shop/cart.py", "pith edits prune --older-than 30d --dry-run"},
	Effect:   engine.Reads | engine.Writes,
}, func(ctx context.Context, p *engine.Project, a editsArgs) (engine.Result, error) {
	switch {
	case (a.Action == "log" || a.Action == "versions") && a.File == "":
		return nil, engine.Usagef("edits action=%s needs file", a.Action)
	case (a.Action == "undo" || a.Action == "tag") && a.File == "" && a.ID == 0:
		return nil, engine.Usagef("edits action=%s needs id, or file for its latest entry; action=history lists them", a.Action)
	case a.Action == "prune" && (a.OlderThan == "" || a.File != "" || a.ID != 0 || a.Branch != "" || len(a.Tags) > 0):
		return nil, engine.Usagef("edits action=prune needs older_than, such as 30d, and goes by age alone; dry_run shows what would go")
	case a.Action == "tag" && len(a.Tags) == 0:
		return nil, engine.Usagef("edits action=tag needs tag")
	case a.Action == "history" && len(a.Tags) > 1:
		return nil, engine.Usagef("edits action=history takes one tag")
	}
	return p.History(ctx, engine.HistoryRequest(a))
})
