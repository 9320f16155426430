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
	ends   *buffer // of the rows of a ragged table
}

// place is an array or item in a buffer.
type place struct {
	buffer *buffer
	path   []index
}

// index follows from the loops' counters, or else is a node that varies from lane to lane.
type index struct {
	affine
	varying graph.Node
	limit   int // on that, if the array's other indexes do not show one
}

func (p place) at(i index) place { return place{p.buffer, append(slices.Clip(p.path), i)} }

// varying lists the nodes that decide where a place is.
func (p place) varying() (nodes []graph.Node) {
	for _, i := range p.path {
		if i.varying != graph.Zero {
			nodes = append(nodes, i.varying)
		}
	}
	return nodes
}

func (i index) isConstant() bool { return i.varying == graph.Zero && i.affine.isConstant() }

// step is a statement of the lane program: a loop, a store, or else a load.
type step struct {
	loop  *loop
	store bool
	place place
	node  graph.Node
	when  graph.Node // a store to a place that varies is made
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
		item = shape{row: new(item), length: size}
		if arg.Typed && i == len(arg.sizes)-1 {
			item.typed = floats
		}
	}
	items := (&layout{sizes: arg.sizes}).items()
	if from == arguments {
		m.inputItems = max(m.inputItems, items)
	}
	if !m.rolls {
		m.payable += items
	}
	whole := &buffer{isInput: true, input: arg.input, sizes: arg.sizes, spelling: spelling{arg.Name, arg.Side}}
	return m.read(place{buffer: whole}, item, &array{frozen: changesArgument, root: from})
}

func (m *machine) filledLine(a *array) affine {
	line, isWhole := m.lineOf(m.toNumber(m.get(a.filled)))
	if !isWhole {
		m.refuseGaps(a)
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

// moveToMemory takes the shape of the items from expected, unless that is nil.
func (m *machine) moveToMemory(a *array, expected *shape) {
	m.lengthLine(a) // refuses one that varies
	var items []value
	for _, item := range a.items {
		items = append(items, m.get(item))
	}
	for len(items) > 0 && items[len(items)-1] == absent {
		items = items[:len(items)-1]
	}
	if expected == nil {
		expected = new(m.shapeOfItems(a))
	}
	a.site = expected.site
	for i, item := range items {
		m.checkFit(*expected, item)
		if row, isRow := item.(*array); isRow && expected.row != nil && !expected.isRagged {
			if slices.Index(items, item) < i {
				m.refuseItem(a.site, item, mixedItems)
			}
			m.needMemory(row)
		}
	}
	a.home, a.item = &place{buffer: &buffer{}}, *expected
	if refusal := failureOf(func() { m.fill(a, items) }); refusal != nil {
		panic(exhausted{refusal}) // as the array is now neither a list nor whole
	}
}

// fill writes an array's items to its new memory.
func (m *machine) fill(a *array, items []value) {
	a.filled, a.start = &slot{m.whole(len(items)), a.born}, &slot{m.whole(0), a.born}
	for i, item := range items {
		m.write(a, at(i), item)
	}
	if !m.allowsHoles(a) {
		return
	}
	length := m.lengthLine(a)
	m.withoutExits(func() {
		m.count(func() number { return m.numberAt(length.add(-len(items))) }, func(number) { m.store(a, m.filledLine(a), absent) })
	})
	a.filled = &slot{m.numberAt(length), a.born} // so that no loop takes this for a change that each turn makes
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

func (m *machine) load(a *array, line affine) value {
	for _, open := range m.unsettled {
		if open.table != a {
			continue
		} else if line == open.index {
			return open.row
		} else if !m.below(line, open.index) {
			m.refuse(mixedItems)
		}
	}
	return m.read(a.home.at(index{affine: line}), a.item, a)
}

// read loads an item, or gives a view of a row of owner.
func (m *machine) read(from place, item shape, owner *array) value {
	if item.row != nil {
		length := &slot{m.whole(item.length), owner.born}
		return &array{
			born: owner.born, frozen: owner.frozen, root: owner.root, typed: item.typed, length: length, retired: &slot{no, owner.born},
			home: &from, item: *item.row, site: item.row.site, table: item.site, filled: length, fixed: !item.isRagged, isRow: true, isRagged: item.isRagged,
		}
	}
	if item.record != nil {
		cells := make([]graph.Node, item.record.cells())
		for k := range cells {
			cells[k] = m.toNumber(m.read(from.at(index{affine: at(k)}), shape{}, owner)).node
		}
		defer func(reader site) { m.site = reader }(m.site)
		m.site = item.site // so that a change to the copy can make the array ragged
		return m.decode(*item.record, cells)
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
func (m *machine) store(a *array, line affine, v value) {
	filled := m.filledLine(a)
	if m.below(line, filled) {
		if a.item.row != nil {
			m.refuseItem(a.site, v, "a row of a long array that is replaced")
		}
	} else if m.below(filled, line) {
		m.refuseGaps(a)
	} else {
		m.reach(a, line)
		m.set(a.filled, m.numberAt(filled.add(1)))
	}
	m.write(a, line, v)
}

func (m *machine) write(a *array, line affine, v value) {
	if row, ok := blended(m.narrow(v)).(*array); ok && a.item.row != nil && !a.item.isRagged && m.conditionSince(a.born) == graph.One {
		m.addRow(a, row, line)
	} else {
		m.writeCells(a, index{affine: line}, v)
	}
}

// writeCells copies an item in.
func (m *machine) writeCells(a *array, i index, v value) {
	to, condition := a.home.at(i), m.conditionSince(a.born)
	v = blended(m.narrow(v))
	if a.item.isRagged {
		m.addRaggedRow(a, to, v)
		return
	} else if a.item.row != nil {
		m.refuseItem(a.site, v, mixedItems)
	}
	m.checkFit(a.item, v)
	if a.item.record == nil {
		m.writeCell(to, condition, m.toNumber(v).node)
		return
	}
	for k, cell := range m.encode(*a.item.record, v) {
		m.writeCell(to.at(index{affine: at(k)}), condition, cell)
	}
}

func (m *machine) writeCell(to place, condition, node graph.Node) {
	if condition != graph.One && to.varying() == nil {
		node, condition = m.g.Select(condition, node, m.toNumber(m.read(to, shape{}, nil)).node), graph.One
	}
	m.steps = append(m.steps, step{store: true, place: to, node: node, when: condition})
}

func (m *machine) addRow(table, row *array, line affine) {
	if !m.canBeRow(row) || row.typed != table.item.typed {
		m.refuseItem(table.site, row, mixedItems)
	}
	if row.home == nil && len(m.openedSince(row.born)) == 0 {
		m.moveToMemory(row, table.item.row)
	}
	m.needMemory(row)
	if !row.item.equal(*table.item.row) {
		m.refuse(mixedItems)
	}
	row.home.buffer.within, row.isRow = new(table.home.at(index{affine: line})), true
	m.unsettled = append(slices.Clip(m.unsettled), unsettledRow{table, row, line})
	if m.lengthLine(row) == at(table.item.length) && m.isFull(row) {
		m.settleRows(len(m.unsettled) - 1)
	}
}

// settleRows requires the newest rows to be full, so that views of them can be made.
func (m *machine) settleRows(keep int) {
	for _, open := range m.unsettled[keep:] {
		if m.lengthLine(open.row) != at(open.table.item.length) || !m.isSteady(open.row) {
			m.refuseItem(open.table.site, open.row, mixedItems)
		}
		m.checkFull(open.row)
		open.row.fixed, open.row.table = true, open.table.site
	}
	m.unsettled = m.unsettled[:keep]
}
