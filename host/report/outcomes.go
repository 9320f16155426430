package report

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models"
)

// outcome is that of one run, with NaN for its number if it failed.
func (r *responses) outcome(row, trial int) models.Outcome {
	if r.byTrial[trial].Failed(row) {
		return models.Outcome{Number: math.NaN()}
	}
	return r.byTrial[trial].Outcome(row)
}

// classes lists the runs' own outcomes in order, or nothing if they are quantities.
func (r *responses) classes() (names []string) {
	var seen []models.Outcome
	for trial := range r.trials {
		for row := range r.rows {
			if !r.byTrial[trial].Failed(row) {
				seen = append(seen, r.outcome(row, trial))
			}
		}
	}
	slices.SortFunc(seen, func(a, b models.Outcome) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Number, b.Number))
	})
	for _, outcome := range slices.CompactFunc(seen, func(a, b models.Outcome) bool { return a.String() == b.String() }) {
		if outcome.Text == "" && (outcome.Number != math.Round(outcome.Number) || len(names) == figure.Colours) {
			return nil
		}
		names = append(names, outcome.String())
	}
	return names
}

// className gives a run's class the name that the samples have for it, if they have it too.
func (v *View) className(label string) string {
	for _, class := range v.Outcomes.Classes {
		if class.Label == label {
			return class.Name
		}
	}
	return label
}

// outcomesByTrial has a cell for each run. A class that the samples have too keeps its colour.
func (v *View) outcomesByTrial(r *responses) *figure.Figure {
	f, classes := v.newFigure("", "trials", ""), r.classes()
	f.X.Tick.Marker = plot.ConstantTicks{}
	if classes == nil {
		v.bySample(f, r.rows, func() {
			shadeAll(f, "response", len(r.rows), len(r.trials), func(row, trial int) float64 { return r.outcome(row, trial).Number })
		})
		return f
	}
	colours, spare := map[string]color.Color{}, len(v.Outcomes.Classes)
	for series, class := range v.Outcomes.Classes {
		colours[class.Label] = figure.Colour(series)
	}
	for _, class := range classes {
		if colours[class] == nil {
			colours[class] = figure.Colour(spare)
			spare++
		}
		f.Key(v.className(class), figure.Swatch(colours[class]))
	}
	v.bySample(f, r.rows, func() {
		f.Mosaic(len(r.rows), len(r.trials), func(row, trial int) color.Color { return colours[r.outcome(row, trial).String()] })
	})
	return f
}

// allClasses adds those that other samples gave, or have as their outcomes, so that a class
// keeps its place from figure to figure. It is nil for quantities.
func (v *View) allClasses(r *responses) (classes []string) {
	if others, err := v.read(slices.Concat(r.rows, spread(upTo(len(v.IDs)), mostCurves)), r.trials); err == nil {
		r = others
	}
	given := r.classes()
	for _, class := range v.Outcomes.Classes {
		classes = append(classes, class.Label)
	}
	further := slices.DeleteFunc(slices.Clone(given), func(class string) bool { return slices.Contains(classes, class) })
	if len(further) == len(given) {
		return given
	}
	return append(classes, further...)
}

// outcomesAcross counts the trials that gave each class, or has a dot for each trial's quantity.
func (v *View) outcomesAcross(r *responses) *figure.Figure {
	classes := v.allClasses(r)
	if classes == nil {
		f := v.newFigure("", "trial", "response")
		for row := range r.rows {
			var trials, values []float64
			for trial, number := range r.trials {
				trials, values = append(trials, float64(number)), append(values, r.outcome(row, trial).Number)
			}
			f.Points("", figure.Colour(pickedSeries[row]), trials, values)
		}
		return f
	}
	f := v.newFigure("", "response", "trials")
	names := make([]string, len(classes))
	for i, class := range classes {
		names[i] = v.className(class)
	}
	columns(f, names, len(r.rows), func(row, class int) (count float64) {
		for trial := range r.trials {
			if r.outcome(row, trial).String() == classes[class] {
				count++
			}
		}
		return count
	})
	f.Y.Max = float64(len(r.trials))
	return f
}
