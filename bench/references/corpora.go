package references

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"pith/bench/fetch"
	"pith/bench/rig"
	"pith/internal/client/lsp"
)

// goCorpus is a module, or the standard library, as it builds for this system, with its tests.
func goCorpus(r *rig.Rig, release string) corpus {
	c := corpus{name: release, judge: "gopls", judged: map[string]bool{}}
	var original string
	pattern := "./..."
	if release == "std" {
		original = rig.Get(filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(rig.Run(r.Command(".", "go", "env", "GOROOT")).Output), "src")))
		c.name, c.root, pattern = "Go standard library", r.GoTree(), release
	} else {
		original = r.Copy(fetch.GoModule(release), path.Base(release))
		c.root = original
	}
	c.references = byServer(lsp.KnownServers()[0], original)
	const format = `{{$d := .Dir}}{{range .GoFiles}}{{$d}}/{{.}} {{end}}{{range .CgoFiles}}{{$d}}/{{.}} {{end}}` +
		`{{range .TestGoFiles}}{{$d}}/{{.}} {{end}}{{range .XTestGoFiles}}{{$d}}/{{.}} {{end}}`
	for file := range strings.FieldsSeq(rig.Run(r.Command(original, "go", "list", "-f", format, pattern)).Output) {
		if file = filepath.ToSlash(rig.Get(filepath.Rel(original, rig.Get(filepath.EvalSymlinks(file))))); strings.HasPrefix(file, "vendor/") {
			continue
		}
		// The compiler itself defines what unsafe seems to declare.
		if c.judged[file] = true; !strings.HasSuffix(file, "_test.go") && !strings.HasPrefix(file, "unsafe/") {
			c.symbols = append(c.symbols, goSymbols(original, file)...)
		}
	}
	return c
}

func goSymbols(root, file string) (symbols []symbol) {
	positions := token.NewFileSet()
	add := func(group, owner string, names ...*ast.Ident) {
		for _, name := range names {
			if at := positions.PositionFor(name.Pos(), false); name.Name != "_" && name.Name != "init" {
				symbols = append(symbols, symbol{file, owner, name.Name, group, at.Line, at.Column - 1})
			}
		}
	}
	ast.Inspect(rig.Get(parser.ParseFile(positions, filepath.Join(root, file), nil, parser.SkipObjectResolution)), func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				add("function", "", node.Name)
			} else {
				owner, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"), "[")
				add("method", owner, node.Name)
			}
		case *ast.ValueSpec:
			add("value", "", node.Names...)
		case *ast.TypeSpec:
			add("type", "", node.Name)
			if fields, isStruct := node.Type.(*ast.StructType); isStruct {
				for _, field := range fields.Fields.List {
					add("value", node.Name.Name, field.Names...)
				}
			}
		default:
			return true
		}
		return false
	})
	return symbols
}

var (
	//go:embed symbols.py
	listPythonSymbols string
	//go:embed typescript.js
	askTypeScript string
)

// list takes the files and the symbols that a script prints.
func (c *corpus) list(script *exec.Cmd) {
	var listing struct {
		Files   []string
		Symbols []symbol
	}
	rig.Must(json.Unmarshal([]byte(rig.Run(script).Output), &listing))
	c.judged, c.symbols = map[string]bool{}, listing.Symbols
	for _, file := range listing.Files {
		c.judged[file] = true
	}
}

func pythonCorpus(r *rig.Rig, release string) corpus {
	root := r.Copy(fetch.PyPI(release), release)
	c := corpus{name: release, judge: "pyright", ignoresOverrides: true, root: root, references: byServer(lsp.KnownServers()[1], root)}
	c.list(r.Command(root, "python3", "-I", "-c", listPythonSymbols))
	return c
}

// typescriptCorpus is the src folder of an npm package. The compiler reads it where
// it is installed, among the types of its dependencies and of React.
func typescriptCorpus(r *rig.Rig, release string) corpus {
	modules := filepath.Dir(fetch.NPMTool(release, "@types/react@18.3.12"))
	original := filepath.Join(modules, "..", "src")
	if _, err := os.Stat(original); err != nil {
		rig.Must(os.CopyFS(original, os.DirFS(filepath.Join(modules, release[:strings.LastIndexByte(release, '@')], "src"))))
	}
	c := corpus{name: release, judge: "tsc", root: r.Copy(original, path.Base(release))}
	c.list(r.Command(original, "node", "-e", askTypeScript))
	c.references = func(sample []symbol) (files [][]string) {
		ask := r.Command(original, "node", "-e", askTypeScript, "references")
		ask.Stdin = bytes.NewReader(rig.Get(json.Marshal(sample)))
		rig.Must(json.Unmarshal([]byte(rig.Run(ask).Output), &files))
		return files
	}
	return c
}
