package graph

import "math"

// π/2 as a sum of three numbers.
const (
	halfPi       = 0x1.921fb54442d18p0
	halfPiMiddle = 0x1.1a62633145c07p-54
	halfPiLow    = -0x1.f1976b7ed8fbcp-110
)

// maxAngle is the largest angle that has a sine. Numbers there are 2° apart.
const maxAngle = 0x1p48

// circular takes whole quarter turns off an angle (Cody and Waite).
func (g *Graph) circular(op Op, x Node) Node {
	quarters, r := g.Apply(OpRoundEven, g.Scale(2/math.Pi, x)), x
	for _, part := range [...]float64{halfPi, halfPiMiddle, halfPiLow} {
		r = g.FMA(quarters, g.Const(-part), r)
	}
	r = g.Select(g.Le(g.Abs(x), g.Const(maxAngle)), r, g.Const(math.NaN()))
	z := g.Mul(r, r)
	sine := g.Select(g.Eq(x, Zero), x, g.FMA(g.Mul(r, z), g.polynomial(z, sinSeries[:]...), r))
	cosine := g.FMA(z, g.polynomial(z, cosSeries[:]...), One)
	if op == OpCos {
		quarters = g.Add(quarters, One)
	}
	odd := g.odd(quarters)
	value := g.Select(odd, cosine, sine)
	if op == OpTan {
		return g.Div(value, g.Select(odd, g.Neg(sine), cosine))
	}
	return g.Select(g.odd(g.Floor(g.Scale(0.5, quarters))), g.Neg(value), value)
}

func (g *Graph) odd(whole Node) Node {
	half := g.Scale(0.5, whole)
	return g.Ne(half, g.Floor(half))
}

// atan2 folds the plane into the first eighth of a turn, and that once more about π/8.
func (g *Graph) atan2(y, x Node) Node {
	across, up := g.Abs(x), g.Abs(y)
	steep := g.Gt(up, across)
	slope := g.Select(g.Eq(across, up), g.Truth(up), g.Div(g.Select(steep, across, up), g.Select(steep, up, across)))
	far := g.Gt(slope, g.Const(math.Sqrt2-1))
	t := g.Select(far, g.Div(g.shift(slope, -1), g.Add(slope, One)), slope)
	z := g.Mul(t, t)
	angle := g.FMA(g.Mul(t, z), g.polynomial(z, atanSeries[:]...), t)
	angle = g.Select(far, g.shift(g.shift(angle, halfPiMiddle/2), halfPi/2), angle)
	angle = g.Select(steep, g.Sub(g.Const(halfPi), g.shift(angle, -halfPiMiddle)), angle)
	angle = g.Select(g.Lt(g.copySign(One, x), Zero), g.Sub(g.Const(2*halfPi), g.shift(angle, -2*halfPiMiddle)), angle)
	return g.copySign(angle, y)
}
