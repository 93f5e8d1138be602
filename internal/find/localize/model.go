package localize

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"
)

// Model is the weights of each stage, in the order of its signals.
type Model struct {
	Terms, Shortlist, Functions, Files []float64
	// Confidence turns the log odds of the first file into those of its being
	// right: a constant, then a slope.
	Confidence []float64
}

// `go run ./bench localization-fit` writes this file.
//
//go:embed weights.json
var weights []byte

// Fitted is the model that pith ships with.
var Fitted = sync.OnceValue(func() *Model {
	var named map[string]map[string]float64
	if err := json.Unmarshal(weights, &named); err != nil {
		panic(err)
	}
	m := &Model{}
	for _, stage := range m.stages() {
		for _, signal := range stage.signals {
			*stage.weights = append(*stage.weights, named[stage.name][signal.Name])
		}
	}
	return m
})

// ConfidenceSignals describes the columns of Model.Confidence.
var ConfidenceSignals = [...]Signal{{"constant", 0, 0}, {"log odds", 1, 1}}

type stage struct {
	name    string
	signals []Signal
	weights *[]float64
}

func (m *Model) stages() []stage {
	return []stage{
		{"terms", TermSignals[:], &m.Terms}, {"shortlist", FileSignals[:indexSignals], &m.Shortlist},
		{"functions", FunctionSignals[:], &m.Functions}, {"files", FileSignals[:], &m.Files}, {"confidence", ConfidenceSignals[:], &m.Confidence},
	}
}

// MarshalJSON gives the form of weights.json.
func (m *Model) MarshalJSON() ([]byte, error) {
	named := map[string]map[string]float64{}
	for _, stage := range m.stages() {
		named[stage.name] = map[string]float64{}
		for i, signal := range stage.signals {
			named[stage.name][signal.Name] = math.Round((*stage.weights)[i]*1000) / 1000
		}
	}
	return json.Marshal(named)
}

func dot(weights []float64, signals []float32) (sum float64) {
	for i, weight := range weights {
		sum += weight * float64(signals[i])
	}
	return sum
}

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float64) {
	top, sum := math.Inf(-1), 0.0
	for _, score := range scores {
		top = max(top, score)
	}
	for i, score := range scores {
		scores[i] = math.Exp(score - top)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

func log1p(x float32) float32 { return float32(math.Log1p(float64(x))) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func is(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

func raise(signal *float32, to float32) { *signal = max(*signal, to) }
