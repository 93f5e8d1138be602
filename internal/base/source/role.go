package source

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// Role is a set of things that a file's path says about it. The empty set is
// the project's own source.
type Role uint8

// The roles.
const (
	Test Role = 1 << iota
	Vendored
	Generated
	Example // also benchmarks and demos
	Prose
	Data
	Shim // kept for old callers, or only declarations of other code
)

// IsTest reports whether a path is that of a test, or of its fixtures.
func IsTest(file string) bool { return RoleOf(file)&Test != 0 }

// InInlineTests reports whether an offset lies in the tests that end a Rust file.
func InInlineTests(file string, content []byte, offset int) bool {
	if path.Ext(file) != ".rs" {
		return false
	}
	_, after, found := bytes.Cut(content[:offset], []byte("\n#[cfg(test)]"))
	return found && bytes.HasPrefix(bytes.TrimSpace(after), []byte("mod ")) && !bytes.Contains(after, []byte("\n}"))
}

// IsTranslation reports whether a path is that of a program's texts in some language.
func IsTranslation(file string) bool {
	if hasSuffix(file, ".po", ".pot", ".xliff", ".xlf", ".arb", ".ftl", ".strings", ".resx") {
		return true
	}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains([]string{"locale", "locales", "_locales", "i18n", "l10n", "translations"}, folder)
	}) && (RoleOf(file)&(Data|Prose) != 0 || hasSuffix(file, ".properties"))
}

// IsLockFile reports whether a path is that of a package manager's list of pinned versions.
func IsLockFile(file string) bool {
	name := path.Base(file)
	return hasSuffix(name, ".lock", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl") ||
		slices.Contains([]string{"go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved"}, name)
}

// RoleOf reads a path by the conventions of the common languages.
func RoleOf(file string) Role {
	folder, name := path.Split(file)
	role := roleOfName(name)
	for segment := range strings.SplitSeq(folder, "/") {
		role |= roleOfFolder(segment)
	}
	// Other files under build/ are often the build's own scripts.
	if _, built, found := strings.Cut("/"+file, "/build/"); found && hasSuffix(name, ".js", ".cjs", ".mjs") {
		if first, _, _ := strings.Cut(built, "/"); slices.Contains([]string{"src", "lib", "esm", "cjs"}, first) {
			role |= Generated
		}
	}
	return role
}

func roleOfFolder(name string) Role {
	switch strings.ToLower(strings.Trim(name, "_.")) {
	case "test", "tests", "testdata", "spec", "specs", "e2e", "fixtures", "mocks", "snapshots", "testsuite", "selftests":
		return Test
	case "vendor", "vendored", "third_party", "third-party", "thirdparty", "node_modules", "site-packages", "bower_components":
		return Vendored
	case "generated", "dist":
		return Generated
	case "example", "examples", "sample", "samples", "demo", "demos", "benchmark", "benchmarks", "benches":
		return Example
	case "compat", "legacy", "deprecated", "shims", "polyfills":
		return Shim
	}
	if hasSuffix(name, "Test", "Tests") {
		return Test
	}
	return 0
}

func roleOfName(name string) (role Role) {
	extension := path.Ext(name)
	stem := name[:len(name)-len(extension)]
	switch {
	case hasSuffix(stem, "_test", "_tests", "_spec", ".test", ".spec", "-test", ".test-d"), strings.HasPrefix(stem, "test_"),
		stem == "conftest", stem == "tests", len(stem) > len("Tests") && hasSuffix(stem, "Test", "Tests", "TestCase"):
		role = Test
	case hasSuffix(stem, ".pb", "_pb2", "_pb2_grpc", ".g", ".freezed", ".generated", "_generated", ".gen", ".Designer"), IsLockFile(name):
		role = Generated
	case strings.HasSuffix(stem, ".d"), extension == ".pyi":
		role = Shim
	}
	switch strings.ToLower(extension) {
	case ".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc":
		role |= Prose
	case ".json", ".jsonl", ".csv", ".tsv", ".xml", ".svg", ".po", ".snap", ".golden", ".log", ".yaml", ".yml", ".toml", ".ini":
		role |= Data
	}
	return role
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
