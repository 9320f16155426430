// Package ode integrates many runs of one system of differential equations at once,
// one in each SIMD lane.
//
// [Compile] turns a [System] into lane programs. A whole step, with its Jacobian, sparse
// LU, stages and error control, is straight-line code. Each lane has its own time and
// step size, and takes the next run when it finishes. A run that fails is made again by
// the same method with a pivoting LU.
//
// Steps never depend on the output times, which are met by dense output. They end at
// each jump in time that a rate holds, and at each event and crossing. Tolerances have
// no units: see [Options].
//
// A run's result depends on its parameters alone, to the bit: not on its lane, its
// batch or the processor.
package ode

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
)

// Limits.
const (
	mostStates = 20_000
	mostSteps  = 1_000_000
	// fewerSteps bounds the nominal run, and a second try at a run that took too many.
	fewerSteps = mostSteps / 10
)

// Solver is a compiled system. It is safe for concurrent use.
type Solver struct {
	plan     *plan
	pivoting func() (*plan, error) // nil if the plan pivots itself
	sizes    *sizes
	scales   []float64
}

// Compile prepares to record the outputs of runs of a system, and makes the nominal
// run. Nothing may be added to the system's graph while the solver is in use.
func Compile(system System, outputs Outputs, options Options) (*Solver, error) {
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	if err := check(system, outputs); err != nil {
		return nil, err
	}
	s := &Solver{}
	if s.plan, err = newPlan(system, outputs, options); err != nil {
		return nil, err
	}
	if s.plan.options.Method != Pivoting {
		options.Method = Pivoting
		s.pivoting = sync.OnceValues(func() (*plan, error) { return newPlan(system, outputs, options) })
	}
	return s, s.runNominal(system.Nominal)
}

func check(system System, outputs Outputs) error {
	if err := CheckSpan(system.Start, system.End); err != nil {
		return err
	}
	if len(system.States) > mostStates {
		return fmt.Errorf("%d states are more than the limit of %d", len(system.States), mostStates)
	}
	for k, t := range outputs.Times {
		if !(t >= system.Start-instant(t) && t <= system.End+instant(t) && finite(t)) {
			return fmt.Errorf("the output time %g is outside the model's span, from %g to %g", t, system.Start, system.End)
		}
		if k > 0 && t < outputs.Times[k-1] {
			return fmt.Errorf("output times must ascend, but %g follows %g", t, outputs.Times[k-1])
		}
	}
	return nil
}

// runNominal finds the sizes of the states and of the curves.
func (s *Solver) runNominal(parameters []float64) error {
	unknown := func() *sizes {
		return &sizes{largest: make([]float64, len(s.plan.y)), noisy: make([]bool, len(s.plan.y))}
	}
	found, result := unknown(), Result{}
	var atStart []float64
	scout := func(l *lane) {
		p := l.plan
		if l.get(p.accepted) == 0 {
			return
		}
		starting := l.get(p.budget) == float64(l.allowed)
		if starting {
			clear(s.scales)
		}
		found.note(l)
		l.observeNow(l.get(p.t))
		for i, curve := range p.curves {
			if size := math.Abs(l.get(curve)); finite(size) {
				s.scales[i] = max(s.scales[i], size)
			}
		}
		if starting {
			atStart = slices.Clone(s.scales)
		}
	}
	s.sizes, s.scales = unknown(), make([]float64, len(s.plan.curves))
	nominal := &Runner{solver: s, mostSteps: fewerSteps, scout: scout}
	if err := nominal.integrate(context.Background(), []job{{parameters, &result}}); err != nil {
		return err
	}
	// The last sizes of a run that broke down say nothing about runs that do not.
	if result.Failure != nil && result.Failure.Reason != TooManySteps {
		clear(s.scales)
		copy(s.scales, atStart)
	} else if slices.Max(append(found.largest, 0)) > 0 {
		s.sizes, found.typical = found, typicalSize(found.largest)
	}
	return nil
}

// Scales returns each curve's largest size in the nominal run, or at its start if it failed.
func (s *Solver) Scales() []float64 { return slices.Clone(s.scales) }

// Runner integrates on one goroutine.
type Runner struct {
	solver       *Solver
	mostSteps    int
	scout        func(*lane)
	first, again *engine
	jobs         []job
}

// NewRunner returns a runner with working memory of its own.
func (s *Solver) NewRunner() *Runner { return &Runner{solver: s, mostSteps: mostSteps} }

// Run fills results[i] from row i of parameters, reusing the slices that it holds. A
// run that fails says so in its result. Lanes fall idle at the end of a batch, so give
// a few hundred runs at a time.
func (r *Runner) Run(ctx context.Context, parameters []float64, results []Result) error {
	columns := len(r.solver.plan.parameters)
	if len(parameters) != columns*len(results) {
		return fmt.Errorf("%d runs need %d parameters each, not %d in all", len(results), columns, len(parameters))
	}
	r.jobs = r.jobs[:0]
	for i := range results {
		r.jobs = append(r.jobs, job{parameters[i*columns : (i+1)*columns], &results[i]})
	}
	return r.integrate(ctx, r.jobs)
}

func (r *Runner) integrate(ctx context.Context, jobs []job) error {
	if r.first == nil {
		r.first = r.newEngine(r.solver.plan)
	}
	if err := r.first.integrate(ctx, jobs); err != nil || r.solver.pivoting == nil {
		return err
	}
	var stalled, exhausted []job
	for _, j := range jobs {
		if failure := j.result.Failure; failure == nil {
			continue
		} else if failure.Reason == TooManySteps {
			exhausted = append(exhausted, j)
		} else if failure.Reason == StepTooSmall || failure.Reason == BadRate || failure.Reason == BlowUp {
			stalled = append(stalled, j)
		}
	}
	if err := r.takeOver(ctx, stalled, r.mostSteps); err != nil {
		return err
	}
	return r.takeOver(ctx, exhausted, r.mostSteps/10)
}

// takeOver makes failed runs again with pivoting. Of two failures it keeps the later.
func (r *Runner) takeOver(ctx context.Context, failed []job, steps int) error {
	if len(failed) == 0 {
		return nil
	}
	if r.again == nil {
		p, err := r.solver.pivoting()
		if err != nil {
			return err
		}
		r.again = r.newEngine(p)
	}
	earlier := make([]*Failure, len(failed))
	for i, j := range failed {
		earlier[i] = j.result.Failure
	}
	r.again.mostSteps = steps
	err := r.again.integrate(ctx, failed)
	for i, j := range failed {
		if later := j.result.Failure; later != nil && later.Time <= earlier[i].Time {
			j.result.Failure = earlier[i]
		}
	}
	return err
}

func (r *Runner) newEngine(p *plan) *engine {
	e := newEngine(p, r.solver.sizes, r.mostSteps)
	e.scout = r.scout
	return e
}
