package lanes

import "slices"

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

// settledStores marks the positions of stores after which no other may write the same item.
func (c *code) settledStores() []bool {
	settled := make([]bool, len(c.order))
	stores := newStoreLog()
	for position, v := range c.order {
		if in := &c.values[v]; in.op == opStore {
			stores.note(c.cursors[in.at.cursor].bank, in.at, position-int(in.part)) // the parts of a store count as one
		}
	}
	for position, v := range c.order {
		in := &c.values[v]
		settled[position] = in.op == opStore && stores.latest(c.cursors[in.at.cursor].bank, in.at) <= position
	}
	return settled
}
