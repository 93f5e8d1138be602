package localize

import (
	"cmp"
	"context"
	"slices"

	"pith/internal/base/syntax/decl"
	"pith/internal/find/binding"
	"pith/internal/find/callgraph"
)

// call is a function that the call graph leads to from one that the issue names.
type call struct {
	line   int // of its name
	signal int // of a function
	weight float32
}

// followCalls asks the call graph what the API and its failing tests call.
// Unlike the edges among the files that were read, these reach files that share no word with it.
func (s *Search) followCalls(ctx context.Context) {
	const mostNamed, mostDeclarers, mostTests = 3, 2, 3
	graph := callgraph.New(ctx, binding.New(ctx, s.view, s.request.Imports))
	s.calls = map[int][]call{}
	tests := 0
	for id := range s.files {
		for _, p := range s.places[id] {
			if !s.files[id].isTest || tests == mostTests {
				break
			}
			tests++
			for _, test := range s.functionsAt(graph, id, p) {
				s.spread(graph, test, p.sure, fileCalledByTest, funcCalledByTest)
			}
		}
	}
	names := slices.DeleteFunc(slices.Clone(s.names), func(n *name) bool { return !n.isCode || n.weight == 0 })
	slices.SortStableFunc(names, func(a, b *name) int { return cmp.Compare(b.weight, a.weight) })
	seeds := 0
	for _, n := range names[:min(len(names), 4*mostNamed)] {
		declarers := slices.DeleteFunc(s.holders(n.text, true), func(id int) bool { return !s.files[id].isSource })
		if seeds == mostNamed || len(declarers) > mostDeclarers {
			continue
		}
		for _, id := range declarers {
			nodes, _ := graph.Locate(n.text, s.view.Index.Path(id)) // the index only guesses at what is declared
			if len(nodes) > 0 && decl.IsCallable(nodes[0].Kind) && seeds < mostNamed {
				seeds++
				s.spread(graph, nodes[0], n.weight/names[0].weight/float32(len(declarers)), fileCalledByNamed, funcCalledByNamed)
			}
		}
	}
}

func (s *Search) functionsAt(graph *callgraph.Graph, id int, p place) []callgraph.Node {
	path := s.view.Index.Path(id)
	if nodes, _ := graph.Locate(p.Function(), path); p.Function() != "" && len(nodes) > 0 {
		return nodes[:1]
	}
	if p.Line == 0 {
		return nil
	}
	if node, found := graph.At(path, p.Line); found && node.Symbol != nil {
		return []callgraph.Node{node}
	}
	return nil
}

// spread gives a share of a weight to each callee in the source, and less to theirs.
func (s *Search) spread(graph *callgraph.Graph, from callgraph.Node, weight float32, fileSignal, funcSignal int) {
	const work, fewCallees = callgraph.Glance / 20, 3
	var visit func(from callgraph.Node, weight float32, isFirst bool)
	visit = func(from callgraph.Node, weight float32, isFirst bool) {
		edges := slices.DeleteFunc(graph.Callees(from, isFirst, work).Calls(), func(e callgraph.Edge) bool { return e.To.Symbol == nil })
		for _, edge := range edges {
			id, isIndexed := s.view.Index.ID(edge.To.File.Path)
			if !isIndexed || !s.files[id].isSource {
				continue
			}
			share := weight * (0.5 + 0.5*is(edge.Certain)) / sqrt(sqrt(float32(len(edges))))
			s.calls[id] = append(s.calls[id], call{edge.To.Line, funcSignal, share})
			raise(&s.files[id].signals[fileSignal], share*is(edge.To.File != from.File))
			// A function that only passes the work on is seldom at fault.
			if isFirst && len(edges) <= fewCallees && decl.IsCallable(edge.To.Kind) {
				visit(edge.To, share/2, false)
			}
		}
	}
	visit(from, weight, true)
}

func (s *Search) weighCalls(f *file) {
	for _, c := range s.calls[f.id] {
		for _, u := range f.units {
			if u.symbol != nil && u.symbol.Line == c.line {
				raise(&u.signals[c.signal], c.weight)
			}
		}
	}
}
