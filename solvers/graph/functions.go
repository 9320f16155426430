package graph

import (
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/text"
)

// function is something that a formula can call by name.
type function struct {
	name  string
	arity int // or anyNumber
	build func(g *Graph, args []Node) Node
}

const anyNumber = -1

// compounds are the functions that are not a single Op.
var compounds = [...]function{
	{"min", anyNumber, func(g *Graph, x []Node) Node { return g.fold(OpMin, g.Const(math.Inf(1)), x) }},
	{"max", anyNumber, func(g *Graph, x []Node) Node { return g.fold(OpMax, g.Const(math.Inf(-1)), x) }},
	{"hypot", anyNumber, (*Graph).hypot},
	{"ln", 1, func(g *Graph, x []Node) Node { return g.Log(x[0]) }},
	{"round", 1, func(g *Graph, x []Node) Node { return g.round(x[0]) }},
	{"sign", 1, func(g *Graph, x []Node) Node { return g.sign(x[0]) }},
	{"factorial", 1, func(g *Graph, x []Node) Node { return g.Apply(OpGamma, g.Add(x[0], One)) }},
	{"sec", 1, func(g *Graph, x []Node) Node { return g.Div(One, g.Cos(x[0])) }},
	{"csc", 1, func(g *Graph, x []Node) Node { return g.Div(One, g.Sin(x[0])) }},
	{"cot", 1, func(g *Graph, x []Node) Node { return g.Div(One, g.Apply(OpTan, x[0])) }},
	{"sech", 1, func(g *Graph, x []Node) Node { return g.Div(One, g.Apply(OpCosh, x[0])) }},
	{"csch", 1, func(g *Graph, x []Node) Node { return g.Div(One, g.Apply(OpSinh, x[0])) }},
	{"coth", 1, func(g *Graph, x []Node) Node { return g.Div(One, g.Apply(OpTanh, x[0])) }},
	{"asec", 1, func(g *Graph, x []Node) Node { return g.Apply(OpAcos, g.Div(One, x[0])) }},
	{"acsc", 1, func(g *Graph, x []Node) Node { return g.Apply(OpAsin, g.Div(One, x[0])) }},
	{"acot", 1, func(g *Graph, x []Node) Node { return g.Apply(OpAtan, g.Div(One, x[0])) }},
	{"asech", 1, func(g *Graph, x []Node) Node { return g.Apply(OpAcosh, g.Div(One, x[0])) }},
	{"acsch", 1, func(g *Graph, x []Node) Node { return g.Apply(OpAsinh, g.Div(One, x[0])) }},
	{"acoth", 1, func(g *Graph, x []Node) Node { return g.Apply(OpAtanh, g.Div(One, x[0])) }},
}

// callable reports whether a formula can call op by its name.
func (op Op) callable() bool { return OpAbs <= op && op <= OpTrunc || op >= OpRem }

// Functions returns the sorted names that [Graph.Call] knows: those of JavaScript's
// Math, with their meaning there, and ln, rem, gamma, factorial, sec, csc, cot and
// the hyperbolic and inverse forms of those three.
func Functions() []string {
	var names []string
	for _, f := range compounds {
		names = append(names, f.name)
	}
	for op := range opCount {
		if op.callable() {
			names = append(names, op.String())
		}
	}
	slices.Sort(names)
	return names
}

// Call applies one of [Functions]. Its errors are worded for the author of a formula.
func (g *Graph) Call(name string, args ...Node) (Node, error) {
	f, known := lookUp(name)
	switch {
	case !known:
		return 0, text.Unknown("function", name, Functions())
	case f.arity == anyNumber || f.arity == len(args):
		return f.build(g, args), nil
	case f.arity == 1:
		return 0, fmt.Errorf("%s takes 1 argument, not %d", name, len(args))
	}
	return 0, fmt.Errorf("%s takes %d arguments, not %d", name, f.arity, len(args))
}

func lookUp(name string) (function, bool) {
	for _, f := range compounds {
		if f.name == name {
			return f, true
		}
	}
	for op := range opCount {
		if op.callable() && op.String() == name {
			return function{name, op.Arity(), func(g *Graph, x []Node) Node { return g.Apply(op, x...) }}, true
		}
	}
	return function{}, false
}

func (g *Graph) fold(op Op, empty Node, args []Node) Node {
	if len(args) == 0 {
		return empty
	}
	result := args[0]
	for _, n := range args[1:] {
		result = g.Apply(op, result, n)
	}
	return result
}

// sign compares, so that a solver can find where it jumps.
func (g *Graph) sign(x Node) Node {
	return g.Select(g.Gt(x, Zero), One, g.Select(g.Lt(x, Zero), g.Const(-1), x))
}

// round sends halves upward. Adding 0.5 first would be wrong just below a half.
func (g *Graph) round(x Node) Node {
	up := g.Ceil(x)
	return g.Select(g.Gt(g.Sub(up, g.Const(0.5)), x), g.Sub(up, One), up)
}

// hypot scales very large or small arguments by a power of two, so that squares stay in range.
func (g *Graph) hypot(args []Node) Node {
	largest, sum := Zero, Zero
	for _, n := range args {
		largest = g.Greater(g.Abs(n), largest)
	}
	scale := g.Select(g.Gt(largest, g.Const(0x1p400)), g.Const(0x1p-600),
		g.Select(g.Lt(largest, g.Const(0x1p-400)), g.Const(0x1p600), One))
	for _, n := range args {
		scaled := g.Mul(n, scale)
		sum = g.Sum(sum, g.Mul(scaled, scaled))
	}
	return g.Select(g.IsFinite(largest), g.Div(g.Sqrt(sum), scale), largest)
}

// signOf returns 0 or -0.
func (g *Graph) signOf(x Node) Node { return g.Apply(OpBitAnd, x, g.Const(math.Copysign(0, -1))) }

// copySign gives a size, whose own sign must be +, the sign of x.
func (g *Graph) copySign(size, x Node) Node { return g.Apply(OpBitOr, size, g.signOf(x)) }
