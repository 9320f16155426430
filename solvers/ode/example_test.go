package ode_test

import (
	"context"
	"fmt"
	"log"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// A drug is infused for the first hour and cleared at a rate that differs between runs.
func Example() {
	g := graph.New()
	clearance, drug, t := g.Var(ode.Parameters, 0), g.Var(ode.States, 0), g.Var(ode.Clock, 0)
	solver, err := ode.Compile(ode.System{
		Graph: g, Nominal: []float64{1}, End: 4,
		States: []ode.State{{Name: "drug", Rate: g.Sub(g.Lt(t, graph.One), g.Mul(clearance, drug))}},
	}, ode.Outputs{Peaks: []graph.Node{drug}, Finals: []graph.Node{drug}}, ode.Options{})
	if err != nil {
		log.Fatal(err)
	}
	results := make([]ode.Result, 3)
	if err := solver.NewRunner().Run(context.Background(), []float64{0.5, 1, 2}, results); err != nil {
		log.Fatal(err)
	}
	for _, result := range results {
		fmt.Printf("peak %.3f, end %.3f\n", result.Peaks[0], result.Finals[0])
	}
	// Output:
	// peak 0.787, end 0.176
	// peak 0.632, end 0.031
	// peak 0.432, end 0.001
}
