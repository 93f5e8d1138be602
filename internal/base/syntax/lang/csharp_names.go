package lang

import (
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

// In C#, Tags is the namespace of attributes' classes, and Constants that of what a pattern can name.
var csharpNames = grammar.Names{
	Identifiers: "identifier",
	Rules: map[string]grammar.Visit{
		"identifier generic_name":                 csharpName,
		"qualified_name member_access_expression": csharpMember,
		"alias_qualified_name":                    csharpGlobalName,
		"conditional_access_expression":           csharpConditionalAccess,
		"element_access_expression":               csharpElement,
		"predefined_type":                         csharpPredefined,
		"array_type":                              csharpArray,
		"tuple_type":                              csharpTupleType,
		"null_literal":                            grammar.Null,
		"integer_literal":                         grammar.Literal("int"),
		"real_literal character_literal boolean_literal is_expression is_pattern_expression":       grammar.Literal(""),
		"string_literal verbatim_string_literal raw_string_literal interpolated_string_expression": grammar.Literal("string"),
		"typeof_expression": grammar.Literal("Type"),
		"parenthesized_expression checked_expression postfix_unary_expression ref_expression arrow_expression_clause " +
			"nullable_type ref_type scoped_type pointer_type": grammar.Last,
		"throw_expression":                     func(w *walker, n *node) ref { w.Rest(n); return w.Null() },
		"await_expression":                     func(w *walker, n *node) ref { return w.Each(w.Rest(n)) },
		"conditional_expression":               grammar.Either("consequence alternative"),
		"binary_expression":                    csharpBinary,
		"cast_expression default_expression":   castTo("type"),
		"array_creation_expression":            csharpNew,
		"as_expression":                        castTo("right"),
		"tuple_expression":                     func(w *walker, n *node) ref { return w.Tuple(w.VisitAll(n.Parts())...) },
		"argument":                             csharpArgument,
		"element_binding_expression":           func(w *walker, n *node) ref { return w.List("ArrayOf", w.VisitAll(n.Parts())...) },
		"initializer_expression":               func(w *walker, n *node) ref { return w.List("ArrayOf", w.VisitAll(n.Parts())...) },
		"implicit_array_creation_expression":   grammar.Last,
		"invocation_expression":                csharpCall,
		"constructor_initializer":              csharpOtherConstructor,
		"assignment_expression":                csharpAssignment,
		"anonymous_object_creation_expression": csharpAnonymous,
		"with_expression":                      csharpWith,
		"return_statement":                     csharpReturn,
		"attribute":                            csharpAttribute,
		"using_directive":                      csharpUsingNames,
		"object_creation_expression implicit_object_creation_expression":                                  csharpNew,
		"namespace_declaration file_scoped_namespace_declaration":                                         csharpNamespace,
		"class_declaration struct_declaration interface_declaration enum_declaration record_declaration":  csharpClass,
		"method_declaration local_function_statement constructor_declaration delegate_declaration":        csharpMethod,
		"destructor_declaration operator_declaration conversion_operator_declaration indexer_declaration": csharpOperatorNames,
		"lambda_expression anonymous_method_expression":                                                   csharpLambda,
		"property_declaration event_declaration":                                                          csharpProperty,
		"variable_declaration":                                                                            csharpVariables,
		"enum_member_declaration":                                                                         csharpEnumMember,
		"catch_declaration declaration_expression":                                                        csharpLocal,
		"foreach_statement": csharpForEach,
		"declaration_pattern recursive_pattern var_pattern list_pattern": csharpPattern,
		"switch_expression":                  csharpSwitch,
		"from_clause let_clause join_clause": csharpRange,
		"query_expression":                   csharpQuery,
		"labeled_statement":                  withoutLabel,
		"goto_statement":                     csharpGoto,
		"preproc_if preproc_elif":            csharpCondition,
		"preproc_pragma preproc_define preproc_undef extern_alias_directive":                           grammar.Skipped,
		"block for_statement while_statement using_statement fixed_statement catch_clause switch_body": grammar.Block,
	},
}

func csharpNamespace(w *walker, n *node) ref {
	name := n.Get("name")
	w.Claim(name)
	if w.Skip(name); n.Is("namespace_declaration") {
		w.EnterNamespace(name.Text(), n)
		return 0
	}
	w.EnterNamespace(name.Text(), facts.Span{Start: n.Span().Start, End: len(w.Text)})
	w.Stay()
	return 0
}

func csharpUsingNames(w *walker, n *node) ref {
	parts, reach := n.Parts(), facts.Inside
	if len(parts) == 0 {
		return 0
	}
	if n.Get("'global'") != nil {
		reach = facts.Everywhere
	}
	switch path := parts[len(parts)-1]; {
	case n.Get("'='") != nil:
		alias := facts.Decl{Kind: facts.Import, Space: facts.Types, Value: w.As(facts.Imported, w.Visit(path))}
		if reach == facts.Everywhere {
			alias.Kind = facts.Alias
		}
		declareBare(w, parts[0], alias)
	case n.Get("'static'") != nil:
		w.Open(w.As(facts.Imported, w.Visit(path)), reach)
	default:
		// Inside a namespace, the path may start from that one, or any around it.
		name := strings.TrimPrefix(path.Text(), "global::")
		w.Open(w.Namespace(name), reach)
		for around := csharpNamespaceAround(n); around != ""; around = around[:max(strings.LastIndexByte(around, '.'), 0)] {
			w.Open(w.Namespace(around+"."+name), reach)
		}
		w.Skip(n)
	}
	return 0
}

func csharpNamespaceAround(n *node) (name string) {
	for before := n.Previous(); before != nil; before = before.Previous() {
		if before.Is("file_scoped_namespace_declaration") {
			return before.Get("name").Text()
		}
	}
	for ; n != nil; n = n.Parent {
		if n.Is("namespace_declaration") {
			name = strings.TrimSuffix(n.Get("name").Text()+"."+name, ".")
		}
	}
	return name
}

func csharpCondition(w *walker, n *node) ref {
	w.Claim(n.Get("condition"))
	w.Skip(n.Get("condition"))
	w.Rest(n)
	return 0
}

func csharpGoto(w *walker, n *node) ref {
	if n.Get("'case'") == nil {
		return withoutLabel(w, n)
	}
	return w.Rest(n)
}

// csharpSpace says by its place what a name can stand for.
func csharpSpace(n *node) facts.Space {
	// The grammar reads "x is T && y" as a test for the constant "T && y".
	operand := n
	for operand.Field == "left" && operand.Parent.Is("binary_expression") {
		operand = operand.Parent
	}
	switch parent := n.Parent; {
	case operand != n && operand.Parent.Is("constant_pattern"):
		return facts.Types | facts.Values
	case n.Field == "type", n.Field == "returns", n.Field == "right" && parent.Is("as_expression"), parent.Is("destructor_declaration"),
		parent.Is("qualified_name type_argument_list base_list using_directive explicit_interface_specifier attribute type_parameter_constraint"):
		return facts.Types
	case parent.Is("constant_pattern"), n.Field == "right" && parent.Is("is_expression"):
		return facts.Types | facts.Constants
	case n.Field == "function", n.Field == "left":
		return facts.Values
	}
	return facts.Values | facts.Types
}

// csharpSimpleName reads a name that may have type arguments, at the place of a node.
func csharpSimpleName(w *walker, at, name *node, use func(facts.Spanned) ref) ref {
	word := name
	if name.Is("generic_name") {
		word = name.First()
	}
	w.Claim(word)
	named := w.InSpace(csharpSpace(at), use(bare(word)))
	if csharpSpace(at) == facts.Types {
		w.As(facts.AsType, named)
	}
	if name.Is("generic_name") {
		return w.Generic(named, w.VisitAll(name.Get("type_argument_list").Parts())...)
	}
	return named
}

func csharpName(w *walker, n *node) ref { return csharpSimpleName(w, n, n, w.Name) }

func csharpMemberOf(w *walker, of ref, at, name *node) ref {
	return w.VisitWith(name, func(w *walker, name *node) ref {
		member := csharpSimpleName(w, at, name, func(word facts.Spanned) ref { return w.Member(of, word) })
		if position, err := strconv.Atoi(strings.TrimPrefix(name.Text(), "Item")); err == nil && position > 0 {
			return w.Item(of, position-1)
		}
		return member
	})
}

// csharpValue also reads "this" and "base", which are no nodes of their own.
func csharpValue(w *walker, n *node) ref {
	switch {
	case n.Is("'this'"):
		return w.Self()
	case n.Is("'base'"):
		return w.Super()
	}
	return w.Visit(n)
}

func csharpMember(w *walker, n *node) ref {
	of := csharpValue(w, n.Get("qualifier expression"))
	member := csharpMemberOf(w, of, n, n.Get("name"))
	w.Qualifies(of, w.Head(member))
	return member
}

func csharpGlobalName(w *walker, n *node) ref {
	if alias := n.Get("alias"); alias.Text() == "global" {
		w.Claim(alias)
		return csharpMemberOf(w, w.Namespace(""), n, n.Get("name"))
	}
	return csharpMemberOf(w, w.Visit(n.Get("alias")), n, n.Get("name"))
}

func csharpConditionalAccess(w *walker, n *node) ref {
	of := csharpValue(w, n.Get("condition"))
	if name := n.Get("member_binding_expression/name"); name != nil {
		return csharpMemberOf(w, of, n, name)
	}
	return csharpIndexed(w, of, n.Last("element_binding_expression"))
}

// csharpIndexer is the name that facts give to an indexer. No file holds it, so none is searched for one.
const csharpIndexer = "this[]"

func csharpElement(w *walker, n *node) ref {
	return csharpIndexed(w, csharpValue(w, n.Get("expression")), n.Get("subscript"))
}

func csharpIndexed(w *walker, of ref, subscript *node) ref {
	element := w.Call(w.ImpliedMember(of, csharpIndexer), w.VisitAll(subscript.Parts())...)
	if subscript.Get("argument/range_expression") != nil {
		return of
	}
	return element
}

func csharpPredefined(w *walker, n *node) ref { return w.Builtin(n.Text()) }

func csharpArray(w *walker, n *node) ref {
	w.Rest(n.Get("rank"))
	return w.List("ArrayOf", w.Instance(w.Visit(n.Get("type"))))
}

func csharpTupleType(w *walker, n *node) ref {
	for _, name := range n.All("tuple_element/name") {
		w.Claim(name)
	}
	return w.Tuple(w.VisitAll(n.All("tuple_element/type"))...)
}

func csharpBinary(w *walker, n *node) ref {
	left, right := w.Visit(n.Get("left")), w.Visit(n.Get("right"))
	switch operator := n.Get("operator").Text(); {
	case operator == "??":
		return w.Union(left, right)
	case words.Among(operator, "== != < > <= >= && ||"):
		return w.Builtin("bool")
	case w.NameOf(left) == "string" || w.NameOf(right) == "string":
		return w.Builtin("string")
	}
	return 0 // an operator may be the project's
}

// csharpArgument passes over the name of a tuple's element.
func csharpArgument(w *walker, n *node) ref {
	if n.Get("':'") != nil {
		w.Claim(n.First())
	}
	if n.Get("'this'") != nil {
		return w.Self()
	}
	return w.Rest(n)
}

func csharpArguments(w *walker, callee ref, list *node) (values []ref) {
	for _, argument := range list.Parts() {
		if argument.Get("':'") == nil {
			values = append(values, w.Visit(argument))
			continue
		}
		values = append(values, w.Key(callee, bare(argument.First())))
		w.Visit(argument)
	}
	return values
}

// csharpInvoke also gives each "out var" the type of its parameter.
func csharpInvoke(w *walker, callee ref, list *node) ref {
	call := w.Call(callee, csharpArguments(w, callee, list)...)
	for i, argument := range list.Parts() {
		if declared := argument.Get("declaration_expression"); declared.Get("implicit_type") != nil {
			wanted := w.Parameter(call, i)
			w.Binding(w.Visible(declared.Get("name").Text())).Value = wanted
		}
	}
	return call
}

func csharpCall(w *walker, n *node) ref {
	callee, list := w.Visit(n.Get("function")), n.Get("arguments")
	// Every type has these, though it names no base.
	switch call, name := csharpInvoke(w, callee, list), w.NameOf(callee); {
	case name == "ToString" || name == "nameof":
		return w.Builtin("string")
	case name == "GetType" && list.First() == nil:
		return w.Builtin("Type")
	default:
		return call
	}
}

func csharpOtherConstructor(w *walker, n *node) ref {
	if n.Get("'base'") != nil {
		return csharpInvoke(w, w.Super(), n.Get("argument_list"))
	}
	return csharpInvoke(w, w.SelfType(), n.Get("argument_list"))
}

func csharpNew(w *walker, n *node) (made ref) {
	class, list := n.Get("type"), n.Get("argument_list")
	if class == nil && n.Parent.Is("variable_declarator") {
		class = n.Parent.Up().Get("type")
	}
	switch {
	case class.Is("array_type"):
		made = w.Visit(class)
	case class != nil:
		made = csharpInvoke(w, w.Visit(class), list)
		w.As(facts.Construct, w.Visit(class))
	default:
		made = expectedType(w)
		csharpArguments(w, 0, list)
	}
	csharpInitialize(w, made, n.Get("initializer_expression"))
	return made
}

// csharpInitialize reads the braces that set an object's members, or add to it.
func csharpInitialize(w *walker, of ref, braces *node) {
	w.VisitWith(braces, func(w *walker, n *node) ref {
		for _, item := range n.Parts() {
			csharpInitializeItem(w, of, item)
		}
		return 0
	})
}

func csharpInitializeItem(w *walker, of ref, item *node) {
	switch left, right := item.Get("left"), item.Get("right"); {
	case item.Is("assignment_expression"):
		w.VisitWith(item, func(w *walker, _ *node) (target ref) {
			if left.Is("identifier") {
				target = w.InSpace(facts.Values, memberBare(w, of, left))
			} else {
				target = csharpIndexed(w, of, left)
			}
			if right.Is("initializer_expression") {
				csharpInitialize(w, target, right)
			}
			w.Assign(target, csharpValue(w, right))
			return 0
		})
	case strings.HasPrefix(item.Type, "preproc"):
		for _, inner := range item.Parts() {
			if inner.Field != "condition" {
				csharpInitializeItem(w, of, inner)
			}
		}
	case item.Is("initializer_expression"):
		w.Call(w.ImpliedMember(of, "Add"), w.VisitAll(item.Parts())...)
	default:
		w.Call(w.ImpliedMember(of, "Add"), w.Visit(item))
	}
}

func csharpWith(w *walker, n *node) ref {
	of := csharpValue(w, n.Children()[0])
	for _, item := range n.All("with_initializer") {
		w.Assign(w.InSpace(facts.Values, memberBare(w, of, item.First())), w.Rest(item))
	}
	return of
}

// csharpAnonymous reads new { A = 1, b.C }. A rename of C must leave the object's member its name.
func csharpAnonymous(w *walker, n *node) ref {
	scope := w.Enter(facts.ObjectScope, n)
	w.Leave()
	var name *node
	for _, part := range n.Parts() {
		if part.Next().Is("'='") {
			name = part
			continue
		}
		member := facts.Decl{In: scope, Space: facts.Values, Flags: facts.Sealed, Value: w.Visit(part)}
		if use := *w.Expr(member.Value); name == nil && use.IsName() {
			member.Name = w.NameOf(member.Value)
			w.Rewrite(member.Value, part, member.Name+" = "+string(w.Text[part.Span().Start:use.Start]), "")
		}
		declareBare(w, name, member)
		name = nil
	}
	return w.ScopeValue(scope)
}

func csharpAssignment(w *walker, n *node) ref {
	left, value := n.Get("left"), csharpValue(w, n.Get("right"))
	target := w.Visit(left)
	w.Assign(target, value)
	for i, part := range left.All("argument") {
		if declared := part.Get("declaration_expression"); declared != nil {
			item := w.Item(value, i)
			w.Binding(w.Visible(declared.Get("name").Text())).Value = item
		}
	}
	return target
}

func csharpReturn(w *walker, n *node) ref {
	if n.Get("'this'") != nil {
		w.Return(w.Self())
		return 0
	}
	return returnsPart(w, n)
}

// csharpAttribute takes [Audit] both for the class AuditAttribute and for an attribute's class named Audit.
func csharpAttribute(w *walker, n *node) ref {
	plain := w.Visit(n.Get("name"))
	class, use := plain, *w.Expr(w.Head(plain))
	if name := w.NameOf(w.Head(plain)); use.IsName() && !strings.HasSuffix(name, "Attribute") {
		if at := (facts.Span{Start: int(use.Start), End: int(use.End)}); use.Op == facts.OpMember {
			class = w.Member(use.Of, at)
		} else {
			class = w.Name(at)
		}
		w.As(facts.AsType, w.InSpace(facts.Types, w.Means(name+"Attribute", class)))
		w.InSpace(facts.Tags, plain)
	}
	for _, argument := range n.Get("attribute_argument_list").Parts() {
		switch assigned := argument.Get("assignment_expression"); {
		case assigned != nil:
			csharpInitializeItem(w, w.Instance(class), assigned)
		case argument.Get("'='") != nil:
			w.InSpace(facts.Values, memberBare(w, w.Instance(class), argument.First()))
		case argument.Get("':'") != nil:
			w.Key(class, argument.First())
		}
	}
	return plain
}

func csharpDecl(w *walker, n *node, kind facts.Kind) facts.Decl {
	d := facts.Decl{Kind: kind, Space: facts.Values, Flags: classFlags(w, n), Marks: w.VisitAll(n.All("attribute_list/attribute"))}
	owner := n.Parent
	for owner != nil && !strings.HasSuffix(owner.Type, "_declaration") {
		owner = owner.Parent
	}
	switch {
	case w.Scope(w.Current).Kind != facts.TypeScope:
		if hasModifier(n, "file") {
			d.Flags = facts.Private
		}
	case n.Get("explicit_interface_specifier") != nil:
		d.Flags = facts.Overrides
	case owner.Is("interface_declaration"):
		d.Flags &^= facts.Static // an interface may ask for a static member
	case !hasModifier(n, "public protected internal"):
		d.Flags |= facts.Private | facts.Sealed
	case !hasModifier(n, "public virtual abstract override"):
		d.Flags |= facts.Sealed
	}
	if hasModifier(owner, "partial") || hasModifier(n, "protected") {
		d.Flags &^= facts.Private
	}
	if hasModifier(n, "virtual abstract override") {
		d.Flags &^= facts.Sealed
	}
	return d
}

func csharpTypeParameters(w *walker, n *node) {
	bounds := map[string][]ref{}
	for _, clause := range n.All("type_parameter_constraints_clause") {
		w.InSpace(facts.Types, w.Name(clause.First()))
		bounds[clause.First().Text()] = w.VisitAll(clause.All("type_parameter_constraint/type"))
	}
	for _, name := range n.All("type_parameter_list/type_parameter/name") {
		w.Declare(name, facts.Decl{Kind: facts.TypeParameter, Space: facts.Types, Type: w.Union(bounds[name.Text()]...)})
	}
}

func csharpClass(w *walker, n *node) ref {
	class := csharpDecl(w, n, facts.Type)
	if class.Space, class.Flags = facts.Types, class.Flags|facts.Static; n.Is("interface_declaration") {
		class.Kind = facts.Interface
	}
	if hasModifier(n, "partial") {
		class.Flags |= facts.Reopened
	}
	var bases []*node
	for _, base := range n.Get("base_list").Parts() {
		if base.Is("primary_constructor_base_type") {
			base = base.Get("type")
		}
		if base.Is("argument_list") || n.Is("enum_declaration") {
			continue
		}
		// A plain name is sought outside the class.
		if bases = append(bases, base); base.Is("identifier") {
			w.Visit(base)
		}
		if strings.HasSuffix(base.Text(), "Attribute") {
			class.Space |= facts.Tags
		}
	}
	w.EnterBody(declareBare(w, n.Get("name"), class), facts.TypeScope, n)
	csharpTypeParameters(w, n)
	w.Inherit(w.VisitAll(bases)...)
	if n.Is("enum_declaration") {
		w.Inherit(w.Builtin("Enum"))
	}
	var components []component
	for _, p := range csharpParameters(w, n.Get("parameter_list")) {
		// In a record it is a property, unless a base has that already.
		member := facts.Decl{Space: facts.Values, Flags: facts.Assigned, Type: p.declared}
		if !n.Is("record_declaration") {
			member.Flags |= facts.Sealed
		}
		declareBare(w, p.name, member)
		components = append(components, p)
	}
	primaryConstructor(w, n.Get("parameter_list"), components)
	if list := slices.Concat(n.All("base_list/argument_list"), n.All("base_list/primary_constructor_base_type/argument_list")); len(list) > 0 {
		csharpInvoke(w, w.Super(), list[0])
	}
	return 0
}

func csharpParameters(w *walker, list *node) (parameters []component) {
	for _, n := range list.All("parameter") {
		p := component{name: n.Get("name"), declared: w.Visit(n.Get("type"))}
		if equals := n.Get("'='"); equals != nil {
			p.flags = facts.Optional
			w.Visit(equals.Next())
		}
		parameters = append(parameters, p)
	}
	if name := list.Get("name"); name != nil {
		parameters = append(parameters, component{name, w.Visit(list.Get("type")), facts.Variadic})
	}
	return parameters
}

// csharpFunction reads all of a function but its name, inside its scope.
func csharpFunction(w *walker, n *node) {
	csharpTypeParameters(w, n)
	w.Visit(n.Get("explicit_interface_specifier/identifier"))
	w.SetResult(w.Visit(n.Get("returns type")))
	for _, p := range csharpParameters(w, n.Get("parameters")) {
		parameter := facts.Decl{Kind: facts.Parameter, Space: facts.Values, Flags: p.flags, Type: p.declared}
		if hasModifier(p.name.Up(), "this") {
			parameter.Kind = facts.Receiver
		}
		declareBare(w, p.name, parameter)
	}
	if arrow := n.Get("arrow_expression_clause"); arrow != nil {
		csharpReturn(w, arrow)
	}
	for _, accessor := range n.All("accessors/accessor_declaration") {
		w.Enter(facts.BlockScope, accessor)
		if accessor.Get("'get'") == nil {
			w.Declare(facts.Span{}, facts.Decl{Name: "value", Space: facts.Values, Type: w.Visit(n.Get("type"))})
		}
		if arrow := accessor.Get("arrow_expression_clause"); arrow != nil {
			csharpReturn(w, arrow)
		}
		w.Visit(accessor)
		w.Leave()
	}
}

func csharpMethod(w *walker, n *node) ref {
	name, method := n.Get("name"), csharpDecl(w, n, facts.Function)
	receiver := n.Get("parameters/parameter")
	switch {
	case n.Is("constructor_declaration"):
		method.Kind = facts.Constructor
	case n.Is("delegate_declaration"):
		method.Kind, method.Space, method.Flags = facts.Alias, facts.Types, method.Flags|facts.Static
	case name.Text() == "Main", hasModifier(n, "extern") && !strings.Contains(n.Text(), "EntryPoint"):
		method.Flags |= facts.Implicit
	case hasModifier(receiver, "this"):
		// An extension is a member of both types, but its body sees only those of the one around it.
		method.In = w.EnterExtension(0, name)
		w.Scope(method.In).Leaks = true
		w.Leave()
	}
	id := declareBare(w, name, method)
	scope := w.EnterBody(id, facts.FunctionScope, n)
	if csharpFunction(w, n); method.In != 0 {
		extended := w.Visit(receiver.Get("type"))
		w.Scope(method.In).Extends = extended
	}
	if method.Kind == facts.Alias {
		signature := w.ScopeValue(scope)
		w.Binding(id).Value = signature
	}
	return 0
}

func csharpOperatorNames(w *walker, n *node) ref {
	operator := csharpDecl(w, n, facts.Function)
	if operator.Name, operator.Flags = "operator()", operator.Flags|facts.Implicit; n.Is("indexer_declaration") {
		operator.Name = csharpIndexer
	}
	w.Visit(n.Get("name"))
	w.EnterBody(w.Declare(facts.Span{}, operator), facts.FunctionScope, n)
	csharpFunction(w, n)
	return 0
}

func csharpProperty(w *walker, n *node) ref {
	property := csharpDecl(w, n, facts.Property)
	if property.Type = w.Visit(n.Get("type")); n.Get("accessors/accessor_declaration/body") == nil && n.Get("arrow_expression_clause") == nil {
		property.Kind = facts.Variable
	}
	if n.Get("'='") != nil {
		property.Value = w.Visit(n.Get("value"))
	}
	if id := declareBare(w, n.Get("name"), property); property.Kind == facts.Property {
		w.EnterBody(id, facts.FunctionScope, n)
		csharpFunction(w, n)
	}
	w.Visit(n.Get("explicit_interface_specifier/identifier"))
	return 0
}

func csharpLambda(w *walker, n *node) ref {
	scope := w.Enter(facts.FunctionScope, n)
	lone := n.Get("implicit_parameter")
	if csharpFunction(w, n); lone != nil {
		declareBare(w, lone, facts.Decl{Kind: facts.Parameter, Space: facts.Values})
	}
	if body := n.Get("body"); body != nil && !body.Is("block") {
		w.Return(csharpValue(w, body))
	}
	return w.ScopeValue(scope)
}

func csharpVariables(w *walker, n *node) ref {
	variable := facts.Decl{Space: facts.Values}
	isField := n.Parent.Is("field_declaration event_field_declaration")
	if isField {
		variable = csharpDecl(w, n.Parent, facts.Variable)
	}
	if n.Parent.Is("field_declaration") {
		variable.Flags |= facts.Sealed
	}
	if variable.Type = w.Visit(n.Get("type")); hasModifier(n.Parent, "const") {
		variable.Space, variable.Flags = facts.Values|facts.Constants, variable.Flags|facts.Static
	}
	for _, declarator := range n.All("variable_declarator") {
		if variable.Value = csharpValue(w, declarator.Get("'='").Next()); !isField {
			variable.From = declarator.Span().Start
		}
		csharpBind(w, declarator.First(), variable)
	}
	return 0
}

// csharpBind declares a name, or those of a pattern such as (a, b).
func csharpBind(w *walker, n *node, variable facts.Decl) {
	if n.Is("identifier") {
		declareBare(w, n, variable)
		return
	}
	for i, part := range n.Parts() {
		item := facts.Decl{Space: facts.Values, From: variable.From, Value: w.Item(variable.Value, i)}
		if declared := part.Get("declaration_expression"); declared != nil {
			w.Visit(declared)
		} else {
			csharpBind(w, part, item)
		}
	}
}

func csharpEnumMember(w *walker, n *node) ref {
	declareBare(w, n.Get("name"), facts.Decl{
		Space: facts.Values | facts.Constants, Flags: facts.Static, Type: w.Self(), Value: w.Visit(n.Get("value")), Marks: w.VisitAll(n.All("attribute_list/attribute")),
	})
	return 0
}

func csharpLocal(w *walker, n *node) ref {
	declareBare(w, n.Get("name"), facts.Decl{Space: facts.Values, From: n.Span().Start, Type: w.Visit(n.Get("type"))})
	return 0
}

func csharpForEach(w *walker, n *node) ref {
	each := w.Each(csharpValue(w, n.Get("right")))
	w.Enter(facts.BlockScope, n)
	csharpBind(w, n.Get("left"), facts.Decl{Space: facts.Values, Type: w.Visit(n.Get("type")), Value: each})
	return 0
}

func csharpSwitch(w *walker, n *node) ref {
	var values []ref
	csharpValue(w, n.Children()[0])
	for _, arm := range n.All("switch_expression_arm") {
		w.Enter(facts.BlockScope, arm)
		values = append(values, w.Rest(arm))
		w.Leave()
	}
	return w.Union(values...)
}

// csharpSubject gives the value that a pattern is tried on.
func csharpSubject(w *walker, pattern *node) ref {
	switch parent := pattern.Up(); {
	case parent.Is("is_pattern_expression"):
		return csharpValue(w, parent.Get("expression"))
	case parent.Is("switch_expression_arm"):
		return csharpValue(w, parent.Up().Children()[0])
	case parent.Is("switch_section"):
		return csharpValue(w, parent.Up().Up().Get("value"))
	case parent.Is("subpattern") && parent.Parent.Is("property_pattern_clause") && parent.Get("':'") != nil:
		return w.Visit(parent.First())
	case parent.Is("negated_pattern parenthesized_pattern or_pattern and_pattern"):
		return csharpSubject(w, parent)
	}
	return 0
}

func csharpPattern(w *walker, n *node) ref {
	matched := w.Instance(w.Visit(n.Get("type")))
	if matched == 0 {
		matched = csharpSubject(w, n)
	}
	for _, part := range n.All("property_pattern_clause/subpattern") {
		if part.Get("':'") != nil {
			csharpPatternPath(w, matched, part.First())
		}
	}
	declareBare(w, n.Get("name"), facts.Decl{Space: facts.Values, From: n.Span().Start, Value: matched})
	for _, names := range n.All("parenthesized_variable_designation") {
		csharpBind(w, names, facts.Decl{From: n.Span().Start, Value: matched})
	}
	return 0
}

// csharpPatternPath reads the A.B of { A.B: 1 }.
func csharpPatternPath(w *walker, of ref, path *node) ref {
	return w.VisitWith(path, func(w *walker, n *node) ref {
		if !n.Is("identifier") {
			of, n = csharpPatternPath(w, of, n.Get("expression")), n.Get("name")
		}
		return w.InSpace(facts.Values, memberBare(w, of, n))
	})
}

func csharpQuery(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	for _, name := range slices.Concat(n.All("identifier"), n.All("join_clause/join_into_clause/identifier")) {
		declareBare(w, name, facts.Decl{Space: facts.Values, From: name.Span().End})
	}
	w.Rest(n)
	return 0
}

func csharpRange(w *walker, n *node) ref {
	mark := n.Get("'in' '='")
	value := csharpValue(w, mark.Next())
	if !n.Is("let_clause") {
		value = w.Each(value)
	}
	declareBare(w, mark.Previous(), facts.Decl{Space: facts.Values, From: mark.Next().Span().End, Type: w.Visit(n.Get("type")), Value: value})
	return w.Rest(n)
}
