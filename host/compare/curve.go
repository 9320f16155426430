package compare

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
)

// Curve is one algorithm's scores at each training size.
type Curve struct {
	Algorithm string
	Points    []Point
}

// Point gathers the repetitions at one size.
type Point struct {
	Size         int
	Values       []float64
	Fits, Capped int
	Elapsed      time.Duration
}

// Curves groups scores by algorithm and size, in the order of their first appearance.
func Curves(scores []Score) []Curve {
	var curves []Curve
	for _, score := range scores {
		c := slices.IndexFunc(curves, func(curve Curve) bool { return curve.Algorithm == score.Algorithm })
		if c < 0 {
			c, curves = len(curves), append(curves, Curve{Algorithm: score.Algorithm})
		}
		points := curves[c].Points
		p := slices.IndexFunc(points, func(point Point) bool { return point.Size == score.Size })
		if p < 0 {
			p, points = len(points), append(points, Point{Size: score.Size})
		}
		points[p].Values = append(points[p].Values, score.Value)
		points[p].Fits += score.Fits
		points[p].Capped += score.Capped
		points[p].Elapsed += score.Elapsed
		curves[c].Points = points
	}
	return curves
}

// Mean returns the mean score.
func (p Point) Mean() float64 { return mean(p.Values) }

// Deviation returns the scores' standard deviation, which is NaN for one repetition.
func (p Point) Deviation() float64 { return stat.StdDev(p.Values, nil) }

// Quantile interpolates between the sorted scores, as a box plot does.
func (p Point) Quantile(share float64) float64 {
	sorted := slices.Sorted(slices.Values(p.Values))
	position := share * float64(len(sorted)-1)
	below := int(position)
	return sorted[below] + (position-float64(below))*(sorted[min(below+1, len(sorted)-1)]-sorted[below])
}
