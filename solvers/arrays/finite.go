package arrays

import (
	"math"
	"slices"
)

// IndexNotFinite is the place of the first value that is NaN or infinite, or -1.
func IndexNotFinite(values []float64) int {
	if sumIsFinite(values) {
		return -1
	}
	return slices.IndexFunc(values, func(x float64) bool { return math.IsNaN(x - x) })
}

// sumIsFinite is a quick proof that every value is.
func sumIsFinite(values []float64) bool {
	var a, b, c, d float64
	for ; len(values) >= 8; values = values[8:] {
		a, b = a+(values[0]+values[4]), b+(values[1]+values[5])
		c, d = c+(values[2]+values[6]), d+(values[3]+values[7])
	}
	for _, value := range values {
		a += value
	}
	return math.Abs(a+b+c+d) <= math.MaxFloat64
}
