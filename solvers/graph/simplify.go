package graph

import (
	"fmt"
	"math"
)

// Apply returns op of the operands, simplified. It panics if their number is wrong.
func (g *Graph) Apply(op Op, operands ...Node) Node {
	if len(operands) != op.Arity() || len(operands) == 0 {
		panic(fmt.Sprintf("graph: %v applied to %d operands", op, len(operands)))
	}
	t := term{op: op}
	copy(t.args[:], operands)
	if op == OpPow {
		if n, ok := g.simplifyPow(t.args[0], t.args[1]); ok {
			return n
		}
	}
	a, knownA := g.Value(t.args[0])
	b, knownB := g.Value(t.args[1])
	c, knownC := g.Value(t.args[2])
	if knownA && knownB && knownC {
		return g.Const(op.Eval(a, b, c))
	}
	switch op {
	case OpAnd, OpOr:
		t.args[0], t.args[1] = g.Truth(t.args[0]), g.Truth(t.args[1])
	case OpNot, OpSelect:
		t.args[0] = g.Truth(t.args[0])
	}
	if op.commutes() && g.before(t.args[1], t.args[0]) {
		t.args[0], t.args[1] = t.args[1], t.args[0]
	}
	if n, ok := g.simplifyArithmetic(op, t.args[0], t.args[1]); ok {
		return n
	}
	if n, ok := g.simplifyLogic(op, t.args[0], t.args[1], t.args[2]); ok {
		return n
	}
	return g.intern(t)
}

func (op Op) commutes() bool {
	switch op {
	case OpAdd, OpMul, OpFMA, OpMin, OpMax, OpEq, OpNe, OpAnd, OpOr, OpBitAnd, OpBitOr, OpBitXor, OpBitAdd:
		return true
	}
	return false
}

// before orders the operands of a commuting operation: a constant comes first.
func (g *Graph) before(a, b Node) bool {
	if constantA, constantB := g.Op(a) == OpConst, g.Op(b) == OpConst; constantA != constantB {
		return constantA
	}
	return a < b
}

// is reports whether n is the constant v, telling 0 from -0.
func (g *Graph) is(n Node, v float64) bool {
	value, ok := g.Value(n)
	return ok && math.Float64bits(value) == math.Float64bits(v)
}

// simplifyArithmetic moves signs outward, where terms that differ only in sign
// are shared and sums absorb them.
func (g *Graph) simplifyArithmetic(op Op, a, b Node) (Node, bool) {
	negativeA, negativeB := g.Op(a) == OpNeg, g.Op(b) == OpNeg
	insideA, insideB := g.terms[a].args[0], g.terms[b].args[0]
	product := op == OpMul || op == OpDiv
	switch {
	case op == OpAdd && g.is(a, math.Copysign(0, -1)), op == OpMul && a == One:
		return b, true
	case op == OpSub && b == Zero, op == OpAbs && g.Op(a) == OpAbs, (op == OpMin || op == OpMax) && a == b:
		return a, true
	case op == OpAdd && negativeB:
		return g.Sub(a, insideB), true
	case op == OpAdd && negativeA:
		return g.Sub(b, insideA), true
	case op == OpSub && negativeB:
		return g.Add(a, insideB), true
	case op == OpMul && g.is(a, -1):
		return g.Neg(b), true
	case product && negativeA:
		return g.Neg(g.Apply(op, insideA, b)), true
	case product && negativeB:
		return g.Neg(g.Apply(op, a, insideB)), true
	case op == OpNeg && negativeA:
		return insideA, true
	case op == OpAbs && negativeA:
		return g.Abs(insideA), true
	case op == OpDiv:
		divisor, _ := g.Value(b)
		if fraction, _ := math.Frexp(divisor); math.Abs(fraction) == 0.5 && !math.IsInf(1/divisor, 0) {
			return g.Mul(a, g.Const(1/divisor)), true
		}
	}
	return 0, false
}

func (g *Graph) simplifyLogic(op Op, a, b, c Node) (Node, bool) {
	switch {
	case op == OpTruth && g.Op(a).Logical(),
		op == OpAnd && (a == Zero || a == b),
		op == OpOr && (a == One || a == b),
		op == OpSelect && b == One && c == Zero:
		return a, true
	case op == OpAnd && a == One, op == OpOr && a == Zero, op == OpSelect && (a == One || b == c):
		return b, true
	case op == OpSelect && a == Zero:
		return c, true
	case op == OpNot && g.Op(a) == OpNot:
		return g.Args(a)[0], true
	case op == OpSelect && g.Op(a) == OpNot:
		return g.Select(g.Args(a)[0], c, b), true
	case op == OpSelect && g.Op(b) == OpSelect && g.Args(b)[0] == a:
		return g.Select(a, g.Args(b)[1], c), true
	case op == OpSelect && g.Op(c) == OpSelect && g.Args(c)[0] == a:
		return g.Select(a, b, g.Args(c)[2]), true
	case op == OpSelect && g.Op(a) == OpLt:
		switch [2]Node(g.Args(a)) {
		case [2]Node{b, c}:
			return g.Lesser(b, c), true
		case [2]Node{c, b}:
			return g.Greater(b, c), true
		}
	}
	return 0, false
}

// longestProduct is the greatest power that is multiplied out, at half an ulp a factor.
const longestProduct = 10

func (g *Graph) simplifyPow(base, exponent Node) (Node, bool) {
	power, known := g.Value(exponent)
	switch {
	case known && power == 0.5:
		root := g.Abs(g.Sqrt(base))
		return g.Select(g.Eq(base, g.Const(math.Inf(-1))), g.Const(math.Inf(1)), root), true
	case !known || power != math.Trunc(power) || math.Abs(power) > longestProduct:
		return 0, false
	case power == 0:
		return One, true
	case power < 0:
		return g.Div(One, g.Pow(base, g.Const(-power))), true
	case int(power)%2 == 1:
		return g.Mul(base, g.Pow(base, g.Const(power-1))), true
	}
	half := g.Pow(base, g.Const(power/2))
	return g.Mul(half, half), true
}
