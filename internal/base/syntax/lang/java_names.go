package lang

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

var javaNames = grammar.Names{
	Identifiers: "identifier type_identifier",
	Rules: map[string]grammar.Visit{
		"identifier":      javaIdentifier,
		"type_identifier": javaTypeName,
		"scoped_type_identifier scoped_identifier": javaScopedType,
		"generic_type":          javaGenericType,
		"array_type":            func(w *walker, n *node) ref { return javaArray(w, w.Visit(n.Get("element")), n) },
		"catch_type type_bound": func(w *walker, n *node) ref { return w.Union(w.VisitAll(n.Parts())...) },
		"this":                  grammar.Self,
		"super":                 grammar.Super,
		"null_literal":          grammar.Null,
		"string_literal":        grammar.Literal("String"),
		"integral_type floating_point_type boolean_type void_type true false character_literal decimal_integer_literal " +
			"hex_integer_literal decimal_floating_point_literal binary_expression unary_expression update_expression": grammar.Literal(""),
		"parenthesized_expression annotated_type wildcard expression_statement": grammar.Last,
		"ternary_expression":              grammar.Either("consequence alternative"),
		"cast_expression":                 castTo("type"),
		"class_literal":                   func(w *walker, n *node) ref { return w.List("Class", w.Rest(n)) },
		"array_access":                    func(w *walker, n *node) ref { w.Rest(n); return w.Index(w.Visit(n.Get("array"))) },
		"array_creation_expression":       func(w *walker, n *node) ref { return javaArray(w, w.Visit(n.Get("type")), n) },
		"field_access":                    javaField,
		"method_invocation":               javaCall,
		"method_reference":                javaMethodReference,
		"object_creation_expression":      javaNew,
		"explicit_constructor_invocation": javaOtherConstructor,
		"assignment_expression":           javaAssignment,
		"lambda_expression":               javaLambda,
		"return_statement":                returnsPart,
		"annotation marker_annotation":    javaAnnotation,
		"package_declaration":             javaPackage,
		"import_declaration":              javaImportNames,
		"requires_module_directive exports_module_directive opens_module_directive":                                      grammar.Skipped,
		"class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration":        javaClass,
		"method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration": javaMethod,
		"field_declaration constant_declaration local_variable_declaration":                                              javaVariables,
		"enum_constant":                   javaEnumConstant,
		"resource catch_formal_parameter": javaLocal,
		"enhanced_for_statement":          javaForEach,
		"instanceof_expression type_pattern record_pattern_component": javaPattern,
		"switch_expression":            javaSwitch,
		"if_statement while_statement": javaIf,
		"block constructor_body for_statement catch_clause switch_rule": grammar.Block,
		"try_with_resources_statement":                                  javaTry,
		"labeled_statement break_statement continue_statement":          withoutLabel,
	},
}

func javaPackage(w *walker, n *node) ref {
	name := n.Get("scoped_identifier identifier")
	w.Claim(name)
	w.Skip(name)
	w.EnterNamespace(strings.Join(strings.Fields(name.Text()), ""), facts.Span{End: len(w.Text)})
	w.Stay()
	return 0
}

func javaImportNames(w *walker, n *node) ref {
	parts := leaves(n.All("scoped_identifier identifier"), "scope name", "identifier")
	named, space := 0, facts.Types
	if n.Get("'static'") != nil {
		named, space = 1, 0
	}
	if n.Get("asterisk") != nil {
		w.Open(importedPath(w, parts, named), facts.Inside)
	} else if len(parts) > 0 {
		w.Declare(parts[len(parts)-1], facts.Decl{Kind: facts.Import, Space: space, Value: w.InSpace(space, importedPath(w, parts, named+1))})
	}
	w.Skip(n)
	return 0
}

// javaIdentifier reads a name in an expression. Before a dot it may be a type's.
func javaIdentifier(w *walker, n *node) ref {
	switch {
	case n.Field == "object", n.Parent.Is("method_reference"):
		return w.InSpace(facts.Values|facts.Types, w.Name(n))
	case n.Parent.Is("annotation marker_annotation scoped_identifier record_pattern uses_module_directive provides_module_directive"):
		return javaTypeName(w, n)
	}
	return w.InSpace(facts.Values, w.Name(n))
}

func javaTypeName(w *walker, n *node) ref {
	if n.Text() == "var" {
		return 0
	}
	return w.As(facts.AsType, w.InSpace(facts.Types, w.Name(n)))
}

func javaScopedType(w *walker, n *node) ref {
	return w.As(facts.AsType, w.InSpace(facts.Types, w.Member(w.Visit(n.First()), n.Last("identifier type_identifier"))))
}

func javaGenericType(w *walker, n *node) ref {
	return w.Generic(w.Visit(n.First()), w.VisitAll(n.Get("type_arguments").Parts())...)
}

// javaArray wraps a type in the brackets that a node has.
func javaArray(w *walker, of ref, n *node) ref {
	for _, brackets := range n.All("dimensions") {
		depth := strings.Count(brackets.Text(), "[")
		if w.Rest(brackets); brackets.Is("dimensions_expr") {
			depth = 1
		}
		for range depth {
			of = w.Instance(w.List("[]", of))
		}
	}
	return of
}

// javaReceiver reads what stands before a member, which may be Outer.this or Base.super.
func javaReceiver(w *walker, n *node) ref {
	of := w.Visit(n.Get("object"))
	if n.Last("this").Is("this") && n.Last("this").Field == "field" || n.Get("super") != nil && !n.Get("object").Is("super") {
		return w.Instance(of)
	}
	return of
}

func javaField(w *walker, n *node) ref {
	of, name, space := javaReceiver(w, n), n.Last("field"), facts.Values
	if name.Is("this") {
		return of
	}
	if n.Field == "object" || n.Parent.Is("method_reference") {
		space |= facts.Types
	}
	return w.InSpace(space, w.Member(of, name))
}

func javaCall(w *walker, n *node) ref {
	var callee ref
	if name := n.Get("name"); n.Get("object") == nil {
		callee = w.Name(name)
	} else {
		callee = w.Member(javaReceiver(w, n), name)
	}
	name, arguments := w.NameOf(callee), w.VisitAll(n.Get("arguments").Parts())
	if w.InSpace(facts.Functions, callee); n.Get("type_arguments") != nil {
		callee = w.Generic(callee, w.VisitAll(n.Get("type_arguments").Parts())...)
	}
	// Every type has these, though it names no base.
	switch call := w.Call(callee, arguments...); {
	case name == "getClass" && len(arguments) == 0:
		return w.Builtin("Class")
	case name == "toString" && len(arguments) == 0:
		return w.Builtin("String")
	default:
		return call
	}
}

func javaMethodReference(w *walker, n *node) ref {
	of := w.Visit(n.First())
	if n.Get("'new'") != nil {
		w.With(facts.Spread, w.New(of))
		return 0
	}
	return w.InSpace(facts.Functions, w.Member(of, n.Last("identifier")))
}

func javaNew(w *walker, n *node) ref {
	var class ref
	if outer, name := n.First(), n.Get("type"); outer.Field == "" && outer.End <= n.Get("'new'").Span().Start && name.Is("type_identifier") {
		class = w.InSpace(facts.Types, w.Member(w.Visit(outer), name))
	} else {
		class = w.Visit(name)
	}
	made := w.New(class, w.VisitAll(n.Get("arguments").Parts())...)
	if body := n.Get("class_body"); body != nil {
		scope := w.Enter(facts.TypeScope, body)
		w.Inherit(class)
		return w.Instance(w.ScopeValue(scope))
	}
	return made
}

func javaOtherConstructor(w *walker, n *node) ref {
	callee := w.SelfType()
	if w.Visit(n.Get("object")); n.Get("constructor").Is("super") {
		callee = w.Super()
	}
	return w.Call(callee, w.VisitAll(n.Get("arguments").Parts())...)
}

func javaAssignment(w *walker, n *node) ref {
	target := w.Visit(n.Get("left"))
	w.Assign(target, w.Visit(n.Get("right")))
	return target
}

func javaAnnotation(w *walker, n *node) ref {
	class := w.Visit(n.Get("name"))
	for _, argument := range n.Get("arguments").Parts() {
		if argument.Is("element_value_pair") {
			w.InSpace(facts.Functions, w.Member(class, argument.Get("key")))
			argument = argument.Get("value")
		}
		if w.Visit(argument); argument.Is("element_value_array_initializer") {
			w.Rest(argument)
		}
	}
	return class
}

func javaMarks(w *walker, n *node) []ref {
	return w.VisitAll(n.All("modifiers/annotation marker_annotation"))
}

func javaTypeParameters(w *walker, n *node) {
	for _, parameter := range n.All("type_parameters/type_parameter") {
		w.Declare(parameter.Get("type_identifier"), facts.Decl{Kind: facts.TypeParameter, Space: facts.Types, Type: w.Visit(parameter.Get("type_bound"))})
	}
}

func javaClass(w *walker, n *node) ref {
	class := facts.Decl{Kind: facts.Type, Space: facts.Types, Flags: classFlags(w, n) | facts.Static, Marks: javaMarks(w, n)}
	if n.Is("interface_declaration annotation_type_declaration") {
		class.Kind = facts.Interface
	}
	bases := n.Get("superclass").Parts()
	bases = append(bases, n.Get("super_interfaces extends_interfaces/type_list").Parts()...)
	// A base's name is sought outside the class, and its type arguments inside.
	for _, base := range bases {
		if base.Is("generic_type") {
			base = base.First()
		}
		w.Visit(base)
	}
	w.EnterBody(w.Declare(n.Get("name"), class), facts.TypeScope, n)
	javaTypeParameters(w, n)
	w.Inherit(w.VisitAll(bases)...)
	if n.Is("enum_declaration") {
		enumMembers(w, "[]")
	}
	javaComponents(w, n.Get("parameters"))
	return 0
}

// javaComponents declares each component of a record as its accessor, to which its field leads.
func javaComponents(w *walker, list *node) {
	var components []component
	for _, n := range list.Parts() {
		name, parameter := javaParameter(w, n)
		w.EnterBody(w.Declare(name, facts.Decl{Kind: facts.Function, Space: facts.Functions, Marks: javaMarks(w, n)}), facts.FunctionScope, n)
		w.SetResult(parameter.Type)
		w.Leave()
		w.Declare(facts.Span{}, facts.Decl{Name: name.Text(), Space: facts.Values, Flags: facts.Forwards | facts.Sealed, Type: parameter.Type, Value: ownMember(w, name, facts.Functions)})
		components = append(components, component{name, parameter.Type, parameter.Flags})
	}
	primaryConstructor(w, list, components)
}

func javaParameter(w *walker, n *node) (name *node, parameter facts.Decl) {
	parameter = facts.Decl{Kind: facts.Parameter, Space: facts.Values}
	switch {
	case n.Is("identifier"):
		return n, parameter
	case n.Is("spread_parameter"):
		declarator := n.Get("variable_declarator")
		parts := slices.DeleteFunc(n.Parts(), func(part *node) bool { return part.Is("modifiers annotation marker_annotation") })
		parameter.Flags, parameter.Type = facts.Variadic, w.List("[]", w.Visit(parts[0]))
		return declarator.Get("name"), parameter
	case n.Is("receiver_parameter"), n.Get("name").Text() == "this":
		parameter.Kind = facts.Receiver
	}
	parameter.Type = javaArray(w, w.Visit(n.Get("type")), n)
	return n.Get("name"), parameter
}

func javaMethod(w *walker, n *node) ref {
	name := n.Get("name")
	method := facts.Decl{Kind: facts.Function, Space: facts.Functions, Flags: classFlags(w, n), Marks: javaMarks(w, n)}
	count := len(n.Get("parameters").Parts())
	switch text := name.Text(); {
	case !n.Is("method_declaration annotation_type_element_declaration"):
		method.Kind = facts.Constructor
	case text == "main", text == "value" && !n.Is("method_declaration"), hasModifier(n, "native"),
		text == "equals" && count == 1, words.Among(text, "toString hashCode clone finalize readResolve writeReplace") && count == 0:
		method.Flags |= facts.Implicit
	case slices.ContainsFunc(method.Marks, func(mark ref) bool { return w.NameOf(mark) == "Override" }) && !javaIsAccessor(w, n):
		method.Flags |= facts.Overrides
	}
	if hasModifier(n, "default") {
		method.Flags |= facts.Optional
	}
	w.EnterBody(w.Declare(name, method), facts.FunctionScope, n)
	javaTypeParameters(w, n)
	w.SetResult(javaArray(w, w.Visit(n.Get("type")), n))
	isCanonical := javaIsCanonical(n)
	for _, part := range n.Get("parameters").Parts() {
		name, parameter := javaParameter(w, part)
		if isCanonical {
			parameter.Flags, parameter.Value = parameter.Flags|facts.Forwards, ownMember(w, name, facts.Functions)
		}
		w.Declare(name, parameter)
	}
	w.Visit(n.Get("value"))
	return 0
}

// javaIsAccessor reports whether a method is that of a record's component, which it may say that it overrides.
func javaIsAccessor(w *walker, n *node) bool {
	return n.Parent.Up().Is("record_declaration") && w.Declared(w.Current, n.Get("name").Text()) != 0
}

// javaIsCanonical reports whether a constructor's parameters must bear the names of its record's components.
func javaIsCanonical(n *node) bool {
	record := n.Parent.Up()
	return n.Is("constructor_declaration") && record.Is("record_declaration") &&
		slices.EqualFunc(n.Get("parameters").Parts(), record.Get("parameters").Parts(), func(a, b *node) bool { return a.Get("name").Text() == b.Get("name").Text() })
}

func javaLambda(w *walker, n *node) ref {
	scope, list := w.Enter(facts.FunctionScope, n), n.Get("parameters")
	parameters := list.Parts()
	if list.Is("identifier") {
		parameters = []*node{list}
	}
	for _, parameter := range parameters {
		w.Declare(javaParameter(w, parameter))
	}
	if body := n.Get("body"); !body.Is("block") {
		w.Return(w.Visit(body))
	}
	return w.ScopeValue(scope)
}

func javaVariables(w *walker, n *node) ref {
	declared, marks := w.Visit(n.Get("type")), javaMarks(w, n)
	for _, declarator := range n.All("declarator") {
		name := declarator.Get("name")
		variable := facts.Decl{Space: facts.Values, Type: javaArray(w, declared, declarator), Value: w.Visit(declarator.Get("value")), Marks: marks}
		if n.Is("local_variable_declaration") && !n.Parent.Is("program") {
			variable.From = name.Span().Start
		} else {
			variable.Flags = classFlags(w, n) | facts.Sealed
		}
		if words.Among(name.Text(), "serialVersionUID serialPersistentFields") {
			variable.Flags |= facts.Implicit
		}
		// Lombok makes accessors from a field's name, and its marks may stand on the class.
		if !n.Is("local_variable_declaration") {
			variable.Marks = append(slices.Clip(marks), slices.DeleteFunc(javaMarks(w, n.Parent.Up()), func(mark ref) bool {
				return !words.Among(w.NameOf(mark), "Data Getter Setter Value Builder SuperBuilder With Entity Embeddable")
			})...)
		}
		w.Declare(name, variable)
	}
	return 0
}

func javaEnumConstant(w *walker, n *node) ref {
	enum := w.Self()
	w.Declare(n.Get("name"), facts.Decl{Space: facts.Values, Flags: facts.Static, Type: enum, Marks: javaMarks(w, n)})
	w.Call(w.SelfType(), w.VisitAll(n.Get("arguments").Parts())...)
	if body := n.Get("body"); body != nil {
		w.Enter(facts.TypeScope, body)
		w.Inherit(enum)
	}
	return 0
}

func javaLocal(w *walker, n *node) ref {
	name := n.Get("name")
	if name == nil {
		return w.Rest(n)
	}
	w.Declare(name, facts.Decl{Space: facts.Values, From: name.Span().Start, Type: w.Visit(n.Get("type catch_type")), Value: w.Visit(n.Get("value"))})
	return 0
}

// javaTry keeps the resources from the handlers.
func javaTry(w *walker, n *node) ref {
	w.VisitAll(n.All("catch_clause finally_clause"))
	return grammar.Block(w, n)
}

func javaForEach(w *walker, n *node) ref {
	each := w.Each(w.Visit(n.Get("value")))
	w.Enter(facts.BlockScope, n)
	w.Declare(n.Get("name"), facts.Decl{Space: facts.Values, Type: javaArray(w, w.Visit(n.Get("type")), n), Value: each})
	return 0
}

// javaIf lets a pattern's variable outlive the statement only where the test is negated.
func javaIf(w *walker, n *node) ref {
	if condition := n.Get("condition").Text(); strings.Contains(condition, "instanceof") && !strings.Contains(condition, "!(") {
		w.Visit(n.Get("alternative"))
		w.Enter(facts.BlockScope, n)
	}
	return 0
}

func javaPattern(w *walker, n *node) ref {
	name, class := n.Get("name"), n.Get("right")
	if w.Visit(n.Get("left")); !n.Is("instanceof_expression") {
		name, class = n.Last("identifier"), n.First()
	}
	w.Declare(name, facts.Decl{Space: facts.Values, From: name.Span().Start, Type: w.Visit(class)})
	return w.Builtin("")
}

// javaSwitch looks a label up among the members of its subject first, as those of an enum need.
func javaSwitch(w *walker, n *node) ref {
	subject := w.Visit(n.Get("condition"))
	w.Enter(facts.BlockScope, n.Get("condition"))
	w.Open(subject, facts.Inside)
	w.VisitAll(n.All("body/switch_rule switch_block_statement_group/switch_label/identifier"))
	w.Leave()
	w.Enter(facts.BlockScope, n.Get("body"))
	return 0
}
