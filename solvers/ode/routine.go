package ode

import (
	"slices"
	"sync"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// A slot is one number in every lane. All slots lie in one bank, the frame, which
// the programs and the Go code around them share.
type slot struct {
	graph.Node // its value, for programs
	index      int
}

const frameBank = 0

func valuesOf(slots []slot) []graph.Node {
	values := make([]graph.Node, len(slots))
	for i, s := range slots {
		values[i] = s.Node
	}
	return values
}

// A routine lists actions by their place in the plan.
type routine []int

// An action is a lane program or, for what cannot be one, Go code.
type action struct {
	stores  []lanes.Store
	fuse    bool
	program func() (*lanes.Program, error)
	direct  func(*engine)
}

// planBuilder hands out slots and collects the actions of a plan.
type planBuilder struct {
	g       *graph.Graph
	fixed   []bool // by slot: it does not change between stops
	actions []action
	hoisted []lanes.Store
}

func (w *planBuilder) slots(n int) []slot {
	slots := make([]slot, n)
	for i := range slots {
		slots[i] = slot{w.g.Var(frameBank, len(w.fixed)), len(w.fixed)}
		w.fixed = append(w.fixed, false)
	}
	return slots
}

func (w *planBuilder) slot() slot { return w.slots(1)[0] }

func (w *planBuilder) fixedSlots(n int) []slot {
	slots := w.slots(n)
	for _, s := range slots {
		w.fixed[s.index] = true
	}
	return slots
}

// hoist moves the terms that hold from one stop to the next out of the roots.
func (w *planBuilder) hoist(roots ...graph.Node) []graph.Node {
	isFixed := func(_, index int) bool { return w.fixed[index] }
	roots, terms := w.g.Hoist(roots, isFixed, frameBank, len(w.fixed))
	for i, s := range w.slots(len(terms)) {
		w.hoisted = append(w.hoisted, lanes.Store{Bank: frameBank, Index: s.index, Value: terms[i]})
	}
	return roots
}

// hoistTogether hoists several lists in place, so that they go on sharing their terms.
func (w *planBuilder) hoistTogether(lists ...[]graph.Node) {
	all := w.hoist(slices.Concat(lists...)...)
	for _, list := range lists {
		all = all[copy(list, all):]
	}
}

func (w *planBuilder) add(a action) int {
	w.actions = append(w.actions, a)
	return len(w.actions) - 1
}

// link has each program compiled when it is first run, as many serve only runs that are in doubt.
func (w *planBuilder) link(width int) []action {
	g := w.g
	for i, a := range w.actions {
		if a.direct == nil {
			w.actions[i] = action{program: sync.OnceValues(func() (*lanes.Program, error) {
				return lanes.Compile(g, lanes.Spec{Lanes: width, Fuse: a.fuse, Stores: a.stores})
			})}
		}
	}
	return w.actions
}

// writer writes one routine.
type writer struct {
	*planBuilder
	// fuse is off for all but the step: the programs that see a condition change,
	// locate it and act on it must agree to the bit.
	fuse bool
	// staged makes a routine of many small programs, which share repeated parts.
	staged  bool
	stores  []lanes.Store
	routine routine
}

func (w *planBuilder) write() *writer { return &writer{planBuilder: w} }

func (w *writer) put(s slot, value graph.Node) {
	w.stores = append(w.stores, lanes.Store{Bank: frameBank, Index: s.index, Value: value})
}

func (w *writer) putAll(slots []slot, values []graph.Node) {
	for i, s := range slots {
		w.put(s, values[i])
	}
}

// keep puts values in new slots.
func (w *writer) keep(values []graph.Node) []slot {
	slots := w.slots(len(values))
	w.putAll(slots, values)
	return slots
}

// slotOf returns the slot that a value is read from, or else keeps it in a new one.
func (w *writer) slotOf(value graph.Node) slot {
	if _, index, isSlot := w.g.Variable(value); isSlot {
		return slot{value, index}
	}
	return w.keep([]graph.Node{value})[0]
}

// hold stores values, and returns them in a form that lasts to the end of the routine.
func (w *writer) hold(slots []slot, values []graph.Node) []graph.Node {
	w.putAll(slots, values)
	if !w.staged {
		return values
	}
	w.flush()
	return valuesOf(slots)
}

// lasting returns values in a form that lasts to the end of the routine.
func (w *writer) lasting(values []graph.Node) []graph.Node {
	if !w.staged {
		return values
	}
	return w.hold(w.slots(len(values)), values)
}

func (w *writer) flush() {
	if len(w.stores) > 0 {
		w.routine = append(w.routine, w.add(action{stores: w.stores, fuse: w.fuse}))
		w.stores = nil
	}
}

func (w *writer) call(action int) {
	w.flush()
	w.routine = append(w.routine, action)
}

func (w *writer) done() routine {
	w.flush()
	return w.routine
}

// vectorFunction writes a call. Its results last only until the next call of the same function.
type vectorFunction func(arguments []graph.Node) []graph.Node

// function returns body itself or, in a staged routine, a call to one compiled copy of it.
func (w *writer) function(arity int, body vectorFunction) vectorFunction {
	if !w.staged {
		return body
	}
	shared := &writer{planBuilder: w.planBuilder, fuse: w.fuse}
	inputs := w.slots(arity)
	outputs := shared.keep(body(valuesOf(inputs)))
	actions := shared.done()
	return func(arguments []graph.Node) []graph.Node {
		w.putAll(inputs, arguments)
		w.flush()
		w.routine = slices.Concat(w.routine, actions)
		return valuesOf(outputs)
	}
}
