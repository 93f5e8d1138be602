package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pith/bench/fetch"
	"pith/internal/testkit"
)

// A release is a pinned version of another project, with labels in
// testdata/labelled/NAME.txtar. Nothing is tuned on these. Each floor sits just
// under what pith scores: raise it when the score rises.
type release struct {
	name   string
	fetch  func() string
	folder string

	ranking    float64
	references referenceScores
}

var releases = []release{
	{"chi", func() string { return fetch.GoModule("github.com/go-chi/chi/v5@v5.2.1") }, ".", 0.74, referenceScores{0.99, 0.99, 0.99, 0.99}},
	{"jinja", func() string { return fetch.PyPI("jinja2==3.1.6") }, ".", 0.87, referenceScores{0.99, 0.97, 0.98, 0.99}},
	{"immer", func() string { return fetch.NPM("immer@10.1.1") }, "src", 0.87, referenceScores{0.99, 0.99, 0.99, 0.99}},
	{"regex-lite", func() string { return fetch.Crate("regex-lite", "=0.1.6") }, "src", 0.59, referenceScores{}},
}

// eachRelease runs a subtest in a copy of each release whose labels have this section.
func eachRelease(t *testing.T, section string, test func(t *testing.T, r release, user *sandbox, lines []string)) {
	t.Parallel()
	for _, r := range releases {
		for _, labels := range txtar.Parse([]byte(textOf(t, "testdata", "labelled", r.name+".txtar"))).Files {
			if labels.Name == section {
				t.Run(r.name, func(t *testing.T) {
					t.Parallel()
					test(t, r, newSandbox(t, r.copy(t)), strings.Split(strings.TrimSpace(string(labels.Data)), "\n"))
				})
			}
		}
	}
}

// copy fetches the release on first use. Without its registry or that
// registry's client, the test is skipped, or fails in CI.
func (r release) copy(t *testing.T) string {
	defer func() {
		if failure := recover(); failure != nil {
			testkit.Missing(t, fmt.Sprintf("the source of %s (%v)", r.name, failure))
		}
	}()
	source := filepath.Join(r.fetch(), r.folder)
	root := testkit.Tree(t, nil)
	if err := os.CopyFS(root, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	// The go command passes over this folder, so gopls gave no labels for it.
	if err := os.RemoveAll(filepath.Join(root, "_examples")); err != nil {
		t.Fatal(err)
	}
	return root
}

func wantAtLeast(t *testing.T, measure string, got, floor float64) {
	t.Helper()
	t.Logf("%s: %.3f", measure, got)
	if !(got >= floor) { // a share of nothing is NaN, and must fail too
		t.Errorf("%s is under its floor of %.2f", measure, floor)
	}
}
