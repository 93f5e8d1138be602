package internal

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pith/internal/tool/catalog"
)

// inspect visits each node of the product's code in some layers.
func inspect(t *testing.T, in []string, visit func(place token.Position, node ast.Node)) {
	files := token.NewFileSet()
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return filepath.SkipDir
		case !slices.Contains(in, layerOf(filepath.ToSlash(name))) || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			visit(files.Position(node.Pos()), node)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// toolCall matches a tool's name before an argument, a name that is no English
// word, and a name that ends a hint. A command for the user's terminal, such as
// `pith project add`, is the same for every reader, and does not match.
func toolCall() *regexp.Regexp {
	var names, coined []string
	for _, declared := range catalog.Registry().Tools {
		if names = append(names, declared.Name); strings.Contains(declared.Name, "_") {
			coined = append(coined, declared.Name)
		}
	}
	name := "(" + strings.Join(names, "|") + ")"
	return regexp.MustCompile(`(^|[^-\w])` + name + ` [a-z_]+=|\b(` + strings.Join(coined, "|") + `)\b|: ` + name + ` ?$`)
}

func TestNoToolIsSpelledBelowTheToolLayer(t *testing.T) {
	call := toolCall()
	for literal, want := range map[string]bool{
		"hidden: control action=list": true, "read lines=%q": true, "; get_revs lists them": true, "… %d more: check": true,
		"cannot read %s": false, "run `pith project add DIR`": false, "node --check a=b": false, "raise max_tokens": false,
	} {
		if call.MatchString(literal) != want {
			t.Errorf("%q is taken for a call: %v", literal, !want)
		}
	}
	inspect(t, []string{"base", "client", "find", "change", "keep", "task", "engine"}, func(place token.Position, node ast.Node) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			if value, _ := strconv.Unquote(literal.Value); call.MatchString(value) {
				t.Errorf("%s spells a tool in %q; use a next.Call", place, call.FindString(value))
			}
		}
	})
}

// One process can serve several callers, each with its own variables and folder.
func TestFeaturesTakeTheEnvironmentFromTheirCaller(t *testing.T) {
	readers := strings.Fields("os.Getenv os.LookupEnv os.Environ os.ExpandEnv os.Getwd os.UserHomeDir os.UserCacheDir os.UserConfigDir filepath.Abs")
	inspect(t, []string{"find", "change", "keep", "task", "engine"}, func(place token.Position, node ast.Node) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if from, ok := selector.X.(*ast.Ident); ok && slices.Contains(readers, from.Name+"."+selector.Sel.Name) {
				t.Errorf("%s calls %s.%s; take that from the caller", place, from.Name, selector.Sel.Name)
			}
		}
	})
}
