package learn

import "github.com/simkern/simkern/solvers/arrays"

// Task is all that depends on the kind of outcome: how it is taught, scored and stated.
// A new kind is one more file, and one more case in [NewTask].
type Task interface {
	Measure() Measure
	// Score is the measure of predictions for some rows: a class's index, or a value, for each.
	Score(rows []int, predicted []float64) float64
	// Plain returns the outcomes of some rows for a learner that knows nothing of limits. A value beyond
	// one counts as what these rows expect there. [Task.Score] takes predictions of these as they are.
	Plain(rows []int) []float64

	// strata numbers each row's kind, of which every fold should have its share. It may be nil.
	strata() []int
	// teach turns the outcomes of some rows into targets. It may set some rows aside.
	teach(seen sight, rows []int, begin func(rows []int) *Training) (*Training, scale)
	members(seen sight, s scale) []candidate

	// guess is the answer of one who knows the outcomes of some rows, and nothing else.
	guess(rows []int) estimate
	// modelAlone returns the model's own answers with no learning, or nil.
	modelAlone(s *Space, rows []int) []float64
	value(e estimate) float64
	// loss tells two learners apart with fewer rows than the score needs.
	loss(row int, e estimate) float64
	// calibrate fits probabilities or intervals to estimates of rows that were held out, from so many groups.
	calibrate(rows []int, estimates []estimate, groups int) calibration
	// remark adds to a summary what only this kind of outcome has.
	remark(s *Summary, v *validation)
}

// Measure names how a task is scored.
type Measure struct {
	Name    string // of the score, which is at most 1
	Meaning string // in a sentence
	Loss    string // what the verdict's gains are cuts in
}

// calibration turns an estimate into a prediction. Its type must be registered with encoding/gob.
type calibration interface {
	state(e estimate) Prediction
}

// NewTask returns the task of learning some outcomes.
func NewTask(o Outcomes) Task {
	switch {
	case o.Task == Classify:
		return classification{o}
	case o.Event != "":
		return newTimeToEvent(o)
	}
	return newQuantity(o)
}

func (o Outcomes) of(rows []int) []float64 { return arrays.Pick(o.Values, rows) }

func (o Outcomes) limit(row int) Limit {
	if o.Limits == nil {
		return Exact
	}
	return o.Limits[row]
}
