package similarity_test

import (
	"fmt"
	"testing"

	"github.com/simkern/simkern/solvers/kernel"
)

func BenchmarkPlugins(b *testing.B) {
	for _, name := range []string{"cosine", "weighted-trajectory", "dtw"} {
		for _, size := range [][2]int{{3, 10}, {29, 10}, {3, 100}} {
			b.Run(fmt.Sprintf("%s/%dx%d", name, size[0], size[1]), func(b *testing.B) {
				shape, samples := shapeOf(size[0], size[1]), 256
				prepared, err := open(b, plugin(name), shape).Prepare(randomTrial(samples, shape))
				for err == nil && b.Loop() {
					err = kernel.NewSums(kernel.Triangle(samples), 1).Add(b.Context(), 1, []*kernel.Prepared{prepared})
				}
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*kernel.Triangle(samples).Len()), "ns/pair")
			})
		}
	}
}
