package gp

import (
	"math"

	"github.com/simkern/simkern/solvers/learn/portable"
)

// lowRank fits many rows under one draw after another, with the covariance FFᵀ + D. The features F are
// exact for the basis, and the diagonal D takes what they miss (Snelson and Ghahramani 2006).
type lowRank struct {
	Problem
	basis                *points
	features, nearnesses Matrix
}

// comparedAtOnce rows stay in the cache.
const comparedAtOnce = 64

// newLowRank takes a basis of the problem's first rows.
func newLowRank(p Problem, basis Matrix) *lowRank {
	return &lowRank{p, newPoints(basis), NewMatrix(p.X.Rows, basis.Rows), NewMatrix(comparedAtOnce, basis.Rows)}
}

// setFeatures returns the Cholesky factor of the basis's covariance.
func (l *lowRank) setFeatures(s Setting) Matrix {
	const jitter = 1e-6
	l.basis.use(s)
	for rows := range upTo(l.X.Rows).parts(comparedAtOnce) {
		some := l.X.part(rows)
		newPoints(some).compare(l.basis, s, l.features.part(rows), l.nearnesses.Head(some.Rows))
	}
	root := l.features.Head(l.features.Columns).clone()
	for i := range root.Rows {
		root.Row(i)[i] += jitter
	}
	root.cholesky(jitter)
	l.features.divide(root)
	return root
}

// term returns the solution, and adds its predictions to those of rows that are left out.
// With G = F / √D, the inverse covariance is (I − G (I + GᵀG)⁻¹ Gᵀ) / √D √Dᵀ.
func (l *lowRank) term(d draw, leftOut *average) Term {
	root, g := l.setFeatures(d.Setting), l.features
	precisions, alpha := make([]float64, g.Rows), l.Targets.clone()
	for _, group := range l.Groups {
		noise := d.noise
		if len(group) > 1 { // what its rows share is not averaged away
			noise += float64(d.groupEffect * float64(len(group)))
		}
		for _, i := range group {
			precisions[i] = 1 / math.Sqrt(noise+max(d.variance(l.X.Row(i))-portable.Dot(g.Row(i), g.Row(i)), 0))
			g.scaleRow(i, precisions[i])
			alpha.scaleRow(i, precisions[i])
		}
	}
	inner := g.gram()
	for i := range inner.Rows {
		inner.Row(i)[i]++
	}
	inner.cholesky(1)
	g.divide(inner)

	weights, outputs := NewMatrix(g.Columns, alpha.Columns), upTo(alpha.Columns)
	for rows := range upTo(g.Rows).parts(comparedAtOnce) {
		weights.update(upTo(g.Columns), outputs, rows, 1, g.turned(), alpha, 1)
	}
	alpha.update(upTo(g.Rows), outputs, upTo(g.Columns), -1, g.plain(), weights, -1)
	for i, precision := range precisions {
		alpha.scaleRow(i, precision)
	}
	leftOut.add(alpha, func(i, k int) float64 {
		entry := -portable.Dot(g.Row(i), g.Row(k))
		if i == k {
			entry++
		}
		return entry * precisions[i] * precisions[k]
	})
	inner.solve(weights)
	root.solve(weights)
	return Term{d.clone(), weights}
}
