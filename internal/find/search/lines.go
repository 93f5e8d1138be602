package search

import (
	"cmp"
	"slices"
)

// linesThatMatter is a passage's signature, then each line that adds the most
// of the query to those before it.
func (f *fileScan) linesThatMatter(p passage) []Line {
	type matchedLine struct {
		number, column int
		concepts       uint32
	}
	var lines []matchedLine
	for _, found := range p.occurrences[:min(len(p.occurrences), 400)] {
		if last := len(lines) - 1; last >= 0 && found.offset < f.lines.Offset(lines[last].number+1) {
			lines[last].concepts |= found.concepts
		} else {
			number := f.lines.At(found.offset)
			lines = append(lines, matchedLine{number, found.offset - f.lines.Offset(number), found.concepts})
		}
	}
	var chosen []Line
	var covered uint32
	choose := func(number, column int) {
		chosen = append(chosen, excerpt(f.lines, number, column))
		lines = slices.DeleteFunc(lines, func(line matchedLine) bool {
			if line.number == number {
				covered |= line.concepts
			}
			return line.number == number
		})
	}
	if p.symbol != nil {
		choose(p.symbol.Line, 0)
	} else if len(lines) == 0 {
		choose(p.start, 0)
	}
	gain := func(line matchedLine) float64 { return f.share(line.concepts&^covered) + f.share(line.concepts)/4 }
	for len(chosen) < linesShown && len(lines) > 0 {
		best := slices.MaxFunc(lines, func(a, b matchedLine) int { return cmp.Compare(gain(a), gain(b)) })
		if len(chosen) >= linesAfterFirst && best.concepts&^covered == 0 {
			break
		}
		choose(best.number, best.column)
	}
	return chosen
}
