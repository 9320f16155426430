package lower

import (
	"slices"

	"github.com/dop251/goja/token"

	"github.com/simkern/simkern/solvers/graph"
)

// In an irregular lowering, the values may decide an index or an array's length. Each lane then reaches
// its own item, which costs about ten times as much as one that is the same for all.

// An array whose length depends on the values has room for so many items, and for more if the inputs are long.
const (
	leastCapacity    = 1 << 14
	capacityForInput = 8
)

// isSteady reports whether an array's ends are the same for all arguments.
func (m *machine) isSteady(a *array) bool {
	if a.isRagged {
		return false
	}
	_, isWhole := m.lineOf(m.length(a))
	return isWhole && m.startOf(a) == graph.Zero
}

func (m *machine) startOf(a *array) graph.Node {
	if a.start == nil {
		return graph.Zero
	}
	return m.toNumber(m.get(a.start)).node
}

// isIrregular reports whether an item must be reached lane by lane. A short list is quicker to search.
func (m *machine) isIrregular(a *array, index number) bool {
	if !m.irregular {
		return false
	} else if !m.isSteady(a) {
		return true
	}
	_, isWhole := m.lineOf(index)
	_, isKnown := m.g.Value(index.node)
	length := greatest(m.lengthLine(a), m.loops)
	return !isWhole && !isKnown && (length == 0 || length > mostParts || a.item.row != nil)
}

// conditionSince is that under which a change to an array or object of some age takes place.
func (m *machine) conditionSince(born int) graph.Node {
	condition := graph.One
	for _, s := range m.openedSince(born) {
		condition = m.g.And(condition, s.condition)
	}
	return condition
}

// isIndex holds for a whole number that is not negative.
func (m *machine) isIndex(n number) graph.Node {
	holds := m.exceeds(n, m.whole(0), false)
	if n.line != nil {
		return holds
	}
	return m.g.And(holds, m.g.Eq(m.g.Floor(n.node), n.node))
}

// locate finds an item in an array's memory, in which those before the first lie at the far end.
func (m *machine) locate(a *array, at number) index {
	g, start, capacity := m.g, m.startOf(a), m.capacityOf(a)
	if start != graph.Zero {
		moved := g.Add(start, at.node)
		return index{varying: g.Select(g.Lt(moved, graph.Zero), g.Add(moved, m.whole(capacity).node), moved), limit: capacity}
	}
	if line, isWhole := m.lineOf(at); isWhole && m.ensure(line) {
		m.reach(a, line)
		return index{affine: line}
	} else if m.isSteady(a) && m.lengthLine(a) != (affine{}) {
		return index{varying: at.node}
	}
	return index{varying: at.node, limit: capacity}
}

// reach keeps loops that end early from taking an index far beyond an array's capacity.
func (m *machine) reach(a *array, line affine) {
	if capacity := m.capacityOf(a); greatest(line, m.loops) >= capacity {
		for _, l := range m.loops {
			l.mostTurns = min(l.mostTurns, capacity)
		}
	}
}

// filledTo gives the index of an array's first hole.
func (m *machine) filledTo(a *array) number {
	m.needMemory(a)
	if slices.ContainsFunc(m.unsettled, func(open unsettledRow) bool { return open.table == a }) {
		m.refuse(mixedItems)
	}
	if m.isSteady(a) && !m.isFull(a) {
		m.refuseGaps(a)
	}
	return m.end(a, filledEnd)
}

// irregularItem returns an item, or absent.
func (m *machine) irregularItem(a *array, at number) value {
	filled := m.filledTo(a)
	return m.choose(m.g.And(m.isIndex(at), m.exceeds(filled, at, true)),
		func() value { return m.read(a.home.at(m.locate(a, at)), a.item, a) },
		func() value { return absent })
}

// setIrregularItem leaves to goja a store that makes a hole, or lengthens an array that was of a known length.
func (m *machine) setIrregularItem(a *array, at number, v value) {
	g, filled := m.g, m.filledTo(a)
	fits := g.And(m.isIndex(at), m.exceeds(filled, at, true))
	mayGrow := a.typed == "" && !a.fixed && (!m.isSteady(a) || m.lengthLine(a) == affine{})
	if a.item.isRagged {
		fits = graph.Zero
	}
	if mayGrow {
		hasRoom := g.Lt(g.Add(at.node, g.Greater(m.startOf(a), graph.Zero)), m.whole(m.capacityOf(a)).node)
		fits = g.Or(fits, g.And(g.Eq(at.node, filled.node), hasRoom))
	}
	m.branch(fits, func() {
		m.writeCells(a, m.locate(a, at), v)
		if mayGrow {
			for _, end := range []int{lengthEnd, filledEnd} {
				m.setEnd(a, end, number{node: g.Greater(g.Add(at.node, graph.One), m.end(a, end).node)})
			}
		}
	}, func() {
		if a.typed == "" {
			m.throw("an index beyond an array's end")
		}
	})
}

func (m *machine) setIrregularLength(a *array, length number) {
	m.needMemory(a)
	isValid := m.g.And(m.isIndex(length), m.g.Le(length.node, m.whole(maxItems).node))
	if a.typed != "" || a.fixed {
		m.refuse(varyingLength)
	} else if a.item.row != nil { // a new row would take the place of one that may still be in use
		isValid = m.g.And(isValid, m.g.Ge(length.node, m.end(a, filledEnd).node))
	}
	m.branch(isValid, nil, func() { m.throw("an array of an invalid length") })
	m.setEnd(a, filledEnd, number{node: m.g.Lesser(length.node, m.end(a, filledEnd).node)})
	m.setEnd(a, lengthEnd, length)
}

// slide drops items from an array's start or, if by is negative, makes room there. It reports false,
// and does nothing, for an array whose items had better be moved.
func (m *machine) slide(a *array, by number) bool {
	if !m.irregular || a.typed != "" || a.fixed || a.isRow || m.isSteady(a) && m.conditionSince(a.born) == graph.One {
		return false
	}
	m.change(a)
	g, filled, capacity := m.g, m.filledTo(a), m.whole(m.capacityOf(a)).node
	if a.item.row != nil {
		m.refuse(mixedItems)
	}
	start, length := g.Add(m.startOf(a), by.node), m.arithmetic(token.MINUS, m.length(a), by)
	fits := g.And(g.Le(g.Abs(start), capacity), g.Le(m.arithmetic(token.PLUS, m.length(a), number{node: g.Abs(by.node)}).node, capacity))
	m.branch(g.And(fits, g.Eq(filled.node, m.length(a).node)), nil, func() { m.throw("an array that is too long, or has holes") })
	m.set(a.start, number{node: start})
	m.set(a.filled, length)
	m.set(a.length, length)
	return true
}
