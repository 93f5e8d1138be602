package answer

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/find/callgraph"
	"pith/internal/find/search"
)

// Hop is a function on a call path. Line is where it calls the next, or for the last, where it is defined.
type Hop struct {
	Place
	Line int    `json:"line"`
	Code string `json:"code"`
	// Doubt says why the call may not lead to the next hop.
	Doubt string `json:"doubt,omitempty"`
}

// The work that the search for one path may take.
const (
	namedWork   = 40 * callgraph.Glance
	guessedWork = callgraph.Glance / 2
)

// follow finds the call paths among the named functions, and then to or from what
// a question only describes. It gives the hits that the rest of the answer is made of.
func (b *builder) follow(names []name, hits []search.Hit) []search.Hit {
	b.wantsPaths = b.isList || asksForFlow().MatchString(b.Query) || slices.Contains(strings.Fields(b.Query), "to") && len(strings.Fields(b.Query)) == 3
	var stops []*name
	for i := range names {
		if names[i].isFunction {
			stops = append(stops, &names[i])
		}
	}
	for i := 1; i < len(stops); i++ {
		if !b.wantsPaths {
			b.join(stops[:i], stops[i], guessedWork)
		} else if !b.join(stops[:i], stops[i], namedWork) {
			b.Notes = append(b.Notes, fmt.Sprintf("no call path found between %s and %s; %s looks further, and says where the trail ends",
				stops[i-1].written, stops[i].written, next.Impact.With("target", stops[i-1].written, "to", stops[i].written)))
		}
	}
	if len(stops) > 1 || !isQuestion(b.Query) || !asksForFlow().MatchString(b.Query) {
		return hits
	}
	if from, goal, isSure := endsOf(b.Query, stops); from != "" && (isSure && goal != "" || len(strings.Fields(goal)) > 3) {
		switch ofGoal := b.followDescribed(stops, from, goal, hits); {
		case len(b.Paths) > 0:
			b.Notes = append(b.Notes, "an end that you did not name is only the best match for its words")
			return ofGoal
		case isSure:
			b.Notes = append(b.Notes, "no call path found to the best matches; a function's name at each end asks for one exactly")
			return ofGoal
		}
		return hits
	}
	if !speaksOfFlow().MatchString(b.Query) {
		return hits
	}
	// With no ends given, the flow is what joins the best hit to the next few.
	const mostStops = 5
	for _, hit := range functionsAmong(hits, stops, mostStops-len(stops)) {
		if stops = append(stops, &name{places: []Place{placeOf(hit)}}); len(stops) > 1 {
			b.join(stops[:1], stops[len(stops)-1], guessedWork)
		}
	}
	return hits
}

// join looks for a path between a stop and the one before it, then any earlier one, in both directions.
func (b *builder) join(earlier []*name, stop *name, work callgraph.Work) bool {
	if slices.ContainsFunc(b.Paths, func(path []Hop) bool { return stop.choose(path) }) {
		return true
	}
	groups := [][]*name{earlier[len(earlier)-1:]}
	if len(earlier) > 1 {
		groups = append(groups, earlier[:len(earlier)-1])
	}
	for _, group := range groups {
		others, own := b.nodesOf(group...), b.nodesOf(stop)
		for way, ends := range [][2][]callgraph.Node{{others, own}, {own, others}} {
			route := b.Graph.Surest(ends[0], ends[1], max(work>>(2*way), guessedWork))
			if len(route.Paths) == 0 || isFarFetched(route.Paths[0]) {
				continue
			}
			// A path that nobody asked for must be sure, or it would only mislead.
			if isAsked := b.wantsPaths && (way == 0 || b.isList); !isAsked && slices.ContainsFunc(route.Paths[0], func(e callgraph.Edge) bool { return !e.Certain && !e.Dispatch }) {
				continue
			}
			path := hopsOf(b.steered(b.nearestToQuery(route.Paths)))
			for _, end := range append(slices.Clone(group), stop) {
				end.choose(path)
			}
			b.addPath(path)
			return true
		}
	}
	return false
}

// nearestToQuery chooses, among the paths that are as sure as the first, the one whose functions the query speaks of.
func (b *builder) nearestToQuery(paths [][]callgraph.Edge) []callgraph.Edge {
	said := words.Terms(b.Query)
	fit := func(path []callgraph.Edge) (sum int) {
		if callgraph.Guesses(path) > callgraph.Guesses(paths[0]) {
			return -1
		}
		for _, edge := range path {
			sum += termsSaid(edge.To, said)
		}
		return sum
	}
	return slices.MaxFunc(paths, func(x, y []callgraph.Edge) int { return fit(x) - fit(y) })
}

// termsSaid counts the terms of a node's name that are among some others.
func termsSaid(n callgraph.Node, said []string) int {
	return count(words.Terms(callgraph.Name(n)), func(term string) bool { return slices.Contains(said, term) })
}

// steered takes, at a call through an interface, the implementation that the code
// before it speaks of. The shortest path from BindJSON may lead through formBinding.
func (b *builder) steered(path []callgraph.Edge) []callgraph.Edge {
	said := words.Terms(b.Query)
	for i, edge := range path[:len(path)-1] {
		said = append(said, words.Terms(string(edge.From.File.Lines.Line(edge.Line)))...)
		if !edge.Dispatch {
			continue
		}
		for _, other := range b.Graph.Callees(edge.From, true, namedWork).Calls() {
			if other.Offset != edge.Offset || !other.Dispatch || termsSaid(other.To, said) <= termsSaid(edge.To, said) {
				continue
			}
			rest := b.Graph.Surest([]callgraph.Node{other.To}, []callgraph.Node{path[len(path)-1].To}, callgraph.Glance).Paths
			// A wrapper that only calls the first implementation is a detour.
			if len(rest) > 0 && !isFarFetched(rest[0]) && !slices.ContainsFunc(rest[0], func(e callgraph.Edge) bool { return e.To.Symbol == edge.To.Symbol }) {
				return slices.Concat(path[:i], []callgraph.Edge{other}, rest[0])
			}
		}
	}
	return path
}

// isFarFetched rules a path out, since a guess at every turn would join any two functions.
func isFarFetched(path []callgraph.Edge) bool { return callgraph.Guesses(path) > max(len(path)/2, 1) }

// choose puts first the definition that lies on a path, if one does.
func (n *name) choose(path []Hop) bool {
	at := slices.IndexFunc(n.places, func(place Place) bool {
		return slices.ContainsFunc(path, func(hop Hop) bool { return hop.Place == place })
	})
	if at >= 0 {
		n.places[0], n.places[at] = n.places[at], n.places[0]
	}
	return at >= 0
}

func (b *builder) nodesOf(names ...*name) (nodes []callgraph.Node) {
	for _, n := range names {
		for _, place := range n.places {
			outline, err := b.view.Outline(b.ctx, place.Path)
			for i := 0; err == nil && i < len(outline.Symbols); i++ {
				if symbol := &outline.Symbols[i]; symbol.Start == place.Start && symbol.Qualified == place.Symbol {
					if node, found := b.Graph.Node(place.Path, symbol); found {
						nodes = append(nodes, node)
					}
				}
			}
		}
	}
	return nodes
}

func hopsOf(edges []callgraph.Edge) (hops []Hop) {
	at := func(n callgraph.Node, line int) Hop {
		const longestCode = 160
		hop := Hop{Place: Place{Path: n.File.Path, Start: line, End: line}, Line: line}
		if n.Symbol != nil {
			hop.Place = Place{n.File.Path, n.Start, n.End, n.Qualified}
		}
		hop.Code = text.Shorten(strings.TrimSpace(string(n.File.Lines.Line(line))), longestCode)
		return hop
	}
	for _, edge := range edges {
		hop := at(edge.From, edge.Line)
		switch {
		case edge.Callback:
			hop.Doubt = "through a callback"
		case edge.Dispatch:
			hop.Doubt = "through an interface or base"
		case !edge.Certain:
			hop.Doubt = "possibly"
		}
		hops = append(hops, hop)
	}
	last := edges[len(edges)-1].To
	return append(hops, at(last, last.Line))
}

// addPath makes one path of two where one ends at the other's start.
func (b *builder) addPath(path []Hop) {
	for i, known := range b.Paths {
		if last := len(known) - 1; known[last].Place == path[0].Place {
			b.Paths[i] = append(known[:last], path...)
			return
		}
		if last := len(path) - 1; path[last].Place == known[0].Place {
			b.Paths[i] = append(path[:last], known...)
			return
		}
	}
	b.Paths = append(b.Paths, path)
}

// addHops gives each function on a path a block, in the path's order. In the middle
// of a long path, the line of its call must do.
func (b *builder) addHops() {
	var inOrder []*Block
	for _, path := range b.Paths[:len(b.Paths)-b.branches] {
		for i, hop := range path {
			const shortPath = 4
			if len(path) > shortPath && i > 0 && i < len(path)-1 && b.blockOf(hop.Place) == nil {
				continue
			}
			if block := b.add(hop.Place, nil, hopTokens); block != nil {
				block.isPassed = block.isPassed || i < len(path)-1
				if block.keys = slices.Insert(block.keys, 0, hop.Line); !slices.Contains(inOrder, block) {
					inOrder = append(inOrder, block)
				}
			}
		}
	}
	b.Blocks = append(inOrder, slices.DeleteFunc(b.Blocks, func(block *Block) bool { return slices.Contains(inOrder, block) })...)
}
