package lower

import (
	"math"
	"strconv"

	"github.com/dop251/goja/token"

	"github.com/simkern/simkern/solvers/graph"
)

// array begins as a list of slots, which may hold anything. If a rolled loop indexes
// it by a counter it moves to memory, and from then on all its items have one shape.
type array struct {
	born    int
	frozen  string // if it may not change, what to call a change
	typed   bool   // a Float64Array
	length  *slot
	retired *slot // a loop has taken over its items

	items []*slot // those beyond its end are holes
	holey bool    // it may have had holes within its length

	home   *place
	item   shape
	filled *slot // items from here on are holes
	fixed  bool  // its length may not change
	isRow  bool  // it lies within another array's memory
}

func (*array) typeOf() string { return "object" }

func (m *machine) newList(items []value) *array {
	a := &array{born: m.tick(), length: m.newSlot(m.whole(len(items))), retired: m.newSlot(no)}
	for _, item := range items {
		a.items = append(a.items, &slot{item, a.born})
	}
	return a
}

const varyingLength = "an array whose length depends on the values"

func (m *machine) length(a *array) number {
	if m.get(a.retired) != no {
		m.refuse("an array that a long loop reaches by two names")
	}
	length := m.toNumber(m.get(a.length))
	if _, isWhole := m.lineOf(length); !isWhole {
		m.refuse(varyingLength)
	}
	return length
}

func (m *machine) lengthLine(a *array) affine {
	line, _ := m.lineOf(m.length(a))
	return line
}

// asArray turns what can be iterated into an array.
func (m *machine) asArray(v value) *array {
	switch v := v.(type) {
	case *array:
		return v
	case *sieve:
		m.refuse(varyingLength)
	case iterator:
		list := m.newList(nil)
		m.iterate(v, func(item value) { m.push(list, item) })
		return list
	case text, opaque:
		return m.spread(m.export(v))
	}
	m.throw("a loop over something that is not an array")
	return nil
}

// iterator is what keys, values and entries give: an array that can only be gone through.
type iterator struct {
	items *array
	used  *slot
	view  *closure // makes what is given from an item and its index; nil gives the item
}

func (iterator) typeOf() string { return "object" }

// listOf unrolls an array into its items.
func (m *machine) listOf(v value) []value {
	a := m.asArray(blended(m.narrow(v)))
	length := m.lengthLine(a)
	if !length.isConstant() {
		m.refuse(varyingLength)
	}
	var items []value
	for i := range length.offset {
		m.spend()
		items = append(items, m.property(a, m.whole(i)))
	}
	return items
}

// index reads a key as a number, if it is one.
func (m *machine) index(key value) (number, bool) {
	if name, ok := key.(text); ok && name != "" && name[0] <= '9' {
		i, err := strconv.Atoi(string(name))
		return m.whole(i), err == nil && strconv.Itoa(i) == string(name)
	}
	n, ok := key.(number)
	return n, ok
}

// below decides index < end.
func (m *machine) below(index, end affine) bool {
	holds, decided := m.decide(end.minus(index).add(-1))
	if !decided {
		m.refuse("an index that may leave its array in a long loop")
	}
	return holds
}

// item returns an item, or absent.
func (m *machine) item(a *array, index number) value {
	length := m.lengthLine(a)
	i, isWhole := m.lineOf(index)
	if _, known := m.g.Value(index.node); known && !isWhole {
		return absent
	} else if !isWhole {
		m.allowSearch(length)
		return m.callLibrary("itemAt", undefined, a, index)
	}
	if m.below(i, at(0)) || !m.below(i, length) {
		return absent
	}
	if i.isConstant() && (a.home == nil || a.frozen != "" && a.items != nil) {
		if i.offset >= len(a.items) {
			return absent
		}
		return m.get(a.items[i.offset])
	}
	m.needMemory(a)
	if !m.below(i, m.filledLine(a)) {
		return absent
	}
	return m.load(a, i)
}

// allowSearch permits an index that depends on the values, which costs a pass over the array.
func (m *machine) allowSearch(length affine) {
	const shortArray, fewSearches = 64, 64
	if greatest(length, m.loops) > shortArray {
		if m.longPicks++; len(m.loops) > 0 || m.longPicks > fewSearches {
			m.refuse("an index into a long array that does not simply follow the loop's counter")
		}
	}
}

func (m *machine) setItem(a *array, index number, v value) {
	if a.frozen != "" {
		m.refuse("%s", a.frozen)
	}
	length := m.lengthLine(a)
	i, isWhole := m.lineOf(index)
	if _, known := m.g.Value(index.node); !known && !isWhole {
		m.allowSearch(length)
		m.callLibrary("setItemAt", undefined, a, index, v)
		return
	} else if !isWhole || m.below(i, at(0)) || i.offset > maxItems {
		m.throw("an index that is negative, too large or not whole")
	}
	if a.typed {
		v = m.toNumber(v)
	}
	if !m.below(i, length) {
		if a.typed {
			return
		}
		a.holey = a.holey || i != length || v == absent
		m.setLength(a, m.arithmetic(token.PLUS, index, m.whole(1)))
	}
	if a.home != nil || !i.isConstant() {
		m.needMemory(a)
		m.store(a, i, v)
		return
	}
	m.work += max(0, i.offset-len(a.items))
	for m.spend(); len(a.items) <= i.offset; {
		a.items = append(a.items, &slot{absent, a.born})
	}
	m.set(a.items[i.offset], v)
}

func (m *machine) setLength(a *array, length number) {
	line, isWhole := m.lineOf(length)
	switch {
	case a.frozen != "":
		m.refuse("%s", a.frozen)
	case !isWhole && m.g.Op(length.node) != graph.OpConst:
		m.refuse(varyingLength)
	case !isWhole || a.typed || m.below(line, at(0)) || line.offset > maxItems:
		m.throw("an array of an invalid length")
	case a.fixed:
		m.refuse("a row whose length changes after a long loop has filled it")
	}
	if m.below(line, m.lengthLine(a)) {
		m.truncate(a, line)
	}
	m.set(a.length, m.numberAt(line))
}

func (m *machine) truncate(a *array, length affine) {
	if a.home == nil && length.isConstant() {
		for _, item := range a.items[min(length.offset, len(a.items)):] {
			m.set(item, absent)
		}
		return
	}
	if m.needMemory(a); a.item.row != nil {
		m.refuse("rows that are removed from a long array")
	}
	if m.below(length, m.filledLine(a)) {
		m.set(a.filled, m.numberAt(length))
	}
}

// integer is JavaScript's ToIntegerOrInfinity.
func (m *machine) integer(v value) number {
	n := m.toNumber(v)
	if x, known := m.g.Value(n.node); known && math.IsNaN(x) {
		return m.whole(0)
	} else if n.line != nil {
		return n
	}
	return number{node: m.g.Select(n.node, m.g.Add(m.g.Trunc(n.node), graph.Zero), graph.Zero)}
}
