// Package simkern has the operations of the program. [Run], [Simulate], [Learn], [Predict],
// [Suggest], [Compare], [Report], [Check], [Merge], [Submit] and [Export] work with run folders.
// [TimeCourse], [Nominal], [SimulateProblem], [Attractors] and [Flow] only simulate. [Sweep] scores a study
// at several settings. [Fit] goes
// from a model written in Go to predictions, all in memory.
//
// Each takes a plain request, in which what is left out takes its default, and returns a plain
// result, whose JSON form is what the command prints with --json. None prints anything: notes
// and progress go to an observer, whose zero value drops them.
package simkern

import (
	"errors"
	"fmt"

	"github.com/simkern/simkern/host/intake"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models/study"
)

// Observer is told of an operation's notes and progress.
type Observer = study.Observer

// RequestError means that a request makes no sense as it stands, whatever the files hold.
type RequestError struct{ error }

func badRequest(format string, values ...any) error {
	return RequestError{fmt.Errorf(format, values...)}
}

// withFolder opens a run folder for an operation that simulates nothing, and locks it if use will write to it.
func withFolder[Result any](dir string, lock bool, observer Observer, use func(*runfolder.Folder) (Result, error)) (result Result, err error) {
	open := runfolder.Open
	if lock {
		open = runfolder.Lock
	}
	folder, err := open(dir, observer.Notify)
	if err != nil {
		return result, err
	}
	noteEarlierEngine(folder, observer)
	result, err = use(folder)
	return result, errors.Join(err, folder.Close())
}

func checkData(data intake.Data) error {
	if data.Tables == nil && (data.Series != nil || data.Outcomes != nil || data.ID != "" || data.Event != "" || data.Format != table.Format{}) {
		return badRequest("--series, --outcome, --id, --event and the options of a file's format describe the table given by --data")
	}
	return nil
}
