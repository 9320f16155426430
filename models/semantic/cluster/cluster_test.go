package cluster

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestLinkageAgreesWithTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		n, levels := 1+r.IntN(14), 1+r.IntN(6) // few levels make many ties
		s, clusters := mat.NewSymDense(n, nil), make([][]int, n)
		for i := range n {
			clusters[i] = []int{i}
			for j := range i {
				s.SetSym(i, j, float64(r.IntN(levels))/7)
			}
		}
		tree, err := AverageLinkage(t.Context(), s)
		if err != nil {
			t.Fatal(err)
		}
		for ; len(clusters) > 1; clusters = joinClosest(s, clusters) {
			got := tree.Cut(len(clusters))
			for number, members := range clusters {
				if slices.ContainsFunc(members, func(leaf int) bool { return got[leaf] != number }) {
					t.Fatalf("got %v, want %v", got, clusters)
				}
			}
		}
	}
}

func joinClosest(s mat.Symmetric, clusters [][]int) [][]int {
	best, first, second := -1.0, 0, 0
	for i, a := range clusters {
		for j := i + 1; j < len(clusters); j++ {
			var sum float64
			for _, x := range a {
				for _, y := range clusters[j] {
					sum += s.At(x, y)
				}
			}
			if mean := sum / float64(len(a)*len(clusters[j])); mean > best+tie {
				best, first, second = mean, i, j
			}
		}
	}
	clusters[first] = append(clusters[first], clusters[second]...)
	return slices.Delete(clusters, second, second+1)
}

var three = mat.NewSymDense(3, []float64{
	1, 0.1, 0.8,
	0.1, 1, 0.3,
	0.8, 0.3, 1,
})

func ExampleAverageLinkage() {
	tree, _ := AverageLinkage(context.Background(), three)
	fmt.Println(tree.Newick([]string{"a", "b's", "c_1"}))
	fmt.Println(tree.Order(), tree.Cut(2))
	// Output:
	// ((a:0.200000,'c_1':0.200000):0.600000,'b''s':0.800000);
	// [0 2 1] [0 1 0]
}

func ExampleEvaluate() {
	quality, _ := Evaluate(context.Background(), three, []int{0, 1, 0})
	fmt.Printf("%.3f\n", quality)
	// Output: {0.750 0.500 1.000 1.000 1.000}
}
