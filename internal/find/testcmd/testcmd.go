// Package testcmd spells the shell commands that run some tests, for the runner
// that the project is set up for. It never runs one.
package testcmd

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pith/internal/base/source"
	"pith/internal/find/binding"
	"pith/internal/find/callgraph"
	"pith/internal/find/imports"
)

// wholePackage selects all of a Go package's tests, or all of a crate's.
const wholePackage = ""

// Command is a line for the shell, to be run in a folder of the project.
type Command struct{ Folder, Line string }

// String is the command as it is run from the root.
func (c Command) String() string {
	if c.Folder == "." {
		return c.Line
	}
	return "(cd " + quote(c.Folder) + " && " + c.Line + ")"
}

// run is one test command in the making: it starts in a folder with some words,
// and grows by a selector for each test.
type run struct {
	folder, start string
	// separator joins the selectors, and end follows them.
	separator, end string
}

// testFile is a file with some of its tests, or with none if it is run whole.
type testFile struct {
	view *source.View
	*binding.File
	tests []callgraph.Test
}

// For gives the commands that run some tests, in the order of their first tests. One command has
// no more than most selectors, and one with more tests than that runs their files whole. unknown
// is the files for which no runner is known.
func For(view *source.View, tests []callgraph.Test, most int) (commands []Command, unknown []string) {
	var order []run
	selectors := map[run][]string{}
	files, counts := byFile(view, tests), map[run]int{}
	for _, file := range files {
		command, _ := file.command()
		counts[command] += len(file.tests)
	}
	for _, file := range files {
		command, selected := file.command()
		if counts[command] > most {
			file.tests = nil
			_, selected = file.command()
		}
		if len(selected) == 0 {
			unknown = append(unknown, file.Path)
			continue
		}
		if selectors[command] == nil {
			order = append(order, command)
		}
		selectors[command] = append(selectors[command], selected...)
	}
	for _, command := range order {
		// Several short commands can be shown in part, where one long one would not fit.
		all := slices.Compact(slices.Sorted(slices.Values(selectors[command])))
		for chunk := range slices.Chunk(all, most) {
			if commands = append(commands, command.with(chunk)); all[0] == wholePackage {
				break
			}
		}
	}
	return commands, unknown
}

func byFile(view *source.View, tests []callgraph.Test) (files []testFile) {
	places := map[string]int{}
	for _, test := range tests {
		if strings.Contains("/"+test.File.Path, "/testdata/") {
			continue
		}
		if _, known := places[test.File.Path]; !known {
			places[test.File.Path], files = len(files), append(files, testFile{view: view, File: test.File})
		}
		file := &files[places[test.File.Path]]
		file.tests = append(file.tests, test)
	}
	for i, file := range files {
		if slices.ContainsFunc(file.tests, func(test callgraph.Test) bool { return test.Symbol == nil }) {
			files[i].tests = nil
		}
	}
	return files
}

// All gives the command that runs every test of the module that a file of code lies in, if one is known.
func All(view *source.View, file string) (Command, bool) {
	f := testFile{view: view, File: &binding.File{Document: &source.Document{Path: file}, Family: imports.Family(view.Language(file))}}
	var command run
	switch f.Family {
	case "go":
		command = run{folder: f.folderWith("go.mod"), start: "go test ./..."}
	case "python":
		command, _ = f.pythonRunner()
	case "rust":
		command = run{folder: f.folderWith("Cargo.toml"), start: "cargo test"}
	case "ruby":
		if command = (run{folder: f.folderWith("Gemfile", "Rakefile"), start: "rake test"}); f.has(command.folder, ".rspec") {
			command.start = "rspec"
		}
	default:
		command, _ = f.command()
		for _, option := range []string{" -Dtest=", " --tests ", " --filter "} {
			command.start = strings.TrimSuffix(command.start, option)
		}
		if command.start == "sbt " {
			command.start = "sbt test"
		}
	}
	return Command{command.folder, strings.TrimSpace(command.start)}, command.start != ""
}

func (r run) with(selectors []string) Command {
	line := r.start + strings.Join(selectors, r.separator) + r.end
	if selectors[0] == wholePackage {
		line, _, _ = strings.Cut(strings.TrimSuffix(r.start, " -- "), " -run ")
	}
	return Command{r.folder, line}
}

func (f testFile) command() (run, []string) {
	class := strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
	switch f.Family {
	case "go":
		return f.goTest()
	case "python":
		return f.pythonTest()
	case "javascript":
		folder := f.folderWith("package.json")
		return run{folder, f.javascriptRunner(folder) + " ", " ", ""}, []string{f.pathFrom(folder)}
	case "rust":
		return f.cargoTest()
	case "java":
		if folder := f.folderWith("pom.xml"); f.has(folder, "pom.xml") {
			return run{folder, "mvn test -Dtest=", ",", ""}, []string{quote(class)}
		}
		if folder := f.folderWith("build.sbt"); f.has(folder, "build.sbt") {
			return run{folder, "sbt ", " ", ""}, []string{quote("testOnly *" + class)}
		}
		return run{f.folderWith("build.gradle", "build.gradle.kts"), "gradle test --tests ", " --tests ", ""}, []string{quote(class)}
	case "csharp":
		return run{".", "dotnet test --filter ", `\|`, ""}, []string{quote(class)}
	case "swift":
		return run{f.folderWith("Package.swift"), "swift test --filter ", " --filter ", ""}, []string{quote(class)}
	case "ruby":
		if strings.HasSuffix(class, "_spec") {
			return f.byPath("Gemfile", "rspec")
		}
		return run{".", "ruby -Ilib -Itest ", " && ruby -Ilib -Itest ", ""}, []string{f.pathFrom(".")}
	case "php":
		return f.byPath("composer.json", "vendor/bin/phpunit")
	case "dart":
		return f.byPath("pubspec.yaml", "dart test")
	case "elixir":
		return f.byPath("mix.exs", "mix test")
	case "lua":
		return f.byPath(".busted", "busted")
	}
	return run{}, nil
}

func (f testFile) byPath(manifest, program string) (run, []string) {
	folder := f.folderWith(manifest)
	return run{folder, program + " ", " ", ""}, []string{f.pathFrom(folder)}
}

// names gives the tests' own names, or wholePackage.
func (f testFile) names() (names []string) {
	for _, test := range f.tests {
		names = append(names, test.Name)
	}
	if len(names) == 0 {
		return []string{wholePackage}
	}
	return names
}

func (f testFile) goTest() (run, []string) {
	if !strings.HasSuffix(f.Path, "_test.go") {
		return run{}, nil
	}
	folder := f.folderWith("go.mod")
	inModule := path.Dir(strings.TrimPrefix(f.Path, folder+"/"))
	if inModule != "." {
		inModule = "./" + inModule
	}
	return run{folder, "go test " + quote(inModule) + " -run '^(", "|", ")$'"}, f.names()
}

// cargoTest names the target, since building all of a crate's takes far longer than its tests.
func (f testFile) cargoTest() (run, []string) {
	folder, target := f.folderWith("Cargo.toml"), ""
	manifest, _ := f.view.Unfiltered().Text(path.Join(folder, "Cargo.toml"))
	parts := strings.Split(strings.TrimPrefix(f.Path, folder+"/"), "/")
	switch {
	case parts[0] == "src" && f.has(folder, "src/lib.rs") && !f.has(folder, "src/main.rs") && !slices.Contains(parts, "bin"):
		target = " --lib"
	case parts[0] == "src":
	case parts[0] == "tests" && len(parts) == 2 && f.hasOwnTarget(manifest):
		target = " --test " + quote(strings.TrimSuffix(parts[1], ".rs"))
	case parts[0] == "tests":
		target = " --tests"
	}
	return run{folder, "cargo test" + target + " -- ", " ", ""}, f.names()
}

// hasOwnTarget reports whether a file in a crate's tests folder is a target under its own name.
func (f testFile) hasOwnTarget(manifest []byte) bool {
	name := strings.TrimSuffix(path.Base(f.Path), ".rs")
	if bytes.Contains(manifest, []byte("name = \""+name+"\"\npath = \"tests/"+name+".rs\"")) {
		return true
	}
	return !bytes.Contains(manifest, []byte("autotests")) && !bytes.Contains(manifest, []byte("tests/"+name+".rs"))
}

// python is the interpreter of the project's own environment, if it has one.
func (f testFile) python(folder string) string {
	for _, own := range []string{".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe"} {
		if _, err := os.Lstat(f.view.Workspace.Abs(path.Join(folder, own))); err == nil {
			return own
		}
	}
	return "python"
}

// pythonRunner is pytest unless the project never names it and has another. separator joins the parts of a test's id.
func (f testFile) pythonRunner() (command run, separator string) {
	if len(f.view.FilesWith("pytest")) == 0 {
		if folder := f.folderWith("manage.py"); f.has(folder, "manage.py") {
			return run{folder, f.python(folder) + " manage.py test ", " ", ""}, "."
		}
		if bytes.Contains(f.Text, []byte("unittest")) || f.Text == nil && len(f.view.FilesWith("unittest")) > 0 {
			return run{".", f.python(".") + " -m unittest ", " ", ""}, "."
		}
	}
	return run{".", f.python(".") + " -m pytest ", " ", ""}, "::"
}

func (f testFile) pythonTest() (run, []string) {
	if name := path.Base(f.Path); !strings.HasPrefix(name, "test") && !strings.HasSuffix(name, "_test.py") {
		return run{}, nil
	}
	module := f.Path
	command, separator := f.pythonRunner()
	if separator == "." {
		module = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(f.Path, command.folder+"/"), ".py"), "/", ".")
	}
	var ids []string
	for _, test := range f.tests {
		// A runner takes no id in a class that it does not collect, whose tests may run in a subclass.
		if class, _, inClass := strings.Cut(test.Qualified, "."); inClass && !strings.HasPrefix(class, "Test") && !bytes.Contains(f.Text, []byte("TestCase")) {
			return command, []string{quote(module)}
		}
		ids = append(ids, quote(module+separator+strings.ReplaceAll(test.Qualified, ".", separator)))
	}
	if len(ids) == 0 {
		return command, []string{quote(module)}
	}
	return command, ids
}

// folderWith is the nearest folder above the file with one of some manifests, else the root.
func (f testFile) folderWith(manifests ...string) string {
	folder := path.Dir(f.Path)
	for folder != "." && !slices.ContainsFunc(manifests, func(manifest string) bool { return f.has(folder, manifest) }) {
		folder = path.Dir(folder)
	}
	return folder
}

func (f testFile) has(folder, name string) bool {
	_, exists := f.view.File(path.Join(folder, name))
	return exists
}

func (f testFile) pathFrom(folder string) string {
	return quote(strings.TrimPrefix(f.Path, folder+"/"))
}

// quote keeps a name from the repository from being read as an option or as shell code.
func quote(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil {
		return "''"
	}
	return quoted
}
