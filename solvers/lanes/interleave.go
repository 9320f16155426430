package lanes

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// Beyond these, working on more vectors at once hides no more waiting, or no longer
// fits the processor's cache of decoded instructions.
const (
	maxParts        = 8
	maxInstructions = 4000
)

// parts chooses how many vectors to work on at once: as many as the registers hold.
func (c *code) parts(t *target) int {
	pressure, _ := c.pressures()
	if inner := c.innerPressure(); inner > 0 {
		pressure = inner
	}
	for parts := maxParts; parts > 1; parts-- {
		if c.Lanes/t.width%parts == 0 && parts*pressure <= 2*t.registers && parts*len(c.order) <= maxInstructions {
			return parts
		}
	}
	return 1
}

// innerPressure returns the pressure in the loop that does most work of its own, or 0.
func (c *code) innerPressure() int {
	work, weights := make([]float64, len(c.loops)+1), []float64{1}
	opened := []int32{int32(len(c.loops))}
	for _, v := range c.order {
		work[opened[len(opened)-1]] += weights[len(weights)-1]
		switch in := &c.values[v]; in.op {
		case opLoop:
			opened, weights = append(opened, in.id), append(weights, weights[len(weights)-1]*c.loops[in.id].turns)
		case opEnd:
			opened, weights = opened[:len(opened)-1], weights[:len(weights)-1]
		}
	}
	_, byLoop := c.pressures()
	return append(byLoop, 0)[slices.Index(work, slices.Max(work))]
}

// pressures returns the most results that are alive at once, in the whole program
// and among those made within each loop.
func (c *code) pressures() (whole int, byLoop []int) {
	last := c.lastUses()
	var alive [MaxDepth + 1]int // by depth
	var opened []int32
	byLoop = make([]int, len(c.loops))
	born := func(v value) {
		if last[v] != none {
			alive[c.values[v].depth]++
		}
	}
	now := 0
	advance := func(position int) {
		for ; now < position; now++ {
			switch in := &c.values[c.order[now]]; in.op {
			case opLoop:
				opened = append(opened, in.id)
				for _, k := range c.loops[in.id].carries {
					born(k.current)
				}
			case opEnd:
				opened = opened[:len(opened)-1]
				for _, k := range c.loops[in.id].carries {
					born(k.final)
				}
			default:
				born(c.order[now])
			}
			sum := 0
			for depth := len(opened); depth > 0; depth-- {
				sum += alive[depth]
				byLoop[opened[depth-1]] = max(byLoop[opened[depth-1]], sum)
			}
			whole = max(whole, sum+alive[0])
		}
	}
	c.eachUse(func(position int, v value) {
		advance(position)
		if in := &c.values[v]; int(last[v]) == position && !in.isLeaf() {
			alive[in.depth]--
			last[v] = int32(len(c.order))
		}
	})
	return whole, byLoop
}

// interleave repeats each instruction for so many vectors. What is the same in every lane is done once.
func (c *code) interleave(parts int) {
	if parts == 1 {
		return
	}
	originals := value(len(c.values))
	copies := slices.Repeat([]value{none}, len(c.values)) // where parts 1 and up begin
	part := func(v value, k int) value {
		if k == 0 || copies[v] == none {
			return v
		}
		return copies[v] + value(k-1)
	}
	for v := range originals {
		in := c.values[v]
		varies := in.op == opCarried || in.op == opStore || in.op == opMemory && !c.uniform(c.cursors[in.at.cursor].bank) ||
			in.op != graph.OpConst && slices.ContainsFunc(in.operands(), func(arg value) bool { return copies[arg] != none })
		if !varies {
			continue
		}
		copies[v] = value(len(c.values))
		for k := 1; k < parts; k++ {
			next := in
			next.part = uint8(k)
			for i, arg := range in.operands() {
				next.args[i] = part(arg, k)
			}
			c.add(next)
		}
	}
	order := make([]value, 0, parts*len(c.order))
	for _, v := range c.order {
		for k := 0; k == 0 || k < parts && copies[v] != none; k++ {
			order = append(order, part(v, k))
		}
	}
	c.order = order
	for i := range c.loops {
		var carries []carry
		for _, each := range c.loops[i].carries {
			for k := range parts {
				carries = append(carries, carry{part(each.initial, k), part(each.current, k), part(each.next, k), part(each.final, k)})
			}
		}
		c.loops[i].carries = carries
	}
}
