package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/callgraph"
	"pith/internal/find/search"
	"pith/internal/find/symbol"
)

var (
	asksForFlow = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(flows?|call (path|chain|graph)|path from|reach(es)?|leads? to|ends? up|gets? (to|from)|what happens|how (does|do|is|are))\b|^(trace|follow|from)\b|->|→`)
	})
	speaksOfFlow = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(flows?|call (path|chain|graph)|what happens|trace)\b`)
	})
	// pivots part a question's start from its goal, the surer first.
	pivots = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(`(?i)^(.+?)(?:\b(?:reach(?:es)?|leads? to|ends? up|(?:comes?|gets?|down) to|arrives? at)\b|->|→)(.+)$`),
			regexp.MustCompile(`(?i)^(.*\b(?:from|trace|follow)\b.+?) (?:to|into|until) (.+)$`),
		}
	})
	// preamble is the words with which either part begins, and that say nothing of the code.
	preamble = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(\s*\b(how|does|do|is|are|what|which|when|where|that|the|an?|of|at|in|from|trace|follow|path|flow|calls?|calling|code|functions?|methods?|place)\s)*`)
	})
)

// endsOf splits a question such as "how does save reach the code that runs the SQL".
func endsOf(question string) (from, goal string, found bool) {
	for _, pivot := range pivots() {
		if parts := pivot.FindStringSubmatch(strings.TrimSpace(question)); parts != nil {
			bare := func(part string) string { return strings.Trim(preamble().ReplaceAllString(part, ""), " ,.?") }
			from, goal = bare(parts[1]), bare(parts[2])
			return from, goal, from != "" && goal != ""
		}
	}
	return "", "", false
}

// followDescribed ranks each end that has no name by its own words, since the other
// end's would draw the ranking there. The best goal that the start leads to gets the
// path. A second that ranks as well gets a branch, as words alone cannot choose.
func (b *builder) followDescribed(named []*name, from, goal string, hits []search.Hit) []search.Hit {
	const mostStarts, mostGoals, near = 3, 6, 0.8
	start, goals := &name{}, hits
	if len(named) > 0 && !strings.Contains(from, named[0].written) {
		goals = []search.Hit{{Path: named[0].places[0].Path, Start: named[0].places[0].Start, End: named[0].places[0].End, Symbol: named[0].places[0].Symbol, Kind: decl.Function}}
		named = nil
	} else {
		hits = b.Rank(goal)
		goals = hits
	}
	if len(named) > 0 {
		start = named[0]
	} else {
		for _, hit := range functionsAmong(b.Rank(from), nil, mostStarts) {
			start.places = append(start.places, placeOf(hit))
		}
	}
	least := 0.0
	for i, hit := range functionsAmong(goals, []*name{start}, mostGoals) {
		isOnPath := func(hop Hop) bool { return symbol.Name(hop.Symbol) == symbol.Name(hit.Symbol) }
		if hit.Score < least || len(b.Paths) > 0 && slices.ContainsFunc(b.Paths[0], isOnPath) {
			continue
		}
		route := b.Graph.Surest(b.nodesOf(start), b.nodesOf(&name{places: []Place{placeOf(hit)}}), max(namedWork>>(2*i), 4*callgraph.Glance))
		if len(route.Paths) == 0 || isFarFetched(route.Paths[0]) {
			continue
		}
		path := hopsOf(b.steered(route.Paths[0]))
		if len(b.Paths) > 0 {
			b.addBranch(path)
			break
		}
		start.choose(path)
		b.Paths, least = append(b.Paths, path), near*hit.Score
	}
	if len(b.Paths) == 0 {
		b.Notes = append(b.Notes, "no call path found to the best matches; a function's name at each end asks for one exactly")
	}
	return hits
}

// addBranch leaves out the hops that a path shares with the first, or makes the first longer.
func (b *builder) addBranch(path []Hop) {
	first, shared := b.Paths[0], 0
	for shared < min(len(first), len(path))-1 && first[shared].Place == path[shared].Place && first[shared+1].Place == path[shared+1].Place {
		shared++
	}
	b.addPath(path[shared:])
	b.branches = len(b.Paths) - 1
}

// functionsAmong gives the best hits that are functions of the project's own source, and no stop yet.
func functionsAmong(hits []search.Hit, stops []*name, most int) (found []search.Hit) {
	for _, hit := range hits {
		isStop := slices.ContainsFunc(stops, func(stop *name) bool { return slices.Contains(stop.places, placeOf(hit)) })
		if len(found) < most && !isStop && decl.IsCallable(hit.Kind) && source.RoleOf(hit.Path) == 0 {
			found = append(found, hit)
		}
	}
	return found
}
