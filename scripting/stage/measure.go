package stage

import (
	"cmp"
	"errors"
	"unsafe"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/similarity"
	"github.com/simkern/simkern/solvers/kernel"
)

// Measure is a study's similarity, fitted to the shape of its responses.
type Measure struct {
	// Name is "match", "trajectory", or where the script's function is.
	Name    string
	shape   scripting.Shape
	builtIn kernel.Similarity
	plugin  *similarity.Plugin
}

// NewMeasure prepares a similarity. If the study names none, curves are compared as
// trajectories, and classes by matching. notify may be nil.
func NewMeasure(chosen scripting.Similarity, shape scripting.Shape, notify func(string)) (m *Measure, err error) {
	m = &Measure{Name: chosen.Name, shape: shape}
	switch {
	case chosen.Function != nil:
		m.Name = cmp.Or(m.Name, chosen.Function.Where)
		m.plugin = similarity.New(*chosen.Function, shape, notify)
	case m.Name == scripting.Match || m.Name == "" && shape.Values() == 0:
		m.Name, m.builtIn = scripting.Match, kernel.Match{}
	default:
		m.Name = scripting.Trajectory
		if shape.Values() == 0 {
			shape = scripting.NumberedShape(1, 1)
		}
		var weights []float64
		if weights, err = chosen.Weights.InOrder(shape.Entities); err == nil {
			m.builtIn, err = kernel.NewTrajectory(len(shape.Entities), len(shape.Times), shape.Scales, weights)
		}
	}
	return m, err
}

// Interpreted reports whether pairs pass through a script, and so are slow.
func (m *Measure) Interpreted() bool { return m.plugin != nil && m.plugin.Refusal() != nil }

// Prepare readies one trial's responses for the kernel.
func (m *Measure) Prepare(r *Responses) (*kernel.Prepared, error) {
	trial := kernel.Trial{Width: 1, Responses: r.Outcomes}
	if len(r.Failures) > 0 {
		trial.Failed = make([]bool, r.Len())
		for run := range r.Failures {
			trial.Failed[run] = true
		}
	}
	switch {
	case m.plugin != nil:
		return m.plugin.Prepare(similarity.Trial{Samples: r.Len(), Curves: r.Curves, Outcomes: r.Outcomes, Classes: r.Texts, Failed: trial.Failed})
	case m.Name == scripting.Trajectory && m.shape.Values() > 0:
		trial.Width, trial.Responses = m.shape.Values(), r.Curves
	case m.Name == scripting.Trajectory && r.Texts != nil:
		return nil, errors.New(`the responses are classes, which have no trajectory; use the similarity "match", or add sim1.observe`)
	case !m.shape.HasOutcome:
		trial.Responses = classify(r.Len(), func(run int) string {
			curves := r.CurvesOf(run)
			return unsafe.String((*byte)(unsafe.Pointer(&curves[0])), 8*len(curves))
		})
	case r.Texts != nil:
		trial.Responses = classify(r.Len(), r.Outcome)
	}
	return kernel.Prepare(m.builtIn, trial)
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

// Functions describes the similarity, if it is a script's.
func (m *Measure) Functions() []Function {
	if m.plugin == nil {
		return nil
	}
	function := Function{Role: "similarity", Lowered: m.plugin.Lowered()}
	if refusal := m.plugin.Refusal(); refusal != nil {
		function.Reason = refusal.Error()
	} else if !function.Lowered {
		function.Reason = "one call serves each pair of classes"
	}
	return []Function{function}
}
