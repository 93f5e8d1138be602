// Package answer turns a ranking into a reply that needs no second call: the
// best hits' code with its line numbers, what calls it and what it calls, and the
// call paths among the symbols that the query names. It never ranks.
//
// Take "how does ServeHTTP reach Context.Next". named.go finds the definitions of
// the two names. flow.go asks the call graph for a path between them, and gets one
// by way of handleHTTPRequest. (Where a question only describes an end, described.go
// has those words ranked alone.) Each of the three becomes a block, whose key line is
// its call of the next. A ranked hit becomes a block too if its score is near the
// best, and any other is a line. render.go then shares the budget: a block is whole
// where it is short, and else package snippet keeps the lines that matter.
package answer

import (
	"context"
	"slices"
	"strings"

	"pith/internal/base/glob"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/callgraph"
	"pith/internal/find/search"
	"pith/internal/find/snippet"
)

// Hits is how many ranked hits an answer can use.
const Hits = 10

// Request is a query with its ranking.
type Request struct {
	Query string
	Scope glob.Pattern
	Found *search.Result
	// TopK, if set, is how many of the hits get their code.
	TopK  int
	Graph *callgraph.Graph
	// Rank gives the hits for a part of the query.
	Rank func(query string) []search.Hit
}

// Answer is the code and the calls that a query asks about.
type Answer struct {
	Paths  [][]Hop  `json:"paths,omitempty"`
	Blocks []*Block `json:"code"`
	Others []Place  `json:"others,omitempty"`
	Notes  []string `json:"notes,omitempty"`

	overlays source.Overlays
}

// Place is a symbol, or other lines of a file.
type Place struct {
	Path   string `json:"path"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Symbol string `json:"symbol,omitempty"`
}

func (p Place) holds(other Place) bool {
	return p.Path == other.Path && p.Start <= other.Start && other.End <= p.End
}

// Block is a place with its code.
type Block struct {
	Place
	// Text has line numbers, and … for lines that are left out.
	Text    string `json:"text"`
	IsWhole bool   `json:"whole"`
	Calls

	document *source.Document
	symbol   *syntax.Symbol
	keys     []int
	tokens   int // the most that it is worth
	explain  string
	snippet  *snippet.Snippet
	isPassed bool // a path leads through it, and so stands for its calls
}

// What a block is worth, in tokens.
const (
	soleTokens   = 1400 // the one function that was asked for
	firstTokens  = 800
	secondTokens = 400
	laterTokens  = 220
	hopTokens    = 130 // a function that only lies on a path
	typeTokens   = 450
)

type builder struct {
	Request
	Answer
	ctx  context.Context
	view *source.View

	isList, wantsPaths bool // the query is only names; it is that, or asks for a flow
	branches           int  // how many of the last paths are only alternatives, and get no code
}

// Build reads the code. A file that has just gone is left out.
func Build(ctx context.Context, view *source.View, request Request) (*Answer, error) {
	b := &builder{Request: request, Answer: Answer{Blocks: []*Block{}, overlays: view.Overlays}, ctx: ctx, view: view}
	hits := request.Found.Hits()
	names := b.named(hits)
	hits = b.follow(names, hits)
	onlyNames := len(names) == len(strings.Fields(b.Query))
	for i, named := range names {
		// Beside other words or its own member, a type only says where to look.
		holds := func(other name) bool { return other.isFunction && named.places[0].holds(other.places[0]) }
		if named.isFunction || onlyNames && !slices.ContainsFunc(names, holds) {
			tokens := []int{firstTokens, secondTokens}[min(i/2, 1)]
			if !b.isList && len(b.Paths) > 0 && named.places[0] == b.Paths[0][0].Place {
				tokens = hopTokens // the question is about where it leads
			}
			b.add(named.places[0], keysOf(named.places[0], hits), tokens)
		}
	}
	b.addHops()
	if !onlyNames || b.TopK > 0 {
		b.addRanked(hits, len(names))
	}
	for _, name := range names {
		b.list(name.places...)
	}
	if !onlyNames || b.TopK > 0 {
		b.listRanked(hits, len(names))
	}
	b.finish()
	return &b.Answer, ctx.Err()
}

func placeOf(hit search.Hit) Place { return Place{hit.Path, hit.Start, hit.End, hit.Symbol} }

func keysOf(place Place, hits []search.Hit) []int {
	if at := slices.IndexFunc(hits, func(hit search.Hit) bool { return placeOf(hit) == place }); at >= 0 {
		return hits[at].KeyLines
	}
	return nil
}

// addRanked gives code to as many hits as could well be the answer.
func (b *builder) addRanked(hits []search.Hit, names int) {
	for i, hit := range hits {
		tokens := []int{firstTokens, secondTokens, laterTokens}[min(max(i, len(b.Blocks)), 2)]
		switch {
		case b.TopK > 0 && i >= b.TopK:
			return
		case !decl.IsCallable(hit.Kind) && slices.ContainsFunc(b.Blocks, func(block *Block) bool { return placeOf(hit).holds(block.Place) && placeOf(hit) != block.Place }):
			continue // a type says little more than its member that is shown
		case b.TopK > 0, i == 0 && len(b.Paths) == 0:
		case b.lacksFunction(hits, i):
		case len(b.Paths) > 0 && (names > 1 || i > 1), !isContender(hits, i):
			continue
		}
		if block := b.add(placeOf(hit), hit.KeyLines, tokens); block != nil {
			block.explain = hit.Explain
		}
	}
}

// lacksFunction reports whether a hit is the first function of an answer that would have only data to show.
func (b *builder) lacksFunction(hits []search.Hit, i int) bool {
	const most, near = 3, 0.4
	return i < most && !hits[0].IsAsked && decl.IsCallable(hits[i].Kind) && hits[i].Score >= near*hits[0].Score &&
		source.RoleOf(hits[i].Path) == 0 && !slices.ContainsFunc(b.Blocks, (*Block).isFunction)
}

// isContender reports whether a hit is too near the first to be passed over.
func isContender(hits []search.Hit, i int) bool {
	const (
		mostForIssue, likely = 7, 0.025
		mostForQuery, near   = 3, 0.85
		nearDefinition       = 0.93
	)
	switch first, hit := hits[0], hits[i]; {
	case first.Probability > 0:
		return i < mostForIssue && hit.Probability >= likely
	case first.IsAsked:
		return i < mostForQuery && hit.IsAsked && hit.Score >= nearDefinition*first.Score
	default:
		return i < mostForQuery && hit.Score >= near*first.Score
	}
}

// listRanked keeps to other definitions where a function or a type was looked up.
// For a function, the line of callers stands for its uses.
func (b *builder) listRanked(hits []search.Hit, names int) {
	most := Hits
	if len(b.Paths) > 0 {
		most = 4
	}
	for i, hit := range hits[:min(len(hits), max(most, b.TopK))] {
		if hit.Symbol == "" && hit.End == 1 && i > 0 {
			continue // a file's first line, such as its package clause
		}
		isLookUp := hits[0].IsAsked && (decl.IsCallable(hits[0].Kind) || decl.HasMembers(hits[0].Kind))
		if hit.IsAsked || !isLookUp && (len(b.Paths) == 0 || names < 2 || isContender(hits, i)) || i < b.TopK {
			b.list(placeOf(hit))
		}
	}
}

func (b *builder) list(places ...Place) {
	for _, place := range places {
		isHop := func(path []Hop) bool {
			return slices.ContainsFunc(path, func(hop Hop) bool { return hop.Place == place })
		}
		if b.blockOf(place) == nil && !slices.ContainsFunc(b.Paths, isHop) && !slices.Contains(b.Others, place) {
			b.Others = append(b.Others, place)
		}
	}
}

// blockOf gives the block that shows a place: its own, or that of a function or a short type around it.
func (b *builder) blockOf(place Place) *Block {
	const shortType = 30
	for _, block := range b.Blocks {
		if block.Place == place || block.holds(place) && (block.isFunction() || block.End-block.Start < shortType) {
			return block
		}
	}
	return nil
}

func (k *Block) isFunction() bool { return k.symbol != nil && decl.IsCallable(k.symbol.Kind) }

func (b *builder) add(place Place, keys []int, tokens int) *Block {
	if block := b.blockOf(place); block != nil {
		block.keys, block.tokens = append(block.keys, keys...), max(block.tokens, tokens)
		return block
	}
	document, err := b.view.Load(b.ctx, place.Path)
	if err != nil || place.End > document.Lines.Count() {
		return nil
	}
	block := &Block{Place: place, document: document, keys: slices.Clone(keys), tokens: tokens}
	for i, symbol := range document.Outline.Symbols {
		if symbol.Qualified == place.Symbol && symbol.Start == place.Start {
			block.symbol = &document.Outline.Symbols[i]
		}
	}
	b.Blocks = append(b.Blocks, block)
	return block
}

func (b *builder) finish() {
	for i, block := range b.Blocks {
		const around = 2
		switch {
		case block.symbol == nil:
			block.Start, block.End = max(block.Start-around, 1), min(block.End+around, block.document.Lines.Count())
			block.tokens = min(block.tokens, laterTokens)
		case !block.isFunction():
			block.tokens = min(block.tokens, typeTokens)
		case len(b.Blocks) == 1:
			block.tokens = soleTokens
		}
		block.snippet = snippet.New(block.document, block.Start, block.End, block.keys)
		// To leave out a little would save less than the next call costs.
		generous := block.tokens * 5 / 4
		if whole := block.snippet.Tokens(generous); whole <= generous {
			block.tokens = whole
		}
		block.Text, block.IsWhole = block.snippet.Fit(block.tokens)
		block.Calls = b.callsOf(block, i == 0 || i == slices.IndexFunc(b.Blocks, (*Block).isFunction))
	}
}
