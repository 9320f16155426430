package boolnet

import (
	"cmp"
	"context"
	"slices"
)

// Limits of [Network.Exhaustive].
const (
	// maxCounted bounds the genes whose every setting is tried.
	maxCounted = 32
	// maxFree keeps a state, and the size of a basin, in one word.
	maxFree = 63
)

// Exhaustive returns all synchronous attractors, with the size of each basin.
//
// A few updates bring most networks down to a small set of states. So every state
// is updated a few times, the survivors are counted, and only they are kept in
// memory and traced further. Blocks of states that are bound to be the same after
// one update are tried once. A gene from which no feedback loop can be reached has
// no say in the attractor: it doubles every basin, and is not tried.
func (n *Network) Exhaustive(ctx context.Context, workers int) ([]Attractor, error) {
	space := n.subspace(n.fixedValues())
	counted := space.network.decidingGenes()
	if free := len(space.free); len(counted) > maxCounted || free > maxFree {
		return nil, limitf("exhaustive search is limited to %d genes in or above feedback loops, of %d free genes; this network has %d of %d",
			maxCounted, maxFree, len(counted), free)
	}
	left, err := survivors(ctx, space.network, counted, workers, n.report)
	if err != nil {
		return nil, err
	}
	next, err := left.link(ctx, space.network)
	if err != nil {
		return nil, err
	}
	cycles, basins := trace(left, next)
	attractors, listed := make([]Attractor, len(cycles)), listing{genes: len(n.genes)}
	for i, cycle := range cycles {
		if err := listed.add(len(cycle)); err != nil {
			return nil, err
		}
		attractors[i] = Attractor{space.states(cycle), basins[i] << (len(space.free) - len(counted))}
	}
	return sorted(attractors), nil
}

// decidingGenes returns the genes from which a feedback loop can be reached. Those
// with the least say come first, so that neighbouring lanes often end alike.
func (n *Network) decidingGenes() []int {
	readers := make([]int, n.nodeCount())
	operands := func(node int) []Expr {
		if node < n.firstGate() {
			return n.rules[node-1 : node]
		}
		g := n.gates[node-n.firstGate()]
		return []Expr{g.a, g.b}
	}
	var unread []int
	for node := 1; node < len(readers); node++ {
		for _, operand := range operands(node) {
			readers[operand.node()]++
		}
	}
	for node := 1; node < len(readers); node++ {
		if readers[node] == 0 {
			unread = append(unread, node)
		}
	}
	for i := 0; i < len(unread); i++ {
		for _, operand := range operands(unread[i]) {
			if readers[operand.node()]--; readers[operand.node()] == 0 && operand.node() > 0 {
				unread = append(unread, operand.node())
			}
		}
	}
	var genes []int
	for gene := range n.genes {
		if readers[1+gene] > 0 {
			genes = append(genes, gene)
		}
		if n.keeps(gene) {
			readers[1+gene] += len(readers)
		}
	}
	slices.SortStableFunc(genes, func(a, b int) int { return cmp.Compare(readers[1+a], readers[1+b]) })
	return genes
}

// trace finds the cycles among the states of t, given the place of each one's
// successor, and the sum of the counts that lead to each cycle.
func trace(t *tally, next []int32) (cycles [][]uint64, basins []uint64) {
	const unseen, onPath = 0, -1
	label := make([]int32, len(next)) // else the cycle's number, from 1
	var path []int32
	for start := range next {
		at := int32(start)
		for path = path[:0]; label[at] == unseen; at = next[at] {
			label[at] = onPath
			path = append(path, at)
		}
		found := label[at]
		if found == onPath {
			var cycle []uint64
			for _, place := range path[slices.Index(path, at):] {
				cycle = append(cycle, t.entries[place].state)
			}
			least := slices.Index(cycle, slices.Min(cycle))
			cycles, basins = append(cycles, slices.Concat(cycle[least:], cycle[:least])), append(basins, 0)
			found = int32(len(cycles))
		}
		for _, place := range path {
			label[place] = found
			basins[found-1] += t.entries[place].count
		}
	}
	return cycles, basins
}
