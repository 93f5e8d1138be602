package lang

import (
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

// The rules for TypeScript's types. They are listed in scriptNames.

func typescriptPredefined(w *walker, n *node) ref {
	switch n.Text() {
	case "any", "unknown", "object":
		return 0
	case "void", "never":
		return w.Null()
	case "string":
		return w.Builtin("String")
	}
	return w.Builtin("")
}

func typescriptNestedType(w *walker, n *node) ref {
	return w.As(facts.AsType, w.InSpace(facts.Types, w.Member(w.InSpace(0, w.Visit(n.Get("module"))), n.Get("name"))))
}

// typescriptAlternatives flattens A | B | C, or A & B & C.
func typescriptAlternatives(n *node, operation string) (parts []*node) {
	if !n.Is(operation) {
		return []*node{n}
	}
	for _, part := range n.Parts() {
		parts = append(parts, typescriptAlternatives(part, operation)...)
	}
	return parts
}

func typescriptUnion(w *walker, n *node) ref {
	var options []ref
	hasString := false
	for _, part := range typescriptAlternatives(n, "union_type") {
		// Strings are all of one type, however many there are.
		isString := part.Is("literal_type") && part.First().Is("string")
		if value := w.Visit(part); !isString || !hasString {
			options, hasString = append(options, value), hasString || isString
		}
	}
	for nested := n.Get("union_type"); nested != nil; {
		inner := nested.Get("union_type")
		w.Skip(nested)
		nested = inner
	}
	return w.Union(options...)
}

func typescriptTuple(w *walker, n *node) ref {
	var items []ref
	for _, part := range n.Parts() {
		if part.Is("required_parameter optional_parameter") {
			w.Claim(part.Get("name"))
			part = part.Get("type")
		}
		items = append(items, w.Visit(part))
	}
	return w.Tuple(items...)
}

func typescriptGeneric(w *walker, n *node) ref {
	of, nodes := w.Visit(n.Get("name")), n.Get("type_arguments").Parts()
	var keys []*node
	if len(nodes) == 2 {
		keys = typescriptAlternatives(nodes[1], "union_type") // which a visit takes apart
	}
	arguments := w.VisitAll(nodes)
	switch name := w.NameOf(of); {
	case len(nodes) == 0:
	case name == "ReturnType" || name == "InstanceType":
		return w.Result(arguments[0])
	case name == "Awaited":
		return w.Unwrap(arguments[0])
	case name == "Record" && nodes[0].Is("index_type_query"):
		return w.Union(w.Visit(nodes[0].First()), 0) // its keys are another type's, and its values are not
	case words.Among(name, "Pick Omit") && len(nodes) == 2:
		for _, key := range keys {
			w.Member(w.Instance(arguments[0]), quotedName(key))
		}
		return arguments[0]
	case words.Among(name, "Partial Required Readonly NonNullable NoInfer Extract Exclude PropsWithChildren"):
		return arguments[0]
	}
	return w.Generic(of, arguments...)
}

// typescriptLookup reads T["key"] and T[number].
func typescriptLookup(w *walker, n *node) ref {
	parts := n.Parts()
	of := w.Instance(w.Visit(parts[0]))
	var members []ref
	for _, key := range typescriptAlternatives(parts[len(parts)-1], "union_type") {
		if name := quotedName(key); name != nil {
			members = append(members, w.Member(of, name))
		} else {
			members = append(members, w.Index(of))
			w.Visit(key)
		}
	}
	return w.Union(members...)
}

func typescriptConditional(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	return grammar.Either("consequence alternative")(w, n)
}

func typescriptInfer(w *walker, n *node) ref {
	w.Declare(n.First(), facts.Decl{Kind: facts.TypeParameter, Space: facts.Types, In: w.Nearest(facts.BlockScope)})
	return 0
}

func typescriptCast(w *walker, n *node) ref {
	parts := n.Parts()
	if len(parts) < 2 {
		return w.Rest(n) // as const
	} else if n.Is("type_assertion") {
		parts[0], parts[1] = parts[1], parts[0].First()
	}
	value, declared := w.Visit(parts[0]), w.Visit(parts[1])
	if w.Expect(value, declared); n.Is("satisfies_expression") {
		return value
	}
	return w.Instance(declared)
}

// typescriptParameters declares a node's type parameters in the current scope. A default serves for a bound.
func typescriptParameters(w *walker, n *node) {
	for _, parameter := range n.All("type_parameters/type_parameter") {
		w.Declare(parameter.Get("name"), facts.Decl{Kind: facts.TypeParameter, Space: facts.Types, Type: w.Visit(parameter.Get("constraint value"))})
	}
}

// typescriptSignature reads a member with no name: one that is called, or any key.
func typescriptSignature(w *walker, n *node) ref {
	member := facts.Decl{Kind: facts.Function, Flags: facts.Optional, Name: scriptCallMember}
	if !n.Is("index_signature") {
		scriptFunction(w, n, w.Declare(placeOf(n), member))
		return 0
	}
	w.Claim(n.Get("name"))
	if mapped := n.Get("mapped_type_clause"); mapped != nil {
		w.Declare(mapped.Get("name"), facts.Decl{Kind: facts.TypeParameter, Space: facts.Types})
		// { [K in keyof T]: … } has the members of T, and tsc renames them together.
		if keys := mapped.Get("type"); keys.Is("index_type_query") {
			w.AddBase(w.Visit(keys.First()))
			return 0
		} else if !keys.Is("predefined_type union_type literal_type") {
			w.AddBase(0)
		}
	}
	w.Declare(placeOf(n), facts.Decl{Flags: facts.Optional, Name: facts.AnyKey, Type: w.Visit(n.Get("type"))})
	return 0
}

// typescriptMembers puts those of an object type or an intersection in the current scope.
func typescriptMembers(w *walker, n *node) ref {
	w.Scope(w.Current).Structural = true
	for _, part := range n.Parts() {
		switch {
		case !n.Is("intersection_type"):
			w.Visit(part)
		case part.Is("object_type intersection_type"):
			w.VisitWith(part, typescriptMembers)
		default:
			w.AddBase(w.Visit(part))
		}
	}
	return 0
}

func typescriptAnonymous(w *walker, n *node) ref {
	scope := w.Enter(facts.TypeScope, n)
	typescriptMembers(w, n)
	return w.ScopeValue(scope)
}

func typescriptInterface(w *walker, n *node) ref {
	name := n.Get("name")
	id := w.Declare(name, facts.Decl{Kind: facts.Interface, Space: facts.Types, Flags: scriptReach(w, n)})
	// In "declare module" or "declare global", it may add to a type that is declared elsewhere.
	if around := n.Parent.Up(); around.Get("name").Is("string") {
		w.EnterExtension(impliedAt(w.Builder, w.ImpliedMember(w.Module(around.Get("name").Unquoted()), name.Text()), name), n)
	} else if w.Binding(id).Flags&facts.Global != 0 && words.Among(name.Text(), scriptLibraryTypes) || around.Get("name").Text() == "NodeJS" {
		w.EnterExtension(w.Builtin(name.Text()), n)
	} else {
		w.EnterBody(id, facts.TypeScope, n)
	}
	typescriptParameters(w, n)
	w.Inherit(w.VisitAll(n.Get("extends_type_clause").Parts())...)
	w.VisitWith(n.Get("body"), typescriptMembers)
	return w.Binding(id).Site
}

func typescriptAlias(w *walker, n *node) ref {
	alias, value := facts.Decl{Kind: facts.Alias, Space: facts.Types, Flags: scriptReach(w, n)}, n.Get("value")
	if value.Is("object_type intersection_type") {
		alias.Kind = facts.Interface
		w.EnterBody(w.Declare(n.Get("name"), alias), facts.TypeScope, n)
		typescriptParameters(w, n)
		return w.VisitWith(value, typescriptMembers)
	}
	id := w.Declare(n.Get("name"), alias)
	if n.Get("type_parameters") != nil {
		w.EnterBody(id, facts.BlockScope, n)
		typescriptParameters(w, n)
	}
	aliased := w.Visit(value)
	w.Binding(id).Value = aliased
	return 0
}

func typescriptEnum(w *walker, n *node) ref {
	id := w.Declare(n.Get("name"), facts.Decl{Kind: facts.Type, Flags: scriptReach(w, n)})
	w.Open(w.ScopeValue(w.EnterBody(id, facts.TypeScope, n)), facts.Inside)
	for _, member := range n.Get("body").Parts() {
		if member.Is("enum_assignment") {
			member = member.Get("name")
		}
		w.Declare(scriptKey(w, member), facts.Decl{Flags: facts.Static, Value: w.Builtin("String")})
	}
	return 0
}

func typescriptNamespace(w *walker, n *node) ref {
	names := leaves(n.All("name"), "object property", "identifier property_identifier")
	for _, name := range names {
		w.EnterBody(w.Declare(name, facts.Decl{Kind: facts.Object, Flags: scriptReach(w, n)}), facts.ModuleScope, n)
	}
	if w.Skip(n.Get("name")); len(names) == 0 {
		w.Enter(facts.ModuleScope, n)
	}
	return w.VisitWith(n.Get("body"), grammar.Last)
}

// typescriptAmbient keeps what "declare global" holds out of a block, which would make it local.
func typescriptAmbient(w *walker, n *node) ref {
	if n.Get("'global'") != nil {
		w.Enter(facts.ModuleScope, n)
		w.VisitWith(n.Get("statement_block"), grammar.Last)
	}
	return w.Rest(n)
}
