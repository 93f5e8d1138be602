package lang

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

var scalaNames = grammar.Names{
	Identifiers: "identifier type_identifier",
	Rules: map[string]grammar.Visit{
		"identifier":      scalaIdentifier,
		"type_identifier": nameIn(facts.Types, facts.AsType),
		"wildcard":        func(w *walker, _ *node) ref { return w.ImpliedName("_") },
		"null_literal":    grammar.Null,
		"string integer_literal boolean_literal floating_point_literal character_literal": grammar.Literal(""),
		"interpolated_string_expression":                                               grammar.Literal("String"),
		"parenthesized_expression interpolation lazy_parameter_type upper_bound guard": grammar.Last,
		"block indented_block":                                                         blockValue,
		"if_expression":                                                                grammar.Either("consequence alternative"),
		"compound_type":                                                                grammar.Either("base extra"),
		"ascription_expression":                                                        func(w *walker, n *node) ref { return w.Instance(w.Rest(n)) },
		"tuple_expression tuple_type":                                                  func(w *walker, n *node) ref { return w.Tuple(w.VisitAll(n.Parts())...) },
		"repeated_parameter_type":                                                      func(w *walker, n *node) ref { return w.List("Seq", w.Rest(n)) },
		"generic_type generic_function":                                                scalaGeneric,
		"function_type":                                                                scalaFunctionType,
		"field_expression stable_identifier stable_type_identifier projected_type": scalaMember,
		"call_expression":                       scalaCall,
		"annotation":                            scalaAnnotation,
		"instance_expression":                   scalaNew,
		"infix_expression postfix_expression":   scalaInfix,
		"assignment_expression":                 scalaAssignment,
		"return_expression":                     returnsPart,
		"lambda_expression":                     scalaLambda,
		"case_block indented_cases":             scalaCases,
		"match_expression":                      scalaMatch,
		"for_expression":                        scalaFor,
		"package_clause package_object":         scalaPackage,
		"import_declaration export_declaration": scalaImportNames,
		"class_definition object_definition trait_definition enum_definition full_enum_case": scalaClass,
		"function_definition function_declaration given_definition":                          scalaFunction,
		"val_definition var_definition val_declaration var_declaration simple_enum_case":     scalaValue,
		"type_definition":      scalaAlias,
		"extension_definition": scalaExtension,
		"self_type":            scalaSelfType,
	},
}

func scalaIdentifier(w *walker, n *node) ref {
	switch w.Claim(n); n.Text() {
	case "this":
		return w.Self()
	case "super":
		return w.Super()
	}
	// A class of Java's or Kotlin's is a term too.
	return w.InSpace(anyTerm|facts.Types, w.Name(bare(n)))
}

func scalaMember(w *walker, n *node) ref {
	of, name := w.Visit(n.First()), n.Last("identifier type_identifier operator_identifier")
	switch {
	case name.Is("type_identifier"):
		return w.As(facts.AsType, w.InSpace(facts.Types, memberBare(w, of, name)))
	case name.Text() == "this" || name.Text() == "super":
		w.Claim(name)
		return w.Instance(of)
	}
	return memberBare(w, of, name)
}

func scalaGeneric(w *walker, n *node) ref {
	of, arguments := w.Visit(n.First()), w.VisitAll(n.Get("type_arguments").Parts())
	if w.NameOf(of) == "asInstanceOf" && len(arguments) == 1 {
		return w.Instance(arguments[0])
	}
	return w.Generic(of, arguments...)
}

func scalaFunctionType(w *walker, n *node) ref {
	return functionType(w, n, w.Visit(n.Get("return_type")), w.VisitAll(n.Get("parameter_types").Parts()))
}

func scalaArguments(w *walker, callee ref, list *node) (values []ref) {
	if !list.Is("arguments") {
		if parts := list.Parts(); len(parts) == 1 && list.Is("block") {
			return []ref{scalaArgument(w, parts[0])}
		}
		return []ref{w.Visit(list)}
	}
	for _, argument := range list.Parts() {
		if name := argument.Get("left"); argument.Is("assignment_expression") && name.Is("identifier") {
			w.Claim(name)
			values = append(values, w.Key(callee, bare(name)))
			scalaArgument(w, argument.Get("right"))
		} else {
			values = append(values, scalaArgument(w, argument))
		}
	}
	return values
}

// scalaArgument makes a function of one such as _.total.
func scalaArgument(w *walker, n *node) ref {
	if text := n.Text(); !strings.HasPrefix(text, "_.") && !strings.HasPrefix(text, "!_.") {
		return w.Visit(n)
	}
	lambda := w.ScopeValue(w.Enter(facts.FunctionScope, n))
	w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Name: "_"})
	w.Return(w.Visit(n))
	w.Leave()
	return lambda
}

func scalaCall(w *walker, n *node) ref {
	callee := w.Visit(n.Get("function"))
	if n.Get("function").Text() == "this" {
		callee = w.SelfType()
	}
	return w.Call(callee, scalaArguments(w, callee, n.Last("arguments"))...)
}

func scalaAnnotation(w *walker, n *node) ref {
	class := w.Visit(n.Get("name"))
	for _, list := range n.All("arguments") {
		scalaArguments(w, class, list)
	}
	return class
}

func scalaNew(w *walker, n *node) ref {
	first, body := n.First(), n.Get("template_body")
	var class, made ref
	if first != body {
		class = w.Visit(first)
		made = w.New(class, scalaArguments(w, class, n.Get("arguments"))[:len(n.Get("arguments").Parts())]...)
	}
	if body == nil {
		return made
	}
	scope := w.Enter(facts.TypeScope, body)
	w.Inherit(class)
	return w.Instance(w.ScopeValue(scope))
}

func scalaInfix(w *walker, n *node) ref {
	parts := n.Parts()
	left, operator, right := w.Visit(parts[0]), parts[min(1, len(parts)-1)], n.Get("right")
	if operator.Text() == "with" {
		return scalaMixedIn(w, left, operator, right)
	}
	callee := memberBare(w, left, operator)
	switch {
	case right == nil:
		return callee
	case right.Is("tuple_expression"):
		return w.With(facts.Spread, w.Call(callee, w.Visit(right)))
	case right.Is("parenthesized_expression"):
		return w.Call(callee, scalaArgument(w, right.First()))
	}
	return w.Call(callee, scalaArguments(w, callee, right)...)
}

// scalaMixedIn reads new A(1) with B { … }, which the grammar takes for a call of "with".
func scalaMixedIn(w *walker, made ref, with, mixed *node) ref {
	w.Claim(with)
	var body *node
	if mixed.Is("call_expression") {
		mixed, body = mixed.Get("function"), mixed.Get("block")
	}
	base := w.Visit(mixed)
	scope := w.Enter(facts.TypeScope, with.Parent)
	w.Inherit(base)
	w.AddBase(made)
	w.VisitWith(body, grammar.Last)
	return w.Instance(w.ScopeValue(scope))
}

func scalaAssignment(w *walker, n *node) ref {
	w.Assign(w.Visit(n.Get("left")), w.Visit(n.Get("right")))
	return 0
}

func scalaLambda(w *walker, n *node) ref {
	lambda, list := w.ScopeValue(w.Enter(facts.FunctionScope, n)), n.Get("parameters")
	if list.Is("identifier") {
		declareBare(w, list, facts.Decl{Kind: facts.Parameter, Space: anyTerm})
	}
	for _, parameter := range list.All("binding") {
		declareBare(w, parameter.Get("name"), facts.Decl{Kind: facts.Parameter, Space: anyTerm, Type: w.Visit(parameter.Get("type"))})
	}
	w.Return(w.Rest(n))
	return lambda
}

// scalaCases reads some cases as a function of what they match.
func scalaCases(w *walker, n *node) ref {
	lambda := w.ScopeValue(w.Enter(facts.FunctionScope, n))
	w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Name: "case()"})
	w.Return(scalaClauses(w, n, w.ImpliedName("case()")))
	return lambda
}

func scalaMatch(w *walker, n *node) ref {
	subject := w.Visit(n.Get("value"))
	return w.VisitWith(n.Get("body"), func(w *walker, n *node) ref { return scalaClauses(w, n, subject) })
}

func scalaClauses(w *walker, n *node, subject ref) ref {
	var values []ref
	for _, clause := range n.All("case_clause") {
		values = append(values, w.VisitWith(clause, func(w *walker, clause *node) ref {
			w.Enter(facts.BlockScope, clause)
			scalaPattern(w, clause.Get("pattern"), facts.Decl{Value: subject})
			return w.Rest(clause)
		}))
	}
	return w.Union(values...)
}

// scalaPattern binds the names in lower case. Any other is a use.
func scalaPattern(w *walker, n *node, variable facts.Decl) {
	inner := variable
	inner.Type, inner.Value = 0, 0
	switch variable.Space = anyTerm; {
	case n.Is("identifier") && (!startsInUpperCase(n.Text()) && n.Text()[0] != '`' || n.Parent.Is("val_definition var_definition identifiers")):
		declareBare(w, n, variable)
	case n.Is("typed_pattern"):
		variable.Type = w.Visit(n.Get("type"))
		scalaPattern(w, n.Get("pattern"), variable)
	case n.Is("capture_pattern"):
		scalaPattern(w, n.Get("pattern"), variable)
		if class := n.Get("pattern/type"); class != nil {
			variable.Type = w.Visit(class)
		}
		declareBare(w, n.Get("name"), variable)
	case n.Is("case_class_pattern"):
		made := w.Result(w.InSpace(0, w.Visit(n.Get("type"))))
		for i, part := range n.Parts()[1:] {
			if inner.Value = w.Parameter(made, i); n.Get("type").Text() == "Some" {
				inner.Value = w.Each(variable.Value)
			}
			scalaPattern(w, part, inner)
		}
	case n.Is("tuple_pattern"):
		for i, part := range n.Parts() {
			inner.Value = w.Item(variable.Value, i)
			scalaPattern(w, part, inner)
		}
	case n.Is("identifiers alternative_pattern"):
		for _, part := range n.Parts() {
			scalaPattern(w, part, variable)
		}
	case n.Is("infix_pattern repeat_pattern"):
		for _, part := range n.All("left right pattern") {
			scalaPattern(w, part, inner)
		}
	case !n.Is("wildcard"):
		w.Visit(n)
	}
}

func scalaFor(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	for _, step := range n.All("enumerators/enumerator") {
		if mark := step.Get("'<-' '='"); mark != nil {
			value := w.Visit(mark.Next())
			if mark.Is("'<-'") {
				value = w.Each(value)
			}
			scalaPattern(w, step.First(), facts.Decl{Value: value, From: mark.Next().Span().End})
		}
	}
	w.Rest(n)
	return 0
}

func scalaPackage(w *walker, n *node) ref {
	name := n.Get("name")
	w.Claim(name)
	w.Skip(name)
	if n.Get("body") != nil {
		w.EnterNamespace(name.Text(), n)
		return 0
	}
	w.EnterNamespace(name.Text(), facts.Span{Start: n.Span().Start, End: len(w.Text)})
	w.Stay()
	return 0
}

func scalaImportNames(w *walker, n *node) ref {
	var path ref
	var last *node
	bring := func(name *node, value ref) {
		d := facts.Decl{Kind: facts.Import, Value: w.As(facts.Imported, value)}
		if n.Is("export_declaration") {
			d.Kind, d.Flags = facts.Variable, facts.Forwards
		}
		declareBare(w, name, d)
	}
	pick := func(selector *node) {
		switch last = nil; {
		case selector.Is("namespace_wildcard"):
			w.Open(path, facts.Inside)
		case selector.Is("identifier"):
			bring(selector, memberBare(w, path, selector))
		case selector.Get("name") != nil:
			bring(selector.Get("alias"), memberBare(w, path, selector.Get("name")))
		}
	}
	for _, part := range append(slices.Clone(n.Children()), nil) {
		switch {
		case part == nil || part.Is("','"):
			if last != nil {
				bring(last, path)
			}
			path, last = 0, nil
		case part.Is("identifier") && path == 0 && part.Text() == "_root_":
			w.Claim(part)
			path = w.Namespace("")
		case part.Is("identifier") && path == 0:
			path = w.Visit(part)
		case part.Is("identifier"):
			path, last = memberBare(w, path, part), part
		case part.Is("namespace_selectors"):
			for _, selector := range part.Parts() {
				pick(selector)
			}
		case part.Is("namespace_wildcard arrow_renamed_identifier as_renamed_identifier"):
			pick(part)
		}
	}
	return 0
}

func scalaDecl(w *walker, n *node, kind facts.Kind) facts.Decl {
	d := facts.Decl{Kind: kind, Space: anyTerm, Flags: classFlags(w, n), Marks: w.VisitAll(n.All("annotation"))}
	// The compiler picks such a one by its type.
	if hasModifier(n, "implicit given") {
		d.Marks = append(d.Marks, w.ImpliedName("implicit"))
	}
	if w.Scope(w.Current).Kind == facts.NamespaceScope {
		d.Flags &^= facts.Private // to its package
	}
	return d
}

func scalaTypeParameters(w *walker, list *node) {
	for _, part := range list.Parts() {
		name, bound := part, part.Next()
		if part.Is("covariant_type_parameter contravariant_type_parameter") {
			name, bound = part.Get("name"), part.Get("upper_bound")
		}
		if parameter := (facts.Decl{Kind: facts.TypeParameter, Space: facts.Types}); name.Field == "name" {
			if bound.Is("upper_bound") {
				parameter.Type = w.Visit(bound)
			}
			w.Declare(name, parameter)
		}
	}
}

func scalaComponent(w *walker, n *node) component {
	c := component{name: n.Get("name"), declared: w.Visit(n.Get("type"))}
	if value := n.Get("default_value"); value != nil {
		c.flags = facts.Optional
		w.Visit(value)
	}
	if n.Get("repeated_parameter_type") != nil {
		c.flags = facts.Variadic
	}
	return c
}

// scalaClass takes a class and its companion for the parts of one thing, as they must keep one name.
func scalaClass(w *walker, n *node) ref {
	class, name := scalaDecl(w, n, facts.Type), n.Get("name")
	switch class.Space, class.Flags = anyTerm|facts.Types, class.Flags|facts.Static; n.Type {
	case "trait_definition":
		class.Kind = facts.Interface
	case "object_definition":
		class.Kind = facts.Object
	}
	if companion := w.Declared(w.Current, name.Text()); companion != 0 {
		w.Binding(companion).Flags |= facts.Reopened
		class.Flags |= facts.Reopened
	}
	extends := n.Get("extend")
	bases := slices.DeleteFunc(extends.Parts(), func(part *node) bool { return part.Is("arguments") })
	for _, base := range bases {
		if base.Is("type_identifier") {
			w.Visit(base)
		}
	}
	enum := w.Self()
	w.EnterBody(declareBare(w, name, class), facts.TypeScope, n)
	scalaTypeParameters(w, n.Get("type_parameters"))
	if w.Inherit(w.VisitAll(bases)...); n.Is("full_enum_case") {
		w.AddBase(enum)
	}
	components := scalaFields(w, n)
	if list := extends.Get("arguments"); list != nil && len(bases) > 0 {
		scalaArguments(w, w.Visit(bases[0]), list)
	}
	if hasModifier(n, "implicit") && len(components) > 0 {
		w.Scope(w.EnterExtension(components[0].declared, n)).Leaks = true
	}
	return 0
}

// scalaFields declares a class's parameters, and gives those of its first list.
func scalaFields(w *walker, n *node) (first []component) {
	for i, list := range n.All("class_parameters") {
		for _, parameter := range list.All("class_parameter") {
			member, c := scalaDecl(w, parameter, facts.Variable), scalaComponent(w, parameter)
			if member.Type = c.declared; !scalaField(parameter, nil) {
				member.Flags = facts.Assigned | facts.Sealed
			}
			if declareBare(w, c.name, member); i == 0 {
				first = append(first, c)
			}
		}
	}
	primaryConstructor(w, n.Get("class_parameters"), first)
	if hasModifier(n, "case") && len(first) > 0 {
		copyFunction(w, first)
	}
	return first
}

func scalaFunction(w *walker, n *node) ref {
	function, name := scalaDecl(w, n, facts.Function), n.Get("name")
	lists := slices.DeleteFunc(n.All("parameters"), func(list *node) bool { return !list.Is("parameters") })
	isImplicit := func(list *node) bool { return list.Get("'implicit' 'using'") != nil }
	switch {
	case name.Text() == "this":
		function.Kind = facts.Constructor
	case words.Among(name.Text(), "main apply unapply unapplySeq"):
		function.Flags |= facts.Implicit
	}
	if function.Kind == facts.Function && (len(lists) == 0 || isImplicit(lists[0])) {
		function.Kind = facts.Property
	}
	w.EnterBody(declareBare(w, name, function), facts.FunctionScope, n)
	scalaTypeParameters(w, n.Get("type_parameters"))
	for i, list := range lists {
		kind := facts.Parameter
		if outer := w.Current; isImplicit(list) {
			kind = facts.Variable
		} else if i > 0 {
			curried := w.ScopeValue(w.Enter(facts.FunctionScope, n))
			w.Scope(outer).Returns = curried
		}
		for _, parameter := range list.All("parameter") {
			c := scalaComponent(w, parameter)
			declareBare(w, c.name, facts.Decl{Kind: kind, Space: anyTerm, Flags: c.flags, Type: c.declared})
		}
	}
	result := w.Visit(n.Get("return_type"))
	w.SetResult(result)
	if body := n.Get("body"); body.Is("template_body with_template_body") {
		w.Enter(facts.TypeScope, body)
		w.Inherit(result)
	} else {
		w.Return(w.Visit(body))
	}
	return 0
}

func scalaValue(w *walker, n *node) ref {
	variable := scalaDecl(w, n, facts.Variable)
	if variable.Type, variable.Value = w.Visit(n.Get("type")), w.Visit(n.Get("value")); n.Is("simple_enum_case") {
		variable.Type, variable.Flags = w.Self(), facts.Static
	}
	for _, name := range n.All("name") {
		declareBare(w, name, variable)
	}
	scalaPattern(w, n.Get("pattern"), variable)
	return 0
}

func scalaAlias(w *walker, n *node) ref {
	alias := scalaDecl(w, n, facts.Alias)
	alias.Space = facts.Types
	id := declareBare(w, n.Get("name"), alias)
	w.EnterBody(id, facts.BlockScope, n)
	scalaTypeParameters(w, n.Get("type_parameters"))
	aliased := w.Visit(n.Get("type"))
	w.Binding(id).Value = aliased
	return 0
}

func scalaExtension(w *walker, n *node) ref {
	receiver := n.Get("parameters/parameter")
	extended := w.Visit(receiver.Get("type"))
	w.Scope(w.EnterExtension(extended, n)).Leaks = true
	scalaTypeParameters(w, n.Get("type_parameters"))
	// As an import, the receiver is seen from the methods and is no member.
	declareBare(w, receiver.Get("name"), facts.Decl{Kind: facts.Import, Space: anyTerm, Type: extended, Value: w.Self()})
	for _, body := range n.All("body") {
		if body.Is("block indented_block") {
			w.VisitWith(body, grammar.Last)
		}
	}
	return 0
}

func scalaSelfType(w *walker, n *node) ref {
	if parts := n.Parts(); len(parts) > 1 {
		w.AddBase(w.Visit(parts[1]))
	}
	declareBare(w, n.Get("identifier"), facts.Decl{Space: anyTerm, Flags: facts.Private | facts.Sealed, Value: w.Self()})
	return 0
}
