package catalog

import (
	"context"
	"fmt"

	"pith/internal/base/glob"
	"pith/internal/find/overview"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

type baselineArgs struct {
	Path string `arg:"path,positional" alias:"file_path,folder,dir" doc:"The folder or file to open. Without it, the whole project."`
	Skip int    `arg:"skip,unlisted" min:"0" doc:"Leave out this many of the path's first entries, as its fold says."`
	scopeArgs
}

var getBaselineTool = tool.Define(tool.Spec{
	Name:    "get_baseline",
	Summary: "Annotated tree of the project, or of a path in it.",
	Doc: "Shows the folders, files and symbols that matter most, with a few words on each from doc comments or main names. " +
		"The rest is folded, and each fold gives the path that opens it. It is of the files as they are now, and needs no check first.",
	Examples:  []string{"pith get-baseline", "pith get-baseline net/http --max-tokens 800", "pith get-baseline --strong 'src/core/**' --template hugo"},
	Effect:    tool.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, call *tool.Call, a baselineArgs) (tool.Result, error) {
	scoped, err := openScope(ctx, call, a.scopeArgs)
	if err != nil {
		return nil, err
	}
	request := overview.Request{Scope: scoped.scope, Skip: a.Skip, MaxTokens: call.MaxTokens}
	if request.Path, err = baselinePath(ctx, call, a.Path); err != nil {
		return nil, err
	}
	return scoped.Surveyor.Overview(ctx, scoped.view, request)
})

// baselinePath is the asked path as the index knows it, with "" for the root.
func baselinePath(ctx context.Context, call *tool.Call, asked string) (string, error) {
	if asked == "/" {
		return "", nil
	}
	location, err := call.Locate(ctx, asked, pathmatch.FileOrFolder)
	if err != nil && glob.IsWild(asked) {
		return "", fmt.Errorf("%w; give a glob as include", err)
	}
	if err != nil {
		return "", err
	}
	if !location.IsFolder {
		if err := call.Files().Readable(location.Path); err != nil {
			return "", err
		}
	}
	path, err := call.Project.Workspace.Real(location.Path)
	if path == "." {
		return "", err
	}
	return path, err
}
