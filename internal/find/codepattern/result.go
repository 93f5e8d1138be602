package codepattern

import (
	"context"
	"fmt"
	"slices"

	"pith/internal/base/budget"
	"pith/internal/base/glob"
	"pith/internal/base/source"
	"pith/internal/base/text"
)

// MaxListed is how many places a search lists. It counts them all.
const MaxListed = 50_000

// Result is the places that a search found, by path.
type Result struct {
	Matches int     `json:"matches"`
	Files   int     `json:"files"`
	Results []Place `json:"results"`
	PassedOver

	flags map[string]string
}

// Place is one match.
type Place struct {
	Path string `json:"path"`
	// Start and End are lines, and Column counts bytes from 1.
	Start  int `json:"start"`
	End    int `json:"end"`
	Column int `json:"column"`
	// Text is the match on one line, cut if it is long.
	Text string `json:"text"`
}

// Search lists the places that an edit by the same pattern would change.
func Search(ctx context.Context, view *source.View, query string, scope glob.Pattern) (*Result, error) {
	const longestText = 160
	pattern, err := Compile(query)
	if err != nil {
		return nil, err
	}
	files, passed, err := Find(ctx, view, pattern, scope)
	if err != nil {
		return nil, err
	}
	// The project's own source comes before tests and vendored code.
	slices.SortStableFunc(files, func(a, b File) int { return int(min(source.RoleOf(a.Path), 1)) - int(min(source.RoleOf(b.Path), 1)) })
	result := &Result{Files: len(files), Results: []Place{}, PassedOver: passed, flags: map[string]string{}}
	for _, file := range files {
		lines := text.NewLines(file.Text)
		result.Matches, result.flags[file.Path] = result.Matches+len(file.Matches), view.Overlays.Flag(file.Path)
		for _, match := range file.Matches[:min(len(file.Matches), MaxListed-len(result.Results))] {
			place := Place{Path: file.Path, Start: lines.At(match.Start), End: lines.At(match.End - 1)}
			place.Column = match.Start - lines.Offset(place.Start) + 1
			shown := text.Shorten(string(file.Text[match.Start:min(match.End, match.Start+4*longestText+1)]), 4*longestText)
			place.Text = text.Shorten(text.OneLine(shown), longestText)
			result.Results = append(result.Results, place)
		}
	}
	return result, nil
}

// Render prints the count, and the places under their files.
func (r *Result) Render(page *budget.Page) {
	if r.Matches == 0 {
		page.Must("no match; $A is one expression or argument, $$$ is any number, and a hole in a string is plain text")
	} else {
		page.Must(text.Plural(r.Matches, "match") + " in " + text.Plural(r.Files, "file"))
	}
	for _, line := range r.Lines() {
		page.Footer(line)
	}
	page.List(len(r.Results), func(i int) string {
		place := r.Results[i]
		line := fmt.Sprintf("  %s %s", text.Range(place.Start, place.End), place.Text)
		if i == 0 || r.Results[i-1].Path != place.Path {
			return place.Path + r.flags[place.Path] + "\n" + line
		}
		return line
	}, budget.More(r.Matches, "narrow path, or raise max_tokens"))
}
