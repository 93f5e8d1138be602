package search

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/text"
)

// renderMatches prints the lines of the first files, and names the others. The
// files share the budget, so that one with many matches does not push the rest out.
func (r *Result) renderMatches(page *budget.Page) {
	const leastShare, mostSharing = 80, 5
	var files [][]Hit
	for i, hit := range r.Results {
		if i == 0 || hit.Path != r.Results[i-1].Path {
			files = append(files, nil)
		}
		files[len(files)-1] = append(files[len(files)-1], hit)
	}
	page.Must(fmt.Sprintf("%s in %s", text.Plural(r.Matches, "matching line"), text.Plural(r.Files, "file")))
	if next := r.grep.Offset + len(r.Results); r.grep.Limit > 0 && len(r.Results) > 0 && next < r.Matches {
		page.Footer(fmt.Sprintf("… %d more: offset=%d", r.Matches-next, next))
	}
	// need[i] is what the files from i on would take whole, and names[i] by name.
	need, names, room := make([]int, len(files)+1), make([]int, len(files)+1), page.Left()
	for _, file := range r.MatchingFiles[len(files):] {
		if names[len(files)] <= room {
			names[len(files)] += budget.Count(r.fileLine(file))
		}
	}
	for i, hits := range slices.Backward(files) {
		need[i] = need[i+1] + budget.Count(budget.Fit(room, func(part *budget.Page) { r.renderFileMatches(part, hits) }))
		names[i] = names[i+1] + budget.Count(r.fileLine(r.MatchingFiles[i]))
	}
	// The project's own source is served before tests and docs get a share.
	own := slices.IndexFunc(r.MatchingFiles, func(file MatchingFile) bool { return !file.isOwn })
	shown := 0
	for ; shown < len(files); shown++ {
		const cutLine = 25
		forNames := 0
		if shown+1 < len(r.MatchingFiles) {
			forNames = min(names[shown+1], room/2) + cutLine
		}
		left := page.Left() - forNames
		rivals := len(files)
		if shown < own {
			rivals = min(own, rivals)
		}
		share := max(left-need[shown+1]+need[rivals], left/min(rivals-shown, mostSharing), min(left, leastShare), 1)
		if need[shown]+names[len(files)]+cutLine <= page.Left() {
			share = page.Left()
		}
		block := budget.Fit(share, func(part *budget.Page) { r.renderFileMatches(part, files[shown]) })
		if shown > 0 && (left < leastShare && strings.Contains(block, "\n… ") || !strings.HasPrefix(block, budget.Printable(files[shown][0].Path))) || !page.Add(block) {
			break
		}
	}
	r.renderFileNames(page, r.MatchingFiles[shown:], shown > 0)
}

func (r *Result) fileLine(file MatchingFile) string {
	if r.grep.FilesOnly {
		return file.Path + r.overlays.Flag(file.Path) + "\n"
	}
	return fmt.Sprintf("%s%s (%d)\n", file.Path, r.overlays.Flag(file.Path), file.Count)
}

func (r *Result) renderFileNames(page *budget.Page, files []MatchingFile, afterLines bool) {
	if next := r.grep.Offset + len(files); (r.grep.FilesOnly || r.grep.Count) && next < r.Files {
		page.Footer(fmt.Sprintf("… %s: offset=%d", text.Plural(r.Files-next, "more file"), next))
	}
	page.List(len(files), func(i int) string {
		if i == 0 && afterLines {
			return "also in (path= gives the lines):\n" + r.fileLine(files[i])
		}
		return r.fileLine(files[i])
	}, func(shown int) string {
		return fmt.Sprintf("… %s: raise max_tokens, or narrow path", text.Plural(len(files)-shown, "more file"))
	})
}

func (r *Result) renderFileMatches(page *budget.Page, hits []Hit) {
	page.Must(hits[0].Path + r.overlays.Flag(hits[0].Path))
	page.List(len(hits), func(i int) string {
		if hit := hits[i]; hit.Symbol != "" && (i == 0 || hits[i-1].enclosing != hit.enclosing) {
			return fmt.Sprintf(" in %s %s\n%s", text.Shorten(hit.Symbol, longestLine), hit.enclosing, hit.matchLines())
		} else if hit.Symbol == "" && i > 0 && hits[i-1].Symbol != "" {
			return " at top level\n" + hit.matchLines()
		}
		return hits[i].matchLines()
	}, func(shown int) string {
		if r.scope == hits[0].Path {
			return fmt.Sprintf("… %d more from line %d: raise max_tokens", len(hits)-shown, hits[shown].Start)
		}
		return fmt.Sprintf("… %d more from line %d: path=%q, or raise max_tokens", len(hits)-shown, hits[shown].Start, hits[0].Path)
	})
}

// matchLines marks a line of context with a dash, as grep does.
func (h Hit) matchLines() string {
	const mostOfOneMatch = 30
	var before, match, after strings.Builder
	for _, line := range h.Context {
		side := &after
		if line.Number < h.Start {
			side = &before
		}
		fmt.Fprintf(side, "%d- %s\n", line.Number, line.Text)
	}
	for _, line := range h.Lines[:min(len(h.Lines), mostOfOneMatch)] {
		match.WriteString(line.String())
	}
	if len(h.Lines) > mostOfOneMatch {
		fmt.Fprintf(&match, "… the match goes on to line %d\n", h.End)
	}
	return before.String() + match.String() + after.String()
}
