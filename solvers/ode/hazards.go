package ode

import "github.com/simkern/simkern/solvers/graph"

// A rate such as −y/(K+y) with a small K is nearly constant on both sides of its pole.
// A long step can pass from one to the other with no sign of error, although the true
// solution comes to rest before it. So a step may not change the sign of a divisor.

// divisorsOf returns the divisors that states could take through zero. Those with an
// elementary function are left out: as in x/(1−exp(−x)), their zeros are seldom poles.
func (c *compiler) divisorsOf(rates []graph.Node) (divisors []graph.Node) {
	g, nodes := c.g, c.g.Reachable(rates...)
	unsigned := make([]bool, g.Len())
	for _, n := range nodes {
		op, args := g.Op(n), g.Args(n)
		if c.of(n)&onState == 0 {
			unsigned[n] = true
			continue
		}
		unsigned[n] = op == graph.OpMul && args[0] == args[1] || op == graph.OpAbs || op == graph.OpSqrt ||
			(op == graph.OpAdd || op == graph.OpMul || op == graph.OpDiv) && unsigned[args[0]] && unsigned[args[1]]
	}
	seen := map[graph.Node]bool{}
	var split func(n graph.Node)
	split = func(n graph.Node) {
		if seen[n] || c.of(n)&onState == 0 {
			return
		}
		seen[n] = true
		switch op := g.Op(n); {
		case op == graph.OpMul:
			split(g.Args(n)[1])
			fallthrough
		case op == graph.OpDiv, op == graph.OpPow, op == graph.OpNeg:
			split(g.Args(n)[0])
		case !c.isElementary(n) && !unsigned[n]:
			divisors = append(divisors, n)
		}
	}
	for _, n := range nodes {
		if g.Op(n) == graph.OpDiv {
			split(g.Args(n)[1])
		}
	}
	return divisors
}

// poleBlur is the share of a tolerance within which a divisor's sign is noise.
const poleBlur = 1e-9

// passesPole is the condition that a divisor that was clear of zero has changed sign, or is no longer
// known to a tenth. A state that a pole holds off by less than its tolerance would else wander into it.
func (c *compiler) passesPole(step interval, ends []graph.Node, errors []stepError) graph.Node {
	g := c.g
	before, after := c.at(step.from, step.y, c.divisors), c.at(step.to, ends, c.divisors)
	other := c.atEach(step.to, func(i int) graph.Node { return g.Sub(ends[i], errors[i].atEnd) }, c.divisors)
	blurs := c.at(step.from, step.y, c.divisorBlurs)
	passes := graph.Zero
	for i := range before {
		size, doubt := g.Abs(before[i]), g.Scale(1/graveShare, g.Abs(g.Sub(after[i], other[i])))
		flips := g.Lt(g.Mul(before[i], after[i]), g.Mul(size, doubt))
		passes = g.Greater(g.Select(flips, g.Sub(size, blurs[i]), graph.Zero), passes)
	}
	return g.Gt(passes, graph.Zero)
}

// An implicit step damps whatever changes much faster than itself, even growth. Its error
// shows that, unless the state is below its floor. So there a step may not be longer than
// about two doublings, which a small pivot reveals, also where states grow only together.

// findSteadyGrowth sets apart the states that are in no cycle and have a fixed slope of
// their own, as one test then serves them all.
func (c *compiler) findSteadyGrowth() {
	c.growsSteadily = make([]bool, len(c.y))
	for i := range c.y {
		slope := c.slopes[c.pattern.diagonal[i]]
		c.growsSteadily[i] = !c.moving[i].Algebraic && !c.pattern.cyclic[i] && c.of(slope) == 0
		if c.growsSteadily[i] {
			c.steadyGrowth = c.g.Greater(slope, c.steadyGrowth)
		}
	}
	c.steadyGrowth = c.hoist(c.steadyGrowth)[0]
}

// outrunsGrowth is the condition that the step is too long for a state below its floor.
func (c *compiler) outrunsGrowth(f factored, allowances []allowance) graph.Node {
	const unresolved = 100 // floors
	g := c.g
	half := g.Scale(0.5, f.shift)
	// Each of these is above zero where its condition holds, which takes fewer operations than logic.
	var hidden, outruns []graph.Node
	for i, a := range allowances {
		if c.moving[i].Algebraic || c.growsSteadily[i] {
			continue
		}
		depth := g.Lesser(g.FMA(g.Const(unresolved), a.floor, g.Neg(a.size)), a.size)
		hidden, outruns = append(hidden, depth), append(outruns, g.Lesser(g.Sub(half, f.pivots[i]), depth))
	}
	for _, hub := range f.pivots[len(c.y):] {
		outruns = append(outruns, g.Lesser(g.Neg(hub), reduce(hidden, g.Greater)))
	}
	return g.Or(g.Gt(c.steadyGrowth, half), g.Gt(reduce(outruns, g.Greater), graph.Zero))
}
