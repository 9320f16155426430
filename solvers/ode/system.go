package ode

import (
	"fmt"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// The banks of a system's variables: Var(Parameters, i) is parameter i.
const (
	Parameters = iota
	States
	Clock    // Var(Clock, 0) is time
	Captured // an event's Values, in its assignments
)

// System is an initial value problem whose parameters change from run to run.
type System struct {
	Graph *graph.Graph
	// Nominal holds the parameters of a typical run, which sizes the absolute tolerances.
	Nominal    []float64
	States     []State
	Events     []Event
	Start, End float64
	// Scheduling is nil unless runs get doses or follow schedules.
	Scheduling *Scheduling
}

// State is a variable that changes in time. One whose rate is the constant 0 changes
// only by events, costs nothing to integrate, and may be NaN or infinite.
type State struct {
	Name    string
	Initial graph.Node // of parameters alone
	Rate    graph.Node
	// Algebraic makes Rate a residual, which is held at zero, and Initial a first guess.
	// The residuals must determine the algebraic states (index 1).
	Algebraic bool
}

// Event changes states at once when its trigger turns from false to true, with the
// meaning that SBML level 3 gives it.
type Event struct {
	Name    string
	Trigger graph.Node
	// InitiallyTrue is the trigger's value before the start. If it is false, a trigger
	// that holds at the start fires.
	InitiallyTrue bool
	// Persistent keeps a waiting event when its trigger turns false again.
	Persistent bool
	// Delay is worked out at the trigger.
	Delay graph.Node
	// Priority is worked out anew before each firing, and the highest fires first.
	// Ties are drawn at random, from a seed that follows from the run's parameters.
	// Events without HasPriority come last, in the order that they were triggered.
	Priority    graph.Node
	HasPriority bool
	// Values are worked out at the trigger if AtTrigger is set, and else at the firing.
	Values      []graph.Node
	AtTrigger   bool
	Assignments []Assignment
}

// Assignment sets a state when an event fires. Value may read Var(Captured, k), which
// is the event's Values[k], and the states as they are just before the firing.
type Assignment struct {
	State int
	Value graph.Node
}

// Outputs says what to record of a run.
type Outputs struct {
	// Curves are recorded at Times, which ascend within the system's span. At the very
	// time of an event, they show its effect.
	Curves []graph.Node
	Times  []float64
	// Finals are recorded at the end.
	Finals []graph.Node
	// Peaks are followed to their highest value over the whole run.
	Peaks []graph.Node
	// Crossings are followed to the first time at which they are above zero.
	Crossings []graph.Node
}

// Result is what one run gave. Its slices follow those of Outputs.
type Result struct {
	// Failure, if not nil, leaves nothing else valid.
	Failure *Failure
	// Curves holds curve e at time k in Curves[e*len(Times)+k].
	Curves []float64
	Finals []float64
	Peaks  []float64
	// Crossings holds +Inf for a crossing that never came.
	Crossings []float64
	// Readings holds those of each entry that read, one entry after the other.
	Readings []float64
	// Steps counts rejected steps and earlier attempts too.
	Steps int

	verdict verdict
}

func (s System) rates() []graph.Node {
	rates := make([]graph.Node, len(s.States))
	for i, state := range s.States {
		rates[i] = state.Rate
	}
	return rates
}

// CheckSpan refuses a start and an end that cannot be integrated between.
func CheckSpan(start, end float64) error {
	if !finite(end-start) || end <= start {
		return fmt.Errorf("time must run from a start to a later end, not from %g to %g", start, end)
	}
	// Far beyond this, even the shortest step passes over all that happens at the start.
	const longest = 1e21
	if end-start > longest {
		return fmt.Errorf("time spans %g, and the limit is %g; use larger units of time", end-start, longest)
	}
	return nil
}

// Mapped returns a copy of the system, in which change has replaced every expression.
// It is called once, so that it can treat them together, and its result must be in g.
func (s System) Mapped(g *graph.Graph, change func([]graph.Node) []graph.Node) System {
	s.Graph, s.States, s.Events = g, slices.Clone(s.States), slices.Clone(s.Events)
	var places []*graph.Node
	s.Scheduling, places = s.Scheduling.clone()
	for i := range s.States {
		places = append(places, &s.States[i].Initial, &s.States[i].Rate)
	}
	for i := range s.Events {
		e := &s.Events[i]
		e.Values, e.Assignments = slices.Clone(e.Values), slices.Clone(e.Assignments)
		places = append(places, &e.Trigger, &e.Delay, &e.Priority)
		for k := range e.Values {
			places = append(places, &e.Values[k])
		}
		for k := range e.Assignments {
			places = append(places, &e.Assignments[k].Value)
		}
	}
	nodes := make([]graph.Node, len(places))
	for i, place := range places {
		nodes[i] = *place
	}
	for i, n := range change(nodes) {
		*places[i] = n
	}
	return s
}
