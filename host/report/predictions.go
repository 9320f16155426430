package report

import (
	"fmt"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn"
)

// mostDots keeps a scatter plot legible, and its file small.
const mostDots = 1000

// prediction is a labelled row's cross-validated one. A class has one from each repeat, with the row's mean loss.
type prediction struct {
	row                       int
	observed, predicted, loss float64
}

func (v *View) predicted(assessment *learn.Assessment) (all []prediction) {
	for _, repeat := range append([][]float64{assessment.Predicted}, assessment.Again...) {
		for i, row := range v.Outcomes.Labelled() {
			p := prediction{row: row, observed: v.Outcomes.Values[row], predicted: repeat[i]}
			if assessment.Loss != nil {
				p.loss = assessment.Loss[i]
			}
			all = append(all, p)
		}
	}
	return all
}

// Predictions sets the cross-validated predictions against the outcomes. It chooses its own size.
func (v *View) Predictions(assessment *learn.Assessment) *figure.Figure {
	return v.style.predictions(v.predicted(assessment))
}

func (r *report) addPredictions() {
	if r.Assessment == nil {
		return
	}
	r.begin("predictions", "Predicted against observed")
	words, misses := r.style.misses(r.predicted(r.Assessment))
	r.say("%s", words)
	r.show("predictions", "Predicted against observed outcomes", r.Predictions(r.Assessment))
	if len(misses) == 0 {
		return
	}
	r.say("The samples that were predicted worst, which may be worth a second look:")
	rows := [][]string{{"sample", "observed", "predicted"}}
	for _, miss := range arrays.Head(misses, 5) {
		rows = append(rows, []string{r.IDs[miss.row], r.describe(miss.observed), r.describe(miss.predicted)})
	}
	r.tabulate(rows)
}

func thinned(samples, shown int) string {
	if samples <= shown {
		return ""
	}
	return fmt.Sprintf(" An evenly spaced %d of the %d samples are shown.", shown, samples)
}
