package ode

import (
	"maps"

	"github.com/simkern/simkern/solvers/graph"
)

// A switch is a comparison or a rounding in the rates that a guard watches. A step holds
// it as it was at the start, so the stages see smooth rates, and the guard ends the
// step where it changes. That fails in two ways, and then a step reads it as it is:
// the branch that is held may be NaN beyond the change, or the steps may stall because
// the rates on both sides lead back to it.

// liveDistrust multiplies the error of a step that may pass a switch that is not held, which the estimate understates.
const liveDistrust = 10

// holdSwitches returns the rates with their switches held, and writes the routine that
// brings those up to date.
func (c *compiler) holdSwitches(rates []graph.Node) []graph.Node {
	g := c.g
	live := c.stalled.Node
	if c.order == 0 { // a series would not see what lies before the change, and leaves such a run to Rodas5P
		live = g.Or(live, c.spoilt.Node)
	}
	c.isHeldSwitch = map[graph.Node]bool{}
	var held []slot
	hold := func(original, rewritten graph.Node) graph.Node {
		c.switches, held = append(c.switches, original), append(held, c.slot())
		n := g.Select(live, rewritten, held[len(held)-1].Node)
		c.isHeldSwitch[n] = true
		return n
	}
	rates = g.Rewrite(g, rates, func(n graph.Node, args []graph.Node) (graph.Node, bool) {
		switch op := g.Op(n); {
		case c.of(n) == 0:
		case op == graph.OpLt, op == graph.OpLe, graph.OpFloor <= op && op <= graph.OpRoundEven:
			return hold(n, g.Apply(op, args...)), true
		case op == graph.OpRem:
			a, b := g.Args(n)[0], g.Args(n)[1]
			turns := hold(g.Trunc(g.Div(a, b)), g.Trunc(g.Div(args[0], args[1])))
			return g.Select(turns, g.Sub(args[0], g.Mul(turns, args[1])), args[0]), true
		}
		return 0, false
	})
	w := c.write()
	for i, value := range c.hoist(c.switches...) {
		w.put(held[i], g.Select(c.accepted.Node, value, held[i].Node))
	}
	c.reswitch = w.done()
	return rates
}

// countStalls follows a cut. A run that stalls time and again is sliding along a switch.
func (l *lane) countStalls(reach float64) {
	const noProgress = 1e-6
	l.stalls++
	if reach > noProgress {
		l.stalls = 0
	}
	if l.stalls <= len(l.plan.guards)+1 || len(l.plan.reswitch) == 0 || l.get(l.plan.stalled) != 0 {
		return
	}
	l.stalls = 0
	blends := false
	for _, b := range l.brackets {
		if b.changed && b.sliding != nil {
			l.set(*b.sliding, 1)
			blends = true
		}
	}
	if !blends {
		l.set(l.plan.stalled, 1)
		l.slides++
	}
}

// mostSlides is how often a run may stall before it is made again by a blended plan.
const mostSlides = 10

// blendSwitches lets a run replace a choice that it stalls on by a mix of both branches,
// in a layer one tolerance deep. The state then settles in that layer, with the mix that
// keeps it there, which is Filippov's solution. The switch's guard no longer counts.
func (c *compiler) blendSwitches(rates []graph.Node, guards []guard) []graph.Node {
	g := c.g
	gaps := make([]graph.Node, len(guards))
	for i, gd := range guards {
		gaps[i] = gd.gap
	}
	blended, depths, sliding := map[graph.Node]bool{}, map[graph.Node]graph.Node{}, map[graph.Node]graph.Node{}
	for i, depth := range c.uncertainties(gaps, 1) {
		gd := &guards[i]
		if op := g.Op(gd.source); depth != graph.Zero && (op == graph.OpLt || op == graph.OpLe) {
			gd.sliding = new(c.slot())
			gd.unless, c.sliding = g.Or(gd.unless, gd.sliding.Node), append(c.sliding, *gd.sliding)
			blended[gd.source], depths[gd.source], sliding[gd.source] = true, depth, gd.sliding.Node
		}
	}
	return g.Rewrite(g, rates, func(n graph.Node, args []graph.Node) (graph.Node, bool) {
		op, from := g.Op(n), g.Args(n)
		if blended[n] {
			// The layer lies to one side, so that the comparison keeps its value at equality.
			share := g.Sum(g.Apply(op, graph.Zero, graph.Zero), g.Div(g.Sub(args[1], args[0]), depths[n]))
			return g.Select(sliding[n], g.Lesser(g.Greater(share, graph.Zero), graph.One), g.Apply(op, args...)), true
		}
		if op == graph.OpSelect && blended[from[0]] {
			mix := g.Add(args[2], g.Mul(args[0], g.Sub(args[1], args[2])))
			return g.Select(g.Eq(args[0], graph.One), args[1], g.Select(args[0], mix, args[2])), true
		}
		if op < graph.OpAnd || op > graph.OpNot || !blended[from[0]] && !blended[from[len(from)-1]] {
			return 0, false
		}
		blended[n] = true
		switch op {
		case graph.OpAnd:
			return g.Mul(args[0], args[1]), true
		case graph.OpOr:
			return g.Greater(args[0], args[1]), true
		}
		return g.Sub(graph.One, args[0]), true
	})
}

// guardRates returns the guards of the rates, and the rates with each minimum, maximum and absolute
// value written as a switch. Its other branch could otherwise come and go within a step, and leave no sign.
func (c *compiler) guardRates(given []graph.Node) (rates []graph.Node, guards []guard) {
	g, jumps := c.g, map[graph.Node]bool{}
	c.bends = map[graph.Node]bool{}
	rates = g.Rewrite(g, given, func(n graph.Node, args []graph.Node) (graph.Node, bool) {
		op := g.Op(n)
		if op == graph.OpLe {
			jumps[g.Le(args[0], args[1])] = true
		}
		if c.of(n) == 0 || !isKink(op) {
			return 0, false
		}
		condition, taken, other := c.branchesOf(op, args)
		c.bends[condition] = true
		return g.Select(condition, taken, other), true
	})
	maps.DeleteFunc(c.bends, func(condition graph.Node, _ bool) bool { return jumps[condition] })
	guards = c.guardsOf(rates, c.stalled.Node)
	for i, gd := range guards {
		guards[i].bends = c.bends[gd.source]
	}
	return rates, guards
}

// branchesOf takes a kink apart. Its comparison is not strict, or the graph would put it together again.
func (c *compiler) branchesOf(op graph.Op, args []graph.Node) (condition, taken, other graph.Node) {
	g, a := c.g, args[0]
	if op == graph.OpAbs {
		return g.Le(graph.Zero, a), a, g.Neg(a)
	}
	b := args[1]
	c.branches = append(c.branches, a, b)
	if op == graph.OpMin || op == graph.OpLesser {
		return g.Le(b, a), b, a
	}
	return g.Le(a, b), b, a
}

func isKink(op graph.Op) bool {
	return op == graph.OpMin || op == graph.OpMax || op == graph.OpLesser || op == graph.OpGreater || op == graph.OpAbs
}
