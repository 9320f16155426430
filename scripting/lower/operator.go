package lower

import (
	"math"
	"slices"
	"unicode/utf16"

	"github.com/dop251/goja/token"

	"github.com/simkern/simkern/solvers/graph"
)

// binary applies an operator that always evaluates both sides.
func (m *machine) binary(operator token.Token, left, right value) value {
	switch operator {
	case token.MINUS, token.MULTIPLY, token.SLASH, token.REMAINDER, token.EXPONENT:
		return m.arithmetic(operator, m.toNumber(left), m.toNumber(right))
	}
	return m.splitBoth(left, right, func(a, b value) value {
		switch operator {
		case token.PLUS:
			if a.typeOf() == "string" || b.typeOf() == "string" {
				return m.textOf("+", []value{a, b}, func() value { return m.concatenate(m.toText(a), m.toText(b)) })
			}
			return m.arithmetic(operator, m.toNumber(a), m.toNumber(b))
		case token.LESS, token.LESS_OR_EQUAL:
			return boolean(m.exceeds(b, a, operator == token.LESS))
		case token.GREATER, token.GREATER_OR_EQUAL:
			return boolean(m.exceeds(a, b, operator == token.GREATER))
		case token.EQUAL, token.STRICT_EQUAL:
			return boolean(m.equal(a, b, operator == token.STRICT_EQUAL))
		case token.NOT_EQUAL, token.STRICT_NOT_EQUAL:
			return boolean(m.g.Not(m.equal(a, b, operator == token.STRICT_NOT_EQUAL)))
		case token.IN:
			return m.has(b, a, true)
		}
		return m.bitwise(operator, a, b)
	})
}

func (m *machine) concatenate(a, b string) value {
	const longest = 1 << 16
	if len(a)+len(b) > longest {
		m.refuse("text of over %d characters", longest)
	}
	return text(a + b)
}

func (m *machine) arithmetic(operator token.Token, a, b number) number {
	if m.traces {
		return m.traced(m.calculate(operator, a, b), operator.String(), a, b)
	}
	return m.calculate(operator, a, b)
}

func (m *machine) calculate(operator token.Token, a, b number) number {
	g := m.g
	x, wholeA := m.lineOf(a)
	y, wholeB := m.lineOf(b)
	counts := wholeA && wholeB && (a.line != nil || b.line != nil)
	if operator == token.PLUS || operator == token.MINUS { // as in i - window, where the window is Infinity
		if a.line != nil && m.isInfinite(b) {
			a = m.whole(0)
		} else if b.line != nil && m.isInfinite(a) {
			b = m.whole(0)
		}
	}
	switch {
	case operator == token.PLUS && counts:
		return m.withLine(g.Add(a.node, b.node), x.plus(y, 1))
	case operator == token.PLUS:
		return number{node: g.Add(a.node, b.node)}
	case operator == token.MINUS && counts:
		return m.withLine(g.Sub(a.node, b.node), x.minus(y))
	case operator == token.MINUS:
		return number{node: g.Sub(a.node, b.node)}
	case operator == token.MULTIPLY && counts && (a.line == nil || b.line == nil):
		if a.line == nil {
			x, y = y, x
		}
		return m.withLine(g.Mul(a.node, b.node), x.times(y.offset))
	case operator == token.MULTIPLY:
		return number{node: g.Mul(a.node, b.node)}
	case operator == token.SLASH:
		return number{node: g.Div(a.node, b.node)}
	case operator == token.EXPONENT:
		return number{node: g.Pow(a.node, b.node)}
	case counts && b.line == nil && y.offset >= shortestRoll && m.ensure(x) && m.ensure(y.add(-1).minus(x)):
		return a // (k + 1) % n, until it wraps round
	}
	return number{node: g.Rem(a.node, b.node)}
}

func (m *machine) isInfinite(n number) bool {
	x, known := m.g.Value(n.node)
	return known && math.IsInf(x, 0)
}

func (m *machine) negate(n number) number {
	if n.line != nil {
		return m.withLine(m.g.Neg(n.node), n.line.times(-1))
	}
	return number{node: m.g.Neg(n.node), origin: n.origin}
}

// exceeds is a >= b, or a > b if strictly.
func (m *machine) exceeds(a, b value, strictly bool) graph.Node {
	if a.typeOf() == "string" && b.typeOf() == "string" {
		m.export(a) // which refuses varying text
		m.export(b)
		order := slices.Compare(utf16.Encode([]rune(a.(text))), utf16.Encode([]rune(b.(text))))
		return graph.Node(truthOf(order > 0 || order == 0 && !strictly))
	}
	x, y := m.toNumber(a), m.toNumber(b)
	if index, known := m.g.Value(y.node); known && strictly && x.most > 0 && index >= float64(x.most) {
		return graph.Zero
	}
	if holds, decided := m.atLeast(x, y, strictly); decided {
		return graph.Node(truthOf(holds))
	} else if strictly {
		return m.g.Gt(x.node, y.node)
	}
	return m.g.Ge(x.node, y.node)
}

func (m *machine) equalNumbers(a, b number) graph.Node {
	above, decided := m.atLeast(a, b, false)
	if decided && above {
		above, decided = m.atLeast(b, a, false)
	}
	if decided {
		return graph.Node(truthOf(above))
	}
	return m.g.Eq(a.node, b.node)
}

func isPrimitive(v value) bool {
	switch v.(type) {
	case number, boolean, text, nothing:
		return true
	}
	return false
}

func (m *machine) equal(a, b value, strict bool) graph.Node {
	mayBeShared := func(v value) bool {
		list, ok := v.(*array)
		return ok && (list.isRow || list.frozen == changesArgument)
	}
	if _, isCategory := b.(*category); isCategory {
		a, b = b, a
	}
	first, isCategory := a.(*category)
	switch {
	case isNothing(a) || isNothing(b):
		return graph.Node(truthOf(a == b || !strict && isNothing(a) && isNothing(b)))
	case isCategory:
		return m.isCategory(first, b, strict)
	case isVaryingText(a) || isVaryingText(b):
		m.refuse(variesAsText)
	case mayBeShared(a) && mayBeShared(b), (isRecord(a) || isRecord(b)) && a != b && a.typeOf() == b.typeOf():
		m.refuse("a comparison of one array with another")
	case strict && a.typeOf() != b.typeOf():
		return graph.Zero
	case !isPrimitive(a) && !isPrimitive(b), a.typeOf() == "string" && b.typeOf() == "string":
		return graph.Node(truthOf(a == b))
	}
	return m.equalNumbers(m.toNumber(a), m.toNumber(b))
}

// bitwise takes constants, booleans, and the idioms x | 0, x >> n and x >>> n.
func (m *machine) bitwise(operator token.Token, a, b value) value {
	g := m.g
	if operator == token.INSTANCEOF {
		m.refuse("instanceof")
	}
	x, y := m.toNumber(a), m.toNumber(b)
	left, knownLeft := g.Value(x.node)
	right, knownRight := g.Value(y.node)
	logical := g.Op(x.node).Logical() && g.Op(y.node).Logical()
	switch {
	case knownLeft && knownRight:
		return m.constant(operateOnBits(operator, left, right))
	case logical && operator == token.AND:
		return number{node: g.And(x.node, y.node)}
	case logical && operator == token.OR:
		return number{node: g.Or(x.node, y.node)}
	case logical && operator == token.EXCLUSIVE_OR:
		return number{node: g.Ne(x.node, y.node)}
	case y.node == graph.Zero && operator == token.OR:
		return m.toInt32(x)
	case knownRight && operator == token.SHIFT_RIGHT && right >= 0 && right < 32:
		return number{node: g.Floor(g.Div(m.toInt32(x).node, g.Const(math.Ldexp(1, int(right)))))}
	case knownRight && operator == token.UNSIGNED_SHIFT_RIGHT && right >= 0 && right < 32:
		return number{node: g.Floor(g.Div(m.converted(x, "Uint32Array").node, g.Const(math.Ldexp(1, int(right)))))}
	}
	m.refuse("the operator %s on a value that varies", operator)
	return nil
}

func operateOnBits(operator token.Token, left, right float64) float64 {
	a, b := lowBits(left), lowBits(right)
	switch operator {
	case token.AND:
		return float64(a & b)
	case token.OR:
		return float64(a | b)
	case token.EXCLUSIVE_OR:
		return float64(a ^ b)
	case token.SHIFT_LEFT:
		return float64(a << (b & 31))
	case token.SHIFT_RIGHT:
		return float64(a >> (b & 31))
	}
	return float64(uint32(a) >> (b & 31))
}

// lowBits is JavaScript's ToInt32.
func lowBits(x float64) int32 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return int32(int64(math.Mod(x, 1<<32)))
}

func (m *machine) toInt32(n number) number {
	g := m.g
	m.branch(g.Ge(g.Abs(n.node), g.Const(1<<31)), func() { m.throw("a bit operation beyond 32 bits") }, nil)
	return m.truncated(n)
}

func (m *machine) unary(operator token.Token, v value) value {
	switch operator {
	case token.NOT:
		return boolean(m.g.Not(m.truth(v)))
	case token.MINUS:
		return m.negate(m.toNumber(v))
	case token.PLUS:
		return m.toNumber(v)
	case token.BITWISE_NOT:
		return m.arithmetic(token.MINUS, m.whole(-1), m.toNumber(m.binary(token.OR, v, m.whole(0))))
	case token.TYPEOF:
		return m.split(v, func(v value) value { return text(v.typeOf()) })
	case token.VOID:
		return undefined
	}
	m.refuse("the operator %s", operator)
	return nil
}
