// Package overview describes a project from the top down, within any budget,
// by folding what matters least. It never uses a model, never stores anything,
// and parses only the files that it shows.
package overview

import (
	"context"
	"fmt"
	"sync"

	"pith/internal/base/budget"
	"pith/internal/base/git"
	"pith/internal/base/source"
	"pith/internal/find/imports"
)

// Builder makes the overviews of one project, and keeps its last ranked tree until
// a file changes. It is safe for concurrent use.
type Builder struct {
	imports *imports.Cache

	mutex sync.Mutex
	last  *rankedTree
}

// NewBuilder ranks files by the import graph that it gets from graphs.
func NewBuilder(graphs *imports.Cache) *Builder { return &Builder{imports: graphs} }

// Request asks for the overview of a folder or a file.
type Request struct {
	Scope Coverage
	// Path is "" for the root.
	Path string
	// Skip leaves out the entries of Path that rank first.
	Skip      int
	MaxTokens int
}

// Overview is an annotated tree that fits its budget.
type Overview struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Tokens int    `json:"tokens"`
	Text   string `json:"text"`
	Rows   []Row  `json:"entries"`

	refit func(maxTokens int) (*Overview, error)
}

// Row is one line of an overview.
type Row struct {
	// Kind is folder, file, fold, or a kind of symbol.
	Kind       string `json:"kind"`
	Path       string `json:"path"`
	Symbol     string `json:"symbol,omitempty"`
	Line       int    `json:"line,omitempty"`
	Scope      string `json:"scope,omitempty"`
	Annotation string `json:"annotation,omitempty"`
	// Count is the files in a folder, the symbols in a strong file, or the
	// entries in a fold.
	Count int    `json:"count,omitempty"`
	Depth int    `json:"depth"`
	Text  string `json:"-"`
}

// Render prints the text, folded further if notices took some of the room.
func (o *Overview) Render(page *budget.Page) {
	if page.Add(o.Text) {
		return
	}
	if smaller, err := o.refit(page.Left()); err == nil {
		o = smaller
	}
	page.Must(o.Text)
}

// Overview describes the project as view shows it.
func (s *Builder) Overview(ctx context.Context, view *source.View, request Request) (*Overview, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	ranked, err := s.rankedTree(ctx, view, request.Scope, request.Path)
	if err != nil {
		return nil, err
	}
	page := layout{Request: request, tree: ranked, notes: notes{view}, template: templateNamed(request.Scope.Template)}
	overview, err := page.fit(ctx)
	if err != nil {
		return nil, err
	}
	overview.refit = func(maxTokens int) (*Overview, error) {
		request.MaxTokens = maxTokens
		return s.Overview(ctx, view, request)
	}
	return overview, nil
}

// rankedTree is called with the mutex held.
func (s *Builder) rankedTree(ctx context.Context, view *source.View, scope Coverage, path string) (*rankedTree, error) {
	key := fmt.Sprintf("%d %d %s %q", view.Version(), view.Overlays.Key, scope.key(), path)
	repo, err := git.Open(view.Root())
	if err == nil {
		key += repo.Stamp()
	}
	if s.last != nil && s.last.key == key {
		return s.last, nil
	}
	graph, err := s.imports.Graph(ctx, view)
	if err != nil {
		return nil, err
	}
	ranked := newRankedTree(view, scope, path, signals{graph, recentChanges(ctx, view, repo)})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	ranked.key = key
	s.last = ranked
	return ranked, nil
}
