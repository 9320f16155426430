package lanes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// pointer numbers a general register. A target's first holds the frame, and its
// second is for brief use.
type pointer int8

// assembler encodes one processor's instructions.
type assembler interface {
	// vector encodes an action whose place in memory is offset bytes past base.
	vector(a *action, base pointer, offset int32)
	add(to, from pointer, n int32)
	// combine applies OpBitAdd, OpBitAnd or OpBitOr.
	combine(op graph.Op, to, other pointer)
	load(to, base pointer, offset int32)
	store(from, base pointer, offset int32)
	// begin skips to the matching repeat unless count is positive, and returns a mark for it.
	begin(count pointer) int
	// repeat goes back to the mark if count is positive.
	repeat(count pointer, mark int)
	// finish writes a return, and gives all the code so far.
	finish() []byte
}

// A cell is an integer that the code keeps: each cursor, then the frame's address, then
// the turns left in each loop. The busiest get registers, and the rest stay in the frame.
type cell struct {
	weight   float64
	from, to int // the actions during which it is alive
	register pointer
}

// window is the span that x86 reaches from a register with a one-byte offset.
// Spare registers point at busy ones, as large programs are bound by their size in bytes.
type window struct{ cursor, centre int32 }

func (s *assembly) windowOf(a *action) window {
	span := int32(256)
	if s.spreads && a.spread {
		span *= 8
	} else if s.spreads {
		span *= 64
	}
	return window{a.at.cursor, (a.at.offset + span/2) / span * span}
}

type assembly struct {
	*routine
	assembler
	cells   []cell
	windows map[window]pointer
	base    pointer // the frame
	brief   pointer
	spare   pointer // a second for brief use, in code that has trays
}

func assemble(r *routine) []byte {
	s := &assembly{routine: r, assembler: r.assembler(8 * len(r.actions)), base: r.pointers[0], brief: r.pointers[1]}
	s.assignPointers()
	s.fillPointers()
	var marks []int
	for i := range r.actions {
		switch a := &r.actions[i]; {
		case a.op == opLoop:
			l := &r.loops[a.at.offset]
			for _, id := range l.cursors {
				s.set(id, r.cursors[id].parent, 0)
			}
			marks = append(marks, s.begin(s.set(s.counter(a), l.limit.cursor, l.limit.offset)))
		case a.op == opEnd:
			for _, id := range r.loops[a.at.offset].cursors {
				s.set(id, id, int32(r.cursors[id].stride*r.step(id)))
			}
			mark := marks[len(marks)-1]
			if r.loops[a.at.offset].endsEarly {
				s.repeat(s.unlessAllDone(s.counter(a)), mark)
			} else {
				s.repeat(s.set(s.counter(a), s.counter(a), -1), mark)
			}
			marks = marks[:len(marks)-1]
		case a.op == opGather, a.op == opScatter:
			s.moveLanes(a)
		case !a.touchesMemory():
			s.vector(a, none, 0)
		default:
			if base, ok := s.windows[s.windowOf(a)]; ok {
				s.vector(a, base, a.at.offset-s.windowOf(a).centre)
			} else {
				s.vector(a, s.get(a.at.cursor), a.at.offset)
			}
		}
	}
	return s.finish()
}

func (a *action) touchesMemory() bool {
	return a.op == opStore || a.op == opGather || a.op == opScatter || slices.Contains(a.from[:], inMemory)
}

func (s *assembly) counter(a *action) int32 { return s.frame() + 1 + a.at.offset }

// get returns a register that holds a cell.
func (s *assembly) get(id int32) pointer {
	if r := s.cells[id].register; r != none {
		return r
	}
	s.load(s.brief, s.base, 8*id)
	return s.brief
}

// set makes a cell another plus n, and returns a register that holds it.
func (s *assembly) set(id, from, n int32) pointer {
	r := s.cells[id].register
	if r == none {
		r = s.brief
	}
	s.add(r, s.get(from), n)
	if r == s.brief {
		s.store(r, s.base, 8*id)
	}
	return r
}

// weigh counts how often each cell and window is used.
func (s *assembly) weigh() map[window]float64 {
	s.cells = slices.Repeat([]cell{{to: len(s.actions), register: none}}, len(s.cursors)+1+len(s.loops))
	windows, weights := map[window]float64{}, []float64{1}
	for i := range s.actions {
		a, weight := &s.actions[i], weights[len(weights)-1]
		switch {
		case a.op == opLoop:
			l := &s.loops[a.at.offset]
			weights = append(weights, weight*l.turns)
			for _, id := range append(slices.Clone(l.cursors), s.counter(a)) {
				s.cells[id].from, s.cells[id].weight = i, 2*weight*l.turns
			}
		case a.op == opEnd:
			weights = weights[:len(weights)-1]
			for _, id := range append(slices.Clone(s.loops[a.at.offset].cursors), s.counter(a)) {
				s.cells[id].to = i
			}
		case a.touchesMemory():
			s.cells[a.at.cursor].weight += weight
			if w := s.windowOf(a); s.operands && w.centre != 0 && s.fixed(w.cursor) {
				windows[w] += weight
			}
		}
	}
	return windows
}

// fixed reports whether a cell keeps its value throughout.
func (s *assembly) fixed(id int32) bool {
	return id == s.frame() || id < s.frame() && s.cursors[id].parent == none
}

// assignPointers gives out the general registers.
func (s *assembly) assignPointers() {
	windows := s.weigh()
	s.cells[s.frame()].register = s.base
	var busiest []int32
	for id, c := range s.cells {
		if c.weight > 0 && c.register == none {
			busiest = append(busiest, int32(id))
		}
	}
	slices.SortStableFunc(busiest, func(a, b int32) int { return cmp.Compare(s.cells[b].weight, s.cells[a].weight) })
	taken := make([][]cell, len(s.pointers))
	if s.madeTrays != (trays{}) {
		s.spare, taken[2] = s.pointers[2], []cell{{to: len(s.actions)}}
	}
	for _, id := range busiest {
		c := &s.cells[id]
		for k := 2; k < len(s.pointers) && c.register == none; k++ {
			if !slices.ContainsFunc(taken[k], func(other cell) bool { return other.from <= c.to && c.from <= other.to }) {
				c.register, taken[k] = s.pointers[k], append(taken[k], *c)
			}
		}
	}
	s.windows = map[window]pointer{}
	ranked := slices.SortedFunc(maps.Keys(windows), func(a, b window) int {
		return cmp.Or(cmp.Compare(windows[b], windows[a]), cmp.Compare(a.cursor, b.cursor), cmp.Compare(a.centre, b.centre))
	})
	for k := 2; k < len(s.pointers) && len(ranked) > 0; k++ {
		if taken[k] == nil {
			s.windows[ranked[0]], ranked = s.pointers[k], ranked[1:]
		}
	}
}

// fillPointers loads the registers that keep their value.
func (s *assembly) fillPointers() {
	for id, c := range s.cells {
		if c.register != none && c.register != s.base && s.fixed(int32(id)) {
			s.load(c.register, s.base, int32(8*id))
		}
	}
	for w, r := range s.windows {
		s.add(r, s.get(w.cursor), w.centre)
	}
}
