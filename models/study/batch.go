package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/random"
)

// gather adds a run to the batch for each row.
func (w *Worker) gather(t *trial, rows []int) error {
	s, p := w.simulation, t.plan
	width := len(p.variables)
	if p.interpreted {
		width += len(s.after.declared)
	}
	width = max(width, 1) // the program counts rows by it
	w.table = w.table[:0]
	var trialKey random.Key
	if !s.isSim0 {
		trialKey = s.key().Name("shared").Index(t.number)
	}
	for i, row := range rows {
		filled := len(w.table)
		w.table = slices.Grow(w.table, width)[:filled+width]
		cells := w.table[filled:]
		for c, values := range p.variables {
			cells[c] = values[row]
		}
		run := models.Run{Trial: t.number, Row: row, Key: s.rowKeys[row].Index(t.number), TrialKey: trialKey}
		if i > 0 && !p.interpreted && s.mayShare(w.batch.Runs[len(w.batch.Runs)-1], run) &&
			slices.Equal(cells[:len(p.variables)], w.table[filled-width:][:len(p.variables)]) {
			run.Repeats, w.table = true, w.table[:filled]
		}
		if s.traits.OpenInputs {
			run.Set = map[string]float64{}
		}
		if err := t.checkGaps(row); err != nil {
			return w.during(t.number, row, err)
		}
		if p.interpreted {
			if err := w.interpret(t, run, cells[len(p.variables):]); err != nil {
				return w.during(t.number, row, err)
			}
		}
		w.batch.Runs = append(w.batch.Runs, run)
	}
	start, size := len(w.batch.Inputs), len(w.table)/width*len(p.names)
	w.batch.Inputs = slices.Grow(w.batch.Inputs, size)[:start+size]
	if size > 0 {
		p.program.Eval(w.batch.Inputs[start:], w.table, width, t.drawn)
	}
	return nil
}

// interpret puts what the perturbation sets in returned, by index, or in the run if inputs are open.
func (w *Worker) interpret(t *trial, run models.Run, returned []float64) error {
	inputs := w.simulation.after
	for i := range returned {
		returned[i] = math.NaN()
	}
	return t.perturber.Apply(run.Row, func(name string, value float64) error {
		index, declared := inputs.index[name]
		switch {
		case run.Set != nil:
			run.Set[name] = value
		case inputs.changing[name]:
			return fmt.Errorf("%q changes in time, as the table says, so perturb cannot set it", name)
		case declared:
			returned[index] = value
		default:
			return inputs.unknown(name)
		}
		return nil
	})
}

// runBatch runs the model on what was gathered for the spans.
func (w *Worker) runBatch(ctx context.Context, spans []Span, done []*Responses) ([]*Responses, error) {
	if len(spans) == 0 {
		return done, nil
	}
	w.refuseInvalid()
	w.nameOpenInputs()
	place, waiting := 0, w.batch
	var results []models.Result
	for _, span := range spans {
		responses := NewResponses(len(span.Rows))
		if err := responses.Reshape(w.model.shape); err != nil {
			return nil, err
		}
		for run, row := range span.Rows {
			if failure, refused := w.refused[place+run]; refused {
				responses.fail(run, failure)
				w.advance(1)
				continue
			}
			if len(results) == 0 {
				if err := w.runStride(ctx, &waiting); err != nil {
					return nil, err
				}
				results = w.results
			}
			if err := w.record(responses, run, &results[0]); err != nil {
				return nil, w.during(span.Trial, row, err)
			}
			results = results[1:]
		}
		done, place = append(done, responses), place+len(span.Rows)
	}
	w.emptyBatch()
	return done, nil
}

// runStride takes some runs off a batch, and leaves their results in w.results. It takes more
// each time while that is quick, so that a slow model shows progress, and a fast one fills its lanes.
func (w *Worker) runStride(ctx context.Context, waiting *models.Batch) error {
	const quick = 200 * time.Millisecond
	count, started := min(w.stride, len(waiting.Runs)), time.Now()
	for count < len(waiting.Runs) && w.simulation.mayShare(waiting.Runs[count-1], waiting.Runs[count]) {
		count++
	}
	values := 0
	for _, run := range waiting.Runs[:count] {
		if !run.Repeats {
			values += len(w.model.names)
		}
	}
	taken := models.Batch{Inputs: waiting.Inputs[:values], Runs: waiting.Runs[:count]}
	waiting.Inputs, waiting.Runs = waiting.Inputs[values:], waiting.Runs[count:]
	w.results = slices.Grow(w.results[:0], count)[:count]
	err := w.runner.Run(ctx, taken, w.results)
	w.advance(count)
	if count >= w.stride && time.Since(started) < quick {
		w.stride *= 4
	}
	return err
}

// sharesInputs reports whether a batch goes straight to a [sharingRunner], which knows of [models.Run.Repeats].
func (s *Simulation) sharesInputs() bool {
	return s.experiment != nil && !s.traits.Random && !s.traits.OpenInputs && s.stage.Replicates <= 1
}

// mayShare reports whether one of the model's runs may serve two rows.
func (s *Simulation) mayShare(a, b models.Run) bool {
	return s.sharesInputs() && a.Trial == b.Trial && s.experiment.timetable.course[a.Row] == s.experiment.timetable.course[b.Row]
}

// refuseInvalid takes the runs with an input that is not finite out of the batch.
func (w *Worker) refuseInvalid() {
	if arrays.IndexNotFinite(w.batch.Inputs) < 0 {
		return
	}
	names, kept := w.model.names, models.Batch{Inputs: w.batch.Inputs[:0], Runs: w.batch.Runs[:0]}
	var failure error
	rest := w.batch.Inputs
	for place, run := range w.batch.Runs {
		var inputs []float64
		if !run.Repeats {
			inputs, rest, failure = rest[:len(names)], rest[len(names):], nil
		}
		if bad := arrays.IndexNotFinite(inputs); bad >= 0 {
			failure = models.Fail(names[bad], fmt.Sprint("the input was set to ", inputs[bad]))
		}
		if failure != nil {
			w.refused[place] = failure
		} else {
			kept.Inputs, kept.Runs = append(kept.Inputs, inputs...), append(kept.Runs, run)
		}
	}
	w.batch = kept
}

// nameOpenInputs gives each run of a model with open inputs those that the perturbation left alone.
func (w *Worker) nameOpenInputs() {
	if !w.simulation.traits.OpenInputs {
		return
	}
	names := w.model.names
	for place, run := range w.batch.Runs {
		for i, name := range names {
			if _, changed := run.Set[name]; !changed {
				run.Set[name] = w.batch.Inputs[place*len(names)+i]
			}
		}
	}
}

// record turns a result into one of the responses.
func (w *Worker) record(responses *Responses, run int, result *models.Result) error {
	if result.Failure != nil {
		responses.fail(run, result.Failure)
		return nil
	}
	if own := result.Response; own != nil {
		own.Shape.Predicts = own.Shape.HasOutcome && w.simulation.stage.OutcomePredicts
		if err := responses.Reshape(own.Shape); err != nil {
			return err
		}
		responses.record(run, own.Outcome, own.Curves)
		return nil
	}
	if w.simulation.stage.forPlot {
		copy(responses.CurvesOf(run), result.Curves)
		return nil
	}
	outcome, err := w.verdict(result)
	if err == nil {
		responses.Remarks[run] = result.Remarks
		responses.record(run, outcome, result.Curves[:responses.Shape.Values()])
		return nil
	}
	if failure, ok := errors.AsType[models.Failure](err); ok {
		responses.fail(run, failure)
		return nil
	}
	return err
}

// during adds the sample and trial to an error.
func (w *Worker) during(trial, row int, err error) error {
	return fmt.Errorf("%w (%s)", err, models.RunName(w.simulation.table.IDs[row], trial))
}
