package verify

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/text"
	"pith/internal/change/typecheck"
	"pith/internal/change/validate"
)

// What may be said of the syntax, the types or the tests.
const (
	OK         = "ok"
	Fail       = "FAIL"
	Partly     = "partly checked"
	NotChecked = "not checked"
	NotRun     = "not run"
)

// Result is all that was found of a change.
type Result struct {
	// Verdict is the reply's first line, and Status its three parts.
	Verdict string `json:"verdict"`
	Status  struct {
		Syntax string `json:"syntax"`
		Types  string `json:"types"`
		Tests  string `json:"tests"`
	} `json:"status"`
	// Files has the syntax of each file, in the order asked.
	Files []validate.Verdict `json:"files"`
	// Against says in words what the Changed files were compared with.
	Against string `json:"against,omitempty"`
	Changed int    `json:"changed,omitempty"`
	// Withheld counts the changed files that are excluded or secret, and Unchecked those past the limit.
	Withheld  int             `json:"withheld,omitempty"`
	Unchecked int             `json:"unchecked,omitempty"`
	Checkers  []typecheck.Run `json:"checkers,omitempty"`
	// Untyped is the changed code that no type checker is known for, if any other was checked.
	Untyped []string `json:"untyped,omitempty"`
	Tests   *Tests   `json:"tests,omitempty"`

	named, advisory bool
	// quoted has a line of source, or "", for each of the checkers' errors.
	quoted []string
}

func (c *check) conclude() {
	var syntaxDetail, typesDetail, testsDetail string
	c.Status.Syntax, syntaxDetail = c.syntaxStatus()
	c.Status.Types, typesDetail = c.typesStatus()
	c.Status.Tests, testsDetail = c.testsStatus()
	types := "types " + c.Status.Types + typesDetail
	if c.advisory && c.Status.Types == Fail {
		types = "types have advice" + typesDetail
	}
	c.Verdict = fmt.Sprintf("syntax %s%s; %s; tests %s%s", c.Status.Syntax, syntaxDetail, types, c.Status.Tests, testsDetail)
	if !c.named && c.Changed+c.Withheld == 0 {
		c.Verdict = "nothing checked: no file has changed " + c.Against
	}
}

func count(n int) string { return fmt.Sprintf(" (%d)", n) }

func (c *check) syntaxStatus() (status, detail string) {
	counts, open := map[string]int{}, c.Withheld+c.Unchecked
	for _, verdict := range c.Result.Files {
		if counts[verdict.Status]++; verdict.Status == validate.Skipped && (!verdict.HasNoSyntax() || c.isProgram(verdict.Path)) {
			open++
		}
	}
	switch {
	case counts[validate.Fail] > 0:
		return Fail, count(counts[validate.Fail])
	case counts[validate.Pass] == 0:
		return NotChecked, ""
	case open > 0:
		return Partly, ""
	}
	return OK, ""
}

// untyped is the changed code that no type checker is known for.
func (c *check) untyped() (paths []string) {
	for _, verdict := range c.Result.Files {
		if c.isProgram(verdict.Path) && verdict.TypeChecker == "" && verdict.Status != validate.Fail {
			paths = append(paths, verdict.Path)
		}
	}
	return paths
}

func (c *check) typesStatus() (status, detail string) {
	errors, older, ran, full := 0, 0, 0, 0
	for _, run := range c.Checkers {
		errors, older = errors+len(run.Errors), older+len(run.Older)
		// A syntax error keeps a checker from the types, whatever it then says.
		if !run.Ran || len(run.Files) > 0 && len(run.Unread) >= len(run.Files) || slices.ContainsFunc(c.Result.Files, func(v validate.Verdict) bool {
			return v.Status == validate.Fail && slices.Contains(run.Files, v.Path)
		}) {
			continue
		}
		if ran++; run.Gap == "" {
			full++
		}
	}
	if c.Untyped = c.untyped(); ran == 0 {
		c.Untyped = nil
	}
	if older > 0 {
		detail = " (apart from " + text.Plural(older, "older error") + ")"
	}
	switch {
	case errors > 0:
		return Fail, count(errors)
	case ran == 0:
		return NotChecked, ""
	case full < len(c.Checkers) || len(c.Untyped)+c.Withheld > 0:
		return Partly, ""
	}
	return OK, detail
}

func (c *check) testsStatus() (status, detail string) {
	tests := c.Result.Tests
	if tests == nil {
		return NotRun, ""
	}
	counts, suites := map[string]int{}, 0
	for _, run := range tests.Runs {
		if counts[run.Status]++; run.Status == Fail && run.Failed > 0 {
			return Fail, count(run.Failed)
		} else if run.IsSuite && run.Status == OK {
			suites++
		}
	}
	switch {
	case counts[Fail] > 0:
		return Fail, ""
	case counts[OK] == 0:
		return NotRun, ""
	case suites > 0 && suites == len(tests.All) && !slices.ContainsFunc(tests.Gaps, func(gap string) bool { return strings.HasPrefix(gap, noRunnerFor) }):
		return OK, " (all)"
	case counts[NotRun] > 0 || len(tests.Gaps) > 0:
		return "partly run", ""
	}
	return OK, " (those that reach the change)"
}
