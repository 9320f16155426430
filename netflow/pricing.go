package netflow

type pricing struct {
	block, cursor int
}

func newPricing(edges, block int) pricing { return pricing{block: max(block, 10)} }

func (b *basis) choose() int32 {
	potential := b.potential
	for left := b.real; left > 0; {
		edges := b.edges[b.cursor:min(b.cursor+b.block, b.real)]
		best, least := -1, int64(0)
		for i, e := range edges {
			if r := e.price + potential[e.tail] - potential[e.head]; r < least {
				best, least = i, r
			}
		}
		start := b.cursor
		if b.cursor += len(edges); b.cursor == b.real {
			b.cursor = 0
		}
		if best >= 0 {
			return int32(start + best)
		}
		left -= len(edges)
	}
	return -1
}
