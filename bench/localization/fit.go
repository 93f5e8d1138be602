package localization

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"pith/bench/rig"
	"pith/internal/base/source"
	"pith/internal/find/imports"
	"pith/internal/find/localize"
)

const (
	folds       = 5
	weightsFile = "internal/find/localize/weights.json"
)

// trial is a task on its way through the stages.
type trial struct {
	*Task
	search *localize.Search
	fold   int
	weight float64
}

// Fit fits each stage in turn, and writes the weights. The repositories are
// dealt into folds, and a task only ever meets weights that were fitted without
// its fold. So the figures that it prints are those of unseen repositories.
func Fit(_ *rig.Rig, args []string) error {
	ctx := context.Background()
	var trials []*trial
	known := map[*source.View]*imports.Cache{}
	defer eachTask(args, func(view *source.View, t *Task) {
		known[view] = cmp.Or(known[view], &imports.Cache{})
		trials = append(trials, &trial{Task: t, search: localize.NewSearch(view, localize.Request{Text: t.Query, Hits: 10, Imports: known[view]})})
	})()
	deal(trials)
	models := make([]localize.Model, folds+1) // the last is fitted on all

	fitStage(trials, func(t *trial) []weightedTerms {
		e := t.search.TermExample(t.Files, 60)
		return []weightedTerms{{weighted{e.Example, t.weight}, e.Terms}}
	}, func(fold int, examples []weightedTerms) { models[fold].Terms = fitTerms(8, examples) })

	fitStage(trials, func(t *trial) []weighted {
		t.search.Weigh(ctx, &models[t.fold])
		return []weighted{{t.search.ShortlistExample(t.Files, 100), t.weight}}
	}, func(fold int, examples []weighted) {
		models[fold].Shortlist = fitChoice(localize.FileSignals[:len(examples[0].Rows[0])], 1, examples)
	})

	fitStage(trials, func(t *trial) (examples []weighted) {
		rig.Must(t.search.Read(ctx, &models[t.fold]))
		isRight := func(h localize.Hit) bool { return slices.ContainsFunc(t.Functions, asHit(h).names) }
		for _, e := range t.search.FunctionExamples(t.Files, isRight) {
			examples = append(examples, weighted{e, t.weight / float64(len(t.Files))})
		}
		return examples
	}, func(fold int, examples []weighted) {
		models[fold].Functions = fitChoice(localize.FunctionSignals[:], 2, examples)
	})

	fitStage(trials, func(t *trial) []weighted {
		return []weighted{{t.search.FileExample(t.Files, &models[t.fold]), t.weight}}
	}, func(fold int, examples []weighted) {
		models[fold].Files = fitChoice(localize.FileSignals[:], 1.5, examples)
	})

	fitStage(trials, func(t *trial) []weighted {
		hits := t.search.Rank(&models[t.fold]).Hits
		if len(hits) == 0 {
			return nil
		}
		return []weighted{yesOrNo(localize.ConfidenceOf(hits[0].OfFile), slices.Contains(t.Files, hits[0].Path), t.weight)}
	}, func(fold int, examples []weighted) {
		models[fold].Confidence = fitChoice(localize.ConfidenceSignals[:], 1, examples)
	})

	unseen := answers(trials, func(t *trial) *localize.Model { return &models[t.fold] })
	printAccuracy("Repositories left out of the fit", unseen)
	printCalibration("Confidence", unseen)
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
		var hits []hit
		for _, h := range ranking.Hits {
			hits = append(hits, asHit(h))
		}
		all = append(all, t.answered(hits, ranking.Confidence))
	}
	return all
}

// yesOrNo makes logistic regression a choice between some signals and none.
func yesOrNo(signals []float32, isYes bool, weight float64) weighted {
	e := localize.Example{Rows: [][]float32{signals, make([]float32, len(signals))}, Right: []int{1}}
	if isYes {
		e.Right[0] = 0
	}
	return weighted{e, weight}
}
