package grammar

import (
	"bytes"

	"pith/internal/base/syntax/lex"
)

// Rewriter rewrites syntax that is newer than a grammar into some that it knows.
// Every offset stays, and the tokens go on showing the real text.
type Rewriter struct {
	*lex.Tokens
	text []byte
}

// Hide blanks the tokens from one to another, both included.
func (d Rewriter) Hide(first, last int) {
	start := d.At(first).Start
	lex.Blank(d.text[start:max(start, d.At(last).End)])
}

// HideCall blanks a word with the brackets after it.
func (d Rewriter) HideCall(word int) { d.Hide(word, d.Next(word+1)-1) }

// Put writes other text, which must be no longer, in a token's place.
func (d Rewriter) Put(i int, text string) {
	d.Hide(i, i)
	copy(d.text[d.At(i).Start:d.At(i).End], text)
}

// Fuse makes one word of all that lies between two tokens.
func (d Rewriter) Fuse(before, after int) {
	for at := d.At(before).End; at < d.At(after).Start; at++ {
		d.text[at] = 'x'
	}
}

// Join puts a token on the line of the one before it.
func (d Rewriter) Join(i int) {
	for at := d.At(i - 1).End; at < d.At(i).Start; at++ {
		d.text[at] = ' '
	}
}

func (g *Grammar) rewritten(text []byte, rules lex.Rules) []byte {
	if g.Newer == nil {
		return text
	}
	d := Rewriter{rules.Tokens(text).Paired(), bytes.Clone(text)}
	for i := range d.Len() {
		g.Newer(d, i)
	}
	return d.text
}

// takeInHidden widens each declaration over what the parser was not shown:
// modifiers before it, and the end of its signature.
func (w *walker) takeInHidden(tokens *lex.Tokens, shown []byte) {
	isHidden := func(i int) bool {
		at := tokens.At(i).Start
		return i >= 0 && at < len(shown) && shown[at] == ' ' && !tokens.Is(i, "{ } ;")
	}
	for i := range w.symbols {
		found := &w.symbols[i]
		for _, offset := range []*int{&found.Start, &found.Head} {
			for before := tokens.Holding(*offset) - 1; isHidden(before); before-- {
				*offset = tokens.At(before).Start
			}
		}
		for after := tokens.Holding(found.Body); isHidden(after) && !tokens.At(after).First; after++ {
			found.Body = tokens.At(after).End
			found.End = max(found.End, found.Body)
		}
	}
}
