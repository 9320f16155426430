// Package study runs a study: SIM0, SIM1 and the kernel. It knows nothing of JavaScript or
// of files. A [Study] is made of Go values, and its runs go to a [Store].
//
// [Study.Run] does everything in memory. A host that must resume, extend or share the work
// takes the steps itself:
//
//  1. [Study.Compile] turns a stage's formulas into one lane program, from a sample's
//     features and a trial's draws to the model's inputs.
//  2. [Simulation.Fill] makes the runs that a store still lacks.
//  3. A [Comparer] reads them back, surveys them, and adds their similarities to the kernel's sums.
package study

import (
	"strconv"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/progress"
	"github.com/simkern/simkern/solvers/random"
)

// Limits on the size of a study.
const (
	MaxSamples = 1_000_000
	MaxTrials  = 100_000
)

// DefaultTimes is the number of output times where a stage gives none.
const DefaultTimes = 10

// Study describes the work.
type Study struct {
	// Sim0 is nil if the samples must come from a table.
	Sim0, Sim1      *Stage
	Samples, Trials int
	// Exhaustive is set if the Trials go through every setting once, so that their mean is exact.
	Exhaustive bool
	Similarity Similarity
	// Listed names the columns that the study's author has said what to do with. None of
	// them is taken for a misspelt input.
	Listed []string
}

// Stage is SIM0 or SIM1.
type Stage struct {
	Name  string // "sim0" or "sim1", for messages
	Where Place
	Model models.Model
	// Revision rises when a new release changes the results of a model that is built in.
	Revision int
	// Warnings say what was assumed where a model file is silent.
	Warnings []string
	// OwnModel is set if SIM1 does not share SIM0's model, and so does not start from its inputs.
	OwnModel bool
	Set      []Assignment
	// Genes, if not nil, binds columns to a logical model's nodes, ahead of Set.
	Genes *Genes
	// Adjusted is what [Study.Adjust] has changed.
	Adjusted Adjustment

	Observe   []models.Quantity
	Times     []float64
	TimeCount int
	Crossings []models.Crossing
	// Replicates, if above 1, makes each response the mean of so many runs of a stochastic model.
	Replicates int
	Experiment
	// OutcomePredicts says that the outcome of the model, or of the judge, is a guess at the sample's own.
	OutcomePredicts bool

	// These are nil where the study has none.
	Perturbation Perturbation
	Judge        Judge

	// Identity changes when the stage would simulate anything else, and OutcomeIdentity
	// when it would judge the runs otherwise. Neither changes with comments or counts.
	Identity, OutcomeIdentity string

	// forPlot follows the prediction through time, and keeps values that are not finite.
	forPlot bool
}

// Assignment gives one input a formula.
type Assignment struct {
	Input   string
	Formula Formula
	// Draws are the formula's tokens. SIM0 draws them for each sample, and SIM1 for each trial.
	Draws []Draw
	// Bare is set if the formula is its one draw and nothing else.
	Bare bool
	// Yields is set if a column named after the input takes the assignment's place.
	Yields bool
	Where  Place
}

// Formula adds an expression to the scope's graph.
type Formula func(Scope) (graph.Node, error)

// Scope gives meaning to a formula's names. What a formula may not use is nil.
type Scope struct {
	Graph *graph.Graph
	// Name gives an input, or else a feature.
	Name func(name string) (graph.Node, error)
	// Feature gives a feature that holds numbers.
	Feature func(name string) (graph.Node, error)
	// Is gives 1 where a feature has the given text, and otherwise 0.
	Is func(name, text string) (graph.Node, error)
	// Entity gives the quantity that a column names, under a condition, which may be empty.
	Entity func(condition, column string) (graph.Node, error)
	// Token gives the value of one of the assignment's draws.
	Token func(index int) graph.Node
}

// Draw is one random number of a stage.
type Draw struct {
	Name string
	// Key names the draw's stream. Adding other draws does not change it.
	Key string
	Law random.Law
}

// Drawn is the assignment of a draw to an input.
func Drawn(input string, law random.Law) Assignment {
	return Assignment{
		Input: input, Bare: true, Draws: []Draw{{Name: input, Key: input, Law: law}},
		Formula: func(scope Scope) (graph.Node, error) { return scope.Token(0), nil },
	}
}

// Place starts an error with where in a study its cause lies. It may be nil.
type Place func(error) error

// Wrap applies the place to an error, if there are both.
func (p Place) Wrap(err error) error {
	if p == nil || err == nil {
		return err
	}
	return p(err)
}

// Settings are what the user may choose apart from the study.
type Settings struct {
	Seed     uint64
	Accuracy models.Accuracy
	// Curves records curves beside a model's own outcome, for a similarity that reads them.
	Curves bool
	// Nominal leaves inputs unscattered: a draw has its typical value where it acts on a
	// column, and is otherwise left out. A perturbation still makes its own.
	Nominal bool
	// Workers is the number of goroutines, or 0 for one on each processor.
	Workers  int
	Observer Observer
	// Room, if not nil, may refuse runs that would not fit.
	Room func(Cost) error
}

// Observer is where a long job talks to its user. Either function may be nil.
type Observer struct {
	Notify   func(message string)
	Progress progress.Begin
}

// Note passes on a remark of one line.
func (o Observer) Note(message string) {
	if o.Notify != nil {
		o.Notify(message)
	}
}

// Begin starts a step of so many units.
func (o Observer) Begin(step string, units int) (advance func(int), finish func()) {
	return progress.Start(o.Progress, step, units)
}

// Numbered lists the first count trials.
func Numbered(count int) []int {
	trials := make([]int, count)
	for i := range trials {
		trials[i] = i + 1
	}
	return trials
}

func numberedIDs(count int) []string {
	ids := make([]string, count)
	for row := range ids {
		ids[row] = strconv.Itoa(row + 1)
	}
	return ids
}
