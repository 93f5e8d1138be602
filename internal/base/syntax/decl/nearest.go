package decl

import (
	"slices"
	"strings"

	"pith/internal/base/text"
)

// Nearest gives the indexes of up to limit symbols that a mistaken name path most
// likely meant, best first. It compares both the whole path and its last part,
// so the right name under a wrong owner ranks high. Ties keep their order.
func Nearest(namePath string, symbols []Symbol, limit int) []int {
	const longestName, mostBehindBest = 160, 3
	fold := func(name string) string { return strings.ToLower(text.Shorten(name, longestName)) }
	whole, last := fold(namePath), fold(namePath[strings.LastIndexAny(namePath, "./:")+1:])
	distances, order := make([]int, len(symbols)), make([]int, len(symbols))
	for i, symbol := range symbols {
		byName := text.Distance(last, fold(symbol.Name))
		if len(last) > 2 && strings.Contains(strings.ToLower(symbol.Name), last) {
			byName = min(byName, 2)
		}
		distances[i], order[i] = min(2*text.Distance(whole, fold(symbol.Qualified)), 2*byName+1), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return distances[a] - distances[b] })
	best := order[:min(limit, len(order))]
	return slices.DeleteFunc(slices.Clone(best), func(i int) bool { return distances[i] > distances[best[0]]+mostBehindBest })
}

// Suggest names the symbols that Nearest gives, with their lines.
func (o *Outline) Suggest(namePath string) string {
	const mostSuggested = 4
	var nearest []string
	for _, i := range Nearest(namePath, o.Symbols, mostSuggested) {
		nearest = append(nearest, o.Symbols[i].Qualified+" ("+text.Range(o.Symbols[i].Start, o.Symbols[i].End)+")")
	}
	return "nearest: " + strings.Join(nearest, ", ")
}
