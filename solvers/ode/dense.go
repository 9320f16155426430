package ode

import "github.com/simkern/simkern/solvers/graph"

// at returns the roots at another time and state.
func (c *compiler) at(t graph.Node, y, roots []graph.Node) []graph.Node {
	return c.atEach(t, func(i int) graph.Node { return y[i] }, roots)
}

func (c *compiler) atEach(t graph.Node, state func(int) graph.Node, roots []graph.Node) []graph.Node {
	return c.g.Copy(c.g, roots, func(bank, index int) graph.Node {
		if index == c.t.index {
			return t
		}
		if i := c.movingIndex(slot{index: index}); i >= 0 {
			return state(i)
		}
		return c.g.Var(bank, index)
	})
}

// within returns the roots at the share x of the last step.
func (c *compiler) within(x graph.Node, roots []graph.Node) []graph.Node {
	if x == graph.Zero {
		return c.at(c.before.Node, valuesOf(c.yBefore), roots)
	}
	return c.atEach(c.timeAt(x), c.interpolant(x), roots)
}

// timeAt is the time at the share x of the last step.
func (c *compiler) timeAt(x graph.Node) graph.Node {
	g := c.g
	return g.Select(g.Eq(x, graph.One), c.t.Node, g.FMA(x, g.Sub(c.t.Node, c.before.Node), c.before.Node))
}

// writeRewind moves the present back to the share reach of the step.
func (c *compiler) writeRewind() {
	w := c.write()
	present := append([]slot{c.t}, c.y...)
	w.putAll(present, c.within(c.reach.Node, valuesOf(present)))
	drift := c.driftAt(c.reach.Node)
	for i, s := range c.drift {
		w.put(s, drift(i))
	}
	c.rewind = w.done()
}

// interpolant is the method's dense output. At 1 it is the present state itself, even
// if an event has changed that.
func (c *compiler) interpolant(x graph.Node) func(state int) graph.Node {
	g, change := c.g, c.stagesChange
	if c.order > 0 {
		change = c.seriesChange
	}
	changeOf := change(x)
	return func(i int) graph.Node {
		return g.Select(g.Eq(x, graph.One), c.y[i].Node, g.Add(c.yBefore[i].Node, changeOf(i)))
	}
}

// stagesChange returns how far a state has moved at the share x of the last step.
func (c *compiler) stagesChange(x graph.Node) func(state int) graph.Node {
	g := c.g
	weights := make([]graph.Node, len(c.k))
	for stage, p := range c.method.dense {
		weights[stage] = g.Mul(x, horner(g, x, g.Const(p[0]), g.Const(p[1]), g.Const(p[2]), g.Const(p[3])))
	}
	return func(i int) graph.Node {
		change := g.Mul(weights[0], c.k[0][i].Node)
		for stage := 1; stage < len(weights); stage++ {
			change = g.FMA(weights[stage], c.k[stage][i].Node, change)
		}
		return change
	}
}

// horner takes a polynomial's coefficients from the constant upward.
func horner(g *graph.Graph, x graph.Node, coefficients ...graph.Node) graph.Node {
	if len(coefficients) == 1 {
		return coefficients[0]
	}
	return g.FMA(horner(g, x, coefficients[1:]...), x, coefficients[0])
}

// quarters is the number of even parts into which a step is cut to look at it.
const quarters = 4

type samples [quarters + 1]graph.Node

// sample returns each root at the quarters of the last step, up to the share reach.
func (c *compiler) sample(reach graph.Node, roots []graph.Node) []samples {
	sampled := make([]samples, len(roots))
	for q := range quarters + 1 {
		x := graph.Zero
		if q > 0 {
			x = c.g.Scale(float64(q)/quarters, reach)
		}
		for i, value := range c.within(x, roots) {
			sampled[i][q] = value
		}
	}
	return sampled
}

// summit returns where, from 0 to 1, the quartic through the samples is highest. It
// climbs from the highest sample by Newton's method, in steps of half a quarter at most.
func summit(g *graph.Graph, values samples) graph.Node {
	const climbs = 4
	s, highest := graph.Zero, values[0]
	for q := 1; q <= quarters; q++ {
		s = g.Select(g.Gt(values[q], highest), g.Const(float64(q)), s)
		highest = g.Greater(values[q], highest)
	}
	for order := 1; order <= quarters; order++ {
		for q := quarters; q >= order; q-- {
			values[q] = g.Sub(values[q], values[q-1])
		}
	}
	differences := [][]graph.Node{values[1:2], values[2:3], values[3:4], values[4:5]}
	mix := func(weights ...float64) graph.Node { return combine(g, graph.Zero, weights, differences, 0) }
	slope := []graph.Node{mix(1, -1.0/2, 1.0/3, -1.0/4), mix(0, 1, -1, 11.0/12), mix(0, 0, 1.0/2, -3.0/4), mix(0, 0, 0, 1.0/6)}
	bend := []graph.Node{g.Scale(-1, slope[1]), g.Scale(-2, slope[2]), g.Scale(-3, slope[3])}
	for range climbs {
		rise := horner(g, s, slope...)
		move := g.Div(rise, g.Greater(horner(g, s, bend...), g.Scale(2, g.Abs(rise))))
		s = g.Select(rise, g.Lesser(g.Greater(g.Add(s, move), graph.Zero), g.Const(quarters)), s)
	}
	return g.Scale(1.0/quarters, s)
}

// writePeaks raises each peak to the highest value that its quantity takes in an
// accepted step. The quartic only says where to look, so a peak is never overstated.
func (c *compiler) writePeaks(quantities []graph.Node) routine {
	const justBefore = 1 - 1e-7 // a cut step ends just past a jump, and the next begins there
	g, w := c.g, c.write()
	reach := g.Select(c.cut.Node, g.Scale(justBefore, c.reach.Node), graph.One)
	for i, values := range c.sample(reach, quantities) {
		highest := c.peaks[i].Node
		for _, value := range values {
			highest = g.Greater(value, highest)
		}
		if values[0] != values[quarters] {
			x := g.Mul(summit(g, values), reach)
			top := c.estimatesOf(c.timeAt(x), x, quantities[i:i+1])[0]
			highest = g.Greater(top.value, highest)
			raised := g.And(c.accepted.Node, g.Gt(highest, c.peaks[i].Node))
			w.put(c.peakErrors[i], g.Select(raised, top.error, c.peakErrors[i].Node))
		}
		w.put(c.peaks[i], g.Select(c.accepted.Node, highest, c.peaks[i].Node))
	}
	return w.done()
}
