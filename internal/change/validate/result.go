package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Result has a verdict for each file, in the order asked.
type Result struct {
	Files []Verdict `json:"files"`
}

// Verdict is what was found of one file. Only Errors fail it.
type Verdict struct {
	Path    string `json:"path"`
	Status  string `json:"status"`
	Checker string `json:"checker,omitempty"`
	// Reason says why the file was skipped, or had only the grammar's check.
	Reason string         `json:"reason,omitempty"`
	Errors []syntax.Error `json:"errors,omitempty"`
	// Advice is where the grammar could not follow.
	Advice      []syntax.Error `json:"advice,omitempty"`
	TypeChecker string         `json:"type_checker,omitempty"`
	TypeErrors  []syntax.Error `json:"type_errors,omitempty"`
	// TypesUnchecked says why the type checker gave no full answer.
	TypesUnchecked string `json:"types_unchecked,omitempty"`
}

// Render prints the failures first, so that a small budget cuts passes.
func (r *Result) Render(page *budget.Page) {
	rank := map[string]int{Fail: 0, Skipped: 1, Pass: 2}
	verdicts := slices.Clone(r.Files)
	slices.SortStableFunc(verdicts, func(a, b Verdict) int {
		return cmp.Or(rank[a.Status]-rank[b.Status], min(len(b.TypeErrors), 1)-min(len(a.TypeErrors), 1))
	})
	if len(verdicts) == 1 {
		page.Lines(verdicts[0].lines(-1), "raise max_tokens")
		return
	}
	counts := map[string]int{}
	for _, verdict := range verdicts {
		counts[verdict.Status]++
	}
	page.Footer(fmt.Sprintf("%d passed, %d failed, %d skipped", counts[Pass], counts[Fail], counts[Skipped]))
	const mostPerFile = 5
	page.List(len(verdicts), func(i int) string { return strings.Join(verdicts[i].lines(mostPerFile), "\n") }, budget.More(len(verdicts), "raise max_tokens"))
}

// lines gives the verdict, and up to most further lines; all if most is negative.
func (v Verdict) lines(most int) []string {
	const longestMessage = 300
	describe := func(problem syntax.Error) string {
		return fmt.Sprintf("%s:%d:%d: %s", v.Path, problem.Line, problem.Column, text.Shorten(problem.Message, longestMessage))
	}
	head, further := v.Status+" "+v.Path, v.Errors
	if len(v.Errors) > 0 {
		head, further = v.Status+" "+describe(v.Errors[0]), v.Errors[1:]
	}
	if v.TypeChecker != "" && v.TypesUnchecked == "" && len(v.TypeErrors) == 0 {
		head += fmt.Sprintf(" (%s; no type errors by %s)", v.Checker, v.TypeChecker)
	} else if v.Checker != "" {
		head += " (" + v.Checker + ")"
	}
	if v.Reason != "" {
		head += ": " + strings.TrimPrefix(v.Reason, v.Path+": ")
	}
	lines := []string{head}
	if v.TypesUnchecked != "" {
		lines = append(lines, "  types not checked: "+text.Shorten(v.TypesUnchecked, longestMessage))
	}
	for _, problem := range further {
		lines = append(lines, "  "+describe(problem))
	}
	for _, problem := range v.Advice {
		lines = append(lines, "  advice: "+describe(problem))
	}
	for _, problem := range v.TypeErrors {
		lines = append(lines, fmt.Sprintf("  advice (%s): %s", v.TypeChecker, describe(problem)))
	}
	if more := len(lines) - 1 - most; most >= 0 && more > 0 {
		return append(lines[:most+1], fmt.Sprintf("  … %d more: %s", more, next.Validate.With("file_path", v.Path)))
	}
	return lines
}
