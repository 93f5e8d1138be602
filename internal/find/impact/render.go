package impact

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/text"
)

const (
	// A few references are shown with their lines, which saves reading them.
	maxQuotedLines = 20
	maxQuotedBytes = 160
	tokensPerQuote = 60

	maxDefinitionsShown = 3
	// The more files there are, the fewer places each one's line shows.
	maxPlacesShown   = 60
	maxMentionsShown = 10
	maxCommentsShown = 3
	maxOwnPlaces     = 6
)

// section is a heading with its lines.
type section struct {
	heading string
	lines   []string
	unit    string
}

// Render puts the verdict and its caveats first in the budget, then shares the rest.
func (r *Report) Render(page *budget.Page) {
	page.Must(r.verdict())
	for _, note := range r.Notes {
		if budget.Fits(note, page.Left()/2) {
			page.Footer(note)
		}
	}
	page.Within(page.Left()/3, r.renderDefinitions)
	var parts []func(*budget.Page)
	for _, part := range r.sections(r.referenceCount() <= min(maxQuotedLines, page.Left()/tokensPerQuote)) {
		parts = append(parts, part.render)
	}
	page.Share(parts...)
}

func (r *Report) verdict() string {
	count := text.Plural(r.OtherFiles, "other file")
	possible := 0
	for _, file := range slices.Concat(r.Files, r.Tests) {
		if !file.Certain {
			possible++
		}
	}
	if possible > 0 {
		count += fmt.Sprintf(" (%d only possible)", possible)
	}
	return fmt.Sprintf("%s: risk %s, %s, by %s", text.Shorten(r.Target, 100), r.Risk, count, r.Method)
}

func (r *Report) renderDefinitions(page *budget.Page) {
	shown := 0
	for _, d := range r.Definitions[:min(len(r.Definitions), maxDefinitionsShown)] {
		if page.Addf("defined: %s:%s %s %s", d.Path, text.Range(d.Start, d.End), d.Kind, d.Name) {
			shown++
		}
	}
	if shown < len(r.Definitions) {
		page.Addf("… %s: %s", text.Plural(len(r.Definitions)-shown, "more definition"), next.FindSymbol)
	}
}

func (r *Report) referenceCount() (count int) {
	for _, file := range r.withoutRelatives(slices.Concat(r.Files, r.Tests, r.Own)) {
		count += len(file.References)
	}
	return count
}

// withoutRelatives leaves out the lines that are listed as implementations or overrides.
func (r *Report) withoutRelatives(files []File) (kept []File) {
	declared := map[string][]Relative{}
	for _, relative := range slices.Concat(r.Implementations, r.Overrides) {
		declared[relative.Path] = append(declared[relative.Path], relative)
	}
	for _, file := range files {
		file.References = slices.DeleteFunc(slices.Clone(file.References), func(reference Reference) bool {
			return (reference.Role == Implementation || reference.Role == facts.Inherit.String()) &&
				slices.ContainsFunc(declared[file.Path], func(d Relative) bool { return d.Start <= reference.Line && reference.Line <= d.End })
		})
		if file.Certain = slices.ContainsFunc(file.References, func(reference Reference) bool { return reference.Certain }); len(file.References) > 0 {
			kept = append(kept, file)
		}
	}
	return kept
}

func (r *Report) sections(quote bool) []section {
	var certain, possible []File
	for _, file := range r.withoutRelatives(r.Files) {
		if file.Certain {
			certain = append(certain, file)
		} else {
			possible = append(possible, file)
		}
	}
	return slices.DeleteFunc([]section{
		listing("used in:", certain, quote, true),
		relatives(r.implementationsHeading(), r.Implementations),
		relatives("implements or overrides:", r.Overrides),
		listing("tests:", r.withoutRelatives(r.Tests), quote, true),
		r.testsThroughCallers(),
		{"run:", indented(r.TestCommands), "more command"},
		listing("possible:", possible, quote, false),
		listing("in its own file:", r.withoutRelatives(r.Own), quote, true),
		sample("in strings or config:", r.Mentions, maxMentionsShown),
		sample("in comments or docs:", r.Comments, maxCommentsShown),
	}, func(s section) bool { return len(s.lines) == 0 })
}

func (r *Report) implementationsHeading() string {
	if len(r.Definitions) > 0 && decl.HasMembers(r.Definitions[0].Kind) {
		return "implementations and subtypes:"
	}
	return "implementations and overrides:"
}

func relatives(heading string, all []Relative) section {
	listed := section{heading: heading, unit: "more definition"}
	for _, d := range all {
		listed.lines = append(listed.lines, fmt.Sprintf("  %s:%s %s%s", d.Path, text.Range(d.Start, d.End), d.Name, possibly(d.Certain)))
	}
	return listed
}

func possibly(certain bool) string {
	if certain {
		return ""
	}
	return " (possible)"
}

// testsThroughCallers has a line for each file, by its nearest test.
func (r *Report) testsThroughCallers() section {
	var paths []string
	byFile := map[string][]Test{}
	for _, test := range r.Reaching {
		if test.Depth > 1 {
			if byFile[test.Path] == nil {
				paths = append(paths, test.Path)
			}
			byFile[test.Path] = append(byFile[test.Path], test)
		}
	}
	listed := section{heading: "tests through its callers:", unit: "more file"}
	for _, path := range paths[:min(len(paths), maxMentionsShown)] {
		listed.lines = append(listed.lines, testLine(byFile[path]))
	}
	if more := len(paths) - len(listed.lines); more > 0 {
		listed.lines = append(listed.lines, "  … "+text.Plural(more, "more file")+", in the commands under run")
	}
	return listed
}

func testLine(tests []Test) string {
	nearest := tests[0]
	line := fmt.Sprintf("  %s:%d", nearest.Path, nearest.Line)
	if nearest.Name != "" {
		line += " in " + text.Shorten(nearest.Name, maxQuotedBytes)
	}
	if line += fmt.Sprintf(", %d hops", nearest.Depth); nearest.Via != "" {
		line += " via " + nearest.Via
	}
	if line += possibly(nearest.Certain); len(tests) > 1 {
		line += "; +" + text.Plural(len(tests)-1, "more test")
	}
	return line
}

func listing(heading string, files []File, quote, markPossible bool) section {
	listed := section{heading: heading, unit: "more file"}
	for _, file := range files {
		if quote {
			listed.lines = append(listed.lines, file.quoted(markPossible))
		} else {
			listed.lines = append(listed.lines, file.compact(min(max(maxPlacesShown/len(files), 2), 12), markPossible))
		}
	}
	return listed
}

func sample(heading string, files []File, limit int) section {
	listed := listing(heading, files[:min(len(files), limit)], false, false)
	if len(files) > limit {
		listed.lines = append(listed.lines, fmt.Sprintf("  … %s: %s", text.Plural(len(files)-limit, "more file"), next.Search.Action("exact")))
	}
	return listed
}

func indented(lines []string) (all []string) {
	for _, line := range lines {
		all = append(all, "  "+line)
	}
	return all
}

func (f File) marks() string {
	if f.Uncommitted {
		return f.flag + " [uncommitted]"
	}
	return f.flag
}

func (r Reference) place(markPossible bool) string {
	place := strconv.Itoa(r.Line)
	if r.Symbol != "" {
		place += " in " + r.Symbol
	}
	if r.Through != "" {
		place += " (through " + r.Through + ")"
	}
	return place + possibly(r.Certain || !markPossible)
}

func (f File) quoted(markPossible bool) string {
	var lines []string
	for _, reference := range f.References {
		lines = append(lines, fmt.Sprintf("  %s:%s%s: %s", f.Path, reference.place(markPossible), f.marks(), reference.Text))
	}
	return strings.Join(lines, "\n")
}

// compact is one line, such as "a.go:12,14 in Run; 40 in Stop".
func (f File) compact(places int, markPossible bool) string {
	shown := f.References[:min(len(f.References), places)]
	line := "  " + f.Path + ":"
	for i, reference := range shown {
		switch {
		case i+1 == len(shown):
			line += reference.place(markPossible)
		case shown[i+1].Symbol == reference.Symbol && shown[i+1].Certain == reference.Certain && shown[i+1].Through == reference.Through:
			line += strconv.Itoa(reference.Line) + ","
		default:
			line += reference.place(markPossible) + "; "
		}
	}
	if more := len(f.References) - len(shown); more > 0 {
		line += fmt.Sprintf("; +%d more", more)
	}
	return line + f.marks()
}

func (s section) render(page *budget.Page) {
	page.Add(s.heading)
	page.List(len(s.lines), func(i int) string { return s.lines[i] }, func(shown int) string {
		return fmt.Sprintf("  … %s: raise max_tokens", text.Plural(len(s.lines)-shown, s.unit))
	})
}
