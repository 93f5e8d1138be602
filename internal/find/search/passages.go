package search

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
)

// passage is a symbol, or a stretch of the text that lies outside all symbols.
type passage struct {
	symbol      *syntax.Symbol // nil for a stretch
	start, end  int            // lines
	occurrences []occurrence   // its own, and not its children's

	text, name, nameCover, owner, doc, proximity, meaning float64
	score                                                 float64
	defines                                               float64 // from 0 to 1: how surely it is the name asked for
}

// stretchLines is the most lines in a passage that is no symbol.
const stretchLines = 20

// fileScan is one candidate while its passages are ranked.
type fileScan struct {
	*ranker
	termMatcher *termMatcher
	memory      *scratch
	id          int
	lines       text.Lines
	symbols     []syntax.Symbol
}

// passages gives the file's scored passages, best first.
func (f *fileScan) passages(content []byte) []passage {
	occurrences := f.termMatcher.find(f.memory, content)
	found := f.split(occurrences)
	found = f.withDefinitions(found)
	if f.request.Meaning != nil {
		found = f.withBestMeaning(found)
	}
	for i := range found {
		f.score(&found[i])
	}
	slices.SortFunc(found, func(a, b passage) int {
		return cmp.Or(cmp.Compare(f.worth(b), f.worth(a)), cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
	})
	return found
}

// worth is what a passage adds to its file's score.
func (r *ranker) worth(p passage) float64 { return r.Symbol*p.score + r.nameWeight()*p.defines }

// isMember marks the symbols that are read as a part of their parent.
func isMember(symbol *syntax.Symbol) bool {
	return symbol.Parent >= 0 && symbol.End-symbol.Line < 3 && !decl.IsCallable(symbol.Kind) && !decl.HasMembers(symbol.Kind) && symbol.Kind != decl.Heading
}

// split gives each occurrence to the innermost symbol around it.
func (f *fileScan) split(occurrences []occurrence) (found []passage) {
	passageOf := map[int]int{}
	last, next := -1, 0
	for len(occurrences) > 0 {
		offset := occurrences[0].offset
		for ; next < len(f.symbols) && f.symbols[next].StartByte <= offset; next++ {
			last = next
		}
		around := last
		for around >= 0 && (f.symbols[around].EndByte <= offset || isMember(&f.symbols[around])) {
			around = f.symbols[around].Parent
		}
		limit := math.MaxInt
		if next < len(f.symbols) {
			limit = f.symbols[next].StartByte
		}
		at, known := passageOf[around]
		if around >= 0 {
			if limit = min(limit, f.symbols[around].EndByte); !known {
				at, passageOf[around] = len(found), len(found)
				found = append(found, passage{symbol: &f.symbols[around], start: f.symbols[around].Start, end: f.symbols[around].End})
			}
		} else {
			line := f.lines.At(offset)
			at = len(found)
			found, limit = append(found, passage{start: line}), min(limit, f.lines.Offset(line+stretchLines))
		}
		count := 1
		for count < len(occurrences) && occurrences[count].offset < limit {
			count++
		}
		if found[at].occurrences == nil {
			found[at].occurrences = occurrences[:count:count]
		} else {
			found[at].occurrences = append(found[at].occurrences, occurrences[:count]...)
		}
		if around < 0 {
			found[at].end = f.lines.At(occurrences[count-1].offset)
		}
		occurrences = occurrences[count:]
	}
	return found
}

// with finds or adds the passage of a symbol.
func with(found []passage, symbol *syntax.Symbol) ([]passage, *passage) {
	at := slices.IndexFunc(found, func(p passage) bool { return p.symbol == symbol })
	if at < 0 {
		at, found = len(found), append(found, passage{symbol: symbol, start: symbol.Start, end: symbol.End})
	}
	return found, &found[at]
}

func (f *fileScan) withDefinitions(found []passage) []passage {
	const mostDefinitions = 64
	count := 0
	for which, name := range append(slices.Clip(f.names), name{bare: f.whole}) {
		for i := 0; i < len(f.symbols) && count < mostDefinitions && name.bare != ""; i++ {
			if symbol := &f.symbols[i]; isBare(symbol.Name, name.bare) || which == len(f.names) && isBare(symbol.Qualified, name.bare) {
				var definition *passage
				found, definition = with(found, symbol)
				definition.defines = max(definition.defines, f.definesSurely(symbol, name))
				count++
			}
		}
	}
	return found
}

// definesSurely prefers the name as it was spelled, in the owner that was named,
// and a type to a function to a field.
func (f *fileScan) definesSurely(symbol *syntax.Symbol, name name) float64 {
	surely := 1.0
	if symbol.Name != name.written {
		surely *= 0.8
	}
	if name.owner != "" && !strings.HasSuffix(bare(symbol.Owner()), name.owner) {
		if surely *= 0.6; symbol.Owner() != "" || !strings.Contains(bare(f.view.Index.Path(f.id)), name.owner) {
			surely *= 0.6
		}
	}
	switch symbol.Kind {
	case decl.Test, decl.Suite, decl.Cell:
		return 0
	case decl.Impl, decl.Extension, decl.Prototype, decl.Constructor:
		return surely * 0.7
	case decl.Heading, decl.Key, decl.Element, decl.Selector:
		return surely * 0.2
	case decl.Field, decl.Property, decl.Module, decl.Namespace:
		return surely * 0.6
	case decl.Method, decl.Variable, decl.Constant:
		return surely * 0.9
	}
	return surely
}

// withBestMeaning adds the place that the model likes, which may share no word.
func (f *fileScan) withBestMeaning(found []passage) []passage {
	start, end := f.request.Meaning.BestLines(f.id)
	if end = min(end, f.lines.Count()); start > end || start == 0 {
		return found
	}
	if symbol := (&syntax.Outline{Symbols: f.symbols}).Enclosing((start + end) / 2); symbol != nil {
		found, _ = with(found, symbol)
	} else if len(found) == 0 {
		found = append(found, passage{start: start, end: end})
	}
	return found
}

// share is how much of the query a set of concepts is.
func (r *ranker) share(concepts uint32) (sum float64) {
	for ; concepts != 0; concepts &= concepts - 1 {
		sum += r.concepts[bits.TrailingZeros32(concepts)].weight
	}
	return sum
}

func (f *fileScan) score(p *passage) {
	const usualLines, nearBytes = 30, 48
	var counts [maxConcepts]float32
	var inDoc, near uint32
	headEnd := 0
	if p.symbol != nil {
		headEnd = f.lines.Offset(p.symbol.Line+1) + docstringLength(f.lines, p.symbol)
	}
	for i, found := range p.occurrences {
		for concepts := found.concepts; concepts != 0; concepts &= concepts - 1 {
			counts[bits.TrailingZeros32(concepts)] += found.certainty
		}
		if found.offset < headEnd {
			inDoc |= found.concepts
		}
		if i > 0 && found.offset-p.occurrences[i-1].offset < nearBytes && found.concepts != p.occurrences[i-1].concepts {
			near |= found.concepts | p.occurrences[i-1].concepts
		}
	}
	norm := float32(0.6 + 0.4*math.Sqrt(float64(p.end-p.start+1)/usualLines))
	for i := range f.concepts {
		p.text += f.concepts[i].weight * float64(counts[i]/(counts[i]+norm))
	}
	p.doc, p.proximity = f.share(inDoc), f.share(near)
	if p.symbol != nil && inDoc != 0 {
		inName, cover := f.termMatcher.inName(f.memory, p.symbol.Name)
		inOwner, _ := f.termMatcher.inName(f.memory, p.symbol.Owner())
		p.name, p.nameCover, p.owner = f.share(inName), cover, f.share(inOwner&^inName)
	}
	if f.request.Meaning != nil {
		p.meaning = f.request.Meaning.OfLines(f.id, p.start, p.end)
	}
	p.score = p.text + f.Name*p.name + f.NameCover*p.nameCover*p.name + f.Owner*p.owner + f.Doc*p.doc + f.Proximity*p.proximity + f.SymbolMeaning*p.meaning
	if isMinor(p, len(f.symbols)) {
		p.score *= 1 - f.Member
	}
}

// docstringLength is the bytes that a doc takes after the name's line, in the
// languages that put it there.
func docstringLength(lines text.Lines, symbol *syntax.Symbol) int {
	if symbol.Doc == "" || symbol.Line == symbol.End {
		return 0
	}
	if body := lines.Span(symbol.Line+1, min(symbol.Line+8, symbol.End)); bytes.Contains(body, []byte(`"""`)) {
		return len(symbol.Doc)
	}
	return 0
}

// isMinor marks what seldom answers a question: imports, and single values.
func isMinor(p *passage, symbols int) bool {
	if p.symbol == nil {
		return symbols > 0
	}
	return p.symbol.Line == p.end && !decl.IsCallable(p.symbol.Kind) && !decl.HasMembers(p.symbol.Kind)
}
