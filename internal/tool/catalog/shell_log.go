package catalog

import (
	"context"
	"slices"

	"pith/internal/base/changeset"
	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/change/shell"
	"pith/internal/keep/session"
	"pith/internal/tool"
)

// logRun records a command that has ended, unless it has no watch. The command
// has run, so a fault here is only a notice.
func logRun(ctx context.Context, call *tool.Call, command string, result *shell.Result, watch *shell.Watch) {
	if watch == nil {
		return
	}
	ctx = context.WithoutCancel(ctx)
	detail := result.Outcome()
	if result.Failed() && result.FirstFailure() != "" {
		detail += ": " + shortened(result.FirstFailure(), 200)
	}
	logCommand(ctx, call, command, detail, result.Failed())
	if err := recordChanges(ctx, call, command, result, watch); err != nil {
		call.Notice("its files are not in the edit ledger: " + err.Error())
	}
}

func logCommand(ctx context.Context, call *tool.Call, command, detail string, failed bool) {
	call.Log(ctx, session.Event{Kind: session.Command, Text: shortened(command, 1000), Detail: detail, Failed: failed})
}

// shortened masks first, since a secret that is cut may no longer look like one.
func shortened(line string, limit int) string { return text.Shorten(secret.Mask(line), limit) }

func recordChanges(ctx context.Context, call *tool.Call, command string, result *shell.Result, watch *shell.Watch) error {
	written, versioned, err := watch.Changes(ctx)
	if err != nil || len(written)+len(versioned) == 0 {
		return err
	}
	book := call.Ledger(ctx)
	if written, err = book.Unrecorded(ctx, written, watch.Since); err != nil {
		return err
	}
	for _, files := range [][]changeset.File{written, versioned} {
		if len(files) == 0 {
			continue
		}
		if _, err := book.Record(ctx, changeset.Entry{Origin: "shell", Summary: shortened(command, 300), Files: files}); err != nil {
			return err
		}
		for _, file := range files {
			result.Changed = append(result.Changed, file.Path)
		}
	}
	slices.Sort(result.Changed)
	result.Changed = slices.Compact(result.Changed)
	return nil
}
