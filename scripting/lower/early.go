package lower

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// In an irregular lowering, a long loop that the values may end goes on only while some lane needs it.
// A lane that has left takes the further turns as it would in any loop, with no effect.

const (
	shortestEarly = 256 // turns; a loop of fewer just takes them all
	// allowance is about the operations that one call may spend in such loops, since a run cannot be
	// interrupted. Each lane has its own, so that it is the pair alone that decides whether goja takes over.
	allowance = 1e9
)

// mayLeave reports whether a turn may take a jump out of the loop.
func (r *roller) mayLeave() bool {
	return slices.ContainsFunc(r.frame.exits, func(e exit) bool {
		i := slices.IndexFunc(r.carries, func(c carry) bool { return c.slot == e.taken })
		return i >= 0 && r.carries[i].during != r.get(e.taken)
	})
}

// considerEndingEarly comes at the end of a turn.
func (r *roller) considerEndingEarly() {
	l := r.loop
	l.endsEarly = r.irregular && greatest(l.count, r.loops) >= shortestEarly && r.mayLeave()
	if !l.endsEarly {
		return
	}
	r.isLast = l.count == endless
	if l.count.isConstant() && l.count.offset > l.mostTurns {
		l.count, r.isLast = at(l.mostTurns), true
	}
	isOver := r.g.Or(r.leaving(), r.truth(r.get(r.doubt)))
	l.goOn = r.g.And(r.conditionSince(0), r.g.Not(isOver))
}

// turnCost estimates the operations of the present turn, or of that of a loop within it, of which all take
// as long as the last. Loops that end early are left out, as they count their own.
func (e *emitter) turnCost(l *loop, inner []*loop) graph.Node {
	const perStep = 8
	g := e.Graph
	cost := g.Const(float64(perStep * (len(l.steps) + len(l.carried))))
	for _, s := range l.steps {
		if s.loop == nil || s.loop.endsEarly {
			continue
		}
		count := s.loop.count.times(-1)
		for k, between := range slices.Backward(inner) {
			count = lastTurn(count, len(e.loops)+k, between.count)
		}
		turns := g.Greater(e.Builder.Number(e.index(count.times(-1))), graph.Zero)
		cost = g.Add(cost, g.Mul(turns, e.turnCost(s.loop, append(slices.Clip(inner), s.loop))))
	}
	return cost
}

// In a routine with such loops, the allowance that is left is the first item of scratch, and of what a side keeps.
const allowanceItem = 0

func (e *emitter) grantAllowance() {
	e.Builder.Store(e.Target.Scratch, lanes.At(allowanceItem), e.Graph.Select(e.Wanted, e.Graph.Const(allowance), graph.Zero))
}

func (e *emitter) allowanceLeft() graph.Node {
	return e.Builder.Load(e.Target.Scratch, lanes.At(allowanceItem))
}

// spendAllowance ends a turn.
func (e *emitter) spendAllowance(l *loop) {
	g, goOn := e.Graph, e.image(l.goOn)
	left := g.Sub(e.allowanceLeft(), g.Select(goOn, e.turnCost(l, nil), graph.Zero))
	e.Builder.Store(e.Target.Scratch, lanes.At(allowanceItem), left)
	e.Builder.GoOnWhile(g.And(goOn, g.Gt(left, graph.Zero)))
}

// unlessCutShort makes the result NaN where any part has used up its allowance.
func (e *emitter) unlessCutShort(result graph.Node) graph.Node {
	g, least := e.Graph, e.allowanceLeft()
	for _, side := range []Side{First, Second} {
		least = g.Lesser(least, e.LoadKept(side, e.itemAt(at(allowanceItem))))
	}
	return g.Select(g.Gt(least, graph.Zero), result, g.Const(math.NaN()))
}
