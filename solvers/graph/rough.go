package graph

import "math"

// These take a few quick operations, and serve to size a step. Their operands and results
// must be positive, finite and not denormal, but for a logarithm.

// RoughInverse returns 1/x within 6%.
func (g *Graph) RoughInverse(x Node) Node {
	const twiceOne = 0x7fde600000000000 // as bits, and lowered to centre the error
	return g.Apply(OpBitAdd, g.Apply(OpBitXor, x, g.bits(1<<63-1)), g.bits(twiceOne+1<<63))
}

// RoughLog2 returns log₂ x within 0.09. It is about −1023 at 0, and 1024 at infinity or NaN.
func (g *Graph) RoughLog2(x Node) Node {
	exponent := g.Sub(g.Apply(OpBitOr, g.Apply(OpShiftDown, x), g.Const(1<<52)), g.Const(1<<52+1024))
	return g.Add(exponent, g.Apply(OpBitOr, g.Apply(OpBitAnd, x, g.bits(1<<52-1)), One))
}

// RoughExp2 returns 2ˣ within 1%, and exactly where x is whole.
func (g *Graph) RoughExp2(x Node) Node {
	shifted := g.shift(x, exponentShifter)
	rest := g.Sub(x, g.shift(shifted, -exponentShifter))
	return g.Mul(g.FMA(g.FMA(g.Const(0.24), rest, g.Const(0.7)), rest, One), g.Apply(OpShiftUp, shifted))
}

func (g *Graph) bits(pattern uint64) Node { return g.Const(math.Float64frombits(pattern)) }
