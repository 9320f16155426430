package lanes

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A value is the result of one instruction, and its position in code.values.
type value = int32

// Operations of code beyond those of the graph. Where code is meant for a processor,
// a comparison gives a mask of all ones or all zeros, and OpSelect takes one.
const (
	opMemory   graph.Op = 128 + iota // an item of a bank, read where it is used
	opCopy                           // a
	opStore                          // writes a to an item
	opPrefetch                       // asks for an item
	opGather                         // the item that lies a bytes past b
	opScatter                        // what a store that scatters becomes
	opFNMA                           // c - a*b
	opFMS                            // a*b - c
	opLoop                           // opens a loop
	opEnd                            // closes it
	opCarried                        // a carried value, within its loop or after it
)

type instruction struct {
	op       graph.Op
	depth    uint8 // the number of loops around it
	part     uint8 // which vector of an item, once interleaved
	scatters bool  // a store, whose item lies b bytes further on
	args     [3]value
	at       address // of opMemory and opStore
	id       int32   // in code.constants for OpConst, in code.loops for opLoop and opEnd
}

// isLeaf reports whether the value lies in memory from the start, and so is never run.
func (in *instruction) isLeaf() bool { return in.op == graph.OpConst || in.op == opMemory }

func (in *instruction) operands() []value {
	switch in.op {
	case opCopy, opStore:
		if in.scatters {
			return in.args[:2]
		}
		return in.args[:1]
	case opGather:
		return in.args[:2]
	case opFNMA, opFMS:
		return in.args[:]
	case opMemory, opPrefetch, opLoop, opEnd, opCarried:
		return nil
	}
	return in.args[:in.op.Arity()]
}

type loop struct {
	limit     address // the count: a counting cursor plus an offset
	turns     float64 // on average
	cursors   []int32 // those that move with it
	carries   []carry
	endsEarly bool
}

// carry is one carried value: before, at the start of a turn, at its end, and after the loop.
type carry struct{ initial, current, next, final value }

// code is a program in single-assignment form.
type code struct {
	Options
	values    []instruction
	order     []value // what is run: neither leaves nor carried values
	constants []float64
	cursors   []cursor
	loops     []loop
}

func (c *code) add(in instruction) value {
	c.values = append(c.values, in)
	return value(len(c.values) - 1)
}

func (c *code) uniform(bank int) bool { return slices.Contains(c.Uniform, bank) }

// itemLength returns the number of floats in one item of a bank.
func (c *code) itemLength(bank int) int {
	if c.uniform(bank) {
		return 1
	}
	return c.Lanes
}

// step returns the size of a cursor's unit: an item's bytes, or 1 if it only counts.
func (c *code) step(cursor int32) int {
	if bank := c.cursors[cursor].bank; bank != counting {
		return 8 * c.itemLength(bank)
	}
	return 1
}

// extents returns the instructions of each loop, leaving out the loops within it, and
// how often they are run. The last entries are for what lies outside all loops.
func (c *code) extents() (lengths []int, turns []float64) {
	lengths, turns = make([]int, len(c.loops)+1), slices.Repeat([]float64{1}, len(c.loops)+1)
	opened := []int32{int32(len(c.loops))}
	for _, v := range c.order {
		present := opened[len(opened)-1]
		lengths[present]++
		switch in := &c.values[v]; in.op {
		case opLoop:
			opened, turns[in.id] = append(opened, in.id), turns[present]*c.loops[in.id].turns
		case opEnd:
			opened = opened[:len(opened)-1]
		}
	}
	return lengths, turns
}

// prune drops whatever no store depends on.
func (c *code) prune() {
	needs := map[value][]value{}
	for _, l := range c.loops {
		for _, k := range l.carries {
			needs[k.final], needs[k.current] = []value{k.current}, []value{k.initial, k.next}
		}
	}
	live := make([]bool, len(c.values))
	var pending []value
	for _, v := range c.order {
		if op := c.values[v].op; op == opStore || op == opPrefetch || op == opLoop || op == opEnd {
			pending = append(pending, v)
		}
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if live[v] {
			continue
		}
		live[v] = true
		pending = append(pending, c.values[v].operands()...)
		if c.values[v].op == opCarried {
			pending = append(pending, needs[v]...)
		}
	}
	c.order = slices.DeleteFunc(c.order, func(v value) bool { return !live[v] })
	for i := range c.loops {
		c.loops[i].carries = slices.DeleteFunc(c.loops[i].carries, func(k carry) bool { return !live[k.current] })
	}
}
