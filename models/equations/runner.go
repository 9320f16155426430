package equations

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/schedule"
)

type simulator struct {
	solver        *ode.Solver
	layout        models.Layout
	end           float64
	keepNonFinite bool
}

func (s *simulator) Layout() models.Layout { return s.layout }

func (s *simulator) NewRunner() models.Runner {
	return &runner{simulator: s, integrator: s.solver.NewRunner()}
}

type runner struct {
	*simulator
	integrator *ode.Runner
	solved     []ode.Result
	schedules  []*schedule.Schedule
}

func (r *runner) Run(ctx context.Context, batch models.Batch, results []models.Result) error {
	r.solved = resized(r.solved, len(results))
	r.schedules = resized(r.schedules, len(results))
	clear(r.schedules)
	for i, run := range batch.Runs {
		r.schedules[i] = run.Schedule
	}
	for i := range results {
		r.solved[i].Curves, r.solved[i].Readings = results[i].Curves, results[i].Readings
	}
	if err := r.integrator.RunScheduled(ctx, batch.Inputs, r.schedules, r.solved); err != nil {
		return err
	}
	for i := range results {
		end := r.end
		if r.schedules[i] != nil {
			end = r.schedules[i].End
		}
		r.convert(&r.solved[i], end, &results[i])
	}
	return nil
}

func (s *simulator) convert(solved *ode.Result, end float64, result *models.Result) {
	*result = models.Result{Curves: solved.Curves, Readings: solved.Readings, Fields: resized(result.Fields, len(s.layout.Fields))}
	if failure := solved.Failure; failure != nil {
		cause := failure.Reason.Error()
		if failure.Source != "" {
			cause += " (" + failure.Source + ")"
		}
		result.Failure = models.Failure{Cause: cause, Entity: failure.Entity, Time: failure.Time}
		return
	}
	if !s.keepNonFinite {
		result.Failure = s.checkCurves(solved.Curves)
	}
	for k, time := range solved.Crossings {
		if math.IsInf(time, 1) {
			solved.Crossings[k] = end
			result.Remarks |= models.Censored
		}
	}
	fields := result.Fields
	for _, group := range [...][]float64{solved.Finals, solved.Peaks, solved.Crossings} {
		for k, value := range group {
			fields[k] = append(fields[k][:0], value)
		}
		fields = fields[len(group):]
	}
}

func (s *simulator) checkCurves(curves []float64) error {
	at := arrays.IndexNotFinite(curves)
	if at < 0 {
		return nil
	}
	times := s.layout.Times
	return models.Failure{
		Cause: fmt.Sprint("the value is ", curves[at]), Entity: s.layout.Entities[at/len(times)], Time: times[at%len(times)],
	}
}

// resized keeps the elements beyond a slice's length, whose memory can be reused.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
