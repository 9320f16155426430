package svm

import (
	"math"
	"slices"
)

// factor is the Cholesky factor L of the objective's curvature among some points,
// each moving against a first point, the origin, so that Σβ stays 0. Row a of L is
// the place of point a+1 in the kernel's feature space, as seen from the origin.
type factor struct {
	columns [][]float64 // columns[c] starts at the diagonal, row c
	slope   []float64   // L⁻¹ times the objective's gradient
	spare   [][]float64
}

// forward solves L x = b in place.
func (f *factor) forward(b []float64) {
	c := 0
	for ; c+4 <= len(b); c += 4 {
		var scales [4]float64
		var tails [4][]float64
		for k := range 4 {
			column := f.columns[c+k]
			x := b[c+k] / column[0]
			for r := 1; r < 4-k; r++ {
				b[c+k+r] -= float64(x * column[r])
			}
			b[c+k], scales[k], tails[k] = x, -x, column[4-k:]
		}
		addFour(b[c+4:], &scales, &tails)
	}
	for ; c < len(b); c++ {
		b[c] /= f.columns[c][0]
		addScaled(b[c+1:], -b[c], f.columns[c][1:])
	}
}

// backward solves Lᵀ x = b in place.
// The newest unknown comes last in each sum, so that two sums can be made at once.
func (f *factor) backward(b []float64) {
	c := len(f.columns) - 1
	if c < 0 {
		return
	}
	b[c] *= 1 / f.columns[c][0]
	settle := func(c int, older float64) {
		column := f.columns[c]
		b[c] = (b[c] - older - float64(column[1]*b[c+1])) * (1 / column[0])
	}
	for c--; c > 0; c -= 2 {
		first, second := dotTwo(f.columns[c][2:], b[c+2:], f.columns[c-1][2:], b[c+1:])
		settle(c, first)
		settle(c-1, second)
	}
	if c == 0 {
		settle(0, dot(f.columns[0][2:], b[2:]))
	}
}

// add appends a row to L, ending in pivot.
func (f *factor) add(row []float64, pivot, slope float64) {
	for c, value := range row {
		f.columns[c] = append(f.columns[c], value)
	}
	var column []float64
	if last := len(f.spare) - 1; last >= 0 {
		column, f.spare = f.spare[last], f.spare[:last]
	}
	f.columns, f.slope = append(f.columns, append(column[:0], pivot)), append(f.slope, slope)
}

// remove drops a point. If that is the origin, the next point becomes the origin.
func (f *factor) remove(point int) {
	if len(f.columns) == 0 {
		return
	}
	row := max(point-1, 0)
	first := f.columns[0]
	if point == 0 {
		for r := 1; r < len(first); r++ {
			first[r] -= first[0]
		}
	}
	for c := range row + 1 {
		f.columns[c] = slices.Delete(f.columns[c], row-c, row-c+1)
	}
	// Each later column now reaches one row above the diagonal. Givens rotations clear that.
	last := len(f.columns) - 1
	for c := row; c < last; c++ {
		left, right := f.columns[c], f.columns[c+1]
		length := math.Sqrt(float64(left[0]*left[0]) + float64(right[0]*right[0]))
		cos, sin := left[0]/length, right[0]/length
		left[0], right = length, right[:len(left)]
		done := inVectors(len(left) - 1)
		if done > 0 {
			rotateVectors(&left[0], &right[0], cos, sin, done)
		}
		for r := done + 1; r < len(left); r++ {
			left[r], right[r-1] = rotate(left[r], right[r], cos, sin)
		}
		f.columns[c+1] = right[:len(right)-1]
		f.slope[c], f.slope[c+1] = rotate(f.slope[c], f.slope[c+1], cos, sin)
	}
	f.columns, f.slope, f.spare = f.columns[:last], f.slope[:last], append(f.spare, f.columns[last])
}

func rotate(x, y, cos, sin float64) (float64, float64) {
	return float64(cos*x) + float64(sin*y), float64(cos*y) - float64(sin*x)
}
