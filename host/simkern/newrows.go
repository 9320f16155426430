package simkern

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/runfolder/blocks"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/learn"
)

// readNewRows reads rows with the columns of a stored job's samples.
func (j *job) readNewRows(data intake.Data, known *intake.Samples, features []string, observer Observer) (*intake.Samples, error) {
	asked := intake.StudyOf(j.source.Study, observer.Notify)
	asked.Learning = j.folder.Manifest.Learning
	rows, err := known.ReadLike(data, asked, features)
	if err != nil {
		return nil, err
	}
	return &intake.Samples{Table: *rows, Revision: known.Revision, Drawn: known.Drawn}, nil
}

// newRows simulates fresh rows under a stored job's trials, and compares each with the
// known samples. It gives them to use some at a time, and does not change the folder.
func (j *job) newRows(ctx context.Context, known, fresh *intake.Samples, names []string, observer Observer, use func(learn.NewRows) error) (err error) {
	held := j.folder.Manifest.Claims[runfolder.Sim1]
	features, err := known.Shape(&fresh.Table, names, j.folder.Manifest.Learning)
	if err != nil {
		return err
	}
	survey, err := j.folder.Survey()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "simkern-predict")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	quiet := *j
	quiet.Out, quiet.observer.Notify = scratch, nil // the study's warnings were given when it was run
	s, err := quiet.compile(runfolder.Sim1, j.source.Study, fresh, held)
	if err != nil {
		return err
	}
	responses, err := blocks.OpenResponses(scratch, j.folder.Stored(held.Responses))
	if err != nil {
		return err
	}
	knownRuns, runs := study.NewRuns(responses, known.Table.IDs, survey.Keys), s.Runs(responses)
	if err := s.Fill(ctx, runs, survey.Trials); err != nil {
		return err
	}
	// The known samples are read again for each part, so a part is as large as memory allows.
	const mostEntries = 1 << 24
	settings := study.Settings{Workers: j.Workers, Observer: observer}
	for first, size := 0, max(1, mostEntries/known.Len()); first < fresh.Len(); first += size {
		end := min(first+size, fresh.Len())
		some := study.NewRuns(responses, runs.IDs[first:end], runs.Keys[first:end])
		part := learn.NewRows{IDs: some.IDs, Features: slices.Clone(features), Responses: some.ForLearning(survey.Trials)}
		for i := range part.Features {
			part.Features[i].Values = part.Features[i].Values[first:end]
		}
		between, err := study.Between(ctx, some, knownRuns, survey, j.similarity.Similarity, settings)
		if err != nil {
			return err
		}
		part.Similarity = func(row, known int) float64 { return between[row][known] }
		if err := use(part); err != nil {
			return err
		}
	}
	return nil
}
