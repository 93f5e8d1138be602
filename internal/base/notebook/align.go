package notebook

import (
	"strings"
	"unicode"

	"pith/internal/base/linediff"
)

// origins gives, for each cell of after, the one of before that it is or was, or -1.
func origins(before, after []cell) []int {
	hunks := linediff.Compare(keys(before), keys(after))
	from, next := make([]int, len(after)), 0
	place := 0
	gone := map[cell][]int{}
	for _, h := range append(hunks, linediff.Hunk{Start: len(before), End: len(before), NewStart: len(after), NewEnd: len(after)}) {
		for ; place < h.NewStart; place, next = place+1, next+1 {
			from[place] = next
		}
		for ; place < h.NewEnd; place++ {
			from[place] = -1
		}
		for ; next < h.End; next++ {
			gone[before[next]] = append(gone[before[next]], next)
		}
	}
	moved := map[int]bool{}
	for i, c := range after {
		if same := gone[c]; from[i] < 0 && len(same) > 0 {
			from[i], moved[same[0]], gone[c] = same[0], true, same[1:]
		}
	}
	for _, h := range hunks {
		var old, current []int
		for i := h.Start; i < h.End; i++ {
			if !moved[i] {
				old = append(old, i)
			}
		}
		for i := h.NewStart; i < h.NewEnd; i++ {
			if from[i] < 0 {
				current = append(current, i)
			}
		}
		pairChanged(before, after, old, current, from)
	}
	return from
}

func keys(cells []cell) []string {
	all := make([]string, len(cells))
	for i, c := range cells {
		all[i] = c.kind + "\n" + c.source
	}
	return all
}

// mostCompared bounds the table of pairChanged. Past it, cells pair by their place.
const mostCompared = 250_000

// pairChanged pairs cells of one type in order, so that they share as many words as they can.
func pairChanged(before, after []cell, old, current, from []int) {
	if len(old)*len(current) > mostCompared {
		for i := range min(len(old), len(current)) {
			if before[old[i]].kind == after[current[i]].kind {
				from[current[i]] = old[i]
			}
		}
		return
	}
	oldWords, newWords := wordSets(before, old), wordSets(after, current)
	// best[i][j] is the most that old[i:] and current[j:] can share.
	best := make([][]float64, len(old)+1)
	for i := len(old); i >= 0; i-- {
		best[i] = make([]float64, len(current)+1)
		for j := len(current) - 1; j >= 0 && i < len(old); j-- {
			if best[i][j] = max(best[i+1][j], best[i][j+1]); before[old[i]].kind == after[current[j]].kind {
				// A cell that was rewritten whole is still that cell.
				const forItsPlace = 0.01
				best[i][j] = max(best[i][j], best[i+1][j+1]+forItsPlace+shared(oldWords[i], newWords[j]))
			}
		}
	}
	for i, j := 0, 0; i < len(old) && j < len(current); {
		switch best[i][j] {
		case best[i+1][j]:
			i++
		case best[i][j+1]:
			j++
		default:
			from[current[j]] = old[i]
			i, j = i+1, j+1
		}
	}
}

func wordSets(cells []cell, places []int) []map[string]bool {
	sets := make([]map[string]bool, len(places))
	for i, place := range places {
		sets[i] = map[string]bool{}
		for word := range strings.FieldsFuncSeq(cells[place].source, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			sets[i][word] = true
		}
	}
	return sets
}

// shared is from 0 to 1.
func shared(a, b map[string]bool) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	both := 0
	for word := range a {
		if b[word] {
			both++
		}
	}
	return float64(both) / float64(max(len(a)+len(b)-both, 1))
}
