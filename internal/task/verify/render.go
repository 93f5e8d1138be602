package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/change/validate"
)

const raise = "raise max_tokens"

// Render prints the verdict, then what failed, then what was left unchecked, and last the tests to run.
func (r *Result) Render(page *budget.Page) {
	page.Must(r.Verdict)
	if !r.named && r.Changed+r.Withheld == 0 {
		page.Must("for a branch's commits: " + next.Validate.With("base", next.Verbatim("BRANCH")).String())
		return
	}
	var parts []func(*budget.Page)
	for _, items := range [][]string{r.syntaxItems(), r.typeErrors(), r.testFailures(), r.coverage(), r.testsToRun()} {
		if len(items) > 0 {
			parts = append(parts, func(page *budget.Page) {
				page.List(len(items), func(i int) string { return items[i] }, budget.More(len(items), raise))
			})
		}
	}
	page.Share(parts...)
}

// syntaxItems has the failures first, so that a small budget cuts passes. Of
// files that were not named, a pass is no news.
func (r *Result) syntaxItems() (items []string) {
	rank := map[string]int{validate.Fail: 0, validate.Skipped: 1, validate.Pass: 2}
	verdicts := slices.SortedStableFunc(slices.Values(r.Files), func(a, b validate.Verdict) int { return rank[a.Status] - rank[b.Status] })
	for _, verdict := range verdicts {
		remark := ""
		switch {
		case !r.named && (verdict.Status == validate.Pass || verdict.HasNoSyntax()):
			continue
		case verdict.Status != validate.Pass:
		case len(verdict.TypeErrors) > 0 && !r.advisory:
			continue
		case verdict.TypeChecker != "" && verdict.TypesUnchecked == "" && r.Status.Types != NotChecked && len(verdict.TypeErrors) == 0:
			remark = "; no type errors by " + verdict.TypeChecker
		default:
			remark = "; syntax only"
		}
		const mostPerFile = 5
		if len(verdicts) == 1 {
			return verdict.Lines(remark, -1)
		}
		items = append(items, strings.Join(verdict.Lines(remark, mostPerFile), "\n"))
	}
	return items
}

func (r *Result) typeErrors() (items []string) {
	for _, run := range r.Checkers {
		for _, problem := range run.Errors {
			item := validate.Describe(problem.Path, problem.Error)
			if problem.Path == "" {
				item = "an error in an excluded file"
			}
			if r.advisory {
				item = fmt.Sprintf("  advice (%s): %s", run.Checker, item)
			} else if item = "FAIL " + item; r.quoted[len(items)] != "" {
				item += "\n  " + r.quoted[len(items)]
			}
			items = append(items, item)
		}
	}
	return items
}

func (r *Result) testFailures() (items []string) {
	if r.Tests == nil {
		return nil
	}
	for _, run := range r.Tests.Runs {
		for _, failure := range run.Failures {
			item := "FAIL " + failure.ID + indented(failure.Message)
			// Tests that fail at one place need its source once.
			if place := fmt.Sprintf("\n  at %s:%d", failure.Path, failure.Line); failure.Path != "" {
				if item += place; !slices.ContainsFunc(items, func(earlier string) bool { return strings.Contains(earlier, place+"\n") }) {
					item += indented(failure.Source)
				}
			}
			if failure.Rerun != "" {
				item += "\n  rerun: " + failure.Rerun
			}
			items = append(items, item)
		}
		if more := run.Failed - len(run.Failures); more > 0 {
			items = append(items, fmt.Sprintf("… %d more failed; to see them: %s", more, inShell(run.Command)))
		}
		if run.Status != OK && run.Failed == 0 {
			items = append(append(items, run.Status+": "+text.Shorten(run.Command, longestCommand)), strings.Split(run.Output, "\n")...)
		}
	}
	return items
}

// longestCommand is the length past which a command that has run is cut.
const longestCommand = 160

func indented(lines string) string {
	if lines == "" {
		return ""
	}
	return "\n  " + strings.ReplaceAll(lines, "\n", "\n  ")
}

func inShell(command string) string { return next.Shell.With("cmd", command).String() }

// coverage says what was checked by what, and what was not.
func (r *Result) coverage() (items []string) {
	var checkers, plain []string
	for _, run := range r.Checkers {
		if run.Ran && !slices.Contains(checkers, run.Checker) {
			checkers = append(checkers, run.Checker)
		}
		if run.Gap != "" {
			item := "types not checked: " + run.Gap
			if run.Command != "" && !run.Ran {
				item += "; by hand: " + inShell(run.Command)
			}
			items = append(items, item)
		}
		if len(run.Older) > 0 {
			var places []string
			for _, problem := range run.Older {
				places = append(places, cmp.Or(problem.Path, "excluded files"))
			}
			items = append(items, fmt.Sprintf("%s, not from this change, in %s", text.Plural(len(run.Older), "older error"), text.SomeOf(slices.Compact(places), 3)))
		}
		if run.Note != "" {
			items = append(items, run.Note)
		}
	}
	if len(r.Untyped) > 0 {
		items = append(items, "no type checker for "+text.SomeOf(r.Untyped, 3))
	}
	if r.named {
		return items
	}
	summary := text.Plural(r.Changed, "file") + " changed " + r.Against
	if len(checkers) > 0 {
		summary += "; types by " + strings.Join(checkers, ", ")
	}
	for _, verdict := range r.Files {
		if verdict.HasNoSyntax() {
			plain = append(plain, verdict.Path)
		}
	}
	if len(plain) > 0 {
		summary += "; no checker for " + text.SomeOf(plain, 3)
	}
	if r.Withheld > 0 {
		items = append(items, "not checked: "+text.Plural(r.Withheld, "excluded or secret file"))
	}
	if r.Unchecked > 0 {
		items = append(items, fmt.Sprintf("syntax not checked: %s past the limit of %d", text.Plural(r.Unchecked, "file"), validate.MaxFiles))
	}
	return append(items, summary)
}

func (r *Result) testsToRun() (items []string) {
	const mostFiles, mostNames, mostCommands = 6, 5, 3
	tests := r.Tests
	if tests == nil {
		return nil
	}
	if tests.NotRun != "" && len(tests.Runs) == 0 {
		items = append(items, "tests not run: "+tests.NotRun)
	} else if tests.NotRun != "" {
		items = append(items, "more tests were not run: "+tests.NotRun)
	}
	for _, run := range tests.Runs {
		if run.Status == OK {
			items = append(items, fmt.Sprintf("passed in %v: %s", (time.Duration(run.DurationMS)*time.Millisecond).Round(100*time.Millisecond), text.Shorten(run.Command, longestCommand)))
		}
	}
	if len(tests.Runs) > 0 {
		return items
	}
	if len(tests.Gaps) > 0 {
		items = append(items, "run all tests, as the graph cannot tell which: "+text.SomeOf(tests.Gaps, 2))
	} else if len(tests.Reaching) == 0 {
		items = append(items, "no test was found to reach the change")
	}
	if len(tests.All) > 0 {
		items = append(items, "  all: "+strings.Join(tests.All, " && "))
	}
	if len(tests.Reaching) == 0 {
		return items
	}
	items = append(items, fmt.Sprintf("tests that reach the change, nearest first (%s runs them):", next.Validate.With("tests", true)))
	var files []string
	names := map[string][]string{}
	for _, test := range tests.Reaching {
		if names[test.Path] == nil {
			files = append(files, test.Path)
		}
		names[test.Path] = append(names[test.Path], cmp.Or(test.Name, "(the whole file)"))
	}
	for _, file := range files[:min(len(files), mostFiles)] {
		items = append(items, "  "+file+": "+text.SomeOf(names[file], mostNames))
	}
	if len(files) > mostFiles {
		items = append(items, "  … and in "+text.Plural(len(files)-mostFiles, "more file"))
	}
	for _, command := range tests.Commands[:min(len(tests.Commands), mostCommands)] {
		items = append(items, "  run: "+command)
	}
	if more := len(tests.Commands) - mostCommands; more > 0 {
		items = append(items, "  … and "+text.Plural(more, "more command"))
	}
	return items
}
