package lang

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

var phpDialect = facts.Dialect{
	Sharing:         facts.ByNamespace,
	Dynamic:         true,
	FoldCase:        facts.Functions | facts.Types,
	CallMember:      "__invoke",
	Unknowns:        "stdClass",
	InertMarks:      "Override ReturnTypeWillChange Deprecated AllowDynamicProperties",
	InertBases:      "Countable IteratorAggregate Iterator ArrayAccess Stringable JsonSerializable stdClass",
	ReservedMembers: true,
	Reserved: `
		abstract and array as break callable case catch class clone const continue declare default do echo else empty eval exit extends final
		finally fn for foreach function global goto if implements include instanceof interface isset list match namespace new or print private
		protected public require return static switch throw trait try unset use var while xor yield`,
	Conventional: `count getIterator current key next rewind valid offsetExists offsetGet offsetSet offsetUnset jsonSerialize
		serialize unserialize`,
}

// A variable's name is the word after its $. Properties lie in Values too.
var phpNames = grammar.Names{
	Identifiers: "name",
	Rules: map[string]grammar.Visit{
		"name qualified_name":       phpNameInPlace,
		"variable_name":             phpVariable,
		"relative_scope":            func(w *walker, n *node) ref { return phpName(w, n, facts.Types) },
		"namespace_definition":      phpNamespace,
		"namespace_use_declaration": phpImports,
		"class_declaration interface_declaration trait_declaration enum_declaration": phpClass,
		"use_declaration":                        phpTraits,
		"const_declaration":                      phpConstants,
		"enum_case":                              phpCase,
		"property_declaration":                   phpProperties,
		"function_definition method_declaration": phpFunction,
		"anonymous_function_creation_expression anonymous_function arrow_function": phpFunction,
		"named_label_statement goto_statement declare_directive":                   grammar.Ignored,

		"named_type optional_type parenthesized_expression clone_expression by_ref reference_modifier": grammar.Last,
		"union_type type_list intersection_type":                                                       func(w *walker, n *node) ref { return w.Union(w.VisitAll(n.Parts())...) },
		"primitive_type":                                                                               phpPrimitive,

		"assignment_expression reference_assignment_expression": phpAssignment,
		"foreach_statement":           phpForeach,
		"catch_clause":                func(w *walker, n *node) ref { return phpTarget(w, n.Get("name"), w.Instance(w.Visit(n.Get("type")))) },
		"static_variable_declaration": func(w *walker, n *node) ref { return phpTarget(w, n.Get("name"), w.Visit(n.Get("value"))) },
		"return_statement":            phpReturn,
		"function_call_expression":    phpFunctionCall,
		"object_creation_expression":  phpNew,
		"attribute":                   func(w *walker, n *node) ref { return phpArguments(w, w.Visit(n.First()), n.Get("arguments")) },
		"member_call_expression nullsafe_member_call_expression scoped_call_expression":                phpMethodCall,
		"member_access_expression nullsafe_member_access_expression scoped_property_access_expression": phpProperty,
		"class_constant_access_expression": phpClassConstant,
		"array_creation_expression":        phpArray,
		"subscript_expression":             func(w *walker, n *node) ref { w.Rest(n); return w.Index(w.Visit(n.First())) },
		"conditional_expression":           grammar.Either("body alternative"),
		"binary_expression":                phpBinary,
		"null":                             grammar.Null,
		"string encapsed_string heredoc integer float boolean": grammar.Literal(""),
	},
}

func phpNameInPlace(w *walker, n *node) ref {
	switch around := n.Parent; {
	case n.Field == "function":
		return phpName(w, n, facts.Functions)
	case n.Field == "scope", n.Previous().Is("'instanceof'"), around.Is("class_constant_access_expression"),
		around.Is("named_type base_clause class_interface_clause use_declaration use_instead_of_clause object_creation_expression attribute"):
		return w.As(facts.AsType, phpName(w, n, facts.Types))
	}
	return phpName(w, n, facts.Constants)
}

func phpName(w *walker, n *node, space facts.Space) ref {
	w.Ignore(n)
	return phpPath(w, n.Text(), n.Span().Start, space)
}

// phpPath reads a name such as Shop\Cart, which starts at an offset.
func phpPath(w *walker, path string, start int, space facts.Space) ref {
	switch strings.ToLower(path) {
	case "self", "static", "$this":
		return w.SelfType()
	case "parent":
		return w.Super()
	}
	cut := strings.LastIndexByte(path, '\\')
	last := facts.Span{Start: start + cut + 1, End: start + len(path)}
	if cut < 0 {
		return w.InSpace(space, w.Name(last))
	}
	namespace := strings.ReplaceAll(path[:cut], `\`, ".")
	first, rest, _ := strings.Cut(namespace, ".")
	switch imported := w.Binding(w.Visible(first)); {
	case first == "":
		namespace = rest
	case imported.Kind == facts.Import:
		namespace = w.NameOf(w.Expr(imported.Value).Of) + "." + w.NameOf(imported.Value) + "." + rest
	case first == "namespace":
		namespace = w.NamespaceName() + "." + rest
	default:
		namespace = w.NamespaceName() + "." + namespace
	}
	return w.InSpace(space, w.Member(w.Namespace(strings.Trim(namespace, ".")), last))
}

func phpNamespace(w *walker, n *node) ref {
	w.Ignore(n.Get("name"))
	w.Current = facts.FileScope
	name := strings.ReplaceAll(n.Get("name").Text(), `\`, ".")
	if n.Get("body") != nil {
		w.EnterNamespace(name, n)
		return 0
	}
	w.EnterNamespace(name, facts.Span{Start: n.Span().Start, End: len(w.Text)})
	w.Stay()
	return 0
}

func phpImports(w *walker, n *node) ref {
	for _, clause := range append(n.All("namespace_use_clause"), n.All("namespace_use_group/namespace_use_group_clause")...) {
		space, path := facts.Types, clause.Get("qualified_name namespace_name name")
		if n.Get("'function'") != nil || clause.Get("'function'") != nil {
			space = facts.Functions
		} else if n.Get("'const'") != nil || clause.Get("'const'") != nil {
			space = facts.Constants
		}
		name := path
		if !path.Is("name") {
			name = path.Last("name")
		}
		namespace := strings.ReplaceAll(n.Get("namespace_name").Text()+`\`+strings.TrimSuffix(path.Text(), name.Text()), `\`, ".")
		used := w.As(facts.Imported, w.InSpace(space, w.Member(w.Namespace(strings.Trim(namespace, ".")), name)))
		if alias := clause.Get("namespace_aliasing_clause/name"); alias != nil {
			name = alias
		}
		w.Declare(name, facts.Decl{Kind: facts.Import, Space: space, Value: used})
	}
	w.Skip(n)
	return 0
}

// phpMember describes a declaration by its attributes and modifiers.
func phpMember(w *walker, n *node, kind facts.Kind, space facts.Space) facts.Decl {
	member := facts.Decl{Kind: kind, Space: space, Marks: w.VisitAll(n.All("attribute_list/attribute_group/attribute"))}
	if n.Get("visibility_modifier").Text() == "private" {
		member.Flags = facts.Sealed
	}
	// What a function or a condition declares is still global.
	if w.Scope(w.Current).Kind != facts.TypeScope {
		member.In = w.Nearest(facts.NamespaceScope, facts.ModuleScope)
	}
	return member
}

func phpClass(w *walker, n *node) ref {
	class := phpMember(w, n, facts.Type, facts.Types)
	if n.Is("interface_declaration") {
		class.Kind = facts.Interface
	}
	return phpClassBody(w, n, w.Declare(n.Last("name"), class))
}

func phpClassBody(w *walker, n *node, id facts.BindingID) ref {
	bases := w.VisitAll(n.All("base_clause class_interface_clause/name qualified_name"))
	scope := w.EnterBody(id, facts.TypeScope, n)
	// A trait's methods come before those of the parent.
	w.Visit(n.Get("declaration_list enum_declaration_list"))
	w.Inherit(bases...)
	return w.ScopeValue(scope)
}

func phpTraits(w *walker, n *node) ref {
	traits := w.VisitAll(n.All("name qualified_name"))
	w.Inherit(traits...)
	for _, clause := range n.Get("use_list").Parts() {
		owner, name := w.Union(traits...), clause.First()
		if name.Is("class_constant_access_expression") {
			owner, name = w.Visit(name.First()), name.Last("name")
		}
		method := w.InSpace(facts.Functions, w.Member(owner, name))
		if alias := clause.Last("name"); clause.Is("use_as_clause") && alias != name {
			w.Declare(alias, facts.Decl{Space: facts.Functions, Value: method})
		}
		w.VisitAll(clause.All("name qualified_name"))
		w.Skip(clause)
	}
	return 0
}

func phpConstants(w *walker, n *node) ref {
	for _, element := range n.All("const_element") {
		w.Declare(element.First(), phpMember(w, n, facts.Variable, facts.Constants))
	}
	return 0
}

func phpCase(w *walker, n *node) ref {
	w.Declare(n.Get("name"), facts.Decl{Space: facts.Constants, Type: w.Self()})
	return 0
}

func phpProperties(w *walker, n *node) ref {
	property := phpMember(w, n, facts.Variable, facts.Values)
	if property.Type = phpType(w, n.Get("type"), n, "var", ""); property.Flags&facts.Sealed != 0 {
		property.Value = w.Null() // so that it holds only what its own class assigns
	}
	for _, name := range n.All("property_element/variable_name") {
		w.Declare(name.First(), property)
		w.Skip(name)
	}
	return 0
}

var phpDocType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@(var|param|return)\s+(?:\?|null\|)?(array<(?:\w+, ?)?|list<|iterable<)?(\\?[A-Z][\w\\]*|self|static|\$this)(>|\[\])?(?:\|null)?(?:\s+\$(\w+)|\s)`)
})

// phpType gives a declared type, or where that says little, the one in a declaration's comment: @param Cart[] $carts.
func phpType(w *walker, declared, declaration *node, tag, name string) ref {
	native, comment := w.Visit(declared), declaration.Previous()
	if declared != nil && !words.Among(strings.TrimPrefix(declared.Text(), "?"), "array iterable") || !comment.Is("comment") {
		return native
	}
	text := comment.Text()
	for _, at := range phpDocType().FindAllStringSubmatchIndex(text, -1) {
		if text[at[2]:at[3]] != tag || name != "" && (at[10] < 0 || text[at[10]:at[11]] != name) {
			continue
		}
		named := w.As(facts.AsType, phpPath(w, text[at[6]:at[7]], comment.Span().Start+at[6], facts.Types))
		if at[8] >= 0 {
			return w.List("array", named)
		}
		return named
	}
	return native
}

func phpPrimitive(w *walker, n *node) ref {
	switch n.Text() {
	case "mixed", "object", "callable", "iterable":
		return 0
	case "null", "void", "false":
		return w.Null()
	case "static", "self":
		return w.SelfType()
	case "array":
		return w.List("array")
	}
	return w.Builtin("")
}

// phpFunctionState is what a function's variables may be, besides its own.
type phpFunctionState struct {
	scope facts.ScopeID
	// promoted are a constructor's parameters that are properties too, and outer what a closure uses.
	promoted, outer []string
}

func phpFunction(w *walker, n *node) ref {
	function, name := phpMember(w, n, facts.Function, facts.Functions), n.Get("name")
	switch text := name.Text(); {
	case text == "__construct":
		function.Kind = facts.Constructor
	case strings.HasPrefix(text, "__"):
		function.Flags |= facts.Implicit
	}
	var state phpFunctionState
	for _, used := range leaves(n.All("anonymous_function_use_clause"), "by_ref variable_name", "variable_name") {
		state.outer = append(state.outer, used.First().Text())
		w.Visit(used)
	}
	class, around := w.Current, w.State
	state.scope = w.EnterBody(w.Declare(name, function), facts.FunctionScope, n)
	w.SetResult(phpType(w, n.Get("return_type"), n, "return", ""))
	for _, item := range n.Get("parameters").Parts() {
		name := leaves(item.All("variable_name by_ref"), "variable_name", "variable_name")
		if len(name) == 0 {
			continue
		}
		word := name[0].First()
		parameter := facts.Decl{Kind: facts.Parameter, Space: facts.Values, Type: phpType(w, item.Get("type"), n, "param", word.Text())}
		if item.Is("variadic_parameter") {
			parameter.Flags, parameter.Type = facts.Variadic, w.List("array", parameter.Type)
		} else if item.Get("default_value") != nil {
			parameter.Flags = facts.Optional
		}
		if item.Is("property_promotion_parameter") {
			property := phpMember(w, item, facts.Variable, facts.Values)
			property.In, property.Type, state.promoted = class, parameter.Type, append(state.promoted, word.Text())
			w.Declare(word, property)
			w.Declare(facts.Span{}, parameter)
		} else {
			w.Declare(word, parameter)
		}
		w.Skip(name[0])
	}
	if outer, _ := around.(phpFunctionState); name == nil {
		state.promoted = slices.DeleteFunc(slices.Clone(outer.promoted), func(name string) bool { return w.Declared(state.scope, name) != 0 })
	}
	w.State = state
	if value := w.Visit(n.Get("body")); n.Is("arrow_function") {
		w.Return(value)
	}
	w.State = around
	return w.ScopeValue(state.scope)
}

func phpVariable(w *walker, n *node) ref {
	name := n.First()
	switch state, _ := w.State.(phpFunctionState); {
	case name.Text() == "this":
		w.Claim(name)
		return w.Self()
	case slices.Contains(state.promoted, name.Text()):
		return w.InSpace(facts.Values, w.Member(w.Self(), name))
	case w.Visible(name.Text()) == 0:
		// A global, or one that a call fills.
		w.Declare(name, facts.Decl{Space: facts.Values, Flags: facts.Private})
		return 0
	}
	return w.InSpace(facts.Values, w.Name(name))
}

func phpAssignment(w *walker, n *node) ref {
	value := w.Visit(n.Get("right"))
	if n.Parent.Is("expression_statement") && n.Get("left").Is("variable_name") {
		if documented := phpType(w, nil, n.Parent, "var", n.Get("left").First().Text()); documented != 0 {
			value = w.Instance(documented)
		}
	}
	return phpTarget(w, n.Get("left"), value)
}

// phpTarget binds what is assigned to. Only the first assignment to a name declares it.
func phpTarget(w *walker, n *node, value ref) ref {
	state, _ := w.State.(phpFunctionState)
	switch name := n.First().Text(); {
	case n.Is("list_literal by_ref"):
		for _, part := range n.Parts() {
			phpTarget(w, part, 0)
		}
	case n.Is("variable_name") && !w.HasMember(w.Current, name, facts.Values) && !slices.Contains(state.outer, name) && !slices.Contains(state.promoted, name):
		w.Declare(n.First(), facts.Decl{Space: facts.Values, Flags: facts.Private, Value: value})
		w.Skip(n)
	default:
		w.Assign(w.Visit(n), value)
	}
	return value
}

func phpForeach(w *walker, n *node) ref {
	parts := n.Parts()
	if len(parts) < 2 {
		return 0
	}
	each, target := w.Index(w.Visit(parts[0])), parts[1]
	if target.Is("pair") {
		phpTarget(w, target.First(), 0)
		target = target.Parts()[len(target.Parts())-1]
	}
	return phpTarget(w, target, each)
}

func phpReturn(w *walker, n *node) ref {
	if n.First() != nil {
		w.Return(w.Rest(n))
	}
	return 0
}

func phpBinary(w *walker, n *node) ref {
	if w.Rest(n); n.Get("'??'") != nil {
		return w.Union(w.Visit(n.Get("left")), w.Visit(n.Get("right")))
	}
	return w.Builtin("")
}

func phpArguments(w *walker, callee ref, list *node) ref {
	var values []ref
	var flags facts.UseFlags
	for _, argument := range list.Parts() {
		if key := argument.First(); key != nil && key.Field == "name" {
			values = append(values, w.InSpace(facts.Values, w.Key(callee, key)))
			w.Rest(argument)
			continue
		}
		if argument.Is("variadic_placeholder") || argument.Get("variadic_unpacking") != nil {
			flags = facts.Spread
		}
		values = append(values, w.VisitWith(argument, grammar.Last))
	}
	return w.With(flags, w.Call(callee, values...))
}

func phpFunctionCall(w *walker, n *node) ref {
	switch name := n.Get("arguments/argument/string encapsed_string/string_content"); n.Get("function").Text() {
	case "define":
		w.Declare(name, facts.Decl{Space: facts.Constants, In: facts.FileScope})
	case "defined", "constant":
		w.With(facts.Unsure, w.InSpace(facts.Constants, w.Name(name)))
	}
	return phpArguments(w, w.Visit(n.Get("function")), n.Get("arguments"))
}

func phpNew(w *walker, n *node) ref {
	if n.Get("declaration_list") != nil {
		w.Visit(n.Get("arguments"))
		return w.Instance(phpClassBody(w, n, 0))
	}
	class := w.Visit(n.First())
	call := phpArguments(w, class, n.Get("arguments"))
	if !n.First().Is("name qualified_name relative_scope") {
		return 0
	}
	w.As(facts.Construct, class)
	return call
}

func phpMethodCall(w *walker, n *node) ref {
	of, name := w.Visit(n.First()), n.Get("arguments").Previous()
	switch {
	case name.Text() == "__construct":
		w.Claim(name)
		return phpArguments(w, of, n.Get("arguments"))
	case !name.Is("name"):
		return 0
	}
	return phpArguments(w, w.InSpace(facts.Functions, w.Member(of, name)), n.Get("arguments"))
}

func phpProperty(w *walker, n *node) ref {
	of, name := w.Visit(n.First()), n.Last("name")
	if n.Is("scoped_property_access_expression") && name.Is("variable_name") {
		defer w.Skip(name)
		name = name.First()
	}
	if !name.Is("name") || name == n.First() {
		return 0
	}
	return w.InSpace(facts.Values, w.Member(of, name))
}

func phpClassConstant(w *walker, n *node) ref {
	of, name := w.Visit(n.First()), n.Last("name")
	if w.Claim(name); name.Text() == "class" {
		return of
	}
	return w.InSpace(facts.Constants, w.Member(of, name))
}

// phpArray also reads a callable: [$this, 'total'] or [Cart::class, 'make'].
func phpArray(w *walker, n *node) ref {
	var values []ref
	items := n.Parts()
	for _, item := range items {
		values = append(values, w.VisitWith(item, grammar.Last))
	}
	if len(items) == 2 && len(items[1].Parts()) == 1 && items[0].Get("variable_name class_constant_access_expression member_access_expression") != nil {
		method := w.InSpace(facts.Functions, w.Member(values[0], items[1].Get("string encapsed_string/string_content")))
		if w.Expr(values[0]).Op != facts.OpSelf && !strings.HasSuffix(items[0].Text(), "::class") {
			w.With(facts.Unsure, method)
		}
	}
	return w.List("array", values...)
}
