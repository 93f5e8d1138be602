package grammar

import (
	"bytes"
	"slices"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// Each round is a parse, and most texts need one.
const maxHollowRounds = 3

// reparseWithoutBadBlocks parses again without the insides of the blocks that hold errors, since
// one unknown expression can put a parser out of step for the rest of a class.
// What lies inside such a block is kept from the parse before.
func (g *Grammar) reparseWithoutBadBlocks(t *tree, walked *walker, tokens *lex.Tokens) *walker {
	text, errors := t.text, errorsIn(t.root, nil)
	for range maxHollowRounds {
		emptied := g.withoutBlocks(text, errors, tokens)
		if bytes.Equal(emptied, text) {
			break
		}
		next, err := parse(t.language, emptied)
		if err != nil {
			break
		}
		next.undisguised = t.undisguised
		again := g.walk(next)
		text, errors = emptied, errorsIn(next.root, nil)
		next.close()
		// A parser may recover worse from what is left of an error.
		if again.keepBlanked(walked, emptied); len(errors) == 0 || len(again.symbols) >= len(walked.symbols) {
			walked = again
		}
	}
	return walked
}

// errorsIn gives the outermost stretches that the parser skipped or made up.
func errorsIn(n *Node, errors []lex.Region) []lex.Region {
	if len(errors) == MaxSyntaxErrors || !n.hasError() {
		return errors
	}
	known := len(errors)
	for _, child := range n.Children() {
		if n.Type != "ERROR" {
			errors = errorsIn(child, errors)
		}
	}
	if len(errors) == known {
		return append(errors, lex.Region{Start: n.Start, End: n.End})
	}
	return errors
}

// withoutBlocks empties the braces around each error, and those that open in it, unless they hold a type's members.
func (g *Grammar) withoutBlocks(text []byte, errors []lex.Region, tokens *lex.Tokens) []byte {
	text = bytes.Clone(text)
	for _, stretch := range errors {
		first, limit := tokens.Holding(stretch.Start), tokens.Holding(stretch.End)
		brace := tokens.Opener(first)
		for brace >= 0 && tokens.Kind(brace) != '{' {
			brace = tokens.Opener(brace)
		}
		if brace >= 0 && !g.holdsMembers(tokens, brace) {
			first = brace
		}
		for i := first; i < max(limit, first+1); i++ {
			if tokens.Kind(i) == '{' && !g.holdsMembers(tokens, i) {
				lex.Blank(text[tokens.At(i).End:tokens.At(tokens.At(i).Partner).Start])
				i = tokens.At(i).Partner
			}
		}
	}
	return text
}

// holdsMembers goes by the nearest keyword in the statement that a brace belongs to.
func (g *Grammar) holdsMembers(tokens *lex.Tokens, brace int) bool {
	for i := brace - 1; i >= 0 && !tokens.Is(i, "; { } ( ["); i = tokens.Previous(i) {
		if at := slices.IndexFunc(g.Keywords, func(k Keyword) bool { return tokens.Is(i, k.Word) }); at >= 0 {
			return !decl.IsCallable(g.Keywords[at].Kind)
		}
		if tokens.Is(i, "namespace module impl record") {
			return true
		}
	}
	return false
}

// keepBlanked takes over what an earlier walk found in the parts of a text that are now blank.
func (w *walker) keepBlanked(earlier *walker, text []byte) {
	isBlank := func(at int) bool { return at < len(text) && text[at] == ' ' }
	for _, found := range earlier.symbols {
		if isBlank(found.NameAt) && isBlank(found.Start) {
			w.symbols = append(w.symbols, found)
		}
	}
	// An import's own braces may have been emptied, so the earlier reading wins.
	known := map[int]bool{}
	for _, found := range earlier.imports {
		known[found.at] = true
	}
	w.imports = append(slices.DeleteFunc(w.imports, func(found placedImport) bool { return known[found.at] }), earlier.imports...)
	slices.SortStableFunc(w.imports, func(a, b placedImport) int { return a.at - b.at })
}
