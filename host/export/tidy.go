package export

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/simkern/simkern/models"

	"github.com/simkern/simkern/host/internal/atomicfile"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/frame"
)

// responsesCSV writes a row for each value. Those of a failed run are empty.
func responsesCSV(ids []string, trials eachTrial, out io.Writer) error {
	w := table.NewWriter(out)
	w.Text("id", "trial", "entity", "time", "value")
	w.EndRow()
	return trials(func(trial int, responses *study.Responses) error {
		for run, id := range ids {
			writeRun(w, id, trial, responses, run)
		}
		return w.Flush()
	})
}

func writeRun(w *table.Writer, id string, trial int, responses *study.Responses, run int) {
	shape, failed := responses.Shape, responses.Failed(run)
	startRow := func(entity string, time float64) {
		w.Text(id)
		w.Number(float64(trial))
		w.Text(entity)
		w.Number(time)
	}
	if shape.HasOutcome {
		startRow(outcomeName(shape), math.NaN())
		if failed {
			w.Text("")
		} else {
			w.Text(responses.Outcome(run).String())
		}
		w.EndRow()
	}
	for i, value := range responses.CurvesOf(run) {
		startRow(shape.Entities[i/len(shape.Times)], shape.Times[i%len(shape.Times)])
		if failed {
			value = math.NaN()
		}
		w.Number(value)
		w.EndRow()
	}
}

func outcomeName(shape models.Shape) string {
	if shape.Predicts {
		return "predicted"
	}
	return "outcome"
}

// Draws writes a row for each number that a trial drew. draws has a row for each trial.
func Draws(draws *frame.Table, path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".csv") {
		return fmt.Errorf("%w .csv", ErrFormat)
	}
	return atomicfile.Write(path, func(out io.Writer) error {
		w := table.NewWriter(out)
		w.Text("trial", "name", "value")
		w.EndRow()
		for row, trial := range draws.IDs {
			for _, column := range draws.Columns {
				if value := column.Values[row]; !math.IsNaN(value) {
					w.Text(trial, column.Name)
					w.Number(value)
					w.EndRow()
				}
			}
		}
		return w.Flush()
	})
}
