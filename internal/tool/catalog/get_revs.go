package catalog

import (
	"context"

	"pith/internal/find/baseline"
	"pith/internal/tool"
)

type revisionsArgs struct {
	Since string `arg:"since,positional" help:"e.g. 0001" doc:"List the revisions after this one, such as 0001. The baseline is 0000."`
	Limit int    `arg:"limit" min:"0" doc:"The most revisions: the first ones after since, or without that the newest."`
	Skip  int    `arg:"skip" min:"0" doc:"Leave out this many changes from the start, as a reply that was cut says."`
	scopeArgs
}

var getRevsTool = tool.Define(tool.Spec{
	Name:      "get_revs",
	Summary:   "List the recorded changes to symbols and dependencies, a line each with its hash.",
	Doc:       "Oldest first. Changes on disk that no check has recorded yet follow, without hashes.",
	Examples:  []string{"pith get-revs", "pith get-revs --since 0001 --limit 3"},
	Effect:    tool.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, call *tool.Call, a revisionsArgs) (tool.Result, error) {
	scoped, err := openScope(ctx, call, a.scopeArgs)
	if err != nil {
		return nil, err
	}
	return scoped.Snapshots.Revisions(ctx, scoped.key(), scoped.files(), baseline.Query{Since: a.Since, Limit: a.Limit, Skip: a.Skip, Hidden: call.Lens.Hidden})
})
