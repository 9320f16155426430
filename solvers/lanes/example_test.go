package lanes_test

import (
	"fmt"
	"log"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// Eight populations grow at their own rates, one Run a generation.
func ExampleCompile() {
	const size, rate = 0, 1
	g := graph.New()
	grown := g.Mul(g.Var(size, 0), g.Var(rate, 0))
	program, err := lanes.Compile(g, lanes.Spec{Stores: []lanes.Store{{Bank: size, Index: 0, Value: grown}}})
	if err != nil {
		log.Fatal(err)
	}
	sizes, rates := []float64{1, 1, 1, 1, 1, 1, 1, 1}, []float64{1, 2, 3, 4, 5, 6, 7, 8}
	machine := program.NewMachine()
	for range 3 {
		machine.Run(sizes, rates)
	}
	fmt.Println(sizes)
	// Output: [1 8 27 64 125 216 343 512]
}

// The squared distances from one curve, which is uniform, to eight others.
func ExampleBuilder() {
	const one, others, distance, points = 0, 1, 2, 3
	g := graph.New()
	b := lanes.NewBuilder(g)
	sum := b.Loop(lanes.At(points), []graph.Node{graph.Zero}, func(k lanes.Index, sum []graph.Node) []graph.Node {
		gap := g.Sub(b.Load(one, k), b.Load(others, k))
		return []graph.Node{g.FMA(gap, gap, sum[0])}
	})
	b.Store(distance, lanes.At(0), sum[0])
	program, err := b.Compile(lanes.Options{Uniform: []int{one}})
	if err != nil {
		log.Fatal(err)
	}
	curves, distances := lanes.NewBank(program.Len(others)), lanes.NewBank(program.Len(distance))
	for i := range curves {
		curves[i] = float64(i % program.Lanes()) // curve l stays at l
	}
	program.NewMachine().Run([]float64{1, 2, 3}, curves, distances)
	fmt.Println(distances)
	// Output: [14 5 2 5 14 29 50 77]
}

func ExampleCompileRows() {
	g := graph.New()
	weight, height := g.Var(0, 0), g.Var(0, 1)
	rows, err := lanes.CompileRows(g, []graph.Node{g.Div(weight, g.Mul(height, height))})
	if err != nil {
		log.Fatal(err)
	}
	index := make([]float64, 2)
	rows.Eval(index, []float64{80, 2, 54, 1.5}, 2, nil)
	fmt.Println(index)
	// Output: [20 24]
}
