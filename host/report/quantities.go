package report

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/solvers/learn"
)

type quantityStyle struct{ *View }

func (quantityStyle) name(outcome float64) string { return strconv.FormatFloat(outcome, 'g', 4, 64) }

func (r quantityStyle) survey(known []float64) string {
	return "a number from " + r.name(known[0]) + " to " + r.name(known[len(known)-1])
}

// split sets apart the outcomes that are only a limit.
func (r quantityStyle) split(all []prediction) (exact, limited []prediction) {
	for _, p := range all {
		if r.Outcomes.Limits == nil || r.Outcomes.Limits[p.row] == learn.Exact {
			exact = append(exact, p)
		} else {
			limited = append(limited, p)
		}
	}
	return exact, limited
}

func (r quantityStyle) misses(all []prediction) (string, []prediction) {
	exact, _ := r.split(all)
	miss := func(p prediction) float64 { return math.Abs(p.observed - p.predicted) }
	slices.SortStableFunc(exact, func(a, b prediction) int { return cmp.Compare(miss(b), miss(a)) })
	return "Each dot is a sample, predicted without its own outcome. Perfect predictions would lie on the line." + thinned(len(exact), mostDots), exact
}

func (r quantityStyle) predictions(all []prediction) *figure.Figure {
	exact, limited := r.split(all)
	exact, limited = spread(exact, mostDots), spread(limited, mostDots)
	f := figure.New("", "observed "+r.Outcomes.Name, "predicted")
	f.Width, f.Height = 340, 320
	var observed, predicted []float64
	for _, p := range slices.Concat(exact, limited) {
		observed, predicted = append(observed, p.observed), append(predicted, p.predicted)
	}
	both := slices.Concat(observed, predicted)
	ends := []float64{slices.Min(both), slices.Max(both)}
	f.Line("", 7, ends, ends)
	f.Points("", figure.Faint(0, 0.6), observed[:len(exact)], predicted[:len(exact)])
	if len(limited) > 0 {
		f.Width += 90
		f.Points("only a limit", figure.Faint(1, 0.6), observed[len(exact):], predicted[len(exact):])
	}
	return f
}

func (r quantityStyle) key(f *figure.Figure) func(outcome float64) color.Color {
	known := r.knownOutcomes()
	if len(known) == 0 {
		return func(outcome float64) color.Color { return figure.Shade(outcome, 0, 1) }
	}
	outliers := len(known) / 50 // which must not wash out the rest
	low, high := known[outliers], known[len(known)-1-outliers]
	if low == high {
		low, high = known[0], known[len(known)-1]
	}
	palest := low - (high-low)/5 // the scale's first shades would vanish on white
	f.ScalePart(r.Outcomes.Name, palest, high, low)
	return func(outcome float64) color.Color { return figure.Shade(outcome, palest, high) }
}

func (quantityStyle) divide(*figure.Figure, []int, bool) {}

func (quantityStyle) marks(rows []int) (places []float64) {
	for _, i := range spread(upTo(len(rows)), 5) {
		places = append(places, float64(i))
	}
	return places
}

func (quantityStyle) kernelWords() string { return "" }
