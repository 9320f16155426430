package lanes

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// lowering turns a Builder's statements into code. Each term goes to the outermost
// loop in which its operands are known.
type lowering struct {
	*code
	b      *Builder
	native bool                      // whether to use only what processors have
	g      *graph.Graph              // the builder's terms, fused and expanded
	images map[graph.Node]graph.Node // from the builder's graph to g
	items  map[graph.Node]address    // Vars of g that may be read at any time
	bound  []value                   // by node of g
	masks  map[graph.Node]value      // of comparisons, if native
	pool   map[uint64]value          // constants
	moving map[*block][]int32        // cursors, by loop
	bodies [][]value                 // of the program and each open loop
	closed []bool                    // by value: its loop has ended
}

func lower(b *Builder, options Options, native bool) *code {
	l := &lowering{
		code: &code{Options: options}, b: b, native: native, g: graph.New(),
		images: map[graph.Node]graph.Node{}, items: map[graph.Node]address{}, masks: map[graph.Node]value{},
		pool: map[uint64]value{}, moving: map[*block][]int32{}, bodies: [][]value{nil},
	}
	atStart := l.translate()
	l.cursors = slices.Clone(b.cursors)
	for id, c := range l.cursors {
		l.moving[c.loop], l.cursors[id].loop = append(l.moving[c.loop], int32(id)), nil
	}
	l.values, l.bodies[0] = make([]instruction, 0, l.g.Len()*5/4), make([]value, 0, l.g.Len())
	l.bound = slices.Repeat([]value{none}, l.g.Len())
	for _, s := range atStart {
		l.load(s.node, s.at)
	}
	l.block(b.open[0])
	l.order = l.bodies[0]
	if b.err == nil {
		l.prune()
		l.forwardLoads()
	}
	return l.code
}

// translate fills g. It returns the loads of Vars in banks that are written later.
func (l *lowering) translate() (atStart []statement) {
	b := l.b
	roots := b.open[0].nodes(nil)
	var fuse *fuser
	if l.Fuse {
		fuse = newFuser(b.g, l.g, roots)
	}
	images := l.g.Rewrite(b.g, roots, func(n graph.Node, args []graph.Node) (graph.Node, bool) {
		bank, index, isVar := b.g.Variable(n)
		at, isLoad := b.loads[n]
		switch {
		case !isVar:
			return l.rewrite(fuse, n, args)
		case bank != placeholder:
			at = b.item(bank, At(index))
			if b.written[bank] {
				atStart = append(atStart, statement{at: at, node: l.g.Var(placeholder-1, int(n))})
				return atStart[len(atStart)-1].node, true
			}
		case !isLoad || b.written[b.cursors[at.cursor].bank]:
			return 0, false
		}
		item := l.g.Var(int(at.cursor), int(at.offset))
		l.items[item] = at
		return item, true
	})
	for i, n := range roots {
		l.images[n] = images[i]
	}
	return atStart
}

// rewrite expands a function in its place, so that the order of writing is kept.
func (l *lowering) rewrite(fuse *fuser, n graph.Node, args []graph.Node) (graph.Node, bool) {
	if l.Fuse {
		if image, ok := fuse.rewrite(n, args); ok {
			return image, true
		}
	}
	if !l.native {
		return 0, false
	}
	return l.g.ExpandOne(l.b.g.Op(n), args)
}

// nodes appends every node that the block's statements mention.
func (bl *block) nodes(list []graph.Node) []graph.Node {
	for _, s := range bl.statements {
		if s.loop == nil {
			list = append(list, s.node)
			if s.op == opGather || s.op == opScatter {
				list = append(list, s.picked)
			}
		} else {
			list = append(list, slices.Concat(s.loop.initial, s.loop.carried, s.loop.next, s.loop.final)...)
			list = s.loop.nodes(append(list, s.loop.goOn))
		}
	}
	return list
}

func (l *lowering) depth() uint8 { return uint8(len(l.bodies) - 1) }

func (l *lowering) block(bl *block) {
	for i := 0; i < len(bl.statements); i++ {
		s := bl.statements[i]
		switch {
		case s.op == opPrefetch:
			if l.native {
				l.run(instruction{op: opPrefetch, depth: l.depth(), at: s.at})
			}
		case s.op == opLoop:
			l.loop(s.loop)
		case s.op == opGather:
			l.gather(s)
		case s.op == opScatter:
			l.scatter(s)
		case s.op == opStore:
			// A run of stores waits for all its values, so that old items need no copies.
			var nodes []graph.Node
			run := bl.statements[i:]
			for len(nodes) < len(run) && run[len(nodes)].op == opStore {
				nodes = append(nodes, run[len(nodes)].node)
			}
			for k, v := range l.compute(nodes) {
				l.run(instruction{op: opStore, depth: l.depth(), args: [3]value{v}, at: run[k].at})
			}
			i += len(nodes) - 1
		case l.b.written[l.cursors[s.at.cursor].bank]:
			l.load(l.images[s.node], s.at)
		}
	}
}

func (l *lowering) load(n graph.Node, at address) {
	item := l.add(instruction{op: opMemory, depth: l.depth(), at: at})
	l.bound[n] = l.run(instruction{op: opCopy, depth: l.depth(), args: [3]value{item}})
}

func (l *lowering) loop(bl *block) {
	outer, first, id := l.depth(), len(l.values), int32(len(l.loops))
	l.loops = append(l.loops, loop{limit: bl.limit, turns: l.turns(bl), cursors: l.moving[bl], endsEarly: bl.endsEarly})
	carries := make([]carry, len(bl.initial))
	for k, v := range l.compute(bl.initial) {
		carries[k] = carry{initial: v, current: l.add(instruction{op: opCarried, depth: outer + 1})}
		l.bound[l.images[bl.carried[k]]] = carries[k].current
	}
	l.bodies = append(l.bodies, []value{l.add(instruction{op: opLoop, depth: outer, id: id})})
	l.block(bl)
	if bl.endsEarly {
		l.poll(bl)
	}
	for k, v := range l.compute(bl.next) {
		// With a copy, carried values can be updated one after another.
		if in := l.values[v]; in.op == opCarried && in.depth > outer {
			v = l.run(instruction{op: opCopy, depth: in.depth, args: [3]value{v}})
		}
		carries[k].next = v
	}
	l.bodies[outer] = append(l.bodies[outer], l.bodies[outer+1]...)
	l.bodies = l.bodies[:outer+1]
	l.run(instruction{op: opEnd, depth: outer, id: id})
	for k := range carries {
		carries[k].final = l.add(instruction{op: opCarried, depth: outer})
		l.bound[l.images[bl.final[k]]] = carries[k].final
	}
	l.loops[id].carries = carries
	l.closed = append(l.closed, make([]bool, len(l.values)-len(l.closed))...)
	for v := first; v < len(l.values); v++ {
		l.closed[v] = l.values[v].depth > outer
	}
	for _, cursor := range l.moving[bl] {
		l.cursors[cursor].depth = MaxDepth + 1
	}
}

// turns estimates the mean of a loop's count.
func (l *lowering) turns(bl *block) float64 {
	mean := float64(bl.limit.offset)
	for c := l.b.cursors[bl.limit.cursor]; c.loop != nil; c = l.b.cursors[c.parent] {
		mean += float64(c.stride) * (l.turns(c.loop) - 1) / 2
	}
	if bl.endsEarly {
		mean = min(mean, likelyTurns)
	}
	return max(mean, 1)
}

func (l *lowering) run(in instruction) value {
	v := l.add(in)
	l.bodies[in.depth] = append(l.bodies[in.depth], v)
	return v
}
