// Package portable is arithmetic that gives the same bits on every processor. The standard
// library's and gonum's does not: their assembly adds in its own order, and on ARM the
// compiler fuses a product with the sum that follows it.
//
// A learner magnifies the last bit into another forest. So the packages of the learner take sums from
// here, take exp and log from the engine, and convert a product, as in float64(a*b), before they add it.
package portable

import "math"

// Sum adds values up.
func Sum(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

// Mean is NaN if there are no values.
func Mean(values []float64) float64 { return Sum(values) / float64(len(values)) }

// Dot is the sum of the products of x and y.
func Dot(x, y []float64) float64 {
	var a, b, c, d float64 // four sums, so that none waits for another
	for y = y[:len(x)]; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		a += float64(x[0] * y[0])
		b += float64(x[1] * y[1])
		c += float64(x[2] * y[2])
		d += float64(x[3] * y[3])
	}
	for i, value := range x {
		a += float64(value * y[i])
	}
	return (a + b) + (c + d)
}

// AddScaled adds a multiple of values to sums.
func AddScaled(sums []float64, factor float64, values []float64) {
	for i, value := range values[:len(sums)] {
		sums[i] += float64(factor * value)
	}
}

// Square is x times x, rounded.
func Square(x float64) float64 { return float64(x * x) }

// Centred returns values less their mean.
func Centred(values []float64) []float64 {
	mean, centred := Mean(values), make([]float64, len(values))
	for i, value := range values {
		centred[i] = value - mean
	}
	return centred
}

// Variance is the mean square about the mean.
func Variance(values []float64) float64 {
	centred := Centred(values)
	return Dot(centred, centred) / float64(len(values))
}

// Correlation is Pearson's. It is NaN if either does not vary.
func Correlation(x, y []float64) float64 {
	x, y = Centred(x), Centred(y)
	return Dot(x, y) / math.Sqrt(Dot(x, x)) / math.Sqrt(Dot(y, y))
}
