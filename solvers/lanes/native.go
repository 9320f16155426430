package lanes

import (
	"runtime"
	"slices"
	"unsafe"
)

// native is a program as machine code. The code serves a few vectors of each item,
// and is entered as often as it takes to cover the lanes.
type native struct {
	pages []byte
	frame []float64 // how working memory begins: a cell for each pointer, then constants
	size  int       // of working memory, spills included
	roots []root
	// stride and end are the bytes of an item that one pass, and all passes, serve.
	stride, end uintptr
}

// root is a cell of the frame that must point at a bank.
type root struct {
	cell, bank int
	varying    uintptr // 1, or 0 for a uniform bank
}

// emit takes code through each stage of a back end.
func emit(c *code, t *target) (engine, error) {
	parts := c.parts(t)
	c.schedule(t, parts)
	c.interleave(parts)
	r := allocate(c, t)
	pages, err := mapCode(assemble(r))
	if err != nil {
		return nil, err
	}
	n := &native{pages: pages, frame: make([]float64, r.constantsAt/8), size: r.size / 8}
	n.stride, n.end = uintptr(8*t.width*parts), uintptr(8*c.Lanes)
	runtime.AddCleanup(n, unmapCode, pages)
	for _, number := range c.constants {
		n.frame = append(n.frame, slices.Repeat([]float64{number}, t.constantBytes()/8)...)
	}
	for cell, cursor := range c.cursors {
		if cursor.parent == none && cursor.bank != counting {
			n.roots = append(n.roots, root{cell, cursor.bank, uintptr(min(c.itemLength(cursor.bank)-1, 1))})
		}
	}
	return n, nil
}

func (n *native) start() func(banks []unsafe.Pointer) {
	frame := NewBank(n.size + 1)
	copy(frame, n.frame)
	cells := unsafe.Slice((*uintptr)(unsafe.Pointer(&frame[0])), len(n.frame))
	return func(banks []unsafe.Pointer) {
		for offset := uintptr(0); offset < n.end; offset += n.stride {
			for _, r := range n.roots {
				cells[r.cell] = uintptr(banks[r.bank]) + offset*r.varying
			}
			enter(&n.pages[0], &frame[0])
		}
		runtime.KeepAlive(n)
		runtime.KeepAlive(banks)
	}
}

// constantBytes is the room that a constant takes: one number, if operands can spread it.
func (t *target) constantBytes() int {
	if t.spreads {
		return 8
	}
	return 8 * t.width
}
