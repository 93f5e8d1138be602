// Package embed turns text into vectors whose similarity follows meaning, with
// static models in the model2vec format, and packs them for quick comparison.
// It never uses the network and never chooses a model.
//
// On amd64 the inner loops are in AVX2 assembly. In BenchmarkKernels on an AMD
// EPYC, by processor time for 256 values, comparing two packed vectors is about
// 5 times as fast as the portable form, adding a row of float32 16 times, and
// adding a row of float16 22 times.
package embed

import (
	"context"
	"math"
)

// Model is anything that embeds text. It is safe for concurrent use.
type Model interface {
	// Name is what the user calls the model.
	Name() string
	// ID changes whenever the vectors might: it is the key for caching them.
	ID() string
	// Embed gives one vector for each text, all of one size.
	Embed(ctx context.Context, texts []string) ([]Vector, error)
}

// Vector has length one, or is all zeros for a text with no known word.
type Vector []float32

// Unit scales values in place to length one. Values with no usable length
// become zeros, which are near nothing.
func Unit(values []float32) Vector {
	length := math.Sqrt(float64(Cosine(values, values)))
	if length == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
		clear(values)
		return values
	}
	scale := float32(1 / length)
	for i := range values {
		values[i] *= scale
	}
	return values
}

// Cosine is the similarity of two vectors of one model, from -1 to 1.
func Cosine(a, b Vector) float32 {
	var sum float32
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}
