package compare

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn/forest"
)

func (r *run) featureForest(ctx context.Context) ([]float64, error) {
	return r.tuneForest(ctx, r.categorical, func(rows []int) [][]float64 { return arrays.Pick(r.scaled, rows) })
}

func (r *run) kernelForest(ctx context.Context) ([]float64, error) {
	return r.tuneForest(ctx, nil, func(rows []int) [][]float64 { return r.similarities(rows, r.Train) })
}

// forestGrid is the paper's Table S2, without its repeats.
func forestGrid(rows, columns int) (tries, caps []int) {
	root := math.Sqrt(float64(columns))
	tries = []int{1, int((1 + root) / 2), int(root), int((root + float64(columns)) / 2), columns}
	for _, percent := range []int{5, 10, 20, 30, 40, 50, 75, 100} {
		caps = append(caps, max(1, min(rows-1, rows*percent/100)))
	}
	return slices.Compact(tries), slices.Compact(caps)
}

// tuneForest grows one forest for each number of tries, and scores it under every cap.
// Of equal losses the lowest cap wins, then the fewest tries.
func (r *run) tuneForest(ctx context.Context, categorical []bool, describe func(rows []int) [][]float64) ([]float64, error) {
	training := describe(r.Train)
	table, err := forest.NewTable(training, categorical)
	if err != nil {
		return nil, err
	}
	held, heldRows, predict := training, r.Train, (*forest.Forest).OutOfBagCapped
	if !r.EqualLabels {
		held, heldRows, predict = describe(r.Validation), r.Validation, (*forest.Forest).PredictCapped
	}
	options := forest.Options{Classes: len(r.Outcomes.Classes), Trees: r.Trees, Seed: uint64(r.key.Name("forest")), Workers: 1}
	if !r.classify() {
		options.MinLeaf = 5
	}
	var best *forest.Forest
	bestCap, least, outcomes := 0, 0.0, r.task.Plain(r.Train)
	tries, caps := forestGrid(len(training), len(training[0]))
	for _, options.Tries = range tries {
		grown, err := forest.Fit(ctx, table, outcomes, options)
		if err != nil {
			return nil, err
		}
		for c, outputs := range predict(grown, held, caps) {
			r.fits++
			if loss := r.loss(heldRows, r.decide(outputs)); best == nil || loss < least || loss == least && caps[c] < bestCap {
				best, bestCap, least = grown, caps[c], loss
			}
		}
	}
	return r.decide(best.PredictCapped(describe(r.Test), []int{bestCap})[0]), nil
}

// decide takes each row's value, or the first of its likeliest classes.
func (r *run) decide(outputs [][]float64) []float64 {
	predicted := make([]float64, len(outputs))
	for i, output := range outputs {
		predicted[i] = output[0]
		if r.classify() {
			predicted[i] = float64(slices.Index(output, slices.Max(output)))
		}
	}
	return predicted
}
