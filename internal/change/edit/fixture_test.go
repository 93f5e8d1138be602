package edit

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pith/internal/base/budget"
	"pith/internal/base/store"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
	"pith/internal/keep/editlog"
	"pith/internal/testkit"
)

type tree = map[string]string

// fixture is an editor on real files, with a real ledger.
type fixture struct {
	*Editor
	t       *testing.T
	root    string
	ledger  *editlog.Log
	notices []string
}

func newFixture(t *testing.T, files tree) *fixture { return openFixture(t, testkit.Tree(t, files)) }

func openFixture(t *testing.T, root string) *fixture {
	state := t.TempDir()
	f := &fixture{t: t, root: root, ledger: &editlog.Log{Store: store.New(root, state), Root: root}}
	f.Editor = &Editor{
		Workspace: must(workspace.Open(root)), Journal: f.ledger, Parser: syntax.NewParser(""), LockDirs: []string{state},
		Check:  func(context.Context, string, []byte) (string, []syntax.Error) { return "", nil },
		Hidden: func(path string) bool { return strings.HasPrefix(path, "hidden") },
		Notify: func(notice string) { f.notices = append(f.notices, notice) },
	}
	t.Cleanup(func() {
		f.Parser.Close()
		_, _ = f.ledger.Store.Close(), f.Workspace.Close()
	})
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func replace(path, old, new string) Step { return Step{Kind: Replace, Path: path, Old: old, New: new} }
func create(path, content string) Step   { return Step{Kind: Create, Path: path, New: content} }
func move(path, to string) Step          { return Step{Kind: Move, Path: path, To: to} }
func remove(path string) Step            { return Step{Kind: Delete, Path: path} }

func (f *fixture) try(steps ...Step) (*Result, error) {
	return f.Apply(f.t.Context(), Request{Steps: steps})
}

func (f *fixture) do(steps ...Step) *Result {
	f.t.Helper()
	result, err := f.try(steps...)
	if err != nil {
		f.t.Fatal(err)
	}
	return result
}

func (f *fixture) undo(id int64) (*Result, error) {
	return f.Undo(f.t.Context(), must(f.ledger.Choose(f.t.Context(), id, "")), "", false)
}

// refuses checks that steps fail with a message, and change nothing.
func (f *fixture) refuses(message string, steps ...Step) (whole string) {
	f.t.Helper()
	before := f.tree()
	_, err := f.try(steps...)
	if err == nil || !strings.Contains(err.Error(), message) {
		f.t.Errorf("got the error %v\nwant one with %q", err, message)
	}
	f.holds(before)
	return fmt.Sprint(err)
}

// tree shows a link as "-> target", and an empty folder as "name/".
func (f *fixture) tree() tree {
	files := tree{}
	_ = filepath.WalkDir(f.root, func(path string, entry fs.DirEntry, _ error) error {
		switch name, _ := workspace.Within(f.root, path); {
		case entry.Type() == fs.ModeSymlink:
			files[name] = "-> " + must(os.Readlink(path))
		case entry.Type().IsRegular():
			files[name] = string(must(os.ReadFile(path)))
		case entry.IsDir() && name != "." && len(must(os.ReadDir(path))) == 0:
			files[name+"/"] = ""
		}
		return nil
	})
	return files
}

func (f *fixture) holds(want tree) {
	f.t.Helper()
	if got := f.tree(); !maps.Equal(got, want) {
		f.t.Errorf("the files are\n%q\nwant\n%q", got, want)
	}
}

func (f *fixture) entries() int {
	entries, _, err := f.ledger.History(f.t.Context(), editlog.Query{Limit: 1000})
	return len(must(entries, err))
}

func rendered(result *Result) string { return budget.Fit(2000, result.Render) }
