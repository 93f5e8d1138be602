package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pith/internal/base/glob"
	"pith/internal/testkit"
)

func TestMain(m *testing.M) {
	for _, setting := range append(testkit.GitEnv, "XDG_CONFIG_HOME="+os.DevNull) {
		name, value, _ := strings.Cut(setting, "=")
		_ = os.Setenv(name, value)
	}
	m.Run()
}

func open(t testing.TB, root string) *Workspace {
	t.Helper()
	opened, err := Open(root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = opened.Close() })
	return opened
}

func list(t testing.TB, root string, forced ...glob.Pattern) []string {
	t.Helper()
	changes, err := open(t, root).NewScanner(false).Scan(t.Context(), forced)
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, entry := range changes.Entries {
		paths = append(paths, entry.Path)
	}
	return paths
}

func listedByGit(t testing.TB, root string) []string {
	t.Helper()
	listed := strings.FieldsFunc(testkit.Git(t, root, "ls-files", "-z", "-co", "--exclude-standard"), func(r rune) bool { return r == 0 })
	return slices.Sorted(slices.Values(listed))
}

func expect(t testing.TB, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("listed\n  %q\nwant\n  %q", got, want)
	}
}

func emptyFiles(names string) map[string]string {
	files := map[string]string{}
	for name := range strings.SplitSeq(names, "|") {
		files[name] = ""
	}
	return files
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	root := testkit.Repo(t, emptyFiles("a/kept.log|build/kept/x.c"))
	for name := range emptyFiles("a.c|a.log|b c|é.c|a/a.c|a/B.log|a/b/a.c|a/b/c/d.log|a-b/x|a.b/x|b/a|b/build|build/o.c|build/kept/y|#x|!y|[a]") {
		testkit.Write(t, root, name, "")
	}
	parts := []string{"a", "b", "c", "build", "/", "/", "*", "**", "?", ".log", ".c", "[a-b]", "[!a]", "[[:upper:]]", `\#x`, `\!y`, `\[a]`, " ", `b\ c`, "é"}
	rule := rapid.Custom(func(t *rapid.T) string {
		pattern := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 4).Draw(t, "parts"), "")
		// Git reads "a**" in two ways, depending on what comes before it.
		if strings.Contains(strings.NewReplacer("/**/", "/").Replace("/"+pattern+"/"), "**") {
			pattern = "**/" + strings.ReplaceAll(pattern, "*", "")
		}
		return rapid.SampledFrom([]string{"", "", "!"}).Draw(t, "negation") + pattern
	})
	testkit.Property(t, func(draws *rapid.T) {
		for _, file := range []string{".gitignore", "a/.gitignore", ".git/info/exclude"} {
			ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(draws, "ending")
			testkit.Write(t, root, file, strings.Join(rapid.SliceOfN(rule, 0, 5).Draw(draws, file), ending)+ending)
		}
		for _, dir := range []string{root, filepath.Join(root, "a")} {
			if got, want := list(t, dir), listedByGit(t, dir); !slices.Equal(got, want) {
				draws.Fatalf("in %s: listed %q, want %q", dir, got, want)
			}
		}
	})
}

func TestThisProjectAgreesWithGit(t *testing.T) {
	root := testkit.Tree(t, nil)
	if err := os.CopyFS(root, os.DirFS("../..")); err != nil {
		t.Fatal(err)
	}
	testkit.Git(t, root, "init", "-q")
	testkit.Write(t, root, ".gitignore", "*_test.go\n!/base/**/*_test.go\ntestdata/\n")
	expect(t, list(t, root), listedByGit(t, root))
}

func TestEveryFormOfGitsIndexIsRead(t *testing.T) {
	for _, setUp := range [][]string{{"update-index", "--index-version", "4"}, {"update-index", "--split-index"}, {"add", "-fN", "new.log"}} {
		root := testkit.Repo(t, emptyFiles("deep/er/a.log|deep/er/b.log"))
		testkit.Write(t, root, ".gitignore", "*.log\ndeep\n")
		testkit.Write(t, root, "new.log", "")
		testkit.Git(t, root, setUp...)
		expect(t, list(t, root), listedByGit(t, root))
	}
}

func TestTheGlobalIgnoreFileIsFoundThroughIncludes(t *testing.T) {
	root := testkit.Repo(t, nil)
	settings := testkit.Tree(t, map[string]string{"ignored": "*.swp\n"})
	testkit.Write(t, settings, "config", "[includeIf \"gitdir:"+filepath.ToSlash(root)+"/\"]\n\tpath = more\n")
	testkit.Write(t, settings, "more", "[Core]\n excludesFile = \""+filepath.ToSlash(settings)+"/ignored\" ; comment\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(settings, "config"))
	testkit.Write(t, root, "a.swp", "")
	testkit.Write(t, root, "a.go", "")
	expect(t, list(t, root), []string{"a.go"})
}

func TestIgnoreSettingsAgreeWithGit(t *testing.T) {
	for _, way := range []string{"environment", "remote", "link", "optional"} {
		t.Run(way, func(t *testing.T) {
			root := testkit.Repo(t, map[string]string{"a.go": ""})
			testkit.Write(t, root, "a.swp", "")
			settings := filepath.ToSlash(testkit.Tree(t, map[string]string{"ignored": "*.swp\n"}))
			testkit.Write(t, settings, "more", "[core]\nexcludesFile = "+settings+"/ignored\n")
			config, want := "", []string{"a.go"}
			switch way {
			case "environment":
				t.Setenv("GIT_CONFIG_COUNT", "1")
				t.Setenv("GIT_CONFIG_KEY_0", "core.excludesFile")
				t.Setenv("GIT_CONFIG_VALUE_0", settings+"/ignored")
			case "remote":
				testkit.Git(t, root, "remote", "add", "origin", "https://example.com/shop")
				config = "[includeIf \"hasconfig:remote.*.url:https://example.com/**\"]\npath = more\n"
			case "link":
				if os.Symlink(root, settings+"/work") != nil {
					t.Skip("this user cannot make links")
				}
				t.Setenv("PWD", settings+"/work")
				config = "[includeIf \"gitdir:" + settings + "/work/\"]\npath = more\n"
			case "optional":
				// A git before 2.52 takes the prefix for part of the name.
				config = "[core]\nexcludesFile = :(optional)" + settings + "/ignored\n"
				if strings.HasPrefix(testkit.Git(t, root, "-c", "a.b=:(optional)"+settings, "config", "--path", "a.b"), ":") {
					want = append(want, "a.swp")
				}
			}
			testkit.Write(t, settings, "config", config)
			t.Setenv("GIT_CONFIG_GLOBAL", settings+"/config")
			expect(t, list(t, root), want)
		})
	}
}

func TestWorktreesAndSubmodules(t *testing.T) {
	library := testkit.Repo(t, map[string]string{"lib.log": "", ".gitignore": "*.tmp\n"})
	root := testkit.Repo(t, map[string]string{"main.go": "", ".gitignore": "*.log\n"})
	testkit.Git(t, root, "worktree", "add", "-q", "nested")
	testkit.Git(t, root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib")
	testkit.Write(t, root, "lib/x.tmp", "")
	testkit.Write(t, root, "lib/new.log", "")
	expect(t, list(t, root), []string{".gitignore", ".gitmodules", "lib/.gitignore", "lib/lib.log", "lib/new.log", "main.go"})

	nested := filepath.Join(root, "nested")
	testkit.Write(t, root, ".git/info/exclude", "scratch\n")
	testkit.Write(t, nested, "scratch", "")
	expect(t, list(t, nested), listedByGit(t, nested))
	if found, ok := open(t, root).WorktreeOf(filepath.Join(nested, "main.go")); !ok || found != nested {
		t.Errorf("a path in the nested worktree is served from %q", found)
	}
	impostor := testkit.Tree(t, map[string]string{".git": "gitdir: " + filepath.Join(root, ".git", "worktrees", "nested")})
	for _, outsider := range []string{library, impostor} {
		if found, ok := open(t, root).WorktreeOf(filepath.Join(outsider, "x")); ok {
			t.Errorf("%s passed for a worktree", found)
		}
	}
}

func TestPithignoreAndForcedFiles(t *testing.T) {
	root := testkit.Tree(t, map[string]string{
		".gitignore": "gen/\n*.log\n", ".pithignore": "\xFF\xFEd\x00o\x00c\x00s\x00 \x00\r\x00\n\x00!\x00a\x00.\x00l\x00o\x00g\x00",
		"docs/a.md": "", "gen/x.go": "", "gen/y.txt": "", "a.log": "", "b.log": "",
	})
	expect(t, list(t, root), []string{".gitignore", ".pithignore", "a.log"})
	forced, _ := glob.Compile("gen/*.go")
	expect(t, list(t, root, forced), []string{".gitignore", ".pithignore", "a.log", "gen/x.go"})
}

func TestPithignoreWithOldMacLineEndings(t *testing.T) {
	root := testkit.Tree(t, map[string]string{".pithignore": "a\rb\r", "a": "", "b": "", "c": ""})
	expect(t, list(t, root), []string{".pithignore", "c"})
}

func TestAnIgnoredRootStandsAlone(t *testing.T) {
	root := testkit.Repo(t, map[string]string{".gitignore": "node_modules\n"})
	testkit.Write(t, root, "node_modules/left-pad/index.js", "")
	expect(t, list(t, filepath.Join(root, "node_modules", "left-pad")), []string{"index.js"})
}

func TestInstalledDependenciesAreLeftOutUnlessTracked(t *testing.T) {
	root := testkit.Repo(t, map[string]string{"web/node_modules/patched/index.js": ""})
	for _, name := range []string{
		"env/pyvenv.cfg", "env/bin/activate", "env/lib/python3.11/site-packages/six.py", "env/notes.txt",
		"web/node_modules/.package-lock.json", "web/node_modules/left-pad/index.js", "fixtures/node_modules/own.js",
	} {
		testkit.Write(t, root, name, "")
	}
	expect(t, list(t, root), []string{"env/notes.txt", "fixtures/node_modules/own.js", "web/node_modules/patched/index.js"})
}

func TestWithNoRepositoryARuleThatHidesEverythingIsPassedOver(t *testing.T) {
	root := testkit.Tree(t, map[string]string{".gitignore": "*.o\n/*\n!/debian/\n", "kernel/fork.c": "", "kernel/fork.o": ""})
	expect(t, list(t, root), []string{".gitignore", "kernel/fork.c"})
}

func FuzzIgnoreRules(f *testing.F) {
	f.Add("**/a[!b-\\c]*/\n!*.go", "x/ad/y.go")
	f.Add(strings.Repeat("*a", 40)+"b", strings.Repeat("a", 200))
	f.Fuzz(func(t *testing.T, content, path string) {
		var none *rules
		if ignored, matched := none.with([]byte(content), rules{}).verdict(path, true); ignored && !matched {
			t.Fatal("ignored by no rule")
		}
	})
}

func FuzzGitIndex(f *testing.F) {
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x01" + strings.Repeat("\x00", 61) + "\x01\x00a\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if paths, ok := parseGitIndex(data, 20); ok && slices.Contains(paths, "") {
			t.Fatal("an empty path was accepted")
		}
	})
}
