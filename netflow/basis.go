package netflow

import "math"

const (
	// maxPath bounds the price of any path of real arcs.
	maxPath = 1 << 58
	// prohibitive is the price of meeting a demand from the root.
	prohibitive = 1 << 60
)

// basis is a spanning tree and the flow that goes with it. Arcs outside the tree
// are empty or full. The root is an added node, with an artificial arc to or from
// each of the others; flow left on those at the optimum is supply that cannot be met.
//
// The tree is strongly feasible: every node can send more flow up to the root.
// That rules out cycling (Cunningham 1976).
type basis struct {
	edges []edge // the real arcs, then the artificial ones
	about []edgeInfo
	real  int

	nodes []node
	// next and previous thread the nodes in a ring, each subtree in one stretch.
	next, previous []int32
	// potential makes the reduced price of each tree arc zero. Only differences
	// matter, so it may overflow.
	potential []int64
	root      int32

	pricing
}

// edge is an arc, turned round while it is full, so that it always points the
// way in which it has room. It holds only what pricing reads.
type edge struct {
	tail, head int32
	price      int64
}

type edgeInfo struct {
	width  int64
	arc    int32
	turned int32 // 0, or -1 if the edge runs against its arc
}

type node struct {
	parent, size int32
	edge, last   int32 // the edge to the parent, and the end of the subtree's stretch
	up, down     int64 // the room for more flow to and from the parent
}

func newBasis(arcs []Arc, a *amounts, prices []int64) *basis {
	n, m := len(a.supply), len(arcs)
	b := &basis{
		edges: make([]edge, m+n), about: make([]edgeInfo, m+n), real: m, root: int32(n),
		nodes: make([]node, n+2), next: make([]int32, n+1), previous: make([]int32, n+1), potential: make([]int64, n+1),
	}
	excess := append([]int64(nil), a.supply...)
	// Files list similar arcs together. Dealt out like cards, each stretch of edges
	// is a fair sample of all.
	stride, e := max(m/max(n, 1), 3), int32(0)
	for first := range stride {
		for i := first; i < m; i, e = i+stride, e+1 {
			b.edges[e] = edge{int32(arcs[i].From), int32(arcs[i].To), prices[i]}
			b.about[e] = edgeInfo{width: a.width[i], arc: int32(i)}
			if prices[i] < 0 && a.width[i] != unlimited {
				b.turn(e)
				excess[arcs[i].From] -= a.width[i]
				excess[arcs[i].To] += a.width[i]
			}
		}
	}
	b.plantStar(excess)
	b.pricing = newPricing(m, int(math.Sqrt(float64(m))))
	return b
}

// plantStar hangs every node from the root, which takes its excess or meets its demand.
func (b *basis) plantStar(excess []int64) {
	// The root has a parent that is no part of the ring, to end the loops that climb.
	b.nodes[b.root+1].last = -1
	b.nodes[b.root] = node{parent: b.root + 1, size: b.root + 1, last: (b.root + b.root) % (b.root + 1)}
	b.link(b.root, 0)
	for u := range b.root {
		e, x := int32(b.real)+u, excess[u]
		b.edges[e], b.nodes[u] = edge{u, b.root, 0}, node{b.root, 1, e, u, unlimited - x, x}
		if x < 0 {
			b.edges[e], b.nodes[u] = edge{b.root, u, prohibitive}, node{b.root, 1, e, u, -x, unlimited + x}
			b.potential[u] = prohibitive
		}
		b.link(u, u+1)
	}
}

func (b *basis) link(u, v int32) { b.next[u], b.previous[v] = v, u }

func (b *basis) turn(e int32) {
	old := b.edges[e]
	b.edges[e] = edge{old.head, old.tail, -old.price}
	b.about[e].turned ^= -1
}

func (b *basis) reduced(e edge) int64 { return e.price + b.potential[e.tail] - b.potential[e.head] }

// setPrices keeps the tree and its flow, which stay feasible.
func (b *basis) setPrices(prices []int64) {
	edges := b.edges[:b.real]
	for e, info := range b.about[:len(edges)] {
		edges[e].price = prices[info.arc] ^ int64(info.turned) - int64(info.turned)
	}
	for u := b.next[b.root]; u != b.root; u = b.next[u] {
		e := b.edges[b.nodes[u].edge]
		if e.tail == u {
			e.price = -e.price
		}
		b.potential[u] = b.potential[b.nodes[u].parent] + e.price
	}
}

// readFlows writes each real arc's flow, and returns the flow on the artificial ones.
func (b *basis) readFlows(flow []int64) (unmet int64) {
	for _, info := range b.about[:b.real] {
		flow[info.arc] = info.width & int64(info.turned)
	}
	for u := range b.root {
		n := &b.nodes[u]
		info, carried := b.about[n.edge], n.up
		if (b.edges[n.edge].tail == u) == (info.turned == 0) {
			carried = n.down
		}
		if int(n.edge) < b.real {
			flow[info.arc] = carried
		} else {
			unmet += carried
		}
	}
	return unmet
}
