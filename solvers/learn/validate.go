package learn

import (
	"context"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/random"
)

const (
	leastCurve    = 8   // training rows
	mostCurveTest = 300 // rows
)

// heldOut is a fold, with each view's answers for the rows whose outcomes it never saw.
type heldOut struct {
	Fold
	estimates [views][]estimate
}

// validation is repeated cross-validation, with some smaller fits for a learning curve.
type validation struct {
	space    *Space
	task     Task
	splitter Splitter
	rows     []int // that have an outcome
	groups   int

	repeats [][]*heldOut
	curve   [][]*heldOut // by rising size
}

// plan spends less on larger sets, whose scores are steadier.
func plan(rows int) (parts, repeats, curveFits int) {
	switch {
	case rows <= 50:
		return 10, 2, 5
	case rows <= 150:
		return 5, 2, 4
	}
	return 5, 1, 3
}

func newValidation(space *Space, task Task, splitter Splitter, rows []int, seed uint64) *validation {
	v := &validation{space: space, task: task, splitter: splitter, rows: rows, groups: len(splitter.Groups(rows))}
	parts, repeats, curveFits := plan(len(rows))
	if splitter.strata != nil { // a fold of one row would leave its own class short, and score below guessing
		parts = min(parts, max(len(rows)/2, 2))
	}
	order := newRandom(seed, 1)
	for range repeats {
		var folds []*heldOut
		for _, fold := range splitter.Folds(shuffled(rows, order), parts) {
			folds = append(folds, &heldOut{Fold: fold})
		}
		v.repeats = append(v.repeats, folds)
	}
	for size := len(v.repeats[0][0].Train) / 3; size >= leastCurve; size /= 3 {
		var folds []*heldOut
		for fit := range curveFits {
			train, rest := splitter.Take(rows, float64(size)/float64(len(rows)), random.Key(seed).Index(size).Index(fit))
			if len(rest) > 0 {
				folds = append(folds, &heldOut{Fold: Fold{arrays.Head(train, size), arrays.Head(shuffled(rest, order), mostCurveTest)}})
			}
		}
		if folds != nil {
			v.curve = slices.Insert(v.curve, 0, folds)
		}
	}
	return v
}

// jobs returns the fits, which may run at once. The kernel alone gets the first repeat only, as nothing rests on it.
func (v *validation) jobs(seed uint64) (jobs []job) {
	for number, folds := range slices.Concat(v.repeats, v.curve) {
		for view := range views {
			if view == KernelAlone && (number > 0 || v.space.data.Kernel == nil) {
				continue
			}
			for part, f := range folds {
				jobs = append(jobs, job{len(f.Train), func(ctx context.Context) error {
					e, err := v.space.fit(ctx, v.task, v.splitter, view, f.Train, uint64(random.Key(seed).Index(number).Index(part)))
					if err == nil {
						f.estimates[view] = e.predict(&v.space.table, f.Test)
					}
					return err
				}})
			}
		}
	}
	return jobs
}

// answers gives a fold's estimates from one learner.
type answers func(f *heldOut) []estimate

func (view View) answers(f *heldOut) []estimate { return f.estimates[view] }

func (v *validation) guesses(f *heldOut) []estimate {
	return slices.Repeat([]estimate{v.task.guess(f.Train)}, len(f.Test))
}

// pooled returns the estimates of some folds, with their rows.
func pooled(folds []*heldOut, of answers) (rows []int, estimates []estimate) {
	for _, f := range folds {
		rows, estimates = append(rows, f.Test...), append(estimates, of(f)...)
	}
	return rows, estimates
}

// score is the mean, over some repeats, of the score of all their rows.
func (v *validation) score(repeats [][]*heldOut, of answers) (mean float64) {
	for _, folds := range repeats {
		rows, estimates := pooled(folds, of)
		mean += v.task.Score(rows, valuesOf(v.task, estimates)) / float64(len(repeats))
	}
	return mean
}

func (v *validation) calibrate(view View) calibration {
	rows, estimates := pooled(slices.Concat(v.repeats...), view.answers)
	return v.task.calibrate(rows, estimates, v.groups)
}
