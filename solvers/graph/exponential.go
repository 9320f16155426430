package graph

import "math"

// The leading digits of constants. Those of ln 2 are few enough to multiply an exponent exactly.
const (
	ln2High       = 0x1.62e42feep-1
	ln2Low        = math.Ln2 - ln2High
	log2eHigh     = 0x1.71547652b82fep0
	log10eHigh    = 0x1.bcb7b1526e50ep-2
	twoThirdsHigh = 0x1.5555555555555p-1
)

// reduceExp writes x, held within bounds, as k·ln2High + rest. Shifted is k + exponentShifter.
func (g *Graph) reduceExp(x Node, least float64) (shifted, k, rest Node) {
	x = g.Lesser(g.Const(710), g.Greater(g.Const(least), x))
	shifted = g.FMA(x, g.Const(math.Log2E), g.Const(exponentShifter))
	k = g.shift(shifted, -exponentShifter)
	return shifted, k, g.FMA(k, g.Const(-ln2High), x)
}

// nearExp writes exp(x) as 2ᵏ·(1 + small).
func (g *Graph) nearExp(x Node, least float64) (shifted, small Node) {
	shifted, k, r := g.reduceExp(x, least)
	r = g.FMA(k, g.Const(-ln2Low), r)
	return shifted, g.FMA(g.Mul(r, r), g.polynomial(r, expSeries[:]...), r)
}

func (g *Graph) exp(x Node) Node {
	shifted, small := g.nearExp(x, -746)
	return g.timesPowerOfTwo(g.Add(One, small), shifted)
}

func (g *Graph) expm1(x Node) Node {
	shifted, small := g.nearExp(x, -40)
	half := g.Apply(OpShiftUp, g.shift(shifted, -1)) // 2ᵏ itself may overflow
	return g.Select(g.Lt(g.Abs(x), g.Const(0x1p-54)), x, g.Scale(2, g.FMA(half, small, g.shift(half, -0.5))))
}

// log uses log(1+f) = 2 atanh(s), where s = f/(2+f) and so 2s = f − sf.
func (g *Graph) log(x Node) Node {
	mantissa, exponent := g.split(x, math.Sqrt2/2)
	f := g.shift(mantissa, -1)
	s := g.Div(f, g.Add(One, mantissa))
	z := g.Mul(s, s)
	small := g.FMA(s, g.FMA(z, g.polynomial(z, logSeries[:]...), g.Neg(f)), g.Scale(ln2Low, exponent))
	return g.logLimits(x, g.FMA(exponent, g.Const(ln2High), g.Add(f, small)))
}

// logLimits returns the usual result, unless x is 0, negative or not finite.
func (g *Graph) logLimits(x, usual Node) Node {
	return g.Select(g.Gt(x, Zero),
		g.Select(g.Lt(x, g.Const(math.Inf(1))), usual, x),
		g.Select(g.Eq(x, Zero), g.Const(math.Inf(-1)), g.Const(math.NaN())))
}

// preciseLog returns the logarithm of a positive finite x as a sum, good to about 65 bits.
func (g *Graph) preciseLog(x Node) (high, low Node) {
	mantissa, exponent := g.split(x, math.Sqrt2/2)
	f, inverse := g.shift(mantissa, -1), g.Div(One, g.Add(One, mantissa))
	s := g.Mul(f, inverse)
	sLow := g.Mul(g.FMA(g.Neg(s), f, g.FMA(g.Const(-2), s, f)), inverse)
	z, zLow := g.exactProduct(s, s)
	cube, cubeLow := g.exactProduct(z, s)
	third, low := g.exactProduct(cube, g.Const(twoThirdsHigh))
	low = g.FMA(g.FMA(zLow, s, cubeLow), g.Const(twoThirdsHigh), low)
	low = g.FMA(sLow, g.FMA(z, g.FMA(z, g.Const(2), g.Const(2)), g.Const(2)), g.FMA(exponent, g.Const(ln2Low), low))
	low = g.FMA(cube, g.FMA(z, g.polynomial(z, logTail[:]...), g.Const(2.0/3-twoThirdsHigh)), low)
	high, first := g.exactSum(g.Scale(ln2High, exponent), g.Add(s, s))
	high, second := g.exactSum(high, third)
	return g.exactSum(high, g.Sum(first, second, low))
}

// scaledLog is exact for whole powers of its base.
func (g *Graph) scaledLog(x Node, factorHigh, factorLow float64) Node {
	high, low := g.preciseLog(x)
	return g.logLimits(x, g.FMA(high, g.Const(factorHigh), g.FMA(low, g.Const(factorHigh), g.Scale(factorLow, high))))
}

func (g *Graph) log1p(x Node) Node {
	sum := g.Add(One, x)
	lost := g.Div(g.Sub(x, g.shift(sum, -1)), sum)
	return g.Select(g.Eq(sum, One), x, g.Add(g.Log(sum), g.Select(g.IsFinite(lost), lost, Zero)))
}

// pow carries extra digits throughout, so that a result that can be exact is.
func (g *Graph) pow(x, y Node) Node {
	high, low := g.preciseLog(g.Abs(x))
	high, rest := g.exactProduct(y, g.logLimits(g.Abs(x), high))
	low = g.Select(g.Lt(g.Abs(high), g.Const(746)), g.FMA(y, low, rest), Zero)
	shifted, k, r := g.reduceExp(high, -746)
	r, low = g.exactSum(r, g.FMA(k, g.Const(-ln2Low), low))
	high, rest = g.exactSum(One, r)
	small := g.FMA(g.Mul(r, r), g.polynomial(r, expSeries[:]...), g.FMA(low, high, rest))
	return g.signedPower(x, y, g.timesPowerOfTwo(g.Add(high, small), shifted))
}

// signedPower returns x to the power y, given that of its size.
func (g *Graph) signedPower(x, y, size Node) Node {
	half := g.Scale(0.5, y)
	odd := g.Eq(g.Sub(half, g.Floor(half)), g.Const(0.5))
	imaginary := g.And(g.And(g.Lt(x, Zero), g.IsFinite(x)), g.Ne(y, g.Floor(y)))
	sign := g.Select(imaginary, g.Const(math.NaN()), g.Select(odd, g.copySign(One, x), One))
	return g.Select(g.Eq(y, Zero), One, g.Mul(size, sign))
}

// cbrt improves exp(log(x)/3) by a step of Newton's method.
func (g *Graph) cbrt(x Node) Node {
	root := g.Exp(g.Scale(1.0/3, g.Log(g.Abs(x))))
	root = g.FMA(g.Sub(g.Div(g.Abs(x), g.Mul(root, root)), root), g.Const(1.0/3), root)
	return g.Select(g.And(x, g.IsFinite(x)), g.copySign(root, x), x)
}

// hyperbolic writes sinh, cosh, tanh and their inverses in forms that neither cancel nor overflow early.
func (g *Graph) hyperbolic(op Op, x Node) Node {
	size := g.Abs(x)
	large, huge := g.Gt(size, g.Const(700)), g.Gt(size, g.Const(0x1p28))
	power := g.Select(large, g.Scale(0.5, size), size)
	log1p := func(usual Node) Node { // of a term that is 2x − 1 for a huge x
		return g.Add(g.Apply(OpLog1p, g.Select(huge, g.shift(size, -1), usual)), g.Select(huge, g.Const(math.Ln2), Zero))
	}
	switch op {
	case OpSinh:
		e := g.Apply(OpExpm1, power)
		return g.copySign(g.Select(large, g.Mul(g.Scale(0.5, e), e), g.Scale(0.5, g.Add(e, g.Div(e, g.Add(e, One))))), x)
	case OpCosh:
		e := g.Exp(power)
		return g.Select(large, g.Mul(g.Scale(0.5, e), e), g.FMA(g.Const(0.5), e, g.Div(g.Const(0.5), e)))
	case OpTanh:
		e := g.Apply(OpExpm1, g.Lesser(g.Const(40), g.Add(size, size)))
		return g.copySign(g.Div(e, g.shift(e, 2)), x)
	case OpAsinh:
		return g.copySign(log1p(g.Add(size, g.Div(g.Mul(x, x), g.Add(One, g.Sqrt(g.FMA(x, x, One)))))), x)
	case OpAcosh:
		return g.Select(g.Lt(x, One), g.Const(math.NaN()), log1p(g.Add(g.shift(x, -1), g.Sqrt(g.FMA(x, x, g.Const(-1))))))
	}
	return g.copySign(g.Scale(0.5, g.Apply(OpLog1p, g.Div(g.Add(size, size), g.Sub(One, size)))), x)
}

// gamma steps down to a series around 1, which makes factorials exact. Large
// arguments use Stirling's series, and negative ones reflection.
func (g *Graph) gamma(x Node) Node {
	const steps = 24
	reflected := g.Lt(x, g.Const(-0.5))
	z := g.Lesser(g.Const(200), g.Select(reflected, g.Neg(x), x))
	whole := g.Apply(OpRoundEven, z)
	f, product := g.Sub(z, whole), One
	for j := 1.0; j < steps; j++ {
		product = g.Select(g.Gt(whole, g.Const(j)), g.Mul(product, g.shift(f, j)), product)
	}
	stepped := g.Div(product, g.Mul(g.FMA(f, g.polynomial(f, gammaSeries[:]...), One), g.Select(whole, One, z)))

	root := g.Pow(z, g.FMA(z, g.Const(0.5), g.Const(-0.25)))
	series := g.Div(g.polynomial(g.Div(One, g.Mul(z, z)), 1.0/12, -1.0/360, 1.0/1260, -1.0/1680, 1.0/1188), z)
	stirling := g.Mul(g.Mul(g.Mul(root, g.Exp(g.Neg(z))), g.Scale(math.Sqrt2*math.SqrtPi, g.Exp(series))), root)
	direct := g.Select(g.Gt(z, g.Const(steps)), stirling, stepped)

	whole = g.Apply(OpRoundEven, x)
	sine := g.Sin(g.Scale(math.Pi, g.Sub(x, whole)))
	mirrored := g.Div(g.Div(g.Select(g.odd(whole), g.Const(math.Pi), g.Const(-math.Pi)), g.Mul(x, sine)), direct)
	return g.Select(reflected, g.Select(sine, mirrored, g.Const(math.NaN())), direct)
}
