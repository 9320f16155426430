package ode

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// trait says what an expression depends on. One with none is fixed between stops.
type trait uint8

const (
	onTime trait = 1 << iota
	onState
	// curved marks an elementary function of time or a state, or a quotient whose divisor
	// is not safe from zero. Its slope may be infinite or NaN where its value is not.
	curved
)

// traits keeps up with a growing graph.
type traits struct {
	g      *graph.Graph
	inputs map[graph.Node]trait
	known  []trait
}

// of returns what any of the nodes depends on.
func (t *traits) of(nodes ...graph.Node) trait { return t.all(nodes) &^ curved }

func (t *traits) isCurved(n graph.Node) bool { return t.all([]graph.Node{n})&curved != 0 }

func (t *traits) all(nodes []graph.Node) (joined trait) {
	for _, n := range nodes {
		for len(t.known) <= int(n) {
			t.known = append(t.known, t.find(graph.Node(len(t.known))))
		}
		joined |= t.known[n]
	}
	return joined
}

func (t *traits) find(n graph.Node) trait {
	op, args := t.g.Op(n), t.g.Args(n)
	if op == graph.OpVar {
		return t.inputs[n]
	}
	joined := t.all(args)
	if joined != 0 && (op > graph.OpRem || op == graph.OpSqrt || op == graph.OpDiv && !t.hasOffset(args[1])) {
		joined |= curved
	}
	return joined
}

// hasOffset tells if n is fixed, or a sum with a fixed term, as in K + y.
func (t *traits) hasOffset(n graph.Node) bool {
	return t.known[n] == 0 || t.g.Op(n) == graph.OpAdd && slices.ContainsFunc(t.g.Args(n), func(arg graph.Node) bool { return t.known[arg] == 0 })
}

// shape is what the form of an expression shows, if no variable is negative.
type shape struct {
	positive, negative bool         // it may be
	factors            []graph.Node // states that make it zero by being zero
}

// selfMultiplying tells which states have a rate of the form y·g, where g may be
// positive. Such a state can grow back from any depth, as a population does, so its
// error matters however small it gets.
func selfMultiplying(t *traits, states []slot, rates []graph.Node) []bool {
	shapes := make([]shape, t.g.Len())
	for _, n := range t.g.Reachable(rates...) {
		shapes[n] = shapeOf(t, n, shapes)
	}
	found := make([]bool, len(rates))
	for i, rate := range rates {
		found[i] = shapes[rate].positive && slices.Contains(shapes[rate].factors, states[i].Node)
	}
	return found
}

func shapeOf(t *traits, n graph.Node, shapes []shape) shape {
	var of [3]shape
	for k, arg := range t.g.Args(n) {
		of[k] = shapes[arg]
	}
	a, b := of[0], of[1]
	switch op := t.g.Op(n); op {
	case graph.OpConst:
		value, _ := t.g.Value(n)
		return shape{positive: value > 0, negative: value < 0}
	case graph.OpVar:
		if t.of(n) == onState {
			return shape{positive: true, factors: []graph.Node{n}}
		}
		return shape{positive: true}
	case graph.OpNeg:
		return a.negated()
	case graph.OpAdd:
		return a.either(b)
	case graph.OpSub:
		return a.either(b.negated())
	case graph.OpSelect:
		return b.either(of[2])
	case graph.OpMin, graph.OpMax, graph.OpLesser, graph.OpGreater:
		return a.either(b)
	case graph.OpMul:
		return a.times(b)
	case graph.OpDiv:
		return a.times(shape{positive: b.positive, negative: !b.positive})
	case graph.OpPow, graph.OpSqrt, graph.OpAbs:
		return shape{positive: true, factors: a.factors}
	default:
		return shape{positive: true, negative: op != graph.OpExp && !op.Logical()}
	}
}

func (a shape) negated() shape { return shape{a.negative, a.positive, a.factors} }

func (a shape) either(b shape) shape {
	switch {
	case !a.positive && !a.negative:
		return b
	case !b.positive && !b.negative:
		return a
	}
	common := slices.DeleteFunc(slices.Clone(a.factors), func(n graph.Node) bool { return !slices.Contains(b.factors, n) })
	return shape{a.positive || b.positive, a.negative || b.negative, common}
}

func (a shape) times(b shape) shape {
	factors := slices.Concat(a.factors, b.factors)
	slices.Sort(factors)
	return shape{
		positive: a.positive && b.positive || a.negative && b.negative,
		negative: a.positive && b.negative || a.negative && b.positive,
		factors:  slices.Compact(factors),
	}
}
