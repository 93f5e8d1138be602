package codepattern

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"pith/internal/base/syntax/lex"
	"pith/internal/base/text"
)

// Change is a range of a file's bytes, with the text to put there.
type Change struct {
	Start, End int
	Text       string
}

// holeOrEscape matches in a replacement. There a hole is filled within a string or a comment too.
var holeOrEscape = regexp.MustCompile(`\\\$|\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$[A-Z_][A-Z0-9_]*\b`)

// template is a replacement for one pattern.
type template struct {
	// head and tail count the tokens that the pattern and the replacement start and end with.
	head, tail int
	// list is the index of the bracket that the pattern's last token closes, or -1.
	list int
	// middle is the replacement between those.
	middle []piece
}

// piece is literal text, or else the index of a hole in the pattern.
type piece struct {
	text string
	hole int
	// grip is the level below which the hole's code needs brackets.
	grip uint8
}

func (f *form) template(language, replacement string) (*template, error) {
	if len(replacement) > MaxLength {
		return nil, fmt.Errorf("the replacement has %d bytes, and the limit is %d", len(replacement), MaxLength)
	}
	replacement = strings.ReplaceAll(replacement, "\r\n", "\n")
	t, other := &template{list: -1}, readForm(language, replacement)
	// offset leads from the middle to the same place in the replacement's tokens.
	anonymous, middle, offset := 0, replacement, len(leadOf(language))
	if last := f.tokens[len(f.tokens)-1]; last.kind == closer {
		t.list = int(last.partner)
	}
	if !strings.Contains(replacement, `\$`) && len(other.tokens) > 0 {
		middle, offset, anonymous = t.share(f, other, offset)
	}
	copied := 0
	for _, at := range holeOrEscape.FindAllStringIndex(middle, -1) {
		t.middle, copied = append(t.middle, piece{text: middle[copied:at[0]], hole: -1}), at[1]
		name := middle[at[0]:at[1]]
		if name == `\$` {
			t.middle, offset = append(t.middle, piece{text: "$", hole: -1}), offset-1
			continue
		}
		index := slices.Index(f.holes, name)
		if name == "$$$" {
			anonymous++
			index = slices.Index(f.holes, fmt.Sprint(name, anonymous))
		}
		if index < 0 || name == "$_" {
			return nil, fmt.Errorf(`the replacement has %s, which the pattern does not capture; write \$ for a dollar sign`, name)
		}
		filled := piece{hole: index}
		if i := slices.IndexFunc(other.tokens, func(t token) bool { return int(t.start) == offset+at[0] }); i >= 0 {
			filled.grip = f.tightened(other, i)
		}
		t.middle = append(t.middle, filled)
	}
	t.middle = append(t.middle, piece{text: middle[copied:], hole: -1})
	return t, nil
}

// share sets head and tail, and gives the text between them with its offset and the number of $$$ before it.
func (t *template) share(f, other *form, lead int) (middle string, offset, anonymous int) {
	gapBefore := func(g *form, i int) []byte {
		from, to := lead, len(g.source)
		if i > 0 {
			from = int(g.tokens[i-1].end)
		}
		if i < len(g.tokens) {
			to = int(g.tokens[i].start)
		}
		return g.source[from:to]
	}
	same := func(i, j, gap int) bool {
		return bytes.Equal(f.text(i), other.text(j)) && f.holes[i] == other.holes[j] && f.holes[i] != "$_" && f.tightened(other, j) == 0 &&
			bytes.Equal(gapBefore(f, i+gap), gapBefore(other, j+gap))
	}
	own, others := len(f.tokens), len(other.tokens)
	for t.head < min(own, others) && same(t.head, t.head, 0) {
		t.head++
	}
	for t.head+t.tail < min(own, others) && same(own-1-t.tail, others-1-t.tail, 1) {
		t.tail++
	}
	// A $$$ at the seam is filled in, so that its comma can go if it is empty.
	for t.head > 0 && (isMany(f.holes[t.head-1]) || f.is(t.head-1, ",")) {
		t.head--
	}
	for t.tail > 0 && (isMany(f.holes[own-t.tail]) || f.is(own-t.tail, ",")) {
		t.tail--
	}
	from, to := lead, len(other.source)
	if t.head > 0 {
		from = int(other.tokens[t.head-1].end)
	}
	if t.tail > 0 {
		to = int(other.tokens[others-t.tail].start)
	}
	for i := range t.head {
		if other.is(i, "$$$") {
			anonymous++
		}
	}
	return string(other.source[from:to]), from, anonymous
}

// rewriter replaces the matches in one file.
type rewriter struct {
	*code
	*template
	language string
	lines    text.Lines
	matches  []Match
	done     []bool
}

// Rewrite gives the changes that replace a file's matches, nested ones too. left
// is the matches that it leaves: those that overlap another in part, or that have
// a comment which the replacement has no place for.
func (f File) Rewrite(replacement string) (changes []Change, left []Match, err error) {
	t, err := f.form.template(f.language, replacement)
	if err != nil {
		return nil, nil, err
	}
	r := rewriter{code: &code{source: f.Text, regions: f.regions}, template: t, language: f.language, lines: text.NewLines(f.Text), matches: f.Matches, done: make([]bool, len(f.Matches))}
	changes = r.within(span{0, len(f.Text)}, 0)
	for i, match := range f.Matches {
		// One inside a hole that the replacement drops is gone with it.
		around := sort.Search(len(changes), func(i int) bool { return changes[i].End >= match.End })
		if !r.done[i] && (r.losesComment(match) || around == len(changes) || changes[around].Start > match.Start) {
			left = append(left, match)
		}
	}
	return changes, left, nil
}

// within replaces the outermost matches in a range, from an index of the matches on.
func (r *rewriter) within(s span, from int) (changes []Change) {
	skip, _ := slices.BinarySearchFunc(r.matches[from:], s.start, func(m Match, start int) int { return m.Start - start })
	for i := from + skip; i < len(r.matches) && r.matches[i].Start < s.end; i++ {
		if match := r.matches[i]; match.Start >= s.start && match.End <= s.end && !r.losesComment(match) {
			r.done[i], s.start = true, match.End
			changes = append(changes, Change{match.Start, match.End, r.replace(i)})
		}
	}
	return changes
}

// textOf is a range of the file, with the matches inside it replaced.
func (r *rewriter) textOf(s span, from int) string {
	var out strings.Builder
	for _, change := range r.within(s, from) {
		out.Write(r.source[s.start:change.Start])
		out.WriteString(change.Text)
		s.start = change.End
	}
	out.Write(r.source[s.start:s.end])
	return out.String()
}

// replaced is the part of a match between the head and the tail. The layout just
// inside a bracket stays, and with it a last comma.
func (r *rewriter) replaced(match Match) span {
	s, last := span{match.Start, match.End}, len(match.spans)-1
	if r.head > 0 {
		s.start = match.spans[r.head-1].end
	}
	if r.tail > 0 {
		s.end = max(match.spans[last+1-r.tail].start, s.start)
	}
	first, final := r.middle[0], r.middle[len(r.middle)-1]
	if r.tail > 0 && r.tail <= last && strings.IndexByte(")]}", r.source[s.end]) >= 0 && strings.TrimRight(final.text, " \n") == final.text && (len(r.middle) > 1 || final.text != "") {
		s.end = max(match.spans[last-r.tail].end, s.start)
	}
	if r.head > 0 && r.head <= last && strings.IndexByte("([{", r.source[s.start-1]) >= 0 && strings.TrimLeft(first.text, " \n") == first.text && (len(r.middle) > 1 || first.text != "") {
		if inner := match.spans[r.head].start; inner > s.start {
			s.start, s.end = inner, max(s.end, inner)
		}
	}
	return s
}

func (r *rewriter) losesComment(match Match) bool {
	s := r.replaced(match)
	first, _ := slices.BinarySearchFunc(r.regions, s.start, func(region lex.Region, start int) int { return region.Start - start })
	for _, region := range r.regions[first:] {
		if region.Start >= s.end {
			break
		}
		inHole := slices.ContainsFunc(match.spans, func(taken span) bool { return taken.start <= region.Start && region.End <= taken.end })
		if region.Kind == lex.Comment && !inHole {
			return true
		}
	}
	return false
}

// layout gives the pieces of a replacement, in turn, the line breaks of a list
// that the match spreads over lines. That needs the list's closer to stay.
func (r *rewriter) layout(match Match, replaced span) func(piece string) string {
	gap := ""
	if r.list >= 0 && r.tail > 0 && !slices.ContainsFunc(r.middle, func(p piece) bool { return strings.ContainsAny(p.text, "\n\"'`") }) {
		gap = string(r.source[match.spans[r.list].end:max(match.spans[r.list+1].start, match.spans[r.list].end)])
	}
	if !strings.Contains(gap, "\n") || strings.TrimSpace(gap) != "" {
		return func(piece string) string { return piece }
	}
	depth, onePerLine := 0, bytes.Contains(r.source[match.Start:match.End], []byte(","+gap))
	if replaced.start >= match.spans[r.list].end {
		depth = 1
	}
	return func(piece string) string {
		var out strings.Builder
		for i, c := range []byte(piece) {
			if c == ' ' && i > 0 && piece[i-1] == ',' && depth == 1 && onePerLine {
				out.WriteString(gap)
				continue
			}
			out.WriteByte(c)
			if strings.IndexByte(")]}", c) >= 0 {
				depth--
			} else if strings.IndexByte("([{", c) >= 0 {
				if depth++; depth == 1 && !strings.ContainsAny(piece[i:], ")]}") && i+1 < len(piece) || depth == 1 && i+1 == len(piece) && len(r.middle) > 1 {
					out.WriteString(gap)
				}
			}
		}
		return out.String()
	}
}

func (r *rewriter) replace(i int) string {
	match := r.matches[i]
	s := r.replaced(match)
	line := r.source[r.lines.Offset(r.lines.At(match.Start)):match.Start]
	indent := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
	middle, dropsComma, layOut := "", false, r.layout(match, s)
	for _, piece := range r.middle {
		text := layOut(strings.ReplaceAll(piece.text, "\n", "\n"+indent))
		if piece.hole >= 0 {
			text = bracketed(r.language, r.textOf(match.spans[piece.hole], i+1), piece.grip)
		}
		if rest, found := strings.CutPrefix(strings.TrimLeft(text, " "), ","); found && dropsComma {
			text = strings.TrimLeft(rest, " ")
		}
		// An empty $$$ takes one of its commas with it.
		if dropsComma = piece.hole >= 0 && text == ""; dropsComma {
			if rest, found := strings.CutSuffix(strings.TrimRight(middle, " \t\r\n"), ","); found {
				middle, dropsComma = rest, false
			}
		}
		middle += text
	}
	return bracketed(r.language, r.textOf(span{match.Start, s.start}, i+1)+middle+r.textOf(span{s.end, match.End}, i+1), match.grip)
}
