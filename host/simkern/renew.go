package simkern

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/scripting"
)

// storedJob is the job that made a folder's trials, with the folder's own copy of the study.
func storedJob(folder *runfolder.Folder, scripts Scripts, workers int, observer Observer) (*job, error) {
	held, record := folder.Manifest.Claims[runfolder.Sim1], folder.Manifest.Trials
	scripts.original = held.Original
	loaded, err := folder.Study(held, scripts.host())
	if err != nil {
		return nil, err
	}
	j := &job{
		SimulateRequest: SimulateRequest{
			Template: Template{Original: held.Original}, Scripts: scripts, Stages: Sim1, Out: folder.Dir, Seed: held.Seed, Accuracy: held.Accuracy,
			Trials: record.Count, DropUninformative: record.DropUninformative, Workers: workers,
		},
		source: &Source{Name: folder.Manifest.Study, Options: held.Options, Study: loaded}, observer: observer,
		stored: map[runfolder.Object]*scripting.Study{storedKey(held): loaded},
	}
	j.similarity, err = folder.Similarity(loaded, scripts.host())
	return j, err
}

// compileStored readies a stored job's trials for its folder's samples. The study's warnings
// were given when it was run.
func (j *job) compileStored(folder *runfolder.Folder) (*stage, error) {
	samples, err := folder.Table()
	if err != nil {
		return nil, err
	}
	quiet := *j
	quiet.observer = Observer{}
	return quiet.compile(runfolder.Sim1, j.source.Study, samples, folder.Manifest.Claims[runfolder.Sim1])
}

// isCurrent reports whether a stored job would give what its folder holds.
func (j *job) isCurrent(ctx context.Context, folder *runfolder.Folder) (bool, error) {
	s, err := j.compileStored(folder)
	if err != nil {
		return false, err
	}
	held := folder.Manifest.Claims[runfolder.Sim1]
	if folder.Manifest.Trials.Kernel != held.Kernel(j.similarity.Identity) {
		return false, nil
	}
	return s.findsCurrent(ctx, folder, j.trialsOf(s))
}

// renew does a stored job again, and leaves j.folder locked, with a learner and with a report if it
// had one. A folder that cannot be written to is copied first, and done removes that copy.
func (j *job) renew(ctx context.Context, stale *runfolder.Folder) (done func() error, err error) {
	scratch := ""
	if !writable(stale.Dir) {
		if scratch, err = os.MkdirTemp("", "simkern-renewed"); err != nil {
			return nil, err
		}
		j.observer.Note(fmt.Sprintf("%s is from another version of simkern, and is in use or read-only, so a temporary copy is brought up to date", stale.Dir))
		j.Out, j.observer.Notify = scratch, nil
		err = stale.CopyTo(scratch)
	}
	j.renews = true
	if err == nil {
		err = j.run(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	done = func() error { return errors.Join(j.folder.Close(), os.RemoveAll(scratch)) }
	_, err = learnIfPossible(ctx, j.folder, j.Workers, j.observer)
	if err == nil && scratch == "" && stale.Manifest.Files[runfolder.ReportFile] != nil {
		err = writeReport(ctx, j.folder, j.Workers)
	}
	if err != nil {
		return nil, errors.Join(err, done())
	}
	return done, nil
}

func writable(dir string) bool {
	folder, err := runfolder.Lock(dir, nil)
	if err != nil {
		return false
	}
	defer folder.Close()
	return folder.SaveManifest() == nil
}
