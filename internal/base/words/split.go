// Package words splits identifiers and prose into words, and reduces a word to
// the term that search compares. It never consults a dictionary or the index.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"pith/internal/base/scan"
)

type kind uint8

const (
	other kind = iota
	lower
	upper
	digit
	ideograph // of a script that is written without spaces
)

var asciiKinds = func() (kinds [utf8.RuneSelf]kind) {
	for offset := range 26 {
		kinds['a'+offset], kinds['A'+offset], kinds['0'+offset%10] = lower, upper, digit
	}
	return kinds
}()

func kindAt(s []byte, i int) (kind, int) {
	if i >= len(s) {
		return other, 0
	}
	if s[i] < utf8.RuneSelf {
		return asciiKinds[s[i]], 1
	}
	switch r, size := utf8.DecodeRune(s[i:]); {
	case r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー':
		return ideograph, size
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower, size
	default:
		return other, size
	}
}

// run gives the end of the characters of one kind from i, and where the last starts.
func run(s []byte, i int, wanted kind) (end, last int) {
	for last = i; ; {
		if i < len(s) && s[i] < utf8.RuneSelf {
			if asciiKinds[s[i]] != wanted {
				return i, last
			}
			last, i = i, i+1
		} else if found, size := kindAt(s, i); found == wanted {
			last, i = i, i+size
		} else {
			return i, last
		}
	}
}

// Span is where a word lies: its letters, then any digits.
type Span struct {
	Start, LettersEnd, End int
	// Next is where to look for the next word. Ideographs come in pairs that
	// overlap, so it can be before End.
	Next int
}

// Find returns the first word of s at or after from.
func Find(s []byte, from int) (Span, bool) {
	first, size := kindAt(s, from)
	for ; first == other || first == digit; first, size = kindAt(s, from) {
		if from += size; size == 0 {
			return Span{}, false
		}
	}
	if first == ideograph {
		return ideographPair(s, from, size), true
	}
	capitalsEnd, lastCapital := run(s, from, upper)
	end, _ := run(s, capitalsEnd, lower)
	// In HTTPHeader the last capital starts the next word; in URLs it does not.
	if lastCapital > from && end > capitalsEnd && string(s[capitalsEnd:end]) != "s" {
		end = lastCapital
	}
	digitsEnd, _ := run(s, end, digit)
	return Span{from, end, digitsEnd, digitsEnd}, true
}

func ideographPair(s []byte, start, firstSize int) Span {
	end := start + firstSize
	next := end
	if second, size := kindAt(s, end); second == ideograph {
		end += size
		if third, _ := kindAt(s, end); third != ideograph {
			next = end
		}
	}
	return Span{start, end, end, next}
}

// Split gives the words of a name or a sentence in lower case:
// parseHTTPHeader is parse, http and header.
func Split(s string) []string {
	var split []string
	text := []byte(s)
	for span, found := Find(text, 0); found; span, found = Find(text, span.Next) {
		split = append(split, strings.ToLower(s[span.Start:span.End]))
	}
	return split
}

// AppendLower appends word in lower case.
func AppendLower(to, word []byte) []byte {
	for i, b := range word {
		if b >= utf8.RuneSelf {
			return append(to, strings.ToLower(string(word[i:]))...)
		}
		if b-'A' < 26 {
			b |= 0x20
		}
		to = append(to, b)
	}
	return to
}

// longestWord keeps runs of encoded data out of the terms.
const longestWord = 32

// Stemmer turns words into terms, in memory of its own that each call uses again.
type Stemmer struct{ lowered []byte }

// Terms gives what a word is searched by: its stem, and if it ends in digits,
// the whole of it. Either can be empty. Both hold only until the next call.
func (t *Stemmer) Terms(s []byte, word Span) (stem, numbered []byte) {
	if word.End-word.Start > longestWord && utf8.RuneCount(s[word.Start:word.End]) > longestWord {
		return nil, nil
	}
	t.lowered = AppendLower(t.lowered[:0], s[word.Start:word.End])
	letters := t.lowered[:len(t.lowered)-(word.End-word.LettersEnd)]
	if word.End > word.LettersEnd {
		numbered = t.lowered
	}
	if !scan.IsASCII(letters) {
		// A letter with an accent is as short as one without.
		if stem = []byte(stemPastASCII(string(letters))); len(stem) < 2 {
			stem = nil
		}
	} else if len(letters) > 1 {
		stem = letters[:stemLength(letters)]
	}
	return stem, numbered
}

// Each calls visit with every term of s, in order.
func (t *Stemmer) Each(s []byte, visit func(term []byte)) {
	for word, found := Find(s, 0); found; word, found = Find(s, word.Next) {
		stem, numbered := t.Terms(s, word)
		if len(stem) > 0 {
			visit(stem)
		}
		if len(numbered) > 0 {
			visit(numbered)
		}
	}
}

// Terms gives every term of s, in order.
func Terms(s string) []string {
	var terms []string
	new(Stemmer).Each([]byte(s), func(term []byte) { terms = append(terms, string(term)) })
	return terms
}
