package lang

import (
	"bytes"
	"strings"

	parser "github.com/smacker/go-tree-sitter/swift"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var swift = Language{
	Name:         "swift",
	Extensions:   ".swift",
	Interpreters: "swift",
	Lexer: lex.Rules{
		lex.SlashComment, lex.NestedBlockComment,
		{Kind: lex.String, Open: "#", Adapt: lex.Fenced}, lex.Long(`"""`, `\(`), lex.Quoted(`"`, `\(`),
	},
	NeverAfter: "( < = : ! @ return try await",
	Dialect:    &swiftDialect,
	Names:      &swiftNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Prepare: withoutFinalBlanks,
		Newer:   newerSwift,
		Rules: []rule{
			{Nodes: "class_declaration", Kind: decl.Class, Refine: swiftType},
			{Nodes: "protocol_declaration", Kind: decl.Interface},
			{Nodes: "function_declaration protocol_function_declaration", Kind: decl.Function, Refine: withoutBackticks},
			{Nodes: "macro_declaration", Kind: decl.Macro, Name: "simple_identifier"},
			{Nodes: "init_declaration", Kind: decl.Constructor},
			{Nodes: "deinit_declaration subscript_declaration", Kind: decl.Method, Name: "'deinit' 'subscript'"},
			{Nodes: "property_declaration protocol_property_declaration", Kind: decl.Variable, Name: "name/bound_identifier", Each: true, Refine: swiftProperty},
			{Nodes: "enum_entry", Kind: decl.Constant, Name: "simple_identifier", Each: true, Refine: withoutBackticks},
			{Nodes: "typealias_declaration associatedtype_declaration", Kind: decl.Type},
			{Nodes: "import_declaration", Imports: func(n *node) []decl.Import {
				return []decl.Import{{Path: n.Get("identifier").Text(), Wildcard: true}}
			}},
		},
		Decorators: "attribute",
		Bodies:     "computed_property",
		Closures:   "lambda_literal willset_didset_block",
		Nested:     []string{"func ", "struct ", "class ", "enum "},
		Keywords: []grammar.Keyword{
			{Word: "func", Kind: decl.Function}, {Word: "class", Kind: decl.Class}, {Word: "actor", Kind: decl.Class},
			{Word: "struct", Kind: decl.Struct}, {Word: "enum", Kind: decl.Enum}, {Word: "protocol", Kind: decl.Interface},
			{Word: "extension", Kind: decl.Extension}, {Word: "typealias", Kind: decl.Type},
		},
		Exported: shownWith("public open"),
	},
}

// The grammar may loop for ever on a line feed that ends a text inside open braces.
func withoutFinalBlanks(text []byte, _ lex.Rules) []byte { return bytes.TrimRight(text, " \t\r\n") }

func swiftType(n *node, f *found) bool {
	if keyword := n.Get("declaration_kind").Text(); keyword == decl.Struct || keyword == decl.Enum || keyword == decl.Extension {
		f.Kind = keyword
	}
	f.Name, _, _ = strings.Cut(unquote(f.Name), "<")
	return dottedName(n, f)
}

func withoutBackticks(_ *node, f *found) bool {
	f.Name = strings.Trim(f.Name, "`")
	return true
}

func swiftProperty(n *node, f *found) bool {
	switch {
	case n.Get("computed_property protocol_property_requirements") != nil:
		f.Kind = decl.Property
	case n.Parent.Is("source_file") && n.Get("value_binding_pattern").Text() == "let":
		f.Kind = decl.Constant
	}
	return withoutBackticks(n, f)
}

// Any other word after # calls a macro.
const swiftDirectives = "if elseif else endif error warning available unavailable selector keyPath sourceLocation externalMacro"

func newerSwift(d rewriter, i int) {
	switch {
	case d.Is(i, "throws nonisolated") && d.Kind(i+1) == '(':
		d.HideCall(i)
	case d.Is(i, "isolated") && d.Is(i+1, "deinit"),
		d.Is(i, "sending") && d.Is(i-1, ": ->") && (d.Is(i+1, "[ (") || d.Kind(i+1) == lex.Word) && !d.At(i+1).First,
		d.Kind(i) == '~' && d.Is(i+1, "Copyable Escapable"),
		d.Kind(i) == '#' && d.Kind(i+1) == lex.Word && !d.Is(i+1, swiftDirectives),
		d.Is(i, "let") && d.Kind(i-1) == '<',
		d.Kind(i) == ',' && d.Is(i+1, ") >"):
		d.Hide(i, i)
	case d.Is(i, "of") && d.Kind(i-2) == '[':
		d.Hide(i-1, i)
	case d.Kind(i) == '`' && d.Is(i-1, "func case struct var let"):
		if closer := d.Seek(i+1, d.Len(), "`"); d.At(closer).End <= lex.LineEnd(d.Source, d.At(i).Start) {
			d.Fuse(i, closer)
		}
	}
}
