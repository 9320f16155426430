// Package network makes any minimum-cost flow problem a [models.Model].
//
// Arcs are numbered from 1. Its inputs are "cost.ARC". A run gives the canonical
// optimum of [netflow.Solver.Settle]: the fields flows, cost and exit, and a curve
// "flows.ARC" for each arc. The list of flows starts with a 0, so that an arc's number
// is its index. With exits, the outcome is the number, from 1, of the one that
// carries most, or 0 if none carries any.
package network

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/observe"
	"github.com/simkern/simkern/netflow"
)

// Model is a network whose costs may change.
type Model struct {
	problem *netflow.Problem
	exits   []int // from 0
}

// New returns the model of a problem, with the given arcs as its exits.
func New(p *netflow.Problem, exits []int) (*Model, error) {
	if _, err := netflow.NewSolver(p); err != nil {
		return nil, err
	}
	m := &Model{problem: p}
	for _, arc := range exits {
		if arc < 1 || arc > len(p.Arcs) {
			return nil, fmt.Errorf("exit %d is not an arc: they are numbered from 1 to %d", arc, len(p.Arcs))
		}
		if slices.Contains(m.exits, arc-1) {
			return nil, fmt.Errorf("arc %d is listed twice as an exit", arc)
		}
		m.exits = append(m.exits, arc-1)
	}
	return m, nil
}

// Load is [New] for a DIMACS file. name stands for the file in messages.
func Load(name string, data []byte, exits []int) (*Model, error) {
	p, err := netflow.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return New(p, exits)
}

// Layered is [New] for a random network, whose exits are the arcs into its sink.
func Layered(shape netflow.Layered) (*Model, error) {
	p, exits, err := shape.Generate()
	if err != nil {
		return nil, err
	}
	return &Model{p, exits}, nil
}

// Problem has the nominal costs. The caller must not change it.
func (m *Model) Problem() *netflow.Problem { return m.problem }

// Inputs lists the arcs' costs.
func (m *Model) Inputs() []models.Input {
	inputs := make([]models.Input, len(m.problem.Arcs))
	for i, arc := range m.problem.Arcs {
		inputs[i] = models.Input{Name: "cost." + strconv.Itoa(i+1), Nominal: arc.Cost}
	}
	return inputs
}

type simulator struct {
	*Model
	request  models.Request
	layout   models.Layout
	observer *observe.Observer
}

// Prepare lets formulas observe the flows, cost and exit.
func (m *Model) Prepare(request models.Request) (models.Simulator, error) {
	var names []string
	for arc := range m.problem.Arcs {
		names = append(names, "flows."+strconv.Itoa(arc+1))
	}
	observer, err := observe.New(request, append(names, "cost", "exit"), len(names))
	if err != nil {
		return nil, err
	}
	s := &simulator{Model: m, request: request, observer: observer}
	s.layout.HasOutcome = len(m.exits) > 0
	if request.Fields {
		s.layout.Fields = []models.Field{{Name: "flows", List: true}, {Name: "cost"}, {Name: "exit"}}
	}
	return s, observer.Describe(&s.layout, s, m.Inputs(), request.Varied)
}

func (s *simulator) Layout() models.Layout { return s.layout }

type runner struct {
	*simulator
	observer *observe.Observer
	solver   *netflow.Solver
	costs    []float64
	values   []float64 // a 0, the flows, the cost and the exit
}

func (s *simulator) NewRunner() models.Runner {
	return &runner{simulator: s, observer: s.observer.Clone(), costs: s.problem.Costs(), values: make([]float64, len(s.problem.Arcs)+3)}
}

func (r *runner) Run(ctx context.Context, batch models.Batch, results []models.Result) (err error) {
	inputs := batch.Inputs
	if r.solver == nil {
		if r.solver, err = netflow.NewSolver(r.problem); err != nil {
			return err
		}
	}
	varied := r.request.Varied
	for i := range results {
		for column, arc := range varied {
			r.costs[arc] = inputs[i*len(varied)+column]
		}
		results[i].Failure = r.solve(ctx, &results[i])
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

func (r *runner) solve(ctx context.Context, result *models.Result) error {
	status, err := r.solver.Solve(ctx, r.costs)
	if err != nil {
		return err
	}
	if status != netflow.Optimal {
		return fmt.Errorf("the flow problem is %s", status)
	}
	exit, tied, err := r.solver.Settle(ctx, r.exits)
	if err != nil {
		return err
	}
	result.Outcome, result.Remarks = float64(exit+1), 0
	if tied {
		result.Remarks = models.Tied
	}
	if !r.request.Curves && !r.request.Fields {
		return nil
	}
	end := 1 + len(r.costs)
	r.solver.Flows(r.values[1:end])
	r.values[end], r.values[end+1] = r.solver.Cost(), result.Outcome
	if r.request.Fields {
		own := slices.Clone(r.values)
		result.Fields = append(result.Fields[:0], own[:end:end], own[end:end+1:end+1], own[end+1:])
	}
	result.Curves, err = r.observer.Curves(result.Curves, r.values[1:])
	return err
}
