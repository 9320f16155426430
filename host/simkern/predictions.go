package simkern

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
)

// Predictions has an answer for each row.
type Predictions struct {
	Outcome string         `json:"outcome"`
	Task    learn.TaskName `json:"task"`
	Classes []learn.Class  `json:"classes,omitempty"`
	Rows    []Prediction   `json:"predictions"`
	// Further has the answers for the run's further outcomes, in the same rows.
	Further []*Predictions `json:"further,omitempty"`
}

// Prediction is the answer for one row.
type Prediction struct {
	ID            string    `json:"id"`
	Outcome       Outcome   `json:"prediction"`
	Probabilities []float64 `json:"probabilities,omitempty"` // in the order of the classes
	// Interval is meant to hold 90% of true quantities.
	Interval []float64       `json:"interval,omitempty"`
	Similar  []SimilarSample `json:"similar"`
	// Unusual names a feature whose value is unlike any in the run, and says how.
	Unusual string `json:"unusual,omitempty"`
	// Missing names a value that the model needs and the row lacks. There is then no answer.
	Missing string `json:"missing,omitempty"`
	// Failed is set if all of the row's runs failed, and says what became of it.
	Failed string `json:"failed,omitempty"`
}

const (
	failedAndPredicted = "its runs all failed, so it is predicted from its features alone"
	failedAndLeftEmpty = "its runs all failed, and there are too few outcomes to predict it from its features"
)

func (p Prediction) answered() bool { return p.Outcome.Class != nil || !math.IsNaN(p.Outcome.Quantity) }

// note is what a reader should know of the row.
func (p Prediction) note() string {
	return strings.Join(slices.DeleteFunc([]string{p.Missing, p.Failed, p.Unusual}, func(note string) bool { return note == "" }), "; ")
}

// SimilarSample is a known sample that responded much as a predicted row did.
type SimilarSample struct {
	ID         string  `json:"id"`
	Similarity float64 `json:"similarity"`
	Outcome    Outcome `json:"outcome"`
}

// Outcome is a class or, if that is nil, a quantity.
type Outcome struct {
	Class    *learn.Class
	Quantity float64
}

func outcomeOf(classes []learn.Class, value float64) Outcome {
	if len(classes) > 0 && !math.IsNaN(value) {
		return Outcome{Class: &classes[int(value)]}
	}
	return Outcome{Quantity: value}
}

// MarshalJSON gives a class's label, a number, or null if there is neither.
func (o Outcome) MarshalJSON() ([]byte, error) {
	if o.Class != nil {
		return json.Marshal(o.Class.Label)
	}
	if math.IsNaN(o.Quantity) {
		return json.Marshal(nil)
	}
	return json.Marshal(o.Quantity)
}

// eightDigits keeps far more than a prediction knows.
func eightDigits(value float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 8, 64), 64) // it reads what it wrote
	return short
}

func (p *Predictions) addAll(known *learn.Dataset, ids []string, all []learn.Predictions) {
	p.add(known.IDs, known.Outcomes, ids, all[0])
	for i, further := range all[1:] {
		if i == len(p.Further) {
			p.Further = append(p.Further, &Predictions{})
		}
		own := slices.IndexFunc(known.Further, func(outcomes learn.Outcomes) bool { return outcomes.Name == further.Outcome })
		p.Further[i].add(known.IDs, known.Further[own], ids, further)
	}
}

func (p *Predictions) add(knownIDs []string, known learn.Outcomes, ids []string, predictions learn.Predictions) {
	p.Outcome, p.Task, p.Classes = predictions.Outcome, predictions.Task, predictions.Classes
	for i, given := range predictions.Rows {
		row := Prediction{ID: ids[i], Outcome: outcomeOf(p.Classes, eightDigits(given.Value)), Similar: []SimilarSample{}}
		switch {
		case !row.answered():
			row.Failed = failedAndLeftEmpty
		case given.Unsimulated:
			row.Failed = failedAndPredicted
		}
		for _, probability := range given.Probabilities {
			row.Probabilities = append(row.Probabilities, eightDigits(probability))
		}
		for _, end := range given.Interval {
			row.Interval = append(row.Interval, eightDigits(end))
		}
		for _, near := range given.Similar {
			row.Similar = append(row.Similar, SimilarSample{knownIDs[near.Row], eightDigits(near.Similarity), outcomeOf(known.Classes, known.Values[near.Row])})
		}
		p.Rows = append(p.Rows, row)
	}
}

// markUnusual says of each of the fresh rows whether it lies far outside the labelled samples.
func (p *Predictions) markUnusual(samples *intake.Samples, known *learn.Dataset, fresh *frame.Table) {
	labelled := intake.Samples{Table: *samples.Table.Pick(known.Outcomes.Labelled())}
	for row, remark := range labelled.Unusual(fresh, slices.Concat(featureNames(known), samples.Read)) {
		p.Rows[row].Unusual = remark
	}
}

func featureNames(data *learn.Dataset) []string {
	return (&frame.Table{Columns: data.Features}).Names()
}

// remark points out the predictions that rest on less than the others.
func (p *Predictions) remark(observer Observer) {
	var unsimulated, unusual, missing []Prediction
	for _, row := range p.Rows {
		if row.Failed != "" {
			unsimulated = append(unsimulated, row)
		}
		if row.Missing != "" {
			missing = append(missing, row)
		}
		if row.Unusual != "" {
			unusual = append(unusual, row)
		}
	}
	if len(missing) > 0 {
		observer.Note(fmt.Sprintf("rows that lack a value have no prediction (%d of %d); the first is at %s", len(missing), len(p.Rows), missing[0].Missing))
	}
	if len(unsimulated) > 0 {
		observer.Note(fmt.Sprintf("some rows could not be simulated (%d of %d); the first is row %s: %s",
			len(unsimulated), len(p.Rows), unsimulated[0].ID, unsimulated[0].Failed))
	}
	if len(unusual) > 0 {
		observer.Note(fmt.Sprintf("predictions are less sure for rows unlike the run's (%d of %d); the first is row %s, whose %s",
			len(unusual), len(p.Rows), unusual[0].ID, unusual[0].Unusual))
	}
}
