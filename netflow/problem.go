// Package netflow finds flows of least cost, by the network simplex method.
//
// A [Problem] comes from [Parse], from [Layered], or from a literal.
// [Problem.Solve] solves it once. A [Solver] solves it again and again under other
// costs, each time from an earlier optimum, and can settle ties by a fixed rule.
//
// All arithmetic is in whole numbers, after scaling by a power of ten. So decimals
// are exact, no tolerance decides a pivot, and every processor gives the same bits.
package netflow

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
)

// Limits on a problem.
const (
	MaxNodes = 10_000_000
	MaxArcs  = 20_000_000
	// maxAmount is the largest supply or lower bound. Past it, float64 skips whole numbers.
	maxAmount = 1<<53 - 1
)

// Problem asks for the cheapest flow that keeps each arc within its bounds, and
// makes each node's outflow minus its inflow equal its supply.
type Problem struct {
	Supply []float64 // for each node; negative for a demand
	Arcs   []Arc
}

// Arc joins two nodes, numbered from 0. Cap is math.Inf(1) if there is no limit.
type Arc struct {
	From, To       int
	Low, Cap, Cost float64
}

// Status says how a solve ended.
type Status string

// A problem with no feasible flow is Infeasible, whatever its costs.
const (
	Optimal    Status = "optimal"
	Infeasible Status = "infeasible"
	Unbounded  Status = "unbounded"
)

// Solution has an objective and flows only if its status is Optimal.
type Solution struct {
	Status    Status
	Objective *big.Rat // exact, as it may need more digits than a float64 has
	Flows     []float64
}

// Solve returns one of the cheapest flows.
func (p *Problem) Solve(ctx context.Context) (Solution, error) {
	s, err := NewSolver(p)
	if err != nil {
		return Solution{}, err
	}
	costs := p.Costs()
	status, err := s.Solve(ctx, costs)
	if status != Optimal {
		return Solution{Status: status}, err
	}
	flows := make([]float64, len(p.Arcs))
	s.Flows(flows)
	return Solution{Optimal, s.exactCost(), flows}, nil
}

// Costs returns a new list of the arcs' costs.
func (p *Problem) Costs() []float64 {
	costs := make([]float64, len(p.Arcs))
	for i, arc := range p.Arcs {
		costs[i] = arc.Cost
	}
	return costs
}

func checkSize(nodes, arcs int) error {
	if nodes > MaxNodes || arcs > MaxArcs {
		return fmt.Errorf("%d nodes and %d arcs are past the limits of %d and %d", nodes, arcs, MaxNodes, MaxArcs)
	}
	return nil
}

func (p *Problem) check() error {
	for node, supply := range p.Supply {
		if err := checkAmount("supply", supply); err != nil {
			return fmt.Errorf("node %d: %w", node+1, err)
		}
	}
	for i := range p.Arcs {
		if err := p.Arcs[i].check(len(p.Supply)); err != nil {
			return fmt.Errorf("arc %d: %w", i+1, err)
		}
	}
	return checkSize(len(p.Supply), len(p.Arcs))
}

func checkAmount(kind string, amount float64) error {
	if math.Abs(amount) <= maxAmount {
		return nil
	}
	return fmt.Errorf("the %s %g is past the limit of 9e15 either way", kind, amount)
}

func (a *Arc) check(nodes int) error {
	switch {
	case min(a.From, a.To) < 0 || max(a.From, a.To) >= nodes:
		return errors.New("it joins a node that does not exist")
	case math.IsNaN(a.Cap):
		return errors.New("the capacity is not a number")
	}
	return checkAmount("lower bound", a.Low)
}
