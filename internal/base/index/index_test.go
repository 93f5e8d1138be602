package index

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pith/internal/base/workspace"
	"pith/internal/testkit"
)

func open(t testing.TB, root, state string, serving bool) *Index {
	t.Helper()
	files, err := workspace.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	x := Open(files, state, serving)
	t.Cleanup(func() { _, _ = x.Close(), files.Close() })
	return x
}

func snapshot(t testing.TB, x *Index) *Snapshot {
	t.Helper()
	s, err := x.Snapshot(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// once is what a one-shot command sees.
func once(t testing.TB, root, state string) *Snapshot {
	t.Helper()
	x := open(t, root, state, false)
	defer x.Close()
	return snapshot(t, x)
}

func TestAPageWithBundledScriptsCountsAsGenerated(t *testing.T) {
	script := "<script>" + strings.Repeat("function a(b){return b};", 100) + "</script>\n"
	root := testkit.Tree(t, map[string]string{"bundled.html": strings.Repeat(script, 200), "written.html": strings.Repeat("<p>Some prose.</p>\n", 20_000)})
	s := once(t, root, t.TempDir())
	for path, want := range map[string]bool{"bundled.html": true, "written.html": false} {
		if file, found := s.File(path); !found || file.Generated != want {
			t.Errorf("%s: indexed %v, generated %v", path, found, file.Generated)
		}
	}
}

var vocabulary = []string{"alphaCart", "betaCart", "gammaSum", "deltaSum"}

// describe is all that a search could learn from a snapshot.
func describe(s *Snapshot) string {
	var lines []string
	for _, path := range s.Paths() {
		file, _ := s.File(path)
		lines = append(lines, fmt.Sprint(path, file.Size, file.Hash))
	}
	for field, names := range map[Field][]string{Identifiers: vocabulary, TextTerms: {"cart", "sum", "alpha"}, PathTerms: {"sub", "go"}} {
		for _, name := range names {
			for _, posting := range s.Postings(nil, field, name) {
				lines = append(lines, fmt.Sprint(name, " ", s.Path(int(posting.ID)), posting.Count, posting.Declared, s.Length(int(posting.ID))))
			}
		}
	}
	slices.Sort(lines)
	return fmt.Sprint(strings.Join(lines, "\n"), s.Identifiers("a"), []Skip(s.Skipped()), s.Terms)
}

// changes are what other programs do to a tree. One that does not apply to the
// tree as it is fails, and that is part of the sequence.
func changes(t *testing.T, root string) map[string]func(*rapid.T) {
	pick := func(draws *rapid.T, from ...string) string { return rapid.SampledFrom(from).Draw(draws, "choice") }
	file := func(draws *rapid.T) string {
		return filepath.Join(root, pick(draws, "a.go", "b.log", "sub/a.go", "sub/deep/c.go", "other/a.go"))
	}
	folder := func(draws *rapid.T) string { return filepath.Join(root, pick(draws, "sub", "other", "sub/deep")) }
	return map[string]func(*rapid.T){
		"write": func(draws *rapid.T) {
			path := file(draws)
			_ = os.MkdirAll(filepath.Dir(path), 0o755)
			_ = os.WriteFile(path, []byte("func "+pick(draws, vocabulary...)+"() "+pick(draws, "betaCart", "\x00", "deltaSum")), 0o644)
		},
		"rewrite with the same size and time": func(draws *rapid.T) {
			path := file(draws)
			if before, err := os.Stat(path); err == nil {
				content, _ := os.ReadFile(path)
				_ = os.WriteFile(path, []byte(strings.NewReplacer("betaCart", "deltaSum", "deltaSum", "betaCart").Replace(string(content))), 0o644)
				_ = os.Chtimes(path, before.ModTime(), before.ModTime())
			}
		},
		"rename":        func(draws *rapid.T) { _ = os.Rename(file(draws), file(draws)) },
		"hard link":     func(draws *rapid.T) { _ = os.Link(file(draws), file(draws)) },
		"delete":        func(draws *rapid.T) { _ = os.Remove(file(draws)) },
		"rename folder": func(draws *rapid.T) { _ = os.Rename(folder(draws), folder(draws)) },
		"delete folder": func(draws *rapid.T) { _ = os.RemoveAll(folder(draws)) },
		"ignore": func(draws *rapid.T) {
			testkit.Write(t, root, pick(draws, ".gitignore", ".git/info/exclude", "sub/.pithignore"), pick(draws, "*.log", "sub/ ", "a.go ", "#none"))
		},
		"switch branch": func(draws *rapid.T) {
			testkit.Git(t, root, "add", "-fA")
			testkit.Git(t, root, "commit", "-q", "--allow-empty", "-m", "Work")
			testkit.Git(t, root, "checkout", "-q", pick(draws, "main", "side"))
		},
	}
}

func TestAnyChangesGiveTheAnswersOfAFreshIndex(t *testing.T) {
	root, state := testkit.Repo(t, map[string]string{"a.go": "func alphaCart()"}), t.TempDir()
	testkit.Git(t, root, "branch", "side")
	served, all := open(t, root, state, true), changes(t, root)
	names := slices.Sorted(maps.Keys(all))
	testkit.Property(t, func(draws *rapid.T) {
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(append(names, "write", "write")), 1, 5).Draw(draws, "changes") {
			all[name](draws)
		}
		want := describe(once(t, root, t.TempDir()))
		for kind, s := range map[string]*Snapshot{"served": snapshot(t, served), "one-shot": once(t, root, state)} {
			if got := describe(s); got != want {
				draws.Fatalf("the %s index has\n%s\nand a fresh one\n%s", kind, got, want)
			}
		}
	})
}

func TestAnOldFileRewrittenWithItsSizeAndTimeIsSeen(t *testing.T) {
	root := testkit.Tree(t, map[string]string{"a.go": "betaCart"})
	x := open(t, root, t.TempDir(), false)
	indexed := snapshot(t, x)
	x.saver.flush() // it reads the records
	// As if it had been indexed long after it was written.
	indexed.records[0].flags &^= racy
	path := filepath.Join(root, "a.go")
	before := workspace.StampOf(path)
	for info, _ := os.Stat(path); workspace.StampOf(path) == before && before.ChangeTime != 0; {
		testkit.Write(t, root, "a.go", "deltaSum")
		_ = os.Chtimes(path, info.ModTime(), info.ModTime())
	}
	if before.ChangeTime != 0 && len(snapshot(t, x).FilesWith("deltaSum")) != 1 {
		t.Error("the new text is not in the index")
	}
}

func TestDamageCostsOnlyARebuild(t *testing.T) {
	root, state := testkit.Tree(t, map[string]string{"a.go": "func alphaCart()", "sub/b.go": "gammaSum betaCart"}), t.TempDir()
	want := describe(once(t, root, state))
	served := open(t, root, state, true)
	testkit.Property(t, func(draws *rapid.T) {
		snapshot(t, served)
		stored, _ := filepath.Glob(filepath.Join(state, "cache", "index", "*[^k]"))
		path := rapid.SampledFrom(stored).Draw(draws, "file")
		data, _ := os.ReadFile(path)
		if at := rapid.IntRange(0, len(data)-1).Draw(draws, "at"); rapid.Bool().Draw(draws, "truncate") {
			data = data[:at]
		} else {
			data[at] ^= 0x55
		}
		if os.WriteFile(path, data, 0o600) != nil {
			return // Windows protects a mapped file
		}
		if got, still := describe(once(t, root, state)), describe(snapshot(t, served)); got != want || still != want {
			draws.Fatalf("after damage, a new process has\n%s\nthe server\n%s\nwant\n%s", got, still, want)
		}
	})
}

func TestSegmentsStayFewOverManyEdits(t *testing.T) {
	root := testkit.Tree(t, nil)
	served := open(t, root, t.TempDir(), true)
	for i := range 200 {
		testkit.Write(t, root, fmt.Sprint(i, ".go"), "betaCart")
		if s := snapshot(t, served); len(s.segments) > 16 || len(s.FilesWith("betaCart")) != i+1 {
			t.Fatalf("after %d edits: %d segments, %d files", i+1, len(s.segments), len(s.FilesWith("betaCart")))
		}
	}
}

func TestDeclarationsAreToldFromUses(t *testing.T) {
	for line, want := range map[string]bool{
		"func (c *Cart) wanted(n int) {": true, "    async def wanted(self):": true, "export const wanted = 1": true,
		"  public static int wanted(int n)": true, "  wanted(item) {": true, "struct wanted {": true, "#define wanted 3": true,
		"\tx := wanted(1)": false, "\treturn wanted(1)": false, "// the type wanted is": false, "struct wanted *p;": false, "\twanted(1)": false,
	} {
		s := once(t, testkit.Tree(t, map[string]string{"f": "\n" + line + "\n"}), t.TempDir())
		if got := s.Postings(nil, Identifiers, "wanted")[0].Declared > 0; got != want {
			t.Errorf("%q: declared is %v", line, got)
		}
	}
}

func FuzzEveryIdentifierIsFound(f *testing.F) {
	f.Add("func parse_HTTP2(“naïve”, 0xFF, 3des) " + strings.Repeat("long", 20) + strings.Repeat(" x.y", 3000))
	f.Fuzz(func(t *testing.T, content string) {
		content = strings.ToValidUTF8(content, "")
		b, records := newBuilder(0), []record{{path: "f"}}
		b.add(&records[0], []byte(content))
		records[0].segment = b.finish()
		s := newSnapshot(records)
		for _, word := range strings.FieldsFunc(content, isSeparator) {
			if len(s.FilesWith(word)) != 1 {
				t.Fatalf("%q is not found", word)
			}
		}
	})
}

func FuzzStoredFiles(f *testing.F) {
	b, records := newBuilder(0), []record{{path: "f"}}
	b.add(&records[0], []byte("betaCart"))
	records[0].segment = b.finish()
	f.Add(records[0].segment.data)
	f.Add(encodeManifest(newSnapshot(records)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, ok := readSegment(data); ok && len(s.identifiers.names)+len(s.terms.names) > len(data) {
			t.Fatal("a table reaches past its file")
		}
		newSnapshot(decodeManifest(data, func([]uint64) []*segment { return []*segment{records[0].segment} }))
	})
}
