package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A state's drift is the estimate of its whole error so far, with its sign. Each step
// carries the drift along as the system would a small disturbance, and adds its own error.
// So the drift grows where errors do, and fades where they are forgotten.

// carriedImplicitly multiplies the drift by exp(hJ), as a sum of the powers of S = (I − hγJ)⁻¹, which the step has factored.
func (c *compiler) carriedImplicitly(w *writer, step interval, f factored) []graph.Node {
	g, carried := c.g, make([]graph.Node, len(c.y))
	// A solve is S over the shift, so each weight takes the shifts that are still to come.
	weights, shifts := make([]graph.Node, len(c.method.carry)), f.shift
	for i, weight := range c.method.carry {
		shifts = g.Mul(shifts, f.shift)
		weights[i] = g.Scale(weight, shifts)
	}
	solve := func(right func(state int) graph.Node) []graph.Node {
		rights := make([]graph.Node, len(c.y))
		for i := range rights {
			if !c.moving[i].Algebraic {
				rights[i] = right(i)
			}
		}
		return f.solve(rights)
	}
	for _, weight := range slices.Backward(weights) {
		carried = solve(func(i int) graph.Node { return g.Sum(carried[i], g.Mul(weight, step.drift[i])) })
	}
	return solve(func(i int) graph.Node { return carried[i] })
}

// carriedExplicitly takes the same step from the disturbed state, as there is no Jacobian.
func (c *compiler) carriedExplicitly(w *writer, step interval, rates vectorFunction, k [][]graph.Node) []graph.Node {
	g, m := c.g, c.method
	changes := make([][]graph.Node, len(m.b))
	for stage := range changes {
		point := []graph.Node{step.timeAt(g, m.c[stage])}
		for i, y := range step.y {
			point = append(point, g.Add(combine(g, y, m.a[stage], k, i), combine(g, step.drift[i], m.a[stage], changes, i)))
		}
		disturbed := rates(point)
		for i := range disturbed {
			change := g.Sub(g.Mul(step.length, disturbed[i]), k[stage][i])
			disturbed[i] = g.Select(g.IsFinite(change), change, graph.Zero)
		}
		changes[stage] = w.lasting(disturbed)
	}
	carried := make([]graph.Node, len(c.y))
	for i := range carried {
		carried[i] = combine(g, step.drift[i], m.b, changes, i)
	}
	return carried
}

// writeDrift adds a step's errors to the carried drift. It returns the condition that a
// state is lost: its error is near its size, where no linear estimate can follow it.
func (c *compiler) writeDrift(w *writer, carried []graph.Node, errors []stepError, allowances []allowance) (lost graph.Node) {
	g := c.g
	var excesses []graph.Node
	for i, e := range errors {
		if c.chosen { // only what the floor let through counts
			beyond := g.Gt(e.size(g), g.Mul(c.deepRelTol.Node, allowances[i].size))
			e = stepError{g.Select(beyond, e.atEnd, graph.Zero), g.Select(beyond, e.within, graph.Zero)}
		}
		drift := g.Add(carried[i], e.atEnd)
		w.put(c.drift[i], drift)
		if c.bulge != nil {
			w.put(c.bulge[i], e.within)
		}
		if c.losable[i] {
			bearable := g.FMA(g.Const(lostFloors/graveShare), allowances[i].floor, allowances[i].size)
			excesses = append(excesses, g.FMA(g.Const(-graveShare), bearable, g.Abs(drift)))
		}
	}
	return g.Gt(reduce(excesses, g.Greater), graph.Zero)
}

// findLosable marks the states that the roots do not read linearly.
func (c *compiler) findLosable(roots []graph.Node) {
	g := c.g
	nonlinear := slices.DeleteFunc(g.Reachable(roots...), func(n graph.Node) bool {
		return c.isLinearInStates(n) || c.formOf(g.Op(n), g.Args(n)) == 0
	})
	c.losable = make([]bool, len(c.y))
	for _, variable := range g.Variables(nonlinear...) {
		_, index, _ := g.Variable(variable)
		if i := c.movingIndex(slot{index: index}); i >= 0 {
			c.losable[i] = true
		}
	}
}

// lostFloors is how many floors a state's error must pass, before the state counts as lost.
const lostFloors = 1e3

// noteLoss records the time, and the state with the worst drift.
func (l *lane) noteLoss() {
	const deepFall = 1e-150
	p := l.plan
	l.set(p.losing, 0)
	l.lost = Failure{Reason: Unsettled, Time: l.get(p.before)}
	worst := 0.0
	for i, drift := range p.drift {
		size := math.Abs(l.get(p.y[i]))
		if share := math.Abs(l.get(drift)) / (size + float64(l.floor(i)*lostFloors/graveShare)); share > worst && p.losable[i] {
			worst, l.lost.Entity = share, p.moving[i].Name
			l.byRounding = size < deepFall*l.get(p.largest[i]) || len(l.paces) > 0 && p.mayTip[i]
		}
	}
}

// driftAt is the drift of the dense output, at the share x of the last step.
func (c *compiler) driftAt(x graph.Node) func(state int) graph.Node {
	g := c.g
	rest := g.Sub(graph.One, x)
	hump := g.Scale(4, g.Mul(x, rest))
	return func(i int) graph.Node {
		if x == graph.One {
			return c.drift[i].Node
		}
		straight := g.FMA(rest, c.driftBefore[i].Node, g.Mul(x, c.drift[i].Node))
		if c.bulge == nil {
			return straight
		}
		return g.FMA(hump, c.bulge[i].Node, straight)
	}
}

// disturbed returns the roots at the share x of the last step, with the states moved by so many drifts.
func (c *compiler) disturbed(drifts float64, when, x graph.Node, roots []graph.Node) []graph.Node {
	state, drift := c.interpolant(x), c.driftAt(x)
	return c.atEach(when, func(i int) graph.Node { return c.g.FMA(c.g.Const(drifts), drift(i), state(i)) }, roots)
}

// changesByDrift returns what the drift changes in the roots, at the share x of the last step.
func (c *compiler) changesByDrift(x graph.Node, roots []graph.Node) []graph.Node {
	changes := c.disturbed(1, c.timeAt(x), x, roots)
	for i, value := range c.within(x, roots) {
		changes[i] = c.g.Sub(changes[i], value)
	}
	return changes
}

// The disturbed run meets a guard a little sooner or later, and so changes its rates at
// another time. The drift is moved onto the guard before the change, and back after it.

// measureLag finds how much later the disturbed run meets the guard that changed at the
// share x of the last step. That makes no difference where the rates only bend.
func (l *lane) measureLag(x float64) {
	const nearby = 1e-4
	p := l.plan
	l.lag = 0
	at := slices.IndexFunc(l.brackets, func(b bracket) bool { return b.changed && !b.bends })
	if at < 0 {
		return
	}
	changed := l.brackets[at]
	l.set(p.x, x-nearby)
	l.run(p.probe)
	slope := (changed.beyond - l.get(changed.gap)) / (nearby * (l.get(p.t) - l.get(p.before)))
	l.set(p.x, x)
	l.run(p.probeDrift)
	if lag := -l.get(changed.drift) / slope; finite(lag) {
		l.lag = lag
	}
}

// assignDrift follows an event's assignment. A held state has no drift, so it is lost
// unless its new value is sure.
func (l *lane) assignDrift(state int, drift float64) {
	p, home := l.plan, l.plan.homes[state]
	if i := p.movingIndex(home); i >= 0 {
		l.set(p.drift[i], drift)
		if p.bulge != nil {
			l.set(p.bulge[i], 0)
		}
	} else if math.Abs(drift) > p.doubtfulShare*math.Abs(l.get(home)) && l.lost.Reason == 0 {
		l.lost = Failure{Reason: Unsettled, Time: l.get(p.t)}
	}
}

// shiftDrift lets the disturbed run go on for a time, at the present rates.
func (l *lane) shiftDrift(time float64) {
	if time == 0 {
		return
	}
	p := l.plan
	l.run(p.evaluate)
	for i, drift := range p.drift {
		if change := float64(time * l.get(p.presentRates[i])); finite(change) && !p.moving[i].Algebraic {
			l.set(drift, l.get(drift)+change)
		}
	}
}
