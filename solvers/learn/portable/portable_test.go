package portable

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/simkern/simkern/solvers/graph"
)

func TestStatisticsAgreeWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	x, y := []float64{1}, []float64{2}
	for range 20 {
		x, y = append(x, random.NormFloat64()), append(y, random.Float64())
		if math.Abs(Correlation(x, y)-stat.Correlation(x, y, nil)) > 1e-12 || math.Abs(Variance(x)-stat.PopVariance(x, nil)) > 1e-12 {
			t.Errorf("%d values: correlation %v and variance %v", len(x), Correlation(x, y), Variance(x))
		}
	}
	for x := -10.0; x < FarthestTail; x += 0.037 {
		area, density := NormalTail(x)
		if math.Abs(area/distuv.UnitNormal.CDF(-x)-1) > 1e-6 || math.Abs(density/distuv.UnitNormal.Prob(x)-1) > 1e-12 {
			t.Fatalf("at %v the tail is %v and the density %v", x, area, density)
		}
	}
}

func TestFormulasServeEveryPlaceAndNoMore(t *testing.T) {
	grow := NewFormula(2, 1, func(g *graph.Graph, v, c []graph.Node) { v[0] = g.Add(v[0], g.Apply(graph.OpExp, g.Mul(c[0], v[1]))) })
	for _, length := range []int{0, 1, atOnce, 2*atOnce + 5} {
		sums, powers := slices.Repeat([]float64{1}, length+1), make([]float64, length)
		want := slices.Clone(sums)
		for i := range powers {
			powers[i] = float64(i)
			want[i] += graph.Exp(float64(i) / 4)
		}
		grow.Apply([]float64{0.25}, sums[:length], powers)
		if !slices.Equal(sums, want) {
			t.Errorf("length %d: %v, want %v", length, sums, want)
		}
	}
}
