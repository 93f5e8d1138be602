package renames

import (
	_ "embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"pith/bench/fetch"
	"pith/bench/rig"
)

// project is some published code, and what judges it.
type project struct {
	language, name string
	source         func() string
	// sampled matches the paths of the files whose symbols are renamed.
	sampled string
	judge   judge
	// prepare, if set, changes the copy before it is first judged.
	prepare func(root string)
	// isMarkup says that the judge prints the static markup, which must not change.
	isMarkup bool
}

// judge gives a command that succeeds on the project as it was published.
type judge func(r *rig.Rig, root string) *exec.Cmd

func (p project) String() string { return p.language + " " + p.name + ";" }

func (p project) leastWhole() float64 {
	switch {
	case p.isMarkup:
		return 0
	case p.language == "python" || p.language == "ruby":
		return 0.6
	}
	return 0.8
}

// projects are by language. A language's name stands for its first.
var projects = []project{
	{language: "go", name: "goldmark", source: release("go", "github.com/yuin/goldmark", "v1.7.8", ""), sampled: `^[^_].*\.go$`, judge: goVet},
	{language: "go", name: "chi", source: release("go", "github.com/go-chi/chi/v5", "v5.2.1", ""), sampled: `^[^_].*\.go$`, judge: goVet},
	{language: "go", name: "cobra", source: release("go", "github.com/spf13/cobra", "v1.9.1", ""), sampled: `\.go$`, judge: goVet},
	{language: "go", name: "gin", source: release("go", "github.com/gin-gonic/gin", "v1.10.0", ""), sampled: `^(binding/|render/)?\w+\.go$`, judge: goVet},
	typescript("react-arborist", "3.4.3"),
	typescript("react-day-picker", "8.10.1", "date-fns@3"),
	typescript("react-hot-toast", "2.5.2"),
	{language: "java", name: "gson", source: release("maven", "com.google.code.gson:gson", "2.10.1", ""), sampled: `\.java$`, judge: javac},
	{language: "java", name: "commonmark", source: release("maven", "org.commonmark:commonmark", "0.22.0", ""), sampled: `\.java$`, judge: javac},
	{language: "java", name: "snakeyaml", source: release("maven", "org.yaml:snakeyaml", "2.2", ""), sampled: `\.java$`, judge: javac},
	{language: "java", name: "jheaps", source: release("maven", "org.jheaps:jheaps", "0.14", ""), sampled: `\.java$`, judge: javac},
	{language: "rust", name: "regex-lite", source: release("crates", "regex-lite", "0.1.6", ""), sampled: `^src/.*\.rs$`, judge: rustc("std", "string")},
	{language: "rust", name: "xml-rs", source: release("crates", "xml-rs", "0.8.25", ""), sampled: `^src/.*\.rs$`, judge: rustc()},
	{language: "rust", name: "roxmltree", source: release("crates", "roxmltree", "0.20.0", ""), sampled: `^src/.*\.rs$`, judge: rustc("std", "positions")},
	{language: "rust", name: "regex-syntax", source: release("crates", "regex-syntax", "0.8.5", ""), sampled: `^src/(ast/|hir/)?\w+\.rs$`, judge: rustc("std")},
	{language: "cpp", name: "tinyxml2", source: debian("tinyxml2"), sampled: `^tinyxml2\.(h|cpp)$`, judge: cxx(`^(tinyxml2|xmltest)\.cpp$`)},
	{language: "cpp", name: "yaml-cpp", source: debian("yaml-cpp"), sampled: `^(src|include)/.*\.(h|cpp)$`, judge: cxx(`^src/.*\.cpp$`), prepare: without("test", "util")},
	{language: "cpp", name: "jsoncpp", source: debian("libjsoncpp"), sampled: `^(src/lib_json|include)/.*\.(h|cpp)$`, judge: cxx(`^src/lib_json/.*\.cpp$`)},
	{language: "csharp", name: "pythonnet", source: release("pypi", "pythonnet", "3.0.5", "src/runtime"), sampled: `\.cs$`, judge: csc, prepare: withNullAttribute},
	{language: "python", name: "click", source: release("pypi", "click", "8.1.8", ""), sampled: `^src/.*\.py$`, judge: pytest},
	{language: "python", name: "sqlparse", source: release("pypi", "sqlparse", "0.5.3", ""), sampled: `^sqlparse/.*\.py$`, judge: pytest},
	{language: "python", name: "mistune", source: release("pypi", "mistune", "3.0.2", ""), sampled: `^src/.*\.py$`, judge: pytest},
	{language: "python", name: "tomlkit", source: release("pypi", "tomlkit", "0.13.2", ""), sampled: `^tomlkit/.*\.py$`, judge: pytest, prepare: without("tests/test_toml_spec_tests.py", "tests/test_toml_tests.py")},
	{language: "ruby", name: "minitest", source: bundledGem("minitest-5.15.0"), sampled: `^lib/.*\.rb$`, judge: minitest},
	{language: "ruby", name: "mustache", source: debian("ruby-mustache"), sampled: `^lib/.*\.rb$`, judge: minitest, prepare: withoutCoverage},
	components("vue", "vitepress", "1.6.3", "dist/client/theme-default"),
	components("svelte", "carbon-components-svelte", "0.85.2", "src"),
}

func release(registry, name, version, folder string) func() string {
	return func() string { return filepath.Join(fetch.Release(registry, name, version), folder) }
}

func debian(name string) func() string {
	return func() string { return fetch.DebianSource(name) }
}

// bundledGem is one of those that come with Debian's Ruby.
func bundledGem(name string) func() string {
	return func() string { return filepath.Join(fetch.Debian("libruby3.1"), "usr/lib/ruby/gems/3.1.0/gems", name) }
}

func without(paths ...string) func(string) {
	return func(root string) {
		for _, path := range paths {
			rig.Must(os.RemoveAll(filepath.Join(root, path)))
		}
	}
}

// withoutCoverage gives the tests a tool for coverage that does nothing, as the real one is a gem.
// It also has them run in order, which some rely on.
func withoutCoverage(root string) {
	const source = `module SimpleCov; def self.start(*) = nil; end; require "minitest"; class Minitest::Test; def self.test_order = :alpha; end`
	rig.Must(os.WriteFile(filepath.Join(root, "test", "simplecov.rb"), []byte(source), 0o644))
}

// withNullAttribute declares the one attribute that pythonnet's build takes from NuGet.
func withNullAttribute(root string) {
	const source = "namespace System.Diagnostics.CodeAnalysis { class MemberNotNullWhenAttribute : Attribute { public MemberNotNullWhenAttribute(bool a, params string[] b) {} } }"
	rig.Must(os.WriteFile(filepath.Join(root, "Attribute.cs"), []byte(source), 0o644))
}

// matching lists the files under a root whose paths match.
func matching(root, pattern string) (paths []string) {
	wanted := regexp.MustCompile(pattern)
	rig.Must(fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if wanted.MatchString(path) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// goVet runs one analysis, for the sake of the type check that comes before it, of tests too.
func goVet(r *rig.Rig, root string) *exec.Cmd {
	cmd := r.Command(root, "go", "vet", "-atomic", "./...")
	cmd.Env = nil // the user's own build cache spares compiling the standard library
	return cmd
}

const tsconfig = `{"compilerOptions": {"noEmit": true, "strict": true, "skipLibCheck": true, "jsx": "react-jsx", "target": "es2022", "module": "preserve", "types": ["node"], "baseUrl": "."}}`

var typescriptTools = []string{"typescript@5.8", "@types/react@18", "@types/react-dom@18", "@types/react-window@1", "@types/use-sync-external-store@0", "@types/node@20", "react@18", "react-dom@18"}

func typescript(name, version string, peers ...string) project {
	tools := func() string {
		return fetch.NPMTool(name+"@"+version, slices.Concat(typescriptTools, peers)...)
	}
	return project{
		language: "tsx", name: name, sampled: `\.tsx?$`,
		source: func() string { return filepath.Join(fetch.NPM(name+"@"+version), "src") },
		prepare: func(root string) {
			rig.Must(os.Symlink(filepath.Dir(tools()), filepath.Join(root, "..", "node_modules")))
			without(matching(root, `(\.test\.tsx?|test-utils\.ts)$`)...)(root)
			rig.Must(os.WriteFile(filepath.Join(root, "tsconfig.json"), []byte(tsconfig), 0o644))
		},
		judge: func(r *rig.Rig, root string) *exec.Cmd { return r.Command(root, filepath.Join(tools(), "tsc")) },
	}
}

func javac(r *rig.Rig, root string) *exec.Cmd {
	flags := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", filepath.Join(root, "..", "classes")}
	sources := slices.DeleteFunc(matching(root, `\.java$`), func(path string) bool { return filepath.Base(path) == "module-info.java" })
	return r.Command(root, "javac", append(flags, sources...)...)
}

func rustc(features ...string) judge {
	return func(r *rig.Rig, root string) *exec.Cmd {
		flags := []string{"src/lib.rs", "--edition", "2021", "--test", "--emit", "metadata", "--cap-lints", "allow", "--out-dir", ".."}
		for _, feature := range features {
			flags = append(flags, "--cfg", `feature="`+feature+`"`)
		}
		return r.Command(root, "rustc", flags...)
	}
}

// cxx compiles some files as one, so that their headers are read once.
func cxx(pattern string) judge {
	return func(r *rig.Rig, root string) *exec.Cmd {
		flags := []string{"-fsyntax-only", "-w", "-I.", "-Iinclude", "-Isrc", "-x", "c++", os.DevNull}
		for _, path := range matching(root, pattern) {
			flags = append(flags, "-include", path)
		}
		return r.Command(root, "g++", flags...)
	}
}

// csc runs Roslyn itself, as a project's build would need NuGet.
func csc(r *rig.Rig, root string) *exec.Cmd {
	home := filepath.Join(fetch.CondaTool("dotnet-sdk=8.0.408"), "lib", "dotnet")
	flags := []string{filepath.Join(home, "sdk", "8.0.408", "Roslyn", "bincore", "csc.dll"), "-nologo", "-target:library", "-unsafe", "-warn:0", "-langversion:10", "-out:../out.dll"}
	for _, library := range rig.Get(filepath.Glob(filepath.Join(home, "packs", "NETStandard.Library.Ref", "*", "ref", "*", "netstandard.dll"))) {
		flags = append(flags, "-r:"+library)
	}
	cmd := r.Command(root, filepath.Join(home, "dotnet"), append(flags, matching(root, `\.cs$`)...)...)
	cmd.Env = append(cmd.Env, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_TieredPGO=0")
	return cmd
}

func pytest(r *rig.Rig, root string) *exec.Cmd {
	cmd := r.Command(root, fetch.PythonTool("pytest==8.3.5"), "-B", "-m", "pytest", "-q", "-x", "--tb=short", "-p", "no:cacheprovider", "tests")
	cmd.Env = append(cmd.Env, "PYTHONPATH="+filepath.Join(root, "src")+string(os.PathListSeparator)+root)
	return cmd
}

func minitest(r *rig.Rig, root string) *exec.Cmd {
	return r.Command(root, "ruby", "-Ilib", "-Itest", "-e", `Dir["./test/**/{*_test,test_*}.rb"].sort.each { |file| require file }`, "--", "--seed", "1")
}

//go:embed markup.cjs
var markupScript string

func components(language, name, version, folder string) project {
	return project{
		language: language, name: name, sampled: `\.` + language + `$`, isMarkup: true,
		source: func() string { return filepath.Join(fetch.NPM(name+"@"+version), folder) },
		judge: func(r *rig.Rig, root string) *exec.Cmd {
			cmd := r.Command(root, "node", "-e", markupScript)
			cmd.Env = append(cmd.Env, "NODE_PATH="+filepath.Dir(fetch.NPMTool("svelte@5.38", "@vue/compiler-sfc@3.5")))
			return cmd
		},
	}
}
