package lanes

import (
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"
)

// native is a program as machine code. The code serves a few vectors of each item,
// and is entered in as many passes as it takes to cover the lanes.
type native struct {
	entry  *byte
	frame  []float64 // how working memory begins: a cell for each pointer, then constants
	size   int       // of working memory, spills included
	passes int
	roots  []root
}

// root is a cell of the frame that must point at a bank, so many bytes further in each pass.
type root struct{ cell, bank, stride int32 }

// emitted counts the bytes of code so far.
var emitted atomic.Uint32

// emit takes code through each stage of a back end.
func emit(c *code, t *target) (*native, error) {
	parts := c.parts(t)
	passes := c.Lanes / (t.width * parts)
	c.schedule(t, parts)
	c.interleave(parts)
	r := allocate(c, t)
	text := assemble(r)
	// Programs that all began a page would crowd the same sets of the instruction cache.
	room := uint32(roundUp(len(text), 64))
	skip := int((emitted.Add(room) - room) % 4096)
	pages, err := mapCode(slices.Concat(make([]byte, skip), text))
	if err != nil {
		return nil, err
	}
	n := &native{entry: &pages[skip], frame: make([]float64, r.constantsAt/8), size: r.size / 8, passes: passes}
	runtime.AddCleanup(n, unmapCode, pages)
	for _, number := range c.constants {
		n.frame = append(n.frame, slices.Repeat([]float64{number}, t.constantBytes()/8)...)
	}
	for cell, cursor := range c.cursors {
		if cursor.parent == none && cursor.bank != counting {
			stride := 8 * t.width * parts
			if c.uniform(cursor.bank) {
				stride = 0
			}
			n.roots = append(n.roots, root{int32(cell), int32(cursor.bank), int32(stride)})
		}
	}
	return n, nil
}

func (n *native) newFrame() []float64 {
	frame := NewBank(n.size)
	copy(frame, n.frame)
	return frame
}

func (n *native) run(frame []float64, banks []unsafe.Pointer) {
	for pass := range n.passes {
		n.point(frame, banks, pass)
		enter(n.entry, &frame[0])
	}
	runtime.KeepAlive(n)
	runtime.KeepAlive(banks)
}

// point fills in the roots for a pass. The code never changes them.
func (n *native) point(frame []float64, banks []unsafe.Pointer, pass int) {
	for _, r := range n.roots {
		*(*uintptr)(unsafe.Pointer(&frame[r.cell])) = uintptr(banks[r.bank]) + uintptr(pass)*uintptr(r.stride)
	}
}

// constantBytes is the room that a constant takes: one number, if operands can spread it.
func (t *target) constantBytes() int {
	if t.spreads {
		return 8
	}
	return 8 * t.width
}
