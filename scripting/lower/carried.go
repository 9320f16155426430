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
	const longestTuple = 4 // which is quicker as a record
	if !ok || !r.isFlat(first) || r.irregular && first.home == nil && len(first.items) <= longestTuple {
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
		return a.item.row == nil && a.item.record == nil && m.same(m.get(a.filled), m.get(a.length))
	}
	return len(a.items) >= length.offset &&
		!slices.ContainsFunc(a.items[:length.offset], func(item *slot) bool { return m.get(item).typeOf() != "number" })
}

// copyArrays ends a turn by copying into the carried arrays. If they cannot be
// carried after all, it gives one up and returns false.
func (r *roller) copyArrays() bool {
	var to []*array
	var from []value
	for i, c := range r.carries {
		if c.manner != asArray {
			continue
		}
		own, next := c.during.(*array), c.slot.value
		fits := r.holdsForAll(next, next, func(next, _ value) bool { return r.canReplace(own, next) })
		for k := range to { // variables that share an array must go on sharing one, and no others begin to
			fits = fits && r.holdsForAll(from[k], next, func(a, b value) bool { return (a == b) == (to[k] == own) })
		}
		if !fits {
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

func (m *machine) holdsForAll(a, b value, test func(a, b value) bool) bool {
	return m.splitBoth(a, b, func(a, b value) value { return truthOf(test(a, b)) }) == yes
}

// canReplace reports whether a turn may leave a value in place of a carried array.
func (r *roller) canReplace(own *array, v value) bool {
	next, isArray := v.(*array)
	isCarried := slices.ContainsFunc(r.carries, func(other carry) bool { return other.manner == asArray && other.during == v })
	return isArray && (isCarried || next.born > r.loop.opened) && r.isFlat(next) && next.typed == own.typed &&
		r.same(r.get(next.length), r.get(own.length)) && next.item.boolean == own.item.boolean
}

// copyLonger copies at once all arrays as long as the first, since they may be swapped. It returns the others.
func (r *roller) copyLonger(to []*array, from []value) (restTo []*array, restFrom []value) {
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

// carryRecord carries what would be lost, if it can be a record.
func (r *roller) carryRecord(c *carry) {
	r.widen(c, c.initial)
	if c.isNoRecord {
		return
	}
	l := r.loop
	c.index, l.initial = len(l.initial), append(l.initial, r.encode(c.form, c.initial)...)
	for range c.form.cells() {
		l.carried = append(l.carried, r.fresh())
	}
	c.during = r.decode(c.form, l.carried[c.index:])
}

// widen makes room for a value in a carried record, or gives that up.
func (r *roller) widen(c *carry, v value) {
	if r.irregular && !c.isNoRecord {
		_, c.isNoRecord = catch[*Refusal](func() { c.form = r.widened(c.form, v, 0) })
	}
	if !r.irregular || c.isNoRecord {
		c.form, c.isNoRecord = nil, true
	}
}

// recordsFit ends a turn. If it returns false, the guess has been mended.
func (r *roller) recordsFit() bool {
	fit := true
	for i := range r.carries {
		if c := &r.carries[i]; c.manner == lost && !c.isNoRecord {
			variants := c.form.variants()
			r.widen(c, c.slot.value)
			fit = fit && !c.isNoRecord && c.form.variants() == variants
		}
	}
	return fit
}
