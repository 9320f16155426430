package lower

import "cmp"

// Limits on one lowering. They keep it to about a second, and end endless loops.
const (
	maxWork      = 2_000_000 // expressions evaluated, with a price on dearer steps
	maxNodes     = 600_000
	maxCallDepth = 200
	maxItems     = 1 << 24 // in one array, and turns of one loop
)

// With no loop rolled, the limits grow with each item of the inputs that is read. Work that is nearly
// linear in them, such as a fast Fourier transform, then fits, and any other is soon given up.
const (
	workForItem   = 5000
	nodesForItem  = 100
	mostPaidItems = 1 << 15
)

// effort is what one lowering has spent, and may spend.
type effort struct {
	work, firstNode int
	paid            map[inputItem]bool // that have raised the limits
	payable         int                // all the items that could
	checkedAt       int                // the work, when the limits were last checked
}

type inputItem struct {
	buffer *buffer
	offset int
}

// shareSpent is that of the nearer limit, with so many items paid for.
func (m *machine) shareSpent(items int) float64 {
	items = min(items, mostPaidItems)
	return max(float64(m.work)/float64(maxWork+workForItem*items), float64(m.g.Len()-m.firstNode)/float64(maxNodes+nodesForItem*items))
}

func (m *machine) spend() {
	const betweenChecks = 256
	if m.work++; m.work < m.checkedAt+betweenChecks {
		return
	}
	m.checkedAt = m.work
	if m.function.Progress != nil {
		m.function.Progress(min(m.shareSpent(m.payable), 1))
	}
	if m.shareSpent(len(m.paid)) <= 1 {
		return
	} else if m.unrolled != nil {
		panic(exhausted{&Refusal{Where: m.unrolled.Where, Construct: m.unrolled.Construct, lone: cmp.Or(m.frame.lone, m.unrolled.lone)}})
	}
	panic(exhausted{m.refusal("more work than can be unrolled")})
}

// payFor raises the limits, if an item of an input is read for the first time.
func (m *machine) payFor(from place) {
	if m.rolls || len(m.paid) == mostPaidItems {
		return
	}
	item := inputItem{buffer: from.buffer}
	for i, index := range from.path {
		item.offset = item.offset*from.buffer.sizes[i] + index.offset
	}
	m.paid[item] = true
}
