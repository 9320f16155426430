package gp

import (
	"math"

	"github.com/simkern/simkern/solvers/learn/portable"
)

// Embedding gives any row coordinates from its kernel with some landmark rows, such
// that products of coordinates approximate the centred kernel. This is kernel
// principal component analysis (Schölkopf et al. 1998), extended by Nyström's
// method. It makes an indefinite kernel fit for a Gaussian process.
type Embedding struct {
	Means  []float64 // each landmark's mean kernel with the landmarks
	Axes   Matrix    // landmarks × axes: eigenvectors over the roots of their eigenvalues, the largest first
	Shares []float64 // each axis's share of the variance
	// Spreads are the landmarks' standard deviations along the axes.
	Spreads []float64
}

// NewEmbedding finds at most rank axes of the landmarks' symmetric kernel. A kernel
// that tells no rows apart has none. An entry that is NaN counts as the mean.
func NewEmbedding(kernel Matrix, rank int) (Embedding, error) {
	size := kernel.Rows
	centred, mean, largest := fillGaps(kernel)
	e := Embedding{Means: make([]float64, size)}
	for i := range size {
		e.Means[i] = portable.Mean(centred.Row(i))
	}
	for i := range size {
		for k := range size {
			centred.Row(i)[k] += mean - e.Means[i] - e.Means[k]
		}
	}
	values, vectors, err := centred.eigen()
	if err != nil {
		return Embedding{}, err
	}
	// Positive eigenvalues much smaller than the negative ones are noise, which
	// dividing by their roots would magnify in rows that are not landmarks.
	floor, total := max(-values[size-1]/10, 1e-9*values[0], 1e-12*largest*float64(size)), 0.0
	for _, value := range values {
		total += max(value, 0)
	}
	for k := 0; k < min(size, rank) && values[k] > floor; k++ {
		e.Shares, e.Spreads = append(e.Shares, values[k]/total), append(e.Spreads, math.Sqrt(values[k]/float64(size)))
	}
	e.Axes = NewMatrix(size, len(e.Shares))
	for a := range e.Shares {
		for i, value := range portable.Centred(vectors.Row(a)) { // its mean is zero but for rounding
			e.Axes.Row(i)[a] = value / math.Sqrt(values[a])
		}
	}
	return e, nil
}

// fillGaps copies a kernel with its mean in place of NaN, and finds its largest magnitude.
func fillGaps(kernel Matrix) (filled Matrix, mean, largest float64) {
	count := 0.0
	for i := range kernel.Rows {
		for _, value := range kernel.Row(i) {
			if !math.IsNaN(value) {
				mean, count, largest = mean+value, count+1, max(largest, math.Abs(value))
			}
		}
	}
	mean /= max(count, 1)
	filled = kernel.clone()
	for at, value := range filled.Data {
		if math.IsNaN(value) {
			filled.Data[at] = mean
		}
	}
	return filled, mean, largest
}

// InverseRoot returns the symmetric matrix whose square is the inverse of a covariance, given its upper triangle.
func (m Matrix) InverseRoot() (Matrix, error) {
	values, vectors, err := m.eigen()
	if err != nil {
		return Matrix{}, err
	}
	for a, value := range values {
		vectors.scaleRow(a, 1/math.Sqrt(math.Sqrt(max(value, leastNoise))))
	}
	return vectors.Transposed().Times(vectors), nil
}

// Place returns rows' coordinates, given their kernel with the landmarks, which it overwrites.
func (e Embedding) Place(kernel Matrix) Matrix {
	for i := range kernel.Rows {
		row := kernel.Row(i)
		for j, mean := range e.Means {
			if math.IsNaN(row[j]) {
				row[j] = mean
			}
			row[j] -= mean
		}
	}
	return kernel.Times(e.Axes)
}

// Principal returns the directions, as columns, along which the rows of m have the largest
// squares. There are at most rank of them.
func Principal(m Matrix, rank int) (Matrix, error) {
	tall, few := m, m.Rows < m.Columns
	if few {
		tall = m.Transposed()
	}
	values, vectors, err := tall.gram().eigen()
	if err != nil {
		return Matrix{}, err
	}
	count := 0
	for count < min(rank, len(values)) && values[count] > 1e-9*values[0] {
		count++
	}
	if !few {
		return vectors.Head(count).Transposed(), nil
	}
	for a := range count {
		vectors.scaleRow(a, 1/math.Sqrt(values[a]))
	}
	return tall.Times(vectors.Head(count).Transposed()), nil
}
