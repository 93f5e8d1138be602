package localize

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/words"
	"pith/internal/find/issue"
)

// weighUnits sets the signals of every unit, but for those of edges.
func (s *Search) weighUnits() {
	phrases, shingles, namesakes := map[[2]int16]float32{}, map[uint64]float32{}, map[string]float32{}
	for _, u := range s.units {
		slices.SortFunc(u.shingles, func(a, b sharedShingle) int { return cmp.Compare(a.key, b.key) })
		u.shingles = slices.CompactFunc(u.shingles, func(a, b sharedShingle) bool { return a.key == b.key })
		if !s.files[u.file.id].isSource {
			continue
		}
		for _, key := range u.phrases {
			phrases[key]++
		}
		for _, shared := range u.shingles {
			shingles[shared.key]++
		}
		if u.symbol != nil {
			namesakes[u.symbol.Name]++
		}
	}
	rarity := s.rarityAmong(slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool { return !s.files[u.file.id].isSource }))
	for _, f := range s.read {
		s.weighText(f, rarity)
		s.weighWhole(f, rarity)
		s.weighFrames(f)
		s.weighCalls(f)
	}
	for _, u := range s.units {
		f := &u.signals
		for _, key := range u.phrases {
			f[funcPhrases] += s.phrases[key] * sqrt(s.terms[key[0]].weight*s.terms[key[1]].weight) / sqrt(sqrt(max(phrases[key], 1)))
		}
		for _, shared := range u.shingles {
			if rarity := 2 * sqrt(shared.weight) / max(shingles[shared.key], 1); shared.inString {
				f[funcMessage] += rarity
			} else {
				f[funcCopiedCode] += rarity
			}
		}
		f[funcMessage], f[funcCopiedCode] = log1p(min(f[funcMessage], 10)), log1p(min(f[funcCopiedCode], 30))
		f[funcLength], f[funcBranches] = log1p(min(u.codeLength, 2000))/5, log1p(min(u.branches, 50))/2
		f[funcComments] = 1 - u.codeLength/(u.length+1)
		f[funcTest], f[funcOutside] = is(u.isTest), is(u.symbol == nil)
		if u.symbol != nil {
			s.weighSymbol(u, max(namesakes[u.symbol.Name], 1))
		}
	}
	for _, signal := range []int{funcText, funcDistinct, funcDistinctTitle, funcRare, funcBestLines, funcPhrases, funcNames, funcDistinctNames} {
		s.scaleUnits(signal)
	}
	for _, u := range s.units {
		u.signals[funcAnyText] = log1p(20 * u.signals[funcText])
	}
	var top float32
	for _, f := range s.read {
		top = max(top, f.signals[fileRare]*(0.5+0.5*is(s.files[f.id].isSource)))
	}
	for i := 0; top > 0 && i < len(s.read); i++ {
		s.read[i].signals[fileRare] /= top
	}
}

// scaleUnits divides a signal by its best value among the source's functions.
func (s *Search) scaleUnits(signal int) {
	var top float32
	for _, u := range s.units {
		top = max(top, u.signals[signal]*(0.5+0.5*is(s.files[u.file.id].isSource && u.isFunction() && !u.isTest)))
	}
	for i := 0; top > 0 && i < len(s.units); i++ {
		s.units[i].signals[signal] /= top
	}
}

// rarityAmong gives each term's inverse frequency in some units, from 0 to 1. A
// word that brought all of them here does not choose between them.
func (s *Search) rarityAmong(units []*unit) []float32 {
	rarity, last := make([]float32, len(s.terms)), make([]*unit, len(s.terms))
	for _, u := range units {
		for _, found := range u.occurrences {
			rarity[found.term] += is(last[found.term] != u)
			last[found.term] = u
		}
	}
	count := float32(len(units) + 1)
	for i, holders := range rarity {
		rarity[i] = log1p(count/max(holders+0.5, 1)) / log1p(count)
	}
	return rarity
}

// weighText is BM25 over a file's units.
func (s *Search) weighText(f *file, rarity []float32) {
	const saturation, lengthNorm, usualLength = 1.2, 0.6, 100
	counts, inFile, users := make([]float32, len(s.terms)), s.rarityAmong(f.units), make([]float32, len(s.names))
	for _, u := range f.units {
		for _, at := range u.names {
			users[at]++
		}
	}
	var title float32
	for _, t := range s.terms {
		title += t.titleWeight()
	}
	for _, u := range f.units {
		for _, found := range u.occurrences {
			counts[found.term]++
		}
		signals, norm := &u.signals, saturation*(1-lengthNorm+lengthNorm*u.length/usualLength)
		for _, found := range u.occurrences {
			at := found.term
			if counts[at] == 0 {
				continue
			}
			t, share := s.terms[at], counts[at]/(counts[at]+norm)
			signals[funcText] += t.weight * share
			signals[funcTitle] += t.titleWeight() / max(title, 1e-9)
			signals[funcRare] += t.weight * share * rarity[at]
			signals[funcDistinct] += t.weight * share * inFile[at]
			signals[funcDistinctTitle] += t.titleWeight() * share * inFile[at]
			counts[at] = 0
		}
		for _, at := range u.names {
			signals[funcNames] += s.names[at].weight
			signals[funcDistinctNames] += s.names[at].weight / sqrt(users[at])
		}
		signals[funcBestLines] = s.densest(u, counts)
	}
}

// weighWhole measures a file's code, without its comments and inline tests.
func (s *Search) weighWhole(f *file, rarity []float32) {
	counts := make([]float32, len(s.terms))
	var length, codeLength, branches float32
	for _, u := range f.units {
		if !u.isTest {
			length, codeLength, branches = length+u.length, codeLength+u.codeLength, branches+u.branches
			for _, found := range u.occurrences {
				counts[found.term] += is(!found.inComment)
			}
		}
	}
	for at, t := range s.terms {
		f.signals[fileRare] += t.weight * rarity[at] * counts[at] / (counts[at] + 0.8 + 1.2*codeLength/s.averageLength)
	}
	f.signals[fileLogic], f.signals[fileComments] = log1p(branches)/4, 1-codeLength/(length+1)
}

// densest gives the weight of the most terms that stand within a few lines.
// counts is zeros, and is left so.
func (s *Search) densest(u *unit, counts []float32) (most float32) {
	const window = 400 // bytes
	var weight float32
	from := 0
	for _, found := range u.occurrences {
		if counts[found.term]++; counts[found.term] == 1 {
			weight += s.terms[found.term].weight
		}
		for ; u.occurrences[from].offset < found.offset-window; from++ {
			if at := u.occurrences[from].term; counts[at] == 1 {
				weight -= s.terms[at].weight
			}
			counts[u.occurrences[from].term]--
		}
		most = max(most, weight)
	}
	for _, found := range u.occurrences[from:] {
		counts[found.term] = 0
	}
	return most
}

// ownerOf is the type that a unit is, or is a member of.
func ownerOf(u *unit) string {
	if decl.HasMembers(u.symbol.Kind) {
		return u.symbol.Name
	}
	owner := u.symbol.Owner()
	return owner[strings.LastIndexByte(owner, '.')+1:]
}

func isConstructor(u *unit) bool {
	return u.symbol.Kind == decl.Constructor || u.isFunction() && words.Among(u.symbol.Name, "__init__ __new__ __construct constructor initialize new")
}

func (s *Search) weighSymbol(u *unit, namesakes float32) {
	f, symbol, owner := &u.signals, u.symbol, ownerOf(u)
	f[funcType], f[funcValue] = is(decl.HasMembers(symbol.Kind)), is(!u.isFunction() && !decl.HasMembers(symbol.Kind))
	f[funcConstructor], f[funcPrivate] = is(isConstructor(u)), is(!symbol.Exported)
	var ownerWeight float32
	f[funcSpecial] = is((strings.HasPrefix(symbol.Name, "__") || strings.HasPrefix(symbol.Name, "operator")) && !isConstructor(u))
	if n, sure := s.named(owner); n != nil {
		ownerWeight = log1p(n.prominence()) * sqrt(sure)
		f[funcOwnerNamedTitle], f[funcOwnerNamed] = min(n.counts[issue.Title], 1), ownerWeight
	}
	_, _, f[funcOwner] = s.inName(owner)
	eachName(symbol.Signature, func(_, word, _ string) {
		if at, isNamed := s.nameAt[word]; isNamed && word != symbol.Name && word != owner {
			f[funcSignature] += s.names[at].weight
		}
	})
	f[funcSignature] = log1p(f[funcSignature])
	if symbol.Name == owner {
		return
	}
	weight, titleWeight, cover := s.inName(symbol.Name)
	f[funcName], f[funcNameTitle], f[funcNameCover] = log1p(2*weight), log1p(2*titleWeight), cover
	f[funcNameAndOwner] = sqrt(cover * max(f[funcOwner], s.files[u.file.id].signals[fileNameCover]))
	n, sure := s.named(symbol.Name)
	if n == nil {
		return
	}
	sure /= sqrt(sqrt(namesakes))
	f[funcNamedTitle], f[funcNamedProse] = sure*min(n.counts[issue.Title], 1), sure*log1p(min(n.counts[issue.Prose]+n.counts[issue.Inline], 6))
	f[funcNamedCode] = sure * log1p(min(n.counts[issue.Code]+n.counts[issue.Error]+n.counts[issue.Log]/4, 3))
	f[funcNamedMember] = 0.3 * ownerWeight * is(n.isCode)
	if slices.ContainsFunc(n.owners, func(written string) bool { return stemKey(written) == stemKey(cmp.Or(owner, stemOf(u.file.path))) }) {
		f[funcNamedMember] = log1p(1 + n.prominence())
	}
}

// weighFrames gives each frame to its function: by name, since lines move from
// one version to the next, and by line where the name does not tell.
func (s *Search) weighFrames(f *file) {
	for _, p := range s.places[f.id] {
		var best *unit
		bestCost := math.MaxInt
		for _, u := range f.units {
			const unnamed, otherOwner = 1 << 24, 1 << 16
			cost := max(u.start-p.Line, p.Line-u.end, 0) * 2
			if !u.isFunction() {
				cost++
			}
			if u.symbol == nil || strings.TrimRight(u.symbol.Name, "?!=") != p.Function() && (p.Function() != "new" || !isConstructor(u)) {
				if cost > 1 {
					continue
				}
				cost += unnamed
			} else if len(p.Names) > 1 && !slices.Contains(p.Names, ownerOf(u)) {
				cost += otherOwner
			}
			if cost <= bestCost {
				best, bestCost = u, cost
			}
		}
		switch {
		case best == nil:
		case p.isFrame:
			raise(&best.signals[funcInTrace], p.sure)
			raise(&best.signals[funcInnermost], p.sure*p.weight)
		default:
			raise(&best.signals[funcLineGiven], p.sure)
		}
	}
}
