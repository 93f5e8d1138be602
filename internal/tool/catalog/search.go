package catalog

import (
	"cmp"
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/search"
	"pith/internal/tool"
)

type searchArgs struct {
	Query    string   `arg:"query,required,positional" alias:"q,pattern" doc:"A question, names in any case style, a whole issue, trace or log, a regex for exact, or words or a glob for files."`
	Action   *string  `arg:"action" alias:"mode" enum:"code,exact,pattern,files,semantic,transcript" default:"code" help:"exact: grep" doc:"code ranks symbols; exact matches a regex line by line, and is implied by any of grep's options; pattern matches code with holes, as edit does; files finds paths; semantic adds a model's sense of meaning to code; transcript searches earlier sessions."`
	Path     string   `arg:"path" alias:"file_path" doc:"Search only this folder, file or glob. An ignored one is searched for this call."`
	Globs    []string `arg:"glob,names,rare" alias:"globs,include,-g" help:"!x excludes" doc:"Search only the files that match one of these, and none that starts with !."`
	Package  string   `arg:"package,rare" help:"dependency" doc:"An installed dependency to search, in place of the project."`
	Detail   string   `arg:"detail,rare" enum:"full,brief" default:"full" doc:"full gives the best hits' code and calls; brief gives a few lines of each."`
	TopK     *int     `arg:"top_k,rare" alias:"limit" default:"3" min:"1" doc:"How many hits; for exact, how many files have their lines shown. Without it, a full reply has as many as the answer needs."`
	Prefetch bool     `arg:"prefetch,unlisted" doc:"Add the maps of the top files, within the budget."`
	Explain  bool     `arg:"explain,unlisted" doc:"Show how each score arose."`

	Context    int  `arg:"context,rare" alias:"-C" min:"0" max:"1000" doc:"Lines to show before and after each match."`
	IgnoreCase bool `arg:"ignore_case,rare" alias:"-i,case_insensitive" doc:"Match in any letter case."`
	Literal    bool `arg:"literal,rare" alias:"-F,fixed_strings" doc:"Take the query as plain text."`
	Word       bool `arg:"word,rare" alias:"-w" doc:"Match only whole words."`
	Multiline  bool `arg:"multiline,rare" alias:"-U" doc:"Let a match span lines, and a dot match a line break."`
	FilesOnly  bool `arg:"files_only,rare" alias:"-l,files_with_matches" doc:"Name the matching files, and show no lines."`
	Count      bool `arg:"count,rare" doc:"Give each file's number of matching lines."`

	Before     int    `arg:"before,unlisted" alias:"-B" min:"0" max:"1000" doc:"Lines to show before each match."`
	After      int    `arg:"after,unlisted" alias:"-A" min:"0" max:"1000" doc:"Lines to show after each match."`
	Type       string `arg:"type,unlisted" alias:"-t" doc:"Search only one kind of file, such as go, py or rust."`
	HeadLimit  int    `arg:"head_limit,unlisted" min:"0" doc:"The most matches, or files, to show."`
	Offset     int    `arg:"offset,unlisted" min:"0" doc:"Leave out this many matches, or files, from the start."`
	OutputMode string `arg:"output_mode,unlisted" enum:"content,files_with_matches,count" doc:"What exact shows, as in a client's own grep tool."`
	Numbers    *bool  `arg:"line_number,unlisted" alias:"-n" doc:"Changes nothing, since lines always have numbers."`
}

func (a searchArgs) request() engine.SearchRequest {
	r := engine.SearchRequest{
		Query: a.Query, Action: search.ActionCode, Path: a.Path, Globs: a.Globs, Type: a.Type, Package: a.Package,
		Full: a.Detail == "full", Prefetch: a.Prefetch, Explain: a.Explain,
		Grep: search.Grep{
			IgnoreCase: a.IgnoreCase, Literal: a.Literal, Word: a.Word, Multiline: a.Multiline,
			Before: cmp.Or(a.Before, a.Context), After: cmp.Or(a.After, a.Context), Offset: a.Offset, Limit: a.HeadLimit,
			FilesOnly: a.FilesOnly || a.OutputMode == "files_with_matches", Count: a.Count || a.OutputMode == "count",
		},
	}
	if a.Action != nil {
		r.Action = *a.Action
	} else if r.Grep != (search.Grep{}) || a.OutputMode != "" || a.Numbers != nil {
		r.Action = search.ActionExact
	}
	if a.TopK != nil {
		r.TopK = *a.TopK
	}
	return r
}

var searchTool = tool.Define(tool.Spec{
	Name:    "search",
	Op:      next.Search,
	Summary: "Answer a question, names, or a whole pasted issue or trace with code, callers and call paths. Also grep.",
	Doc: "A definition comes before its uses, and source before tests, vendored and generated code, unless the query asks for those. " +
		"exact has the same matches as ripgrep, grouped by file with the enclosing symbol; a pattern that does not compile is searched as a literal.",
	Examples:  []string{`pith search "where are retries limited"`, `pith search 'func \w+Handler' --action exact --path internal`, `pith search '*.proto' --action files`},
	Effect:    engine.Reads,
	Main:      true,
	MaxTokens: 2500,
}, func(ctx context.Context, p *engine.Project, a searchArgs) (engine.Result, error) {
	request := a.request()
	if request.Action == "transcript" {
		return p.SearchTranscripts(ctx, a.Query, cmp.Or(request.TopK, search.DefaultTopK), false)
	}
	if request.Action == "pattern" {
		return p.SearchPattern(ctx, request)
	}
	return p.Search(ctx, request)
})
