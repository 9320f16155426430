package portable

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/simkern/simkern/solvers/graph"
)

// coarse drops the digits in which processors differ. It serves functions that are only ever asked for a few round numbers.
func coarse(value float64) float64 { return float64(float32(value)) }

// StudentQuantile is that of Student's t, to seven digits.
func StudentQuantile(share float64, freedom int) float64 {
	return coarse(distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(share))
}

// LogGamma is the logarithm of the gamma function, to seven digits.
func LogGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return coarse(value)
}

// FarthestTail is the limit beyond which [NormalTail] is not known.
const FarthestTail = 37

const millsSteps = 16 // in a unit

// millsRatios holds the normal law's upper tail over its density, at even steps from 0.
var millsRatios = sync.OnceValue(func() (ratios []float64) {
	for step := range FarthestTail*millsSteps + 1 {
		x := float64(step) / millsSteps
		ratios = append(ratios, coarse(distuv.UnitNormal.CDF(-x)/distuv.UnitNormal.Prob(x)))
	}
	return ratios
})

// NormalTail returns the chance that a standard normal number is above x, and its density there, to six digits.
// Mills's ratio R comes from the Taylor series that follows from R′ = xR − 1 (Marsaglia 2004).
func NormalTail(x float64) (area, density float64) {
	if math.IsNaN(x) {
		return x, x
	}
	size := min(math.Abs(x), FarthestTail)
	step := math.Round(size * millsSteps)
	near := float64(step / millsSteps)
	ratio := millsRatios()[int(step)]
	previous, term, power := ratio, float64(near*ratio)-1, size-near
	for order := 2.0; order < 8; order++ {
		ratio += float64(term * power)
		previous, term, power = term, (float64(near*term)+previous)/order, power*(size-near)
	}
	density = graph.Exp(-size*size/2) / (math.Sqrt2 * math.SqrtPi)
	if x < 0 {
		return 1 - float64(ratio*density), density
	}
	return ratio * density, density
}
