package simkern

import (
	"context"
	"errors"

	"github.com/simkern/simkern/host/report"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/learn"
)

// RunRequest asks for a whole study.
type RunRequest struct {
	SimulateRequest
	// Compare adds the paper's experiment.
	Compare bool
}

// RunResult has what each step of a run gave.
type RunResult struct {
	*Summary
	// Outcome and Task are here, as both summaries have them.
	Outcome string         `json:"outcome"`
	Task    learn.TaskName `json:"task,omitempty"`
	// Scores is nil if the outcomes were too few or too alike to learn from.
	*Scores
	Comparison *Comparison `json:"compare,omitempty"`
	// Report is the page's path.
	Report string `json:"report"`
}

// Run simulates a study, builds its kernel, learns from it and writes a report. If a step
// after the simulations fails, the result still has the others.
func Run(ctx context.Context, request RunRequest, observer Observer) (*RunResult, error) {
	folder, summary, err := request.simulate(ctx, observer)
	if err != nil {
		return nil, err
	}
	result := &RunResult{Summary: summary, Outcome: summary.Outcome, Task: summary.Task}
	err = request.learnAndReport(ctx, folder, result, observer)
	return result, errors.Join(err, folder.Close())
}

func (r *RunRequest) learnAndReport(ctx context.Context, folder *runfolder.Folder, result *RunResult, observer Observer) (err error) {
	if result.Scores, err = learnIfPossible(ctx, folder, r.Workers, observer); err != nil {
		return err
	}
	var compareErr error // a comparison that cannot be made must not cost the report
	if r.Compare {
		comparison := CompareRequest{RunsSeed: true}
		comparison.Workers = r.Workers
		result.Comparison, compareErr = comparison.ofFolder(ctx, folder, observer)
	}
	if err := writeReport(ctx, folder, r.Workers); err != nil {
		return errors.Join(compareErr, err)
	}
	result.Report = folder.Path(runfolder.ReportFile)
	return compareErr
}

// ReportRequest asks for the page of a run folder.
type ReportRequest struct {
	Dir     string
	Workers int
}

// Report writes a run's page and figures from what is stored, and returns the page's path.
func Report(ctx context.Context, request ReportRequest, observer Observer) (string, error) {
	return withFolder(request.Dir, true, observer, func(folder *runfolder.Folder) (string, error) {
		if _, err := learnIfPossible(ctx, folder, request.Workers, observer); err != nil {
			return "", err
		}
		return folder.Path(runfolder.ReportFile), writeReport(ctx, folder, request.Workers)
	})
}

// writeReport draws the model from the folder's copy of the study, if that still loads.
func writeReport(ctx context.Context, folder *runfolder.Folder, workers int) error {
	var model models.Model
	if loaded, err := folder.Study(folder.Manifest.Claims[runfolder.Sim1], Scripts{}.readingHost()); err == nil {
		model = loaded.Sim1.Model
	}
	return report.Write(ctx, folder, model, workers)
}
