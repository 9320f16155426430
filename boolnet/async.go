package boolnet

import (
	"context"
	"math"
	"slices"
)

// Limits of [Network.Asynchronous].
const (
	maxAsyncGenes  = 28 // in one part; they take 1.1 GB
	maxAsyncInputs = 18
	maxAsyncStates = 1 << 32 // in all parts
)

// Asynchronous returns all attractors when one gene changes at a time: the sets of
// states that reach each other and no other state.
//
// Each setting of the inputs is a part of its own, searched without the genes that
// the setting decides. So the whole network may be much larger than a part.
func (n *Network) Asynchronous(ctx context.Context) ([]Attractor, error) {
	inputs := n.inputs()
	if len(inputs) > maxAsyncInputs {
		return nil, limitf("asynchronous search is limited to %d free inputs; this network has %d", maxAsyncInputs, len(inputs))
	}
	part := func(setting int) []Expr {
		values := n.fixedValues()
		for bit, gene := range inputs {
			values[gene] = Expr(setting >> bit & 1)
		}
		n.percolate(values)
		return values
	}
	if err := checkParts(1<<len(inputs), part); err != nil {
		return nil, err
	}
	var attractors []Attractor
	var graph stateGraph
	listed := listing{genes: len(n.genes)}
	for setting := range 1 << len(inputs) {
		space := n.subspace(part(setting))
		graph.build(space.network)
		found, err := graph.attractors(ctx, &listed)
		if err != nil {
			return nil, err
		}
		n.report(Progress{Share: math.Ldexp(float64(setting+1), -len(inputs))})
		for _, states := range found {
			attractors = append(attractors, Attractor{States: space.states(states)})
		}
	}
	return sorted(attractors), nil
}

func checkParts(parts int, part func(int) []Expr) error {
	var states uint64
	for setting := range parts {
		free := len(slices.DeleteFunc(part(setting), func(value Expr) bool { return value != varying }))
		if free > maxAsyncGenes {
			return limitf("asynchronous search is limited to %d genes that the inputs leave undecided; this network has %d or more", maxAsyncGenes, free)
		}
		if states += 1 << free; states > maxAsyncStates {
			return limitf("asynchronous search is limited to 2^32 states over all settings of the inputs")
		}
	}
	return nil
}
