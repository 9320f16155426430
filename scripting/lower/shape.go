package lower

import "slices"

// shape is what all items of an array in memory are: numbers, booleans, rows or records.
type shape struct {
	boolean  bool
	row      *shape // of the items of each row
	length   int
	typed    typedClass
	isRagged bool
	record   *form
	site     site // of the array
}

func (s shape) equal(other shape) bool {
	if s.row == nil || other.row == nil {
		return s.row == other.row && s.boolean == other.boolean && s.record == other.record
	}
	return !s.isRagged && !other.isRagged && s.length == other.length && s.typed == other.typed && s.row.equal(*other.row)
}

// shapeOfItems goes by the first. In an irregular lowering, a later one may show that to be wrong.
func (m *machine) shapeOfItems(a *array) (item shape) {
	first := value(absent)
	if len(a.items) > 0 {
		first = m.get(a.items[0])
	}
	switch {
	case a.home != nil:
		return a.item
	case m.irregular && m.remedies.ragged[a.site]:
		item = m.raggedShape(a.site)
	case m.recordsAt(a.site) != nil:
		item.record = m.recordsAt(a.site)
	case first != absent || !m.irregular:
		if refusal, refused := catch[*Refusal](func() { item = m.shapeOf(first) }); refused {
			m.refuseItem(a.site, first, refusal.Construct)
		}
	}
	item.site = a.site
	return item
}

// checkFit requires a value to be an item of some shape.
func (m *machine) checkFit(item shape, v value) {
	if item.record != nil {
		m.admit(item.site, v)
	}
	if item.record != nil || item.isRagged {
		return
	}
	var own shape
	if refusal, refused := catch[*Refusal](func() { own = m.shapeOf(v) }); refused {
		m.refuseItem(item.site, v, refusal.Construct)
	} else if !own.equal(item) {
		m.refuseItem(item.site, v, mixedItems)
	}
}

// refuseItem first tries whether the item could be a record.
func (m *machine) refuseItem(where site, v value, construct string) {
	m.admit(where, v)
	m.refuse("%s", construct)
}

// shapeOf refuses a value that is neither a number, a boolean nor a row.
func (m *machine) shapeOf(v value) shape {
	switch v := v.(type) {
	case number:
		return shape{}
	case boolean:
		return shape{boolean: true}
	case *array:
		defer m.descend()()
		if !m.canBeRow(v) {
			break
		}
		if length := m.lengthLine(v); length.isConstant() && (v.home != nil || length.offset > 0) {
			m.checkFull(v)
			return shape{row: new(m.shapeOfItems(v)), length: length.offset, typed: v.typed}
		}
	}
	if v == absent {
		m.refuse(gaps)
	}
	m.refuse(mixedItems)
	return shape{}
}

func (m *machine) canBeRow(a *array) bool {
	return a.frozen == "" && !a.isRow && !a.item.isRagged && m.isSteady(a) && (len(m.loops) == 0 || a.born > m.loops[len(m.loops)-1].opened)
}

func (m *machine) checkFull(row *array) {
	if !m.isFull(row) {
		m.refuseItem(row.site, absent, mixedItems)
	}
}

func (m *machine) isFull(a *array) bool {
	length := m.lengthLine(a)
	if a.home != nil {
		return m.filledLine(a) == length
	}
	return m.allowsHoles(a) || length.offset <= len(a.items) &&
		!slices.ContainsFunc(a.items[:length.offset], func(item *slot) bool { return m.get(item) == absent })
}
