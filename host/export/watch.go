package export

import (
	"context"

	"github.com/simkern/simkern/host/runfolder/blocks"
	"github.com/simkern/simkern/models/study"
)

// Matrix is a kernel whose writing shows its progress, and can be stopped.
type Matrix struct {
	*blocks.Kernel
	ctx      context.Context
	observer study.Observer
}

// Watch readies a kernel to be written.
func Watch(ctx context.Context, kernel *blocks.Kernel, observer study.Observer) Matrix {
	return Matrix{kernel, ctx, observer}
}

// EachRow is [blocks.Kernel.EachRow].
func (m Matrix) EachRow(use func(row int, values []float64) error) error {
	advance, finish := m.observer.Begin("export", m.Size())
	defer finish()
	return m.Kernel.EachRow(func(row int, values []float64) error {
		if err := context.Cause(m.ctx); err != nil {
			return err
		}
		defer advance(1)
		return use(row, values)
	})
}

type eachTrial func(use func(trial int, responses *study.Responses) error) error

func watchTrials(ctx context.Context, runs *study.Runs, trials []int, observer study.Observer) eachTrial {
	return func(use func(int, *study.Responses) error) error {
		advance, finish := observer.Begin("export", len(trials))
		defer finish()
		for _, trial := range trials {
			if err := context.Cause(ctx); err != nil {
				return err
			}
			responses, err := runs.Read(trial)
			if err != nil {
				return err
			}
			if err := use(trial, responses); err != nil {
				return err
			}
			advance(1)
		}
		return nil
	}
}
