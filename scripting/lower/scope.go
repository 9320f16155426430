package lower

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// slot is anything that a script can change: a variable, a field, an item, a length.
type slot struct {
	value value
	born  int
}

// scope is a stretch of evaluation that notes its changes to older slots, so that they
// can be merged, carried round a loop, or undone.
type scope struct {
	opened    int
	condition graph.Node // under which it runs
	changes   []change
	position  map[*slot]int // in changes
	watchOnly bool          // its changes always stand, so it cannot be tried again
}

type change struct {
	slot          *slot
	before, after value
}

// needsMemory asks to go back to where an array was born, and put it in memory there.
type needsMemory struct{ array *array }

func (m *machine) newSlot(v value) *slot { return &slot{v, m.tick()} }

func (m *machine) get(s *slot) value {
	if s.value == unreadable {
		m.refuse("a value other than a number, a boolean or an array of numbers that a long loop changes")
	}
	return blended(m.narrow(s.value))
}

func (m *machine) set(s *slot, v value) {
	if len(m.scopes) > 0 {
		if present := m.scopes[len(m.scopes)-1]; s.born < present.opened {
			if _, noted := present.position[s]; !noted {
				if present.position == nil {
					present.position = map[*slot]int{}
				}
				present.position[s] = len(present.changes)
				present.changes = append(present.changes, change{slot: s, before: s.value})
			}
		}
	}
	s.value = v
}

// within runs work in a scope, and then undoes and returns its changes.
func (m *machine) within(s *scope, work func()) []change {
	saved, finished := m.context, false
	s.opened = m.tick()
	m.scopes = append(m.scopes, s)
	assumptions := m.assume(s.condition)
	defer func() {
		for i, c := range s.changes {
			s.changes[i].after, c.slot.value = m.narrow(c.slot.value), c.before
		}
		for _, node := range assumptions {
			delete(m.assumed, node)
		}
		m.scopes = saved.scopes
		if !finished {
			m.context = saved
		}
	}()
	work()
	finished = true
	return s.changes
}

func (m *machine) commit(changes []change) {
	for _, c := range changes {
		m.set(c.slot, c.after)
	}
}

// retrying runs work, which opens scopes, again whenever it needs an array in memory
// that was born just outside them.
func (m *machine) retrying(work func()) {
	for {
		saved := m.context
		need, again := catch[needsMemory](work)
		if !again {
			return
		}
		m.context = saved
		m.needMemory(need.array)
	}
}

// catch runs work, and returns what it panicked with if that is a T.
func catch[T any](work func()) (cause T, caught bool) {
	defer func() {
		if raised := recover(); raised != nil {
			if cause, caught = raised.(T); !caught {
				panic(raised)
			}
		}
	}()
	work()
	return cause, false
}

// failureOf runs work, and says why it was refused or always throws.
func failureOf(work func()) *Refusal {
	refusal, _ := catch[*Refusal](func() {
		if failure, failed := catch[thrown](work); failed {
			panic(failure.Refusal)
		}
	})
	return refusal
}

// openedSince lists the conditional and repeated scopes that began after a birth.
func (m *machine) openedSince(born int) []*scope {
	return slices.DeleteFunc(slices.Clone(m.scopes), func(s *scope) bool { return s.opened < born || s.watchOnly })
}

// branch is an if statement. Either way may be nil.
func (m *machine) branch(condition graph.Node, then, otherwise func()) {
	silent := func(work func()) func() value {
		return func() value {
			if work != nil {
				work()
			}
			return undefined
		}
	}
	m.choose(condition, silent(then), silent(otherwise))
}

// way is one side of a condition, after it has been followed.
type way struct {
	condition graph.Node
	changes   []change
	result    value
	failure   *Refusal // if it always throws
}

// choose follows both ways of a condition that is not known, and merges their states.
// A way that throws adds to the doubt, and otherwise counts for nothing.
func (m *machine) choose(condition graph.Node, then, otherwise func() value) value {
	switch m.known(condition) {
	case graph.One:
		return then()
	case graph.Zero:
		return otherwise()
	}
	var a, b way
	m.work += 10
	m.retrying(func() { a, b = m.follow(condition, then), m.follow(m.g.Not(condition), otherwise) })
	if a.failure != nil && b.failure != nil {
		panic(thrown{a.failure})
	}
	if a.failure != nil {
		a, b = b, a
	}
	if b.failure != nil {
		m.commit(a.changes)
		m.doubtWhere(b.condition)
		return blended(a.result)
	}
	m.join(a, b)
	return blended(m.merge(condition, a.result, b.result))
}

func (m *machine) doubtWhere(condition graph.Node) {
	m.set(m.doubt, boolean(m.g.Or(condition, m.truth(m.get(m.doubt)))))
}

func (m *machine) follow(condition graph.Node, work func() value) way {
	w := way{condition: condition}
	cause, _ := catch[thrown](func() {
		w.changes = m.within(&scope{condition: condition}, func() { w.result = m.narrow(work()) })
	})
	w.failure = cause.Refusal
	return w
}

func (m *machine) join(a, b way) {
	m.work += len(a.changes) + len(b.changes)
	onlyB := make(map[*slot]value, len(b.changes))
	for _, c := range b.changes {
		onlyB[c.slot] = c.after
	}
	for _, c := range a.changes {
		other, both := onlyB[c.slot]
		if !both {
			m.set(c.slot, m.mergeChange(a.condition, c))
		} else {
			m.set(c.slot, m.merge(a.condition, c.after, other))
		}
		delete(onlyB, c.slot)
	}
	for _, c := range b.changes {
		if _, only := onlyB[c.slot]; only {
			m.set(c.slot, m.mergeChange(b.condition, c))
		}
	}
}

// mergeChange is the value of a slot that only one way changed.
func (m *machine) mergeChange(condition graph.Node, c change) value {
	before, wasBoolean := c.before.(boolean)
	after, isBoolean := c.after.(boolean)
	if wasBoolean && isBoolean && m.narrowUnder(condition, before) == no {
		// A flag that is only ever raised. In this form, to assume that it is down says most.
		return boolean(m.g.Or(graph.Node(before), m.g.And(condition, graph.Node(after))))
	}
	return m.merge(condition, c.after, m.narrowUnder(m.g.Not(condition), c.before))
}

func (m *machine) narrowUnder(condition graph.Node, v value) value {
	switch v.(type) {
	case boolean, *either:
		m.within(&scope{condition: condition}, func() { v = m.narrow(v) })
	}
	return v
}
