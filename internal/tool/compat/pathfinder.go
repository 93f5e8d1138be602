package compat

import (
	"cmp"
	"context"
	"maps"

	"pith/internal/base/budget"
	"pith/internal/base/workspace"
	"pith/internal/engine"
	"pith/internal/tool"
)

// RootsList is one of pathfinder's tools.
var RootsList = tool.Define(tool.Spec{
	Name:     "roots_list",
	Summary:  "List the roots that paths are resolved in.",
	Doc:      "The first is the main one, whose paths are relative. Give --root once for each.",
	Examples: []string{"pith roots-list --root ../api --root ../web"},
	Effect:   engine.Reads,
	Anywhere: true,
}, func(_ context.Context, p *engine.Project, _ struct{}) (engine.Result, error) {
	list := rootList{Roots: []string{}}
	for _, given := range p.Client.Roots() {
		if root, err := workspace.RealRoot(given); err != nil {
			p.Notice(err.Error())
		} else {
			list.Roots = append(list.Roots, root)
		}
	}
	return list, nil
})

type rootList struct {
	Roots []string `json:"roots"`
}

func (l rootList) Render(page *budget.Page) { page.Lines(l.Roots, "raise max_tokens") }

// ReindexPaths is one of pathfinder's tools.
var ReindexPaths = tool.Define(tool.Spec{
	Name:     "reindex_paths",
	Summary:  "List the paths of every root afresh, and count them.",
	Doc:      "Every call already sees the files as they are, so this is never needed. It is kept for clients of pathfinder.",
	Examples: []string{"pith reindex-paths"},
	Effect:   engine.Reads,
}, func(ctx context.Context, p *engine.Project, _ struct{}) (engine.Result, error) {
	p.PathCache().Forget()
	paths, err := p.PathIndex(ctx)
	if err != nil {
		return nil, err
	}
	return paths.Counts, nil
})

type retryArgs struct {
	Path string         `arg:"path,positional" alias:"check_path,file_path,failed_path" doc:"A path to resolve and read; with tool, that tool's path."`
	Tool string         `arg:"tool" alias:"tool_name" doc:"Any tool that only reads. Default: read."`
	Args map[string]any `arg:"args" alias:"arguments" doc:"The tool's arguments, with the mistaken path."`
}

// Retry is one of pathfinder's tools.
var Retry = tool.DefineGateway(tool.Spec{
	Name:     "tool_retry_with_resolve",
	Summary:  "Resolve a mistaken path, then run a reading tool on it.",
	Doc:      "Runs any tool that only reads, listed or not, once its path is clear. With just a path, it reads that file.",
	Examples: []string{"pith tool-retry-with-resolve src/shop/crat.py", `pith tool-retry-with-resolve --tool compress --args '{"file_path":"shop/crat.py"}'`},
	Effect:   engine.Reads,
}, func(ctx context.Context, call *tool.Call, a retryArgs) (engine.Result, error) {
	target, err := call.Caller.Host.Registry.Lookup(cmp.Or(a.Tool, "read"))
	if err != nil {
		return nil, err
	}
	if target.Gateway {
		return nil, engine.Usagef("%s passes calls on itself; name the tool that reads", target.Name)
	}
	args := map[string]any{}
	maps.Copy(args, a.Args)
	if name := target.PathParam(); a.Path != "" && name == "" {
		return nil, engine.Usagef("%s takes no path", target.Name)
	} else if a.Path != "" {
		args[name] = a.Path
	}
	// Every reading tool resolves its own paths, under its project's overlays.
	onlyReads := engine.Ban{Effect: engine.Writes | engine.Runs, Reason: "a retry only reads, so that no write goes to a guessed path"}
	return call.Forward(ctx, tool.Request{Tool: target.Name, Args: args, Bans: engine.Bans{onlyReads}})
})
