package learn

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/learn/portable"
)

// Assessment is a summary with what a report shows.
type Assessment struct {
	Summary
	Seed uint64 `json:"seed"`
	// Curve is the learning curve, by rising size. The last step is the cross-validation itself.
	Curve []Step `json:"curve"`
	// Predicted has a class's index or a value for each row of Outcomes.Labelled, from the first repeat.
	Predicted []float64 `json:"predicted"`
	// For classes, Again is Predicted for each later repeat, and Loss has each row's mean Brier score.
	Again    [][]float64 `json:"again,omitempty"`
	Loss     []float64   `json:"loss,omitempty"`
	Features []Feature   `json:"features"` // in the dataset's order
	Signals  []Signal    `json:"signals"`
	Trials   TrialsFit   `json:"trials"`
	Map      Map         `json:"map"`
}

// Step is the scores of several fits, each to about Size rows. R² is relative to the variance of all outcomes.
type Step struct {
	Size          int       `json:"size"`
	WithKernel    []float64 `json:"withKernel"`
	WithoutKernel []float64 `json:"withoutKernel"`
	Guessing      []float64 `json:"guessing"`
}

// assess fills in what the folds say.
func (v *validation) assess(a *Assessment) {
	measure := v.task.Measure()
	a.Measure, a.Error = measure.Name, measure.Loss
	a.Rows, a.Groups, a.Folds, a.Repeats = len(v.rows), v.groups, len(v.repeats[0]), len(v.repeats)
	a.Score, a.WithoutKernel, a.Guessing = v.score(v.repeats, Everything.answers), v.score(v.repeats, FeaturesAlone.answers), v.score(v.repeats, v.guesses)
	if v.space.data.Kernel != nil {
		a.KernelAlone = new(v.score(v.repeats[:1], KernelAlone.answers))
	}
	if own := v.task.modelAlone(v.space, v.rows); own != nil {
		a.ModelAlone = new(v.task.Score(v.rows, own))
	}
	a.Gain, a.OverGuessing = v.gain(FeaturesAlone.answers), v.gain(v.guesses)
	for _, folds := range append(slices.Clone(v.curve), slices.Concat(v.repeats...)) {
		a.Curve = append(a.Curve, v.step(folds))
	}
	v.task.remark(&a.Summary, v)
	v.notePredictions(a)
}

func (v *validation) notePredictions(a *Assessment) {
	predicted, loss := make([][]float64, len(v.repeats)), make([]float64, len(v.rows))
	for repeat, folds := range v.repeats {
		predicted[repeat] = make([]float64, len(v.rows))
		rows, estimates := pooled(folds, Everything.answers)
		for i, row := range rows {
			position, _ := slices.BinarySearch(v.rows, row)
			predicted[repeat][position] = v.task.value(estimates[i])
			loss[position] += v.task.loss(row, estimates[i]) / float64(len(v.repeats))
		}
	}
	a.Predicted = predicted[0]
	if a.Task == Classify {
		a.Again, a.Loss = predicted[1:], loss
	}
}

func (v *validation) step(folds []*heldOut) Step {
	s := Step{Size: len(folds[0].Train)}
	for _, f := range folds {
		alone := [][]*heldOut{{f}}
		s.WithKernel = append(s.WithKernel, v.score(alone, Everything.answers))
		s.WithoutKernel = append(s.WithoutKernel, v.score(alone, FeaturesAlone.answers))
		s.Guessing = append(s.Guessing, v.score(alone, v.guesses))
	}
	return s
}

// gain is the share by which auto cuts another learner's loss, with the corrected resampled t interval (Nadeau
// and Bengio 2003; Bouckaert and Frank 2004). Folds share training rows, so more repeats cannot shrink it to nothing.
func (v *validation) gain(other answers) Interval {
	var gains, theirs, sizes []float64
	for _, f := range slices.Concat(v.repeats...) {
		mean := func(estimates []estimate) (loss float64) {
			for i, row := range f.Test {
				loss += v.task.loss(row, estimates[i]) / float64(len(f.Test))
			}
			return loss
		}
		loss := mean(other(f))
		gains, theirs, sizes = append(gains, loss-mean(f.estimates[Everything])), append(theirs, loss), append(sizes, float64(len(f.Test)))
	}
	count := float64(len(gains))
	standardError := math.Sqrt(portable.Variance(gains) * count / (count - 1) * (1/count + 1/float64(len(v.repeats[0])-1)))
	margin := float64(standardError * portable.StudentQuantile(0.975, min(len(gains), v.groups)-1))
	gain, whole := portable.Dot(gains, normalise(sizes)), max(portable.Dot(theirs, sizes), 1e-9)
	return Interval{gain / whole, (gain - margin) / whole, min((gain+margin)/whole, 1)}
}
