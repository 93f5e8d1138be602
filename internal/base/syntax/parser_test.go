package syntax

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/zeebo/xxh3"

	"pith/internal/base/syntax/worker"
)

const loopsSwiftGrammar = "a {\n b(\"c\") {\n d(e) == true\n"

// A worker in this role meets real faults inside tree-sitter, when a text asks for them.
func init() {
	worker.Serve("faulty", func(request []byte) []byte {
		switch {
		case strings.Contains(string(request), "crash"):
			var garbage [512]uint32
			garbage[0] = 14 // a grammar's version, with no tables behind it
			_, _ = sitter.ParseCtx(context.Background(), []byte("x"), sitter.NewLanguage(unsafe.Pointer(&garbage)))
		case strings.Contains(string(request), "hang"):
			_, _ = sitter.ParseCtx(context.Background(), []byte(loopsSwiftGrammar), swift.GetLanguage())
		}
		return answer(request)
	})
}

func TestAGrammarThatCrashesOrHangsCostsOnlyItsFile(t *testing.T) {
	for fault, problem := range map[string]string{"crash": "crashed", "hang": "ran out of time"} {
		cache, content := t.TempDir(), "def "+fault+"():\n    pass\n"
		parser := newParser(t, cache)
		if parser.workers = worker.NewPool("faulty"); fault == "hang" {
			parser.timeLimit = time.Second
		}
		outline := outlineOf(t, parser, "a.py", content)
		if !strings.Contains(outline.Problem, problem) || len(outline.Find(fault)) != 1 {
			t.Errorf("%s: got %+v", fault, outline)
		}
		if _, checked, err := parser.Errors(t.Context(), "a.py", []byte(content)); checked || err != nil {
			t.Errorf("%s: checked %v, error %v", fault, checked, err)
		}
		parser.timeLimit = timeLimit
		if next := outlineOf(t, parser, "b.py", "LIMIT = 1\n"); next.Problem != "" || len(next.Symbols) != 1 {
			t.Errorf("after a %s: got %+v", fault, next)
		}
		if remembered, _ := newParser(t, cache).Cached("python", xxh3.HashString(content)); !reflect.DeepEqual(remembered, outline) {
			t.Errorf("%s: another process remembers %+v", fault, remembered)
		}
		yesterday := time.Now().Add(-problemLifetime - time.Minute)
		if err := os.Chtimes(parser.disk.path(cacheKey{"python", xxh3.HashString(content)}), yesterday, yesterday); err != nil {
			t.Fatal(err)
		}
		if retried := outlineOf(t, newParser(t, cache), "a.py", content); retried.Problem != "" {
			t.Errorf("%s: not tried again after a day: %+v", fault, retried)
		}
	}
}

func TestCancellationIsAnErrorAndIsNotRemembered(t *testing.T) {
	parser, content := newParser(t, ""), []byte("def f(): pass\n")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parser.Outline(ctx, "a.py", content); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if outline := outlineOf(t, parser, "a.py", string(content)); outline.Problem != "" {
		t.Errorf("got %+v", outline)
	}
}

func TestAnOversizedFileIsReported(t *testing.T) {
	outline := outlineOf(t, newParser(t, ""), "a.py", strings.Repeat("a = 1\n", MaxBytes/6+1))
	if !strings.Contains(outline.Problem, "over 4 MB") {
		t.Errorf("got %q", outline.Problem)
	}
}

func TestAScannerGivesUpOnATextThatWouldTakeQuadraticTime(t *testing.T) {
	outline := outlineOf(t, newParser(t, ""), "a.lua", strings.Repeat("function a() ", 5000))
	if !strings.Contains(outline.Problem, "too many steps") {
		t.Errorf("got %q", outline.Problem)
	}
}

func TestAnswersAreTheSameWarmColdAndWithADamagedCache(t *testing.T) {
	cache, texts := t.TempDir(), examples(t)
	cold, want := newParser(t, cache), map[string]*Outline{}
	for name, content := range texts {
		want[name] = outlineOf(t, cold, name, content)
		if direct := extract(named(Detect(name, nil)), []byte(content)); !reflect.DeepEqual(direct, want[name]) {
			t.Errorf("%s changed on its way from the worker", name)
		}
	}
	if _, found := newParser(t, cache).Cached("python", xxh3.HashString(texts["cart.py"])); !found {
		t.Error("the outline is not on disk")
	}
	files, _ := filepath.Glob(filepath.Join(cache, "outlines", "*", "*"))
	for state, damage := range map[string]func(path string) error{
		"intact":    func(string) error { return nil },
		"truncated": func(path string) error { return os.Truncate(path, 40) },
		"deleted":   func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
	} {
		for _, path := range files {
			if err := damage(path); err != nil {
				t.Fatal(err)
			}
		}
		parser := newParser(t, cache)
		for name, content := range texts {
			if got := outlineOf(t, parser, name, content); !reflect.DeepEqual(got, want[name]) {
				t.Errorf("%s, with the cache %s:\n%s", name, state, describe(got))
			}
		}
	}
	unwritable := newParser(t, filepath.Join(files[0], "under a file"))
	if got := outlineOf(t, unwritable, "cart.py", texts["cart.py"]); !reflect.DeepEqual(got, want["cart.py"]) {
		t.Errorf("with nowhere to write:\n%s", describe(got))
	}
}

func TestCachesAreBounded(t *testing.T) {
	outline := &Outline{Doc: strings.Repeat("a", 1000)}
	memory, disk := memoryCache[*Outline]{limit: 20_000, footprint: footprint}, diskCache{t.TempDir(), diskFolders * 8 * 4096, extractorVersion}
	busy := cacheKey{"python", 1}
	memory.put(busy, outline)
	for i := range uint64(100) {
		key := cacheKey{"python", i * diskFolders}
		memory.put(key, outline)
		disk.put(key, outline)
		if _, kept := memory.get(busy); !kept {
			t.Fatal("an outline in constant use was dropped")
		}
	}
	if held := len(memory.newer) + len(memory.older); held*footprint(outline) > memory.limit {
		t.Errorf("%d outlines in memory", held)
	}
	if files, _ := filepath.Glob(filepath.Join(disk.dir, "*", "*")); len(files) == 0 || len(files) > 8+16 {
		t.Errorf("%d files on disk", len(files))
	}
}

func TestErrors(t *testing.T) {
	parser := newParser(t, "")
	for _, c := range []struct{ name, content, want string }{
		{"a.py", "def f():\n    return 1\n", "checked []"},
		{"a.py", "x = 1\né = f(1,\ny = 2\n", `checked [{2 6 "(" is never closed}]`},
		{"a.java", "class A {\n  int a = 1\n}\n", `checked [{2 12 missing ";"}]`},
		{"a.ts", "const a = 1;\nconst = 2;\n", "checked [{2 "},
		{"a.ts", "const a = <T>b; // </b>\n", "checked []"},
		{"a.tsx", "const a = <p>Don't :)</p>;\n", "checked []"},
		{"a.rs", "fn a() {}\n}\n", `checked [{2 1 "}" closes nothing}]`},
		{"a.kt", "fun interface A {\n  fun a()\n}\n", "checked []"},
		{"a.swift", loopsSwiftGrammar, "checked [{1 3 "},
		{"a.dart", "void main() {\n", `checked [{1 13 "{" is never closed}]`},
		{"a.dart", "void main() { no grammar }\n", "unchecked []"},
		{"a.txt", "(", "unchecked []"},
	} {
		found, checked, err := parser.Errors(t.Context(), c.name, []byte(c.content))
		got := fmt.Sprint("checked ", found)
		if !checked {
			got = "un" + got
		}
		if err != nil || !strings.HasPrefix(got, c.want) {
			t.Errorf("%s %q: got %s, %v; want %s", c.name, c.content, got, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(extract(named("go"), []byte("package a\nimport \"b\"\ntype C struct{ d int }")))[8:])
	f.Fuzz(func(t *testing.T, body []byte) {
		if outline, err := decode(withChecksum(append(make([]byte, 8), body...))); err == nil {
			if again, err := decode(encode(outline)); err != nil || !reflect.DeepEqual(again, outline) {
				t.Errorf("%+v came back as %+v, %v", outline, again, err)
			}
		}
	})
}
