package catalog

import (
	"context"

	"pith/internal/engine"
	"pith/internal/tool"
)

type pathResolveArgs struct {
	CheckPath string `arg:"check_path,required,positional" alias:"path,file_path,failed_path" doc:"The path that may be mistaken."`
}

var pathResolveTool = tool.Define(tool.Spec{
	Name:    "path_resolve",
	Summary: "Find the real path for a mistaken one.",
	Doc: "Gives the best match with its confidence, or a short list when it is close. It forgives typos, letter case, swapped, missing or extra folders, " +
		"another extension, backslashes, another machine's prefix, a :line suffix and renames that git saw. With a model it also lists paths of similar meaning.",
	Examples: []string{"pith path-resolve src/shop/crat.py", `pith path-resolve 'C:\work\shop\src\cart.py:12' --json`},
	Effect:   engine.Reads,
}, func(ctx context.Context, p *engine.Project, a pathResolveArgs) (engine.Result, error) {
	return p.ResolvePath(ctx, a.CheckPath)
})
