package validate

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"pith/internal/base/words"
)

// kind is a sort of file, and its checkers in the order to try them.
type kind struct {
	// names are patterns for the last one or two parts of a path, in lower case.
	names string
	// interpreters are those that a #! line may name, without a version.
	interpreters string
	checkers     []checker
}

var kinds = sync.OnceValue(func() []kind {
	return []kind{
		{"*.go", "", []checker{builtIn("go/parser", checkGo)}},
		{jsonWithComments, "", []checker{builtIn("jsonc", checkJSONC)}},
		{"*.ipynb", "", []checker{notebookCells, builtIn("json", checkNotebook)}},
		{"*.json *.geojson *.webmanifest *.har *.avsc composer.lock flake.lock pipfile.lock", "", []checker{builtIn("json", checkJSON)}},
		{"*.jsonl *.ndjson", "", []checker{builtIn("jsonl", checkJSONLines)}},
		{"*.yaml *.yml .clang-format .clang-tidy *.cff", "", []checker{builtIn("yaml", checkYAML)}},
		{"*.toml cargo.lock poetry.lock uv.lock pipfile", "", []checker{builtIn("toml", checkTOML)}},
		{"*.xml *.svg *.xsd *.xsl *.xslt *.xhtml *.xaml *.plist *.csproj *.fsproj *.vbproj *.vcxproj *.props *.targets *.resx *.nuspec *.wsdl *.rss *.atom",
			"", []checker{builtIn("xml", checkXML)}},
		{"", "sh dash", []checker{builtIn("sh", shellOf(syntax.LangPOSIX))}},
		{"*.bats", "bats", []checker{builtIn("bats", shellOf(syntax.LangBats))}},
		{"*.sh *.bash .bashrc .bash_profile .bash_aliases .profile", "bash ash", []checker{builtIn("bash", shellOf(syntax.LangBash))}},
		{"*.zsh .zshrc .zshenv .zprofile", "zsh", []checker{zsh.checker()}},
		{"*.py *.pyi *.pyw", "python pypy", []checker{python.checker()}},
		{"*.mjs", "", []checker{node("module").checker()}},
		{"*.cjs", "", []checker{node("commonjs").checker()}},
		{"*.js", "node nodejs", []checker{node("commonjs", "module").checker(), tscSyntax.checker()}},
		{"*.ts *.tsx *.mts *.cts *.jsx", "", []checker{tscSyntax.checker()}},
		{"*.rs", "", []checker{rustfmt.checker()}},
		{"*.rb *.rake *.gemspec *.ru gemfile rakefile", "ruby", []checker{ruby.checker()}},
		{"*.php *.phtml", "php", []checker{php.checker()}},
		{"*.lua *.rockspec", "lua", []checker{luac.checker()}},
		{"*.c", "", []checker{compiler("cc gcc clang", "c").checker()}},
		{"*.h", "", []checker{compiler("cc gcc clang", "c", "c++").checker()}},
		{"*.cc *.cpp *.cxx *.hh *.hpp *.hxx", "", []checker{compiler("c++ g++ clang++", "c++ -std=gnu++20", "c++ -std=gnu++2b", "c++").checker()}},
		{"*.java", "", []checker{javac.checker()}},
	}
})

// jsonWithComments names the JSON files whose readers take comments and
// trailing commas.
const jsonWithComments = "*.jsonc *.code-workspace *.code-snippets *.sublime-settings tsconfig*.json tsconfig/*.json jsconfig*.json " +
	".vscode/*.json .zed/*.json devcontainer.json .devcontainer.json devcontainer-feature.json .eslintrc.json .oxlintrc.json .babelrc .babelrc.json " +
	"babel.config.json .swcrc .jshintrc tslint.json deno.json turbo.json nx.json rush.json api-extractor.json typedoc.json " +
	"language-configuration.json pyrightconfig.json cspell.json .cspell.json appsettings*.json launchsettings.json opencode.json bun.lock"

// checkersFor goes by a script's #! line, and else by the file's name.
func checkersFor(file string, content []byte) []checker {
	file = strings.ToLower(file)
	name := path.Base(file)
	withFolder := path.Base(path.Dir(file)) + "/" + name
	var named []checker
	for _, k := range kinds() {
		if slices.ContainsFunc(strings.Fields(k.names), func(pattern string) bool { return matches(pattern, name) || matches(pattern, withFolder) }) {
			named = k.checkers
			break
		}
	}
	// Only .sh leaves the language open; a .ts file with "#!/usr/bin/env node" does not.
	if named != nil && path.Ext(name) != ".sh" {
		return named
	}
	interpreter := interpreterOf(content)
	for _, k := range kinds() {
		if words.Among(interpreter, k.interpreters) {
			return k.checkers
		}
	}
	return named
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the patterns are constants
	return matched
}

func interpreterOf(content []byte) string {
	line, _, _ := bytes.Cut(content, []byte("\n"))
	command, isScript := bytes.CutPrefix(line, []byte("#!"))
	if !isScript {
		return ""
	}
	for word := range strings.FieldsSeq(string(command)) {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return strings.TrimRight(name, "0123456789.")
		}
	}
	return ""
}
