package architecture

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pith/internal/base/text"
	"pith/internal/find/imports"
)

const (
	// With fewer folders than this, each file is a module.
	minFolders = 3
	maxRounds  = 10
)

// Cluster is modules that import each other more than they import the rest.
type Cluster struct {
	// Modules are folders, or files in a flat project, the most connected first.
	Modules []string `json:"modules"`
	Files   int      `json:"files"`
	// Uses names the clusters that this one imports most, by their first module.
	Uses []string `json:"uses,omitempty"`
}

func (c Cluster) String() string {
	const maxShown = 5
	line := strings.Join(c.Modules[:min(len(c.Modules), maxShown)], ", ")
	if more := len(c.Modules) - maxShown; more > 0 {
		line += fmt.Sprintf(", +%d more", more)
	}
	if line += " (" + text.Plural(c.Files, "file") + ")"; len(c.Uses) > 0 {
		line += " uses " + strings.Join(c.Uses, ", ")
	}
	return line
}

// network is the imports between modules.
type network struct {
	files  map[string]int
	uses   map[string]map[string]int
	links  map[string]map[string]int // in both directions
	degree map[string]int
}

func networkOf(graph *imports.Graph, files []string) network {
	n := network{map[string]int{}, map[string]map[string]int{}, map[string]map[string]int{}, map[string]int{}}
	connected := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return len(graph.Imports[file])+graph.FanIn(file) == 0 })
	moduleOf := map[string]string{}
	for _, file := range connected {
		moduleOf[path.Dir(file)] = path.Dir(file) + "/"
	}
	isFlat := len(moduleOf) < minFolders
	for _, file := range connected {
		if moduleOf[file] = moduleOf[path.Dir(file)]; isFlat && len(graph.Importers[path.Dir(file)]) == 0 {
			moduleOf[file] = file
		}
		n.files[moduleOf[file]]++
	}
	add := func(edges map[string]map[string]int, from, to string) {
		if edges[from] == nil {
			edges[from] = map[string]int{}
		}
		edges[from][to]++
	}
	for _, file := range connected {
		for _, node := range graph.Imports[file] {
			if from, to := moduleOf[file], moduleOf[node]; to != "" && from != to {
				add(n.uses, from, to)
				add(n.links, from, to)
				add(n.links, to, from)
				n.degree[from]++
				n.degree[to]++
			}
		}
	}
	return n
}

// communities moves each module to the group that raises modularity most, until
// none moves: the first phase of the Louvain method, in a fixed order.
func (n network) communities() map[string]string {
	modules := slices.Sorted(maps.Keys(n.files))
	group, weight, total := map[string]string{}, maps.Clone(n.degree), 0
	for _, module := range modules {
		group[module] = module
		total += n.degree[module]
	}
	for round, moved := 0, true; moved && round < maxRounds; round++ {
		moved = false
		for _, module := range modules {
			pull := map[string]int{}
			for neighbour, count := range n.links[module] {
				pull[group[neighbour]] += count
			}
			best := group[module]
			weight[best] -= n.degree[module]
			gain := func(candidate string) int { return pull[candidate]*total - weight[candidate]*n.degree[module] }
			for _, candidate := range slices.Sorted(maps.Keys(pull)) {
				if gain(candidate) > gain(best) {
					best, moved = candidate, true
				}
			}
			group[module] = best
			weight[best] += n.degree[module]
		}
	}
	return group
}

func clusters(graph *imports.Graph, files []string) []Cluster {
	n := networkOf(graph, files)
	group := n.communities()
	members := map[string][]string{}
	for _, module := range mostFirst(n.files, n.degree) {
		members[group[module]] = append(members[group[module]], module)
	}
	list := []Cluster{}
	for id, modules := range members {
		cluster, used := Cluster{Modules: modules}, map[string]int{}
		for _, module := range modules {
			cluster.Files += n.files[module]
			for other, count := range n.uses[module] {
				if group[other] != id {
					used[members[group[other]][0]] += count
				}
			}
		}
		cluster.Uses = mostFirst(used, used)[:min(len(used), 3)]
		list = append(list, cluster)
	}
	slices.SortFunc(list, func(a, b Cluster) int { return cmp.Or(b.Files-a.Files, cmp.Compare(a.Modules[0], b.Modules[0])) })
	return list
}

// mostFirst sorts the keys of one map by their counts in another.
func mostFirst(keys, counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(keys), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
