package original

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simkern/simkern/host/export"
	"github.com/simkern/simkern/host/external"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/table"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/frame"
)

// Export says what to write of a run. It goes in Dir/GenomeFiles.
type Export struct {
	Folder *runfolder.Contents
	Dir    string
	// Source, if not nil, supplies the templates for filled programs.
	Source     *scripting.Study
	Sim0, Sim1 bool
	// EachTrial adds the matrix after each trial from the third.
	EachTrial bool
	// Similarity is that of the kernel, for EachTrial.
	Similarity study.Similarity
	Observer   study.Observer
	Workers    int
}

type writer struct {
	Export
	*ledger
	ctx   context.Context
	table *frame.Table
}

// Write writes the layout.
func (e Export) Write(ctx context.Context) (err error) {
	samples, err := e.Folder.Table()
	if err != nil {
		return err
	}
	w := &writer{Export: e, ctx: ctx, table: &samples.Table}
	if w.ledger, err = openLedger(filepath.Join(e.Dir, external.WorkingFolder)); err != nil {
		return err
	}
	if e.Sim0 {
		err = w.writeSim0()
	}
	if e.Sim1 && err == nil {
		err = w.writeSim1()
	}
	if w.aside != "" {
		e.Observer.Note("earlier files of the same names are kept in " + w.aside)
	}
	return errors.Join(err, w.list.Close())
}

// writeRows writes CSV as the original does: with no header, and CRLF.
func (w *writer) writeRows(name string, rows int, fill func(out *table.Writer, row int)) error {
	return w.write(name, func(out io.Writer) error {
		csv := table.NewWriter(withCRLF{out})
		for row := range rows {
			fill(csv, row)
			csv.EndRow()
		}
		return csv.Flush()
	})
}

type withCRLF struct{ io.Writer }

func (w withCRLF) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.Writer, strings.ReplaceAll(string(data), "\n", "\r\n"))
	return len(data), err
}

func (w *writer) program(which *study.Stage) *external.Program {
	if which == nil {
		return nil
	}
	model, _ := which.Model.(scripting.Program)
	program, _ := model.External.(*external.Program)
	return program
}

func (w *writer) writeSim0() error {
	language, isFloat := external.MATLAB, func(string) bool { return false }
	if w.Source != nil {
		for _, program := range []*external.Program{w.program(w.Source.Sim1), w.program(w.Source.Sim0)} {
			if program != nil {
				language, isFloat = program.Language, program.DrawsFloat
			}
		}
		if err := w.writePrograms(w.Source.Sim0, []int{0}); err != nil {
			return err
		}
	}
	for row := range w.table.IDs {
		if err := w.writeText(external.KeyName(row)+language.Extension, language.KeyFile(w.table, row, isFloat)); err != nil {
			return err
		}
	}
	err := w.writeRows(matrixFile, len(w.table.IDs), func(out *table.Writer, row int) {
		for _, column := range w.table.Columns {
			out.Number(column.Values[row]) // for text, the number of its level
		}
	})
	if err != nil {
		return err
	}
	data, _, err := w.Folder.Outcomes()
	if err != nil || len(data.Outcomes.Labelled()) == 0 {
		return err
	}
	return w.writeRows(outcomesFile, 1, func(out *table.Writer, _ int) {
		for _, outcome := range data.Outcomes.Values {
			out.Text(data.Outcomes.Format(outcome))
		}
	})
}

func (w *writer) writePrograms(which *study.Stage, trials []int) error {
	program := w.program(which)
	if program == nil {
		return nil
	}
	simulation, err := w.Source.Compile(which, w.table, study.Settings{Seed: uint64(w.Folder.Manifest.Seed)})
	if err != nil {
		return err
	}
	worker := simulation.NewWorker()
	for _, trial := range trials {
		for row := range w.table.IDs {
			tokens, err := worker.Inputs(trial, row)
			if err == nil {
				err = w.writeText(external.ProgramName(trial, row)+program.Language.Extension, program.Fill(row, tokens))
			}
			if err := errors.Join(err, w.ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) writeSim1() error {
	matrix, err := w.Folder.Kernel()
	if err != nil {
		return err
	}
	trials := study.Numbered(w.Folder.Manifest.Trials.Count)
	if w.Source != nil {
		if err := w.writePrograms(w.Source.Sim1, trials); err != nil {
			return err
		}
	}
	runs, err := w.Folder.Runs()
	if err != nil {
		return err
	}
	if err := w.writeResponses(runs, trials); err != nil {
		return err
	}
	const matrixName, firstRunning = "SimilarityMatrix/Sim1SimilarityMatrix%v.csv", 3
	if w.EachTrial {
		err := w.runningKernels(runs, len(trials), func(trial int, at func(i, j int) float64) error {
			if trial < firstRunning {
				return nil
			}
			return w.writeRows(fmt.Sprintf(matrixName, trial), matrix.Size(), func(out *table.Writer, row int) {
				for column := range matrix.Size() {
					out.Number(at(row, column))
				}
			})
		})
		if err != nil {
			return err
		}
	}
	return w.write(fmt.Sprintf(matrixName, "final"), func(out io.Writer) error { return export.CSV(export.Watch(w.ctx, matrix, w.Observer), "\r\n", out) })
}

func (w *writer) runningKernels(runs *study.Runs, count int, use func(trial int, at func(i, j int) float64) error) error {
	survey, err := w.Folder.Survey()
	if err != nil {
		return err
	}
	similarity := w.Similarity
	similarity.Examples = survey.Examples
	comparer, err := study.NewComparer(runs, similarity, study.Settings{Workers: w.Workers})
	if err != nil {
		return err
	}
	return comparer.RunningKernels(w.ctx, survey, count, use)
}

// writeResponses writes a file for each run and, for classes and numbers, one for them all.
func (w *writer) writeResponses(runs *study.Runs, trials []int) error {
	var scalars []*study.Responses
	var line strings.Builder
	csv := table.NewWriter(withCRLF{&line}) // one for all, as its buffer is far larger than a file
	for _, trial := range trials {
		responses, err := runs.Read(trial)
		if err != nil {
			return err
		}
		if responses.Shape.Values() == 0 {
			scalars = append(scalars, responses)
		}
		for row := range responses.Len() {
			name := "SimulationOutputs/Sim1_" + external.ProgramName(trial, row) + ".csv"
			line.Reset()
			writeResponse(csv, responses, row)
			csv.EndRow()
			if err := errors.Join(w.ctx.Err(), csv.Flush(), w.writeText(name, line.String())); err != nil {
				return err
			}
		}
	}
	if scalars == nil {
		return nil
	}
	return w.writeRows("SimilarityMatrix/Sim1Responses.csv", len(scalars), func(out *table.Writer, trial int) {
		for row := range scalars[trial].Len() {
			writeResponse(out, scalars[trial], row)
		}
	})
}

// writeResponse writes curves time by time. A failed run is -1 among whole numbers, as in
// the original, and otherwise an empty cell.
func writeResponse(out *table.Writer, responses *study.Responses, row int) {
	shape := responses.Shape
	switch {
	case responses.Failed(row) && shape.Values() == 0 && !slices.ContainsFunc(responses.Outcomes, func(x float64) bool { return x < 0 || x != math.Trunc(x) }):
		out.Number(-1)
	case responses.Failed(row):
		out.Text("")
	case shape.Values() == 0:
		out.Text(responses.Outcome(row).String())
	default:
		for k := range shape.Times {
			for e := range shape.Entities {
				out.Number(responses.CurvesOf(row)[e*len(shape.Times)+k])
			}
		}
	}
}
