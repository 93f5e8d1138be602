package search

import (
	"math/bits"
	"slices"
	"sync"

	"pith/internal/base/scan"
	"pith/internal/base/words"
)

// occurrence is one word of a text that stands for some of the query's concepts.
type occurrence struct {
	offset    int
	concepts  uint32
	certainty float32
}

// termMatcher finds the query's words in a text. It stems only the words whose
// first letters are those of a term.
type termMatcher struct {
	terms   []matcherTerm
	starts  [32 * 32]bool // by the low bits of a word's first two bytes
	isASCII bool
}

type matcherTerm struct {
	text string
	occurrence
}

func startOf(first, second byte) int { return int(first&31)<<5 | int(second&31) }

func newTermMatcher(concepts []concept) *termMatcher {
	s := &termMatcher{isASCII: true}
	for i, c := range concepts {
		for _, form := range c.forms {
			at := slices.IndexFunc(s.terms, func(term matcherTerm) bool { return term.text == form.term })
			if at < 0 {
				at, s.terms = len(s.terms), append(s.terms, matcherTerm{text: form.term})
			}
			s.terms[at].concepts |= 1 << i
			s.terms[at].certainty = max(s.terms[at].certainty, float32(form.certainty))
			s.starts[startOf(form.term[0], form.term[1])] = true
			s.isASCII = s.isASCII && scan.IsASCII(form.term)
		}
	}
	return s
}

// scratch is the memory that ranking one file needs.
type scratch struct {
	blocks      []scan.Block
	occurrences []occurrence
	stemmer     words.Stemmer
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// find gives the occurrences in text, in the scratch's memory.
func (s *termMatcher) find(memory *scratch, text []byte) []occurrence {
	memory.occurrences = memory.occurrences[:0]
	memory.blocks = scan.Classify(memory.blocks, text)
	if !s.isASCII || hasAccents(text, memory.blocks) {
		for word, found := words.Find(text, 0); found; word, found = words.Find(text, word.Next) {
			s.take(memory, text, word)
		}
		return memory.occurrences
	}
	var before scan.Block
	for i, block := range memory.blocks {
		afterLower, afterUpper := block.Lower<<1|before.Lower>>63, block.Upper<<1|before.Upper>>63
		beforeLower := block.Lower >> 1
		if i+1 < len(memory.blocks) {
			beforeLower |= memory.blocks[i+1].Lower << 63
		}
		before = block
		for starts := block.Lower&^(afterLower|afterUpper) | block.Upper&(^afterUpper|beforeLower); starts != 0; starts &= starts - 1 {
			at := i*scan.BlockSize + bits.TrailingZeros64(starts)
			if at+1 < len(text) && s.starts[startOf(text[at], text[at+1])] && s.startsWithTerm(text[at:]) {
				word, _ := words.Find(text, at)
				s.take(memory, text, word)
			}
		}
	}
	return memory.occurrences
}

// hasAccents looks for the first bytes of Latin letters past ASCII, and of marks.
func hasAccents(text []byte, blocks []scan.Block) bool {
	for i, block := range blocks {
		for others := block.Word &^ (block.Lower | block.Upper); others != 0; others &= others - 1 {
			if b := text[i*scan.BlockSize+bits.TrailingZeros64(others)]; b >= 0xC3 && b <= 0xCC || b == 0xE1 {
				return true
			}
		}
	}
	return false
}

func (s *termMatcher) startsWithTerm(text []byte) bool {
	for t := range s.terms {
		term, shared := s.terms[t].text, 0
		for shared < len(term) && shared < len(text) && text[shared]|0x20 == term[shared] {
			shared++
		}
		if shared == len(term) {
			return true
		}
	}
	return false
}

func (s *termMatcher) take(memory *scratch, text []byte, word words.Span) {
	stem, numbered := memory.stemmer.Terms(text, word)
	found := occurrence{offset: word.Start}
	for i := range s.terms {
		if term := &s.terms[i]; term.text == string(stem) || term.text == string(numbered) {
			found.concepts, found.certainty = found.concepts|term.concepts, max(found.certainty, term.certainty)
		}
	}
	if found.concepts != 0 {
		memory.occurrences = append(memory.occurrences, found)
	}
}

// inName gives the concepts in a name, and the share of its words that they are.
func (s *termMatcher) inName(memory *scratch, name string) (concepts uint32, cover float64) {
	text, count, earlier := []byte(name), 0, len(memory.occurrences)
	for word, found := words.Find(text, 0); found; word, found = words.Find(text, word.Next) {
		if count++; !s.isASCII || !scan.IsASCII(text[word.Start:word.End]) || s.startsWithTerm(text[word.Start:]) {
			s.take(memory, text, word)
		}
	}
	for _, found := range memory.occurrences[earlier:] {
		concepts |= found.concepts
		cover += float64(found.certainty) / float64(count)
	}
	memory.occurrences = memory.occurrences[:earlier]
	return concepts, cover
}
