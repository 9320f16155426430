package lower

import (
	"math"
	"slices"
	"strconv"

	"github.com/dop251/goja/token"

	"github.com/simkern/simkern/solvers/graph"
)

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
	if m.isIrregular(a, index) {
		return m.irregularItem(a, index)
	}
	length := m.lengthLine(a)
	i, isWhole := m.lineOf(index)
	if _, known := m.g.Value(index.node); known && !isWhole {
		m.missItem(index, length.offset)
		return absent
	} else if !isWhole {
		m.allowSearch(length)
		return m.callLibrary("itemAt", undefined, a, index)
	}
	if m.below(i, at(0)) || !m.below(i, length) {
		m.missItem(index, length.offset)
		return absent
	}
	if i.isConstant() && (a.home == nil || a.frozen != "" && a.items != nil) {
		if i.offset >= len(a.items) {
			return absent
		}
		return m.get(a.items[i.offset])
	}
	if found, ok := m.byRule(a, i); ok {
		return found
	}
	m.needMemory(a)
	if !m.below(i, m.filledLine(a)) {
		return absent
	}
	return m.load(a, i)
}

// byRule gives an item of a list that is all blank, as Array(n).fill() is, or that
// counts, as a list of indexes does. Memory would lose what is known of those.
func (m *machine) byRule(a *array, index affine) (value, bool) {
	if a.home != nil || len(a.items) < 2 || m.lengthLine(a) != at(len(a.items)) {
		return absent, a.home == nil && len(a.items) == 0
	}
	m.work += len(a.items) / 8
	first, second := m.get(a.items[0]), m.get(a.items[1])
	if isNothing(first) {
		return first, !slices.ContainsFunc(a.items, func(item *slot) bool { return m.get(item) != first })
	}
	start, isWhole := m.wholeConstant(first)
	next, _ := m.wholeConstant(second)
	for k := 0; isWhole && k < len(a.items); k++ {
		isWhole = m.get(a.items[k]) == value(m.whole(start+k*(next-start)))
	}
	return m.numberAt(index.times(next - start).add(start)), isWhole
}

func (m *machine) wholeConstant(v value) (int, bool) {
	n, isNumber := v.(number)
	line, isWhole := m.lineOf(n)
	return line.offset, isNumber && isWhole && n.line == nil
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

// change comes before any change to an array.
func (m *machine) change(a *array) {
	if a.frozen == changesRecord {
		m.makeRagged(a.site)
	}
	if a.frozen != "" {
		m.thaw(a.root, a.frozen)
	}
	a.changed = m.tick()
	delete(m.spellings, a)
}

func (m *machine) setItem(a *array, index number, v value) {
	m.change(a)
	if a.typed != "" {
		v = m.converted(v, a.typed)
	}
	if m.isIrregular(a, index) {
		m.setIrregularItem(a, index, v)
		return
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
	if !m.below(i, length) {
		if a.typed != "" {
			return
		} else if m.irregular && m.conditionSince(a.born) != graph.One && m.below(length, i) {
			m.throw(gaps) // most likely in a turn that no lane reaches
		}
		if counter, ok := v.(number); ok && !m.irregular && counter.line != nil && a.home == nil && !i.isConstant() && m.countsSoFar(a) {
			m.refuse("a long list of indexes") // so that it is unrolled, and stays a list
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

func (m *machine) countsSoFar(a *array) bool {
	return !slices.ContainsFunc(a.items, func(item *slot) bool {
		_, isWhole := m.wholeConstant(m.get(item))
		return !isWhole
	})
}

func (m *machine) setLength(a *array, length number) {
	m.change(a)
	line, isWhole := m.lineOf(length)
	if m.irregular && m.conditionSince(a.born) != graph.One {
		m.needMemory(a)
	}
	switch {
	case m.irregular && (!isWhole || !m.isSteady(a)):
		m.setIrregularLength(a, length)
		return
	case !isWhole && m.g.Op(length.node) != graph.OpConst:
		m.refuse(varyingLength)
	case !isWhole || a.typed != "" || m.below(line, at(0)) || line.offset > maxItems:
		m.throw("an array of an invalid length")
	case a.fixed:
		m.makeRagged(a.table)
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
	m.needMemory(a)
	if a.item.row != nil {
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
	return m.truncated(n)
}

// truncated is neither NaN nor -0.
func (m *machine) truncated(n number) number {
	return number{node: m.g.Select(n.node, m.g.Add(m.g.Trunc(n.node), graph.Zero), graph.Zero)}
}
