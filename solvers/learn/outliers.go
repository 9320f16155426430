package learn

import (
	"slices"

	"github.com/simkern/simkern/solvers/learn/gp"
)

// leastForOutliers is the fewest rows whose middle 80% leaves any out.
const leastForOutliers = 10

// withoutOutliers sets aside each outcome that lies far outside the middle 80%, unless a
// process that is fitted to all the other rows also puts it outside, on the same side.
func (q quantity) withoutOutliers(seen sight, rows []int, begin func([]int) *Training) []int {
	if len(rows) < leastForOutliers {
		return rows
	}
	// A long tail that is usual on the scale of the rest is no outlier.
	plain := q.of(rows)
	s := q.newScale(slices.DeleteFunc(plain, newUsualRange(plain).excludes))
	values := s.bendAll(q.of(rows))
	usual := newUsualRange(values)
	if !slices.ContainsFunc(values, usual.excludes) {
		return rows
	}
	clipped := make([]float64, len(rows))
	for i, value := range values {
		clipped[i] = min(max(value, usual.low-usual.reach), usual.high+usual.reach)
	}
	t := begin(rows)
	s.setTargets(t, clipped)
	t.Splitter = Splitter{} // odd rows of one group may bear each other out
	leftOut := gp.NewMatrix(len(rows), 1)
	if len(seen.blocks) > 0 {
		_, leftOut = process{seen.blocks, 1}.Fit(t)
	}
	var kept []int
	for i, value := range values {
		predicted := s.Standard.Centre + float64(s.Standard.Spread*leftOut.Row(i)[0])
		if !usual.excludes(value) || min(value, predicted) > usual.high || max(value, predicted) < usual.low {
			kept = append(kept, rows[i])
		}
	}
	return kept
}

// usualRange is the middle 80% of some values, and how far beyond it one may lie.
type usualRange struct{ low, high, reach float64 }

func newUsualRange(values []float64) usualRange {
	sorted := sortedKnown(values)
	low, high := quantile(sorted, 0.1), quantile(sorted, 0.9)
	// Few rows give a poor idea of the range, and a true tail may be just one of them.
	return usualRange{low, high, max(1+36/float64(len(values)), 1.5) * (high - low)}
}

func (u usualRange) excludes(value float64) bool {
	return u.reach > 0 && (value < u.low-u.reach || value > u.high+u.reach)
}
