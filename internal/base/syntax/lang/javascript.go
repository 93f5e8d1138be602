package lang

import (
	"slices"
	"strings"

	parser "github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

var javascript = Language{
	Name:         "javascript",
	Extensions:   ".js .jsx .mjs .cjs",
	Interpreters: "node nodejs bun zx",
	Lexer:        scriptLexer,
	NeverAfter:   scriptNeverAfter,
	Grammar:      javascriptGrammar,
	Dialect:      &scriptDialect,
	Names:        &scriptNames,
	Extract:      extractScript(javascriptGrammar, false),
}

// TypeScript's grammar understands most of Flow's annotations.
var javascriptGrammar = scriptGrammar(func([]byte) grammar.Parsers { return grammar.Parsers{parser.GetLanguage, tsx.GetLanguage} })

var scriptLexer = lex.Rules{
	{Kind: lex.Comment, Open: "//", Close: "\n", Adapt: notInURL}, {Open: "//"}, lex.BlockComment,
	{Kind: lex.Comment, Open: "#!", Close: "\n", Adapt: lex.After("")},
	lex.Quoted(`"`), lex.Quoted(`'`).With(notAnApostrophe), lex.Long("`", "${"), lex.Regex,
}

const scriptNeverAfter = "< ! & | + extends implements await typeof instanceof throw"

// The text in JSX is left as code, so its URLs and apostrophes must open nothing.
func notInURL(form lex.Form, text []byte, at int) (lex.Form, bool) {
	before := string(text[max(at-6, 0):at])
	return form, !strings.HasSuffix(before, "http:") && before != "https:"
}

func notAnApostrophe(form lex.Form, text []byte, at int) (lex.Form, bool) {
	word := lex.LastWord(text[max(at-8, 0):at])
	return form, len(word) == 0 || words.Among(string(word), "return case from import typeof in of else throw")
}

const scriptFunctions = "arrow_function function_expression function generator_function"

func scriptGrammar(choose func([]byte) grammar.Parsers) *grammar.Grammar {
	return &grammar.Grammar{
		Choose: choose,
		Newer:  newerScript,
		Rules: []rule{
			{Nodes: "function_declaration generator_function_declaration function_signature", Kind: decl.Function},
			{Nodes: "class_declaration abstract_class_declaration", Kind: decl.Class},
			{Nodes: "function_expression generator_function", Kind: decl.Function, Refine: ownsItsName},
			{Nodes: "class", Kind: decl.Class, Refine: ownsItsName},
			{Nodes: "interface_declaration", Kind: decl.Interface},
			{Nodes: "type_alias_declaration", Kind: decl.Type},
			{Nodes: "enum_declaration", Kind: decl.Enum},
			{Nodes: "enum_body", Kind: decl.Constant, Name: "name enum_assignment", Each: true, Refine: enumMember},
			{Nodes: "internal_module module", Kind: decl.Namespace, Refine: scriptNamespace},
			{Nodes: "ambient_declaration", Kind: decl.Namespace, Name: "'global'"},
			{Nodes: "method_definition abstract_method_signature", Kind: decl.Method, Refine: scriptMember},
			{Nodes: "method_signature", Kind: decl.Method, Refine: typeMember},
			{Nodes: "property_signature", Kind: decl.Field, Refine: typeMember},
			{Nodes: "public_field_definition field_definition", Kind: decl.Field, Name: "name property", Refine: scriptMember},
			{Nodes: "required_parameter optional_parameter", Kind: decl.Field, Name: "pattern", Refine: parameterProperty},
			{Nodes: "call_expression", Names: scriptTitle, Refine: scriptTest},
			{Nodes: "variable_declarator", Kind: decl.Variable, Refine: scriptVariable},
			{Nodes: "variable_declarator", Kind: decl.Variable, Names: scriptTargets, Refine: scriptVariable},
			{Nodes: "assignment_expression", Kind: decl.Variable, Name: "left", Refine: scriptAssignment},
			{Nodes: "pair", Kind: decl.Field, Name: "key", Refine: scriptPair},
			{Nodes: "export_statement", Kind: decl.Variable, Name: "'default'", Refine: defaultExport},
			{Nodes: "import_statement export_statement", Imports: scriptImport},
			{Nodes: "call_expression", Imports: scriptRequire},
		},
		Wrappers:   "export_statement ambient_declaration lexical_declaration variable_declaration expression_statement",
		Decorators: "decorator",
		Closures:   scriptFunctions + " class_static_block for_statement",
		Nested:     []string{"{", "=>", "require", "import", "type ", "public ", "protected ", "private ", "readonly ", ".todo("},
		Keywords: []grammar.Keyword{
			{Word: "function", Kind: decl.Function}, {Word: "class", Kind: decl.Class},
			{Word: "interface", Kind: decl.Interface}, {Word: "enum", Kind: decl.Enum},
		},
		Exported: shownWith("export declare"),
		Exports:  scriptExports,
	}
}

// ownsItsName accepts a named expression that nothing else gives a name to.
func ownsItsName(n *node, _ *found) bool {
	if n.Parent.Is("assignment_expression") {
		return n.Parent.Get("left").Is("subscript_expression")
	}
	return !n.Parent.Is("variable_declarator pair export_statement public_field_definition field_definition")
}

// takeValue makes a function or a class of a name that is given one.
func takeValue(value *node, f *found) bool {
	for value.Is(scriptParentheses) {
		value = value.Get(scriptFunctions + " class parenthesized_expression as_expression")
	}
	switch {
	case value.Is(scriptFunctions):
		f.Kind = decl.Function
	case value.Is("class"):
		f.Kind = decl.Class
	default:
		return false
	}
	if body := value.Get("body"); body != nil {
		f.Body = body.Start
	}
	return true
}

// scriptTargets gives the names that "const {a, b: [c = 1], ...d} = x" unpacks into.
func scriptTargets(n *node) []*node {
	const (
		names    = "identifier shorthand_property_identifier_pattern"
		patterns = "object_pattern array_pattern pair_pattern rest_pattern assignment_pattern object_assignment_pattern"
	)
	// A default value is not a target, even if it is a bare name.
	return slices.DeleteFunc(leaves(n.All(patterns), patterns+" "+names, names), func(name *node) bool { return name.Field == "right" })
}

func scriptVariable(n *node, f *found) bool {
	if n.Parent.Get("'const'") != nil {
		f.Kind = decl.Constant
	}
	f.Exported = f.Exported || n.Parent.Up().Is("export_statement")
	value := n.Get("value")
	takeValue(value, f)
	return f.NameNode.Is("identifier shorthand_property_identifier_pattern") && !strings.HasPrefix(value.Text(), "require(")
}

func scriptMember(n *node, f *found) bool {
	before := n.Text()[:f.NameAt-n.Start]
	f.Name = unquote(f.Name)
	f.Exported = !f.Local && !strings.HasPrefix(f.Name, "#") && !hasWord(before, "private")
	if takeValue(n.Get("value"), f); f.Name == "constructor" {
		f.Kind = decl.Constructor
	}
	if n.Parent.Is("object") {
		f.Exported = isInReach(n, f)
	}
	// The semicolon after a member belongs to the body around it.
	if next := n.Next(); next.Is("';'") && next.Start == n.End {
		f.End = next.End
	}
	return true
}

// parameterProperty reads constructor(private cart: Cart).
func parameterProperty(n *node, f *found) bool {
	return n.Get("accessibility_modifier override_modifier 'readonly'") != nil && n.Parent.Up().Get("name").Text() == "constructor" && promoted(n, f)
}

// typeMember leaves out the members of a type that has no name.
func typeMember(n *node, f *found) bool {
	owner := n.Parent.Up()
	for owner.Is("intersection_type") {
		owner = owner.Up()
	}
	return (n.Parent.Is("class_body") || owner.Is("interface_declaration type_alias_declaration")) && scriptMember(n, f)
}

func enumMember(_ *node, f *found) bool {
	member := f.NameNode
	if f.Start, f.Head, f.Body, f.End = member.Start, member.Start, member.End, member.End; member.Is("enum_assignment") {
		f.Name = member.Get("name").Text()
	}
	f.Name, f.Exported = unquote(f.Name), true
	return true
}

func scriptNamespace(_ *node, f *found) bool {
	if f.NameNode.Is("string") {
		f.Name, f.Kind = unquote(f.Name), decl.Module
	} else {
		splitOwner(&f.Found, ".")
	}
	return true
}

// scriptAssignment reads exports.x = 1, module.exports = function x() {} and Cart.prototype.x = () => {}.
func scriptAssignment(n *node, f *found) bool {
	value := n.Get("right")
	for value.Is("assignment_expression") {
		value = value.Get("right")
	}
	// The names in "a.b = a.c = function" share one declaration, so that neither lies in the other.
	for outer := n.Parent; outer.Is("assignment_expression expression_statement"); outer = outer.Parent {
		f.Start, f.End = outer.Start, outer.End
	}
	isDefinition := takeValue(value, f)
	if f.Name == "module.exports" {
		if f.Name, f.Exported = "default", true; value.Get("name") != nil {
			f.Name, f.NameAt = value.Get("name").Text(), value.Get("name").Start
		}
		return isDefinition
	}
	property := f.NameNode.Get("property")
	if property == nil {
		return isDefinition && f.NameNode.Is("identifier")
	}
	f.Name, f.NameAt, f.Exported = property.Text(), property.Start, !f.Local
	owner, onPrototype := strings.CutSuffix(f.NameNode.Get("object").Text(), ".prototype")
	switch {
	case owner == "exports", owner == "module.exports":
		f.Exported = true
		// Compilers first set every export to void 0, and later to the function of that name.
		return value.Text() != "void 0" && value.Text() != f.Name
	case owner != "this" && !strings.ContainsAny(owner, "([ \n"):
		f.Owner = owner
	}
	if f.Kind == decl.Function && (onPrototype || owner == "this") {
		f.Kind = decl.Method
	}
	return isDefinition
}

func defaultExport(n *node, f *found) bool {
	value := n.Get("value")
	f.Exported, f.Transparent = true, value.Is("object call_expression")
	if takeValue(value, f) && value.Get("name") != nil {
		f.Name, f.NameAt = value.Get("name").Text(), value.Get("name").Start
	}
	return value != nil && !value.Is("identifier")
}
