package lower

import "github.com/simkern/simkern/solvers/graph"

// A ragged table has rows that are added under a condition, that grow later, or whose lengths depend on the
// values. Each row is copied in, and keeps its length in memory. Rows can be added, but not replaced.

// Such a table has room for about as many rows, and items in each, as an input has numbers.
const (
	leastSide = 128
	mostSide  = 1100
)

// makeRagged starts again, with ragged tables at a site. It returns if they are so already, or cannot be.
func (m *machine) makeRagged(where site) {
	if m.irregular && !m.remedies.ragged[where] {
		m.remedies.ragged[where] = true
		panic(restart{})
	}
}

func (m *machine) raggedShape(table site) shape {
	rows := table
	rows.ofRows = true
	return shape{isRagged: true, row: &shape{record: m.recordsAt(rows), site: rows}}
}

// capacityOf is the room of an array whose length depends on the values.
func (m *machine) capacityOf(a *array) int {
	const margin = 16
	if a.isRagged || a.item.isRagged {
		return min(max(m.inputItems+margin, leastSide), mostSide)
	}
	return max(capacityForInput*m.inputItems, leastCapacity)
}

// The ends of an array, which are its length and the index of its first hole.
const (
	lengthEnd = iota
	filledEnd
)

func (a *array) placeOf(end int) place {
	if a.home.buffer.ends == nil {
		a.home.buffer.ends = &buffer{}
	}
	return place{a.home.buffer.ends, a.home.path}.at(index{affine: at(end)})
}

func (m *machine) end(a *array, end int) number {
	if a.isRagged {
		return m.toNumber(m.read(a.placeOf(end), shape{}, a))
	}
	return m.toNumber(m.get([]*slot{a.length, a.filled}[end]))
}

func (m *machine) setEnd(a *array, end int, n number) {
	if a.isRagged {
		m.writeCell(a.placeOf(end), m.conditionSince(a.born), n.node)
	} else {
		m.set([]*slot{a.length, a.filled}[end], n)
	}
}

// addRaggedRow retires the row, as it would not see changes to its copy.
func (m *machine) addRaggedRow(table *array, to place, v value) {
	source, isArray := v.(*array)
	if !isArray || source.frozen != "" || source.isRow || source.typed != "" {
		m.refuse(mixedItems)
	}
	row := m.read(to, table.item, table).(*array)
	m.setEnd(row, lengthEnd, number{node: graph.Zero})
	m.setEnd(row, filledEnd, number{node: graph.Zero})
	m.callLibrary("copyRow", undefined, row, source)
	m.set(source.retired, yes)
}
