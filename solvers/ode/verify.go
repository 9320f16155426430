package ode

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/random"
)

// A tolerance bounds the error of one step. In an oscillator, or near a threshold, such
// errors add up or grow. So unless the caller chose the tolerance, a doubtful run is made
// at ever tighter ones until two agree. Pilot runs tell which runs are doubtful.

const (
	// tightening is the ratio of one tolerance to the next, which takes twice the steps.
	tightening    = 32
	mostTightened = tightening * tightening * tightening
	// Gaps are shares of a state's peak. The tighter of two runs has about 1/tightening of theirs as its error.
	settledGap = 1e-2
	trustedGap = 1e-4
	// A state below faintShare of the greatest, such as the far end of a long chain, is nothing in any units.
	faintShare = 1e-30
	// probes is the number of times at which runs are compared.
	probes = 12
	// pilots is the number of pilot runs. All but the nominal one are perturbed by pilotSpread.
	pilots, pilotSpread = 4, 0.2
	// A run with this many times the steps of any pilot does something that they did not.
	unlikePilots = 2
)

// trace is what a run leaves for comparison with the same run at another tolerance. It
// does not depend on the outputs, and so neither does the tolerance.
type trace struct {
	states []float64 // at each probe, and then their peaks
	passed int       // probes
	noisy  []bool
}

// probeTime steps by an irrational share of the span, so as not to keep time with the model.
// The last probe is exactly at the end.
func (p *plan) probeTime(probe int) float64 {
	return p.end - float64((p.end-p.start)*float64(probes-1-probe)/(probes+math.Phi-2))
}

// passProbes is called at a stop. It returns the time of the next probe.
func (l *lane) passProbes(now float64) float64 {
	for t := l.trace; t != nil && t.passed < probes; t.passed++ {
		if next := l.plan.probeTime(t.passed); next > now+instant(now) {
			return next
		}
		for _, y := range l.plan.y {
			t.states = append(t.states, l.get(y))
		}
	}
	return math.Inf(1)
}

func (l *lane) openTrace() {
	if t := l.trace; t != nil {
		t.states, t.passed = t.states[:0], 0
	}
}

func (l *lane) closeTrace() {
	if t := l.trace; t != nil {
		for i := range l.plan.y {
			t.states = append(t.states, l.largestOf(i))
		}
		t.noisy = slices.Clone(l.pinned)
	}
}

// gap is the largest difference at a probe, as a share of that state's peak.
func (t *trace) gap(other *trace) (largest float64) {
	n := len(t.noisy)
	peaks, otherPeaks := t.states[probes*n:], other.states[probes*n:]
	least := faintShare * slices.Max(append([]float64{0}, peaks...))
	for at, value := range t.states[:probes*n] {
		if i := at % n; peaks[i] > least && !t.noisy[i] && !other.noisy[i] {
			largest = max(largest, math.Abs(value-other.states[at])/max(peaks[i], otherPeaks[i]))
		}
	}
	return largest
}

// traced returns the same run at a tighter tolerance, with a result of its own.
func (j job) traced(tightened float64) job {
	return job{parameters: j.parameters, result: &Result{}, mostSteps: j.mostSteps, tightened: tightened, trace: &trace{}}
}

// runPilots returns the most steps of a run that needs no check, which is 0 if all do.
func (s *Solver) runPilots(nominal []float64) (trustedSteps int, err error) {
	var jobs []job
	stream := random.Key(0).Stream()
	for pilot := range pilots {
		j := job{parameters: slices.Clone(nominal), mostSteps: nominalSteps}
		for i := 0; pilot > 0 && i < len(nominal); i++ {
			j.parameters[i] *= 1 + float64(2*pilotSpread*(stream.Uniform()-0.5))
		}
		jobs = append(jobs, j.traced(1), j.traced(tightening))
	}
	if err := s.NewRunner().integrate(context.Background(), jobs); err != nil {
		return 0, err
	}
	for pair := range slices.Chunk(jobs, 2) {
		if pair[0].result.Failure != nil {
			continue
		}
		if pair[1].result.Failure != nil || pair[0].trace.gap(pair[1].trace) > trustedGap {
			return 0, nil
		}
		trustedSteps = max(trustedSteps, unlikePilots*pair[0].result.Steps)
	}
	return trustedSteps, nil
}

// integrateChecked makes the runs, and settles the doubtful ones.
func (r *Runner) integrateChecked(ctx context.Context, jobs []job) error {
	if trusted := r.solver.trustedSteps; trusted > 0 {
		if err := r.integrate(ctx, jobs); err != nil {
			return err
		}
		jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.result.Failure != nil || j.result.Steps <= trusted })
	}
	for i := range jobs {
		jobs[i].trace = &trace{}
	}
	if err := r.integrate(ctx, jobs); err != nil {
		return err
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.result.Failure != nil })
	for tightened := float64(tightening); len(jobs) > 0 && tightened <= mostTightened; tightened *= tightening {
		tighter := make([]job, len(jobs))
		for i, j := range jobs {
			tighter[i] = j.traced(tightened)
		}
		if err := r.integrate(ctx, tighter); err != nil {
			return err
		}
		doubtful := jobs[:0]
		for i, j := range jobs {
			if tighter[i].result.Failure != nil {
				j.result.Unsettled = true
				continue
			}
			*j.result = *tighter[i].result
			if j.trace.gap(tighter[i].trace) > settledGap {
				j.result.Unsettled, j.trace = true, tighter[i].trace
				doubtful = append(doubtful, j)
			}
		}
		jobs = doubtful
	}
	return nil
}
