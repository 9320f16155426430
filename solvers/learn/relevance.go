package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/portable"
)

const (
	// relevanceBins is how finely a number is cut, to see any shape of effect.
	relevanceBins = 6
	// binnedFrom values are enough to cut the rest into bins of about equal counts.
	binnedFrom = 60
)

// binEnds returns a feature's distinct values or, if they are many numbers, ends of ranges of equal counts. Its rows are in random order.
func binEnds(feature frame.Column) (ends []float64) {
	if feature.Categorical() {
		return feature.Distinct()
	}
	sample := make([]float64, 0, binnedFrom)
	for _, value := range feature.Values {
		switch few := len(ends) <= relevanceBins; {
		case math.IsNaN(value):
			continue
		case few && !slices.Contains(ends, value):
			ends = append(ends, value)
		}
		if len(sample) < binnedFrom {
			sample = append(sample, value)
		}
	}
	if len(ends) <= relevanceBins {
		slices.Sort(ends)
		return ends
	}
	slices.Sort(sample)
	for bin := range relevanceBins - 1 {
		ends[bin] = sample[(bin+1)*len(sample)/relevanceBins-1]
	}
	return append(ends[:relevanceBins-1], math.Inf(1))
}

// binOf is the first end that a value does not pass. Missing values are one bin more.
func binOf(value float64, ends []float64) (bin int) {
	if math.IsNaN(value) {
		return len(ends)
	}
	if len(ends) > relevanceBins {
		bin, _ = slices.BinarySearch(ends, value)
		return bin
	}
	for _, end := range ends { // quicker than a search, whose branches cannot be foreseen
		if end < value {
			bin++
		}
	}
	return bin
}

// cloud is centred points for some rows, which are in random order.
type cloud struct {
	rows   []int
	points [][]float64
	// total is their sum of squares, and concentration is 1 if it lies on one axis and less if on many.
	total, concentration float64
}

func newCloud(rows []int, points [][]float64) cloud {
	totals := make([]float64, len(points[0]))
	for _, point := range points {
		for k, value := range point {
			totals[k] += portable.Square(value)
		}
	}
	total := portable.Sum(totals)
	return cloud{rows, points, total, ratio(math.Sqrt(portable.Dot(totals, totals)), total)}
}

// relevance is the share of a cloud's variance that lies between a feature's bins, less what
// chance would give. doubt is that figure's standard deviation if it is all chance.
type relevance struct{ share, doubt float64 }

func (c cloud) explainedBy(feature frame.Column) relevance {
	if c.total == 0 {
		return relevance{}
	}
	feature = feature.Pick(c.rows)
	ends := binEnds(feature)
	sums, rows := arrays.Matrix(len(ends)+1, len(c.points[0])), make([]float64, len(ends)+1)
	for i, value := range feature.Values {
		bin := binOf(value, ends)
		rows[bin]++
		floats.Add(sums[bin], c.points[i])
	}
	var between, filled float64
	for bin, sum := range sums {
		filled += min(rows[bin], 1)
		between += ratio(portable.Dot(sum, sum), rows[bin])
	}
	freedom := float64(len(c.rows) - 1)
	return relevance{between/c.total - (filled-1)/freedom, math.Sqrt(2*(filled-1)) * c.concentration / freedom}
}
