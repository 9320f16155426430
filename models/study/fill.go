package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/parallel"
)

// Fill makes and stores whatever runs the trials still lack.
func (s *Simulation) Fill(ctx context.Context, runs *Runs, trials []int) error {
	return s.fill(ctx, runs, trials, s.settings.Workers, false)
}

// fill asks for room for a whole kernel too, if one follows.
func (s *Simulation) fill(ctx context.Context, runs *Runs, trials []int, workerCount int, kernelFollows bool) (err error) {
	workers := make([]*Worker, workerCount)
	for i := range workers {
		workers[i] = s.NewWorker()
	}
	defer func() {
		for _, worker := range workers {
			err = cmp.Or(err, worker.Close())
		}
		err = cmp.Or(err, runs.Store.Flush())
	}()
	if s.traits.Fallible && runs.Store.Shape().Empty() {
		if err := workers[0].findSuccess(ctx, runs, trials); err != nil {
			return err
		}
	}
	var spans []Span
	count := 0
	for _, trial := range trials {
		if rows := runs.Missing(trial, s.traits.Fallible); len(rows) > 0 {
			spans, count = append(spans, Span{trial, s.together(rows)}), count+len(rows)
		}
	}
	if err := s.checkRoom(runs, len(trials), count, kernelFollows); err != nil {
		return err
	}
	batches := cutSpans(spans, s.batchSize(count, workerCount))
	advance, finish := s.settings.Observer.Begin(s.name, count)
	defer finish()
	for _, worker := range workers {
		worker.advance = advance
	}
	runs.Simulated += count
	return parallel.For(ctx, workerCount, len(batches), func(worker, batch int) error {
		results, err := workers[worker].Run(ctx, batches[batch])
		for i := 0; err == nil && i < len(results); i++ {
			err = runs.keep(batches[batch][i], results[i])
		}
		return err
	})
}

func (s *Simulation) checkRoom(runs *Runs, trials, missing int, kernelFollows bool) error {
	if s.settings.Room == nil {
		return nil
	}
	shape := runs.Store.Shape()
	if shape.Empty() {
		shape = s.Shape()
	}
	cost := CostOf(len(runs.Keys), trials, shape)
	cost.Responses = float64(missing) * float64(RunBytes(shape))
	if !kernelFollows || missing == 0 {
		cost.Kernel = 0
	}
	return s.settings.Room(cost)
}

func (r *Runs) keep(span Span, responses *Responses) error {
	return r.Store.Add(span.Trial, arrays.Pick(r.Keys, span.Rows), responses)
}

// findSuccess looks for one run that succeeds, so that a program that cannot work at all
// is not started thousands of times.
func (w *Worker) findSuccess(ctx context.Context, runs *Runs, trials []int) error {
	const tries = 8
	var failures []models.Failure
	for try := range min(tries, max(len(runs.Keys), len(trials))) {
		span := Span{Trial: trials[try%len(trials)], Rows: []int{try % len(runs.Keys)}}
		results, err := w.Run(ctx, []Span{span})
		if err != nil {
			return err
		}
		if !results[0].Failed(0) {
			runs.Simulated++
			return runs.keep(span, results[0])
		}
		failures = append(failures, tallyOf(span.Trial, results[0]).Failures...)
	}
	return fmt.Errorf("every run that was tried failed; %s", Describe(failures[0], runs.IDs))
}

// batchSize is large enough to keep the lanes full, and small enough to share the work
// out evenly and to bound a worker's memory.
func (s *Simulation) batchSize(runs, workers int) int {
	const batchBytes, fullLanes, mostRuns = 8 << 20, 512, 4096
	const mostInputBytes = 64 << 20 // even if lanes are then idle
	rowsPerRun := 1
	if s.experiment != nil {
		rowsPerRun = s.table.Len() / len(s.experiment.timetable.schedules)
	}
	evenShare := runs / (16 * workers * rowsPerRun)
	inputBytes := 8 * max(len(s.first.names), 1)
	if !s.sharesInputs() || s.first.interpreted {
		inputBytes *= rowsPerRun
	}
	size := cmp.Or(s.traits.BatchSize, rowsPerRun*max(min(evenShare, batchBytes/inputBytes, mostRuns), fullLanes))
	size = min(size, int(mostInputBytes/float64(inputBytes)*float64(rowsPerRun)))
	return max(1, min(size, (runs+workers-1)/workers, batchBytes/RunBytes(s.Shape())))
}

// together orders rows so that a batch has all those which share a run.
func (s *Simulation) together(rows []int) []int {
	if s.experiment == nil {
		return rows
	}
	byCourse := func(a, b int) int {
		return cmp.Compare(s.experiment.timetable.course[a], s.experiment.timetable.course[b])
	}
	if slices.IsSortedFunc(rows, byCourse) {
		return rows
	}
	return slices.SortedStableFunc(slices.Values(rows), byCourse)
}

func cutSpans(spans []Span, size int) (batches [][]Span) {
	room := 0
	for _, span := range spans {
		for rows := span.Rows; len(rows) > 0; {
			if room == 0 || room < len(rows) && len(rows) <= size { // a trial that can be whole is read back faster
				batches, room = append(batches, nil), size
			}
			taken, last := min(room, len(rows)), len(batches)-1
			batches[last] = append(batches[last], Span{span.Trial, rows[:taken]})
			rows, room = rows[taken:], room-taken
		}
	}
	return batches
}

// Label runs SIM0, and returns each sample's outcome as text. That of a failed run is empty.
func (s *Simulation) Label(ctx context.Context, runs *Runs) (frame.Column, Tally, error) {
	if err := s.Fill(ctx, runs, []int{0}); err != nil {
		return frame.Column{}, Tally{}, err
	}
	return s.labels(runs)
}

func (s *Simulation) labels(runs *Runs) (frame.Column, Tally, error) {
	responses, err := runs.Read(0)
	switch {
	case err != nil:
		return frame.Column{}, Tally{}, err
	case len(responses.Failures) == responses.Len():
		return frame.Column{}, Tally{}, s.allFailed(runs, 0)
	case !responses.Shape.HasOutcome:
		return frame.Column{}, Tally{}, s.stage.Where.Wrap(errors.New("the model returns curves, and sim0 needs a class or a number"))
	}
	return outcomesOf(responses), tallyOf(0, responses), nil
}

// outcomesOf returns a column of numbers or, if any outcome is a word, of categories.
func outcomesOf(responses *Responses) frame.Column {
	column, hasWords := frame.Empty("outcome", responses.Len()), false
	for row := range column.Values {
		if !responses.Failed(row) {
			outcome := responses.Outcome(row)
			column.Values[row], hasWords = outcome.Number, hasWords || outcome.Text != ""
		}
	}
	if !hasWords {
		return column
	}
	cells := make([]string, responses.Len())
	for row := range cells {
		if !responses.Failed(row) {
			cells[row] = responses.Outcome(row).String()
		}
	}
	return frame.FromCells(column.Name, cells)
}

func (s *Simulation) allFailed(runs *Runs, trial int) error {
	responses, err := runs.Read(trial)
	if err != nil {
		return err
	}
	return fmt.Errorf("every run of %s failed; %s", s.name, Describe(tallyOf(trial, responses).Failures[0], runs.IDs))
}
