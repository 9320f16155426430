package ode

import (
	"math"
	"slices"
)

// refill gives the lane the next run that gets past its start, or leaves it idle.
func (l *lane) refill() {
	l.busy &^= l.bit
	for len(l.waiting) > 0 {
		l.job, l.waiting = l.waiting[0], l.waiting[1:]
		l.startAt(l.nominal.rung)
		l.paces = l.paces[:0]
		l.guesses, l.result.Steps = l.guesses[:0], 0
		l.result.Failure = l.launch()
		if l.result.Failure == nil && !l.atEnd() {
			l.busy |= l.bit
			return
		}
		if l.result.Failure == nil {
			l.conclude() // its schedule takes no time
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
	result.Curves = resized(result.Curves, len(p.curves.values)*len(p.times))
	result.Crossings = resized(result.Crossings, len(p.crossed))
	for i := range result.Crossings {
		result.Crossings[i] = math.Inf(1)
	}
	l.start, l.end, l.stale = p.start, p.end, true
	if l.schedule != nil {
		l.start, l.end = l.schedule.Start, l.schedule.End
	}
	l.setAll(p.parameters, l.parameters)
	l.reset()
	if failure := l.openCourse(); failure != nil {
		return failure
	}
	l.run(p.initialise)
	l.copyAll(p.homes, p.initials)
	if failure := l.checkStates(BadStart); failure != nil {
		return failure
	}
	if len(l.guesses) == 0 {
		l.guessSizes()
	}
	l.setTolerances()
	l.recorded = 0
	l.openAgenda()
	if failure := l.beginCourse(); failure != nil {
		return failure
	}
	failure := l.settle()
	if l.rung > 0 {
		l.measureNoise()
	}
	return failure
}

// layOutReset lists what every attempt begins with.
func (c *compiler) layOutReset() {
	set := func(value float64, groups ...[]slot) {
		for _, s := range slices.Concat(groups...) {
			c.reset = append(c.reset, setting{s.index * c.width, value})
		}
	}
	set(1, []slot{c.accepted, c.reach, c.losing})
	set(0, []slot{c.stalled, c.spoilt, c.cut, c.tries}, c.sliding, c.touches, c.crossed, c.peakErrors)
	set(0, c.largest, c.drift, c.driftBefore, c.bulge)
	for _, f := range c.fadings {
		set(0, []slot{f.level, f.largest})
	}
	set(math.Inf(-1), c.peaks)
	set(leastFloor, c.noise)
}

// setting is a value for a place in a lane's column.
type setting struct {
	place int
	value float64
}

func (l *lane) reset() {
	column := l.column
	for _, s := range l.plan.reset {
		column[s.place] = s.value
	}
	l.stalls, l.slides, l.worth, l.reviews = 0, 0, 0, 0
	l.valuesInDoubt, l.lost, l.byRounding, l.excused, l.lag = l.valuesInDoubt[:0], Failure{}, false, false, 0
	l.startClock(l.start, l.wholeSpan())
	l.planReview()
}

// wholeSpan is the scale of the run's times.
func (l *lane) wholeSpan() float64 {
	if l.end > l.start {
		return l.end - l.start
	}
	return l.plan.end - l.plan.start
}

// startClock forgets the steps so far, before a stretch of time.
func (l *lane) startClock(now, span float64) {
	p := l.plan
	l.set(p.t, now)
	l.set(p.span, span)
	l.set(p.nextStep, firstStep*span)
	if p.order > 0 {
		l.set(p.nextStep, firstSeriesStep*span)
	}
	l.set(p.idealBefore, 0)
	l.calmDown(now)
	l.set(p.passes, 0)
	l.lifts, l.liftedAt = 0, now
	l.milestone = milestone{now, l.get(p.tries)}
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

// milestone is where a run was when its progress was last judged.
type milestone struct{ since, tries float64 }

func (l *lane) planReview() {
	const reviewEvery = 100 // steps
	l.set(l.plan.review, min(l.get(l.plan.tries)+reviewEvery, float64(l.mostSteps)))
}

// review looks at a run now and then, and tells if it can finish. One that creeps along a
// singularity is given up before its limit: many of its steps are rejected, and at its
// pace it would need ten times the limit.
func (l *lane) review() bool {
	const judgedAfter, leastPassing = 10_000, 0.8
	p, now, tries := l.plan, l.reached(), l.get(l.plan.tries)
	if tries >= float64(l.mostSteps) {
		return false
	}
	if l.get(p.accepted) == 0 {
		return true // the next step calls again, until there is a state to look at
	}
	if p.order > 0 && l.provesStiff() {
		return false
	}
	if taken := tries - l.milestone.tries; taken >= judgedAfter {
		needed := (l.end - now) / (now - l.milestone.since) * taken
		if l.get(p.passes) < leastPassing*taken && needed > 10*mostSteps {
			return false
		}
		l.milestone = milestone{now, tries}
		l.set(p.passes, 0)
	}
	l.measureNoise()
	l.planReview()
	return true
}

// tend deals with a lane that has called, and reports whether its run is over.
func (l *lane) tend() bool {
	p := l.plan
	stops := l.get(p.accepted) != 0 && (l.get(p.cut) != 0 || l.get(p.t) == l.get(p.stop))
	if l.hasHiddenGrowth(stops) {
		return l.beginAgain()
	}
	var failure *Failure
	if stops {
		failure = l.settle()
		if failure == nil && l.atEnd() {
			l.conclude()
			return l.finish(nil)
		}
	}
	switch {
	case failure != nil:
	case p.order > 0 && (l.get(p.stuck) != 0 || l.slides > 0):
		failure = l.failure(StepTooSmall, "")
	case l.get(p.stuck) != 0 && !l.liftFloors():
		failure = l.diagnose()
	case l.slides > mostSlides:
		failure = l.failure(Chatter, "")
	case l.get(p.tries) >= l.get(p.review) && !l.review():
		failure = l.blame(TooManySteps)
	default:
		return false
	}
	return l.finish(failure)
}

func (l *lane) atEnd() bool {
	now := l.get(l.plan.t)
	return now+instant(now) >= l.end && l.courseIsOver()
}

// finish reports true, unless the run has to be made again with more care.
func (l *lane) finish(failure *Failure) bool {
	l.result.Steps += int(l.get(l.plan.tries))
	failure, again := l.judge(failure)
	if again {
		l.shrinkGuesses()
		l.rung++
		failure = l.launch()
	}
	// Of two failures, the one that came later in the run says more.
	if before := l.failedBefore; failure != nil && before != nil && before.Reason != Chatter && before.Time >= failure.Time {
		failure = before
	}
	l.result.Failure = failure
	return !again || failure != nil
}

// settle does all that happens at a stop. A condition such as t ≥ 5 holds at the
// instant, before the outputs there, and t > 5 only after them.
func (l *lane) settle() *Failure {
	p := l.plan
	stop, failure := l.followCourse()
	if failure != nil {
		return failure
	}
	now := l.get(p.t)
	l.set(p.since, now)
	l.set(p.reach, 1)
	atInstant := p.reacts()
	if atInstant {
		if failure := l.react(0); failure != nil {
			return failure
		}
	} else if failure := l.react(1); failure != nil {
		return failure
	}
	for l.nextOutput() <= now+instant(now) || l.recorded < len(p.times) && l.atEnd() {
		l.observeNow(p.times[l.recorded])
		l.record()
	}
	l.fill(p.touches, 0)
	if atInstant && !l.atEnd() {
		if failure := l.react(1); failure != nil {
			return failure
		}
	}
	l.run(p.reswitch)
	l.shiftDrift(-l.lag)
	l.lag = 0
	l.set(p.stop, min(stop, l.get(p.jump), l.nextDue(), l.nextDate(), l.keepPace(now)))
	l.setWake()
	l.report()
	return nil
}

func (l *lane) conclude() {
	p, result := l.plan, l.result
	l.closeFadings()
	if len(p.endings.values) == 0 {
		result.Finals, result.Peaks = result.Finals[:0], result.Peaks[:0]
		return
	}
	l.set(p.x, 1)
	l.set(p.when, l.get(p.t))
	l.run(p.endings.read)
	finals := len(p.endings.values) - len(p.peaks)
	if l.mayDoubt(&p.endings) {
		l.weigh(&p.endings, func(i int) (valueKind, int) {
			if i < finals {
				return finalValue, i
			}
			return peakValue, i - finals
		})
	}
	result.Finals = l.getAll(result.Finals, p.endings.values[:finals])
	result.Peaks = l.getAll(result.Peaks, p.endings.values[finals:])
}
