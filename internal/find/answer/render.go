package answer

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
)

// leastTokens is the least code that is worth showing of a block.
const leastTokens = 60

// Render prints the paths, the code and the other hits, in that order.
func (a *Answer) Render(page *budget.Page) {
	page.Within(page.Left()/2, a.renderPaths)
	page.Within(page.Left()/3, func(part *budget.Page) { part.Lines(a.Notes, "raise max_tokens") })
	blocks, shares := a.share(page.Left())
	others, cut := a.Others, Place{}
	for i, block := range slices.Backward(a.Blocks) {
		if i >= len(blocks) {
			others = slices.Insert(slices.Clip(others), 0, block.Place)
		}
	}
	for i, block := range blocks {
		code, isWhole := block.snippet.Fit(shares[i])
		if !page.Add(a.frame(block, code)) {
			others = slices.Insert(slices.Clip(others), 0, block.Place)
		} else if !isWhole && cut.Path == "" {
			cut = block.Place
		}
	}
	if cut.Path != "" {
		page.Footer(cutNote(cut))
	}
	page.List(len(others), func(i int) string {
		if i == 0 && len(others) < len(a.Others)+len(a.Blocks) {
			return "also:\n" + a.heading(others[i])
		}
		return a.heading(others[i])
	}, func(shown int) string {
		return fmt.Sprintf("… %s: raise max_tokens", text.Plural(len(others)-shown, "more hit"))
	})
}

func cutNote(place Place) string {
	return "… marks lines left out: " + next.Read.With("targets", place.Path+":"+text.Range(place.Start, place.End)).String()
}

func (a *Answer) renderPaths(page *budget.Page) {
	var lines []string
	for _, path := range a.Paths {
		lines = append(lines, "call path:")
		for _, hop := range path {
			line := fmt.Sprintf("%s:%d%s %s: %s", hop.Path, hop.Line, a.overlays.Flag(hop.Path), hop.Symbol, hop.Code)
			if hop.Doubt != "" {
				line += " (" + hop.Doubt + ")"
			}
			lines = append(lines, line)
		}
	}
	page.Lines(lines, "raise max_tokens")
}

func (a *Answer) heading(place Place) string {
	const longestName = 200
	return strings.TrimSpace(fmt.Sprintf("%s:%s%s %s", place.Path, text.Range(place.Start, place.End), a.overlays.Flag(place.Path), text.Shorten(place.Symbol, longestName))) + "\n"
}

func (a *Answer) frame(block *Block, code string) string {
	heading := a.heading(block.Place)
	if block.explain != "" {
		heading += "  " + block.explain + "\n"
	}
	return heading + code + block.callLine()
}

// share takes as many blocks as can each show something, and shrinks them alike until they fit.
func (a *Answer) share(room int) (blocks []*Block, shares []int) {
	const linesKept = 4
	for _, other := range a.Others[:min(len(a.Others), linesKept)] {
		room -= budget.Count(a.heading(other))
	}
	least, wanted := 0, 0
	for _, block := range a.Blocks {
		if room -= budget.Count(a.heading(block.Place)); len(blocks) == 0 {
			room -= budget.Count(cutNote(block.Place) + "also:\n")
		}
	}
	for _, block := range a.Blocks {
		frame, floor := budget.Count(block.explain+block.callLine()), min(block.tokens, leastTokens)
		if least+floor+frame > room {
			break
		}
		blocks, room, least, wanted = append(blocks, block), room-frame, least+floor, wanted+block.tokens
	}
	for _, block := range blocks {
		share := block.tokens
		if floor := min(block.tokens, leastTokens); wanted > room {
			share = floor + (block.tokens-floor)*(room-least)/(wanted-least)
		}
		shares = append(shares, share)
	}
	return blocks, shares
}
