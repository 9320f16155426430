// Package ode integrates many runs of one system of differential equations at once,
// one in each SIMD lane.
//
// [Compile] turns a [System] into lane programs. A whole step, with its error control, is
// straight-line code. Each lane has its own time and step size, and takes the next run when
// it finishes. A run goes first by Taylor series (taylor.go). One that is stiff, or fails, is
// made again by Rodas5P with a sparse LU, and if that fails, with a pivoting one.
//
// Steps never depend on the output times, which are met by dense output. They end at
// each jump in time that a rate holds, and at each event and crossing. Tolerances have
// no units: see [Options].
//
// Each run estimates the error of every value that it records, relative to that value
// (drift.go, doubt.go). A run in doubt is made again with more care, or fails (care.go).
// So is one whose steps were too long to let something grow (pace.go, spectrum.go).
//
// A run may get doses and follow a schedule of its own (course.go, doses.go, steady.go).
//
// A run's result depends on its parameters and its schedule alone, to the bit: not on its lane, its
// batch or the processor.
package ode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/simkern/simkern/solvers/schedule"
)

// Limits.
const (
	mostStates    = 20_000
	mostCouplings = 4_000_000
	mostSteps     = 1_000_000
)

// Solver is a compiled system. It is safe for concurrent use.
type Solver struct {
	// first makes every run. If it is the series, second makes those that it gives up.
	first  *family
	second func() (*family, error)
}

// Compile prepares to record the outputs of runs of a system, and makes the nominal
// run. Nothing may be added to the system's graph while the solver is in use.
func Compile(system System, outputs Outputs, options Options) (*Solver, error) {
	resolved, err := options.Resolved()
	if err != nil {
		return nil, err
	}
	if err := check(system, outputs); err != nil {
		return nil, err
	}
	sure := options
	sure.Method = cmp.Or(sure.Method, Rodas5P)
	second := sync.OnceValues(func() (*family, error) { return newFamily(system, outputs, sure) })
	// A lone run would not repay the time that a series takes to compile.
	if options.Method == Auto && !options.Precise && system.suitsSeries(orderFor(resolved.forSeries(options.RelTol != 0).RelTol), second) {
		series, err := newFamily(system, outputs, options)
		if err != nil || !series.mostlyFails {
			return &Solver{series, second}, err
		}
	}
	first, err := second()
	return &Solver{first: first}, err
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
func (s *Solver) Scales() []float64 { return slices.Clone(s.first.scales) }

// Runner integrates on one goroutine.
type Runner struct {
	solver        *Solver
	mostSteps     int
	first, second crew
	jobs          []job
}

// NewRunner returns a runner with working memory of its own.
func (s *Solver) NewRunner() *Runner {
	return &Runner{solver: s, mostSteps: mostSteps, first: crew{family: s.first}}
}

// Run fills results[i] from row i of parameters, reusing the slices that it holds. A
// run that fails says so in its result. Lanes fall idle at the end of a batch, so give
// a few hundred runs at a time.
func (r *Runner) Run(ctx context.Context, parameters []float64, results []Result) error {
	return r.RunScheduled(ctx, parameters, nil, results)
}

// RunScheduled is [Runner.Run] with a schedule for each run. A run with none covers the system's span.
func (r *Runner) RunScheduled(ctx context.Context, parameters []float64, schedules []*schedule.Schedule, results []Result) error {
	columns, course := len(r.first.plan.parameters), r.first.plan.course
	if course == nil && slices.ContainsFunc(schedules, func(s *schedule.Schedule) bool { return s != nil }) {
		return errors.New("the system was not compiled to follow schedules")
	}
	if course != nil && course.Before {
		columns *= 2
	}
	if len(parameters) != columns*len(results) {
		return fmt.Errorf("%d runs need %d parameters each, not %d in all", len(results), columns, len(parameters))
	}
	r.jobs = r.jobs[:0]
	for i := range results {
		r.jobs = append(r.jobs, job{parameters: parameters[i*columns : (i+1)*columns], result: &results[i], mostSteps: r.mostSteps})
		if schedules != nil {
			r.jobs[i].schedule = schedules[i]
		}
	}
	if err := r.first.integrate(ctx, r.jobs); err != nil || r.solver.second == nil {
		return err
	}
	failed := slices.DeleteFunc(r.jobs, func(j job) bool { return j.result.Failure == nil })
	if len(failed) == 0 {
		return nil
	}
	var err error
	if r.second.family, err = r.solver.second(); err != nil {
		return err
	}
	return r.second.integrate(ctx, failed)
}
