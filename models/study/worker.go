package study

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/random"
)

// Worker runs a simulation on one goroutine.
type Worker struct {
	simulation *Simulation
	perturb    func(trial int, key random.Key) (Perturber, error)
	trial      *trial

	// These belong to the model last run.
	model   *preparedModel
	runner  models.Runner
	verdict Verdict

	table []float64
	batch models.Batch
	// refused holds the failures of runs that were left out of the batch, by their place among all.
	refused map[int]error
	results []models.Result
	// stride is how many runs the model is given at once, and advance is told when they are made.
	stride  int
	advance func(runs int)
}

// trial is a trial's draws, and the plan that suits them.
type trial struct {
	number    int
	drawn     []float64 // the formulas' draws, and then the perturber's
	perturber Perturber
	plan      *plan
}

// Span is some rows of the table in one trial. Trials count from 1, and SIM0 is trial 0.
type Span struct {
	Trial int
	Rows  []int
}

// NewWorker returns a worker, which must be closed once it has run.
func (s *Simulation) NewWorker() *Worker {
	const firstStride = 32
	w := &Worker{simulation: s, refused: map[int]error{}, stride: firstStride, advance: func(int) {}}
	if s.stage.Perturbation != nil {
		w.perturb = s.stage.Perturbation.Open(s.samples())
	}
	return w
}

// Close stops any program that the worker started.
func (w *Worker) Close() error {
	if closer, ok := w.runner.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Run simulates some rows afresh, and stores nothing.
func (s *Simulation) Run(ctx context.Context, spans ...Span) ([]*Responses, error) {
	worker := s.NewWorker()
	responses, err := worker.Run(ctx, spans)
	return responses, errors.Join(err, worker.Close())
}

func (w *Worker) draw(number int) (t *trial, err error) {
	s := w.simulation
	t = &trial{number: number, drawn: make([]float64, len(s.draws))}
	for i, draw := range s.draws {
		stream := draw.key.Index(number).Stream()
		if s.settings.Nominal {
			t.drawn[i] = draw.Law.Typical()
		} else if t.drawn[i], err = draw.Law.Draw(&stream); err != nil {
			return nil, fmt.Errorf("%w (trial %d)", s.stage.Where.Wrap(err), number)
		}
	}
	if w.perturb != nil {
		if t.perturber, err = w.perturb(number, s.key().Name("draw()").Index(number)); err != nil {
			return nil, fmt.Errorf("%w (trial %d)", err, number)
		}
		t.drawn = append(t.drawn, t.perturber.Numbers()...)
	}
	return t, nil
}

func (w *Worker) begin(number int) (*trial, error) {
	if w.trial != nil && w.trial.number == number {
		return w.trial, nil
	}
	t, err := w.draw(number)
	if err != nil {
		return nil, err
	}
	if t.plan, err = w.simulation.planFor(t.perturber); err != nil {
		return nil, err
	}
	w.trial = t
	return t, nil
}

// Run simulates the spans, and returns the responses of each. Spans of several trials
// share one batch, which keeps the lanes full when there are few samples.
func (w *Worker) Run(ctx context.Context, spans []Span) ([]*Responses, error) {
	var done []*Responses
	w.emptyBatch()
	for i, span := range spans {
		t, err := w.begin(span.Trial)
		if err != nil {
			return nil, err
		}
		if t.plan.preparedModel != w.model {
			if done, err = w.runBatch(ctx, spans[len(done):i], done); err != nil {
				return nil, err
			}
			if err := w.use(t.plan.preparedModel); err != nil {
				return nil, err
			}
		}
		if err := w.gather(t, span.Rows); err != nil {
			return nil, err
		}
	}
	return w.runBatch(ctx, spans[len(done):], done)
}

func (w *Worker) emptyBatch() {
	w.batch.Inputs, w.batch.Runs = w.batch.Inputs[:0], w.batch.Runs[:0]
	clear(w.refused)
}

func (w *Worker) use(m *preparedModel) error {
	if err := w.Close(); err != nil {
		return err
	}
	w.model, w.runner, w.verdict, w.results = m, m.simulator.NewRunner(), ownOutcome, nil
	fields := m.simulator.Layout().Fields
	if m.outcome != nil {
		w.verdict = m.outcome.verdict(fields)
	} else if judge := w.simulation.stage.Judge; judge != nil {
		verdict, err := judge.Open(fields)
		if err != nil {
			return err
		}
		w.verdict = remembering(verdict)
	}
	if stage := w.simulation.stage; stage.Replicates > 1 {
		mean := &averaging{runner: w.runner, replicates: stage.Replicates, ids: w.simulation.table.IDs}
		if !stage.forPlot {
			mean.verdict = w.verdict
		}
		w.runner, w.verdict = mean, mean.meanOutcome
	}
	return nil
}

// Inputs returns the values of the inputs that vary, in one run.
func (w *Worker) Inputs(trial, row int) ([]float64, error) {
	t, err := w.begin(trial)
	if err != nil {
		return nil, err
	}
	w.emptyBatch()
	err = w.gather(t, []int{row})
	return w.batch.Inputs, err
}
