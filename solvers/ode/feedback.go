package ode

import "github.com/simkern/simkern/solvers/graph"

// Only a feedback that is faster than a step can grow unseen in it. The pivots of the step's
// matrix show that cheaply, in all lanes at once, and so tell which runs need a closer look (pace.go).

// How suspect a step is. Positive feedback is seldom outrun without growth, which can come quickly, so it is always looked at.
const (
	negativeFeedback = 1
	positiveFeedback = 2
)

// suspicion takes the conditions that a step outruns each kind of feedback.
func (c *compiler) suspicion(positive, negative graph.Node) graph.Node {
	return c.g.Select(positive, c.g.Const(positiveFeedback), negative)
}

// outrunsPositiveFeedback is the condition that something may grow by e in the step: a pivot of 1/h − J is negative.
func (c *compiler) outrunsPositiveFeedback(step interval) graph.Node {
	step.length = c.g.Scale(1/c.method.gamma, step.length)
	_, entries := c.linearSystem(step)
	return c.isAnyNegative(step, factorInOrder(c.g, c.pattern, entries, false).pivots())
}

// isAnyNegative passes over the pivots of states that are at zero, or whose growth is known.
func (c *compiler) isAnyNegative(step interval, pivots []graph.Node) graph.Node {
	g := c.g
	var shortfalls []graph.Node
	for i, pivot := range pivots {
		if i >= len(c.y) { // a hub
			shortfalls = append(shortfalls, g.Neg(pivot))
		} else if !c.moving[i].Algebraic && !c.growsSteadily[i] {
			shortfalls = append(shortfalls, g.Lesser(g.Neg(pivot), g.Abs(step.y[i])))
		}
	}
	return g.Gt(reduce(shortfalls, g.Greater), graph.Zero)
}

// outrunsNegativeFeedback is the condition that some pivot would be less without it.
func (c *compiler) outrunsNegativeFeedback(entries []graph.Node, factors *orderedLU) graph.Node {
	const openShare = 0.85 // which an oscillation passes at three steps in a period, or fewer if its loop is long
	g := c.g
	var excesses []graph.Node
	for i, open := range factorInOrder(g, c.pattern, entries, true).rows {
		switch closed := factors.rows[i].pivot; {
		case open.pivot == closed:
		case i < len(c.y) && c.moving[i].Algebraic: // whose sign tells nothing
			return graph.One
		default:
			excesses = append(excesses, g.FMA(g.Const(openShare), closed, g.Neg(open.pivot)))
		}
	}
	return g.Gt(reduce(excesses, g.Greater), graph.Zero)
}

func (c *compiler) findTippable() {
	c.mayTip = make([]bool, len(c.y))
	for i := range c.y {
		c.mayTip[i] = c.pattern.isInLoop(i) || c.of(c.slopes[c.pattern.diagonal[i]])&onState != 0
	}
}

// withRounding adds rounding errors to the drift of a paced run, where they may be all that is left to grow.
// Each state has its own part of them, so that they upset any balance.
func (c *compiler) withRounding(drift []graph.Node, step interval) []graph.Node {
	g := c.g
	for i, y := range step.y {
		if c.mayTip[i] {
			drift[i] = g.FMA(c.roundingShare.Node, g.Scale(ownPart(i), y), drift[i])
		}
	}
	return drift
}

func (c *compiler) writePacing(pivoting bool) {
	g, w := c.g, c.write()
	if !c.linear && !pivoting {
		next := interval{from: c.t.Node, length: g.Sub(c.t.Node, c.before.Node), y: valuesOf(c.y)}
		w.put(c.suspectNow, c.suspicion(c.outrunsPositiveFeedback(next), graph.Zero))
		c.suspect = w.done()
	}

	w = c.write()
	state := func(i int) graph.Node { return g.Select(c.x.Node, c.y[i].Node, c.yBefore[i].Node) }
	slopes := c.atEach(g.Select(c.x.Node, c.t.Node, c.before.Node), state, c.slopes)
	for i, initial := range c.initialsOfMoving() {
		// Nothing grows from nothing, or from a perfect rest.
		isStirred := g.And(g.Truth(state(i)), g.Ne(state(i), initial.Node))
		for e := c.pattern.starts[i]; e < c.pattern.starts[i+1]; e++ {
			slopes[e] = g.Select(isStirred, slopes[e], graph.Zero)
		}
	}
	c.jacobian = w.keep(slopes)
	c.findJacobian = w.done()
}
