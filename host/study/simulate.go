package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/simkern/simkern/host/store"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/stage"
	"github.com/simkern/simkern/solvers/parallel"
)

// simulator brings a stage's stored responses up to date.
type simulator struct {
	stage      *scripting.Stage
	simulation *stage.Simulation
	ids        []string
	rows       *store.Rows
	responses  *store.Responses
	workers    int
	console    Console
	// onlyStored is set if nothing may be simulated.
	onlyStored bool
	// kernelFollows is set if there must be room for a whole kernel too.
	kernelFollows bool
	simulated     int // runs that were not found stored
}

func compile(source *Source, which *scripting.Stage, table *scripting.Table, settings stage.Settings, workers int, console Console) (*simulator, error) {
	for _, warning := range which.Model.Warnings {
		console.notify(warning)
	}
	settings.Notify = console.Notify
	simulation, err := stage.Compile(source.Study, which, table, settings)
	if err != nil {
		return nil, err
	}
	return &simulator{
		stage: which, simulation: simulation, ids: table.IDs, rows: store.IndexRows(simulation.Keys()),
		workers: parallel.Workers(workers), console: console,
	}, nil
}

// simulate runs whatever the trials still lack. Another program's failures may have been
// passing ones, so those runs are tried again.
func (s *simulator) simulate(ctx context.Context, trials []int) (err error) {
	if s.onlyStored {
		return nil
	}
	workers := make([]*stage.Worker, s.workers)
	for i := range workers {
		workers[i] = s.simulation.NewWorker()
	}
	defer func() {
		for _, worker := range workers {
			err = cmp.Or(err, worker.Close())
		}
		err = cmp.Or(err, s.responses.Flush())
	}()
	if s.stage.Model.External != nil && s.responses.Shape().Empty() {
		if err := s.probe(ctx, workers[0], trials); err != nil {
			return err
		}
	}
	spans, runs := s.missing(trials)
	if err := s.checkRoom(len(trials), runs); err != nil {
		return err
	}
	batches := cutSpans(spans, s.batchSize(runs))
	advance, finish := s.console.progress(s.stage.Name, runs)
	defer finish()
	s.simulated += runs
	return parallel.For(ctx, s.workers, len(batches), func(worker, batch int) error {
		results, err := workers[worker].Run(ctx, batches[batch])
		for i := 0; err == nil && i < len(results); i++ {
			err = s.keep(batches[batch][i], results[i])
			advance(results[i].Len())
		}
		return err
	})
}

// checkRoom refuses runs whose responses would not fit.
func (s *simulator) checkRoom(trials, runs int) error {
	shape := s.responses.Shape()
	if shape.Empty() {
		shape = s.simulation.Shape()
	}
	cost := costOf(len(s.ids), trials, shape)
	cost.Responses = float64(runs) * float64(store.RunBytes(shape))
	if !s.kernelFollows || runs == 0 {
		cost.Kernel = 0
	}
	return cost.check(s.responses.Folder())
}

func (s *simulator) missing(trials []int) (spans []stage.Span, runs int) {
	for _, trial := range trials {
		if rows := s.responses.Missing(trial, s.rows, s.stage.Model.External != nil); len(rows) > 0 {
			spans, runs = append(spans, stage.Span{Trial: trial, Rows: rows}), runs+len(rows)
		}
	}
	return spans, runs
}

func (s *simulator) keep(span stage.Span, responses *stage.Responses) error {
	keys := make([]uint64, len(span.Rows))
	for i, row := range span.Rows {
		keys[i] = s.rows.Keys[row]
	}
	return s.responses.Add(span.Trial, keys, responses)
}

// probe looks for one run that succeeds, so that a program that cannot work at all
// is not started thousands of times.
func (s *simulator) probe(ctx context.Context, worker *stage.Worker, trials []int) error {
	const tries = 8
	var tally Tally
	for try := range min(tries, max(len(s.ids), len(trials))) {
		span := stage.Span{Trial: trials[try%len(trials)], Rows: []int{try % len(s.ids)}}
		results, err := worker.Run(ctx, []stage.Span{span})
		if err != nil {
			return err
		}
		if !results[0].Failed(0) {
			s.simulated++
			return s.keep(span, results[0])
		}
		tally.add(span.Trial, results[0])
		tally.Failures[try].Row = span.Rows[0]
	}
	return fmt.Errorf("every run that was tried failed; %s", describe(tally.Failures[0], s.ids))
}

// batchSize is large enough to keep the lanes full, and small enough to share the work
// out evenly and to bound a worker's memory.
func (s *simulator) batchSize(runs int) int {
	const batchBytes = 8 << 20
	size := min(max(runs/(16*s.workers), 512), 4096)
	switch {
	case s.stage.Model.External != nil:
		return 1
	case s.stage.Model.Function != nil:
		size = 16
	}
	return max(1, min(size, (runs+s.workers-1)/s.workers, batchBytes/store.RunBytes(s.simulation.Shape())))
}

func cutSpans(spans []stage.Span, size int) (batches [][]stage.Span) {
	room := 0
	for _, span := range spans {
		for rows := span.Rows; len(rows) > 0; {
			if room == 0 || room < len(rows) && len(rows) <= size { // a trial that can be whole is read back faster
				batches, room = append(batches, nil), size
			}
			taken, last := min(room, len(rows)), len(batches)-1
			batches[last] = append(batches[last], stage.Span{Trial: span.Trial, Rows: rows[:taken]})
			rows, room = rows[taken:], room-taken
		}
	}
	return batches
}

func (t *Tally) add(trial int, responses *stage.Responses) {
	for _, row := range slices.Sorted(maps.Keys(responses.Failures)) {
		given := responses.Failures[row]
		failure := Failure{Row: row, Trial: trial, Entity: given.Entity, Cause: given.Cause, Time: math.NaN()}
		if given.Time != nil {
			failure.Time = *given.Time
		}
		t.Failures = append(t.Failures, failure)
	}
	for _, remarks := range responses.Remarks {
		if remarks&models.Censored != 0 {
			t.Censored++
		}
		if remarks&models.Tied != 0 {
			t.Tied++
		}
		if remarks&models.Unsettled != 0 {
			t.Unsettled++
		}
	}
}

func describe(failure Failure, ids []string) string {
	return stage.Name(ids[failure.Row], failure.Trial) + ": " + failure.Error()
}

// label runs SIM0. A failed run is never a label.
func (s *simulator) label(ctx context.Context) (*labels, error) {
	if err := s.simulate(ctx, []int{0}); err != nil {
		return nil, err
	}
	responses, err := s.responses.Read(0, s.rows)
	if err != nil {
		return nil, err
	}
	made := &labels{Name: "outcome", Cells: make([]string, len(s.ids))}
	if made.Tally.add(0, responses); len(made.Tally.Failures) == len(s.ids) {
		return nil, s.allFailed(0)
	}
	if !responses.Shape.HasOutcome {
		return nil, s.stage.Where.Wrap(errors.New("the model returns curves, and sim0 needs a class or a number"))
	}
	for row := range made.Cells {
		if !responses.Failed(row) {
			made.Cells[row] = responses.Outcome(row).String()
		}
	}
	return made, nil
}
