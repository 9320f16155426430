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
	// timeVaryingSteps is the least number of steps where time itself drives something,
	// of which the states give no warning.
	timeVaryingSteps = 32
)

// interval is a step in the making.
type interval struct {
	from, to, length graph.Node
	y                []graph.Node
}

// writeStep writes one try at a step: it moves on if the last try was accepted,
// works out the stages, and judges them.
func (c *compiler) writeStep(staged, pivoting bool) routine {
	g, w := c.g, &writer{workshop: &c.workshop, fuse: true, staged: staged}
	from := g.Select(c.accepted.Node, c.t.Node, c.before.Node)
	lands := g.Ge(g.FMA(g.Const(stretch), c.nextStep.Node, from), c.stop.Node)
	to := g.Select(lands, c.stop.Node, g.Add(from, c.nextStep.Node))
	y := make([]graph.Node, len(c.y))
	for i := range y {
		y[i] = g.Select(c.accepted.Node, c.y[i].Node, c.yBefore[i].Node)
	}
	held := w.hold(slices.Concat([]slot{c.before, c.t}, c.yBefore), slices.Concat([]graph.Node{from, to}, y))
	step := interval{from: held[0], to: held[1], length: g.Sub(held[1], held[0]), y: held[2:]}
	k := c.writeStages(w, step, pivoting)
	c.writeControl(w, step, c.writeError(w, step, k))
	return w.done()
}

func (c *compiler) writeStages(w *writer, step interval, pivoting bool) [][]graph.Node {
	g, m, h := c.g, c.method, step.length
	rates := w.function(1+len(c.y), func(point []graph.Node) []graph.Node { return c.at(point[0], point[1:], c.rates) })
	perH := g.Div(graph.One, h)
	var solve vectorFunction
	var byTime []graph.Node
	if !m.explicit() {
		solve, byTime = c.writeFactors(w, step, g.Scale(1/m.gamma, perH), pivoting)
	}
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
			if byTime[i] != graph.Zero && m.d[stage] != 0 {
				next[i] = g.FMA(g.Scale(m.d[stage], h), byTime[i], next[i])
			}
			if stage > 0 && !c.moving[i].Algebraic {
				next[i] = g.FMA(perH, combine(g, graph.Zero, m.C[stage], k, i), next[i])
			}
		}
		if !m.explicit() {
			next = solve(next)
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

// writeFactors factors shift·M − J. It returns the solver of that system, and ∂f/∂t.
func (c *compiler) writeFactors(w *writer, step interval, shift graph.Node, pivoting bool) (vectorFunction, []graph.Node) {
	g := c.g
	slopes := c.at(step.from, step.y, slices.Concat(c.slopes, c.byTime))
	entries, byTime := slopes[:len(c.slopes)], slopes[len(c.slopes):]
	for e := range entries {
		entries[e] = g.Neg(entries[e])
	}
	for i, e := range c.pattern.diagonal[:len(c.y)] {
		if !c.moving[i].Algebraic {
			entries[e] = g.Sum(shift, entries[e])
		}
	}
	for i, slope := range byTime {
		if slope != graph.Zero && w.staged {
			byTime[i] = w.keep(byTime[i : i+1])[0].Node
		}
	}
	if pivoting {
		return c.writePivoting(w, entries), byTime
	}
	factors := factorInOrder(g, c.pattern, entries)
	if w.staged {
		factors.values = valuesOf(w.keep(factors.values))
	}
	return w.function(len(c.y), factors.solve), byTime
}

// writePivoting leaves the factors and the solving to Go code, lane by lane.
func (c *compiler) writePivoting(w *writer, entries []graph.Node) vectorFunction {
	matrix, vector := w.keep(entries), w.slots(len(c.y))
	w.call(w.add(action{direct: func(e *engine) { e.eachBusy(func(l *lane) { l.factor(matrix) }) }}))
	solve := w.add(action{direct: func(e *engine) { e.eachBusy(func(l *lane) { l.solve(vector) }) }})
	return func(right []graph.Node) []graph.Node {
		w.putAll(vector, right)
		w.call(solve)
		return valuesOf(vector)
	}
}

// writeError stores the end of the step, and returns the largest ratio of a state's
// error to its tolerance, or NaN if the step met one.
func (c *compiler) writeError(w *writer, step interval, k [][]graph.Node) graph.Node {
	g, m := c.g, c.method
	ratios, ends := make([]graph.Node, len(c.y)), make([]graph.Node, len(c.y))
	for i, y := range step.y {
		size := g.Abs(y)
		largest := g.Greater(size, c.largest[i].Node)
		tolerance := g.FMA(g.Const(c.options.RelTol), size, g.FMA(g.Const(c.absTol[i]), largest, c.leeway[i].Node))
		weight := g.Div(graph.One, tolerance)
		estimate := g.Abs(combine(g, graph.Zero, m.estimate, k, i))
		if m.quartic != nil {
			within := g.Abs(combine(g, graph.Zero, m.quartic, k, i))
			estimate = g.Greater(within, estimate)
		}
		ratios[i], ends[i] = g.Mul(estimate, weight), combine(g, y, m.b, k, i)
		w.put(c.largest[i], largest)
		w.put(c.y[i], ends[i])
	}
	const poleRatio = 30 // about halves the step
	ratio := g.Mul(reduce(ratios, g.Greater), g.Select(c.passesKink(step, ends), g.Const(kinkDistrust), graph.One))
	if len(c.divisors) > 0 {
		ratio = g.Greater(g.Select(c.passesPole(step, ends), g.Const(poleRatio), graph.Zero), ratio)
	}
	// Greater drops a NaN, so it is the sum of the new states that shows one.
	total := reduce(ends, g.Add)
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

// writeControl accepts or rejects the step and sizes the next, by Gustafsson's
// predictive rule (Hairer and Wanner, Solving ODEs II, IV.8).
func (c *compiler) writeControl(w *writer, step interval, ratio graph.Node) {
	g, h, number := c.g, step.length, c.g.Const
	now := g.Abs(step.from)
	relief := number(min(1, c.options.RelTol/coarseRelTol))
	ratio = g.Mul(ratio, g.Select(g.Lt(h, g.Scale(nearlyFinest, now)), relief, c.tightened.Node))
	accepted := g.Le(ratio, graph.One)

	// The power -3/16 stands in for -1/5, as it needs only square roots.
	fourth := g.Sqrt(g.Sqrt(g.Greater(number(1e-9), ratio)))
	ideal := g.Div(g.Sqrt(g.Sqrt(fourth)), fourth)
	idealStep := g.Mul(h, g.Lesser(ideal, number(2.4)))
	trend := g.Select(accepted, g.Lesser(g.Div(g.Mul(h, ideal), c.idealBefore.Node), graph.One), graph.One)
	ceiling := g.Select(c.accepted.Node, number(mostGrowth), graph.One)
	growth := g.Lesser(g.Greater(g.Mul(g.Scale(safety, ideal), trend), number(leastGrowth)), ceiling)

	// A step that a stop cut short says little about the next.
	landed := g.And(accepted, g.Eq(step.to, c.stop.Node))
	next := g.Greater(g.Mul(h, growth), g.Select(g.And(landed, g.Gt(ideal, number(2))), c.nextStep.Node, graph.Zero))
	next = g.Lesser(next, number(c.longestStep))
	stuck := g.Lt(next, g.FMA(number(finestStep), now, number(shortestStep*(c.end-c.start))))
	tries := g.Add(c.tries.Node, graph.One)
	due := g.Or(landed, g.And(accepted, g.Gt(step.to, c.wake.Node)))

	w.put(c.accepted, accepted)
	w.put(c.spoilt, g.And(g.Not(accepted), g.Or(c.spoilt.Node, g.IsNaN(ratio))))
	w.put(c.nextStep, next)
	w.put(c.idealBefore, g.Select(accepted, idealStep, c.idealBefore.Node))
	w.put(c.tries, tries)
	w.put(c.passes, g.Add(c.passes.Node, accepted))
	w.put(c.stuck, stuck)
	w.put(c.calls, g.Or(due, g.Or(stuck, g.Ge(tries, c.review.Node))))
}
