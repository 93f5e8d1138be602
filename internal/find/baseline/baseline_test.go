package baseline

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"pith/internal/base/budget"
	"pith/internal/base/syntax"
	"pith/internal/testkit"
)

var parser = sync.OnceValue(func() *syntax.Parser { return syntax.NewParser("") })

// files is a Tree in memory, with the real parser.
type files map[string]string

func (f files) Version() string                              { return fmt.Sprint(map[string]string(f)) }
func (f files) ModTime(string) time.Time                     { return time.Time{} }
func (f files) Covers(string) bool                           { return true }
func (f files) Strong(context.Context, string) (bool, error) { return true, nil }
func (f files) Describe(context.Context) (string, error)     { return "an overview\n", nil }

func (f files) Files() map[string]uint64 {
	hashes := map[string]uint64{}
	for path, text := range f {
		hashes[path] = xxh3.HashString(text)
	}
	return hashes
}

func (f files) Text(path string) ([]byte, error) {
	if text, exists := f[path]; exists {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (f files) Parse(ctx context.Context, path string, text []byte) (*syntax.Outline, error) {
	return parser().Outline(ctx, path, text)
}

var key = Key{Syntax: "all", Hash: "0123abcd"}

func storeIn(root string) *Store { return NewStore(root, filepath.Join(root, "tree")) }

type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, store *Store, tree Tree) *Checked {
	t.Helper()
	checked, err := store.Check(context.Background(), key, tree)
	if err != nil {
		t.Fatal(err)
	}
	return checked
}

func nothingHidden(string) bool { return false }

func TestWhatCountsAsAChange(t *testing.T) {
	const cart = "class Cart:\n    def total(self):\n        return 1\n\n    def clear(self):\n        pass\n"
	const total = "package shop\n\n// Total sums.\nfunc Total(c Cart) int { return c.Total }\n"
	for name, c := range map[string]struct {
		before, after files
		want          []string
	}{
		"moved down":   {files{"a.py": cart}, files{"a.py": "# note\n\n\n" + cart}, nil},
		"line endings": {files{"a.py": cart}, files{"a.py": strings.ReplaceAll(cart, "\n", "\r\n")}, nil},
		"reordered":    {files{"a.py": cart}, files{"a.py": "class Cart:\n    def clear(self):\n        pass\n    def total(self):\n        return 1\n"}, nil},
		"a method, not its class": {
			files{"a.py": cart}, files{"a.py": strings.Replace(cart, "1", "2", 1)},
			[]string{"changed method Cart.total a.py:2"},
		},
		"a new method": {
			files{"a.rs": "impl Cart {\n    fn a(&self) {}\n}\n"}, files{"a.rs": "impl Cart {\n    fn a(&self) {}\n\n    fn b(&self) -> u8 { 1 }\n}\n"},
			[]string{"added method Cart.b a.rs:4"},
		},
		"a field is part of its type": {
			files{"a.go": "package a\ntype T struct {\n\tA int\n}\n"}, files{"a.go": "package a\ntype T struct {\n\tA int\n\tB int\n}\n"},
			[]string{"changed struct T a.go:2"},
		},
		"a doc comment": {files{"a.go": total}, files{"a.go": strings.Replace(total, "sums", "adds", 1)}, []string{"changed function Total a.go:4"}},
		"renamed": {
			files{"a.go": total}, files{"a.go": strings.Replace(total, "func Total", "func Sum", 1)},
			[]string{"renamed function Sum a.go:4 from Total"},
		},
		"renamed with its recursion": {
			files{"a.py": "def f(n):\n    if n: f(n-1)\n"}, files{"a.py": "def walk(n):\n    if n: walk(n-1)\n"},
			[]string{"renamed function walk a.py:1 from f"},
		},
		"moved to another file": {files{"a.go": total}, files{"b.go": total}, []string{"renamed function Total b.go:4 from a.go"}},
		"one of two overloads": {
			files{"A.java": "class A {\n void f(int a) { x(); }\n void f(long a) { y(); }\n}\n"}, files{"A.java": "class A {\n void f(long a) { z(); }\n}\n"},
			[]string{"removed method A.f A.java:2", "changed method A.f A.java:2"},
		},
		"dependencies": {
			files{"a.py": "import os\nimport re\n"}, files{"a.py": "import re\nimport sys\n"},
			[]string{"removed dependency os a.py:1", "added dependency sys a.py:2"},
		},
	} {
		store := storeIn(t.TempDir())
		check(t, store, c.before)
		var got []string
		for _, change := range check(t, store, c.after).Changes {
			got = append(got, strings.TrimPrefix(change.line(), change.Hash+" "))
		}
		slices.Sort(got)
		if slices.Sort(c.want); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func function(name string, value int) files {
	return files{"a.go": fmt.Sprintf("package a\n\nfunc %s() int { return %d }\n", name, value)}
}

func TestAFirstCheckListsEverySymbol(t *testing.T) {
	store := storeIn(t.TempDir())
	first := check(t, store, function("F", 1))
	if reply := budget.Fit(500, first.Render); !strings.Contains(reply, "latest_before=\nlatest_after=0001\nrev_file=tree/all/0123abcd/snapshots/rev/0001.txt\nhashes=") {
		t.Fatal(reply)
	}
	if texts := store.Find(first.Hashes); len(texts.Entries) != 1 || texts.Entries[0].Text != "func F() int { return 1 }" {
		t.Errorf("got %+v", texts)
	}
}

func TestFilesPastAFirstChecksLimitAreFollowedToo(t *testing.T) {
	store, tree := storeIn(t.TempDir()), function("F", 1)
	tree["b.txt"], tree["c.py"] = strings.Repeat("x", mostListedBytes), "def late(): return 1\n"
	if first := check(t, store, tree); len(first.Changes) != 1 || !strings.Contains(budget.Fit(500, first.Render), "2 files past the first 8 MiB") {
		t.Errorf("got %+v", first)
	}
	tree["c.py"] = "def late(): return 2\n"
	if changes := check(t, store, tree).Changes; len(changes) != 1 || changes[0].Action != Changed {
		t.Errorf("got %+v", changes)
	}
}

func TestASymbolOnACrowdedLineKeepsOnlyItsOwnText(t *testing.T) {
	line := "package a;"
	for i := range 200 {
		line += fmt.Sprintf("func F%d() {};", i)
	}
	if got := check(t, storeIn(t.TempDir()), files{"a.go": line}).Changes[7].Text; got != "func F7() {}" {
		t.Errorf("got %.100q", got)
	}
}

func TestConcurrentChecksWriteOneRevision(t *testing.T) {
	root := t.TempDir()
	check(t, storeIn(root), function("F", 1))
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			if checked, err := storeIn(root).Check(t.Context(), key, function("F", 2)); err != nil || checked.After != "0002" {
				t.Errorf("got %+v, %v", checked, err)
			}
		})
	}
	group.Wait()
}

func TestDamageIsNamedAndResetMendsIt(t *testing.T) {
	for _, name := range []string{"snapshots/.baseline.txt", "snapshots/rev/0001.txt", "pith/texts/0002.zip"} {
		root := t.TempDir()
		check(t, storeIn(root), function("F", 1))
		check(t, storeIn(root), function("F", 2))
		if err := os.Truncate(filepath.Join(root, "tree/all/0123abcd", name), 30); err != nil {
			t.Fatal(err)
		}
		_, err := storeIn(root).Check(t.Context(), key, function("F", 3))
		if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), name) || !strings.Contains(err.Error(), "pith tree reset") {
			t.Errorf("%s cut short: got %v", name, err)
		}
		if _, err := storeIn(root).Reset(t.Context(), key, function("F", 3)); err != nil {
			t.Fatal(err)
		}
		if checked := check(t, storeIn(root), function("F", 4)); checked.After != "0001" {
			t.Errorf("after the reset: %+v", checked)
		}
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	const name, newer = "tree/all/0123abcd/snapshots/.baseline.txt", "pith snapshot 2\nsomething else\n"
	root := testkit.Tree(t, map[string]string{name: newer})
	_, err := storeIn(root).Check(t.Context(), key, function("F", 1))
	if kept, _ := os.ReadFile(filepath.Join(root, name)); err == nil || !strings.Contains(err.Error(), "upgrade") || string(kept) != newer {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(root, "tree")); err != nil {
		t.Skip(err)
	}
	_, err := storeIn(root).Check(t.Context(), key, function("F", 1))
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("got %v, and %d entries outside", err, len(written))
	}
}

func TestTheSavedSampleOfVersion1Opens(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	store := storeIn(root)
	if texts := store.Find([]string{"bedb3a61"}); len(texts.Entries) != 1 || texts.Entries[0].Text != "func F() int { return 2 }" {
		t.Errorf("got %+v", texts)
	}
	if checked := check(t, store, function("G", 2)); checked.After != "0002" || checked.Changes[0].From != "F" {
		t.Errorf("got %+v", checked)
	}
}

func TestACutReplySaysHowToGetTheRest(t *testing.T) {
	store, many := storeIn(t.TempDir()), "package a\n"
	for i := range 200 {
		many += fmt.Sprintf("func F%d() int { return %d }\n", i, i)
	}
	check(t, store, files{})
	reply := budget.Fit(400, check(t, store, files{"a.go": many}).Render)
	shown := strings.Count(reply, "\n--")
	if want := fmt.Sprintf(`… %d more of 200: Revisions since="0000" skip=%d`, 200-shown, shown); shown == 0 || !strings.Contains(reply, want) {
		t.Fatalf("want %s in:\n%s", want, reply)
	}
	rest, err := store.Revisions(t.Context(), key, files{"a.go": many}, Query{Since: "0000", Skip: shown, Hidden: nothingHidden})
	if err != nil || len(rest.Changes) != 200-shown || rest.Changes[0].Name != fmt.Sprint("F", shown) {
		t.Fatalf("got %+v, %v", rest, err)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("a b.go", "x\n--0123abcd\nend\n", "pith snapshot 1\n# a\nfile 00ff a.go\ngone \"b c\"\nab\nbytes=1 line=2\nx\n--ab\nend\n")
	f.Fuzz(func(t *testing.T, name, text, data string) {
		_, _ = decodeRecord(data) // must not panic
		change := Change{Hash: "0123abcd", Action: Added, Source: symbolSource, Kind: "function", Scope: "weak", Name: name, Qualified: name, Path: name, Head: text, Text: text}
		got, err := decodeRecord(string(record{overview: text, files: map[string]uint64{name: 7}, gone: []string{name}, changes: []Change{change}}.encode()))
		if err != nil || got.files[name] != 7 || !slices.Equal(got.gone, []string{name}) || !slices.Equal(got.changes, []Change{change}) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestALanguageThatABaselineLackedIsNoChange(t *testing.T) {
	withTerraform := function("F", 1)
	withTerraform["main.tf"] = "variable \"region\" {}\n"
	for isOlder, want := range map[bool]int{true: 0, false: 1} {
		root := t.TempDir()
		file := filepath.Join(root, check(t, storeIn(root), function("F", 1)).File)
		if written, _ := os.ReadFile(file); isOlder {
			if err := os.WriteFile(file, []byte(strings.Replace(string(written), languagesMark+"\n", "", 1)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got := check(t, storeIn(root), withTerraform).Changes; len(got) != want {
			t.Errorf("older: %v; got %v", isOlder, got)
		}
	}
}

func TestATestOrACellsFunctionChangesAlone(t *testing.T) {
	const header = "# Jupyter notebook (python)\n"
	suite := "describe('Cart', () => {\n  it('adds', () => { go(1) })\n  it('sums', () => {})\n})\n"
	store := storeIn(t.TempDir())
	check(t, store, files{"a.test.js": suite, "a.ipynb": header + "# %%\ndef f(): pass\n"})
	var got []string
	for _, change := range check(t, store, files{"a.test.js": strings.Replace(suite, "1", "2", 1), "a.ipynb": header + "# %%\ndef g(): return\n# %%\ndef f(): pass\n"}).Changes {
		got = append(got, fmt.Sprint(change.Action, " ", change.Qualified))
	}
	if want := []string{"added g", "changed Cart.adds"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
