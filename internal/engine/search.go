package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/find/answer"
	"pith/internal/find/issue"
	"pith/internal/find/outline"
	"pith/internal/find/search"
	"pith/internal/find/semantic"
	"pith/internal/find/symbol"
)

// SearchRequest asks for code by a question, a name, a pattern or a path.
type SearchRequest struct {
	Query  string
	Action string // one of search's actions; empty ranks code
	// Path is a folder, file or glob to keep to. Globs and Type narrow it further.
	Path    string
	Globs   []string
	Type    string
	Package string // a dependency to search
	// TopK is how many hits; 0 leaves that to the answer.
	TopK int
	// Full adds the best hits' code, and their calls.
	Full     bool
	Prefetch bool // add the maps of the top files
	Explain  bool
	Grep     search.Grep
}

// SearchResult is the hits, and any maps of their files.
type SearchResult struct {
	*search.Result
	Answer *answer.Answer `json:"answer,omitempty"`
	Maps   []*outline.Map `json:"maps,omitempty"`
}

// Search finds code.
func (p *Project) Search(ctx context.Context, r SearchRequest) (found SearchResult, err error) {
	if r.Path == "" && len(r.Globs) == 1 && !strings.HasPrefix(r.Globs[0], "!") && r.Type == "" {
		r.Path, r.Globs = r.Globs[0], nil
	}
	isLookUp := r.Full && r.TopK == 0 && !r.Explain && cmp.Or(r.Action, search.ActionCode) == search.ActionCode && search.IsName(r.Query)
	if isLookUp {
		err = p.focus(ctx, index.Focus{Word: symbol.Name(r.Query)})
	} else if r.Action == search.ActionExact {
		err = p.focus(ctx, r.Grep.Focus(r.Query))
	}
	if err != nil {
		return found, err
	}
	if p, err = p.reach(ctx, r.Package, r.Path); err != nil {
		return found, err
	}
	request := search.Request{Query: r.Query, TopK: r.TopK, Explain: r.Explain, Imports: p.Imports(), Grep: r.Grep, MaxTokens: p.MaxTokens}
	if r.Action != search.ActionExact || !r.Full {
		request.TopK = cmp.Or(r.TopK, search.DefaultTopK)
	}
	if r.Full {
		request.LeastHits = answer.Hits
	}
	if request.Scope, err = p.narrowed(ctx, r.Path, r.Globs, r.Type); err != nil {
		return found, err
	}
	view, err := p.View(ctx)
	if err != nil {
		return found, err
	}
	switch r.Action {
	case search.ActionExact:
		found.Result, err = search.Exact(ctx, view, request)
	case search.ActionFiles:
		found.Result, err = search.Files(view, request)
	case search.ActionSemantic:
		found.Result, err = p.searchByMeaning(ctx, view, request)
	default:
		found.Result, err = p.searchCode(ctx, view, request, isLookUp)
	}
	if err == nil && found.Files == 0 && r.Path == "" {
		p.noteOtherRoots("path")
	}
	if err == nil && r.Full && found.IsRanked() && len(found.Results) > 0 {
		found.Answer, err = p.answer(ctx, answer.Request{Query: r.Query, Scope: request.Scope, Found: found.Result, TopK: r.TopK})
	}
	if err == nil && r.Prefetch {
		found.Maps = prefetch(ctx, view, found.Results)
	}
	return found, err
}

func (p *Project) searchCode(ctx context.Context, view *source.View, request search.Request, isLookUp bool) (result *search.Result, err error) {
	if isLookUp {
		if result, err = search.LookUp(ctx, view, request); result != nil || err != nil {
			return result, err
		}
	}
	if view, err = p.rankingView(ctx); err != nil {
		return nil, err
	}
	return search.Code(ctx, view, request)
}

func (p *Project) answer(ctx context.Context, request answer.Request) (*answer.Answer, error) {
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	if request.Graph, err = p.Graph(ctx); err != nil {
		return nil, err
	}
	request.Rank = func(part string) []search.Hit {
		found, err := search.Code(ctx, view, search.Request{Query: part, Scope: request.Scope, TopK: 2 * answer.Hits, IsDescription: true})
		if err != nil { // only if the call is cancelled, which Build reports
			return nil
		}
		return found.Results
	}
	return answer.Build(ctx, view, request)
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

// searchByMeaning falls back to words alone, and says why.
func (p *Project) searchByMeaning(ctx context.Context, view *source.View, request search.Request) (*search.Result, error) {
	var note string
	if issue.IsPasted(request.Query) {
		note = "ranked by words alone, as meaning adds nothing for so long a text"
	} else if similarity, err := p.similarityTo(ctx, view, request.Query); err != nil {
		note = fmt.Sprintf("ranked by words alone: %v", err)
	} else if request.Meaning = similarity; similarity.Embedded < similarity.Files {
		note = fmt.Sprintf("vectors are %d%% complete (%d of %d files); the rest are ranked by words alone",
			100*similarity.Embedded/similarity.Files, similarity.Embedded, similarity.Files)
	}
	result, err := search.Code(ctx, view, request)
	if err == nil && note != "" {
		result.Notes = append(result.Notes, note)
	}
	return result, err
}

func (p *Project) similarityTo(ctx context.Context, view *source.View, query string) (*semantic.Similarity, error) {
	model, err := p.Embedder()
	if err != nil {
		return nil, err
	}
	// A server goes on making vectors afterwards; a command can only save what it has.
	wait := 30 * time.Second
	if p.Client.engine.Background {
		wait = time.Second
	}
	if err := p.Vectors().Complete(ctx, view, model, wait); err != nil {
		return nil, err
	}
	return p.Vectors().Similarity(ctx, view, model, query)
}

// Render prints the hits, and then the maps.
func (r SearchResult) Render(page *budget.Page) {
	if r.Answer == nil {
		r.Result.Render(page)
	} else {
		r.RenderNotes(page)
		r.Answer.Render(page)
	}
	if len(r.Maps) > 0 {
		(&outline.Maps{Files: r.Maps}).Render(page)
	}
}

// Shown is the hits' lines.
func (r SearchResult) Shown() (shown []Shown) {
	if r.Answer != nil {
		for _, block := range r.Answer.Blocks {
			shown = append(shown, Shown{Path: block.Path, Symbol: block.Symbol, Start: block.Start, End: block.End})
		}
		return shown
	}
	for _, hit := range r.Results {
		if last := len(shown) - 1; r.Action != search.ActionFiles && (last < 0 || r.Action != search.ActionExact || shown[last].Path != hit.Path) {
			shown = append(shown, Shown{Path: hit.Path, Symbol: hit.Symbol, Start: hit.Start, End: hit.End})
		}
	}
	return shown
}
