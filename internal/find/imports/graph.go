package imports

import (
	"context"
	"path"
	"slices"
	"sync"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
)

// Cache keeps what is costly to learn about one project's imports: at most one
// header for each file, and one graph. The zero Cache is ready for concurrent use.
type Cache struct {
	mutex   sync.Mutex
	headers map[string]skimmed
	graph   *Graph
}

type skimmed struct {
	hash uint64
	header
}

// Graph says which visible files import what. An import of one file leads to
// that file; one of a package, such as Go's, leads to its folder. It comes from
// a skim of import lines, without parsing. Never change one.
type Graph struct {
	// Imports gives the files and folders that a file imports, sorted.
	Imports map[string][]string
	// Importers gives the files that import a file or a folder, sorted.
	Importers map[string][]string

	version, overlayKey uint64
}

// FanIn counts the files that import a file, or the package that it is part of.
func (g *Graph) FanIn(file string) int {
	return len(g.Importers[file]) + len(g.Importers[path.Dir(file)])
}

// Graph gives a view's graph. It reads only the files that changed since the last one.
func (c *Cache) Graph(ctx context.Context, view *source.View) (*Graph, error) {
	c.mutex.Lock()
	last := c.graph
	c.mutex.Unlock()
	if last != nil && last.version == view.Version() && last.overlayKey == view.Overlays.Key {
		return last, nil
	}
	files := view.Paths()
	headers, err := c.skimAll(ctx, view, files)
	if err != nil {
		return nil, err
	}
	graph := &Graph{
		Imports: map[string][]string{}, Importers: map[string][]string{},
		version: view.Version(), overlayKey: view.Overlays.Key,
	}
	resolver := c.Resolver(ctx, view)
	for i, file := range files {
		graph.add(file, resolver.nodes(file, headers[i]))
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.graph = graph
	return graph, nil
}

// nodes gives the visible files and the packages' folders that a file imports.
func (r *Resolver) nodes(file string, found header) []string {
	var nodes []string
	isGo := r.language(file) == "go"
	for _, imported := range found.imports {
		var targets []string
		if isGo {
			targets = r.goPackage(file, imported) // the same as Files, without copying the package
		} else {
			targets = r.Files(file, imported)
		}
		wholePackage := isGo || len(targets) > max(1, len(imported.Names))
		for _, target := range targets {
			if r.view.Overlays.Hidden(target) {
				continue
			}
			if wholePackage {
				target = path.Dir(target)
			}
			if nodes = append(nodes, target); isGo {
				break
			}
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func (g *Graph) add(file string, nodes []string) {
	if len(nodes) == 0 {
		return
	}
	g.Imports[file] = nodes
	for _, node := range nodes {
		g.Importers[node] = append(g.Importers[node], file)
	}
}

// skimAll gives the header of each file, in the same order.
func (c *Cache) skimAll(ctx context.Context, view *source.View, files []string) ([]header, error) {
	c.forgetDeleted(view)
	headers := make([]header, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error {
		headers[i] = c.skim(view, files[i])
		return nil
	})
	return headers, err
}

func (c *Cache) skim(view *source.View, file string) header {
	skim := ruleFor(view.Language(file)).skim
	indexed, exists := view.File(file)
	if skim == nil || !exists {
		return header{}
	}
	c.mutex.Lock()
	cached, known := c.headers[file]
	c.mutex.Unlock()
	if known && cached.hash == indexed.Hash {
		return cached.header
	}
	content, err := view.Unfiltered().Text(file)
	if err != nil {
		return header{}
	}
	found := skim(string(content))
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.headers[file] = skimmed{indexed.Hash, found}
	return found
}

func (c *Cache) forgetDeleted(view *source.View) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.headers == nil {
		c.headers = map[string]skimmed{}
	}
	for file := range c.headers {
		if _, exists := view.File(file); !exists {
			delete(c.headers, file)
		}
	}
}
