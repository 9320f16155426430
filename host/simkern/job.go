package simkern

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/internal/capacity"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/runfolder/blocks"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/arrays"
)

// job is one operation's work on a run folder. It goes in four steps: it chooses the samples,
// compiles the stages, claims a place for their runs, and then simulates and commits. The first
// two find all that can be wrong before the folder is touched.
type job struct {
	SimulateRequest
	source     *Source
	similarity scripting.Similarity
	observer   Observer
	folder     *runfolder.Folder

	samples *intake.Samples
	labels  *intake.Labels // nil until SIM0 has made them
	// labelsFrom is the folder whose labels the job takes over, if it does.
	labelsFrom *runfolder.Folder
	sim0, sim1 *stage

	// forShards stops short of the trials: it checks them, and stores the samples for shards to take.
	forShards bool
	// shards bring the trials, in a merge.
	shards []*runfolder.Folder
	// renews is set if stored results are made again because our engine has changed.
	renews bool
	// stored has the studies that were loaded from a folder's copies, by their script.
	stored map[runfolder.Object]*scripting.Study
}

// stage is SIM0 or SIM1, compiled for some samples.
type stage struct {
	*study.Simulation
	name    string
	study   *scripting.Study
	samples *intake.Samples
	claim   runfolder.Claim
	runs    *study.Runs
}

// isProgram reports whether a stage's model is another program.
func isProgram(s *study.Stage) bool { return models.TraitsOf(s.Model).Fallible }

func (s *stage) isProgram() bool { return isProgram(s.Stage()) }

// run does the job, and leaves its folder locked. If it fails, the folder's results are as before.
func (j *job) run(ctx context.Context) (err error) {
	if j.folder, err = runfolder.LockOrPlan(j.Out, j.Overwrite, j.observer.Notify); err != nil {
		return err
	}
	err = j.prepare(ctx)
	if err == nil {
		err = j.claimAndSimulate(ctx)
	}
	if err != nil {
		return errors.Join(err, j.folder.Close())
	}
	return nil
}

func (j *job) prepare(ctx context.Context) error {
	j.Trials = cmp.Or(j.Trials, j.source.Trials)
	if j.Trials > study.MaxTrials || j.Samples > study.MaxSamples {
		return fmt.Errorf("the limits are %d samples and %d trials", study.MaxSamples, study.MaxTrials)
	}
	if j.Shard.Count > j.Trials {
		return fmt.Errorf("shards divide the trials, so %d trials cannot make %d shards", j.Trials, j.Shard.Count)
	}
	if err := j.chooseSamples(ctx); err != nil {
		return err
	}
	if _, err := j.samples.Shape(&j.samples.Table, j.samples.Features, j.source.Learning); err != nil {
		return err
	}
	return j.compileStages()
}

func (j *job) compileStages() (err error) {
	own := runfolder.Claim{Seed: j.Seed, Accuracy: j.Accuracy, Options: j.source.Options, Original: j.Template.Original}
	if j.labels != nil {
		j.sim0 = j.inheritedSim0()
	} else {
		j.sim0, err = j.compile(runfolder.Sim0, j.source.Study, j.samples, own)
	}
	if err != nil {
		return err
	}
	j.noteOverridden()
	if j.Stages == Sim0 {
		return nil
	}
	if j.sim1, err = j.compile(runfolder.Sim1, j.source.Study, j.samples, own); err != nil {
		return err
	}
	if err := j.sim1.CheckNames(); err != nil && !j.samples.HasFirstRules() {
		return err
	}
	j.samples.NoteReads(j.sim1.Simulation, j.source.Study)
	if err := j.checkShards(); err != nil {
		return err
	}
	if j.folder.Manifest.Claims[runfolder.Sim1].SameRuns(j.sim1.claim) {
		return nil // the room for what is missing is checked as it is simulated
	}
	return capacity.Check(study.CostOf(j.samples.Len(), len(j.Shard.Trials(j.Trials)), j.sim1.Shape()), j.Out)
}

// compile readies a stage with the seed, accuracy and options of the given claim.
func (j *job) compile(name string, loaded *scripting.Study, samples *intake.Samples, given runfolder.Claim) (*stage, error) {
	simulation, err := loaded.Compile(stageOf(loaded, name), samples.ForModel(loaded), study.Settings{
		Seed: uint64(given.Seed), Accuracy: given.Accuracy, Workers: j.Workers, Observer: j.observer,
		Curves: name == runfolder.Sim1 && j.similarity.ReadsCurves,
		Room:   func(cost study.Cost) error { return capacity.Check(cost, j.Out) },
	})
	if err != nil {
		return nil, err
	}
	return &stage{Simulation: simulation, name: name, study: loaded, samples: samples, claim: claimOf(simulation, given)}, nil
}

func stageOf(loaded *scripting.Study, name string) *study.Stage {
	if name == runfolder.Sim0 {
		return loaded.Sim0
	}
	return loaded.Sim1
}

// stages lists those whose runs the job stores.
func (j *job) stages() (stages []*stage) {
	if j.sim0 != nil {
		stages = append(stages, j.sim0)
	}
	if j.sim1 != nil && !j.forShards {
		stages = append(stages, j.sim1)
	}
	return stages
}

func (j *job) claimAndSimulate(ctx context.Context) error {
	err := j.claim(ctx)
	claimed := err == nil
	if claimed {
		err = j.simulate(ctx)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil && j.Overwrite && claimed:
		return fmt.Errorf("stopped; what was finished is kept in %s, and the same command without --overwrite goes on from there", j.Out)
	case ctx.Err() != nil:
		return fmt.Errorf("stopped; what was finished is kept in %s, and the same command goes on from there", j.Out)
	}
	if claimed {
		j.release(err)
	}
	return err
}

func (j *job) simulate(ctx context.Context) error {
	otherKernels, err := j.gatherShards(ctx)
	if err != nil {
		return err
	}
	for _, s := range j.stages() {
		if s.runs == nil {
			if err := s.open(j.folder); err != nil {
				return err
			}
		}
	}
	if j.sim0 != nil {
		if err := j.label(ctx); err != nil {
			return err
		}
	}
	if _, err := j.labels.ForLearning(j.source.Learning); err != nil {
		return err
	}
	var record *runfolder.TrialsRecord
	if j.sim1 != nil && !j.forShards {
		if record, err = j.runTrials(ctx, otherKernels); err != nil {
			return err
		}
	}
	for _, s := range j.stages() {
		if err := j.observeRepeats(ctx, s); err != nil {
			return err
		}
	}
	return j.commit(record)
}

// open finds the stage's runs in a folder.
func (s *stage) open(folder *runfolder.Folder) (err error) {
	s.runs, err = s.runsOf(folder, s.claim)
	return err
}

func (s *stage) runsOf(folder *runfolder.Folder, claim runfolder.Claim) (*study.Runs, error) {
	stored, err := blocks.OpenResponses(folder.Stored(claim.Responses))
	if err != nil {
		return nil, err
	}
	return s.Runs(stored), nil
}

func (j *job) trials() study.Trials {
	trials := j.source.OwnTrials()
	trials.Count, trials.UntilSE = j.Trials, j.UntilSE
	trials.Similarity, trials.DropUninformative = j.similarity.Similarity, j.DropUninformative
	trials.Drawn = j.samples.Drawn
	trials.OnlyStored = j.shards != nil && j.sim1.isProgram()
	if !j.Shard.Whole() {
		trials.Share = j.Shard.Trials
	}
	return trials
}

// trialsOf lists the trials that the job runs of a stage.
func (j *job) trialsOf(s *stage) []int {
	if s == j.sim0 {
		return []int{0}
	}
	return j.Shard.Trials(j.Trials)
}

// runTrials runs SIM1, and builds its kernel, which may start from the bands in other folders.
func (j *job) runTrials(ctx context.Context, otherKernels []string) (*runfolder.TrialsRecord, error) {
	trials, kernel := j.trials(), j.sim1.claim.Kernel(j.similarity.Identity)
	// The examples of a similarity's setup stay as they are, so that more samples change no earlier entry.
	if held := j.folder.Manifest.Trials; trials.Similarity.SetsUp && held != nil && held.Kernel == kernel {
		earlier, err := j.folder.Survey()
		if err != nil {
			return nil, err
		}
		trials.Similarity.Examples = earlier.Examples
	}
	surveyed, err := j.sim1.RunTrials(ctx, j.sim1.runs, trials)
	if err != nil {
		return nil, err
	}
	j.Trials = surveyed.Count
	record := &runfolder.TrialsRecord{
		Count: j.Trials, Shard: j.Shard, DropUninformative: j.DropUninformative,
		Samples: j.samples.Fingerprint(), Kernel: kernel, Options: j.similarity.Options, Reads: j.sim1.Reads(),
	}
	if record.Bands, err = blocks.BuildBands(ctx, surveyed, j.observer, j.folder.Stored(record.Kernel), otherKernels...); err != nil {
		return nil, err
	}
	if record.Survey, err = runfolder.Put(j.folder, "survey", surveyed.Survey); err != nil {
		return nil, err
	}
	draws, err := j.sim1.Draws(arrays.Head(surveyed.Survey.Trials, runfolder.MostDraws))
	if err != nil {
		return nil, err
	}
	if record.Draws, err = runfolder.Put(j.folder, "draws", draws.Columns); err != nil {
		return nil, err
	}
	if j.similarity.Files != nil || j.similarity.Identity != j.source.Similarity.Identity {
		record.Similarity = j.similarity.Name
	}
	if j.similarity.Files != nil {
		record.Plugin, err = runfolder.Put(j.folder, "script", j.similarity.Files.Snapshot())
	}
	return record, err
}

// simulated counts the runs that were not found stored.
func (j *job) simulated() (count int) {
	for _, s := range j.stages() {
		count += s.runs.Simulated
	}
	return count
}
