package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/depends"
	"pith/internal/tool"
)

type getDependsArgs struct {
	Target    string            `arg:"target,required,positional" alias:"symbol,name,hash" help:"symbol, file or hash" doc:"A symbol, such as Cart.total; a file; or a hash from check or get_revs."`
	Path      string            `arg:"file_path,unlisted" doc:"The defining file, which picks among a symbol's namesakes."`
	Direction depends.Direction `arg:"direction" enum:"both,uses,used_by" default:"both" doc:"What the target uses, what uses it, or both."`
	Depth     int               `arg:"depth" default:"1" min:"1" doc:"How many levels to follow."`
}

var getDependsTool = tool.Define(tool.Spec{
	Name:      "get_depends",
	Op:        next.Depends,
	Summary:   "What a symbol or file uses, and what uses it.",
	Doc:       "For a file, follows imports to files by each language's usual rule. For a symbol, lists the symbols that it uses and those that use it, calls first, each with its role. See docs/symbols.md.",
	Examples:  []string{"pith get-depends shop/cart.py", "pith get-depends Cart.total --direction used_by --depth 2"},
	Effect:    engine.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, p *engine.Project, a getDependsArgs) (engine.Result, error) {
	return p.Depends(ctx, engine.DependsRequest{Target: a.Target, Path: a.Path, Query: depends.Query{Direction: a.Direction, Depth: a.Depth}})
})
