package ode

import (
	"context"
	"sync"
)

// family is the plans of one method, and what the nominal runs showed of it.
type family struct {
	plans   [variants]func() (*plan, error) // each compiled when it is first needed
	plan    *plan                           // the first
	nominal nominal
	scales  []float64
	steps   int // of the nominal run
	// mostlyFails says that the nominal run failed, or most of those near it.
	mostlyFails bool
}

// A run that fails passes to a later variant of the plan. A series has only the first.
const (
	blended  = 1
	pivoting = 2
	variants = 4
)

func newFamily(system System, outputs Outputs, options Options) (*family, error) {
	f := &family{}
	for variant := range f.plans {
		options := options
		if variant&pivoting != 0 {
			options.Method = Pivoting
		} else if variant&blended != 0 && options.Method == Explicit {
			options.Method = Rodas5P
		}
		f.plans[variant] = sync.OnceValues(func() (*plan, error) { return newPlan(system, outputs, options, variant&blended != 0) })
	}
	var err error
	if f.plan, err = f.plans[0](); err != nil {
		return nil, err
	}
	pilots := &crew{family: f}
	if err := pilots.findSizes(system.Nominal); err != nil {
		return nil, err
	}
	if options.Precise || options.Method == Auto && f.mostlyFails {
		return f, nil
	}
	return f, pilots.findRung(system.Nominal)
}

// crew runs a family's plans on one goroutine.
type crew struct {
	*family
	engines [variants]*engine
}

func (c *crew) integrate(ctx context.Context, jobs []job) error {
	queues := [variants][]job{jobs}
	for variant := range queues {
		if len(queues[variant]) == 0 {
			continue
		}
		e, err := c.engine(variant)
		if err != nil {
			return err
		}
		if err := e.integrate(ctx, queues[variant]); err != nil {
			return err
		}
		for _, j := range queues[variant] {
			if j.result.Failure == nil || e.plan.order > 0 {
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
	j.failedBefore = j.result.Failure
	switch j.failedBefore.Reason {
	case Chatter:
		return variant | blended, !p.blended
	case TooManySteps:
		j.mostSteps /= 10
	case Unsettled, NoSteadyState:
		return variant | pivoting, p.options.Method == Explicit // which may be at the edge of its stability
	case StepTooSmall, BadRate, BlowUp:
	default:
		return 0, false
	}
	return variant | pivoting, p.options.Method != Pivoting
}

func (c *crew) engine(variant int) (*engine, error) {
	if c.engines[variant] == nil {
		p, err := c.plans[variant]()
		if err != nil {
			return nil, err
		}
		c.engines[variant] = newEngine(p, &c.nominal)
	}
	return c.engines[variant], nil
}
