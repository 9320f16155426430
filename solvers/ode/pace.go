package ode

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
)

// A run may come so near to an unstable rest that Rodas5P takes steps of many periods or doublings,
// which damp what should grow, and show no error. So where a step outruns some feedback, the
// eigenvalues are looked at. If one grows, the run begins again, at a pace that follows it.

// pacing is the part of a plan that does this.
type pacing struct {
	lastStep                  slot    // the length of the step that ended where the last try began
	suspectBefore, suspectNow slot    // a feedback is outrun at the start of the last try, or at its end
	suspect                   routine // works out suspectNow at a stop, where no next try will
	roundingShare             slot    // of a state, that the drift gains in a step
	mayTip                    []bool  // by moving state: it feeds back on itself
	jacobian                  []slot
	findJacobian              routine // at the start (x = 0) or the end of the last try
}

// pace is the longest step between two times, at the default tolerance.
type pace struct{ step, from, until float64 }

// calm is how long a run goes without another look, after one that found all well damped.
type calm struct{ until, tries float64 }

// hasHiddenGrowth looks at the end of the step before the last try, and at that of a step that has come to a stop.
func (l *lane) hasHiddenGrowth(stops bool) bool {
	p := l.plan
	start, suspicion := l.get(p.before), l.get(p.suspectBefore)
	if l.outgrows(suspicion, 0, min(l.get(p.lastStep), start-l.get(p.since))) {
		return true
	}
	if stops && p.suspect != nil {
		l.run(p.suspect)
		suspicion = max(suspicion, l.get(p.suspectNow))
	}
	return stops && l.outgrows(suspicion, 1, l.get(p.t)-start)
}

// outgrows tells if something grows too fast for a step, at the share x of the last try. It then sets the run's pace.
func (l *lane) outgrows(suspicion, x, step float64) bool {
	const leastGrowth = 0.3 // over the span
	const paceShare = 0.7   // of the time in which the fastest growing mode turns by a radian, or grows by e
	const pacedSteps = 5000 // each way. A longer way to the rest would leave only rounding errors to grow
	p := l.plan
	now, state := l.get(p.before), p.yBefore
	if x == 1 {
		now, state = l.get(p.t), p.y
	}
	isCalm := now < l.calm.until && l.get(p.tries) < l.calm.tries
	if suspicion == 0 || suspicion == negativeFeedback && isCalm || l.once || !(step > 0) {
		return false
	}
	if l.spectrum == nil {
		l.spectrum = newSpectrum(p.pattern, p.moving)
	}
	l.set(p.x, x)
	l.run(p.findJacobian)
	l.getAll(l.spectrum.slopes, p.jacobian)
	growth, speed := leastGrowth/l.get(p.span), 1/step
	if !l.spectrum.growsFasterThan(growth, speed) {
		if !l.spectrum.rings {
			l.calmDown(now)
		}
		return false
	}
	twins := l.twinsAt(now, state)
	balanced := l.spectrum.balanced(twins, p.moving)
	if !balanced.growsFasterThan(growth, speed) {
		l.restoreBalance(twins)
		return false
	}
	for balanced.growsFasterThan(growth, 2*speed) {
		speed *= 2
	}
	paced := paceShare / (2 * speed)
	reach := float64(pacedSteps * paced)
	l.paces = append(l.paces, pace{step: paced, from: now - reach, until: now + reach})
	return true
}

// calmDown spares the run the next looks. It takes a while for a model to come near to an instability, and then to pass it.
func (l *lane) calmDown(now float64) {
	const share, tries = 1.0 / 8, 16          // of the span
	const costlyWork, costlyStretch = 2000, 4 // where a look costs as much as dozens of steps
	p, stretch := l.plan, 1.0
	if p.pattern != nil && p.pattern.work > costlyWork {
		stretch = costlyStretch
	}
	l.calm = calm{now + float64(stretch*share*l.get(p.span)), l.get(p.tries) + float64(stretch*tries)}
}

// beginAgain puts the run back at its start, to keep its new pace, and reports whether it is over.
func (l *lane) beginAgain() bool {
	l.result.Steps += int(l.get(l.plan.tries))
	l.startAt(l.rung)
	if l.result.Steps > l.mostSteps {
		return l.finish(l.failure(TooManySteps, ""))
	}
	l.doubtAll = l.plan.watchesPhase()
	l.result.Failure = l.launch()
	return l.result.Failure != nil
}

// keepPace limits the steps from a stop on, and returns when that limit changes.
func (l *lane) keepPace(now float64) (change float64) {
	p := l.plan
	longest, change := l.get(p.span)/l.leastSteps(), math.Inf(1)
	for _, pace := range l.paces {
		if later := now + instant(now); pace.from > later {
			change = min(change, pace.from)
		} else if pace.until > later {
			// The pace shortens with the tolerance, so that two attempts do not share its error.
			longest = min(longest, pace.step*graph.Pow(min(1, l.get(p.relTol)/defaultRelTol), 1.0/6))
			change = min(change, pace.until)
		}
	}
	l.set(p.longestStep, longest)
	l.set(p.roundingShare, 0)
	if len(l.paces) > 0 {
		l.set(p.roundingShare, 0x1p-49)
	}
	l.set(p.nextStep, min(l.get(p.nextStep), longest))
	return change
}

func (l *lane) leastSteps() float64 {
	if l.scout != nil && l.plan.order > 0 {
		return max(l.plan.leastSteps, scoutedSteps)
	}
	return l.plan.leastSteps
}
