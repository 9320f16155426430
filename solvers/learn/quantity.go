package learn

import (
	"encoding/gob"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/text"
)

func init() { gob.Register(quantityScale{}) }

// quantity is the task of predicting a number, of which some rows may give only a limit.
type quantity struct {
	Outcomes
	all standard // of every outcome, which errors are set against
	// alwaysLogged is for times, which spread over orders of magnitude even if these few do not.
	alwaysLogged bool
}

func newQuantity(o Outcomes) quantity { return quantity{Outcomes: o, all: newStandard(o.Values)} }

func (quantity) Measure() Measure {
	return Measure{"R²", "R² is the share of the outcome's variance that is predicted: 1 is perfect, and guessing the mean gives about 0.", "mean absolute error"}
}

// miss is in standard deviations. It is 0 on the right side of a limit.
func (q quantity) miss(row int, predicted float64) float64 {
	miss := standard{q.Values[row], q.all.Spread}.of(predicted)
	if miss*float64(q.limit(row)) > 0 {
		return 0
	}
	return miss
}

func (q quantity) Score(rows []int, predicted []float64) float64 {
	squares := 0.0
	for i, row := range rows {
		squares += portable.Square(q.miss(row, predicted[i]))
	}
	return 1 - squares/float64(len(rows))
}

func (q quantity) Plain(rows []int) []float64 {
	values := q.of(rows)
	if !q.anyLimit(rows) {
		return values
	}
	s := q.newScale(values)
	s.Floor = min(s.Floor, 0)
	for i, value := range q.filled(rows, s) {
		if q.limit(rows[i]) != Exact {
			values[i] = s.unbend(value)
		}
	}
	return values
}

// filled bends some outcomes, and replaces each limit by what is expected of any row beyond it.
func (q quantity) filled(rows []int, s quantityScale) []float64 {
	return q.fitLimits(rows, s.bendAll(q.of(rows)), make([]float64, len(rows))).values
}

func (q quantity) loss(row int, e estimate) float64 { return math.Abs(q.miss(row, e.values[0])) }

func (quantity) strata() []int { return nil }

func (quantity) value(e estimate) float64 { return e.values[0] }

func (q quantity) guess(rows []int) estimate {
	return estimate{values: []float64{newStandard(q.of(rows)).Centre}}
}

// quantityScale standardises outcomes or their logarithms.
type quantityScale struct {
	Logged   bool
	Standard standard
	// Floor is the least value that is predicted: outcomes that were never negative will not be.
	Floor float64
}

// newScale takes logarithms of positive values with a long upper tail. It leaves Standard to be set.
func (q quantity) newScale(values []float64) quantityScale {
	const longTail = 1 // the skew of a lognormal law whose values spread by a third
	s, least := quantityScale{Floor: -math.MaxFloat64}, slices.Min(values)
	if least >= 0 {
		s.Floor = least / 100
	}
	s.Logged = least > 0 && (q.alwaysLogged || skew(values) > longTail)
	return s
}

func (s quantityScale) bend(value float64) float64 {
	if s.Logged {
		return graph.Log(max(value, math.SmallestNonzeroFloat64))
	}
	return value
}

func (s quantityScale) bendAll(values []float64) []float64 {
	bent := make([]float64, len(values))
	for i, value := range values {
		bent[i] = s.bend(value)
	}
	return bent
}

func (s quantityScale) unbend(value float64) float64 {
	if s.Logged {
		return max(graph.Exp(min(value, 709)), math.SmallestNonzeroFloat64)
	}
	return min(max(value, s.Floor), math.MaxFloat64)
}

func (s quantityScale) undo(targets []float64) []float64 {
	return []float64{s.unbend(s.Standard.Centre + float64(s.Standard.Spread*targets[0]))}
}

// setTargets standardises values that are bent already.
func (s *quantityScale) setTargets(t *Training, values []float64) {
	s.Standard, t.Targets = newStandard(values), gp.NewMatrix(len(values), 1)
	for i, value := range values {
		t.Targets.Row(i)[0] = s.Standard.of(value)
	}
}

func (q quantity) teach(seen sight, rows []int, begin func([]int) *Training) (*Training, scale) {
	t := begin(q.withoutOutliers(seen, rows, begin))
	s := q.newScale(q.of(t.Rows))
	values := s.bendAll(q.of(t.Rows))
	if !q.anyLimit(t.Rows) {
		s.setTargets(t, values)
		return t, s
	}
	// A value beyond a limit counts as what is expected there: first of any row, and then of this one.
	if slices.ContainsFunc(t.Rows, func(row int) bool { return q.limit(row) == Below }) {
		s.Floor = min(s.Floor, 0)
	}
	s.setTargets(t, q.filled(t.Rows, s))
	if len(seen.blocks) > 0 {
		_, leftOut := process{seen.blocks, 1}.Fit(t)
		s.setTargets(t, q.fitLimits(t.Rows, values, leftOut.Transposed().Row(0)).values)
	}
	return t, s
}

// members favours the process, which can follow a line beyond the rows that it has seen.
func (quantity) members(seen sight, s scale) []candidate {
	all := []candidate{{trees{blocks: seen.blocks}, 2}, {trees{blocks: seen.blocks, picky: true}, 0.5}, {process{seen.blocks, 2}, 2.5}}
	if seen.space != nil && seen.space.coder.Guesses != nil {
		if member, ok := newModelFit(seen.space, s.(quantityScale)); ok {
			all = append(all, candidate{member, 2})
		}
	}
	return all
}

func (quantity) modelAlone(s *Space, rows []int) []float64 {
	if !s.coder.Guesses.stated() {
		return nil
	}
	g := s.coder.Guesses.Plain
	return along([]line{{g.Mean, g.Standard.Centre, g.Standard.Spread}}, &s.table, rows).Transposed().Row(0)
}

func (q quantity) remark(s *Summary, v *validation) {
	if limited := q.countLimits(v.rows); limited > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("In %s the outcome is only a limit. A prediction beyond the limit counts as right.", text.Count(limited, "row")))
	}
}
