package changes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/git"
	"pith/internal/base/text"
)

// limits are the steps by which a symbol's excerpt grows. Every symbol takes one
// step before any takes the next, so small changes come whole beside large ones.
var limits = []int{12, 40, 120, 400, math.MaxInt32, whole}

// layout is what a reply shows of each symbol.
type layout struct {
	files []*File // by rank
	// lowest is the last rank whose lines are shown.
	lowest rank
	// mostNames is how many symbols of one file can go by name.
	mostNames int
	excerpts  map[*Symbol]string
}

func (r *Result) newLayout(room int) *layout {
	const leastNames, tokensPerName = 4, 15 // which gives names about a third of the room
	l := &layout{files: r.byRank(), lowest: test, mostNames: max(leastNames, room/tokensPerName/len(r.Files))}
	switch {
	case len(r.Files) == 1 && r.Files[0].Path == r.asked:
		l.lowest = generated
	case slices.ContainsFunc(l.files, func(f *File) bool { return len(f.Symbols) > 0 && f.rank() == code }):
		l.lowest = other
	}
	return l
}

// whole is the text with every line of the ranks that are shown, and whether other ranks have lines.
func (l *layout) whole() (_ string, omits bool) {
	var all []string
	for _, file := range l.files {
		if len(file.Symbols) > 0 && file.rank() > l.lowest {
			return "", true
		}
		all = append(all, file.heading())
		for i := range file.Symbols {
			all = append(all, file.Symbols[i].excerpt(whole))
		}
	}
	return strings.Join(all, "\n"), false
}

// spend gives symbols their excerpts, rank by rank. Up to a third of the
// room is held back, to name the files and symbols that get none.
func (l *layout) spend(room int) {
	const mostMisses = 200 // after which little room can be left
	l.excerpts = map[*Symbol]string{}
	naming, held := map[*File]int{}, 0
	for _, file := range l.files {
		if naming[file] = budget.Count(file.heading() + "\n"); file.rank() <= l.lowest {
			naming[file] += budget.Count(l.names(file, nil, l.mostNames))
		}
		held += naming[file]
	}
	mostHeld, costs := room/3, map[*Symbol]int{}
	for rank := code; rank <= l.lowest; rank++ {
		symbols, unshown := l.byWeight(rank)
		for _, limit := range limits {
			misses := 0
			for _, s := range symbols {
				if limit != whole && (s.OnlyComments() || s.Change == git.Deleted) {
					continue
				}
				// A file's first excerpt pays for its heading and names, and its last gets the names back.
				cost, excerpt := naming[s.file], s.excerpt(limit)
				free := room - min(held-cost, mostHeld) + costs[s.Symbol] - cost
				if costs[s.Symbol] == 0 && unshown[s.file] == 1 {
					refund := budget.Count(l.names(s.file, nil, l.mostNames))
					cost, free = cost-refund, free+refund
				}
				if !budget.Fits(excerpt+"\n", free) {
					if misses++; misses > mostMisses {
						break
					}
					continue
				}
				if costs[s.Symbol] == 0 {
					unshown[s.file]--
				}
				size := budget.Count(excerpt + "\n")
				room, held = room-cost-size+costs[s.Symbol], held-naming[s.file]
				l.excerpts[s.Symbol], costs[s.Symbol], naming[s.file] = excerpt, size, 0
			}
		}
	}
}

type symbolInFile struct {
	*Symbol
	file *File
}

// byWeight lists the symbols of a rank, and counts them by file. What was
// modified comes first, since no read can show that, and then what is larger.
func (l *layout) byWeight(wanted rank) (symbols []symbolInFile, counts map[*File]int) {
	counts = map[*File]int{}
	weights := map[*Symbol]int{}
	for _, file := range l.files {
		if file.rank() != wanted {
			continue
		}
		counts[file] = len(file.Symbols)
		for i := range file.Symbols {
			symbol := &file.Symbols[i]
			symbols, weights[symbol] = append(symbols, symbolInFile{symbol, file}), symbol.weight()
		}
	}
	slices.SortStableFunc(symbols, func(a, b symbolInFile) int { return cmp.Compare(weights[b.Symbol], weights[a.Symbol]) })
	return symbols, counts
}

func (s *Symbol) weight() (lines int) {
	for _, minor := range s.minor {
		if !minor {
			lines++
		}
	}
	switch {
	case s.Name == "", s.Change == git.Deleted:
		return min(lines, 1)
	case s.Change == git.Added:
		return lines
	}
	return 3 * lines
}

// print adds a file's heading, its excerpts, and the names of its other symbols. It
// reports false for a file that has no excerpts, or no room for them.
func (l *layout) print(page *budget.Page, file *File) bool {
	lines := []string{file.heading()}
	for i := range file.Symbols {
		if excerpt := l.excerpts[&file.Symbols[i]]; excerpt != "" {
			lines = append(lines, excerpt)
		}
	}
	// The names that are left may be longer than those for which room was held.
	for most := l.mostNames; len(lines) > 1 && most > 0; most /= 2 {
		block := strings.Join(lines, "\n")
		if names := l.names(file, l.excerpts, most); names != "" {
			block += "\n  also" + names
		}
		if page.Add(block) {
			return true
		}
	}
	return false
}

// names lists the symbols of a file that have no excerpt, after a colon. It
// leaves out those of a generated file, and without excerpts the lines outside any symbol.
func (l *layout) names(file *File, excerpts map[*Symbol]string, most int) string {
	var names []string
	count := 0
	for i := range file.Symbols {
		symbol := &file.Symbols[i]
		if file.Generated && l.lowest != generated || excerpts[symbol] != "" || excerpts == nil && symbol.Name == "" {
			continue
		}
		if count++; count > most {
			continue
		}
		name := cmp.Or(text.Shorten(symbol.Name, 80), "outside any symbol")
		if symbol.Change != file.Change && symbol.Change != git.Modified {
			name += " (" + string(symbol.Change) + ")"
		}
		names = append(names, name)
	}
	if count > len(names) {
		names = append(names, fmt.Sprintf("+%d more", count-len(names)))
	}
	if count == 0 {
		return ""
	}
	return ": " + strings.Join(names, ", ")
}
