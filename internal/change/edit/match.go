package edit

import (
	"bytes"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"pith/internal/base/linediff"
)

// strictness is how much of a difference a match overlooks.
type strictness int

const (
	exactly      strictness = iota
	anyEnding               // CRLF matches LF
	anyLookalike            // and typographic characters match plain ones
)

// findMatches returns every place of wanted in text, overlapping ones too, by
// the strictest rule that finds any.
func findMatches(text []byte, wanted string) ([]span, strictness) {
	for _, rule := range []strictness{exactly, anyEnding, anyLookalike} {
		// Taken exactly, a leading LF would match the second half of a CRLF.
		if rule == exactly && (!strings.Contains(wanted, "\r") || wanted[0] == '\n') {
			continue
		}
		haystack, needle := fold(text, rule), fold([]byte(wanted), rule).text
		var matches []span
		for from := 0; len(matches) <= mostMatches; from++ {
			skip := bytes.Index(haystack.text[from:], needle)
			if skip < 0 {
				break
			}
			from += skip
			matches = append(matches, span{haystack.original(from), haystack.original(from + len(needle))})
		}
		if len(matches) > 0 {
			return matches, rule
		}
	}
	return nil, anyLookalike
}

// mostMatches is how many places one step may replace.
const mostMatches = 100_000

// folded is a text with its variants made plain.
type folded struct {
	text []byte
	// marks holds, for the end of each folded character, both of its offsets.
	marks []struct{ folded, original int }
}

func fold(text []byte, rule strictness) folded {
	if rule == exactly || rule == anyEnding && !bytes.Contains(text, []byte("\r\n")) {
		return folded{text: text}
	}
	result := folded{text: make([]byte, 0, len(text))}
	for i := 0; i < len(text); {
		plain, width := text[i], 1
		if plain == '\r' && i+1 < len(text) && text[i+1] == '\n' {
			plain, width = '\n', 2
		} else if plain >= utf8.RuneSelf && rule == anyLookalike {
			if r, size := utf8.DecodeRune(text[i:]); plainForm(r) != 0 {
				plain, width = plainForm(r), size
			}
		}
		result.text = append(result.text, plain)
		if i += width; width > 1 {
			result.marks = append(result.marks, struct{ folded, original int }{len(result.text), i})
		}
	}
	return result
}

// plainForm is the ASCII character that r looks like, or 0.
func plainForm(r rune) byte {
	switch {
	case r >= '‘' && r <= '‛':
		return '\''
	case r >= '“' && r <= '‟':
		return '"'
	case r >= '‐' && r <= '―', r == '−':
		return '-'
	case r == '\u00A0', r == '\u202F', r >= '\u2000' && r <= '\u200A':
		return ' '
	}
	return 0
}

// original turns an offset in the folded text into one in the text.
func (f folded) original(offset int) int {
	passed := sort.Search(len(f.marks), func(i int) bool { return f.marks[i].folded > offset })
	if passed == 0 {
		return offset
	}
	return f.marks[passed-1].original + offset - f.marks[passed-1].folded
}

// wordOrMark cuts a text for keepingShared. An apostrophe within a word stays in
// it, so that it is never paired with a quote that ends a string.
var wordOrMark = regexp.MustCompile(`(?s)[\pL\pN_]+(?:['‘’][\pL\pN_]+)*|.`)

// keepingShared is the new text, with the file's own characters wherever it repeats the old text.
func keepingShared(matched, oldText, newText string) string {
	actual := []rune(plainEndings(matched))
	if oldText, newText = plainEndings(oldText), plainEndings(newText); len(actual) != utf8.RuneCountInString(oldText) {
		return newText
	}
	before, after := wordOrMark.FindAllString(oldText, -1), wordOrMark.FindAllString(newText, -1)
	inFile := make([]string, len(before))
	for i, word := range before {
		length := utf8.RuneCountInString(word)
		inFile[i], actual = string(actual[:length]), actual[length:]
	}
	var out []string
	copied := 0
	for _, hunk := range linediff.Compare(before, after) {
		out = append(append(out, inFile[copied:hunk.Start]...), after[hunk.NewStart:hunk.NewEnd]...)
		copied = hunk.End
	}
	return strings.Join(append(out, inFile[copied:]...), "")
}
