package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/schedule"
)

// dosing is a run's doses that are ordered and not yet over.
type dosing struct {
	trains    schedule.Queue[train]
	infusions []infusion
	// ordered says that the formulas of the doses have been worked out for the run's parameters.
	ordered bool
	// openingStep is the one that was found best just after the last dose, or 0. It suits the next
	// dose better than the long step before that does. awaitsOpening says that it is still to come.
	openingStep   float64
	awaitsOpening bool
}

// delivery is how one dose enters a state: an amount at once, or at a rate for a duration.
type delivery struct {
	to                     *dosedSlots
	amount, rate, duration float64
}

// train is equal doses at equal intervals.
type train struct {
	delivery
	first, every float64
	given, count float64
}

func (t *train) next() float64 { return t.first + float64(t.given*t.every) }

// enqueue plans a train's next dose, if it has one.
func (d *dosing) enqueue(t train) {
	if t.given < t.count {
		d.trains.Add(t.next(), t)
	}
}

type infusion struct {
	inflow    int
	rate, end float64
}

func (l *lane) stopDosing() {
	l.trains.Clear()
	l.dosing = dosing{trains: l.trains, infusions: l.infusions[:0]}
	l.sumInflows()
}

// workOutDoses brings the formulas of a dosed state up to date.
func (l *lane) workOutDoses(to *dosedSlots) {
	if !l.ordered || !to.steady {
		l.run(l.plan.course.order)
		l.ordered = true
	}
}

func (l *lane) badDose(reason Reason, to *dosedSlots) *Failure {
	return l.failure(reason, l.plan.course.stateNames[to.state])
}

// deliver works out how a dose enters, and after what lag. As in NONMEM, bioavailability
// shortens an infusion whose rate is given, and thins one whose duration is.
func (l *lane) deliver(to *dosedSlots, dose *schedule.Dose) (d delivery, lag float64, failure *Failure) {
	l.workOutDoses(to)
	rate, duration, volume := dose.Rate, dose.Duration, l.get(to.volume)
	if rate == schedule.FromModel {
		rate = l.get(to.rate)
	}
	if duration == schedule.FromModel {
		duration = l.get(to.duration)
	}
	share, lag := l.get(to.bioavailability), l.get(to.lag)
	d = delivery{to: to, amount: float64(share*dose.Amount) / volume, rate: rate / volume, duration: duration}
	switch {
	case !(lag >= 0 && finite(lag)):
		return d, lag, l.badDose(BadLag, to)
	case !(share >= 0 && finite(d.amount)):
		return d, lag, l.badDose(BadAmount, to)
	case dose.Rate != 0 && !(rate > 0 && finite(rate)), dose.Duration != 0 && !(duration > 0 && finite(duration)):
		return d, lag, l.badDose(BadInfusion, to)
	case dose.Rate != 0:
		d.duration = d.amount / d.rate
	case dose.Duration != 0:
		d.rate = d.amount / duration
	}
	return d, lag, nil
}

// orderDose plans a dose of the schedule, with its additional ones.
func (l *lane) orderDose(target int, dose *schedule.Dose) *Failure {
	to, now := &l.plan.course.dosed[target], l.get(l.plan.t)
	if to.plain && dose.Rate == 0 && dose.Duration == 0 && dose.Additional == 0 {
		l.give(&delivery{to: to, amount: dose.Amount}, now)
		return nil
	}
	d, lag, failure := l.deliver(to, dose)
	if failure != nil {
		return failure
	}
	if lag == 0 && dose.Additional == 0 {
		l.give(&d, now)
		return nil
	}
	l.enqueue(train{delivery: d, first: now + lag, every: dose.Every, count: float64(1 + dose.Additional)})
	return nil
}

// orderRegimens plans the system's own doses. After a reset, those that are past are left out.
func (l *lane) orderRegimens(afterReset bool) *Failure {
	c := l.plan.course
	if len(c.regimens) == 0 {
		return nil
	}
	l.run(c.order)
	now := l.get(l.plan.t)
	for i, r := range c.regimens {
		to := &c.dosed[c.Regimens[i].Dosed]
		t := train{first: l.get(r.at), every: l.get(r.every), count: l.get(r.count)}
		t.delivery = delivery{to: to, amount: l.get(r.amount) / l.get(to.volume), duration: l.get(r.over)}
		t.rate = t.amount / t.duration
		if t.count == 1 {
			t.every = 1 // whatever it was, it is of no account
		}
		switch isPast := t.first < now-instant(now); {
		case t.count == 0:
			continue
		case !finite(t.amount):
			return l.badDose(BadAmount, to)
		case !(t.duration >= 0 && finite(t.duration)):
			return l.badDose(BadInfusion, to)
		case !(t.count > 0 && t.count == math.Trunc(t.count) && t.every > 0 && finite(t.every)):
			return l.badDose(BadRepeats, to)
		case !finite(t.first), isPast && !afterReset:
			return l.badDose(EarlyDose, to)
		case isPast:
			t.given = math.Ceil((now - instant(now) - t.first) / t.every)
		}
		l.enqueue(t)
	}
	return nil
}

// give lets one dose begin. One that is too short to be told from an instant enters at once.
func (l *lane) give(d *delivery, now float64) {
	p := l.plan
	if d.duration > 2*instant(now) {
		l.infusions = append(l.infusions, infusion{inflow: d.to.inflow, rate: d.rate, end: now + d.duration})
		l.sumInflows()
		return
	}
	home := p.homes[d.to.state]
	l.set(home, l.get(home)+d.amount)
	l.stale = l.stale || d.to.held
	if l.openingStep > 0 {
		l.set(p.nextStep, min(l.get(p.nextStep), l.openingStep))
	}
	l.set(p.idealBefore, 0) // the steps before the dose show no trend for those after it
	l.awaitsOpening = true
}

// noteOpening follows the first accepted step after a dose. One that a stop cut short shows nothing.
func (l *lane) noteOpening() {
	p := l.plan
	l.awaitsOpening, l.openingStep = false, 0
	if l.get(p.t) < l.get(p.stop) && l.get(p.cut) == 0 {
		l.openingStep = l.get(p.nextStep)
	}
	l.setWake()
}

// giveDueDoses ends the infusions whose time is up, and gives the doses whose time has come.
func (l *lane) giveDueDoses(now float64) *Failure {
	due, running := now+instant(now), len(l.infusions)
	l.infusions = slices.DeleteFunc(l.infusions, func(f infusion) bool { return f.end <= due })
	if len(l.infusions) < running {
		l.sumInflows()
	}
	for l.trains.Next() <= due {
		t := l.trains.Take()
		for turn := 0; t.given < t.count && t.next() <= due; turn++ {
			if turn > 1 {
				return l.badDose(BadRepeats, t.to)
			}
			l.give(&t.delivery, now)
			t.given++
		}
		l.enqueue(t)
	}
	return nil
}

// sumInflows adds the rates up anew, so that an inflow ends at exactly zero.
func (l *lane) sumInflows() {
	inflows := l.plan.course.inflows
	l.fill(inflows, 0)
	for _, f := range l.infusions {
		l.set(inflows[f.inflow], l.get(inflows[f.inflow])+f.rate)
	}
	l.stale = true
}

// nextDosing is when a dose next begins or ends.
func (d *dosing) nextDosing() float64 {
	next := d.trains.Next()
	for _, f := range d.infusions {
		next = min(next, f.end)
	}
	return next
}

// shift moves all that is ordered by the same time as the clock.
func (d *dosing) shift(by float64) {
	trains := slices.Collect(d.trains.All())
	d.trains.Clear()
	for _, t := range trains {
		t.first += by
		d.enqueue(t)
	}
	for i := range d.infusions {
		d.infusions[i].end += by
	}
}

func (d *dosing) copyFrom(other *dosing) {
	d.trains.Clear()
	d.infusions = d.infusions[:0]
	d.add(other)
}

func (d *dosing) add(other *dosing) {
	for t := range other.trains.All() {
		d.enqueue(t)
	}
	d.infusions = append(d.infusions, other.infusions...)
}
