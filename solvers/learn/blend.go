package learn

import (
	"math"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/random"
)

// blend returns the posterior mean of the members' weights. A mix of them is as likely as
// its squared error on left-out rows, to the power −rows/2. So the prior decides when rows are few.
//
// The mean is found by importance sampling. Half of the tries come from a law that often gives
// one member nearly all the weight, so that clear evidence can reach a mix that the prior finds rare.
func blend(misses [][]float64, rows int, priors []float64, key random.Key) []float64 {
	const tries, sparse = 600, 0.4
	products := arrays.Matrix(len(misses), len(misses))
	constant := portable.LogGamma(sparse*float64(len(priors))) - portable.LogGamma(portable.Sum(priors))
	for m := range misses {
		constant += portable.LogGamma(priors[m]) - portable.LogGamma(sparse)
		for other := range misses {
			products[m][other] = portable.Dot(misses[m], misses[other])
		}
	}
	mixes, logs, stream := arrays.Matrix(tries, len(priors)), make([]float64, tries), key.Stream()
	for i, mix := range mixes {
		for m, prior := range priors {
			mix[m] = stream.Gamma([2]float64{prior, sparse}[i%2]) + 1e-100
		}
		squares, sparseOverPrior := 0.0, constant // the logarithm of the ratio of their densities
		for m, weight := range normalise(mix) {
			squares += float64(weight * portable.Dot(mix, products[m]))
			sparseOverPrior += float64((sparse - priors[m]) * graph.Log(weight))
		}
		logs[i] = float64(-float64(rows)/2*graph.Log(max(squares, 1e-12))) - logSum(0, sparseOverPrior)
	}
	weights := make([]float64, len(priors))
	for i, share := range softmax(logs) {
		portable.AddScaled(weights, share, mixes[i])
	}
	return weights
}

// logSum is log(exp(a) + exp(b)).
func logSum(a, b float64) float64 { return max(a, b) + graph.Log1p(graph.Exp(-math.Abs(a-b))) }
