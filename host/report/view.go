package report

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/learn"
)

// View draws the figures of a simulated study one by one, each anew on every call. Some give nil
// where there is nothing to show.
//
// In their SVG, a sample's dot or curve has the attribute data-row. A heat map of samples has
// data-rows, from the top down, and the kernel has data-columns too.
type View struct {
	*learn.Dataset
	// Width and Height are the size of the figures, in points.
	Width, Height vg.Length

	survey *study.Survey
	runs   *study.Runs
	style  outcomeStyle
	places learn.Map
	shown  shownKernel
	picked []int
}

// NewView needs no learner.
func NewView(ctx context.Context, data *learn.Dataset, survey *study.Survey, runs *study.Runs) (*View, error) {
	space, err := learn.NewSpace(ctx, &learn.Dataset{IDs: data.IDs, Kernel: data.Kernel}, 1)
	if err != nil {
		return nil, err
	}
	return newView(data, survey, runs, space.Map()), nil
}

func newView(data *learn.Dataset, survey *study.Survey, runs *study.Runs, places learn.Map) *View {
	v := &View{Dataset: data, Width: halfWidth, Height: halfHeight, survey: survey, runs: runs, places: places}
	v.style = v.chooseStyle()
	v.orientMap()
	v.shown = v.sampleKernel()
	return v
}

// Picking returns a copy of the view whose figures have these rows, even where they leave others out.
func (v View) Picking(rows []int) *View {
	v.picked = rows
	if slices.ContainsFunc(rows, func(row int) bool { return !slices.Contains(v.shown.rows, row) }) {
		v.shown = v.sampleKernel()
	}
	return &v
}

// thin keeps count of the rows, evenly spaced, and the picked ones.
func (v *View) thin(rows []int, count int) []int {
	kept := make([]bool, len(v.IDs))
	for _, row := range slices.Concat(spread(rows, count), v.picked) {
		kept[row] = true
	}
	return slices.DeleteFunc(rows, func(row int) bool { return !kept[row] })
}

func (v *View) newFigure(title, x, y string) *figure.Figure {
	f := figure.New(title, x, y)
	f.Width, f.Height = v.Width, v.Height
	return f
}

// knownOutcomes returns them in ascending order.
func (v *View) knownOutcomes() []float64 {
	known := slices.DeleteFunc(slices.Clone(v.Outcomes.Values), math.IsNaN)
	slices.Sort(known)
	return known
}

// describe writes an outcome for people.
func (v *View) describe(outcome float64) string {
	if math.IsNaN(outcome) {
		return "no outcome"
	}
	return v.style.name(outcome)
}

// sampleName is a sample's id, with its outcome if it has one.
func (v *View) sampleName(row int) string {
	if math.IsNaN(v.Outcomes.Values[row]) {
		return v.IDs[row]
	}
	return figure.Text(v.IDs[row], 14) + ": " + v.describe(v.Outcomes.Values[row])
}

func (v *View) tag(row int) figure.Tag {
	return figure.Tag{Title: v.sampleName(row), Data: [][2]string{{"row", strconv.Itoa(row)}}}
}

func listRows(rows []int) string {
	words := make([]string, len(rows))
	for i, row := range rows {
		words[i] = strconv.Itoa(row)
	}
	return strings.Join(words, " ")
}
