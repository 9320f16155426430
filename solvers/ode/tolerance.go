package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A step's error in a state is held to a share of the state's present size. That cannot
// hold at zero, so there is a floor, which is a share of the largest size that the state
// has had. One that starts at zero has no size yet, and borrows a guess from the nominal
// run. Floors only save work: a run sees what they cost it, and lowers them if it must.

const (
	// unknownShare of a typical size is the guess for a state that the nominal run left at zero.
	unknownShare = 1e-4
	// leastFloor keeps tolerances clear of numbers too small to have all their digits.
	leastFloor = 1e-280
	// nothing is the size below which a value counts as zero.
	nothing = 1e-270
	// nextToNothing is how far below zero an error of that size may take a value.
	nextToNothing = 10 * nothing
)

// allowance is what a step may get wrong in one state.
type allowance struct {
	size      graph.Node // the larger of the state's sizes at the ends of the step, or for a series at its start
	floor     graph.Node
	tolerance graph.Node
	// aim is less for a falling state in an explicit step. Below its floor it would otherwise
	// come to rest at the edge of the step's stability, and hide a slow growth there.
	aim graph.Node
}

// writeAllowances also raises the states' largest sizes.
func (c *compiler) writeAllowances(w *writer, step interval, sizes, falling []graph.Node) []allowance {
	const fallingShare = 0.01
	g := c.g
	allowances := make([]allowance, len(c.y))
	leverages := c.at(step.from, step.y, c.leverages)
	for i, y := range step.y {
		size, largest := sizes[i], g.Greater(g.Abs(y), c.largest[i].Node)
		coarse := g.FMA(c.absTol.Node, largest, c.leeway[i].Node)
		floor := g.FMA(c.depth.Node, coarse, c.noise[i].Node)
		if leverages[i] != graph.Zero {
			felt := g.Add(g.Div(c.deepRelTol.Node, leverages[i]), c.noise[i].Node)
			floor = g.Select(falling[i], g.Lesser(felt, floor), floor)
		}
		deep := g.Lesser(g.Mul(c.deepRelTol.Node, size), coarse)
		tolerance := g.Greater(g.FMA(c.relTol.Node, size, floor), deep)
		aim := tolerance
		if c.method.explicit() {
			aim = g.Select(falling[i], g.Lesser(g.FMA(g.Const(fallingShare), size, c.noise[i].Node), tolerance), tolerance)
		}
		allowances[i] = allowance{size, floor, tolerance, aim}
		w.put(c.largest[i], largest)
	}
	return allowances
}

// leveragesOf returns, for each state, the largest relative change that a unit of it makes
// in a divisor, a comparison, a logarithm or a root that is read.
// y/(K+y) and y > K look the same for all y above K, so no
// estimate of errors shows that y should have fallen below it. The floor must.
func (c *compiler) leveragesOf(roots, read []graph.Node) []graph.Node {
	g := c.g
	var terms, perSize []graph.Node
	feel := func(term, size graph.Node) {
		if c.of(term)&onState != 0 {
			terms = append(terms, term)
			perSize = append(perSize, g.Div(graph.One, size))
		}
	}
	for _, n := range g.Reachable(read...) {
		if op := g.Op(n); op == graph.OpSqrt || op == graph.OpPow {
			feel(g.Args(n)[0], g.Args(n)[0])
		}
	}
	for _, n := range g.Reachable(slices.Concat(roots, read)...) {
		args := slices.Clone(g.Args(n))
		switch op := g.Op(n); op {
		case graph.OpDiv:
			if !c.isElementary(args[1]) || c.hasPower(args[1]) {
				feel(args[1], args[1])
			}
		case graph.OpExp, graph.OpTanh, graph.OpAtan:
			feel(args[0], graph.One)
		case graph.OpTruth, graph.OpLog, graph.OpLog2, graph.OpLog10:
			feel(args[0], args[0])
		case graph.OpLt, graph.OpLe, graph.OpEq, graph.OpNe, graph.OpMin, graph.OpMax, graph.OpLesser, graph.OpGreater:
			if op.Logical() && !c.bends[n] || !slices.Contains(args, graph.Zero) {
				feel(g.Sub(args[0], args[1]), g.Add(g.Abs(args[0]), g.Abs(args[1])))
			}
		}
	}
	leverages := make([]graph.Node, len(c.y))
	for k, row := range g.Jacobian(terms, valuesOf(c.y)) {
		for _, slope := range row {
			leverages[slope.Column] = g.Greater(g.Abs(g.Mul(slope.Node, perSize[k])), leverages[slope.Column])
		}
	}
	return leverages
}

// tolerance is a state's tolerance on the lowest rung, which serves as its unit.
func (l *lane) tolerance(i int, y float64) float64 {
	p := l.plan
	return float64(p.options.RelTol*math.Abs(y)) + float64(p.options.AbsTol*l.get(p.largest[i])) + l.get(p.leeway[i])
}

func (l *lane) floor(i int) float64 {
	return float64(l.get(l.plan.depth)*l.tolerance(i, 0)) + l.get(l.plan.noise[i])
}

func (l *lane) setTolerances() {
	p, rung := l.plan, &l.plan.ladder[l.rung]
	if l.once {
		rung = &p.exploring
	}
	l.set(p.relTol, rung.relTol)
	l.set(p.absTol, rung.absTol)
	l.set(p.deepRelTol, rung.deepRelTol)
	l.set(p.depth, rung.depth)
	l.set(p.lastResort, 0)
	if l.rung == topRung {
		l.set(p.lastResort, lastResortShare)
	}
	column, width := l.column, l.width
	for i, guess := range l.guesses {
		column[p.leeway[i].index*width] = greater(rung.absTol*guess, leastFloor)
	}
}

// guessSizes is called at the start of a run's first attempt.
func (l *lane) guessSizes() {
	guesses, n := l.getAll(l.guesses, l.plan.y), l.nominal
	typical := n.typical
	if typical == 0 {
		typical = typicalSize(guesses)
	}
	for i, initial := range guesses {
		switch {
		case initial != 0 && !l.plan.moving[i].Algebraic:
			guesses[i] = math.Abs(initial)
		case n.largest[i] != 0:
			guesses[i] = greater(n.largest[i], n.faintest)
		default:
			guesses[i] = typical * unknownShare
		}
	}
	l.guesses = guesses
}

// shrinkGuesses lets the next attempt use the sizes that this one found.
func (l *lane) shrinkGuesses() {
	for i, guess := range l.guesses {
		if largest := l.largestOf(i); largest > 0 {
			l.guesses[i] = min(guess, largest)
		}
	}
}

// typicalSize is the median of the sizes that are not zero, or 1.
func typicalSize(values []float64) float64 {
	var sizes []float64
	for _, value := range values {
		if value != 0 {
			sizes = append(sizes, math.Abs(value))
		}
	}
	if len(sizes) == 0 {
		return 1
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

// largestOf includes the present state, which the next step would add.
func (l *lane) largestOf(i int) float64 {
	largest := l.get(l.plan.largest[i])
	if l.get(l.plan.accepted) == 0 {
		return largest
	}
	return max(largest, math.Abs(l.get(l.plan.y[i])))
}

// liftFloors frees a run whose steps have shrunk to nothing because states rise from
// nothing, as a high power of time. No step is short beside that. Their floors are
// raised until the next review, as are any that only a higher rung has lowered.
// It reports whether there were any.
func (l *lane) liftFloors() (lifted bool) {
	const abrupt, lift, mostLifts, triesLifted = 1.2, 1e12, 20, 30
	p, now := l.plan, l.reached()
	if now-l.liftedAt > 1e-9*l.get(p.span) {
		l.lifts, l.liftedAt = 0, now
	}
	l.lifts++
	starts := l.getAll(nil, p.yBefore)
	rates := l.ratesAt(l.get(p.before), starts)
	if l.lifts > mostLifts || l.runaway(starts, rates) >= 0 {
		return false
	}
	for i, start := range starts {
		size := math.Abs(start + float64(rates[i]*(l.get(p.t)-l.get(p.before))))
		if end := math.Abs(l.get(p.y[i])); end > size || p.moving[i].Algebraic {
			size = end
		}
		if size > abrupt*math.Abs(start) && finite(size) {
			l.set(p.noise[i], max(l.get(p.noise[i]), lift*size))
			lifted = true
		} else if l.hasEarlier || l.nominal.rung > 0 && l.liftedAt == l.start {
			l.set(p.noise[i], max(l.get(p.noise[i]), min(lift*size, l.tolerance(i, 0))))
			lifted = true
		}
	}
	l.set(p.nextStep, float64(nearlyFinest*math.Abs(now))+float64(32*shortestStep*l.get(p.span)))
	l.set(p.review, l.get(p.tries)+triesLifted)
	return lifted
}
