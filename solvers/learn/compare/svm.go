package compare

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/learn/svm"
)

// The grid is the paper's Table S2. C is each power of ten in a range, and so is γ.
const (
	leastCost, costs   = -12, 25
	leastGamma, gammas = -15, 17
)

var epsilons = []float64{1e-5, 1e-4, 1e-3, 0.01, 0.1, 0.25, 0.5, 0.75, 1}

// tubeGroups lists the epsilons that share a path. Narrow tubes cost most, and have nearly the same solutions.
func (r *run) tubeGroups() [][]int {
	if r.classify() {
		return [][]int{{0}}
	}
	return [][]int{{0, 1, 2, 3}, {4}, {5}, {6}, {7}, {8}}
}

// family is a kernel at each of its settings. Only the RBF kernel has more than one.
type family struct {
	settings int
	block    func(training, others []int) [][]float64 // what the settings share
	apply    func(spare, block [][]float64, setting int) [][]float64
}

func plainFamily(block func(training, others []int) [][]float64) family {
	return family{1, block, func(_, block [][]float64, _ int) [][]float64 { return block }}
}

func (r *run) linearSVM(ctx context.Context) ([]float64, error) {
	return r.tuneSVM(ctx, plainFamily(func(training, others []int) [][]float64 {
		return svm.Linear(arrays.Pick(r.coded, training), arrays.Pick(r.coded, others))
	}))
}

func (r *run) kernelSVM(ctx context.Context) ([]float64, error) {
	return r.tuneSVM(ctx, plainFamily(r.similarities))
}

func (r *run) rbfSVM(ctx context.Context) ([]float64, error) {
	return r.tuneSVM(ctx, family{
		settings: gammas,
		block: func(training, others []int) [][]float64 {
			return svm.SquaredDistances(arrays.Pick(r.coded, training), arrays.Pick(r.coded, others))
		},
		apply: func(spare, distances [][]float64, gamma int) [][]float64 {
			return svm.RBF(spare, distances, math.Pow10(leastGamma+gamma))
		},
	})
}

// gridPoint numbers the grid with C varying fastest, then the kernel's setting, then ε.
type gridPoint int

func (f family) point(epsilon, setting, cost int) gridPoint {
	return gridPoint((epsilon*f.settings+setting)*costs + cost)
}

func (f family) parts(point gridPoint) (epsilon, setting, cost int) {
	return int(point) / costs / f.settings, int(point) / costs % f.settings, int(point) % costs
}

// tuneSVM keeps the grid point with the least loss, the first of equals.
func (r *run) tuneSVM(ctx context.Context, kernels family) ([]float64, error) {
	folds := []learn.Fold{{Train: r.Train, Test: r.Validation}}
	if r.EqualLabels {
		folds = r.splitter.Folds(r.Train, 5)
	}
	losses := make([]float64, kernels.point(len(epsilons), 0, 0))
	var model svm.Model
	var best gridPoint
	for f, fold := range folds {
		err := r.searchSVM(ctx, kernels, fold, func(point gridPoint, path *svm.Path) {
			losses[point] += r.loss(fold.Test, path.Watched())
			if f == len(folds)-1 && (point == 0 || losses[point] < losses[best] || losses[point] == losses[best] && point < best) {
				best, model = point, path.Model()
			}
		})
		if err != nil {
			return nil, err
		}
	}
	epsilon, setting, cost := kernels.parts(best)
	if r.EqualLabels {
		path, err := r.newPath(kernels.apply(nil, kernels.block(r.Train, r.Train), setting), r.task.Plain(r.Train))
		if err != nil {
			return nil, err
		}
		for c := range cost + 1 {
			r.fit(path, c, epsilon)
		}
		model = path.Model()
	}
	return model.Predict(kernels.apply(nil, kernels.block(r.Train, r.Test), setting)), nil
}

// searchSVM visits every grid point, with a path that watches the fold's held rows.
func (r *run) searchSVM(ctx context.Context, kernels family, fold learn.Fold, visit func(gridPoint, *svm.Path)) error {
	ownBlock, heldBlock := kernels.block(fold.Train, fold.Train), kernels.block(fold.Train, fold.Test)
	var own, held [][]float64
	outcomes := r.task.Plain(fold.Train)
	for setting := range kernels.settings {
		own, held = kernels.apply(own, ownBlock, setting), kernels.apply(held, heldBlock, setting)
		for _, group := range r.tubeGroups() {
			path, err := r.newPath(own, outcomes)
			if err != nil {
				return err
			}
			path.Watch(held)
			for cost := range costs {
				if err := context.Cause(ctx); err != nil {
					return err
				}
				for _, epsilon := range group {
					r.fit(path, cost, epsilon)
					visit(kernels.point(epsilon, setting, cost), path)
				}
				slices.Reverse(group) // the next cost starts from the tube just fitted
			}
		}
	}
	return nil
}

func (r *run) newPath(kernel [][]float64, outcomes []float64) (*svm.Path, error) {
	return svm.NewPath(kernel, outcomes, svm.Options{Classify: r.classify(), MaxIterations: r.MaxIterations})
}

func (r *run) fit(path *svm.Path, cost, epsilon int) {
	r.fits++
	if !path.Fit(math.Pow10(leastCost+cost), epsilons[epsilon]) {
		r.capped++
	}
}
