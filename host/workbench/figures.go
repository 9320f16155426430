package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/parallel"
)

type drawQuestion struct {
	// Results are drawn side by side, on the same scales.
	Results []shown
	Panels  []panel
	Entity  string
}

// shown is a result, and its rows that the user has picked: none, one, or a pair.
type shown struct {
	ID     int
	Picked []int
}

// panel asks for a figure by name, at a size in points.
type panel struct {
	Name          string
	Width, Height vg.Length
}

type drawn struct {
	// Figures has each panel's SVG for each result, which is "" if it has nothing to show.
	Figures [][]string `json:"figures"`
	// Alike has, for each result, the kernel's value for its picked pair.
	Alike []string `json:"alike"`
	// Features says what the last result's picked samples are like.
	Features string `json:"features"`
}

func (c *call) draw(q drawQuestion) (drawn, error) {
	answer := drawn{Figures: make([][]string, len(q.Panels)), Alike: make([]string, len(q.Results))}
	results := make([]drawing, len(q.Results))
	for i, asked := range q.Results {
		r, err := c.results.simulated(asked.ID)
		if err != nil {
			return answer, err
		}
		for _, row := range asked.Picked {
			if row < 0 || row >= len(r.Dataset.IDs) {
				return answer, fmt.Errorf("there is no sample %d", row)
			}
		}
		if len(asked.Picked) == 2 {
			answer.Alike[i] = fmt.Sprintf("%.3g", r.Dataset.Kernel.At(asked.Picked[0], asked.Picked[1]))
		}
		answer.Features = describeRows(r.Dataset.Features, asked.Picked)
		results[i] = drawing{r.view.Picking(asked.Picked), asked.Picked, r.titles(), r.assessment.Load()}
	}
	err := parallel.For(c.ctx, c.request.Workers, len(q.Panels), func(_, p int) (err error) {
		figures := make([]*figure.Figure, len(results))
		for i, r := range results {
			if figures[i], err = r.figure(q.Panels[p], q.Entity); err != nil {
				return err
			}
			if f := figures[i]; f != nil && f.Y.Label.Text == q.Entity {
				f.Y.Label.Text = figure.Text(cmp.Or(r.titles[q.Entity], q.Entity), 30)
			}
		}
		answer.Figures[p] = alongside(figures)
		return nil
	})
	return answer, err
}

// describeRows gives the first few features, as in "dose 1.2 and 3; sex male and female".
func describeRows(features []frame.Column, rows []int) string {
	const mostFeatures = 12
	var parts []string
	for _, feature := range arrays.Head(features, mostFeatures) {
		var values []string
		for _, row := range rows {
			value := feature.Text(row)
			if !feature.Categorical() && len(value) > 5 {
				value = strconv.FormatFloat(feature.Values[row], 'g', 3, 64)
			}
			values = append(values, cmp.Or(value, "unknown"))
		}
		parts = append(parts, feature.Name+" "+strings.Join(slices.Compact(values), " and "))
	}
	return strings.Join(parts, "; ")
}

func alongside(figures []*figure.Figure) []string {
	if len(figures) == 2 && figures[0] != nil && figures[1] != nil {
		figure.SameScales(figures[0], figures[1])
	}
	pictures := make([]string, len(figures))
	for i, f := range figures {
		if f != nil {
			pictures[i] = string(f.SVG())
		}
	}
	return pictures
}

// size keeps a figure large enough for its axes, and small enough for its lettering. The page scales it to fit.
func (p panel) size() (width, height vg.Length) {
	const leastWidth, leastHeight, mostWidth, most = 250, 135, 600, 2000
	width, height = min(max(p.Width, 100), most), min(max(p.Height, 100), most)
	scale := max(min(1, mostWidth/width), leastWidth/width, leastHeight/height)
	return width * scale, height * scale
}

// drawing is what a result's figures are made from.
type drawing struct {
	view       *report.View
	picked     []int
	titles     map[string]string
	assessment *learn.Assessment // nil until it is learned from
}

func (d drawing) figure(p panel, entity string) (*figure.Figure, error) {
	view, picked := *d.view, d.picked
	view.Width, view.Height = p.size()
	switch {
	case p.Name == "kernel":
		return withOneAxis(view.Kernel()), nil
	case p.Name == "map":
		return view.Map(), nil
	case p.Name == "curves":
		return view.Curves(entity)
	case p.Name == "sample" && len(picked) == 1:
		return view.Sample(picked[0], entity)
	case p.Name == "sample" && len(picked) == 2:
		return view.Pair(picked[0], picked[1], entity)
	}
	draw := map[string]func(*learn.Assessment) *figure.Figure{"score": view.Score, "learning": view.LearningCurve, "predictions": view.Predictions}[p.Name]
	if draw != nil && d.assessment != nil {
		return draw(d.assessment), nil
	}
	return nil, nil
}

// withOneAxis makes room in a small heat map of the kernel, whose columns are as its rows.
func withOneAxis(kernel *figure.Figure) *figure.Figure {
	if kernel != nil && kernel.Height < 240 {
		kernel.X.Label.Text = ""
		kernel.HideX()
	}
	return kernel
}
