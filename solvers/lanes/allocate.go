package lanes

import (
	"math"
	"math/bits"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// register numbers a vector register, or from firstMask a register of comparisons.
type register int8

const (
	inMemory  register = none
	firstMask register = 32
)

// action is an instruction of the processor, with at most one operand in memory.
// Where the processor overwrites an operand, that operand is in the register to.
type action struct {
	op     graph.Op
	to     register
	from   [3]register
	spread bool  // the operand in memory is one number
	at     place // for opLoop and opEnd, the offset numbers the loop
}

// routine is code with its registers allocated. Its frame holds a cell for each
// cursor and each loop's count, then constants, then spilled values.
type routine struct {
	*code
	*target
	actions           []action
	constantsAt, size int
	madeTrays         trays
	polledLanes       int
}

func (r *routine) frame() int32 { return int32(len(r.cursors)) }

// allocator hands out registers in one pass. When they run out, the value whose next
// use is furthest away gives way (Belady's rule).
type allocator struct {
	*routine
	now       int32
	uses      []int32 // positions, value after value, each run ending in never
	cursor    []int32 // by value: its next entry in uses
	where     []register
	slot      []int32 // by value: its offset in the frame, or 0
	wish      []register
	holder    [64]value
	free      uint64 // registers, masks included
	freeSlots []int32
	reserved  map[int32]bool // the slots of carried values
	open      []boundary
	pressure  []int
	maskable  []bool // by value
	settled   []bool // by position
}

const never = math.MaxInt32

func allocate(c *code, t *target) *routine {
	r := &routine{code: c, target: t, actions: make([]action, 0, len(c.order)*3/2)}
	r.constantsAt = roundUp(8*(len(c.cursors)+1+len(c.loops)), 64)
	r.size = roundUp(r.constantsAt+len(c.constants)*t.constantBytes(), 64)
	a := &allocator{
		routine: r, settled: c.settledStores(), reserved: map[int32]bool{}, slot: make([]int32, len(c.values)),
		where: slices.Repeat([]register{inMemory}, len(c.values)), wish: slices.Repeat([]register{inMemory}, len(c.values)),
		free: 1<<t.registers - 1 | (1<<t.masks-1)<<firstMask,
	}
	a.findUses()
	a.findMasks()
	if len(c.loops) > 0 {
		_, a.pressure = c.pressures()
	}
	for position, v := range c.order {
		a.now = int32(position)
		switch in := &c.values[v]; in.op {
		case opLoop:
			a.enterLoop(in.id)
		case opEnd:
			a.leaveLoop(in.id)
		case opPrefetch:
			a.act(action{op: opPrefetch, from: [3]register{inMemory}, at: a.item(in)})
		case opStore:
			a.store(in)
		case opGather:
			a.gather(v, in)
		default:
			a.compute(v, in)
		}
	}
	return r
}

// store writes an item. If nothing changes that item later, it is the value's home from now on.
func (a *allocator) store(in *instruction) {
	if in.scatters {
		a.scatter(in)
		return
	} else if a.polls(in) {
		a.poll(in)
		return
	}
	v := in.args[0]
	a.act(action{op: opStore, from: [3]register{a.load(v, 0)}, at: a.item(in)})
	a.used(v)
	if stored := &a.values[v]; !a.stored(v) && stored.depth == in.depth && a.settled[a.now] {
		*stored = instruction{op: opMemory, depth: in.depth, part: in.part, at: in.at}
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (a *allocator) findUses() {
	a.cursor = make([]int32, len(a.values))
	a.eachUse(func(_ int, v value) { a.cursor[v]++ })
	total := int32(0)
	for v, count := range a.cursor {
		a.cursor[v], total = total, total+count+1
	}
	a.uses = slices.Repeat([]int32{never}, int(total))
	next := slices.Clone(a.cursor)
	a.eachUse(func(position int, v value) {
		a.uses[next[v]] = int32(position)
		next[v]++
	})
}

// findMasks marks the comparisons that only serve selects. One that gets a mask register keeps it for life.
func (a *allocator) findMasks() {
	a.maskable = make([]bool, len(a.values))
	for _, v := range a.order {
		in := &a.values[v]
		a.maskable[v] = in.op.Logical()
		for k, arg := range in.operands() {
			if k > 0 || in.op != graph.OpSelect {
				a.maskable[arg] = false
			}
		}
	}
	for _, l := range a.loops {
		for _, k := range l.carries {
			a.maskable[k.initial], a.maskable[k.next] = false, false
		}
	}
}

// nextUse returns the first position after the present one that needs v.
func (a *allocator) nextUse(v value) int32 {
	for a.uses[a.cursor[v]] <= a.now {
		a.cursor[v]++
	}
	return a.uses[a.cursor[v]]
}

// used frees what v holds if this was its last use.
func (a *allocator) used(v value) {
	if a.nextUse(v) == never {
		a.release(v)
		a.dropSlot(v)
	}
}

func (a *allocator) release(v value) {
	if r := a.where[v]; r != inMemory {
		a.free, a.where[v] = a.free|1<<r, inMemory
	}
}

func (a *allocator) dropSlot(v value) {
	if a.slot[v] != 0 && !a.reserved[a.slot[v]] {
		a.freeSlots, a.slot[v] = append(a.freeSlots, a.slot[v]), 0
	}
}

func (a *allocator) hold(v value, r register) {
	a.free, a.holder[r], a.where[v] = a.free&^(1<<r), v, r
}

func (a *allocator) act(step action) { a.actions = append(a.actions, step) }

func (a *allocator) item(in *instruction) place {
	return place{in.at.cursor, in.at.offset*int32(a.step(in.at.cursor)) + int32(in.part)*int32(8*a.width)}
}

// home returns where in memory a value is, if it is stored at all.
func (a *allocator) home(v value) (at place, spread bool) {
	switch in := &a.values[v]; in.op {
	case graph.OpConst:
		return place{a.frame(), int32(a.constantsAt + int(in.id)*a.constantBytes())}, a.spreads
	case opMemory:
		return a.item(in), a.step(in.at.cursor) == 8
	}
	return place{a.frame(), a.slot[v]}, false
}

func (a *allocator) stored(v value) bool { return a.slot[v] != 0 || a.values[v].isLeaf() }

func (a *allocator) newSlot() int32 {
	if last := len(a.freeSlots) - 1; last >= 0 {
		slot := a.freeSlots[last]
		a.freeSlots = a.freeSlots[:last]
		return slot
	}
	a.size += 8 * a.width
	return int32(a.size - 8*a.width)
}

func (a *allocator) save(r register, slot int32) {
	a.act(action{op: opStore, from: [3]register{r}, at: place{a.frame(), slot}})
}

// evict moves a value out of its register.
func (a *allocator) evict(v value) {
	if !a.stored(v) {
		a.slot[v] = a.newSlot()
		a.save(a.where[v], a.slot[v])
	}
	a.release(v)
}

func (a *allocator) vectors() uint64 { return 1<<a.registers - 1 }

// distance says how little a value needs its register. One that is in memory as well
// can leave without a store, and so counts as further away.
func (a *allocator) distance(v value) int64 {
	distance := int64(a.nextUse(v) - a.now)
	if a.stored(v) {
		distance *= 3
	}
	return distance
}

// take returns a free register that is not locked: the wished one, if it is.
func (a *allocator) take(wish register, locked uint64) register {
	free := a.free & a.vectors() &^ locked
	if wish != inMemory && free&(1<<wish) != 0 {
		return wish
	}
	if free != 0 {
		if unclaimed := free &^ a.claimed(); unclaimed != 0 {
			free = unclaimed
		}
		return register(bits.TrailingZeros64(free))
	}
	victim, furthest := inMemory, int64(-1)
	for r := range register(a.registers) {
		if locked&(1<<r) == 0 {
			if distance := a.distance(a.holder[r]); distance > furthest {
				victim, furthest = r, distance
			}
		}
	}
	a.evict(a.holder[victim])
	return victim
}

// load brings a value into a register.
func (a *allocator) load(v value, locked uint64) register {
	if a.where[v] == inMemory {
		r := a.take(inMemory, locked)
		a.copy(r, v)
		a.hold(v, r)
	}
	return a.where[v]
}

// copy writes a value to a register, without noting that it is there.
func (a *allocator) copy(to register, v value) {
	if a.where[v] != to {
		step := action{op: opCopy, to: to, from: [3]register{a.where[v]}}
		if a.where[v] == inMemory {
			step.at, step.spread = a.home(v)
		}
		a.act(step)
	}
}
