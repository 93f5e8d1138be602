package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type validateArgs struct {
	Paths []string `arg:"file_path,required,positional,names" alias:"path,file,files,paths,file_paths" doc:"A file, or several with commas."`
	Types bool     `arg:"types,unlisted" default:"true" doc:"Add the type errors of pyright or tsc, which can take seconds."`
}

func (a validateArgs) Effect() engine.Effect { return engine.ValidateRequest(a).Effect() }

var validateTool = tool.Define(tool.Spec{
	Name:    "validate",
	Op:      next.Validate,
	Summary: "Check files' syntax and types, without running them.",
	Doc: "Each file gets PASS, FAIL with line, column and message, or SKIPPED with the reason, from its language's own checker. " +
		"A grammar's doubts and type errors are advice, and fail no file.",
	Examples:      []string{"pith validate shop/cart.py,config.yaml"},
	Effect:        engine.Reads | engine.Runs,
	Main:          true,
	RunsIfTrusted: true,
}, func(ctx context.Context, p *engine.Project, a validateArgs) (engine.Result, error) {
	if len(a.Paths) == 0 {
		return nil, engine.Usagef("validate needs file_path")
	}
	return p.Validate(ctx, engine.ValidateRequest(a))
})
