package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/glob"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/find/outline"
	"pith/internal/find/pathmatch"
	"pith/internal/find/search"
	"pith/internal/keep/transcript"
	"pith/internal/tool"
)

type searchArgs struct {
	Query    string `arg:"query,required,positional" alias:"q,pattern" doc:"A question, an identifier in any case style, a regex for exact, or words or a glob for files."`
	Action   string `arg:"action" alias:"mode" enum:"code,exact,files,semantic,transcript" default:"code" help:"exact: regex" doc:"code ranks symbols; exact matches a regex line by line; files finds paths; semantic adds a model's sense of meaning to code; transcript searches earlier sessions."`
	Path     string `arg:"path" alias:"file_path,glob" help:"folder or glob" doc:"Search only this folder, file or glob."`
	TopK     int    `arg:"top_k,rare" alias:"limit" default:"3" min:"1" doc:"How many hits; for exact, how many files."`
	Prefetch bool   `arg:"prefetch,rare" doc:"Add the maps of the top files, within the budget."`
	Explain  bool   `arg:"explain,unlisted" doc:"Show how each score arose."`
}

var searchTool = tool.Define(tool.Spec{
	Name:    "search",
	Summary: "Find code by question, identifier, regex or file name.",
	Doc: "A definition comes before its uses, and source before tests, vendored and generated code, unless the query asks for those. " +
		"exact has the same matches as ripgrep, grouped by file with the enclosing symbol; a pattern that does not compile is searched as a literal.",
	Examples:  []string{`pith search "where are retries limited"`, `pith search 'func \w+Handler' --action exact --path internal`, `pith search '*.proto' --action files`},
	Aliases:   []string{"c3_search"},
	Effect:    tool.Reads,
	MaxTokens: 1200,
}, func(ctx context.Context, call *tool.Call, a searchArgs) (tool.Result, error) {
	if a.Action == "transcript" {
		return transcript.Search(ctx, call.Home().Sessions(), transcript.Query{Text: a.Query, Limit: a.TopK, Root: call.Project.Root, Env: os.Environ()})
	}
	scope, err := searchScope(ctx, call, a.Path)
	if err != nil {
		return nil, err
	}
	view, err := call.View(ctx)
	if err != nil {
		return nil, err
	}
	request := search.Request{Query: a.Query, TopK: a.TopK, Scope: scope, Explain: a.Explain}
	found := searchResult{}
	switch a.Action {
	case search.ActionExact:
		found.Result, err = search.Exact(ctx, view, request)
	case search.ActionFiles:
		found.Result, err = search.Files(view, request)
	case search.ActionSemantic:
		found.Result, err = searchByMeaning(ctx, call, view, request)
	default:
		found.Result, err = search.Code(ctx, view, request)
	}
	if err == nil && len(found.Results) == 0 {
		call.NoteOtherRoots("path")
	}
	if err == nil && a.Prefetch {
		found.Maps = prefetch(ctx, view, found.Results)
	}
	return found, err
})

// searchScope reads a folder, file or glob. A path that does not exist is resolved,
// so that a typo does not pass for an empty answer.
func searchScope(ctx context.Context, call *tool.Call, asked string) (glob.Pattern, error) {
	if strings.TrimSpace(asked) == "" {
		return glob.Pattern{}, nil
	}
	location, err := call.Exactly(asked)
	if errors.Is(err, fs.ErrNotExist) && glob.IsWild(asked) {
		if rel, err := call.Project.Workspace.Rel(asked); err != nil {
			return glob.Pattern{}, err
		} else if filepath.IsAbs(asked) {
			asked = "/" + rel
		}
		return globScope(ctx, call, filepath.ToSlash(asked))
	}
	if err != nil {
		if location, err = call.Locate(ctx, asked, pathmatch.FileOrFolder); err != nil {
			return glob.Pattern{}, err
		}
	}
	target, err := call.Project.Workspace.Real(location.Path)
	if err != nil {
		return glob.Pattern{}, err
	}
	scope := glob.Exactly(target)
	view, err := call.View(ctx)
	if err == nil && !slices.ContainsFunc(view.Index.Paths(), scope.Match) {
		call.Notice(fmt.Sprintf("nothing in %s is searched: it is empty, ignored, or another worktree; control action=include target=%[1]s forces it in", text.Word(target)))
	}
	return scope, err
}

// globScope says so when a glob leaves nothing to search.
func globScope(ctx context.Context, call *tool.Call, asked string) (glob.Pattern, error) {
	pattern, err := glob.Compile(asked)
	if err != nil {
		return pattern, err
	}
	view, err := call.View(ctx)
	if err == nil && !slices.ContainsFunc(view.Index.Paths(), pattern.Match) {
		call.Notice("no file matches " + asked + "; a glob with a slash starts at the root, and {a,b} is either")
	}
	return pattern, err
}

type searchResult struct {
	*search.Result
	Maps []*outline.Map `json:"maps,omitempty"`
}

func prefetch(ctx context.Context, view *source.View, hits []search.Hit) (maps []*outline.Map) {
	const mostFiles = 3
	for _, hit := range hits {
		if len(maps) == mostFiles || hit.Skipped != "" || slices.ContainsFunc(maps, func(m *outline.Map) bool { return m.Path == hit.Path }) {
			continue
		}
		if document, err := view.Load(ctx, hit.Path); err == nil && len(document.Outline.Symbols) > 0 {
			maps = append(maps, outline.NewMap(document, view.Overlays, outline.Names, nil))
		}
	}
	return maps
}

func (r searchResult) Render(page *budget.Page) {
	r.Result.Render(page)
	if len(r.Maps) > 0 {
		(&outline.Maps{Files: r.Maps}).Render(page)
	}
}

func (r searchResult) Shown() (shown []tool.Shown) {
	for _, hit := range r.Results {
		if last := len(shown) - 1; r.Action != search.ActionFiles && (last < 0 || r.Action != search.ActionExact || shown[last].Path != hit.Path) {
			shown = append(shown, tool.Shown{Path: hit.Path, Symbol: hit.Symbol, Start: hit.Start, End: hit.End})
		}
	}
	return shown
}
