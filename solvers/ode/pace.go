package ode

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
)

// A run may come so near to an unstable rest that Rodas5P takes steps of many periods or doublings,
// which damp what should grow, and show no error. So where a step outruns some feedback, the
// eigenvalues are looked at. If one grows, the run begins again, at a pace that follows it.

// pacing is the part of a plan that does this.
type pacing struct {
	paceStep, paceFrom, paceUntil slot    // as in pace
	lastStep                      slot    // the length of the step that ended where the last try began
	suspectBefore, suspectNow     slot    // a feedback is outrun at the start of the last try, or at its end
	suspect                       routine // works out suspectNow at a stop, where no next try will
	jacobian                      []slot
	findJacobian                  routine // at the start (x = 0) or the end of the last try
}

// pace is the longest step between two times, at the default tolerance.
type pace struct{ step, from, until float64 }

var noPace = pace{step: math.Inf(1), from: math.Inf(1), until: math.Inf(-1)}

// calm is how long a run goes without another look, after one that found all well damped.
type calm struct{ until, tries float64 }

// outrunsPositiveFeedback is the condition that some pivot is below what the step's length alone would make it.
func (c *compiler) outrunsPositiveFeedback(shift graph.Node, factors *orderedLU) graph.Node {
	const leastShare = 0.8 // which a growth by e in the step passes
	g := c.g
	var pivots []graph.Node
	hubsLow := graph.Zero
	for i, row := range factors.rows {
		if i >= len(c.y) {
			hubsLow = g.Or(hubsLow, g.Lt(row.pivot, graph.Zero))
		} else if !c.moving[i].Algebraic && !c.growsSteadily[i] {
			pivots = append(pivots, row.pivot)
		}
	}
	if len(pivots) == 0 {
		return hubsLow
	}
	return g.Or(hubsLow, g.Lt(reduce(pivots, g.Lesser), g.Scale(leastShare, shift)))
}

// outrunsNegativeFeedback is the condition that some pivot would be less without it.
func (c *compiler) outrunsNegativeFeedback(entries []graph.Node, factors *orderedLU) graph.Node {
	const openShare = 0.97 // which a loop of seven states passes at three steps in a period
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

// keepPace shortens the next step, so that it is no longer than the pace, or ends where that begins.
func (c *compiler) keepPace(next, now graph.Node) graph.Node {
	g := c.g
	longest := g.Greater(c.paceStep.Node, g.Sub(c.paceFrom.Node, now))
	return g.Select(g.Lt(now, c.paceUntil.Node), g.Lesser(next, longest), next)
}

func (c *compiler) writePacing(pivoting bool) {
	g, w := c.g, c.write()
	if !c.linear && !pivoting {
		f, entries := c.linearSystem(interval{from: c.t.Node, length: g.Sub(c.t.Node, c.before.Node), y: valuesOf(c.y)})
		w.put(c.suspectNow, c.outrunsPositiveFeedback(f.shift, factorInOrder(g, c.pattern, entries, false)))
		c.suspect = w.done()
	}

	w = c.write()
	state := func(i int) graph.Node { return g.Select(c.x.Node, c.y[i].Node, c.yBefore[i].Node) }
	slopes := c.atEach(g.Select(c.x.Node, c.t.Node, c.before.Node), state, c.slopes)
	for i := range c.y {
		for e := c.pattern.starts[i]; e < c.pattern.starts[i+1]; e++ {
			slopes[e] = g.Select(state(i), slopes[e], graph.Zero) // nothing grows from nothing
		}
	}
	c.jacobian = w.keep(slopes)
	c.findJacobian = w.done()
}

// hasHiddenGrowth looks at the end of the step before the last try, and at that of a step that has come to a stop.
func (l *lane) hasHiddenGrowth(stops bool) bool {
	p := l.plan
	start, suspect := l.get(p.before), l.get(p.suspectBefore) != 0
	if suspect && l.outgrows(0, start, min(l.get(p.lastStep), start-l.get(p.since))) {
		return true
	}
	if stops && !suspect && p.suspect != nil {
		l.run(p.suspect)
		suspect = l.get(p.suspectNow) != 0
	}
	return stops && suspect && l.outgrows(1, l.get(p.t), l.get(p.t)-start)
}

// outgrows tells if something grows too fast for a step, at the share x of the last try. It then sets the run's pace.
func (l *lane) outgrows(x, now, step float64) bool {
	const leastGrowth = 0.3 // over the span
	const paceShare = 0.7   // of the time in which the fastest growing mode turns by a radian, or grows by e
	const calmShare, calmTries = 1.0 / 8, 16
	p := l.plan
	if l.once || !(step > 0) || now < l.calm.until && l.get(p.tries) < l.calm.tries {
		return false
	}
	if l.spectrum == nil {
		l.spectrum = newSpectrum(p.pattern, p.moving)
	}
	l.set(p.x, x)
	l.run(p.findJacobian)
	l.getAll(l.spectrum.slopes, p.jacobian)
	growth, speed := leastGrowth/l.get(p.span), 1/step
	if !l.spectrum.growsFasterThan(growth, speed) {
		if !l.spectrum.rings {
			l.calm = calm{now + float64(calmShare*l.get(p.span)), l.get(p.tries) + calmTries}
		}
		return false
	}
	for l.spectrum.growsFasterThan(growth, 2*speed) {
		speed *= 2
	}
	l.pace.cover(now, paceShare/(2*speed))
	return true
}

// cover widens the pace to so many steps around a time. A way to an unstable rest that is longer
// still would leave nothing but rounding errors to grow.
func (p *pace) cover(now, step float64) {
	const steps = 5000
	p.step = min(0.9*p.step, step) // so that each new start gets further
	p.from = min(p.from, now-float64(steps*step))
	p.until = max(p.until, now+(now-p.from))
}

// beginAgain puts the run back at its start, to keep its new pace, and reports whether it is over.
func (l *lane) beginAgain() bool {
	l.result.Steps += int(l.get(l.plan.tries))
	l.startAt(l.rung)
	l.doubtAll = l.plan.watchesPhase()
	l.result.Failure = l.launch()
	return l.result.Failure != nil
}

// setPace shortens the pace with the tolerance, so that two attempts do not share its error.
func (l *lane) setPace() {
	p := l.plan
	l.set(p.paceUntil, l.pace.until)
	if l.pace == noPace {
		return
	}
	step := l.pace.step * graph.Pow(min(1, l.get(p.relTol)/defaultRelTol), 1.0/6)
	l.set(p.paceStep, step)
	l.set(p.paceFrom, l.pace.from)
	l.set(p.nextStep, min(l.get(p.nextStep), step))
}
