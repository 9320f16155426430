package gp

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/learn/portable"
)

// eigen decomposes a symmetric matrix, of which it reads the upper triangle. The values descend, and the
// vectors are rows. It follows Golub and Van Loan (2013, section 8.3), as gonum's bits depend on the processor.
func (m Matrix) eigen() (values []float64, vectors Matrix, err error) {
	whole, largest := m.clone(), math.SmallestNonzeroFloat64
	for i := range m.Rows {
		for _, value := range m.Row(i)[i:] {
			largest = max(largest, math.Abs(value))
		}
	}
	for i := range m.Rows {
		for k := i; k < m.Rows; k++ {
			whole.Row(i)[k] /= largest // so that no square overflows
			whole.Row(k)[i] = whole.Row(i)[k]
		}
	}
	t := newTridiagonal(whole)
	if !t.diagonalise() {
		return nil, Matrix{}, errors.New("gp: the eigenvalues did not converge")
	}
	order := make([]int, m.Rows)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.diagonal[b], t.diagonal[a]) })
	for place, i := range order {
		values = append(values, largest*t.diagonal[i])
		copy(whole.Row(place), t.basis.Row(i))
	}
	return values, whole, nil
}

// negligible is an entry beside the diagonal that counts as 0, in a matrix whose largest is 1.
const negligible = 1e-15

// tridiagonal is a symmetric matrix in an orthonormal basis, which is held as rows.
type tridiagonal struct {
	diagonal, beside []float64 // beside[i] joins i and i + 1
	basis            Matrix
}

// newTridiagonal overwrites m. From the last row up, a Householder reflection I − vvᵀ clears all but one entry left of the diagonal.
func newTridiagonal(m Matrix) tridiagonal {
	size := m.Rows
	t := tridiagonal{make([]float64, size), make([]float64, size), NewMatrix(size, size)}
	mirrors, work := NewMatrix(size, size), NewMatrix(3, size)
	for i := size - 1; i >= 0; i-- {
		t.diagonal[i] = m.Row(i)[i]
		v := mirrors.Row(i)[:i]
		length := math.Sqrt(portable.Dot(m.Row(i)[:i], m.Row(i)))
		if length <= negligible {
			continue
		}
		copy(v, m.Row(i))
		t.beside[i-1] = -math.Copysign(length, v[i-1])
		v[i-1] -= t.beside[i-1]
		floats.Scale(math.Sqrt(2/portable.Dot(v, v)), v)

		// With p = Mv and w = p − (p·v / 2) v, the reflected matrix is M − vwᵀ − wvᵀ. work has the rows v, w, v.
		work.update(only(1), upTo(i), upTo(i), 0, everyRow(v), m, 1)
		w := work.Row(1)[:i]
		portable.AddScaled(w, -portable.Dot(w, v)/2, v)
		copy(work.Row(0), mirrors.Row(i))
		copy(work.Row(2), mirrors.Row(i))
		m.update(upTo(i), upTo(i), upTo(2), -1, work.turned(), work.part(span{1, 3}), -1)
	}
	for i := range size {
		v := mirrors.part(only(i))
		work.update(only(0), upTo(i), upTo(i), 0, v.plain(), t.basis, 1)
		t.basis.update(upTo(i), upTo(i), upTo(1), -1, v.turned(), work, -1)
		t.basis.Row(i)[i] = 1
	}
	t.basis = t.basis.Transposed()
	return t
}

// diagonalise takes implicit QR steps on the last block that is not yet diagonal. It reports whether that ended.
func (t tridiagonal) diagonalise() bool {
	joined := func(i int) bool {
		return math.Abs(t.beside[i]) > negligible*max(math.Abs(t.diagonal[i]), math.Abs(t.diagonal[i+1]), 1)
	}
	spare, last := NewMatrix(1, t.basis.Columns), len(t.diagonal)-1
	for steps := 30 * len(t.diagonal); last > 0 && steps > 0; steps-- {
		first := last
		for first > 0 && joined(first-1) {
			first--
		}
		if first == last {
			last--
		} else {
			t.step(first, last, spare)
		}
	}
	return last <= 0
}

// step shifts by Wilkinson's rule, and chases the bulge down with Givens rotations.
func (t tridiagonal) step(first, last int, spare Matrix) {
	d, e := t.diagonal, t.beside
	hypot := func(x, y float64) float64 { return math.Sqrt(portable.Square(x) + portable.Square(y)) }
	half := float64((d[last-1] - d[last]) / 2)
	shift := d[last] - portable.Square(e[last-1])/(half+math.Copysign(hypot(half, e[last-1]), half))
	x, bulge := d[first]-shift, e[first]
	for i := first; i < last; i++ {
		length := hypot(x, bulge)
		if length == 0 {
			return
		}
		cos, sin := x/length, bulge/length
		if i > first {
			e[i-1] = length
		}
		turn := float64(sin*(d[i+1]-d[i])) + float64(2*cos*e[i])
		d[i] += float64(sin * turn)
		d[i+1] -= float64(sin * turn)
		e[i] = float64(cos*turn) - e[i]
		if i+1 < last {
			x, bulge = e[i], sin*e[i+1]
			e[i+1] *= cos
		}
		columns, weights := upTo(spare.Columns), [2]float64{sin, -sin}
		copy(spare.Data, t.basis.Row(i))
		t.basis.update(only(i), columns, upTo(1), cos, everyRow(weights[:1]), t.basis.part(only(i+1)), 1)
		t.basis.update(only(i+1), columns, upTo(1), cos, everyRow(weights[1:]), spare, 1)
	}
}
