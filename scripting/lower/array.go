package lower

// array begins as a list of slots, which may hold anything. If a rolled loop indexes
// it by a counter it moves to memory, and from then on all its items have one shape.
type array struct {
	born, changed int
	site, table   site   // where it was made, and where the table was of which it is a row
	frozen        string // if it may not change, what to call a change
	root          root
	inherits      *object // fields that it has beside those of any array
	typed         typedClass
	length        *slot
	retired       *slot // a loop has taken over its items

	items []*slot // those beyond its end are holes
	holey bool    // it may have had holes within its length

	home     *place
	item     shape
	filled   *slot // items from here on are holes
	start    *slot // how far its first item has moved, if it can
	fixed    bool  // its length may not change
	isRow    bool  // it lies within another array's memory
	isRagged bool  // it is a row of a ragged table
}

func (*array) typeOf() string { return "object" }

func (m *machine) newList(items []value) *array {
	a := &array{born: m.tick(), site: m.site, length: m.newSlot(m.whole(len(items))), retired: m.newSlot(no)}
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
	length := m.end(a, lengthEnd)
	if _, isWhole := m.lineOf(length); !isWhole && (!m.irregular || a.home == nil) {
		m.refuse(varyingLength)
	}
	return length
}

func (m *machine) lengthLine(a *array) affine {
	line, isWhole := m.lineOf(m.length(a))
	if !isWhole {
		m.refuse(varyingLength)
	}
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
		m.noteUse(v, listed)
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
