package netflow

import "context"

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
		if pivots%1024 == 0 && ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
	}
}

// pivot sends as much flow as it can round the cycle that an edge closes: along
// the edge, up from its head to the join, and down to its tail. The edge that
// fills up leaves the tree. It reports false if none does.
func (b *basis) pivot(entering int32) bool {
	e, width, nodes := b.edges[entering], b.about[entering].width, b.nodes
	// Of the edges that fill up, the last after the join must leave, for the tree
	// to stay strongly feasible.
	tailRoom, headRoom := width, width
	tailTop, headTop := int32(-1), int32(-1)
	u, v := e.tail, e.head
	for u != v {
		if nu, nv := &nodes[u], &nodes[v]; nu.size < nv.size {
			if nu.down < tailRoom {
				tailRoom, tailTop = nu.down, u
			}
			u = nu.parent
		} else {
			if nv.up <= headRoom {
				headRoom, headTop = nv.up, v
			}
			v = nv.parent
		}
	}
	join, amount := u, min(tailRoom, headRoom)
	if amount > maxFlow {
		return false
	}
	if amount > 0 {
		b.send(e.head, join, amount)
		b.send(e.tail, join, -amount)
	}
	gain := b.reduced(e)
	switch {
	case headTop >= 0 && headRoom <= tailRoom:
		b.retire(nodes[headTop].edge, headTop)
		b.move(headTop, e.head, join, node{parent: e.tail, edge: entering, up: amount, down: width - amount})
		b.shift(e.head, gain)
	case tailTop >= 0:
		b.retire(nodes[tailTop].edge, nodes[tailTop].parent)
		b.move(tailTop, e.tail, join, node{parent: e.head, edge: entering, up: width - amount, down: amount})
		b.shift(e.tail, -gain)
	default:
		b.turn(entering)
	}
	return true
}

// send moves flow from u up to its ancestor.
func (b *basis) send(u, ancestor int32, amount int64) {
	for nodes := b.nodes; u != ancestor; u = nodes[u].parent {
		nodes[u].up -= amount
		nodes[u].down += amount
	}
}

// retire points an edge that leaves the tree at the end from which it has no room.
func (b *basis) retire(e, head int32) {
	if b.edges[e].head != head {
		b.turn(e)
	}
}

// move cuts off the subtree of top, makes its node u the new top, and hangs it as
// hook says. Above join, no subtree changes its size.
func (b *basis) move(top, u, join int32, hook node) {
	nodes, size := b.nodes, b.nodes[top].size
	before, last := b.previous[top], nodes[top].last
	b.link(before, b.next[last])
	b.adjust(nodes[top].parent, join, -size, last, before)

	hook.size = size
	last = b.reroot(top, u, hook)

	v := hook.parent
	b.link(last, b.next[v])
	b.link(v, u)
	b.adjust(v, join, size, v, last)
}

// adjust changes the sizes from u up to join, and the stretches that ended at oldLast.
func (b *basis) adjust(u, join, growth, oldLast, newLast int32) {
	nodes := b.nodes
	for a := u; a != join; a = nodes[a].parent {
		nodes[a].size += growth
	}
	for a := u; nodes[a].last == oldLast; a = nodes[a].parent {
		nodes[a].last = newLast
	}
}

// reroot reverses the path from u up to top. Each node on it follows its former
// child in the thread, with what is left of its own stretch on either side of the
// child's. It returns the last node of the whole.
func (b *basis) reroot(top, u int32, hook node) int32 {
	nodes := b.nodes
	child, old := u, nodes[u]
	end, before, after := old.last, b.previous[u], b.next[old.last]
	nodes[u] = hook
	for child != top {
		s := old.parent
		own, ownBefore := nodes[s], b.previous[s]
		b.link(end, s)
		end = before
		if own.last != old.last {
			b.link(end, after)
			end, after = own.last, b.next[own.last]
		}
		nodes[s] = node{parent: child, size: hook.size - old.size, edge: old.edge, up: old.down, down: old.up}
		child, old, before = s, own, ownBefore
	}
	for s := top; s != hook.parent; s = nodes[s].parent {
		nodes[s].last = end
	}
	return end
}

// shift raises the potentials in a subtree or, if that is less work, lowers the others.
func (b *basis) shift(top int32, change int64) {
	first, last, count := top, b.nodes[top].last, b.nodes[top].size
	if others := b.root + 1 - count; others < count {
		first, last, count, change = b.next[last], b.previous[top], others, -change
	}
	// Each step waits for memory, so two walks that meet in the middle take half the time.
	potential, next, previous := b.potential, b.next, b.previous
	for range count / 2 {
		potential[first] += change
		potential[last] += change
		first, last = next[first], previous[last]
	}
	potential[first] += change & -int64(count&1)
}
