package answer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/callgraph"
)

// Calls is a block's neighbours in the call graph.
type Calls struct {
	// Callers have the line of the call, and Callees that of their definition.
	Callers []Call `json:"callers,omitempty"`
	Callees []Call `json:"callees,omitempty"`
	// CallersSought is false where too many files hold the name to look at them all.
	CallersSought bool `json:"callers_sought"`
	HiddenCallers int  `json:"hidden_callers,omitempty"`

	listed int // how many of each a reply names; 0 for what nothing can call
}

// Call is one neighbour.
type Call struct {
	Symbol  string `json:"symbol"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Certain bool   `json:"certain"`

	isTest bool
}

var calledName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Za-z_]\w*)\(`) })

func (b *builder) callsOf(block *Block, isFirst bool) (calls Calls) {
	if block.isPassed || !block.isFunction() && (block.symbol == nil || block.symbol.Kind != decl.Class) {
		return calls
	}
	node, found := b.Graph.Node(block.Path, block.symbol)
	if !found {
		return calls
	}
	if b.view.Index.IsPreview() {
		for _, called := range calledName().FindAllSubmatch(block.document.Lines.Span(block.Start, block.End), -1) {
			b.view.Index.Expect(string(called[1]))
		}
	}
	work := callgraph.Glance / 8
	if calls.listed = 2; isFirst && len(b.Paths) == 0 {
		work, calls.listed = callgraph.Glance/2, 5
	}
	callers := b.Graph.Callers(node, work)
	calls.CallersSought, calls.HiddenCallers = callers.Complete, callers.Hidden
	for _, edge := range callers.Calls() {
		calls.Callers = append(calls.Callers, Call{callgraph.Name(edge.From), edge.From.File.Path, edge.Line, edge.Certain, callgraph.IsTest(edge.From) || source.IsTest(edge.From.File.Path)})
	}
	if calls.Callers = distinct(calls.Callers); !block.isFunction() {
		return calls
	}
	callees := b.Graph.Callees(node, false, work).Calls()
	// Those that the key lines call matter most.
	distance := func(e callgraph.Edge) int {
		least := block.End
		if !e.Certain || e.To.Symbol != nil && !decl.IsCallable(e.To.Kind) {
			return least + 1
		}
		for _, key := range block.keys {
			if key != block.symbol.Line {
				least = min(least, max(key-e.Line, e.Line-key))
			}
		}
		return least
	}
	slices.SortStableFunc(callees, func(x, y callgraph.Edge) int { return distance(x) - distance(y) })
	for _, edge := range callees {
		if to := edge.To; to.Symbol != nil && to.Kind != decl.Struct && to.Kind != decl.Type && !block.holds(Place{Path: to.File.Path, Start: to.Start, End: to.End}) {
			calls.Callees = append(calls.Callees, Call{Symbol: to.Qualified, Path: to.File.Path, Line: to.Line, Certain: edge.Certain})
		}
	}
	calls.Callees = distinct(calls.Callees)
	return calls
}

// distinct keeps the first call of each symbol.
func distinct(calls []Call) []Call {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(calls, func(call Call) bool {
		key := [2]string{call.Path, call.Symbol}
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

// callLine names the first few of each, and counts the rest.
func (k *Block) callLine() string {
	if k.listed == 0 {
		return ""
	}
	callers := slices.DeleteFunc(slices.Clone(k.Callers), func(call Call) bool { return call.isTest })
	items := k.items(callers)
	if tests := len(k.Callers) - len(callers); tests > 0 {
		items = append(items, fmt.Sprint(tests, " in tests"))
	}
	if k.HiddenCallers > 0 {
		items = append(items, fmt.Sprint(k.HiddenCallers, " in excluded files"))
	}
	line := "called by " + strings.Join(items, ", ")
	if !k.CallersSought {
		line = "callers: ask " + next.Impact.String()
	} else if len(items) == 0 {
		line = "no caller found"
	}
	if len(k.Callees) > 0 {
		line += "; calls " + strings.Join(k.items(k.Callees), ", ")
	}
	return line + "\n"
}

// items leaves out the block's own file and type, and puts ? after a possible call.
func (k *Block) items(calls []Call) (items []string) {
	const longestName = 80
	for _, call := range calls[:min(len(calls), k.listed)] {
		name, place := call.Symbol, fmt.Sprintf("%s:%d", call.Path, call.Line)
		if call.Path == k.Path {
			name, place = strings.TrimPrefix(name, k.symbol.Owner()+"."), fmt.Sprint(":", call.Line)
		}
		if call.Symbol == call.Path {
			name = "top level"
		}
		if name = text.Shorten(name, longestName); !call.Certain {
			name += "?"
		}
		items = append(items, name+" "+place)
	}
	if len(calls) > k.listed {
		items = append(items, fmt.Sprintf("%d more", len(calls)-k.listed))
	}
	return items
}
