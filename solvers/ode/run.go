package ode

import "math"

// refill gives the lane the next run that gets past its start, or leaves it idle.
func (l *lane) refill() {
	if l.result != nil {
		l.job, l.busy = job{}, l.busy-1
	}
	for len(l.waiting) > 0 {
		l.job, l.waiting = l.waiting[0], l.waiting[1:]
		l.forgetSizes(l.mostSteps)
		l.result.Steps, l.result.Unsettled = 0, false
		if l.result.Failure = l.launch(); l.result.Failure == nil {
			l.busy++
			return
		}
		if l.ctx.Err() != nil {
			break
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
	l.set(p.tightened, l.tightened)
	l.set(p.stalled, 0)
	l.set(p.spoilt, 0)
	l.fill(p.sliding, 0)
	l.stalls, l.slides = 0, 0
	l.set(p.idealBefore, 0)
	l.set(p.nextStep, firstStep*(p.end-p.start))
	l.set(p.tries, 0)
	l.planReview()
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
	l.openTrace()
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
	return &Failure{Reason: reason, Entity: entity, Time: l.reached()}
}

// reached returns the end of the last accepted step.
func (l *lane) reached() float64 {
	if l.get(l.plan.accepted) == 0 {
		return l.get(l.plan.before)
	}
	return l.get(l.plan.t)
}

// reviewEvery is the number of steps between looks at a run's progress.
const reviewEvery = 10_000

func (l *lane) planReview() {
	l.set(l.plan.review, min(l.get(l.plan.tries)+reviewEvery, float64(l.allowed)))
	l.set(l.plan.passes, 0)
	l.reviewedAt = l.reached()
}

// canFinish reviews a run. One that creeps along a singularity is given up before its
// limit: many of its steps are rejected, and at its pace it would need ten times the limit.
func (l *lane) canFinish() bool {
	const leastPasses = 0.8 * reviewEvery
	p, now := l.plan, l.reached()
	needed := (p.end - now) / (now - l.reviewedAt) * reviewEvery
	if l.get(p.tries) >= float64(l.allowed) || l.get(p.passes) < leastPasses && needed > 10*mostSteps {
		return false
	}
	l.planReview()
	return true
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
	case l.get(p.tries) >= l.get(p.review) && !l.canFinish():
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
	steps := int(l.get(l.plan.tries))
	l.result.Steps += steps
	again := l.resize(failure, steps)
	if l.scout != nil && !again {
		l.scout(l)
	}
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
	l.set(p.stop, min(l.get(p.jump), l.nextDue(), l.passProbes(now)))
	if l.scout != nil {
		l.scout(l)
	}
	return nil
}

func (l *lane) conclude() {
	p, result := l.plan, l.result
	l.closeTrace()
	l.run(p.conclude)
	result.Finals, result.Peaks = l.getAll(result.Finals, p.finals), l.getAll(result.Peaks, p.peaks)
	for i, peak := range result.Peaks {
		if last := l.get(p.endings[i]); last > peak || math.IsInf(peak, -1) {
			result.Peaks[i] = last
		}
	}
}
