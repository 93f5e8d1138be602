package lang

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

var swiftNames = grammar.Names{
	Identifiers: "simple_identifier type_identifier",
	Rules: map[string]grammar.Visit{
		"simple_identifier": swiftIdentifier,
		"type_identifier":   nameIn(facts.Types, facts.AsType),
		"user_type":         dottedType,
		"function_type":     swiftFunctionType,
		"self_expression":   grammar.Self,
		"super_expression":  grammar.Super,
		"line_string_literal multi_line_string_literal": grammar.Literal("String"),
		"integer_literal boolean_literal real_literal":  grammar.Literal(""),
		"optional_type opaque_type existential_type metatype type_annotation inheritance_specifier try_expression await_expression " +
			"interpolated_expression directly_assignable_expression statements key_path_expression": grammar.Last,
		"postfix_expression":                     grammar.Through("target"),
		"ternary_expression":                     grammar.Either("if_true if_false"),
		"nil_coalescing_expression":              grammar.Either("value if_nil"),
		"protocol_composition_type":              grammar.Either("user_type"),
		"as_expression":                          castTo("name"),
		"array_type array_literal":               func(w *walker, n *node) ref { return w.List("Array", w.VisitAll(n.Parts())...) },
		"dictionary_type":                        func(w *walker, n *node) ref { return w.Generic(w.Builtin("Dictionary"), w.VisitAll(n.Parts())...) },
		"tuple_type tuple_expression":            swiftTuple,
		"tuple_type_item":                        swiftTuple,
		"navigation_expression":                  swiftMember,
		"prefix_expression":                      swiftPrefix,
		"equality_expression":                    swiftEquality,
		"call_expression constructor_expression": swiftCall,
		"assignment":                             swiftAssignment,
		"control_transfer_statement":             swiftJump,
		"lambda_literal":                         swiftClosure,
		"attribute":                              swiftAttribute,
		"import_declaration":                     grammar.Skipped,
		"class_declaration protocol_declaration": swiftClass,
		"function_declaration protocol_function_declaration init_declaration subscript_declaration deinit_declaration": swiftFunction,
		"property_declaration protocol_property_declaration":                                                           swiftPropertyNames,
		"typealias_declaration associatedtype_declaration":                                                             swiftAlias,
		"enum_entry": swiftCase,
		"computed_getter computed_setter willset_clause didset_clause": swiftAccessor,
		"if_statement guard_statement while_statement":                 swiftConditions,
		"for_statement":                       swiftFor,
		"switch_statement":                    swiftSwitch,
		"catch_block":                         swiftCatch,
		"do_statement repeat_while_statement": grammar.Block,
	},
}

// swiftIdentifier knows that $total and _total are the projection and the storage of a wrapped property.
func swiftIdentifier(w *walker, n *node) ref {
	if w.Claim(n); n.Text() == "Self" {
		return w.SelfType()
	}
	return swiftSpelled(w, w.InSpace(anyTerm|facts.Types, w.Name(bare(n))))
}

func swiftSpelled(w *walker, use ref) ref {
	name := w.NameOf(use)
	if len(name) > 1 && (name[0] == '$' && (name[1] < '0' || name[1] > '9') || name[0] == '_' && w.Visible(name) == 0 && w.Binding(w.Visible(name[1:])).Marks != 0) {
		return w.Means(name[1:], use)
	}
	return use
}

func swiftFunctionType(w *walker, n *node) ref {
	parts := n.Parts()
	return functionType(w, n, w.Visit(parts[len(parts)-1]), w.VisitAll(n.Get("params").Parts()))
}

// swiftTuple passes over labels. One part in parentheses is itself.
func swiftTuple(w *walker, n *node) ref {
	var items []ref
	for _, part := range n.Parts() {
		if part.Next().Is("':'") {
			w.Claim(part)
		} else if !part.Is("parameter_modifiers wildcard_pattern") {
			items = append(items, w.Visit(part))
		}
	}
	if len(items) == 1 {
		return items[0]
	}
	return w.Tuple(items...)
}

func swiftMember(w *walker, n *node) ref {
	of, name := w.Visit(n.First()), n.Get("navigation_suffix/simple_identifier")
	if name.Text() == "self" || name.Text() == "init" {
		w.Claim(name)
		return of
	}
	return swiftSpelled(w, memberBare(w, of, name))
}

// swiftPrefix reads .red as a member of the type that its place expects, and gives that type.
func swiftPrefix(w *walker, n *node) ref {
	target := n.Get("target")
	if n.Get("operation").Text() != "." {
		w.Rest(n)
		return 0
	}
	expected := expectedType(w)
	var root func(w *walker, n *node) ref
	root = func(w *walker, n *node) ref {
		if n.Is("simple_identifier") {
			return memberBare(w, expected, n)
		}
		w.VisitWith(n.First(), root)
		if n.Is("call_expression") {
			return swiftCall(w, n)
		}
		return swiftMember(w, n)
	}
	w.VisitWith(target, root)
	return expected
}

func swiftEquality(w *walker, n *node) ref {
	w.Expect(w.Visit(n.Get("rhs")), w.Visit(n.Get("lhs")))
	return w.Builtin("")
}

func swiftCall(w *walker, n *node) ref {
	callee, suffix := w.Visit(n.First()), n.Get("call_suffix constructor_suffix")
	list, dotted := suffix.Get("value_arguments"), ref(0)
	if n.First().Is("prefix_expression") && callee != 0 {
		dotted, callee = callee, w.Visit(n.First().Get("target"))
	}
	if list.Get("'['") != nil {
		callee = w.ImpliedMember(callee, swiftSubscript)
	}
	keyed := callee
	if w.NameOf(callee) == "init" {
		keyed = w.Expr(callee).Of
	}
	var arguments []ref
	for _, argument := range list.Parts() {
		value := w.Visit(argument.Get("value"))
		for _, label := range argument.All("value_argument_label/simple_identifier") {
			w.Claim(label)
			// A struct's own initialiser takes its properties.
			if w.Key(keyed, bare(label)); startsInUpperCase(w.NameOf(keyed)) && strings.HasPrefix(argument.Get("value").Text(), ".") {
				w.Expect(value, w.ImpliedMember(keyed, label.Text()))
			}
		}
		arguments = append(arguments, value)
	}
	for _, part := range suffix.Parts() {
		if part.Is("simple_identifier") {
			w.Claim(part)
		} else if part.Is("lambda_literal") {
			arguments = append(arguments, w.Visit(part))
		}
	}
	if call := w.Call(callee, arguments...); dotted == 0 {
		return call
	}
	return dotted
}

// swiftSubscript is the name that facts give to a subscript. No file holds it, so none is searched for one.
const swiftSubscript = "subscript[]"

func swiftAssignment(w *walker, n *node) ref {
	w.Assign(w.Visit(n.Get("target")), w.Visit(n.Get("result")))
	return 0
}

func swiftJump(w *walker, n *node) ref {
	if value := w.Visit(n.Get("result")); n.Get("'return'") != nil && n.Get("result") != nil {
		w.Return(value)
	}
	return w.Null()
}

// swiftBody reads statements, of which a lone one is the result.
func swiftBody(w *walker, statements *node) {
	if value := w.Visit(statements); len(statements.Parts()) == 1 && !strings.HasSuffix(statements.First().Type, "_statement") {
		w.Return(value)
	}
}

func swiftClosure(w *walker, n *node) ref {
	var captured []facts.Decl
	captures := n.All("captures/capture_list_item")
	for _, capture := range captures {
		captured = append(captured, facts.Decl{Space: anyTerm, Value: w.Visit(capture.Get("value"))})
	}
	closure := w.ScopeValue(w.Enter(facts.FunctionScope, n))
	for i, capture := range captures {
		if capture.Get("value") != nil {
			declareBare(w, capture.Get("name"), captured[i])
		} else {
			w.Visit(capture.Get("name"))
		}
	}
	parameters := n.All("type/lambda_function_type_parameters/lambda_parameter")
	for _, parameter := range parameters {
		declared := facts.Decl{Kind: facts.Parameter, Space: anyTerm, Type: w.Visit(parameter.Get("':'").Next())}
		declareBare(w, parameter.Last("simple_identifier"), declared)
	}
	for _, name := range []string{"$0", "$1"} {
		if len(parameters) == 0 && strings.Contains(n.Text(), "$") {
			w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Name: name})
		}
	}
	swiftBody(w, n.Get("statements"))
	return closure
}

func swiftAttribute(w *walker, n *node) ref {
	for _, label := range n.All("simple_identifier") {
		if label.Next().Is("':'") {
			w.Claim(label)
		}
	}
	w.Rest(n)
	return w.Visit(n.First())
}

func swiftDecl(w *walker, n *node, kind facts.Kind, space facts.Space) facts.Decl {
	// A static member may be one that a protocol asks for.
	d := facts.Decl{Kind: kind, Space: space, Flags: classFlags(w, n) &^ facts.Static, Marks: w.VisitAll(n.All("modifiers/attribute"))}
	if hasModifier(n, "fileprivate") && !isInFunction(w) {
		d.Flags |= facts.Private | facts.Sealed
	}
	return d
}

func swiftTypeParameters(w *walker, n *node) {
	for _, parameter := range n.All("type_parameters/type_parameter") {
		name, bounds := parameter.First(), parameter.All("name")
		for _, constraint := range n.All("type_constraints/type_constraint/inheritance_constraint") {
			if constraint.First().Text() == name.Text() {
				bounds = append(bounds, constraint.Get("name"))
			}
		}
		w.Declare(name, facts.Decl{Kind: facts.TypeParameter, Space: facts.Types, Type: w.Union(w.VisitAll(bounds)...)})
	}
}

func swiftClass(w *walker, n *node) ref {
	class, name, bases := swiftDecl(w, n, facts.Type, facts.Types), n.Get("name"), n.All("inheritance_specifier")
	if class.Flags |= facts.Static; n.Is("protocol_declaration") {
		class.Kind = facts.Interface
	}
	for _, base := range bases {
		w.Visit(base.Get("user_type/type_identifier"))
	}
	if n.Get("declaration_kind").Text() == "extension" {
		w.EnterExtension(w.Visit(name), n)
	} else {
		w.EnterBody(declareBare(w, name, class), facts.TypeScope, n)
	}
	swiftTypeParameters(w, n)
	w.Inherit(w.VisitAll(bases)...)
	return 0
}

func swiftFunction(w *walker, n *node) ref {
	function, name := swiftDecl(w, n, facts.Function, anyTerm), n.Get("simple_identifier")
	switch {
	case n.Is("init_declaration"):
		function.Kind, function.Name = facts.Constructor, "init"
	case n.Is("subscript_declaration"):
		function.Name = swiftSubscript
	case words.Among(name.Text(), "main callAsFunction"):
		function.Flags |= facts.Implicit
	}
	w.EnterBody(declareBare(w, name, function), facts.FunctionScope, n)
	swiftTypeParameters(w, n)
	result := n.Get("'->'").Next()
	for result.Is("type_modifiers") {
		result = result.Next()
	}
	w.SetResult(w.Visit(result))
	for _, part := range n.All("parameter") {
		parts, label, name := part.Parts(), part.Get("simple_identifier"), part.Last("simple_identifier")
		parameter := facts.Decl{Kind: facts.Parameter, Space: anyTerm, Type: w.Visit(parts[len(parts)-1])}
		if equals := part.Next(); equals.Is("'='") {
			parameter.Flags, parameter.Value = facts.Optional, w.Visit(equals.Next())
		}
		if part.Get("'...'") != nil {
			parameter.Flags, parameter.Type = facts.Variadic, w.List("Array", parameter.Type)
		}
		// A call names a parameter by its label, and the body by its own name.
		if label != name {
			declareBare(w, name, facts.Decl{Space: anyTerm, Type: parameter.Type})
			parameter.Space = facts.Labels
		}
		declareBare(w, label, parameter)
	}
	swiftBody(w, n.Get("function_body computed_property/statements"))
	return 0
}

func swiftPropertyNames(w *walker, n *node) ref {
	property := swiftDecl(w, n, facts.Variable, anyTerm)
	for _, pattern := range n.All("pattern") {
		one, next := property, pattern.Next()
		if next.Is("type_annotation") {
			one.Type, next = w.Visit(next), next.Next()
		}
		if next.Is("'='") {
			one.Value, next = w.Visit(next.Next()), next.Next().Next()
		}
		if isInFunction(w) {
			one.From = n.Span().End
		}
		if !next.Is("computed_property") {
			swiftPattern(w, pattern, one, true)
			continue
		}
		one.Kind = facts.Property
		w.EnterBody(declareBare(w, pattern.Get("simple_identifier"), one), facts.FunctionScope, next)
		w.SetResult(one.Type)
		swiftBody(w, next.Get("statements"))
		w.Visit(next)
		w.Leave()
	}
	return 0
}

func swiftAccessor(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	declareBare(w, n.Get("simple_identifier"), facts.Decl{Space: anyTerm})
	swiftBody(w, n.Get("statements"))
	return 0
}

func swiftAlias(w *walker, n *node) ref {
	id := declareBare(w, n.Get("type_identifier"), swiftDecl(w, n, facts.Alias, facts.Types))
	w.EnterBody(id, facts.BlockScope, n)
	swiftTypeParameters(w, n)
	aliased := w.Visit(n.Get("'=' ':'").Next())
	w.Binding(id).Value = aliased
	return 0
}

func swiftCase(w *walker, n *node) ref {
	for _, name := range n.All("simple_identifier") {
		payload, d := name.Next(), facts.Decl{Space: anyTerm, Type: w.Self()}
		if !payload.Is("enum_type_parameters") {
			declareBare(w, name, d)
			continue
		}
		d.Kind = facts.Function
		w.EnterBody(declareBare(w, name, d), facts.FunctionScope, payload)
		w.SetResult(d.Type)
		for _, class := range payload.All("name") {
			var label *node
			if class.Previous().Is("':'") {
				label = class.Previous().Previous()
			}
			declareBare(w, label, facts.Decl{Kind: facts.Parameter, Space: facts.Labels, Type: w.Visit(class)})
		}
		w.Leave()
	}
	return 0
}

// swiftPattern reads a pattern, whose names are bound if it or one around it says let or var.
func swiftPattern(w *walker, n *node, variable facts.Decl, binds bool) {
	w.VisitWith(n, func(w *walker, n *node) ref {
		swiftPatternParts(w, n.Children(), variable, binds)
		return 0
	})
}

func swiftPatternParts(w *walker, parts []*node, variable facts.Decl, binds bool) {
	var owner, made ref
	variable.Space = anyTerm
	if at := slices.IndexFunc(parts, func(part *node) bool { return part.Is("'as'") }); at >= 0 {
		variable.Type = w.Visit(parts[at].Next())
	}
	inParentheses, position := false, 0
	for _, part := range parts {
		switch {
		case part.Is("value_binding_pattern"):
			binds = true
		case part.Is("'('"):
			inParentheses = true
		case part.Is("simple_identifier") && inParentheses && part.Next().Is("':'"):
			w.Claim(part)
		case part.Is("simple_identifier") && part.Previous().Is("'.'"):
			if owner == 0 {
				owner = variable.Value
			}
			made = w.Result(memberBare(w, owner, part))
		case part.Is("simple_identifier") && (binds || part.Field == "bound_identifier") && !part.Next().Is("'.'"):
			declareBare(w, part, variable)
		case part.Is("pattern") && inParentheses:
			item := facts.Decl{From: variable.From, Flags: variable.Flags, Value: w.Item(variable.Value, position)}
			if made != 0 {
				item.Value = w.Parameter(made, position)
			}
			swiftPattern(w, part, item, binds)
			position++
		case part.Is("pattern"):
			swiftPattern(w, part, variable, binds)
		default:
			if value := w.Visit(part); value != 0 {
				owner = value
				w.Expect(value, variable.Value)
			}
		}
	}
}

// swiftConditions reads those of if, while and guard, whose parts are all children of the statement.
func swiftConditions(w *walker, n *node) ref {
	if !n.Is("guard_statement") {
		for after := n.Get("else").Next(); after != nil; after = after.Next() {
			w.Enter(facts.BlockScope, after)
			w.Visit(after)
			w.Leave()
		}
		w.Enter(facts.BlockScope, n)
	}
	var clause []*node
	depth := 0
	for _, part := range n.Children()[1:] {
		switch {
		case part.Is("'('"):
			depth++
		case part.Is("')'"):
			depth--
		case part.Is("'{' else") || part.Is("','") && depth == 0:
			if swiftCondition(w, clause); !part.Is("','") {
				return 0
			}
			clause = nil
			continue
		}
		clause = append(clause, part)
	}
	return 0
}

// swiftCondition takes "if let total" for a use, so that the names inside stay those of the variable outside.
func swiftCondition(w *walker, clause []*node) {
	equals := slices.IndexFunc(clause, func(part *node) bool { return part.Is("'='") })
	if equals < 0 || equals+1 == len(clause) || clause[equals-1].Text() == "self" {
		w.VisitAll(clause)
		return
	}
	variable := facts.Decl{Value: w.Visit(clause[equals+1]), From: clause[len(clause)-1].Span().End}
	if clause[equals-1].Is("type_annotation") {
		variable.Type = w.Visit(clause[equals-1])
	}
	swiftPatternParts(w, clause[:equals], variable, false)
}

func swiftFor(w *walker, n *node) ref {
	each := w.Each(w.Visit(n.Get("collection")))
	w.Enter(facts.BlockScope, n)
	swiftPattern(w, n.Get("item"), facts.Decl{Value: each}, true)
	return 0
}

func swiftSwitch(w *walker, n *node) ref {
	subject := w.Visit(n.Get("expr"))
	for _, entry := range n.All("switch_entry") {
		w.Enter(facts.BlockScope, entry)
		for _, pattern := range entry.All("switch_pattern/pattern") {
			swiftPattern(w, pattern, facts.Decl{Value: subject}, false)
		}
		w.Visit(entry)
		w.Leave()
	}
	return 0
}

func swiftCatch(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	if swiftPattern(w, n.Get("error"), facts.Decl{}, false); n.Get("error") == nil {
		w.Declare(facts.Span{}, facts.Decl{Name: "error", Space: anyTerm})
	}
	return 0
}
