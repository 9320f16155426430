package ode

import "math"

// recordWithinSteps records the output times that the last steps have passed.
func (e *engine) recordWithinSteps() {
	p := e.plan
	output, now := e.row(p.output), e.row(p.t)
	for due := e.marked(p.passedOutput); due != 0; {
		if due = e.aim(due, output, (*lane).mayEndWithOutput); due == 0 {
			return
		}
		e.run(p.curves.read)
		again := laneSet(0)
		for ; due != 0; due = due.rest() {
			i := due.first()
			e.lanes[i].record()
			if output[i] <= now[i] {
				again |= 1 << i
			}
		}
		due = again
	}
}

// mayEndWithOutput tells if an output at the very end of a step need not wait for the stop.
func (l *lane) mayEndWithOutput() bool { return l.get(l.plan.t) == l.end && l.plan.course == nil }

// aim prepares some lanes, whose last steps were accepted, to observe at their times. It returns those
// that have passed them. A time at the very end of a step waits for the stop, if anything could happen there first.
func (e *engine) aim(lanes laneSet, times *row, mayEnd func(*lane) bool) laneSet {
	p := e.plan
	before, now, reach, x, when := e.row(p.before), e.row(p.t), e.row(p.reach), e.row(p.x), e.row(p.when)
	for left := lanes; left != 0; left = left.rest() {
		i := left.first()
		passed, length := times[i]-before[i], now[i]-before[i]
		x[i], when[i] = passed/length, times[i]
		if passed+instant(times[i]) < float64(reach[i]*length) {
			continue
		}
		if l := &e.lanes[i]; times[i] != now[i] || l.mayChangeAtStop() || !mayEnd(l) {
			lanes &^= l.bit
		}
		x[i] = 1
	}
	return lanes
}

// mayChangeAtStop tells if anything but a schedule could act at the end of the last step.
func (l *lane) mayChangeAtStop() bool {
	return l.plan.jumps || l.plan.reacts() || l.get(l.plan.cut) != 0
}

// record copies out the curves that were just observed, for the next output time.
func (l *lane) record() {
	p := l.plan
	if len(p.remote) > 0 {
		l.dropTraces()
	}
	stride := len(p.times)
	if l.mayDoubt(&p.curves) {
		l.weigh(&p.curves, func(curve int) (valueKind, int) { return curveValue, curve*stride + l.recorded })
	}
	curves, column, width := l.result.Curves, l.column, l.width
	for at, from := l.recorded, p.curves.first*width; at < len(curves); at, from = at+stride, from+width {
		curves[at] = column[from]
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
