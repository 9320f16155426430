package graph

import (
	"math"
	"slices"
)

// The elementary functions are written once, here and in the files beside this, as
// graphs without branches. Lanes run those graphs, and scalar.go is printed from them.
//
//go:generate go test -run TestScalarFunctionsAreCurrent -update

// Expand returns the roots written with only the operations that a processor has.
// Their values stay the same, to the bit.
func (g *Graph) Expand(roots []Node) []Node {
	return g.Rewrite(g, roots, func(n Node, args []Node) (Node, bool) { return g.ExpandOne(g.Op(n), args) })
}

// ExpandOne writes op of the operands in those operations, unless it is one of them.
func (g *Graph) ExpandOne(op Op, args []Node) (_ Node, expanded bool) {
	if op < OpMin {
		return 0, false
	}
	if op == OpMin || op == OpMax {
		return g.extremum(op, args[0], args[1]), true
	}
	// A recipe may call other functions. Those are expanded in a graph of their
	// own, so that the work does not grow with what lies below the operands.
	small := New()
	var operands [2]Node
	for k, arg := range args {
		operands[k] = small.Var(0, k)
		if g.Op(arg) == OpConst {
			operands[k] = small.intern(g.terms[arg])
		}
	}
	recipe := small.Expand([]Node{small.recipe(op, operands[0], operands[1])})
	return g.Copy(small, recipe, func(_, k int) Node { return args[k] })[0], true
}

// recipe writes one function in terms of simpler ones.
func (g *Graph) recipe(op Op, a, b Node) Node {
	switch op {
	case OpRem:
		return g.rem(a, b)
	case OpPow:
		return g.pow(a, b)
	case OpCbrt:
		return g.cbrt(a)
	case OpExp:
		return g.exp(a)
	case OpExpm1:
		return g.expm1(a)
	case OpLog:
		return g.log(a)
	case OpLog1p:
		return g.log1p(a)
	case OpLog2:
		return g.scaledLog(a, log2eHigh, math.Log2E-log2eHigh)
	case OpLog10:
		return g.scaledLog(a, log10eHigh, math.Log10E-log10eHigh)
	case OpSin, OpCos, OpTan:
		return g.circular(op, a)
	case OpAsin:
		return g.Apply(OpAtan2, a, g.Sqrt(g.FMA(g.Neg(a), a, One)))
	case OpAcos:
		return g.Apply(OpAtan2, g.Sqrt(g.FMA(g.Neg(a), a, One)), a)
	case OpAtan:
		return g.Apply(OpAtan2, a, One)
	case OpAtan2:
		return g.atan2(a, b)
	case OpGamma:
		return g.gamma(a)
	}
	return g.hyperbolic(op, a)
}

// extremum takes Lesser or Greater both ways round. The two differ only for NaN, or for
// zeros of both signs, and then their bits together are NaN or -0. Less will do if an
// operand is a constant or an absolute value.
func (g *Graph) extremum(op Op, a, b Node) Node {
	if g.Op(b) == OpConst || g.Op(b) == OpAbs && g.Op(a) != OpConst {
		a, b = b, a
	}
	constant, _ := g.Value(a)
	switch {
	case op == OpMin && truth(constant):
		return g.Lesser(a, b)
	case op == OpMin:
		return g.Apply(OpBitOr, g.Lesser(a, b), g.Lesser(b, a))
	case truth(constant):
		return g.Greater(a, b)
	case a == Zero:
		return g.Add(g.Greater(a, b), Zero)
	case g.Op(a) == OpAbs:
		return g.Select(g.IsNaN(b), b, g.Greater(b, a))
	}
	one, other := g.Greater(a, b), g.Greater(b, a)
	return g.Sub(g.Apply(OpBitOr, one, other), g.Apply(OpBitXor, one, other))
}

// rem needs no loop: with whole mantissas, it is mx·2ᵈ modulo my, and 2ᵈ comes from
// five squarings. Every step is exact.
func (g *Graph) rem(x, y Node) Node {
	dividend, high := g.split(g.Abs(x), 1)
	divisor, low := g.split(g.Abs(y), 1)
	modulus, gap := g.Scale(0x1p52, divisor), g.Sub(high, low)
	reduce := func(n Node) Node { return g.FMA(g.Neg(g.Apply(OpRoundEven, g.Div(n, modulus))), modulus, n) }
	multiply := func(a, b Node) Node {
		product, rest := g.exactProduct(a, b)
		return reduce(g.Add(reduce(product), rest))
	}
	done := g.Floor(g.Scale(1.0/32, gap))
	power := reduce(g.Apply(OpShiftUp, g.shift(done, exponentShifter)))
	for part := 1.0 / 16; part <= 1; part *= 2 {
		next := g.Floor(g.Scale(part, gap))
		power, done = multiply(power, g.FMA(g.FMA(g.Const(-2), done, next), power, power)), next
	}
	rest := multiply(power, reduce(g.Scale(0x1p52, dividend)))
	rest = g.Select(g.Lt(rest, Zero), g.Add(rest, modulus), g.Abs(rest))
	result := g.copySign(g.timesPowerOfTwo(g.Scale(0x1p-52, rest), g.shift(low, exponentShifter)), x)
	return g.Select(g.And(g.IsFinite(x), y), g.Select(g.Lt(g.Abs(x), g.Abs(y)), x, result), g.Const(math.NaN()))
}

// exponentShifter, added to a small number, rounds it and leaves its biased exponent in the low bits.
const exponentShifter = 3<<51 + 1023

// timesPowerOfTwo takes two factors, so that results may be denormal or overflow.
func (g *Graph) timesPowerOfTwo(x, shifted Node) Node {
	half := g.FMA(g.shift(shifted, -exponentShifter), g.Const(0.5), g.Const(exponentShifter))
	rest := g.Sub(shifted, g.shift(half, -exponentShifter))
	return g.Mul(g.Mul(x, g.Apply(OpShiftUp, half)), g.Apply(OpShiftUp, rest))
}

// split writes a positive x as mantissa·2^exponent, with least ≤ mantissa < 2·least.
func (g *Graph) split(x Node, least float64) (mantissa, exponent Node) {
	bits := func(pattern uint64) Node { return g.Const(math.Float64frombits(pattern)) }
	denormal := g.Lt(x, g.Const(0x1p-1022))
	x = g.Select(denormal, g.Scale(0x1p54, x), x)
	x = g.Apply(OpBitAdd, x, bits(math.Float64bits(1)-math.Float64bits(least)))
	mantissa = g.Apply(OpBitAdd, g.Apply(OpBitAnd, x, bits(1<<52-1)), g.Const(least))
	exponent = g.Apply(OpBitOr, g.Apply(OpShiftDown, x), g.Const(1<<52))
	return mantissa, g.Sub(exponent, g.Select(denormal, g.Const(1<<52+1023+54), g.Const(1<<52+1023)))
}

func (g *Graph) shift(x Node, by float64) Node { return g.Add(x, g.Const(by)) }

// exactProduct returns a*b and what rounding took from it.
func (g *Graph) exactProduct(a, b Node) (product, rest Node) {
	product = g.Mul(a, b)
	return product, g.FMA(a, b, g.Neg(product))
}

// exactSum returns a+b and what rounding took from it. Unless a is 0, it must be the larger.
func (g *Graph) exactSum(a, b Node) (sum, rest Node) {
	sum = g.Add(a, b)
	return sum, g.Add(g.Sub(a, sum), b)
}

// polynomial takes its coefficients from the constant term upward. Even and odd terms
// are summed apart, which halves the wait.
func (g *Graph) polynomial(x Node, coefficients ...float64) Node {
	var halves [2]Node
	for i, coefficient := range slices.Backward(coefficients) {
		if i+2 >= len(coefficients) {
			halves[i%2] = g.Const(coefficient)
		} else {
			halves[i%2] = g.FMA(halves[i%2], g.Mul(x, x), g.Const(coefficient))
		}
	}
	return g.FMA(halves[1], x, halves[0])
}
