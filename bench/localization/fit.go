package localization

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"pith/bench/rig"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
	"pith/internal/find/localize"
)

const (
	folds       = 5
	weightsFile = "internal/find/localize/weights.json"
)

// trial is a task on its way through the stages.
type trial struct {
	*task
	search *localize.Search
	fold   int
	weight float64
}

// Fit fits each stage in turn, and writes the weights. The repositories are
// dealt into folds, and a task only ever meets weights that were fitted without
// its fold. So the figures that it prints are those of unseen repositories.
func Fit(_ *rig.Rig, args []string) error {
	ctx := context.Background()
	trees, tasks := load(args)
	cache := filepath.Join(rig.Get(os.UserCacheDir()), "pith-bench", "localization")
	parser := syntax.NewParser(cache)
	defer parser.Close()
	var trials []*trial
	for _, tree := range trees {
		files := rig.Get(workspace.Open(tree))
		lexical := index.Open(files, filepath.Join(cache, fmt.Sprintf("index-%x", xxh3.HashString(tree))), false)
		defer lexical.Close()
		view := source.NewView(source.NewFiles(files, parser, source.Overlays{}), rig.Get(lexical.Snapshot(ctx, nil)))
		for _, t := range tasks[tree] {
			trials = append(trials, &trial{task: t, search: localize.NewSearch(view, localize.Request{Text: t.Query, Hits: 10})})
		}
	}
	deal(trials)
	lap("open")
	models := make([]localize.Model, folds+1) // the last is fitted on all

	fitStage(trials, func(t *trial) []weightedTerms {
		e := t.search.TermExample(t.Files, 60)
		return []weightedTerms{{weighted{e.Example, t.weight}, e.Terms}}
	}, func(fold int, examples []weightedTerms) { models[fold].Terms = fitTerms(knob("PT", 4), examples) })
	lap("terms")

	fitStage(trials, func(t *trial) []weighted {
		t.search.Weigh(&models[t.fold])
		return []weighted{{t.search.ShortlistExample(t.Files, 100), t.weight}}
	}, func(fold int, examples []weighted) {
		models[fold].Shortlist = fitChoice(localize.FileSignals[:len(examples[0].Rows[0])], knob("PS", 1), examples)
	})
	lap("shortlist")

	fitStage(trials, func(t *trial) (examples []weighted) {
		rig.Must(t.search.Read(ctx, &models[t.fold]))
		isRight := func(h localize.Hit) bool { return slices.ContainsFunc(t.Functions, asHit(h).names) }
		for _, e := range t.search.FunctionExamples(t.Files, isRight) {
			examples = append(examples, weighted{e, t.weight / float64(len(t.Files))})
		}
		return examples
	}, func(fold int, examples []weighted) {
		models[fold].Functions = fitChoice(localize.FunctionSignals[:], knob("PU", 2), examples)
	})
	lap("functions")

	fitStage(trials, func(t *trial) []weighted {
		return []weighted{{t.search.FileExample(t.Files, &models[t.fold]), t.weight}}
	}, func(fold int, examples []weighted) {
		models[fold].Files = fitChoice(localize.FileSignals[:], knob("PF", 2), examples)
	})

	fitStage(trials, func(t *trial) []weighted {
		hits := t.search.Rank(&models[t.fold]).Hits
		if len(hits) == 0 {
			return nil
		}
		e := localize.Example{Rows: [][]float32{localize.ConfidenceOf(hits[0].OfFile), {0, 0}}, Right: []int{1}}
		if slices.Contains(t.Files, hits[0].Path) {
			e.Right[0] = 0
		}
		return []weighted{{e, t.weight}}
	}, func(fold int, examples []weighted) {
		models[fold].Confidence = fitChoice(localize.ConfidenceSignals[:], 1, examples)
	})
	lap("files")

	unseen := answers(trials, func(t *trial) *localize.Model { return &models[t.fold] })
	printAccuracy("Repositories left out of the fit", unseen)
	printCalibration(unseen)
	debug(trials, models)
	fmt.Println("\nwriting", weightsFile)
	return os.WriteFile(weightsFile, append(rig.Get(json.MarshalIndent(&models[folds], "", "  ")), '\n'), 0o644)
}

// deal gives each repository to the smallest fold so far, the largest first. A
// task counts for less the more its repository has, so that no one project sets the weights.
func deal(trials []*trial) {
	byRepository := map[string][]*trial{}
	for _, t := range trials {
		byRepository[t.repository()] = append(byRepository[t.repository()], t)
	}
	if len(byRepository) < folds {
		rig.Must(fmt.Errorf("the tasks are of %d repositories, and a fit needs %d", len(byRepository), folds))
	}
	names := slices.SortedFunc(maps.Keys(byRepository), func(a, b string) int {
		return cmp.Or(len(byRepository[b])-len(byRepository[a]), cmp.Compare(a, b))
	})
	sizes := make([]int, folds)
	for _, name := range names {
		const usual = 20
		fold, own := slices.Index(sizes, slices.Min(sizes)), byRepository[name]
		sizes[fold] += len(own)
		for _, t := range own {
			t.fold, t.weight = fold, min(math.Sqrt(usual/float64(len(own))), 1)
		}
	}
}

// fitStage gathers each trial's examples once, and fits without each fold, then on all.
func fitStage[E any](trials []*trial, examplesOf func(*trial) []E, fit func(fold int, examples []E)) {
	without := make([][]E, folds+1)
	for _, t := range trials {
		examples := examplesOf(t)
		for fold := range without {
			if fold != t.fold {
				without[fold] = append(without[fold], examples...)
			}
		}
	}
	lap(" gathered")
	for fold, examples := range without {
		fit(fold, examples)
	}
}

func asHit(h localize.Hit) hit {
	if h.Symbol == nil {
		return hit{h.Path, "", h.Start, h.End}
	}
	return hit{h.Path, h.Symbol.Qualified, h.Start, h.End}
}

func answers(trials []*trial, modelOf func(*trial) *localize.Model) (all []answer) {
	for _, t := range trials {
		ranking := t.search.Rank(modelOf(t))
		a := answer{task: t.task, confidence: ranking.Confidence}
		for _, h := range ranking.Hits {
			a.hits = append(a.hits, asHit(h))
		}
		all = append(all, a)
	}
	return all
}
