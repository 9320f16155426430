package chance

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func TestExactValuesAgreeWithEveryModel(t *testing.T) {
	const concepts, own = 11, 4
	r := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		weighted, plain := make([]Term, concepts), make([]Term, concepts)
		for i := range weighted {
			p := min(1, 1.2*r.Float64())
			weighted[i], plain[i] = Term{r.IntN(12), p}, Term{1, p}
		}
		least, score := r.IntN(60), float64(r.IntN(own+1))/math.Sqrt(float64(own*(own+r.IntN(5))))
		var wantSum, wantCosine float64
		for model := range uint(1 << concepts) {
			p, sum := 1.0, 0
			for i, term := range weighted {
				if model>>i&1 == 1 {
					p, sum = p*term.P, sum+term.Weight
				} else {
					p *= 1 - term.P
				}
			}
			if sum >= least {
				wantSum += p
			}
			if cosine := float64(bits.OnesCount(model%(1<<own))) / math.Sqrt(float64(own*max(1, bits.OnesCount(model)))); cosine >= score-Tolerance {
				wantCosine += p
			}
		}
		gotSum, gotCosine := NewSum(weighted, least).AtLeast(least), NewCosine(plain[:own], plain[own:]).AtLeast(score)
		if math.Abs(gotSum-wantSum) > 1e-12 || math.Abs(gotCosine-wantCosine) > 1e-12 {
			t.Fatalf("got %g and %g, want %g and %g", gotSum, gotCosine, wantSum, wantCosine)
		}
	}
}

func TestDrawFollowsTheProbabilities(t *testing.T) {
	const n = 20000
	probabilities := []float64{0.002, 0.3, 1}
	counts := make([]float64, len(probabilities))
	for _, model := range Draw(1, probabilities, n) {
		for _, u := range model {
			counts[u]++
		}
	}
	for u, p := range probabilities {
		if math.Abs(counts[u]-n*p) > 4*math.Sqrt(n*p*(1-p)) {
			t.Errorf("%g of %d models have a concept of probability %g", counts[u], n, p)
		}
	}
}

func ExampleEstimate() {
	mean, sd := Estimate(0, 998)
	fmt.Printf("%.3f ± %.3f\n", mean, sd)
	// Output: 0.001 ± 0.001
}
