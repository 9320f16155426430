package ode

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
)

// constraints are the algebraic equations, as a system in the algebraic states alone.
type constraints struct {
	members           []int // of y
	unknowns          []slot
	residuals, slopes []slot
	pattern           *pattern
	evaluate          routine
}

// writeConstraints returns nil if there are none.
func (c *compiler) writeConstraints(rates []graph.Node) *constraints {
	var cs constraints
	var residuals, slopes []graph.Node
	for i, state := range c.moving {
		if state.Algebraic {
			cs.members, cs.unknowns, residuals = append(cs.members, i), append(cs.unknowns, c.y[i]), append(residuals, rates[i])
		}
	}
	if len(residuals) == 0 {
		return nil
	}
	cs.pattern, slopes, _ = c.differentiate(c.flattenRoots(residuals), valuesOf(cs.unknowns), nil)
	w := c.write()
	cs.residuals, cs.slopes = w.keep(c.forgiveRoots(residuals)), w.keep(slopes)
	cs.evaluate = w.done()
	return &cs
}

// newton is the working memory for making a lane's algebraic states consistent.
type newton struct {
	*constraints
	lane                      *lane
	factors                   *pivotingLU
	guess, point, move, after []float64
}

// satisfyConstraints solves for the algebraic states, from their present values. If
// that fails, as it does from a guess of 0 where a slope vanishes, it tries others.
func (l *lane) satisfyConstraints() *Failure {
	cs := l.plan.constraints
	if cs == nil {
		return nil
	}
	if l.newton == nil {
		l.newton = &newton{constraints: cs, lane: l, factors: newPivotingLU(cs.pattern)}
	}
	n := l.newton
	n.guess = l.getAll(n.guess, cs.unknowns)
	for _, nudge := range [...]float64{0, 0.1, -0.1, 10, -10} {
		for k, i := range cs.members {
			uneven := 1 + float64(k)/float64(len(cs.members))
			l.set(cs.unknowns[k], n.guess[k]+float64(nudge*uneven*max(math.Abs(n.guess[k]), l.guesses[i])))
		}
		if n.solve() {
			return nil
		}
	}
	return l.failure(Inconsistent, l.plan.moving[cs.members[n.worst()]].Name)
}

// solve is Newton's method, damped by Deuflhard's test that the next move is shorter.
func (n *newton) solve() bool {
	const mostTurns, closeEnough = 200, 0.01 // of a tolerance
	l := n.lane
	l.run(n.evaluate)
	for range mostTurns {
		n.point = l.getAll(n.point, n.unknowns)
		l.getAll(n.factors.entries, n.slopes)
		for k, i := range n.members {
			n.factors.sizes[k] = l.tolerance(i, n.point[k])
		}
		if !n.factors.factor() {
			return false
		}
		var length float64
		if n.move, length = n.correction(n.move); length <= closeEnough {
			n.moveBy(1)
			return true
		}
		if !n.descend(length) {
			return length <= 1 // rounding allows no better
		}
	}
	return false
}

// correction returns the move that the present residuals ask for, and its length in tolerances.
func (n *newton) correction(room []float64) (move []float64, length float64) {
	move = n.lane.getAll(room, n.residuals)
	n.factors.solve(move)
	for k, m := range move {
		length = max(length, math.Abs(m)/n.factors.sizes[k])
	}
	return move, length
}

func (n *newton) descend(length float64) bool {
	for share := 1.0; share > 1e-12; share /= 2 {
		n.moveBy(share)
		n.lane.run(n.evaluate)
		var left float64
		if n.after, left = n.correction(n.after); left < length {
			return true
		}
	}
	return false
}

func (n *newton) moveBy(share float64) {
	for k, unknown := range n.unknowns {
		n.lane.set(unknown, n.point[k]-float64(share*n.move[k]))
	}
}

// worst returns the equation with the largest residual.
func (n *newton) worst() (worst int) {
	for k, residual := range n.residuals {
		if size := math.Abs(n.lane.get(residual)); size > math.Abs(n.lane.get(n.residuals[worst])) || math.IsNaN(size) {
			worst = k
		}
	}
	return worst
}
