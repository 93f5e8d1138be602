// Package internal holds only the test of which package may import which.
package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers gives what each layer may import, beside itself. find, change and keep
// stand side by side, and meet only in task and above.
var layers = map[string][]string{
	"front":   {"tool", "engine", "task", "find", "change", "keep", "client", "base"},
	"tool":    {"engine", "task", "find", "change", "keep", "client", "base"},
	"engine":  {"task", "find", "change", "keep", "client", "base"},
	"task":    {"find", "change", "keep", "client", "base"},
	"find":    {"client", "base"},
	"change":  {"client", "base"},
	"keep":    {"client", "base"},
	"client":  {"base"},
	"base":    {},
	"testkit": {"base"},
}

// confined gives the only packages that may import each of these libraries.
var confined = map[string][]string{
	"github.com/smacker/go-tree-sitter":      {"base/syntax"},
	"github.com/mattn/go-sqlite3":            {"base/store"},
	"github.com/modelcontextprotocol/go-sdk": {"front"},
	"github.com/spf13":                       {"front/cli"},
	"charm.land":                             {"front"},
}

func within(name, parent string) bool { return name == parent || strings.HasPrefix(name, parent+"/") }

func layerOf(name string) string {
	layer, _, _ := strings.Cut(name, "/")
	return layer
}

func mayImport(importer, imported string) bool {
	if name, ours := strings.CutPrefix(imported, "pith/internal/"); ours {
		return layerOf(name) == layerOf(importer) || slices.Contains(layers[layerOf(importer)], layerOf(name))
	}
	for library, owners := range confined {
		if within(imported, library) {
			return slices.ContainsFunc(owners, func(owner string) bool { return within(importer, owner) })
		}
	}
	return !within(imported, "pith") || imported == "pith/plugin" && layerOf(importer) == "front"
}

// Files are parsed, not listed by the go command, to see those of every system.
func TestImportsPointDown(t *testing.T) {
	documented := map[string]bool{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return filepath.SkipDir
		case entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		importer := path.Dir(filepath.ToSlash(name))
		documented[importer] = documented[importer] || file.Doc != nil
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !mayImport(importer, imported) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, hasDoc := range documented {
		if _, known := layers[layerOf(name)]; !known {
			t.Errorf("%s is in no layer", name)
		}
		if !hasDoc {
			t.Errorf("%s has no doc comment to say what it does and never does", name)
		}
	}
}

func TestTheRulesRefuse(t *testing.T) {
	for importer, imported := range map[string]string{
		"base/index":      "pith/internal/find/search",
		"find/search":     "pith/internal/keep/overlay",
		"tool/catalog":    "pith/internal/front/cli",
		"engine/workflow": "pith/internal/tool",
		"task/refactor":   "pith/internal/engine",
		"change/edit":     "pith/internal/task/refactor",
		"keep/memory":     "pith/internal/testkit",
		"find/outline":    "github.com/smacker/go-tree-sitter/golang",
		"tool":            "github.com/modelcontextprotocol/go-sdk/mcp",
		"front/cli":       "pith/bench",
	} {
		if mayImport(importer, imported) {
			t.Errorf("%s is allowed to import %s", importer, imported)
		}
	}
}
