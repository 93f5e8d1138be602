package overview

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/words"
)

// A note is what can be said about a node.
type note struct {
	// words is from a doc comment, else the main names.
	words []string
	isDoc bool
	// names is a file's main names, for a line too short for its doc.
	names []string
	// symbols are those of a file, the most telling first.
	symbols []syntax.Symbol
}

// notes reads files to annotate nodes. One that cannot be read has no words.
type notes struct{ view *source.View }

const mostMainNames = 4

func (n notes) of(ctx context.Context, about *node) *note {
	if about.isFolder() {
		return n.ofFolder(ctx, about)
	}
	if about.language == "" {
		return &note{}
	}
	outline, err := n.view.Outline(ctx, about.path)
	if err != nil {
		return &note{}
	}
	made := &note{symbols: n.rank(about.path, outline)}
	made.words, made.names = fileDoc(outline), mainNames(made.symbols)
	// A package's doc is on the line of its folder already.
	if len(made.words) == 0 || len(made.symbols) > 0 && (isGateway(about.path) || strings.HasPrefix(outline.Doc, "Package ")) {
		made.words = made.names
	}
	return made
}

func fileDoc(outline *syntax.Outline) []string {
	said := summary(outline.Doc, outline.Package)
	if isBoilerplate(outline.Doc) || len(said) > 0 && words.Among(strings.ToLower(said[0]), origins) {
		return nil
	}
	return said
}

// origins start a sentence on where a file came from, and not on what it does.
const origins = "started based copied adapted derived originally ported taken borrowed forked inspired written created author author: todo todo: fixme"

// within is what to say of a file in so many words. A sentence cut to a word or two says nothing.
func (n *note) within(limit int) string {
	const leastOfCut = 3
	if said := shorten(n.words, limit); len(n.words) <= limit || len(n.names) == 0 || len(strings.Fields(said)) >= leastOfCut {
		return said
	}
	return shorten(n.names, limit)
}

func mainNames(symbols []syntax.Symbol) []string {
	var names []string
	for _, symbol := range symbols {
		if len(names) < mostMainNames && !isMember(symbol) && !slices.Contains(names, symbol.Name) {
			names = append(names, symbol.Name)
		}
	}
	return strings.Fields(strings.Join(names, ", "))
}

func isMember(symbol syntax.Symbol) bool {
	return symbol.Kind == decl.Method || symbol.Kind == decl.Constructor
}

// rank orders the symbols that are worth a line: by being public, documented,
// large, and named in other files.
func (n notes) rank(file string, outline *syntax.Outline) []syntax.Symbol {
	memberLines := map[string]int{}
	for _, symbol := range outline.Symbols {
		memberLines[symbol.Owner()] += symbol.End - symbol.Start + 1
	}
	stem, _, _ := strings.Cut(strings.ReplaceAll(path.Base(file), "_", ""), ".")
	scores := map[syntax.Symbol]float64{}
	var ranked []syntax.Symbol
	var holders []index.Posting
	for _, symbol := range outline.Symbols {
		if !isListed(symbol, outline) {
			continue
		}
		lines := max(symbol.End-symbol.Start+1, memberLines[symbol.Qualified])
		score := 0.7*math.Log2(float64(lines+1)) + points(symbol.Exported, 8) + points(symbol.Doc != "", 1) +
			points(strings.EqualFold(symbol.Name, stem), 3) + points(decl.HasMembers(symbol.Kind), 2) -
			points(symbol.Kind == decl.Variable || symbol.Kind == decl.Constant, 3)
		// A member's name is too common to tell how much that member is used.
		if symbol.Parent < 0 && !isMember(symbol) {
			holders = n.view.Index.Postings(holders[:0], index.Identifiers, strings.TrimLeft(symbol.Name, "$"))
			score += math.Log2(float64(len(holders) + 1))
		}
		scores[symbol], ranked = score, append(ranked, symbol)
	}
	slices.SortStableFunc(ranked, func(a, b syntax.Symbol) int { return cmp.Compare(scores[b], scores[a]) })
	listed := map[string]bool{}
	return slices.DeleteFunc(ranked, func(symbol syntax.Symbol) bool {
		isOverload := listed[symbol.Qualified]
		listed[symbol.Qualified] = true
		return isOverload
	})
}

func points(earned bool, worth float64) float64 {
	if earned {
		return worth
	}
	return 0
}

// isListed leaves out fields, locals, and the blocks that only group symbols.
func isListed(symbol syntax.Symbol, outline *syntax.Outline) bool {
	if symbol.Kind == decl.Impl || decl.IsSection(symbol.Kind) || symbol.Name == "_" || symbol.Name == "__all__" {
		return false
	}
	if symbol.Parent < 0 {
		return true
	}
	parent := outline.Symbols[symbol.Parent].Kind
	return decl.IsSection(parent) || !decl.IsCallable(parent) && (decl.IsCallable(symbol.Kind) || decl.HasMembers(symbol.Kind) || symbol.Kind == decl.Heading)
}
