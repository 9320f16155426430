package ode

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// y follows sin t at the rate k, and the exact solution is sin t + exp(−kt).
func follower(t *testing.T, nominal string) *sketch {
	return newSketch(t, 30, "k = "+nominal, "y = 1 : -k*(y - sin(t)) + cos(t)")
}

func TestEachRunFindsItsOwnMethod(t *testing.T) {
	s := follower(t, "1")
	outputs, rows := Outputs{Finals: s.nodes("y")}, [][]float64{{0.1}, {1e7}, {3}, {3e3}}
	together := s.runRows(outputs, Options{}, rows...)
	for i, row := range rows {
		expectClose(t, row, together[i].Finals, []float64{math.Sin(30) + math.Exp(-30*row[0])}, 1e-4)
		expectClose(t, row, together[i].Finals, s.run(outputs, Options{}, row).Finals, 0)
		byRodas := slices.Equal(together[i].Finals, s.run(outputs, Options{Method: Rodas5P}, row).Finals)
		if stiff := row[0] > 100; byRodas != stiff {
			t.Errorf("at the rate %g, the use of Rodas5P is %v", row[0], byRodas)
		}
	}
}

func TestAStiffSystemGetsNoSeries(t *testing.T) {
	for name, c := range map[string]struct {
		*sketch
		series bool
	}{
		"mild":           {follower(t, "1"), true},
		"stiff":          {follower(t, "1e5"), false},
		"stiff later on": {newSketch(t, 30, "y = 0 : -1e5*c*(y - sin(t))", "c = 0 : 1"), false},
		"merely long":    {newSketch(t, 900, "y = 0 : sin(3*t) - y"), true},
	} {
		if got := c.compile(Outputs{}, Options{}).first.plan.order > 0; got != c.series {
			t.Errorf("%s: the series goes first: %v", name, got)
		}
	}
}

func TestASeriesReachesManyDigitsInFewSteps(t *testing.T) {
	s := newSketch(t, 20*math.Pi, "x = 0.5 : u", "y = 0 : v", "u = 0 : -x/pow(x*x + y*y, 1.5)", "v = sqrt(3) : -y/pow(x*x + y*y, 1.5)")
	orbits := s.run(Outputs{Finals: s.nodes("x", "v")}, Options{RelTol: 1e-12})
	expectClose(t, "after ten orbits", orbits.Finals, []float64{0.5, math.Sqrt(3)}, 1e-10)
	if orbits.Steps > 600 {
		t.Errorf("that took %d steps", orbits.Steps)
	}
}

// All the terms of these series vanish at the start, or the series holds only up to a kink.
func TestASeriesSeesBeyondItsTerms(t *testing.T) {
	for rate, want := range map[string]float64{
		"pow(t, 20)*21":              math.Pow(2, 21),
		"abs(c - 0.7)":               (0.7*0.7 + 1.3*1.3) / 2,
		"max(0, 1e-4 - (c-1)*(c-1))": 4e-6 / 3,
	} {
		newSketch(t, 2, "y = 0 : "+rate, "c = 0 : 1").expectFinals([]Method{Auto}, 1e-5, want)
	}
}

// Each state mixes with four others, so an LU would fill in. Their sum only decays.
func TestALargeWebIsSteppedBySeries(t *testing.T) {
	const states = 300
	statements, sum := []string{"k = 1"}, "0"
	for i := range states {
		others := fmt.Sprintf("x%d + x%d + x%d + x%d", (i+1)%states, (7*i+3)%states, (11*i+5)%states, (13*i+8)%states)
		statements = append(statements, fmt.Sprintf("x%d = %d : k*(%s - 4*x%[1]d) - x%[1]d + 1e-30*sin(x%[1]d)", i, 1+i%3, others))
		sum += fmt.Sprint(" + x", i)
	}
	s := newSketch(t, 2, statements...)
	runner, results := s.compile(Outputs{Finals: s.nodes(sum)}, Options{}).NewRunner(), make([]Result, 1)
	if err := runner.Run(t.Context(), s.Nominal, results); err != nil || runner.first.plan.order == 0 || runner.second.family != nil {
		t.Fatalf("the series did not make the run: %v", err)
	}
	expectClose(t, "the sum", results[0].Finals, []float64{2 * states * math.Exp(-2)}, 1e-6)
}
