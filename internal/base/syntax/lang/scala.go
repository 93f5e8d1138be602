package lang

import (
	"strings"

	parser "github.com/smacker/go-tree-sitter/scala"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var scala = Language{
	Name:         "scala",
	Extensions:   ".scala .sc .sbt",
	Interpreters: "scala scala-cli",
	Lexer: lex.Rules{
		lex.SlashComment, lex.NestedBlockComment, lex.Character,
		lex.Raw(`"""`).With(interpolated), lex.Quoted(`"`).With(interpolated),
	},
	NeverAfter: ". [ new extends with",
	Dialect:    &scalaDialect,
	Names:      &scalaNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Newer:   newerScala,
		Rules: []rule{
			{Nodes: "class_definition", Kind: decl.Class},
			{Nodes: "object_definition package_object", Kind: decl.Object},
			{Nodes: "trait_definition", Kind: decl.Trait},
			{Nodes: "enum_definition", Kind: decl.Enum},
			{Nodes: "function_definition function_declaration", Kind: decl.Function, Refine: withoutBackticks},
			{Nodes: "val_definition var_definition val_declaration var_declaration given_definition", Kind: decl.Variable, Name: "identifier", Refine: isDeclared},
			{Nodes: "val_definition var_definition", Kind: decl.Variable, Name: "tuple_pattern identifiers/identifier", Each: true},
			{Nodes: "class_parameter", Kind: decl.Field, Refine: scalaField},
			{Nodes: "call_expression", Name: "function/arguments/string", Refine: scalaTest},
			{Nodes: "simple_enum_case full_enum_case", Kind: decl.Constant},
			{Nodes: "type_definition", Kind: decl.Type},
			{Nodes: "package_clause", Package: "name"},
			{Nodes: "import_declaration", Imports: scalaImport},
		},
		Wrappers:   "enum_case_definitions",
		EndMarkers: true,
		Decorators: "annotation",
		Closures:   "lambda_expression block case_block",
		Nested:     []string{"def ", "class ", "object ", "import ", `("`},
		Keywords: []grammar.Keyword{
			{Word: "def", Kind: decl.Function}, {Word: "class", Kind: decl.Class}, {Word: "object", Kind: decl.Object},
			{Word: "trait", Kind: decl.Trait}, {Word: "enum", Kind: decl.Enum},
		},
		Exported: func(_ *node, _, modifiers string) bool { return !strings.Contains(modifiers, "private") },
	},
}

// interpolated gives holes to a string that follows a word, as in s"...".
func interpolated(form lex.Form, text []byte, at int) (lex.Form, bool) {
	if at > 0 && scan.IsWordByte(text[at-1]) {
		form.Holes = []string{"${", "$"}
	}
	return form, true
}

func isDeclared(_ *node, f *found) bool {
	return f.NameNode.Field == "name" || f.NameNode.Field == "pattern"
}

// scalaField takes a val, a var, and the first list of a case class.
func scalaField(n *node, _ *found) bool {
	owner := n.Parent.Up()
	isCase := owner.Get("'case'") != nil || owner.Is("full_enum_case")
	return n.Get("'val' 'var'") != nil || isCase && owner.Get("class_parameters") == n.Parent
}

// scalaTest reads test("title") { … }, as ScalaTest and MUnit write it.
func scalaTest(n *node, f *found) bool {
	kind := testKind(n.Get("function/function").Text(), "describe", "test it property")
	return kind != "" && n.Get("arguments").Is("block case_block colon_argument") && takeTitle(f, kind)
}

func scalaImport(n *node) []decl.Import {
	var path string
	for _, part := range n.All("path") {
		path += part.Text()
	}
	from := decl.Import{Path: path, Wildcard: n.Get("namespace_wildcard") != nil || n.Get("namespace_selectors/namespace_wildcard") != nil}
	const renamed = "arrow_renamed_identifier as_renamed_identifier"
	for _, name := range append(n.All("namespace_selectors/identifier "+renamed), n.All(renamed)...) {
		if name.Is(renamed) {
			from.Names = append(from.Names, decl.ImportedName{Name: name.Get("name").Text(), Alias: name.Get("alias").Text()})
		} else {
			from.Names = append(from.Names, decl.ImportedName{Name: name.Text()})
		}
	}
	if !from.Wildcard && from.Names == nil {
		from = importOf(path, ".", "")
	}
	return []decl.Import{from}
}

// newerScala turns "given ord: [T: Ord] => Ord[List[T]]:" into a plain given with a value.
func newerScala(d rewriter, i int) {
	if !d.Is(i, "given") {
		return
	}
	if i++; d.Kind(i+1) == ':' {
		i += 2
	}
	for ; d.Is(i, "[ (") && d.Is(d.Next(i), "=>"); i = d.Next(i) + 1 {
		d.Hide(i, d.Next(i))
	}
	for !d.At(d.Next(i)).First {
		i = d.Next(i)
	}
	if d.Kind(i) == ':' {
		d.Put(i, "=")
	}
}
