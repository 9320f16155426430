package netflow

import "slices"

// ties moves flow among the arcs whose reduced price is zero. The cheapest flows
// are exactly those that differ on such arcs alone.
type ties struct {
	solver *Solver
	free   []bool
	// The free arcs at each node are a chain of ends: 2*arc at From, 2*arc+1 at To.
	firstEnd, nextEnd []int32
	searches          [2]search
	kept              []int64
}

const noEnd = -1

func newTies(s *Solver) *ties {
	nodes, arcs := len(s.supply), len(s.flow)
	return &ties{
		solver: s, free: make([]bool, arcs), nextEnd: make([]int32, 2*arcs),
		firstEnd: make([]int32, nodes),
		searches: [2]search{{via: slices.Repeat([]int32{noEnd}, nodes)}, {via: slices.Repeat([]int32{noEnd}, nodes)}},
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

// closeCycle looks for a way back for flow that enters an arc at the given end. If
// send is set, it fills that cycle. It searches from both ends of the way, which
// in a large network meet, or fail, long before one search would.
func (t *ties) closeCycle(start int32, send bool) bool {
	for side := range t.searches {
		t.searches[side].begin(t.nodeAt(start^1^int32(side)), start)
	}
	meeting, found := t.meet(start)
	if found && send {
		t.fill(start, meeting)
	}
	return found
}

// search is breadth first: along the flow on side 0, and against it on side 1.
type search struct {
	via   []int32 // for each node reached, the end at which flow enters the arc that led to it
	queue []int32
	done  int
}

func (s *search) begin(node, via int32) {
	for _, reached := range s.queue {
		s.via[reached] = noEnd
	}
	s.via[node], s.queue, s.done = via, append(s.queue[:0], node), 0
}

func (s *search) waiting() int { return len(s.queue) - s.done }

// meet returns the first node that both searches reach.
func (t *ties) meet(start int32) (node int32, found bool) {
	if node = t.nodeAt(start); node == t.nodeAt(start^1) {
		return node, true
	}
	for t.searches[0].waiting() > 0 && t.searches[1].waiting() > 0 {
		side := int32(0)
		if len(t.searches[1].queue) < len(t.searches[0].queue) {
			side = 1
		}
		own, other := &t.searches[side], &t.searches[1-side]
		own.done++
		for end := t.firstEnd[own.queue[own.done-1]]; end != noEnd; end = t.nextEnd[end] {
			if !t.free[end/2] || end/2 == start/2 || t.room(end^side) == 0 {
				continue
			}
			if far := t.nodeAt(end ^ 1); own.via[far] == noEnd {
				own.via[far], own.queue = end^side, append(own.queue, far)
				if other.via[far] != noEnd {
					return far, true
				}
			}
		}
	}
	return 0, false
}

func (t *ties) fill(start, meeting int32) {
	cycle, amount := []int32{start}, t.room(start)
	for side, s := range t.searches {
		for end := s.via[meeting]; end != start; end = s.via[t.nodeAt(end^int32(side))] {
			cycle, amount = append(cycle, end), min(amount, t.room(end))
		}
	}
	for _, end := range cycle {
		t.solver.flow[end/2] += amount * int64(1-end%2*2)
	}
}
