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

// fewInstructions are mostly one chain, which waits whatever it spills.
const fewInstructions = 1200

// parts chooses how many vectors to work on at once: as many as the registers hold,
// and two even with some spills, which cost less than waiting. It judges by the place
// where most of the work is done, in a loop or outside all.
func (c *code) parts(t *target) int {
	if c.Lanes == t.width {
		return 1
	}
	lengths, turns := c.extents()
	busiest := 0
	for i, length := range lengths {
		if float64(length)*turns[i] > float64(lengths[busiest])*turns[busiest] {
			busiest = i
		}
	}
	if 2*lengths[busiest] > maxInstructions {
		return 1
	}
	whole, byLoop := c.pressures()
	pressure := append(byLoop, whole)[busiest]
	paired := pressure <= t.registers || lengths[busiest] <= fewInstructions
	for parts := maxParts; parts > 1; parts-- {
		fits := parts*pressure <= t.registers || parts == 2 && paired
		if fits && c.Lanes/t.width%parts == 0 && parts*lengths[busiest] <= maxInstructions {
			return parts
		}
	}
	return 1
}

// interleave repeats each instruction for so many vectors. What is the same in every lane is done once.
func (c *code) interleave(parts int) {
	if parts == 1 {
		return
	}
	originals := value(len(c.values))
	c.values = slices.Grow(c.values, (parts-1)*len(c.values))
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
