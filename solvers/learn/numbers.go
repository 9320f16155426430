package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// standard centres and scales a column.
type standard struct{ Centre, Spread float64 }

// newStandard passes over NaN. Values that differ only by rounding have no spread.
func newStandard(values []float64) standard {
	largest, count := 0.0, 0.0
	for _, value := range values {
		if !math.IsNaN(value) {
			largest, count = max(largest, math.Abs(value)), count+1
		}
	}
	if largest == 0 {
		return standard{}
	}
	var mean, squares float64 // of values over the largest, so that neither overflows
	for _, value := range values {
		if !math.IsNaN(value) {
			mean += value / largest
		}
	}
	mean /= count
	for _, value := range values {
		if gap := value/largest - mean; !math.IsNaN(gap) {
			squares += float64(gap * gap)
		}
	}
	spread := math.Sqrt(squares / count)
	if spread < 1e-12 {
		spread = 0
	}
	return standard{mean * largest, spread * largest}
}

// of is 0 for a missing value, and always finite.
func (s standard) of(value float64) float64 {
	const farthest = 1e12
	if math.IsNaN(value) || s.Spread == 0 {
		return 0
	}
	return min(max((float64(value/2)-float64(s.Centre/2))/s.Spread*2, -farthest), farthest)
}

// soften is straight within about two standard deviations and logarithmic beyond, so that no wild value rules a column.
func soften(z float64) float32 { return float32(2 * graph.Asinh(z/2)) }

func (s standard) softened(values []float64) []float32 {
	column := make([]float32, len(values))
	bent := make([]float64, len(values))
	for i, value := range values {
		bent[i] = s.of(value)
	}
	compress(bent, 2)
	for i, value := range bent {
		column[i] = float32(2 * value)
	}
	return column
}

func skew(values []float64) float64 {
	s, sum := newStandard(values), 0.0
	for _, value := range values {
		z := s.of(value)
		sum += float64(z * z * z)
	}
	return ratio(sum, float64(len(values)))
}

// quantile interpolates between sorted values.
func quantile(sorted []float64, share float64) float64 {
	position := float64(share * float64(len(sorted)-1))
	below := int(position)
	part := position - float64(below)
	return float64((1-part)*sorted[below]) + float64(part*sorted[min(below+1, len(sorted)-1)])
}

func sortedKnown(values []float64) []float64 {
	known := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(known)
	return known
}

// normalise scales values so that they sum to 1, unless all are 0.
func normalise(values []float64) []float64 {
	floats.Scale(ratio(1, portable.Sum(values)), values)
	return values
}

// exponentiate turns x into exp(a x + b).
var exponentiate = portable.NewFormula(1, 2, func(g *graph.Graph, v, c []graph.Node) { v[0] = g.Apply(graph.OpExp, g.FMA(c[0], v[0], c[1])) })

// softmax turns logarithms into shares, in place.
func softmax(logs []float64) []float64 {
	exponentiate.Apply([]float64{1, -slices.Max(logs)}, logs)
	return normalise(logs)
}

// ratio is a/b, or 0 where there is nothing to divide by.
func ratio(a, b float64) float64 {
	if b > 0 {
		return a / b
	}
	return 0
}

func squaredDistance(a, b []float64) (sum float64) {
	for i, value := range a {
		sum += float64((value - b[i]) * (value - b[i]))
	}
	return sum
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func newRandom(seed uint64, use int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(use))) }

func shuffled(rows []int, random *rand.Rand) []int { return arrays.Pick(rows, random.Perm(len(rows))) }
