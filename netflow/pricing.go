package netflow

import (
	"math"
	"math/bits"
)

// pricing chooses the edge that enters the tree. It reads the edges in a circle, a
// few stretches for each pivot. The best of a stretch competes for a seat, and a
// seat's holder stays a candidate until it is beaten, so good edges are not forgotten.
type pricing struct {
	seats           []int32
	stretch, cursor int
	// mask covers an edge's number. That goes in the low bits of its reduced price,
	// so that a minimum needs no branch.
	mask int64
}

// newPricing has its sizes from trials on many kinds of network. In a thin one,
// such as a grid, reading further finds longer cycles and hardly fewer pivots.
func newPricing(edges int, thin bool) pricing {
	const leastStretch = 8
	seats, share := 6, 0.75
	if thin || edges < 1000 {
		seats, share = 3, 0.35
	}
	stretch := max(leastStretch, int(share*math.Sqrt(float64(edges)))/seats)
	return pricing{seats: make([]int32, seats), stretch: stretch, mask: 1<<bits.Len(uint(edges)) - 1}
}

// choose returns an edge with a negative reduced price, or -1 if there is none.
func (b *basis) choose() int32 {
	mask := b.mask
	for unread := b.real; unread > 0; {
		best := int64(0)
		for seat, holder := range b.seats {
			edges := b.edges[b.cursor:min(b.cursor+b.stretch, b.real)]
			least := cheapest(edges, b.potential, mask) + int64(b.cursor)
			least = min(least, b.reduced(b.edges[holder])&^mask|int64(holder))
			b.seats[seat], best = int32(least&mask), min(best, least)
			if b.cursor += len(edges); b.cursor == b.real {
				b.cursor = 0
			}
			unread -= len(edges)
		}
		if best < 0 {
			return int32(best & mask)
		}
	}
	return -1
}

// cheapest stays a call: inlined, its minimum would become a branch, since the
// compiler avoids conditional moves whose result leads to an address.
//
//go:noinline
func cheapest(edges []edge, potential []int64, mask int64) int64 {
	least := int64(math.MaxInt64)
	for i := range edges {
		e := &edges[i]
		least = min(least, (e.price+potential[e.tail]-potential[e.head])&^mask|int64(i))
	}
	return least
}
