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
	for _, c := range components {
		member := ownMember(w, c.name, 0)
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Flags: c.flags | facts.Forwards, Name: w.NameOf(member), Type: c.declared, Value: member})
	}
	w.Leave()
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
	if kind := w.Scope(w.Current).Kind; kind == facts.FunctionScope || kind == facts.BlockScope {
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
