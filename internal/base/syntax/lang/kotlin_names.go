package lang

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

var kotlinNames = grammar.Names{
	Identifiers: "simple_identifier type_identifier interpolated_identifier",
	Rules: map[string]grammar.Visit{
		"simple_identifier interpolated_identifier": nameIn(facts.Values|facts.Types, facts.Read),
		"type_identifier":  nameIn(facts.Types, facts.AsType),
		"user_type":        dottedType,
		"function_type":    kotlinFunctionType,
		"this_expression":  kotlinThis,
		"super_expression": grammar.Super,
		"string_literal":   grammar.Literal("String"),
		"integer_literal boolean_literal character_literal real_literal comparison_expression equality_expression": grammar.Literal(""),
		"nullable_type parenthesized_type type_projection parenthesized_expression postfix_expression interpolated_expression " +
			"statements annotated_lambda delegation_specifier annotation spread_expression property_delegate": grammar.Last,
		"control_structure_body": blockValue,
		"elvis_expression":       func(w *walker, n *node) ref { return w.Union(w.VisitAll(n.Parts())...) },
		"if_expression":          grammar.Either("control_structure_body"),
		"explicit_delegation":    grammar.Through("user_type"),
		"when_expression":        kotlinWhen,
		"as_expression":          kotlinCast,
		"check_expression":       kotlinCheck,
		"navigation_expression indexing_expression directly_assignable_expression": kotlinSuffixes,
		"call_expression":             kotlinCall,
		"constructor_invocation":      kotlinConstruction,
		"constructor_delegation_call": kotlinConstruction,
		"infix_expression":            kotlinInfix,
		"callable_reference":          kotlinReference,
		"assignment":                  kotlinAssignment,
		"jump_expression":             kotlinJump,
		"lambda_literal":              func(w *walker, n *node) ref { return kotlinLambda(w, n, 0, 0) },
		"package_header":              kotlinPackage,
		"import_header":               kotlinImportNames,
		"class_declaration object_declaration companion_object object_literal":        kotlinClassNames,
		"function_declaration secondary_constructor anonymous_function getter setter": kotlinFunction,
		"property_declaration":  kotlinProperty,
		"enum_entry":            kotlinEnumEntry,
		"type_alias":            kotlinAlias,
		"for_statement":         kotlinFor,
		"catch_block":           kotlinCatch,
		"anonymous_initializer": grammar.Block,
		"try_expression":        grammar.Block,
	},
}

// kotlinTypes are the nodes that a declared type can be.
const kotlinTypes = "user_type nullable_type function_type parenthesized_type"

func kotlinPackage(w *walker, n *node) ref {
	name := n.Get("identifier")
	w.Skip(name)
	w.EnterNamespace(strings.ReplaceAll(name.Text(), "`", ""), facts.Span{End: len(w.Text)})
	w.Stay()
	return 0
}

func kotlinImportNames(w *walker, n *node) ref {
	parts := n.Get("identifier").Parts()
	if n.Get("wildcard_import") != nil {
		w.Open(importedPath(w, parts, 0), facts.Inside)
	} else if len(parts) > 0 {
		name := parts[len(parts)-1]
		if alias := n.Get("import_alias/type_identifier"); alias != nil {
			name = alias
		}
		declareBare(w, name, facts.Decl{Kind: facts.Import, Value: importedPath(w, parts, 1)})
	}
	w.Skip(n)
	return 0
}

func kotlinFunctionType(w *walker, n *node) ref {
	var receiver ref
	var parameters []ref
	parts := n.Parts()
	if !parts[0].Is("function_type_parameters") {
		receiver = w.Visit(parts[0])
	}
	for _, parameter := range n.Get("function_type_parameters").Parts() {
		if parameter.Is("parameter") {
			w.Claim(parameter.First())
			parameter = parameter.Last(kotlinTypes)
		}
		parameters = append(parameters, w.Visit(parameter))
	}
	signature := functionType(w, n, w.Visit(parts[len(parts)-1]), parameters)
	if receiver != 0 {
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Receiver, Name: "receiver()", Type: receiver})
	}
	return signature
}

// kotlinThis knows the receivers of the scope functions, such as apply.
func kotlinThis(w *walker, n *node) ref {
	if label := n.Get("type_identifier"); label != nil && startsInUpperCase(label.Text()) {
		return w.Instance(w.Visit(label))
	} else if label != nil {
		w.InSpace(facts.Functions, w.Name(label))
		return 0
	}
	if id := w.Visible("this"); id != 0 && w.Binding(id).Scope > w.Nearest(facts.TypeScope, facts.ExtensionScope) {
		return w.Binding(id).Value
	}
	return w.Self()
}

// kotlinNarrow gives a variable the type that it was tested for, from there on.
func kotlinNarrow(w *walker, tested, class *node) {
	if narrowed, value := w.Visit(class), w.Visit(tested); tested.Is("simple_identifier") && isInFunction(w) {
		w.Declare(facts.Span{}, facts.Decl{Name: w.NameOf(value), Space: facts.Values, Flags: facts.Forwards, Value: value, Type: narrowed, From: class.Span().End})
	}
}

func kotlinCast(w *walker, n *node) ref {
	kotlinNarrow(w, n.First(), n.Last(kotlinTypes))
	return w.Instance(w.Visit(n.Last(kotlinTypes)))
}

func kotlinCheck(w *walker, n *node) ref {
	if class := n.Last(kotlinTypes); class != nil {
		kotlinNarrow(w, n.First(), class)
	}
	w.Rest(n)
	return w.Builtin("")
}

func kotlinWhen(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	subject := n.Get("when_subject")
	tested := subject.First()
	if parts := subject.Parts(); tested.Is("variable_declaration") {
		kotlinBind(w, tested, facts.Decl{Value: w.Visit(parts[len(parts)-1]), From: subject.Span().End})
	}
	w.Visit(tested)
	var values []ref
	for _, entry := range n.All("when_entry") {
		w.Enter(facts.BlockScope, entry)
		if tests := entry.All("when_condition/type_test"); len(tests) == 1 && tested.Is("variable_declaration") {
			w.Declare(facts.Span{}, facts.Decl{Name: tested.First().Text(), Space: facts.Values, Type: w.Visit(tests[0].First())})
		} else if len(tests) == 1 {
			kotlinNarrow(w, tested, tests[0].First())
		}
		for _, condition := range entry.All("when_condition") {
			w.Rest(condition)
		}
		values = append(values, w.Rest(entry))
		w.Leave()
	}
	return w.Union(values...)
}

func kotlinSuffixes(w *walker, n *node) (value ref) {
	for i, part := range n.Parts() {
		switch {
		case i == 0:
			value = w.Visit(part)
		case part.Is("indexing_suffix"):
			value = w.Call(w.ImpliedMember(value, "get"), w.VisitAll(part.Parts())...)
		case part.Get("simple_identifier") == nil:
			value = w.List("KClass", value)
		case part.Get("'::'") != nil:
			value = memberBare(w, value, part.First())
		default:
			value = w.InSpace(facts.Values|facts.Types, memberBare(w, value, part.First()))
		}
	}
	return value
}

func kotlinArguments(w *walker, callee ref, list *node) (values []ref) {
	for _, argument := range list.Parts() {
		if argument.Get("'='") == nil {
			values = append(values, w.Rest(argument))
			continue
		}
		w.Claim(argument.Get("simple_identifier"))
		key := w.Key(callee, bare(argument.Get("simple_identifier")))
		values = append(values, key)
		w.Rest(argument)
	}
	return values
}

func kotlinCall(w *walker, n *node) ref {
	function, suffix := n.First(), n.Get("call_suffix")
	list, lambda := suffix.Get("value_arguments"), suffix.Get("annotated_lambda/lambda_literal")
	// The grammar takes a lambda after the parentheses for a call of their result.
	if function.Is("call_expression") && list == nil && function.Get("call_suffix/annotated_lambda") == nil {
		return w.VisitWith(function, func(w *walker, inner *node) ref {
			return kotlinInvoke(w, inner.First(), inner.Get("call_suffix"), lambda)
		})
	}
	return kotlinInvoke(w, function, suffix, lambda)
}

func kotlinInvoke(w *walker, function, suffix, lambda *node) ref {
	callee := w.Visit(function)
	use, name := *w.Expr(callee), w.NameOf(callee)
	if use.IsName() {
		w.InSpace(anyTerm|facts.Types, callee)
	}
	if types := suffix.Get("type_arguments"); types != nil {
		callee = w.Generic(callee, w.VisitAll(types.Parts())...)
	}
	arguments := kotlinArguments(w, callee, suffix.Get("value_arguments"))
	// The scope functions are defined for every type.
	var it, this ref
	switch {
	case use.Op == facts.OpMember && words.Among(name, "let also takeIf takeUnless use"):
		it = use.Of
	case use.Op == facts.OpMember && words.Among(name, "apply run"):
		this = use.Of
	case use.Op == facts.OpName && name == "with" && len(arguments) == 1:
		this = arguments[0]
	}
	block := w.VisitWith(lambda, func(w *walker, n *node) ref { return kotlinLambda(w, n, it, this) })
	if lambda != nil {
		arguments = append(arguments, block)
	}
	call := w.Call(callee, arguments...)
	switch {
	case lambda == nil || it+this == 0:
		return call
	case words.Among(name, "let run with use"):
		return w.Result(block)
	}
	return it + this
}

func kotlinConstruction(w *walker, n *node) ref {
	class := w.Visit(n.Get("user_type"))
	if n.Get("'super'") != nil {
		class = w.Super()
	} else if class == 0 {
		class = w.SelfType()
	}
	w.New(class, kotlinArguments(w, class, n.Get("value_arguments"))...)
	return class
}

func kotlinInfix(w *walker, n *node) ref {
	parts := n.Parts()
	if len(parts) != 3 {
		return 0
	}
	left, right := w.Visit(parts[0]), w.Visit(parts[2])
	call := w.Call(w.InSpace(facts.Functions, memberBare(w, left, parts[1])), right)
	if parts[1].Text() == "to" {
		return w.Generic(w.Builtin("Pair"), left, right)
	}
	return call
}

func kotlinReference(w *walker, n *node) ref {
	name, owner := n.Get("simple_identifier"), n.Get("type_identifier")
	of := w.VisitWith(owner, nameIn(facts.Values|facts.Types, facts.Read))
	switch {
	case name == nil:
		return w.List("KClass", of)
	case owner == nil:
		return w.VisitWith(name, nameIn(0, facts.Read))
	case owner.Text() == "this":
		of = w.Self()
	}
	return memberBare(w, of, name)
}

func kotlinAssignment(w *walker, n *node) ref {
	w.Assign(w.Visit(n.First()), w.Rest(n))
	return 0
}

// kotlinJump reads return, throw, break and continue. The label of a return may be its function's name.
func kotlinJump(w *walker, n *node) ref {
	label, value := n.Get("label"), w.Rest(n)
	if label != nil && n.Get("'return@'") != nil {
		w.InSpace(facts.Functions, w.With(facts.Unsure, w.Name(label)))
	} else if n.Get("'return'") != nil && n.First() != nil && w.Scope(w.Nearest(facts.FunctionScope)).Owner != 0 {
		w.Return(value)
	}
	return w.Null()
}

// kotlinLambda takes the parameter and the receiver where a scope function gives them.
func kotlinLambda(w *walker, n *node, it, this ref) ref {
	lambda := w.ScopeValue(w.Enter(facts.FunctionScope, n))
	if this != 0 {
		w.Open(this, facts.Inside)
		w.Declare(facts.Span{}, facts.Decl{Name: "this", Value: this})
	} else if it == 0 {
		w.Open(w.Item(lambda, facts.ExpectedReceiver), facts.Inside)
	}
	parameter := facts.Decl{Kind: facts.Parameter, Space: facts.Values, Type: it}
	for _, declared := range n.Get("lambda_parameters").Parts() {
		kotlinBind(w, declared, parameter)
	}
	if parameter.Name = "it"; n.Get("lambda_parameters") == nil && this == 0 {
		w.Declare(facts.Span{}, parameter)
	}
	w.Return(w.Visit(n.Get("statements")))
	return lambda
}

// kotlinBind declares a name with its type, or those of (a, b).
func kotlinBind(w *walker, n *node, variable facts.Decl) {
	if variable.Space = facts.Values; n.Is("multi_variable_declaration") {
		whole := variable.Value
		if variable.Kind == facts.Parameter {
			variable.Name = "(" + n.Text()
			w.Declare(facts.Span{}, variable)
			whole = w.ImpliedName(variable.Name)
		}
		for i, part := range n.Parts() {
			kotlinBind(w, part, facts.Decl{From: variable.From, Value: w.Result(w.ImpliedMember(whole, "component"+string(rune('1'+i))))})
		}
		return
	}
	if declared := w.Visit(n.Last(kotlinTypes)); declared != 0 {
		variable.Type = declared
	}
	declareBare(w, n.Get("simple_identifier"), variable)
}

func kotlinDecl(w *walker, n *node, kind facts.Kind, space facts.Space) facts.Decl {
	d := facts.Decl{Kind: kind, Space: space, Flags: classFlags(w, n), Marks: w.VisitAll(n.All("modifiers/annotation"))}
	if hasModifier(n, "operator external") {
		d.Flags |= facts.Implicit
	}
	return d
}

func kotlinTypeParameters(w *walker, n *node) {
	for _, parameter := range n.All("type_parameters/type_parameter") {
		name, bounds := parameter.Get("type_identifier"), parameter.All(kotlinTypes)
		for _, constraint := range n.All("type_constraints/type_constraint") {
			if w.Visit(constraint.First()); constraint.First().Text() == name.Text() {
				bounds = append(bounds, constraint.Last(kotlinTypes))
			}
		}
		w.Declare(name, facts.Decl{Kind: facts.TypeParameter, Space: facts.Types, Type: w.Union(w.VisitAll(bounds)...)})
	}
}

func kotlinClassNames(w *walker, n *node) ref {
	class := kotlinDecl(w, n, facts.Type, facts.Types)
	switch class.Flags |= facts.Static; {
	case n.Get("'interface'") != nil:
		class.Kind = facts.Interface
	case !n.Is("class_declaration"):
		class.Kind, class.Space = facts.Object, facts.Types|facts.Values
	}
	if n.Is("companion_object") && n.Get("type_identifier") == nil {
		class.Name = "Companion"
	}
	bases := n.All("delegation_specifier")
	for _, base := range bases {
		w.Visit(kotlinHead(base))
	}
	scope := w.EnterBody(declareBare(w, n.Get("type_identifier"), class), facts.TypeScope, n)
	w.Scope(scope).Leaks = n.Is("companion_object")
	kotlinTypeParameters(w, n)
	var components []component
	for _, parameter := range n.All("primary_constructor/class_parameter") {
		member, c := kotlinDecl(w, parameter, facts.Variable, facts.Values), kotlinComponent(w, parameter, parameter.Get("'='"))
		// One that is no property mostly passes its value to a base's of that name.
		if member.Type = c.declared; parameter.Get("binding_pattern_kind") == nil {
			member.Flags = facts.Assigned | facts.Sealed
		}
		declareBare(w, c.name, member)
		components = append(components, c)
	}
	primaryConstructor(w, n.Get("primary_constructor"), components)
	w.Inherit(w.VisitAll(bases)...)
	if n.Get("'enum'") != nil {
		enumMembers(w, "Array")
	}
	if hasModifier(n, "data") {
		kotlinData(w, components)
	}
	return w.Instance(w.ScopeValue(scope))
}

// kotlinHead is the first name of the type in a node, which is sought outside the scope that it leads to.
func kotlinHead(n *node) *node {
	for n != nil && !n.Is("user_type") {
		n = n.Get("constructor_invocation explicit_delegation user_type")
	}
	return n.First()
}

// kotlinData declares the functions that a data class gets.
func kotlinData(w *walker, components []component) {
	for i, c := range components[:min(len(components), 9)] {
		generatedFunction(w, "component"+string(rune('1'+i)), c.declared)
		w.Leave()
	}
	copyFunction(w, components)
}

func kotlinComponent(w *walker, n, equals *node) component {
	c := component{name: n.Get("simple_identifier"), declared: w.Visit(n.Last(kotlinTypes))}
	if equals.Is("'='") {
		c.flags = facts.Optional
		w.Visit(equals.Next())
	}
	if hasModifier(n, "vararg") || n.Previous().Is("parameter_modifiers") && hasModifier(n.Previous(), "vararg") {
		c.flags, c.declared = facts.Variadic, w.List("Array", c.declared)
	}
	return c
}

// kotlinExtension enters the scope of the type that stands before a function's or a property's name, if one does.
func kotlinExtension(w *walker, n, name *node) bool {
	receiver := n.Get(kotlinTypes)
	if receiver == nil || name == nil || receiver.Start > name.Start {
		return false
	}
	if head := kotlinHead(receiver); !slices.ContainsFunc(n.All("type_parameters/type_parameter/type_identifier"), func(own *node) bool { return own.Text() == head.Text() }) {
		w.Visit(head)
	}
	scope := w.EnterExtension(0, n)
	kotlinTypeParameters(w, n)
	extended := w.Visit(receiver)
	w.Scope(scope).Extends, w.Scope(scope).Leaks = extended, true
	return true
}

func kotlinFunction(w *walker, n *node) ref {
	function, name := kotlinDecl(w, n, facts.Function, facts.Functions), n.Get("simple_identifier")
	switch {
	case n.Is("secondary_constructor"):
		function.Kind, function.Name = facts.Constructor, "constructor"
	case name.Text() == "main":
		function.Flags |= facts.Implicit
	}
	isExtension := kotlinExtension(w, n, name)
	scope := w.EnterBody(declareBare(w, name, function), facts.FunctionScope, n)
	if !isExtension {
		kotlinTypeParameters(w, n)
	}
	list := n.Get("function_value_parameters")
	if result := n.Last(kotlinTypes); result != nil && list != nil && result.Start > list.Start {
		w.SetResult(w.Visit(result))
	}
	for _, parameter := range append(list.All("parameter"), n.All("parameter_with_optional_type")...) {
		c := kotlinComponent(w, parameter, parameter.Next())
		declareBare(w, c.name, facts.Decl{Kind: facts.Parameter, Space: facts.Values, Flags: c.flags, Type: c.declared})
	}
	if body := n.Get("function_body"); body.Get("'='") != nil {
		w.Return(w.Rest(body))
	}
	return w.ScopeValue(scope)
}

func kotlinProperty(w *walker, n *node) ref {
	property, names := kotlinDecl(w, n, facts.Variable, facts.Values), n.Get("variable_declaration multi_variable_declaration")
	if isInFunction(w) {
		property.From = n.Span().End
	}
	kotlinExtension(w, n, names)
	property.Value = w.Visit(n.Get("'='").Next())
	if delegate := n.Get("property_delegate"); delegate != nil {
		property.Value = w.ImpliedMember(w.Visit(delegate), "value")
	}
	accessors := n.All("getter setter")
	for next := n.Next(); next.Is("getter setter"); next = next.Next() {
		accessors = append(accessors, next)
	}
	for _, accessor := range accessors {
		if function := w.Visit(accessor); accessor.Is("getter") && accessor.Get("function_body") != nil {
			property.Kind, property.Value = facts.Property, w.Result(function)
		}
	}
	kotlinBind(w, names, property)
	return 0
}

func kotlinEnumEntry(w *walker, n *node) ref {
	enum, class := w.Self(), w.SelfType()
	declareBare(w, n.Get("simple_identifier"), facts.Decl{Space: facts.Values, Flags: facts.Static, Type: enum})
	w.Call(class, kotlinArguments(w, class, n.Get("value_arguments"))...)
	if body := n.Get("class_body"); body != nil {
		w.Enter(facts.TypeScope, body)
		w.Inherit(enum)
	}
	return 0
}

func kotlinAlias(w *walker, n *node) ref {
	id := declareBare(w, n.Get("type_identifier"), kotlinDecl(w, n, facts.Alias, facts.Types))
	w.EnterBody(id, facts.BlockScope, n)
	kotlinTypeParameters(w, n)
	aliased := w.Visit(n.Last(kotlinTypes))
	w.Binding(id).Value = aliased
	return 0
}

func kotlinFor(w *walker, n *node) ref {
	each := w.Each(w.Visit(n.Get("'in'").Next()))
	w.Enter(facts.BlockScope, n)
	kotlinBind(w, n.Get("variable_declaration multi_variable_declaration"), facts.Decl{Value: each})
	return 0
}

func kotlinCatch(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	kotlinBind(w, n, facts.Decl{})
	return 0
}
