package ode

import (
	"math"
	"slices"
)

// A tolerance bounds the error of one step, and says little of a value that is read much
// later, or that is far smaller than its state once was. So every run estimates the error
// of what it records. A run with a value in doubt is made again with more care, until the
// estimates clear it or two attempts agree.

// care is one rung of that ladder.
type care struct {
	relTol, absTol float64
	// deepRelTol holds for a state that is so small that absTol would be looser.
	deepRelTol float64
	// depth is the share of absTol down to which deepRelTol holds.
	depth float64
}

// depths are shares of the first. There are two rungs at the bottom, so that two attempts there can be compared.
var depths = [...]float64{1, 1e-4, 1e-10, 1e-22, 1e-50, 1e-120, 0, 0}

const topRung = len(depths) - 1

// ladder only deepens if the caller chose the relative tolerance, and otherwise tightens too.
func ladder(o Options, chosen bool) (rungs [topRung + 1]care) {
	const (
		loosestDeep, deepPerRelTol = 3e-4, 1e3
		floorPerRelTol             = 1e-4 // which keeps a curve out of doubt until it has died away
		tightest                   = 2e-13
	)
	rung := care{relTol: o.RelTol, absTol: o.AbsTol, deepRelTol: max(o.RelTol, min(loosestDeep, deepPerRelTol*o.RelTol))}
	tightening := 8.0
	if o.RelTol < tightest*(1<<(3*topRung)) {
		tightening = 3
	}
	for i := range rungs {
		rung.depth = depths[i] * min(1, floorPerRelTol*o.RelTol/o.AbsTol)
		rungs[i] = rung
		if !chosen {
			rung.relTol /= tightening
			rung.absTol /= tightening
			rung.deepRelTol /= 2.2
		}
	}
	return rungs
}

// agreement is the share of a value by which two attempts may differ. The later one then
// has at most that error, as it has at least twice the accuracy.
const agreement = 3e-3

// The estimates are exact for a linear system. In another they lose track of the phase
// of an oscillation, whose error may grow as the square of the steps. A run's effort is
// that square times its tolerance, and one with too much is compared with a second attempt.
const usualEffort = 1

func effortOf(steps, relTol float64) float64 { return steps * steps * relTol }

// watchesPhase tells if runs are guarded against such errors. A chosen tolerance is taken as it is.
func (p *plan) watchesPhase() bool { return !p.linear && !p.chosen }

// verdict describes the attempt that proved good enough, by its estimates or by the next.
type verdict struct {
	rung   int
	effort float64
	gap    float64 // from the next attempt, as in agreement
}

// climb is a run's way up the ladder.
type climb struct {
	rung  int
	paces []pace
	// valuesInDoubt are those of the present attempt, in the order of time.
	valuesInDoubt []doubt
	doubtAll      bool
	excused       bool  // some curve seems to have died away
	returned      []int // the curves that seemed to have died away, and had not
	// lost says when a state first had an error near its own size. Its Reason is 0 if none had.
	lost Failure
	// byRounding is set if that state had come back from below the smallest numbers, or may have been tipped
	// by rounding errors. No tolerance mends that, and attempts may well agree.
	byRounding bool

	hasEarlier   bool
	earlier      Result  // the last attempt that reached the end
	earlierDoubt Failure // why that was not enough
	lastFailure  *Failure
}

func (c *climb) startAt(rung int) {
	c.rung, c.doubtAll, c.hasEarlier, c.lastFailure = rung, false, false, nil
	c.returned = c.returned[:0]
}

// judge decides on an attempt that has ended so. Unless the run must be made again, it
// returns the run's failure.
func (l *lane) judge(ending *Failure) (failure *Failure, again bool) {
	if l.once || ending != nil && l.plan.order > 0 {
		return ending, false
	}
	if ending != nil {
		return l.judgeFailure(ending)
	}
	p, steps := l.plan, l.get(l.plan.tries)
	l.lastFailure = nil
	l.result.verdict = verdict{rung: l.rung, effort: effortOf(steps, l.get(p.relTol))}
	tooLong := !l.doubtAll && p.watchesPhase() && l.result.verdict.effort > l.nominal.trustedEffort
	if len(l.valuesInDoubt) == 0 && l.lost.Reason == 0 && !tooLong {
		return nil, false
	}
	open, gap := l.firstDisagreement()
	// A large error may hide the same mistake in both attempts.
	grave := tooLong || l.lost.Reason != 0 || slices.ContainsFunc(l.valuesInDoubt, func(d doubt) bool { return d.grave })
	if l.hasEarlier && open == nil && (!grave || l.rung == topRung && !l.byRounding) {
		l.result.verdict = verdict{l.earlier.verdict.rung, l.earlier.verdict.effort, gap}
		return nil, false
	}
	l.earlierDoubt = l.describeDoubt(open)
	if l.rung == topRung {
		return l.unsettled(), false
	}
	l.hasEarlier, l.doubtAll = true, l.doubtAll || tooLong
	l.earlier.copyValues(l.result)
	return nil, true
}

// judgeFailure believes a failure that two attempts meet at about the same time, as one
// alone may come of its own errors.
func (l *lane) judgeFailure(failure *Failure) (_ *Failure, again bool) {
	const sameTime = 1e-2 // of the span
	previous := l.lastFailure
	l.lastFailure = failure
	if failure.Reason == TooManySteps && l.hasEarlier {
		l.result.copyValues(&l.earlier)
		return l.unsettled(), false
	}
	if !failure.Reason.mayComeOfErrors() {
		return failure, false
	}
	repeated := previous != nil && math.Abs(previous.Time-failure.Time) <= sameTime*l.get(l.plan.span)
	return failure, !repeated && l.rung < topRung
}

// unsettled gives up on a run. One with a chosen tolerance has what that gives.
func (l *lane) unsettled() *Failure {
	if l.plan.chosen {
		return nil
	}
	return new(l.earlierDoubt)
}

// firstDisagreement returns the first doubt that the earlier attempt does not lift, and
// the largest gap until then.
func (l *lane) firstDisagreement() (open *doubt, largestGap float64) {
	const sameSteps = 1e-9
	for i, d := range l.valuesInDoubt {
		if !l.hasEarlier {
			return &l.valuesInDoubt[i], 0
		}
		gap := gapBetween(l.result.value(d), l.earlier.value(d), d.yardstick)
		// Attempts that took the very same steps so far prove nothing by agreeing.
		if !(gap <= agreement) || gap < sameSteps && !d.routine && l.rung < topRung {
			return &l.valuesInDoubt[i], largestGap
		}
		largestGap = max(largestGap, gap)
	}
	return nil, largestGap
}

func gapBetween(a, b, yardstick float64) float64 {
	if a == b || math.IsNaN(a) && math.IsNaN(b) || max(math.Abs(a), math.Abs(b)) < nothing {
		return 0
	}
	return math.Abs(a-b) / yardstick
}

// describeDoubt says from what time the run cannot be trusted.
func (l *lane) describeDoubt(open *doubt) Failure {
	switch {
	case l.lost.Reason != 0 && (open == nil || l.lost.Time <= open.time):
		return l.lost
	case open != nil:
		return Failure{Reason: Unsettled, Time: open.time}
	}
	return Failure{Reason: Unsettled, Time: l.start}
}

func (r *Result) copyValues(from *Result) {
	r.verdict = from.verdict
	r.Curves = append(r.Curves[:0], from.Curves...)
	r.Finals = append(r.Finals[:0], from.Finals...)
	r.Peaks = append(r.Peaks[:0], from.Peaks...)
	r.Crossings = append(r.Crossings[:0], from.Crossings...)
	r.Readings = append(r.Readings[:0], from.Readings...)
}
