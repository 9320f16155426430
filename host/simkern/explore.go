package simkern

import (
	"context"
	"time"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/internal/capacity"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/learn"
)

// Exploration is a study in memory. Once it is simulated, it is safe for concurrent use.
type Exploration struct {
	Source *Source
	// Samples is nil until they are read or drawn, and the rest until they are simulated.
	Samples *intake.Samples
	Summary *Summary
	Dataset *learn.Dataset
	Survey  *study.Survey
	Runs    *study.Runs

	job *job
}

// Explore is [Simulate] with no run folder: it gives the same kernel, and writes nothing.
func Explore(ctx context.Context, request SimulateRequest, observer Observer) (*Exploration, error) {
	e, err := NewExploration(request, observer)
	if err != nil {
		return nil, err
	}
	return e, e.Simulate(ctx)
}

// NewExploration is the first half of [Explore]: it only loads the study.
func NewExploration(request SimulateRequest, observer Observer) (*Exploration, error) {
	if err := checkData(request.Data); err != nil {
		return nil, err
	}
	request.Stages = Both
	source, err := request.load()
	if err != nil {
		return nil, err
	}
	j, err := request.jobOf(source, observer)
	if err != nil {
		return nil, err
	}
	j.Data, j.folder = source.withOwnData(request.Data), &runfolder.Folder{}
	return &Exploration{Source: source, job: j}, nil
}

// Simulate is the second half of [Explore].
func (e *Exploration) Simulate(ctx context.Context) error {
	j, started := e.job, time.Now()
	err := j.prepare(ctx)
	e.Samples = j.samples
	if err != nil {
		return err
	}
	ran, err := j.simulateInMemory(ctx)
	if err != nil {
		return err
	}
	e.Survey, e.Runs = ran.Survey, ran.Runs
	if e.Summary, err = j.describe(ran.Survey, started); err != nil {
		return err
	}
	if e.Dataset, _, err = j.samples.Dataset(j.labels, j.source.Learning); err != nil {
		return err
	}
	return addSimulation(e.Dataset, ran)
}

func (j *job) simulateInMemory(ctx context.Context) (*study.Result, error) {
	cost := study.CostOf(j.samples.Len(), j.Trials, j.sim1.Shape())
	if err := capacity.Check(study.Cost{Memory: cost.Memory + cost.Responses + cost.Kernel}, ""); err != nil {
		return nil, err
	}
	for _, s := range j.stages() {
		s.runs = s.Runs(&study.Memory{})
	}
	if j.sim0 != nil {
		if err := j.label(ctx); err != nil {
			return nil, err
		}
	}
	surveyed, err := j.sim1.RunTrials(ctx, j.sim1.runs, j.trials())
	if err != nil {
		return nil, err
	}
	kernel, err := surveyed.Kernel(ctx, surveyed.Survey)
	return &study.Result{Table: &j.samples.Table, Simulation: j.sim1.Simulation, Runs: j.sim1.runs, Survey: surveyed.Survey, Kernel: kernel}, err
}

// Knobs lists the model's inputs that no column sets, once the study is simulated.
func (e *Exploration) Knobs() []models.Input { return e.job.sim1.Knobs() }

// Learn assesses the learner as [Run] does. Where the outcomes are too few or too alike, the
// error is [learn.ErrUnlearnable].
func (e *Exploration) Learn(ctx context.Context, observer Observer) (*learn.Assessment, error) {
	_, assessment, err := fit(ctx, e.Dataset, e.Summary.Seed, e.job.Workers, observer)
	return assessment, err
}
