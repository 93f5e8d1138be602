package grammar

import (
	"slices"

	"pith/internal/base/syntax/facts"
)

// Each level parses its text once more, so this bounds the cost of macros inside macros.
const maxFragmentDepth = 8

// Fragment is code that a grammar takes for mere tokens, such as a macro's arguments.
type Fragment struct {
	// Code is the file's text from Offset on, or a copy with parts changed.
	Code   []byte
	Offset int
	// Before and After make a whole program of it. Their nodes have empty spans.
	Before, After string
}

// VisitFragment parses a fragment with the grammar of a node, and runs a rule on its
// root in the current scope. It does nothing and reports false if there is a syntax error.
func (w *Walker) VisitFragment(n *Node, f Fragment, visit Visit) (value facts.Ref, parsed bool) {
	if w.fragments == maxFragmentDepth {
		return 0, false
	}
	t, err := parse(n.tree.language, slices.Concat([]byte(f.Before), f.Code, []byte(f.After)))
	if err != nil {
		return 0, false
	}
	defer t.close()
	if t.root.hasError() {
		return 0, false
	}
	t.text, t.skipped, t.origin = f.Code, len(f.Before), f.Offset
	w.fragments++
	defer func() { w.fragments-- }()
	return w.VisitWith(t.wrap(t.root.inner), visit), true
}

// Ignore says that the names in a node are none of the program's, also to any other reading of the same text.
func (w *Walker) Ignore(n *Node) {
	for queue := []*Node{n}; len(queue) > 0; queue = queue[1:] {
		if queue = append(queue, queue[0].Children()...); queue[0].Is(w.names.Identifiers) {
			w.Claim(queue[0])
		}
	}
}

// Ignored is the rule that does so.
func Ignored(w *Walker, n *Node) facts.Ref {
	w.Ignore(n)
	return 0
}
