package search

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/index"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/text"
)

// Hit is one place in one file.
type Hit struct {
	Path      string  `json:"path"`
	Start     int     `json:"start"`
	End       int     `json:"end"`
	Symbol    string  `json:"symbol,omitempty"`
	Kind      string  `json:"kind,omitempty"`
	Signature string  `json:"signature,omitempty"`
	Score     float64 `json:"score,omitempty"`
	// Probability is, for a pasted issue, how likely this is the one place to change.
	Probability float64 `json:"probability,omitempty"`
	Lines       []Line  `json:"lines,omitempty"`
	Context     []Line  `json:"context,omitempty"` // the lines around a match
	Skipped     string  `json:"skipped,omitempty"` // why a file that was found by its name is not searched
	Explain     string  `json:"explain,omitempty"`
	// KeyLines are the numbers of the lines that matter, best first.
	KeyLines []int `json:"-"`
	// IsAsked says that the query is one name, and that this defines it.
	IsAsked bool `json:"-"`

	enclosing string // the symbol's lines, for a match of a pattern
}

// Line is a line of a file, shortened if it is very long.
type Line struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
}

// Result is the answer to any kind of search.
type Result struct {
	Action    string `json:"action"`
	Results   []Hit  `json:"results"`
	RunnersUp []Hit  `json:"runners_up,omitempty"`
	// MatchingFiles is, for a pattern, the files that match, from the first that has lines in Results.
	MatchingFiles []MatchingFile `json:"files,omitempty"`
	// Confidence is how often a ranking like this one starts with a right file. Only pasted text has it.
	Confidence float64 `json:"confidence,omitempty"`
	// Files and Matches are totals: the files that match, and for a pattern, the lines.
	Files   int            `json:"total_files"`
	Matches int            `json:"total_matches,omitempty"`
	Hidden  int            `json:"hidden_files,omitempty"` // matching files that an overlay hides
	Skipped map[string]int `json:"skipped"`
	Notes   []string       `json:"notes,omitempty"`

	skipped  index.Skipped
	scope    string
	grep     Grep
	overlays source.Overlays
}

// The kinds of search.
const (
	ActionCode     = "code"
	ActionSemantic = "semantic"
	ActionFiles    = "files"
	ActionExact    = "exact"
)

// Render prints the hits, and what kept any from being found or shown.
func (r *Result) Render(page *budget.Page) {
	r.RenderNotes(page)
	switch {
	case r.Action == ActionExact && r.Files > 0:
		r.renderMatches(page)
	case len(r.Results) == 0:
		page.Must(r.nothingFound())
	case r.Action == ActionFiles:
		r.renderFiles(page)
	default:
		r.renderRanked(page)
	}
}

// RenderNotes prints all but the hits.
func (r *Result) RenderNotes(page *budget.Page) {
	for _, note := range r.Notes {
		page.Must(note)
	}
	if r.Hidden > 0 {
		page.Footer(text.Plural(r.Hidden, "matching file") + " hidden by overlays: " + next.ListOverlays.String())
	}
	// A ranked list promises no completeness, unless it is empty.
	if len(r.skipped) > 0 && (r.Action == ActionExact || r.Action != ActionFiles && len(r.Results) == 0) {
		page.Footer("not searched: " + r.skipped.String())
	}
}

func (r *Result) nothingFound() string {
	where := ""
	if r.scope != "" {
		where = " in " + r.scope
	}
	switch r.Action {
	case ActionExact:
		return "no matches" + where + "; ignore_case and multiline widen it, and action=code takes plain words"
	case ActionFiles:
		return "no file's path matches" + where + "; action=code searches their text"
	default:
		return "no matches" + where + "; try other words, or action=exact for a regex"
	}
}

func (r *Result) heading(hit Hit) string {
	return strings.TrimSpace(fmt.Sprintf("%s:%s%s %s", hit.Path, text.Range(hit.Start, hit.End), r.overlays.Flag(hit.Path), text.Shorten(hit.Symbol, longestLine)))
}

func (l Line) String() string { return fmt.Sprintf("%d: %s\n", l.Number, l.Text) }

// renderRanked drops lines before it drops a hit, since a place can be read.
func (r *Result) renderRanked(page *budget.Page) {
	block := func(i, lines int) string {
		hit := r.Results[i]
		shown := r.heading(hit) + "\n"
		if hit.Explain != "" {
			shown += "  " + hit.Explain + "\n"
		}
		inOrder := func(a, b Line) int { return a.Number - b.Number }
		for _, line := range slices.SortedFunc(slices.Values(hit.Lines[:min(lines, len(hit.Lines))]), inOrder) {
			shown += line.String()
		}
		return shown
	}
	fits := func(lines int) bool {
		var all strings.Builder
		for i := range r.Results {
			all.WriteString(block(i, lines))
		}
		return page.Fits(all.String())
	}
	lines := linesShown
	for lines > 0 && !fits(lines) {
		lines--
	}
	shown := page.List(len(r.Results), func(i int) string { return block(i, lines) }, func(shown int) string {
		return fmt.Sprintf("… %s: raise max_tokens", text.Plural(len(r.Results)-shown, "more hit"))
	})
	for i, hit := range r.RunnersUp {
		label := ""
		if i == 0 {
			label = "also:\n"
		}
		if shown < len(r.Results) || !page.Add(label+r.heading(hit)) {
			return
		}
	}
}

func (r *Result) renderFiles(page *budget.Page) {
	hits := slices.Concat(r.Results, r.RunnersUp)
	if r.Files > len(hits) {
		page.Footer(fmt.Sprintf("… %d in all: top_k=%[1]d", r.Files))
	}
	page.List(len(hits), func(i int) string {
		if hits[i].Skipped != "" {
			return fmt.Sprintf("%s (%s)", hits[i].Path, hits[i].Skipped)
		}
		return r.heading(hits[i])
	}, func(shown int) string {
		return fmt.Sprintf("… %s: raise max_tokens, or narrow path", text.Plural(len(hits)-shown, "more file"))
	})
}

// longestLine is the most bytes of one line that a hit shows.
const longestLine = 200

// excerpt is a line, or the part of a long one around a column.
func excerpt(lines text.Lines, number, column int) Line {
	line := string(lines.Line(number))
	if start := min(column, len(line)) - longestLine/2; len(line) > longestLine && column > longestLine-longestLine/8 {
		line = "…" + strings.ToValidUTF8(line[start:], "")
	}
	return Line{number, text.Shorten(line, longestLine)}
}
