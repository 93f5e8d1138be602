package overview

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pith/internal/base/budget"
	"pith/internal/base/config"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
	"pith/internal/find/imports"
	"pith/internal/testkit"
)

type project struct {
	t       *testing.T
	view    *source.View
	builder *Builder
}

func open(t *testing.T, root string) project {
	files, err := workspace.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	indexed, parser := index.Open(files, t.TempDir(), false), syntax.NewParser("")
	t.Cleanup(func() { parser.Close(); _ = indexed.Close(); _ = files.Close() })
	snapshot, err := indexed.Snapshot(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return project{t, source.NewView(source.NewFiles(files, parser, source.Overlays{}), snapshot), NewBuilder(new(imports.Cache))}
}

func (p project) overview(request Request, asked config.TreeSettings) *Overview {
	p.t.Helper()
	var err error
	if request.Scope, err = NewCoverage(asked); err != nil {
		p.t.Fatal(err)
	}
	overview, err := p.builder.Overview(p.t.Context(), p.view, request)
	if err != nil {
		p.t.Fatal(err)
	}
	return overview
}

// sprawl is wide in one place, deep in another, and has text that costs many tokens.
func sprawl() map[string]string {
	files := map[string]string{
		"深/度/很/长/的/名/字.go":                     "// Package 字 " + strings.Repeat("说明", 300) + "\npackage 字\n",
		strings.Repeat("nested/", 30) + "x.go": "package x\nfunc " + strings.Repeat("Long", 200) + "() {}\n",
		"big/big.go":                           "package big\n",
	}
	for i := range 150 {
		files[fmt.Sprintf("flat/file%03d.go", i)] = fmt.Sprintf("package flat\n// F%d does a thing.\nfunc F%[1]d() {}\n", i)
		files[fmt.Sprintf("wide/p%03d/p.go", i)] = "// Package p is one of many.\npackage p\n"
		files["big/big.go"] += fmt.Sprintf("// G%d does another thing.\nfunc G%[1]d() {}\n", i)
	}
	return files
}

func TestAnyBudgetFrom300IsKeptAndCountedExactly(t *testing.T) {
	p := open(t, testkit.Tree(t, sprawl()))
	testkit.Property(t, func(t *rapid.T) {
		request := Request{
			MaxTokens: rapid.IntRange(300, 3000).Draw(t, "budget"),
			Path:      rapid.SampledFrom([]string{"", "flat", "wide", "nested", "深", "big/big.go"}).Draw(t, "path"),
		}
		got := p.overview(request, config.TreeSettings{
			Template:  rapid.SampledFrom([]string{"plain", "hugo", "jinja"}).Draw(t, "template"),
			Reasoning: rapid.SampledFrom([]string{"high", "medium", "low"}).Draw(t, "reasoning"),
		})
		tokens := budget.Count(got.Text)
		if tokens > request.MaxTokens || tokens != got.Tokens || !strings.Contains(got.Text, fmt.Sprintf("\n%d tokens\n", tokens)) {
			t.Fatalf("%d tokens:\n%s", tokens, got.Text)
		}
		if !slices.ContainsFunc(got.Rows, func(row Row) bool { return row.Kind != "fold" }) {
			t.Fatalf("nothing but a fold:\n%s", got.Text)
		}
	})
}

func TestFollowingTheFoldsReachesEveryFileAndSymbol(t *testing.T) {
	files := sprawl()
	p := open(t, testkit.Tree(t, files))
	opener := regexp.MustCompile(`path=(\S+)(?: skip=(\d+))?$`)
	seen, asked := map[string]bool{}, map[string]bool{}
	var follow func(path string, skip int)
	follow = func(path string, skip int) {
		if asked[fmt.Sprint(path, " ", skip)] {
			return
		}
		asked[fmt.Sprint(path, " ", skip)] = true
		for _, row := range p.overview(Request{Path: strings.TrimPrefix(path, "."), Skip: skip, MaxTokens: 400}, config.TreeSettings{}).Rows {
			seen[row.Path+row.Symbol] = true
			if row.Kind == "fold" {
				found := opener.FindStringSubmatch(row.Text)
				if found == nil {
					t.Fatalf("no way to open %q", row.Text)
				}
				next, _ := strconv.Atoi(found[2])
				follow(found[1], next)
				for _, name := range strings.Fields(row.Text[:strings.LastIndex(row.Text, ":")])[1:] {
					if name[0] != '+' {
						follow(filepath.ToSlash(filepath.Join(row.Path, name)), 0)
					}
				}
			} else if row.Count > 0 {
				follow(row.Path, 0)
			}
		}
	}
	follow(".", 0)
	for path := range files {
		if !seen[path] {
			t.Errorf("never saw %s", path)
		}
	}
	for i := range 150 {
		if symbol := fmt.Sprint("big/big.goG", i); !seen[symbol] {
			t.Errorf("never saw %s", symbol)
		}
	}
}

// modules are alike, but for the one that all others import.
func modules() map[string]string {
	files := map[string]string{"m20.py": "def run():\n    pass\n"}
	for i := range 20 {
		files[fmt.Sprintf("m%02d.py", i)] = "import m20\ndef run():\n    pass\n"
	}
	return files
}

func (p project) strongFiles() (paths []string) {
	for _, row := range p.overview(Request{MaxTokens: 5000}, config.TreeSettings{}).Rows {
		if row.Scope == "strong" {
			paths = append(paths, row.Path)
		}
	}
	return paths
}

func TestStrongFilesAreThoseDependedOnOrRecentlyChanged(t *testing.T) {
	const changed = "import m20\ndef run():\n    exit\n"
	for name, change := range map[string]func() string{
		"committed": func() string {
			root := testkit.Repo(t, modules())
			testkit.Write(t, root, "m17.py", changed)
			testkit.Git(t, root, "commit", "-am", "Change one")
			return root
		},
		"uncommitted": func() string {
			root := testkit.Repo(t, modules())
			testkit.Write(t, root, "m17.py", changed)
			return root
		},
		"without git": func() string {
			root, later := testkit.Tree(t, modules()), time.Now().Add(time.Hour)
			if err := os.Chtimes(filepath.Join(root, "m17.py"), later, later); err != nil {
				t.Fatal(err)
			}
			return root
		},
	} {
		strong := open(t, change()).strongFiles()
		if !slices.Contains(strong, "m20.py") || !slices.Contains(strong, "m17.py") || slices.Contains(strong, "m18.py") {
			t.Errorf("%s: the strong files are %v", name, strong)
		}
	}
}

func TestAnnotations(t *testing.T) {
	for _, c := range []struct {
		doc, name string
		words     int
		want      string
	}{
		{"Package cart implements a shopping cart. It is small.", "cart", 12, "shopping cart"},
		{"A Handler responds to an HTTP request.", "Handler", 12, "responds to an HTTP request"},
		{"Total sums the prices of the items.", "Total", 4, "sums the prices"},
		{"Reads settings from a local file, which may be missing or broken.", "", 9, "Reads settings from a local file"},
		{"Like {@link Ref}, for `value`.", "", 12, "Like Ref, for value"},
		{"Clears \x1b[2J it.", "", 12, "Clears [2J it"},
		{"Anything at all.", "", 0, ""},
	} {
		if got := shorten(summary(c.doc, c.name), c.words); got != c.want {
			t.Errorf("%q: got %q, want %q", c.doc, got, c.want)
		}
	}
}

func TestHashIsOfStrongWeakAndReasoningAlone(t *testing.T) {
	hash := func(asked config.TreeSettings) string {
		scope, err := NewCoverage(asked)
		if err != nil {
			t.Fatal(err)
		}
		return scope.Hash()
	}
	same := hash(config.TreeSettings{Strong: []string{"b", "a"}, Include: []string{"x"}, StrongWords: new(1), Template: "hugo", Reasoning: "MEDIUM"})
	if base := hash(config.TreeSettings{Strong: []string{"a", "b"}}); base != same {
		t.Errorf("%s and %s differ", base, same)
	}
	for _, other := range []config.TreeSettings{{Weak: []string{"a", "b"}}, {Strong: []string{"a", "b"}, Reasoning: "low"}, {Strong: []string{"ab"}}} {
		if hash(other) == same {
			t.Errorf("%+v has the same hash", other)
		}
	}
}
