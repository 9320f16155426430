package ode

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A hub is a term that reads many states and that many rates read, such as a total
// population. It would make the Jacobian dense. So the linear systems have its change
// as one more unknown, after the states, with an equation of its own.

// many states, and many rates, make a hub.
const many = 16

// linearise finds the matrix of a step's linear systems, less the shift of its diagonal.
func (c *compiler) linearise(rates []graph.Node) error {
	g := c.g
	rates = c.flattenRoots(rates)
	hubs := c.hubsOf(rates)
	extra, balances := valuesOf(c.slots(len(hubs))), make([]graph.Node, len(hubs))
	originals := map[graph.Node]graph.Node{}
	rates = g.Rewrite(g, rates, func(n graph.Node, args []graph.Node) (graph.Node, bool) {
		k, isHub := slices.BinarySearch(hubs, n)
		if !isHub {
			return 0, false
		}
		balances[k], originals[extra[k]] = g.Sub(g.Apply(g.Op(n), args...), extra[k]), n
		return extra[k], true
	})
	equations, unknowns := slices.Concat(rates, balances), slices.Concat(valuesOf(c.y), extra)
	reads, couplings := countReads(g, g.Reachable(equations...), unknowns), 0
	for _, equation := range equations {
		couplings += int(reads[equation])
	}
	if couplings > mostCouplings {
		return fmt.Errorf("the rates read more than %d states in all, which only the explicit method can handle", mostCouplings)
	}
	c.pattern, c.slopes, c.byTime = c.differentiate(equations, unknowns, originals)
	return nil
}

// hubsOf returns the hubs in ascending order.
func (c *compiler) hubsOf(rates []graph.Node) (hubs []graph.Node) {
	g, nodes := c.g, c.g.Reachable(rates...)
	reads, readers, uses := countReads(g, nodes, valuesOf(c.y)), countReaders(g, nodes, rates), make([]int32, g.Len())
	for _, n := range nodes {
		for _, arg := range g.Args(n) {
			uses[arg]++
		}
	}
	for _, n := range nodes {
		if uses[n] > 1 && reads[n] >= many && readers[n] >= many && c.of(n) == onState && !g.Op(n).Logical() {
			hubs = append(hubs, n)
		}
	}
	return hubs
}

// ownSlopes returns the slope of each rate by its own state, but for what passes through a hub.
func ownSlopes(g *graph.Graph, rates, states []graph.Node) []graph.Node {
	const standIns = -1 // a bank
	nodes := g.Reachable(rates...)
	reads, readers := countReads(g, nodes, states), countReaders(g, nodes, rates)
	originals := map[graph.Node]graph.Node{}
	rates = g.Rewrite(g, rates, func(n graph.Node, _ []graph.Node) (graph.Node, bool) {
		if reads[n] < many || readers[n] < many {
			return 0, false
		}
		originals[g.Var(standIns, int(n))] = n
		return g.Var(standIns, int(n)), true
	})
	slopes := make([]graph.Node, len(rates))
	for i, row := range g.Jacobian(rates, states) {
		if own := slices.IndexFunc(row, func(p graph.Partial) bool { return p.Column == i }); own >= 0 {
			slopes[i] = g.Select(g.IsFinite(row[own].Node), row[own].Node, graph.Zero)
		}
	}
	return g.Substitute(slopes, originals)
}

// countReads returns, for each of the nodes, how many of the variables it depends on.
func countReads(g *graph.Graph, nodes, variables []graph.Node) []int32 {
	return countMarks(g, variables, func(marks []uint64) {
		for _, n := range nodes {
			for _, arg := range g.Args(n) {
				marks[n] |= marks[arg]
			}
		}
	})
}

// countReaders returns, for each of the nodes, how many of the roots depend on it.
func countReaders(g *graph.Graph, nodes, roots []graph.Node) []int32 {
	return countMarks(g, roots, func(marks []uint64) {
		for _, n := range slices.Backward(nodes) {
			for _, arg := range g.Args(n) {
				marks[arg] |= marks[n]
			}
		}
	})
}

// countMarks gives each source a bit, 64 at a time, and counts those that spread to each node.
func countMarks(g *graph.Graph, sources []graph.Node, spread func(marks []uint64)) []int32 {
	counts, marks := make([]int32, g.Len()), make([]uint64, g.Len())
	for chunk := range slices.Chunk(sources, 64) {
		clear(marks)
		for bit, n := range chunk {
			marks[n] |= 1 << bit
		}
		spread(marks)
		for n, mark := range marks {
			counts[n] += int32(bits.OnesCount64(mark))
		}
	}
	return counts
}

// differentiate returns the equations' slopes by the unknowns, as a square sparse matrix,
// and by time, with stand-ins changed back to their originals. A slope that is not
// finite counts as 0.
func (c *compiler) differentiate(equations, unknowns []graph.Node, originals map[graph.Node]graph.Node) (p *pattern, slopes, byTime []graph.Node) {
	g, n := c.g, len(unknowns)
	p, byTime = &pattern{starts: []int{0}}, make([]graph.Node, n)
	for i, row := range g.Jacobian(equations, append(slices.Clip(unknowns), c.t.Node)) {
		at, found := slices.BinarySearchFunc(row, i, func(p graph.Partial, column int) int { return p.Column - column })
		if !found {
			row = slices.Insert(slices.Clone(row), at, graph.Partial{Column: i})
		}
		p.diagonal = append(p.diagonal, len(p.columns)+at)
		for _, partial := range row {
			if partial.Column == n {
				byTime[i] = partial.Node
			} else {
				p.columns, slopes = append(p.columns, partial.Column), append(slopes, partial.Node)
			}
		}
		p.starts = append(p.starts, len(p.columns))
	}
	p.chooseOrder()
	all := g.Substitute(slices.Concat(slopes, byTime), originals)
	for e, slope := range all {
		if c.isCurved(slope) {
			all[e] = g.Select(g.IsFinite(slope), slope, graph.Zero)
		}
	}
	return p, all[:len(slopes)], all[len(slopes):]
}
