package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/solvers/arrays"
)

// These keep a figure of many runs legible, and quick to draw.
const (
	mostCurves = 120
	mostTrials = 40
	mostLevels = 30
)

// Entities lists the curves that the study observes, first those in which samples differ most.
// It is empty if the responses have no time.
func (v *View) Entities() []string {
	if len(v.survey.Shape.Times) < 2 {
		return nil
	}
	examples, err := v.read(v.exampleRows(), v.firstTrials(1))
	if err != nil {
		return v.survey.Shape.Entities // the figures report the error
	}
	ranked, _ := examples.ranked()
	return arrays.Pick(examples.Entities, ranked)
}

// entity finds a curve by its name, and otherwise takes the most telling.
func (v *View) entity(name string) int {
	if index := slices.Index(v.survey.Shape.Entities, name); index >= 0 {
		return index
	}
	return slices.Index(v.survey.Shape.Entities, v.Entities()[0])
}

// Curves shows how the samples responded, by their outcomes: an entity's curves in one trial or,
// if the responses have no time, their means over the trials, or else each trial's own outcomes.
func (v *View) Curves(entity string) (*figure.Figure, error) {
	shape, rows, trials := v.survey.Shape, v.thin(v.byOutcome(), mostCurves), arrays.Head(v.survey.Trials, mostTrials)
	if shape.Values() > 0 && len(shape.Times) > 1 {
		slices.Sort(rows) // so that no class covers the others
		trials = v.firstTrials(1)
	}
	r, err := v.read(rows, trials)
	switch {
	case err != nil:
		return nil, err
	case shape.Values() == 0:
		return v.outcomesByTrial(r), nil
	case len(shape.Times) == 1:
		return v.levels(r), nil
	}
	index := v.entity(entity)
	f := v.newFigure("", "time", shape.Entities[index])
	colour := v.style.key(f)
	for i, row := range rows {
		f.Tagged(v.tag(row), func() {
			r.stroke(f, draw.LineStyle{Color: colour(v.Outcomes.Values[row]), Width: 1}, i, 0, index)
		})
	}
	return f, nil
}

func (r *responses) stroke(f *figure.Figure, style draw.LineStyle, row, trial, entity int) {
	f.Stroke("", style, spread(r.Times, mostTimes), spread(r.curve(row, trial, entity), mostTimes))
}

// Sample shows one sample across the trials.
func (v *View) Sample(row int, entity string) (*figure.Figure, error) {
	return v.across([]int{row}, entity)
}

// Pair shows two samples across the trials, each in a colour.
func (v *View) Pair(row, other int, entity string) (*figure.Figure, error) {
	return v.across([]int{row, other}, entity)
}

func (v *View) across(rows []int, entity string) (*figure.Figure, error) {
	r, err := v.read(rows, arrays.Head(v.survey.Trials, mostTrials))
	if err != nil {
		return nil, err
	}
	var f *figure.Figure
	switch {
	case r.Values() == 0:
		f = v.outcomesAcross(r)
	case len(r.Times) == 1:
		f = v.levelsAcross(r)
	default:
		f = v.curvesAcross(r, v.entity(entity))
	}
	if len(rows) == 1 {
		f.Title.Text = figure.Text(v.sampleName(rows[0]), 40)
		return f, nil
	}
	for i, row := range rows {
		f.Key(v.sampleName(row), figure.Swatch(figure.Colour(pickedSeries[i])))
	}
	return f, nil
}

// pickedSeries colour a sample and its partner, unlike the first classes.
var pickedSeries = [2]int{8, 4}

func (v *View) curvesAcross(r *responses, entity int) *figure.Figure {
	f := v.newFigure("", "time", r.Entities[entity])
	for trial := range r.trials {
		for i := range r.rows {
			r.stroke(f, draw.LineStyle{Color: figure.Faint(pickedSeries[i], 0.5), Width: 1}, i, trial, entity)
		}
	}
	return f
}

// levelsAcross has a bar for the mean of each entity.
func (v *View) levelsAcross(r *responses) *figure.Figure {
	entities := upTo(len(r.Entities))
	if examples, err := v.read(v.exampleRows(), v.firstTrials(1)); err == nil {
		entities = examples.telling(mostLevels / 2)
	}
	f := v.newFigure("", "", "mean over the trials")
	columns(f, arrays.Pick(r.Entities, entities), len(r.rows), func(row, column int) float64 { return r.meanLevel(row, entities[column]) })
	return f
}

// columns draws a group of upright bars for each name, with a bar for each picked sample.
func columns(f *figure.Figure, names []string, samples int, height func(sample, column int) float64) {
	f.NameX(names)
	f.Grid()
	width := 0.8 / float64(samples)
	for column := range names {
		for sample := range samples {
			left := float64(column) - 0.4 + float64(sample)*width
			f.Block(figure.Colour(pickedSeries[sample]), left, left+width, 0, height(sample, column))
		}
	}
}

// meanLevel leaves out the runs that failed.
func (r *responses) meanLevel(row, entity int) float64 {
	sum, count := 0.0, 0.0
	for trial := range r.trials {
		if level := r.curve(row, trial, entity)[0]; !math.IsNaN(level) {
			sum, count = sum+level, count+1
		}
	}
	return sum / count
}

func (v *View) levels(r *responses) *figure.Figure {
	f := v.newFigure("", "", "")
	v.bySample(f, r.rows, func() { r.shadeLevels(f, r.telling(mostLevels), r.meanLevel) })
	return f
}

// shadeLevels draws a heat map with a row for each sample, and a column for each of some entities.
func (r *responses) shadeLevels(f *figure.Figure, entities []int, level func(row, entity int) float64) {
	shadeAll(f, "response", len(r.rows), len(entities), func(row, column int) float64 { return level(row, entities[column]) })
	f.NameX(arrays.Pick(r.Entities, entities))
}

// shadeAll draws a heat map whose scale spans its values.
func shadeAll(f *figure.Figure, title string, rows, columns int, at func(row, column int) float64) {
	values, low, high := make([]float64, rows*columns), math.Inf(1), math.Inf(-1)
	for i := range values {
		if values[i] = at(i/columns, i%columns); !math.IsNaN(values[i]) {
			low, high = min(low, values[i]), max(high, values[i])
		}
	}
	f.HeatMap(rows, columns, func(row, column int) float64 { return values[row*columns+column] }, low, high)
	f.Scale(title, low, high)
}

// bySample tags and labels a picture whose rows are samples, ordered by outcome.
func (v *View) bySample(f *figure.Figure, rows []int, add func()) {
	f.Tagged(figure.Tag{Data: [][2]string{{"rows", listRows(rows)}}}, add)
	f.Y.Label.Text, f.Y.Tick.Marker = "samples", plot.ConstantTicks{}
	if len(v.Outcomes.Labelled()) > 0 {
		f.Y.Label.Text = figure.Text("samples, by "+v.Outcomes.Name, 36)
		_, f.Y.Tick.Marker = v.outcomeTicks(rows)
	}
	v.style.divide(f, rows, false)
}
