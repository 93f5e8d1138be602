package callgraph

import (
	"bytes"
	"cmp"
	"slices"

	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/binding"
)

const (
	maxPaths = 3
	maxEnds  = 8
)

// Route is how some symbols come to call others.
type Route struct {
	// Paths are the shortest, the surest first. Each edge starts where the one before it ends.
	Paths [][]Edge
	// Ends is where the trail ends if there is no path, nearest first: the calls of what is
	// unknown, such as a callback, and else those of libraries. MoreEnds counts the rest.
	Ends     []End
	MoreEnds int
	// Reached counts the functions that the start was seen to lead to.
	Reached int
	// Hidden says that a trail went into a hidden file, and was not followed.
	Hidden bool
	// Surer says that the paths are not the shortest, which rest on wilder guesses.
	Surer bool
	// Complete is false if the work ran out, so that a path, or a shorter one, may have been missed.
	Complete bool
}

// End is a call that could not be followed.
type End struct {
	In Node
	binding.DeadEnd
}

// side is a breadth-first search from one end of a route.
type side struct {
	depth    map[id]int
	edges    map[id][]Edge // those by which a node was reached at its depth
	frontier []Node
}

func newSide(nodes []Node) *side {
	s := &side{depth: map[id]int{}, edges: map[id][]Edge{}, frontier: nodes}
	for _, n := range nodes {
		s.depth[idOf(n)] = 0
	}
	return s
}

// reach records an edge between a node of the frontier and another, and reports whether that one is new.
func (s *side) reach(from, to Node, edge Edge) bool {
	key, depth := idOf(to), s.depth[idOf(from)]+1
	known, seen := s.depth[key]
	if seen && known != depth {
		return false
	}
	s.depth[key] = depth
	// Of several calls between two functions, the surest stands for all, and of those the one on the main line.
	at := slices.IndexFunc(s.edges[key], func(e Edge) bool { return idOf(e.From) == idOf(edge.From) && idOf(e.To) == idOf(edge.To) })
	if at < 0 {
		s.edges[key] = append(s.edges[key], edge)
	} else if known := s.edges[key][at]; cmp.Or(doubt(edge)-doubt(known), nesting(edge)-nesting(known)) < 0 {
		s.edges[key][at] = edge
	}
	return !seen
}

func nesting(e Edge) int {
	line := e.From.File.Lines.Line(e.Line)
	return len(line) - len(bytes.TrimLeft(line, " \t"))
}

// Surest is Paths for a caller that needs no shortest one. It makes no wild guess, and costs less.
func (g *Graph) Surest(from, to []Node, limit Work) Route {
	const short = 6 // hops; a longer chain of direct calls may well be a detour around an interface
	if plain := g.search(from, to, min(limit, 2*Glance), direct); len(plain.Paths) > 0 && len(plain.Paths[0]) <= short {
		return plain
	}
	if !slices.ContainsFunc(slices.Concat(from, to), inTests) {
		defer g.resolver.SkipTests()()
	}
	if route := g.search(from, to, limit, narrow); len(route.Paths) > 0 || route.Complete || limit <= Glance {
		return route
	}
	return g.search(from, to, limit, wary)
}

// Paths searches for the shortest call paths from some nodes to others, from both ends at
// once. It goes through overrides, implementations, callbacks and functions passed as values.
func (g *Graph) Paths(from, to []Node, limit Work) Route {
	shortest := g.search(from, to, limit, bold)
	// In a large project, calls such as x.add(…) on unknown values join any two functions in a few hops.
	if len(shortest.Paths) > 0 && Guesses(shortest.Paths[0]) > 1 {
		if surer := g.search(from, to, limit, wary); len(surer.Paths) > 0 && len(surer.Paths[0]) > len(shortest.Paths[0]) {
			surer.Surer = true
			return surer
		}
	}
	return shortest
}

// Guesses counts the calls of a path that are matched only by their name.
func Guesses(path []Edge) (count int) {
	for _, edge := range path {
		if isGuess(edge) {
			count++
		}
	}
	return count
}

func isGuess(e Edge) bool { return !e.Certain && !e.Dispatch && !e.Callback }

func (g *Graph) search(from, to []Node, limit Work, daring daring) Route {
	s := pathSearch{meter: g.meter(limit), forward: newSide(from), backward: newSide(to), daring: daring}
	if daring == narrow {
		s.widest = int(Glance)
	}
	s.avoidsTests = !slices.ContainsFunc(slices.Concat(from, to), inTests)
	// Callbacks are found only forwards, so a backward search that dies out proves nothing.
	for len(s.forward.frontier) > 0 && len(s.Paths) == 0 && s.left() > 0 && g.ctx.Err() == nil {
		if waiting := len(s.backward.frontier); waiting > 0 && waiting < len(s.forward.frontier) {
			s.stepBack()
		} else {
			s.stepOn()
		}
		s.join()
	}
	s.Complete = !s.ranOut && (len(s.Paths) > 0 || len(s.forward.frontier) == 0)
	s.Reached = len(s.forward.depth) - len(from)
	if len(s.Paths) > 0 {
		s.Ends = nil
	}
	if slices.ContainsFunc(s.Ends, func(end End) bool { return !end.Outside }) {
		s.Ends = slices.DeleteFunc(s.Ends, func(end End) bool { return end.Outside })
	}
	s.MoreEnds = max(len(s.Ends)-maxEnds, 0)
	s.Ends = s.Ends[:len(s.Ends)-s.MoreEnds]
	return s.Route
}

// daring is which calls a search follows.
type daring int

const (
	direct daring = iota // no guess, override or callback, whose targets may lie in any file and so cost most
	narrow               // as wary, but not by a name that very many files hold: Close or String joins any two functions
	wary                 // a guess only where nothing else has the name, or it surely leads to the goal
	bold                 // all
)

type pathSearch struct {
	*meter
	Route
	forward, backward *side
	daring            daring
	// Between two functions of the source, a test's stand-in for one of its types is no way.
	avoidsTests bool
}

func inTests(n Node) bool { return source.IsTest(n.File.Path) }

func (s *pathSearch) stepOn() {
	var next []Node
	// The last step is the widest, and guesses are most of its cost. So they wait until plain calls have failed.
	if s.daring == narrow || s.daring == wary {
		next = s.expand(false)
		if s.join(); len(s.Paths) > 0 {
			return
		}
	}
	s.forward.frontier = append(next, s.expand(s.daring > direct)...)
}

// expand gives the new nodes that the forward frontier calls.
func (s *pathSearch) expand(guess bool) (next []Node) {
	for _, n := range s.forward.frontier {
		edges, ends := s.callees(n, guess)
		for _, edge := range edges {
			// The last hop may be any use, since what is sought may be a field or a type.
			if depth, isKnown := s.backward.depth[idOf(edge.To)]; !edge.IsCall() && (!isKnown || depth > 0) {
				continue
			}
			if _, leadsOn := s.backward.depth[idOf(edge.To)]; s.daring < bold && isGuess(edge) && !leadsOn && slices.ContainsFunc(edges, func(e Edge) bool { return e.Offset == edge.Offset && idOf(e.To) != idOf(edge.To) }) {
				continue
			}
			if s.avoidsTests && inTests(edge.To) {
				continue
			}
			if s.isHidden(edge.To) {
				s.Hidden = true
			} else if s.forward.reach(n, edge.To, edge) && !decl.HasMembers(edge.To.Kind) { // to make one is not to call all its methods
				next = append(next, edge.To)
			}
		}
		for _, end := range ends {
			isFollowed := slices.ContainsFunc(edges, func(e Edge) bool { return e.Offset == end.Offset && e.Callback })
			if !isFollowed && !slices.ContainsFunc(s.Ends, func(known End) bool { return known.Name == end.Name }) {
				s.Ends = append(s.Ends, End{n, end})
			}
		}
	}
	return next
}

func (s *pathSearch) stepBack() {
	var next []Node
	// A common name is left for the forward search to find, and so is no gap in the answer.
	part := s.Graph.meter(Work(s.left() / 4))
	part.widest, part.isThorough = s.widest, s.isThorough
	for _, n := range s.backward.frontier {
		for _, edge := range part.callers(n) {
			if onlyNames(edge) || s.avoidsTests && inTests(edge.From) || s.daring < bold && isGuess(edge) || !edge.IsCall() && s.backward.depth[idOf(n)] > 0 || s.isHidden(edge.From) {
				continue
			}
			if s.backward.reach(n, edge.From, edge) && edge.From.Symbol != nil && !decl.HasMembers(edge.From.Kind) {
				next = append(next, edge.From)
			}
		}
	}
	if s.backward.frontier = next; part.ranOut {
		s.backward.frontier = nil
	}
}

// join makes the paths through the nodes that both sides have reached.
func (s *pathSearch) join() {
	for key, out := range s.forward.depth {
		if back, met := s.backward.depth[key]; met && out+back > 0 {
			for _, first := range s.forward.trails(key, func(e Edge) Node { return e.From }) {
				for _, second := range s.backward.trails(key, func(e Edge) Node { return e.To }) {
					slices.Reverse(second)
					s.Paths = append(s.Paths, slices.Concat(first, second))
				}
			}
		}
	}
	slices.SortFunc(s.Paths, comparePaths)
	s.Paths = slices.CompactFunc(s.Paths, func(a, b []Edge) bool {
		return slices.EqualFunc(a, b, func(x, y Edge) bool {
			return x.From.File == y.From.File && x.Offset == y.Offset && Name(x.To) == Name(y.To)
		})
	})
	s.Paths = slices.DeleteFunc(s.Paths, func(path []Edge) bool { return len(path) > len(s.Paths[0]) })
	s.Paths = s.Paths[:min(len(s.Paths), maxPaths)]
}

// trails gives the few surest ways from a side's start to a node, in that order.
func (s *side) trails(to id, before func(Edge) Node) [][]Edge {
	known := map[id][][]Edge{}
	var walk func(id) [][]Edge
	walk = func(key id) (trails [][]Edge) {
		if s.depth[key] == 0 {
			return [][]Edge{nil}
		}
		if trails, seen := known[key]; seen {
			return trails
		}
		for _, edge := range s.edges[key] {
			for _, trail := range walk(idOf(before(edge))) {
				trails = append(trails, append(slices.Clone(trail), edge))
			}
		}
		slices.SortFunc(trails, comparePaths)
		known[key] = trails[:min(len(trails), maxPaths)]
		return known[key]
	}
	return walk(to)
}

func comparePaths(a, b []Edge) int {
	doubts := func(path []Edge) (sum int) {
		for _, edge := range path {
			sum += doubt(edge)
		}
		return sum
	}
	return cmp.Or(len(a)-len(b), doubts(a)-doubts(b), slices.CompareFunc(a, b, func(x, y Edge) int {
		return cmp.Or(cmp.Compare(x.From.File.Path, y.From.File.Path), x.Offset-y.Offset, cmp.Compare(x.To.File.Path, y.To.File.Path), x.To.StartByte-y.To.StartByte)
	}))
}
