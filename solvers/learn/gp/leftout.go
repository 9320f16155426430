package gp

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// average gathers each draw's predictions for rows that are left out with their group. A draw
// weighs 1 / the likelihood of that group, which takes back the group's say in the draws (Gelfand 1996).
type average struct {
	Problem
	misses Matrix // weighted sums
	// A row's weights are relative to the greatest surprise that it has had, so that none overflows.
	weights, greatest []float64
}

func newAverage(p Problem) *average {
	rows := p.X.Rows
	return &average{p, NewMatrix(rows, p.Targets.Columns), make([]float64, rows), slices.Repeat([]float64{math.Inf(-1)}, rows)}
}

// mostLeftOut bounds the cost of a large group, which is left out in parts.
const mostLeftOut = 50

// add takes the inverse of the covariance, and its product with the targets.
func (a *average) add(alpha Matrix, inverse func(i, k int) float64) {
	factors, allMisses := NewMatrix(mostLeftOut, mostLeftOut), NewMatrix(mostLeftOut, alpha.Columns)
	for _, whole := range a.Groups {
		for group := range slices.Chunk(whole, mostLeftOut) {
			size := len(group)
			factor, misses := Matrix{size, size, factors.Data[:size*padded(size)]}, allMisses.Head(size)
			clear(factor.Data)
			for g, i := range group {
				for h := g; h < size; h++ {
					factor.Row(g)[h] = inverse(i, group[h])
				}
				copy(misses.Row(g), alpha.Row(i))
			}
			factor.cholesky(1e-12)
			factor.solveTransposed(misses)
			surprise := float64(portable.Dot(misses.Data, misses.Data) / 2)
			factor.solve(misses)
			for g := range group {
				surprise -= float64(a.freedom() * graph.Log(factor.Row(g)[g]))
			}
			for g, i := range group {
				a.addRow(i, misses.Row(g), surprise)
			}
		}
	}
}

func (a *average) addRow(i int, misses []float64, surprise float64) {
	if i >= mostSampled { // it had no say in the draw
		surprise = 0
	}
	if surprise > a.greatest[i] {
		rescale := graph.Exp(a.greatest[i] - surprise)
		a.misses.scaleRow(i, rescale)
		a.weights[i], a.greatest[i] = float64(a.weights[i]*rescale), surprise
	}
	weight := graph.Exp(surprise - a.greatest[i])
	a.weights[i] += weight
	portable.AddScaled(a.misses.Row(i), weight, misses)
}

func (a *average) mean() Matrix {
	mean := a.Targets.clone()
	for i, weight := range a.weights {
		portable.AddScaled(mean.Row(i), -1/weight, a.misses.Row(i))
	}
	return mean
}
