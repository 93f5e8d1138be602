package grammar

import (
	"strconv"
	"strings"
	"sync"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
)

// A tree deeper than this is left partial, so that nothing that reads its facts runs out of stack.
const maxNamesDepth = 2000

// Names says what the nodes of a language's trees do with names.
type Names struct {
	// Identifiers are the types of node that are names. One that no rule claims is a stray.
	Identifiers string
	// Rules gives the rule for some types of node, with single spaces between. A node
	// with no rule has its children visited, and an unknown value.
	Rules map[string]Visit
	// Grammar parses for these rules, where the language's own will not do or it has none.
	Grammar *Grammar

	once   sync.Once
	byType map[string]Visit
}

// Visit records the facts of a node, and gives its value or the type that it names.
//
// Afterwards the walker visits the children that the rule did not, in the scope that
// the rule left current, except that an identifier among them becomes a stray. Then it
// returns to the scope in which the node lies, so a rule need not leave those it enters.
type Visit func(w *Walker, n *Node) facts.Ref

// Walker takes one tree through the rules.
type Walker struct {
	*facts.Builder
	// State is for the rules' own use.
	State any

	names     *Names
	depth     int
	fragments int
	unsure    bool
	stay      bool
}

// Extract adds the facts of some code to out, in its current scope, and gives the value of the
// root. The code is out's text from an offset on, or a part of it, or a copy with parts blanked.
func (g *Grammar) Extract(out *facts.Builder, names *Names, code []byte, offset int, rules lex.Rules) (facts.Ref, error) {
	return g.Walk(out, names, code, offset, rules, nil)
}

// Walk is Extract with a rule for the root in place of its own.
func (g *Grammar) Walk(out *facts.Builder, names *Names, code []byte, offset int, rules lex.Rules, root Visit) (facts.Ref, error) {
	names.once.Do(func() {
		names.byType = map[string]Visit{}
		for types, visit := range names.Rules {
			for nodeType := range strings.FieldsSeq(types) {
				names.byType[nodeType] = visit
			}
		}
	})
	t, err := g.parse(code, rules)
	if err != nil {
		return 0, err
	}
	defer t.close()
	if t.origin = offset; t.root.hasError() || t.undisguised != nil {
		out.SetPartial()
	}
	if root == nil {
		root = names.byType[t.root.Type]
	}
	return (&Walker{Builder: out, names: names}).VisitWith(t.root, root), nil
}

// Span is the node's place in the file. That of nil is empty.
func (n *Node) Span() facts.Span {
	if n == nil {
		return facts.Span{}
	}
	return facts.Span{Start: n.Start + n.tree.origin, End: n.End + n.tree.origin}
}

// Parts are a node's children without keywords, punctuation and comments.
func (n *Node) Parts() []*Node {
	var parts []*Node
	for _, child := range n.Children() {
		if child.isPart() {
			parts = append(parts, child)
		}
	}
	return parts
}

// First is the first of a node's Parts, or nil.
func (n *Node) First() *Node {
	for _, child := range n.Children() {
		if child.isPart() {
			return child
		}
	}
	return nil
}

// Last is the last node on a path, or nil. It tells a field from an earlier node whose type has the same name.
func (n *Node) Last(path string) *Node {
	if picked := n.All(path); len(picked) > 0 {
		return picked[len(picked)-1]
	}
	return nil
}

func (n *Node) isPart() bool { return n.Type[0] != '\'' && !n.isComment() }

// Visit runs a node's rule, once, and gives its value. That of nil is unknown.
func (w *Walker) Visit(n *Node) facts.Ref {
	if n == nil {
		return 0
	}
	return w.VisitWith(n, w.names.byType[n.Type])
}

// VisitWith is Visit with another rule than the node's own.
func (w *Walker) VisitWith(n *Node, visit Visit) facts.Ref {
	if n == nil {
		return 0
	}
	if n.visited || !n.isPart() && visit == nil || n.Is(w.names.Identifiers) && w.IsClaimed(n) {
		return n.value
	}
	if n.visited = true; w.depth == maxNamesDepth {
		w.SetPartial()
		return 0
	}
	w.depth++
	scope, wasUnsure := w.Current, w.unsure
	switch {
	case visit != nil:
		n.value = visit(w, n)
	case n.Is(w.names.Identifiers):
		n.value = w.Stray(n)
	case n.Type == "ERROR":
		w.unsure = true
	default:
		w.Rest(n)
	}
	stay := w.stay
	w.stay = false
	for _, child := range n.Children() {
		switch {
		case child.visited || !child.isPart():
		case !child.Is(w.names.Identifiers):
			w.Visit(child)
		case !w.IsClaimed(child):
			w.Stray(child)
		}
	}
	if w.unsure && w.Expr(w.Head(n.value)).Op != facts.OpDeclare {
		w.With(facts.Unsure, w.Head(n.value))
	}
	if w.depth, w.unsure = w.depth-1, wasUnsure; !stay {
		w.Current = scope
	}
	return n.value
}

// Stay keeps the current scope for the siblings after the node, as "package a.b;" needs. Call it last.
func (w *Walker) Stay() { w.stay = true }

// VisitAll gives the value of each of some nodes.
func (w *Walker) VisitAll(nodes []*Node) []facts.Ref {
	values := make([]facts.Ref, len(nodes))
	for i, n := range nodes {
		values[i] = w.Visit(n)
	}
	return values
}

// Rest visits the children of a node that have not been, identifiers too, and gives the value of the last.
func (w *Walker) Rest(n *Node) (last facts.Ref) {
	for _, child := range n.Children() {
		if child.isPart() {
			last = w.Visit(child)
		}
	}
	return last
}

// Skip says that nothing in a node is a name of the program's.
func (w *Walker) Skip(n *Node) {
	if n != nil {
		n.visited, n.expanded, n.children = true, true, nil
	}
}

// Block is the rule for a node that is a scope.
func Block(w *Walker, n *Node) facts.Ref {
	w.Enter(facts.BlockScope, n)
	w.Rest(n)
	return 0
}

// Last is the rule for a node whose value is that of its last part, as with parentheses.
func Last(w *Walker, n *Node) facts.Ref { return w.Rest(n) }

// Skipped is the rule for a node that holds no name of the program's.
func Skipped(w *Walker, n *Node) facts.Ref {
	w.Skip(n)
	return 0
}

// Self is the rule for "this".
func Self(w *Walker, _ *Node) facts.Ref { return w.Self() }

// Super is the rule for "super".
func Super(w *Walker, _ *Node) facts.Ref { return w.Super() }

// Null is the rule for "null".
func Null(w *Walker, _ *Node) facts.Ref { return w.Null() }

// Name gives the rule for an identifier that is looked up in some namespaces.
func Name(space facts.Space, role facts.Role) Visit {
	return func(w *Walker, n *Node) facts.Ref { return w.As(role, w.InSpace(space, w.Name(n))) }
}

// Member gives the rule for a node that names, at one path, a member of what is at another.
func Member(of, name string) Visit {
	return func(w *Walker, n *Node) facts.Ref { return w.Member(w.Visit(n.Get(of)), n.Last(name)) }
}

// Through gives the rule for a node whose value is that of the node on a path.
func Through(path string) Visit {
	return func(w *Walker, n *Node) facts.Ref {
		w.Rest(n)
		return w.Visit(n.Get(path))
	}
}

// Either gives the rule for a node whose value is that of any node on a path.
func Either(path string) Visit {
	return func(w *Walker, n *Node) facts.Ref {
		w.Rest(n)
		return w.Union(w.VisitAll(n.All(path))...)
	}
}

// Literal gives the rule for a node whose value is of a builtin type.
func Literal(builtin string) Visit {
	return func(w *Walker, n *Node) facts.Ref {
		w.Rest(n)
		return w.Builtin(builtin)
	}
}

// Tree spells out the tree of some code, for those who write rules.
func (g *Grammar) Tree(code []byte, rules lex.Rules) (string, error) {
	t, err := g.parse(code, rules)
	if err != nil {
		return "", err
	}
	defer t.close()
	var out strings.Builder
	var write func(n *Node)
	write = func(n *Node) {
		if n.Field != "" {
			out.WriteString(n.Field + ":")
		}
		if n.First() == nil && n.isPart() {
			out.WriteString(n.Type + "=" + strconv.Quote(n.Text()))
			return
		}
		out.WriteString(n.Type)
		for i, child := range n.Children() {
			out.WriteString(map[bool]string{true: "(", false: " "}[i == 0])
			if write(child); n == t.root || child == n.children[len(n.children)-1] {
				out.WriteString(map[bool]string{true: "\n", false: ")"}[n == t.root])
			}
		}
	}
	write(t.root)
	return out.String(), nil
}
