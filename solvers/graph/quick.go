package graph

import (
	"math"
	"slices"
)

// These take little more than half the operations of Exp and Pow. They are as good as those would be if their
// exponent were rounded once more, and results below 2e-308 are 0, as those above 1.2e308 are infinite.

// QuickExp returns eˣ.
func (g *Graph) QuickExp(x Node) Node {
	// The bounds put all zeros or all ones in the exponent's bits.
	x = g.Lesser(g.Const(710), g.Greater(g.Const(-709), x))
	shifted := g.FMA(x, g.Const(math.Log2E), g.Const(exponentShifter))
	rest := g.FMA(g.shift(shifted, -exponentShifter), g.Const(-math.Ln2), x)
	series := append([]float64{1, 1}, expSeries[:]...)
	sum := g.Const(series[len(series)-1])
	for _, coefficient := range slices.Backward(series[:len(series)-1]) {
		sum = g.FMA(sum, rest, g.Const(coefficient))
	}
	return g.Mul(sum, g.Apply(OpShiftUp, shifted))
}

// QuickPow returns x to the power y.
func (g *Graph) QuickPow(x, y Node) Node {
	return g.signedPower(x, y, g.QuickExp(g.Mul(y, g.log(g.Abs(x)))))
}
