package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/learn/portable"
)

// Curve is one algorithm's scores at each training size.
type Curve struct {
	Algorithm string
	Series    int // its colour in figures
	Points    []Point
}

// Point gathers the repetitions at one size.
type Point struct {
	Size         int
	Values       []float64
	Fits, Capped int
}

// Curves groups scores by algorithm, in the order of first appearance, and by ascending size.
func Curves(scores []Score) []Curve {
	var curves []Curve
	for _, score := range scores {
		c := slices.IndexFunc(curves, func(curve Curve) bool { return curve.Algorithm == score.Algorithm })
		if c < 0 {
			series := algorithms[slices.Index(Algorithms(), score.Algorithm)].series
			c, curves = len(curves), append(curves, Curve{Algorithm: score.Algorithm, Series: series})
		}
		points := curves[c].Points
		p, found := slices.BinarySearchFunc(points, score.Size, func(point Point, size int) int { return point.Size - size })
		if !found {
			points = slices.Insert(points, p, Point{Size: score.Size})
		}
		points[p].Values = append(points[p].Values, score.Value)
		points[p].Fits += score.Fits
		points[p].Capped += score.Capped
		curves[c].Points = points
	}
	return curves
}

// Mean returns the mean score.
func (p Point) Mean() float64 { return mean(p.Values) }

// Median returns the middle score.
func (p Point) Median() float64 { return p.Quantile(0.5) }

// Deviation returns the scores' standard deviation, which is NaN for one repetition.
func (p Point) Deviation() float64 {
	count := float64(len(p.Values))
	return math.Sqrt(portable.Variance(p.Values) * count / (count - 1))
}

// Quantile interpolates between the sorted scores, as a box plot does.
func (p Point) Quantile(share float64) float64 {
	sorted := slices.Sorted(slices.Values(p.Values))
	position := float64(share * float64(len(sorted)-1))
	below := int(position)
	return sorted[below] + float64((position-float64(below))*(sorted[min(below+1, len(sorted)-1)]-sorted[below]))
}

// Sizes returns every training size that some curve has, ascending.
func Sizes(curves []Curve) []int {
	var sizes []int
	for _, curve := range curves {
		for _, point := range curve.Points {
			sizes = append(sizes, point.Size)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// Leaders returns the curves that the paper would draw: the leader of the algorithms on the
// features, the leader of those on the kernel, and sim-nn. It adds auto and its variants.
func Leaders(curves []Curve) (leaders []Curve) {
	for _, family := range [][]string{{"linear-svm", "rbf-svm", "rf"}, {"sim-svm", "sim-rf"}, {"sim-nn"}, {"auto"}, {"auto-choose"}, {"auto-features"}, {"auto-kernel"}} {
		if leader, found := leaderOf(curves, family); found {
			leaders = append(leaders, leader)
		}
	}
	return leaders
}

// leaderOf returns, of the curves with these names, the first whose median leads at the most sizes.
func leaderOf(curves []Curve, names []string) (leader Curve, found bool) {
	family := slices.DeleteFunc(slices.Clone(curves), func(curve Curve) bool { return !slices.Contains(names, curve.Algorithm) })
	best := map[int]float64{}
	for _, curve := range family {
		for _, point := range curve.Points {
			if median, seen := best[point.Size]; !seen || point.Median() > median {
				best[point.Size] = point.Median()
			}
		}
	}
	most := -1
	for _, curve := range family {
		leads := 0
		for _, point := range curve.Points {
			if point.Median() == best[point.Size] {
				leads++
			}
		}
		if leads > most {
			leader, most = curve, leads
		}
	}
	return leader, most >= 0
}

// Table writes "mean (sd)" for each algorithm and size, below a row of the sizes.
func Table(curves []Curve) [][]string {
	sizes := Sizes(curves)
	rows := [][]string{{"algorithm"}}
	for _, size := range sizes {
		rows[0] = append(rows[0], fmt.Sprintf("n=%d", size))
	}
	for _, curve := range curves {
		row := append([]string{curve.Algorithm}, make([]string, len(sizes))...)
		for _, point := range curve.Points {
			cell := fmt.Sprintf("%.3f", point.Mean())
			if len(point.Values) > 1 {
				cell += fmt.Sprintf(" (%.3f)", point.Deviation())
			}
			row[1+slices.Index(sizes, point.Size)] = cell
		}
		rows = append(rows, row)
	}
	return rows
}
