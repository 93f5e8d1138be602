package catalog

import (
	"context"
	"slices"

	"pith/internal/change/validate"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

type validateArgs struct {
	FilePath []string `arg:"file_path,required,positional,names" alias:"path,file,files,paths,file_paths" doc:"A file, or several with commas."`
	Types    bool     `arg:"types,unlisted" default:"true" doc:"Add the type errors of pyright or tsc, which can take seconds."`
}

func (a validateArgs) Effect() tool.Effect {
	if slices.ContainsFunc(a.FilePath, validate.MayRunProgram) {
		return tool.Reads | tool.Runs
	}
	return tool.Reads
}

var validateTool = tool.Define(tool.Spec{
	Name:    "validate",
	Aliases: []string{"c3_validate"},
	Summary: "Check files' syntax and types, without running them.",
	Doc: "Each file gets PASS, FAIL with line, column and message, or SKIPPED with the reason, from its language's own checker. " +
		"A grammar's doubts and type errors are advice, and fail no file.",
	Examples: []string{"pith validate shop/cart.py,config.yaml"},
	Effect:   tool.Reads | tool.Runs,
}, func(ctx context.Context, call *tool.Call, a validateArgs) (tool.Result, error) {
	locate := func(asked string) (string, error) {
		location, err := call.Locate(ctx, asked, pathmatch.File)
		// The file that was meant may be of another kind than the one asked for.
		if err == nil && validate.MayRunProgram(location.Path) {
			err = call.Allows(tool.Runs)
		}
		return location.Path, err
	}
	if len(a.FilePath) == 0 {
		return nil, tool.Usagef("validate needs file_path")
	}
	return validate.Files(ctx, call.Files(), call.Unsplit(a.FilePath), locate, a.Types)
})
