package definitions

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pith/bench/fetch"
	"pith/bench/rig"
	"pith/internal/base/syntax"
)

// Targets, as shares.
const (
	againstParser = 0.99
	againstCtags  = 0.95
)

// subject is one language's code, and who judges its outlines.
type subject struct {
	language string
	judge    oracle
	// sources are written as REGISTRY NAME, and then the folder within, if not all of it.
	sources []string
}

var subjects = []subject{
	{"go", goAST, []string{"go tree"}},
	{"python", pythonAST, []string{"pypi django==5.1.1", "pypi rich==13.8.1"}},
	{"typescript", typescript, []string{"npm rxjs@7.8.1 src", "npm ra-ui-materialui@5.2.0 src", "npm zod@3.23.8 lib"}},
	{"javascript", typescript, []string{"npm webpack@5.94.0 lib", "npm express@4.21.0", "npm jquery@3.7.1 src"}},
	{"awk", ctags("Awk", "function", ""), []string{"debian gawk"}},
	{"c", ctags("C", "function struct union enum typedef", ""), []string{"crate libgit2-sys@=0.17.0", "crate libz-sys@=1.1.20", "crate lua-src@=547.0.0"}},
	{"cpp", ctags("C++", "function class struct union enum typedef", ""), []string{"debian googletest", "crate leveldb-sys@=2.0.9"}},
	{"csharp", ctags("C#", "class struct interface enum method", ""), []string{"npm edge-js@23.1.0", "npm react-native-windows@0.75.4"}},
	{"elixir", ctags("Elixir", "module function macro protocol", ""), []string{"debian-source elixir-lang"}},
	{"java", ctags("Java", "class interface enum annotation method", ""), []string{"maven com.google.guava:guava:33.3.0-jre"}},
	{"kotlin", ctags("Kotlin", "class interface object method typealias", `\b(?:fun|class|interface|object|typealias)\b`),
		[]string{"maven com.squareup.okhttp3:okhttp:4.12.0", "maven org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0"}},
	{"lua", ctags("Lua", "function", `\bfunction\b`), []string{"debian lua-penlight", "debian luarocks"}},
	{"objc", ctags("ObjectiveC", "interface implementation protocol method class", ""), []string{"npm react-native@0.75.4"}},
	{"ocaml", ctags("OCaml", "function module type class method", `\b(?:let|and|type|module|class|method|external)\b`), []string{"debian ocaml", "debian libre-ocaml-dev"}},
	{"php", ctags("PHP", "class interface trait function", ""), []string{"debian php-twig", "debian php-symfony-console"}},
	{"protobuf", ctags("Protobuf", "message enum service rpc", ""), []string{"pypi googleapis-common-protos==1.65.0"}},
	{"ruby", ctags("Ruby", "class module method singletonMethod", ""), []string{"debian ruby-activesupport", "debian ruby-rack"}},
	{"rust", ctags("Rust", "function method struct enum interface typedef", ""), []string{"crate tokio@=1.40.0", "crate regex-automata@=0.4.7"}},
	{"shell", ctags("Sh", "function", `\bfunction\s|^[^=]*\(\s*\)`), []string{"debian libtool", "debian bats", "debian lynis"}},
	{"sql", ctags("SQL", "function procedure table view index trigger", ""), []string{"debian postgresql-15-pgtap"}},
}

// Run prints the table for the languages named, or for all. "differences" also lists every disagreement.
func Run(r *rig.Rig, args []string) error {
	parser := syntax.NewParser("")
	defer parser.Close()
	languages := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "differences" })
	var differences []string
	rig.Header("Language", "Code", "Against", "Files", "Definitions", "Set aside", "Recall", "Precision", "Same end", "Target", "")
	for _, s := range subjects {
		if len(languages) > 0 && !slices.Contains(languages, s.language) {
			continue
		}
		folders, names := locate(r, s.sources)
		total := rig.Get(compare(context.Background(), parser, s.judge, rig.Get(sourceFiles(s.language, folders))))
		if total.wanted == 0 {
			return fmt.Errorf("%s found no definitions in %s", s.judge.name, names)
		}
		printRow(s, names, total)
		differences = append(differences, total.differences...)
	}
	if len(languages) < len(args) {
		fmt.Println(strings.Join(differences, "\n"))
	}
	return nil
}

func locate(r *rig.Rig, sources []string) (folders []string, names string) {
	for _, source := range sources {
		words := strings.Fields(source)
		name, folder := words[1], ""
		switch words[0] {
		case "go":
			name, folder = "the Go tree", r.GoTree()
		case "pypi":
			folder = fetch.PyPI(name)
		case "npm":
			folder = fetch.NPM(name)
		case "crate":
			crate, version, _ := strings.Cut(name, "@")
			folder = fetch.Crate(crate, version)
		case "maven":
			folder = fetch.Maven(name)
			name = strings.Split(name, ":")[1]
		case "debian":
			folder = fetch.Debian(name)
		case "debian-source":
			folder = fetch.DebianSource(name)
		}
		name, _, _ = strings.Cut(strings.ReplaceAll(name, "==", "@"), "@")
		folders, names = append(folders, filepath.Join(folder, filepath.Join(words[2:]...))), strings.TrimPrefix(names+", "+name, ", ")
	}
	return folders, names
}

func printRow(s subject, names string, total score) {
	share := func(part, whole int) float64 { return float64(part) / float64(whole) }
	// Rounded down, so that 100% means all.
	percent := func(part, whole int) string { return fmt.Sprintf("%.2f%%", float64(10000*part/max(whole, 1))/100) }
	recall := percent(total.recalled, total.wanted)
	if !s.judge.exact {
		rig.Row(s.language, names, s.judge.name, total.files, total.wanted, total.optional, recall, nil, nil, "95%", rig.Verdict(share(total.recalled, total.wanted) >= againstCtags))
		return
	}
	met := share(total.recalled, total.wanted) >= againstParser && share(total.right, total.given) >= againstParser
	rig.Row(s.language, names, s.judge.name, total.files, total.wanted, nil, recall, percent(total.right, total.given), percent(total.sameEnds, total.ends), "99%", rig.Verdict(met))
}
