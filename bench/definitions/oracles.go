package definitions

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"regexp"
	"strings"

	"pith/internal/base/text"
)

var (
	//go:embed oracle.py
	pythonScript string
	//go:embed oracle.js
	typescriptScript string
)

var (
	goAST      = oracle{"go/ast", goDefinitions, true}
	pythonAST  = oracle{"Python's ast", script("python3", "-c", pythonScript), true}
	typescript = oracle{"TypeScript compiler", script("node", "-e", typescriptScript), true}
)

func output(ctx context.Context, files []string, program string, args ...string) (*json.Decoder, error) {
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(files, "\n")), &complaints
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, complaints.Bytes())
	}
	return json.NewDecoder(bytes.NewReader(printed)), nil
}

// script runs a program that reads a path on each line, and prints the definitions by path.
func script(program string, args ...string) func(context.Context, []string) (map[string][]definition, error) {
	return func(ctx context.Context, files []string) (byFile map[string][]definition, err error) {
		decoder, err := output(ctx, files, program, args...)
		if err == nil {
			err = decoder.Decode(&byFile)
		}
		return byFile, err
	}
}

// ctags gives the tags of some kinds, with the language forced. It makes up
// names for what has none, and those are left out. Some of its parsers also tag
// what is no definition, such as the parameter of a Kotlin lambda: a tag is set
// aside, and counted, unless its line fits the pattern declaring.
func ctags(language, kinds, declaring string) oracle {
	return oracle{name: "universal-ctags", definitions: func(ctx context.Context, files []string) (map[string][]definition, error) {
		decoder, err := output(ctx, files, "ctags", "--options=NONE", "--output-format=json", "--fields=NFnKP", "--sort=no", "--pattern-length-limit=0",
			"--extras=-{anonymous}", "--language-force="+language, "-L", "-", "-f", "-")
		if err != nil {
			return nil, err
		}
		byFile, declares := map[string][]definition{}, regexp.MustCompile(declaring)
		for _, file := range files {
			byFile[file] = nil
		}
		for decoder.More() {
			var tag struct {
				definition
				Path, Kind string
				Pattern    any // false where there is none
			}
			if err := decoder.Decode(&tag); err != nil {
				return nil, err
			}
			if strings.Contains(" "+kinds+" ", " "+tag.Kind+" ") && !madeUpName.MatchString(tag.Name) {
				if language == "ObjectiveC" {
					tag.Name, _, _ = strings.Cut(tag.Name, ":") // pith names a method by its selector's first word
				}
				tag.Optional = !declares.MatchString(fmt.Sprint(tag.Pattern)) || language == "Elixir" && isInHeredoc(tag.Path, tag.Line)
				byFile[tag.Path] = append(byFile[tag.Path], tag.definition)
			}
		}
		return byFile, nil
	}}
}

// isInHeredoc goes by the count of triple quotes above a line. ctags tags the examples in Elixir's docs.
func isInHeredoc(file string, line int) bool {
	content, _ := readText(file) // ctags has just read it
	above := content[:text.NewLines(content).Offset(line)]
	return (bytes.Count(above, []byte(`"""`))+bytes.Count(above, []byte(`'''`)))%2 == 1
}

var (
	madeUpName = regexp.MustCompile(`^(?:<lambda>|__anon|Anonymous(?:Class|Function)[0-9a-f]+$)`)
	owners     = regexp.MustCompile(`^(?:\w+(?:\.|::?))+`)
)

// plainName drops blanks, quotes and owners, as in "operator ==" and "M.total".
func plainName(name string) string {
	return owners.ReplaceAllString(strings.NewReplacer(" ", "", "`", "", `"`, "").Replace(name), "")
}

// goDefinitions lists every name declared at the top of a file, and the fields and methods of its types.
func goDefinitions(_ context.Context, files []string) (map[string][]definition, error) {
	byFile := map[string][]definition{}
	for _, path := range files {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			continue // the Go tree holds files that are wrong on purpose
		}
		byFile[path] = nil
		add := func(node ast.Node, names ...*ast.Ident) {
			for _, name := range names {
				if name.Name != "_" {
					byFile[path] = append(byFile[path], definition{Name: name.Name, Line: positions.PositionFor(name.Pos(), false).Line, End: positions.PositionFor(node.End()-1, false).Line})
				}
			}
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				add(node, node.Name)
			case *ast.ValueSpec:
				add(node, node.Names...)
			case *ast.TypeSpec:
				add(node, node.Name)
				for _, member := range goMembers(node.Type) {
					add(member, member.Names...)
				}
			default:
				return true
			}
			return false
		})
	}
	return byFile, nil
}

func goMembers(declared ast.Expr) []*ast.Field {
	switch declared := declared.(type) {
	case *ast.StructType:
		return declared.Fields.List
	case *ast.InterfaceType:
		return declared.Methods.List
	}
	return nil
}
