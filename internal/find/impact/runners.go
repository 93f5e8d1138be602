package impact

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/references"
	"pith/internal/find/scope"
)

const (
	// maxNamedTests is the most tests that one command names. A file with more is run whole.
	maxNamedTests = 12
	// wholePackage selects all of a Go package's tests, when a helper of theirs uses the target.
	wholePackage = ""
)

// run is one test command in the making: it starts in a folder with some words,
// and grows by a selector for each test.
type run struct {
	folder, start string
	// separator joins the selectors, and end follows them.
	separator, end string
}

// testFile is a file of tests that use the target.
type testFile struct {
	view *source.View
	references.File
}

// testCommands gives the commands that run the tests among some files, for each
// runner that the project is set up for.
func testCommands(view *source.View, files []references.File) []string {
	var order []run
	selectors := map[run][]string{}
	for _, file := range files {
		if strings.Contains("/"+file.Path, "/testdata/") {
			continue
		}
		if command, selected := (testFile{view, file}).command(); len(selected) > 0 {
			if selectors[command] == nil {
				order = append(order, command)
			}
			selectors[command] = append(selectors[command], selected...)
		}
	}
	var commands []string
	for _, command := range order {
		// Several short commands can be shown in part, where one long one would not fit.
		all := slices.Compact(slices.Sorted(slices.Values(selectors[command])))
		for chunk := range slices.Chunk(all, maxNamedTests) {
			if commands = append(commands, command.line(chunk)); all[0] == wholePackage {
				break
			}
		}
	}
	return commands
}

func (r run) line(selectors []string) string {
	line := r.start + strings.Join(selectors, r.separator) + r.end
	if selectors[0] == wholePackage {
		line, _, _ = strings.Cut(r.start, " -run ")
	}
	if r.folder == "." {
		return line
	}
	return "(cd " + quote(r.folder) + " && " + line + ")"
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
	case "lua":
		return f.byPath(".busted", "busted")
	}
	return run{}, nil
}

func (f testFile) byPath(manifest, program string) (run, []string) {
	folder := f.folderWith(manifest)
	return run{folder, program + " ", " ", ""}, []string{f.pathFrom(folder)}
}

// tests gives the functions in which the target is used, and whether all pass for tests.
func (f testFile) tests(isTest func(scope.Definition) bool) (tests []scope.Definition, only bool) {
	only = true
	for _, reference := range f.References {
		if !reference.IsUse() || reference.Enclosing == nil {
			continue
		}
		chain := f.Enclosing(reference.Offset)
		at := slices.IndexFunc(chain, func(d scope.Definition) bool { return decl.IsCallable(d.Kind) && !d.IsLocal() && isTest(d) })
		if at < 0 {
			only = false
		} else if !slices.Contains(tests, chain[at]) {
			tests = append(tests, chain[at])
		}
	}
	return tests, only && len(tests) > 0 && len(tests) <= maxNamedTests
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
	command := run{folder, "go test " + quote(inModule) + " -run '^(", "|", ")$'"}
	tests, only := f.tests(func(d scope.Definition) bool {
		return !d.IsMember() && d.Name != "TestMain" && (strings.HasPrefix(d.Name, "Test") || strings.HasPrefix(d.Name, "Example") || strings.HasPrefix(d.Name, "Fuzz"))
	})
	if !only {
		return command, []string{wholePackage}
	}
	var names []string
	for _, test := range tests {
		names = append(names, test.Name)
	}
	return command, names
}

// pythonTest uses pytest unless the project never names it and has another runner.
func (f testFile) pythonTest() (run, []string) {
	if name := path.Base(f.Path); !strings.HasPrefix(name, "test") && !strings.HasSuffix(name, "_test.py") {
		return run{}, nil
	}
	command, module, separator := run{".", "python -m pytest ", " ", ""}, f.Path, "::"
	if len(f.view.FilesWith("pytest")) == 0 {
		if folder := f.folderWith("manage.py"); f.has(folder, "manage.py") {
			command, separator = run{folder, "python manage.py test ", " ", ""}, "."
		} else if bytes.Contains(f.Text, []byte("unittest")) {
			command, separator = run{".", "python -m unittest ", " ", ""}, "."
		}
	}
	if separator == "." {
		module = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(f.Path, command.folder+"/"), ".py"), "/", ".")
	}
	tests, only := f.tests(func(d scope.Definition) bool { return strings.HasPrefix(d.Name, "test") })
	if !only {
		return command, []string{quote(module)}
	}
	var ids []string
	for _, test := range tests {
		ids = append(ids, quote(module+separator+strings.ReplaceAll(test.Qualified, ".", separator)))
	}
	return command, ids
}

func (f testFile) cargoTest() (run, []string) {
	tests, _ := f.tests(func(d scope.Definition) bool {
		return bytes.Contains(f.Text[d.StartByte:max(d.StartByte, f.NameOffset(d.Symbol))], []byte("test]"))
	})
	var names []string
	for _, test := range tests {
		names = append(names, test.Name)
	}
	return run{f.folderWith("Cargo.toml"), "cargo test -- ", " ", ""}, names
}

func (f testFile) javascriptRunner(folder string) string {
	own, _ := f.view.Unfiltered().Text(path.Join(folder, "package.json"))
	top, _ := f.view.Unfiltered().Text("package.json")
	for _, evidence := range [][]byte{f.Text, own, top} {
		for _, runner := range [][2]string{
			{"node:test", "node --test"}, {"vitest", "npx vitest run"}, {"@playwright/test", "npx playwright test"}, {"jest", "npx jest"}, {"mocha", "npx mocha"},
		} {
			if bytes.Contains(evidence, []byte(runner[0])) {
				return runner[1]
			}
		}
	}
	return "node --test"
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
