package learn

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/learn/portable"
)

func (o Outcomes) countLimits(rows []int) (count int) {
	for _, row := range rows {
		if o.limit(row) != Exact {
			count++
		}
	}
	return count
}

func (o Outcomes) anyLimit(rows []int) bool { return o.countLimits(rows) > 0 }

// limitFit is a line through values of which some are only limits.
type limitFit struct {
	values []float64 // with each limit replaced by what is expected beyond it
	spread float64   // about the line
}

// fitLimits is Tobin's (1958) regression of values on one predictor, which may be constant, by
// expectation and maximisation. Its steps are bounded, as a fit to limits alone would run away.
func (o Outcomes) fitLimits(rows []int, values, predictor []float64) limitFit {
	const steps = 40
	unit, along, count := newStandard(values), newStandard(predictor), float64(len(rows))
	filled := make([]float64, len(values))
	for i, value := range values {
		filled[i] = unit.of(value)
	}
	scores := make([]float64, len(predictor))
	for i, value := range predictor {
		scores[i] = along.of(value)
	}
	limits, hidden, spread := slices.Clone(filled), 0.0, 0.0 // hidden is the variance that filling in leaves out
	for range steps {
		mean, slope, squares := portable.Mean(filled), max(portable.Dot(filled, scores)/count, 0), 0.0
		onLine := func(i int) float64 { return mean + float64(slope*scores[i]) }
		for i, value := range filled {
			squares += float64((value - onLine(i)) * (value - onLine(i)))
		}
		spread, hidden = max(math.Sqrt((squares+hidden)/count), 1e-3), 0
		for i, row := range rows {
			if side := float64(o.limit(row)); side != 0 {
				beyond, variance := tail(side * (limits[i] - onLine(i)) / spread)
				filled[i], hidden = onLine(i)+float64(side*spread*beyond), hidden+float64(spread*spread*variance)
			}
		}
	}
	for i, value := range filled {
		filled[i] = unit.Centre + float64(unit.Spread*value)
	}
	return limitFit{filled, spread * unit.Spread}
}

// tail returns the mean and variance of a standard normal number that is above a limit.
func tail(limit float64) (mean, variance float64) {
	if limit > portable.FarthestTail {
		return limit, 0
	}
	area, density := portable.NormalTail(limit)
	mean = density / area
	return mean, max(1+float64(limit*mean)-float64(mean*mean), 0)
}
