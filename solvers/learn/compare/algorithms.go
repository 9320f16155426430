package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/learn/svm"
	"github.com/simkern/simkern/solvers/text"
)

type algorithm struct {
	name                       string
	needsFeatures, needsKernel bool
	needsSpace, optional       bool
	series                     int // its colour: warm with the features alone, cool with the kernel
	// predict returns a class or a value for each test row.
	predict func(*run, context.Context) ([]float64, error)
	blocks  float64 // its memory, in blocks of the kernel between the training rows and the rows that tune
}

var algorithms = []algorithm{
	{name: "nn", series: 4, needsFeatures: true, predict: (*run).nearestByFeatures, blocks: 1},
	{name: "linear-svm", series: 3, needsFeatures: true, predict: (*run).linearSVM, blocks: 3},
	{name: "rbf-svm", series: 1, needsFeatures: true, predict: (*run).rbfSVM, blocks: 6},
	{name: "rf", series: 9, needsFeatures: true, predict: (*run).featureForest},
	{name: "sim-nn", series: 5, needsKernel: true, predict: (*run).nearestByKernel, blocks: 1},
	{name: "sim-svm", series: 0, needsKernel: true, predict: (*run).kernelSVM, blocks: 3},
	{name: "sim-rf", series: 2, needsKernel: true, predict: (*run).kernelForest, blocks: 4},
	{name: "auto", series: 8, needsKernel: true, needsSpace: true, predict: auto(learn.Everything)},
	{name: "auto-choose", series: 6, needsKernel: true, needsSpace: true, optional: true, predict: (*run).autoChoosing},
	{name: "auto-features", series: 7, needsFeatures: true, needsSpace: true, optional: true, predict: auto(learn.FeaturesAlone)},
	{name: "auto-kernel", series: 10, needsKernel: true, needsSpace: true, optional: true, predict: auto(learn.KernelAlone)},
}

// Algorithms names every algorithm, in the order of the results.
func Algorithms() []string {
	var names []string
	for _, a := range algorithms {
		names = append(names, a.name)
	}
	return names
}

// checkAlgorithms offers the nearest spelling of the first name that is unknown.
func checkAlgorithms(names []string) error {
	for _, name := range names {
		if !slices.Contains(Algorithms(), name) {
			return text.Unknown("algorithm", name, Algorithms())
		}
	}
	return nil
}

func chooseAlgorithms(names []string, data *learn.Dataset) ([]algorithm, error) {
	var chosen []algorithm
	for _, a := range algorithms {
		lacking := ""
		if a.needsFeatures && len(data.Features) == 0 {
			lacking = "features"
		} else if a.needsKernel && data.Kernel == nil {
			lacking = "a kernel"
		}
		switch asked := slices.Contains(names, a.name); {
		case asked && lacking != "":
			return nil, fmt.Errorf("%s needs %s", a.name, lacking)
		case asked || len(names) == 0 && lacking == "" && !a.optional:
			chosen = append(chosen, a)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("there are no features and no kernel to learn from")
	}
	return chosen, nil
}

func (r *run) nearestByFeatures(context.Context) ([]float64, error) {
	return r.nearest(svm.SquaredDistances(arrays.Pick(r.coded, r.Test), arrays.Pick(r.coded, r.Train)), slices.Min), nil
}

func (r *run) nearestByKernel(context.Context) ([]float64, error) {
	return r.nearest(r.similarities(r.Test, r.Train), slices.Max), nil
}

// nearest gives each test row the outcome of the first training row that is closest.
func (r *run) nearest(toTraining [][]float64, closest func([]float64) float64) []float64 {
	predicted, outcomes := make([]float64, len(toTraining)), r.task.Plain(r.Train)
	for i, row := range toTraining {
		predicted[i] = outcomes[max(slices.Index(row, closest(row)), 0)]
	}
	return predicted
}

func auto(view learn.View) func(*run, context.Context) ([]float64, error) {
	return func(r *run, ctx context.Context) ([]float64, error) {
		r.fits++
		return r.space.Predict(ctx, r.task, r.splitter, view, learn.Fold{Train: r.Train, Test: r.Test}, uint64(r.key.Name("auto")))
	}
}

func (r *run) autoChoosing(ctx context.Context) ([]float64, error) {
	chosen := *r.Split
	chosen.Train = r.space.Choose(r.Pool, nil, len(r.Train), 1)
	r.Split = &chosen
	return auto(learn.Everything)(r, ctx)
}
