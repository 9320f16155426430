package ode

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var (
	problemCount = flag.Int("problems", 240, "how many problems TestGeneratedProblems draws")
	problemSeed  = flag.Uint64("seed", 1, "the seed of that draw")
)

// intervals is the number of parts into which a problem's output times cut its span.
const intervals = 10

// TestGeneratedProblems holds each value to 1% of its own exact size, with no options but
// those that choose the method or a lone run.
func TestGeneratedProblems(t *testing.T) {
	var worsts []float64
	for f, family := range families {
		steps, runs := 0, 0
		for i := f; i < *problemCount; i += len(families) {
			d := dice{rand.New(rand.NewPCG(*problemSeed, uint64(i)))}
			p := family.draw(d)
			options := []Options{{}, {}, {}, {}, {Precise: true}, {Precise: true}, {Method: Rodas5P}, {Method: Rodas5P}, {Method: Explicit}, {Method: Pivoting}}[d.IntN(10)]
			result := p.solve(t, options, d)
			worst, where := math.Inf(1), fmt.Sprint(result.Failure)
			if result.Failure == nil {
				worst, where = p.worstError(result)
			}
			if !(worst <= 1e-2) {
				t.Errorf("%s %d, %+v: %s\n%q to %g, reading %s", family.name, i, options, where, p.statements, p.end, p.quantity)
			}
			worsts, steps, runs = append(worsts, worst), steps+result.Steps, runs+1
		}
		t.Logf("%s: %d steps a run", family.name, steps/max(runs, 1))
	}
	slices.Sort(worsts)
	fine, _ := slices.BinarySearch(worsts, 1e-4)
	t.Logf("of %d runs, %d have every value within 1e-4; the median's worst is %.2g, and the worst of all %.2g",
		len(worsts), fine, worsts[len(worsts)/2], worsts[len(worsts)-1])
	if 2*fine < len(worsts) {
		t.Error("most runs should be within 1e-4")
	}
}

// solve often has a nominal run that is nothing like the problem, and so is no help.
func (p problem) solve(t *testing.T, options Options, d dice) Result {
	s := newSketch(t, p.end, p.statements...)
	for _, event := range p.events {
		s.on(event[0], event[1:]...)
	}
	outputs := Outputs{Curves: s.nodes(p.quantity), Times: evenTimes(p.end, intervals)}
	if d.IntN(3) == 0 {
		outputs.Finals = outputs.Curves
	}
	if p.crossing != "" {
		outputs.Crossings = s.nodes(p.crossing)
	}
	row := slices.Clone(s.Nominal)
	if d.IntN(2) == 0 {
		for i := range s.Nominal {
			s.Nominal[i] *= d.decades(-1, 0.5)
		}
	}
	return s.runRows(outputs, options, row)[0]
}

// worstError is relative to each true value, but for a curve that has died away for good
// or is passing through zero.
func (p problem) worstError(result Result) (worst float64, where string) {
	const looks, smallest = 10 * intervals, 1e-260
	judge := func(name string, got, want, size float64) {
		err := math.Abs(got-want) / max(math.Abs(want), size, smallest)
		if got < 0 && want >= 0 && p.amplitude == nil {
			err = math.Inf(1)
		}
		if !(err <= worst) {
			worst, where = err, fmt.Sprintf("%s is %.8g, want %.8g", name, got, want)
		}
	}
	sizes := make([]float64, looks+1)
	for i, time := range evenTimes(p.end, looks) {
		sizes[i] = math.Abs(p.exact(time))
	}
	// A stiff state peaks long before the first look.
	early := 0.0
	for time := p.end / looks; time > 1e-5*p.end; time /= 2 {
		early = max(early, math.Abs(p.exact(time)))
	}
	swing := func(time float64) float64 {
		if p.amplitude == nil {
			return 0
		}
		return p.amplitude(time) / 10
	}
	for k, time := range evenTimes(p.end, intervals) {
		size, look := swing(time), k*looks/intervals
		earlier := max(early, slices.Max(sizes[:look+1]))
		regrows := p.amplitude == nil && sizes[looks] > sizes[looks-1]
		if k > 0 && slices.Max(sizes[look:]) < 1e-6*earlier && !regrows {
			size = 1e-4 * earlier
		}
		judge(fmt.Sprint("output ", k), result.Curves[k], p.exact(time), size)
	}
	for _, final := range result.Finals {
		judge("the final value", final, p.exact(p.end), swing(p.end))
	}
	for _, crossing := range result.Crossings {
		judge("the crossing", crossing, p.crossesAt, 0)
	}
	return worst, where
}
