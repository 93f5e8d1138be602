package lang

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

// What Java, C#, Kotlin, Scala and Swift have in common.

// hasModifier reports whether a declaration has one of some keywords.
func hasModifier(n *node, keywords string) bool {
	return slices.ContainsFunc(n.Children(), func(child *node) bool {
		if child.Is("modifiers") {
			return hasModifier(child, keywords)
		}
		return (child.Type[0] == '\'' || strings.HasSuffix(child.Type, "modifier")) && words.Among(child.Text(), keywords)
	})
}

// importedPath reads the parts of a path such as java.util.Map.Entry. Those before the first
// capital are taken for its package, but for the last few, which are known to name something in it.
func importedPath(w *walker, parts []*node, named int) ref {
	var names []string
	for len(parts) > named && !startsInUpperCase(parts[0].Text()) {
		w.Claim(parts[0])
		names, parts = append(names, unquote(parts[0].Text())), parts[1:]
	}
	path := w.Namespace(strings.Join(names, "."))
	for _, part := range parts {
		path = w.As(facts.Imported, w.Member(path, bare(part)))
	}
	return path
}

// bare is a name without the backticks or the @ that let a keyword be one.
func bare(n *node) facts.Span {
	span, text := n.Span(), n.Text()
	if strings.HasPrefix(text, "`") && len(text) > 2 {
		return facts.Span{Start: span.Start + 1, End: span.End - 1}
	}
	if strings.HasPrefix(text, "@") {
		span.Start++
	}
	return span
}

// declareBare is Declare for a name that may be quoted.
func declareBare(w *walker, name *node, d facts.Decl) facts.BindingID {
	w.Claim(name)
	return w.Declare(bare(name), d)
}

func memberBare(w *walker, of ref, name *node) ref {
	w.Claim(name)
	return w.Member(of, bare(name))
}

// ownMember stands, at a name's place, for the member of that name in the type around it.
func ownMember(w *walker, name *node, space facts.Space) ref {
	span := bare(name)
	member := w.InSpace(space, w.ImpliedMember(w.Self(), string(w.Text[span.Start:span.End])))
	w.Expr(member).Start, w.Expr(member).End = int32(span.Start), int32(span.Start)
	return member
}

// component is a parameter of a primary constructor, which is also declared as a member.
type component struct {
	name     *node
	declared ref // its type
	flags    facts.Flags
}

// primaryConstructor lets calls of a type check their arguments, and name its members by their keys.
func primaryConstructor(w *walker, at *node, components []component) {
	if at == nil {
		return
	}
	w.EnterBody(w.Declare(facts.Span{}, facts.Decl{Kind: facts.Constructor, Name: "constructor"}), facts.FunctionScope, at)
	forwardParameters(w, components)
	w.Leave()
}

// forwardParameters gives the current function parameters that stand for the members of their names.
func forwardParameters(w *walker, components []component) {
	for _, c := range components {
		member := ownMember(w, c.name, facts.Values)
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Flags: c.flags | facts.Forwards, Name: w.NameOf(member), Type: c.declared, Value: member})
	}
}

// classFlags gives the flags that a member's keywords imply in all these languages.
func classFlags(w *walker, n *node) (flags facts.Flags) {
	if hasModifier(n, "static") {
		flags |= facts.Static
	}
	if hasModifier(n, "override") {
		flags |= facts.Overrides
	}
	if hasModifier(n, "private") {
		flags |= facts.Private | facts.Sealed
	}
	if isInFunction(w) {
		return 0
	}
	return flags
}

// returnsPart is the rule for "return".
func returnsPart(w *walker, n *node) ref {
	if n.First() != nil {
		w.Return(w.Rest(n))
	}
	return 0
}

// castTo gives the rule for a node whose value is of the type on a path.
func castTo(path string) grammar.Visit {
	return func(w *walker, n *node) ref {
		w.Rest(n)
		return w.Instance(w.Visit(n.Last(path)))
	}
}

// withoutLabel gives the rule for a statement whose own identifier is a label.
func withoutLabel(w *walker, n *node) ref {
	w.Claim(n.Get("identifier"))
	return 0
}

// anyTerm is the namespaces of a value and a function, for the languages in which those share one.
const anyTerm = facts.Values | facts.Functions

func isInFunction(w *walker) bool {
	kind := w.Scope(w.Current).Kind
	return kind == facts.FunctionScope || kind == facts.BlockScope
}

// expectedType stands for the type that an expression's place expects, once Expect has told it.
func expectedType(w *walker) ref {
	defer w.Leave()
	return w.ScopeValue(w.Enter(facts.ObjectScope, facts.Span{}))
}

// functionType gives the type of a function whose parameters have no names. It leaves that function's scope current.
func functionType(w *walker, at *node, result ref, parameters []ref) ref {
	signature := w.ScopeValue(w.Enter(facts.FunctionScope, facts.Span{Start: at.Span().Start, End: at.Span().Start}))
	w.SetResult(result)
	for _, declared := range parameters {
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Type: declared})
	}
	return signature
}

// dottedType reads a type such as a.B<C>, whose names and type arguments are all children of one node.
func dottedType(w *walker, n *node) (named ref) {
	for _, part := range n.Parts() {
		switch {
		case part.Is("type_arguments"):
			named = w.Generic(named, w.VisitAll(part.Parts())...)
		case named == 0 && part.Text() == "Self":
			w.Claim(part)
			named = w.Self()
		case named == 0:
			named = w.Visit(part)
		default:
			named = w.As(facts.AsType, w.InSpace(facts.Types, memberBare(w, named, part)))
		}
	}
	return named
}

// nameIn gives the rule for an identifier that may be quoted.
func nameIn(space facts.Space, role facts.Role) grammar.Visit {
	return func(w *walker, n *node) ref {
		w.Claim(n)
		return w.As(role, w.InSpace(space, w.Name(bare(n))))
	}
}

// blockValue is the rule for a block whose value is that of its last statement.
func blockValue(w *walker, n *node) ref {
	w.Enter(facts.BlockScope, n)
	return w.Rest(n)
}

// generatedFunction declares a member that the compiler makes, and enters its scope.
func generatedFunction(w *walker, name string, result ref) {
	w.EnterBody(w.Declare(facts.Span{}, facts.Decl{Kind: facts.Function, Space: facts.Functions, Flags: facts.Static, Name: name}), facts.FunctionScope, facts.Span{})
	w.SetResult(result)
}

// enumMembers declares what every enum has on the JVM.
func enumMembers(w *walker, array string) {
	w.Inherit(w.Builtin("Enum"))
	generatedFunction(w, "values", w.List(array, w.Self()))
	w.Leave()
	generatedFunction(w, "valueOf", w.Self())
	w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter})
	w.Leave()
}

// copyFunction declares the copy of a data class, whose keys are its members.
func copyFunction(w *walker, components []component) {
	components = slices.Clone(components)
	for i := range components {
		components[i].flags = facts.Optional
	}
	generatedFunction(w, "copy", w.Self())
	forwardParameters(w, components)
	w.Leave()
}
