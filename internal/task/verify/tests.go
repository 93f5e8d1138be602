package verify

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/find/callgraph"
	"pith/internal/find/changes"
	"pith/internal/find/imports"
	"pith/internal/find/testcmd"
)

// Tests is the tests that reach a change, and what came of running them.
type Tests struct {
	// Reaching is nearest first.
	Reaching []Test   `json:"reaching"`
	Commands []string `json:"commands,omitempty"`
	// Gaps say why the graph cannot tell, and All is the commands for the whole suite.
	Gaps []string `json:"gaps,omitempty"`
	All  []string `json:"all,omitempty"`
	// NotRun says why tests that were asked for did not run, or not all.
	NotRun string    `json:"not_run,omitempty"`
	Runs   []TestRun `json:"runs,omitempty"`
}

// Test is a test, or with no Name all those of a file.
type Test struct {
	Path string `json:"path"`
	Name string `json:"name,omitempty"`
	Line int    `json:"line,omitempty"`
	// Distance counts the calls between the test and the change.
	Distance int `json:"distance"`
}

// The work that finding tests may take: little to list them, as every call does, and more to run them.
const listingWork, runningWork = 5 * callgraph.Glance, callgraph.Thorough

// mostTargets is how many changed symbols are followed. A larger change needs all the tests anyway.
const mostTargets = 300

// mostSelectors is how many tests a command names. One that is shown must be short.
const mostSelectorsShown, mostSelectorsRun = 12, 150

const noRunnerFor = "no runner is known for "

// unread matches the files of editors, agents and git, which no test reads.
var unread = regexp.MustCompile(`(?i)(?:^|/)(?:\.git\w+|\.pith[\w.]*|\.mcp\.json|opencode\.jsonc?|licen[cs]e[\w.-]*|\.(?:github|vscode|idea|zed|claude|cursor|gemini|codex)/.*)$`)

func (c *check) checkTests(ctx context.Context) error {
	files := slices.DeleteFunc(slices.Clone(c.changed), func(file changes.File) bool {
		isProse := source.RoleOf(file.Path) == source.Prose && !strings.HasPrefix(path.Base(file.Path), "requirements") && path.Base(file.Path) != "CMakeLists.txt"
		return isProse || unread.MatchString(file.Path) || file.Change == "" && !c.Request.Tests
	})
	if len(files) == 0 && c.Withheld == 0 {
		return nil
	}
	view, err := c.View(ctx)
	if err != nil {
		return err
	}
	graph, err := c.Graph(ctx)
	if err != nil {
		return err
	}
	tests := &Tests{Reaching: []Test{}}
	var targets []callgraph.Node
	for _, file := range files {
		nodes, gap := c.targetsIn(view, graph, file, mostTargets-len(targets))
		if targets = append(targets, nodes...); gap != "" {
			tests.Gaps = append(tests.Gaps, gap)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	work := listingWork
	if c.Request.Tests {
		work = runningWork
	}
	reach := graph.Tests(targets, work)
	for _, test := range reach.Tests {
		found := Test{Path: test.File.Path, Distance: test.Depth}
		if test.Symbol != nil {
			found.Name, found.Line = test.Qualified, test.Symbol.Line
		}
		tests.Reaching = append(tests.Reaching, found)
	}
	commands, unknown := testcmd.For(view, reach.Tests, mostSelectorsShown)
	tests.Commands, tests.Gaps = c.spell(commands), append(tests.Gaps, reach.Gaps...)
	if len(unknown) > 0 {
		tests.Gaps = append(tests.Gaps, noRunnerFor+unknown[0])
	}
	if reach.Hidden+c.Withheld > 0 {
		tests.Gaps = append(tests.Gaps, "excluded files hold changes or tests")
	}
	var suites []testcmd.Command
	if len(tests.Gaps) > 0 || len(reach.Tests) == 0 {
		suites = suitesFor(view, files)
		tests.All = c.spell(suites)
	}
	if c.Result.Tests = tests; c.Request.Tests {
		return c.runTests(ctx, view, reach.Tests, suites)
	}
	return nil
}

// targetsIn gives the changed symbols of a file, or else why the graph cannot follow its change.
func (c *check) targetsIn(view *source.View, graph *callgraph.Graph, file changes.File, most int) (targets []callgraph.Node, gap string) {
	tooMany := fmt.Sprintf("%s takes the change past %d symbols", file.Path, mostTargets)
	switch {
	case file.Change == git.Deleted:
		return nil, file.Path + " was deleted"
	case !c.isProgram(file.Path):
		return nil, file.Path + " is not code"
	case isSetUp.MatchString(file.Path):
		return nil, file.Path + " may be loaded for any test"
	case len(file.Symbols) > most || most <= 0:
		return nil, tooMany
	}
	whole, found := graph.At(file.Path, 1)
	if !found {
		return nil, file.Path + " could not be read"
	}
	whole = callgraph.Node{File: whole.File}
	outline, changed := whole.File.Outline, file.Symbols
	if len(changed) == 0 || file.From != "" {
		changed = []changes.Symbol{{}, {Name: "*", Change: git.Added, End: whole.File.Lines.Count()}}
	}
	for _, change := range changed {
		if change.Name == "" && len(changed) > 1 && onlyImports(outline, change) {
			continue
		}
		if change.Name == "" {
			targets = append(targets, whole)
		} else if change.Change == git.Deleted || change.OldName != "" {
			users, complete := usersOfRemoved(view, graph, whole, cmp.Or(change.OldName, change.Name))
			if targets = append(targets, users...); !complete {
				gap = cmp.Or(change.OldName, change.Name) + " is gone, and its name does not tell what used it"
			}
		}
		for i, symbol := range outline.Symbols {
			if len(targets) > most {
				return targets[:most], tooMany
			}
			isInside := change.Change == git.Added && change.Start <= symbol.Start && symbol.End <= change.End
			if change.Change != git.Deleted && (isInside || symbol.Qualified == change.Name && symbol.Start == change.Start) {
				if node, found := graph.Node(file.Path, &outline.Symbols[i]); found {
					targets = append(targets, node)
				} else {
					targets = append(targets, whole)
				}
			}
		}
	}
	return targets, gap
}

// usersOfRemoved goes by the bare name, since no use leads to a symbol that is gone.
// A member may also have been called by the language, or through its interface.
func usersOfRemoved(view *source.View, graph *callgraph.Graph, file callgraph.Node, qualified string) (users []callgraph.Node, complete bool) {
	const mostFiles = 50
	name := qualified[strings.LastIndexByte(qualified, '.')+1:]
	paths := slices.DeleteFunc(slices.Clone(view.FilesWith(name)), func(other string) bool {
		return imports.Family(view.Language(other)) != file.File.Family
	})
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	for _, other := range paths[:min(len(paths), mostFiles)] {
		top, found := graph.At(other, 1)
		if !found {
			continue
		}
		for _, at := range word.FindAllIndex(syntax.Mask(top.File.Outline.Language, top.File.Text), mostTargets+1-len(users)) {
			user, _ := graph.At(other, top.File.Lines.At(at[0]))
			users = append(users, user)
		}
	}
	return users, len(paths) <= mostFiles && len(users) <= mostTargets && (len(users) > 0 || name == qualified && name != "init")
}

// isSetUp matches code that a runner or a build loads by its name.
var isSetUp = regexp.MustCompile(`(?:^|/)(?:conftest\.py|setup\.py|build\.rs|[\w.-]+\.(?:config|setup)\.[cm]?[jt]s|setup[-_]?[tT]ests\.[jt]sx?|(?:spec|test|rails)_helper\.rb|[\w.]+\.gradle(?:\.kts)?)$`)

// onlyImports reports imports that only came or only went, with the code that uses them.
func onlyImports(outline *syntax.Outline, change changes.Symbol) bool {
	diff := "\n" + change.Diff
	return len(outline.Imports) > 0 && change.End > 0 && change.End <= outline.Imports[len(outline.Imports)-1].Line+1 &&
		strings.Contains(diff, "\n+") != strings.Contains(diff, "\n-")
}

// suitesFor gives the commands for all the tests around some files. A file that
// is not code takes those of the nearest folder that has any.
func suitesFor(view *source.View, files []changes.File) (suites []testcmd.Command) {
	seen := map[string]bool{}
	add := func(file string) bool {
		suite, known := testcmd.All(view, file)
		if known && !slices.Contains(suites, suite) {
			suites = append(suites, suite)
		}
		return known
	}
	for _, file := range files {
		folder := path.Dir(file.Path)
		if key := folder + "/" + path.Ext(file.Path); seen[key] {
			continue
		} else if seen[key] = true; syntax.IsProgram(view.Language(file.Path)) && add(file.Path) {
			continue
		}
		for found := false; !found; folder = path.Dir(folder) {
			kinds := map[string]bool{}
			for _, other := range view.Paths() {
				isUnder := folder == "." || strings.HasPrefix(other, folder+"/")
				if extension := path.Ext(other); isUnder && !kinds[extension] && (extension == ".rs" || source.IsTest(path.Base(other))) && !strings.Contains(other, "testdata/") {
					kinds[extension], found = true, add(other) || found
				}
			}
			found = found || folder == "."
		}
	}
	return suites
}
