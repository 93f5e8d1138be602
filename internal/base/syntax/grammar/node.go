package grammar

import (
	"context"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// Node is a node of a syntax tree. A call into C is slow, so each fact is asked
// for once, and children only on need. Its methods may be called on nil.
type Node struct {
	Type       string
	Field      string // its role in its parent, if the grammar names one
	Start, End int
	Parent     *Node

	index    int
	inner    *sitter.Node
	tree     *tree
	children []*Node
	expanded bool
	visited  bool
	value    facts.Ref
}

type tree struct {
	text     []byte
	inner    *sitter.Tree
	language *sitter.Language
	cursor   *sitter.TreeCursor
	types    map[sitter.Symbol]string
	root     *Node
	// undisguised is the text before its newer syntax was rewritten, if any was.
	undisguised []byte
	// skipped is how many bytes the parser was shown before the text.
	skipped int
	// origin is where text starts in its file.
	origin int
}

func parse(language *sitter.Language, text []byte) (*tree, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(language)
	inner, err := parser.ParseCtx(context.Background(), nil, text)
	if err != nil {
		return nil, err
	}
	t := &tree{text: text, inner: inner, language: language, cursor: sitter.NewTreeCursor(inner.RootNode()), types: map[sitter.Symbol]string{}}
	t.root = t.wrap(inner.RootNode())
	return t, nil
}

func (t *tree) close() {
	t.cursor.Close()
	t.inner.Close()
}

func (t *tree) wrap(inner *sitter.Node) *Node {
	symbol := inner.Symbol()
	name, known := t.types[symbol]
	if !known {
		// A keyword is quoted, since Ruby has both a "class" and a class.
		if name = t.language.SymbolName(symbol); !inner.IsNamed() {
			name = "'" + name + "'"
		}
		t.types[symbol] = name
	}
	return &Node{Type: name, Start: t.offset(inner.StartByte()), End: t.offset(inner.EndByte()), inner: inner, tree: t}
}

func (t *tree) offset(parsed uint32) int { return min(max(int(parsed)-t.skipped, 0), len(t.text)) }

// Children are all of a node's children, keywords and punctuation too.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	if !n.expanded && n.Type[0] != '\'' {
		n.expanded = true
		cursor := n.tree.cursor
		cursor.Reset(n.inner)
		for more := cursor.GoToFirstChild(); more; more = cursor.GoToNextSibling() {
			child := n.tree.wrap(cursor.CurrentNode())
			child.Field, child.Parent, child.index = cursor.CurrentFieldName(), n, len(n.children)
			n.children = append(n.children, child)
		}
	}
	return n.children
}

// All follows a path such as "declarator/name identifier". Each step, between
// slashes, picks the children that have one of its words as field or as type.
func (n *Node) All(path string) []*Node {
	step, rest, deeper := strings.Cut(path, "/")
	var picked []*Node
	for _, child := range n.Children() {
		switch {
		case !words.Among(child.Field, step) && !child.Is(step):
		case deeper:
			picked = append(picked, child.All(rest)...)
		default:
			picked = append(picked, child)
		}
	}
	return picked
}

// Get is the first node on a path, or nil.
func (n *Node) Get(path string) *Node {
	if picked := n.All(path); len(picked) > 0 {
		return picked[0]
	}
	return nil
}

// Is says whether the node has one of some types, with single spaces between.
func (n *Node) Is(types string) bool { return n != nil && words.Among(n.Type, types) }

// Up is the parent, or nil.
func (n *Node) Up() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

// Previous is the sibling before, or nil.
func (n *Node) Previous() *Node {
	if n == nil || n.index == 0 {
		return nil
	}
	return n.Parent.children[n.index-1]
}

// Text is the node's source.
func (n *Node) Text() string {
	if n != nil && n.tree.undisguised != nil {
		return string(n.tree.undisguised[n.Start:n.End])
	}
	return string(n.bytes())
}

// Unquoted is the source of a string without its quotes.
func (n *Node) Unquoted() string { return strings.Trim(n.Text(), "\"'`") }

func (n *Node) bytes() []byte {
	if n == nil {
		return nil
	}
	return n.tree.text[n.Start:n.End]
}

func (n *Node) hasError() bool { return n.inner.HasError() }

func (n *Node) isComment() bool { return n != nil && strings.HasSuffix(n.Type, "comment") }

// Next is the sibling after, or nil.
func (n *Node) Next() *Node {
	if n.Up() == nil || n.index+1 >= len(n.Parent.children) {
		return nil
	}
	return n.Parent.children[n.index+1]
}

// Between is the source from this node's end to a later one's start.
func (n *Node) Between(later *Node) []byte { return n.tree.text[n.End:max(n.End, later.Start)] }
