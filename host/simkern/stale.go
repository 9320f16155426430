package simkern

import (
	"context"
	"fmt"
	"strings"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/ode"
)

// engineRevision rises with each release that changes any result by way of the draws, formulas,
// scripts, model files or kernel. If it is forgotten, a replay of stored runs nearly always tells.
const engineRevision = 2

// claimOf describes what a simulation will store, under the seed, accuracy and options of given.
func claimOf(simulation *study.Simulation, given runfolder.Claim) runfolder.Claim {
	which := simulation.Stage()
	engine := runfolder.Engine{Revision: engineRevision}
	if !isProgram(which) {
		// A tolerance that the solver refuses has failed the compiling, if the model has any use for it.
		resolved, _ := ode.Options{RelTol: given.Accuracy.RelTol, AbsTol: given.Accuracy.AbsTol}.Resolved()
		engine.Model, engine.Solver, engine.RelTol, engine.AbsTol = which.Revision, ode.Revision, resolved.RelTol, resolved.AbsTol
	}
	return runfolder.Claim{
		Identity: which.Identity, Outcome: which.OutcomeIdentity, Values: simulation.Shape().Values(),
		Seed: given.Seed, Accuracy: given.Accuracy, Engine: engine, Options: given.Options, Original: given.Original, Columns: simulation.Needs(),
		Adjust: which.Adjusted,
	}
}

// noteEarlierEngine speaks up if a folder's revisions show, with no study loaded, that it is out of date.
func noteEarlierEngine(folder *runfolder.Folder, observer Observer) {
	held, hasTrials := folder.Manifest.Claims[runfolder.Sim1]
	otherSolver := held.Engine.Solver != 0 && held.Engine.Solver != ode.Revision
	if hasTrials && (held.Engine.Revision != engineRevision || otherSolver) {
		observer.Note(folder.Dir + " is from another version of simkern, and is used as it is stored; to bring it up to date, repeat the command that made it")
	}
}

// relation is how stored runs stand to those that a job wants.
type relation int

const (
	sameEngine relation = iota
	// otherEngine is the same study, run or fingerprinted by another version of simkern.
	otherEngine
	// unknownStudy is from another version, which stored too little to tell its study.
	unknownStudy
	otherStudy
)

// relate compares a claim of a folder with a stage. A new outcome function, similarity or seed of
// SIM0 does not make another study: each only calls for other runs.
func (j *job) relate(folder *runfolder.Folder, held runfolder.Claim, s *stage) relation {
	switch wanted := s.claim; {
	case s.name == runfolder.Sim1 && held.Seed != wanted.Seed:
		return otherStudy
	case held.Script == "" && held.Engine.Revision != wanted.Engine.Revision && held.Identity != wanted.Identity:
		return unknownStudy
	case held.Accuracy != wanted.Accuracy:
		return otherStudy
	case held.Identity == wanted.Identity && held.Engine == wanted.Engine:
		return sameEngine
	case held.Identity == wanted.Identity:
		return otherEngine
	}
	// Fingerprints change between versions, so the stored study's is taken anew.
	stored := j.storedStudy(folder, held)
	switch {
	case stored != nil && stageOf(stored, s.name) == nil:
		return unknownStudy
	case stored != nil && stageOf(stored, s.name).Identity == s.claim.Identity:
		return otherEngine
	}
	return otherStudy
}

func storedKey(held runfolder.Claim) string {
	return held.Script + strings.Join(held.Adjust.Words(), ",")
}

// storedStudy is the study behind a claim, or nil if that was not stored or no longer loads.
func (j *job) storedStudy(folder *runfolder.Folder, held runfolder.Claim) *scripting.Study {
	key := storedKey(held)
	loaded, tried := j.stored[key]
	if tried || held.Script == "" {
		return loaded
	}
	quiet := j.Scripts
	quiet.Console = nil
	quiet.original = j.Template.Original
	loaded, err := folder.Study(held, quiet.readingHost())
	if err != nil {
		loaded = nil
	}
	if j.stored == nil {
		j.stored = map[runfolder.Object]*scripting.Study{}
	}
	j.stored[key] = loaded
	return loaded
}

// place decides where a stage's runs go: with the stored ones, if they can be trusted, and otherwise apart.
func (j *job) place(ctx context.Context, s *stage) error {
	inherited := s == j.sim0 && j.labels != nil
	if j.Overwrite && !inherited {
		s.claim.Responses = runfolder.FreshResponses(s.name)
		return nil
	}
	claimed := j.continueClaims(s)
	if s == j.sim1 && s.isProgram() && j.shards != nil {
		s.claim.Responses = runfolder.FreshResponses(s.name) // a merge starts no program, so it cannot check the folder's own runs
		return nil
	}
	if err := s.open(j.folder); err != nil {
		return err
	}
	difference, err := s.replay(ctx, s.runs, j.trialsOf(s))
	if err != nil {
		return err
	}
	gathers := j.shards != nil || inherited && j.labelsFrom != j.folder
	if gathers || difference != "" {
		s.runs = nil // it is opened again when its files are complete
	}
	if difference == "" {
		return nil
	}
	if claimed && s.isProgram() && !j.renews && !j.mayReplace() {
		return fmt.Errorf("%w. Put that back, choose another --out, or start afresh with --overwrite", programChanged(j.Out, difference))
	}
	j.renews = j.renews || claimed && !s.isProgram()
	s.claim.Responses, s.claim.Repeats, s.claim.Witness = runfolder.FreshResponses(s.name), nil, ""
	return nil
}

// continueClaims points a stage at the folder's runs of the same simulation, and reports whether
// it has claimed any. Our engine has little part in another program's runs, so those outlive it.
func (j *job) continueClaims(s *stage) (claimed bool) {
	s.claim.Responses = s.claim.UsualResponses(s.name) // a job that failed may have left runs there
	for _, claims := range []map[string]runfolder.Claim{j.folder.Manifest.Claims, j.folder.Manifest.Pending} {
		held, ok := claims[s.name]
		if !ok {
			continue
		}
		relation := j.relate(j.folder, held, s)
		j.renews = j.renews || relation == otherEngine || relation == unknownStudy
		if held.SameRuns(s.claim) || relation == otherEngine && s.isProgram() && held.Seed == s.claim.Seed {
			s.claim.Responses, s.claim.Repeats, claimed = held.Responses, held.Repeats, true
		}
	}
	return claimed
}

// replay makes a few stored runs again, and describes one that differs. It is "" if none does, or
// if the model is a program that does not repeat itself.
func (s *stage) replay(ctx context.Context, runs *study.Runs, trials []int) (difference string, err error) {
	repeats := s.claim.Repeats
	if repeats != nil && !*repeats {
		return "", nil
	}
	replay, err := s.Replay(ctx, runs, trials)
	if err != nil || replay.Differing == nil {
		return "", err
	}
	if s.isProgram() && repeats == nil {
		varies, err := s.Varies(ctx, replay.Differing)
		if err != nil || varies {
			s.claim.Repeats = new(false)
			return "", err
		}
	}
	return replay.Difference, nil
}

func programChanged(dir, difference string) error {
	return fmt.Errorf("the program no longer gives what is stored in %s: %s. Something that it reads has changed, such as a module that it imports", dir, difference)
}

// observeRepeats learns from another program's first runs whether it repeats itself. If it does, a
// shard also makes the runs that all shards have in common.
func (j *job) observeRepeats(ctx context.Context, s *stage) error {
	if !s.isProgram() || j.shards != nil {
		return nil
	}
	if s.claim.Repeats == nil && s.runs.Simulated > 0 {
		replay, err := s.Replay(ctx, s.runs, j.trialsOf(s))
		if err != nil {
			return err
		}
		if replay.Differing != nil {
			s.claim.Repeats = new(false)
			j.observer.Note("the program does not repeat itself (" + replay.Difference + "), so a change to it will be noticed only in the files that it names")
		} else if replay.Telling {
			s.claim.Repeats = new(true)
		}
	}
	if s != j.sim1 || j.Shard.Whole() || s.claim.Repeats == nil || !*s.claim.Repeats {
		return nil
	}
	witness, err := s.Run(ctx, study.Span{Trial: 1, Rows: []int{0, s.samples.Len() - 1}})
	if err == nil {
		s.claim.Witness, err = runfolder.Put(j.folder, "witness", witness)
	}
	return err
}

// keepEarlierResults keeps a copy of the folder, if the job will replace what no one asked it to.
func (j *job) keepEarlierResults() error {
	m := &j.folder.Manifest
	dropsTrials := j.shards != nil && j.sim1.isProgram() && !j.Overwrite && m.Trials != nil && m.Trials.Count > j.Trials
	if !j.renews && !dropsTrials {
		return nil
	}
	copied, err := j.folder.KeepCopy()
	if err != nil {
		return err
	}
	if j.renews {
		j.observer.Note(fmt.Sprintf("%s was made by another version of simkern, whose results may differ, so it is brought up to date", j.Out))
	}
	j.observer.Note("the earlier results are kept in " + copied)
	return nil
}
