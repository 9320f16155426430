package starter

import (
	"context"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
)

// tester runs a model with some of its inputs changed. One serves all the trying, as compiling
// a large model costs more than its runs do.
type tester struct {
	inputs  []models.Input // those that may change
	layout  models.Layout
	runner  models.Runner
	advance func(runs int)
}

// changes gives the inputs of a run that are not nominal, by their place in the tester's.
type changes map[int]float64

func newTester(model models.Model, varied []int, advance func(runs int)) (*tester, error) {
	simulator, err := model.Prepare(models.Request{Varied: varied, Curves: true, TimeCount: 2})
	if err != nil {
		return nil, err
	}
	return &tester{arrays.Pick(model.Inputs(), varied), simulator.Layout(), simulator.NewRunner(), advance}, nil
}

func (t *tester) run(ctx context.Context, runs []changes) ([]models.Result, error) {
	var rows []float64
	for _, changed := range runs {
		for place, input := range t.inputs {
			value, isChanged := changed[place]
			if !isChanged {
				value = input.Nominal
			}
			rows = append(rows, value)
		}
	}
	results := make([]models.Result, len(runs))
	err := t.runner.Run(ctx, models.Batch{Inputs: rows}, results)
	t.advance(len(runs))
	return results, err
}

func (t *tester) placeOf(name string) int {
	return slices.IndexFunc(t.inputs, func(input models.Input) bool { return input.Name == name })
}
