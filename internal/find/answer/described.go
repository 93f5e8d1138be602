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
		return regexp.MustCompile(`(?i)\b(how|flows?|calls?|chain|path|route|way|between|from|trace|follow|walk|reach(es)?|leads?|arrives?|ends? up|gets? to|happens)\b|->|→`)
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
		return regexp.MustCompile(`(?i)^(\s*\b(how|does|do|is|are|what|which|when|where|that|the|an?|of|at|in|to|and|on|from|trace|follow|path|flow|calls?|calling|code|functions?|methods?|place|point)\s)*`)
	})
)

// endsOf splits a question such as "how does save reach the code that runs the SQL".
// Questions are put in too many ways to list, so any other is split after the function that it names.
func endsOf(question string, named []*name) (from, goal string, isSure bool) {
	bare := func(part string) string { return strings.Trim(preamble().ReplaceAllString(part, ""), " ,.?()`") }
	for _, pivot := range pivots() {
		if parts := pivot.FindStringSubmatch(strings.TrimSpace(question)); parts != nil {
			return bare(parts[1]), bare(parts[2]), true
		}
	}
	if len(named) > 0 {
		_, goal, _ = strings.Cut(question, named[0].written)
		return named[0].written, bare(goal), false
	}
	return "", "", false
}

// followDescribed ranks each end that has no name by its own words, since the other
// end's would draw the ranking there. The best goal that the start leads to gets the
// path. A second that ranks as well gets a branch, as words alone cannot choose.
func (b *builder) followDescribed(named []*name, from, goal string, hits []search.Hit) []search.Hit {
	const mostStarts, mostGoals, near = 3, 8, 0.8
	start := &name{}
	var goals []search.Hit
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
	best := 0.0
	for i, hit := range functionsAmong(goals, []*name{start}, mostGoals) {
		end := b.nodesOf(&name{places: []Place{placeOf(hit)}})
		if len(b.Paths) == 0 {
			if path := b.pathTo(b.nodesOf(start), end, max(namedWork>>(2*i), 4*callgraph.Glance)); path != nil {
				start.choose(path)
				b.Paths, best = append(b.Paths, path), hit.Score
			}
			continue
		}
		first := b.Paths[0]
		if hit.Score < best/2 || slices.ContainsFunc(first, func(hop Hop) bool { return symbol.Name(hop.Symbol) == symbol.Name(hit.Symbol) }) {
			continue
		}
		// A hop too many costs a line, and one too few a call.
		if further := b.pathTo(b.nodesOf(&name{places: []Place{first[len(first)-1].Place}}), end, guessedWork); len(further) == 2 {
			b.addPath(further)
		} else if hit.Score >= near*best && b.branches == 0 {
			b.addBranch(b.pathTo(b.nodesOf(start), end, 4*callgraph.Glance))
		}
	}
	return hits
}

// pathTo is for an end that was guessed. Given enough hops or a callback, most functions reach most others.
func (b *builder) pathTo(from, to []callgraph.Node, work callgraph.Work) []Hop {
	const mostHops = 6
	if paths := b.Graph.Surest(from, to, work).Paths; len(paths) > 0 && len(paths[0]) <= mostHops && !isFarFetched(paths[0]) && !paths[0][len(paths[0])-1].Callback {
		return hopsOf(b.steered(b.nearestToQuery(paths)))
	}
	return nil
}

// addBranch leaves out the hops that a path shares with the first, or makes the first longer.
func (b *builder) addBranch(path []Hop) {
	const longestBranch = 4
	first, shared := b.Paths[0], 0
	for shared < min(len(first), len(path))-1 && first[shared].Place == path[shared].Place && first[shared+1].Place == path[shared+1].Place {
		shared++
	}
	if len(path) > 0 && len(path)-shared <= longestBranch {
		b.addPath(path[shared:])
		b.branches = len(b.Paths) - 1
	}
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
