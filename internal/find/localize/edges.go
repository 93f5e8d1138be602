package localize

import (
	"cmp"
	"context"
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
)

// A report names the API that its writer called, and the fault is often a step
// from there. So the best matches pass a share of their relevance to their neighbours.
const (
	mostSeeds = 24
	mostTests = 6
)

// named is how surely the issue names a unit, from 0 to about 1.
func (u *unit) named() float32 {
	f := &u.signals
	return min(f[funcNamedTitle]+0.4*f[funcNamedProse]+0.2*f[funcNamedCode]+0.4*f[funcNamedMember]+
		0.5*f[funcConstructor]*f[funcOwnerNamed]+f[funcInnermost]+f[funcLineGiven], 1.5)
}

// relevance is a plain measure of a match, which needs no fitted weights.
func (u *unit) relevance() float32 {
	f := &u.signals
	share := (f[funcText] + f[funcTitle] + f[funcBestLines] + f[funcPhrases]) / 4
	return (share*share*share + u.named()/2 + f[funcMessage]/4) * (0.3 + sqrt(u.file.prior))
}

func mostRelevant(units []*unit, count int) []*unit {
	relevance := make(map[*unit]float32, len(units))
	units = slices.DeleteFunc(slices.Clone(units), func(u *unit) bool {
		relevance[u] = u.relevance()
		return relevance[u] < 0.001
	})
	slices.SortStableFunc(units, func(a, b *unit) int { return cmp.Compare(relevance[b], relevance[a]) })
	return units[:min(len(units), count)]
}

// graph is the edges between the units that were read.
type graph struct {
	*Search
	byName map[string][]*unit // a constructor is under its type's name
	calls  map[*unit][]edge
}

// edge is a call, and how surely it leads there.
type edge struct {
	to   *unit
	sure float32
}

func (s *Search) weighEdges(ctx context.Context) {
	g := &graph{Search: s, byName: map[string][]*unit{}, calls: map[*unit][]edge{}}
	var own, tests []*unit
	for _, u := range s.units {
		switch {
		case u.symbol == nil:
		case u.isTest || s.files[u.file.id].isTest:
			if u.isFunction() {
				tests = append(tests, u)
			}
		case s.files[u.file.id].isSource:
			name := u.symbol.Name
			if own = append(own, u); isConstructor(u) {
				name = ownerOf(u)
			}
			g.byName[name] = append(g.byName[name], u)
		}
	}
	seeds := mostRelevant(own, mostSeeds)
	for _, test := range mostRelevant(tests, mostTests) {
		for _, e := range g.callees(test) {
			e.to.signals[funcTested] += test.relevance() * e.sure
		}
	}
	for _, seed := range seeds {
		g.spread(seed)
	}
	for _, u := range mostRelevant(own, 8*mostSeeds) {
		for _, e := range g.callees(u) {
			u.signals[funcCaller] += e.to.relevance() * e.sure * is(slices.Contains(seeds, e.to))
		}
	}
	for _, u := range own {
		for _, signal := range []int{funcCallee, funcNamedCallee, funcTwoCalls, funcCaller, funcRelative, funcTested} {
			u.signals[signal] = log1p(2 * u.signals[signal])
		}
	}
	g.weighBases(own)
	s.weighImports(ctx)
}

func (g *graph) spread(seed *unit) {
	relevance, named := seed.relevance(), seed.named()
	for _, e := range g.callees(seed) {
		e.to.signals[funcCallee] += relevance * e.sure
		e.to.signals[funcNamedCallee] += named * e.sure
		if named*e.sure > 0.1 {
			for _, next := range g.callees(e.to) {
				next.to.signals[funcTwoCalls] += named * e.sure * next.sure
			}
		}
	}
	for _, other := range seed.file.units {
		if lines := max(other.start-seed.end, seed.start-other.end, 0); other != seed && other.symbol != nil {
			raise(&other.signals[funcNear], relevance/(1+float32(lines)/stretchLines))
		}
	}
	namesakes := g.byName[seed.symbol.Name]
	for _, other := range namesakes {
		other.signals[funcRelative] += relevance / sqrt(float32(len(namesakes))) * is(other != seed && seed.isFunction())
	}
}

// callees matches the calls in a function by name, in its own file if that has the name.
func (g *graph) callees(u *unit) []edge {
	edges, known := g.calls[u]
	if known || !u.isFunction() {
		return edges
	}
	body := u.file.content[u.symbol.StartByte:u.symbol.EndByte]
	seen := map[*unit]bool{}
	g.scanners[0].eachIdentifier(body, func(start, end int) {
		if end == len(body) || body[end] != '(' || string(body[start:end]) == u.symbol.Name {
			return
		}
		targets := g.byName[string(body[start:end])]
		if len(targets) == 0 || seen[targets[0]] || u.file.regions.At(u.symbol.StartByte+start) != syntax.Code {
			return
		}
		seen[targets[0]] = true
		if near := slices.DeleteFunc(slices.Clone(targets), func(t *unit) bool { return t.file != u.file }); len(near) > 0 {
			targets = near
		}
		for _, to := range targets {
			if to.isFunction() {
				edges = append(edges, edge{to, 1 / float32(len(targets))})
			}
		}
	})
	// A function that calls many says less of each.
	for i := range edges {
		edges[i].sure /= sqrt(sqrt(float32(len(seen))))
	}
	g.calls[u] = edges
	return edges
}

// bases is the types that a type's declaration names.
func (g *graph) bases(u *unit) (bases []*unit) {
	eachName(u.symbol.Signature, func(_, word, _ string) {
		for _, base := range g.byName[word] {
			if word != u.symbol.Name && decl.HasMembers(base.symbol.Kind) {
				bases = append(bases, base)
			}
		}
	})
	return bases
}

// weighBases lets the members of a named type's bases count as its own, for less at each step.
func (g *graph) weighBases(units []*unit) {
	const step = 0.7
	inherited := map[*unit]float32{}
	var pass func(u *unit, weight float32)
	pass = func(u *unit, weight float32) {
		for _, base := range g.bases(u) {
			if weight > max(inherited[base], 0.1) {
				inherited[base] = weight
				pass(base, weight*step)
			}
		}
	}
	for _, u := range units {
		if decl.HasMembers(u.symbol.Kind) {
			pass(u, u.signals[funcOwnerNamed])
			for _, base := range g.bases(u) {
				raise(&u.file.signals[fileSubtype], base.signals[funcOwnerNamed]*is(base.file != u.file))
			}
		}
	}
	for base, weight := range inherited {
		raise(&base.file.signals[fileBase], weight)
		for _, member := range base.file.units {
			if member.symbol != nil && ownerOf(member) == base.symbol.Name {
				raise(&member.signals[funcOwnerNamed], weight*step)
			}
		}
	}
}

// weighImports passes the likely files' probability to those that they import.
func (s *Search) weighImports(ctx context.Context) {
	const leastPrior = 0.02
	resolver := s.request.Imports.Resolver(ctx, s.view)
	for _, f := range s.read {
		if f.prior < leastPrior {
			continue
		}
		shares := map[string]float32{}
		for _, imported := range f.outline.Imports {
			paths := resolver.Files(f.path, imported)
			for _, path := range paths {
				shares[path] = max(shares[path], 1/sqrt(float32(len(paths))))
			}
		}
		for _, to := range s.read {
			to.signals[fileImported] += f.prior * shares[to.path]
		}
	}
}
