package stage

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
)

// Responses are the results of some runs.
type Responses struct {
	// Shape is empty if no run has shown it, and then there are no outcomes or curves.
	Shape    scripting.Shape
	Outcomes []float64
	// Texts is nil if all outcomes are numbers. Otherwise a run with text has that class.
	Texts []string
	// Curves holds Shape.Values() numbers for each run.
	Curves   []float64
	Remarks  []models.Remarks
	Failures map[int]models.Failure
}

// NewResponses makes room for count runs.
func NewResponses(count int) *Responses {
	return &Responses{Remarks: make([]models.Remarks, count), Failures: map[int]models.Failure{}}
}

// Len is the number of runs.
func (r *Responses) Len() int { return len(r.Remarks) }

// Failed reports whether a run has no response.
func (r *Responses) Failed(run int) bool {
	_, failed := r.Failures[run]
	return failed
}

// Outcome is a run's class or number.
func (r *Responses) Outcome(run int) scripting.Outcome {
	if r.Texts != nil && r.Texts[run] != "" {
		return scripting.Outcome{Text: r.Texts[run]}
	}
	return scripting.Outcome{Number: r.Outcomes[run]}
}

// CurvesOf returns one run's part of Curves.
func (r *Responses) CurvesOf(run int) []float64 {
	values := r.Shape.Values()
	return r.Curves[run*values : (run+1)*values]
}

// Reshape fixes the shape, or checks that it is still the same.
func (r *Responses) Reshape(shape scripting.Shape) error {
	if !r.Shape.Empty() {
		return r.Shape.Admit(shape)
	}
	r.Shape, r.Curves = shape, make([]float64, r.Len()*shape.Values())
	if shape.HasOutcome {
		r.Outcomes = make([]float64, r.Len())
	}
	return nil
}

func (r *Responses) setOutcome(run int, outcome scripting.Outcome) {
	r.Outcomes[run] = outcome.Number + 0 // -0 is the class 0
	if outcome.Text != "" && r.Texts == nil {
		r.Texts = make([]string, r.Len())
	}
	if r.Texts != nil {
		r.Texts[run] = outcome.Text
	}
}

// CopyRun copies one run from responses of the same shape.
func (r *Responses) CopyRun(run int, from *Responses, fromRun int) {
	if failure, failed := from.Failures[fromRun]; failed {
		r.Failures[run] = failure
		return
	}
	r.Remarks[run] = from.Remarks[fromRun]
	copy(r.CurvesOf(run), from.CurvesOf(fromRun))
	if r.Shape.HasOutcome {
		r.setOutcome(run, from.Outcome(fromRun))
	}
}

// record stores a response whose shape is that of r. One that is not finite is a failure.
func (r *Responses) record(run int, outcome scripting.Outcome, curves []float64) {
	if bad := slices.IndexFunc(curves, notFinite); bad >= 0 {
		times := r.Shape.Times
		r.fail(run, models.Failure{Cause: fmt.Sprint("the response is ", curves[bad]), Entity: r.Shape.Entities[bad/len(times)], Time: &times[bad%len(times)]})
	} else if r.Shape.HasOutcome && notFinite(outcome.Number) {
		r.fail(run, fmt.Errorf("the outcome is %v", outcome.Number))
	} else {
		copy(r.CurvesOf(run), curves)
		if r.Shape.HasOutcome {
			r.setOutcome(run, outcome)
		}
	}
}

func (r *Responses) fail(run int, cause error) {
	failure, ok := errors.AsType[models.Failure](cause)
	if !ok {
		failure = models.Failure{Cause: cause.Error()}
	}
	r.Failures[run], r.Remarks[run] = failure, 0
}

func notFinite(x float64) bool { return math.IsNaN(x - x) }
