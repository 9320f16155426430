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
	opFNMA                           // c - a*b
	opFMS                            // a*b - c
	opLoop                           // opens a loop
	opEnd                            // closes it
	opCarried                        // a carried value, within its loop or after it
)

type instruction struct {
	op    graph.Op
	depth uint8 // the number of loops around it
	part  uint8 // which vector of an item, once interleaved
	args  [3]value
	at    address // of opMemory and opStore
	id    int32   // in code.constants for OpConst, in code.loops for opLoop and opEnd
}

// isLeaf reports whether the value lies in memory from the start, and so is never run.
func (in *instruction) isLeaf() bool { return in.op == graph.OpConst || in.op == opMemory }

func (in *instruction) operands() []value {
	switch in.op {
	case opCopy, opStore:
		return in.args[:1]
	case opFNMA, opFMS:
		return in.args[:]
	case opMemory, opPrefetch, opLoop, opEnd, opCarried:
		return nil
	}
	return in.args[:in.op.Arity()]
}

type loop struct {
	limit   address // the count: a counting cursor plus an offset
	turns   float64 // on average
	cursors []int32 // those that move with it
	carries []carry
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

func (c *code) cost() float64 {
	total, weights := 0.0, []float64{1}
	for _, v := range c.order {
		total += weights[len(weights)-1]
		switch in := &c.values[v]; in.op {
		case opLoop:
			weights = append(weights, weights[len(weights)-1]*c.loops[in.id].turns)
		case opEnd:
			weights = weights[:len(weights)-1]
		}
	}
	return total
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
		if pending = append(pending, c.values[v].operands()...); c.values[v].op == opCarried {
			pending = append(pending, needs[v]...)
		}
	}
	c.order = slices.DeleteFunc(c.order, func(v value) bool { return !live[v] })
	for i := range c.loops {
		c.loops[i].carries = slices.DeleteFunc(c.loops[i].carries, func(k carry) bool { return !live[k.current] })
	}
}

// eachUse visits, in order of position, each need of a value. One that a loop reads
// from outside is needed again at the loop's end, for the next turn.
func (c *code) eachUse(visit func(position int, v value)) {
	var borrowed [][]value // by open loop
	seen := make([]int32, len(c.values))
	var opened []int32
	use := func(position int, v value) {
		visit(position, v)
		if depth := len(opened); int(c.values[v].depth) < depth && seen[v] != opened[depth-1] {
			seen[v] = opened[depth-1]
			borrowed[depth-1] = append(borrowed[depth-1], v)
		}
	}
	for position, v := range c.order {
		switch in := &c.values[v]; in.op {
		case opLoop:
			for _, k := range c.loops[in.id].carries {
				use(position, k.initial)
			}
			borrowed, opened = append(borrowed, nil), append(opened, in.id+1)
		case opEnd:
			for _, k := range c.loops[in.id].carries {
				use(position, k.next)
			}
			again := borrowed[len(borrowed)-1]
			borrowed, opened = borrowed[:len(borrowed)-1], opened[:len(opened)-1]
			for _, v := range again {
				use(position, v)
			}
		default:
			for _, arg := range in.operands() {
				use(position, arg)
			}
		}
	}
}

// lastUses returns the last position at which each value is needed, or none.
func (c *code) lastUses() []int32 {
	last := slices.Repeat([]int32{none}, len(c.values))
	c.eachUse(func(position int, v value) { last[v] = int32(position) })
	return last
}

// forwardLoads turns each copy of an item into a plain mention of it, unless a store
// may change the item while the copy is needed.
func (c *code) forwardLoads() {
	position := make([]int, len(c.values))
	needed := make([]bool, len(c.values))
	isLoad := func(v value) bool { return c.values[v].op == opCopy && c.values[c.values[v].args[0]].op == opMemory }
	stores := newStoreLog()
	done := 0
	c.eachUse(func(now int, v value) {
		for ; done < now; done++ {
			position[c.order[done]] = done
			if in := &c.values[c.order[done]]; in.op == opStore {
				stores.note(c.cursors[in.at.cursor].bank, in.at, done)
			}
		}
		if isLoad(v) {
			at := c.values[c.values[v].args[0]].at
			needed[v] = needed[v] || stores.latest(c.cursors[at.cursor].bank, at) > position[v]
		}
	})
	c.order = slices.DeleteFunc(c.order, func(v value) bool {
		if !isLoad(v) || needed[v] {
			return false
		}
		c.values[v] = c.values[c.values[v].args[0]]
		return true
	})
}

// storeLog remembers where stores were. Two cursors of a bank may point anywhere in it.
type storeLog struct {
	byAddress map[address]int
	byBank    map[int][2]lastStore // through the last two cursors
}

func newStoreLog() storeLog { return storeLog{map[address]int{}, map[int][2]lastStore{}} }

type lastStore struct {
	cursor   int32
	position int
}

func (s storeLog) note(bank int, at address, position int) {
	s.byAddress[at] = position
	last := s.byBank[bank]
	if last[0].cursor != at.cursor {
		last[1] = last[0]
	}
	s.byBank[bank] = [2]lastStore{{at.cursor, position}, last[1]}
}

// latest returns the position of the last store that may have changed an item, or 0.
func (s storeLog) latest(bank int, at address) int {
	last := s.byBank[bank]
	if last[0].cursor != at.cursor {
		return last[0].position
	}
	return max(s.byAddress[at], last[1].position)
}
