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
	mostStates    = 20_000
	mostCouplings = 4_000_000
	mostSteps     = 1_000_000
)

// Solver is a compiled system. It is safe for concurrent use.
type Solver struct {
	plans  [variants]func() (*plan, error) // each compiled when it is first needed
	plan   *plan                           // the first
	sizes  *sizes
	scales []float64
	// trustedSteps is the most steps of a run that is not checked at a tighter tolerance.
	trustedSteps int
}

// A run that fails passes to a later variant of the plan.
const (
	blended  = 1
	pivoting = 2
	variants = 4
)

// Compile prepares to record the outputs of runs of a system, and makes the nominal
// run. Nothing may be added to the system's graph while the solver is in use.
func Compile(system System, outputs Outputs, options Options) (*Solver, error) {
	chosen := options.RelTol != 0
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	if err := check(system, outputs); err != nil {
		return nil, err
	}
	s := &Solver{trustedSteps: math.MaxInt}
	for variant := range s.plans {
		options := options
		if variant&pivoting != 0 {
			options.Method = Pivoting
		} else if variant&blended != 0 && options.Method == Explicit {
			options.Method = Rodas5P
		}
		s.plans[variant] = sync.OnceValues(func() (*plan, error) { return newPlan(system, outputs, options, variant&blended != 0) })
	}
	if s.plan, err = s.plans[0](); err != nil {
		return nil, err
	}
	if err = s.runNominal(system.Nominal); err == nil && !chosen {
		s.trustedSteps, err = s.runPilots(system.Nominal)
	}
	return s, err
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

// Scales returns each curve's largest size in the nominal run, or at its start if it failed.
func (s *Solver) Scales() []float64 { return slices.Clone(s.scales) }

// Runner integrates on one goroutine.
type Runner struct {
	solver    *Solver
	sizes     *sizes
	mostSteps int
	scout     func(*lane)
	engines   [variants]*engine
	jobs      []job
}

// NewRunner returns a runner with working memory of its own.
func (s *Solver) NewRunner() *Runner { return &Runner{solver: s, sizes: s.sizes, mostSteps: mostSteps} }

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
		r.jobs = append(r.jobs, job{parameters: parameters[i*columns : (i+1)*columns], result: &results[i], mostSteps: r.mostSteps, tightened: 1})
	}
	return r.integrateChecked(ctx, r.jobs)
}

func (r *Runner) integrate(ctx context.Context, jobs []job) error {
	queues := [variants][]job{jobs}
	for variant := range queues {
		if len(queues[variant]) == 0 {
			continue
		}
		e, err := r.engine(variant)
		if err != nil {
			return err
		}
		if err := e.integrate(ctx, queues[variant]); err != nil {
			return err
		}
		for _, j := range queues[variant] {
			if j.result.Failure == nil {
				continue
			}
			if next, ok := takeOver(variant, e.plan, &j); ok {
				queues[next] = append(queues[next], j)
			}
		}
	}
	return nil
}

// takeOver chooses the variant that tries a failed run next, if there is one.
func takeOver(variant int, p *plan, j *job) (next int, ok bool) {
	j.earlier = j.result.Failure
	switch j.earlier.Reason {
	case Chatter:
		return variant | blended, !p.blended
	case TooManySteps:
		j.mostSteps /= 10
	case StepTooSmall, BadRate, BlowUp:
	default:
		return 0, false
	}
	return variant | pivoting, p.options.Method != Pivoting
}

func (r *Runner) engine(variant int) (*engine, error) {
	if r.engines[variant] == nil {
		p, err := r.solver.plans[variant]()
		if err != nil {
			return nil, err
		}
		r.engines[variant] = newEngine(p)
	}
	e := r.engines[variant]
	e.sizes, e.scout = r.sizes, r.scout
	return e, nil
}
