package kernel_test

import (
	"context"
	"fmt"
	"log"

	"github.com/simkern/simkern/solvers/kernel"
)

// Three samples fall into classes in two trials. The last fails in the second.
func Example() {
	trials := []kernel.Trial{
		{Width: 1, Responses: []float64{1, 1, 1}},
		{Width: 1, Responses: []float64{1, 2, 0}, Failed: []bool{false, false, true}},
	}
	counts := kernel.NewCounts(3, len(trials))
	counts.Fail(2, 1)

	var group []*kernel.Prepared
	for _, trial := range trials {
		prepared, err := kernel.Prepare(kernel.Match{}, trial)
		if err != nil {
			log.Fatal(err)
		}
		group = append(group, prepared)
	}
	sums := kernel.NewSums(kernel.Triangle(3), len(trials))
	if err := sums.Add(context.Background(), 0, group); err != nil {
		log.Fatal(err)
	}
	for sample := range 3 {
		row := make([]float64, sample+1)
		counts.Means(row, sample, sums.Row(sample))
		fmt.Println(row)
	}
	// Output:
	// [1]
	// [0.5 1]
	// [1 1 1]
}
