package engine

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/keep/editlog"
)

// EditLog is the project's record of edits, which stamps new entries with this
// call's session and origin.
func (p *Project) EditLog(ctx context.Context) *editlog.Log {
	session, _ := p.author(ctx) // if the database fails, the log will say so itself
	return &editlog.Log{Store: p.Store, Root: p.Root, Session: session.ID, Via: p.Origin}
}

// HistoryRequest is about the edit log's entry with an ID, or else about a file's entries.
type HistoryRequest struct {
	Action                            string // history, versions, stats, diff, undo, tag, log or prune
	File                              string
	ID                                int64
	Branch                            string
	Tags                              []string
	Summary, ChangeType, Lines, Since string
	Limit                             int
	Before                            int64
	Offset                            int
	DryRun                            bool
	OlderThan                         string
}

// Effect says which actions write.
func (r HistoryRequest) Effect() Effect {
	if r.Action == "log" || r.Action == "tag" || (r.Action == "undo" || r.Action == "prune") && !r.DryRun {
		return Writes
	}
	return Reads
}

// entryNote confirms what was done to one entry.
type entryNote struct {
	ID int64 `json:"id"`
	Message
}

// History shows, tags or undoes earlier edits.
func (p *Project) History(ctx context.Context, r HistoryRequest) (_ Result, err error) {
	log := p.EditLog(ctx)
	if r.File, err = p.recordedPath(ctx, log, r.File); err != nil {
		return nil, err
	}
	switch r.Action {
	case "log":
		file := changeset.File{Path: r.File, ChangeType: strings.ToLower(text.OneLine(r.ChangeType)), Lines: r.Lines}
		id, err := log.Record(ctx, changeset.Entry{Origin: "log", Summary: r.Summary, Tags: r.Tags, Files: []changeset.File{file}})
		return entryNote{id, Message{fmt.Sprintf("logged %s as entry %d", r.File, id)}}, err
	case "prune":
		before, err := text.ParseAge(r.OlderThan, time.Now())
		if err != nil {
			return nil, Usagef("%s: older_than: %v; write it as 30d, 12h or 2026-03-01", p.Name, err)
		}
		return log.Prune(ctx, before, r.DryRun)
	case "history", "versions", "stats":
		return p.listEdits(ctx, log, r)
	}
	entry, err := log.Choose(ctx, r.ID, r.File)
	if err != nil {
		return nil, err
	}
	switch r.Action {
	case "tag":
		return entryNote{entry.ID, Message{fmt.Sprintf("tagged entry %d: %s", entry.ID, strings.Join(r.Tags, ", "))}}, log.Tag(ctx, entry.ID, r.Tags)
	case "diff":
		return log.Diff(ctx, entry, r.File, r.Offset, p.withheld)
	}
	return p.undo(ctx, log, entry, r)
}

// recordedPath is the name that a file has in the log: its real path, unless
// it is a link that was itself moved or deleted. The file need not exist.
func (p *Project) recordedPath(ctx context.Context, log *editlog.Log, asked string) (string, error) {
	rel, err := p.Workspace.Rel(asked)
	if err != nil || rel == "." {
		return "", err
	}
	folder, err := p.Workspace.Real(path.Dir(rel))
	if err != nil {
		return "", err
	}
	rel = path.Join(folder, path.Base(rel))
	if entries, _, err := log.History(ctx, editlog.Query{Path: rel, Limit: 1}); err != nil || len(entries) > 0 {
		return rel, err
	}
	return p.Workspace.Real(rel)
}

func (p *Project) listEdits(ctx context.Context, log *editlog.Log, r HistoryRequest) (_ Result, err error) {
	query := editlog.Query{Path: r.File, Branch: r.Branch, Tag: cmp.Or(r.Tags...), Before: r.Before, Limit: r.Limit}
	if r.Since != "" {
		if query.Since, err = text.ParseTime(r.Since); err != nil {
			return nil, Usagef("%s: since: %v; write it as 2026-03-01 or 2026-03-01T09:30:00Z", p.Name, err)
		}
	}
	switch r.Action {
	case "stats":
		return log.Stats(ctx, query)
	case "versions":
		return log.Versions(ctx, query, p.withheld)
	}
	return log.List(ctx, query, p.withheld)
}

func (p *Project) undo(ctx context.Context, log *editlog.Log, entry changeset.Entry, r HistoryRequest) (Result, error) {
	if undo, err := log.UndoneBy(ctx, entry.ID); err != nil {
		return nil, err
	} else if undo != 0 {
		return nil, fmt.Errorf("entry %d was already undone by entry %d; undo that one to bring it back", entry.ID, undo)
	}
	result, err := p.editor(ctx).Undo(ctx, entry, r.Summary, r.DryRun)
	if err != nil {
		return nil, err
	}
	if r.ID == 0 && entry.Undoes != 0 {
		p.Notice("the latest entry was itself an undo; to go further back, give an id from " + next.EditLog.Action("history", "file", r.File).String())
	}
	return p.completed(ctx, result), nil
}
