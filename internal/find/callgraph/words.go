package callgraph

import (
	"regexp"
	"slices"
	"sync"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/find/binding"
	"pith/internal/find/imports"
)

// maxHolders is the most files that may hold a word for it to be taken for a callee's name.
const maxHolders = 60

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\pN_]*[?!]?`) })

// wordCallers matches a node's name in the code that has no facts, or in all code if the node itself has none.
func (m *meter) wordCallers(n Node) (edges []Edge, err error) {
	// Any program may use a key of a data file.
	isData := !syntax.IsProgram(n.File.Outline.Language)
	paths := slices.DeleteFunc(slices.Clone(m.resolver.FilesWith(n.Name)), func(path string) bool {
		language := m.resolver.View.Language(path)
		return n.IsBound() && syntax.Dialect(language) != nil || n.IsLocal() && path != n.File.Path ||
			!syntax.IsProgram(language) || !isData && imports.Family(language) != n.File.Family
	})
	if len(paths) > max(m.left(), 0) {
		return nil, binding.ErrLimit
	}
	m.words += len(paths)
	err = m.resolver.Preload(paths)
	for _, path := range paths {
		file := m.resolver.File(path)
		if file == nil {
			continue
		}
		for _, offset := range binding.Occurrences(file.Text, n.Name) {
			if file.MayMean(offset, n) {
				edges = append(edges, wordEdge(m.resolver.Around(file, offset), n, offset))
			}
		}
	}
	return edges, err
}

// wordCallees takes each word of a node's code for the symbols of that name.
func (m *meter) wordCallees(n Node) (edges []Edge, err error) {
	if !syntax.IsProgram(n.File.Outline.Language) {
		return nil, nil
	}
	start, end := Span(n)
	named := map[string][]Node{}
	for _, span := range word().FindAllIndex(n.File.Text[start:end], -1) {
		offset := start + span[0]
		name := string(n.File.Text[offset : start+span[1]])
		if n.File.Regions().At(offset) != syntax.Code || n.File.Declares(offset, name) {
			continue
		}
		if _, known := named[name]; !known {
			if m.left() <= 0 {
				return edges, binding.ErrLimit
			}
			named[name] = m.symbolsNamed(name, n.File)
		}
		// A name that its own file declares is taken for that one, unless it is qualified.
		candidates := slices.DeleteFunc(slices.Clone(named[name]), func(to Node) bool { return !n.File.MayMean(offset, to) })
		if slices.ContainsFunc(candidates, func(to Node) bool { return to.File == n.File }) && (offset == 0 || n.File.Text[offset-1] != '.') {
			candidates = slices.DeleteFunc(candidates, func(to Node) bool { return to.File != n.File })
		}
		for _, to := range candidates {
			if to.File != n.File || to.StartByte < start || to.EndByte > end {
				edges = append(edges, wordEdge(n, to, offset))
			}
		}
	}
	return edges, nil
}

func (m *meter) symbolsNamed(name string, from *binding.File) []Node {
	in := func(path string) (found []Node) {
		m.words++
		outline, err := m.resolver.View.Outline(m.ctx, path)
		if err != nil {
			return nil
		}
		for i := range outline.Symbols {
			if symbol := &outline.Symbols[i]; symbol.Name == name && !decl.IsTitled(symbol.Kind) {
				if node, ok := m.Node(path, symbol); ok && !node.IsLocal() {
					found = append(found, node)
				}
			}
		}
		return found
	}
	var found []Node
	paths := m.holders(name, from.Family)
	if len(paths) > maxHolders {
		paths = []string{from.Path}
	}
	for _, path := range paths {
		found = append(found, in(path)...)
	}
	return found
}

func (m *meter) holders(name, family string) []string {
	return slices.DeleteFunc(slices.Clone(m.resolver.FilesWith(name)), func(path string) bool { return imports.Family(m.resolver.View.Language(path)) != family })
}

func wordEdge(from, to Node, offset int) Edge {
	edge := Edge{From: from, To: to, Offset: offset, Line: from.File.Lines.At(offset), Role: facts.Read}
	if decl.IsCallable(to.Kind) || to.Kind == decl.Macro {
		edge.Role = facts.Call
	}
	return edge
}
