package catalog

import (
	"context"

	"pith/internal/engine"
	"pith/internal/tool"
)

// The names of the hook tools.
const (
	ExternalEdit   = "witness_edit"
	AutoCheckpoint = "auto_snapshot"
)

// HookTools are what clients' hooks need beside the registry's tools. They are
// in no registry that an agent can reach.
func HookTools() []*tool.Tool {
	return []*tool.Tool{
		tool.Define(tool.Spec{Name: ExternalEdit, Effect: engine.Writes}, func(ctx context.Context, p *engine.Project, a externalEditArgs) (engine.Result, error) {
			return p.RecordExternalEdit(ctx, engine.ExternalEdit(a))
		}),
		tool.Define(tool.Spec{Name: AutoCheckpoint, Effect: engine.Writes}, func(ctx context.Context, p *engine.Project, _ struct{}) (engine.Result, error) {
			return p.AutoCheckpoint(ctx)
		}),
	}
}

type externalEditArgs struct {
	Path       string  `arg:"file_path,required"`
	ChangeType string  `arg:"change_type,required"`
	Earlier    *string `arg:"earlier"`
	Summary    string  `arg:"summary"`
}
