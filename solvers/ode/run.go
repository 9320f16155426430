package ode

import "math"

// refill gives the lane the next run that gets past its start, or leaves it idle.
func (l *lane) refill() {
	if l.result != nil {
		l.job, l.busy = job{}, l.busy-1
	}
	for len(l.waiting) > 0 {
		l.job, l.waiting = l.waiting[0], l.waiting[1:]
		l.sizing.reset(l.mostSteps)
		l.result.Steps = 0
		if l.result.Failure = l.launch(); l.result.Failure == nil {
			l.busy++
			return
		}
	}
	l.job = job{}
}

// launch puts the lane at the start of its run, leaving nothing of what it held before.
func (l *lane) launch() *Failure {
	p, result := l.plan, l.result
	result.Curves = resized(result.Curves, len(p.curves)*len(p.times))
	result.Crossings = resized(result.Crossings, len(p.crossed))
	for i := range result.Crossings {
		result.Crossings[i] = math.Inf(1)
	}
	l.setAll(p.parameters, l.parameters)
	l.run(p.initialise)
	for i, home := range p.homes {
		l.set(home, l.get(p.initials[i]))
	}
	l.set(p.t, p.start)
	l.set(p.accepted, 1)
	l.set(p.reach, 1)
	l.set(p.stalled, 0)
	l.set(p.spoilt, 0)
	l.stalls, l.slides = 0, 0
	l.set(p.idealBefore, 0)
	l.set(p.nextStep, firstStep*(p.end-p.start))
	l.set(p.budget, float64(l.allowed))
	l.fill(p.largest, 0)
	l.fill(p.crossed, 0)
	l.fill(p.peaks, math.Inf(-1))
	if failure := l.checkStates(BadStart); failure != nil {
		return failure
	}
	l.setLeeway()
	l.recorded = 0
	l.setWake()
	l.openAgenda()
	return l.settle()
}

func (l *lane) checkStates(reason Reason) *Failure {
	for i, y := range l.plan.y {
		if !finite(l.get(y)) {
			return l.failure(reason, l.plan.moving[i].Name)
		}
	}
	return nil
}

func (l *lane) failure(reason Reason, entity string) *Failure {
	now := l.plan.t
	if l.get(l.plan.accepted) == 0 {
		now = l.plan.before
	}
	return &Failure{Reason: reason, Entity: entity, Time: l.get(now)}
}

// tend deals with a lane that has called, and reports whether its run is over.
func (l *lane) tend() bool {
	p := l.plan
	var failure *Failure
	if l.get(p.accepted) != 0 && (l.get(p.cut) != 0 || l.get(p.t) == l.get(p.stop)) {
		if failure = l.settle(); failure == nil && l.atEnd() {
			l.conclude()
			return l.finish(nil)
		}
	}
	switch {
	case failure != nil:
	case l.get(p.stuck) != 0:
		failure = l.diagnose()
	case l.slides > mostSlides:
		failure = l.failure(Chatter, "")
	case l.get(p.budget) <= 0:
		failure = l.blame(TooManySteps)
	default:
		return false
	}
	return l.finish(failure)
}

func (l *lane) atEnd() bool {
	now := l.get(l.plan.t)
	return now+instant(now) >= l.plan.end
}

// finish reports true, unless the run has to be made again with other tolerances.
func (l *lane) finish(failure *Failure) bool {
	steps := l.allowed - int(l.get(l.plan.budget))
	l.result.Steps += steps
	again := l.resize(failure, steps)
	if again {
		failure = l.launch()
	}
	// Of two failures, the one that came later in the run says more.
	if failure != nil && l.earlier != nil && l.earlier.Reason != Chatter && l.earlier.Time >= failure.Time {
		failure = l.earlier
	}
	l.result.Failure = failure
	return !again || failure != nil
}

// settle does all that happens at a stop. A condition such as t ≥ 5 holds at the
// instant, before the outputs there, and t > 5 only after them.
func (l *lane) settle() *Failure {
	p := l.plan
	now := l.get(p.t)
	l.set(p.since, now)
	l.set(p.reach, 1)
	atInstant := len(p.survey) > 0 || p.constraints != nil
	if atInstant {
		if failure := l.react(0); failure != nil {
			return failure
		}
	} else if failure := l.react(1); failure != nil {
		return failure
	}
	for l.recorded < len(p.times) && (p.times[l.recorded] <= now+instant(now) || l.atEnd()) {
		l.observeNow(p.times[l.recorded])
		l.record()
	}
	if atInstant && !l.atEnd() {
		if failure := l.react(1); failure != nil {
			return failure
		}
	}
	l.run(p.reswitch)
	l.set(p.stop, min(l.get(p.jump), l.nextDue()))
	if l.scout != nil {
		l.scout(l)
	}
	return nil
}

func (l *lane) conclude() {
	p, result := l.plan, l.result
	l.run(p.conclude)
	result.Finals, result.Peaks = l.getAll(result.Finals, p.finals), l.getAll(result.Peaks, p.peaks)
	for i, peak := range result.Peaks {
		if last := l.get(p.endings[i]); last > peak || math.IsInf(peak, -1) {
			result.Peaks[i] = last
		}
	}
}
