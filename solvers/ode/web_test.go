package ode

import (
	"fmt"
	"math"
	"testing"
)

// Each state mixes with four others, so the LU fills in. Their sum only decays.
func TestADenseWebIsSteppedExplicitlyUnlessARunIsStiff(t *testing.T) {
	const states = 300
	statements, sum := []string{"k = 1"}, "0"
	for i := range states {
		others := fmt.Sprintf("x%d + x%d + x%d + x%d", (i+1)%states, (7*i+3)%states, (11*i+5)%states, (13*i+8)%states)
		statements = append(statements, fmt.Sprintf("x%d = %d : k*(%s - 4*x%[1]d) - x%[1]d + 1e-30*sin(x%[1]d)", i, 1+i%3, others))
		sum += fmt.Sprint(" + x", i)
	}
	s := newSketch(t, 2, statements...)
	solver, err := Compile(s.System, Outputs{Finals: s.nodes(sum)}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if method := solver.first.plan.options.Method; method != Explicit {
		t.Errorf("the method is %v", method)
	}
	runner, results := solver.NewRunner(), make([]Result, 2)
	if err := runner.Run(t.Context(), []float64{1, 1e7}, results); err != nil || runner.second.family == nil {
		t.Fatalf("the stiff run was not handed over: %v", err)
	}
	for _, result := range results {
		if result.Failure != nil {
			t.Fatal(result.Failure)
		}
		expectClose(t, "the sum", result.Finals, []float64{2 * states * math.Exp(-2)}, 1e-3)
	}
}
