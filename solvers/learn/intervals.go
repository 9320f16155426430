package learn

import (
	"encoding/gob"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/learn/portable"
)

func init() { gob.Register(intervals{}) }

// Coverage is the share of quantities that their intervals are meant to hold.
const Coverage = 0.9

// intervals reach Width × (Steady + Uneven × discord) either way on a scale, and so are wider where the members disagree.
type intervals struct {
	Scale                 quantityScale
	Width, Steady, Uneven float64
}

// discord is an estimate's, on the scale.
func (c intervals) discord(e estimate) float64 {
	return c.Scale.bend(e.values[0]+e.discord) - c.Scale.bend(e.values[0])
}

func (c intervals) margin(e estimate) float64 { return c.Steady + float64(c.Uneven*c.discord(e)) }

func (c intervals) state(e estimate) Prediction {
	value := max(e.values[0], c.Scale.Floor)
	middle, reach := c.Scale.bend(value), float64(c.Width*c.margin(e))
	return Prediction{Value: value, Interval: []float64{min(c.Scale.unbend(middle-reach), value), max(c.Scale.unbend(middle+reach), value)}}
}

// calibrate adds a margin or, for positive outcomes, multiplies by one, whichever gives narrower intervals.
func (q quantity) calibrate(rows []int, estimates []estimate, groups int) calibration {
	s := q.newScale(q.of(rows))
	if q.anyLimit(rows) {
		return q.calibrateLimits(s, rows, estimates, groups)
	}
	plain, plainWidth := q.conform(quantityScale{Floor: s.Floor}, rows, estimates, groups)
	if s.Floor <= 0 {
		return plain
	}
	logged, loggedWidth := q.conform(quantityScale{Logged: true}, rows, estimates, groups)
	if loggedWidth < plainWidth {
		return logged
	}
	return plain
}

// conform is conformal prediction: the width is the one that would have held enough of the rows that
// were left out. A new group counts as one more that might be the worst. It also returns the mean length.
func (q quantity) conform(s quantityScale, rows []int, estimates []estimate, groups int) (intervals, float64) {
	c, count := intervals{Scale: s, Uneven: 1}, float64(len(rows))
	for _, e := range estimates {
		c.Steady += c.discord(e) / count
	}
	if c.Steady == 0 {
		c.Steady, c.Uneven = 1, 0
	}
	misses := make([]float64, len(rows))
	for i, row := range rows {
		misses[i] = math.Abs(s.bend(estimates[i].values[0])-s.bend(q.Values[row])) / c.margin(estimates[i])
	}
	slices.Sort(misses)
	c.Width = quantile(misses, min(Coverage*(1+0.5/float64(groups)), 1))
	length := 0.0
	for _, e := range estimates {
		ends := c.state(e).Interval
		if !s.Logged { // what the floor cuts off was spent all the same
			ends[0] = e.values[0] - float64(c.Width*c.margin(e))
		}
		length += (ends[1] - ends[0]) / count
	}
	return c, length
}

// calibrateLimits must assume a normal law, as a miss beyond a limit cannot be measured.
func (q quantity) calibrateLimits(s quantityScale, rows []int, estimates []estimate, groups int) calibration {
	s.Floor = min(s.Floor, 0)
	values, predicted := s.bendAll(q.of(rows)), s.bendAll(valuesOf(q, estimates))
	fit, squares := q.fitLimits(rows, values, predicted), 0.0
	for i, value := range fit.values {
		squares += (value - predicted[i]) * (value - predicted[i]) / float64(len(rows))
	}
	return intervals{Scale: s, Width: studentWidth(groups), Steady: max(fit.spread, math.Sqrt(squares))}
}

func studentWidth(freedom int) float64 { return portable.StudentQuantile((1+Coverage)/2, freedom) }
