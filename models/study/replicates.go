package study

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/simkern/simkern/models"
)

// MaxReplicates is the most runs that one response may be the mean of.
const MaxReplicates = 1_000_000

// replicateBatch is the most runs given to the model at once. It keeps the lanes full.
const replicateBatch = 256

// averaging is a runner that repeats each run under other keys, and gives the mean. Each
// replicate is judged by itself, so the mean of an outcome that is true or false is its chance.
// Of named classes, the commonest counts.
type averaging struct {
	runner     models.Runner
	verdict    Verdict // nil if runs are not judged
	replicates int
	ids        []string

	batch    models.Batch
	results  []models.Result
	mean     mean
	outcomes []models.Outcome // of the last batch; a result's Key is its place here, from 1
}

// mean adds up the replicates of one run, in their order.
type mean struct {
	failure error
	shape   *models.Shape // of an opaque model's responses
	curves  []float64
	number  float64
	remarks models.Remarks
	classes []string
	votes   []int
}

func (a *averaging) Run(ctx context.Context, batch models.Batch, results []models.Result) error {
	a.outcomes = a.outcomes[:0]
	width, total := len(batch.Inputs)/len(results), len(results)*a.replicates
	for first := 0; first < total; first += replicateBatch {
		count := min(replicateBatch, total-first)
		a.batch.Inputs, a.batch.Runs = a.batch.Inputs[:0], a.batch.Runs[:0]
		for k := first; k < first+count; k++ {
			i, replicate := k/a.replicates, k%a.replicates
			run := batch.Runs[i]
			if replicate > 0 { // the first is the run that there would be without replicates
				run.TrialKey = run.Shared().Name("shared replicate").Index(replicate)
				run.Key = run.Key.Name("replicate").Index(replicate)
			}
			a.batch.Inputs, a.batch.Runs = append(a.batch.Inputs, batch.Inputs[i*width:][:width]...), append(a.batch.Runs, run)
		}
		a.results = slices.Grow(a.results[:0], count)[:count]
		if err := a.runner.Run(ctx, a.batch, a.results); err != nil {
			return err
		}
		for k, run := range a.batch.Runs {
			if err := a.add(&a.results[k]); err != nil {
				return fmt.Errorf("%w (%s)", err, models.RunName(a.ids[run.Row], run.Trial))
			}
			if done := first + k + 1; done%a.replicates == 0 {
				a.finish(&results[done/a.replicates-1])
			}
		}
	}
	return nil
}

func (a *averaging) add(result *models.Result) (err error) {
	m := &a.mean
	if m.failure == nil {
		m.failure = result.Failure
	}
	if m.failure != nil {
		return nil
	}
	curves, outcome := result.Curves, models.Outcome{}
	if own := result.Response; own != nil {
		if m.shape == nil {
			m.shape = &own.Shape
		}
		curves, outcome, err = own.Curves, own.Outcome, m.shape.Admit(own.Shape)
	} else if a.verdict != nil {
		outcome, err = a.verdict(result)
	}
	if failure, ok := errors.AsType[models.Failure](err); ok {
		m.failure = failure
		return nil
	}
	if err != nil {
		return err
	}
	if m.curves == nil {
		m.curves = make([]float64, len(curves))
	}
	for i, value := range curves {
		m.curves[i] += value
	}
	m.number += outcome.Number
	m.remarks |= result.Remarks
	class := slices.Index(m.classes, outcome.Text)
	if class < 0 {
		class, m.classes, m.votes = len(m.classes), append(m.classes, outcome.Text), append(m.votes, 0)
	}
	m.votes[class]++
	return nil
}

func (a *averaging) finish(result *models.Result) {
	m := a.mean
	a.mean = mean{}
	if m.failure != nil {
		*result = models.Result{Failure: m.failure}
		return
	}
	for i := range m.curves {
		m.curves[i] /= float64(a.replicates)
	}
	commonest := slices.Index(m.votes, slices.Max(m.votes))
	outcome := models.Outcome{Text: m.classes[commonest]}
	if outcome.Text == "" {
		outcome.Number = m.number / float64(m.votes[commonest])
	}
	a.outcomes = append(a.outcomes, outcome)
	*result = models.Result{Curves: m.curves, Remarks: m.remarks, Key: uint64(len(a.outcomes))}
	if m.shape != nil {
		result.Response = &models.Response{Shape: *m.shape, Outcome: outcome, Curves: m.curves}
	}
}

// meanOutcome is the verdict on a result of the last batch.
func (a *averaging) meanOutcome(result *models.Result) (models.Outcome, error) {
	return a.outcomes[result.Key-1], nil
}

func (a *averaging) Close() error {
	if closer, ok := a.runner.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
