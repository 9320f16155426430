package ode

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// The state is above its threshold for a seventieth of each period, which is far less than a step.
func TestABriefPassOverAKinkIsSeen(t *testing.T) {
	const periods, level = 10, 0.999
	half := math.Acos(level)
	area := 2 * periods * (math.Sin(half) - level*half)
	for _, excess := range []string{
		"max(0, u - level)", "max(u, level) - level", "level - min(level, 2*level - u)", "(abs(u - level) + u - level)/2",
		"max(0, u*(u*u + v*v) - level)", "min(1, max(u - level, 0))",
	} {
		s := newSketch(t, 2*periods*math.Pi, fmt.Sprint("level = ", level), "y = 0 : "+excess, "u = 0 : v", "v = 1 : -u")
		s.expectFinals([]Method{Auto, Rodas5P, Explicit}, 2e-3, area)
	}
}

func TestAKinkCostsAStepOrTwo(t *testing.T) {
	const kinks = 20
	run := func(rate string) Result {
		s := newSketch(t, (kinks+0.5)*math.Pi, "y = 1 : "+rate, "u = 0 : v", "v = 1 : -u")
		return s.run(Outputs{Finals: s.nodes("y")}, Options{Method: Rodas5P, RelTol: 1e-6})
	}
	smooth, kinked := run("u"), run("abs(u)")
	expectClose(t, "the area", kinked.Finals, []float64{1 + 2*kinks + 1}, 1e-5)
	if extra := kinked.Steps - smooth.Steps; extra > 2*kinks {
		t.Errorf("%d kinks took %d more steps", kinks, extra)
	}
}

// p rises from 0 to 1 and falls again, so each of these is flat but for a moment or two.
func TestABriefResponseToAStateIsSeen(t *testing.T) {
	const end, points = 10.0, 400_000
	for _, response := range responses {
		const k, c = 700, 0.997
		area := 0.0
		for i := range points {
			left := math.Exp(-(float64(i) + 0.5) * end / points)
			area += response.at(4*left*(1-left)/c, k) * end / points
		}
		s := newSketch(t, end, fmt.Sprint("k = ", k), fmt.Sprint("c = ", c), fmt.Sprint("x0 = ", area),
			"x = x0 : "+strings.ReplaceAll(response.formula, "u", "(p/c)"), "gut = 4 : -2*gut", "p = 0 : gut - p")
		s.expectFinals([]Method{Auto, Rodas5P, Explicit}, 2e-3, 2*area)
	}
}

// The branch that is held is a parabola, which a step of any length follows exactly, to 1e13 times the pulse's area.
func TestAHeldBranchDoesNotDwarfWhatComesBeforeItsSwitch(t *testing.T) {
	const width = 2e-7
	s := newSketch(t, 1, fmt.Sprint("w = ", width), "x = w : max(0, 1 - ((age - 0.26)/w)*((age - 0.26)/w))", "age = 0 : 1")
	for _, method := range everyMethod {
		got := s.run(Outputs{Finals: s.nodes("x/w")}, Options{Method: method}).Finals
		expectClose(t, method, got, []float64{1 + 4.0/3}, 1e-3)
	}
}

// However short the first step is, it goes from one side of the edge to the other.
func TestAnEdgeAtTheVeryStartIsPassed(t *testing.T) {
	newSketch(t, 1, "y = 1 : pow(x, 0.01)/(1e-9 + pow(x, 0.01))", "x = 0 : 1 - x").expectFinals(everyMethod, 1e-4, 2)
}

// A level that decays beneath a clamp at zero is not followed as if a comparison read it.
func TestAClampAtZeroCostsFewSteps(t *testing.T) {
	s := newSketch(t, 50, "y = 0 : 1000*max(x, 0)", "x = 1 : -1000*max(x, 0)")
	result := s.run(Outputs{Finals: s.nodes("y")}, Options{})
	expectClose(t, "y", result.Finals, []float64{1}, 1e-6)
	if result.Steps > 150 {
		t.Errorf("that took %d steps", result.Steps)
	}
}
