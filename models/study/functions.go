package study

import (
	"errors"
	"fmt"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/random"
)

// A study may bring functions of its own: to change inputs, to judge a run and to compare two
// responses. Each is lowered to an expression if it can be, and is otherwise called for each run.

// Perturbation changes each sample's inputs in each trial, after the stage's formulas.
type Perturbation interface {
	// Open prepares to run on one goroutine, and returns what makes a trial's own draws.
	Open(Samples) func(trial int, key random.Key) (Perturber, error)
}

// Samples is what a perturbation may read.
type Samples struct {
	Table *frame.Table
	// Inputs names the inputs, and Input gives one's value at the start of the stage.
	Inputs []string
	Input  func(name string) func(row int) float64
	// Widen, if not nil, gives the law to draw from in place of the one that was written.
	Widen func(random.Law) random.Law
}

// Perturber is a perturbation in one trial.
type Perturber interface {
	// Numbers are those that were drawn, and Names says what each is.
	Numbers() []float64
	Names() []string
	// Structure is equal for trials that differ only in their numbers, and so lower alike.
	Structure() string
	// Lower gives the changes as expressions, or says why it cannot.
	Lower(Symbols) ([]Change, error)
	// Apply hands set each input that changes for a sample.
	Apply(row int, set func(name string, value float64) error) error
}

// Symbols are the variables of a lowered perturbation.
type Symbols struct {
	Graph   *graph.Graph
	Feature func(*frame.Column) graph.Node
	Input   func(name string) graph.Node
	// Drawn gives one of the perturber's numbers.
	Drawn func(index int) graph.Node
}

// Change gives an input a value wherever When is not 0.
type Change struct {
	Input       string
	When, Value graph.Node
}

// Judge gives a run its outcome, from the fields of its result.
type Judge interface {
	// Lower gives the outcome as an expression in which Var(0, i) is fields[i], or says why
	// it cannot. If classes is not nil, the expression indexes them.
	Lower(g *graph.Graph, fields []models.Field) (outcome graph.Node, classes []string, err error)
	// Open prepares to run on one goroutine.
	Open(fields []models.Field) (Verdict, error)
}

// Verdict gives one run's outcome. An error that is a [models.Failure] fails that run alone.
type Verdict func(*models.Result) (models.Outcome, error)

// Measure is a similarity, fitted to the shape of the responses. It is safe for concurrent use.
type Measure interface {
	// Prepare readies one trial's responses for the kernel.
	Prepare(*Responses) (*kernel.Prepared, error)
}

// Scripted is a [Measure] that may have to be interpreted.
type Scripted interface {
	// Refusal says what keeps it out of lanes, for the trials prepared so far, or is nil.
	Refusal() error
	// Lowered reports whether any of those trials runs in lanes.
	Lowered() bool
	// Helped reports whether some work on each response is interpreted all the same.
	Helped() bool
	// BytesKept is the memory that is held for each response, beside the response itself.
	BytesKept() int
}

// Avoidable is a reason for not lowering a function that its author could remove.
type Avoidable struct{ Err error }

func (a Avoidable) Error() string { return a.Err.Error() }

// Function says how one of a study's functions will run.
type Function struct {
	Role    string `json:"role"`
	Lowered bool   `json:"lowered"`
	// Reason names the construct, with its file and line, that keeps it in the interpreter.
	Reason string `json:"reason,omitempty"`
}

// Functions describes the stage's perturbation and judge.
func (s *Simulation) Functions() []Function { return s.first.functions }

// describe says how a function will run, and tells the user if that is needlessly slow.
func (s *Simulation) describe(role string, refusal error) Function {
	function := Function{Role: s.name + "." + role, Lowered: refusal == nil}
	if refusal != nil {
		function.Reason = refusal.Error()
	}
	if _, avoidable := errors.AsType[Avoidable](refusal); avoidable && !s.isSim0 {
		s.noteOnce(fmt.Sprintf("%s runs in the interpreter, which is slower, because of %v", function.Role, refusal))
	}
	return function
}
