package catalog

import (
	"context"

	"pith/internal/base/changeset"
	"pith/internal/keep/session"
	"pith/internal/tool"
)

// The names of the hook tools.
const (
	WitnessEdit  = "witness_edit"
	AutoSnapshot = "auto_snapshot"
)

// HookTools are what clients' hooks need beside the registry's tools. They are
// in no registry that an agent can reach.
func HookTools() []*tool.Tool {
	return []*tool.Tool{
		tool.Define(tool.Spec{Name: WitnessEdit, Effect: tool.Writes}, witnessEdit),
		tool.Define(tool.Spec{Name: AutoSnapshot, Effect: tool.Writes}, autoSnapshot),
	}
}

type witnessArgs struct {
	FilePath   string  `arg:"file_path,required"`
	ChangeType string  `arg:"change_type,required"`
	Earlier    *string `arg:"earlier"`
	Summary    string  `arg:"summary"`
}

// witnessed puts the file in the session's hand, as an edit of pith's own would.
type witnessed struct{ tool.Message }

func (w witnessed) Shown() []tool.Shown { return []tool.Shown{{Path: w.Text}} }

func witnessEdit(ctx context.Context, call *tool.Call, a witnessArgs) (tool.Result, error) {
	change, err := editorOf(ctx, call).DescribeExternal(ctx, a.FilePath, a.ChangeType, a.Earlier)
	if err != nil {
		return nil, err
	}
	_, err = call.Ledger(ctx).Record(ctx, changeset.Entry{Origin: "hook", Summary: a.Summary, Files: []changeset.File{change}})
	return witnessed{tool.Message{Text: change.Path}}, err
}

// autoSnapshot repeats the words of the last snapshot, since a restore shows
// only the newest, and the agent's own says more than this one could.
func autoSnapshot(ctx context.Context, call *tool.Call, _ struct{}) (tool.Result, error) {
	ref, err := call.Session(ctx)
	if err != nil {
		return nil, err
	}
	handover, err := call.Home().Sessions().Resumption(ctx, ref)
	if err != nil {
		return nil, err
	}
	words := sessionArgs{Data: "taken before the client compacted its context"}
	if last := handover.Snapshot; last != nil {
		words = sessionArgs{Data: last.Text, Reasoning: last.Detail}
	}
	return note(ctx, call, session.Checkpoint, words)
}
