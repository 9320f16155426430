package ode

import (
	"math"
	"slices"
)

// A state's absolute tolerance is a share of the largest size that it has had in the
// run. One that starts at zero has no size yet, so it borrows a guess from the nominal
// run. If the guess proves far too large, the run is made again with the sizes found.

const (
	// regrowthShare shrinks the absolute tolerance of a self-multiplying state.
	regrowthShare = 1e-12
	// negligibleShare of its nominal size is where an initial value counts as zero.
	negligibleShare = 1e-12
	// unknownShare of a typical size is the guess for a state that the nominal run left at zero.
	unknownShare = 1e-4
	// cautiousShare shrinks the guesses of a system that amplifies small beginnings.
	cautiousShare = 1e-7
	// A guess is too large if its tolerance is this many times the relative one at the peak.
	mostExcess = 3
	// mostShrinks and mostAttempts bound the search.
	mostShrinks, mostAttempts = 3, 12
	// leastLeeway keeps tolerances clear of numbers too small to have all their digits.
	leastLeeway = 1e-280
)

// sizes is what the nominal run showed of each moving state.
type sizes struct {
	largest []float64 // 0 if it showed nothing
	// noisy marks a state that is only rounding error, and cannot be resolved at its own size.
	noisy   []bool
	typical float64
	share   float64 // of its size, that a state takes as its guess
}

// sizing is a run's search for its own sizes.
type sizing struct {
	attempts, shrinks int
	allowed           int // steps in this attempt
	guesses           []float64
	worked            []float64 // the guesses of the last attempt that reached the end
	pinned            []bool    // the guess may not shrink
}

func (s *sizing) forgetSizes(mostSteps int) {
	s.attempts, s.shrinks, s.allowed, s.worked = 0, 0, mostSteps, s.worked[:0]
}

func (l *lane) tolerance(i int, y float64) float64 {
	p := l.plan
	return float64(p.options.RelTol*math.Abs(y)) + float64(p.absTol[i]*l.get(p.largest[i])) + l.get(p.leeway[i])
}

func (l *lane) setLeeway() {
	p := l.plan
	if l.attempts == 0 {
		l.guessSizes()
	}
	for i, guess := range l.guesses {
		l.set(p.leeway[i], max(p.absTol[i]*guess, leastLeeway))
	}
}

func (l *lane) guessSizes() {
	l.guesses = l.getAll(l.guesses, l.plan.y)
	l.pinned = append(l.pinned[:0], l.sizes.noisy...)
	typical := l.sizes.typical
	if typical == 0 {
		typical = typicalSize(l.guesses)
	}
	for i, initial := range l.guesses {
		switch nominal := l.sizes.largest[i]; {
		case l.pinned[i]:
			l.guesses[i] = nominal
		case initial != 0 && !l.plan.moving[i].Algebraic:
			l.guesses[i] = max(math.Abs(initial), negligibleShare*nominal)
		case nominal != 0:
			l.guesses[i] = nominal * l.sizes.share
		default:
			l.guesses[i] = typical * min(l.sizes.share, unknownShare)
		}
	}
}

// typicalSize is the median of the sizes that are not zero, or 1.
func typicalSize(values []float64) float64 {
	var sizes []float64
	for _, value := range values {
		if value != 0 {
			sizes = append(sizes, math.Abs(value))
		}
	}
	if len(sizes) == 0 {
		return 1
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

// largestOf includes the present state, which the next step would add.
func (l *lane) largestOf(i int) float64 {
	largest := l.get(l.plan.largest[i])
	if l.get(l.plan.accepted) == 0 {
		return largest
	}
	return max(largest, math.Abs(l.get(l.plan.y[i])))
}

// resize reports whether an attempt that ended so must be followed by another, and
// sets the guesses for it.
func (l *lane) resize(failure *Failure, steps int) (again bool) {
	switch {
	case failure == nil:
		again = l.attempts < mostAttempts && l.shrinkGuesses()
		l.allowed = min(furtherSteps(steps), l.mostSteps)
	case len(l.worked) > 0:
		again = (failure.Reason == TooManySteps || failure.Time == l.plan.start) && l.restoreGuesses()
	case failure.Reason == TooManySteps || failure.Reason == StepTooSmall || failure.Reason == BlowUp:
		again = l.attempts == 0 && len(l.guesses) > 0 && l.raiseGuesses()
	}
	l.attempts++
	return again
}

// furtherSteps bounds an attempt with tighter tolerances.
func furtherSteps(steps int) int { return 10*steps + 1000 }

// raiseGuesses helps if the steps were held back by a state that had next to no size
// yet, such as one that a model starts at 1e-26 to mean zero. All such states then take
// a large guess, which a further attempt corrects.
func (l *lane) raiseGuesses() bool {
	const nextToNothing = 1e-9
	p, culprit := l.plan, l.hardestState()
	sizeOf := func(i int) float64 { return max(l.largestOf(i), l.guesses[i]) }
	greatest := 0.0
	for i := range l.guesses {
		greatest = max(greatest, l.largestOf(i))
	}
	if l.get(p.before) == p.start {
		rate := l.ratesAt(p.start, l.getAll(nil, p.yBefore))[culprit]
		greatest = max(greatest, math.Abs(rate)*(p.end-p.start))
	}
	if !finite(greatest) || sizeOf(culprit) >= nextToNothing*greatest {
		return false
	}
	for i := range l.guesses {
		if sizeOf(i) < nextToNothing*greatest {
			l.guesses[i] = unknownShare * greatest
		}
	}
	return true
}

func (l *lane) shrinkGuesses() bool {
	p := l.plan
	again := false
	for i, leeway := range p.leeway {
		largest := l.largestOf(i)
		if largest == 0 || l.pinned[i] || l.get(leeway) <= max(mostExcess*p.options.RelTol*largest, p.absTol[i]*largest, leastLeeway) {
			continue
		}
		// A state that keeps shrinking with its tolerance is zero, and shows only errors.
		l.pinned[i] = l.shrinks == mostShrinks
		again = again || !l.pinned[i]
	}
	if !again {
		return false
	}
	l.shrinks++
	l.worked = append(l.worked[:0], l.guesses...)
	for i, guess := range l.guesses {
		if largest := l.largestOf(i); largest > 0 && !l.pinned[i] {
			l.guesses[i] = min(guess, largest*l.sizes.share)
		}
	}
	return true
}

// restoreGuesses gives up resolving the state that held the steps back, or all of them
// if that is not the cause.
func (l *lane) restoreGuesses() bool {
	if slices.Equal(l.guesses, l.worked) {
		return false
	}
	culprit := l.hardestState()
	all := l.guesses[culprit] == l.worked[culprit] || l.attempts >= mostAttempts
	for i, worked := range l.worked {
		if i == culprit || all && l.guesses[i] != worked {
			l.guesses[i], l.pinned[i] = worked, true
		}
	}
	return true
}
