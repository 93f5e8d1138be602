package lang

import (
	"bytes"
	"path"
	"strings"

	parser "github.com/smacker/go-tree-sitter/ocaml"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var ocaml = Language{
	Name:         "ocaml",
	Extensions:   ".ml .mli",
	Interpreters: "ocaml",
	Lexer: lex.Rules{
		{Kind: lex.Comment, Open: "(*", Close: "*)", Nests: "(*"},
		lex.Long(`"`), {Kind: lex.String, Open: "{", Adapt: quotedString}, lex.Character,
	},
	NeverAfter: ". > match if then with open",
	MayMean:    ocamlMayMean,
	Grammar: &grammar.Grammar{
		Parsers:   grammar.Parsers{parser.GetLanguage},
		Enclosure: [2]string{"module type S = sig ", "\nend"},
		Rules: []rule{
			{Nodes: "let_binding", Kind: decl.Variable, Name: "value_name parenthesized_operator", Refine: ocamlLet},
			{Nodes: "value_specification external", Kind: decl.Variable, Name: "value_name parenthesized_operator", Refine: ocamlValue},
			{Nodes: "type_binding", Kind: decl.Type, Refine: ocamlBinding},
			{Nodes: "constructor_declaration", Kind: decl.Constant, Name: "constructor_name", Refine: ocamlConstructor},
			{Nodes: "field_declaration", Kind: decl.Field, Name: "field_name", Refine: takeDocBelow},
			{Nodes: "module_binding", Kind: decl.Module, Refine: ocamlBinding},
			{Nodes: "module_type_definition", Kind: decl.Interface, Refine: takeDocBelow},
			{Nodes: "class_binding class_type_binding", Kind: decl.Class, Refine: ocamlBinding},
			{Nodes: "method_definition method_specification", Kind: decl.Method, Name: "method_name", Refine: takeDocBelow},
			{Nodes: "instance_variable_definition", Kind: decl.Field},
			{Nodes: "open_module include_module", Imports: func(n *node) []decl.Import {
				return []decl.Import{{Path: n.Get("module_path").Text(), Wildcard: true}}
			}},
		},
		Bodies:   "signature",
		Closures: "let_expression fun_expression function_expression",
		Nested:   []string{"="},
		Keywords: []grammar.Keyword{{Word: "val", Kind: decl.Variable}, {Word: "exception", Kind: decl.Type}},
	},
}

// quotedString reads {|…|} and {tag|…|tag}.
func quotedString(form lex.Form, text []byte, at int) (lex.Form, bool) {
	end := lex.WordEnd(text, at+1)
	if !lex.HasPrefix(text[end:], "|") {
		return form, false
	}
	form.Open, form.Close = string(text[at:end+1]), "|"+string(text[at+1:end])+"}"
	return form, true
}

// ocamlBinding starts a binding at its own "let rec", "type" or "and", which the tree keeps apart from it.
func ocamlBinding(n *node, f *found) bool {
	for before := n.Previous(); before != nil && before.Type != n.Type; before = before.Previous() {
		if !before.Is("comment") {
			f.Start, f.Head = before.Start, before.Start
		}
	}
	return takeDocBelow(n, f)
}

func ocamlLet(n *node, f *found) bool {
	if n.Get("parameter") != nil || n.Get("body").Is("fun_expression function_expression") {
		f.Kind = decl.Function
	}
	f.Name = operatorName(f.Name)
	return f.NameNode.Field == "pattern" && ocamlBinding(n, f)
}

func ocamlValue(n *node, f *found) bool {
	if n.Get("function_type") != nil {
		f.Kind = decl.Function
	}
	f.Name, f.Body = operatorName(f.Name), n.End
	return takeDocBelow(n, f)
}

func operatorName(name string) string { return strings.TrimSpace(strings.Trim(name, "()")) }

func ocamlConstructor(n *node, f *found) bool {
	if n.Parent.Is("exception_definition") {
		f.Kind, f.Start, f.Head = decl.Type, n.Parent.Start, n.Parent.Start
	}
	return takeDocBelow(n, f)
}

// takeDocBelow takes in a (** … *) that follows with no blank line between, as interfaces write their docs.
func takeDocBelow(n *node, f *found) bool {
	for n.Next() == nil && n.Parent.Is("value_definition type_definition module_definition exception_definition class_definition") {
		n = n.Parent
	}
	doc := n.Next()
	if doc.Is("';'") {
		doc = doc.Next()
	}
	if doc.Is("comment") && strings.HasPrefix(doc.Text(), "(**") && bytes.Count(n.Between(doc), []byte("\n")) <= 1 {
		f.End, f.Doc = doc.End, decl.Comments{Open: "(*", Close: "*)"}.Prose([]byte(doc.Text()))
	}
	return true
}

// ocamlMayMean goes by the module that a file is. A name of another must be qualified, or its module opened.
func ocamlMayMean(m Mention) bool {
	stem := strings.TrimSuffix(m.Home, path.Ext(m.Home))
	module, qualifier := path.Base(stem), m.qualifier()
	module = strings.ToUpper(module[:min(1, len(module))]) + module[min(1, len(module)):]
	if startsInUpperCase(qualifier) {
		return qualifier == module || qualifier == m.owner() || m.holds("module "+qualifier) || m.holds("("+qualifier+" :")
	}
	return strings.TrimSuffix(m.Path, path.Ext(m.Path)) == stem || m.holds(module) || m.Symbol.Kind == decl.Field || m.Symbol.Kind == decl.Constant
}
