package lanes

import "slices"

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
