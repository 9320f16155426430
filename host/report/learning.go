package report

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/comparefile"
	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/learn/compare"
)

// Two figures of this size stand side by side.
const halfWidth, halfHeight = 370, 260

// The series of the scores, which keep their colours from figure to figure.
const (
	withSimulation = 0
	featuresAlone  = 1
	kernelAlone    = 2
	modelAlone     = 3
	guessing       = 7
)

func learningCurves(assessment *learn.Assessment) []compare.Curve {
	curves := []compare.Curve{
		{Algorithm: "with the simulation", Series: withSimulation}, {Algorithm: "features alone", Series: featuresAlone}, {Algorithm: "guessing", Series: guessing},
	}
	for _, step := range assessment.Curve {
		for c, scores := range [][]float64{step.WithKernel, step.WithoutKernel, step.Guessing} {
			curves[c].Points = append(curves[c].Points, compare.Point{Size: step.Size, Values: scores})
		}
	}
	return curves
}

// LearningCurve plots the score against the number of training rows, with and without the simulation.
func (v *View) LearningCurve(assessment *learn.Assessment) *figure.Figure {
	f := compareLines(learningCurves(assessment), assessment.Measure, compare.Point.Mean) // a small fold's median is too coarse
	f.Width, f.Height = v.Width, v.Height
	return f
}

// Score has a bar for each way of predicting. One below 0 has its number, and no length.
func (v *View) Score(assessment *learn.Assessment) *figure.Figure {
	f := v.newFigure("", assessment.Measure+" on unseen samples", "")
	var names []string
	var lengths bars
	add := func(name string, series int, value *float64) {
		if value != nil {
			names = append(names, name)
			lengths = append(lengths, bar{max(*value, 0), series, fmt.Sprintf("%.2f", *value)})
		}
	}
	add("with the simulation", withSimulation, &assessment.Score)
	add("features alone", featuresAlone, &assessment.WithoutKernel)
	add("kernel alone", kernelAlone, assessment.KernelAlone)
	add("model alone", modelAlone, assessment.ModelAlone)
	add("guessing", guessing, &assessment.Guessing)
	f.NameY(names)
	f.Add(lengths)
	f.X.Min, f.X.Max = 0, 1.15 // with room for the numbers
	return f
}

func (r *report) addLearningCurve() {
	if r.Assessment == nil {
		return
	}
	r.begin("learning", "Learning curve")
	r.say("The score on unseen samples, as the learner is given more samples to learn from. A simulation tends to help most " +
		"when they are few. A curve that is still rising means that more outcomes would pay. Lines are means over random " +
		"splits; bands and boxes hold the middle half, and whiskers the rest.")
	if r.Measure.Name == "R²" {
		r.say("Each split's error is set against the variance of all outcomes. So a split that holds no extreme outcome can " +
			"score well even by guessing: compare the colours, and not a box with 0.")
	}
	curves := learningCurves(r.Assessment)
	for c := range curves {
		curves[c].Points = spread(curves[c].Points, 7)
	}
	boxes := compareBoxes(curves, r.Assessment.Measure)
	boxes.Width, boxes.Height = halfWidth, halfHeight
	r.show("learning-curve", "Score against the number of training rows, with and without the simulation", r.LearningCurve(r.Assessment))
	r.show("learning-boxes", "Box plots of the same scores", boxes)
}

func (r *report) addComparison() {
	if len(r.curves) == 0 {
		return
	}
	measure := r.Measure.Name
	r.begin("comparison", "The paper's comparison")
	r.say("Nearest neighbour (nn), support vector machines (svm) and random forests (rf) see the features, or, where the name " +
		"begins with sim, the simulation's similarities. The learner behind the verdict, auto, sees both, and the responses. The lines show, " +
		"of each kind, the one that leads at the most sizes: its median, with the middle half shaded.")
	if leaders := compare.Leaders(r.curves); len(leaders) > 0 {
		r.show("compare-curves", "Learning curves of the leading algorithms", compareLines(leaders, measure, compare.Point.Median))
	}
	r.show("compare-boxes", "Box plots of every algorithm at each training size", compareBoxes(r.curves, measure))
	r.say("Mean %s (standard deviation) on the test rows, from %s:", measure, comparefile.FileName)
	r.tabulate(compare.Table(r.curves))
}

func (r *report) addFeatures() {
	if r.Assessment == nil || len(r.Assessment.Features) == 0 {
		return
	}
	r.begin("features", "Which features matter")
	r.say("First, how much worse the outcome is predicted when a feature is shuffled. Then, how much of the difference between " +
		"simulated samples a feature explains. A feature that matters to the outcome and not to the simulation points to " +
		"something that the model lacks. Features that go together share their credit, and none of this proves a cause.")
	r.say("Is a leading feature only known after the outcome, or a second measure of it? Then it " +
		"makes the scores look too good: mark it as ignored under features in the study.")
	r.show("features-outcome", "The features that matter most to the outcome",
		featureBars(r.Assessment.Features, "To the outcome", "rise in error, as % of the variance", 1, func(f learn.Feature) float64 { return f.ToOutcome }))
	r.show("features-simulation", "The features that matter most to the simulation",
		featureBars(r.Assessment.Features, "To the simulation", "% of the kernel's variance", 0, func(f learn.Feature) float64 { return f.ToKernel }))
}

func featureBars(features []learn.Feature, title, unit string, series int, share func(learn.Feature) float64) *figure.Figure {
	return leadingBars(features, title, unit, series, func(f learn.Feature) (string, float64) { return f.Name, share(f) })
}

// mostBars keeps a figure or a table of the leading items short.
const mostBars = 12

func leading[Item any](items []Item, share func(Item) float64) []Item {
	return arrays.Head(slices.SortedStableFunc(slices.Values(items), func(a, b Item) int { return cmp.Compare(share(b), share(a)) }), mostBars)
}

// leadingBars draws the largest shares, as percentages.
func leadingBars[Item any](items []Item, title, unit string, series int, read func(Item) (name string, share float64)) *figure.Figure {
	f, lengths := figure.New(title, unit, ""), bars{}
	var names []string
	for _, item := range leading(items, func(item Item) float64 {
		_, share := read(item)
		return share
	}) {
		name, share := read(item)
		names, lengths = append(names, name), append(lengths, bar{length: 100 * max(share, 0), series: series})
	}
	f.Width, f.Height = halfWidth, barsHeight(len(names))
	f.NameY(names)
	f.Add(lengths)
	f.X.Min, f.X.Max = 0, max(lengths[0].length, 1)
	return f
}

func barsHeight(count int) vg.Length { return vg.Length(80 + 15*count) }

// bars run from the vertical axis, the first at the top.
type bars []bar

type bar struct {
	length float64
	series int
	label  string
}

func (all bars) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	lettering := figure.Style(10)
	lettering.XAlign = draw.XLeft
	for i, b := range all {
		middle := float64(len(all) - 1 - i)
		c.SetColor(figure.Colour(b.series))
		c.Fill(vg.Rectangle{Min: vg.Point{X: x(0), Y: y(middle - 0.36)}, Max: vg.Point{X: x(b.length), Y: y(middle + 0.36)}}.Path())
		c.FillText(lettering, vg.Point{X: x(b.length) + 4, Y: y(middle)}, b.label)
	}
}
