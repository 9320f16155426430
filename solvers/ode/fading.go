package ode

import (
	"cmp"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A curve that shows its states as they are need not be followed once it has died away.
// Whether that was for good is known only at the end of the run.

// fadedShare of its earlier size is where a curve has died away.
const fadedShare = 1e-6

// fading follows such a curve.
type fading struct {
	curve    int
	quantity graph.Node
	// level is 0 until the curve is first excused, and then where it counts as dead.
	level slot
	// largest is its largest size, since the start or since it was first excused.
	largest slot
	start   slot // its value at the start of the step
	// growth is above zero if one of its states multiplies by itself.
	growth slot
}

func (c *compiler) layOutFadings(curves []graph.Node) {
	for i, curve := range curves {
		if c.of(curve) == onState && c.isPlain(curve) {
			c.fadings = append(c.fadings, fading{curve: i, quantity: curve, level: c.slot(), largest: c.slot(), growth: c.slot()})
		}
	}
}

// writeFadings follows the curves through a step.
func (c *compiler) writeFadings(w *writer, step interval) {
	quantities := make([]graph.Node, len(c.fadings))
	for i, f := range c.fadings {
		quantities[i] = f.quantity
	}
	for i, value := range c.at(step.from, step.y, quantities) {
		largest := c.fadings[i].largest
		w.put(largest, c.g.Greater(c.g.Abs(value), largest.Node))
	}
}

func (c *compiler) writeCurves(curves []graph.Node) readings {
	w, starts, fadings := c.write(), c.within(graph.Zero, curves), make([]*fading, len(curves))
	for i, f := range c.fadings {
		fadings[f.curve] = &c.fadings[i]
		c.fadings[i].start = w.slotOf(starts[f.curve])
	}
	r := c.writeReadings(w, curves, c.estimatesOf(c.when.Node, c.x.Node, curves))
	r.fadings = fadings
	return r
}

// writeRegrowth asks the rates, as the values of a curve that has died away may be all error.
func (c *compiler) writeRegrowth() routine {
	if len(c.fadings) == 0 {
		return nil
	}
	g, w := c.g, c.write()
	slopes := ownSlopes(g, c.rates, valuesOf(c.y))
	for _, f := range c.fadings {
		var growths []graph.Node
		for _, variable := range g.Variables(f.quantity) {
			_, index, _ := g.Variable(variable)
			if i := c.movingIndex(slot{index: index}); i >= 0 && !c.moving[i].Algebraic {
				growths = append(growths, g.Select(variable, slopes[i], graph.Zero))
			}
		}
		w.put(f.growth, reduce(growths, g.Greater))
	}
	return w.done()
}

// hasDiedAway excuses a value of a curve, if it can. One that is sure may come back.
func (l *lane) hasDiedAway(f *fading, value, err float64, sure bool) bool {
	const followedRungs = 4 // by a lone run, which can afford them
	if f == nil || l.plan.options.Precise && l.rung < followedRungs || slices.Contains(l.returned, f.curve) {
		return false
	}
	level := cmp.Or(l.get(f.level), fadedShare*l.get(f.largest))
	if !(math.Abs(value)+err < level) {
		return false
	}
	if sure {
		return true
	}
	// The start of the step tells dying away from passing through zero, and from growing back.
	start := math.Abs(l.get(f.start))
	if start >= level || math.Abs(value) > start && math.Signbit(value) == math.Signbit(l.get(f.start)) {
		return false
	}
	if l.get(f.level) == 0 {
		l.set(f.level, level)
		l.set(f.largest, 0)
		l.excused = true
	}
	return true
}

// closeFadings takes the excuse back from a curve that has returned, or is about to.
func (l *lane) closeFadings() {
	if !l.excused {
		return
	}
	l.run(l.plan.regrowth)
	for i := range l.plan.fadings {
		f := &l.plan.fadings[i]
		level := l.get(f.level)
		if level == 0 {
			continue
		}
		last := l.result.Curves[(f.curve+1)*len(l.plan.times)-1]
		if max(l.get(f.largest), math.Abs(last)) > level || l.get(f.growth) > 0 {
			l.returned = append(l.returned, f.curve)
			l.lost = cmp.Or(l.lost, Failure{Reason: Unsettled, Time: l.end})
		}
	}
}
