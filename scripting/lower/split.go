package lower

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// Split divides a routine into the work on each side alone, and the rest. A side's part keeps the
// numbers that the rest needs of it, in at most room items. All give the bits that the whole would.
func (r *Routine) Split(room int) (first, second, rest *Part) {
	f := newFlow(r)
	// A value is kept if it takes so many operations. Where too many do, only the dearer are.
	for _, least := range []int{4, 16, 128, math.MaxInt} {
		rest = f.rest(func(n graph.Node) bool { return f.isWorthKeeping(n, least) })
		first, second = f.keeper(rest, First), f.keeper(rest, Second)
		if max(first.Kept, second.Kept) <= room {
			return first, second, rest
		}
	}
	rest = f.rest(nil)
	return f.keeper(rest, First), f.keeper(rest, Second), rest
}

// flow says where each value of a routine comes from.
type flow struct {
	*Routine
	lineages []lineage                // by node
	stored   map[*buffer][]graph.Node // all that decides what is in it
	writes   map[write]bool
}

// write says that a loop stores in a buffer.
type write struct {
	loop   *loop
	buffer *buffer
}

type lineage struct {
	side Side
	// operations counts those that lead to it from the nearest loads, some of them many times over.
	operations int
	// loops are those within which it has its value, and varies has a bit for each in which that may change.
	loops  []*loop
	varies uint8
	// A load has a place. Its sources are what decides that, or else what a value that a loop carries depends on.
	place   *place
	sources []graph.Node
}

func newFlow(r *Routine) *flow {
	f := &flow{Routine: r, lineages: make([]lineage, r.g.Len()), stored: map[*buffer][]graph.Node{}, writes: map[write]bool{}}
	f.trace(r.steps, nil)
	for n := range f.lineages {
		f.derive(graph.Node(n))
	}
	f.spreadSides()
	return f
}

// trace gives each variable its lineages.
func (f *flow) trace(steps []step, loops []*loop) {
	all := uint8(1<<len(loops) - 1)
	for _, s := range steps {
		if l := s.loop; l != nil {
			inner := append(slices.Clip(loops), l)
			f.lineages[l.counter] = lineage{loops: inner, varies: 1 << len(loops)}
			for k, carried := range l.carried {
				f.lineages[carried] = lineage{loops: inner, varies: all<<1 | 1, sources: []graph.Node{l.initial[k], l.next[k], l.goOn}}
				f.lineages[l.final[k]] = lineage{loops: loops, varies: all, sources: []graph.Node{carried}}
			}
			f.trace(l.steps, inner)
			continue
		}
		p := s.place.resolve()
		if s.store {
			f.stored[p.buffer] = append(append(f.stored[p.buffer], s.node, s.when), p.varying()...)
			for _, l := range loops {
				f.writes[write{l, p.buffer}] = true
				f.stored[p.buffer] = append(f.stored[p.buffer], l.goOn)
			}
		} else {
			f.lineages[s.node] = lineage{side: p.buffer.spelling.side, loops: loops, place: &p, sources: p.varying()}
		}
	}
}

// derive completes a node's lineages from those of older nodes, but for its side.
func (f *flow) derive(n graph.Node) {
	own := &f.lineages[n]
	if own.place != nil {
		own.varies = f.rewritten(own) | f.flat(*own.place).counters()
		if own.sources != nil {
			own.varies = 1<<len(own.loops) - 1
		}
	}
	if f.g.Op(n) == graph.OpVar || f.g.Op(n) == graph.OpConst {
		return
	}
	own.operations = operationsOf(f.g.Op(n))
	for _, arg := range f.g.Args(n) {
		from := f.lineages[arg]
		own.operations, own.varies = min(own.operations+from.operations, 1<<20), own.varies|from.varies
		if len(from.loops) > len(own.loops) {
			own.loops = from.loops
		}
	}
}

// rewritten has a bit for each loop round a load that also stores in its buffer.
func (f *flow) rewritten(load *lineage) (bits uint8) {
	for depth, l := range load.loops {
		if f.writes[write{l, load.place.buffer}] {
			bits |= 1 << depth
		}
	}
	return bits
}

func operationsOf(op graph.Op) int {
	switch {
	case op == graph.OpDiv, op == graph.OpSqrt:
		return 8
	case op > graph.OpMax:
		return 32
	}
	return 1
}

// search visits all that the roots need, and returns the local arrays among it. It goes no further
// than a node at which visit says no.
func (f *flow) search(roots []graph.Node, visit func(n graph.Node) bool) (seen []bool, buffers map[*buffer]bool) {
	seen, buffers = make([]bool, len(f.lineages)), map[*buffer]bool{}
	for waiting := slices.Clone(roots); len(waiting) > 0; {
		n := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if seen[n] {
			continue
		}
		seen[n] = true
		if !visit(n) {
			continue
		}
		waiting = append(append(waiting, f.g.Args(n)...), f.lineages[n].sources...)
		if p := f.lineages[n].place; p != nil && !buffers[p.buffer] {
			buffers[p.buffer], waiting = true, append(waiting, f.stored[p.buffer]...)
		}
	}
	return seen, buffers
}

// spreadSides hands the side of each input on to all that it can affect.
func (f *flow) spreadSides() {
	users, loads := make([][]graph.Node, len(f.lineages)), map[*buffer][]graph.Node{}
	var changed []graph.Node
	f.search([]graph.Node{f.result}, func(n graph.Node) bool {
		for _, from := range slices.Concat(f.g.Args(n), f.lineages[n].sources) {
			users[from] = append(users[from], n)
		}
		if p := f.lineages[n].place; p != nil {
			loads[p.buffer], changed = append(loads[p.buffer], n), append(changed, n)
		}
		return true
	})
	// One more node stands for each buffer, so that the links are few.
	for b, nodes := range loads {
		whole := graph.Node(len(users))
		users, f.lineages = append(users, nodes), append(f.lineages, lineage{})
		for _, stored := range f.stored[b] {
			users[stored] = append(users[stored], whole)
		}
	}
	for len(changed) > 0 {
		n := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, user := range users[n] {
			if side := f.lineages[user].side | f.lineages[n].side; side != f.lineages[user].side {
				f.lineages[user].side, changed = side, append(changed, user)
			}
		}
	}
}

// isWorthKeeping holds for all of one side that comes out of a loop or a local array. The turns of a loop
// that ends early are not kept, as they may be very many.
func (f *flow) isWorthKeeping(n graph.Node, leastOperations int) bool {
	own := f.lineages[n]
	if own.side != First && own.side != Second || slices.ContainsFunc(own.loops, func(l *loop) bool { return l.endsEarly }) {
		return false
	}
	return own.operations >= leastOperations || own.sources != nil || own.place != nil && !own.place.buffer.isInput
}

// part works out the roots, but takes the nodes that pass the test as given.
func (f *flow) part(roots []graph.Node, isGiven func(graph.Node) bool) *Part {
	p := &Part{Routine: f.Routine, given: map[graph.Node]kept{}, keeps: map[*loop][]kept{}, starts: map[*buffer]int{}}
	var buffers map[*buffer]bool
	p.needed, buffers = f.search(roots, func(n graph.Node) bool {
		if isGiven == nil || !isGiven(n) {
			return true
		}
		p.given[n] = kept{}
		return false
	})
	if f.endsLoopsEarly {
		p.Scratch++ // for the allowance
	}
	for _, b := range f.locals {
		if buffers[b] {
			p.starts[b], p.Scratch = p.Scratch, p.Scratch+f.layouts[b].room()
		}
	}
	return p
}

func (f *flow) rest(isGiven func(graph.Node) bool) *Part {
	p := f.part([]graph.Node{f.result}, isGiven)
	p.isRest = true
	return p
}

// keeper returns the part that gives the rest what it needs of a side.
func (f *flow) keeper(rest *Part, side Side) *Part {
	var nodes []graph.Node
	for n := range rest.given {
		if f.lineages[n].side == side {
			nodes = append(nodes, n)
		}
	}
	slices.Sort(nodes)
	p := f.part(nodes, nil)
	if f.endsLoopsEarly {
		p.Kept++ // for the allowance
	}
	for _, n := range nodes {
		item, items := f.address(&f.lineages[n])
		own := kept{n, side, item.add(p.Kept)}
		var innermost *loop
		if loops := f.lineages[n].loops; len(loops) > 0 {
			innermost = loops[len(loops)-1]
		}
		rest.given[n], p.keeps[innermost], p.Kept = own, append(p.keeps[innermost], own), p.Kept+items
	}
	return p
}

// address lays out a node's values: one for each turn of the loops in which it varies or, for a load
// such as x[i + j], a copy of its array if that is smaller.
func (f *flow) address(own *lineage) (item affine, items int) {
	item, items = overTurns(own.loops, own.varies, affine{}, 1)
	if own.place != nil && own.sources == nil {
		if copied, fewer := overTurns(own.loops, f.rewritten(own), f.flat(*own.place), f.layouts[own.place.buffer].items()); fewer < items {
			return copied, fewer
		}
	}
	return item, items
}

// overTurns repeats a layout for each turn of some of the loops.
func overTurns(loops []*loop, chosen uint8, item affine, items int) (affine, int) {
	for depth, l := range slices.Backward(loops) {
		if chosen>>depth&1 == 1 {
			item.strides[depth] += items
			items = min(items*max(greatest(l.count, loops[:depth]), 1), maxItems)
		}
	}
	return item, items
}
