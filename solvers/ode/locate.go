package ode

import "math"

// locate narrows reach down to the first change of a guard, by the method of Anderson and
// Björck (BIT 13, 253, 1973) on whichever guard seems to change first. It ends just past the change.
func (l *lane) locate() {
	p := l.plan
	brackets := l.brackets[:0]
	for _, gd := range p.guards {
		first := l.get(gd.first)
		if l.get(gd.counts) != 0 {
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
		if changed == lastChanged {
			l.shrinkFarEnds(changed)
		}
		lastChanged = changed
	}
	l.set(p.reach, high)
	l.countStalls(high)
	l.markTouches()
	l.measureLag(high)
}

// markTouches notes the equalities whose sides met, and did not jump past each other.
func (l *lane) markTouches() {
	const continuous = 1e-3
	for _, b := range l.brackets {
		first := l.get(b.first)
		if b.touched != nil && b.changed && math.Abs(b.beyond) < continuous*math.Abs(first) {
			l.set(*b.touched, 1)
		}
	}
}

// bracket holds a guard's gap at both ends of the interval that is left.
type bracket struct {
	guardSlots
	was, changed bool
	low, high    float64 // but for shrinkFarEnds
	beyond       float64 // the gap at the high end itself
	progress     float64 // the share of its gap that an end lost when it last moved
}

// probe reports whether any guard has changed by the share x, and moves that end there.
func (l *lane) probe(x float64) bool {
	l.set(l.plan.x, x)
	l.run(l.plan.probe)
	isChanged := func(b *bracket) bool { return holds(l.get(b.gap), b.closed) != b.was }
	changed := false
	for i := range l.brackets {
		changed = changed || isChanged(&l.brackets[i])
	}
	for i := range l.brackets {
		b := &l.brackets[i]
		end := &b.low
		if changed {
			end, b.changed, b.beyond = &b.high, isChanged(b), l.get(b.gap)
		}
		*end, b.progress = l.get(b.gap), 1 - l.get(b.gap) / *end
	}
	return changed
}

func (l *lane) earliestRoot() float64 {
	earliest := 2.0
	for i := range l.brackets {
		b := &l.brackets[i]
		if share := b.low / (b.low - b.high); b.changed && share < earliest {
			earliest = share
		}
	}
	if earliest < 0 || earliest > 1 {
		return 0.5
	}
	return earliest
}

// shrinkFarEnds keeps the probes from creeping up on a root from one side.
func (l *lane) shrinkFarEnds(lowIsFar bool) {
	for i := range l.brackets {
		b := &l.brackets[i]
		factor := 0.5
		if b.progress > 0.5 && b.progress < 1 {
			factor = b.progress
		}
		if lowIsFar {
			b.low *= factor
		} else {
			b.high *= factor
		}
	}
}
