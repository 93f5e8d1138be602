package changes

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/symboldiff"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/lex"
)

// maxSharedBytes is the most that a line may cost when each symbol that starts
// or ends on it has the whole of it.
const maxSharedBytes = 2000

// piece is what is compared: a line, or a stretch of a line that many symbols
// share, as in a minified file.
type piece struct {
	text string // without its ending
	line int
	// minor is set for a blank line or a comment.
	minor bool
}

// part is a symbol with the pieces that none of its members holds. Comparing
// these, and not whole files, makes code that only moved no change.
type part struct {
	syntax.Symbol
	own, whole []piece
	partner    *part
}

// partsOf lists a document's symbols, and last the pieces outside them.
func partsOf(document *source.Document) []*part {
	symbols := document.Outline.Symbols
	pieces, spans := cut(document)
	owners := symboldiff.Owners(spans, len(pieces))
	parts := make([]*part, len(symbols)+1)
	for i, span := range slices.Backward(spans) {
		parts[i] = &part{Symbol: symbols[i], whole: pieces[min(span.Start-1, span.End):span.End]}
		// The first line of a symbol stays with it, whatever else starts there.
		if span.Line >= span.Start && span.Line <= span.End {
			owners[span.Line-1] = i
		}
	}
	parts[len(symbols)] = &part{Symbol: syntax.Symbol{Parent: -1}}
	for i, piece := range pieces {
		if owner := parts[owners[i]]; !isBlank(piece.text) {
			owner.own = append(owner.own, piece)
		}
	}
	return parts
}

// cut returns a document's pieces, and its symbols with pieces, counted from 1, in place of lines.
func cut(document *source.Document) (pieces []piece, spans []syntax.Symbol) {
	lines, symbols := document.Lines, document.Outline.Symbols
	borders := map[int][]int{}
	for _, symbol := range symbols {
		borders[symbol.Start] = append(borders[symbol.Start], symbol.StartByte)
		borders[symbol.End] = append(borders[symbol.End], symbol.EndByte)
	}
	content, comments := string(document.Text), commentsOf(document)
	var starts []int
	add := func(line, start, end int) {
		pieces, starts = append(pieces, piece{content[start:end], line, isMinor(content, comments, start, end)}), append(starts, start)
	}
	shared := map[int]bool{}
	for line := 1; line <= lines.Count(); line++ {
		start := lines.Offset(line)
		end := start + len(lines.Line(line))
		if within := borders[line]; len(within) > 2 && len(within)/2*(end-start) > maxSharedBytes {
			shared[line] = true
			for _, border := range slices.Sorted(slices.Values(within)) {
				// A lone separator is no piece.
				if border > start && border < end {
					if len(bytes.Trim(document.Text[start:border], ",; ")) > 0 {
						add(line, start, border)
					}
					start = border
				}
			}
		}
		add(line, start, end)
	}
	// holding is the piece with a byte of a shared line, or with the whole of another line.
	holding := func(line, offset int) int {
		if !shared[line] {
			offset = lines.Offset(line)
		}
		count, _ := slices.BinarySearch(starts, offset+1)
		return count
	}
	for _, symbol := range symbols {
		spans = append(spans, syntax.Symbol{
			Start: max(holding(symbol.Start, symbol.StartByte), 1), End: holding(symbol.End, symbol.EndByte-1),
			Line: holding(symbol.Line, max(symbol.StartByte, lines.Offset(symbol.Line))),
		})
	}
	return pieces, spans
}

// commentsOf lists a document's comments, and Python's docstrings with them.
func commentsOf(document *source.Document) lex.Regions {
	return slices.DeleteFunc(syntax.Regions(document.Outline.Language, document.Text), func(r lex.Region) bool {
		before, literal := bytes.TrimRight(document.Text[:r.Start], " \t\r\n"), bytes.TrimLeft(document.Text[r.Start:r.End], "r")
		isDocstring := document.Outline.Language == "python" && bytes.HasPrefix(literal, []byte(`"""`)) && (len(before) == 0 || before[len(before)-1] == ':')
		return r.Kind != lex.Comment && !isDocstring
	})
}

// isMinor reports a stretch that is blank, or lies within one comment.
func isMinor(content string, comments lex.Regions, start, end int) bool {
	trimmed := strings.TrimLeft(content[start:end], " \t")
	start = end - len(trimmed)
	i := sort.Search(len(comments), func(i int) bool { return comments[i].End > start })
	return trimmed == "" || i < len(comments) && comments[i].Start <= start && comments[i].End >= start+len(strings.TrimSpace(trimmed))
}
