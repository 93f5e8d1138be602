// Package localization measures how well search finds the code that an issue's
// fix changed, and fits the weights that it does so by. It never runs anything
// that it downloads.
package localization

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/bench/fetch"
	"pith/bench/rig"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
	"pith/internal/find/search"
)

// Task is an issue, a release from before its fix, and what the fix changed.
type Task struct {
	ID, Language                     string
	Registry, Package, Version, Root string
	Query                            string
	Files                            []string
	Functions                        []function
}

type function struct {
	Path, Name string
	Start, End int
}

// repository is the task's ID less its number.
func (t *Task) repository() string { return t.ID[:max(strings.LastIndexByte(t.ID, '-'), 0)] }

// tree is the folder that is searched. releases may hold it already.
func (t *Task) tree(releases string) string {
	folder := filepath.Join(releases, regexp.MustCompile(`[^\w.+-]`).ReplaceAllString(t.Registry+"-"+t.Package+"-"+t.Version, "_"))
	if _, err := os.Stat(folder); releases == "" || err != nil {
		folder = fetch.Release(t.Registry, t.Package, t.Version)
	}
	return filepath.Join(folder, t.Root)
}

// Load reads the arguments TASKS [RELEASES], and groups the tasks by their trees.
func Load(args []string) (trees []string, tasks map[string][]*Task) {
	if len(args) == 0 {
		rig.Must(errors.New("name the file of tasks, and optionally a folder of their releases"))
	}
	file := rig.Get(os.Open(args[0]))
	defer file.Close()
	tasks = map[string][]*Task{}
	for decoder := json.NewDecoder(file); ; {
		t := &Task{}
		if err := decoder.Decode(t); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			rig.Must(fmt.Errorf("%s: %w", args[0], err))
		}
		tree := t.tree(strings.Join(args[1:], ""))
		tasks[tree] = append(tasks[tree], t)
	}
	if len(tasks) == 0 {
		rig.Must(fmt.Errorf("no tasks in %s", args[0]))
	}
	return slices.Sorted(maps.Keys(tasks)), tasks
}

// eachTask opens each tree in this process. The views hold until the result is called.
func eachTask(args []string, visit func(*source.View, *Task)) (closeAll func()) {
	trees, tasks := Load(args)
	// The releases of one project share most of their files, and so their outlines.
	cache := filepath.Join(rig.Get(os.UserCacheDir()), "pith-bench", "localization")
	parser := syntax.NewParser(cache)
	var indexes []*index.Index
	for _, tree := range trees {
		files := rig.Get(workspace.Open(tree))
		lexical := index.Open(files, filepath.Join(cache, fmt.Sprintf("index-%x", xxh3.HashString(tree))), false)
		indexes = append(indexes, lexical)
		view := source.NewView(source.NewFiles(files, parser, source.Overlays{}), rig.Get(lexical.Snapshot(context.Background(), nil)))
		for _, t := range tasks[tree] {
			visit(view, t)
		}
	}
	return func() {
		parser.Close()
		for _, lexical := range indexes {
			rig.Must(lexical.Close())
		}
	}
}

// hit is as search gives it in JSON.
type hit struct {
	Path, Symbol string
	Start, End   int
}

// names reports whether a hit is a function or lies inside it. A class counts for its __init__.
func (h hit) names(f function) bool {
	if h.Path != f.Path || h.End < f.Start || h.Start > f.End {
		return false
	}
	last := func(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }
	return f.Start <= h.Start && h.End <= f.End || last(h.Symbol) == last(f.Name) || last(h.Symbol) == last(strings.TrimSuffix(f.Name, ".__init__"))
}

// answer is one method's first ten hits for a task.
type answer struct {
	*Task
	hits        []hit
	confidence  float64
	startsRight bool // the first hit's file is one that the fix changed
}

func (t *Task) answered(hits []hit, confidence float64) answer {
	return answer{t, hits, confidence, len(hits) > 0 && slices.Contains(t.Files, hits[0].Path)}
}

func (a answer) hasFiles(within int) bool {
	var paths []string
	for _, h := range a.hits {
		if len(paths) < within && !slices.Contains(paths, h.Path) {
			paths = append(paths, h.Path)
		}
	}
	return !slices.ContainsFunc(a.Files, func(file string) bool { return !slices.Contains(paths, file) })
}

func (a answer) hasFunctions() bool {
	return !slices.ContainsFunc(a.Functions, func(f function) bool {
		return !slices.ContainsFunc(a.hits, func(h hit) bool { return h.names(f) })
	})
}

// percent is the share of the answers that pass.
func percent(answers []answer, passes func(answer) bool) string {
	if len(answers) == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f", 100*float64(len(only(answers, passes)))/float64(len(answers)))
}

func only(answers []answer, keep func(answer) bool) []answer {
	return slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return !keep(a) })
}

// printAccuracy gives Acc@k: all of a task's files, or functions, are among the first k.
func printAccuracy(method string, answers []answer) {
	groups := map[string][]answer{}
	for _, a := range answers {
		groups["all"], groups[a.Language] = append(groups["all"], a), append(groups[a.Language], a)
	}
	rig.Header(method, "Tasks", "File@1", "File@5", "Function@10")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		group := groups[name]
		rig.Row(name, len(group), percent(group, func(a answer) bool { return a.hasFiles(1) }), percent(group, func(a answer) bool { return a.hasFiles(5) }),
			percent(only(group, func(a answer) bool { return len(a.Functions) > 0 }), answer.hasFunctions))
	}
}

func printCalibration(name string, answers []answer) {
	rig.Header(name, "Tasks", "First file is right, %")
	const sure = search.SureConfidence
	for _, band := range [][2]float64{{0, 0.4}, {0.4, 0.6}, {0.6, sure}, {sure, 1}} {
		within := only(answers, func(a answer) bool { return band[0] <= a.confidence && (a.confidence < band[1] || band[1] == 1) })
		rig.Row(fmt.Sprintf("%.2f to %.2f", band[0], band[1]), len(within), percent(within, func(a answer) bool { return a.startsRight }))
	}
}
