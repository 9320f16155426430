package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/text"
)

// The similarities that need no Fit.
const (
	Match      = "match"
	Trajectory = "trajectory"
)

// Similarity says how responses are compared: by Fit if there is one, else by Name. With
// neither, curves and predictions are compared as trajectories, and classes by matching.
type Similarity struct {
	Name    string
	Weights Weights
	// Fit prepares a similarity of the study's own.
	Fit func(Fitting) Measure
	// SetsUp is set if Fit needs Examples. They are chosen when the trials are run, unless they are given.
	SetsUp   bool
	Examples *Responses
	// Where stands for it in messages, if it has no name.
	Where string
	// ReadsCurves is set if it may look at curves.
	ReadsCurves bool
	// OfMeans is set if responses are means of replicates, which are too finely graded to match.
	OfMeans  bool
	Identity string
}

// Fitting is what a similarity of the study's own is fitted to.
type Fitting struct {
	Shape models.Shape
	// Examples are the responses of a few samples, none of which failed.
	Examples *Responses
	Observer
}

// Weights weigh entities, in their order or by name.
type Weights struct {
	Values []float64
	Names  []string // nil if Values is in order
	Where  Place
}

// inOrder returns a weight for each entity, or nil if there are none. An entity that
// is not named weighs 1.
func (w Weights) inOrder(entities []string) ([]float64, error) {
	if w.Names == nil {
		if w.Values != nil && len(w.Values) != len(entities) {
			return nil, w.Where.Wrap(fmt.Errorf("there are %d weights for %d entities", len(w.Values), len(entities)))
		}
		return w.Values, nil
	}
	ordered, places := slices.Repeat([]float64{1}, len(entities)), text.Places(entities)
	for i, name := range w.Names {
		entity, known := places[name]
		if !known {
			return nil, w.Where.Wrap(text.Unknown("entity", name, entities))
		}
		ordered[entity] = w.Values[i]
	}
	return ordered, nil
}

// fit returns the measure for responses of a shape, and its name.
func (s Similarity) fit(shape models.Shape, observer Observer) (string, Measure, error) {
	switch {
	case s.Fit != nil:
		return cmp.Or(s.Name, s.Where), s.Fit(Fitting{shape, s.Examples, observer}), nil
	case s.Name == "" && shape.Values() == 0 && (s.OfMeans || shape.Predicts):
		_, numbers, err := Similarity{Name: Trajectory}.fit(shape, observer)
		return Trajectory, numbersOrClasses{numbers}, err
	case s.Name == Match || s.Name == "" && shape.Values() == 0:
		return Match, matching{}, nil
	case shape.Values() == 0:
		shape = models.NumberedShape(1, 1)
	}
	weights, err := s.Weights.inOrder(shape.Entities)
	if err != nil {
		return "", nil, err
	}
	measure, err := kernel.NewTrajectory(len(shape.Entities), len(shape.Times), shape.Scales, weights)
	return Trajectory, trajectories{measure}, err
}

type matching struct{}

func (matching) Prepare(r *Responses) (*kernel.Prepared, error) {
	trial := kernel.Trial{Width: 1, Responses: r.Outcomes, Failed: r.FailedRuns()}
	if !r.Shape.HasOutcome {
		trial.Responses = classify(r.Len(), func(run int) string {
			curves := r.CurvesOf(run)
			return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(curves))), 8*len(curves))
		})
	} else if r.Texts != nil {
		trial.Responses = classify(r.Len(), r.Outcome)
	}
	return kernel.Prepare(kernel.Match{}, trial)
}

// numbersOrClasses matches named classes, and otherwise leaves the outcomes to a measure.
type numbersOrClasses struct{ numbers Measure }

func (m numbersOrClasses) Prepare(r *Responses) (*kernel.Prepared, error) {
	if r.Texts != nil {
		return matching{}.Prepare(r)
	}
	return m.numbers.Prepare(r)
}

// classify numbers the distinct values among some runs.
func classify[Class comparable](runs int, classOf func(run int) Class) []float64 {
	numbers, known := make([]float64, runs), map[Class]float64{}
	for run := range numbers {
		class := classOf(run)
		if _, ok := known[class]; !ok {
			known[class] = float64(len(known))
		}
		numbers[run] = known[class]
	}
	return numbers
}

type trajectories struct{ similarity kernel.Similarity }

func (t trajectories) Prepare(r *Responses) (*kernel.Prepared, error) {
	trial := kernel.Trial{Width: 1, Responses: r.Outcomes, Failed: r.FailedRuns()}
	if r.Shape.Values() > 0 {
		trial.Width, trial.Responses = r.Shape.Values(), r.Curves
	} else if r.Texts != nil {
		return nil, errors.New(`the responses are classes, which have no trajectory; use the similarity "match", or add sim1.observe`)
	}
	return kernel.Prepare(t.similarity, trial)
}

// FailedRuns marks each run that failed, or is nil if none did.
func (r *Responses) FailedRuns() []bool {
	if len(r.Failures) == 0 {
		return nil
	}
	failed := make([]bool, r.Len())
	for run := range r.Failures {
		failed[run] = true
	}
	return failed
}

// PairError is a fault of a similarity that showed for two samples.
type PairError struct {
	kernel.Pair
	Err error
}

func (e *PairError) Error() string {
	return fmt.Sprintf("%v (samples %d and %d)", e.Err, e.J+1, e.I+1)
}

func (e *PairError) Unwrap() error { return e.Err }
