// Package snippet prints a stretch of a file with line numbers, in any number of
// tokens. It never reflows a line, so what it prints can be copied into an edit.
//
// Where the whole does not fit, the lines are taken in order of worth: the
// signature, the key lines that the caller names, and then the others by their
// distance from a key line, with comments far behind. Each line comes with the
// less indented lines above it, so that it is seen inside its branch or loop. A long
// comment is always cut to its start.
package snippet

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
)

const (
	// longestLine is the most bytes that are shown of one line.
	longestLine = 400
	// mostLines bounds the lines that are weighed, for a huge symbol.
	mostLines = 4000
	gap       = "…\n"
	gapTokens = 2
)

// Snippet is some lines of a document.
type Snippet struct {
	Start, End int
	// Marked is a line to point at, or 0.
	Marked int

	lines   text.Lines
	order   []int       // the lines, best first
	parents map[int]int // by line, the less indented one above it
	costs   map[int]int
	omitted map[int]bool // the middle of long comments, left out whatever the room
}

// New weighs the lines from start to end. Keys are those that matter, best first.
func New(document *source.Document, start, end int, keys []int) *Snippet {
	s := &Snippet{Start: start, End: min(end, document.Lines.Count()), lines: document.Lines, parents: map[int]int{}, costs: map[int]int{}, omitted: map[int]bool{}}
	keys = slices.DeleteFunc(slices.Clone(keys), func(key int) bool { return key < s.Start || key > s.End })
	first := s.Start
	if len(keys) > 0 && s.End-s.Start >= mostLines {
		first = max(first, keys[len(keys)-1]-mostLines/2)
	}
	last := min(s.End, first+mostLines-1)
	isCode := s.findParents(document, first, last)
	worth := map[int]float64{}
	for line := first; line <= last; line++ {
		nearness := 1 / float64(6+line-s.Start)
		for rank, key := range keys {
			// What follows a line is more often its body, or its consequence.
			distance := max(float64(line-key), 1.5*float64(key-line))
			nearness = max(nearness, 1/(1+distance+float64(rank)))
		}
		if worth[line] = nearness; !isCode[line] {
			worth[line] /= 8
		}
	}
	for _, symbol := range document.Outline.Symbols {
		if symbol.Start == s.Start && symbol.End == s.End {
			s.putFirst(worth, symbol, document.Outline.Language)
		} else if _, inside := worth[symbol.Line]; inside && (decl.IsCallable(symbol.Kind) || decl.HasMembers(symbol.Kind)) {
			worth[symbol.Line] = max(worth[symbol.Line], 0.3)
		}
	}
	for rank, key := range keys {
		worth[key] = max(worth[key], 2+1/float64(2+rank))
	}
	s.omitLongComments(isCode, keys, first, last)
	maps.DeleteFunc(worth, func(line int, _ float64) bool { return s.omitted[line] })
	s.order = slices.SortedFunc(maps.Keys(worth), func(a, b int) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), a-b) })
	return s
}

// omitLongComments keeps the first paragraph of each, and any key line. A doc with
// its parameters and examples is often many times as long as its code.
func (s *Snippet) omitLongComments(isCode map[int]bool, keys []int, first, last int) {
	const long, opening = 10, 3
	for start := first; start <= last; start++ {
		end := start
		for end <= last && (!isCode[end] || end > start && s.isBlank(end)) {
			end++
		}
		// Text that has no code at all is what was asked for.
		for line := start + opening; end-start > long && line < end && (start > first || end <= last); line++ {
			s.omitted[line] = !slices.Contains(keys, line)
		}
		start = max(start, end)
	}
}

func (s *Snippet) isBlank(line int) bool { return len(bytes.TrimSpace(s.lines.Line(line))) == 0 }

// putFirst favours a symbol's signature, and the first line of its doc.
func (s *Snippet) putFirst(worth map[int]float64, symbol syntax.Symbol, language string) {
	const mostOfSignature = 4
	headEnd := HeadEnd(s.lines, symbol, language)
	worth[symbol.Line] = 4
	for line := symbol.Line + 1; line <= min(headEnd, symbol.Line+mostOfSignature); line++ {
		worth[line] = 0.4
	}
	if opening := strings.Fields(symbol.Doc); len(opening) > 0 {
		for line := symbol.Start; line <= min(headEnd+2, symbol.End); line++ {
			if line != symbol.Line && bytes.Contains(s.lines.Line(line), []byte(strings.Join(opening[:min(2, len(opening))], " "))) {
				worth[line] = max(worth[line], 0.3)
				return
			}
		}
	}
}

// HeadEnd is the last line of a symbol's signature: where its brackets close.
func HeadEnd(lines text.Lines, symbol syntax.Symbol, language string) int {
	const longest = 200
	if symbol.End <= symbol.Line {
		return symbol.End // one of very many, if the file is minified
	}
	head := syntax.Mask(language, lines.Span(symbol.Line, min(symbol.End, symbol.Line+longest)))
	line, depth := symbol.Line, 0
	for _, b := range head {
		switch b {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '\n':
			if depth <= 0 {
				return line
			}
			line++
		}
	}
	return min(line, symbol.End)
}

// findParents also reports which lines hold code, and not only a comment or a string's inside.
func (s *Snippet) findParents(document *source.Document, first, last int) map[int]bool {
	type opener struct{ line, indent int }
	var open []opener
	isCode := map[int]bool{}
	masked := text.NewLines(syntax.Mask(document.Outline.Language, s.lines.Span(first, last)))
	for line := first; line <= last; line++ {
		whole := s.lines.Line(line)
		body := bytes.TrimLeft(whole, " \t")
		code := body
		if at := line - first + 1; at <= masked.Count() {
			code = bytes.Trim(masked.Line(at), " \t\"'`")
		}
		indent := len(whole) - len(body)
		// A blank line is cheap, and keeps its neighbours together.
		if isCode[line] = len(code) > 0 || len(body) == 0; len(code) > 0 {
			open = slices.DeleteFunc(open, func(o opener) bool { return o.indent >= indent })
		}
		if len(open) > 0 && indent > open[len(open)-1].indent {
			s.parents[line] = open[len(open)-1].line
		}
		if len(code) > 0 {
			open = append(open, opener{line, indent})
		}
	}
	return isCode
}

// Line is one line as it is printed.
func Line(number int, content []byte, isMarked bool) string {
	mark := ""
	if isMarked {
		mark = ">"
	}
	return strconv.Itoa(number) + mark + "\t" + string(content) + "\n"
}

func (s *Snippet) line(number int) string {
	return Line(number, []byte(text.Shorten(string(s.lines.Line(number)), longestLine)), number == s.Marked)
}

func (s *Snippet) cost(number int) int {
	if s.costs[number] == 0 {
		s.costs[number] = budget.Count(s.line(number))
	}
	return s.costs[number]
}

// Tokens is what all the code takes, or more than limit.
func (s *Snippet) Tokens(limit int) (tokens int) {
	for line := s.Start; line <= s.End && tokens <= limit; line++ {
		if !s.omitted[line] {
			tokens += s.cost(line)
		} else if !s.omitted[line-1] {
			tokens += gapTokens
		}
	}
	return tokens
}

// Fit is the best lines that fit, with … where some are left out.
func (s *Snippet) Fit(tokens int) (shown string, isWhole bool) {
	if s.Tokens(tokens) <= tokens {
		return s.print(func(line int) bool { return !s.omitted[line] }), len(s.omitted) == 0
	}
	const mostMisses = 3
	taken, left, misses := map[int]bool{}, tokens-gapTokens, 0
	for _, line := range s.order {
		var chain []int
		cost := 0
		for at := line; at != 0 && !taken[at]; at = s.parents[at] {
			if chain, cost = append(chain, at), cost+s.cost(at); !taken[at-1] && !taken[at+1] {
				cost += gapTokens
			}
		}
		if cost > left {
			if misses++; misses == mostMisses {
				break
			}
			continue
		}
		for _, at := range chain {
			taken[at] = true
		}
		left -= cost
	}
	return s.print(func(line int) bool {
		if s.isBlank(line) {
			return taken[line] && taken[line-1] && taken[line+1]
		}
		return taken[line]
	}), false
}

func (s *Snippet) print(isShown func(line int) bool) string {
	var printed strings.Builder
	inGap := false
	for line := s.Start; line <= s.End; line++ {
		if isShown(line) {
			printed.WriteString(s.line(line))
			inGap = false
		} else if !inGap && !s.isBlank(line) {
			printed.WriteString(gap)
			inGap = true
		}
	}
	return printed.String()
}
