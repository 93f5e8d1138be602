// Package depends follows what a file or a symbol uses, and what uses it, level
// by level. It never follows a use that is only possible.
package depends

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/find/binding"
	"pith/internal/find/callgraph"
	"pith/internal/find/imports"
)

// maxExpanded bounds the nodes whose own neighbours are looked up, in each direction.
const maxExpanded = 100

// Direction is which way to look.
type Direction string

// The directions.
const (
	Both   Direction = "both"
	Uses   Direction = "uses"
	UsedBy Direction = "used_by"
)

// Node is a file, a Go package's folder, or a symbol.
type Node struct {
	Path  string `json:"path"`
	Name  string `json:"name,omitempty"`
	Kind  string `json:"kind,omitempty"`
	Start int    `json:"start,omitempty"`
	End   int    `json:"end,omitempty"`
	// Signature is given for a symbol that the target uses.
	Signature string `json:"signature,omitempty"`
	// Names is the symbols through which one file uses the other.
	Names []string `json:"names,omitempty"`
	// Role is what one symbol does with the other, such as call, read or type.
	Role     string `json:"role,omitempty"`
	Possible bool   `json:"possible,omitempty"`
	Depth    int    `json:"depth,omitempty"`
	// Via is the node of the level before, beyond the first level.
	Via string `json:"via,omitempty"`

	definition binding.Definition
	flag       string
	rank       int
}

// Result is the neighbourhood of a target.
type Result struct {
	Targets []Node `json:"targets"`
	Uses    []Node `json:"uses"`
	UsedBy  []Node `json:"used_by"`
	// External is what the target imports from outside the project.
	External []string `json:"external,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	direction Direction
}

// Query says how far to look, and which way.
type Query struct {
	Direction Direction
	Depth     int
	// OnlyCertain spares the search for what a call may also lead to.
	OnlyCertain bool
}

// walker holds what one answer needs while it is made.
type walker struct {
	*Result
	Query
	graph    *callgraph.Graph
	ctx      context.Context
	resolver *binding.Resolver
	hidden   map[string]bool
}

type neighbours func(w *walker, from Node) ([]Node, error)

// OfFile gives the dependencies of a file.
func OfFile(ctx context.Context, resolver *binding.Resolver, path string, query Query) (*Result, error) {
	return walk(ctx, resolver, []Node{{Path: path}}, query, (*walker).filesUsed, (*walker).filesUsing)
}

// OfSymbols gives the dependencies of some definitions, taken together.
func OfSymbols(ctx context.Context, resolver *binding.Resolver, definitions []binding.Definition, query Query) (*Result, error) {
	const maxNamesakes = 10
	if len(definitions) > maxNamesakes {
		return nil, fmt.Errorf("%d symbols are named %s; pick one with file_path or Owner.name, such as %s in %s",
			len(definitions), definitions[0].Name, definitions[0].Qualified, definitions[0].File.Path)
	}
	var targets []Node
	for _, definition := range definitions {
		targets = append(targets, nodeOf(definition))
	}
	return walk(ctx, resolver, targets, query, (*walker).symbolsUsed, (*walker).symbolsUsing)
}

func nodeOf(d binding.Definition) Node {
	return Node{Path: d.File.Path, Name: d.Qualified, Kind: d.Kind, Start: d.Start, End: d.End, definition: d}
}

func walk(ctx context.Context, resolver *binding.Resolver, targets []Node, query Query, used, using neighbours) (_ *Result, err error) {
	result := &Result{Targets: targets, Uses: []Node{}, UsedBy: []Node{}, direction: query.Direction}
	w := &walker{result, query, callgraph.New(ctx, resolver), ctx, resolver, map[string]bool{}}
	if query.Direction != UsedBy {
		w.Uses, err = w.levels(used)
	}
	if query.Direction != Uses && err == nil {
		w.UsedBy, err = w.levels(using)
		name := ""
		if targets[0].definition.Symbol != nil {
			name = targets[0].definition.Name
		}
		if note := imports.Unsearched(resolver.View, targets[0].Path, name); note != "" {
			w.Notes = append(w.Notes, note)
		}
	}
	if len(w.hidden) > 0 {
		w.Notes = append(w.Notes, text.Plural(len(w.hidden), "excluded file")+" not shown: "+next.ListOverlays.String())
	}
	slices.Sort(w.External)
	w.External = slices.Compact(w.External)
	return w.Result, cmp.Or(err, ctx.Err())
}

// levels lists each node once, at the first level that reaches it.
func (w *walker) levels(next neighbours) ([]Node, error) {
	queue := slices.Clone(w.Targets)
	seen := map[string]bool{}
	for _, target := range queue {
		seen[target.label()] = true
	}
	for i, expanded := 0, 0; i < len(queue) && queue[i].Depth < w.Depth && w.ctx.Err() == nil; i++ {
		from := queue[i]
		if from.Possible {
			continue
		}
		if expanded++; expanded > maxExpanded {
			w.Notes = append(w.Notes, fmt.Sprintf("level %d is incomplete: stopped at %s; ask about it to go on", from.Depth+1, from.label()))
			break
		}
		nodes, err := next(w, from)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			if w.resolver.View.Overlays.Hidden(node.Path) {
				w.hidden[node.Path] = true
			} else if !seen[node.label()] {
				seen[node.label()] = true
				node.flag = w.resolver.View.Overlays.Flag(node.Path)
				if node.Depth = from.Depth + 1; from.Depth > 0 {
					node.Via = cmp.Or(from.Name, from.Path)
				}
				queue = append(queue, node)
			}
		}
	}
	return queue[len(w.Targets):], nil
}

func (n Node) label() string {
	if n.Start == 0 {
		return n.Path
	}
	return strings.TrimSpace(n.Path + ":" + text.Range(n.Start, n.End) + " " + n.Name)
}

func (n Node) line() string {
	const maxNamesShown = 5
	line := n.label() + n.flag
	if n.Role != "" {
		line += " [" + n.Role + "]"
	}
	if len(n.Names) > 0 {
		line += ": " + strings.Join(n.Names[:min(len(n.Names), maxNamesShown)], ", ")
	}
	if len(n.Names) > maxNamesShown {
		line += fmt.Sprintf(", +%d more", len(n.Names)-maxNamesShown)
	}
	if n.Signature != "" {
		line += ": " + text.Shorten(n.Signature, 120)
	}
	if n.Possible && n.Role != callgraph.Dispatch && n.Role != callgraph.Callback {
		line += " (possible)"
	}
	if n.Via != "" {
		line += " (via " + n.Via + ")"
	}
	return line
}

// Render shares the room between the directions.
func (r *Result) Render(page *budget.Page) {
	for _, target := range r.Targets {
		page.Must(target.line())
	}
	for _, note := range r.Notes {
		page.Footer(note)
	}
	page.Share(r.renderUses, func(part *budget.Page) {
		if r.direction != Uses {
			renderNodes(part, "used by", UsedBy, r.UsedBy)
		}
	})
}

func (r *Result) renderUses(page *budget.Page) {
	if r.direction == UsedBy {
		return
	}
	if len(r.External) > 0 {
		page.Footer("  outside the project: " + text.Shorten(strings.Join(r.External, ", "), page.Left()))
	}
	renderNodes(page, "uses", Uses, r.Uses)
}

func renderNodes(page *budget.Page, heading string, direction Direction, nodes []Node) {
	if len(nodes) == 0 {
		page.Add(heading + ": nothing found in this project")
		return
	}
	page.Addf("%s (%d):", heading, len(nodes))
	page.List(len(nodes), func(i int) string { return "  " + nodes[i].line() }, func(shown int) string {
		return fmt.Sprintf("  … %d more: direction=%s with a higher max_tokens", len(nodes)-shown, direction)
	})
}
