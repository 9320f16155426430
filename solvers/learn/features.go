package learn

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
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
	levels, rows := levelsOf(feature)
	byLevel, counts := make([]int, len(levels)), map[string]int{}
	for _, level := range rows {
		byLevel[level]++
	}
	for level, count := range byLevel {
		if count > 0 {
			counts[levels[level]] += count
		}
	}
	c.Levels = slices.Collect(maps.Keys(counts))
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
	levels, rows := levelsOf(feature)
	byLevel := make([]float32, len(levels))
	for l, s := range c.Columns {
		answers := [2]float32{soften(s.of(0)), soften(s.of(1))}
		for level, text := range levels {
			byLevel[level] = answers[int(indicator(text == c.Levels[l]))]
		}
		columns = append(columns, arrays.Pick(byLevel, rows))
	}
	return columns
}

// levelsOf returns a feature's texts, the last of which is "" for a missing value, and each row's place among them.
func levelsOf(feature frame.Column) (levels []string, rows []int) {
	feature = feature.AsCategories()
	rows = make([]int, len(feature.Values))
	for row, value := range feature.Values {
		rows[row] = len(feature.Levels)
		if !math.IsNaN(value) {
			rows[row] = int(value)
		}
	}
	return append(slices.Clip(feature.Levels), ""), rows
}
