package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/simkern/simkern/host/store"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/kernel"
)

// maxRunningSamples keeps a running kernel within one band's memory.
const maxRunningSamples = 8000

// RunningKernels gives use the kernel as it stood after each trial. An entry is NaN while
// its pair shares no trial.
func (f *Folder) RunningKernels(ctx context.Context, host scripting.Host, workers int, use func(trial int, at func(i, j int) float64) error) error {
	survey, err := f.Survey()
	if err != nil {
		return err
	}
	table, err := f.Table()
	if err != nil {
		return err
	}
	if len(table.IDs) > maxRunningSamples {
		return fmt.Errorf("the matrix after each trial is written for at most %d samples, and the run has %d", maxRunningSamples, len(table.IDs))
	}
	_, similarity, err := f.storedStudy(host)
	if err != nil {
		return err
	}
	s := &simulator{ids: table.IDs, rows: store.IndexRows(survey.Keys), workers: workers}
	if s.responses, err = store.OpenResponses(f.stored(f.manifest.Trials.Responses)); err != nil {
		return err
	}
	compared, err := newComparer(s, similarity)
	if err != nil {
		return err
	}
	sums, soFar := kernel.NewSums(kernel.Triangle(len(table.IDs)), len(survey.Trials)), *survey
	for trial := 1; trial <= f.manifest.Trials.Count; trial++ {
		position, used := slices.BinarySearch(survey.Trials, trial)
		if used {
			if err := compared.add(ctx, sums, []int{trial}); err != nil {
				return err
			}
			position++
		}
		soFar.Trials = survey.Trials[:position]
		counts := soFar.counts()
		if err := use(trial, func(i, j int) float64 { return kernel.Mean(sums.Row(max(i, j))[min(i, j)], counts.Shared(i, j)) }); err != nil {
			return err
		}
	}
	return nil
}
