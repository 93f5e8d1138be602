package lang

import (
	"strings"

	parser "github.com/smacker/go-tree-sitter/php"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var php = Language{
	Name:         "php",
	Extensions:   ".php .phtml",
	Interpreters: "php",
	Lexer: lex.Rules{
		{Open: "#["}, lex.SlashComment, lex.HashComment, lex.BlockComment,
		lex.Long(`"`, "{$", "$"), lex.Long(`'`), lex.Heredoc("<<<", "{$", "$"),
		{Kind: lex.String, Open: "?>", Close: "<?"},
		{Kind: lex.String, Open: "<", Close: "<?", Adapt: opensWithMarkup},
	},
	NeverAfter: "> new extends implements instanceof return",
	Dialect:    &phpDialect,
	Names:      &phpNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Newer:   newerPHP,
		Rules: []rule{
			{Nodes: "class_declaration", Kind: decl.Class},
			{Nodes: "interface_declaration", Kind: decl.Interface},
			{Nodes: "trait_declaration", Kind: decl.Trait},
			{Nodes: "enum_declaration", Kind: decl.Enum},
			{Nodes: "function_definition", Kind: decl.Function},
			{Nodes: "method_declaration", Kind: decl.Method, Refine: phpMethod},
			{Nodes: "property_declaration", Kind: decl.Field, Name: "property_element/variable_name/name", Each: true},
			{Nodes: "property_promotion_parameter", Kind: decl.Field, Names: phpPromoted, Refine: promoted},
			{Nodes: "function_call_expression", Name: "arguments/argument", Refine: pestTest},
			{Nodes: "const_declaration", Kind: decl.Constant, Name: "const_element", Each: true, Refine: phpConstant},
			{Nodes: "function_call_expression", Kind: decl.Constant, Name: "arguments/argument", Refine: phpDefine},
			{Nodes: "enum_case", Kind: decl.Constant},
			{Nodes: "namespace_definition", Package: "name"},
			{Nodes: "namespace_use_declaration", Imports: phpUse},
			{Nodes: "require_expression require_once_expression include_expression include_once_expression", Imports: phpInclude},
		},
		Decorators: "attribute_list",
		Nested:     []string{"function ", "function(", "fn", "require", "include", "public ", "protected ", "private ", "readonly "},
		Keywords: []grammar.Keyword{
			{Word: "function", Kind: decl.Function}, {Word: "class", Kind: decl.Class},
			{Word: "interface", Kind: decl.Interface}, {Word: "trait", Kind: decl.Trait},
		},
		Exported: hiddenWith("private"),
	},
}

func opensWithMarkup(form lex.Form, text []byte, at int) (lex.Form, bool) {
	return form, at == 0 && !lex.HasPrefix(text, "<?")
}

func phpMethod(_ *node, f *found) bool {
	if f.Name == "__construct" {
		f.Kind = decl.Constructor
	}
	return true
}

func phpConstant(_ *node, f *found) bool {
	f.Name = f.NameNode.Get("name").Text()
	return true
}

func phpDefine(n *node, f *found) bool {
	f.Name = f.NameNode.Get("string encapsed_string").Unquoted()
	return n.Get("function").Text() == "define"
}

func phpPromoted(n *node) []*node {
	return append(n.All("variable_name/name"), n.All("by_ref/variable_name/name")...)
}

// pestTest reads it('title', function () { … }).
func pestTest(n *node, f *found) bool {
	kind := testKind(n.Get("function").Text(), "describe", "it test")
	if kind == "" || f.NameNode.Get("string encapsed_string") == nil || n.Get("arguments/argument/anonymous_function_creation_expression anonymous_function arrow_function") == nil {
		return false
	}
	for outer := n.Parent; outer.Is("member_call_expression expression_statement"); outer = outer.Parent {
		f.End = outer.End
	}
	return takeTitle(f, kind)
}

func phpUse(n *node) (imports []decl.Import) {
	prefix := n.Get("namespace_name").Text()
	for _, clause := range append(n.All("namespace_use_clause"), n.All("namespace_use_group/namespace_use_group_clause")...) {
		path := strings.TrimLeft(prefix+`\`+clause.Get("qualified_name namespace_name name").Text(), `\`)
		imports = append(imports, importOf(path, `\`, clause.Get("namespace_aliasing_clause/name").Text()))
	}
	return imports
}

func phpInclude(n *node) []decl.Import {
	if inner := n.Get("parenthesized_expression"); inner != nil {
		n = inner
	}
	if n.Get("binary_expression/left").Text() == "__DIR__" {
		return []decl.Import{{Path: "." + n.Get("binary_expression/string encapsed_string").Unquoted(), Wildcard: true, Relative: true}}
	}
	return []decl.Import{{Path: n.Get("string encapsed_string").Unquoted(), Wildcard: true}}
}

func newerPHP(d rewriter, i int) {
	switch {
	case d.Is(i, "public protected private") && d.Kind(i+1) == '(' && d.Is(i+2, "set"):
		if d.Hide(i+1, i+3); d.Is(i-1, "public protected") {
			d.Hide(i, i)
		}
	case d.Is(i, "final") && d.Kind(i+1) == lex.Word && d.Is(i+2, "const"):
		d.Hide(i, i)
	case d.At(i).First && d.Is(i, "enum") && d.Kind(i+1) == lex.Word:
		phpEnumConstantsAsCases(d, d.Seek(i, d.Len(), "{ ;"))
	case opensPHPHooks(d, i):
		// The property then ends where its hooks do. One that is a parameter needs no semicolon.
		closer := d.At(i).Partner
		if d.Hide(i, closer); !d.Is(closer+1, ", )") {
			d.Put(closer, ";")
		}
	}
}

func phpEnumConstantsAsCases(d rewriter, brace int) {
	limit := d.At(brace).Partner
	for i := d.Seek(brace+1, limit, "const"); i < limit; i = d.Seek(i+1, limit, "const") {
		first := i
		for d.Is(first-1, "final public protected private") {
			first--
		}
		name := d.Seek(i, limit, "= ;") - 1
		d.Hide(first, name-1)
		d.Hide(name+1, d.Seek(name, limit, ";")-1)
		d.Put(i, "case")
	}
}

func opensPHPHooks(d rewriter, brace int) bool {
	if d.Kind(brace) != '{' {
		return false
	}
	hook := brace + 1
	for d.Is(hook, "final & # [") {
		hook = d.Next(hook)
	}
	if !d.Is(hook, "get set") {
		return false
	}
	return d.Is(hook+1, "; { =>") || d.Kind(hook+1) == '(' && d.Is(d.Next(hook+1), "{ =>")
}
