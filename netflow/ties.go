package netflow

import (
	"context"
	"slices"
)

// exitTolerance is how much dearer a unit of flow through a lower exit may be, and
// still count as tied. It shrinks with the costs, if all are below 1.
const exitTolerance = 1e-9

// NoExit is the exit of a flow that uses none.
const NoExit = -1

// Settle replaces an optimal flow by the canonical one, which depends on the costs
// alone and not on earlier solves. Of all cheapest flows, that is the one with the
// least on the last arc, then on the arc before it, and so on.
//
// exits lists arcs, which count as coming after all others. Settle returns the
// position of the one that carries most. If another would at a cost within 1e-9 of
// the optimum, the flow is tied, and the first such exit gets it. Without exits,
// tied says whether there are several cheapest flows.
func (s *Solver) Settle(ctx context.Context, exits []int) (exit int, tied bool, err error) {
	discount := max(1, round(exitTolerance*min(1, s.ceiling)*s.perCost))
	if s.basis.isClearWithin(discount) {
		return s.busiest(exits), false, nil
	}
	if s.ties == nil {
		s.ties = newTies(s)
	}
	several := s.ties.canonicalise(exits)
	if len(exits) == 0 {
		return NoExit, several, nil
	}
	exit = s.busiest(exits)
	chosen := append(s.ties.kept[:0], s.flow...)
	for _, arc := range exits {
		s.prices[arc] -= discount
		status, err := s.optimise(ctx)
		s.prices[arc] += discount
		if err != nil {
			return NoExit, false, err
		}
		if status != Optimal {
			continue // the exit lies on a cycle that is free and has no limit
		}
		s.ties.canonicalise(exits)
		if other := s.busiest(exits); other != exit {
			if tied = true; uint(other) < uint(exit) {
				exit = other
				copy(chosen, s.flow)
			}
		}
	}
	s.flow, s.ties.kept = chosen, s.flow
	return exit, tied, nil
}

func (s *Solver) busiest(exits []int) int {
	exit, most := NoExit, int64(0)
	for i, arc := range exits {
		if flow := s.low[arc] + s.flow[arc]; flow > most {
			exit, most = i, flow
		}
	}
	return exit
}

// isClearWithin reports whether every change to an optimal flow costs more than margin.
func (b *basis) isClearWithin(margin int64) bool {
	near := 0
	for _, e := range b.edges[:b.real] {
		near += int(uint64(b.reduced(e)-margin-1) >> 63)
	}
	for _, n := range b.nodes[:b.root] {
		near -= int(uint32(n.edge-int32(b.real)) >> 31) // those in the tree are no change
	}
	return near == 0
}

// ties moves flow among the arcs whose reduced price is zero. The cheapest flows
// are exactly those that differ on such arcs alone.
type ties struct {
	solver *Solver
	free   []bool
	// The free arcs at each node are a chain of ends: 2*arc at From, 2*arc+1 at To.
	firstEnd, nextEnd []int32
	via, queue        []int32 // of a search: the end by which each node was reached
	kept              []int64
}

const noEnd = -1

func newTies(s *Solver) *ties {
	nodes, arcs := len(s.supply), len(s.flow)
	return &ties{
		solver: s, free: make([]bool, arcs), nextEnd: make([]int32, 2*arcs),
		firstEnd: make([]int32, nodes), via: slices.Repeat([]int32{noEnd}, nodes),
	}
}

// canonicalise reports whether there was a choice.
func (t *ties) canonicalise(exits []int) bool {
	if !t.findFree() {
		return false
	}
	for _, arc := range slices.Backward(exits) {
		t.empty(arc)
	}
	for arc := len(t.free) - 1; arc >= 0; arc-- {
		t.empty(arc)
	}
	return true
}

// findFree reports whether flow can move at no cost. Any cycle has an arc outside the tree.
func (t *ties) findFree() bool {
	s, b := t.solver, t.solver.basis
	for node := range t.firstEnd {
		t.firstEnd[node] = noEnd
	}
	var outside []int32
	for i, e := range b.edges[:b.real] {
		arc := b.about[i].arc
		if t.free[arc] = b.reduced(e) == 0 && s.width[arc] > 0 && !s.isCut(int(arc)); !t.free[arc] {
			continue
		}
		for _, end := range []int32{2 * arc, 2*arc + 1} {
			t.nextEnd[end], t.firstEnd[t.nodeAt(end)] = t.firstEnd[t.nodeAt(end)], end
		}
		if int(b.nodes[e.tail].edge) != i && int(b.nodes[e.head].edge) != i {
			outside = append(outside, 2*arc-b.about[i].turned)
		}
	}
	return slices.ContainsFunc(outside, func(end int32) bool { return t.closeCycle(end, false) })
}

// empty takes as much flow as it can off an arc, and leaves it at that.
func (t *ties) empty(arc int) {
	for t.free[arc] && t.solver.flow[arc] > 0 && t.closeCycle(int32(2*arc+1), true) {
	}
	t.free[arc] = false
}

func (t *ties) nodeAt(end int32) int32 {
	arc := &t.solver.problem.Arcs[end/2]
	if end%2 == 0 {
		return int32(arc.From)
	}
	return int32(arc.To)
}

// room is how much more flow can enter an arc at one end.
func (t *ties) room(end int32) int64 {
	if end%2 == 0 {
		return t.solver.width[end/2] - t.solver.flow[end/2]
	}
	return t.solver.flow[end/2]
}

// closeCycle looks, breadth first, for a way back for flow that enters an arc at
// the given end. If send is set, it fills that cycle.
func (t *ties) closeCycle(start int32, send bool) bool {
	goal := t.nodeAt(start)
	t.queue = append(t.queue[:0], t.nodeAt(start^1))
	t.via[t.queue[0]] = start
	for i := 0; i < len(t.queue) && t.via[goal] == noEnd; i++ {
		for end := t.firstEnd[t.queue[i]]; end != noEnd; end = t.nextEnd[end] {
			if far := t.nodeAt(end ^ 1); t.via[far] == noEnd && t.free[end/2] && end/2 != start/2 && t.room(end) > 0 {
				t.via[far], t.queue = end, append(t.queue, far)
			}
		}
	}
	found := t.via[goal] != noEnd
	if found && send {
		t.fill(start, t.via[goal])
	}
	for _, node := range t.queue {
		t.via[node] = noEnd
	}
	return found
}

func (t *ties) fill(start, last int32) {
	cycle := []int32{last}
	amount := t.room(last)
	for end := last; end != start; {
		end = t.via[t.nodeAt(end)]
		cycle, amount = append(cycle, end), min(amount, t.room(end))
	}
	for _, end := range cycle {
		t.solver.flow[end/2] += amount * int64(1-end%2*2)
	}
}
