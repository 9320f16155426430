package simkern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/scripting"
)

var stageNames = []string{runfolder.Sim0, runfolder.Sim1}

// claim checks that the job would lose nothing, gives each stage a place for its runs, and
// notes in the folder that the job has begun.
func (j *job) claim(ctx context.Context) (err error) {
	f, m := j.folder, &j.folder.Manifest
	j.resume()
	for _, claims := range []map[string]runfolder.Claim{m.Claims, m.Pending} {
		for _, name := range stageNames {
			if err := j.conflict(name, claims); err != nil && !j.mayReplace() {
				return j.refusal(err)
			}
		}
	}
	for _, s := range j.stages() {
		if err := j.place(ctx, s); err != nil {
			return err
		}
	}
	if err := f.Create(); err != nil {
		return err
	}
	if err := j.keepEarlierResults(); err != nil {
		return err
	}
	if m.Pending == nil {
		m.Pending = map[string]runfolder.Claim{}
	}
	for _, s := range j.stages() {
		if s.claim.Table, err = runfolder.Put(f, "samples", s.samples); err != nil {
			return err
		}
		pending := s.claim
		pending.Replaces, pending.Renews = j.mayReplace(), j.renews
		m.Pending[s.name] = pending
	}
	return f.SaveManifest()
}

func (j *job) mayReplace() bool { return j.Overwrite || j.Replace }

// resume takes over the leave that a stopped job had, if this is the same job.
func (j *job) resume() {
	if j.Overwrite || len(j.stages()) == 0 {
		return
	}
	var last runfolder.Claim
	for _, s := range j.stages() {
		last = j.folder.Manifest.Pending[s.name]
		if !last.SameRuns(s.claim) || j.lostRows(last) != nil {
			return
		}
	}
	j.Replace, j.renews = j.Replace || last.Replaces, last.Renews
}

// conflict explains why the job would make a stage's stored runs useless, if it would.
func (j *job) conflict(name string, claims map[string]runfolder.Claim) error {
	held, claimed := claims[name]
	if !claimed {
		return nil
	}
	s := map[string]*stage{runfolder.Sim0: j.sim0, runfolder.Sim1: j.sim1}[name]
	if s != nil && j.relate(j.folder, held, s) == otherStudy {
		return fmt.Errorf("%s holds %s runs of another simulation: the study, a model file, an option, a tolerance or the seed differs", j.Out, name)
	}
	if err := j.lostRows(held); err != nil {
		return fmt.Errorf("%s holds %s runs of other samples: %w", j.Out, name, err)
	}
	return nil
}

// lostRows says how many of a claim's rows the job's samples lack. Rows that SIM0 can draw again do not count.
func (j *job) lostRows(held runfolder.Claim) error {
	earlier, err := runfolder.Get[intake.Samples](j.folder, held.Table)
	if err != nil {
		return err
	}
	lost := j.samples.Lacks(earlier, held.Columns)
	if lost == 0 || j.samples.Drawn && earlier.Drawn && earlier.Lacks(j.samples, held.Columns) == 0 {
		return nil
	}
	return fmt.Errorf("%d of its %d rows are not among these, so the table or the seed differs", lost, earlier.Len())
}

// release lets the next job replace what a failed one began, so that mending a study
// needs no --overwrite. After trouble with the disk, the work is still worth guarding.
func (j *job) release(cause error) {
	if _, diskTrouble := errors.AsType[*fs.PathError](cause); diskTrouble || j.folder.Reload() != nil {
		return
	}
	for _, s := range j.stages() {
		delete(j.folder.Manifest.Pending, s.name)
	}
	_ = j.folder.SaveManifest() // the job's own error is the one to report
}

// commit makes the job's results the folder's. record is nil if the job ran no trials.
func (j *job) commit(record *runfolder.TrialsRecord) (err error) {
	m := &j.folder.Manifest
	labelling := runfolder.Labelling{Samples: j.samples, Labels: j.labels, KeepEarlier: !j.renews && !onlySimulatedLabels(m)}
	finished, pending := j.surviving(m.Claims), j.surviving(m.Pending)
	if _, simulated := finished[runfolder.Sim0]; simulated && j.labelsFrom == nil {
		labelling.Given = j.samples.Table.IDs
	} else if j.labelsFrom != nil {
		if labelling.Given, err = j.labelsFrom.Given(); err != nil {
			return err
		}
	}
	if _, kept := finished[runfolder.Sim1]; !kept {
		m.Trials = record
	}
	scripts := map[*scripting.Study]runfolder.Object{}
	for _, s := range j.stages() {
		if scripts[s.study] == "" {
			if scripts[s.study], err = runfolder.Put(j.folder, "script", s.study.Files.Snapshot()); err != nil {
				return err
			}
		}
		s.claim.Script, s.claim.Data = scripts[s.study], j.dataNames()
		finished[s.name] = s.claim
	}
	m.Claims, m.Pending = finished, pending
	m.Study, m.Seed, m.Learning = j.source.Name, j.Seed, j.source.Learning
	m.StudyFile = cmp.Or(j.studyFile(), m.StudyFile)
	return j.folder.CommitSamples(labelling)
}

// dataNames names the user's tables that the samples came from, in this job or an earlier one.
func (j *job) dataNames() (names []string) {
	switch {
	case j.samples.Drawn:
		return nil
	case j.Data.Tables == nil || j.readsOwnTable():
		return j.folder.Manifest.Claims[runfolder.Sim1].Data
	case j.labelsFrom != nil && j.labelsFrom != j.folder:
		return j.labelsFrom.Manifest.Claims[runfolder.Sim1].Data
	}
	for _, path := range j.Data.Paths() {
		names = append(names, filepath.Base(path))
	}
	return names
}

// surviving returns the claims for the stages that the job did not run, unless it has outdated them.
func (j *job) surviving(claims map[string]runfolder.Claim) map[string]runfolder.Claim {
	kept := map[string]runfolder.Claim{}
	maps.Copy(kept, claims)
	for _, s := range j.stages() {
		delete(kept, s.name)
	}
	if j.renews && !isProgram(j.source.Sim1) || j.forShards && j.Overwrite {
		delete(kept, runfolder.Sim1)
	}
	maps.DeleteFunc(kept, func(name string, _ runfolder.Claim) bool { return j.conflict(name, claims) != nil })
	return kept
}

// onlySimulatedLabels reports whether all of a folder's labels can be made again. Those of an
// earlier engine cannot.
func onlySimulatedLabels(m *runfolder.Manifest) bool {
	return m.Samples == nil || m.Claims[runfolder.Sim0].Engine.Revision == engineRevision && m.Samples.Given == ""
}
