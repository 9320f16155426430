package graph

import "slices"

// Taylor works out the Taylor coefficients of expressions from those of their variables
// (Griewank and Walther, Evaluating Derivatives, chapter 13). Steps, such as Floor and
// comparisons, keep the value that they have at the start, and so does a power of 0.
type Taylor struct {
	g        *Graph
	variable func(n Node, order int) Node
	known    map[Node][]Node
	rates    map[Node]Node
}

// rateBank holds stand-ins: Var(rateBank, n) is the derivative of the node n.
const rateBank = -1 << 20

// Taylor returns an expansion that asks variable for the coefficients of each input. It asks
// for no higher order than it was itself asked for.
func (g *Graph) Taylor(variable func(n Node, order int) Node) *Taylor {
	return &Taylor{g, variable, map[Node][]Node{}, map[Node]Node{}}
}

// Coefficient returns that of n, which is Zero if it is known to vanish.
func (t *Taylor) Coefficient(n Node, order int) Node {
	for len(t.known[n]) <= order {
		next := t.find(n, len(t.known[n]))
		t.known[n] = append(t.known[n], next)
	}
	return t.known[n][order]
}

func (t *Taylor) find(n Node, k int) Node {
	g := t.g
	op, args := g.Op(n), slices.Clone(g.Args(n))
	of := func(operand int) Node { return t.Coefficient(args[operand], k) }
	switch {
	case op == OpVar:
		if bank, index, _ := g.Variable(n); bank == rateBank {
			return g.times(g.Const(float64(k+1)), t.Coefficient(Node(index), k+1))
		}
		return t.variable(n, k)
	case op == OpConst && k == 0:
		return n
	case op == OpConst:
		return Zero
	case op == OpAdd:
		return g.Sum(of(0), of(1))
	case op == OpSub:
		return g.minus(of(0), of(1))
	case op == OpNeg:
		return g.minus(Zero, of(0))
	case op == OpDiv:
		return t.quotient(n, args[0], args[1], k)
	case k == 0:
		for i := range args {
			args[i] = of(i)
		}
		return g.Apply(op, args...)
	case op == OpMul:
		return t.product(args[0], args[1], k)
	case op == OpFMA:
		return g.Sum(t.product(args[0], args[1], k), of(2))
	case op == OpSelect:
		return g.Select(t.Coefficient(args[0], 0), of(1), of(2))
	}
	return g.times(g.Const(1/float64(k)), t.Coefficient(t.rateOf(n), k-1))
}

// product adds the newest coefficients last, as they are the ones that the sum waits for.
func (t *Taylor) product(a, b Node, k int) Node {
	g, sum := t.g, Zero
	term := func(j int) Node { return g.times(t.Coefficient(a, j), t.Coefficient(b, k-j)) }
	for j := (k+1)/2 - 1; j >= 0; j-- {
		sum = g.Sum(sum, term(j))
		if a != b {
			sum = g.Sum(sum, term(k-j))
		}
	}
	if a == b {
		sum = g.times(g.Const(2), sum)
	}
	if k%2 == 0 {
		sum = g.Sum(sum, term(k/2))
	}
	return sum
}

// quotient solves n·b = a for the newest coefficient of n.
func (t *Taylor) quotient(n, a, b Node, k int) Node {
	g, earlier := t.g, Zero
	for j := 1; j <= k; j++ {
		earlier = g.Sum(earlier, g.times(t.Coefficient(b, j), t.Coefficient(n, k-j)))
	}
	rest, inverse := g.minus(t.Coefficient(a, k), earlier), g.Div(One, t.Coefficient(b, 0))
	if k == 0 {
		return g.Mul(rest, inverse) // even of Zero, as 0/0 must stay NaN
	}
	return g.times(rest, inverse)
}

// rateOf returns the derivative of n, in terms of those of its operands.
func (t *Taylor) rateOf(n Node) Node {
	if rate, found := t.rates[n]; found {
		return rate
	}
	var changes [3]Node
	for i, arg := range slices.Clone(t.g.Args(n)) {
		if t.Coefficient(arg, 1) != Zero {
			changes[i] = t.g.Var(rateBank, int(arg))
		}
	}
	t.rates[n] = t.g.change(n, changes)
	return t.rates[n]
}

// Tangents returns the changes in the roots, to first order, given those in some variables.
func (g *Graph) Tangents(roots []Node, changes map[Node]Node) []Node {
	return g.Rewrite(g, roots, func(n Node, operands []Node) (Node, bool) {
		if len(operands) == 0 {
			return changes[n], true
		}
		var padded [3]Node
		copy(padded[:], operands)
		return g.change(n, padded), true
	})
}

// change is chain in the forms whose series cost least: they use n itself, and divide once.
func (g *Graph) change(n Node, changes [3]Node) Node {
	t, da, db := g.terms[n], changes[0], changes[1]
	a, b := t.args[0], t.args[1]
	switch {
	case changes == [3]Node{}:
		return Zero
	case t.op == OpDiv:
		return g.Div(g.minus(da, g.times(n, db)), b)
	case t.op == OpLog:
		return g.Div(da, a)
	case t.op == OpSqrt:
		b = g.Const(0.5)
	case t.op != OpPow:
		return g.chain(n, da, db, changes[2])
	}
	base := g.Select(a, a, One)
	relative := g.times(g.Log(base), db)
	if da != Zero {
		relative = g.Sum(relative, g.Mul(b, g.Div(da, base)))
	}
	return g.Mul(n, relative)
}
