package netflow

import (
	"context"
	"math"
)

// optimise pivots until no edge lowers the cost.
func (b *basis) optimise(ctx context.Context) (Status, error) {
	for pivots := 1; ; pivots++ {
		entering := b.choose()
		if entering < 0 {
			return Optimal, nil
		}
		if !b.pivot(entering) {
			return Unbounded, nil
		}
		if b.shifted > renumberEvery*len(b.edges) {
			b.renumber()
		}
		if pivots%1024 == 0 && ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
	}
}

// pivot sends as much flow as it can round the cycle that an edge closes: along
// the edge, up from its head to the join, and down to its tail. The edge that
// fills up leaves the tree. It reports false if none does.
func (b *basis) pivot(entering int32) bool {
	e, width := b.edges[entering], b.about[entering].width
	tailPath, headPath := b.climb(e.tail, e.head)
	tailAt, tailRoom, headAt, headRoom := bottlenecks(b.nodes, tailPath, headPath, width)
	amount := min(tailRoom, headRoom)
	switch {
	case amount > maxFlow:
		return false
	case headAt >= 0 && headRoom <= tailRoom:
		top := headPath[headAt]
		b.retire(b.nodes[top].edge, top)
		b.move(headPath, headAt, tailPath, amount, node{parent: e.tail, edge: entering, up: amount, down: width - amount})
		b.shift(e.head, b.reduced(e))
	case tailAt >= 0:
		top := &b.nodes[tailPath[tailAt]]
		b.retire(top.edge, top.parent)
		b.move(tailPath, tailAt, headPath, -amount, node{parent: e.head, edge: entering, up: width - amount, down: amount})
		b.shift(e.tail, -b.reduced(e))
	default:
		send(b.nodes, headPath, amount, 0)
		send(b.nodes, tailPath, -amount, 0)
		b.turn(entering)
	}
	return true
}

// climb returns the nodes from u and from v up to their join, without it. Both
// climb at once, since each step waits for memory, until one meets the other's marks.
func (b *basis) climb(u, v int32) (fromU, fromV []int32) {
	nodes, marks := b.nodes, b.marks
	fromU, fromV = b.paths[0], b.paths[1][:len(b.paths[0])]
	if b.stamp > math.MaxInt32-2*int32(len(fromU)) {
		clear(marks)
		b.stamp = 1
	}
	first := b.stamp // lower marks are left from earlier climbs
	for i := range fromU {
		if mark := marks[u]; mark >= first && u <= b.root {
			b.stamp += int32(i) + 1
			return fromU[:i], fromV[:mark-first]
		}
		marks[u] = first + int32(i)
		if mark := marks[v]; mark >= first && v <= b.root {
			b.stamp += int32(i) + 1
			return fromU[:mark-first], fromV[:i]
		}
		marks[v] = first + int32(i)
		fromU[i], fromV[i] = u, v
		u, v = nodes[u].parent, nodes[v].parent
	}
	return nil, nil // not reached: both come to the root
}

// bottlenecks finds the least room on each side, at -1 if it is the entering edge's.
// Of the edges that fill up, the last after the join must leave, for the tree to stay
// strongly feasible. It stays a call for the reason that cheapest does.
//
//go:noinline
func bottlenecks(nodes []node, tailPath, headPath []int32, width int64) (tailAt int, tailRoom int64, headAt int, headRoom int64) {
	tailAt, tailRoom, headAt, headRoom = -1, width, -1, width
	for i, u := range tailPath {
		if room := nodes[u].down; room < tailRoom {
			tailAt, tailRoom = i, room
		}
	}
	for i, u := range headPath {
		if room := nodes[u].up; room <= headRoom {
			headAt, headRoom = i, room
		}
	}
	return tailAt, tailRoom, headAt, headRoom
}

// send moves flow up a path, and adds to the size of its subtrees.
func send(nodes []node, path []int32, amount int64, growth int32) {
	for _, u := range path {
		n := &nodes[u]
		n.up, n.down, n.size = n.up-amount, n.down+amount, n.size+growth
	}
}

// retire points an edge that leaves the tree at the end from which it has no room.
func (b *basis) retire(e, head int32) {
	if b.edges[e].head != head {
		b.turn(e)
	}
}
