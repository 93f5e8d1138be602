package lang

import (
	"slices"
	"strings"

	parser "github.com/smacker/go-tree-sitter/python"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

var python = Language{
	Name:         "python",
	Extensions:   ".py .pyi .pyw .bzl",
	FileNames:    "SConstruct SConscript",
	Interpreters: "python pypy uv",
	Lexer: lex.Rules{
		lex.HashComment,
		lex.Long(`"""`).With(formatted), lex.Long(`'''`).With(formatted),
		lex.Quoted(`"`).With(formatted), lex.Quoted(`'`).With(formatted),
	},
	NeverAfter: ". @ { > return import from raise in is not and or if elif await yield assert except with as",
	Dialect:    &pythonDialect,
	Names:      &pythonNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Rules: []rule{
			{Nodes: "function_definition", Kind: decl.Function, Refine: withDocstring},
			{Nodes: "class_definition", Kind: decl.Class, Refine: withDocstring},
			{Nodes: "type_alias_statement", Kind: decl.Type, Name: "type", Refine: withoutTypeParameters},
			{Nodes: "assignment", Kind: decl.Variable, Name: "left", Refine: plainTarget},
			{Nodes: "assignment", Kind: decl.Variable, Names: pythonTargets, Refine: constantInCapitals},
			{Nodes: "import_statement", Imports: pythonImport},
			{Nodes: "import_from_statement", Imports: pythonImportFrom},
		},
		Wrappers:   "decorated_definition",
		Decorators: "decorator",
		Nested:     []string{"def ", "class ", "import "},
		Keywords:   []grammar.Keyword{{Word: "def", Kind: decl.Function}, {Word: "class", Kind: decl.Class}},
		Exported: func(_ *node, name, _ string) bool {
			return !strings.HasPrefix(name, "_") || strings.HasSuffix(name, "__")
		},
		FileDoc: docstring,
	},
}

// formatted gives holes to f-strings and t-strings.
func formatted(form lex.Form, text []byte, at int) (lex.Form, bool) {
	if prefix := lex.LastWord(text[max(at-3, 0):at]); len(prefix) > 0 && words.Among(strings.ToLower(string(prefix)), "f fr rf t tr rt") {
		form.Holes = []string{"{"}
	}
	return form, true
}

func plainTarget(n *node, f *found) bool {
	// In "a = b = 1", b lies inside a, and yet is no member of it.
	f.Transparent = true
	return f.NameNode.Is("identifier") && constantInCapitals(n, f)
}

// pythonTargets gives the names that "a, (b, *c) = x" unpacks into.
func pythonTargets(n *node) []*node {
	const patterns = "pattern_list tuple_pattern list_pattern list_splat_pattern"
	return leaves(n.All(patterns), patterns+" identifier", "identifier")
}

func withoutTypeParameters(_ *node, f *found) bool {
	f.Name, _, _ = strings.Cut(f.Name, "[")
	// The grammar takes "type(x).y = z" for an alias too.
	return lex.WordEnd([]byte(f.Name), 0) == len(f.Name)
}

func withDocstring(n *node, f *found) bool {
	f.Doc = docstring(n.Get("body"))
	return true
}

func docstring(block *node) string {
	first := slices.IndexFunc(block.Children(), func(child *node) bool { return !child.Is("comment") })
	if first < 0 || !block.Children()[first].Is("expression_statement") {
		return ""
	}
	return decl.Comments{}.Prose([]byte(block.Children()[first].Get("string/string_content").Text()))
}

func pythonImport(n *node) (imports []decl.Import) {
	for _, module := range n.All("name") {
		name := pythonImported(module)
		imports = append(imports, decl.Import{Path: name.Name, Alias: name.Alias})
	}
	return imports
}

func pythonImportFrom(n *node) []decl.Import {
	from := decl.Import{Path: n.Get("module_name").Text(), Wildcard: n.Get("wildcard_import") != nil}
	for _, name := range n.All("name") {
		from.Names = append(from.Names, pythonImported(name))
	}
	return []decl.Import{from}
}

func pythonImported(n *node) decl.ImportedName {
	if n.Is("aliased_import") {
		return decl.ImportedName{Name: n.Get("name").Text(), Alias: n.Get("alias").Text()}
	}
	return decl.ImportedName{Name: n.Text()}
}
