package localize

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/scan"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/text"
	"pith/internal/base/words"
)

// file is a file that was read.
type file struct {
	id      int
	path    string
	content []byte
	lines   text.Lines
	outline *syntax.Outline
	regions lex.Regions
	units   []*unit
	prior   float32 // its probability by the index alone
	signals [fileSignals]float32
}

// unit is what is ranked: an outermost function, the rest of a type or a value,
// or a stretch of text outside all symbols.
type unit struct {
	file       *file
	symbol     *syntax.Symbol // nil for a stretch
	start, end int            // lines
	isTest     bool

	length, codeLength, branches float32 // in identifiers
	occurrences                  []occurrence
	names                        []int16 // of the issue, in its code
	phrases                      [][2]int16
	shingles                     []sharedShingle
	signals                      [funcSignals]float32
}

// occurrence is one of the terms in a unit.
type occurrence struct {
	offset    int32
	term      int16
	inComment bool
}

type sharedShingle struct {
	key      uint64
	inString bool
	weight   float32 // of its best term
}

func (u *unit) isFunction() bool { return u.symbol != nil && decl.IsCallable(u.symbol.Kind) }

// stretchLines is the most lines in a unit that is no symbol.
const stretchLines = 30

// token is what the issue has to do with one identifier.
type token struct {
	terms    []int16 // for each of its words; -1 for one that the issue lacks
	hash     uint64  // 0 if the issue lacks it
	name     int16   // -1 if the issue lacks it
	isBranch bool
}

// scanner finds the issue in files. It splits and stems each identifier once.
type scanner struct {
	*query
	tokenOf map[string]token
	blocks  []scan.Block
	stemmer words.Stemmer
}

func (s *scanner) token(identifier []byte) token {
	if t, known := s.tokenOf[string(identifier)]; known {
		return t
	}
	written := string(identifier)
	t := token{name: -1, isBranch: words.Among(written, "if elif elsif for while case when match catch except unless")}
	if at, found := s.nameAt[written]; found {
		t.name = int16(at)
	}
	if hash := xxh3.Hash(identifier); s.tokens[hash] {
		t.hash = hash
	}
	s.stemmer.Each(identifier, func(stem []byte) {
		if at, found := s.termAt[string(stem)]; found && s.terms[at].weight > 0 {
			t.terms = append(t.terms, int16(at))
		} else if last := len(t.terms) - 1; (last < 0 || t.terms[last] >= 0) && !words.IsStop(string(stem)) {
			t.terms = append(t.terms, -1)
		}
	})
	s.tokenOf[written] = t
	return t
}

// eachIdentifier visits the runs of word bytes that do not start with a digit.
func (s *scanner) eachIdentifier(content []byte, visit func(start, end int)) {
	s.blocks = scan.Classify(s.blocks, content)
	var inWord uint64
	start := -1
	for i, block := range s.blocks {
		edges := block.Word ^ (block.Word<<1 | inWord)
		for inWord = block.Word >> 63; edges != 0; edges &= edges - 1 {
			at := i*scan.BlockSize + bits.TrailingZeros64(edges)
			if start < 0 {
				start = at
				continue
			}
			if content[start]-'0' >= 10 {
				visit(start, at)
			}
			start = -1
		}
	}
}

// scan splits a file into units, and notes what each shares with the issue.
func (s *scanner) scan(f *file) {
	f.regions = syntax.Regions(f.outline.Language, f.content)
	regions := f.regions
	cursor := unitCursor{file: f, unitOf: make([]*unit, len(f.outline.Symbols)), last: -1}
	var u *unit
	var recent shingle
	var weights [3]float32
	previous, limit := int16(-1), 0
	s.eachIdentifier(f.content, func(start, end int) {
		if start >= limit {
			u, limit = cursor.at(start)
			recent, previous = shingle{}, -1
		}
		for len(regions) > 0 && regions[0].End <= start {
			regions = regions[1:]
		}
		kind := syntax.Code
		if len(regions) > 0 && regions[0].Start <= start {
			if kind = regions[0].Kind; bytes.HasPrefix(f.content[regions[0].Start:], []byte(`"""`)) {
				kind = syntax.Comment // a docstring
			}
		}
		t, inComment := s.token(f.content[start:end]), kind == syntax.Comment
		if u.length++; !inComment {
			u.codeLength++
			u.branches += is(t.isBranch && kind == syntax.Code)
			if t.name >= 0 {
				u.names = append(u.names, t.name)
			}
		}
		weights = [3]float32{weights[1], weights[2], 0}
		for _, at := range t.terms {
			if at >= 0 {
				raise(&weights[2], s.terms[at].weight)
				u.occurrences = append(u.occurrences, occurrence{int32(start), at, inComment})
				if previous >= 0 && s.phrases[phrase(previous, at)] > 0 {
					u.phrases = append(u.phrases, phrase(previous, at))
				}
			}
			previous = at
		}
		if key, isFull := recent.push(t.hash); isFull && !inComment && s.shingles[key] {
			u.shingles = append(u.shingles, sharedShingle{key, kind == syntax.String, max(weights[0], weights[1], weights[2])})
		}
	})
	for _, u := range f.units {
		u.names = slices.Compact(slices.Sorted(slices.Values(u.names)))
		slices.SortFunc(u.phrases, func(a, b [2]int16) int { return slices.Compare(a[:], b[:]) })
		u.phrases = slices.Compact(u.phrases)
	}
}

// unitCursor gives the unit at each of a rising series of offsets.
type unitCursor struct {
	*file
	unitOf     []*unit // by symbol
	last, next int     // the symbols that start before and after the offset
}

// at also gives the offset at which the answer may change.
func (c *unitCursor) at(offset int) (u *unit, limit int) {
	symbols := c.outline.Symbols
	for ; c.next < len(symbols) && symbols[c.next].StartByte <= offset; c.next++ {
		c.last = c.next
	}
	if limit = len(c.content); c.next < len(symbols) {
		limit = symbols[c.next].StartByte
	}
	around, isTest := -1, false
	for i := c.last; i >= 0; i = symbols[i].Parent {
		if symbol := &symbols[i]; symbol.EndByte > offset {
			isTest = isTest || symbol.Kind == decl.Module && strings.HasPrefix(symbol.Name, "test")
			if decl.IsCallable(symbol.Kind) || around < 0 && !isPartOfParent(symbol) {
				around = i
			}
		}
	}
	if around < 0 {
		line := c.lines.At(offset)
		limit = min(limit, c.lines.Offset(line+stretchLines))
		c.units = append(c.units, &unit{file: c.file, start: line, end: c.lines.At(limit - 1)})
		return c.units[len(c.units)-1], limit
	}
	symbol := &symbols[around]
	if c.unitOf[around] == nil {
		c.unitOf[around] = &unit{file: c.file, symbol: symbol, start: symbol.Start, end: symbol.End, isTest: isTest}
		c.units = append(c.units, c.unitOf[around])
	}
	return c.unitOf[around], min(limit, symbol.EndByte)
}

// isPartOfParent marks the fields, which are read with their type.
func isPartOfParent(symbol *syntax.Symbol) bool {
	return symbol.Parent >= 0 && symbol.End-symbol.Line < 3 && !decl.HasMembers(symbol.Kind) && symbol.Kind != decl.Heading
}
