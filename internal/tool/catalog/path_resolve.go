package catalog

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"pith/internal/client/models"
	"pith/internal/find/pathmatch"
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
	Effect:   tool.Reads,
}, func(ctx context.Context, call *tool.Call, a pathResolveArgs) (tool.Result, error) {
	result, err := resolvePath(ctx, call, a.CheckPath, pathmatch.FileOrFolder)
	if err != nil {
		return nil, err
	}
	return result, nil
})

// resolvePath gives paths outside the main root as absolute ones.
func resolvePath(ctx context.Context, call *tool.Call, asked string, kind pathmatch.Kind) (result pathmatch.Result, err error) {
	switch location, missing := call.Exactly(asked); {
	case missing == nil:
		result = pathmatch.Exact(asked, location.Path, location.Lines, location.IsFolder)
		if hiddenBy := call.Lens.Of(location.Path).HiddenBy; hiddenBy != "" {
			call.Notice(location.Path + " is " + hiddenBy)
		}
	case errors.Is(missing, fs.ErrNotExist):
		if result, err = guessPath(ctx, call, asked, kind); err != nil {
			return result, err
		}
	default:
		call.Notice(missing.Error())
		result = pathmatch.Result{Asked: asked, Candidates: []pathmatch.Candidate{}}
	}
	if !call.InMainRoot() {
		for i, candidate := range result.Candidates {
			result.Candidates[i].Path = filepath.ToSlash(call.Project.Workspace.Abs(candidate.Path))
		}
	}
	return result, nil
}

func guessPath(ctx context.Context, call *tool.Call, asked string, kind pathmatch.Kind) (pathmatch.Result, error) {
	paths, err := call.Paths(ctx)
	if err != nil {
		return pathmatch.Result{}, err
	}
	result := paths.Resolve(asked, kind)
	if result.Resolved != nil {
		return result, nil
	}
	model, err := call.PathEmbedder()
	if err == nil {
		result, err = paths.AddMeanings(ctx, result, kind, call.Project.Paths().Phrases.Use(model))
	}
	if err != nil && !errors.Is(err, models.ErrNone) {
		call.Notice("not compared by meaning: " + err.Error())
	}
	return result, ctx.Err()
}
