package boolnet

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/simkern/simkern/solvers/parallel"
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
// memory and traced further. A gene from which no feedback loop can be reached has
// no say in the attractor: it doubles every basin, and is not tried.
func (n *Network) Exhaustive(ctx context.Context, workers int) ([]Attractor, error) {
	space := n.subspace(n.fixedValues())
	counted := space.network.decidingGenes()
	if free := len(space.free); len(counted) > maxCounted || free > maxFree {
		return nil, limitf("exhaustive search is limited to %d genes in or above feedback loops, of %d free genes; this network has %d of %d",
			maxCounted, maxFree, len(counted), free)
	}
	left, err := survivors(ctx, space.network, counted, workers)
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
	readers := make([]int, n.firstGate()+len(n.gates))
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

// survivors counts where all settings of some genes are after a few updates. It
// tries more updates as long as too many states are left.
func survivors(ctx context.Context, n *Network, genes []int, workers int) (*tally, error) {
	for _, try := range []struct{ updates, room int }{{2, 1 << 16}, {6, 1 << 22}, {32, maxTally}} {
		left, err := countSurvivors(ctx, n, newCounter(genes), try.updates, try.room, workers)
		if !errors.Is(err, errCrowded) {
			return left, err
		}
	}
	return nil, errCrowded
}

func countSurvivors(ctx context.Context, n *Network, settings *counter, updates, room, workers int) (*tally, error) {
	const blocksPerJob = 256
	jobs := (settings.blocks() + blocksPerJob - 1) / blocksPerJob
	total := newTally(room)
	counters := make([]*survivorCounter, min(parallel.Workers(workers), jobs))
	for i := range counters {
		counters[i] = &survivorCounter{newMachine(n), NewStates(len(n.genes), settings.settings()), newTally(maxTally)}
	}
	err := parallel.For(ctx, workers, jobs, func(worker, job int) error {
		c := counters[worker]
		for number := job * blocksPerJob; number < min((job+1)*blocksPerJob, settings.blocks()); number++ {
			clear(c.state)
			settings.load(c.state, number)
			for range updates {
				c.step()
			}
			c.count()
		}
		return total.absorb(c.recent)
	})
	return total, err
}

// survivorCounter is one worker's part of countSurvivors. Its own tally is emptied
// after each job, so that it stays in the cache.
type survivorCounter struct {
	*machine
	unpacked States
	recent   *tally
}

func (c *survivorCounter) count() {
	c.state.store(c.unpacked)
	state, run := c.unpacked.word(0, 0), uint64(0)
	for lane := range c.unpacked.Len() {
		if next := c.unpacked.word(lane, 0); next != state {
			c.recent.add(state, run)
			state, run = next, 0
		}
		run++
	}
	c.recent.add(state, run)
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
