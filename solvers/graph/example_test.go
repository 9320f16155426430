package graph_test

import (
	"fmt"

	"github.com/simkern/simkern/solvers/graph"
)

// The rate of an enzyme, and how it changes with the substrate.
func Example() {
	g := graph.New()
	substrate, half := g.Var(0, 0), g.Var(1, 0)
	rate := g.Div(g.Scale(8, substrate), g.Add(half, substrate))
	slope := g.Jacobian([]graph.Node{rate}, []graph.Node{substrate})[0][0].Node

	states, parameters := []float64{3}, []float64{1}
	fmt.Println(g.Eval(rate, states, parameters), g.Eval(slope, states, parameters))
	// Output: 6 0.5
}

func ExampleGraph_Hoist() {
	const states, parameters, hoisted = 0, 1, 2
	g := graph.New()
	rate := g.Mul(g.Sqrt(g.Var(parameters, 0)), g.Var(states, 0))
	rates, terms := g.Hoist([]graph.Node{rate}, func(bank, _ int) bool { return bank == parameters }, hoisted, 0)

	once := g.Eval(terms[0], nil, []float64{9})
	fmt.Println(once, g.Eval(rates[0], []float64{2}, nil, []float64{once}))
	// Output: 3 6
}
