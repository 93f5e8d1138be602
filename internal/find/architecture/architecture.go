// Package architecture sketches a whole project: its languages, entry points, hotspots,
// HTTP routes and clusters of modules. It never parses every file.
package architecture

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/find/imports"
)

// Result is the sketch.
type Result struct {
	Files       int          `json:"files"`
	Languages   []Language   `json:"languages"`
	EntryPoints []EntryPoint `json:"entry_points"`
	Hotspots    []Hotspot    `json:"hotspots"`
	Routes      []Route      `json:"routes"`
	Clusters    []Cluster    `json:"clusters"`
	// Commits is how many recent commits the hotspots count.
	Commits int `json:"commits"`
}

// Language is the share of one language.
type Language struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

// Of sketches the files under a folder, which is "." for the whole project.
func Of(ctx context.Context, view *source.View, cache *imports.Cache, folder string) (*Result, error) {
	graph, err := cache.Graph(ctx, view)
	if err != nil {
		return nil, err
	}
	var all, own []string
	for _, file := range view.Paths() {
		if folder != "." && !strings.HasPrefix(file, folder+"/") {
			continue
		}
		// What the folder itself is, such as tests, does not count against its files.
		if all = append(all, file); source.RoleOf(strings.TrimPrefix(file, folder+"/"))&(source.Test|source.Vendored|source.Generated) == 0 {
			own = append(own, file)
		}
	}
	result := &Result{Files: len(all), Languages: languages(view, all), EntryPoints: entryPoints(view, graph, own), Clusters: clusters(graph, own)}
	if result.Hotspots, result.Commits, err = hotspots(ctx, view, graph, own); err != nil {
		return nil, err
	}
	result.Routes, err = routes(ctx, view, own)
	return result, err
}

func languages(view *source.View, files []string) []Language {
	byName := map[string]Language{}
	for _, file := range files {
		if name := syntax.Detect(file, nil); name != "" {
			indexed, _ := view.File(file)
			byName[name] = Language{name, byName[name].Files + 1, byName[name].Bytes + indexed.Size}
		}
	}
	list := slices.AppendSeq([]Language{}, maps.Values(byName))
	slices.SortFunc(list, func(a, b Language) int { return cmp.Or(b.Files-a.Files, cmp.Compare(a.Name, b.Name)) })
	return list
}

// Render shares the room among the parts.
func (r *Result) Render(page *budget.Page) {
	const maxLanguages = 8
	var shares []string
	for _, language := range r.Languages[:min(len(r.Languages), maxLanguages)] {
		shares = append(shares, fmt.Sprintf("%s %d", language.Name, language.Files))
	}
	if more := len(r.Languages) - maxLanguages; more > 0 {
		shares = append(shares, fmt.Sprintf("+%d more", more))
	}
	page.Must(fmt.Sprintf("%s; languages: %s", text.Plural(r.Files, "file"), cmp.Or(strings.Join(shares, ", "), "none known")))
	history := "no git history"
	if r.Commits > 0 {
		history = "churn in the last " + text.Plural(r.Commits, "commit")
	}
	page.Share(
		part("entry points", r.EntryPoints),
		part("hotspots (fan-in; "+history+")", r.Hotspots),
		part("routes", r.Routes),
		part("clusters", r.Clusters),
	)
}

func part[T fmt.Stringer](heading string, items []T) func(*budget.Page) {
	return func(page *budget.Page) {
		if len(items) == 0 {
			page.Add(heading + ": none found")
			return
		}
		page.Add(heading + ":")
		page.List(len(items), func(i int) string { return "  " + items[i].String() }, budget.More(len(items), "give a folder as file_path, or raise max_tokens"))
	}
}

// among keeps the files that are also in a sorted list.
func among(files, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, found := slices.BinarySearch(sorted, file)
		return !found
	})
}
