package ode

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
)

// A rate whose terms cancel is left with their rounding errors. A state that holds no
// more than those cannot be resolved at its own size, however short the steps.

// roundingUnit is the unit of rounding, times what a method's stages make of it.
const roundingUnit = 1e-13

// roundingOf bounds the error of each root, if each state is off by its error, and every
// sum is rounded.
func (c *compiler) roundingOf(roots, errors []graph.Node) []graph.Node {
	g := c.g
	nodes := g.Reachable(roots...)
	bounds := make([]graph.Node, g.Len())
	for i, y := range c.y {
		bounds[y.Node] = errors[i]
	}
	for _, n := range nodes {
		op := g.Op(n)
		if c.of(n) == 0 || op == graph.OpVar || op.Logical() {
			continue
		}
		var changes [3]graph.Node
		for k, arg := range g.Args(n) {
			changes[k] = bounds[arg]
		}
		bounds[n] = g.Spread(n, changes)
		if op == graph.OpAdd || op == graph.OpSub {
			bounds[n] = g.FMA(g.Const(roundingUnit), g.Abs(g.Args(n)[0]), bounds[n])
		}
	}
	found := make([]graph.Node, len(roots))
	for k, root := range roots {
		found[k] = bounds[root]
	}
	return found
}

// writeRounding works out, for each state whose rate cancels, the size that rounding alone
// can give it: the rate's error, over the next steps or until the state forgets.
func (c *compiler) writeRounding(rates []graph.Node) routine {
	const cancelled, resolved, beyondItsOwn = 1e-3, 100, 1e-10
	const horizon = 1000 // steps
	g, w := c.g, c.write()
	errors := make([]graph.Node, len(c.y))
	for i, y := range c.y {
		size := g.Abs(y.Node)
		allNoise := g.And(g.Lt(size, c.noise[i].Node), g.Gt(size, g.Const(nothing)))
		errors[i] = g.Select(allNoise, size, g.Scale(roundingUnit, size))
	}
	for i, bound := range c.roundingOf(rates, errors) {
		forgetting := g.Div(graph.One, g.Lesser(g.Scale(horizon, c.nextStep.Node), c.span.Node))
		if c.moving[i].Algebraic {
			forgetting = graph.Zero
		}
		if c.pattern != nil {
			forgetting = g.Add(forgetting, g.Abs(c.slopes[c.pattern.diagonal[i]]))
		}
		// A state that is on the move soon leaves its rounding behind.
		speed := g.Abs(rates[i])
		if !c.moving[i].Algebraic {
			turnover := g.Div(speed, g.Abs(c.y[i].Node))
			forgetting = g.Add(forgetting, g.Select(g.Gt(speed, g.Scale(resolved, bound)), turnover, graph.Zero))
		}
		noise := g.Div(bound, forgetting)
		cancels := g.Le(g.Scale(roundingUnit/cancelled, speed), bound)
		matters := g.And(g.IsFinite(noise), g.Gt(noise, g.Scale(beyondItsOwn, g.Abs(c.y[i].Node))))
		w.put(c.rounding[i], g.Select(g.And(cancels, matters), noise, graph.Zero))
	}
	return w.done()
}

// measureNoise sets the states' lowest floors from the present state.
func (l *lane) measureNoise() {
	p := l.plan
	l.run(p.measure)
	for i, rounding := range p.rounding {
		l.set(p.noise[i], math.Max(l.get(rounding), leastFloor))
	}
}
