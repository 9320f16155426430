package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/gp"
)

// ErrNoPrediction means that a model does not say what the outcome will be.
var ErrNoPrediction = errors.New("the model predicts no outcome")

// The prior is that the model misses this share of the variance, or of the classes, and counts as this many rows.
const priorMiss, priorRows = 0.3, 3

// FromModel returns a predictor for outcomes that are too few for [Learn], or absent: the model's own
// predictions, fitted to whatever there is. If the model makes none, the error is [ErrNoPrediction].
func FromModel(ctx context.Context, data *Dataset, seed uint64) (*Model, error) {
	space, err := NewSpace(ctx, data, 1)
	if err != nil {
		return nil, err
	}
	outcomes := data.Outcomes
	outcomes.Values = slices.Clone(outcomes.Values)
	for row, simulated := range space.simulated {
		if !simulated { // its outcome says nothing of the model
			outcomes.Values[row] = math.NaN()
		}
	}
	f, err := fitFew(space, outcomes, seed)
	if err != nil {
		return nil, err
	}
	return &Model{fitted{space.coder, []fittedOutcome{f}}}, nil
}

func fitFew(space *Space, outcomes Outcomes, seed uint64) (fittedOutcome, error) {
	if classes, ok := outcomes.asClassesOf(space); ok {
		return fitFewClasses(space, classes), nil
	}
	if !space.coder.Guesses.stated() {
		return fittedOutcome{}, ErrNoPrediction
	}
	numbers, ok := outcomes.asQuantity()
	if !ok {
		return fittedOutcome{}, fmt.Errorf("%w: the model predicts numbers, but the outcomes are classes such as %q, and it takes %d outcomes to learn how they relate. "+
			"To predict with fewer, have the model return the classes themselves, or write two classes as 0 and 1 and predict the chance of 1",
			ErrUnlearnable, outcomes.Classes[0].Label, LeastRows)
	}
	return fitFewNumbers(space, numbers, seed), nil
}

// fitFewClasses predicts the share of trials that give each class. The outcomes only say how far to trust it.
func fitFewClasses(space *Space, outcomes Outcomes) fittedOutcome {
	f := fittedOutcome{Name: outcomes.Name, Task: Classify, Classes: outcomes.Classes, Labelled: outcomes.Labelled()}
	classes := len(f.Classes)
	votes := &fittedCorrection{Start: classification{outcomes}.votes(space)}
	e := &ensemble{Scale: classScale{make([]float64, classes), 1}, Outputs: classes, Members: []Predictor{votes}, Weights: []float64{1}}
	missed := priorRows * priorMiss
	for i, estimate := range e.predict(&space.table, f.Labelled) {
		missed += 1 - estimate.values[int(outcomes.Values[f.Labelled[i]])]
	}
	// This share of the probability is spread evenly over the classes.
	doubt := missed / float64(priorRows+len(f.Labelled))
	f.Ensembles[Everything], f.Calibrations[Everything] = e, classCalibration{Floor: doubt / (1 - doubt) / float64(classes), Power: 1}
	return f
}

// asClassesOf restates a few outcomes among all the classes that the model gives. It reports false unless each is one of them.
func (o Outcomes) asClassesOf(space *Space) (Outcomes, bool) {
	rows, labels := o.Labelled(), slices.Sorted(maps.Keys(space.coder.Blocks.Votes))
	numbered := !slices.ContainsFunc(labels, func(label string) bool { return math.IsNaN(parseNumber(label)) })
	switch {
	case len(rows) > 0 && o.Task != Classify:
		return o, false
	case numbered && !space.predictsChances(labels, len(rows)):
		return o, false
	case numbered:
		labels = []string{"0", "1"}
	}
	restated := o
	restated.Task, restated.Classes, restated.Values = Classify, nil, slices.Clone(o.Values)
	for _, label := range labels {
		restated.Classes = append(restated.Classes, Class{label, label})
	}
	for _, row := range rows {
		class := o.Classes[int(o.Values[row])]
		at := frame.Level(labels, class.Label)
		if at < 0 {
			return o, false
		}
		restated.Values[row], restated.Classes[at] = float64(at), class
	}
	return restated, classification{restated}.votes(space) != nil
}

// predictsChances reports whether the model's numbers can be read as the chance of a 1, given the whole numbers
// that its runs give. Fractions may as well be a quantity, unless several outcomes are whole.
func (s *Space) predictsChances(given []string, outcomes int) bool {
	g := s.coder.Guesses
	if !g.stated() {
		return false
	}
	return slices.Equal(given, []string{"0", "1"}) || outcomes > 1 && g.Lowest >= 0 && g.Highest <= 1
}

func fitFewNumbers(space *Space, outcomes Outcomes, seed uint64) fittedOutcome {
	f := fittedOutcome{Name: outcomes.Name, Task: Regress, Labelled: outcomes.Labelled()}
	q, guesses := newQuantity(outcomes), space.coder.Guesses
	// So few outcomes have no scale of their own, and take that of the predictions.
	s := q.newScale(slices.Concat(q.modelAlone(space, space.coder.Landmarks), []float64{guesses.Lowest}, q.of(f.Labelled)))
	g := guesses.Plain
	if s.Logged {
		g = guesses.Logged
	}
	s.Standard = g.Standard
	t := &Training{table: &space.table, Rows: f.Labelled, Targets: gp.NewMatrix(len(f.Labelled), 1), Random: newRandom(seed, 0)}
	for i, row := range t.Rows {
		t.Targets.Row(i)[0] = s.Standard.of(s.bend(q.Values[row]))
	}
	member, _ := newModelFit(space, s)
	predictor, leftOut := member.Fit(t)
	count := priorRows + float64(len(t.Rows))
	spread := s.Standard.Spread * math.Sqrt((priorRows*priorMiss+squaredDistance(leftOut.Data, t.Targets.Data))/count)
	f.Ensembles[Everything] = &ensemble{Scale: s, Outputs: 1, Members: []Predictor{predictor}, Weights: []float64{1}}
	f.Calibrations[Everything] = intervals{Scale: s, Width: studentWidth(priorRows + len(t.Rows)), Steady: spread}
	return f
}

// asQuantity undoes the guess that a few whole numbers are classes. It reports false if they are words.
func (o Outcomes) asQuantity() (Outcomes, bool) {
	numbers := o
	numbers.Task, numbers.Classes, numbers.Values = Regress, nil, slices.Clone(o.Values)
	for _, row := range o.Labelled() {
		value, err := strconv.ParseFloat(o.Format(o.Values[row]), 64)
		if err != nil {
			return o, false
		}
		numbers.Values[row] = value
	}
	return numbers, true
}
