package simkern

import (
	"context"
	"fmt"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
)

// FitRequest asks for a study that is made of Go values to be run and learned from, in memory.
type FitRequest struct {
	Study *study.Study
	// Table has the samples, and each of its columns is a feature. Outcomes has NaN where there
	// is none. If there is no table, the study's SIM0 makes both.
	Table    *frame.Table
	Outcomes frame.Column
	Seed     int
	Workers  int
}

// Fitted is a study that was run and learned from in memory.
type Fitted struct {
	Scores *Scores

	simulated *study.Result
	samples   *intake.Samples
	known     *learn.Dataset
	model     *learn.Model
	workers   int
	observer  Observer
}

// Fit is [Run] with no script, folder or report.
func Fit(ctx context.Context, request FitRequest, observer Observer) (*Fitted, error) {
	if request.Table != nil && len(request.Outcomes.Values) != request.Table.Len() {
		return nil, badRequest("there are %d samples and %d outcomes", request.Table.Len(), len(request.Outcomes.Values))
	}
	simulated, err := request.Study.Run(ctx, request.Table, study.Settings{Seed: uint64(request.Seed), Workers: request.Workers, Observer: observer})
	if err != nil {
		return nil, err
	}
	if request.Table == nil {
		request.Outcomes = simulated.Outcomes
	}
	f := &Fitted{simulated: simulated, workers: request.Workers, observer: observer}
	if err := f.gatherDataset(request.Outcomes); err != nil {
		return nil, err
	}
	model, assessment, err := fit(ctx, f.known, request.Seed, request.Workers, observer)
	if err != nil {
		return nil, err
	}
	f.model, f.Scores = model, &assessment.Summary
	return f, nil
}

func (f *Fitted) gatherDataset(outcomes frame.Column) error {
	ran := f.simulated
	f.samples = &intake.Samples{Table: *ran.Table, Features: ran.Table.Names(), Read: ran.Simulation.Reads()}
	known, _, err := f.samples.Dataset(intake.NewLabels(outcomes), scripting.Learning{})
	if err != nil {
		return err
	}
	f.known = known
	return addSimulation(known, ran)
}

// addSimulation gives a dataset the kernel, the responses, the draws, and the columns that the model reads.
func addSimulation(known *learn.Dataset, ran *study.Result) error {
	trials := ran.Survey.Trials
	draws, err := ran.Simulation.Draws(arrays.Head(trials, runfolder.MostDraws))
	if err != nil {
		return err
	}
	known.Kernel, known.Responses, known.Draws = ran.Kernel, ran.Runs.ForLearning(trials), draws.Columns
	index := frame.NewIndex(ran.Table.Names())
	for _, name := range ran.Simulation.Reads() {
		if at, ok := index.Find(name); ok {
			known.Read = append(known.Read, ran.Table.Columns[at])
		}
	}
	return nil
}

// Predict simulates new rows under the same trials, and predicts their outcomes.
func (f *Fitted) Predict(ctx context.Context, rows *frame.Table) (*Predictions, error) {
	for _, name := range featureNames(f.known) {
		if _, err := rows.Column(name); err != nil {
			return nil, fmt.Errorf("the new rows need each feature: %w", err)
		}
	}
	features, err := f.samples.Shape(rows, featureNames(f.known), scripting.Learning{})
	if err != nil {
		return nil, err
	}
	runs, between, err := f.simulated.Compare(ctx, rows)
	if err != nil {
		return nil, err
	}
	predicted, err := f.model.Predict(ctx, learn.NewRows{
		IDs: rows.IDs, Features: features, Responses: runs.ForLearning(f.simulated.Survey.Trials),
		Similarity: func(row, known int) float64 { return between[row][known] },
	}, f.workers)
	if err != nil {
		return nil, err
	}
	results := &Predictions{}
	results.addAll(f.known, rows.IDs, predicted)
	results.markUnusual(f.samples, f.known, rows)
	results.remark(f.observer)
	return results, nil
}
