package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type searchArgs struct {
	Query    string `arg:"query,required,positional" alias:"q,pattern" doc:"A question, an identifier in any case style, a whole issue, trace or log, a regex for exact, or words or a glob for files."`
	Action   string `arg:"action" alias:"mode" enum:"code,exact,files,semantic,transcript" default:"code" help:"exact: regex" doc:"code ranks symbols; exact matches a regex line by line; files finds paths; semantic adds a model's sense of meaning to code; transcript searches earlier sessions."`
	Path     string `arg:"path" alias:"file_path,glob" help:"folder or glob" doc:"Search only this folder, file or glob."`
	TopK     int    `arg:"top_k,rare" alias:"limit" default:"3" min:"1" doc:"How many hits; for exact, how many files."`
	Prefetch bool   `arg:"prefetch,rare" doc:"Add the maps of the top files, within the budget."`
	Explain  bool   `arg:"explain,unlisted" doc:"Show how each score arose."`
}

var searchTool = tool.Define(tool.Spec{
	Name:    "search",
	Op:      next.Search,
	Summary: "Find code by question, identifier, regex or file name.",
	Doc: "A definition comes before its uses, and source before tests, vendored and generated code, unless the query asks for those. " +
		"exact has the same matches as ripgrep, grouped by file with the enclosing symbol; a pattern that does not compile is searched as a literal.",
	Examples:  []string{`pith search "where are retries limited"`, `pith search 'func \w+Handler' --action exact --path internal`, `pith search '*.proto' --action files`},
	Effect:    engine.Reads,
	Main:      true,
	MaxTokens: 1200,
}, func(ctx context.Context, p *engine.Project, a searchArgs) (engine.Result, error) {
	if a.Action == "transcript" {
		return p.SearchTranscripts(ctx, a.Query, a.TopK, false)
	}
	return p.Search(ctx, engine.SearchRequest(a))
})
