package learn

import (
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/text"
)

// rareShare is the share of rows below which a class hardly moves the accuracy.
const rareShare = 0.1

// ranking is how well one class's rows are told from the others, averaged over the repeats.
type ranking struct {
	class, rows int
	area        float64
	found       float64 // its rows for which it was predicted
}

func (c classification) rankings(v *validation, of answers) (all []ranking) {
	for class, share := range c.shares(v.rows) {
		if share == 0 || share == 1 {
			continue
		}
		r, repeats := ranking{class: class}, float64(len(v.repeats))
		for _, folds := range v.repeats {
			var own, others []float64
			rows, estimates := pooled(folds, of)
			for i, e := range estimates {
				if int(c.Values[rows[i]]) != class {
					others = append(others, e.values[class])
					continue
				}
				own = append(own, e.values[class])
				r.found += indicator(int(c.value(e)) == class) / repeats
			}
			r.rows, r.area = len(own), r.area+areaUnderCurve(own, others)/repeats
		}
		all = append(all, r)
	}
	return all
}

func meanArea(rankings []ranking) (mean float64) {
	for _, r := range rankings {
		mean += r.area
	}
	return ratio(mean, float64(len(rankings)))
}

func (c classification) remark(s *Summary, v *validation) {
	rankings, rows := c.rankings(v, Everything.answers), float64(len(v.rows))
	s.AUC, s.AUCWithoutKernel = new(meanArea(rankings)), new(meanArea(c.rankings(v, FeaturesAlone.answers)))
	variance := 0.0 // of the sum of the areas if the ranks are chance (Mann and Whitney 1947)
	for _, r := range rankings {
		own := float64(r.rows)
		variance += (rows + 1) / (12 * own * (rows - own))
		if own < rareShare*rows && len(c.Classes) < 1/rareShare {
			s.Notes = append(s.Notes, fmt.Sprintf("The class %q is rare, with %s of %d, so accuracy says little about it. It was predicted for %.0f of them, and its AUC is %.2f.",
				c.Classes[r.class].Name, text.Count(r.rows, "row"), len(v.rows), r.found, r.area))
		}
	}
	// One class's area follows from the others, and a group's rows count as one.
	classes := float64(len(rankings))
	s.AUCByChance = new(min(0.5+float64(luckyDeviations*math.Sqrt(variance/classes/max(classes-1, 1)*rows/float64(v.groups))), 1))
}

// luckyDeviations are more than the usual 1.64 of a test at 5%, as folds that share rows spread the area more widely.
const luckyDeviations = 2.3

// areaUnderCurve is the chance that one of own is above one of others, where a tie counts half.
func areaUnderCurve(own, others []float64) float64 {
	slices.Sort(others)
	halves := 0
	for _, value := range own {
		below, _ := slices.BinarySearch(others, value)
		notAbove, _ := slices.BinarySearch(others, math.Nextafter(value, math.Inf(1)))
		halves += below + notAbove
	}
	return float64(halves) / float64(2*len(own)*len(others))
}
