package lower

import (
	"errors"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

// A [Routine] must depend on its arguments alone. So each call may as well begin with the script
// as it was loaded, and what it changes, such as a buffer or a counter, is its own.

// remedies are what earlier tries at a [Routine] have shown it to need.
type remedies struct {
	assigned  map[string]bool   // captured variables
	thawed    map[root]bool     // of which the call gets its own copy
	delegated map[ast.Node]bool // functions that goja runs
	records   map[site]*form    // of the items of arrays, in an irregular lowering
	ragged    map[site]bool
}

// root is where a frozen array or object comes from: a captured value, or else one of the two below.
type root struct {
	captured *goja.Object
	returned bool
}

var arguments, delegatedResults = root{}, root{returned: true}

// restart abandons a lowering, now that it has another remedy.
type restart struct{}

var errRestart = errors.New("lower: start again")

func newRemedies() *remedies {
	return &remedies{
		assigned: map[string]bool{}, thawed: map[root]bool{}, delegated: map[ast.Node]bool{},
		records: map[site]*form{}, ragged: map[site]bool{},
	}
}

func (r *remedies) areNone() bool {
	return r != nil && len(r.assigned)+len(r.thawed)+len(r.delegated) == 0
}

// delegate forgets the other remedies, as they may have been for this function.
func (r *remedies) delegate(function ast.Node) {
	clear(r.assigned)
	clear(r.thawed)
	r.delegated[function] = true
}

// mayChangeState is false once goja runs a part of the call, as that would not see the change.
func (m *machine) mayChangeState() bool { return m.remedies != nil && len(m.remedies.delegated) == 0 }

func (m *machine) isThawed(from root) bool { return m.remedies != nil && m.remedies.thawed[from] }

// thaw deals with a change to something frozen.
func (m *machine) thaw(from root, change string) {
	if change == changesRecord || m.isThawed(from) || !m.mayChangeState() && from != delegatedResults {
		m.refuse("%s", change)
	}
	m.remedies.thawed[from] = true
	panic(restart{})
}

// allowAssignment deals with a change to a captured variable.
func (m *machine) allowAssignment(name string) {
	if !m.mayChangeState() {
		m.refuse("a change to `%s`, which outlives the call", name)
	} else if !m.remedies.assigned[name] {
		m.remedies.assigned[name] = true
		panic(restart{})
	}
}

// capture is a variable that was seen through a peephole.
type capture struct {
	peephole goja.Callable
	variable *slot
}

// captureVariable gives closures that share a variable the same slot, if the call changes it.
func (m *machine) captureVariable(name string, peephole goja.Callable) *slot {
	if m.remedies == nil || !m.remedies.assigned[name] || peephole == nil {
		return &slot{value: m.captured(name, peephole)}
	}
	for _, earlier := range m.captures[name] {
		if m.isShared(name, peephole, earlier.peephole) {
			return earlier.variable
		}
	}
	variable := &slot{value: m.captured(name, peephole)}
	m.captures[name] = append(m.captures[name], capture{peephole, variable})
	return variable
}

// isShared marks a variable through one peephole for a moment, and looks for the mark through another.
func (m *machine) isShared(name string, one, other goja.Callable) bool {
	runtime := m.function.runtime
	run := func(peephole goja.Callable, code string) bool {
		result, err := runtime.Call(peephole, runtime.VM.ToValue(code))
		return err == nil && result.ToBoolean()
	}
	if !run(one, register+".kept = "+name+", "+name+" = "+register) {
		return false
	}
	defer run(one, name+" = "+register+".kept")
	return run(other, name+" === "+register)
}

// unfreeze makes a captured array or object the call's own, as if it had been made when the call began.
func (m *machine) unfreeze(v value) {
	switch v := v.(type) {
	case *array:
		v.frozen, v.born, v.length.born, v.retired.born = "", 0, 0, 0
		for _, item := range v.items {
			item.born = 0
		}
	case *object:
		var keys *keyList
		for _, key := range v.source.Keys() {
			m.field(v, key)
			keys = &keyList{key, keys}
		}
		v.frozen, v.born, v.keys, v.source = "", 0, &slot{value: keys}, nil
	}
}
