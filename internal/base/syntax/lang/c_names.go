package lang

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

// A pointer, an array and an iterator are all a list, so that "->" is what a loop would take.
const cPointer = "*"

// Where the tree cannot tell a type from a value, as in a template's argument.
const cEither = facts.Types | facts.Values

var cNames = grammar.Names{
	Identifiers: "identifier type_identifier field_identifier namespace_identifier",
	Rules: map[string]grammar.Visit{
		"identifier type_identifier qualified_identifier template_type template_function": cNameInPlace,
		"statement_identifier attribute_declaration":                                      grammar.Ignored,
		"namespace_definition":       cNamespace,
		"namespace_alias_definition": cNamespaceAlias,
		"using_declaration":          cUsing,
		"template_declaration":       cTemplate,
		"class_specifier struct_specifier union_specifier enum_specifier":      cClass,
		"alias_declaration concept_definition":                                 cAlias,
		"friend_declaration":                                                   cFriend,
		"declaration field_declaration type_definition function_definition":    cDeclaration,
		"template_instantiation":                                               cInstantiation,
		"type_descriptor":                                                      cTypeDescriptor,
		"primitive_type sized_type_specifier":                                  cPrimitive,
		"dependent_type trailing_return_type":                                  grammar.Last,
		"decltype parenthesized_expression comma_expression update_expression": grammar.Last,

		"compound_statement if_statement for_statement while_statement switch_statement": grammar.Block,
		"for_range_loop":                   cRangeLoop,
		"catch_clause requires_expression": cCatch,
		"return_statement":                 func(w *walker, n *node) ref { w.Return(w.Rest(n)); return 0 },
		"lambda_expression":                cLambda,
		"call_expression":                  cCall,
		"new_expression":                   cNew,
		"field_expression":                 cField,
		"pointer_expression":               cPointerExpression,
		"assignment_expression":            cAssignment,
		"compound_literal_expression":      cCompoundLiteral,
		"offsetof_expression":              func(w *walker, n *node) ref { return w.Member(w.Instance(w.Visit(n.Get("type"))), n.Get("member")) },
		"initializer_list":                 func(w *walker, n *node) ref { return cInitializer(w, n, 0) },
		"subscript_expression":             func(w *walker, n *node) ref { return w.Index(w.Visit(n.Get("argument"))) },
		"cast_expression":                  func(w *walker, n *node) ref { w.Rest(n); return w.Instance(w.Visit(n.Get("type"))) },
		"conditional_expression":           grammar.Either("consequence alternative"),
		"this":                             func(w *walker, _ *node) ref { return w.List(cPointer, w.Self()) },
		"null":                             cNull,
		"number_literal char_literal string_literal raw_string_literal true false": grammar.Literal(""),
	},
}

// cUnnamed is the walker's state inside a namespace with no name.
type cUnnamed struct{}

func cPrimitive(w *walker, n *node) ref {
	w.Rest(n)
	return w.Builtin("")
}

func cNull(w *walker, n *node) ref {
	w.Claim(n)
	return w.Null()
}

// cNameInPlace takes from its place whether a name may be a type's, a value's or either.
func cNameInPlace(w *walker, n *node) ref {
	last := n
	for last.Is("qualified_identifier") {
		last = last.Last("name")
	}
	switch around := n.Parent; {
	case w.IsClaimed(last), n.Is("qualified_identifier") && n.Get("scope") != nil && w.IsClaimed(n):
		return 0 // it was read as a part of a longer name, or declared
	case n.Field == "type" && around.Get("declarator") != nil && !around.Is("type_descriptor"):
		return w.As(facts.AsType, cName(w, n, facts.Types))
	case around.Is("base_class_clause dependent_type new_expression compound_literal_expression"):
		return w.As(facts.AsType, cName(w, n, facts.Types))
	case n.Field == "type", n.Field == "function":
		return cName(w, n, cEither)
	case around.Is("argument_list parenthesized_expression template_argument_list binary_expression") && w.Binding(w.Visible(n.Text())).Space != facts.Values:
		return cName(w, n, cEither) // as in sizeof(T), or a macro's argument
	}
	return cName(w, n, facts.Values)
}

// cName reads a::B<T>::c, whose last name lies in some namespaces.
func cName(w *walker, n *node, space facts.Space) ref {
	of, last, isQualified := cQualifier(w, n)
	return cSegment(w, of, isQualified, last, space)
}

// cQualifier reads all of a name but its last part.
func cQualifier(w *walker, n *node) (of ref, last *node, isQualified bool) {
	for last = n; last.Is("qualified_identifier"); last, isQualified = last.Last("name"), true {
		switch scope := last.Get("scope"); {
		case scope == nil:
			of = w.Namespace("")
		case scope.Text() == "std":
			w.Claim(scope)
			of = w.Namespace("std")
		case scope.Is("decltype"):
			of = w.Visit(scope)
		default:
			of = cSegment(w, of, isQualified, scope, facts.Types)
		}
	}
	return of, last, isQualified
}

func cSegment(w *walker, of ref, isMember bool, n *node, space facts.Space) ref {
	switch {
	case n.Is("dependent_name"):
		return cSegment(w, of, isMember, n.First(), space)
	case n.Is("template_type template_function template_method"):
		return w.Generic(cSegment(w, of, isMember, n.Get("name"), space), w.VisitAll(n.Get("arguments").Parts())...)
	case n.Is("destructor_name"):
		return w.As(facts.AsType, w.InSpace(facts.Types, w.Name(n.First())))
	case !n.Is("identifier type_identifier field_identifier namespace_identifier"):
		return 0
	case isMember:
		return w.InSpace(space, w.Member(of, n))
	}
	return w.InSpace(space, w.Name(n))
}

func cNamespace(w *walker, n *node) ref {
	name := n.Get("name")
	switch w.Ignore(name); {
	case name == nil:
		outer := w.State
		w.State = cUnnamed{}
		w.Visit(n.Get("body"))
		w.State = outer
	case n.Get("'inline'") == nil:
		w.EnterNamespace(strings.NewReplacer("::", ".", " ", "").Replace(name.Text()), n)
	}
	return 0
}

func cNamespaceAlias(w *walker, n *node) ref {
	var of ref
	for i, part := range leaves(n.Parts()[1:], "namespace_identifier nested_namespace_specifier", "namespace_identifier") {
		of = cSegment(w, of, i > 0, part, facts.Types)
	}
	w.Declare(n.Get("name"), facts.Decl{Kind: facts.Import, Space: facts.Types, Value: of})
	return 0
}

func cUsing(w *walker, n *node) ref {
	if n.Get("'namespace' 'enum'") != nil {
		w.Open(cName(w, n.First(), facts.Types), facts.Through)
		return 0
	}
	of, last, isQualified := cQualifier(w, n.First())
	// "using Base::Base" takes its constructors.
	if used := w.As(facts.Imported, cSegment(w, of, isQualified, last, 0)); w.NameOf(used) != w.NameOf(w.Head(of)) {
		w.Declare(last, facts.Decl{Kind: facts.Import, Value: used})
	}
	return 0
}

// cTemplate leaves its parameters to the declaration inside, whose scope they belong to.
func cTemplate(w *walker, n *node) ref {
	parts := n.Parts()
	w.Visit(parts[len(parts)-1])
	w.Enter(facts.BlockScope, n.Get("parameters"))
	cTemplateParameters(w, n)
	return 0
}

// cTemplateParameters declares those of a template and of the templates directly around it, unless that was done.
func cTemplateParameters(w *walker, template *node) {
	if template.Is("friend_declaration") {
		template = template.Parent
	}
	if !template.Is("template_declaration") {
		return
	}
	cTemplateParameters(w, template.Parent)
	w.VisitWith(template.Get("parameters"), func(w *walker, list *node) ref {
		for _, n := range list.Parts() {
			if n.Is("template_template_parameter_declaration") {
				w.Ignore(n.Get("parameters"))
				n = n.Parts()[len(n.Parts())-1]
			}
			name := n.Get("name type_identifier")
			if !strings.Contains(n.Type, "type_parameter") {
				name, _, _ = cDeclarator(w, n.Get("declarator"), 0)
			}
			parameter := facts.Decl{Kind: facts.TypeParameter}
			if name == nil {
				parameter.Name = "?" // it still has a position
			}
			w.Declare(name, parameter)
		}
		return 0
	})
}

func cClass(w *walker, n *node) ref {
	name, body := n.Get("name"), n.Get("body")
	isAlone := n.Field != "type" || n.Parent.Get("declarator") == nil && n.Parent.Is("declaration field_declaration")
	if body == nil && (!isAlone || name.Is("qualified_identifier template_type")) {
		return w.As(facts.AsType, cName(w, name, facts.Tags))
	}
	of, name, isQualified := cQualifier(w, name)
	if isQualified {
		w.EnterExtension(of, n)
	}
	specialized := name.Get("arguments")
	if specialized != nil {
		name = name.Get("name")
	}
	class := facts.Decl{Kind: facts.Type, Space: facts.Types | facts.Tags, Flags: cLinkage(w, n, name)}
	if body == nil {
		class.Flags |= facts.Prototype
		w.Declare(name, class)
		return 0
	}
	scope := w.EnterBody(w.Declare(name, class), facts.TypeScope, n)
	w.Scope(scope).Leaks = name == nil && isAlone || n.Is("enum_specifier") && n.Get("'class' 'struct'") == nil
	cTemplateParameters(w, n.Parent)
	w.Visit(specialized)
	w.Inherit(w.VisitAll(n.All("base_class_clause/type_identifier qualified_identifier template_type"))...)
	for _, enumerator := range body.All("enumerator") {
		w.Declare(enumerator.Get("name"), facts.Decl{Space: facts.Values, Flags: facts.Static, Type: w.Builtin("")})
		w.Visit(enumerator.Get("value"))
	}
	return w.ScopeValue(scope)
}

// cLinkage makes private what is static, in a namespace with no name, or declared so before.
func cLinkage(w *walker, n, name *node) facts.Flags {
	_, isUnnamed := w.State.(cUnnamed)
	if kind := w.Scope(w.Current).Kind; kind != facts.ModuleScope && kind != facts.NamespaceScope {
		return 0
	}
	if isUnnamed || cHas(n, "static") || w.Binding(w.Declared(w.Current, name.Text())).Flags&facts.Private != 0 {
		return facts.Private
	}
	return 0
}

func cHas(n *node, specifier string) bool {
	return slices.ContainsFunc(n.All("storage_class_specifier virtual 'virtual' virtual_specifier"), func(n *node) bool { return words.Among(n.Text(), specifier) })
}

func cAlias(w *walker, n *node) ref {
	id := w.Declare(n.Get("name"), facts.Decl{Kind: facts.Alias, Space: facts.Types, Flags: cLinkage(w, n, nil)})
	if n.Parent.Is("template_declaration") {
		w.EnterBody(id, facts.BlockScope, n)
		cTemplateParameters(w, n.Parent)
	}
	value := w.Visit(n.Get("type"))
	w.Binding(id).Value = value
	return 0
}

func cFriend(w *walker, n *node) ref {
	if name := n.Get("type_identifier qualified_identifier template_type"); name != nil {
		w.As(facts.AsType, cName(w, name, facts.Types))
	}
	return 0
}

func cInstantiation(w *walker, n *node) ref {
	name, function, _ := cDeclarator(w, n.Get("declarator"), 0)
	cName(w, name, facts.Values)
	w.Enter(facts.FunctionScope, n)
	cParameters(w, function.Get("parameters"))
	return 0
}

// cDeclarator goes from a type to the declared name. If that is a function's, it gives
// the node with its parameters, and the type is that of its result.
func cDeclarator(w *walker, n *node, declared ref) (name, function *node, _ ref) {
	for n != nil && strings.HasSuffix(n.Type, "_declarator") && !n.Is("structured_binding_declarator") {
		inner, kind := n.Get("declarator"), strings.TrimPrefix(n.Type, "abstract_")
		if inner == nil && kind != "function_declarator" && kind != "array_declarator" && kind != "pointer_declarator" {
			inner = n.Get("identifier field_identifier type_identifier qualified_identifier structured_binding_declarator function_declarator pointer_declarator " +
				"reference_declarator array_declarator parenthesized_declarator variadic_declarator abstract_pointer_declarator operator_name")
		}
		switch w.Visit(n.Get("size")); {
		case kind == "function_declarator":
			function = n
		case kind != "pointer_declarator" && kind != "array_declarator" && kind != "reference_declarator":
		case function != nil:
			// A pointer to a function is called as the function is.
			declared, function = cFunctionType(w, function, declared), nil
		case declared != 0 && kind != "reference_declarator":
			declared = w.List(cPointer, declared)
		}
		n = inner
	}
	return n, function, declared
}

func cFunctionType(w *walker, function *node, result ref) ref {
	scope := w.Enter(facts.FunctionScope, function.Get("parameters"))
	w.SetResult(result)
	cParameters(w, function.Get("parameters"))
	w.Leave()
	return w.ScopeValue(scope)
}

// cTyped reads the type and the declarator of a parameter, or of a type with no name.
func cTyped(w *walker, n *node) (name *node, declared ref) {
	name, function, declared := cDeclarator(w, n.Get("declarator"), w.Visit(n.Get("type")))
	if function != nil {
		declared = cFunctionType(w, function, declared)
	}
	return name, declared
}

func cTypeDescriptor(w *walker, n *node) ref {
	_, declared := cTyped(w, n)
	return declared
}

func cParameters(w *walker, list *node) {
	for _, n := range list.Children() {
		parameter := facts.Decl{Kind: facts.Parameter, Space: facts.Values}
		switch {
		case n.Is("'...' variadic_parameter_declaration"):
			parameter.Flags = facts.Variadic
		case n.Is("optional_parameter_declaration"):
			parameter.Flags = facts.Optional
			w.Visit(n.Get("default_value"))
		case !n.Is("parameter_declaration") || n.Text() == "void":
			continue
		}
		name, declared := cTyped(w, n)
		if parameter.Type = declared; !name.Is("identifier") {
			name = nil
		}
		w.Declare(name, parameter)
	}
}

func cDeclaration(w *walker, n *node) ref {
	for _, declarator := range n.All("declarator") {
		outer := w.Current
		if cIsFunction(declarator) && !n.Is("type_definition") && (n.Is("function_definition") || !cIsVariable(w, n, declarator)) {
			cFunction(w, n, declarator)
		} else {
			cVariable(w, n, declarator)
		}
		w.Current = outer
	}
	return 0
}

// cIsFunction reports whether parameters stand nearer to the declared name than any * does.
func cIsFunction(n *node) (isFunction bool) {
	for ; n != nil; n = n.Get("declarator function_declarator pointer_declarator reference_declarator operator_cast") {
		if n.Is("function_declarator operator_cast pointer_declarator array_declarator qualified_identifier") {
			isFunction = n.Is("function_declarator operator_cast") || n.Is("qualified_identifier") && (isFunction || strings.Contains(n.Text(), "operator"))
		}
	}
	return isFunction
}

// cIsVariable takes "Cart cart(size);" inside a function for a variable, as it nearly always is.
func cIsVariable(w *walker, n, declarator *node) bool {
	kind := w.Scope(w.Current).Kind
	return (kind == facts.BlockScope || kind == facts.FunctionScope) && !cHas(n, "extern") && declarator.Is("function_declarator") && declarator.Get("parameters").First() != nil
}

func cVariable(w *walker, n, declarator *node) {
	value := declarator.Get("value")
	if n.Is("field_declaration") || value == nil {
		value = n.Get("default_value value")
	}
	var arguments *node
	if cIsFunction(declarator) && !n.Is("type_definition") {
		declarator, arguments = declarator.Get("declarator"), declarator.Get("parameters")
	}
	name, function, declared := cDeclarator(w, declarator, w.Visit(n.Get("type")))
	if function != nil {
		declared = cFunctionType(w, function, declared)
	}
	of, name, isQualified := cQualifier(w, name)
	if isQualified {
		w.EnterExtension(of, n)
	}
	variable := facts.Decl{Space: facts.Values, Type: declared, Flags: cLinkage(w, n, name) | facts.Static}
	switch kind := w.Scope(w.Current).Kind; {
	case n.Is("type_definition"):
		variable = facts.Decl{Kind: facts.Alias, Space: facts.Types, Value: variable.Type, Flags: cLinkage(w, n, nil)}
	case cHas(n, "extern"):
		variable.Flags, variable.In = facts.Prototype, cNamespaceScope(w)
	case kind == facts.BlockScope, kind == facts.FunctionScope:
		variable.From = name.Span().Start
	}
	if name.Is("template_function template_method") {
		name = name.Get("name")
	}
	if name.Is("structured_binding_declarator") {
		cUnpack(w, name, w.Visit(value))
		return
	}
	id := w.Declare(name, variable)
	switch {
	case value.Is("initializer_list"):
		w.VisitWith(value, func(w *walker, list *node) ref { return cInitializer(w, list, declared) })
	case value.Is("argument_list") && declared != 0:
		w.New(declared, w.VisitAll(value.Parts())...)
	case arguments != nil:
		w.VisitWith(arguments, cMistakenArguments)
		w.With(facts.Spread, w.New(declared))
	case !n.Is("type_definition"):
		held := w.Visit(value)
		w.Binding(id).Value = held
	}
}

// cMistakenArguments reads what the grammar took for parameters: (a, b * c, f(d)).
func cMistakenArguments(w *walker, n *node) ref {
	for _, part := range n.Parts() {
		if part.Is("identifier type_identifier qualified_identifier template_type") {
			w.VisitWith(part, func(w *walker, n *node) ref { return cName(w, n, cEither) })
		} else {
			w.VisitWith(part, cMistakenArguments)
		}
	}
	return 0
}

func cUnpack(w *walker, names *node, value ref) {
	for i, name := range names.Parts() {
		w.Declare(name, facts.Decl{Space: facts.Values, Value: w.Item(value, i), From: name.Span().Start})
	}
}

func cNamespaceScope(w *walker) facts.ScopeID {
	return w.Nearest(facts.NamespaceScope, facts.ModuleScope)
}

func cFunction(w *walker, n, declarator *node) {
	name := declarator
	for inner := name; inner != nil && !name.Is("operator_cast"); inner = name.Get("declarator function_declarator pointer_declarator reference_declarator identifier qualified_identifier") {
		if name = inner; name.Is("qualified_identifier template_function template_method destructor_name") {
			break
		}
	}
	if name.Is("qualified_identifier") {
		// What stands before the parameters is sought outside the class, unless it may name a template's parameter.
		for _, outside := range []*node{n.Get("type"), name.Last("name").Get("arguments")} {
			if !cNamesTemplateParameter(outside, n.Parent) {
				w.Visit(outside)
			}
		}
		scope := w.EnterExtension(0, n)
		cTemplateParameters(w, n.Parent)
		// The qualifier lies outside the scope that it opens.
		w.Current = w.Scope(scope).Parent
		of, last, _ := cQualifier(w, name)
		w.Scope(scope).Extends, w.Current, name = of, scope, last
	}
	if name.Is("template_function template_method") {
		name = name.Get("name")
	}
	id := cDeclareFunction(w, n, name)
	w.EnterBody(id, facts.FunctionScope, n)
	cTemplateParameters(w, n.Parent)
	_, function, result := cDeclarator(w, declarator, w.Visit(n.Get("type")))
	if name.Is("operator_cast") {
		function, result = name.Get("declarator"), w.Visit(name.Get("type"))
	}
	if id != 0 || n.Get("type") != nil {
		cParameters(w, function.Get("parameters"))
	}
	if trailing := w.Visit(function.Get("trailing_return_type")); trailing != 0 {
		result = trailing
	}
	w.SetResult(result)
	for _, initializer := range n.All("field_initializer_list/field_initializer") {
		cMemberInitializer(w, initializer)
	}
	if w.Rest(declarator); n.Is("function_definition") {
		w.Rest(n)
	}
}

func cNamesTemplateParameter(n, template *node) bool {
	wordsOf := func(n *node) []string {
		return strings.FieldsFunc(n.Text(), func(c rune) bool { return c < utf8.RuneSelf && !scan.IsWordByte(byte(c)) })
	}
	for ; template.Is("template_declaration"); template = template.Parent {
		if slices.ContainsFunc(wordsOf(template.Get("parameters")), func(word string) bool { return slices.Contains(wordsOf(n), word) }) {
			return true
		}
	}
	return false
}

func cDeclareFunction(w *walker, n, name *node) facts.BindingID {
	scope := *w.Scope(w.Current)
	owner := w.NameOf(w.Binding(scope.Owner).Site) + w.NameOf(w.Head(scope.Extends))
	function := facts.Decl{Kind: facts.Function, Space: facts.Values, Flags: cLinkage(w, n, name)}
	isOverride := cHas(name.Parent, "override final")
	switch {
	case name.Is("destructor_name"):
		cSegment(w, 0, false, name, 0)
		return w.Declare(facts.Span{Start: name.Span().Start, End: name.Span().Start}, facts.Decl{Kind: facts.Function, Name: name.Text(), Flags: facts.Implicit})
	case !name.Is("identifier field_identifier"):
		function.Name = name.Text()
		function.Flags |= facts.Implicit
		w.Claim(name)
		return w.Declare(facts.Span{Start: name.Span().Start, End: name.Span().Start}, function)
	case n.Get("type") == nil && cIsMacro(name.Text()) && name.Text() != owner && n.Is("function_definition"):
		return cMacroFunction(w, n, name)
	case n.Parent.Is("friend_declaration") && scope.Kind != facts.ExtensionScope, scope.Kind == facts.BlockScope:
		function.In = cNamespaceScope(w)
	case name.Text() == owner && n.Get("type") == nil:
		function.Kind, function.Space = facts.Constructor, 0
	case name.Text() == "main":
		function.Flags |= facts.Implicit
	case isOverride:
		function.Flags |= facts.Overrides
	case scope.Kind == facts.TypeScope && (cHas(n, "static") || scope.Bases == 0 && !cHas(n, "virtual")):
		function.Flags |= facts.Static
	}
	if !n.Is("function_definition") {
		function.Flags |= facts.Prototype
	}
	return w.Declare(name, function)
}

func cIsMacro(name string) bool { return len(name) > 1 && name == strings.ToUpper(name) }

// cMacroFunction reads TEST_F(Fixture, Name) { … }, whose body is a method of a subclass, and HANDLER(name) { … }.
func cMacroFunction(w *walker, n, macro *node) facts.BindingID {
	w.With(facts.Spread, w.Call(w.Name(macro)))
	list := macro.Parent.Get("parameters")
	names := list.All("parameter_declaration/type_identifier")
	switch {
	case len(names) == 2 && strings.Contains(macro.Text(), "TEST"):
		var fixture ref
		if w.Claim(names[0]); !words.Among(macro.Text(), "TEST GTEST_TEST") {
			fixture = w.InSpace(facts.Types, w.Name(names[0]))
		}
		if w.Enter(facts.TypeScope, n); fixture != 0 {
			w.Inherit(fixture)
		}
		w.Declare(names[1], facts.Decl{Kind: facts.Function, Space: facts.Labels, Flags: facts.Static | facts.Implicit})
	case len(names) == 1 && len(list.Parts()) == 1 && w.Nearest(facts.FunctionScope) == 0:
		w.Declare(names[0], facts.Decl{Kind: facts.Function, Space: facts.Values})
		w.Stray(names[0])
	}
	w.VisitWith(list, cMistakenArguments)
	return 0
}

// cMemberInitializer reads rate(rate), where no parameter hides the first name.
func cMemberInitializer(w *walker, n *node) {
	function := w.Current
	w.Leave()
	target := w.VisitWith(n.First(), func(w *walker, n *node) ref { return cName(w, n, cEither) })
	w.Current = function
	w.Assign(target, 0)
}

func cRangeLoop(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	w.Visit(n.Get("initializer"))
	each := w.Each(w.Visit(n.Get("right")))
	if name, declared := cTyped(w, n); name.Is("structured_binding_declarator") {
		cUnpack(w, name, each)
	} else {
		w.Declare(name, facts.Decl{Space: facts.Values, Type: declared, Value: each, From: n.Get("right").Span().End})
	}
	return 0
}

func cCatch(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	cParameters(w, n.Get("parameters"))
	return 0
}

func cLambda(w *walker, n *node) ref {
	captures := n.All("captures/assignment_expression")
	values := w.VisitAll(n.All("captures/assignment_expression/right"))
	w.VisitAll(n.All("captures/identifier"))
	scope := w.Enter(facts.FunctionScope, n)
	for i := range min(len(captures), len(values)) {
		w.Declare(captures[i].Get("left"), facts.Decl{Space: facts.Values, Value: values[i]})
	}
	cParameters(w, n.Get("declarator/parameters"))
	w.SetResult(w.Visit(n.Get("declarator/trailing_return_type")))
	w.Visit(n.Get("body"))
	return w.ScopeValue(scope)
}

func cCall(w *walker, n *node) ref {
	function, arguments := n.Get("function"), n.Get("arguments").Parts()
	if function.Is("template_function") && words.Among(function.Get("name").Text(), "static_cast dynamic_cast reinterpret_cast const_cast") {
		w.Claim(function.Get("name"))
		return w.Instance(w.Visit(function.Get("arguments").First()))
	}
	callee, values := w.Visit(function), w.VisitAll(arguments)
	if cIsMacro(function.Text()) {
		// It may put a word after a dot, or declare it.
		for _, argument := range arguments {
			if argument.Is("identifier") && w.Visible(argument.Text()) == 0 && !cIsMacro(argument.Text()) && !strings.Contains(function.Text(), "ASSERT") && !strings.Contains(function.Text(), "EXPECT") {
				w.Stray(argument)
			}
		}
	}
	call := w.Call(callee, values...)
	if slices.ContainsFunc(arguments, func(n *node) bool { return n.Is("parameter_pack_expansion") }) {
		w.With(facts.Spread, call)
	}
	return call
}

func cNew(w *walker, n *node) ref {
	made := w.Visit(n.Get("type"))
	return w.List(cPointer, w.New(made, w.VisitAll(n.Get("arguments").Parts())...))
}

func cField(w *walker, n *node) ref {
	of, field := w.Visit(n.Get("argument")), n.Get("field")
	if n.Get("'->'") != nil {
		of = w.Each(of)
	}
	return w.VisitWith(field, func(w *walker, n *node) ref {
		if n.Is("qualified_identifier") {
			return cName(w, n, facts.Values)
		}
		return cSegment(w, of, true, n, facts.Values)
	})
}

func cPointerExpression(w *walker, n *node) ref {
	value := w.Rest(n)
	if n.Get("'*'") != nil {
		return w.Each(value)
	}
	return w.List(cPointer, value)
}

func cAssignment(w *walker, n *node) ref {
	target := w.Visit(n.Get("left"))
	w.Assign(target, w.Visit(n.Get("right")))
	return target
}

func cCompoundLiteral(w *walker, n *node) ref {
	made := w.As(facts.Construct, w.Visit(n.Get("type")))
	return w.VisitWith(n.Get("value"), func(w *walker, list *node) ref { return cInitializer(w, list, made) })
}

// cInitializer reads { .total = 1 } as a value of a type.
func cInitializer(w *walker, list *node, declared ref) ref {
	made := w.Instance(declared)
	for _, item := range list.Parts() {
		part, value := w.Index(made), item
		if item.Is("initializer_pair") {
			part, value = made, item.Get("value")
		}
		for _, designator := range item.All("designator") {
			switch {
			case designator.Is("field_designator"):
				part = w.As(facts.Write, w.InSpace(facts.Values, w.Member(part, designator.First())))
			case designator.Is("field_identifier"):
				part = w.As(facts.Write, w.InSpace(facts.Values, w.Member(part, designator)))
			default:
				part = w.Index(part)
			}
		}
		if value.Is("initializer_list") {
			w.VisitWith(value, func(w *walker, list *node) ref { return cInitializer(w, list, part) })
		}
		w.Visit(value)
	}
	return made
}
