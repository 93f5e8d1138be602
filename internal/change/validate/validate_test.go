package validate

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
	"pith/internal/testkit"
)

type tree = map[string]string

// check validates the named files of a tree, and fails if the tree changes.
func check(t *testing.T, files tree, paths ...string) []Verdict {
	t.Helper()
	root := testkit.Tree(t, files)
	space, err := workspace.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	parser := syntax.NewParser("")
	defer parser.Close()
	result, err := Files(t.Context(), source.NewFiles(space, parser, source.Overlays{}), paths, space.Rel)
	if err != nil {
		t.Fatal(err)
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		if _, known := files[name]; !known && !entry.IsDir() {
			t.Errorf("%s was left in the tree", name)
		}
		return nil
	})
	return result
}

// brief is a verdict with its checker, and the place of its first error.
func brief(v Verdict) string {
	if len(v.Errors) > 0 && v.Errors[0].Message != "" {
		return fmt.Sprintf("%s %s %d:%d", v.Status, v.Checker, v.Errors[0].Line, v.Errors[0].Column)
	}
	return strings.TrimSpace(v.Status + " " + v.Checker)
}

type sample struct{ name, content, want string }

func checkSamples(t *testing.T, samples []sample) {
	t.Helper()
	for _, s := range samples {
		if verdict := check(t, tree{s.name: s.content}, s.name)[0]; brief(verdict) != s.want {
			t.Errorf("%s %q: got %+v, want %s", s.name, s.content, verdict, s.want)
		}
	}
}

func TestBuiltInCheckers(t *testing.T) {
	checkSamples(t, []sample{
		{"a.go", "package a\n\nfunc F[T any]() {}\n", "PASS go/parser"},
		{"a.go", "package a\n//line other.go:90\nvar é = )\n", "FAIL go/parser 3:9"},
		{"a.json", "\ufeff{\"a\": 1}\r\n", "PASS json"},
		{"A.JSON", "\xff\xfe[\x001\x00]\x00", "PASS json"},
		{"a.json", "{\n  \"a\": 1,\n}", "FAIL json 3:1"},
		{"a.json", "{} // note", "FAIL json 1:4"},
		{"a.json", "", "FAIL json 1:1"},
		{"a.json", strings.Repeat("[", 1e6), "FAIL json 1:10001"},
		{"tsconfig.app.json", "{ /* a */ \"u\": \"http://x\\\",]\", // b\n}// c", "PASS jsonc"},
		{".vscode/settings.json", "// a\n[1,,]", "FAIL jsonc 2:4"},
		{"a.jsonc", "{} /* open", "FAIL jsonc 1:4"},
		{"a.jsonl", "{}\n\n{\"a\"}\n", "FAIL jsonl 3:5"},
		{"a.yaml", "a: &x !Ref b\n---\nc: {1: a, '1': b}\n", "PASS yaml"},
		{"a.yml", "a: 1\n---\nb: 1\n  c: 2\n", "FAIL yaml 4:4"},
		{"a.yml", "a: 1\nb: 2\na: 3\n", "FAIL yaml 3:1"},
		{"a.toml", "[a]\nb = 1\n", "PASS toml"},
		{"a.toml", "[a]\nb = = 1\n", "FAIL toml 2:5"},
		{"a.toml", "a = 1\nb = 1\na = 2\n", "FAIL toml 3:1"},
		{"a.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE a [<!ENTITY e "x">]><a>&e;` + "\xe9</a>", "PASS xml"},
		{"a.xml", "<a>\n<b></a>", "FAIL xml 2:7"},
		{"a.svg", "<a/>\n<a/>", "FAIL xml 2:1"},
		{"a.xml", "<a b='1' b='2'/>", "FAIL xml 1:1"},
		{"a.xml", "", "FAIL xml 1:1"},
		{"a.sh", "a=(1 2)\ntouch ran\n", "PASS bash"},
		{"a.sh", "#!/bin/sh\na=(1 2)\n", "FAIL sh 2:3"},
		{"deploy", "#!/usr/bin/env -S bash -e\nif true; then\n", "FAIL bash 2:10"},
		{"notes.txt", "{", "SKIPPED"},
		{"a.json", "\x00\x01", "SKIPPED"},
	})
}

func TestDeepNestingCrashesNoChecker(t *testing.T) {
	for name, content := range (tree{
		"a.sh": strings.Repeat("(", 1e6), "a.toml": "a=" + strings.Repeat("[", 1e6),
		"a.yaml": strings.Repeat("[", 1e5), "a.xml": strings.Repeat("<a>", 1e5),
	}) {
		if problems, err := checkersFor(name, nil)[0].check(t.Context(), file{text: []byte(content)}); len(problems) == 0 && err == nil {
			t.Errorf("%s passed", name)
		}
	}
}

// Each file that passes would leave a file behind, or fail, if it were run.
func TestRealPrograms(t *testing.T) {
	for program, samples := range map[string][]sample{
		"python3": {
			{"a.py", "import sys\nsys.exit(1)\n", "PASS python"},
			{"a.py", "def f():\n    pass\nreturn 1\n", "FAIL python 3:1"},
		},
		"node": {
			{"a.js", "import a from 'a'\nawait a()\n", "PASS node --check"},
			{"a.js", "import a from 'a'\nlet b = ;\n", "FAIL node --check 2:9"},
			{"a.cjs", "function f() {\n", "FAIL node --check 1:15"},
		},
		"tsc": {
			{"a.tsx", "import b from 'b'\nconst a: number = <b/>\n", "PASS tsc"},
			{"a.ts", "let a = 1\nlet b: = 2\n", "FAIL tsc 2:8"},
			{"a.js", "export const a = <div/>\n", "PASS tsc"},
		},
		"rustfmt": {
			{"a.rs", "mod absent;\nasync fn   f() {}\n", "PASS rustfmt"},
			{"a.rs", "fn f() {\n    let a = ;\n}\n", "FAIL rustfmt 2:13"},
		},
		"ruby": {
			{"a.rb", "BEGIN { exit 1 }\n", "PASS ruby -c"},
			{"a.rb", "a = 1\nb = )\n", "FAIL ruby -c 2:5"},
		},
		"php": {
			{"a.php", "<?php exit(1);", "PASS php -l"},
			{"a.php", "<?php\n  $a = ;\n", "FAIL php -l 2:3"},
		},
		"luac": {
			{"a.lua", "os.exit(1)\n", "PASS luac -p"},
			{"a.lua", "a = 1\nb = = 2\n", "FAIL luac -p 2:1"},
		},
		"zsh": {
			{"a.zsh", "exit 1\n", "PASS zsh -n"},
			{"a.zsh", "true\nfi\n", "FAIL zsh -n 2:1"},
		},
		"cc": {
			{"a.c", "#include <stddef.h>\nsize_t n;\n", "PASS cc -fsyntax-only"},
			{"a.c", "int a;\nint b = ;\n", "FAIL cc -fsyntax-only 2:9"},
		},
		"c++": {
			{"a.h", "namespace a { class B {}; }\n", "PASS cc -fsyntax-only"},
			{"a.cpp", "int a;\nauto b = ;\n", "FAIL c++ -fsyntax-only 2:10"},
		},
		"javac": {
			{"A.java", "import absent.B;\npublic class A { B b; }\n", "PASS javac"},
			{"A.java", "class A {\n  int a = ;\n}\n", "FAIL javac 2:11"},
		},
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			testkit.Need(t, program)
			checkSamples(t, samples)
		})
	}
}

func TestMissingHeaderIsNoVerdict(t *testing.T) {
	testkit.Need(t, "cc")
	files := tree{"src/a.c": "#include \"a.h\"\nsize n = ;\n", "src/a.h": "typedef int size;\n", "b.c": "#include <absent.h>\nint n;\n"}
	verdicts := check(t, files, "src/a.c", "b.c")
	if brief(verdicts[0]) != "FAIL cc -fsyntax-only 2:10" || brief(verdicts[1]) != "PASS grammar" || !strings.Contains(verdicts[1].Reason, "cannot find absent.h") {
		t.Errorf("got %+v", verdicts)
	}
}

func TestGrammarOnlyAdvises(t *testing.T) {
	t.Setenv("PATH", "")
	verdicts := check(t, tree{"a.py": "x = 1\n", "b.py": "x = 1\ndef f(:\n"}, "a.py", "b.py")
	if brief(verdicts[0]) != "PASS grammar" || brief(verdicts[1]) != "SKIPPED grammar" ||
		len(verdicts[1].Advice) == 0 || !strings.Contains(verdicts[1].Reason, "python is not on PATH") {
		t.Errorf("got %+v", verdicts)
	}
}

func FuzzBuiltInCheckers(f *testing.F) {
	f.Add("{/* a */ \"b\": [1,], // c\n}")
	f.Add("<!DOCTYPE a [<!ENTITY e 'x'>]><a b='1'>&e;</a>")
	f.Add("a: [1, {b: 2}]\n")
	f.Add("#!/bin/sh\na = \"\\")
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"a.jsonc", "a.jsonl", "a.xml", "a.yaml", "a.toml", "a.go", "a.bash"} {
			problems, _ := checkersFor(name, nil)[0].check(t.Context(), file{text: []byte(content)})
			for _, problem := range placed(problems, []byte(content)) {
				if problem.Line < 1 || problem.Line > strings.Count(content, "\n")+1 || problem.Column < 1 || problem.Message == "" {
					t.Errorf("%s: %+v", name, problem)
				}
			}
		}
		if strict, _ := checkJSON([]byte(content)); strict == nil && string(withoutExtensions([]byte(content))) != content {
			t.Error("plain JSON was changed")
		}
	})
}
