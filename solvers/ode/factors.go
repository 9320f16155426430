package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// factored is the linear system of a step, shift·M − J.
type factored struct {
	shift  graph.Node
	solve  vectorFunction
	byTime []graph.Node // ∂f/∂t
	// pivots has, for each state and hub, the lesser of its diagonal entry and its pivot.
	pivots  []graph.Node
	suspect graph.Node // the step may be too long for a feedback; see feedback.go
}

// linearSystem returns the entries of a step's matrix, and all else that needs no factors.
func (c *compiler) linearSystem(step interval) (f factored, entries []graph.Node) {
	g := c.g
	slopes := c.at(step.from, step.y, slices.Concat(c.slopes, c.byTime))
	entries = slopes[:len(c.slopes)]
	f = factored{shift: g.Scale(1/c.method.gamma, g.Div(graph.One, step.length)), byTime: slopes[len(c.slopes):]}
	for e := range entries {
		if entries[e] != graph.Zero {
			entries[e] = g.Neg(entries[e])
		}
	}
	for i, e := range c.pattern.diagonal[:len(c.y)] {
		if !c.moving[i].Algebraic {
			entries[e] = g.Sum(f.shift, entries[e])
		}
	}
	return f, entries
}

func (c *compiler) writeFactors(w *writer, step interval, pivoting bool) factored {
	g := c.g
	f, entries := c.linearSystem(step)
	for i, slope := range f.byTime {
		if slope != graph.Zero && w.staged {
			f.byTime[i] = w.keep(f.byTime[i : i+1])[0].Node
		}
	}
	if pivoting {
		f.solve, f.pivots = c.writePivoting(w, entries)
		f.suspect = c.suspicion(c.isAnyNegative(step, f.pivots), graph.One)
		return f
	}
	factors := factorInOrder(g, c.pattern, entries, false)
	f.suspect = c.suspicion(c.outrunsPositiveFeedback(step), c.outrunsNegativeFeedback(entries, factors))
	for i, e := range c.pattern.diagonal {
		pivot := factors.rows[i].pivot
		if pivot != entries[e] {
			pivot = g.Lesser(pivot, entries[e])
		}
		f.pivots = append(f.pivots, pivot)
	}
	if w.staged {
		factors.values, f.pivots = valuesOf(w.keep(factors.values)), valuesOf(w.keep(f.pivots))
		f.suspect = w.keep([]graph.Node{f.suspect})[0].Node
	}
	f.solve = w.function(len(c.y), factors.solve)
	return f
}

// writePivoting leaves the factors and the solving to Go code, lane by lane.
func (c *compiler) writePivoting(w *writer, entries []graph.Node) (vectorFunction, []graph.Node) {
	matrix, vector, pivots := w.keep(entries), w.slots(len(c.y)), w.slots(c.pattern.size())
	w.call(w.add(action{direct: func(e *engine) { e.eachBusy(func(l *lane) { l.factor(matrix, pivots) }) }}))
	solve := w.add(action{direct: func(e *engine) { e.eachBusy(func(l *lane) { l.solve(vector) }) }})
	return func(right []graph.Node) []graph.Node {
		w.putAll(vector, right)
		w.call(solve)
		return valuesOf(vector)
	}, valuesOf(pivots)
}

func (l *lane) factor(matrix, pivots []slot) {
	if l.factors == nil {
		l.factors = newPivotingLU(l.plan.pattern)
		l.factors.sound = slices.Repeat([]float64{math.Inf(1)}, l.factors.size())
	}
	l.getAll(l.factors.entries, matrix)
	shift := 1 / (l.plan.method.gamma * (l.get(l.plan.t) - l.get(l.plan.before)))
	for i, y := range l.plan.yBefore {
		if !l.plan.moving[i].Algebraic {
			l.factors.sound[i] = shift / 2
		}
		l.factors.sizes[i] = l.tolerance(i, l.get(y))
	}
	for hub, f := len(l.plan.y), l.factors; hub < f.size(); hub++ {
		f.sizes[hub] = 0
		for e := f.starts[hub]; e < f.diagonal[hub]; e++ {
			f.sizes[hub] += float64(math.Abs(f.entries[e]) * f.sizes[f.columns[e]])
		}
	}
	f := l.factors
	l.singular = !f.factor()
	// Pivots off the diagonal hide which state grows, but not that one does.
	grows := !l.singular && l.plan.constraints == nil && f.hasNegativeDeterminant()
	for turn, i := range f.order {
		pivot := f.entries[f.diagonal[i]]
		if !l.singular && f.pivots[turn] == i {
			pivot = min(pivot, 1/f.inverses[turn])
		}
		if grows {
			pivot = -1
		}
		l.set(pivots[i], pivot)
	}
}

func (l *lane) solve(vector []slot) {
	if l.singular {
		l.fill(vector, math.NaN())
		return
	}
	l.vector = resized(l.vector, l.factors.size())
	clear(l.vector)
	l.getAll(l.vector, vector)
	l.factors.solve(l.vector)
	l.setAll(vector, l.vector)
}
