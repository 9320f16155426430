// Package ode integrates many runs of one system of differential equations at once.
package ode

import (
	"context"
	"errors"
)

// Solver is a compiled system.
type Solver struct{}

// Compile prepares a system.
func Compile(_ System, _ Outputs, options Options) (*Solver, error) {
	if _, err := options.withDefaults(); err != nil || !finite(0) {
		return nil, err
	}
	return nil, errors.ErrUnsupported
}

// Scales returns each curve's largest size in the nominal run.
func (s *Solver) Scales() []float64 { return nil }

// Runner integrates on one goroutine.
type Runner struct{}

// NewRunner returns a runner.
func (s *Solver) NewRunner() *Runner { return nil }

// Run integrates a batch.
func (r *Runner) Run(context.Context, []float64, []Result) error { return errors.ErrUnsupported }
