package filter

import (
	"bytes"
	"slices"
)

const (
	// startLines and endLines are shown of the lines that no rule claims.
	startLines, endLines = 10, 16
	// similarShown is how many of a run of similar lines are shown, beside its last.
	similarShown = 2
)

// headTail keeps the first and the latest lines, with runs folded.
type headTail struct {
	first  []foldedLine
	latest [endLines]foldedLine // a ring, whose buffers are used again
	added  int
	run    int // how many lines in a row have been similar
	// severity is that of the latest line. An error is not similar to a success, whatever its shape.
	severity kind
}

type foldedLine struct {
	line
	// folded counts the similar lines left out before it.
	folded int
}

func (e *headTail) at(index int) *foldedLine { return &e.latest[index%endLines] }

func (e *headTail) add(number int, text []byte, severity kind) {
	sameSeverity := severity == e.severity
	e.severity = severity
	if len(text) > maxLineBytes {
		_, focus := severityOf(text)
		text = clip(text, focus)
	}
	if e.added > 0 {
		last := e.at(e.added - 1)
		if e.run++; !sameSeverity || !similar(last.text, text) {
			e.run = 0
		} else if last.folded == 0 && bytes.Equal(last.text, text) {
			last.covers++
			return
		} else if e.run > similarShown && last.covers == 0 {
			last.number, last.text = number, append(last.text[:0], text...)
			last.folded++
			return
		}
		if e.added <= startLines {
			e.first = append(e.first, last.copy())
		}
	}
	next := e.at(e.added)
	*next = foldedLine{line: line{number: number, text: append(next.text[:0], text...)}}
	e.added++
}

func (e *foldedLine) copy() foldedLine {
	copied := *e
	copied.text = slices.Clone(e.text)
	return copied
}

// before returns up to count of the lines just above a line, as details.
func (e *headTail) before(number, count int) []line {
	var lines []line
	for i := max(e.added-count-1, 0); i < e.added; i++ {
		if above := e.at(i); above.number < number && above.number+above.covers >= number-count-1 {
			lines = append(lines, above.copy().line)
			lines[len(lines)-1].rank = detail
		}
	}
	return lines
}

// has reports whether a line is among the first or the last.
func (e *headTail) has(l line) bool {
	return slices.ContainsFunc(e.all(), func(kept foldedLine) bool { return kept.number == l.number })
}

// all returns the first lines and then the last.
func (e *headTail) all() []foldedLine {
	all := slices.Clone(e.first)
	for i := max(e.added-endLines, len(e.first)); i < e.added; i++ {
		all = append(all, *e.at(i))
	}
	return all
}
