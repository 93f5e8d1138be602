package lang

import (
	"strings"

	parser "github.com/smacker/go-tree-sitter/rust"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var rust = Language{
	Name:        "rust",
	Extensions:  ".rs",
	Lexer:       rustLexer,
	NeverAfter:  ". : & < > = | return let use impl for dyn as match",
	CountsEnums: true,
	Dialect:     &rustDialect,
	Names:       &rustNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Newer:   newerRust,
		Rules: []rule{
			{Nodes: "function_item function_signature_item", Kind: decl.Function},
			{Nodes: "struct_item union_item", Kind: decl.Struct},
			{Nodes: "enum_item", Kind: decl.Enum},
			{Nodes: "trait_item", Kind: decl.Trait},
			{Nodes: "impl_item", Kind: decl.Impl, Name: "type", Refine: rustImpl},
			{Nodes: "type_item associated_type", Kind: decl.Type},
			{Nodes: "const_item enum_variant", Kind: decl.Constant},
			{Nodes: "static_item", Kind: decl.Variable},
			{Nodes: "field_declaration", Kind: decl.Field},
			{Nodes: "mod_item", Kind: decl.Module},
			{Nodes: "macro_definition", Kind: decl.Macro},
			{Nodes: "mod_item", Imports: rustModule},
			{Nodes: "use_declaration extern_crate_declaration", Imports: rustUse},
		},
		Decorators: "attribute_item",
		Nested:     []string{"fn ", "struct ", "enum ", "impl", "trait ", "use ", "type ", "union ", "macro_rules"},
		Keywords: []grammar.Keyword{
			{Word: "fn", Kind: decl.Function}, {Word: "struct", Kind: decl.Struct}, {Word: "enum", Kind: decl.Enum},
			{Word: "trait", Kind: decl.Trait}, {Word: "mod", Kind: decl.Module}, {Word: "type", Kind: decl.Type},
		},
		Reveal:   unwrapRustMacros,
		Exported: rustExported,
	},
}

var rustLexer = lex.Rules{
	lex.SlashComment, lex.NestedBlockComment,
	{Kind: lex.String, Open: "#", Adapt: lex.Fenced}, lex.Raw(`"`).With(lex.Prefixed("r br cr")),
	lex.Long(`"`), lex.Character,
}

func rustExported(n *node, _, modifiers string) bool {
	owner := n.Up().Up()
	return hasWord(modifiers, "pub macro_rules!") || n.Is("enum_variant") || owner.Is("trait_item") || owner.Is("impl_item") && owner.Get("trait") != nil
}

// rustImpl names a block "impl Display for Cart", so that Cart names only the type, and its members Cart.fmt.
func rustImpl(n *node, f *found) bool {
	f.Scope = rustTypeName(f.NameNode)
	if f.Name = "impl " + f.Scope; n.Get("trait") != nil {
		f.Name = "impl " + rustTypeName(n.Get("trait")) + " for " + f.Scope
	}
	return true
}

func rustTypeName(n *node) string {
	for n.Get("type name trait") != nil {
		n = n.Get("type name trait")
	}
	return strings.Join(strings.Fields(n.Text()), " ")
}

func rustModule(n *node) []decl.Import {
	if n.Get("body") != nil {
		return nil
	}
	return []decl.Import{{Path: n.Get("name").Text(), Relative: true}}
}

func rustUse(n *node) []decl.Import {
	if n.Is("extern_crate_declaration") {
		return []decl.Import{{Path: n.Get("name").Text(), Alias: n.Get("alias").Text()}}
	}
	imports := rustUseTree("", n.Get("argument"))
	for i := range imports {
		imports[i].Reexport = n.Get("visibility_modifier") != nil
	}
	return imports
}

func rustUseTree(prefix string, n *node) (imports []decl.Import) {
	switch {
	case n.Is("scoped_use_list"):
		return rustUseTree(prefix+n.Get("path").Text()+"::", n.Get("list"))
	case n.Is("use_as_clause"):
		return []decl.Import{importOf(strings.TrimSuffix(prefix+n.Get("path").Text(), "::self"), "::", n.Get("alias").Text())}
	case !n.Is("use_list"):
		return []decl.Import{importOf(strings.TrimSuffix(prefix+n.Text(), "::self"), "::", "")}
	}
	for _, item := range n.All("identifier scoped_identifier self use_wildcard use_as_clause scoped_use_list use_list") {
		imports = append(imports, rustUseTree(prefix, item)...)
	}
	return imports
}

func newerRust(d rewriter, i int) {
	switch {
	case d.Is(i, "unsafe") && (d.Is(i+1, "static") || d.Is(i+1, "extern") && (d.Kind(i+2) == '{' || d.Kind(i+3) == '{')), d.Is(i, "safe") && d.Is(i+1, "fn static"):
		d.Hide(i, i)
	case d.Is(i, "raw") && d.Kind(i-1) == '&' && d.Is(i+1, "const mut"):
		d.Hide(i, i+1)
	case d.Is(i, "use") && d.Kind(i+1) == '<':
		d.Hide(i+1, d.Seek(i, d.Len(), "> ; {"))
		d.Put(i, "Any")
	}
}
