package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/frame"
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
			c.Standard.Spread = min(float64(high/2)-float64(low/2), mostSpreads*c.Standard.Spread)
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
