package ode

import (
	"math"

	"github.com/simkern/simkern/solvers/schedule"
)

// A steady state is found by integrating, as conserved totals make it depend on the start.
// The states are compared at checkpoints that lie ever further apart, so that a slow drift
// is not taken for rest.

const (
	// A settled state may still change by settledPerRelTol of the tolerance. Below
	// leastSettled of its size, rounding would keep a conserved total from settling.
	settledPerRelTol, leastSettled = 1.0 / 40, 1e-8
	// Each leg of settling is legGrowth times the last, from the run's own span.
	legGrowth, mostLegs = 10, 16
	// calmLegs in a row are rest even if the change grows, as rounding errors make it do.
	calmLegs = 3
	// mostLegSteps ends the search in a system that goes on moving, as an oscillator does.
	mostLegSteps = 20_000
	// mostCycles bounds the doses that lead to a steady state.
	mostCycles = 20_000
	// pastShare is how much of its largest size counts for a state that is now far smaller.
	pastShare = 1e-3
)

type searchKind uint8

const (
	notSearching  searchKind = iota
	settlingFirst            // under the other parameters, before the run
	settling
	infusing // settling under an endless infusion
	cycling  // giving a dose again and again
)

// search is a run's way to a steady state. Meanwhile nothing is recorded, and the series stand still.
type search struct {
	kind          searchKind
	origin, until float64 // the clock when it began, and at the end of this leg or cycle
	turns         int     // legs or cycles so far
	checkpoint    int     // the cycle after which to compare next
	calm          int     // checkpoints in a row with next to no change
	steps         float64 // at the last checkpoint
	states        []float64
	changes       []float64 // of the states, up to the last checkpoint

	// These serve a dose at steady state.
	entry   *schedule.Entry
	cycle   train
	earlier dosing
	surplus []float64 // of the states over their initial values, for one that adds
	drift   []float64 // of that surplus

	peaks, crossed []float64 // as they were
}

func (l *lane) searching() bool { return l.search.kind != notSearching }

func (l *lane) beginSearch(kind searchKind) {
	p, s := l.plan, &l.search
	s.kind, s.origin, s.turns, s.calm, s.steps = kind, l.get(p.t), 0, 0, l.get(p.tries)
	s.states, s.changes = l.getAll(s.states, p.homes), resized(s.changes, len(p.homes))
	clear(s.changes)
	s.peaks, s.crossed = l.getAll(s.peaks, p.peaks), l.getAll(s.crossed, p.crossed)
	l.fill(p.crossed, 1)
	l.holdSeries(s.origin)
}

func (l *lane) beginSettling(kind searchKind) {
	l.beginSearch(kind)
	l.search.until = l.search.origin + l.wholeSpan()
}

// beginSteadyDose starts from the initial values, and works towards the state that a dose
// finds if it has always been given.
func (l *lane) beginSteadyDose(entry *schedule.Entry) *Failure {
	p, s, dose := l.plan, &l.search, entry.Dose
	d, lag, failure := l.deliver(&p.course.dosed[entry.Target], dose)
	if failure != nil {
		return failure
	}
	s.entry, s.surplus = entry, l.getAll(s.surplus, p.homes)
	s.drift = l.getAll(s.drift, p.drift)
	s.earlier.copyFrom(&l.dosing)
	if failure := l.startAfresh(); failure != nil {
		return failure
	}
	for i, home := range p.homes {
		s.surplus[i] -= l.get(home)
	}
	if dose.Amount == 0 {
		l.beginSearch(infusing)
		s.until = s.origin + l.wholeSpan()
		l.infusions = append(l.infusions, infusion{inflow: d.to.inflow, rate: d.rate, end: math.Inf(1)})
		l.sumInflows()
		return nil
	}
	if lag > dose.Every {
		return &Failure{Reason: LongLag, Entity: p.course.stateNames[d.to.state], Time: l.get(p.t), Source: dose.Source}
	}
	l.beginSearch(cycling)
	s.until = s.origin
	s.cycle = train{delivery: d, first: s.origin - dose.Every + lag, every: dose.Every, count: 1}
	s.checkpoint = 1 + int(min(d.duration/dose.Every, mostCycles))
	return l.beginCycle()
}

// beginCycle puts the clock back by one interval. Each cycle then takes the same steps.
func (l *lane) beginCycle() *Failure {
	s := &l.search
	l.shift(-s.cycle.every)
	l.enqueue(s.cycle)
	return l.moveClock(s.origin-s.cycle.every, s.cycle.every)
}

// reviewSearch follows each leg or cycle.
func (l *lane) reviewSearch() *Failure {
	l.search.turns++
	if l.search.kind == cycling {
		return l.reviewCycle()
	}
	return l.reviewLeg()
}

func (l *lane) reviewCycle() *Failure {
	const finest = 1e-13
	s := &l.search
	if s.turns < s.checkpoint {
		return l.beginCycle()
	}
	s.checkpoint += 1 + s.turns/4
	restless, _ := l.compareStates(max(l.get(l.plan.relTol), finest))
	switch {
	case restless < 0 && s.turns > 1:
		return l.endSearch()
	case s.turns >= mostCycles:
		return l.noSteadyState(restless)
	}
	return l.beginCycle()
}

func (l *lane) reviewLeg() *Failure {
	p, s := l.plan, &l.search
	restless, fading := l.compareStates(max(settledPerRelTol*l.get(p.relTol), leastSettled))
	s.calm++
	if restless >= 0 || finite(l.nextDosing()) || finite(l.nextDue()) {
		s.calm = 0
	}
	if s.calm > 0 && fading && s.turns > 1 || s.calm == calmLegs {
		return l.endSearch()
	}
	steps := l.get(p.tries) - s.steps
	if s.turns == mostLegs || steps > mostLegSteps {
		return l.noSteadyState(restless)
	}
	s.until, s.steps = s.origin+float64(legGrowth*(s.until-s.origin)), l.get(p.tries)
	l.set(p.span, s.until-s.origin)
	return nil
}

// compareStates returns the state that has changed most since the last checkpoint, or -1 if
// none has by more than a share of its size. Fading says that none changed more than before.
func (l *lane) compareStates(share float64) (restless int, fading bool) {
	p, s := l.plan, &l.search
	restless, fading = -1, true
	most, moving := 1.0, 0
	for i, home := range p.homes {
		value := l.get(home)
		change, size := math.Abs(value-s.states[i]), math.Abs(value)
		if moving < len(p.y) && home == p.y[moving] {
			size = max(size, pastShare*l.largestOf(moving))
			moving++
		}
		if excess := change / float64(share*size); excess > most {
			restless, most = i, excess
		}
		fading = fading && !(change > s.changes[i])
		s.states[i], s.changes[i] = value, change
	}
	return restless, fading
}

func (l *lane) noSteadyState(restless int) *Failure {
	failure := &Failure{Reason: NoSteadyState, Time: l.search.origin}
	if kind := l.search.kind; kind == cycling || kind == infusing {
		failure.Source = l.search.entry.Dose.Source
	}
	if restless >= 0 {
		failure.Entity = l.plan.course.stateNames[restless]
	}
	return failure
}

// endSearch puts the clock back, and takes the run up again from the steady state.
func (l *lane) endSearch() *Failure {
	p, s := l.plan, &l.search
	kind := s.kind
	s.kind = notSearching
	l.setAll(p.peaks, s.peaks)
	l.setAll(p.crossed, s.crossed)
	if failure := l.moveClock(s.origin, l.wholeSpan()); failure != nil {
		return failure
	}
	switch kind {
	case settlingFirst:
		l.setAll(p.parameters, l.parameters)
		l.ordered = false
		return l.orderRegimens(false)
	case settling:
		return nil
	case infusing:
		l.stopDosing()
	}
	return l.giveSteadyDose()
}

// giveSteadyDose joins the steady state with what came before, and gives the entry's own dose.
func (l *lane) giveSteadyDose() *Failure {
	p, s := l.plan, &l.search
	if s.entry.Dose.Steady == schedule.Adding {
		for i, home := range p.homes {
			l.set(home, l.get(home)+s.surplus[i])
		}
		for i, drift := range p.drift {
			l.set(drift, l.get(drift)+s.drift[i])
		}
		l.add(&s.earlier)
		l.sumInflows()
	} else if failure := l.orderRegimens(true); failure != nil {
		return failure
	}
	if s.entry.Dose.Amount == 0 {
		return nil
	}
	return l.orderDose(int(s.entry.Target), s.entry.Dose)
}
