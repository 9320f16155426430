package ode

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// Step control.
const (
	firstStep    = 1e-5 // of the span
	safety       = 0.9
	mostGrowth   = 8
	leastGrowth  = 0.2
	stretch      = 1.05    // a step grows this much rather than end just short of a stop
	finestStep   = 0x1p-50 // of the time
	shortestStep = 1e-40   // of the span
	// A jump in a rate may need a step finer than time can be told. Steps near that
	// limit are held only to coarseRelTol.
	nearlyFinest = 0x1p-45
	coarseRelTol = 1e-3
	// unwarnedSteps is the least number of steps where the states give no warning of a change: where time
	// itself drives something, and in the explicit method, which cannot see a rest turn unstable.
	unwarnedSteps = 32
)

// interval is a step in the making.
type interval struct {
	from, to, length graph.Node
	y, drift         []graph.Node
}

// beginStep moves on if the last try was accepted, and returns the step to try next.
func (c *compiler) beginStep(w *writer) interval {
	g := c.g
	from := g.Select(c.accepted.Node, c.t.Node, c.before.Node)
	lands := g.Ge(g.FMA(g.Const(stretch), c.nextStep.Node, from), c.stop.Node)
	to := g.Select(lands, c.stop.Node, g.Add(from, c.nextStep.Node))
	latest, earlier := slices.Concat(c.y, c.drift), slices.Concat(c.yBefore, c.driftBefore)
	starts := make([]graph.Node, len(latest))
	for i := range starts {
		starts[i] = g.Select(c.accepted.Node, latest[i].Node, earlier[i].Node)
	}
	if !c.method.explicit() {
		w.put(c.lastStep, g.Select(c.accepted.Node, g.Sub(c.t.Node, c.before.Node), c.lastStep.Node))
	}
	ends := []slot{c.before, c.t}
	if c.order > 0 {
		ends[1] = c.slot() // a series may stop short of it
	}
	held := w.hold(slices.Concat(ends, earlier), slices.Concat([]graph.Node{from, to}, starts))
	return interval{from: held[0], to: held[1], length: g.Sub(held[1], held[0]), y: held[2:][:len(c.y)], drift: held[2+len(c.y):]}
}

// writeStep writes one try at a step: it works out the stages, and judges them.
func (c *compiler) writeStep(staged, pivoting bool) routine {
	g, w := c.g, &writer{planBuilder: &c.planBuilder, fuse: true, staged: staged}
	step := c.beginStep(w)
	rates := w.function(1+len(c.y), func(point []graph.Node) []graph.Node { return c.at(point[0], point[1:], c.rates) })
	var f factored
	if !c.method.explicit() {
		f = c.writeFactors(w, step, pivoting)
	}
	k := c.writeStages(w, step, rates, f)
	var carried []graph.Node
	if c.method.explicit() {
		carried = c.carriedExplicitly(w, step, rates, k)
	} else {
		carried = c.withRounding(c.carriedImplicitly(w, step, f), step)
	}

	ends, errors := c.writeEnds(w, step, k)
	sizes, falling := make([]graph.Node, len(ends)), make([]graph.Node, len(ends))
	for i, y := range step.y {
		sizes[i], falling[i] = g.Greater(g.Abs(ends[i]), g.Abs(y)), g.Lt(g.Abs(ends[i]), g.Abs(y))
	}
	allowances := c.writeAllowances(w, step, sizes, falling)
	outruns := graph.Zero
	if !c.method.explicit() {
		outruns = c.outrunsGrowth(f, allowances)
	}
	hazard := c.hazardRatio(step, ends, errors, [2][]graph.Node{c.risesAt(0, k), c.risesAt(1, k)}, outruns)
	ratio := g.Greater(hazard, c.errorRatio(errors, allowances))
	ratio = c.withNaN(ratio, step, ends)
	lost := c.writeDrift(w, carried, errors, allowances)
	c.writeFadings(w, step)
	c.writeControl(w, step, ratio, ratio, lost, f.suspect)
	return w.done()
}

func (c *compiler) writeStages(w *writer, step interval, rates vectorFunction, f factored) [][]graph.Node {
	g, m, h := c.g, c.method, step.length
	perH := g.Div(graph.One, h)
	var k [][]graph.Node
	for stage, share := range m.c {
		point := []graph.Node{step.timeAt(g, share)}
		for i, y := range step.y {
			point = append(point, combine(g, y, m.a[stage], k, i))
		}
		next := rates(point)
		for i := range next {
			if m.explicit() {
				next[i] = g.Mul(h, next[i])
				continue
			}
			if f.byTime[i] != graph.Zero && m.d[stage] != 0 {
				next[i] = g.FMA(g.Scale(m.d[stage], h), f.byTime[i], next[i])
			}
			if stage > 0 && !c.moving[i].Algebraic {
				for j, weight := range m.C[stage] {
					next[i] = g.FMA(g.Scale(weight, perH), k[j][i], next[i])
				}
			}
		}
		if !m.explicit() {
			next = f.solve(next)
		}
		k = append(k, w.hold(c.k[stage], next))
	}
	return k
}

func (step interval) timeAt(g *graph.Graph, share float64) graph.Node {
	switch share {
	case 0:
		return step.from
	case 1:
		return step.to
	}
	return g.FMA(g.Const(share), step.length, step.from)
}

// stepError is what a step's stages say of its error in one state, with the sign.
type stepError struct{ atEnd, within graph.Node }

func (e stepError) size(g *graph.Graph) graph.Node {
	if e.within == graph.Zero {
		return g.Abs(e.atEnd)
	}
	return g.Greater(g.Abs(e.within), g.Abs(e.atEnd))
}

// writeEnds stores the end of the step.
func (c *compiler) writeEnds(w *writer, step interval, k [][]graph.Node) (ends []graph.Node, errors []stepError) {
	g, m := c.g, c.method
	for i, y := range step.y {
		ends = append(ends, combine(g, y, m.b, k, i))
		errors = append(errors, stepError{combine(g, graph.Zero, m.estimate, k, i), combine(g, graph.Zero, m.quartic, k, i)})
	}
	w.putAll(c.y, ends)
	return ends, errors
}

// errorRatio is the largest ratio of a state's error to its tolerance.
func (c *compiler) errorRatio(errors []stepError, allowances []allowance) graph.Node {
	g := c.g
	ratios := make([]graph.Node, len(errors))
	for i, e := range errors {
		ratios[i] = g.Div(e.size(g), allowances[i].aim)
	}
	return reduce(ratios, g.Greater)
}

// risesAt returns the slopes of the dense output at the start (0) or the end (1), times the step.
func (c *compiler) risesAt(x float64, k [][]graph.Node) []graph.Node {
	weights := make([]float64, len(k))
	for stage, p := range c.method.dense {
		weights[stage] = p[0] + x*(float64(2*p[1])+float64(3*p[2])+float64(4*p[3]))
	}
	rises := make([]graph.Node, len(c.y))
	for i := range rises {
		rises[i] = combine(c.g, graph.Zero, weights, k, i)
	}
	return rises
}

// hazardRatio is above 1 if the step has passed something that its error does not show.
func (c *compiler) hazardRatio(step interval, ends []graph.Node, errors []stepError, rises [2][]graph.Node, outruns graph.Node) graph.Node {
	const halving = 30 // the ratio that about halves the step
	g := c.g
	passes := g.Or(c.passesPole(step, ends, errors), outruns)
	return g.Greater(g.Select(passes, g.Const(halving), graph.Zero), c.pulseRatio(step, ends, rises))
}

// withNaN returns the ratio, or NaN unless the step's ends are finite. Greater drops a NaN, and so does a switch.
func (c *compiler) withNaN(ratio graph.Node, step interval, ends []graph.Node) graph.Node {
	g := c.g
	total := reduce(ends, g.Add)
	for _, branch := range c.at(step.to, ends, c.branches) {
		total = g.Select(g.IsNaN(branch), branch, total)
	}
	return g.Add(ratio, g.Sub(total, total))
}

// reduce joins terms as a tree, which has less latency than a chain.
func reduce(terms []graph.Node, join func(a, b graph.Node) graph.Node) graph.Node {
	switch len(terms) {
	case 0:
		return graph.Zero
	case 1:
		return terms[0]
	}
	half := len(terms) / 2
	return join(reduce(terms[:half], join), reduce(terms[half:], join))
}

// writeControl accepts or rejects the step by its ratio, and sizes the next. After an
// accepted step it goes by the ratio that is foreseen, which leaves out what a series sees
// to by itself. Stages follow Gustafsson's predictive rule (Hairer and Wanner, Solving ODEs II, IV.8).
func (c *compiler) writeControl(w *writer, step interval, ratio, foreseen, lost, suspect graph.Node) {
	g, h, number := c.g, step.length, c.g.Const
	now := g.Abs(step.from)
	relief := g.Lesser(g.Scale(1/coarseRelTol, c.relTol.Node), graph.One)
	relief = g.Select(g.Lt(h, g.Scale(nearlyFinest, now)), relief, graph.One)
	if len(c.switches) > 0 && c.order == 0 {
		relief = g.Select(c.spoilt.Node, g.Scale(liveDistrust, relief), relief)
	}
	accepted := g.Le(g.Mul(ratio, relief), graph.One)

	guide := g.Mul(g.Select(accepted, foreseen, ratio), relief)
	ideal := g.RoughExp2(g.Scale(-3.0/16, g.RoughLog2(g.Abs(g.Greater(number(1e-9), guide)))))
	trend := graph.One
	if c.order == 0 {
		trend = g.Select(accepted, g.Lesser(g.Div(g.Mul(h, ideal), c.idealBefore.Node), graph.One), graph.One)
		w.put(c.idealBefore, g.Select(accepted, g.Mul(h, g.Lesser(ideal, number(2.4))), c.idealBefore.Node))
	}
	ceiling := g.Select(c.accepted.Node, number(mostGrowth), graph.One)
	growth := g.Lesser(g.Greater(g.Mul(g.Scale(safety, ideal), trend), number(leastGrowth)), ceiling)

	// A step that a stop cut short says little about the next.
	landed := g.And(accepted, g.Eq(step.to, c.stop.Node))
	next := g.Greater(g.Mul(h, growth), g.Select(g.And(landed, g.Gt(ideal, number(2))), c.nextStep.Node, graph.Zero))
	next = g.Lesser(next, c.longestStep.Node)
	stuck := g.Lt(next, g.FMA(number(finestStep), now, g.Scale(shortestStep, c.span.Node)))
	tries := g.Add(c.tries.Node, graph.One)
	lost = g.And(g.And(lost, accepted), c.losing.Node)
	due := g.Or(landed, lost)
	if suspect != graph.Zero {
		w.put(c.suspectBefore, suspect)
		due = g.Or(due, suspect)
	}
	if c.course != nil {
		due = g.Or(due, g.And(accepted, g.Gt(step.to, c.wake.Node)))
	}

	w.put(c.accepted, accepted)
	w.put(c.spoilt, g.And(g.Not(accepted), g.Or(c.spoilt.Node, g.IsNaN(ratio))))
	w.put(c.nextStep, next)
	w.put(c.tries, tries)
	w.put(c.passes, g.Add(c.passes.Node, accepted))
	w.put(c.stuck, stuck)
	w.put(c.passedOutput, g.And(accepted, g.Ge(step.to, c.output.Node)))
	w.put(c.lostNow, lost)
	w.put(c.calls, g.Or(due, g.Or(stuck, g.Ge(tries, c.review.Node))))
}
