package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/figure"
)

// mostShaded is about as many rows as the heat map has pixels.
const mostShaded = 400

// shownKernel is the kernel among some rows, which are ordered by outcome.
type shownKernel struct {
	rows   []int
	values [][]float64
	pairs  []float64 // those below the diagonal, ascending
}

// byOutcome orders the rows by outcome, with the unlabelled last, and then by their place on the map.
func (r *report) byOutcome() []int {
	key := func(row int) float64 {
		if math.IsNaN(r.Outcomes.Values[row]) {
			return math.Inf(1)
		}
		return r.Outcomes.Values[row]
	}
	rows := upTo(len(r.IDs))
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(r.places.Points[a][0], r.places.Points[b][0]))
	})
	return rows
}

func (r *report) sampleKernel() shownKernel {
	k := shownKernel{rows: spread(r.byOutcome(), mostShaded)}
	for i, row := range k.rows {
		values := make([]float64, len(k.rows))
		for j, column := range k.rows {
			values[j] = r.Kernel.At(row, column)
		}
		k.values, k.pairs = append(k.values, values), append(k.pairs, values[:i]...)
	}
	slices.Sort(k.pairs)
	return k
}

func (r *report) addKernel() {
	k := r.shown
	if len(k.pairs) == 0 {
		return
	}
	r.begin("kernel", "How alike the samples are")
	r.say("The kernel: each row and column is a sample, and a darker cell means that the two responded more alike in the simulation. "+
		"Samples are ordered by outcome, and within one outcome by likeness. The kernel is useful where it is darker near the diagonal.%s%s",
		r.withinAndBetween(), thinned(len(r.IDs), mostShaded))
	low, high := k.pairs[len(k.pairs)/100], k.pairs[len(k.pairs)-1] // a few outliers must not wash out the rest
	if low == high {
		low = min(k.pairs[0], high-1e-3)
	}
	f := figure.New("", "samples, by "+r.Outcomes.Name, "")
	f.Width, f.Height = 520, 400
	f.HeatMap(len(k.rows), len(k.rows), func(i, j int) float64 { return k.values[i][j] }, low, high)
	f.Scale("similarity", low, high)
	r.markOutcomes(f)
	r.show("kernel", "Heat map of the kernel, ordered by outcome", f)
	if k.pairs[0] == k.pairs[len(k.pairs)-1] {
		r.say("All these pairs are equally alike, so the kernel says nothing. Check that the features reach the model and change its response.")
	}
}

// withinAndBetween says in numbers how well the kernel follows the classes.
func (r *report) withinAndBetween() string {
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
	if !r.classify() || within == nil || between == nil {
		return ""
	}
	return fmt.Sprintf(" The mean similarity is %.3g within a class and %.3g between classes.", stat.Mean(within, nil), stat.Mean(between, nil))
}

// markOutcomes names the heat map's classes and draws their borders, or marks some of its values.
func (r *report) markOutcomes(f *figure.Figure) {
	rows := r.shown.rows
	var across, down plot.ConstantTicks
	last := float64(len(rows) - 1)
	mark := func(position float64) {
		if len(across) == 0 || position-across[len(across)-1].Value > last/25 {
			label := figure.Text(r.describe(r.Outcomes.Values[rows[int(position)]]), 24)
			across, down = append(across, plot.Tick{Value: position, Label: label}), append(down, plot.Tick{Value: last - position, Label: label})
		}
	}
	for _, i := range spread(upTo(len(rows)), 6) {
		if !r.classify() && len(r.Outcomes.Labelled()) > 0 {
			mark(float64(i))
		}
	}
	border := draw.LineStyle{Color: figure.Colour(1), Width: 0.8}
	for start, end := 0, 1; r.classify() && end <= len(rows); end++ {
		if end < len(rows) && cmp.Compare(r.Outcomes.Values[rows[end]], r.Outcomes.Values[rows[start]]) == 0 {
			continue
		}
		mark(float64(start+end-1) / 2)
		if edge := float64(end) - 0.5; end < len(rows) {
			f.Add(&plotter.Line{LineStyle: border, XYs: plotter.XYs{{X: edge, Y: -0.5}, {X: edge, Y: last + 0.5}}},
				&plotter.Line{LineStyle: border, XYs: plotter.XYs{{X: -0.5, Y: last - edge}, {X: last + 0.5, Y: last - edge}}})
		}
		start = end
	}
	f.X.Tick.Marker, f.Y.Tick.Marker = across, down
	if r.classify() {
		f.SlantX()
	}
}

func (r *report) addMap() {
	if r.places.Shares[0] == 0 {
		return
	}
	r.begin("map", "A map of the samples")
	r.say("Samples that responded alike lie close together, and those that always responded the same share one spot. The map is drawn "+
		"from the simulation alone; the colours are the outcomes.%s", thinned(len(r.IDs), mostDots))
	axis := func(name string, share float64) string {
		return fmt.Sprintf("%s axis (%.0f%% of the variance)", name, 100*share)
	}
	f := figure.New("", axis("first", r.places.Shares[0]), axis("second", r.places.Shares[1]))
	f.Height = 360
	colour := r.keyOutcomes(f)
	dots := figure.Dots(min(len(r.IDs), mostDots))
	rows := spread(upTo(len(r.IDs)), mostDots) // in the table's order, so that no class covers the others
	for _, row := range rows {
		dots.XYs = append(dots.XYs, plotter.XY{X: r.places.Points[row][0], Y: r.places.Points[row][1]})
	}
	dots.GlyphStyleFunc = func(i int) draw.GlyphStyle {
		style := dots.GlyphStyle
		style.Color = colour(r.Outcomes.Values[rows[i]])
		return style
	}
	f.Add(dots)
	r.show("map", "The samples on the kernel's first two principal axes, coloured by outcome", f)
}

// keyOutcomes gives a figure the key or scale of the outcomes, and returns their colours.
func (r *report) keyOutcomes(f *figure.Figure) func(outcome float64) color.Color {
	known := slices.DeleteFunc(slices.Clone(r.Outcomes.Values), math.IsNaN)
	unknown := figure.Shade(math.NaN(), 0, 1)
	if !r.classify() && len(known) > 0 {
		low, high := slices.Min(known), slices.Max(known)
		palest := low - (high-low)/5 // the scale's first shades would vanish on white
		f.Scale(r.Outcomes.Name, palest, high)
		return func(outcome float64) color.Color { return figure.Shade(outcome, palest, high) }
	}
	for class := range r.Outcomes.Classes {
		f.Key(r.describe(float64(class)), figure.Swatch(figure.Colour(class)))
	}
	if len(known) < len(r.IDs) {
		f.Key(r.describe(math.NaN()), figure.Swatch(unknown))
	}
	return func(outcome float64) color.Color {
		if math.IsNaN(outcome) {
			return unknown
		}
		return figure.Faint(int(outcome), 0.75)
	}
}

func (r *report) addConvergence() {
	r.begin("convergence", "Were there enough trials?")
	standardError := r.survey.StandardError()
	if math.IsNaN(standardError) || len(r.shown.pairs) < 2 {
		r.say("It takes at least two trials and three samples to tell.")
		return
	}
	deviation := stat.StdDev(r.shown.pairs, nil)
	advice := "The noise is small beside those differences, so more trials would change little."
	if standardError > deviation/5 {
		advice = "The noise is not small beside those differences, so more trials (--trials) may help. Four times as many would halve it."
	}
	r.say("Each similarity is a mean over %s, and has a standard error of about %.2g. Similarities differ from pair to pair by "+
		"about %.2g (their standard deviation). %s", plural(len(r.survey.Trials), "trial"), standardError, deviation, advice)
	along := func(values []float64) (trials, picked []float64) {
		for _, i := range spread(upTo(len(values)), 200) {
			trials, picked = append(trials, float64(i+1)), append(picked, values[i])
		}
		return trials, picked
	}
	traces, errors := figure.New("Some pairs of samples", "trials", "similarity so far"), figure.New("Standard error", "trials", "")
	traces.Width, traces.Height, errors.Width, errors.Height = halfWidth, halfHeight, halfWidth, halfHeight
	for i, trace := range first(r.survey.Traces, 10) {
		trials, means := along(trace.Means)
		traces.Line("", i, trials, means)
	}
	trials, values := along(r.survey.StandardErrors)
	errors.Grid()
	errors.Line("", 0, trials, values)
	errors.Y.Min = 0
	r.show("convergence", "The similarity of some pairs of samples, as trials are added", traces)
	r.show("standard-error", "The kernel's standard error, as trials are added", errors)
}
