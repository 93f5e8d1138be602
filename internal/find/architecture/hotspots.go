package architecture

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"

	"pith/internal/base/git"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/find/imports"
)

const (
	churnCommits = 300
	maxHotspots  = 20
)

// Hotspot is a file, or the folder of a package, that much depends on or that changes often.
type Hotspot struct {
	Path    string `json:"path"`
	FanIn   int    `json:"fan_in"`
	Commits int    `json:"commits"`
}

func (h Hotspot) String() string {
	switch {
	case h.Commits == 0:
		return fmt.Sprintf("%s fan-in %d", h.Path, h.FanIn)
	case h.FanIn == 0:
		return fmt.Sprintf("%s churn %d", h.Path, h.Commits)
	}
	return fmt.Sprintf("%s fan-in %d, churn %d", h.Path, h.FanIn, h.Commits)
}

// heat takes a square root, which keeps one huge fan-in from outweighing all churn.
func (h Hotspot) heat() float64 { return math.Sqrt(float64(1+h.FanIn)) * float64(1+h.Commits) }

func hotspots(ctx context.Context, view *source.View, graph *imports.Graph, files []string) ([]Hotspot, int, error) {
	var log []git.Commit
	repo, err := git.Open(view.Root())
	if err == nil {
		log, err = repo.Log(ctx, git.LogOptions{Limit: churnCommits})
	}
	if ctx.Err() != nil {
		return nil, 0, err
	}
	churn := churnOf(log) // without history, for whatever reason, fan-in alone decides
	spots := []Hotspot{}
	listed := map[string]bool{}
	for _, file := range files {
		if !syntax.IsProgram(syntax.Detect(file, nil)) {
			continue
		}
		if fanIn := len(graph.Importers[file]); fanIn > 0 || churn[file] > 1 {
			spots = append(spots, Hotspot{file, fanIn, churn[file]})
		}
		if folder := path.Dir(file); len(graph.Importers[folder]) > 0 && !listed[folder] {
			listed[folder] = true
			spots = append(spots, Hotspot{folder + "/", len(graph.Importers[folder]), churn[folder]})
		}
	}
	slices.SortStableFunc(spots, func(a, b Hotspot) int { return cmp.Compare(b.heat(), a.heat()) })
	return spots[:min(len(spots), maxHotspots)], len(log), nil
}

// churnOf counts the commits that touched each file, and each folder's own files.
func churnOf(log []git.Commit) map[string]int {
	churn := map[string]int{}
	for _, commit := range log {
		folders := map[string]bool{}
		for _, change := range commit.Changes {
			churn[change.Path]++
			folders[path.Dir(change.Path)] = true
		}
		for folder := range folders {
			churn[folder]++
		}
	}
	return churn
}
