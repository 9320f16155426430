package report

import (
	"cmp"
	"fmt"

	"gonum.org/v1/plot/vg"

	"github.com/simkern/simkern/host/report/figure"
)

const (
	mostPanels  = 6
	mostColumns = 10
)

// readExamples reads a few samples' responses, in the first trials that tell any samples apart.
func (r *report) readExamples() (*responses, error) {
	if r.survey.Shape.HasOutcome {
		return r.read(r.exampleRows(), r.firstTrials(mostColumns))
	}
	return r.read(r.exampleRows(), r.firstTrials(1))
}

func (r *report) addResponses() {
	r.begin("responses", "Example responses")
	shape := r.survey.Shape
	if shape.HasOutcome {
		r.tabulateOutcomes()
	}
	switch {
	case shape.Values() == 0:
	case len(shape.Times) == 1:
		r.showLevels()
	default:
		r.showCurves()
	}
}

func (r *report) tabulateOutcomes() {
	r.say("What the rough model gave for a few samples, in the first trials that told any samples apart. It need not match " +
		"the outcome: what counts is which samples respond alike.")
	rows := [][]string{{"sample", r.Outcomes.Name}}
	for _, trial := range r.examples.trials {
		rows[0] = append(rows[0], fmt.Sprint("trial ", trial))
	}
	for run, row := range r.examples.rows {
		cells := []string{r.IDs[row], r.describe(r.Outcomes.Values[row])}
		for _, responses := range r.examples.byTrial {
			if responses.Failed(run) {
				cells = append(cells, "failed")
			} else {
				outcome := responses.Outcome(run)
				cells = append(cells, r.className(cmp.Or(outcome.Text, fmt.Sprintf("%.5g", outcome.Number))))
			}
		}
		rows = append(rows, cells)
	}
	r.tabulate(rows)
}

func (r *report) exampleName(run int) string {
	row := r.examples.rows[run]
	if r.examples.byTrial[0].Failed(run) {
		return figure.Text(r.IDs[row], 14) + " (run failed)"
	}
	return r.sampleName(row)
}

func (r *report) introduceEntities(shown int) {
	which := ""
	if all := len(r.survey.Shape.Entities); shown < all {
		which = fmt.Sprintf(" Of the %d quantities observed, these %d differ most among them.", all, shown)
	}
	named := "id"
	if len(r.Outcomes.Labelled()) > 0 {
		named = "id and outcome"
	}
	r.say("A few samples, by %s, as simulated in trial %d.%s", named, r.examples.trials[0], which)
}

func (r *report) showCurves() {
	shape, entities := r.survey.Shape, r.examples.telling(mostPanels)
	r.introduceEntities(len(entities))
	for panel, entity := range entities {
		f := figure.New(shape.Entities[entity], "time", "")
		f.Width, f.Height = halfWidth, 200
		drawn := map[int]int{} // by class, which sets the colour; its members differ in their dashes
		for run, row := range r.examples.rows {
			series := run
			if len(r.Outcomes.Classes) > 0 {
				class := int(r.Outcomes.Values[row])
				series = class + drawn[class]*figure.Colours
				drawn[class]++
			}
			f.Line(r.exampleName(run), series, spread(shape.Times, mostTimes), spread(r.examples.curve(run, 0, entity), mostTimes))
		}
		r.show(fmt.Sprint("response-", panel+1), "Simulated time courses of "+shape.Entities[entity], f)
	}
}

// showLevels serves models without time, such as the flows on a network's arcs.
func (r *report) showLevels() {
	entities := r.examples.telling(mostLevels)
	r.introduceEntities(len(entities))
	var names []string
	for run := range r.examples.rows {
		names = append(names, r.exampleName(run))
	}
	f := figure.New("", "", "")
	f.Width, f.Height = vg.Length(260+15*len(entities)), 280
	r.examples.shadeLevels(f, entities, func(run, entity int) float64 { return r.examples.curve(run, 0, entity)[0] })
	f.NameY(names)
	r.show("response-1", "Heat map of the simulated responses of a few samples", f)
}
