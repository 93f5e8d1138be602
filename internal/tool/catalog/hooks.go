package catalog

import (
	"context"

	"pith/internal/change/edit"
	"pith/internal/engine"
	"pith/internal/tool"
)

// The names of the hook tools.
const (
	ExternalEdit   = "witness_edit"
	LocateIssue    = "locate_issue"
	AutoCheckpoint = "auto_snapshot"
)

// HookTools are what clients' hooks need beside the registry's tools. They are
// in no registry that an agent can reach.
func HookTools() []*tool.Tool {
	return []*tool.Tool{
		tool.Define(tool.Spec{Name: ExternalEdit, Effect: engine.Writes}, func(ctx context.Context, p *engine.Project, a externalEditArgs) (engine.Result, error) {
			reported := edit.Reported{Path: a.Path, ChangeType: a.ChangeType, Earlier: a.Earlier}
			for _, swap := range a.Swaps {
				reported.Swaps = append(reported.Swaps, edit.Swap(swap))
			}
			return p.RecordExternalEdit(ctx, engine.ExternalEdit{Reported: reported, Summary: a.Summary})
		}),
		tool.Define(tool.Spec{Name: LocateIssue, Effect: engine.Reads}, func(ctx context.Context, p *engine.Project, a locateIssueArgs) (engine.Result, error) {
			return p.LocateIssue(ctx, a.Text)
		}),
		tool.Define(tool.Spec{Name: AutoCheckpoint, Effect: engine.Writes}, func(ctx context.Context, p *engine.Project, _ struct{}) (engine.Result, error) {
			return p.AutoCheckpoint(ctx)
		}),
	}
}

type externalEditArgs struct {
	Path       string     `arg:"file_path,required"`
	ChangeType string     `arg:"change_type,required"`
	Earlier    *string    `arg:"earlier"`
	Swaps      []swapArgs `arg:"swaps"`
	Summary    string     `arg:"summary"`
}

type swapArgs struct {
	Old string `arg:"old_string"`
	New string `arg:"new_string"`
}

type locateIssueArgs struct {
	Text string `arg:"text"`
}
