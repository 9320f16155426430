package graph

import "math"

// Add returns a + b.
func (g *Graph) Add(a, b Node) Node { return g.Apply(OpAdd, a, b) }

// Sub returns a - b.
func (g *Graph) Sub(a, b Node) Node { return g.Apply(OpSub, a, b) }

// Mul returns a * b.
func (g *Graph) Mul(a, b Node) Node { return g.Apply(OpMul, a, b) }

// Div returns a / b.
func (g *Graph) Div(a, b Node) Node { return g.Apply(OpDiv, a, b) }

// FMA returns a*b + c, rounded once.
func (g *Graph) FMA(a, b, c Node) Node { return g.Apply(OpFMA, a, b, c) }

// Neg returns -a.
func (g *Graph) Neg(a Node) Node { return g.Apply(OpNeg, a) }

// Abs returns |a|.
func (g *Graph) Abs(a Node) Node { return g.Apply(OpAbs, a) }

// Sqrt returns the square root of a.
func (g *Graph) Sqrt(a Node) Node { return g.Apply(OpSqrt, a) }

// Floor returns a rounded down.
func (g *Graph) Floor(a Node) Node { return g.Apply(OpFloor, a) }

// Ceil returns a rounded up.
func (g *Graph) Ceil(a Node) Node { return g.Apply(OpCeil, a) }

// Trunc returns a rounded toward zero.
func (g *Graph) Trunc(a Node) Node { return g.Apply(OpTrunc, a) }

// Min returns the smaller of a and b, or NaN if either is NaN.
func (g *Graph) Min(a, b Node) Node { return g.Apply(OpMin, a, b) }

// Max returns the larger of a and b, or NaN if either is NaN.
func (g *Graph) Max(a, b Node) Node { return g.Apply(OpMax, a, b) }

// Lesser returns a if a < b, else b. It is cheaper than Min, but drops a NaN in a.
func (g *Graph) Lesser(a, b Node) Node { return g.Apply(OpLesser, a, b) }

// Greater returns a if a > b, else b. It is cheaper than Max, but drops a NaN in a.
func (g *Graph) Greater(a, b Node) Node { return g.Apply(OpGreater, a, b) }

// Rem returns the exact remainder of a / b, with the sign of a.
func (g *Graph) Rem(a, b Node) Node { return g.Apply(OpRem, a, b) }

// Pow returns a to the power b, as JavaScript defines it. A small whole constant
// power is multiplied out.
func (g *Graph) Pow(a, b Node) Node { return g.Apply(OpPow, a, b) }

// Exp returns e to the power a.
func (g *Graph) Exp(a Node) Node { return g.Apply(OpExp, a) }

// Log returns the natural logarithm of a.
func (g *Graph) Log(a Node) Node { return g.Apply(OpLog, a) }

// Sin returns the sine of a.
func (g *Graph) Sin(a Node) Node { return g.Apply(OpSin, a) }

// Cos returns the cosine of a.
func (g *Graph) Cos(a Node) Node { return g.Apply(OpCos, a) }

// Lt returns a < b.
func (g *Graph) Lt(a, b Node) Node { return g.Apply(OpLt, a, b) }

// Le returns a <= b.
func (g *Graph) Le(a, b Node) Node { return g.Apply(OpLe, a, b) }

// Eq returns a == b.
func (g *Graph) Eq(a, b Node) Node { return g.Apply(OpEq, a, b) }

// Ne returns a != b, which holds if either is NaN.
func (g *Graph) Ne(a, b Node) Node { return g.Apply(OpNe, a, b) }

// Truth returns 0 if a is 0 or NaN, else 1.
func (g *Graph) Truth(a Node) Node { return g.Apply(OpTruth, a) }

// And returns 1 if both conditions hold, else 0.
func (g *Graph) And(a, b Node) Node { return g.Apply(OpAnd, a, b) }

// Or returns 1 if either condition holds, else 0.
func (g *Graph) Or(a, b Node) Node { return g.Apply(OpOr, a, b) }

// Not returns 0 if the condition holds, else 1.
func (g *Graph) Not(a Node) Node { return g.Apply(OpNot, a) }

// Select returns a if the condition holds, else b. The other may be NaN or infinite.
func (g *Graph) Select(condition, a, b Node) Node { return g.Apply(OpSelect, condition, a, b) }

// Gt returns a > b.
func (g *Graph) Gt(a, b Node) Node { return g.Lt(b, a) }

// Ge returns a >= b.
func (g *Graph) Ge(a, b Node) Node { return g.Le(b, a) }

// IsNaN returns 1 if a is NaN, else 0.
func (g *Graph) IsNaN(a Node) Node { return g.Ne(a, a) }

// IsFinite returns 0 if a is NaN or infinite, else 1.
func (g *Graph) IsFinite(a Node) Node { return g.Lt(g.Abs(a), g.Const(math.Inf(1))) }

// Scale returns factor * a.
func (g *Graph) Scale(factor float64, a Node) Node { return g.Mul(g.Const(factor), a) }

// Sum adds the terms from left to right, leaving out any that is Zero.
func (g *Graph) Sum(terms ...Node) Node {
	sum := Zero
	for _, n := range terms {
		if sum == Zero {
			sum = n
		} else if n != Zero {
			sum = g.Add(sum, n)
		}
	}
	return sum
}
