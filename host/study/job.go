package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/simkern/simkern/host/store"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/stage"
)

// Stages says how much of a study to run.
type Stages int

const (
	// Both makes or reads labelled samples, and builds their kernel.
	Both Stages = iota
	// Sim0 simulates the samples' outcomes.
	Sim0
	// Sim1 builds the kernel, by default for the samples already in the folder.
	Sim1
	// beforeShards is Sim1 short of the trials: it checks them, and stores the samples for shards to take.
	beforeShards
)

// Job is one command's work on a run folder. Zero values take the study's own.
type Job struct {
	Source    *Source
	Stages    Stages
	Out       string
	Overwrite bool

	Seed            int
	Samples, Trials int
	Data            Data
	Accuracy        models.Accuracy

	Similarity        *scripting.Similarity
	DropUninformative bool
	Shard             Shard
	// UntilSE adds trials until the kernel's standard error is this small.
	UntilSE float64

	Workers int
	Console Console
}

// run is a job under way.
type run struct {
	Job
	folder     *Folder
	samples    *samples
	labels     *labels // nil until SIM0 has made them
	sim0, sim1 *simulator
	claims     map[string]claim
	// otherKernels are folders of bands that the kernel may start from.
	otherKernels []string
}

// Run does the job, and returns the folder, still locked, with the number of runs that
// were simulated and not found stored. If it fails, the folder's results are as before.
func (j Job) Run(ctx context.Context) (folder *Folder, simulated int, err error) {
	r, err := j.run(ctx)
	if err != nil {
		return nil, 0, err
	}
	for _, s := range r.simulators() {
		simulated += s.simulated
	}
	return r.folder, simulated, nil
}

// PrepareShards stores the samples in the job's folder, for shards to take as their data.
// It returns that folder, still locked, and a test of whether a folder holds a given shard
// of this very job, finished.
func (j Job) PrepareShards(ctx context.Context) (folder *Folder, finished func(dir string, shard Shard) bool, err error) {
	j.Stages = beforeShards
	r, err := j.run(ctx)
	if err != nil {
		return nil, nil, err
	}
	return r.folder, func(dir string, shard Shard) bool {
		wanted := r.record()
		wanted.Shard = shard
		other, err := Open(dir)
		return err == nil && other.manifest.Trials != nil && wanted.differenceFrom(other.manifest.Trials) == "" &&
			other.manifest.Trials.Shard.Index == shard.Index && other.manifest.Samples.Outcomes == r.folder.manifest.Samples.Outcomes
	}, nil
}

func (j Job) run(ctx context.Context) (r *run, err error) {
	r = &run{Job: j}
	if r.folder, err = lockOrPlan(j.Out); err != nil {
		return nil, err
	}
	r.folder.Console = j.Console
	if err = r.prepare(); err == nil {
		err = r.claimAndRun(ctx, func() error { return nil })
	}
	if err != nil {
		return nil, errors.Join(err, r.folder.Close())
	}
	return r, nil
}

func (r *run) simulators() (all []*simulator) {
	for _, s := range []*simulator{r.sim0, r.sim1} {
		if s != nil {
			all = append(all, s)
		}
	}
	return all
}

func (r *run) similarity() scripting.Similarity {
	return *cmp.Or(r.Similarity, &r.Source.Similarity)
}

func (r *run) settings() stage.Settings {
	return stage.Settings{Seed: uint64(r.Seed), Accuracy: r.Accuracy, Curves: r.similarity().ReadsCurves}
}

// prepare finds all that can be wrong before the folder is touched.
func (r *run) prepare() error {
	if r.Trials = cmp.Or(r.Trials, r.Source.Trials); r.Trials > scripting.MaxTrials || r.Samples > scripting.MaxSamples {
		return fmt.Errorf("the limits are %d samples and %d trials", scripting.MaxSamples, scripting.MaxTrials)
	}
	if r.Shard.Count > r.Trials {
		return fmt.Errorf("shards divide the trials, so %d trials cannot make %d shards", r.Trials, r.Shard.Count)
	}
	if err := r.chooseSamples(); err != nil {
		return err
	}
	return r.compile()
}

func (r *run) compile() (err error) {
	if _, err := r.samples.learnerFeatures(r.Source.Learning); err != nil {
		return err
	}
	if r.labels == nil {
		if r.sim0, err = compile(r.Source, r.Source.Sim0, &r.samples.Table, r.settings(), r.Workers, r.Console); err != nil {
			return err
		}
	}
	r.noteOtherSim0()
	if r.Stages != Sim0 {
		if r.sim1, err = compile(r.Source, r.Source.Sim1, &r.samples.Table, r.settings(), r.Workers, r.Console); err != nil {
			return err
		}
		r.sim1.kernelFollows = true
		if r.folder.manifest.Claims[r.Source.Sim1.Name].Identity != r.claimOf(r.sim1).Identity {
			return costOf(r.samples.len(), len(r.Shard.trials(r.Trials)), r.sim1.simulation.Shape()).check(r.Out)
		}
	}
	return nil
}

// claimAndRun runs the stages. gather may first bring stored runs into the claimed folders.
func (r *run) claimAndRun(ctx context.Context, gather func() error) (err error) {
	if err := r.claim(); err != nil {
		return err
	}
	if err = gather(); err == nil {
		err = r.runStages(ctx)
	}
	if ctx.Err() != nil && err != nil {
		return fmt.Errorf("stopped; what was finished is kept in %s, and the same command goes on from there", r.Out)
	}
	if err != nil {
		r.folder.release(r.claims, err)
	}
	return err
}

func (r *run) runStages(ctx context.Context) (err error) {
	for _, s := range r.simulators() {
		if s.responses, err = store.OpenResponses(r.folder.stored(r.claims[s.stage.Name].Responses)); err != nil {
			return err
		}
	}
	if r.sim0 != nil {
		if r.labels, err = r.sim0.label(ctx); err != nil {
			return err
		}
	}
	if _, err := r.labels.parse(r.Source.Learning); err != nil {
		return err
	}
	var record *trialsRecord
	if r.sim1 != nil && r.Stages != beforeShards {
		if record, err = r.runTrials(ctx); err != nil {
			return err
		}
	}
	return r.commit(record)
}
