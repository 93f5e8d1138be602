package catalog

import (
	"context"

	"pith/internal/keep/editlog"
	"pith/internal/tool"
)

// recovering settles interrupted edits before every call, so that no tool shows
// half of a batch. Where writing is forbidden, they wait.
type recovering struct{ tool.Observer }

func (r recovering) Before(ctx context.Context, call *tool.Call) error {
	// A database that cannot be read is reported by the calls that need it.
	pending, _ := (&editlog.Log{Store: call.Project.Store}).Pending(ctx)
	if len(pending) > 0 && call.Allows(tool.Writes) == nil {
		if err := editorOf(ctx, call).Recover(ctx); err != nil {
			call.Notice("an interrupted edit is not settled yet: " + err.Error())
		}
	}
	return r.Observer.Before(ctx, call)
}
