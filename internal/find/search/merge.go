package search

import (
	"cmp"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/source"
	"pith/internal/base/text"
)

// Part is one project's answer to a search of several.
type Part struct {
	Project string
	Result  *Result
}

// ProjectHit is a hit in a named project.
type ProjectHit struct {
	Project string `json:"project"`
	Hit
}

// Merged is the answer from several projects.
type Merged struct {
	Result                 // the totals
	Results   []ProjectHit `json:"results"`
	RunnersUp []ProjectHit `json:"runners_up,omitempty"`
	Projects  []string     `json:"projects"`
	Failures  []string     `json:"failures,omitempty"` // why other projects were not searched
}

// Hits is the results and then the runners-up.
func (r *Result) Hits() []Hit { return slices.Concat(r.Results, r.RunnersUp) }

// IsRanked reports whether the hits are symbols in order of merit.
func (r *Result) IsRanked() bool { return r.Action != ActionExact && r.Action != ActionFiles }

// Merge adds up answers to one search, and takes their hits by turns.
func Merge(parts []Part, topK int) *Merged {
	merged := &Merged{Result: Result{Action: parts[0].Result.Action, scope: parts[0].Result.scope, grep: parts[0].Result.grep}, Results: []ProjectHit{}}
	overlays := map[string]source.Overlays{}
	for _, part := range parts {
		merged.Projects, overlays[part.Project] = append(merged.Projects, part.Project), part.Result.overlays
		merged.Files += part.Result.Files
		merged.Matches += part.Result.Matches
		for _, file := range part.Result.MatchingFiles {
			file.Path = part.Project + "/" + file.Path
			merged.MatchingFiles = append(merged.MatchingFiles, file)
		}
		merged.Hidden += part.Result.Hidden
		merged.skipped = append(merged.skipped, part.Result.skipped...)
		for _, note := range part.Result.Notes {
			if !slices.Contains(merged.Notes, note) {
				merged.Notes = append(merged.Notes, note)
			}
		}
	}
	merged.Skipped = merged.skipped.Counts()
	merged.overlays.Mark = func(path string) source.Mark {
		project, inside, _ := strings.Cut(path, "/")
		return overlays[project].Of(inside)
	}
	for i, hits := range byTurns(parts) {
		if i < topK {
			merged.Results = append(merged.Results, hits...)
		} else if merged.Action != ActionExact && i < 2*topK {
			merged.RunnersUp = append(merged.RunnersUp, hits...)
		}
	}
	return merged
}

// byTurns gives each project's first hit, then each one's second. The matches
// of a pattern in one file go together, as one.
func byTurns(parts []Part) [][]ProjectHit {
	var turns [][][]ProjectHit
	for _, part := range parts {
		hits := part.Result.Hits()
		for turn := 0; len(hits) > 0; turn++ {
			size := 1
			for part.Result.Action == ActionExact && size < len(hits) && hits[size].Path == hits[0].Path {
				size++
			}
			if turn == len(turns) {
				turns = append(turns, nil)
			}
			group := placed(hits[:size], func(path string) (string, string) { return part.Project, path })
			turns[turn], hits = append(turns[turn], group), hits[size:]
		}
	}
	for _, groups := range turns {
		slices.SortStableFunc(groups, func(a, b []ProjectHit) int { return cmp.Compare(b[0].Score, a[0].Score) })
	}
	return slices.Concat(turns...)
}

func placed(hits []Hit, place func(path string) (project, inside string)) []ProjectHit {
	all := make([]ProjectHit, len(hits))
	for i, hit := range hits {
		all[i].Hit = hit
		all[i].Project, all[i].Path = place(hit.Path)
	}
	return all
}

// Rerank takes its hits from one search over the files of all the projects.
func (m *Merged) Rerank(joint *Result, place func(path string) (project, inside string)) {
	m.Confidence = joint.Confidence
	m.Results, m.RunnersUp = placed(joint.Results, place), placed(joint.RunnersUp, place)
}

// Render prints the hits as a search of one project does, under their projects' names.
func (m *Merged) Render(page *budget.Page) {
	named := func(hits []ProjectHit) (plain []Hit) {
		for _, hit := range hits {
			hit.Path = hit.Project + "/" + hit.Path
			plain = append(plain, hit.Hit)
		}
		return plain
	}
	page.Addf("searched %s; each path is PROJECT/file_path", text.Plural(len(m.Projects), "project"))
	page.Within(page.Left()/3, func(part *budget.Page) { part.Lines(m.Failures, "raise max_tokens") })
	shown := m.Result
	shown.Results, shown.RunnersUp = named(m.Results), named(m.RunnersUp)
	// The files with lines come first, in the order of their lines.
	place := func(file MatchingFile) uint {
		return uint(slices.IndexFunc(shown.Results, func(hit Hit) bool { return hit.Path == file.Path }))
	} //nolint:gosec // -1 is meant to sort last
	shown.MatchingFiles = slices.SortedStableFunc(slices.Values(m.MatchingFiles), func(a, b MatchingFile) int { return cmp.Compare(place(a), place(b)) })
	shown.Render(page)
}
