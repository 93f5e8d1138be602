package localization

import (
	"math"

	"pith/internal/find/localize"
)

// weighted is an example, and how much it counts.
type weighted struct {
	localize.Example
	weight float64
}

// minimize follows a gradient by Adam, for a fixed number of steps from the priors, so
// that a fit is repeatable. penalty pulls each weight towards its prior.
func minimize(signals []localize.Signal, penalty float64, gradient func(weights, sum []float64)) []float64 {
	const steps, rate = 120, 0.2
	weights, sum := make([]float64, len(signals)), make([]float64, len(signals))
	mean, square := make([]float64, len(signals)), make([]float64, len(signals))
	for i, signal := range signals {
		weights[i] = signal.Prior
	}
	for step := 1.0; step <= steps; step++ {
		clear(sum)
		gradient(weights, sum)
		for i := range weights {
			g := sum[i] + penalty*(weights[i]-signals[i].Prior)
			mean[i], square[i] = 0.85*mean[i]+0.15*g, 0.95*square[i]+0.05*g*g
			weights[i] -= rate * (1.02 - step/steps) * mean[i] / (math.Sqrt(square[i]/(1-math.Pow(0.95, step))) + 1e-9)
			if weights[i]*float64(signals[i].Sign) < 0 {
				weights[i] = 0
			}
		}
	}
	return weights
}

// residuals turns scores into the gradient of the softmax loss, in place.
func (e weighted) residuals(scores []float64) {
	localize.Softmax(scores)
	for _, right := range e.Right {
		scores[right] -= 1 / float64(len(e.Right))
	}
	for i := range scores {
		scores[i] *= e.weight
	}
}

func dot(weights []float64, row []float32) (sum float64) {
	for i, x := range row[:len(weights)] {
		sum += weights[i] * float64(x)
	}
	return sum
}

func addScaled(sum []float64, factor float64, row []float32) {
	if math.Abs(factor) < 1e-5 {
		return
	}
	for i, x := range row[:len(sum)] {
		sum[i] += factor * float64(x)
	}
}

// fitChoice finds the weights under which a softmax over each example's rows
// gives the most probability to the right ones.
func fitChoice(signals []localize.Signal, penalty float64, examples []weighted) []float64 {
	var scores []float64
	return minimize(signals, penalty, func(weights, sum []float64) {
		for _, e := range examples {
			if len(e.Right) == 0 {
				continue
			}
			scores = scores[:0]
			for _, row := range e.Rows {
				scores = append(scores, dot(weights, row))
			}
			e.residuals(scores)
			for i, row := range e.Rows {
				addScaled(sum, scores[i], row)
			}
		}
	})
}

type weightedTerms struct {
	weighted
	terms [][]float32
}

// fitTerms is fitChoice for a score that is the sum of a file's matches, each
// times its term's weight. The weights of one issue are scaled to a unit vector.
// Two more numbers are fitted and dropped: the sharpness, and the pull of a file's length.
func fitTerms(penalty float64, examples []weightedTerms) []float64 {
	count := len(localize.TermSignals)
	return minimize(append(localize.TermSignals[:], localize.Signal{}, localize.Signal{}), penalty, func(weights, sum []float64) {
		sharpness, length := 5*math.Exp(weights[count]), 5*weights[count+1]
		for _, e := range examples {
			if len(e.Right) == 0 || len(e.terms) == 0 {
				continue
			}
			unit, pull, scores := make([]float64, len(e.terms)), make([]float64, len(e.terms)+1), make([]float64, len(e.Rows))
			for i, signals := range e.terms {
				unit[i] = 2 * dot(weights[:count], signals)
			}
			localize.Softmax(unit)
			for i := range unit {
				unit[i] = math.Sqrt(unit[i])
			}
			for i, row := range e.Rows {
				scores[i] = sharpness*dot(unit, row) + length*float64(row[len(unit)])
			}
			e.residuals(scores)
			for i, row := range e.Rows {
				addScaled(pull, scores[i], row)
			}
			var along float64
			for i := range unit {
				along += pull[i] * unit[i]
			}
			for i, signals := range e.terms {
				addScaled(sum[:count], sharpness*unit[i]*(pull[i]-along*unit[i]), signals)
			}
			sum[count], sum[count+1] = sum[count]+sharpness*along, sum[count+1]+5*pull[len(unit)]
		}
	})[:count]
}
