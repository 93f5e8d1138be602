package grammar

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// Trees deeper than this are chains of operators, and hold no declarations.
const maxTreeDepth = 400

type walker struct {
	*Grammar
	rules       map[string][]*Rule
	symbols     []Found
	imports     []placedImport
	packageName string
}

type placedImport struct {
	decl.Import
	at int
}

func (g *Grammar) walk(t *tree) *walker {
	w := &walker{Grammar: g, rules: map[string][]*Rule{}}
	for i := range g.Rules {
		for nodeType := range strings.FieldsSeq(g.Rules[i].Nodes) {
			w.rules[nodeType] = append(w.rules[nodeType], &g.Rules[i])
		}
	}
	w.visit(t.root, place{})
	return w
}

// place is what a node lies in.
type place struct {
	function, value bool
	depth           int
}

func (w *walker) visit(n *Node, in place) {
	rules := w.rules[n.Type]
	if in.depth++; in.depth == maxTreeDepth || (in.function || in.value && len(rules) == 0) && !w.mayNest(n) {
		return
	}
	known := len(w.symbols)
	for _, rule := range rules {
		w.apply(rule, n, in.function)
	}
	if len(w.symbols) > known {
		kind := w.symbols[known].Kind
		in.value = isValue(kind)
		in.function = decl.IsCallable(kind) || kind == decl.Property || kind == decl.Macro || in.function && !decl.HasMembers(kind)
	}
	in.function = in.function || n.Is(w.Closures)
	for _, child := range n.Children() {
		if child.Type[0] != '\'' && !strings.HasSuffix(child.Type, "identifier") && !child.isComment() {
			w.visit(child, in)
		}
	}
	// Frees the part of the tree that is done with.
	n.children, n.expanded = nil, false
}

func isValue(kind string) bool {
	return kind == decl.Variable || kind == decl.Constant || kind == decl.Field || kind == decl.Property
}

func (w *walker) apply(rule *Rule, n *Node, local bool) {
	switch {
	case rule.Imports != nil:
		for _, found := range rule.Imports(n) {
			w.imports = append(w.imports, placedImport{found, n.Start})
		}
	case rule.Package != "":
		w.packageName = strings.TrimPrefix(w.packageName+"."+n.Get(rule.Package).Text(), ".")
	case rule.Names != nil:
		for _, name := range rule.Names(n) {
			w.declare(rule, n, name, local)
		}
	default:
		path := rule.Name
		if path == "" {
			path = "name"
		}
		for _, name := range n.All(path) {
			if w.declare(rule, n, name, local); !rule.Each {
				break
			}
		}
	}
}

func (w *walker) declare(rule *Rule, n, name *Node, local bool) {
	outer := n
	for outer.Parent.Is(w.Wrappers) && (outer != n || w.isOnlyOneOfItsType(n)) {
		outer = outer.Parent
	}
	found := Found{NameNode: name, Local: local, damaged: n.hasError(), Found: decl.Found{
		Name: name.Text(), Kind: rule.Kind, NameAt: name.Start,
		Start: w.start(outer), Head: w.head(outer), Body: w.body(n, name), End: end(outer),
	}}
	if w.Trailer != nil {
		found.End = max(found.End, w.Trailer(outer))
	}
	found.Exported = !local && (w.Exported == nil || w.Exported(n, found.Name, w.modifiers(n, found.Head, name.Start)))
	if rule.Refine != nil && !rule.Refine(n, &found) {
		return
	}
	if isValue(found.Kind) && local && !found.Promoted || found.Name == "" || found.Name == "_" || strings.Contains(found.Name, "\n") {
		return
	}
	w.symbols = append(w.symbols, found)
}

func (w *walker) isOnlyOneOfItsType(n *Node) bool {
	count := 0
	for _, sibling := range n.Parent.Children() {
		if sibling.Type == n.Type {
			if count++; count > 1 {
				return false
			}
		}
	}
	return true
}

func (w *walker) modifiers(n *Node, head, nameAt int) string {
	before := n.tree.text[min(head, nameAt):nameAt]
	return strings.Join(strings.Fields(string(before[:min(len(before), 200)])), " ")
}

// start takes in the decorators before a node, and the comments among them.
func (w *walker) start(n *Node) int {
	start := n.Start
	for before := n.Previous(); before.Is(w.Decorators) || before.isComment(); before = before.Previous() {
		if !before.isComment() {
			start = before.Start
		}
	}
	return start
}

// head is where a node starts once its decorators are left out.
func (w *walker) head(n *Node) int {
	for _, child := range n.Children() {
		switch {
		case child.Is(w.Decorators), child.isComment():
		case child.Type != "modifiers":
			return child.Start
		case w.head(child) < child.End:
			return w.head(child)
		}
	}
	return n.End
}

// body is where a signature ends: at the node's body, or else with the line of its name.
func (w *walker) body(n, name *Node) int {
	for _, child := range n.Children() {
		if child.Start >= name.End && (child.Field == "body" || child.Is(w.Bodies)) {
			before := child.Previous()
			for before.isComment() || before.Is("':'") {
				before = before.Previous()
			}
			if before != nil {
				return before.End
			}
		}
	}
	line := n.tree.text[name.Start:max(n.End, name.End)]
	line = line[:lex.LineEnd(line, 0)]
	if bytes.Count(line, []byte("(")) > bytes.Count(line, []byte(")")) && !bytes.Contains(line, []byte("=")) {
		return n.End
	}
	return name.Start + len(line)
}

// end leaves out the comments that some grammars hang on the node before them.
func end(n *Node) int {
	children := n.Children()
	for i := len(children) - 1; i >= 0; i-- {
		if child := children[i]; !child.isComment() && len(bytes.TrimSpace(child.bytes())) > 0 {
			if i == len(children)-1 && len(bytes.TrimSpace(n.tree.text[min(child.End, n.End):n.End])) > 0 {
				break
			}
			return end(child)
		}
	}
	return n.End
}
