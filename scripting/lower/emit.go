package lower

import (
	"fmt"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// Part is some of a routine's work; see [Routine.Split].
type Part struct {
	*Routine
	// Scratch is the number of items that its local arrays need, and Kept the number that it keeps.
	Scratch, Kept int

	isRest bool   // and not the work on one side
	needed []bool // by node
	starts map[*buffer]int
	given  map[graph.Node]kept
	keeps  map[*loop][]kept // at the end of each turn; under nil, at the end of all
}

// Size counts the part's nodes.
func (p *Part) Size() (nodes int) {
	for _, needed := range p.needed {
		if needed {
			nodes++
		}
	}
	return nodes
}

// kept is where a side's part leaves a node for the rest.
type kept struct {
	node graph.Node
	side Side
	item affine
}

// Target is the program that a part of a routine goes into.
type Target struct {
	Graph   *graph.Graph
	Builder *lanes.Builder
	// Scratch, Tables and Out are banks. Tables has the constants. Out takes what a side keeps, or else
	// the result, which is NaN where the function would throw, or return anything but a number.
	Scratch, Tables, Out int
	// Wanted is 0 in the lanes whose inputs mean nothing, and might keep a loop from ending.
	Wanted graph.Node
	// Input loads an item of an [Input], whose rows lie one after another.
	Input func(input int, side Side, item Item) graph.Node
	// LoadKept loads an item that a side has kept.
	LoadKept func(side Side, item Item) graph.Node
}

// Item loads an item of an array, given where the array begins.
type Item func(bank, start int) graph.Node

// Emit writes the part.
func (p *Part) Emit(target Target) {
	e := &emitter{Part: p, Target: target, images: map[graph.Node]graph.Node{}}
	if p.endsLoopsEarly {
		e.grantAllowance()
	}
	e.block(p.steps)
	e.keep(nil)
	switch {
	case p.isRest && p.endsLoopsEarly:
		e.Builder.Store(e.Out, lanes.At(0), e.unlessCutShort(e.image(p.result)))
	case p.isRest:
		e.Builder.Store(e.Out, lanes.At(0), e.image(p.result))
	case p.endsLoopsEarly:
		e.Builder.Store(e.Out, lanes.At(allowanceItem), e.allowanceLeft())
	}
}

type emitter struct {
	*Part
	Target
	loops    []*loop // that are open
	counters []lanes.Index
	images   map[graph.Node]graph.Node
}

func (e *emitter) computes(n graph.Node) bool {
	_, given := e.given[n]
	return e.needed[n] && !given
}

func (e *emitter) block(steps []step) {
	for _, s := range steps {
		if s.loop != nil {
			e.loop(s.loop)
			continue
		}
		p := s.place.resolve()
		start, isNeeded := e.starts[p.buffer]
		switch {
		case s.store && isNeeded:
			e.store(s, p, start)
		case s.store || !e.computes(s.node):
		case p.buffer.isInput:
			e.images[s.node] = e.Input(p.buffer.input, p.buffer.spelling.side, e.item(p))
		case p.buffer.constants != nil:
			e.images[s.node] = e.item(p)(e.Tables, e.layouts[p.buffer].start)
		default:
			e.images[s.node] = e.item(p)(e.Target.Scratch, start)
		}
	}
}

func (e *emitter) item(p place) Item {
	if p.varying() == nil {
		return e.itemAt(e.flat(p))
	}
	return func(bank, start int) graph.Node {
		return e.Builder.Gather(lanes.Span{Bank: bank, Start: start, Items: e.layouts[p.buffer].items()}, e.offset(p))
	}
}

func (e *emitter) itemAt(flat affine) Item {
	return func(bank, start int) graph.Node { return e.Builder.Load(bank, e.index(flat.add(start))) }
}

func (e *emitter) store(s step, p place, start int) {
	if p.varying() == nil {
		e.Builder.Store(e.Target.Scratch, e.index(e.flat(p).add(start)), e.image(s.node))
		return
	}
	room := e.layouts[p.buffer].room()
	offset := e.Graph.Select(e.image(s.when), e.offset(p), e.Graph.Const(float64(room-1)))
	e.Builder.Scatter(lanes.Span{Bank: e.Target.Scratch, Start: start, Items: room}, offset, e.image(s.node))
}

// offset is each lane's index of an item within its whole buffer.
func (e *emitter) offset(p place) graph.Node {
	g, varying := e.Graph, graph.Zero
	for k, i := range p.path {
		if varying != graph.Zero {
			varying = g.Scale(float64(e.layouts[p.buffer].sizes[k]), varying)
		}
		varying = g.Sum(varying, e.image(i.varying))
	}
	return g.Sum(varying, e.Builder.Number(e.index(e.flat(p))))
}

func (e *emitter) keep(l *loop) {
	for _, k := range e.keeps[l] {
		e.Builder.Store(e.Out, e.index(k.item), e.image(k.node))
	}
}

func (e *emitter) index(a affine) lanes.Index {
	index := lanes.At(a.offset)
	for depth, counter := range e.counters {
		index = index.Plus(counter.Times(a.strides[depth]))
	}
	return index
}

// hasWork reports whether the part needs anything of a loop.
func (e *emitter) hasWork(l *loop) bool {
	return len(e.keeps[l]) > 0 || slices.ContainsFunc(l.carried, e.computes) || slices.ContainsFunc(l.steps, func(s step) bool {
		if s.loop != nil {
			return e.hasWork(s.loop)
		}
		_, isNeeded := e.starts[s.place.resolve().buffer]
		return s.store && isNeeded
	})
}

func (e *emitter) loop(l *loop) {
	if !e.hasWork(l) {
		return
	}
	var own []int
	for k, n := range l.carried {
		if e.computes(n) {
			own = append(own, k)
		}
	}
	final := e.Builder.Loop(e.index(l.count), e.imagesOf(arrays.Pick(l.initial, own)), func(i lanes.Index, carried []graph.Node) []graph.Node {
		depth := len(e.loops)
		e.loops, e.counters = append(e.loops, l), append(e.counters, i)
		defer func() { e.loops, e.counters = e.loops[:depth], e.counters[:depth] }()
		e.images[l.counter] = e.Builder.Number(i)
		for at, k := range own {
			e.images[l.carried[k]] = carried[at]
		}
		e.block(l.steps)
		e.keep(l)
		if l.endsEarly {
			e.spendAllowance(l)
		}
		return e.imagesOf(arrays.Pick(l.next, own))
	})
	for at, k := range own {
		e.images[l.final[k]] = final[at]
	}
}

func (e *emitter) imagesOf(nodes []graph.Node) []graph.Node {
	images := make([]graph.Node, len(nodes))
	for i, n := range nodes {
		images[i] = e.image(n)
	}
	return images
}

// image copies a node into the target's graph. Older operands go first, which keeps
// the script's order, and so few values alive at once.
func (e *emitter) image(n graph.Node) graph.Node {
	if known, ok := e.images[n]; ok {
		return known
	} else if x, ok := e.g.Value(n); ok {
		return e.Graph.Const(x)
	} else if k, ok := e.given[n]; ok {
		e.images[n] = e.LoadKept(k.side, e.itemAt(k.item))
		return e.images[n]
	} else if e.g.Op(n) == graph.OpVar {
		panic(fmt.Sprintf("lower: node %d is used where it has no value", n))
	}
	e.imagesOf(slices.Sorted(slices.Values(e.g.Args(n))))
	e.images[n] = e.Graph.Apply(e.g.Op(n), e.imagesOf(e.g.Args(n))...)
	return e.images[n]
}
