package localization

import (
	"context"
	"fmt"
	"slices"

	"pith/bench/rig"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/find/issue"
	"pith/internal/find/localize"
	"pith/internal/find/search"
)

// Question is a short query, with the files that answer it.
type Question struct {
	View  *source.View
	Text  string
	Files []string
}

// FitConfidence fits the confidence of short queries, on the tasks' titles and
// on other questions, and prints the weights for search's confidence.go.
func FitConfidence(args []string, questions []Question) {
	sets := map[string][]weighted{}
	var all []weighted
	add := func(set string, q Question) {
		result := rig.Get(search.Code(context.Background(), q.View, search.Request{Query: q.Text, TopK: 3}))
		if !issue.IsPasted(q.Text) && result.IsRanked() && len(result.Results) > 0 {
			e := yesOrNo(search.ConfidenceSignals(q.Text, result), slices.Contains(q.Files, result.Results[0].Path), 1)
			sets[set], all = append(sets[set], e), append(all, e)
		}
	}
	for _, q := range questions {
		add("questions", q)
	}
	defer eachTask(args, func(view *source.View, t *Task) { add("titles", Question{view, text.FirstLine(t.Query), t.Files}) })()
	weights := fitChoice(make([]localize.Signal, len(all[0].Rows[0])), 0.3, all)
	for _, set := range []string{"questions", "titles"} {
		var answers []answer
		for _, e := range sets[set] {
			odds := []float64{dot(weights, e.Rows[0]), 0}
			localize.Softmax(odds)
			answers = append(answers, answer{confidence: odds[0], startsRight: e.Right[0] == 0})
		}
		printCalibration(set, answers)
	}
	fmt.Printf("\nconfidenceWeights: %.2f\n", weights)
}

// yesOrNo makes logistic regression a choice between some signals and none.
func yesOrNo(signals []float32, isYes bool, weight float64) weighted {
	e := localize.Example{Rows: [][]float32{signals, make([]float32, len(signals))}, Right: []int{1}}
	if isYes {
		e.Right[0] = 0
	}
	return weighted{e, weight}
}
