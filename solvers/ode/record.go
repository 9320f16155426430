package ode

import (
	"math"
	"math/bits"
)

// recordWithinSteps records the output times that the last steps have passed.
func (e *engine) recordWithinSteps() {
	for due := e.marked(e.plan.passedOutput); due != 0; {
		for left := due; left != 0; left &= left - 1 {
			if l := &e.lanes[bits.TrailingZeros64(left)]; !l.aimAtOutput() {
				due &^= l.bit
			}
		}
		if due == 0 {
			return
		}
		e.run(e.plan.curves.read)
		for left := due; left != 0; left &= left - 1 {
			l := &e.lanes[bits.TrailingZeros64(left)]
			l.record()
			if l.get(l.plan.output) > l.get(l.plan.t) {
				due &^= l.bit
			}
		}
	}
}

// aimAtOutput prepares to observe at the next output time, if the last step has reached it.
// One at the very end of the step waits for the stop, if anything else could happen there first.
func (l *lane) aimAtOutput() bool {
	p := l.plan
	when := l.get(p.output)
	if when == l.end && when == l.get(p.t) && p.course == nil && !l.mayChangeAtStop() {
		l.set(p.x, 1)
		l.set(p.when, when)
		return true
	}
	return l.aimWithinStep(when)
}

// mayChangeAtStop tells if anything but a schedule could act at the end of the last step.
func (l *lane) mayChangeAtStop() bool {
	return l.plan.jumps || l.plan.reacts() || l.get(l.plan.cut) != 0
}

// aimWithinStep prepares to observe at a time, if the last step was accepted and has passed it.
func (l *lane) aimWithinStep(when float64) bool {
	p := l.plan
	before := l.get(p.before)
	length := l.get(p.t) - before
	if when-before+instant(when) >= float64(l.get(p.reach)*length) || l.get(p.accepted) == 0 {
		return false
	}
	l.set(p.x, (when-before)/length)
	l.set(p.when, when)
	return true
}

// record copies out the curves that were just observed, for the next output time.
func (l *lane) record() {
	p := l.plan
	at, stride := l.recorded, len(p.times)
	l.dropTraces()
	l.weigh(&p.curves, func(curve int) (valueKind, int) { return curveValue, curve*stride + l.recorded })
	curves, column, width := l.result.Curves, l.column, l.width
	for _, s := range p.curves.values {
		curves[at] = column[s.index*width]
		at += stride
	}
	l.recorded++
	l.set(p.output, l.nextOutput())
}

func (l *lane) nextOutput() float64 {
	if l.recorded == len(l.plan.times) || l.searching() {
		return math.Inf(1)
	}
	return l.plan.times[l.recorded]
}

func (l *lane) setWake() {
	wake := l.nextReading()
	if l.awaitsOpening {
		wake = math.Inf(-1)
	}
	l.set(l.plan.wake, wake)
	l.set(l.plan.output, l.nextOutput())
}

// observeNow works out the curves of the present state.
func (l *lane) observeNow(when float64) {
	l.set(l.plan.x, 1)
	l.set(l.plan.when, when)
	l.run(l.plan.curves.read)
}
