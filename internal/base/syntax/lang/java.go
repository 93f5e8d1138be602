package lang

import (
	parser "github.com/smacker/go-tree-sitter/java"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var java = Language{
	Name:       "java",
	Extensions: ".java",
	Lexer:      lex.Rules{lex.SlashComment, lex.BlockComment, lex.Long(`"""`), lex.Quoted(`"`), lex.Character},
	NeverAfter: ". ( < = @ ! return new extends implements throws instanceof",
	Dialect:    &javaDialect,
	Names:      &javaNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Newer:   newerJava,
		Rules: []rule{
			{Nodes: "class_declaration record_declaration", Kind: decl.Class},
			{Nodes: "interface_declaration annotation_type_declaration", Kind: decl.Interface},
			{Nodes: "enum_declaration", Kind: decl.Enum},
			{Nodes: "method_declaration annotation_type_element_declaration", Kind: decl.Method},
			{Nodes: "constructor_declaration compact_constructor_declaration", Kind: decl.Constructor},
			{Nodes: "field_declaration", Kind: decl.Field, Name: "declarator/name", Each: true, Refine: constantInCapitals},
			{Nodes: "local_variable_declaration", Kind: decl.Field, Name: "declarator/name", Each: true, Refine: func(n *node, _ *found) bool { return n.Parent.Is("program") }},
			{Nodes: "constant_declaration", Kind: decl.Constant, Name: "declarator/name", Each: true},
			{Nodes: "formal_parameter spread_parameter", Kind: decl.Field, Names: javaComponent, Refine: publicField},
			{Nodes: "enum_constant", Kind: decl.Constant},
			{Nodes: "package_declaration", Package: "scoped_identifier identifier"},
			{Nodes: "import_declaration", Imports: javaImport},
		},
		Decorators: "annotation marker_annotation",
		Closures:   "lambda_expression static_initializer",
		Nested:     []string{"{"},
		Keywords:   []grammar.Keyword{{Word: "class", Kind: decl.Class}, {Word: "interface", Kind: decl.Interface}, {Word: "enum", Kind: decl.Enum}},
		Exported: func(n *node, _, modifiers string) bool {
			return hasWord(modifiers, "public protected") || n.Is("enum_constant") || n.Up().Is("interface_body annotation_type_body")
		},
	},
}

func javaComponent(n *node) []*node {
	if !n.Parent.Up().Is("record_declaration") {
		return nil
	}
	return append(n.All("name"), n.All("variable_declarator/name")...)
}

func javaImport(n *node) []decl.Import {
	path := n.Get("scoped_identifier identifier").Text()
	if n.Get("asterisk") != nil {
		path += ".*"
	}
	return []decl.Import{importOf(path, ".", "")}
}

func newerJava(d rewriter, i int) {
	switch {
	case d.Is(i, "module") && d.Is(i-1, "import") && d.Kind(i+1) == lex.Word:
		d.Hide(i-1, d.Seek(i, d.Len(), ";"))
	case d.Is(i, "super this") && d.Kind(i+1) == '(' && d.Is(i-1, "; }"):
		d.Put(i, "call")
	}
}
