package lower

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// With no loop rolled, a transform takes long to evaluate, and is the same for every curve. So a captured
// function that turns a row of the inputs into a list of numbers is evaluated once, and its nodes are copied.

// likeCalls are those of one function with a row of one kind, and the same constants after it.
type likeCalls struct {
	function  *closure
	length    int
	typed     typedClass
	item      shape
	constants string
}

// trace is what such a call did.
type trace struct {
	loads []step
	nodes []graph.Node // its items, and then its doubt
	typed typedClass
}

// callOrRetrace is [machine.callClosure]. The function can read only the declared arguments.
func (m *machine) callOrRetrace(c *closure, this value, args, declared []value) value {
	kind, mayRecur := m.likeCalls(c, this, declared)
	if !mayRecur {
		return m.callClosure(c, this, args)
	} else if earlier, known := m.retraceable[kind]; known {
		return m.retrace(earlier, args[0].(*array))
	}
	firstStep, cacheUses, doubt := len(m.steps), m.cacheUses, m.truth(m.get(m.doubt))
	m.set(m.doubt, no)
	result := m.callClosure(c, this, args)
	ownDoubt := m.truth(m.get(m.doubt))
	m.set(m.doubt, boolean(m.g.Or(doubt, ownDoubt)))
	if list, ok := result.(*array); ok && list.home == nil && m.isFlat(list) && m.cacheUses == cacheUses {
		t := trace{loads: slices.Clone(m.steps[firstStep:]), typed: list.typed}
		for _, item := range m.listOf(list) {
			t.nodes = append(t.nodes, m.toNumber(item).node)
		}
		t.nodes = append(t.nodes, ownDoubt)
		m.retraceable[kind] = t
	}
	return result
}

// likeCalls reports false unless the call can depend on nothing else that changes.
func (m *machine) likeCalls(c *closure, this value, args []value) (kind likeCalls, mayRecur bool) {
	row, _ := argument(args, 0).(*array)
	if m.rolls || !m.remedies.areNone() || c.env.parent != nil || this != undefined ||
		row == nil || row.home == nil || !row.home.buffer.isInput || row.item.row != nil || row.inherits != nil {
		return kind, false
	}
	if slices.ContainsFunc(args[1:], func(v value) bool { return !isPrimitive(v) || m.varies(v) }) {
		return kind, false
	}
	return likeCalls{c, m.lengthLine(row).offset, row.typed, row.item, m.describe(args[1:]...)}, true
}

func (m *machine) retrace(t trace, row *array) *array {
	loaded := map[graph.Node]graph.Node{}
	for _, s := range t.loads {
		from := row.home.at(s.place.path[len(s.place.path)-1])
		loaded[s.node] = m.read(from, shape{}, row).(number).node
	}
	nodes := m.g.Substitute(t.nodes, loaded)
	items := make([]value, len(nodes)-1)
	for i := range items {
		items[i] = number{node: nodes[i]}
	}
	m.doubtWhere(nodes[len(items)])
	list := m.newList(items)
	list.typed = t.typed
	return list
}
