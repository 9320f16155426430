package study

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
)

// Responses are the results of some runs.
type Responses struct {
	// Shape is empty if no run has shown it, and then there are no outcomes or curves.
	Shape    models.Shape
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
func (r *Responses) Outcome(run int) models.Outcome {
	if r.Texts != nil && r.Texts[run] != "" {
		return models.Outcome{Text: r.Texts[run]}
	}
	return models.Outcome{Number: r.Outcomes[run]}
}

// CurvesOf returns one run's part of Curves.
func (r *Responses) CurvesOf(run int) []float64 {
	values := r.Shape.Values()
	return r.Curves[run*values : (run+1)*values]
}

// Reshape fixes the shape, or checks that it is still the same.
func (r *Responses) Reshape(shape models.Shape) error {
	if !r.Shape.Empty() {
		return r.Shape.Admit(shape)
	}
	r.Shape, r.Curves = shape, make([]float64, r.Len()*shape.Values())
	if shape.HasOutcome {
		r.Outcomes = make([]float64, r.Len())
	}
	return nil
}

func (r *Responses) setOutcome(run int, outcome models.Outcome) {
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
func (r *Responses) record(run int, outcome models.Outcome, curves []float64) {
	if bad := arrays.IndexNotFinite(curves); bad >= 0 {
		times := r.Shape.Times
		r.fail(run, models.Failure{Cause: fmt.Sprint("the response is ", curves[bad]), Entity: r.Shape.Entities[bad/len(times)], Time: times[bad%len(times)]})
		return
	}
	if r.Shape.HasOutcome && notFinite(outcome.Number) {
		r.fail(run, fmt.Errorf("the %s is %v", map[bool]string{false: "outcome", true: "prediction"}[r.Shape.Predicts], outcome.Number))
		return
	}
	copy(r.CurvesOf(run), curves)
	if r.Shape.HasOutcome {
		r.setOutcome(run, outcome)
	}
}

func (r *Responses) fail(run int, cause error) {
	r.Failures[run], r.Remarks[run] = asFailure(cause), 0
}

func asFailure(cause error) models.Failure {
	if failure, ok := errors.AsType[models.Failure](cause); ok {
		return failure
	}
	return models.Fail("", cause.Error())
}

func notFinite(x float64) bool { return math.IsNaN(x - x) }

// Tally counts what is remarkable among some runs.
type Tally struct {
	Failures       []models.Failure
	Censored, Tied int
}

func tallyOf(trial int, responses *Responses) (tally Tally) {
	for _, row := range slices.Sorted(maps.Keys(responses.Failures)) {
		failure := responses.Failures[row]
		failure.Row, failure.Trial = row, trial
		tally.Failures = append(tally.Failures, failure)
	}
	for _, remarks := range responses.Remarks {
		if remarks&models.Censored != 0 {
			tally.Censored++
		}
		if remarks&models.Tied != 0 {
			tally.Tied++
		}
	}
	return tally
}

func (t *Tally) add(other Tally) {
	t.Failures = append(t.Failures, other.Failures...)
	t.Censored += other.Censored
	t.Tied += other.Tied
}

// Describe says which run failed, and why.
func Describe(failure models.Failure, ids []string) string {
	return models.RunName(ids[failure.Row], failure.Trial) + ": " + failure.Error()
}
