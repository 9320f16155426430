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
	lastStep                  slot    // the length of the step that ended where the last try began
	suspectBefore, suspectNow slot    // a feedback is outrun at the start of the last try, or at its end
	suspect                   routine // works out suspectNow at a stop, where no next try will
	jacobian                  []slot
	findJacobian              routine // at the start (x = 0) or the end of the last try
}

// pace is the longest step between two times, at the default tolerance.
type pace struct{ step, from, until float64 }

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
	const pacedSteps = 5000 // each way. A longer way to the rest would leave only rounding errors to grow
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
			l.calmDown(now)
		}
		return false
	}
	for l.spectrum.growsFasterThan(growth, 2*speed) {
		speed *= 2
	}
	paced := paceShare / (2 * speed)
	reach := float64(pacedSteps * paced)
	l.paces = append(l.paces, pace{step: paced, from: now - reach, until: now + reach})
	return true
}

// calmDown spares the run the next looks. It takes a while for a model to come near to an instability, and then to pass it.
func (l *lane) calmDown(now float64) {
	const share, tries = 1.0 / 8, 16          // of the span
	const costlyWork, costlyStretch = 2000, 4 // where a look costs as much as dozens of steps
	p, stretch := l.plan, 1.0
	if p.pattern != nil && p.pattern.work > costlyWork {
		stretch = costlyStretch
	}
	l.calm = calm{now + float64(stretch*share*l.get(p.span)), l.get(p.tries) + float64(stretch*tries)}
}

// beginAgain puts the run back at its start, to keep its new pace, and reports whether it is over.
func (l *lane) beginAgain() bool {
	l.result.Steps += int(l.get(l.plan.tries))
	l.startAt(l.rung)
	if l.result.Steps > l.mostSteps {
		return l.finish(l.failure(TooManySteps, ""))
	}
	l.doubtAll = l.plan.watchesPhase()
	l.result.Failure = l.launch()
	return l.result.Failure != nil
}

// keepPace limits the steps from a stop on, and returns when that limit changes.
func (l *lane) keepPace(now float64) (change float64) {
	p := l.plan
	longest, change := l.get(p.span)/l.leastSteps(), math.Inf(1)
	for _, pace := range l.paces {
		if later := now + instant(now); pace.from > later {
			change = min(change, pace.from)
		} else if pace.until > later {
			// The pace shortens with the tolerance, so that two attempts do not share its error.
			longest = min(longest, pace.step*graph.Pow(min(1, l.get(p.relTol)/defaultRelTol), 1.0/6))
			change = min(change, pace.until)
		}
	}
	l.set(p.longestStep, longest)
	l.set(p.nextStep, min(l.get(p.nextStep), longest))
	return change
}

func (l *lane) leastSteps() float64 {
	if l.scout != nil && l.plan.order > 0 {
		return max(l.plan.leastSteps, scoutedSteps)
	}
	return l.plan.leastSteps
}
