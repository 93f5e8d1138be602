package lang

import (
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

// A type may have a field and a method of one name, and only a method is called after a dot.
const (
	rustFields  = facts.Tags
	rustMethods = facts.Functions
)

var rustNames = grammar.Names{
	Identifiers: "identifier type_identifier field_identifier shorthand_field_identifier",
	Rules: map[string]grammar.Visit{
		"identifier scoped_identifier":           rustValuePath,
		"type_identifier scoped_type_identifier": rustTypePath,
		"self":                                   grammar.Self,
		"lifetime label":                         grammar.Ignored,
		"attribute":                              rustAttribute,
		"use_declaration":                        func(w *walker, n *node) ref { return rustUseNames(w, 0, n.Get("argument")) },
		"extern_crate_declaration":               rustExternCrate,
		"mod_item":                               rustMod,
		"struct_item union_item enum_item":       rustStruct,
		"trait_item":                             rustTrait,
		"impl_item":                              rustImplNames,
		"type_item associated_type":              rustAlias,
		"const_item static_item":                 rustConstant,
		"function_item function_signature_item":  rustFunction,
		"macro_definition":                       rustMacroDefinition,
		"macro_invocation":                       rustMacroCall,
		"token_tree":                             rustTokens,

		"generic_type generic_type_with_turbofish generic_function": rustGeneric,
		"reference_type pointer_type":                               grammar.Through("type"),
		"dynamic_type abstract_type":                                grammar.Through("trait"),
		"higher_ranked_trait_bound bracketed_type":                  grammar.Last,
		"qualified_type":                                            grammar.Through("alias"),
		"bounded_type":                                              func(w *walker, n *node) ref { return append(rustBounds(w, n), 0)[0] },
		"type_binding":                                              rustTypeBinding,
		"function_type":                                             rustFunctionType,
		"primitive_type":                                            func(w *walker, n *node) ref { return w.Builtin(n.Text()) },
		"tuple_type tuple_expression":                               func(w *walker, n *node) ref { return w.Tuple(w.VisitAll(n.Parts())...) },
		"array_type array_expression":                               rustArray,

		"block":                               rustBlock,
		"expression_statement":                rustStatement,
		"let_declaration let_condition":       rustLet,
		"if_expression while_expression":      rustIf,
		"match_expression":                    rustMatch,
		"for_expression":                      rustFor,
		"closure_expression":                  rustClosure,
		"call_expression":                     rustCall,
		"field_expression":                    rustField,
		"struct_expression":                   rustStructLiteral,
		"index_expression":                    rustIndex,
		"assignment_expression":               rustAssignment,
		"compound_assignment_expr":            rustAssignment,
		"try_expression":                      func(w *walker, n *node) ref { return w.Each(w.Rest(n)) },
		"type_cast_expression":                func(w *walker, n *node) ref { return w.Instance(w.Rest(n)) },
		"range_expression":                    func(w *walker, n *node) ref { return w.List("Iterator", w.Rest(n)) },
		"string_literal raw_string_literal":   grammar.Literal("str"),
		"char_literal":                        grammar.Literal("char"),
		"integer_literal float_literal":       grammar.Literal(""),
		"boolean_literal":                     grammar.Literal("bool"),
		"return_expression break_expression":  rustJump,
		"continue_expression unit_expression": rustJump,
		"parenthesized_expression reference_expression unary_expression await_expression unsafe_block async_block else_clause": grammar.Last,
	},
}

func rustValuePath(w *walker, n *node) ref { return rustPath(w, n, facts.Values) }

func rustTypePath(w *walker, n *node) ref {
	named := w.As(facts.AsType, rustPath(w, n, facts.Types))
	// A type parameter that is bound to be a closure or an iterator passes for one.
	if parameter := w.Binding(w.Visible(n.Text())); parameter.Kind == facts.TypeParameter {
		if w.Expr(parameter.Type).Op == facts.OpScope || words.Among(w.NameOf(w.Head(parameter.Type)), "Iterator IntoIterator") {
			return parameter.Type
		}
	}
	return named
}

// rustPath reads a::b::c, whose last name lies in some namespaces.
func rustPath(w *walker, n *node, space facts.Space) ref {
	if n == nil {
		return 0
	}
	if n.Is("scoped_identifier scoped_type_identifier") {
		path, name := n.Get("path"), n.Last("name")
		if path == nil {
			w.Claim(name)
			return w.Module(name.Text())
		}
		return rustSegment(w, w.VisitWith(path, rustQualifier), name, space)
	}
	if !n.Is("identifier type_identifier self super crate") {
		return 0
	}
	w.Claim(n)
	switch text := rustWritten(w, n); {
	case text == "Self":
		return w.SelfType()
	case text == "self":
		return rustEnclosingModule(w, 0)
	case text == "super":
		return rustEnclosingModule(w, 1)
	case text == "crate", text == "$crate":
		return w.Module("crate")
	case text == "_", strings.HasPrefix(text, "$"):
		return 0
	case space == facts.Types && words.Among(text, "std core alloc") && n.Next().Is("'::'"):
		return w.Module("std")
	}
	return w.InSpace(space, w.Name(n))
}

// rustWritten is a node's text in the file, which differs inside a macro's definition.
func rustWritten(w *walker, n *node) string { return string(w.Text[n.Span().Start:n.Span().End]) }

func rustQualifier(w *walker, n *node) ref {
	switch {
	case n.Is("generic_type generic_type_with_turbofish"):
		return rustGeneric(w, n)
	case n.Is("bracketed_type"):
		return w.Rest(n)
	}
	return rustPath(w, n, facts.Types)
}

func rustSegment(w *walker, of ref, name *node, space facts.Space) ref {
	switch {
	case name.Is("super"):
		if module := w.Expr(of); module.Op == facts.OpModule {
			return w.Module(w.NameOf(of) + "::super")
		}
		return rustEnclosingModule(w, 2)
	case strings.HasPrefix(rustWritten(w, name), "$"):
		w.Claim(name)
		return 0
	}
	return w.InSpace(space, w.Member(of, name))
}

// rustEnclosingModule goes out through the modules that are written in the file, and then through those around it.
func rustEnclosingModule(w *walker, levels int) ref {
	for scope := w.Current; scope > facts.FileScope; scope = w.Scope(scope).Parent {
		if w.Scope(scope).Kind == facts.ModuleScope {
			if levels--; levels < 0 {
				return w.ScopeValue(scope)
			}
		}
	}
	return w.Module("self" + strings.Repeat("::super", levels))
}

// rustUseNames reads a tree of imports. None is private, as a module's children see all of its names.
func rustUseNames(w *walker, prefix ref, n *node) ref {
	const anyItem = facts.Values | facts.Types | facts.Macros
	var follow func(n *node, space facts.Space) ref
	follow = func(n *node, space facts.Space) ref {
		switch {
		case n == nil, n.Is("self") && prefix != 0:
			return prefix
		case n.Is("scoped_identifier") && n.Get("path") != nil:
			return rustSegment(w, follow(n.Get("path"), facts.Types), n.Last("name"), space)
		case prefix != 0:
			return rustSegment(w, prefix, n, space)
		}
		return rustPath(w, n, space)
	}
	switch {
	case n.Is("use_list"):
		for _, item := range n.Parts() {
			rustUseNames(w, prefix, item)
		}
	case n.Is("scoped_use_list"):
		rustUseNames(w, follow(n.Get("path"), facts.Types), n.Get("list"))
	case n.Is("use_wildcard"):
		w.Open(w.As(facts.Imported, follow(n.First(), facts.Types)), facts.Through)
	case n.Is("use_as_clause"):
		w.Declare(n.Get("alias"), facts.Decl{Kind: facts.Import, Flags: rustReach(w, n), Value: w.As(facts.Imported, follow(n.Get("path"), anyItem))})
	case n.Is("self"):
		name := w.NameOf(prefix)
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Import, Flags: rustReach(w, n), Space: facts.Types, Name: name[strings.LastIndexByte(name, ':')+1:], Value: w.As(facts.Imported, prefix)})
	case n.Is("scoped_identifier"):
		w.Declare(n.Last("name"), facts.Decl{Kind: facts.Import, Flags: rustReach(w, n), Value: w.As(facts.Imported, follow(n, anyItem))})
	default:
		w.Declare(n, facts.Decl{Kind: facts.Import, Flags: rustReach(w, n), Value: w.As(facts.Imported, follow(n, anyItem))})
	}
	w.Skip(n)
	return 0
}

func rustExternCrate(w *walker, n *node) ref {
	w.Ignore(n)
	w.Declare(n.Last("name alias"), facts.Decl{Kind: facts.Import, Space: facts.Types, Value: w.Module(n.Get("name").Text())})
	return 0
}

func rustMod(w *walker, n *node) ref {
	name := n.Get("name")
	if n.Get("body") == nil {
		// Its name is that of its file, so it cannot change alone.
		w.Declare(name, facts.Decl{Kind: facts.Import, Space: facts.Types, Flags: facts.Implicit, Value: w.With(facts.Relative, w.Module(name.Text()))})
	} else {
		w.EnterBody(w.Declare(name, facts.Decl{Kind: facts.Object, Space: facts.Types}), facts.ModuleScope, n)
	}
	return 0
}

// rustMarks gives the attributes before an item, and the traits that they derive.
func rustMarks(w *walker, n *node) (marks []ref) {
	for n = n.Previous(); n.Is("attribute_item line_comment block_comment"); n = n.Previous() {
		if mark := w.Visit(n.Get("attribute")); w.Expr(mark).Op == facts.OpTuple {
			marks = append(marks, w.Refs(mark)...)
		} else if mark != 0 {
			marks = append(marks, mark)
		}
	}
	return marks
}

// rustItem describes an item. One in a block with no trait overrides nothing.
func rustItem(w *walker, n *node, kind facts.Kind, space facts.Space) facts.Decl {
	item := facts.Decl{Kind: kind, Space: space, Marks: rustMarks(w, n)}
	if scope := w.Scope(w.Current); scope.Kind == facts.ExtensionScope && scope.Bases == 0 {
		item.Flags = facts.Static
	}
	item.Flags |= rustReach(w, n)
	return item
}

// rustReach seals an item or an import that only its module and that one's children see.
func rustReach(w *walker, n *node) facts.Flags {
	for n != nil && !strings.HasSuffix(n.Type, "_item") && !n.Is("use_declaration") {
		n = n.Parent
	}
	if w.Current == facts.FileScope && n.Get("visibility_modifier") == nil {
		return facts.Sealed
	}
	return 0
}

// rustGenerics declares an item's type parameters in the current scope, with their bounds.
func rustGenerics(w *walker, n *node) {
	bounded := n.All("where_clause/where_predicate")
	for _, parameter := range n.Get("type_parameters").Parts() {
		if parameter.Is("optional_type_parameter") {
			parameter = parameter.Get("name")
		}
		if parameter.Is("constrained_type_parameter") {
			bounded, parameter = append(bounded, parameter), parameter.Get("left")
		}
		if parameter.Is("type_identifier") {
			w.Declare(parameter, facts.Decl{Kind: facts.TypeParameter, Space: facts.Types})
		} else if parameter.Is("const_parameter") {
			w.Declare(parameter.Get("name"), facts.Decl{Kind: facts.TypeParameter})
		}
	}
	for _, predicate := range bounded {
		bounds := rustBounds(w, predicate.Get("bounds"))
		if id := w.Visible(predicate.Get("left").Text()); w.Binding(id).Kind == facts.TypeParameter && len(bounds) > 0 {
			if earlier := w.Binding(id).Type; earlier != 0 {
				bounds = append(bounds, earlier)
			}
			all := w.Union(bounds...)
			w.Binding(id).Type = all
		}
	}
}

// rustBounds gives the traits in A + B, without those that have no methods.
func rustBounds(w *walker, n *node) []ref {
	return slices.DeleteFunc(w.VisitAll(n.Parts()), func(bound ref) bool {
		return bound == 0 || words.Among(w.NameOf(bound), "Send Sync Sized Unpin Copy UnwindSafe RefUnwindSafe")
	})
}

func rustStruct(w *walker, n *node) ref {
	item, body := rustItem(w, n, facts.Type, facts.Types), n.Get("body")
	if !body.Is("field_declaration_list enum_variant_list") {
		item.Space |= facts.Values
	}
	// What is serialized bears the names of the members, and not that of their type.
	own := item
	own.Marks = slices.DeleteFunc(slices.Clone(item.Marks), func(mark ref) bool { return words.Among(w.NameOf(mark), "Serialize Deserialize serde") })
	w.EnterBody(w.Declare(n.Get("name"), own), facts.TypeScope, n)
	rustGenerics(w, n)
	if rustFieldList(w, body, item.Marks); body.Is("ordered_field_declaration_list") {
		rustPositional(w, w.Declare(facts.Span{}, facts.Decl{Kind: facts.Constructor, Name: "()"}), body)
	}
	for _, variant := range body.All("enum_variant") {
		w.VisitWith(variant, func(w *walker, n *node) ref { return rustVariant(w, n, item.Marks) })
	}
	return 0
}

// rustFieldList gives fields the marks of their type too, as a derived trait may show their names.
func rustFieldList(w *walker, list *node, marks []ref) {
	for _, field := range list.All("field_declaration") {
		w.Declare(field.Get("name"), facts.Decl{Space: rustFields, Flags: facts.Static, Type: w.Visit(field.Get("type")), Marks: append(rustMarks(w, field), marks...)})
	}
	for i, field := range list.All("type") {
		w.Declare(facts.Span{}, facts.Decl{Name: "_" + strconv.Itoa(i), Space: rustFields, Type: w.Visit(field)})
	}
}

// rustPositional makes the function that builds a tuple struct or a variant.
func rustPositional(w *walker, id facts.BindingID, list *node) {
	types, self := w.VisitAll(list.All("type")), w.Self()
	w.EnterBody(id, facts.FunctionScope, list)
	w.SetResult(self)
	for _, declared := range types {
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Type: declared})
	}
	w.Leave()
}

func rustVariant(w *walker, n *node, marks []ref) ref {
	variant := facts.Decl{Space: facts.Values | facts.Types, Flags: facts.Static, Marks: append(rustMarks(w, n), marks...)}
	switch body := n.Get("body"); {
	case body == nil:
		variant.Type = w.Self()
		w.Declare(n.Get("name"), variant)
	case body.Is("ordered_field_declaration_list"):
		variant.Kind = facts.Function
		rustPositional(w, w.Declare(n.Get("name"), variant), body)
	default:
		w.VisitAll(body.All("field_declaration/type")) // in which Self is the enum
		variant.Kind = facts.Type
		w.EnterBody(w.Declare(n.Get("name"), variant), facts.TypeScope, n)
		rustFieldList(w, body, marks)
	}
	w.Visit(n.Get("value"))
	return 0
}

func rustTrait(w *walker, n *node) ref {
	w.EnterBody(w.Declare(n.Get("name"), rustItem(w, n, facts.Interface, facts.Types)), facts.TypeScope, n)
	rustGenerics(w, n)
	w.Inherit(rustBounds(w, n.Get("bounds"))...)
	return 0
}

func rustImplNames(w *walker, n *node) ref {
	scope := w.EnterExtension(0, n)
	rustGenerics(w, n)
	extended := w.Visit(n.Get("type"))
	if w.Scope(scope).Extends = extended; n.Get("trait") == nil {
		return 0
	}
	// A trait's own arguments are left out: those of From<T> say nothing of what a loop or an index gives.
	trait := w.Visit(n.Get("trait"))
	if w.Expr(trait).Op == facts.OpGeneric {
		trait = w.Expr(trait).Of
	}
	for _, item := range n.All("body/type_item") {
		if words.Among(w.NameOf(trait)+"::"+item.Get("name").Text(), "Iterator::Item IntoIterator::Item Index::Output Deref::Target") {
			trait = w.Generic(trait, w.Visit(item.Get("type")))
		}
	}
	w.Inherit(trait)
	return 0
}

func rustAlias(w *walker, n *node) ref {
	id := w.Declare(n.Get("name"), rustItem(w, n, facts.Alias, facts.Types))
	if n.Get("type_parameters") != nil {
		w.EnterBody(id, facts.BlockScope, n)
		rustGenerics(w, n)
	}
	// What a trait's associated type will be is unknown, whatever its bounds.
	value := w.Visit(n.Get("type"))
	w.Binding(id).Value = value
	return 0
}

func rustConstant(w *walker, n *node) ref {
	item := rustItem(w, n, facts.Variable, facts.Values)
	item.Type, item.Value = w.Visit(n.Get("type")), w.Visit(n.Get("value"))
	w.Declare(n.Get("name"), item)
	return 0
}

func rustFunction(w *walker, n *node) ref {
	item, parameters := rustItem(w, n, facts.Function, facts.Values), n.Get("parameters")
	isMethod := parameters.Get("self_parameter") != nil || parameters.Get("parameter/self") != nil
	if isMethod {
		item.Space |= rustMethods
	}
	if n.Get("name").Text() == "main" && w.Current == facts.FileScope || n.Up().Up().Is("foreign_mod_item") {
		item.Flags |= facts.Implicit
	}
	w.EnterBody(w.Declare(n.Get("name"), item), facts.FunctionScope, n)
	rustGenerics(w, n)
	if w.SetResult(w.Visit(n.Get("return_type"))); isMethod {
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Receiver, Name: "self", Value: w.Self()})
	}
	rustParameters(w, parameters)
	w.Return(w.Visit(n.Get("body")))
	return 0
}

func rustParameters(w *walker, list *node) {
	for _, n := range list.Children() {
		if n.Type[0] == '\'' && !n.Is("'_'") {
			continue
		}
		parameter, pattern := facts.Decl{Kind: facts.Parameter, Space: facts.Values}, n
		if n.Is("parameter") {
			parameter.Type, pattern = w.Visit(n.Get("type")), n.Get("pattern")
		}
		for pattern.Is("mut_pattern reference_pattern ref_pattern") {
			pattern = pattern.Parts()[len(pattern.Parts())-1]
		}
		switch {
		case n.Is("self_parameter attribute_item line_comment block_comment") || pattern.Is("self"):
		case n.Is("variadic_parameter"):
			w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Flags: facts.Variadic})
		case pattern.Is("identifier"):
			w.Declare(pattern, parameter)
		default:
			parameter.Name = "#" + strconv.Itoa(n.Span().Start)
			w.Declare(facts.Span{}, parameter)
			rustPattern(w, pattern, w.ImpliedName(parameter.Name), 0)
		}
	}
}

func rustClosure(w *walker, n *node) ref {
	scope := w.Enter(facts.FunctionScope, n)
	w.SetResult(w.Visit(n.Get("return_type")))
	rustParameters(w, n.Get("parameters"))
	w.Return(w.Visit(n.Get("body")))
	return w.ScopeValue(scope)
}

func rustFunctionType(w *walker, n *node) ref {
	w.Visit(n.Get("trait"))
	scope := w.Enter(facts.FunctionScope, n)
	w.SetResult(w.Visit(n.Get("return_type")))
	for _, parameter := range n.Get("parameters").Parts() {
		if parameter.Is("parameter") {
			w.Ignore(parameter.Get("pattern"))
			parameter = parameter.Get("type")
		}
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Type: w.Visit(parameter)})
	}
	return w.ScopeValue(scope)
}

func rustGeneric(w *walker, n *node) ref {
	of, arguments := w.VisitWith(n.First(), rustGenericHead), []ref(nil)
	for _, argument := range n.Get("type_arguments").Parts() {
		if argument.Is("type_binding") {
			w.As(facts.AsType, w.InSpace(facts.Types, w.Member(of, argument.Get("name"))))
		}
		// The tree cannot tell a constant from a type here.
		if value := w.Visit(argument); argument.Is("type_identifier") && w.Expr(value).Op == facts.OpName && argument.Text() == strings.ToUpper(argument.Text()) {
			arguments = append(arguments, w.InSpace(facts.Types|facts.Values, value))
		} else if !argument.Is("lifetime") {
			arguments = append(arguments, value)
		}
	}
	if len(arguments) == 0 {
		return of
	}
	return w.Generic(of, arguments...)
}

func rustGenericHead(w *walker, n *node) ref {
	switch {
	case n.Is("field_expression"):
		return rustField(w, n)
	case n.Parent.Is("generic_function"):
		return rustValuePath(w, n)
	}
	return rustTypePath(w, n)
}

func rustTypeBinding(w *walker, n *node) ref { return w.Visit(n.Get("type")) }

func rustArray(w *walker, n *node) ref {
	w.Rest(n)
	return w.List("Vec", w.Visit(n.First()))
}

func rustBlock(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	return w.Rest(n)
}

func rustStatement(w *walker, n *node) ref {
	if value := w.Rest(n); n.Get("';'") == nil {
		return value
	}
	return w.Null()
}

func rustJump(w *walker, n *node) ref {
	if value := w.Rest(n); n.Is("return_expression") && n.First() != nil {
		w.Return(value)
	}
	return w.Null()
}

func rustLet(w *walker, n *node) ref {
	declared, value := w.Visit(n.Get("type")), w.Visit(n.Get("value"))
	if w.Visit(n.Get("alternative")); declared != 0 {
		w.Expect(value, declared)
		value = w.Instance(declared)
	}
	rustPattern(w, n.Get("pattern"), value, n.Span().End)
	return 0
}

func rustIf(w *walker, n *node) ref {
	otherwise := w.Visit(n.Get("alternative"))
	w.Enter(facts.BlockScope, n)
	w.Visit(n.Get("condition"))
	return w.Union(w.Visit(n.Get("consequence body")), otherwise)
}

func rustFor(w *walker, n *node) ref {
	each := w.Each(w.Visit(n.Get("value")))
	w.Enter(facts.BlockScope, n)
	rustPattern(w, n.Get("pattern"), each, 0)
	return 0
}

func rustMatch(w *walker, n *node) ref {
	var results []ref
	value := w.Visit(n.Get("value"))
	for _, arm := range n.All("body/match_arm") {
		results = append(results, w.VisitWith(arm, func(w *walker, arm *node) ref {
			w.Enter(facts.BlockScope, arm)
			if pattern := arm.Get("pattern").First(); pattern != nil && pattern.Field != "condition" {
				rustPattern(w, pattern, value, 0)
			}
			return w.Visit(arm.Get("value"))
		}))
	}
	return w.Union(results...)
}

// rustPattern binds the names in a pattern to the parts of a value, from an offset on.
func rustPattern(w *walker, n *node, value ref, from int) {
	if n.Is("identifier") && !startsInUpperCase(n.Text()) {
		w.Declare(n, facts.Decl{Space: facts.Values, Value: value, From: from})
		return
	}
	if n == nil || !strings.HasSuffix(n.Type, "_pattern") || n.Is("range_pattern") {
		w.Visit(n)
		return
	}
	w.VisitWith(n, func(w *walker, n *node) ref {
		part := func(int) ref { return value }
		switch n.Type {
		case "struct_pattern":
			rustFieldPatterns(w, n, from)
			return 0
		case "tuple_pattern":
			part = func(i int) ref { return w.Item(value, i) }
		case "slice_pattern":
			part = func(int) ref { return w.Index(value) }
		case "tuple_struct_pattern":
			part = rustPayload(w, w.Visit(n.Get("type")), value)
		}
		position, isCounted := 0, true
		for _, child := range n.Children() {
			switch {
			case child.Is("','"):
				position++
			case child.Is("remaining_field_pattern"):
				isCounted = n.Is("slice_pattern")
			case child.Field == "type", child.Type[0] == '\'':
			case isCounted && (!n.Is("slice_pattern") || !child.Is("captured_pattern")):
				rustPattern(w, child, part(position), from)
			default:
				rustPattern(w, child, 0, from)
			}
		}
		return 0
	})
}

// rustPayload gives what a variant or a tuple struct holds at each position.
func rustPayload(w *walker, variant, value ref) func(int) ref {
	switch w.NameOf(variant) {
	case "Some", "Ok":
		return func(int) ref { return w.Each(value) }
	case "Err":
		return func(int) ref { return w.Index(value) }
	}
	call := w.With(facts.Spread, w.Call(variant))
	w.As(facts.AsType, variant)
	return func(i int) ref { return w.Parameter(call, i) }
}

func rustFieldPatterns(w *walker, n *node, from int) {
	owner := w.Instance(w.Visit(n.Get("type")))
	for _, field := range n.All("field_pattern") {
		name := field.Get("name")
		member := w.InSpace(rustFields, w.Member(owner, name))
		if pattern := field.Get("pattern"); pattern != nil {
			rustPattern(w, pattern, member, from)
			continue
		}
		local := w.Declare(name, facts.Decl{Space: facts.Values, Value: member, From: from})
		w.Rewrite(member, field, "", ": "+field.Text())
		w.Rewrite(w.Binding(local).Site, field, name.Text()+": "+strings.TrimSuffix(field.Text(), name.Text()), "")
	}
}

func rustStructLiteral(w *walker, n *node) ref {
	made := w.Instance(w.As(facts.Construct, w.Visit(n.Get("name"))))
	for _, field := range n.All("body/field_initializer shorthand_field_initializer") {
		name := field.Get("field identifier")
		if field.Is("field_initializer") {
			if value := w.Visit(field.Get("value")); name.Is("field_identifier") {
				w.Assign(w.InSpace(rustFields, w.Member(made, name)), value)
			}
			continue
		}
		local, member := w.Visit(name), w.InSpace(rustFields, w.Member(made, name))
		w.Assign(member, local)
		w.Rewrite(member, name, "", ": "+name.Text())
		w.Rewrite(local, name, name.Text()+": ", "")
	}
	return made
}

func rustField(w *walker, n *node) ref {
	of, name := w.Visit(n.Get("value")), n.Get("field")
	if position, err := strconv.Atoi(name.Text()); err == nil {
		return w.Item(of, position)
	}
	if n.Field == "function" {
		return w.InSpace(rustMethods, w.Member(of, name))
	}
	return w.InSpace(rustFields, w.Member(of, name))
}

func rustCall(w *walker, n *node) ref {
	arguments := slices.DeleteFunc(n.Get("arguments").Parts(), func(n *node) bool { return n.Is("attribute_item") })
	callee := w.Visit(n.Get("function"))
	call := w.Call(callee, w.VisitAll(arguments)...)
	// These are most often derived, so that nothing declares them.
	switch use := *w.Expr(callee); {
	case use.Op != facts.OpMember:
	case use.Space == rustMethods && words.Among(w.NameOf(callee), "clone to_owned"):
		return use.Of
	case use.Space == facts.Values && words.Among(w.NameOf(callee), "default from") && !words.Among(w.NameOf(use.Of), "Default From Box Rc Arc"):
		return w.Instance(use.Of)
	}
	return call
}

func rustIndex(w *walker, n *node) ref {
	if w.Rest(n); n.Get("range_expression") != nil {
		return w.Visit(n.First())
	}
	return w.Index(w.Visit(n.First()))
}

func rustAssignment(w *walker, n *node) ref {
	w.Assign(w.Visit(n.Get("left")), w.Visit(n.Get("right")))
	return w.Null()
}
