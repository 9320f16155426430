package starter

import (
	"context"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
)

// spreads are the deviations of an input's logarithm, among samples and among trials.
var spreads = []struct{ wide, narrow float64 }{{0.3, 0.1}, {0.1, 0.03}, {0.03, 0.01}, {0.01, 0.003}}

// rehearse finds the first of the spreads at which some runs all succeed. The inputs that matter
// most in a published model are often those that take it past what its equations can bear.
func rehearse(ctx context.Context, model models.Model, found effects) (int, error) {
	const runs, rounds, margin = 8, 4, 1.5 // runs that fail are slow, so few are made at a time
	names, inputs := arrays.Head(found.inputs, 2*mostFeatures), model.Inputs()
	request := models.Request{Fields: true, Wanted: func(field models.Field) bool { return field.Name == found.entities[0] }}
	for _, name := range names {
		request.Varied = append(request.Varied, slices.Index(models.InputNames(model), name))
	}
	simulator, err := model.Prepare(request)
	if err != nil {
		return 0, err
	}
	runner, results, stream := simulator.NewRunner(), make([]models.Result, runs), random.Key(0).Stream()
	place := 0
	for passed := 0; passed < rounds && place < len(spreads)-1; {
		var rows []float64
		for range runs {
			for column, input := range request.Varied {
				deviation := spreads[place].narrow
				if column < mostFeatures {
					deviation = spreads[place].wide
				}
				rows = append(rows, inputs[input].Nominal*graph.Exp(margin*deviation*stream.Normal()))
			}
		}
		if err := runner.Run(ctx, models.Batch{Inputs: rows}, results); err != nil {
			return 0, err
		}
		passed++
		if slices.ContainsFunc(results, func(result models.Result) bool { return result.Failure != nil }) {
			place, passed = place+1, 0
		}
	}
	return place, nil
}
