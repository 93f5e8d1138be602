package impact

import (
	"context"
	"slices"

	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/find/callgraph"
	"pith/internal/find/references"
	"pith/internal/find/testcmd"
)

const (
	// testWork bounds the search for tests, which is only a part of the answer.
	testWork callgraph.Work = 400
	// In a project of over largeProject files, few of a caller's files were parsed before, so each step costs more.
	largeProject                 = 5000
	largeTestWork callgraph.Work = 100
	// maxNamedTests is the most tests that one command names.
	maxNamedTests = 12
)

// Test is a test that leads to the target. One with no Name is a whole file.
type Test struct {
	Path string `json:"path"`
	// Line is where it takes its first hop, and Via what it uses there, if that is not the target.
	Line    int    `json:"line"`
	Name    string `json:"name,omitempty"`
	Depth   int    `json:"depth"`
	Via     string `json:"via,omitempty"`
	Certain bool   `json:"certain"`
}

// addTests goes on from the references to the tests that reach them, and gives the notes on that.
func (a *analyzer) addTests(ctx context.Context) (notes []string) {
	users, targets := []callgraph.Edge{}, a.found.Definitions
	for _, file := range a.found.Files {
		for _, r := range file.References {
			if r.IsUse() {
				users = append(users, callgraph.Edge{From: a.found.Resolver.Around(file.File, r.Start), Line: r.Line, Role: r.Role, Certain: r.Kind == references.Certain && !r.Related})
			}
		}
	}
	work := testWork
	if len(a.view.Index.Paths()) > largeProject {
		work = largeTestWork
	}
	reach := callgraph.New(ctx, a.found.Resolver).TestsBeyond(targets, users, work)
	a.reached, a.TestsComplete = reach.Tests, reach.Complete()
	for _, test := range reach.Tests {
		listed := Test{Path: test.File.Path, Line: test.Line, Depth: test.Depth, Via: test.Via, Certain: test.Certain}
		if test.Symbol != nil {
			listed.Name = test.Qualified
		}
		a.Reaching = append(a.Reaching, listed)
	}
	// A file of tests that only imports the target, or uses it in no test that is known, still breaks without it.
	for _, file := range a.Tests {
		if !slices.ContainsFunc(a.reached, func(test callgraph.Test) bool { return test.File.Path == file.Path }) {
			a.reached = append(a.reached, callgraph.Test{Node: callgraph.Node{File: a.found.Resolver.File(file.Path)}})
		}
	}
	a.TestCommands = TestCommands(a.view, a.Report)
	if reach.RanOut {
		notes = append(notes, "more tests may reach it: only its nearest callers were followed")
	} else if !reach.Complete() && a.Risk != Unknown {
		notes = append(notes, "more tests may reach it through "+reach.Gaps[0])
	}
	if reach.Hidden > 0 && a.Hidden == 0 {
		notes = append(notes, text.Plural(reach.Hidden, "test")+" in excluded files not shown")
	}
	return notes
}

// TestCommands gives those that run the tests of some reports. Where the tests are many, their files are run whole.
func TestCommands(view *source.View, reports ...*Report) (lines []string) {
	var tests []callgraph.Test
	for _, report := range reports {
		tests = append(tests, report.reached...)
	}
	if len(tests) > 3*maxNamedTests {
		for i := range tests {
			tests[i].Symbol = nil
		}
	}
	commands, _ := testcmd.For(view, tests, maxNamedTests) // a test with no known runner is still listed
	for _, command := range commands {
		lines = append(lines, command.String())
	}
	return lines
}
