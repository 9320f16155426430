package study

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/simkern/simkern/host/store"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/stage"
	"github.com/simkern/simkern/solvers/kernel"
	"github.com/simkern/simkern/solvers/parallel"
)

// Findings are what a few runs show of a job.
type Findings struct {
	Samples  int             `json:"samples"`
	Trials   int             `json:"trials"`
	Features []string        `json:"features"`
	Shape    scripting.Shape `json:"response"`
	// Tried counts the runs made, and Failures describes those that failed.
	Tried    int      `json:"tried"`
	Failures []string `json:"failures"`
	// Functions has each script's function that runs often.
	Functions  []stage.Function `json:"functions"`
	Similarity string           `json:"similarity"`
	Lowest     float64          `json:"lowest"` // of the similarities seen
	Highest    float64          `json:"highest"`
	// Seconds estimates the simulations and the kernel, on the job's workers.
	Seconds float64 `json:"seconds"`
	Cost
}

// Check validates a job on a few of its samples and trials. It leaves the job's folder alone.
func (j Job) Check(ctx context.Context) (found *Findings, err error) {
	scratch, err := os.MkdirTemp("", "simkern-check")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	r := &run{Job: j, folder: &Folder{Dir: scratch}}
	r.Stages = Sim1
	if err := r.prepare(); err != nil {
		return nil, err
	}
	features, _ := r.samples.learnerFeatures(r.Source.Learning) // prepare has tried it
	found = &Findings{Samples: r.samples.len(), Trials: r.Trials, Failures: []string{}, Functions: []stage.Function{}}
	for _, feature := range features {
		found.Features = append(found.Features, feature.Name)
	}
	trials := Shard{}.trials(min(r.Trials, 3))
	for _, s := range r.simulators() {
		if err := s.narrow(r.folder.stored(s.stage.Name)); err != nil {
			return nil, err
		}
		found.Functions = append(found.Functions, s.simulation.Functions()...)
	}
	if r.sim0 != nil {
		started := time.Now()
		made, err := r.sim0.label(ctx)
		if err != nil {
			return nil, err
		}
		found.add(r.sim0, made.Tally, time.Since(started), 1)
	}
	if err := found.tryTrials(ctx, r, trials); err != nil {
		return nil, err
	}
	found.Seconds /= float64(parallel.Workers(j.Workers))
	return found, nil
}

// narrow leaves a simulator one worker, and as many samples as it can run at once.
func (s *simulator) narrow(folder string) (err error) {
	count := min(len(s.ids), 128)
	if s.stage.Model.External != nil {
		count = min(count, 3)
	}
	s.ids, s.rows, s.workers, s.kernelFollows = s.ids[:count], store.IndexRows(s.rows.Keys[:count]), 1, false
	s.responses, err = store.OpenResponses(folder)
	return err
}

func (f *Findings) add(s *simulator, tally Tally, took time.Duration, trials int) {
	f.Tried += s.simulated
	f.Seconds += took.Seconds() / float64(s.simulated) * float64(f.Samples) * float64(trials)
	for _, failure := range tally.Failures {
		f.Failures = append(f.Failures, describe(failure, s.ids))
	}
}

func (f *Findings) tryTrials(ctx context.Context, r *run, trials []int) error {
	s, started := r.sim1, time.Now()
	if err := s.simulate(ctx, trials); err != nil {
		return err
	}
	took := time.Since(started)
	if s.responses.AllFailed() {
		return s.allFailed(1)
	}
	compared, err := newComparer(s, r.similarity())
	if err != nil {
		return err
	}
	survey, err := compared.survey(ctx, trials, false)
	if err != nil {
		return err
	}
	f.add(s, survey.Tally, took, f.Trials)
	f.Shape, f.Similarity, f.Cost = survey.Shape, survey.Similarity, costOf(f.Samples, f.Trials, survey.Shape)
	f.Functions = append(f.Functions, compared.measure.Functions()...)
	sums := kernel.NewSums(kernel.Triangle(len(s.ids)), f.Trials)
	started = time.Now()
	if err := compared.add(ctx, sums, trials); err != nil {
		return err
	}
	pairs := float64(f.Samples) * float64(f.Samples+1) / 2 * float64(f.Trials)
	if survey.Shape.Values() > 0 || compared.measure.Interpreted() { // classes are compared many at once
		f.Seconds += time.Since(started).Seconds() / float64(len(sums.Values)*len(trials)) * pairs
	}
	f.noteRange(sums, survey.counts())
	if len(survey.Uninformative) == len(trials) && len(s.ids) > 1 {
		r.Console.notify(fmt.Sprintf("all %d samples responded alike in each of the %d trials tried", len(s.ids), len(trials)))
	}
	return f.check(r.Out)
}

func (f *Findings) noteRange(sums *kernel.Sums, counts *kernel.Counts) {
	seen := false
	for i := range sums.End {
		for j, sum := range sums.Row(i) {
			if shared := counts.Shared(i, j); shared > 0 {
				z := kernel.Mean(sum, shared)
				if !seen {
					f.Lowest, f.Highest, seen = z, z, true
				}
				f.Lowest, f.Highest = min(f.Lowest, z), max(f.Highest, z)
			}
		}
	}
}
