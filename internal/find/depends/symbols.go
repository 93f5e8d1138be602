package depends

import (
	"cmp"
	"slices"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/text"
	"pith/internal/find/callgraph"
)

func (w *walker) symbolsUsed(from Node) ([]Node, error) {
	target := from.definition
	if target.File == nil {
		return nil, nil
	}
	if from.Depth == 0 {
		for _, meaning := range w.resolver.Between(target.File, target.StartByte, target.EndByte) {
			if meaning.IsBare && meaning.Import != "" {
				w.External = append(w.External, meaning.Import)
			}
		}
	}
	var nodes []Node
	for _, edge := range w.edges(from, w.graph.Callees(target, from.Depth == 0 && !w.OnlyCertain, callgraph.Thorough)) {
		if used := edge.To; (used.File != target.File || used.StartByte < target.StartByte || used.EndByte > target.EndByte) && !w.resolver.Same(used, target) {
			node := linked(nodeOf(used), edge)
			node.Signature = used.Signature
			nodes = append(nodes, node)
		}
	}
	return sortNodes(nodes), nil
}

// symbolsUsing gives the symbols that hold references. A line outside any
// stands for itself, unless it only imports the name for others in its file.
func (w *walker) symbolsUsing(from Node) ([]Node, error) {
	if from.definition.File == nil {
		return nil, nil
	}
	edges := w.edges(from, w.graph.Callers(from.definition, callgraph.Thorough))
	hasUsers := map[string]bool{}
	for _, edge := range edges {
		hasUsers[edge.From.File.Path] = hasUsers[edge.From.File.Path] || edge.Role != facts.Imported
	}
	var nodes []Node
	for _, edge := range edges {
		node := Node{Path: edge.From.File.Path, Start: edge.Line, End: edge.Line}
		if edge.From.Symbol != nil {
			node = nodeOf(edge.From)
		}
		if edge.Role != facts.Imported || !hasUsers[node.Path] {
			nodes = append(nodes, linked(node, edge))
		}
	}
	return sortNodes(nodes), nil
}

// edges notes what an answer of the graph leaves out.
func (w *walker) edges(of Node, answer callgraph.Edges) []callgraph.Edge {
	for _, path := range answer.HiddenFiles {
		w.hidden[path] = true
	}
	if !answer.Complete {
		w.Notes = append(w.Notes, "not followed, as too many files hold the name: "+text.Shorten(of.label(), 200))
	}
	return answer.All
}

func linked(node Node, edge callgraph.Edge) Node {
	node.Role, node.Possible, node.rank = callgraph.Role(edge), !edge.Certain, callgraph.Rank(edge)
	return node
}

// sortNodes puts calls first, and of several edges to one node the strongest.
func sortNodes(nodes []Node) []Node {
	slices.SortStableFunc(nodes, func(a, b Node) int {
		return cmp.Or(a.rank-b.rank, cmp.Compare(a.Path, b.Path), a.Start-b.Start)
	})
	return nodes
}
