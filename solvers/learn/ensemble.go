package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/random"
)

// Member is one way to learn. A task lists its members in [Task.members].
type Member interface {
	// Fit also predicts each training row without the outcomes of its group.
	Fit(t *Training) (p Predictor, leftOut gp.Matrix)
}

// Predictor is a fitted member. Its type must be registered with encoding/gob.
type Predictor interface {
	// Predict returns the targets that it expects for some rows of a table.
	Predict(t *table, rows []int) gp.Matrix
}

// Training is the labelled rows of one fit, in random order.
type Training struct {
	*table
	Rows []int
	// Targets are centred, and have a variance of about 1.
	Targets gp.Matrix
	// Splitter holds out positions in Rows.
	Splitter Splitter
	Random   *rand.Rand
}

// leastGroups is the fewest groups that members leave out whole. With two, each would be predicted from just one other.
const leastGroups = 3

func (s *Space) newTraining(splitter Splitter, rows []int, random *rand.Rand) *Training {
	t := &Training{table: &s.table, Rows: rows, Splitter: splitter.pick(rows), Random: random}
	if len(t.groups()) < leastGroups {
		t.Splitter.groups = nil
	}
	return t
}

// key names a stream of draws of its own.
func (t *Training) key() random.Key { return random.Key(t.Random.Uint64()) }

func (t *Training) groups() [][]int { return t.Splitter.Groups(upTo(len(t.Rows))) }

// View is what a learner may see.
type View int

// The views.
const (
	Everything View = iota
	FeaturesAlone
	KernelAlone
	views
)

// sight is a view's blocks that have columns. space is nil unless the view includes the model's own predictions.
type sight struct {
	blocks []block
	space  *Space
}

func (s *Space) sight(view View) sight {
	b := s.coder.Blocks
	seen := [views]sight{
		Everything:    {[]block{b.Features, b.Kernel, b.Means, b.Trials}, s},
		FeaturesAlone: {blocks: []block{b.Unguided}},
		KernelAlone:   {blocks: []block{b.Kernel}},
	}[view]
	seen.blocks = withColumns(seen.blocks...)
	return seen
}

func withColumns(blocks ...block) []block {
	return slices.DeleteFunc(blocks, func(b block) bool { return len(b.Columns) == 0 })
}

// candidate is a member with its weight in the prior of the blend, a Dirichlet distribution.
type candidate struct {
	Member
	prior float64
}

// doubtedOdds are those of a simulation that does not follow from its columns. Enough outcomes overrule them.
const doubtedOdds = 0.05

// wildOdds are those of a model whose trials are wild and nowhere near the outcomes, as when they span
// the whole bounds of its parameters. Either alone is no reason for doubt: only the units may be wrong.
const wildOdds = 0.25

func (s *Space) candidates(task Task, scale scale, view View) []candidate {
	seen := s.sight(view)
	if len(seen.blocks) == 0 {
		return nil
	}
	all := task.members(seen, scale)
	if view != Everything {
		return all
	}
	odds, doubted := s.doubt(scale)
	if !doubted {
		return all
	}
	for i := range all {
		all[i].prior *= odds
	}
	return append(all, s.candidates(task, scale, FeaturesAlone)...)
}

// doubt returns the prior odds of the simulation against the features alone, if there is a reason to doubt it.
func (s *Space) doubt(scale scale) (odds float64, doubted bool) {
	if s.coder.Doubted {
		return doubtedOdds, true
	}
	if own, ok := scale.(quantityScale); ok && s.coder.Guesses.stated() && s.trialsAreWild() {
		_, near := newModelFit(s, own)
		return wildOdds, !near
	}
	return 0, false
}

// ensemble is a fitted learner, as plain data. With no members it guesses.
type ensemble struct {
	Scale    scale
	Outputs  int
	Members  []Predictor
	Weights  []float64
	SetAside []int // rows whose outcomes were too odd to learn from
}

// scale turns targets back into outcomes. Its type must be registered with encoding/gob.
type scale interface {
	// undo returns a share for each class, or one value in the outcome's units.
	undo(targets []float64) []float64
}

func (s *Space) fit(ctx context.Context, task Task, splitter Splitter, view View, rows []int, seed uint64) (*ensemble, error) {
	random := newRandom(seed, 0)
	t, scale := task.teach(s.sight(view), shuffled(rows, random), func(rows []int) *Training { return s.newTraining(splitter, rows, random) })
	e := &ensemble{Scale: scale, Outputs: t.Targets.Columns}
	if len(t.Rows) < len(rows) {
		e.SetAside = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return slices.Contains(t.Rows, row) })
	}
	if len(t.Rows) < 2 { // nothing could be left out
		return e, nil
	}
	var misses [][]float64
	var priors []float64
	for _, c := range s.candidates(task, scale, view) {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		fitted, leftOut := c.Fit(t)
		floats.Sub(leftOut.Data, t.Targets.Data)
		e.Members, misses, priors = append(e.Members, fitted), append(misses, leftOut.Data), append(priors, c.prior)
	}
	e.Weights = blend(misses, len(t.Rows), priors, t.key())
	return e, nil
}

// estimate is an ensemble's answer for one row, before calibration.
type estimate struct {
	values []float64 // a share for each class, or one value in the outcome's units
	// discord is the members' mean distance from the first value.
	discord float64
}

func (e *ensemble) predict(t *table, rows []int) []estimate {
	answers := make([]gp.Matrix, len(e.Members))
	for m, member := range e.Members {
		answers[m] = member.Predict(t, rows)
	}
	estimates := make([]estimate, len(rows))
	for i := range rows {
		targets := make([]float64, e.Outputs)
		for m, weight := range e.Weights {
			portable.AddScaled(targets, weight, answers[m].Row(i))
		}
		estimates[i].values = e.Scale.undo(targets)
		for m, weight := range e.Weights {
			estimates[i].discord += float64(weight * math.Abs(e.Scale.undo(answers[m].Row(i))[0]-estimates[i].values[0]))
		}
	}
	return estimates
}

// Predict fits the learner to the outcomes of the train rows, on the calling goroutine,
// and returns a class's index or a value for each test row.
func (s *Space) Predict(ctx context.Context, task Task, splitter Splitter, view View, fold Fold, seed uint64) ([]float64, error) {
	e, err := s.fit(ctx, task, splitter, view, fold.Train, seed)
	if err != nil {
		return nil, err
	}
	return valuesOf(task, e.predict(&s.table, fold.Test)), nil
}

func valuesOf(task Task, estimates []estimate) []float64 {
	values := make([]float64, len(estimates))
	for i, e := range estimates {
		values[i] = task.value(e)
	}
	return values
}
