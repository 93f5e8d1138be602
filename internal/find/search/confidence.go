package search

import (
	"math"
	"slices"
	"strings"
)

// Sure reports whether the first hit's file is right at least four times in five.
func (r *Result) Sure() bool { return r.Confidence >= SureConfidence }

// SureConfidence is the least confidence of a sure result.
const SureConfidence = 0.75

// confidenceWeights is fitted by `go run ./bench confidence-fit`, which prints it.
var confidenceWeights = []float64{0, 1, 0, 0, 0}

// ConfidenceSignals is what the confidence of a short query's ranking is worked
// out from: a constant, the lead of the first file over the second, the first
// score, the number of matching files, and the number of words.
func ConfidenceSignals(query string, r *Result) []float32 {
	hits := r.Hits()
	first, second := hits[0].Score+0.01, 0.0
	if at := slices.IndexFunc(hits, func(hit Hit) bool { return hit.Path != hits[0].Path }); at >= 0 {
		second = hits[at].Score
	}
	return []float32{
		1, float32(math.Sqrt(max(1-second/first, 0))), float32(math.Log(min(first, 4))),
		float32(math.Log1p(float64(r.Files)) / 4), float32(math.Log1p(float64(len(strings.Fields(query))))),
	}
}

func confidenceOf(query string, r *Result) float64 {
	if len(r.Results) == 0 {
		return 0
	}
	var logOdds float64
	for i, signal := range ConfidenceSignals(query, r) {
		logOdds += confidenceWeights[i] * float64(signal)
	}
	return round(1 / (1 + math.Exp(-logOdds)))
}

func round(x float64) float64 { return math.Round(x*1000) / 1000 }
