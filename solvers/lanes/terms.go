package lanes

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// compute returns the values of nodes of the builder's graph. New terms keep the
// order in which they were made.
func (l *lowering) compute(nodes []graph.Node) []value {
	const found = none - 1
	var missing []graph.Node
	need := func(n graph.Node) {
		if v := l.bound[n]; v == none {
			l.bound[n], missing = found, append(missing, n)
		} else if v >= 0 && int(v) < len(l.closed) && l.closed[v] {
			l.b.fail(errOutsideLoop)
		}
	}
	for _, n := range nodes {
		need(l.images[n])
	}
	for i := 0; i < len(missing); i++ {
		for _, arg := range l.g.Args(missing[i]) {
			need(arg)
		}
	}
	slices.Sort(missing)
	for _, n := range missing {
		l.bound[n] = l.term(n)
	}
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = l.bound[l.images[n]]
	}
	return values
}

func (l *lowering) term(n graph.Node) value {
	op := l.g.Op(n)
	if number, ok := l.g.Value(n); ok {
		return l.constant(number)
	}
	if op == graph.OpVar {
		at, ok := l.items[n]
		if !ok || l.cursors[at.cursor].depth > int(l.depth()) {
			l.b.fail(errOutsideLoop)
			return l.constant(0)
		}
		return l.add(instruction{op: opMemory, depth: uint8(l.cursors[at.cursor].depth), at: at})
	}
	var args [3]value
	for k, arg := range l.g.Args(n) {
		args[k] = l.bound[arg]
	}
	if l.native {
		return l.nativeTerm(n, args)
	}
	return l.apply(op, args[:op.Arity()]...)
}

// nativeTerm uses masks for logic, bit operations for signs, and the signed forms of FMA.
func (l *lowering) nativeTerm(n graph.Node, args [3]value) value {
	op, nodes := l.g.Op(n), l.g.Args(n)
	switch op {
	case graph.OpNeg:
		return l.apply(graph.OpBitXor, args[0], l.constant(math.Copysign(0, -1)))
	case graph.OpAbs:
		return l.apply(graph.OpBitAnd, args[0], l.constant(math.Float64frombits(math.MaxInt64)))
	case graph.OpSelect:
		return l.apply(op, l.masks[nodes[0]], args[1], args[2])
	case graph.OpFMA:
		for k, signed := range [...]graph.Op{opFNMA, opFNMA, opFMS} {
			if l.g.Op(nodes[k]) == graph.OpNeg {
				args[k] = l.bound[l.g.Args(nodes[k])[0]]
				return l.apply(signed, args[:]...)
			}
		}
	case graph.OpAnd:
		l.masks[n] = l.apply(graph.OpBitAnd, l.masks[nodes[0]], l.masks[nodes[1]])
	case graph.OpOr:
		l.masks[n] = l.apply(graph.OpBitOr, l.masks[nodes[0]], l.masks[nodes[1]])
	case graph.OpNot:
		l.masks[n] = l.apply(graph.OpBitXor, l.masks[nodes[0]], l.constant(math.Float64frombits(math.MaxUint64)))
	case graph.OpTruth:
		size := l.apply(graph.OpBitAnd, args[0], l.constant(math.Float64frombits(math.MaxInt64)))
		l.masks[n] = l.apply(graph.OpLt, l.constant(0), size)
	case graph.OpLt, graph.OpLe, graph.OpEq, graph.OpNe:
		l.masks[n] = l.apply(op, args[0], args[1])
	}
	if op.Logical() {
		return l.apply(graph.OpBitAnd, l.masks[n], l.constant(1))
	}
	return l.apply(op, args[:op.Arity()]...)
}

func (l *lowering) apply(op graph.Op, args ...value) value {
	in := instruction{op: op}
	for k, arg := range args {
		in.args[k], in.depth = arg, max(in.depth, l.values[arg].depth)
	}
	in.depth = min(in.depth, l.depth()) // deeper only in a program that is refused
	return l.run(in)
}

func (l *lowering) constant(number float64) value {
	v, ok := l.pool[math.Float64bits(number)]
	if !ok {
		v = l.add(instruction{op: graph.OpConst, id: int32(len(l.constants))})
		l.pool[math.Float64bits(number)], l.constants = v, append(l.constants, number)
	}
	return v
}
