package imports

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

// Each archive starts with a line for every file that imports others: "a: b c".
// The outline's imports and the skim's must both lead there.
func TestImportsResolveToFiles(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files, want := map[string]string{}, map[string][]string{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			for line := range strings.Lines(string(archive.Comment)) {
				from, targets, _ := strings.Cut(line, ":")
				want[from] = slices.Sorted(slices.Values(strings.Fields(targets)))
			}
			view, cache := viewkit.Of(t, testkit.Tree(t, files)), new(Cache)
			resolver := cache.Resolver(t.Context(), view)
			headers, _ := cache.skimAll(t.Context(), view, view.Paths())
			for i, file := range view.Paths() {
				for by, statements := range map[string][]syntax.Import{"outline": resolver.Statements(file), "skim": headers[i].imports} {
					var got []string
					for _, statement := range statements {
						got = append(got, resolver.Files(file, statement)...)
					}
					if got = slices.Compact(slices.Sorted(slices.Values(got))); !slices.Equal(got, want[file]) {
						t.Errorf("%s, by its %s: got %v, want %v", file, by, got, want[file])
					}
				}
			}
		})
	}
}

func TestGraphCountsFanInAndFollowsChanges(t *testing.T) {
	root := testkit.Tree(t, map[string]string{
		"go.mod":         "module m\n",
		"lib/cart/a.go":  "package cart\n",
		"lib/cart/b.go":  "package cart\n",
		"lib/tax/tax.go": "package tax\nimport \"m/lib/cart\"\n",
		"main.go":        "package main\nimport (\n\"m/lib/cart\"\n\"m/lib/tax\"\n)\n",
	})
	cache := new(Cache)
	expect := func(overlays source.Overlays, want int) {
		t.Helper()
		view := viewkit.Of(t, root)
		graph, err := cache.Graph(t.Context(), source.NewView(source.NewFiles(view.Workspace, view.Parser, overlays), view.Index))
		if err != nil {
			t.Fatal(err)
		}
		if got := graph.FanIn("lib/cart/b.go"); got != want {
			t.Errorf("got %v, want %v; importers: %v", got, want, slices.Collect(maps.Values(graph.Importers)))
		}
	}
	expect(source.Overlays{}, 2)
	hideTax := func(file string) source.Mark {
		if path.Dir(file) == "lib/tax" {
			return source.Mark{HiddenBy: "excluded"}
		}
		return source.Mark{}
	}
	expect(source.Overlays{Mark: hideTax, Key: 1}, 1)
	testkit.Write(t, root, "main.go", "package main\n")
	expect(source.Overlays{}, 1)
}

func FuzzSkimAndResolve(f *testing.F) {
	extensions := []string{".go", ".py", ".ts", ".rs", ".java", ".cs", ".php", ".c", ".rb", ".dart", ".lua", ".swift", ".sh", ".html", ".css"}
	for _, seed := range []string{"import (\n\"a\"\n)", "from ..a import (b,\nc)", "use a::{b, c::{d}};", "require('../../x')", "#include <>", "source $", "mod ;"} {
		f.Add(seed)
	}
	view := viewkit.Of(f, testkit.Tree(f, map[string]string{"a/b.py": "", "src/lib.rs": "", "mod.rs": "", "go.mod": "module a"}))
	f.Fuzz(func(t *testing.T, content string) {
		resolver := new(Cache).Resolver(t.Context(), view)
		for _, extension := range extensions {
			from := "src/x" + extension
			for _, statement := range ruleFor(view.Language(from)).skim(content).imports {
				for _, file := range resolver.Files(from, statement) {
					if !slices.Contains(view.Paths(), file) {
						t.Errorf("%q leads to %q, which is no file", statement.Path, file)
					}
				}
			}
		}
	})
}

func FuzzManifests(f *testing.F) {
	f.Add(`{"extends": [` + strings.Repeat(`"./tsconfig.json", `, 200) + `"x"], "compilerOptions": {"baseUrl": "..", "paths": {"*": ["*/*", ""]}}}`)
	f.Add(`{"name": "a", "exports": {"./*": {"import": ["./*"]}}, "autoload": {"psr-4": {"": [""]}}} // note`)
	f.Add("module \"a\"\nname: a\n[package]\nname = \"a\"")
	f.Fuzz(func(t *testing.T, content string) {
		files := map[string]string{"a/b.ts": ""}
		for _, name := range []string{"tsconfig.json", "package.json", "composer.json", "go.mod", "Cargo.toml", "pubspec.yaml"} {
			files[name] = content
		}
		view := viewkit.Of(t, testkit.Tree(t, files))
		resolver := new(Cache).Resolver(t.Context(), view)
		for from, imported := range map[string]string{"x.ts": "a/b", "x.go": "a/b", "x.rs": "a::b", "x.php": `a\b`, "x.dart": "package:a/b"} {
			for _, file := range resolver.Files(from, syntax.Import{Path: imported}) {
				if !slices.Contains(view.Paths(), file) {
					t.Errorf("%q leads to %q, which is no file", imported, file)
				}
			}
		}
	})
}
