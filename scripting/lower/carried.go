package lower

import (
	"slices"
)

// A variable that a rolled loop points at another array in each turn, as in
// `previous = row`, gets an array of its own, into which each turn's is copied.
// That is sound only if nothing else can reach those arrays, so the first is retired.

// carryArray returns the array that a carried slot holds at the start of every turn.
func (r *roller) carryArray(i int) value {
	c := &r.carries[i]
	for _, earlier := range r.carries[:i] {
		if earlier.manner == asArray && earlier.initial == c.initial {
			return earlier.during
		}
	}
	first, ok := c.initial.(*array)
	if !ok || !r.isFlat(first) {
		c.manner = lost
		return unreadable
	}
	own := r.newList(nil)
	r.iterate(first, func(item value) { r.push(own, item) })
	r.needMemory(own)
	own.typed, own.fixed = first.typed, true
	r.set(first.retired, yes)
	return own
}

// isFlat reports whether an array is a full row of numbers that no other array holds.
func (m *machine) isFlat(a *array) bool {
	length, isWhole := m.lineOf(m.toNumber(m.get(a.length)))
	if a.frozen != "" || a.isRow || !isWhole || !length.isConstant() || length.offset == 0 || m.get(a.retired) != no {
		return false
	}
	if a.home != nil {
		return a.item.row == nil && m.same(m.get(a.filled), m.get(a.length))
	}
	return len(a.items) >= length.offset &&
		!slices.ContainsFunc(a.items[:length.offset], func(item *slot) bool { return m.get(item).typeOf() != "number" })
}

// copyArrays ends a turn by copying into the carried arrays. If they cannot be
// carried after all, it gives one up and returns false.
func (r *roller) copyArrays() bool {
	var to, from []*array
	for i, c := range r.carries {
		if c.manner != asArray {
			continue
		}
		own := c.during.(*array)
		next, ok := r.narrow(c.slot.value).(*array)
		isCarried := ok && slices.ContainsFunc(r.carries, func(other carry) bool { return other.during == value(next) })
		if !ok || !isCarried && next.born < r.loop.opened || !r.isFlat(next) || next.typed != own.typed ||
			!r.same(r.get(next.length), r.get(own.length)) || next.item.boolean != own.item.boolean ||
			slices.Index(to, own) != slices.Index(from, next) { // variables that share an array must go on sharing one
			r.carries[i].manner = lost
			return false
		}
		if !slices.Contains(to, own) {
			to, from = append(to, own), append(from, next)
		}
	}
	for len(to) > 0 {
		to, from = r.copyLonger(to, from)
	}
	return true
}

// copyLonger copies at once all arrays as long as the first, since they may be swapped. It returns the others.
func (r *roller) copyLonger(to, from []*array) (restTo, restFrom []*array) {
	length := r.length(to[0])
	var now []int
	for i := range to {
		if r.same(r.length(to[i]), length) {
			now = append(now, i)
		} else {
			restTo, restFrom = append(restTo, to[i]), append(restFrom, from[i])
		}
	}
	r.withoutExits(func() {
		r.count(func() number { return length }, func(k number) {
			items := make([]value, len(to))
			for _, i := range now {
				items[i] = r.property(from[i], k)
			}
			for _, i := range now {
				r.setProperty(to[i], k, items[i])
			}
		})
	})
	return restTo, restFrom
}

// withoutExits runs work even where a jump is under way.
func (m *machine) withoutExits(work func()) {
	exits := m.frame.exits
	m.frame.exits = nil
	work()
	m.frame.exits = exits
}
