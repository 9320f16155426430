package ode

import (
	"context"
	"math"
	"slices"
)

// nominalSteps bounds the nominal run, which cannot be cancelled.
const nominalSteps = mostSteps / 10

// exploringRelTol is the tightest tolerance of the nominal run.
const exploringRelTol = 1e-6

// findings are what a run of the nominal parameters showed.
type findings struct {
	Result
	sizes
	last            []float64 // the states
	guessed         bool      // some state started at zero, and left it
	scales, atStart []float64 // of the curves
}

// runNominal finds the sizes of the states and of the curves. It also learns whether
// errors in a state that is still far below its size can grow, as those in the seed of
// an epidemic do, by comparing a run with cautious guesses and one without.
func (s *Solver) runNominal(parameters []float64) (err error) {
	// Sizes need few digits, and these runs would otherwise cost a lone precise run several times over.
	runner, relTol := s.NewRunner(), max(s.plan.options.RelTol, exploringRelTol)
	loosened := relTol / s.plan.options.RelTol
	explore := func(from sizes, share float64, steps int) *findings {
		f := &findings{scales: make([]float64, len(s.plan.curves))}
		f.largest, f.noisy = make([]float64, len(s.plan.y)), make([]bool, len(s.plan.y))
		from.share, runner.sizes, runner.scout = share, &from, f.note
		if err == nil {
			err = runner.integrate(context.Background(), []job{{parameters: parameters, result: &f.Result, mostSteps: min(steps, nominalSteps), tightened: 1 / loosened}})
		}
		if slices.Max(append(f.largest, 0)) > 0 {
			f.typical = typicalSize(f.largest)
		}
		f.share = share
		return f
	}
	unknown := sizes{largest: make([]float64, len(s.plan.y)), noisy: make([]bool, len(s.plan.y)), share: 1}
	found := explore(unknown, 1, nominalSteps)
	if found.guessed {
		known := found.sizes
		if found.brokeDown() {
			known = unknown
		}
		if cautious := explore(known, cautiousShare, furtherSteps(found.Steps)); cautious.Failure == nil {
			if found = explore(cautious.sizes, 1, furtherSteps(cautious.Steps)); !found.agrees(cautious, relTol) {
				found = cautious
			}
		}
	}
	if s.sizes, s.scales = &found.sizes, found.scales; found.brokeDown() {
		s.sizes = &unknown
		clear(s.scales)
		copy(s.scales, found.atStart)
	}
	return err
}

// brokeDown tells if the last sizes say nothing about runs that do not.
func (f *findings) brokeDown() bool { return f.Failure != nil && f.Failure.Reason != TooManySteps }

func (f *findings) agrees(with *findings, relTol float64) bool {
	const tolerances = 20
	for i, largest := range with.largest {
		gap := max(math.Abs(f.last[i]-with.last[i]), math.Abs(f.largest[i]-largest)-largest/10)
		if gap > tolerances*relTol*largest && !with.noisy[i] {
			return false
		}
	}
	return f.Failure == nil
}

// note follows a lane from step to step.
func (f *findings) note(l *lane) {
	p := l.plan
	if l.get(p.accepted) == 0 {
		return
	}
	starting := l.get(p.t) == p.start
	if starting {
		clear(f.scales)
	}
	f.last = l.getAll(f.last, p.y)
	for i := range f.largest {
		f.guessed = f.guessed || !starting && l.get(p.largest[i]) == 0 && f.last[i] != 0
		if f.largest[i], f.noisy[i] = l.largestOf(i), l.pinned[i]; f.noisy[i] {
			f.largest[i] = l.guesses[i]
		}
	}
	l.observeNow(l.get(p.t))
	for i, curve := range p.curves {
		if size := math.Abs(l.get(curve)); finite(size) {
			f.scales[i] = max(f.scales[i], size)
		}
	}
	if starting {
		f.atStart = slices.Clone(f.scales)
	}
}
