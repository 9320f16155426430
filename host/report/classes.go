package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/solvers/text"
)

type classStyle struct{ *View }

func (r classStyle) name(outcome float64) string { return r.Outcomes.Classes[int(outcome)].Name }

func (r classStyle) survey(known []float64) string {
	const mostNamed = 8
	classes := slices.Compact(slices.Clone(known))
	if len(classes) > mostNamed {
		return fmt.Sprintf("one of %d classes", len(classes))
	}
	var names []string
	for _, class := range classes {
		names = append(names, fmt.Sprintf("%s (%d)", r.name(class), floats.Count(func(value float64) bool { return value == class }, known)))
	}
	return strings.Join(names, ", ")
}

func (r classStyle) misses(all []prediction) (string, []prediction) {
	missed := slices.DeleteFunc(slices.Clone(all), func(p prediction) bool { return p.observed == p.predicted })
	words := "Each sample's class was predicted without its own outcome"
	if repeats := len(all) / len(r.Outcomes.Labelled()); repeats > 1 {
		words += fmt.Sprintf(", %d times over", repeats)
	}
	words += fmt.Sprintf(". Of these %d predictions, %d are right, which is the accuracy above. They lie on the diagonal, and darker cells hold more of their row.",
		len(all), len(all)-len(missed))
	if never := r.neverPredicted(all); never != nil {
		words += " Never predicted: " + text.List(never) + "."
	}
	slices.SortStableFunc(missed, func(a, b prediction) int { return cmp.Or(cmp.Compare(b.loss, a.loss), cmp.Compare(a.row, b.row)) })
	return words, slices.CompactFunc(missed, func(a, b prediction) bool { return a.row == b.row })
}

func (r classStyle) neverPredicted(all []prediction) (names []string) {
	for index, class := range r.Outcomes.Classes {
		if !slices.ContainsFunc(all, func(p prediction) bool { return int(p.predicted) == index }) {
			names = append(names, class.Name)
		}
	}
	return names
}

func (r classStyle) predictions(predictions []prediction) *figure.Figure {
	classes := len(r.Outcomes.Classes)
	counts, totals := make([]int, classes*classes), make([]float64, classes)
	for _, p := range predictions {
		counts[int(p.observed)*classes+int(p.predicted)]++
		totals[int(p.observed)]++
	}
	share := func(row, column int) float64 { return float64(counts[row*classes+column]) / totals[row] }
	var names []string
	longest := vg.Length(0)
	f := figure.New("", "predicted", "observed")
	for _, class := range r.Outcomes.Classes {
		names, longest = append(names, class.Name), max(longest, min(f.Y.Tick.Label.Width(class.Name), 170))
	}
	side := vg.Length(min(120+30*classes, 520))
	f.Width, f.Height = side+longest+40, side+longest/2
	f.HeatMap(classes, classes, share, 0, 1)
	f.NameX(names)
	f.NameY(names)
	if classes > 20 { // the numbers would not fit
		return f
	}
	numbers := &plotter.Labels{}
	for cell, count := range counts {
		style, row, column := figure.Style(10), cell/classes, cell%classes
		if share(row, column) > 0.55 {
			style.Color = color.White
		}
		numbers.XYs = append(numbers.XYs, plotter.XY{X: float64(column), Y: float64(classes - 1 - row)})
		numbers.Labels, numbers.TextStyle = append(numbers.Labels, strconv.Itoa(count)), append(numbers.TextStyle, style)
	}
	f.Add(numbers)
	return f
}

func (r classStyle) key(f *figure.Figure) func(outcome float64) color.Color {
	unknown := figure.Shade(math.NaN(), 0, 1)
	for class := range r.Outcomes.Classes {
		f.Key(r.name(float64(class)), figure.Swatch(figure.Colour(class)))
	}
	if len(r.Outcomes.Unlabelled()) > 0 {
		f.Key(r.describe(math.NaN()), figure.Swatch(unknown))
	}
	return func(outcome float64) color.Color {
		if math.IsNaN(outcome) {
			return unknown
		}
		return figure.Faint(int(outcome), 0.75)
	}
}

// ends lists where each run of one class ends.
func (r classStyle) ends(rows []int) (ends []int) {
	for i, row := range rows {
		if i+1 == len(rows) || cmp.Compare(r.Outcomes.Values[row], r.Outcomes.Values[rows[i+1]]) != 0 {
			ends = append(ends, i+1)
		}
	}
	return ends
}

func (r classStyle) marks(rows []int) (middles []float64) {
	start := 0
	for _, end := range r.ends(rows) {
		middles, start = append(middles, float64(start+end-1)/2), end
	}
	return middles
}

func (r classStyle) divide(f *figure.Figure, rows []int, square bool) {
	ends, border := r.ends(rows), draw.LineStyle{Color: figure.Colour(6), Width: 1}
	if square {
		border.Color = figure.Colour(1)
	}
	last := float64(len(rows) - 1)
	for _, end := range ends[:len(ends)-1] {
		edge := float64(end) - 0.5
		f.Stroke("", border, []float64{f.X.Min, f.X.Max}, []float64{last - edge, last - edge})
		if square {
			f.Stroke("", border, []float64{edge, edge}, []float64{f.Y.Min, f.Y.Max})
		}
	}
}

func (r classStyle) kernelWords() string {
	var within, between []float64
	for i, row := range r.shown.rows {
		for j, other := range r.shown.rows[:i] {
			if gap := r.Outcomes.Values[row] - r.Outcomes.Values[other]; gap == 0 {
				within = append(within, r.shown.values[i][j])
			} else if !math.IsNaN(gap) {
				between = append(between, r.shown.values[i][j])
			}
		}
	}
	if within == nil || between == nil {
		return ""
	}
	return fmt.Sprintf(" The mean similarity is %.3g within a class and %.3g between classes.", stat.Mean(within, nil), stat.Mean(between, nil))
}
