package grammar

import (
	"bytes"
	"slices"
	"sort"

	"pith/internal/base/syntax/lex"
)

// recoverFromErrors finds what it can in a text that the parser could not follow, because
// it is half written or newer than the grammar. A parser copes badly with open
// brackets, so it gets more tries with those closed, or else with the blocks
// that it stumbled in emptied; then keywords and indentation fill in what it
// still lost.
func (g *Grammar) recoverFromErrors(t *tree, walked *walker, rules lex.Rules) *walker {
	tokens := rules.Tokens(t.text)
	flaws := tokens.Pair()
	if len(flaws) == 0 {
		walked = g.reparseWithoutBadBlocks(t, walked, tokens)
	}
	for _, attempt := range attempts(t.text, flaws, rules) {
		repaired, inserted := closeBrackets(attempt.text, attempt.flaws)
		second, err := parse(t.language, repaired)
		if err != nil {
			break
		}
		again, clean := g.walk(second), !second.root.hasError()
		second.close()
		if clean || len(again.symbols) >= len(walked.symbols) {
			walked = again
			walked.moveBack(inserted)
		}
		if clean {
			break
		}
	}
	for i := range walked.symbols {
		if found := &walked.symbols[i]; found.damaged && !endsWithItsBody(found, tokens) {
			found.End = tokens.BlockEnd(tokens.Holding(found.Head))
			found.Body = min(found.Body, found.End)
		}
	}
	walked.fillIn(tokens)
	return walked
}

// endsWithItsBody says whether the brackets bear out the end that the parser gave.
func endsWithItsBody(found *Found, tokens *lex.Tokens) bool {
	brace := tokens.Seek(tokens.Holding(found.Head), tokens.Holding(found.End), "{")
	closer := tokens.At(brace).Partner
	// Braces with more of the line after them were a type, as in Flow's f(): ?{…} {.
	goesOn := !tokens.At(closer+1).First && tokens.Is(closer+1, "{ | & [ >")
	return brace == tokens.Holding(found.Body) && tokens.Kind(brace) == '{' && tokens.At(closer).End == found.End && !goesOn
}

type attempt struct {
	text  []byte
	flaws []lex.Flaw
}

// attempts closes what is open where the indentation ends it; then closes
// parentheses on their own lines; and then leaves those lines out.
func attempts(text []byte, flaws []lex.Flaw, rules lex.Rules) []attempt {
	if len(flaws) == 0 {
		return nil
	}
	early, without := slices.Clone(flaws), bytes.Clone(text)
	for i, flaw := range flaws {
		if flaw.Closer == ')' || flaw.Closer == ']' {
			end := lex.LineEnd(text, flaw.At)
			early[i].CloseAt = min(flaw.CloseAt, end)
			lex.Blank(without[lex.LineStart(text, flaw.At):end])
		}
	}
	tries := []attempt{{text, flaws}}
	if slices.SortStableFunc(early, func(a, b lex.Flaw) int { return a.CloseAt - b.CloseAt }); !slices.Equal(early, flaws) {
		tries = append(tries, attempt{text, early})
	}
	if !bytes.Equal(without, text) {
		tries = append(tries, attempt{without, rules.Tokens(without).Pair()})
	}
	return tries
}

// closeBrackets repairs flaws, and returns the offsets of the bytes that it put in.
func closeBrackets(text []byte, flaws []lex.Flaw) (repaired []byte, inserted []int) {
	copied := 0
	for _, flaw := range flaws {
		at := min(max(flaw.CloseAt, copied), len(text))
		repaired, copied = append(repaired, text[copied:at]...), at
		if flaw.Closer == 0 {
			repaired, copied = append(repaired, ' '), at+1
		} else {
			inserted = append(inserted, len(repaired))
			repaired = append(repaired, flaw.Closer)
		}
	}
	return append(repaired, text[copied:]...), inserted
}

// moveBack turns offsets in a mended text into those of the real one.
func (w *walker) moveBack(inserted []int) {
	move := func(offsets ...*int) {
		for _, offset := range offsets {
			*offset -= sort.SearchInts(inserted, *offset)
		}
	}
	for i := range w.symbols {
		found := &w.symbols[i]
		if _, closedByMending := slices.BinarySearch(inserted, found.End-1); closedByMending {
			found.damaged = true
		}
		move(&found.Start, &found.Head, &found.Body, &found.NameAt, &found.End)
	}
	for i := range w.imports {
		move(&w.imports[i].at)
	}
}
