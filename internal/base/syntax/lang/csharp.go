package lang

import (
	"bytes"
	"strings"

	parser "github.com/smacker/go-tree-sitter/csharp"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var csharp = Language{
	Name:       "csharp",
	Extensions: ".cs .csx",
	Lexer: lex.Rules{
		lex.SlashComment, lex.BlockComment, lex.Character,
		lex.Raw(`"""`).With(csharpString), lex.Quoted(`"`).With(csharpString),
	},
	NeverAfter:  "( < = ! return await throw typeof",
	CountsEnums: true,
	Dialect:     &csharpDialect,
	Names:       &csharpNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Newer:   newerCSharp,
		Rules: []rule{
			{Nodes: "namespace_declaration", Kind: decl.Namespace, Refine: dottedName},
			{Nodes: "class_declaration record_declaration", Kind: decl.Class},
			{Nodes: "struct_declaration", Kind: decl.Struct},
			{Nodes: "interface_declaration", Kind: decl.Interface},
			{Nodes: "enum_declaration", Kind: decl.Enum},
			{Nodes: "delegate_declaration", Kind: decl.Type},
			{Nodes: "method_declaration", Kind: decl.Method},
			{Nodes: "local_function_statement", Kind: decl.Function},
			{Nodes: "constructor_declaration", Kind: decl.Constructor},
			{Nodes: "destructor_declaration", Kind: decl.Method, Refine: csharpDestructor},
			{Nodes: "operator_declaration conversion_operator_declaration", Kind: decl.Method, Name: "'operator'", Refine: csharpOperator},
			{Nodes: "property_declaration event_declaration", Kind: decl.Property},
			{Nodes: "indexer_declaration", Kind: decl.Property, Name: "'this'"},
			{Nodes: "field_declaration event_field_declaration", Kind: decl.Field, Name: "variable_declaration/variable_declarator/name", Each: true, Refine: constantWith("const")},
			{Nodes: "parameter", Kind: decl.Property, Refine: csharpComponent},
			{Nodes: "enum_member_declaration", Kind: decl.Constant},
			{Nodes: "file_scoped_namespace_declaration namespace_declaration", Package: "name"},
			{Nodes: "using_directive", Imports: csharpUsing},
		},
		Decorators: "attribute_list",
		Bodies:     "accessor_list arrow_expression_clause",
		Nested:     []string{"{", "=>"},
		Keywords: []grammar.Keyword{
			{Word: "class", Kind: decl.Class}, {Word: "interface", Kind: decl.Interface},
			{Word: "struct", Kind: decl.Struct}, {Word: "enum", Kind: decl.Enum},
		},
		Exported: func(n *node, _, modifiers string) bool {
			return hasWord(modifiers, "public protected namespace") || n.Is("enum_member_declaration") || n.Up().Up().Is("interface_declaration")
		},
	},
}

// csharpString applies the prefixes $ and @.
func csharpString(form lex.Form, text []byte, at int) (lex.Form, bool) {
	prefix := text[len(bytes.TrimRight(text[:at], "$@")):at]
	if bytes.Contains(prefix, []byte("$")) {
		form.Holes = []string{"{"}
	}
	verbatim := bytes.Contains(prefix, []byte("@"))
	if verbatim {
		form.Escapes, form.OneLine, form.Doubles = false, false, true
	}
	return form, !verbatim || form.Open == `"`
}

func dottedName(_ *node, f *found) bool {
	splitOwner(&f.Found, ".")
	return true
}

// csharpComponent takes a record's parameters. Those of a class's primary constructor are no members.
func csharpComponent(n *node, f *found) bool {
	return n.Parent.Up().Is("record_declaration") && publicField(n, f)
}

func csharpDestructor(_ *node, f *found) bool {
	f.Name = "~" + f.Name
	return true
}

func csharpOperator(_ *node, f *found) bool {
	operator := f.NameNode.Next()
	// The grammar takes the second half of += for an error.
	if f.Name = "operator " + strings.TrimSpace(operator.Text()); operator.Next().Text() == "=" {
		f.Name += "="
	}
	return true
}

func csharpUsing(n *node) []decl.Import {
	names := n.All("qualified_name identifier generic_name")
	if len(names) == 0 {
		return nil
	}
	alias := n.Get("name").Text()
	return []decl.Import{{Path: names[len(names)-1].Text(), Alias: alias, Wildcard: alias == ""}}
}

func newerCSharp(d rewriter, i int) {
	switch {
	case d.Is(i, "extension") && d.Is(i+1, "( <") && d.Is(i-1, "{ } ;"):
		// The members of an extension block are those of the class around it.
		if brace := d.Seek(i, d.Len(), "{ ; }"); d.Kind(brace) == '{' {
			d.Hide(i, brace)
			d.Hide(d.At(brace).Partner, d.At(brace).Partner)
		}
	case d.Kind(i) == '[' && d.Kind(i+1) == ']' && (d.Is(i-1, "= => ( , : return") || d.Is(i-1, "?") && d.At(i-1).End < d.At(i).Start):
		d.Put(i, "0")
		d.Put(i+1, "0")
	case d.Is(i, "allows") && d.Is(i+1, "ref"):
		d.Hide(i, i+1)
	case d.Is(i, "scoped") && d.Is(i+1, "ref in out"):
		d.Hide(i, i)
	}
}
