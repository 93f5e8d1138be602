package lang

import (
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
)

// reader finds facts in tokens, for a language that has no grammar. It accepts any
// text: a word that it cannot place becomes a stray.
type reader struct {
	*facts.Builder
	t        *lex.Tokens
	keywords string
	// at is the next token.
	at, depth int
}

// maxReaderDepth bounds the brackets and blocks that a reader follows. Deeper names are strays.
const maxReaderDepth = 200

func (r *reader) is(list string) bool { return r.t.Is(r.at, list) }

func (r *reader) accept(list string) bool {
	found := r.is(list)
	if found {
		r.at++
	}
	return found
}

func (r *reader) isName(i int) bool { return r.t.Kind(i) == lex.Word && !r.t.Is(i, r.keywords) }

// name takes the next token if it is a word.
func (r *reader) name() facts.Span {
	if r.t.Kind(r.at) != lex.Word {
		return facts.Span{}
	}
	r.at++
	return tokenSpan(r.t, r.at-1)
}

// touches reports whether a token is some mark, with no space before it.
func (r *reader) touches(i int, mark byte) bool {
	return r.t.Kind(i) == mark && r.t.At(i).Start == r.t.At(i-1).End
}

// items reads what lies in the bracket that comes next, again and again until its end.
func (r *reader) items(item func(limit int)) {
	limit := r.t.Next(r.at) - 1
	if r.depth++; r.depth <= maxReaderDepth {
		for r.at++; r.at < limit; r.accept(", ;") {
			before := r.at
			item(limit)
			r.at = max(r.at, before+1)
		}
	}
	r.at, r.depth = max(r.at, limit+1), r.depth-1
}

// from is the text from a token to the file's end, for a scope that leave will close.
func (r *reader) from(first int) facts.Span {
	return facts.Span{Start: r.t.At(first).Start, End: len(r.Text)}
}

func (r *reader) leave() {
	r.Scope(r.Current).End = int32(r.t.At(r.at - 1).End)
	r.Leave()
}

func (r *reader) strays() {
	scopeAt := r.Sweep()
	for i := range r.t.Len() {
		if at := tokenSpan(r.t, i); r.isName(i) && !r.IsClaimed(at) {
			r.Current = scopeAt(at.Start)
			r.Stray(at)
		}
	}
}

func tokenSpan(t *lex.Tokens, i int) facts.Span {
	return facts.Span{Start: t.At(i).Start, End: t.At(i).End}
}
