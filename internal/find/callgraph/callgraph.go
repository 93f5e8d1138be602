// Package callgraph answers what calls what: a symbol's callers and callees, the
// paths between symbols, and the tests that reach them. It stores nothing. Each edge
// is asked of package binding when a walk comes to it, so every question takes a bound
// on its work, and says when it met that bound. It never names a file that an overlay hides.
package callgraph

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/find/binding"
)

// Node is a symbol with its file. One with no Symbol is a file's code outside all symbols.
type Node = binding.Definition

// Edge is a place in From's file that uses To.
type Edge = binding.Edge

// Work bounds one question. Each file that is loaded counts once, and once more for each search of it.
type Work int

// Bounds for the usual kinds of question.
const (
	// Glance suits a line beside some other answer.
	Glance Work = 200
	// Thorough suits a question that was asked for its own sake.
	Thorough Work = 20_000
)

// Graph serves one call, on one goroutine.
type Graph struct {
	ctx      context.Context
	resolver *binding.Resolver
	// words counts the files that were searched with no facts.
	words int

	filesWithIncludes func() int
}

// New gives the graph that a resolver sees.
func New(ctx context.Context, resolver *binding.Resolver) *Graph {
	return &Graph{ctx: ctx, resolver: resolver, filesWithIncludes: sync.OnceValue(func() (count int) {
		for _, path := range resolver.View.Index.Paths() {
			if hasIncludes(syntax.Detect(path, nil)) {
				count++
			}
		}
		return count
	})}
}

// Node gives that of a symbol in some outline of a file. It fails if the file has changed since.
func (g *Graph) Node(path string, symbol *syntax.Symbol) (Node, bool) {
	return g.resolver.Find(path, symbol)
}

// At gives the function, or else the symbol or file, that a line's code belongs to.
func (g *Graph) At(path string, line int) (Node, bool) {
	file := g.resolver.File(path)
	if file == nil {
		return Node{}, false
	}
	end := file.Lines.Offset(line) + len(file.Lines.Line(line))
	return g.resolver.Around(file, max(end-1, file.Lines.Offset(line))), true
}

// Locate gives the nodes that a name path names, in one file or anywhere, best first.
func (g *Graph) Locate(namePath, definingFile string) ([]Node, error) {
	return g.resolver.Locate(namePath, definingFile)
}

// Name is a node's qualified name, or its file's path.
func Name(n Node) string {
	if n.Symbol == nil {
		return n.File.Path
	}
	return n.Qualified
}

// Span gives the offsets between which a node's text lies.
func Span(n Node) (start, end int) {
	if n.Symbol == nil {
		return 0, len(n.File.Text)
	}
	return n.StartByte, n.EndByte
}

// Edges is the answer to a question about one node.
type Edges struct {
	// All has every role but a declaration's, by path and offset.
	All []Edge
	// Hidden counts the edges that start or end in hidden files, which are left out.
	Hidden int
	// HiddenFiles is the file of each of those, for counting only.
	HiddenFiles []string
	// Complete is false if the work ran out.
	Complete bool
}

// Calls keeps the edges that may run a function, the certain ones first.
func (e Edges) Calls() []Edge {
	calls := slices.DeleteFunc(slices.Clone(e.All), func(edge Edge) bool { return !edge.IsCall() })
	slices.SortStableFunc(calls, func(a, b Edge) int { return doubt(a) - doubt(b) })
	return calls
}

func doubt(e Edge) int {
	switch {
	case e.Certain:
		return 0
	case e.Dispatch || e.Callback:
		return 1
	}
	return 2
}

// The roles of edges that are found by more than the name in the text.
const (
	Dispatch = "dispatch" // a call of what the function implements or overrides
	Callback = "callback" // a call of a variable in which it is put
)

// Role says in a word what an edge does.
func Role(e Edge) string {
	switch {
	case e.Dispatch && e.IsCall():
		return Dispatch
	case e.Callback:
		return Callback
	}
	return e.Role.String()
}

// Rank orders edges for a reader: calls before other uses, and guesses last.
func Rank(e Edge) (rank int) {
	if doubt(e) == 2 {
		rank = 4
	}
	switch {
	case !e.IsCall():
		return rank + 3
	case e.Role == facts.Passed:
		return rank + 2
	}
	return rank + doubt(e)%2
}

// Callers gives the edges that lead to a node.
func (g *Graph) Callers(n Node, limit Work) Edges {
	m := g.meter(limit)
	return g.shown(m, m.callers(n))
}

// Callees gives the edges that start in a node's text. With guess, a call also leads to
// all that overrides its callee, to the callbacks that it may run, and, where its receiver
// is unknown, to each member of that name. That costs more.
func (g *Graph) Callees(n Node, guess bool, limit Work) Edges {
	m := g.meter(limit)
	edges, _ := m.callees(n, guess)
	return g.shown(m, edges)
}

func (g *Graph) shown(m *meter, edges []Edge) Edges {
	answer := Edges{Complete: !m.ranOut}
	for _, e := range edges {
		switch {
		case g.isHidden(e.From):
			answer.HiddenFiles = append(answer.HiddenFiles, e.From.File.Path)
		case g.isHidden(e.To):
			answer.HiddenFiles = append(answer.HiddenFiles, e.To.File.Path)
		default:
			answer.All = append(answer.All, e)
		}
	}
	answer.Hidden = len(answer.HiddenFiles)
	return answer
}

func (g *Graph) isHidden(n Node) bool { return g.resolver.View.Overlays.Hidden(n.File.Path) }

// meter asks for edges until its work is spent.
type meter struct {
	*Graph
	end    int
	widest int // the most work for one search
	ranOut bool

	isThorough bool
}

func (g *Graph) meter(limit Work) *meter {
	return &meter{Graph: g, end: g.resolver.Work() + g.words + int(limit), widest: int(limit), isThorough: limit >= Thorough}
}

func (m *meter) left() int { return m.end - m.resolver.Work() - m.words }

// within runs a question unless the work is spent, and keeps its searches to what is left.
func (m *meter) within(ask func() error) {
	if m.left() <= 0 || m.ctx.Err() != nil {
		m.ranOut = true
		return
	}
	outer := m.resolver.Limit
	m.resolver.Limit = min(m.left(), m.widest)
	m.words++ // so that a walk inside one file ends too
	err := ask()
	m.resolver.Limit = outer
	m.ranOut = m.ranOut || errors.Is(err, binding.ErrLimit) || m.ctx.Err() != nil
}

// isOutOfReach rules out any but a thorough walk in a large C or C++ project. What a
// name means there depends on all the headers, which take seconds to read.
func (m *meter) isOutOfReach(n Node) bool {
	const mostFiles = 1000
	isOut := !m.isThorough && hasIncludes(n.File.Outline.Language) && m.filesWithIncludes() > mostFiles
	m.ranOut = m.ranOut || isOut
	return isOut
}

func hasIncludes(language string) bool {
	dialect := syntax.Dialect(language)
	return dialect != nil && dialect.Includes
}

func (m *meter) callers(n Node) (edges []Edge) {
	if n.Symbol == nil || n.Name == "" || decl.IsTitled(n.Kind) || m.isOutOfReach(n) {
		return nil
	}
	m.within(func() (err error) {
		if edges, err = m.resolver.Callers(n); err != nil {
			return err
		}
		matched, err := m.wordCallers(n)
		edges = append(edges, matched...)
		return err
	})
	return edges
}

func (m *meter) callees(n Node, guess bool) (edges []Edge, ends []binding.DeadEnd) {
	if m.isOutOfReach(n) {
		return nil, nil
	}
	m.within(func() (err error) {
		if !m.resolver.HasFacts(n.File) {
			edges, err = m.wordCallees(n)
			return err
		}
		if edges, ends, err = m.resolver.Callees(n, guess); guess {
			edges = append(edges, m.resolver.Callbacks(n)...)
		}
		return err
	})
	return edges, ends
}

// id is equal for nodes that are one symbol.
type id struct {
	path, name string
	start      int
}

func idOf(n Node) id {
	if n.Symbol == nil {
		return id{path: n.File.Path}
	}
	return id{n.File.Path, n.Qualified, n.StartByte}
}

// onlyNames reports an edge that passes a name on and does nothing with it.
func onlyNames(e Edge) bool { return e.Role == facts.Imported || e.Role == facts.Exported }
