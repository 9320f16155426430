package study

import (
	"context"
	"errors"

	"github.com/simkern/simkern/solvers/frame"
)

// Result is a study that was run in memory.
type Result struct {
	Table *frame.Table
	// Outcomes are those of SIM0, if it drew the table.
	Outcomes frame.Column
	// Simulation is SIM1, and Runs are its runs.
	Simulation *Simulation
	Runs       *Runs
	Survey     *Survey
	Kernel     Kernel

	study    *Study
	settings Settings
}

// Run builds the kernel of a table in memory. If the table is nil, SIM0 draws and labels one.
func (study *Study) Run(ctx context.Context, table *frame.Table, settings Settings) (*Result, error) {
	settings.Curves = study.Similarity.ReadsCurves
	r := &Result{Table: table, study: study, settings: settings}
	if table == nil {
		if err := r.runSim0(ctx); err != nil {
			return nil, err
		}
	}
	simulation, err := study.Compile(study.Sim1, r.Table, settings)
	if err != nil {
		return nil, err
	}
	if err := simulation.CheckNames(); err != nil {
		return nil, err
	}
	r.Simulation, r.Runs = simulation, simulation.Runs(&Memory{})
	trials := study.OwnTrials()
	trials.Drawn = table == nil
	surveyed, err := simulation.RunTrials(ctx, r.Runs, trials)
	if err != nil {
		return nil, err
	}
	r.Survey = surveyed.Survey
	r.Kernel, err = surveyed.Kernel(ctx, r.Survey)
	return r, err
}

func (r *Result) runSim0(ctx context.Context) (err error) {
	if r.study.Sim0 == nil {
		return errors.New("the study has no sim0, so it needs a table")
	}
	if r.Table, err = r.study.DrawSamples(r.settings.Seed, r.study.Samples); err != nil {
		return err
	}
	simulation, err := r.study.Compile(r.study.Sim0, r.Table, r.settings)
	if err != nil {
		return err
	}
	r.Outcomes, _, err = simulation.Label(ctx, simulation.Runs(&Memory{}))
	return err
}

// Compare simulates new rows under the same trials. It returns their runs, and the
// similarity of each to every known sample.
func (r *Result) Compare(ctx context.Context, table *frame.Table) (*Runs, [][]float64, error) {
	simulation, err := r.study.Compile(r.study.Sim1, table, r.settings)
	if err != nil {
		return nil, nil, err
	}
	fresh := simulation.Runs(&Memory{Base: r.Runs.Store})
	if err := simulation.Fill(ctx, fresh, r.Survey.Trials); err != nil {
		return nil, nil, err
	}
	similarities, err := Between(ctx, fresh, r.Runs, r.Survey, r.study.Similarity, r.settings)
	return fresh, similarities, err
}
