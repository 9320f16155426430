package ode

import (
	"math"

	"github.com/simkern/simkern/solvers/schedule"
)

// course is how far a run has come in its schedule.
//
// Each entry that changes something is a stop. One that only reads is met by dense output,
// unless it is at a stop, where entries are carried out in their order.
type course struct {
	plain   schedule.Schedule // for a run with none of its own
	entries []schedule.Entry  // those still to come
	// untilChange counts those of them that come before the next change, if it is not negative.
	untilChange int
	series      []seriesCursor
	dosing
	search search
}

// firstLinearStep is a share of the span. A linear system's errors are estimated well at any
// length of step, and a run from dose to dose may need only a dozen in all.
const firstLinearStep = 1.0 / 16

// openCourse gives the lane all that its initial values may read.
func (l *lane) openCourse() *Failure {
	c := l.plan.course
	if c == nil {
		return nil
	}
	if l.schedule == nil {
		l.plain = schedule.Schedule{Start: l.start, End: l.end}
		l.schedule = &l.plain
	}
	l.entries, l.untilChange, l.search.kind = l.schedule.Entries, -1, notSearching
	l.result.Readings = l.result.Readings[:0]
	if l.schedule.SettleFirst {
		l.setAll(l.plan.parameters, l.parameters[len(l.plan.parameters):])
	}
	for _, changing := range c.changing {
		l.set(changing.level, math.NaN())
		l.set(changing.slope, 0)
		l.set(changing.origin, 0)
	}
	for len(l.entries) > 0 && l.entries[0].Kind == schedule.Set && l.entries[0].Time <= l.start {
		l.set(c.changing[l.entries[0].Target].level, l.entries[0].Value)
		l.entries = l.entries[1:]
	}
	l.stopDosing()
	return l.seatSeries(l.start)
}

// beginCourse follows the initial values.
func (l *lane) beginCourse() *Failure {
	if l.plan.course == nil {
		return nil
	}
	if l.plan.linear {
		l.set(l.plan.nextStep, firstLinearStep*l.wholeSpan())
	}
	if l.schedule.SettleFirst {
		l.beginSettling(settlingFirst)
		return nil
	}
	return l.orderRegimens(false)
}

// followCourse does all that is due at a stop, which may move the clock. It returns the
// time of the next stop that doses or the schedule ask for, or else the end.
func (l *lane) followCourse() (next float64, failure *Failure) {
	if l.plan.course == nil {
		return l.end, nil
	}
	if failure := l.carryOutDue(); failure != nil {
		return 0, failure
	}
	if l.searching() {
		return min(l.search.until, l.nextDosing()), nil
	}
	return l.nextPoint(min(l.nextChange(), l.nextDosing()))
}

func (l *lane) carryOutDue() *Failure {
	for {
		now := l.get(l.plan.t)
		if failure := l.giveDueDoses(now); failure != nil {
			return failure
		}
		if l.searching() {
			if now+instant(now) < l.search.until {
				return nil
			}
			if failure := l.reviewSearch(); failure != nil {
				return failure
			}
			continue
		}
		l.advanceSeries(now)
		if len(l.entries) == 0 {
			return nil
		}
		entry := &l.entries[0]
		if entry.Kind != schedule.Reset && entry.Time > now+instant(now) {
			return nil
		}
		l.entries, l.untilChange = l.entries[1:], l.untilChange-1
		if failure := l.carryOut(entry); failure != nil {
			return failure
		}
	}
}

func (l *lane) carryOut(entry *schedule.Entry) *Failure {
	p := l.plan
	switch entry.Kind {
	case schedule.Read:
		return l.readNow()
	case schedule.Give:
		if entry.Dose.Steady != schedule.NotSteady {
			return l.beginSteadyDose(entry)
		}
		return l.orderDose(int(entry.Target), entry.Dose)
	case schedule.Set:
		l.set(p.course.changing[entry.Target].level, entry.Value)
		l.stale = true
	case schedule.Restart:
		state := p.course.Restarted[entry.Target]
		l.run(p.initialise)
		l.set(p.homes[state], l.get(p.initials[state]))
		l.assignDrift(state, 0)
		l.stale = true
		return l.checkStates(BadStart)
	case schedule.Reset:
		if failure := l.moveClock(entry.Time, l.wholeSpan()); failure != nil {
			return failure
		}
		if failure := l.startAfresh(); failure != nil {
			return failure
		}
		return l.orderRegimens(true)
	case schedule.Settle:
		l.beginSettling(settling)
	}
	return nil
}

// startAfresh restores the initial values, and drops the doses and events that are under way.
func (l *lane) startAfresh() *Failure {
	p := l.plan
	l.run(p.initialise)
	l.copyAll(p.homes, p.initials)
	l.fill(p.drift, 0)
	l.fill(p.largest, 0)
	l.stopDosing()
	l.openAgenda()
	l.stale = true
	return l.checkStates(BadStart)
}

// moveClock puts the clock at another time, and leaves the states as they are.
func (l *lane) moveClock(to, span float64) *Failure {
	l.startClock(to, span)
	l.pending, l.firedAt, l.stale = l.pending[:0], to, true
	for i := range l.rhythms {
		l.rhythms[i] = rhythm{last: math.Inf(-1)}
	}
	if l.searching() {
		return nil
	}
	return l.seatSeries(to)
}

// readNow lets the events at this instant fire, and records the readings.
func (l *lane) readNow() *Failure {
	p := l.plan
	now := l.get(p.t)
	l.set(p.since, now)
	if failure := l.react(0); failure != nil {
		return failure
	}
	l.set(p.x, 1)
	l.set(p.when, now)
	l.run(p.course.readings.read)
	l.keepReadings()
	return nil
}

func (l *lane) keepReadings() {
	readings := &l.plan.course.readings
	if l.mayDoubt(readings) {
		l.weigh(readings, func(quantity int) (valueKind, int) { return readingValue, len(l.result.Readings) + quantity })
	}
	for _, reading := range readings.values {
		l.result.Readings = append(l.result.Readings, l.get(reading))
	}
}

// nextReading is the time of the next entry if that only reads, and otherwise +Inf.
func (l *lane) nextReading() float64 {
	if len(l.entries) == 0 || l.entries[0].Kind != schedule.Read || l.searching() {
		return math.Inf(1)
	}
	return l.entries[0].Time
}

// readWithinSteps makes the readings that the last steps have reached, for all lanes at once.
func (e *engine) readWithinSteps(calling laneSet) {
	p, times := e.plan, e.row(e.plan.when)
	calling &= e.marked(p.accepted)
	for left := calling; left != 0; left = left.rest() {
		l := &e.lanes[left.first()]
		if l.awaitsOpening {
			l.noteOpening()
		}
		l.set(p.when, l.nextReading())
	}
	for due := e.aim(calling, times, (*lane).mayEndWithReading); due != 0; due = e.aim(due, times, (*lane).mayEndWithReading) {
		e.run(p.course.readings.read)
		for left := due; left != 0; left = left.rest() {
			l := &e.lanes[left.first()]
			l.keepReadings()
			l.entries, l.untilChange = l.entries[1:], l.untilChange-1
			l.setWake()
			l.set(p.when, l.nextReading())
		}
	}
}

// mayEndWithReading tells if a reading at the very end of a step need not wait for the stop.
func (l *lane) mayEndWithReading() bool {
	now := l.get(l.plan.t)
	return len(l.series) == 0 && l.nextDosing() > now+instant(now)
}

// nextChange is the time of the next entry that does more than read, or else the end.
func (l *lane) nextChange() float64 {
	if l.untilChange < 0 {
		l.untilChange = 0
		for l.untilChange < len(l.entries) && l.entries[l.untilChange].Kind == schedule.Read {
			l.untilChange++
		}
	}
	switch at := l.untilChange; {
	case at == len(l.entries):
		return l.end
	case l.entries[at].Kind == schedule.Reset:
		return l.entries[at-1].Time // a reset follows the entry before it at once
	default:
		return l.entries[at].Time
	}
}

// courseIsOver reports whether only the way to the end is left.
func (l *lane) courseIsOver() bool { return len(l.entries) == 0 && !l.searching() }
