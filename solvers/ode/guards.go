package ode

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A guard is a condition whose changes cannot be foreseen, and are looked for in
// every accepted step.
type guard struct {
	// The condition is gap > 0, or gap ≥ 0 if it is closed.
	gap    graph.Node
	closed bool
	// A firm guard belongs to a trigger or a crossing, and a step ends where it changes.
	// A change in a rate is left to the error control, unless there are two in one
	// step, between which the stages may have missed a window.
	firm   bool
	unless graph.Node // a condition under which the guard no longer matters
}

// guardSlots let Go code locate a change.
type guardSlots struct {
	closed         bool
	flagged, first slot // whether it changes in the last step, and its gap at the start
	gap            slot // at the share x
}

// guardsOf finds the conditions on which the roots turn.
func (c *compiler) guardsOf(roots []graph.Node, firm bool, unless graph.Node) (guards []guard) {
	g := c.g
	add := func(gap graph.Node, closed bool) {
		guards = append(guards, guard{gap, closed, firm, unless})
	}
	for _, n := range g.Reachable(roots...) {
		op, args := g.Op(n), append(slices.Clone(g.Args(n)), graph.Zero, graph.Zero)
		a, b := args[0], args[1]
		if c.of(n) == 0 {
			continue
		}
		switch op {
		case graph.OpLt, graph.OpLe:
			add(g.Sub(b, a), op == graph.OpLe)
		case graph.OpEq, graph.OpNe, graph.OpTruth:
			if firm {
				add(g.Sub(b, a), false)
				add(g.Sub(a, b), false)
			}
		case graph.OpMin, graph.OpMax, graph.OpLesser, graph.OpGreater, graph.OpAbs:
			if c.of(n)&onTime != 0 && !firm {
				add(g.Sub(b, a), false)
			}
		case graph.OpFloor, graph.OpCeil, graph.OpTrunc, graph.OpRoundEven, graph.OpRem:
			if op == graph.OpRem {
				n = g.Trunc(g.Div(a, b))
			}
			change := g.Abs(g.Sub(n, c.within(graph.Zero, []graph.Node{n})[0]))
			add(g.Sub(change, g.Const(0.5)), false)
		}
	}
	return guards
}

func holds(gap float64, closed bool) bool { return gap > 0 || closed && gap == 0 }

func (gd guard) holds(g *graph.Graph, gap graph.Node) graph.Node {
	if gd.closed {
		return g.Ge(gap, graph.Zero)
	}
	return g.Gt(gap, graph.Zero)
}

// writeGuards writes the routine that looks for changes in a step, and the one that
// works out the gaps at the share x of it. The first sets reach to a share at which
// some guard has changed.
func (c *compiler) writeGuards(guards []guard, watched []graph.Node) (watch, probe routine) {
	g, w, probing := c.g, c.write(), c.write()
	gaps := make([]graph.Node, len(guards))
	for i, gd := range guards {
		gaps[i] = gd.gap
	}
	gaps = c.hoist(gaps...)
	probed := probing.keep(c.within(c.x.Node, gaps))
	// A state that slides along a switch would otherwise have every step cut to nothing.
	patient := g.Lt(c.cuts.Node, g.Const(float64(2*len(guards)+2)))
	changes, reach := graph.Zero, graph.One
	for i, values := range c.sample(graph.One, gaps) {
		gd := guards[i]
		first, atEnd := c.firstChange(gd, gaps[i], values)
		flagged := g.And(g.Le(first, graph.One), g.Not(gd.unless))
		count := g.Const(2)
		if !gd.firm {
			flagged, count = g.And(flagged, patient), g.Select(atEnd, graph.One, count)
		}
		changes = g.Sum(changes, g.Select(flagged, count, graph.Zero))
		reach = g.Select(flagged, g.Lesser(first, reach), reach)
		kept := w.keep([]graph.Node{flagged, values[0]})
		c.guards = append(c.guards, guardSlots{gd.closed, kept[0], kept[1], probed[i]})
	}
	cut := g.And(c.accepted.Node, g.Ge(changes, g.Const(2)))
	w.put(c.cut, cut)
	w.put(c.reach, g.Select(cut, reach, graph.One))
	w.put(c.cuts, g.Select(c.accepted.Node, g.Select(cut, g.Add(c.cuts.Node, graph.One), graph.Zero), c.cuts.Node))
	w.put(c.calls, g.Or(c.calls.Node, cut))
	w.put(c.nextStep, c.paced(watched))
	return w.done(), probing.done()
}

// firstChange returns the least share of the step at which a guard is seen changed,
// or 2, and whether it is changed at the end. Besides the samples it tries the gap's
// nearest approach, where a brief change would be.
func (c *compiler) firstChange(gd guard, gap graph.Node, values samples) (first, atEnd graph.Node) {
	g := c.g
	was := gd.holds(g, values[0])
	changed := func(value graph.Node) graph.Node { return g.Ne(gd.holds(g, value), was) }
	var approach samples
	first = g.Const(2)
	for q, value := range slices.Backward(values[:]) {
		approach[q] = g.Select(was, g.Neg(value), value)
		if q > 0 {
			first = g.Select(changed(value), g.Const(float64(q)/quarters), first)
		}
	}
	nearest := summit(g, approach)
	brief := g.And(g.Gt(nearest, graph.Zero), changed(c.within(nearest, []graph.Node{gap})[0]))
	return g.Select(brief, g.Lesser(nearest, first), first), changed(values[quarters])
}

// angles returns the arguments of the periodic functions in the roots.
func (c *compiler) angles(roots []graph.Node) (angles []graph.Node) {
	for _, n := range c.g.Reachable(roots...) {
		if op := c.g.Op(n); (op == graph.OpSin || op == graph.OpCos || op == graph.OpTan) && c.of(n) != 0 {
			angles = append(angles, c.g.Args(n)[0])
		}
	}
	return angles
}

// paced returns the next step, kept so short that five samples can follow the angles.
func (c *compiler) paced(angles []graph.Node) graph.Node {
	const mostRadians = 1.5
	g, next := c.g, c.nextStep.Node
	angles = c.hoist(angles...)
	for i, before := range c.within(graph.Zero, angles) {
		limit := g.Div(g.Scale(mostRadians, g.Sub(c.t.Node, c.before.Node)), g.Abs(g.Sub(angles[i], before)))
		next = g.Lesser(limit, next)
	}
	return g.Select(c.accepted.Node, next, c.nextStep.Node)
}

// locate narrows reach down to the first change of a flagged guard, by the Illinois
// method on whichever guard seems to change first. It ends just past the change.
func (l *lane) locate() {
	p := l.plan
	brackets := l.brackets[:0]
	for _, gd := range p.guards {
		if first := l.get(gd.first); l.get(gd.flagged) != 0 {
			brackets = append(brackets, bracket{guardSlots: gd, was: holds(first, gd.closed), low: first})
		}
	}
	l.brackets = brackets
	low, high := 0.0, l.get(p.reach)
	l.probe(high)
	finest := max(0x1p-50, instant(l.get(p.t))/(l.get(p.t)-l.get(p.before))/16)
	for turn, lastChanged := 0, true; high-low > 2*finest; turn++ {
		share := 0.5
		if turn%4 != 3 || turn < 8 { // bisections bound the work where a gap is not smooth
			share = l.earliestRoot()
		}
		x := min(max(low+float64(share*(high-low)), low+finest), high-finest)
		changed := l.probe(x)
		if changed {
			high = x
		} else {
			low = x
		}
		if changed == lastChanged && turn > 0 {
			l.halveFarEnds(changed)
		}
		lastChanged = changed
	}
	l.set(p.reach, high)
}

// bracket holds a guard's gap at both ends of the interval that is left.
type bracket struct {
	guardSlots
	was, changed bool
	low, high    float64
}

// probe reports whether any guard has changed by the share x, and moves that end there.
func (l *lane) probe(x float64) bool {
	l.set(l.plan.x, x)
	l.run(l.plan.probe)
	isChanged := func(b bracket) bool { return holds(l.get(b.gap), b.closed) != b.was }
	changed := slices.ContainsFunc(l.brackets, isChanged)
	for i := range l.brackets {
		if b := &l.brackets[i]; changed {
			b.high, b.changed = l.get(b.gap), isChanged(*b)
		} else {
			b.low = l.get(b.gap)
		}
	}
	return changed
}

func (l *lane) earliestRoot() float64 {
	earliest := 2.0
	for _, b := range l.brackets {
		if share := b.low / (b.low - b.high); b.changed && share < earliest {
			earliest = share
		}
	}
	if earliest < 0 || earliest > 1 {
		return 0.5
	}
	return earliest
}

func (l *lane) halveFarEnds(lowIsFar bool) {
	for i := range l.brackets {
		if b := &l.brackets[i]; lowIsFar {
			b.low /= 2
		} else {
			b.high /= 2
		}
	}
}
