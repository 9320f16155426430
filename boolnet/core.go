package boolnet

import (
	"context"
	"slices"
)

// core is the part of a network that decides its synchronous attractors. It leaves out the genes
// that fixed ones decide, and those from which no feedback loop can be reached. Each attractor
// of the core stands for one of the whole network, with as many states.
type core struct {
	whole *Network // with the decided genes fixed
	kept  []int    // the position in the whole of each gene of the core
}

func newCore(n *Network) (core, *Network) {
	values := n.fixedValues()
	n.percolate(values)
	whole := *n
	whole.rules, whole.fixed, whole.watch = slices.Clone(n.rules), slices.Clone(n.fixed), nil
	for gene, value := range values {
		if value != varying {
			whole.rules[gene], whole.fixed[gene] = value, true
		}
	}
	undecided := n.subspace(values)
	for _, gene := range undecided.free {
		values[gene] = False // any value will do for a gene that the core does not read
	}
	for _, i := range undecided.network.decidingGenes() {
		values[undecided.free[i]] = varying
	}
	deciding := n.subspace(values)
	return core{&whole, deciding.free}, deciding.network.Watched(n.watch)
}

// expand returns the whole network's attractors for some of the core's.
func (c core) expand(ctx context.Context, attractors []Attractor) ([]Attractor, error) {
	starts := NewStates(len(c.whole.genes), len(attractors))
	for i, attractor := range attractors {
		for k, gene := range c.kept {
			starts.Set(i, gene, attractor.States.On(0, k))
		}
	}
	expanded, err := c.whole.Follow(ctx, starts, nil, nil)
	for i := range expanded {
		expanded[i].Basin = 0
	}
	return expanded, err
}
