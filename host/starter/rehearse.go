package starter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
)

// spreads are the deviations of an input's logarithm, among samples and among trials.
var spreads = []struct{ wide, narrow float64 }{{0.3, 0.1}, {0.1, 0.03}, {0.03, 0.01}, {0.01, 0.003}}

var errFragile = errors.New("the model fails if its inputs change by a few percent, so there is no study to suggest")

// rehearse finds the first of the spreads at which some runs all succeed. The inputs that matter
// most in a published model are often those that take it past what its equations can bear.
func (t *tester) rehearse(ctx context.Context, found *effects) error {
	stream := random.Key(0).Stream()
	var failure error
	for found.narrowings = range spreads {
		var err error
		if failure, err = t.scatter(ctx, *found, stream.Normal); failure == nil {
			return err
		}
		if found.narrowings == 0 {
			if err := t.dropFragile(ctx, found); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("%w: %w", errFragile, failure)
}

// scatter returns the first failure among runs that stray further than the study's will.
// The first few take each feature in turn to either end of its range.
func (t *tester) scatter(ctx context.Context, found effects, normal func() float64) (failure, err error) {
	const rounds, margin, farthest = 4, 1.5, 3.5
	runs := make([]changes, 8) // runs that fail are slow, so few are made at a time
	for round := range rounds {
		for run := range runs {
			number := round*len(runs) + run
			runs[run] = changes{}
			for i, name := range arrays.Head(found.inputs, mostUncertain) {
				place, spread, deviations := t.placeOf(name), spreads[found.narrowings].wide, margin*normal()
				if i >= mostFeatures {
					spread = spreads[found.narrowings].narrow
				} else if i == number/2 {
					deviations = []float64{-farthest, farthest}[number%2]
				}
				runs[run][place] = t.inputs[place].Nominal * graph.Exp(spread*deviations)
			}
		}
		results, err := t.run(ctx, runs)
		if err != nil {
			return nil, err
		}
		if first := slices.IndexFunc(results, failed); first >= 0 {
			return results[first].Failure, nil
		}
	}
	return nil, nil
}

// dropFragile leaves out the inputs that no spread would suit, such as a share that is already 1.
// If all are so, they stay.
func (t *tester) dropFragile(ctx context.Context, found *effects) error {
	const nudge = 1.05
	var runs []changes
	tried := arrays.Head(found.inputs, 2*mostUncertain)
	for _, name := range tried {
		place := t.placeOf(name)
		nominal := t.inputs[place].Nominal
		runs = append(runs, changes{place: nominal * nudge}, changes{place: nominal / nudge})
	}
	results, err := t.run(ctx, runs)
	var sturdy []string
	for i, name := range tried {
		if !slices.ContainsFunc(results[2*i:][:2], failed) {
			sturdy = append(sturdy, name)
		}
	}
	if sturdy != nil {
		found.inputs = sturdy
	}
	return err
}

func failed(result models.Result) bool { return result.Failure != nil }
