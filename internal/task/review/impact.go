package review

import (
	"fmt"
	"slices"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/find/changes"
	"pith/internal/find/impact"
)

// MostFollowed is how many changed symbols one call follows to their users.
const MostFollowed = 20

// Impact is what some changes reach.
type Impact struct {
	Against string `json:"against"`
	// Risk goes by OtherFiles, which counts the unchanged files that use a changed symbol.
	Risk          string     `json:"risk"`
	OtherFiles    int        `json:"other_files"`
	Symbols       []Followed `json:"symbols"`
	BrokenImports []string   `json:"broken_imports,omitempty"`
	TestCommands  []string   `json:"test_commands,omitempty"`
	Notes         []string   `json:"notes,omitempty"`

	changedFiles int
}

// ImpactOf follows the changed symbols, those that can break a caller first.
func ImpactOf(view *source.View, changed *changes.Result, brokenImports []string, impactOf ImpactFunc) *Impact {
	all := EditedSymbols(changed.Files)
	result := &Impact{Against: changed.Against, BrokenImports: brokenImports, changedFiles: len(changed.Files) + changed.Withheld}
	result.Symbols = append([]Followed{}, follow(all[:min(len(all), MostFollowed)], impactOf)...)
	users, hidden, isUsed, isDoubted := map[string]bool{}, 0, len(brokenImports) > 0, false
	var reports []*impact.Report
	for _, followed := range result.Symbols {
		report := followed.Impact
		if isDoubted = isDoubted || followed.Error != ""; report == nil {
			continue
		}
		reports, hidden = append(reports, report), max(hidden, report.Hidden)
		isUsed, isDoubted = isUsed || report.Risk != impact.Safe && report.Risk != impact.Unknown, isDoubted || report.Risk == impact.Unknown
		for _, file := range slices.Concat(report.Files, report.Tests) {
			users[file.Path] = true
		}
	}
	for _, file := range changed.Files {
		delete(users, file.Path)
	}
	result.OtherFiles, result.TestCommands = len(users)+hidden, impact.TestCommands(view, reports...)
	result.Notes = unfollowed(changed, len(all)-MostFollowed)
	switch result.Risk = impact.RiskOf(result.OtherFiles); {
	case result.Risk != impact.Safe:
	case isUsed:
		result.Risk = impact.Low
	case isDoubted || len(result.Notes) > 0:
		result.Risk = impact.Unknown
	}
	if slices.ContainsFunc(reports, func(report *impact.Report) bool { return !report.TestsComplete }) {
		result.Notes = append(result.Notes, "more tests may reach these changes: "+next.Validate.String()+" searches further")
	}
	return result
}

// unfollowed says which of the changes no symbol stands for.
func unfollowed(changed *changes.Result, moreSymbols int) (notes []string) {
	if moreSymbols > 0 {
		notes = append(notes, "not followed: "+text.Plural(moreSymbols, "more symbol")+"; file_path picks one file")
	}
	var paths []string
	for _, file := range changed.Files {
		if len(file.Symbols) == 0 || len(EditedSymbols([]changes.File{file})) < len(file.Symbols) {
			paths = append(paths, file.Path)
		}
	}
	if len(paths) > 0 {
		note := "not followed: changes to tests, to data or outside any symbol, in " + paths[0]
		if len(paths) > 1 {
			note += " and " + text.Plural(len(paths)-1, "more file")
		}
		notes = append(notes, note)
	}
	if changed.Withheld > 0 {
		notes = append(notes, "not followed: "+text.Plural(changed.Withheld, "excluded or secret file"))
	}
	return notes
}

// Render gives the verdict, and shares the rest.
func (r *Impact) Render(page *budget.Page) {
	if r.changedFiles == 0 {
		page.Must("no changes " + r.Against)
		return
	}
	page.Must(fmt.Sprintf("changes in %s %s: risk %s, %s", text.Plural(r.changedFiles, "file"), r.Against, r.Risk, text.Plural(r.OtherFiles, "other file")))
	for _, note := range r.Notes {
		page.Footer(note)
	}
	var symbols []string
	for _, followed := range r.Symbols {
		symbols = append(symbols, followed.line())
	}
	part := func(prefix string, lines []string) func(*budget.Page) {
		return func(page *budget.Page) {
			page.List(len(lines), func(i int) string { return prefix + lines[i] }, budget.More(len(lines), "raise max_tokens"))
		}
	}
	page.Share(part("", r.BrokenImports), part("", symbols), part("run: ", r.TestCommands))
}
