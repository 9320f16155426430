package lanes

import (
	"math"
	"slices"
	"unsafe"

	"github.com/simkern/simkern/solvers/graph"
)

// interpreter is the back end in plain Go, and the one that the others are tested against.
type interpreter struct {
	*code
	steps []step
	slots int // of working memory, each an item long; the constants come first
}

type step struct {
	op   graph.Op
	to   place
	args [3]place
	loop int32 // for opLoop and opEnd, with the step that each may jump to
	jump int
}

// place is a number of bytes past a cursor. Working memory has the cursor after the last.
type place struct{ cursor, offset int32 }

const (
	opSpread = opCarried + 1 + iota // fills a slot from an item of a uniform bank
	opPoll                          // makes this turn of a loop the last, unless a holds in some lane
)

// position is where a cursor stands. The offset is kept apart, as it may pass the
// end of the bank after a loop's last turn, which a Go pointer may not.
type position struct {
	base   unsafe.Pointer
	offset int
}

func (it *interpreter) start() func(banks []unsafe.Pointer) {
	memory := NewBank((it.slots + 1) * it.Lanes)
	for i, number := range it.constants {
		copy(memory[i*it.Lanes:], slices.Repeat([]float64{number}, it.Lanes))
	}
	positions := make([]position, len(it.cursors)+1)
	positions[len(it.cursors)].base = unsafe.Pointer(&memory[0])
	left := make([]int, len(it.loops))
	return func(banks []unsafe.Pointer) {
		for id, c := range it.cursors {
			if c.parent == none && c.bank != counting {
				positions[id].base = banks[c.bank]
			}
		}
		it.run(positions, left)
	}
}

func (it *interpreter) run(positions []position, left []int) {
	find := func(p place) unsafe.Pointer {
		at := &positions[p.cursor]
		return unsafe.Add(at.base, at.offset+int(p.offset))
	}
	for next := 0; next < len(it.steps); next++ {
		switch s := &it.steps[next]; s.op {
		case opLoop:
			l := &it.loops[s.loop]
			for _, id := range l.cursors {
				positions[id] = positions[it.cursors[id].parent]
			}
			if left[s.loop] = positions[l.limit.cursor].offset + int(l.limit.offset); left[s.loop] <= 0 {
				next = s.jump
			}
		case opEnd:
			for _, id := range it.loops[s.loop].cursors {
				positions[id].offset += it.cursors[id].stride * it.step(id)
			}
			if left[s.loop]--; left[s.loop] > 0 {
				next = s.jump
			}
		case opPoll:
			if !slices.Contains(unsafe.Slice((*float64)(find(s.args[0])), it.Lanes), 1) {
				left[s.loop] = 0
			}
		case opGather, opScatter:
			it.moveLanes(s, find(s.to), find(s.args[0]), find(s.args[1]))
		case opSpread:
			number, to := *(*float64)(find(s.args[0])), unsafe.Slice((*float64)(find(s.to)), it.Lanes)
			for i := range to {
				to[i] = number
			}
		default:
			to, a, b, c := find(s.to), find(s.args[0]), find(s.args[1]), find(s.args[2])
			for at := 0; at < 8*it.Lanes; at += 8 * Vector {
				apply(s.op, (*vector)(unsafe.Add(to, at)), (*vector)(unsafe.Add(a, at)),
					(*vector)(unsafe.Add(b, at)), (*vector)(unsafe.Add(c, at)))
			}
		}
	}
}

type vector [Vector]float64

// apply spells out the commonest operations, since Go unrolls no loops.
func apply(op graph.Op, to, a, b, c *vector) {
	switch op {
	case opCopy:
		*to = *a
	case graph.OpAdd:
		to[0], to[1], to[2], to[3] = a[0]+b[0], a[1]+b[1], a[2]+b[2], a[3]+b[3]
		to[4], to[5], to[6], to[7] = a[4]+b[4], a[5]+b[5], a[6]+b[6], a[7]+b[7]
	case graph.OpSub:
		to[0], to[1], to[2], to[3] = a[0]-b[0], a[1]-b[1], a[2]-b[2], a[3]-b[3]
		to[4], to[5], to[6], to[7] = a[4]-b[4], a[5]-b[5], a[6]-b[6], a[7]-b[7]
	case graph.OpMul:
		to[0], to[1], to[2], to[3] = a[0]*b[0], a[1]*b[1], a[2]*b[2], a[3]*b[3]
		to[4], to[5], to[6], to[7] = a[4]*b[4], a[5]*b[5], a[6]*b[6], a[7]*b[7]
	case graph.OpFMA:
		for i := range to {
			to[i] = math.FMA(a[i], b[i], c[i])
		}
	case graph.OpDiv:
		for i := range to {
			to[i] = a[i] / b[i]
		}
	case graph.OpNeg:
		for i := range to {
			to[i] = -a[i]
		}
	default:
		for i := range to {
			to[i] = op.Eval(a[i], b[i], c[i])
		}
	}
}
