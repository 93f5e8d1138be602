package lang

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// scriptState is what the rules for JavaScript and TypeScript know of their file.
type scriptState struct {
	// isTyped says that a class declares all its fields, as in TypeScript.
	isTyped bool
	// isGlobal says that the code is no module, so that every file sees what it declares.
	isGlobal bool
	// hasStores says that $x reads the store x, as in Svelte.
	hasStores bool
	// fields are the names that the body of each class declares.
	fields map[facts.ScopeID][]string
	// props is the type of a component's attributes.
	props ref
}

func scriptStateOf(w *walker) *scriptState { return w.State.(*scriptState) }

// One table serves JavaScript, TypeScript and the templates, whose grammars share their nodes' names.
var scriptNames = grammar.Names{
	Identifiers: "identifier type_identifier property_identifier private_property_identifier shorthand_property_identifier shorthand_property_identifier_pattern",
	Rules: map[string]grammar.Visit{
		"identifier":                  scriptName,
		"private_property_identifier": func(w *walker, n *node) ref { return w.Member(w.Self(), n) },
		"member_expression":           scriptMemberUse,
		"nested_identifier":           grammar.Member("object", "property"),
		"subscript_expression":        scriptSubscript,
		"call_expression":             scriptCall,
		"new_expression":              scriptNew,
		"this":                        scriptThis,
		"super":                       grammar.Super,
		"null undefined":              grammar.Null,
		"string template_string":      grammar.Literal("String"),
		"number true false regex unary_expression":                         grammar.Literal(""),
		"parenthesized_expression sequence_expression non_null_expression": grammar.Last,
		"expression_statement jsx_expression":                              grammar.Last,

		"decorator":             scriptDecorator,
		"spread_element":        func(w *walker, n *node) ref { return w.Each(w.Rest(n)) },
		"await_expression":      func(w *walker, n *node) ref { return w.Unwrap(w.Rest(n)) },
		"ternary_expression":    grammar.Either("consequence alternative"),
		"binary_expression":     scriptBinary,
		"array":                 func(w *walker, n *node) ref { return w.List("Array", w.VisitAll(n.Parts())...) },
		"object":                scriptObject,
		"assignment_expression": scriptAssign,
		"augmented_assignment_expression update_expression": scriptUpdate,

		"variable_declarator":                       scriptDeclarator,
		"statement_block for_statement switch_body": grammar.Block,
		"for_in_statement":                          scriptFor,
		"catch_clause":                              scriptCatch,
		"labeled_statement":                         svelteReactive,
		"return_statement":                          scriptReturn,
		"yield_expression":                          scriptYield,

		"function_declaration generator_function_declaration function_signature": scriptFunctionDeclaration,
		"class_declaration abstract_class_declaration":                           scriptClassDeclaration,
		scriptFunctions + " class":                                               func(w *walker, n *node) ref { return w.ScopeValue(scriptBody(w, n, 0)) },
		"method_definition method_signature abstract_method_signature":           scriptMethod,
		"public_field_definition field_definition property_signature":            scriptField,
		"jsx_opening_element jsx_self_closing_element jsx_closing_element":       scriptTag,

		"import_statement":       scriptImportNames,
		"import_alias":           scriptImportAlias,
		"export_statement":       scriptExportNames,
		"type_identifier":        grammar.Name(facts.Types, facts.AsType),
		"nested_type_identifier": typescriptNestedType,
		"predefined_type":        typescriptPredefined,
		"generic_type":           typescriptGeneric,
		"this_type":              grammar.Self,

		"type_annotation opting_type_annotation omitting_type_annotation":     grammar.Last,
		"adding_type_annotation constraint default_type parenthesized_type":   grammar.Last,
		"readonly_type optional_type literal_type type_query flow_maybe_type": grammar.Last,
		"index_type_query template_literal_type":                              grammar.Literal("String"),

		"type_predicate":                 grammar.Literal(""),
		"array_type":                     func(w *walker, n *node) ref { return w.List("Array", w.Rest(n)) },
		"tuple_type":                     typescriptTuple,
		"union_type":                     typescriptUnion,
		"object_type intersection_type":  typescriptAnonymous,
		"lookup_type":                    typescriptLookup,
		"conditional_type":               typescriptConditional,
		"infer_type":                     typescriptInfer,
		"function_type constructor_type": func(w *walker, n *node) ref { return w.ScopeValue(scriptFunction(w, n, 0)) },
		"call_signature construct_signature index_signature": typescriptSignature,
		"as_expression satisfies_expression type_assertion":  typescriptCast,
		"instantiation_expression":                           func(w *walker, n *node) ref { return withTypeArguments(w, w.Visit(n.First()), n) },
		"interface_declaration":                              typescriptInterface,
		"type_alias_declaration":                             typescriptAlias,
		"enum_declaration":                                   typescriptEnum,
		"internal_module module":                             typescriptNamespace,
		"ambient_declaration":                                typescriptAmbient,
	},
}

// extractScript gives the extractor for a file that is all code.
func extractScript(parser *grammar.Grammar, isTyped bool) func(*facts.Builder) error {
	return func(out *facts.Builder) error {
		out.KeepsConversions = isTyped
		_, err := parser.Walk(out, &scriptNames, out.Text, 0, scriptLexer, func(w *walker, n *node) ref {
			isModule := n.Get("import_statement export_statement") != nil || bytes.Contains(w.Text, []byte("require(")) || bytes.Contains(w.Text, []byte("exports"))
			w.State = &scriptState{isTyped: isTyped, isGlobal: !isModule}
			return w.Rest(n)
		})
		return err
	}
}

func scriptName(w *walker, n *node) ref {
	use := w.InSpace(facts.Values, w.Name(n))
	if scriptStateOf(w).hasStores {
		return svelteStore(w, use)
	}
	return use
}

// scriptThis takes the type that a function declares for it, if one does.
func scriptThis(w *walker, n *node) ref {
	if id := w.Visible("this"); id != 0 && w.Binding(id).Scope > w.Nearest(facts.TypeScope) {
		return w.Name(n)
	}
	for id := w.Current; id != 0 && w.Scope(id).Kind != facts.TypeScope; id = w.Scope(id).Parent {
		if owner := w.Binding(w.Scope(id).Owner); owner.Flags&facts.Static != 0 && w.Scope(owner.Scope).Kind == facts.TypeScope {
			return w.SelfType()
		}
	}
	return w.Self()
}

func scriptMemberUse(w *walker, n *node) ref {
	object, property := n.Get("object"), n.Get("property")
	switch {
	case isCommonExports(w, object):
		return w.Member(w.ScopeValue(facts.FileScope), property)
	case object.Is("identifier") && n.Text() == "Astro.props":
		w.Skip(n)
		return w.Instance(w.Binding(w.Visible("Props")).Site)
	case property.Text() == "prototype":
		w.Claim(property)
		return w.Instance(w.Visit(object))
	}
	of := w.Visit(object)
	return w.Member(cmp.Or(scriptTested(w, object), of), property)
}

// scriptTested gives the class that an instanceof test around a value shows it to have, or 0.
func scriptTested(w *walker, value *node) ref {
	for inner := value; value.Is("identifier") && inner.Parent != nil && !inner.Is(scriptFunctions); inner = inner.Parent {
		var test *node
		if inner.Field == "consequence" && !inner.Parent.Is("conditional_type") {
			test = inner.Parent.Get("condition")
		} else if inner.Field == "right" && inner.Parent.Get("'&&'") != nil {
			test = inner.Parent.Get("left")
		}
		for test.Is("parenthesized_expression") || test.Get("'&&'") != nil {
			test = test.First()
		}
		// The value may have been replaced since.
		if test.Get("'instanceof'") != nil && test.First().Text() == value.Text() && !strings.Contains(inner.Text()[:value.Start-inner.Start], value.Text()+" = ") {
			return w.Instance(w.Visit(test.Get("right")))
		}
	}
	return 0
}

// quotedName is the inside of a string that could be a name, or nil.
func quotedName(n *node) *node {
	if n.Is("literal_type") {
		n = n.First()
	}
	if inside := n.Get("string_fragment"); n.Is("string") && inside != nil && len(n.Parts()) == 1 && lex.WordEnd([]byte(inside.Text()), 0) == inside.End-inside.Start {
		return inside
	}
	return nil
}

func scriptSubscript(w *walker, n *node) ref {
	of := w.Visit(n.Get("object"))
	if name := quotedName(n.Get("index")); name != nil {
		return w.Member(of, name)
	}
	w.Visit(n.Get("index"))
	return w.Index(of)
}

func scriptBinary(w *walker, n *node) ref {
	left, right := w.Visit(n.Get("left")), w.Visit(n.Get("right"))
	switch n.Get("operator").Type {
	case "'||'", "'??'":
		return w.Union(left, right)
	case "'&&'":
		return right
	case "'in'":
		w.Member(right, quotedName(n.Get("left")))
	}
	return w.Builtin("String")
}

func withTypeArguments(w *walker, of ref, n *node) ref {
	if arguments := n.Get("type_arguments"); arguments != nil {
		return w.Generic(of, w.VisitAll(arguments.Parts())...)
	}
	return of
}

func scriptCall(w *walker, n *node) ref {
	if module := scriptRequired(w, n); module != 0 {
		return module
	}
	function, list := n.Get("function"), n.Get("arguments")
	// The grammar reads "await f<T>()" as a call of "await f".
	isAwaited := function.Is("await_expression")
	if isAwaited {
		function = function.First()
	}
	callee, arguments := withTypeArguments(w, w.Visit(function), n), w.VisitAll(list.Parts())
	if function.Is("super") {
		scriptSuperCall(w, function)
	}
	call := w.Call(callee, arguments...)
	if list.Is("template_string") || list.Get("spread_element") != nil {
		w.With(facts.Spread, call)
	}
	if function.Text() == "defineProps" {
		return vueProps(w, n)
	} else if isAwaited {
		return w.Unwrap(call)
	} else if len(arguments) > 0 && words.Among(w.NameOf(callee), "memo useCallback") {
		return arguments[0] // so that a declared type reaches its parameters
	}
	return call
}

// scriptSuperCall makes super(…) a use of the base, so that it counts among the callers of that constructor.
func scriptSuperCall(w *walker, keyword *node) {
	class := keyword
	for class != nil && class.Get("class_heritage") == nil {
		class = class.Parent
	}
	if base := scriptBase(class); base.Is("identifier") {
		w.As(facts.Construct, impliedAt(w.Builder, w.InSpace(facts.Values, w.ImpliedName(base.Text())), keyword))
	}
}

// impliedAt gives a name that does not stand in the text the place of what implies it.
func impliedAt(out *facts.Builder, use ref, at facts.Spanned) ref {
	out.Expr(use).Start, out.Expr(use).End = int32(at.Span().Start), int32(at.Span().End)
	return use
}

func scriptNew(w *walker, n *node) ref {
	list := n.Get("arguments")
	made := w.New(withTypeArguments(w, w.Visit(n.Get("constructor")), n), w.VisitAll(list.Parts())...)
	if list.Get("spread_element") != nil {
		w.With(facts.Spread, made)
	}
	return made
}

func scriptDecorator(w *walker, n *node) ref {
	if n.First().Is("identifier member_expression") {
		return w.As(facts.Call, w.Rest(n))
	}
	return w.Rest(n)
}

func scriptReturn(w *walker, n *node) ref {
	if value := n.First(); value != nil {
		w.Return(w.Visit(value))
	}
	return 0
}

func scriptYield(w *walker, n *node) ref {
	value := w.Rest(n)
	if n.Get("'*'") != nil {
		value = w.Each(value)
	}
	w.Return(w.List("Array", value))
	return 0
}

// scriptTag reads a JSX tag as a call with named arguments. One in lower case is an element of the page.
func scriptTag(w *walker, n *node) ref {
	var component ref
	if name := n.Get("name"); name.Is("member_expression") || name.Is("identifier") && !isElementName(name.Text()) {
		component = withTypeArguments(w, w.Visit(name), n)
	} else if name != nil {
		w.Skip(name)
		w.Claim(name)
	}
	if n.Is("jsx_closing_element") {
		return 0
	}
	call := w.With(facts.Spread, w.Call(component))
	for _, spread := range n.All("jsx_expression/spread_element") {
		w.Expect(w.Visit(spread.First()), cmp.Or(w.Parameter(call, 0), w.Builtin("HTMLElement")))
	}
	for _, attribute := range n.All("jsx_attribute") {
		parts := attribute.Parts()
		var key ref
		if w.Skip(parts[0]); component != 0 && parts[0].Is("property_identifier") {
			key = w.As(facts.Write, w.Key(component, parts[0]))
		}
		w.Claim(parts[0])
		w.Expect(w.Visit(parts[len(parts)-1]), key)
	}
	return 0
}

func isElementName(tag string) bool {
	return tag == "" || tag[0]-'a' < 26 || strings.Contains(tag, "-")
}

// scriptKey is the node that spells a member's name, or nil if that is worked out at run time.
func scriptKey(w *walker, n *node) *node {
	if n.Is("string") {
		return quotedName(n)
	} else if n.Is("computed_property_name number") {
		w.Visit(n)
		return nil
	}
	return n
}

// scriptObject reads an object literal. What is spread into it is one of its bases.
func scriptObject(w *walker, n *node) ref {
	scope := w.Enter(facts.ObjectScope, n)
	isExports := n.Field == "right" && isCommonExports(w, n.Parent.Get("left"))
	for _, part := range n.Parts() {
		member := facts.Decl{Flags: facts.Assigned}
		if value := part.Get("value"); isExports && (part.Is("shorthand_property_identifier") || value.Is("identifier")) {
			member.Flags = facts.Forwards
		} else if value.Is("arrow_function") {
			member.Flags |= facts.Static
		}
		switch part.Type {
		case "pair":
			scriptDefine(w, scriptKey(w, part.Get("key")), member, part.Get("value"))
		case "shorthand_property_identifier":
			member.Value = scriptName(w, part)
			if id := w.Declare(part, member); !isExports {
				w.Rewrite(w.Head(member.Value), part, part.Text()+": ", "")
				w.Rewrite(w.Binding(id).Site, part, "", ": "+part.Text())
			}
		case "spread_element":
			w.AddBase(w.Visit(part.First()))
		default:
			w.Visit(part)
		}
	}
	return w.ScopeValue(scope)
}

// scriptDefine binds a name to a value. A function or a class that is written there takes the name for its own.
func scriptDefine(w *walker, name facts.Spanned, d facts.Decl, value *node) facts.BindingID {
	inner := value
	for inner.Is("parenthesized_expression") {
		inner = inner.First()
	}
	if !inner.Is(scriptFunctions + " class") {
		d.Value = w.Visit(value)
		return w.Declare(name, d)
	}
	if d.Kind = facts.Function; inner.Is("class") {
		d.Kind = facts.Type
	}
	id := w.Declare(name, d)
	w.Expect(w.VisitWith(inner, func(w *walker, n *node) ref { return w.ScopeValue(scriptBody(w, n, id)) }), d.Type)
	return id
}

// scriptBody reads a function or a class that is an expression. Only its inside sees the name that it gives itself.
func scriptBody(w *walker, n *node, owner facts.BindingID) facts.ScopeID {
	var own facts.BindingID
	if name := n.Get("name"); name != nil && !w.IsClaimed(name) {
		w.Enter(facts.BlockScope, n)
		own = w.Declare(name, facts.Decl{Kind: facts.Function})
	}
	read := scriptFunction
	if n.Is("class") {
		read, w.Binding(own).Kind = scriptClass, facts.Type
	}
	if owner == 0 {
		return read(w, n, own)
	}
	scope := read(w, n, owner)
	w.Binding(own).Body = scope
	return scope
}

func scriptFunctionDeclaration(w *walker, n *node) ref {
	name := n.Get("name")
	function := facts.Decl{Kind: facts.Function, Space: facts.Values, Flags: scriptReach(w, n)}
	if n.Is("function_signature") {
		function.Flags |= facts.Prototype
	}
	id := w.Declare(name, function)
	site := w.Binding(id).Site
	// A function with a capital letter that sets this.x is a class of the old kind.
	if !scriptStateOf(w).isTyped && name != nil && name.Text()[0]-'A' < 26 && strings.Contains(n.Text(), "this.") {
		w.EnterExtension(site, n)
	}
	scriptFunction(w, n, id)
	return site
}

// scriptFunction reads a function, a method or the type of one, and gives its scope.
func scriptFunction(w *walker, n *node, owner facts.BindingID) facts.ScopeID {
	around := w.Scope(w.Current).Kind
	isMethod := owner != 0 && slices.Contains([]facts.ScopeKind{facts.TypeScope, facts.ObjectScope, facts.ExtensionScope}, w.Scope(w.Binding(owner).Scope).Kind)
	scope := w.EnterBody(owner, facts.FunctionScope, n)
	w.Scope(scope).HidesSelf = !isMethod && around != facts.TypeScope && around != facts.ExtensionScope && !n.Is("arrow_function function_type constructor_type")
	typescriptParameters(w, n)
	for _, parameter := range append(n.Get("parameters").Parts(), n.All("parameter")...) {
		scriptParameter(w, parameter)
	}
	w.SetResult(w.Visit(n.Get("return_type type")))
	if body := n.Get("body"); body.Is("statement_block") {
		w.VisitWith(body, grammar.Last)
	} else if body != nil {
		w.Return(w.Visit(body))
	}
	return scope
}

func scriptParameter(w *walker, n *node) {
	parameter, pattern := facts.Decl{Kind: facts.Parameter, Space: facts.Values}, n
	if n.Is("required_parameter optional_parameter assignment_pattern") {
		pattern, parameter.Type, parameter.Value = n.Get("pattern left"), w.Visit(n.Get("type")), w.Visit(n.Get("value right"))
		if n.Is("optional_parameter") || n.Get("'='") != nil {
			parameter.Flags = facts.Optional
		}
	}
	if pattern.Is("rest_pattern") {
		pattern, parameter.Flags = pattern.First(), facts.Variadic
	}
	switch {
	case pattern.Is("this"):
		parameter.Kind = facts.Receiver
		w.Declare(pattern, parameter)
		w.Skip(pattern)
	case n.Get("accessibility_modifier override_modifier 'readonly'") != nil:
		// The parameter is a field too, and the two are renamed as one.
		field := w.Declare(pattern, facts.Decl{In: w.Nearest(facts.TypeScope), Flags: scriptMemberFlags(n), Type: parameter.Type, Value: parameter.Value})
		parameter.Flags, parameter.Value = parameter.Flags|facts.Forwards, w.Binding(field).Site
		w.Declare(pattern, parameter)
	case pattern.Is("identifier"):
		w.Declare(pattern, parameter)
	default:
		whole := w.Binding(w.Declare(facts.Span{}, parameter)).Site
		scriptPattern(w, pattern, whole, &facts.Decl{Space: facts.Values})
	}
}

// scriptPattern unpacks a value into names that are declared like a model, or with none into what exists.
func scriptPattern(w *walker, n *node, value ref, model *facts.Decl) (site ref) {
	switch {
	case n.Is("object_pattern"):
		for _, part := range n.Parts() {
			name := part
			if part.Is("object_assignment_pattern") {
				name = part.Get("left")
			}
			switch {
			case part.Is("pair_pattern"):
				scriptPattern(w, part.Get("value"), w.Member(value, scriptKey(w, part.Get("key"))), model)
			case name.Is("shorthand_property_identifier_pattern"):
				member := w.Member(value, name)
				if site := scriptPattern(w, part, member, model); model == nil || model.Kind != facts.Import {
					w.Rewrite(member, name, "", ": "+name.Text())
					w.Rewrite(site, name, name.Text()+": ", "")
				}
			default:
				scriptPattern(w, part, value, model)
			}
		}
	case n.Is("array_pattern"):
		position := 0
		for _, part := range n.Children() {
			if part.Is("','") {
				position++
			} else if part.Is("rest_pattern") {
				scriptPattern(w, part, value, model)
			} else if !part.Is("'[' ']' comment") {
				scriptPattern(w, part, w.Item(value, position), model)
			}
		}
	case n.Is("assignment_pattern object_assignment_pattern"):
		w.Expect(w.Visit(n.Get("right")), value)
		return scriptPattern(w, n.Get("left"), value, model)
	case n.Is("rest_pattern"):
		return scriptPattern(w, n.First(), value, model)
	case model != nil && n.Is("identifier shorthand_property_identifier_pattern"):
		variable := *model
		if variable.Value = value; variable.Kind == facts.Import {
			w.As(facts.Imported, value)
		}
		return w.Binding(w.Declare(n, variable)).Site
	case n.Is("shorthand_property_identifier_pattern"):
		site = scriptName(w, n)
		w.Assign(site, value)
	default:
		w.Assign(w.Visit(n), value)
	}
	return site
}

// scriptVariableIn is the model for the names of a let, const or var.
func scriptVariableIn(w *walker, declaration *node) facts.Decl {
	variable := facts.Decl{Space: facts.Values, Flags: scriptReach(w, declaration)}
	if declaration.Get("'var'") != nil {
		variable.In = w.Nearest(facts.FunctionScope, facts.ModuleScope)
	}
	return variable
}

func scriptDeclarator(w *walker, n *node) ref {
	name, value, variable := n.Get("name"), n.Get("value"), scriptVariableIn(w, n.Parent)
	declared := w.Visit(n.Get("type"))
	if value.Text() == "$props()" {
		scriptStateOf(w).props = declared
	}
	if isRequired(value) && n.Parent.Get("'let'") == nil && !n.Parent.Up().Is("export_statement") {
		variable.Kind, variable.Space = facts.Import, 0
	} else if name.Is("identifier") {
		variable.Type = declared
		scriptDefine(w, name, variable, value)
		return 0
	}
	whole := w.Visit(value)
	if w.Expect(whole, declared); declared != 0 && variable.Kind != facts.Import {
		whole = w.Instance(declared)
	}
	scriptPattern(w, name, whole, &variable)
	return 0
}

func scriptFor(w *walker, n *node) ref {
	item := w.Unwrap(w.Each(w.Visit(n.Get("right"))))
	if n.Get("'in'") != nil {
		item = w.Builtin("String")
	}
	if w.Enter(facts.BlockScope, n); n.Get("kind") == nil {
		return scriptPattern(w, n.Get("left"), item, nil)
	}
	return scriptPattern(w, n.Get("left"), item, new(scriptVariableIn(w, n)))
}

func scriptCatch(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	return scriptPattern(w, n.Get("parameter"), 0, &facts.Decl{Space: facts.Values})
}

func scriptUpdate(w *walker, n *node) ref {
	value := w.Visit(n.Get("right"))
	if n.Get("'??=' '||=' '&&='") == nil {
		value = w.Null()
	}
	target := w.Visit(n.Get("left argument"))
	w.Assign(target, value)
	return target
}

func scriptAssign(w *walker, n *node) ref {
	left, right := n.Get("left"), n.Get("right")
	if n.Get("'using'") != nil {
		return w.Binding(scriptDefine(w, left, facts.Decl{Space: facts.Values}, right)).Site
	} else if site := scriptExportAssign(w, left, right); site != 0 {
		return site
	} else if site := scriptAddMember(w, n); site != 0 {
		return site
	}
	value := w.Visit(right)
	scriptPattern(w, left, value, nil)
	return value
}

// scriptAddMember reads an assignment that gives a class, a function or an object a new member. It is 0 for any other.
func scriptAddMember(w *walker, n *node) ref {
	left, right, state := n.Get("left"), n.Get("right"), scriptStateOf(w)
	object, name, member := left.Get("object"), left.Get("property"), facts.Decl{Flags: facts.Assigned}
	switch holder := w.Binding(w.Visible(object.Text())); {
	case name == nil || words.Among(name.Text(), "prototype constructor"):
		return 0
	case object.Is("this"):
		if member.In = scriptSelfScope(w); state.isTyped || member.In == 0 || slices.Contains(state.fields[member.In], name.Text()) || w.Declared(member.In, name.Text()) != 0 {
			return 0
		}
		w.Skip(left)
		return w.Binding(scriptDefine(w, name, member, right)).Site
	case object.Get("property").Text() == "prototype":
	case !object.Is("identifier") || holder.Type != 0 || holder.Kind != facts.Function && holder.Kind != facts.Type && w.Expr(holder.Value).Op != facts.OpScope && !right.Is(scriptFunctions):
		return 0
	case holder.Kind == facts.Parameter || holder.Kind == facts.Import || holder.Site == 0:
		return 0
	}
	// It is a use as well, since the object may have the member from elsewhere.
	defer func() { w.Assign(w.Visit(left), w.Null()) }()
	if !right.Is("function_expression generator_function") {
		member.In = w.EnterExtension(w.Visit(object), left)
		w.Leave()
	} else {
		w.EnterExtension(w.Visit(object), n)
	}
	return w.Binding(scriptDefine(w, name, member, right)).Site
}

// scriptSelfScope is the class that "this" is an instance of, or 0.
func scriptSelfScope(w *walker) facts.ScopeID {
	for id := w.Current; id != 0 && !w.Scope(id).HidesSelf && w.Scope(id).Kind != facts.ObjectScope; id = w.Scope(id).Parent {
		if kind := w.Scope(id).Kind; kind == facts.TypeScope || kind == facts.ExtensionScope {
			return id
		}
	}
	return 0
}

func scriptClassDeclaration(w *walker, n *node) ref {
	id := w.Declare(n.Get("name"), facts.Decl{Kind: facts.Type, Flags: scriptReach(w, n), Marks: scriptMarks(w, n)})
	scriptClass(w, n, id)
	return w.Binding(id).Site
}

// scriptBase is what a class extends.
func scriptBase(class *node) *node {
	heritage := class.Get("class_heritage")
	if heritage.Get("extends_clause implements_clause") != nil {
		return heritage.Get("extends_clause/value")
	}
	return heritage.First()
}

func scriptClass(w *walker, n *node, owner facts.BindingID) facts.ScopeID {
	scope, state := w.EnterBody(owner, facts.TypeScope, n), scriptStateOf(w)
	typescriptParameters(w, n)
	if base := scriptBase(n); base != nil {
		w.Inherit(withTypeArguments(w, w.Visit(base), base.Parent))
	}
	w.Inherit(w.VisitAll(n.Get("class_heritage/implements_clause").Parts())...)
	if state.fields == nil {
		state.fields = map[facts.ScopeID][]string{}
	}
	for _, name := range n.All("body/method_definition field_definition public_field_definition/name property") {
		state.fields[scope] = append(state.fields[scope], name.Text())
	}
	w.Visit(n.Get("body"))
	return scope
}

// scriptMarks gives the decorators of a declaration, which a grammar may put before its node.
func scriptMarks(w *walker, n *node) []ref {
	marks := n.All("decorator")
	for before := n.Previous(); before.Is("decorator 'export' 'default'"); before = before.Previous() {
		if before.Is("decorator") {
			marks = append(marks, before)
		}
	}
	return w.VisitAll(marks)
}

func scriptMemberFlags(n *node) (flags facts.Flags) {
	for _, child := range n.Children() {
		switch {
		case child.Is("'static'"):
			flags |= facts.Static
		case child.Is("'?'"):
			flags |= facts.Optional
		case child.Is("override_modifier"):
			flags |= facts.Overrides
		case child.Is("private_property_identifier"), child.Is("accessibility_modifier") && child.Text() == "private":
			flags |= facts.Sealed
		}
	}
	return flags
}

func scriptMethod(w *walker, n *node) ref {
	name, method := scriptKey(w, n.Get("name")), facts.Decl{Kind: facts.Function, Flags: scriptMemberFlags(n), Marks: scriptMarks(w, n)}
	switch {
	case n.Get("'get' 'set'") != nil:
		method.Kind = facts.Property
	case name.Text() == "constructor" && n.Parent.Is("class_body"):
		method.Kind = facts.Constructor
	}
	if n.Parent.Is("object") {
		method.Flags |= facts.Assigned
	} else if n.Is("method_signature") && n.Parent.Is("class_body") {
		method.Flags |= facts.Prototype
	}
	scriptFunction(w, n, w.Declare(name, method))
	return 0
}

func scriptField(w *walker, n *node) ref {
	field := facts.Decl{Flags: scriptMemberFlags(n), Type: w.Visit(n.Get("type")), Marks: scriptMarks(w, n)}
	scriptDefine(w, scriptKey(w, n.Get("name property")), field, n.Get("value"))
	return 0
}
