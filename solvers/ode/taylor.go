package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A system that is not stiff is stepped by the Taylor series of its solution (Jorba and Zou,
// Experimental Mathematics 14, 99, 2005). The last term says how long the step may be, before
// it is taken. The series knows nothing of what lies beyond its reach, so the rates are
// then worked out at the end, and their gap from the series' slope is the step's error.
//
// The series is the quick way, and not the sure one: a run that fails in any way, or turns out
// to be stiff, is made again by Rodas5P.

const (
	// driftOrder is that of the series that carries the drift. At this order a step that is long
	// overstates both a decay and an oscillation. An odd one could wipe the drift out.
	driftOrder = 6
	// firstSeriesStep is the share of the span that the first step may take.
	firstSeriesStep = 1.0 / 32
)

// expansion holds the terms of the states and of their drifts, by order from 0, for a trial step.
type expansion struct{ y, drift [][]graph.Node }

func (c *compiler) expand(trial interval) expansion {
	g, e := c.g, expansion{[][]graph.Node{trial.y}, [][]graph.Node{trial.drift}}
	changes := map[graph.Node]graph.Node{}
	for i, y := range c.y {
		changes[y.Node] = c.drift[i].Node
	}
	driftRates := g.Tangents(c.rates, changes)
	series := g.Taylor(func(n graph.Node, order int) graph.Node {
		_, index, _ := g.Variable(n)
		if i := c.movingIndex(slot{index: index}); i >= 0 {
			return e.y[order][i]
		}
		if i := index - c.drift[0].index; i >= 0 && i < len(c.drift) {
			return e.drift[order][i]
		}
		own := []graph.Node{n}
		if n == c.t.Node {
			own = []graph.Node{trial.from, trial.length}
		}
		if order < len(own) {
			return own[order]
		}
		return graph.Zero
	})
	integrate := func(rates []graph.Node, order int) []graph.Node {
		// The second factor takes in a sign, which would cost each term an operation.
		factor, opposite := g.Scale(1/float64(order+1), trial.length), g.Scale(-1/float64(order+1), trial.length)
		terms := make([]graph.Node, len(rates))
		for i, rate := range rates {
			if term := series.Coefficient(rate, order); g.Op(term) == graph.OpNeg {
				terms[i] = g.Mul(opposite, g.Neg(term))
			} else if term != graph.Zero {
				terms[i] = g.Mul(factor, term)
			}
		}
		return terms
	}
	for order := range c.order {
		e.y = append(e.y, integrate(c.rates, order))
		if order < driftOrder {
			e.drift = append(e.drift, integrate(driftRates, order))
		}
	}
	return e
}

// writeSeriesStep is writeStep for a series.
func (c *compiler) writeSeriesStep() routine {
	g, w := c.g, &writer{planBuilder: &c.planBuilder, fuse: true}
	trial := c.beginStep(w)
	e := c.expand(trial)
	for order, terms := range e.y[1:] {
		w.putAll(c.k[order], terms)
	}
	sizes, falling := make([]graph.Node, len(c.y)), make([]graph.Node, len(c.y))
	for i, y := range trial.y {
		// The product of a tiny state and its slope would underflow.
		sign := g.Apply(graph.OpBitAnd, y, g.Const(math.Copysign(0, -1)))
		sizes[i], falling[i] = g.Abs(y), g.Lt(g.Apply(graph.OpBitXor, sign, e.y[1][i]), graph.Zero)
	}
	allowances := c.writeAllowances(w, trial, sizes, falling)

	step := trial
	share := c.reachableShare(e, allowances)
	step.to = g.Select(g.Lt(share, g.Const(1/stretch)), g.FMA(share, trial.length, trial.from), trial.to)
	step.length = g.Sub(step.to, step.from)
	share = g.Select(trial.length, g.Div(step.length, trial.length), graph.Zero)
	w.put(c.t, step.to)
	w.put(c.share, share)

	ends, rises := make([]graph.Node, len(c.y)), [2][]graph.Node{}
	carried := make([]graph.Node, len(c.y))
	for i := range c.y {
		var slope graph.Node
		ends[i], slope = sumWithSlope(g, e.y, i, share)
		carried[i], _ = sumWithSlope(g, e.drift, i, share)
		rises[0], rises[1] = append(rises[0], g.Mul(share, e.y[1][i])), append(rises[1], g.Mul(share, slope))
	}
	errors, ratios := make([]stepError, len(c.y)), make([]graph.Node, len(c.y))
	for i, rate := range c.at(step.to, ends, c.rates) {
		// A smooth solution's next term would close the gap, and so is added to the series.
		next := g.Scale(1/float64(c.order+1), g.Sub(g.Mul(step.length, rate), rises[1][i]))
		w.put(c.k[c.order][i], next)
		ends[i], errors[i].atEnd = g.Add(ends[i], next), next
		ratios[i] = g.Mul(g.Abs(next), g.RoughInverse(allowances[i].tolerance))
	}
	w.putAll(c.y, ends)

	hazard := c.hazardRatio(step, ends, errors, rises, graph.Zero)
	ratio := c.withNaN(g.Greater(hazard, g.Scale(0.5, reduce(ratios, g.Greater))), step, ends)
	lost := c.writeDrift(w, carried, errors, allowances)
	c.writeFadings(w, step)
	c.writeControl(w, step, ratio, hazard, lost, graph.Zero)
	return w.done()
}

// reachableShare returns the share of the trial step at which the last terms are small enough.
func (c *compiler) reachableShare(e expansion, allowances []allowance) graph.Node {
	const (
		// Where nothing moves by a hundredth of itself, errors are judged against the movement, which may be about to grow.
		perMovement, leastAim = 100, 1e-7
		// The drift's last term may be a tenth of its first. Up to there, its series hardly feeds an oscillation.
		lastDriftLog2 = -3.3
		// A trial that is too long by more than this may have overflowed, and is left to be rejected.
		leastLog2 = -20
	)
	g := c.g
	var firsts, lasts, firstDrifts, lastDrifts []graph.Node
	for i, a := range allowances {
		weight := g.RoughInverse(a.aim)
		firsts = append(firsts, g.Mul(g.Abs(e.y[1][i]), weight))
		lasts = append(lasts, g.Mul(g.Abs(e.y[c.order][i]), weight))
		weight = g.RoughInverse(a.tolerance)
		firstDrifts = append(firstDrifts, g.Mul(g.Abs(e.drift[0][i]), weight))
		lastDrifts = append(lastDrifts, g.Mul(g.Abs(e.drift[driftOrder][i]), weight))
	}
	largest := func(terms []graph.Node) graph.Node { return reduce(terms, g.Greater) }
	aim := g.Lesser(g.FMA(g.Scale(perMovement, c.relTol.Node), largest(firsts), g.Const(leastAim)), graph.One)
	accurate := g.Scale(1/float64(c.order), g.Sub(g.RoughLog2(aim), g.RoughLog2(largest(lasts))))
	driftAim := g.Add(g.RoughLog2(g.Greater(largest(firstDrifts), graph.One)), g.Const(lastDriftLog2))
	stable := g.Scale(1/float64(driftOrder), g.Sub(driftAim, g.RoughLog2(largest(lastDrifts))))
	return g.RoughExp2(g.Greater(g.Lesser(g.Lesser(accurate, stable), graph.Zero), g.Const(leastLog2)))
}

// sumWithSlope returns a state's series and its derivative, at a share of the trial step.
func sumWithSlope(g *graph.Graph, terms [][]graph.Node, state int, share graph.Node) (sum, slope graph.Node) {
	raise := func(higher, term graph.Node) graph.Node {
		if higher == graph.Zero {
			return term
		}
		return g.FMA(higher, share, term)
	}
	for _, term := range slices.Backward(terms) {
		sum, slope = raise(sum, term[state]), raise(slope, sum)
	}
	return sum, slope
}

// seriesChange returns how far a state has moved at the share x of the last step.
func (c *compiler) seriesChange(x graph.Node) func(state int) graph.Node {
	g := c.g
	share, power := g.Mul(x, c.share.Node), g.Mul(x, g.Pow(x, g.Const(float64(c.order/2))))
	power = g.Mul(power, g.Pow(x, g.Const(float64(c.order-c.order/2))))
	return func(i int) graph.Node {
		terms := make([]graph.Node, c.order)
		for order := range terms {
			terms[order] = c.k[order][i].Node
		}
		return g.FMA(share, horner(g, share, terms...), g.Mul(power, c.k[c.order][i].Node))
	}
}
