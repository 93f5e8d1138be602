package lang

import (
	"strings"

	parser "github.com/smacker/go-tree-sitter/kotlin"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var kotlin = Language{
	Name:         "kotlin",
	Extensions:   ".kt .kts",
	Interpreters: "kotlin",
	Lexer: lex.Rules{
		lex.SlashComment, lex.NestedBlockComment, lex.Character,
		lex.Raw(`"""`, "${", "$"), lex.Quoted(`"`, "${", "$"),
		{Kind: lex.Code, Open: "`", Close: "`", OneLine: true},
	},
	NeverAfter: "< = : ! @ return is as",
	Dialect:    &kotlinDialect,
	Names:      &kotlinNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Prepare: withoutFunBeforeInterface,
		Newer:   newerKotlin,
		Rules: []rule{
			{Nodes: "class_declaration", Kind: decl.Class, Name: "type_identifier", Refine: kotlinClass},
			{Nodes: "object_declaration", Kind: decl.Object, Name: "type_identifier"},
			{Nodes: "companion_object", Kind: decl.Object, Name: "'companion'", Refine: kotlinCompanion},
			{Nodes: "function_declaration", Kind: decl.Function, Name: "simple_identifier", Refine: kotlinMember},
			{Nodes: "secondary_constructor", Kind: decl.Constructor, Name: "'constructor'"},
			{Nodes: "property_declaration", Kind: decl.Variable, Name: "variable_declaration/simple_identifier", Refine: kotlinMember},
			{Nodes: "class_parameter", Kind: decl.Field, Name: "simple_identifier", Refine: func(n *node, _ *found) bool { return n.Get("binding_pattern_kind") != nil }},
			{Nodes: "enum_entry", Kind: decl.Constant, Name: "simple_identifier"},
			{Nodes: "type_alias", Kind: decl.Type, Name: "type_identifier"},
			{Nodes: "package_header", Package: "identifier"},
			{Nodes: "import_header", Imports: kotlinImport},
		},
		Decorators: "annotation",
		Bodies:     "class_body enum_class_body function_body '{'",
		Closures:   "lambda_literal anonymous_initializer getter setter",
		Nested:     []string{"fun ", "class "},
		Keywords: []grammar.Keyword{
			{Word: "fun", Kind: decl.Function}, {Word: "class", Kind: decl.Class}, {Word: "interface", Kind: decl.Interface},
			{Word: "object", Kind: decl.Object}, {Word: "typealias", Kind: decl.Type},
		},
		// It takes "@Target(a) annotation class B" for an expression.
		Misreads: true,
		Exported: hiddenWith("private internal"),
	},
}

// withoutFunBeforeInterface hides "fun interface" from the grammar, which does not know it.
func withoutFunBeforeInterface(text []byte, _ lex.Rules) []byte {
	return []byte(strings.ReplaceAll(string(text), "fun interface ", "interface     "))
}

func kotlinClass(n *node, f *found) bool {
	if n.Get("'interface'") != nil {
		f.Kind = decl.Interface
	} else if n.Get("'enum'") != nil {
		f.Kind = decl.Enum
	}
	return true
}

// A companion's members are called through the class, and so are named.
func kotlinCompanion(n *node, f *found) bool {
	if f.Name, f.Transparent = "Companion", true; n.Get("type_identifier") != nil {
		f.Name, f.NameAt = n.Get("type_identifier").Text(), n.Get("type_identifier").Start
	}
	return true
}

// kotlinMember qualifies an extension by its receiver, and takes in a property's accessors.
func kotlinMember(n *node, f *found) bool {
	f.Name = unquote(f.Name)
	if dot := n.Get("'.'"); dot != nil && dot.Start < f.NameAt && n.Parent.Is("source_file") {
		f.Owner, _, _ = strings.Cut(strings.TrimSuffix(dot.Previous().Text(), "?"), "<")
	}
	for next := n.Next(); next.Is("getter setter"); next = next.Next() {
		f.End = next.End
	}
	return n.Is("function_declaration") || constantWith("const")(n, f)
}

func kotlinImport(n *node) []decl.Import {
	path := n.Get("identifier").Text()
	if n.Get("wildcard_import") != nil {
		path += ".*"
	}
	return []decl.Import{importOf(path, ".", n.Get("import_alias/type_identifier").Text())}
}

func newerKotlin(d rewriter, i int) {
	switch first := d.At(i).First; {
	case first && d.Is(i, "context") && d.Kind(i+1) == '(' && d.Is(d.Next(i+1), kotlinOpeners):
		d.HideCall(i)
	case first && d.Is(i, "field") && d.Is(i+1, "= :") && d.At(i).Indent > d.At(i-1).Indent:
		d.Put(i, "get()")
	case first && d.Is(i, "where"):
		d.Join(i)
	case d.Is(i, "$$ $$$") && d.Kind(i+1) == lex.Text:
		d.Hide(i, i)
	case d.Kind(i) == '<' && d.Kind(i-1) == '.':
		d.Hide(i, i)
	case d.Is(i, "if") && d.Kind(i+1) != '(':
		if arrow := d.Seek(i, d.Len(), "-> }"); d.Is(arrow, "->") {
			d.Hide(i, arrow-1)
		}
	case d.Is(i, "class") && d.Kind(i+1) == lex.Word:
		joinPrimaryConstructor(d, i)
	}
}

const kotlinOpeners = "@ fun val var public private protected internal override open abstract suspend inline operator infix"

// joinPrimaryConstructor brings "@Inject constructor(" up to the line of its class.
func joinPrimaryConstructor(d rewriter, class int) {
	next := class + 2
	for next < d.Len() && !d.At(next).First && !d.Is(next, "( { }") {
		next++
	}
	keyword := next
	for d.Is(keyword, "@ public private protected internal") || d.Kind(keyword-1) == '@' || d.Kind(keyword) == '(' && d.Kind(keyword-2) == '@' {
		keyword = d.Next(keyword)
	}
	for i := next; i <= keyword && d.Is(keyword, "constructor"); i++ {
		d.Join(i)
	}
}
