package lanes

import (
	"errors"
	"fmt"
	"slices"
)

// A cursor starts at its parent and moves by a stride with each turn of its loop.
// One without a parent is the start of a bank, or the zero from which counts start.
type cursor struct {
	bank   int
	parent int32
	stride int
	loop   *block
	depth  int // of the loop; 0 without one
}

const (
	none        = -1
	placeholder = -1 // the bank of Vars that stand for loads and carried values
	counting    = -2 // the bank of cursors that count turns and point nowhere
)

type address struct{ cursor, offset int32 }

// item returns the address of an item, and notes how long its bank must be.
func (b *Builder) item(bank int, i Index) address {
	least, most := -b.greatest(i.Times(-1)), b.greatest(i)
	if bank < 0 || bank >= maxBanks || least < 0 || most > maxBytes/8 {
		b.fail(fmt.Errorf("items %.0f to %.0f of bank %d are out of range", least, most, bank))
		return b.address(0, At(0))
	}
	b.items[bank] = max(b.items[bank], int(most)+1, i.offset+1)
	return b.address(bank, i)
}

func (b *Builder) address(bank int, i Index) address {
	at := b.intern(cursor{bank: bank, parent: none})
	for depth, loop := range b.loopsOf(i) {
		if stride := i.strides[depth]; stride != 0 {
			at = b.intern(cursor{bank, at, stride, loop, depth + 1})
		}
	}
	return address{at, int32(i.offset)}
}

func (b *Builder) intern(c cursor) int32 {
	id, ok := b.known[c]
	if !ok {
		id = int32(len(b.cursors))
		b.known[c], b.cursors = id, append(b.cursors, c)
	}
	return id
}

// loopsOf returns the open loops, having checked that i counts no others.
func (b *Builder) loopsOf(i Index) []*block {
	loops := b.open[1:]
	if slices.ContainsFunc(i.strides[len(loops):], func(stride int) bool { return stride != 0 }) {
		b.fail(errOutsideLoop)
	}
	return loops
}

var errOutsideLoop = errors.New("a value or counter is used outside its loop")

// greatest bounds an index from above, by putting for each counter, from the
// innermost outward, its first or last value. Floats cannot overflow on the way.
func (b *Builder) greatest(i Index) float64 {
	bound := float64(i.offset)
	var strides [MaxDepth]float64
	for depth, loop := range slices.Backward(b.loopsOf(i)) {
		if stride := strides[depth] + float64(i.strides[depth]); stride > 0 {
			bound += stride * float64(loop.count.offset-1)
			for outer := range depth {
				strides[outer] += stride * float64(loop.count.strides[outer])
			}
		}
	}
	return bound
}
