package localize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
)

// A report names the API that its writer called, and the fault is often one step
// from there. Each of the best matches passes a share to its neighbours.
const mostSeeds = 24

// named is how surely the issue names a unit, from 0 to about 1.
func (u *unit) named() float32 {
	f := &u.signals
	return min(f[funcNamedTitle]+0.4*f[funcNamedProse]+0.2*f[funcNamedCode]+0.4*f[funcNamedMember]+0.5*f[funcConstructs]+f[funcInnermost]+f[funcLineGiven], 1.5)
}

// relevance is a plain measure of a match, which needs no model.
func (u *unit) relevance() float32 {
	f := &u.signals
	share := (f[funcText] + f[funcTitle] + f[funcBestLines] + f[funcPhrases]) / 4
	return (share*share*share + u.named()/2 + f[funcMessage]/4) * (0.3 + sqrt(u.file.prior))
}

func (s *Search) weighEdges() {
	byName := map[string][]*unit{}
	var seeds, tests []*unit
	for _, u := range s.units {
		if u.isTest || s.files[u.file.id].isTest {
			if u.isFunction() {
				tests = append(tests, u)
			}
		} else if u.symbol != nil && s.files[u.file.id].isSource {
			seeds = append(seeds, u)
			if !isConstructor(u) {
				byName[u.symbol.Name] = append(byName[u.symbol.Name], u)
			} else if u.isFunction() {
				byName[ownerOf(u)] = append(byName[ownerOf(u)], u)
			}
		}
	}
	functions := slices.Clone(seeds)
	for _, group := range []*[]*unit{&seeds, &tests} {
		slices.SortStableFunc(*group, func(a, b *unit) int { return cmp.Compare(b.relevance(), a.relevance()) })
	}
	seeds, tests = seeds[:min(len(seeds), mostSeeds)], tests[:min(len(tests), mostSeeds/4)]
	for _, test := range tests {
		for _, e := range s.callees(test, byName) {
			e.to.signals[funcTested] += test.relevance() * e.sure
		}
	}
	for _, seed := range seeds {
		for _, e := range s.callees(seed, byName) {
			e.to.signals[funcCallee] += seed.relevance() * e.sure
			e.to.signals[funcNamedCallee] += seed.named() * e.sure
			if seed.named()*e.sure > 0.1 {
				for _, e2 := range s.callees(e.to, byName) {
					e2.to.signals[funcRaises] += seed.named() * e.sure * e2.sure
				}
			}
		}
		for _, other := range seed.file.units {
			if other != seed && other.symbol != nil {
				other.signals[funcSibling] += seed.relevance() * is(ownerOf(other) != "" && ownerOf(other) == ownerOf(seed)) / 2
				raise(&other.signals[funcNear], seed.relevance()/(1+float32(max(other.start-seed.end, seed.start-other.end, 0))/30))
			}
		}
		used := map[*file]bool{}
		s.scanners[0].eachIdentifier(seed.file.content[seed.symbol.StartByte:min(seed.symbol.EndByte, seed.symbol.StartByte+8000)], func(start, end int) {
			if targets := byName[string(seed.file.content[seed.symbol.StartByte:][start:end])]; len(targets) > 0 && len(targets) < 3 && end-start > 6 && targets[0].file != seed.file && !used[targets[0].file] {
				used[targets[0].file] = true
				targets[0].file.signals[fileUses] += seed.relevance() / 3
			}
		})
		if !seed.isFunction() {
			continue
		}
		namesakes := byName[seed.symbol.Name]
		for _, other := range namesakes {
			if other != seed {
				other.signals[funcRelative] += seed.relevance() / sqrt(float32(len(namesakes)))
			}
		}
	}
	isSeed := map[string][]*unit{}
	for _, seed := range seeds {
		if seed.isFunction() {
			isSeed[seed.symbol.Name] = append(isSeed[seed.symbol.Name], seed)
		}
	}
	for _, u := range functions {
		if u.isFunction() && u.signals[funcText] > 0.1 {
			for _, e := range s.callees(u, byName) {
				e.to.signals[funcCallers] += e.sure / 2
			}
			for _, e := range s.callees(u, isSeed) {
				u.signals[funcCaller] += e.to.relevance() * e.sure / sqrt(float32(max(len(byName[e.to.symbol.Name]), 1)))
			}
		}
	}
	s.weighBases(byName)
	s.weighImports()
	for _, u := range s.units {
		for _, signal := range []int{funcCallee, funcNamedCallee, funcCaller, funcRelative, funcTested, funcRaises, funcSibling, funcCallers} {
			u.signals[signal] = log1p(2 * u.signals[signal])
		}
	}
}

func (s *Search) weighBases(byName map[string][]*unit) {
	var types []*unit
	for _, u := range s.units {
		if u.symbol != nil && decl.HasMembers(u.symbol.Kind) && s.files[u.file.id].isSource {
			types = append(types, u)
		}
	}
	bases := func(u *unit, visit func(base *unit)) {
		eachName(u.symbol.Signature, func(_, word, _ string) {
			for _, base := range byName[word] {
				if word != u.symbol.Name && decl.HasMembers(base.symbol.Kind) {
					visit(base)
				}
			}
		})
	}
	inherited := map[*unit]float32{}
	var pass func(u *unit, weight float32)
	pass = func(u *unit, weight float32) {
		bases(u, func(base *unit) {
			if weight > inherited[base] && weight > 0.1 {
				inherited[base] = weight
				pass(base, weight*0.7)
			}
		})
	}
	for _, u := range types {
		pass(u, u.signals[funcOwnerNamed])
		bases(u, func(base *unit) {
			raise(&u.file.signals[fileSubtype], base.signals[funcOwnerNamed]*is(base.file != u.file))
		})
	}
	for base, weight := range inherited {
		raise(&base.file.signals[fileImported], weight)
		for _, m := range base.file.units {
			if m.symbol != nil && ownerOf(m) == base.symbol.Name {
				raise(&m.signals[funcOwnerNamed], weight*0.7)
			}
		}
	}
}

func (s *Search) weighImports() {
	byID := map[int]*file{}
	for _, f := range s.read {
		byID[f.id] = f
	}
	for _, f := range s.read {
		holders, _ := s.countSources(s.lookUp(index.Identifiers, stemOf(f.path)))
		f.signals[fileHub] = log1p(float32(holders)) / log1p(s.sources)
		seen := map[*file]bool{f: true}
		for _, imported := range f.outline.Imports {
			base := strings.Trim(strings.NewReplacer("::", "/", ".js", "", ".", "/").Replace(imported.Path), "/")
			modules := []string{base}
			for _, n := range imported.Names {
				modules = append(modules, base+"/"+n.Name)
			}
			for _, module := range modules {
				ids, _ := s.longestSuffix(module)
				for _, id := range ids {
					if to := byID[id]; to != nil && !seen[to] {
						seen[to] = true
						to.signals[fileImportedBy] += f.prior
						f.signals[fileImports] += to.prior
					}
				}
			}
		}
		for _, other := range s.read {
			if other != f && path.Dir(other.path) == path.Dir(f.path) {
				f.signals[fileFolderMates] += other.prior
			}
		}
	}
}

type edge struct {
	to   *unit
	sure float32
}

func (s *Search) callees(u *unit, byName map[string][]*unit) (edges []edge) {
	if !u.isFunction() {
		return nil
	}
	body := u.file.content[u.symbol.StartByte:u.symbol.EndByte]
	regions := syntax.Regions(u.file.outline.Language, body)
	seen := map[*unit]bool{}
	s.scanners[0].eachIdentifier(body, func(start, end int) {
		targets := byName[string(body[start:end])]
		if len(targets) == 0 || seen[targets[0]] || end == len(body) || body[end] != '(' || regions.At(start) != syntax.Code || targets[0].symbol.Name == u.symbol.Name {
			return
		}
		seen[targets[0]] = true
		near := slices.DeleteFunc(slices.Clone(targets), func(t *unit) bool { return t.file != u.file })
		if len(near) > 0 {
			targets = near
		}
		for _, to := range targets {
			if to.isFunction() {
				edges = append(edges, edge{to, 1 / float32(len(targets))})
			}
		}
	})
	for i := range edges {
		edges[i].sure /= sqrt(sqrt(float32(len(seen))))
	}
	return edges
}
