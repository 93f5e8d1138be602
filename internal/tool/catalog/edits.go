package catalog

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/text"
	"pith/internal/keep/editlog"
	"pith/internal/tool"
)

type editsArgs struct {
	Action     string   `arg:"action,positional" enum:"history,versions,stats,diff,undo,tag,log" default:"history"`
	File       string   `arg:"file,positional" alias:"file_path,path" doc:"A file; for history, also a folder. For diff, undo and tag with no id, it means the file's latest entry."`
	ID         int64    `arg:"id" alias:"edit_id" min:"0" doc:"An entry, as edit and history give it."`
	Branch     string   `arg:"branch" doc:"For history, versions and stats: only the entries made on this branch."`
	Tag        []string `arg:"tag,names" alias:"tags" doc:"The tags that tag and log add, or the one that history looks for."`
	Summary    string   `arg:"summary" doc:"For log and undo: why."`
	ChangeType string   `arg:"change_type" default:"modified" doc:"For log: what happened to the file."`
	Lines      string   `arg:"lines_changed,unlisted" doc:"For log: the lines, such as 10-12."`
	Since      string   `arg:"since,unlisted" doc:"For history: only the entries from this date or time on, in UTC unless it has a zone."`
	Limit      int      `arg:"limit,unlisted" default:"20" min:"1" max:"1000" doc:"The most entries or files to list."`
	Before     int64    `arg:"before,unlisted" min:"0" doc:"For history and versions: only the entries before this id."`
	Offset     int      `arg:"offset,unlisted" min:"0" doc:"For diff: the lines to skip."`
	DryRun     bool     `arg:"dry_run,unlisted" doc:"For undo: show the diff, and write nothing."`
}

func (a editsArgs) Effect() tool.Effect {
	if a.Action == "log" || a.Action == "tag" || a.Action == "undo" && !a.DryRun {
		return tool.Writes
	}
	return tool.Reads
}

var editsTool = tool.Define(tool.Spec{
	Name:    "edits",
	Aliases: []string{"c3_edits"},
	Summary: "Show, tag or undo earlier edits.",
	Doc: "The ledger only grows: an undo is an entry too. It takes back the whole entry, " +
		"keeps later changes to other lines, and refuses when the same lines have changed.",
	Examples: []string{"pith edits history shop/cart.py", "pith edits diff --id 12", "pith edits undo shop/cart.py"},
	Effect:   tool.Reads | tool.Writes,
}, runEdits)

func runEdits(ctx context.Context, call *tool.Call, a editsArgs) (_ tool.Result, err error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	record := call.Ledger(ctx)
	if a.File, err = recordedPath(ctx, call, record, a.File); err != nil {
		return nil, err
	}
	switch a.Action {
	case "log":
		file := changeset.File{Path: a.File, ChangeType: strings.ToLower(text.OneLine(a.ChangeType)), Lines: a.Lines}
		id, err := record.Record(ctx, changeset.Entry{Origin: "log", Summary: a.Summary, Tags: a.Tag, Files: []changeset.File{file}})
		return ledgerNote{id, fmt.Sprintf("logged %s as entry %d", a.File, id)}, err
	case "history", "versions", "stats":
		return listEdits(ctx, call, record, a)
	}
	entry, err := record.Choose(ctx, a.ID, a.File)
	if err != nil {
		return nil, err
	}
	switch a.Action {
	case "tag":
		return ledgerNote{entry.ID, fmt.Sprintf("tagged entry %d: %s", entry.ID, strings.Join(a.Tag, ", "))}, record.Tag(ctx, entry.ID, a.Tag)
	case "diff":
		return record.Diff(ctx, entry, a.File, a.Offset, withheldFrom(call))
	}
	return undoEdit(ctx, call, record, entry, a)
}

func (a editsArgs) check() error {
	switch {
	case (a.Action == "log" || a.Action == "versions") && a.File == "":
		return tool.Usagef("edits action=%s needs file", a.Action)
	case (a.Action == "undo" || a.Action == "tag") && a.File == "" && a.ID == 0:
		return tool.Usagef("edits action=%s needs id, or file for its latest entry; action=history lists them", a.Action)
	case a.Action == "tag" && len(a.Tag) == 0:
		return tool.Usagef("edits action=tag needs tag")
	case a.Action == "history" && len(a.Tag) > 1:
		return tool.Usagef("edits action=history takes one tag")
	}
	return nil
}

// recordedPath is the name that a file has in the ledger: its real path, unless
// it is a link that was itself moved or deleted. The file need not exist.
func recordedPath(ctx context.Context, call *tool.Call, record *editlog.Log, asked string) (string, error) {
	files := call.Project.Workspace
	rel, err := files.Rel(asked)
	if err != nil || rel == "." {
		return "", err
	}
	folder, err := files.Real(path.Dir(rel))
	if err != nil {
		return "", err
	}
	rel = path.Join(folder, path.Base(rel))
	if entries, _, err := record.History(ctx, editlog.Query{Path: rel, Limit: 1}); err != nil || len(entries) > 0 {
		return rel, err
	}
	return files.Real(rel)
}

func listEdits(ctx context.Context, call *tool.Call, record *editlog.Log, a editsArgs) (_ tool.Result, err error) {
	var since time.Time
	if a.Since != "" {
		if since, err = text.ParseTime(a.Since); err != nil {
			return nil, tool.Usagef("edits: since: %v; write it as 2026-03-01 or 2026-03-01T09:30:00Z", err)
		}
	}
	query := editlog.Query{Path: a.File, Branch: a.Branch, Tag: cmp.Or(a.Tag...), Since: since, Before: a.Before, Limit: a.Limit}
	switch a.Action {
	case "stats":
		return record.Stats(ctx, query)
	case "versions":
		return record.Versions(ctx, query, withheldFrom(call))
	}
	return record.List(ctx, query, withheldFrom(call))
}

func undoEdit(ctx context.Context, call *tool.Call, record *editlog.Log, entry changeset.Entry, a editsArgs) (tool.Result, error) {
	if undo, err := record.UndoneBy(ctx, entry.ID); err != nil {
		return nil, err
	} else if undo != 0 {
		return nil, fmt.Errorf("entry %d was already undone by entry %d; undo that one to bring it back", entry.ID, undo)
	}
	result, err := editorOf(ctx, call).Undo(ctx, entry, a.Summary, a.DryRun)
	if err != nil {
		return nil, err
	}
	if a.ID == 0 && entry.Undoes != 0 {
		call.Notice(fmt.Sprintf("the latest entry was itself an undo; to go further back, give an id from edits action=history file=%s", text.Word(a.File)))
	}
	return completed(ctx, call, result), nil
}

// ledgerNote confirms what was done to one entry.
type ledgerNote struct {
	ID      int64  `json:"id"`
	Message string `json:"message"`
}

func (n ledgerNote) Render(page *budget.Page) { page.Must(n.Message) }
