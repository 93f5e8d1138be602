// Package grammar reads declarations and syntax errors off tree-sitter's trees,
// by rules that each language gives as data. Grammars are C, and may crash or
// hang: they are never run outside a worker process.
package grammar

import (
	"bytes"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// Parsers are the tree-sitter grammars to try on a text, in order, until one finds no error.
type Parsers []func() *sitter.Language

// Grammar says where a language's declarations are in its trees. Lists of node
// types are words with single spaces between; a keyword's type is in single quotes.
type Grammar struct {
	Parsers Parsers
	// Choose replaces Parsers where the text hints at a dialect.
	Choose func(text []byte) Parsers
	// Prepare rewrites what the parser cannot take, and Reveal what would hide
	// declarations from it. Each leaves its argument alone, and keeps every offset.
	Prepare, Reveal func(text []byte, rules lex.Rules) []byte
	// Enclosure is put around a text with errors, where a file may hold what the
	// grammar knows only inside a block, as OCaml's interfaces do.
	Enclosure [2]string
	// Newer is shown each token of a text with errors, to rewrite the syntax that came after the grammar.
	Newer func(d Rewriter, i int)
	Rules []Rule
	// Wrappers belong to the declaration inside them, as "export" does.
	Wrappers string
	// Decorators belong to the declaration after them, but not to its signature.
	Decorators string
	// Trailer gives the end of what belongs to a declaration and yet lies after its node, or 0.
	Trailer func(n *Node) int
	// EndMarkers says that a line "end NAME" may follow a declaration. The tree leaves it out.
	EndMarkers bool
	// Bodies end a signature, as the field "body" does.
	Bodies string
	// Closures are functions without a name, whose variables are local.
	Closures string
	// Nested is text that any rule's node in a function or a value must hold. The rest is not walked.
	Nested []string
	// Keywords are those that introduce a named declaration, to find the ones that the parser lost.
	Keywords []Keyword
	// Misreads says that the parser may lose declarations even where it reports no error.
	Misreads bool
	// Exported judges by the declaration's name and the words before it. All is, by default.
	Exported func(n *Node, name, modifiers string) bool
	// Exports lists the names that are exported apart from their declarations.
	Exports func(root *Node) []string
	// FileDoc gives the doc of the whole file, where that is not its first comment.
	FileDoc func(root *Node) string
}

// Rule makes a symbol, an import or the package's name out of a node.
type Rule struct {
	Nodes string
	Kind  string
	// Name is the path to the name that the node declares; "name" by default.
	Name string
	// Each takes every name on that path, not just the first.
	Each bool
	// Names replaces Name where no one path leads to them all.
	Names func(n *Node) []*Node
	// Refine corrects what was found, or turns it down.
	Refine func(n *Node, found *Found) bool
	// Imports gives what the node imports.
	Imports func(n *Node) []decl.Import
	// Package is the path to the name of the file's package.
	Package string
}

// Found is a declaration in the making.
type Found struct {
	decl.Found
	NameNode *Node
	// Local is set inside a function, where variables are not symbols.
	Local bool

	damaged bool
}

// Keyword introduces a kind of declaration.
type Keyword struct{ Word, Kind string }

// Outline adds the declarations in code to out. code is the builder's text, or a
// copy with other languages blanked; more are the declarations in those.
func (g *Grammar) Outline(out *decl.Builder, code []byte, rules lex.Rules, more []decl.Found) error {
	if g.Reveal != nil {
		code = g.Reveal(code, rules)
	}
	best, err := g.parse(code, rules)
	if err != nil {
		return err
	}
	defer best.close()
	walked := g.walk(best)
	if best.root.hasError() {
		walked = g.recoverFromErrors(best, walked, rules)
	} else if g.Misreads {
		walked.fillIn(rules.Tokens(code).Paired())
	}
	if best.undisguised != nil {
		walked.takeInHidden(rules.Tokens(best.undisguised), best.text)
	}
	for _, found := range walked.symbols {
		if g.EndMarkers {
			found.End = afterEndMarkers(code, found.Found)
		}
		more = append(more, found.Found)
	}
	out.AddAll(more)
	if g.Exports != nil {
		markExported(out.Outline.Symbols, g.Exports(best.root))
	}
	for _, found := range walked.imports {
		out.Import(found.at, found.Import)
	}
	out.Outline.Package = walked.packageName
	if g.FileDoc != nil {
		out.Outline.Doc = g.FileDoc(best.root)
	}
	return nil
}

// afterEndMarkers passes the markers that close a declaration, or a block inside it.
func afterEndMarkers(code []byte, found decl.Found) int {
	indent := func(at int) int { return lex.Indent(code[lex.LineStart(code, at):]) }
	for end := min(found.End, len(code)); ; {
		next := len(code) - len(bytes.TrimLeft(code[end:], " \t\r\n"))
		if !lex.HasPrefix(code[next:], "end ") {
			return end
		}
		name := next + len("end ")
		if lex.WordEnd(code, name) == name || indent(next) < indent(found.Head) {
			return end
		}
		end = lex.WordEnd(code, name)
	}
}

func markExported(symbols []decl.Symbol, names []string) {
	slices.Sort(names)
	for i := range symbols {
		if _, listed := slices.BinarySearch(names, symbols[i].Name); listed && symbols[i].Parent < 0 {
			symbols[i].Exported = true
		}
	}
}

// parse rewrites newer syntax only once it has met an error, so that most texts pay nothing for it.
func (g *Grammar) parse(text []byte, rules lex.Rules) (*tree, error) {
	if g.Prepare != nil {
		text = g.Prepare(text, rules)
	}
	t, err := g.parseAnyDialect(text)
	if err != nil || !t.root.hasError() {
		return t, err
	}
	if older := g.rewritten(text, rules); !bytes.Equal(older, text) {
		t.close()
		if t, err = g.parseAnyDialect(older); err == nil {
			t.undisguised = text
		}
	}
	return t, err
}

// parseAnyDialect gives the first tree without errors, or else the first tree.
func (g *Grammar) parseAnyDialect(text []byte) (*tree, error) {
	parsers := g.Parsers
	if g.Choose != nil {
		parsers = g.Choose(text)
	}
	first, err := parse(parsers[0](), text)
	if err != nil || !first.root.hasError() {
		return first, err
	}
	for _, language := range parsers[1:] {
		if other, err := parse(language(), text); err == nil && !other.root.hasError() {
			first.close()
			return other, nil
		} else if err == nil {
			other.close()
		}
	}
	if before, after := g.Enclosure[0], g.Enclosure[1]; before != "" {
		if whole, err := parse(first.language, slices.Concat([]byte(before), text, []byte(after))); err == nil && !whole.root.hasError() {
			first.close()
			whole.text, whole.skipped = text, len(before)
			whole.root = whole.wrap(whole.root.inner)
			return whole, nil
		} else if err == nil {
			whole.close()
		}
	}
	return first, nil
}

func (g *Grammar) mayNest(n *Node) bool {
	return slices.ContainsFunc(g.Nested, func(word string) bool { return bytes.Contains(n.bytes(), []byte(word)) })
}
