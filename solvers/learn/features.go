package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// mostLevels bounds the columns that one feature becomes. Its rarer levels count as one.
const mostLevels = 100

// mostSpreads is the most standard deviations that a number's unit may span.
const mostSpreads = 3

// featureCoder turns a feature into columns: a standardised number, or a yes or no for each level.
type featureCoder struct {
	Name        string
	Categorical bool
	Standard    standard
	// Levels has the texts of those that occur, the commonest first. A missing one is "".
	Levels  []string
	Columns []standard // of the levels that have one
}

func newFeatureCoder(feature frame.Column) featureCoder {
	c := featureCoder{Name: feature.Name, Categorical: feature.Categorical()}
	if !c.Categorical {
		low, high := math.Inf(1), math.Inf(-1)
		for _, value := range feature.Values {
			if !math.IsNaN(value) {
				low, high = min(low, value), max(high, value)
			}
		}
		known := feature.Filled()
		if known > 0 {
			c.Standard = newStandard(feature.Values)
			// Half the range serves a rare mutation, which its standard deviation would blow up. The cap serves a wild value.
			c.Standard.Spread = min(high/2-low/2, mostSpreads*c.Standard.Spread)
		}
		// A column of ticks, such as 1 or empty, says all that it has to say by its gaps.
		if c.Standard.Spread > 0 || known == 0 || known == len(feature.Values) {
			return c
		}
	}
	counts := map[string]int{}
	for row := range feature.Values {
		level := feature.Text(row)
		if counts[level] == 0 {
			c.Levels = append(c.Levels, level)
		}
		counts[level]++
	}
	slices.SortFunc(c.Levels, func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	columns := min(len(c.Levels), mostLevels)
	if columns <= 2 { // the last level would only repeat the others
		columns = max(columns-1, 0)
	}
	for _, level := range c.Levels[:columns] {
		share := float64(counts[level]) / float64(len(feature.Values))
		c.Columns = append(c.Columns, standard{share, 0.5})
	}
	return c
}

func (c *featureCoder) code(feature frame.Column) (columns [][]float32) {
	if c.Standard.Spread > 0 {
		return append(columns, c.Standard.softened(feature.Values))
	}
	for l, s := range c.Columns {
		no, yes, column := soften(s.of(0)), soften(s.of(1)), make([]float32, len(feature.Values))
		for row := range column {
			column[row] = no
			if feature.Text(row) == c.Levels[l] {
				column[row] = yes
			}
		}
		columns = append(columns, column)
	}
	return columns
}

// relevanceBins is how finely a number is cut, to see any shape of effect.
const relevanceBins = 6

// bins numbers the rows by their level, or by ranges of equal counts if there are many numbers. Missing values are one more.
func bins(feature frame.Column) (of []int, count int) {
	sorted := sortedKnown(feature.Values)
	ends := slices.Compact(slices.Clone(sorted))
	if !feature.Categorical() && len(ends) > relevanceBins {
		for bin := range relevanceBins {
			ends[bin] = sorted[(bin+1)*len(sorted)/relevanceBins-1]
		}
		ends = slices.Compact(ends[:relevanceBins])
	}
	of = make([]int, len(feature.Values))
	for i, value := range feature.Values {
		of[i] = len(ends)
		if !math.IsNaN(value) {
			of[i], _ = slices.BinarySearch(ends, value)
		}
	}
	return of, len(ends) + 1
}

// explained returns the share of the variance of centred points that lies between a feature's
// bins, less what chance would give. doubt is that figure's standard deviation if it is all chance.
func explained(feature frame.Column, points [][]float64) (share, doubt float64) {
	of, count := bins(feature)
	sums, rows := arrays.Matrix(count, len(points[0])), make([]float64, count)
	totals := make([]float64, len(points[0]))
	var between, filled float64
	for i, point := range points {
		rows[of[i]]++
		for k, value := range point {
			sums[of[i]][k] += value
			totals[k] += value * value
		}
	}
	for bin, sum := range sums {
		filled += min(rows[bin], 1)
		for _, value := range sum {
			between += ratio(value*value, rows[bin])
		}
	}
	total, freedom := portable.Sum(totals), float64(len(points)-1)
	if total == 0 {
		return 0, 0
	}
	return between/total - (filled-1)/freedom, math.Sqrt(2*(filled-1)*portable.Dot(totals, totals)) / total / freedom
}
