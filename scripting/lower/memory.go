package lower

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// buffer is the memory of one array and its rows. Its size is found afterwards, from
// the indexes used, so arrays can grow.
type buffer struct {
	isInput   bool
	input     int
	spelling  spelling  // of an input, which has a side even if it has no code
	constants []float64 // of a table that is the same for all arguments
	sizes     []int     // of an input or a table
	// within is set once the array has become a row of another. That moves all its
	// uses, past ones too, and so needs no copy.
	within *place
}

// place is an array or item in a buffer.
type place struct {
	buffer *buffer
	path   []affine
}

func (p place) at(index affine) place { return place{p.buffer, append(slices.Clip(p.path), index)} }

// step is a statement of the lane program: a loop, a store, or else a load.
type step struct {
	loop  *loop
	store bool
	place place
	node  graph.Node
}

// shape is what all items of an array in memory are: numbers, booleans or rows.
type shape struct {
	boolean bool
	row     *shape // of the items of each row
	length  int
	typed   bool
}

func (s shape) equal(other shape) bool {
	if s.row == nil || other.row == nil {
		return s == other
	}
	return s.length == other.length && s.typed == other.typed && s.row.equal(*other.row)
}

// unsettledRow is a row that joined its array before it was full, as in `table[i] = []`.
type unsettledRow struct {
	table, row *array
	index      affine
}

const (
	mixedItems = "a long array that holds anything but numbers, booleans or new rows of one length"
	gaps       = "a long array that is not filled from its start"
)

func (m *machine) input(arg Value, from root) value {
	item := shape{boolean: arg.Booleans}
	for i, size := range slices.Backward(arg.sizes) {
		item = shape{row: new(item), length: size, typed: arg.Typed && i == len(arg.sizes)-1}
	}
	whole := &buffer{isInput: true, input: arg.input, sizes: arg.sizes, spelling: spelling{arg.Name, arg.Side}}
	return m.read(place{buffer: whole}, item, &array{frozen: changesArgument, root: from})
}

func (m *machine) filledLine(a *array) affine {
	line, isWhole := m.lineOf(m.toNumber(m.get(a.filled)))
	if !isWhole {
		m.refuse(gaps)
	}
	return line
}

// needMemory moves an array to memory. That must happen outside any condition or loop
// that began after its birth, so it may unwind to there.
func (m *machine) needMemory(a *array) {
	switch {
	case a.home != nil:
	case a.frozen != "":
		m.tabulate(a)
	case len(m.openedSince(a.born)) > 0:
		panic(needsMemory{a})
	default:
		m.moveToMemory(a, nil)
	}
}

// moveToMemory takes the shape of an empty array's items from expected.
func (m *machine) moveToMemory(a *array, expected *shape) {
	m.length(a) // refuses one that varies
	var items []value
	for _, item := range a.items {
		items = append(items, m.get(item))
	}
	for len(items) > 0 && items[len(items)-1] == absent {
		items = items[:len(items)-1]
	}
	if expected == nil {
		if len(items) == 0 {
			m.refuse(gaps)
		}
		expected = new(m.shapeOf(items[0]))
	}
	for i, item := range items {
		if row, isRow := item.(*array); !m.shapeOf(item).equal(*expected) || isRow && slices.Index(items, item) < i {
			m.refuse(mixedItems)
		} else if isRow {
			m.needMemory(row)
		}
	}
	a.home, a.item, a.filled = &place{buffer: &buffer{}}, *expected, &slot{m.whole(len(items)), a.born}
	for i, item := range items {
		m.write(a, at(i), item)
	}
}

// shapeOf refuses a value that cannot be an item in memory.
func (m *machine) shapeOf(v value) shape {
	switch v := v.(type) {
	case number:
		return shape{}
	case boolean:
		return shape{boolean: true}
	case *array:
		defer m.descend()()
		if length := m.lengthLine(v); m.canBeRow(v) && length.isConstant() && m.isFull(v) && (v.home != nil || length.offset > 0) {
			inner := v.item
			if v.home == nil {
				inner = m.shapeOf(m.get(v.items[0]))
			}
			return shape{row: &inner, length: length.offset, typed: v.typed}
		}
	}
	if v == absent {
		m.refuse(gaps)
	}
	m.refuse(mixedItems)
	return shape{}
}

func (m *machine) canBeRow(a *array) bool {
	return a.frozen == "" && !a.isRow && (len(m.loops) == 0 || a.born > m.loops[len(m.loops)-1].opened)
}

func (m *machine) isFull(a *array) bool {
	length := m.lengthLine(a)
	if a.home != nil {
		return m.filledLine(a) == length
	}
	return length.offset <= len(a.items) &&
		!slices.ContainsFunc(a.items[:length.offset], func(item *slot) bool { return m.get(item) == absent })
}

// tabulate makes a table of a constant array.
func (m *machine) tabulate(a *array) {
	table := &buffer{}
	var add func(v value, depth int) shape
	add = func(v value, depth int) shape {
		row, isRow := v.(*array)
		if !isRow {
			item := m.shapeOf(v)
			x, known := m.g.Value(m.toNumber(v).node)
			if !known {
				m.refuse(mixedItems)
			}
			table.constants = append(table.constants, x)
			return item
		}
		defer m.descend()()
		if len(row.items) == 0 || len(row.items) != m.lengthLine(row).offset {
			m.refuse(mixedItems)
		}
		if depth == len(table.sizes) {
			table.sizes = append(table.sizes, len(row.items))
		}
		first := add(m.get(row.items[0]), depth+1)
		for _, item := range row.items[1:] {
			m.spend()
			if !add(m.get(item), depth+1).equal(first) {
				m.refuse(mixedItems)
			}
		}
		return shape{row: &first, length: len(row.items), typed: row.typed}
	}
	whole := add(a, 0)
	a.home, a.item, a.filled = &place{buffer: table}, *whole.row, a.length
}

func (m *machine) load(a *array, index affine) value {
	for _, open := range m.unsettled {
		if open.table != a {
			continue
		} else if index == open.index {
			return open.row
		} else if !m.below(index, open.index) {
			m.refuse(mixedItems)
		}
	}
	return m.read(a.home.at(index), a.item, a)
}

// read loads a number or boolean, or gives a view of a row of owner.
func (m *machine) read(from place, item shape, owner *array) value {
	if item.row != nil {
		length := &slot{m.whole(item.length), owner.born}
		return &array{
			born: owner.born, frozen: owner.frozen, root: owner.root, typed: item.typed, length: length, retired: &slot{no, owner.born},
			home: &from, item: *item.row, filled: length, fixed: true, isRow: true,
		}
	}
	node := m.fresh()
	m.steps = append(m.steps, step{place: from, node: node})
	if from.buffer.isInput {
		m.loaded[node] = from
		m.payFor(from)
	}
	if item.boolean {
		return boolean(m.g.Truth(node))
	}
	return number{node: node}
}

// store overwrites an item, or adds one at the first hole.
func (m *machine) store(a *array, index affine, v value) {
	filled := m.filledLine(a)
	if m.below(index, filled) {
		if a.item.row != nil {
			m.refuse("a row of a long array that is replaced")
		}
	} else if m.below(filled, index) {
		m.refuse(gaps)
	} else {
		m.set(a.filled, m.numberAt(filled.add(1)))
	}
	m.write(a, index, blended(m.narrow(v)))
}

func (m *machine) write(a *array, index affine, v value) {
	to, condition := a.home.at(index), graph.One
	for _, s := range m.openedSince(a.born) {
		condition = m.g.And(condition, s.condition)
	}
	if row, ok := v.(*array); ok && a.item.row != nil && condition == graph.One {
		m.addRow(a, row, index)
		return
	}
	if _, isRow := v.(*array); isRow || !m.shapeOf(v).equal(a.item) {
		m.refuse(mixedItems)
	}
	node := m.toNumber(v).node
	if condition != graph.One {
		node = m.g.Select(condition, node, m.toNumber(m.read(to, shape{}, a)).node)
	}
	m.steps = append(m.steps, step{store: true, place: to, node: node})
}

func (m *machine) addRow(table, row *array, index affine) {
	if !m.canBeRow(row) || row.typed != table.item.typed {
		m.refuse(mixedItems)
	}
	if row.home == nil && len(m.openedSince(row.born)) == 0 {
		m.moveToMemory(row, table.item.row)
	}
	m.needMemory(row)
	if !row.item.equal(*table.item.row) {
		m.refuse(mixedItems)
	}
	row.home.buffer.within, row.isRow = new(table.home.at(index)), true
	m.unsettled = append(slices.Clip(m.unsettled), unsettledRow{table, row, index})
	if m.lengthLine(row) == at(table.item.length) && m.isFull(row) {
		m.settleRows(len(m.unsettled) - 1)
	}
}

// settleRows requires the newest rows to be full, so that views of them can be made.
func (m *machine) settleRows(keep int) {
	for _, open := range m.unsettled[keep:] {
		if m.lengthLine(open.row) != at(open.table.item.length) || !m.isFull(open.row) {
			m.refuse(mixedItems)
		}
		open.row.fixed = true
	}
	m.unsettled = m.unsettled[:keep]
}
