package netflow_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/simkern/simkern/netflow"
)

func Example() {
	problem := &netflow.Problem{
		Supply: []float64{2.5, 0, -2.5},
		Arcs: []netflow.Arc{
			{From: 0, To: 1, Cap: 2, Cost: 1},
			{From: 1, To: 2, Cap: math.Inf(1), Cost: 0.5},
			{From: 0, To: 2, Cap: math.Inf(1), Cost: 2},
		},
	}
	solution, err := problem.Solve(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solution.Status, solution.Objective.FloatString(1), solution.Flows)
	// Output: optimal 4.0 [2 2 0.5]
}

func ExampleSolver() {
	problem, err := netflow.Parse("routes.min", []byte("p min 2 2\nn 1 1\nn 2 -1\na 1 2 0 1 0\na 1 2 0 1 0\n"))
	if err != nil {
		log.Fatal(err)
	}
	solver, err := netflow.NewSolver(problem)
	if err != nil {
		log.Fatal(err)
	}
	for _, costs := range [][]float64{{3, 2}, {2, 2}} {
		if status, err := solver.Solve(context.Background(), costs); status != netflow.Optimal {
			log.Fatal(status, err)
		}
		exit, tied, _ := solver.Settle(context.Background(), []int{0, 1})
		fmt.Println(solver.Cost(), exit, tied)
	}
	// Output:
	// 2 1 false
	// 2 0 true
}
