package text

import (
	"bytes"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Lines finds lines in a text by number. Numbers start at 1.
type Lines struct {
	text   []byte
	starts []int
}

// NewLines indexes text, which must not change afterwards.
func NewLines(text []byte) Lines {
	starts := make([]int, 0, bytes.Count(text, []byte{'\n'})+1)
	for offset := 0; offset < len(text); {
		starts = append(starts, offset)
		length := bytes.IndexByte(text[offset:], '\n')
		if length < 0 {
			break
		}
		offset += length + 1
	}
	return Lines{text, starts}
}

// Count is the number of lines. A final newline starts no further line.
func (l Lines) Count() int { return len(l.starts) }

// Offset is where a line starts, or the text's length for one past the end.
func (l Lines) Offset(line int) int {
	if line > len(l.starts) || len(l.starts) == 0 {
		return len(l.text)
	}
	return l.starts[max(line, 1)-1]
}

// At is the line that holds a byte offset.
func (l Lines) At(offset int) int { return max(sort.SearchInts(l.starts, offset+1), 1) }

// Line is one line without its ending.
func (l Lines) Line(line int) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(l.Span(line, line), []byte{'\n'}), []byte{'\r'})
}

// Span is the lines from first to last, with their endings.
func (l Lines) Span(first, last int) []byte {
	if last < first {
		return nil
	}
	return l.text[l.Offset(first):l.Offset(last+1)]
}

// Range prints lines as "10-42", or "10" for one line.
func Range(first, last int) string {
	if last <= first {
		return strconv.Itoa(first)
	}
	return strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

// Shorten cuts s to at most limit bytes, between characters, and marks the cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return strings.TrimRight(s[:limit], " ") + "…"
}

// FirstLine is the first line of s that is not blank.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return line
}

// OneLine puts a single space for each run of blanks and line breaks in s.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Plural prints a count with its noun: "1 file", "2 files", "3 matches".
func Plural(count int, noun string) string {
	switch {
	case count == 1:
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"), strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay") && !strings.HasSuffix(noun, "ey"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// SomeOf lists the first items, and counts the rest.
func SomeOf(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:most], ", ") + " and " + strconv.Itoa(len(items)-most) + " more"
}
