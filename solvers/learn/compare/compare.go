package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/parallel"
)

// Options shape the experiment. The zero value is the paper's, with auto added.
type Options struct {
	Algorithms    []string  // default: all that the data allow, except the variants of auto
	Shares        []float64 // training sizes, as shares of the pool
	Repetitions   int       // default 10
	Seed          int
	Trees         int // default 100
	MaxIterations int // of each SVM fit; default 100,000
	// EqualLabels tunes on the training rows alone, by five folds or out of bag,
	// so that no algorithm sees more labels than auto does.
	EqualLabels bool
	Workers     int
	// Approve, if not nil, is told the largest training size and the memory needed before the work starts, and may refuse it.
	Approve func(size int, bytes float64) error
	// Progress, if not nil, is told of the runs to come. Several goroutines call advance.
	Progress func(step string, runs int) (advance func(runs int), finish func())
}

// Score is one algorithm's result on one split.
type Score struct {
	Algorithm  string
	Size       int
	Repetition int     // from 1
	Value      float64 // the task's score on the test rows

	Fits    int // grid points tried
	Capped  int // of those, the SVM fits that stopped at the limit on iterations
	Elapsed time.Duration
	Split   *Split
}

const (
	leastRows       = 8
	mostRepetitions = 1000
	mostShares      = 100
	mostTrees       = 10_000
	mostKernelSize  = 50_000_000 // labelled rows times training rows
)

// Run returns the scores by algorithm, size and repetition. They do not depend on
// the workers. The data may lack features or a kernel, but not both.
func Run(ctx context.Context, data *learn.Dataset, options Options) ([]Score, error) {
	e, err := newExperiment(ctx, data, options)
	if err != nil {
		return nil, err
	}
	var scores []Score
	for _, algorithm := range e.algorithms {
		for _, split := range e.splits {
			scores = append(scores, Score{Algorithm: algorithm.name, Size: len(split.Train), Repetition: split.repetition, Split: split})
		}
	}
	advance, finish := func(int) {}, func() {}
	if options.Progress != nil {
		advance, finish = options.Progress("compare", len(scores))
	}
	defer finish()
	err = parallel.For(ctx, options.Workers, len(scores), func(_, job int) error {
		defer advance(1)
		// The largest sizes go first, so that the workers finish together.
		algorithm, split := job%len(e.algorithms), len(e.splits)-1-job/len(e.algorithms)
		return e.measure(ctx, e.algorithms[algorithm], &scores[algorithm*len(e.splits)+split])
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// experiment is what all runs share, and none changes.
type experiment struct {
	Options
	*learn.Dataset
	features
	space      *learn.Space // nil unless auto is run
	task       learn.Task
	splitter   learn.Splitter
	algorithms []algorithm
	splits     []*Split // by size, then repetition
}

func newExperiment(ctx context.Context, data *learn.Dataset, options Options) (*experiment, error) {
	options.Repetitions, options.Trees = cmp.Or(options.Repetitions, 10), cmp.Or(options.Trees, 100)
	if len(options.Shares) == 0 {
		options.Shares = []float64{0.1, 0.25, 0.5, 0.75, 1}
	}
	if err := check(data, options); err != nil {
		return nil, err
	}
	e := &experiment{Options: options, Dataset: data, features: prepareFeatures(data), task: learn.NewTask(data.Outcomes)}
	groups, _ := data.FindGroups()
	e.splitter = learn.NewSplitter(e.task, groups)
	var err error
	if e.algorithms, err = chooseAlgorithms(options.Algorithms, data); err != nil {
		return nil, err
	}
	if e.splits, err = drawSplits(e.splitter, data.Outcomes.Labelled(), options); err != nil {
		return nil, err
	}
	if options.Approve != nil {
		if err := options.Approve(len(e.splits[len(e.splits)-1].Train), e.bytes()); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(e.algorithms, func(a algorithm) bool { return a.needsSpace }) {
		e.space, err = learn.NewSpace(ctx, data, options.Workers)
	}
	return e, err
}

// bytes is the most memory that the workers need at once.
func (e *experiment) bytes() (most float64) {
	largest := e.splits[len(e.splits)-1]
	block := 8 * float64(len(largest.Train)) * float64(len(largest.Train)+len(largest.Validation))
	for _, a := range e.algorithms {
		most = max(most, a.blocks*block*float64(min(parallel.Workers(e.Workers), len(e.splits))))
	}
	return most
}

// Check reports options that no data could satisfy.
func (o Options) Check() error {
	switch {
	case slices.ContainsFunc(o.Shares, func(share float64) bool { return !(share > 0 && share <= 1) }):
		return errors.New("each training share must be above 0 and at most 1")
	case o.Repetitions < 0 || o.Repetitions > mostRepetitions || len(o.Shares) > mostShares:
		return fmt.Errorf("there may be at most %d repetitions and %d training shares", mostRepetitions, mostShares)
	case o.Trees > mostTrees:
		return fmt.Errorf("a forest may have at most %d trees", mostTrees)
	}
	return checkAlgorithms(o.Algorithms)
}

func check(data *learn.Dataset, options Options) error {
	if err := options.Check(); err != nil {
		return err
	}
	return data.Check(leastRows)
}

// run is one algorithm at work on one split.
type run struct {
	*experiment
	*Split
	fits, capped int
}

func (e *experiment) measure(ctx context.Context, algorithm algorithm, score *Score) error {
	start, r := time.Now(), run{experiment: e, Split: score.Split}
	predicted, err := algorithm.predict(&r, ctx)
	if err != nil {
		return fmt.Errorf("%s on %d rows: %w", algorithm.name, score.Size, err)
	}
	score.Value = e.task.Score(r.Test, predicted)
	score.Fits, score.Capped, score.Elapsed, score.Split = r.fits, r.capped, time.Since(start), r.Split
	return nil
}

func (e *experiment) classify() bool { return len(e.Outcomes.Classes) > 0 }

// loss is the count of wrong classes, or the sum of squared errors. With limits, it is what the score lacks.
func (e *experiment) loss(rows []int, predicted []float64) (sum float64) {
	if e.Outcomes.Limits != nil {
		return float64(float64(len(rows)) * (1 - e.task.Score(rows, predicted)))
	}
	limit := 1.0 // classes are whole numbers, so that each wrong one counts once
	if !e.classify() {
		limit = 1e300
	}
	for i, row := range rows {
		y := e.Outcomes.Values[row]
		sum += min(float64((y-predicted[i])*(y-predicted[i])), limit)
	}
	return sum
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(max(len(values), 1))
}
