package lower

import (
	"slices"

	"github.com/dop251/goja/token"
)

// sieve is an array whose length depends on the arguments, as from filter: every item
// that might be in it, and whether each is.
type sieve struct{ items, kept *array }

func (*sieve) typeOf() string { return "object" }

// newSieve gives a plain array if it is already known which items are kept, or if its length may vary.
func (m *machine) newSieve(items, kept *array) value {
	s := &sieve{items, kept}
	varies := kept.home != nil || slices.ContainsFunc(kept.items, func(item *slot) bool { return m.get(item) != yes && m.get(item) != no })
	if varies && (!m.irregular || m.holdsRows(items)) {
		return s
	}
	list := m.newList(nil)
	m.withoutExits(func() { m.iterate(s, func(item value) { m.push(list, item) }) })
	return list
}

func (m *machine) holdsRows(a *array) bool {
	return a.item.row != nil || slices.ContainsFunc(a.items, func(item *slot) bool {
		_, refused := catch[*Refusal](func() { m.widened(nil, item.value, 0) })
		return refused
	})
}

// hasGaps reports whether a list has been pushed to under a condition. Its holes are
// then the items that were not pushed.
func (m *machine) hasGaps(a *array) bool {
	_, isWhole := m.lineOf(m.toNumber(m.get(a.length)))
	return !isWhole && a.home == nil && !a.holey && m.get(a.retired) == no
}

func (m *machine) push(a *array, v value) {
	if !m.hasGaps(a) {
		m.setItem(a, m.length(a), v)
		return
	}
	if len(m.loops) > 0 && a.born < m.loops[len(m.loops)-1].opened || v == absent {
		m.refuse(varyingLength)
	}
	a.items = append(a.items, &slot{absent, a.born})
	m.set(a.items[len(a.items)-1], v)
	m.set(a.length, m.arithmetic(token.PLUS, m.toNumber(m.get(a.length)), m.whole(1)))
}

// sifted views a list with gaps as a sieve, and returns any other as it is.
func (m *machine) sifted(a *array) value {
	if !m.hasGaps(a) {
		return a
	}
	var items, kept []value
	for _, item := range a.items {
		if v := m.get(item); v != absent {
			present, otherwise := m.presence(v)
			items, kept = append(items, otherwise), append(kept, present)
		}
	}
	return &sieve{m.newList(items), m.newList(kept)}
}

// presence says where a value is not absent, and what it is there.
func (m *machine) presence(v value) (present, content value) {
	present = m.isPresent(v)
	return present, m.replace(v, func(v value) bool { return v == absent }, func() value { return unset })
}

func (m *machine) isPresent(v value) value {
	return m.split(v, func(v value) value { return truthOf(v != absent) })
}
