package callgraph

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/find/binding"
)

// Test is a test that reaches a symbol. One with no Symbol stands for all the tests of its file.
type Test struct {
	Node
	// Depth counts the hops to the symbol: 1 for a test that names it, and 0 for one that is it.
	Depth int
	// Certain says that every hop is.
	Certain bool
	// Line is where the test takes its first hop, and Via the name of what it uses there, if that is not the symbol.
	Line int
	Via  string
}

// Reach is the tests that lead to some symbols.
type Reach struct {
	// Tests are nearest first, and then the certain first.
	Tests []Test
	// Hidden counts the tests in hidden files.
	Hidden int
	// Gaps say why other tests may reach the symbols too. With none, the search was complete.
	Gaps []string
	// RanOut says that the work did, which is among the gaps.
	RanOut bool
}

// Complete reports whether every trail was followed to its end.
func (r Reach) Complete() bool { return len(r.Gaps) == 0 }

const maxGaps = 5

var (
	testName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[tT]est|Example|Fuzz)`) })
	testMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(@|#?\[)(?:\w+(?:\.|::))*\w*(?:test|testmethod|test_?case|fact|theory)(?:$|[^\w.])`)
	})
)

// IsTest reports whether a runner takes a node for a test: by its kind, its name or its annotation.
func IsTest(n Node) bool {
	switch {
	case n.Symbol == nil || !decl.IsCallable(n.Kind):
		return false
	case decl.IsTitled(n.Kind):
		return true
	}
	inTests := source.IsTest(n.File.Path)
	if mark := testMark().FindSubmatch(n.File.Text[n.StartByte:max(n.StartByte, n.Offset())]); mark != nil && (inTests || string(mark[1]) == "#[") {
		return true
	}
	return inTests && !n.IsLocal() && n.Name != "TestMain" && testName().MatchString(n.Name) && (n.File.Family != "go" || !n.IsMember() && n.Name[0] != 't')
}

// Tests walks from some nodes to their users, and to theirs, until it comes to tests. A node with no
// Symbol is code that runs when its file is imported. Where the language or a library calls a
// symbol, the walk goes on from its type or its file, as possible.
func (g *Graph) Tests(targets []Node, limit Work) Reach {
	return g.TestsBeyond(targets, nil, limit)
}

// TestsBeyond is Tests for targets whose users are known already, unless those are nil.
func (g *Graph) TestsBeyond(targets []Node, users []Edge, limit Work) Reach {
	w := testWalk{meter: g.meter(limit), seen: map[id]bool{}, knowsUsers: users != nil, hasUsers: len(users) > 0}
	for _, target := range targets {
		w.visit(Test{Node: target, Certain: true})
	}
	for _, user := range users {
		if mayRun(user) {
			w.first = append(w.first, Test{Node: user.From, Depth: 1, Certain: user.Certain, Line: user.Line})
		}
	}
	// Each level has its certain steps first, so that a node takes the surest way to it.
	for len(w.queue)+len(w.first) > 0 {
		level, steps := w.queue, w.first
		w.queue, w.first = nil, nil
		for _, from := range level {
			steps = append(steps, w.stepsFrom(from)...)
		}
		slices.SortStableFunc(steps, nearer)
		for _, step := range steps {
			w.visit(step)
		}
	}
	if w.RanOut = w.ranOut; w.RanOut {
		w.Gaps = append(w.Gaps, "the search stopped at its limit")
	}
	slices.SortStableFunc(w.Tests, func(a, b Test) int {
		return cmp.Or(nearer(a, b), cmp.Compare(a.File.Path, b.File.Path), a.Line-b.Line)
	})
	return w.Reach
}

func nearer(a, b Test) int {
	rank := func(t Test) int {
		if t.Certain {
			return 2 * t.Depth
		}
		return 2*t.Depth + 1
	}
	return rank(a) - rank(b)
}

type testWalk struct {
	*meter
	Reach
	queue []Test
	seen  map[id]bool
	// first is the steps from the targets, if their users were given.
	first                []Test
	knowsUsers, hasUsers bool
}

func (w *testWalk) visit(step Test) {
	step.Node = w.testAround(step.Node)
	if w.seen[idOf(step.Node)] {
		return
	}
	w.seen[idOf(step.Node)] = true
	isWholeFile := step.Symbol == nil && w.holdsTests(step.Node)
	switch {
	case step.Symbol != nil && strings.HasSuffix(step.File.Path, "_test.go") && strings.HasPrefix(step.Qualified, "Benchmark") && decl.IsCallable(step.Kind):
		// go test runs none unless it is asked to.
	case !isWholeFile && !IsTest(step.Node):
		w.queue = append(w.queue, step)
	case w.isHidden(step.Node):
		w.Hidden++
	default:
		w.Tests = append(w.Tests, step)
	}
}

// testAround gives the innermost test that holds a node, or else the node.
func (w *testWalk) testAround(n Node) Node {
	if n.Symbol != nil && !IsTest(n) {
		for _, outer := range n.File.Enclosing(n.StartByte) {
			if decl.IsCallable(outer.Kind) && IsTest(Node{File: n.File, Symbol: outer}) {
				return w.resolver.DefinitionOf(n.File, outer)
			}
		}
	}
	return n
}

func (w *testWalk) holdsTests(n Node) bool {
	if !source.IsTest(n.File.Path) {
		return false
	}
	for i := range n.File.Outline.Symbols {
		if IsTest(Node{File: n.File, Symbol: &n.File.Outline.Symbols[i]}) {
			return true
		}
	}
	// A script of bare assertions is a test by its name alone.
	name := path.Base(n.File.Path)
	return source.IsTest(name) && !strings.HasPrefix(name, "conftest.")
}

func (w *testWalk) stepsFrom(from Test) (steps []Test) {
	step := func(to Node, line int, certain bool) {
		next := Test{Node: to, Depth: from.Depth + 1, Certain: from.Certain && certain, Line: line}
		if from.Depth > 0 && !w.isHidden(from.Node) {
			next.Via = Name(from.Node)
		}
		steps = append(steps, next)
	}
	if from.Symbol == nil {
		for _, user := range w.importers(from.Node) {
			step(user, 1, false)
		}
		return steps
	}
	var edges []Edge
	if from.Depth > 0 || !w.knowsUsers {
		edges = w.callers(from.Node)
	}
	for _, edge := range edges {
		if mayRun(edge) {
			step(edge.From, edge.Line, edge.Certain)
		}
	}
	if outer, isFound := w.standIn(from.Node, len(steps) > 0 || from.Depth == 0 && w.hasUsers); isFound {
		step(outer, from.Node.Line, false)
	}
	return steps
}

// mayRun is false for an import, and for what only has the compiler check a type, outside any symbol.
func mayRun(e Edge) bool {
	if e.From.Symbol != nil || source.IsTest(e.From.File.Path) {
		return !onlyNames(e)
	}
	dialect := syntax.Dialect(e.From.File.Outline.Language)
	return !onlyNames(e) && e.Role != facts.AsType && (e.Role == facts.Call || dialect == nil || dialect.Sharing != facts.ByFolder)
}

// standIn gives what a node is reached through where its name does not stand.
func (w *testWalk) standIn(n Node, isNamed bool) (Node, bool) {
	for _, outer := range n.File.Enclosing(n.StartByte) {
		if outer != n.Symbol && decl.IsCallable(outer.Kind) {
			return w.resolver.DefinitionOf(n.File, outer), true
		}
	}
	if w.left() <= 0 {
		w.ranOut = true
		return Node{}, false
	}
	reason, isFixed := w.resolver.OutsideUse(n)
	isMarked := n.IsBound() && n.Binding().Marks != 0
	switch owner, isMember := w.resolver.Owner(n); {
	case source.IsTest(n.File.Path) && (reason != "" || !isNamed) && (decl.IsCallable(n.Kind) || decl.HasMembers(n.Kind)):
		return Node{File: n.File}, true // a set-up method, a fixture or a class of tests
	case reason == "", n.Binding().Kind == facts.Constructor, isNamed && !isFixed && !isMarked && !decl.IsCallable(n.Kind):
		return Node{}, false
	case isMember:
		return owner, true
	}
	if !w.isHidden(n) {
		w.gap(fmt.Sprintf("%s (%s:%d): %s", n.Qualified, n.File.Path, n.Line, reason))
	} else {
		w.gap("a library may use a symbol in an excluded file")
	}
	return Node{File: n.File}, true
}

// importers gives the files whose loading runs a file's own code.
func (w *testWalk) importers(n Node) (users []Node) {
	var paths []string
	w.within(func() error {
		price := len(w.resolver.View.Index.Paths()) / filesPerSkim
		if price > w.left() {
			return binding.ErrLimit
		}
		for _, importer := range w.resolver.Imports.Importers(n.File.Path) {
			paths = append(paths, importer.Path)
		}
		if dialect := syntax.Dialect(n.File.Outline.Language); dialect != nil && dialect.Sharing == facts.ByFolder {
			for _, other := range w.resolver.View.Index.Paths() {
				if path.Dir(other) == path.Dir(n.File.Path) && path.Ext(other) == path.Ext(n.File.Path) && source.IsTest(other) {
					paths = append(paths, other)
				}
			}
		}
		if w.words += len(paths) + price; w.left() < 0 {
			paths, w.ranOut = nil, true
		}
		return w.resolver.Preload(paths)
	})
	if len(paths) == 0 && !w.ranOut && source.IsTest(n.File.Path) && !w.isHidden(n) {
		w.gap(n.File.Path + " may be loaded for any test")
	}
	for _, user := range paths {
		if file := w.resolver.File(user); file != nil {
			users = append(users, Node{File: file})
		}
	}
	return users
}

// filesPerSkim is how many files' imports are looked through for the price of one search.
const filesPerSkim = 10

func (w *testWalk) gap(reason string) {
	if len(w.Gaps) < maxGaps && !slices.Contains(w.Gaps, reason) {
		w.Gaps = append(w.Gaps, reason)
	}
}
