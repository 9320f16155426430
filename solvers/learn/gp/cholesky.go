package gp

import (
	"math"

	"github.com/simkern/simkern/solvers/learn/portable"
)

// cholesky replaces the upper triangle of a symmetric matrix by the upper triangular U
// whose UᵀU it is. A pivot that rounding has brought below least counts as least.
func (m Matrix) cholesky(least float64) {
	for rows := range upTo(m.Rows).parts(tileRows) {
		rest := span{rows.from, m.Columns}
		m.update(rows, rest, upTo(rows.from), -1, m.turned(), m, -1)
		for i := rows.from; i < rows.to; i++ {
			row := m.Row(i)
			square := row[i]
			for k := rows.from; k < i; k++ {
				square -= portable.Square(m.Row(k)[i])
			}
			pivot := math.Sqrt(max(square, least))
			m.update(only(i), rest, span{rows.from, i}, -1, m.turned(), m, -1/pivot)
			clear(row[aligned(i):i])
			row[i] = pivot
		}
	}
}

// solveTransposed replaces b by U⁻ᵀ b, where m is the upper triangular U.
func (m Matrix) solveTransposed(b Matrix) {
	for i := range m.Rows {
		b.update(only(i), upTo(b.Columns), upTo(i), -1, m.turned(), b, -1/m.Row(i)[i])
	}
}

// solve replaces b by U⁻¹ b, where m is the upper triangular U.
func (m Matrix) solve(b Matrix) {
	for i := m.Rows - 1; i >= 0; i-- {
		b.update(only(i), upTo(b.Columns), span{i + 1, m.Rows}, -1, m.plain(), b, -1/m.Row(i)[i])
	}
}

// invertFactor sets the lower triangle of a matrix, whose rest is zero, to U⁻ᵀ, where m is the upper triangular U.
func (m Matrix) invertFactor(lower Matrix) {
	for rows := range upTo(m.Rows).parts(tileRows) {
		for columns := range upTo(rows.to).parts(tileColumns) {
			lower.update(rows, columns, span{columns.from, rows.from}, 0, m.turned(), lower, 1)
		}
		for i := rows.from; i < rows.to; i++ {
			lower.Row(i)[i] = -1
			lower.update(only(i), upTo(i+1), span{rows.from, i}, 1, m.turned(), lower, -1/m.Row(i)[i])
		}
	}
}

// setLowerGram sets the upper triangle of m to LᵀL, for a lower triangular L.
func (m Matrix) setLowerGram(lower Matrix) {
	for columns := range upTo(m.Columns).parts(tileColumns) {
		m.update(upTo(columns.to), columns, span{columns.from, m.Rows}, 0, lower.turned(), lower, 1)
	}
}

// divide replaces m by m U⁻¹, for an upper triangular U.
func (m Matrix) divide(u Matrix) {
	const cached = 64 // rows
	lower, scratch := NewMatrix(u.Rows, u.Rows), NewMatrix(cached, u.Rows)
	u.invertFactor(lower)
	inverse := lower.Transposed()
	for rows := range upTo(m.Rows).parts(cached) {
		some := m.part(rows)
		copy(scratch.Data, some.Data)
		for columns := range upTo(m.Columns).parts(tileColumns) {
			some.update(upTo(some.Rows), columns, upTo(columns.to), 0, scratch.plain(), inverse, 1)
		}
	}
}
