package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/kernel"
)

// Kernel is a whole kernel in memory.
type Kernel struct {
	sums   *kernel.Sums
	counts *kernel.Counts
}

// Size is the number of samples.
func (k Kernel) Size() int { return k.sums.End }

// At returns the similarity of two samples. It is NaN if they share no trial.
func (k Kernel) At(i, j int) float64 {
	return kernel.Mean(k.sums.Row(max(i, j))[min(i, j)], k.counts.Shared(i, j))
}

// Kernel sums the survey's trials.
func (c *Comparer) Kernel(ctx context.Context, survey *Survey) (Kernel, error) {
	k := Kernel{kernel.NewSums(kernel.Triangle(len(survey.Keys)), len(survey.Trials)), survey.Counts()}
	return k, c.addInOneStep(ctx, k.sums, survey.Trials, c.observer)
}

func (c *Comparer) addInOneStep(ctx context.Context, sums *kernel.Sums, trials []int, observer Observer) error {
	if err := c.compile(trials); err != nil {
		return err
	}
	advance, finish := observer.Begin("kernel", sums.Len()*len(trials))
	defer finish()
	sums.Advance = advance
	return c.Add(ctx, sums, trials)
}

// RunningKernels gives use the kernel as it stood after each of the first count trials.
func (c *Comparer) RunningKernels(ctx context.Context, survey *Survey, count int, use func(trial int, at func(i, j int) float64) error) error {
	const mostSamples = 8000 // which keeps the sums within one band's memory
	if len(survey.Keys) > mostSamples {
		return fmt.Errorf("the matrix after each trial is written for at most %d samples, and the run has %d", mostSamples, len(survey.Keys))
	}
	sums, soFar := kernel.NewSums(kernel.Triangle(len(survey.Keys)), len(survey.Trials)), *survey
	for trial := 1; trial <= count; trial++ {
		position, used := slices.BinarySearch(survey.Trials, trial)
		if used {
			if err := c.Add(ctx, sums, []int{trial}); err != nil {
				return err
			}
			position++
		}
		soFar.Trials = survey.Trials[:position]
		if err := use(trial, Kernel{sums, soFar.Counts()}.At); err != nil {
			return err
		}
	}
	return nil
}

// Between compares new rows with the known ones, as those were surveyed. The store of fresh has
// the runs of both. It returns the similarities of each new row, which are NaN where two share no trial.
func Between(ctx context.Context, fresh, known *Runs, surveyed *Survey, similarity Similarity, settings Settings) ([][]float64, error) {
	trials := surveyed.Trials
	similarity.Examples = surveyed.Examples
	both := NewRuns(fresh.Store, slices.Concat(known.IDs, fresh.IDs), slices.Concat(known.Keys, fresh.Keys))
	c, err := NewComparer(both, similarity, Settings{Workers: settings.Workers, Observer: Observer{Progress: settings.Observer.Progress}})
	if err != nil {
		return nil, err
	}
	survey, err := c.survey(ctx, trials, false, &warningSigns{})
	if err != nil {
		return nil, err
	}
	first := len(known.Keys)
	failures := slices.DeleteFunc(slices.Clone(survey.Failures), func(failure models.Failure) bool { return failure.Row < first })
	if len(failures) > 0 {
		settings.Observer.Note(fmt.Sprintf("%d runs of the new rows failed, and are left out; %s", len(failures), Describe(failures[0], both.IDs)))
	}
	sums := kernel.NewSums(kernel.Region{First: first, End: len(both.Keys), Columns: first}, len(trials))
	if err := c.addInOneStep(ctx, sums, trials, settings.Observer); err != nil {
		return nil, err
	}
	counts, rows := survey.Counts(), make([][]float64, len(fresh.Keys))
	for i := range rows {
		rows[i] = make([]float64, first)
		counts.Means(rows[i], first+i, sums.Row(first+i))
	}
	return rows, nil
}
