package ode

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A guard is a condition whose changes cannot be foreseen. It is looked at in every
// accepted step, which is cut short where it changes.
type guard struct {
	// The condition is gap > 0, or gap ≥ 0 if it is closed.
	gap     graph.Node
	closed  bool
	source  graph.Node // the comparison, kink or rounding
	sliding *slot      // in a blended plan, it says that the source is blended
	touched *slot      // for an equality, it says that the sides have just met
	unless  graph.Node // a condition under which the guard does not count
	bends   bool       // the rates only bend there, and do not jump
}

// guardSlots let Go code locate a change.
type guardSlots struct {
	closed, bends    bool
	sliding, touched *slot
	counts, first    slot // whether it counts, and its gap at the start
	gap, drift       slot // at the share x
}

// guardsOf finds the conditions on which the roots jump. A kink in a trigger or a crossing
// is guarded too, as it may be the tip of a narrow window.
func (c *compiler) guardsOf(roots []graph.Node, unless graph.Node) []guard {
	g, nodes := c.g, c.g.Reachable(roots...)
	conditions := slices.DeleteFunc(slices.Clone(nodes), func(n graph.Node) bool { return !g.Op(n).Logical() })
	return c.guardsAmong(nodes, g.Reachable(conditions...), unless)
}

// guardsOfPeaks adds a guard for each jump and kink at which a quantity may peak.
func (c *compiler) guardsOfPeaks(peaked []graph.Node, guards []guard) []guard {
	guarded := map[graph.Node]bool{}
	for _, gd := range guards {
		guarded[gd.source] = guarded[gd.source] || gd.unless == graph.Zero || gd.unless == c.stalled.Node || gd.sliding != nil
	}
	nodes := slices.DeleteFunc(c.g.Reachable(peaked...), func(n graph.Node) bool { return guarded[n] })
	return append(guards, c.guardsAmong(nodes, nodes, c.stalled.Node)...)
}

// guardsAmong guards those kinks that are clocked or tested. Both lists ascend.
func (c *compiler) guardsAmong(nodes, tested []graph.Node, unless graph.Node) (guards []guard) {
	g := c.g
	for _, n := range nodes {
		if c.of(n) == 0 {
			continue
		}
		var args [3]graph.Node
		copy(args[:], g.Args(n))
		a, b := args[0], args[1]
		add := func(gap graph.Node, closed bool) {
			if c.of(gap) != 0 {
				guards = append(guards, guard{gap: gap, closed: closed, source: n, unless: unless})
			}
		}
		switch op := g.Op(n); op {
		case graph.OpLt, graph.OpLe:
			add(g.Sub(b, a), op == graph.OpLe)
		case graph.OpEq, graph.OpNe, graph.OpTruth:
			add(g.Sub(b, a), false)
			add(g.Sub(a, b), false)
		case graph.OpMin, graph.OpMax, graph.OpLesser, graph.OpGreater, graph.OpAbs:
			if _, isTested := slices.BinarySearch(tested, n); isTested || c.isClocked(n) {
				add(g.Sub(b, a), false)
			}
		case graph.OpRem:
			add(c.stairGap(g.Trunc(g.Div(a, b))), false)
		case graph.OpFloor, graph.OpCeil, graph.OpTrunc, graph.OpRoundEven:
			add(c.stairGap(n), false)
		}
	}
	return guards
}

// stairGap is above zero where a whole number is no longer what it was at the step's start.
func (c *compiler) stairGap(n graph.Node) graph.Node {
	g := c.g
	return g.Sub(g.Abs(g.Sub(n, c.within(graph.Zero, []graph.Node{n})[0])), g.Const(0.5))
}

func holds(gap float64, closed bool) bool { return gap > 0 || closed && gap == 0 }

func (gd guard) holds(g *graph.Graph, gap graph.Node) graph.Node {
	if gd.closed {
		return g.Ge(gap, graph.Zero)
	}
	return g.Gt(gap, graph.Zero)
}

// writeGuards writes the routine that looks for changes in a step, and those that
// work out the gaps at the share x of it. The first sets reach to a share at which
// some guard has changed.
func (c *compiler) writeGuards(guards []guard) {
	g, w, probing, drifting := c.g, c.write(), c.write(), c.write()
	gaps := make([]graph.Node, len(guards))
	for i, gd := range guards {
		gaps[i] = gd.gap
	}
	gaps = c.hoist(gaps...)
	probed := probing.keep(c.within(c.x.Node, gaps))
	drifts := drifting.keep(c.changesByDrift(c.x.Node, gaps))
	sampled := c.sample(graph.One, gaps)
	mayChange := c.writeGlance(gaps, sampled)
	cut, reach := graph.Zero, graph.One
	for i, gd := range guards {
		first := c.firstChange(gd, gaps[i], sampled[i])
		counts := g.Not(gd.unless)
		flagged := g.And(g.Le(first, graph.One), counts)
		cut, reach = g.Or(cut, flagged), g.Select(flagged, g.Lesser(first, reach), reach)
		kept := w.keep([]graph.Node{counts, sampled[i][0]})
		c.guards = append(c.guards, guardSlots{gd.closed, gd.bends, gd.sliding, gd.touched, kept[0], kept[1], probed[i], drifts[i]})
	}
	cut = g.And(mayChange, cut)
	accepted := c.rejectOvershoot(w, g.And(cut, g.Le(reach, g.Const(1.0/quarters))))
	cut = g.And(accepted, cut)
	w.put(c.cut, cut)
	w.put(c.reach, g.Select(cut, reach, graph.One))
	w.put(c.stalled, g.And(c.stalled.Node, g.Or(cut, g.Not(accepted))))
	w.put(c.calls, g.Or(c.calls.Node, cut))
	c.watch, c.probe, c.probeDrift = w.done(), probing.done(), drifting.done()
}

// rejectOvershoot tries again with a quarter of a step that is cut early, if a state went on to a size
// that it has never had. The step's errors were small only beside that size. It returns what is still accepted.
func (c *compiler) rejectOvershoot(w *writer, isCutEarly graph.Node) (accepted graph.Node) {
	const mostGrowth = 10
	g := c.g
	excesses := make([]graph.Node, len(c.y))
	for i, y := range c.y {
		usual := g.FMA(c.absTol.Node, c.largest[i].Node, c.leeway[i].Node)
		excesses[i] = g.FMA(g.Scale(1.0/mostGrowth, c.absTol.Node), g.Abs(y.Node), g.Neg(usual))
	}
	overshot := g.And(isCutEarly, g.Gt(reduce(excesses, g.Greater), graph.Zero))
	w.put(c.nextStep, g.Select(overshot, g.Scale(1.0/quarters, g.Sub(c.t.Node, c.before.Node)), c.nextStep.Node))
	for _, s := range []slot{c.accepted, c.passedOutput, c.lostNow} {
		w.put(s, g.And(s.Node, g.Not(overshot)))
	}
	return g.And(c.accepted.Node, g.Not(overshot))
}

// writeGlance spares most steps that routine, if all gaps are linear in the states. They are then
// as smooth as the step, and one that is far from zero beside its curvature cannot reach it.
// It returns the condition that a guard may have changed.
func (c *compiler) writeGlance(gaps []graph.Node, sampled []samples) graph.Node {
	const margin = 8       // a quartic strays at most 2.3 times as far from its chord as its samples do
	const edgeShare = 1e-3 // tells a gap that leaves zero from one that stays there
	if slices.ContainsFunc(gaps, func(gap graph.Node) bool { return !c.isLinear(gap) }) {
		return c.accepted.Node
	}
	g, w := c.g, c.write()
	far := g.Not(c.stalled.Node)
	for _, values := range sampled {
		first, last, bow := values[0], values[quarters], graph.Zero
		for q := 1; q < quarters; q++ {
			chord := g.FMA(g.Const(float64(q)/quarters), g.Sub(last, first), first)
			bow = g.Greater(bow, g.Abs(g.Sub(values[q], chord)))
		}
		distance := g.Greater(g.Lesser(first, last), g.Neg(g.Greater(first, last)))
		far = g.And(far, g.Ge(distance, g.FMA(g.Const(margin), bow, g.Scale(edgeShare, g.Abs(g.Sub(last, first))))))
	}
	c.mayChange = c.slot()
	w.put(c.mayChange, g.And(c.accepted.Node, g.Not(far)))
	w.put(c.cut, graph.Zero)
	w.put(c.reach, graph.One)
	c.glance = w.done()
	return c.mayChange.Node
}

// firstChange returns the least share of the step at which a guard is seen changed,
// or 2. Besides the samples it tries the gap's nearest approach, where a brief change would be.
func (c *compiler) firstChange(gd guard, gap graph.Node, values samples) graph.Node {
	g := c.g
	was := gd.holds(g, values[0])
	changed := func(value graph.Node) graph.Node { return g.Ne(gd.holds(g, value), was) }
	var approach samples
	first := g.Const(2)
	for q, value := range slices.Backward(values[:]) {
		approach[q] = g.Select(was, g.Neg(value), value)
		if q > 0 {
			first = g.Select(changed(value), g.Const(float64(q)/quarters), first)
		}
	}
	nearest := summit(g, approach)
	brief := g.And(g.Gt(nearest, graph.Zero), changed(c.within(nearest, []graph.Node{gap})[0]))
	return g.Select(brief, g.Lesser(nearest, first), first)
}

// An equality holds only at an instant, which a cut step ends just after. So for triggers
// and crossings, it also holds at a stop where its sides were seen to meet.

// layOutTouches gives the guards of each equality one slot.
func (c *compiler) layOutTouches(guards []guard) {
	touches := map[graph.Node]*slot{}
	for i, gd := range guards {
		if op := c.g.Op(gd.source); op != graph.OpEq && op != graph.OpNe {
			continue
		}
		if touches[gd.source] == nil {
			touches[gd.source] = new(c.slot())
			c.touches = append(c.touches, *touches[gd.source])
		}
		guards[i].touched = touches[gd.source]
	}
}

func (c *compiler) withTouches(conditions []graph.Node, guards []guard) []graph.Node {
	g := c.g
	touched := map[graph.Node]graph.Node{}
	for _, gd := range guards {
		if gd.touched != nil {
			touched[gd.source] = gd.touched.Node
		}
	}
	return g.Rewrite(g, conditions, func(n graph.Node, args []graph.Node) (graph.Node, bool) {
		met, isEquality := touched[n]
		if !isEquality {
			return 0, false
		}
		return g.Select(met, g.Apply(g.Op(n), graph.Zero, graph.Zero), g.Apply(g.Op(n), args...)), true
	})
}
