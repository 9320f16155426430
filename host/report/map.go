package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/simkern/simkern/host/report/figure"
)

func (r *report) addMap() {
	f := r.Map()
	if f == nil {
		return
	}
	r.begin("map", "A map of the samples")
	colours := ""
	if labelled := len(r.Outcomes.Labelled()); labelled == len(r.IDs) {
		colours = "; the colours are the outcomes"
	} else if labelled > 0 {
		colours = "; the colours are the outcomes, and grey is none"
	}
	r.say("Samples that responded alike lie close together, and those that always responded the same are packed into a disc. The map is drawn "+
		"from the simulation alone%s. Each axis gives its share of the kernel's variance.%s", colours, thinned(len(r.IDs), mostDots))
	f.Height = 290
	r.showLarge("map", "The samples on the kernel's first two principal axes, coloured by outcome", f)
}

// Map shows the samples on the kernel's first two principal axes, coloured by outcome.
func (v *View) Map() *figure.Figure {
	if v.places.Shares[0] == 0 {
		return nil
	}
	axis := func(name string, share float64) string {
		return fmt.Sprintf("axis %s (%.0f%%)", name, 100*share)
	}
	f := v.newFigure("", axis("1", v.places.Shares[0]), axis("2", v.places.Shares[1]))
	colour := v.style.key(f)
	rows := v.thin(upTo(len(v.IDs)), mostDots) // in the table's order, so that no class covers the others
	spots := make(plotter.XYs, len(rows))
	for i, row := range rows {
		spots[i] = plotter.XY{X: v.places.Points[row][0], Y: v.places.Points[row][1]}
	}
	fanOut(spots)
	for i, row := range rows {
		dot := figure.Dots(len(rows))
		dot.XYs, dot.Color = spots[i:i+1], colour(v.Outcomes.Values[row])
		f.Tagged(v.tag(row), func() { f.Add(dot) })
	}
	f.X.Padding, f.Y.Padding = 8, 8
	return f
}

// orientMap settles the direction of each axis, which is arbitrary, so that a small change in a
// study does not mirror its map. The first rises with the outcome, and the second to its longer tail.
func (v *View) orientMap() {
	var pull [2]float64
	for row, point := range v.places.Points {
		if outcome := v.Outcomes.Values[row]; !math.IsNaN(outcome) {
			pull[0] += point[0] * outcome
		}
		pull[1] += point[1] * point[1] * point[1]
	}
	v.places.Points = slices.Clone(v.places.Points)
	for row := range v.places.Points {
		for axis, towards := range pull {
			v.places.Points[row][axis] *= math.Copysign(1, towards)
		}
	}
}

// fanOut lays the dots that share a spot along a sunflower's spiral, so that each shows its colour.
func fanOut(dots plotter.XYs) {
	const goldenAngle, step = 2.39996, 0.005
	left, right, bottom, top := plotter.XYRange(dots)
	earlier := map[plotter.XY]float64{}
	for i, spot := range dots {
		sin, cos := math.Sincos(goldenAngle * earlier[spot])
		radius := step * math.Sqrt(earlier[spot])
		dots[i] = plotter.XY{X: spot.X + radius*cos*(right-left), Y: spot.Y + radius*sin*(top-bottom)*4/3}
		earlier[spot]++
	}
}
