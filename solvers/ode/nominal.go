package ode

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/lanes"
	"github.com/simkern/simkern/solvers/random"
)

// Runs at and near the nominal parameters spare the others work: they show how large the
// states get, and how much care is usually needed. No run relies on them to be right.

// nominalSteps bounds each of those runs, which cannot be cancelled.
const nominalSteps = mostSteps / 10

// scoutedSteps are the least steps of a series that looks for sizes, which it sees only at their ends.
const scoutedSteps = 128

// nominal is what they showed.
type nominal struct {
	largest  []float64 // of each moving state, or 0 if it showed nothing
	typical  float64
	faintest float64 // that a guess may be
	// trustedEffort is the most effort of a run that is judged by its estimates alone.
	trustedEffort float64
	rung          int // at which a run begins
}

// survey is what a run has shown so far.
type survey struct {
	Result
	largest         []float64
	guessed         bool      // some state started at zero, and left it
	scales, atStart []float64 // of the curves
}

func (c *crew) newSurvey(parameters []float64) (*survey, job) {
	found := &survey{largest: make([]float64, len(c.plan.y)), scales: make([]float64, len(c.plan.curves.values))}
	return found, job{parameters: parameters, result: &found.Result, mostSteps: nominalSteps, scout: found.note}
}

// findSizes makes the nominal run again while its guesses prove wrong.
func (c *crew) findSizes(parameters []float64) error {
	const mostTurns, alike = 4, 3e-3
	const faintShare = 1e-30 // of the greatest state; the far end of a long chain is seldom read
	c.nominal = nominal{largest: make([]float64, len(c.plan.y)), trustedEffort: usualEffort}
	for range mostTurns {
		found, run := c.newSurvey(parameters)
		run.once = true
		if err := c.integrate(context.Background(), []job{run}); err != nil {
			return err
		}
		c.scales, c.steps, c.mostlyFails = found.curveScales(), found.Steps, found.Failure != nil
		if found.brokeDown() || c.mostlyFails && c.plan.order > 0 {
			return nil
		}
		isAlike := func(a, b float64) bool { return math.Abs(a-b) <= alike*a || max(a, b) < c.nominal.faintest }
		settled := slices.EqualFunc(found.largest, c.nominal.largest, isAlike)
		c.nominal.largest = found.largest
		if greatest := slices.Max(append([]float64{0}, found.largest...)); greatest > 0 {
			c.nominal.typical, c.nominal.faintest = typicalSize(found.largest), faintShare*greatest
		}
		if settled || !found.guessed {
			return nil
		}
	}
	return nil
}

// findRung has runs begin at the rung that most pilots need. A run that begins too low
// costs about as much again, and one that begins too high half as much.
func (c *crew) findRung(parameters []float64) error {
	const pilots, spread = lanes.Vector, 0.35
	found, first := c.newSurvey(parameters)
	jobs := []job{first}
	stream := random.Key(0).Stream()
	for len(jobs) < pilots && len(parameters) > 0 {
		perturbed := slices.Clone(parameters)
		for i := range perturbed {
			perturbed[i] *= 1 + float64(2*spread*(stream.Uniform()-0.5))
		}
		jobs = append(jobs, job{parameters: perturbed, result: &Result{}, mostSteps: nominalSteps})
	}
	if err := c.integrate(context.Background(), jobs); err != nil {
		return err
	}
	if found.Failure == nil {
		c.scales = found.scales
	}
	c.nominal.learnFrom(jobs)
	started := len(jobs)
	c.mostlyFails = 2*len(slices.DeleteFunc(jobs, func(j job) bool { return j.result.Failure == nil })) > started
	return nil
}

func (n *nominal) learnFrom(pilots []job) {
	const harmlessGap, effortMargin = 5e-4, 4
	var needs []int
	effort, harmless := 0.0, true
	for _, pilot := range pilots {
		if failure := pilot.result.Failure; failure != nil {
			harmless = harmless && failure.Reason != Unsettled
			continue
		}
		verdict := pilot.result.verdict
		needs = append(needs, verdict.rung)
		effort = max(effort, verdict.effort)
		harmless = harmless && verdict.gap <= harmlessGap
	}
	if len(needs) == 0 {
		return
	}
	slices.Sort(needs)
	n.rung = min(needs[len(needs)/2], topRung-1)
	if harmless {
		n.trustedEffort = max(usualEffort, effortMargin*effort)
	}
}

// brokeDown tells if the last sizes say nothing about runs that do not.
func (f *survey) brokeDown() bool { return f.Failure != nil && f.Failure.Reason != TooManySteps }

func (f *survey) curveScales() []float64 {
	if f.brokeDown() {
		clear(f.scales)
		copy(f.scales, f.atStart)
	}
	return f.scales
}

// note follows a lane from step to step.
func (f *survey) note(l *lane) {
	p := l.plan
	if l.get(p.accepted) == 0 {
		return
	}
	starting := l.get(p.t) == p.start
	if starting {
		clear(f.scales)
	}
	for i, y := range p.y {
		f.guessed = f.guessed || !starting && l.get(p.largest[i]) == 0 && l.get(y) != 0
		f.largest[i] = l.largestOf(i)
	}
	l.observeNow(l.get(p.t))
	for i, curve := range p.curves.values {
		if size := math.Abs(l.get(curve)); finite(size) {
			f.scales[i] = max(f.scales[i], size)
		}
	}
	if starting {
		f.atStart = slices.Clone(f.scales)
	}
}
