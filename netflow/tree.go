package netflow

import "slices"

// move cuts off the subtree of path[cut], makes path[0] its new top, and hangs it
// as hook says. It also sends amount up path and down the other.
func (b *basis) move(path []int32, cut int, other []int32, amount int64, hook node) {
	nodes, top := b.nodes, b.nodes[path[cut]]
	send(nodes, path[cut+1:], amount, -top.size)
	send(nodes, other, -amount, top.size)

	before := b.previous[path[cut]]
	b.link(before, b.next[top.last])
	replaceLast(nodes, top.parent, top.last, before)

	hook.size, hook.last = top.size, top.last
	if cut > 0 && nodes[path[cut-1]].last == top.last {
		hook.last = b.previous[path[cut-1]]
	}
	b.reroot(path[:cut+1], amount, hook)

	v := hook.parent
	b.link(hook.last, b.next[v])
	b.link(v, path[0])
	replaceLast(nodes, v, v, hook.last)
}

func replaceLast(nodes []node, u, oldLast, newLast int32) {
	for ; nodes[u].last == oldLast; u = nodes[u].parent {
		nodes[u].last = newLast
	}
}

// reroot reverses a path. Each node on it follows its former child in the thread,
// with what is left of its own stretch on either side of the child's.
func (b *basis) reroot(path []int32, amount int64, hook node) {
	nodes, next, previous := b.nodes, b.next, b.previous
	child := path[0]
	end, before := nodes[child].last, previous[child]
	after, childLast := next[end], end
	for _, u := range path[1:] {
		ownLast, ownBefore := nodes[u].last, previous[u]
		next[end], previous[u] = u, end
		end = before
		if ownLast != childLast {
			next[end], previous[after] = after, end
			end, after = ownLast, next[ownLast]
		}
		childLast, before = ownLast, ownBefore
	}
	// Each node takes over the edge of its former child.
	n := &nodes[path[len(path)-1]]
	for i := len(path) - 2; i >= 0; i-- {
		c := &nodes[path[i]]
		n.parent, n.size, n.edge, n.last, n.up, n.down = path[i], hook.size-c.size, c.edge, hook.last, c.down+amount, c.up-amount
		n = c
	}
	*n = hook
}

// shift raises the potentials in a subtree or, if that is less work, lowers the others.
func (b *basis) shift(top int32, change int64) {
	first, last, count := top, b.nodes[top].last, b.nodes[top].size
	if others := b.root + 1 - count; others < count {
		first, last, count, change = b.next[last], b.previous[top], others, -change
	}
	// Each step waits for memory, so two walks that meet in the middle take half the time.
	b.shifted += int(count)
	potential, next, previous := b.potential, b.next, b.previous
	for range count / 2 {
		potential[first] += change
		potential[last] += change
		first, last = next[first], previous[last]
	}
	potential[first] += change & -int64(count&1)
}

// renumberEvery is how many potentials shift, for each edge, between renumberings.
const renumberEvery = 40

// renumber gives the nodes their order in the thread, so that a subtree lies
// together in memory until pivots have scattered it again.
func (b *basis) renumber() {
	number := b.paths[0]
	for u, count := b.next[b.root], int32(0); u != b.root; u, count = b.next[u], count+1 {
		number[u] = count
	}
	number[b.root], number[b.root+1] = b.root, b.root+1
	for u, n := range slices.Clone(b.nodes[:b.root+1]) {
		n.parent, n.last = number[n.parent], number[n.last]
		b.nodes[number[u]] = n
		b.link(int32(u), int32(u+1)%(b.root+1))
	}
	for i := range b.edges {
		e := &b.edges[i]
		e.tail, e.head = number[e.tail], number[e.head]
	}
	b.setPotentials()
	b.shifted = 0
}
