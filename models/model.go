// Package models says what a study asks of a model. The models themselves are in
// the packages below it.
//
// A study first states a [Request]: which inputs vary, and what to record. The
// model compiles for that once. Each goroutine then takes a [Runner] and feeds it
// batches of runs. A run's result depends on its inputs and its key alone, to the bit:
// not on the batch, the runs before it, or the processor.
//
// Compiled models, functions and other programs all have this one form. Where a study
// must treat them differently, it asks for their [Traits].
package models

import (
	"context"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/schedule"
)

// Model is a simulation with named inputs. It is never changed once built.
type Model interface {
	Inputs() []Input
	Prepare(Request) (Simulator, error)
}

// Input is a parameter, an initial value, a clamp or a cost.
type Input struct {
	Name    string
	Nominal float64
	// RateConstant marks the inputs that a study perturbs when it asks for all rate constants.
	RateConstant bool
	// Formula is nil, unless the input follows from others when it is not set, as an
	// initial value may follow from a dose. valueOf gives the input with that index.
	Formula func(g *graph.Graph, valueOf func(input int) graph.Node) graph.Node
	// Column, if not empty, is the column that must give the input, whose Nominal is NaN. If Level
	// is not empty either, the input is 1 where that column has this text, and otherwise 0.
	Column, Level string
}

// Request says what varies between runs, and what to record of each.
type Request struct {
	// Varied indexes the inputs that each run gives. The others keep their nominal
	// value, or follow their formula.
	Varied []int
	// Samples is the table that each Run.Row is a row of. It is nil outside a study.
	Samples *frame.Table

	// Curves asks for Result.Curves, of Observe or, if that is nil, of all the model's
	// own entities: states, genes or arcs. A model without time has one time point.
	Curves  bool
	Observe []Quantity
	// Times lists the output times. If it is nil, TimeCount are spread evenly over the
	// model's span, both ends included.
	Times     []float64
	TimeCount int

	// Fields asks for Result.Fields. Wanted, if not nil, lets the model leave out
	// those that are costly and will not be read.
	Fields    bool
	Wanted    func(Field) bool
	Crossings []Crossing

	// Experiment, if not nil, lets each run follow a schedule. It needs a [Timed] model.
	Experiment *Experiment

	// Accuracy applies to models that integrate.
	Accuracy Accuracy
}

// Accuracy tunes an ODE solver. A zero value takes the default.
type Accuracy struct {
	Method string // "auto", "rodas5p", "explicit" or "pivoting"
	RelTol float64
	AbsTol float64 // as a share of each state's largest size
	// Precise takes the defaults for a lone run, which can afford many more digits.
	Precise bool
}

// Scope gives a formula the names of a model.
type Scope interface {
	Graph() *graph.Graph
	Lookup(name string) (graph.Node, bool)
	Names() []string
}

// Quantity is a named formula, which becomes part of a model's graph.
type Quantity struct {
	Name  string
	Lower func(Scope) (graph.Node, error)
}

// Crossing is the first time at which Gap is above zero, or the end time, with
// the remark Censored, if it never is. It becomes a field with no group.
type Crossing struct {
	Name string
	Gap  func(Scope) (graph.Node, error)
}

// Simulator is a model compiled for one request. It is safe for concurrent use.
type Simulator interface {
	Layout() Layout
	NewRunner() Runner
}

// Layout describes every result of a simulator.
type Layout struct {
	Entities []string
	Times    []float64
	// Scales holds each entity's largest size in the nominal run, which may be 0.
	Scales []float64
	Fields []Field
	// HasOutcome is set by a model that gives a class or number of its own.
	HasOutcome bool
}

// Field is a property of the run that an outcome function sees: run.end.tumour
// has Group "end" and Name "tumour"; run.cost has no group.
type Field struct {
	Group, Name string
	List        bool // an array, and not one number
}

// Runner simulates on one goroutine. If it has a method Close, a study calls that at the end.
type Runner interface {
	// Run fills results[i] from run i of the batch. It may reuse the slices already in
	// results. A run that fails says so in its result; an error means that no run can go on.
	Run(ctx context.Context, batch Batch, results []Result) error
}

// Batch is some runs.
type Batch struct {
	// Inputs has a row for each run, with one column for each of Request.Varied.
	Inputs []float64
	// Runs says which runs these are. It is nil if they belong to no study.
	Runs []Run
}

// Run is one sample's simulation in one trial.
type Run struct {
	// Trial counts from 1, and SIM0 is trial 0. Row is the sample's place in its table.
	Trial, Row int
	// Key names the run's own random numbers. It follows from the seed, the sample's id and the trial.
	Key random.Key
	// TrialKey is the same for all the samples of one of SIM1's trials, and otherwise 0. See [Run.Shared].
	TrialKey random.Key
	// Schedule serves a request with an Experiment. If it is nil, the run covers the model's span.
	Schedule *schedule.Schedule
	// Repeats marks a row of a study that has the inputs of the one before, and so no row in
	// Batch.Inputs. One run serves both, so a model is never given it.
	Repeats bool
	// Set holds the inputs, by name, of a model that declares none.
	Set map[string]float64
}

// Result is what one run gave.
type Result struct {
	// Failure is a [Failure] where there is an entity or a time to name. If it
	// is not nil, nothing else is valid.
	Failure error
	// Response, from an opaque model, takes the place of all that follows.
	Response *Response
	Outcome  float64
	// Curves holds entity e at time k in Curves[e*len(Times)+k].
	Curves []float64
	// Readings holds quantity q of the schedule's k-th reading in Readings[k*len(Experiment.Readings)+q].
	Readings []float64
	// Fields follows Layout.Fields. The caller must not change them.
	Fields [][]float64
	// Key, if not 0, is equal for runs of one runner that have equal fields, so that
	// a caller need judge each attractor only once.
	Key     uint64
	Remarks Remarks
}

// Remarks are things about a valid run that a summary counts.
type Remarks uint8

const (
	// Censored means that a crossing never came.
	Censored Remarks = 1 << iota
	// Tied means that several outcomes were optimal, and the model's rule chose one.
	Tied
)
