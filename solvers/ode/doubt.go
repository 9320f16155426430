package ode

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
)

// A recorded value is in doubt if the drift changes it by more than a small share of
// itself. Three kinds are excused: a curve that has died away for good, a value that is
// passing through zero, and one that is only rounding error.

const (
	// graveShare of its size is an error that leaves nothing known of a value.
	graveShare = 0.1
	// promisedShare is the most error that a value may have. Two attempts that are thought to have more may agree by chance.
	promisedShare = 0.01
	// lastResortShare of its largest size is how closely the top rung can tell a state
	// that is the difference of larger terms.
	lastResortShare = 1e-9
	// driftMargin is how many drifts a value is moved by, so that a threshold nearby is felt.
	driftMargin = 4
)

// doubt names a value of a result.
type doubt struct {
	kind      valueKind
	index     int
	time      float64
	yardstick float64 // the size that it is judged against
	routine   bool    // it is listed only because all are
	grave     bool    // its error may be above promisedShare
}

type valueKind uint8

const (
	curveValue valueKind = iota
	finalValue
	peakValue
	crossingValue
	readingValue
)

func (r *Result) value(d doubt) float64 {
	return [...][]float64{r.Curves, r.Finals, r.Peaks, r.Crossings, r.Readings}[d.kind][d.index]
}

// readings are quantities that are recorded together, at the share x of the last step.
type readings struct {
	read           routine
	values, errors []slot
	first          int  // the index of the first value, which the others follow, and then the errors
	allSure        slot // as nearly always
	// measure works out the sizes, beside their own, that they may be judged against.
	measure    routine
	yardsticks []slot
	// fadings is nil, or has an entry for each quantity, which is nil if it cannot fade.
	fadings []*fading
}

// estimate is a value and its error.
type estimate struct{ value, error graph.Node }

// estimatesOf reads the quantities at the share x of the last step.
func (c *compiler) estimatesOf(when, x graph.Node, quantities []graph.Node) []estimate {
	g := c.g
	above, below := c.disturbed(driftMargin, when, x, quantities), c.disturbed(-driftMargin, when, x, quantities)
	estimates := make([]estimate, len(quantities))
	slopes := c.linearChanges(x, quantities)
	for i, value := range c.atEach(when, c.interpolant(x), quantities) {
		estimates[i] = estimate{value: value, error: g.Abs(slopes[i])}
		if c.of(quantities[i])&onState == 0 || c.isLinear(quantities[i]) {
			continue
		}
		change := g.Max(g.Abs(g.Sub(above[i], value)), g.Abs(g.Sub(below[i], value)))
		// What has no value on either side has none, whatever the errors.
		beside := g.Or(g.IsFinite(above[i]), g.IsFinite(below[i]))
		estimates[i].error = g.Select(g.Or(g.IsFinite(value), beside), g.Scale(1.0/driftMargin, change), graph.Zero)
	}
	return estimates
}

// linearChanges returns what the drift changes in those quantities that are linear.
func (c *compiler) linearChanges(x graph.Node, quantities []graph.Node) []graph.Node {
	g, drift := c.g, c.driftAt(x)
	linear := make([]graph.Node, len(quantities))
	for i, quantity := range quantities {
		if c.isLinear(quantity) {
			linear[i] = quantity
		}
	}
	changes := make([]graph.Node, len(quantities))
	for i, row := range g.Jacobian(linear, valuesOf(c.y)) {
		for _, slope := range row {
			changes[i] = g.Sum(changes[i], g.Select(g.IsFinite(slope.Node), g.Mul(slope.Node, drift(slope.Column)), graph.Zero))
		}
	}
	return changes
}

// leastErrors returns the errors that quantities are taken to have, as the steps' errors may
// cancel in the drift by luck. A difference of states has no margin for that. For the rest it
// would take a step that is far too long, which its bulge shows too.
func (c *compiler) leastErrors(quantities []graph.Node, estimates []estimate) []graph.Node {
	const usualShare, bulgeShare = 0.1, 0.3 // of the tolerance, and of the bulge
	g := c.g
	usual, bulges := make([]graph.Node, len(c.y)), make([]graph.Node, len(c.y))
	for i, y := range c.y {
		usual[i] = g.Mul(g.Scale(usualShare, c.relTol.Node), g.Abs(y.Node))
	}
	for i, bulge := range c.bulge {
		bulges[i] = g.Scale(bulgeShare, g.Abs(bulge.Node))
	}
	at := func(roots []graph.Node) []graph.Node { return c.atEach(c.when.Node, c.interpolant(c.x.Node), roots) }
	least := at(c.roundingOf(quantities, bulges))
	for i, bound := range at(c.roundingOf(quantities, usual)) {
		switch {
		case !c.isShifted(quantities[i]):
		case c.chosen:
			least[i] = graph.Zero
		default:
			least[i] = g.Lesser(g.Scale(graveShare/2, g.Abs(estimates[i].value)), bound)
		}
	}
	return least
}

// writeReadings finishes the routine that w has begun.
func (c *compiler) writeReadings(w *writer, quantities []graph.Node, estimates []estimate) (r readings) {
	g := c.g
	r.allSure = c.slot()
	r.first, r.values, r.errors = r.allSure.index+1, c.slots(len(quantities)), c.slots(len(quantities))
	var shortfalls []graph.Node
	for i, least := range c.leastErrors(quantities, estimates) {
		e := estimates[i]
		if least != graph.Zero {
			e.error = g.Greater(least, e.error)
		}
		w.put(r.values[i], e.value)
		w.put(r.errors[i], e.error)
		size := g.Greater(g.Sub(g.Const(-nextToNothing), e.value), e.value) // below zero if the value must be set to 0
		shortfalls = append(shortfalls, g.Lesser(graph.Zero, g.FMA(g.Const(-1/c.doubtfulShare), e.error, size)))
	}
	if len(quantities) > 0 {
		w.put(r.allSure, g.Ge(reduce(shortfalls, g.Add), graph.Zero))
	}
	r.read = w.done()

	w = c.write()
	r.yardsticks = w.keep(c.yardsticksOf(quantities))
	r.measure = w.done()
	return r
}

// yardsticksOf returns the size, beside its own, that each quantity may be judged against.
// One that is passing through zero moves away from it both before and after.
func (c *compiler) yardsticksOf(quantities []graph.Node) []graph.Node {
	const nearby, movedShare, dominantShare = 0.25, 0.4, 1e-4
	g, x := c.g, c.x.Node
	state := c.interpolant(x)
	// The stand-ins keep the states in the noise from being moved to the share x.
	noise, standIns, originals := make([]graph.Node, len(c.y)), valuesOf(c.slots(len(c.y))), map[graph.Node]graph.Node{}
	for i := range noise {
		// Rounding is measured at the end of the step, and says nothing of a state that is far above it there.
		dominates := g.Gt(c.rounding[i].Node, g.Scale(dominantShare, g.Abs(c.y[i].Node)))
		rounding := g.Select(dominates, c.rounding[i].Node, graph.Zero)
		noise[i] = g.FMA(c.lastResort.Node, c.largest[i].Node, g.Add(rounding, g.Const(nothing)))
		originals[standIns[i]] = noise[i]
	}
	withoutNoise := c.atEach(c.when.Node, func(i int) graph.Node {
		return g.Select(g.Lt(g.Abs(state(i)), noise[i]), graph.Zero, state(i))
	}, quantities)
	yardsticks := g.Substitute(c.atEach(c.when.Node, state, c.roundingOf(quantities, standIns)), originals)
	// Before its start, the polynomial of a steep rise turns and rises again, as if from zero.
	earlier := c.within(g.Greater(g.Sub(x, g.Const(nearby)), graph.Zero), quantities)
	later := c.within(g.Add(x, g.Const(nearby)), quantities)
	for i, value := range c.atEach(c.when.Node, state, quantities) {
		// A logarithm or a ratio of rounding errors is not excused as one of them.
		rounding := g.Select(g.IsFinite(g.Add(withoutNoise[i], yardsticks[i])), yardsticks[i], graph.Zero)
		moved := g.Min(g.Abs(g.Sub(earlier[i], value)), g.Abs(g.Sub(later[i], value)))
		yardsticks[i] = g.Sum(g.Scale(1/c.doubtfulShare, rounding), g.Select(g.IsFinite(moved), g.Scale(movedShare, moved), graph.Zero))
	}
	return yardsticks
}

// writeEndings reads the final values and then the peaks. Neither is excused as having
// died away, as a study may do anything with them.
func (c *compiler) writeEndings(finals, peaked []graph.Node) readings {
	g := c.g
	quantities := append(finals[:len(finals):len(finals)], peaked...)
	estimates := c.estimatesOf(c.when.Node, graph.One, quantities)
	for i, peak := range c.peaks {
		e := &estimates[len(finals)+i]
		atEnd := g.Or(g.Gt(e.value, peak.Node), g.Eq(peak.Node, g.Const(math.Inf(-1))))
		e.value, e.error = g.Select(atEnd, e.value, peak.Node), g.Select(atEnd, e.error, c.peakErrors[i].Node)
	}
	return c.writeReadings(c.write(), quantities, estimates)
}

// mayDoubt tells if the values just read must be weighed.
func (l *lane) mayDoubt(r *readings) bool { return (l.get(r.allSure) == 0 || l.doubtAll) && !l.once }

// weigh lists the values in doubt among those just read. name says which value each is.
func (l *lane) weigh(r *readings, name func(quantity int) (valueKind, int)) {
	share, doubtAll, measured := l.plan.doubtfulShare, l.doubtAll, false
	for i := l.nextToWeigh(r, 0); i < len(r.values); i = l.nextToWeigh(r, i+1) {
		s := r.values[i]
		value, err := l.get(s), l.get(r.errors[i])
		if value < 0 && value > -nextToNothing {
			l.set(s, 0)
		}
		sure := err-float64(share*math.Abs(value)) <= 0 // not if both are infinite
		if sure && !doubtAll {
			continue
		}
		if r.fadings != nil && l.hasDiedAway(r.fadings[i], value, err, sure) {
			if !sure && err > graveShare*value { // or if it is negative
				l.set(s, 0) // which no one can take for a small number that is right
			}
			continue
		}
		if !measured {
			l.run(l.plan.measure)
			l.run(r.measure)
			measured = true
		}
		d := doubt{time: l.get(l.plan.when), yardstick: l.get(r.yardsticks[i])}
		d.kind, d.index = name(i)
		if finite(value) {
			d.yardstick += math.Abs(value)
		}
		l.doubtIfLarge(err, d)
	}
}

// nextToWeigh passes over the values that are plainly sure, from the i-th on.
func (l *lane) nextToWeigh(r *readings, i int) int {
	if l.doubtAll {
		return i
	}
	share, width, count := l.plan.doubtfulShare, l.width, len(r.values)
	values, errors := l.column[r.first*width:], l.column[(r.first+count)*width:]
	for i < count && errors[i*width] < share*values[i*width] {
		i++
	}
	return i
}

func (l *lane) doubtIfLarge(err float64, d doubt) {
	d.routine = err == 0 || err <= l.plan.doubtfulShare*d.yardstick
	d.grave = !d.routine && !(err <= promisedShare*d.yardstick)
	if l.doubtAll || !d.routine {
		l.valuesInDoubt = append(l.valuesInDoubt, d)
	}
}
