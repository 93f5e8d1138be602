package edit

import (
	"fmt"

	"pith/internal/base/budget"
	"pith/internal/base/text"
)

// Rewritten is what an edit by a pattern or a regex did. It takes the place of
// the files' own lines, since the reply must stay short however many there are.
type Rewritten struct {
	Places int `json:"places"`
	// Counts gives the places in each file.
	Counts     map[string]int `json:"counts"`
	Samples    []Sample       `json:"samples"`
	PassedOver []string       `json:"passed_over,omitempty"`
}

// Sample is one changed place, on one line.
type Sample struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

func (r *Result) renderRewritten(page *budget.Page) {
	const mostFiles = 4
	var counts []string
	for _, file := range r.Files {
		count := fmt.Sprintf("%s %d", file.Path, r.Rewritten.Counts[file.Path])
		for _, tag := range file.Tags {
			count += " [" + tag + "]"
		}
		counts = append(counts, count)
	}
	page.Must(fmt.Sprintf("%s: %s in %s (%s)", r.outcome(), text.Plural(r.Rewritten.Places, "place"), text.Plural(len(r.Files), "file"), text.SomeOf(counts, mostFiles)))
	r.renderProblems(page)
	page.Lines(r.Rewritten.PassedOver, "raise max_tokens")
	r.renderUses(page)
	if r.DryRun {
		r.renderDiffs(page, r.Files)
		return
	}
	samples := r.Rewritten.Samples
	page.List(len(samples), func(i int) string {
		return fmt.Sprintf("%s:%d\n-%s\n+%s", samples[i].Path, samples[i].Line, samples[i].Old, samples[i].New)
	}, budget.More(len(samples), r.callForRest()))
}
