// Package gp is Gaussian-process regression (Rasmussen and Williams 2006) in which nothing is
// tuned: the covariance's settings are drawn from their posterior, and predictions are
// averaged over the draws. With few rows, that does much better than the best setting.
//
// The covariance is a line on each column plus a smooth term, as [Setting] states. Several
// outputs share it. The rows of a group also have a part of their noise in common.
package gp

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/random"
)

// Problem is a regression. The columns and the targets should be centred, and of a size near 1.
type Problem struct {
	X, Targets Matrix
	Columns    []Column
	// Groups lists every row once, with the others of its group, in ascending order.
	Groups [][]int
	// Misfit is the typical size of the constant, the smooth term and the noise.
	Misfit float64
	// Effort, 1 or 2, multiplies the sampler's steps and the size of a low-rank basis.
	Effort int
}

const (
	// mostSampled bounds the rows that fix the settings, as each step costs their cube.
	mostSampled = 160
	// mostExact rows cost no more to solve exactly than in a low-rank form.
	mostExact = 320
	// draws are enough: three times as many gain under 1%.
	draws = 24
)

// freedom is the number of independent outputs. Several are the shares of classes, whose sum is fixed.
func (p Problem) freedom() float64 { return float64(max(p.Targets.Columns-1, 1)) }

// head returns the problem of the first rows.
func (p Problem) head(rows int) Problem {
	groups := p.Groups
	p.X, p.Targets, p.Groups = p.X.Head(rows), p.Targets.Head(rows), nil
	for _, group := range groups {
		if end, _ := slices.BinarySearch(group, rows); end > 0 {
			p.Groups = append(p.Groups, group[:end])
		}
	}
	return p
}

// Process is a fitted process, as plain data.
type Process struct {
	Basis Matrix // the rows that a new one is compared with
	Terms []Term
}

// Term is the posterior mean under one setting.
type Term struct {
	Setting Setting
	Weights Matrix // basis × outputs
}

// Fit also predicts each row without the outcomes of its group. The rows should be in random
// order: the first of them fix the settings, and are the basis if there are too many to solve exactly.
func Fit(p Problem, key random.Key) (*Process, Matrix) {
	s, rows := newSampler(p.head(mostSampled)), p.X.Rows
	process, leftOut := &Process{Basis: p.X}, newAverage(p)
	count, solve := draws, func() Term { return s.term(s.draw, leftOut) }
	switch {
	case rows > mostExact:
		process.Basis = p.X.Head(mostSampled * p.Effort) // which keeps the cost near linear in the rows
		approximate := newLowRank(p, process.Basis)
		count, solve = fewerDraws(rows), func() Term { return approximate.term(s.draw, leftOut) }
	case rows > mostSampled:
		whole := newExact(p)
		count, solve = fewerDraws(rows), func() Term {
			whole.solve(s.draw)
			return whole.term(s.draw, leftOut)
		}
	}
	s.run(key, count, func() { process.Terms = append(process.Terms, solve()) })
	return process, leftOut.mean()
}

// fewerDraws spends about the same on every size, as many rows leave little doubt of the setting.
func fewerDraws(rows int) int { return min(max(2400/rows, 2), 8) }

// Predict returns the outputs of each row of x.
func (p *Process) Predict(x Matrix) Matrix {
	const cached = 128 // rows
	outputs, basis := NewMatrix(x.Rows, p.Terms[0].Weights.Columns), newPoints(p.Basis)
	covariances, nearnesses := NewMatrix(min(x.Rows, cached), p.Basis.Rows), NewMatrix(min(x.Rows, cached), p.Basis.Rows)
	for rows := range upTo(x.Rows).parts(cached) {
		some, sums := newPoints(x.part(rows)), outputs.part(rows)
		for _, term := range p.Terms {
			basis.use(term.Setting)
			some.compare(basis, term.Setting, covariances.Head(sums.Rows), nearnesses.Head(sums.Rows))
			sums.update(upTo(sums.Rows), upTo(sums.Columns), upTo(p.Basis.Rows), 1, covariances.plain(), term.Weights, 1)
		}
	}
	floats.Scale(1/float64(len(p.Terms)), outputs.Data)
	return outputs
}

// Covariance returns the upper triangle of the targets' covariance, with their noise, averaged over the posterior.
func Covariance(p Problem, key random.Key) Matrix {
	s, whole, mean := newSampler(p.head(mostSampled)), newExact(p), NewMatrix(p.X.Rows, p.X.Rows)
	s.run(key, draws, func() { portable.AddScaled(mean.Data, 1.0/draws, whole.covariance(s.draw).Data) })
	return mean
}
