package netflow

import "slices"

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
	shifted   int // potentials changed since the nodes were last numbered

	pricing
	// For climbing:
	paths [2][]int32
	marks []int32
	stamp int32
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
		paths: [2][]int32{make([]int32, n+2), make([]int32, n+2)}, marks: make([]int32, n+2), stamp: 1,
	}
	excess := slices.Clone(a.supply)
	// Files list similar arcs together. Dealt out like cards, each stretch of edges
	// is a fair sample of all. But in a thin network, neighbours are best kept together.
	stride, e, thin := m/max(n, 1), int32(0), m < 5*n || n == 0
	if thin {
		stride = 1
	}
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
	b.plant(excess)
	b.pricing = newPricing(m, thin)
	return b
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
	b.setPotentials()
}

func (b *basis) setPotentials() {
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
