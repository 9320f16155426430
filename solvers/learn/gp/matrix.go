package gp

import "slices"

// lanes is how many numbers the widest vector register holds. Rows are padded to a multiple of it.
const lanes = 8

func padded(count int) int { return (count + lanes - 1) &^ (lanes - 1) }

// aligned is the start of the vector that holds a column.
func aligned(column int) int { return column &^ (lanes - 1) }

// Matrix is stored by rows, each followed by its padding of zeros.
type Matrix struct {
	Rows, Columns int
	Data          []float64
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix {
	return Matrix{rows, columns, make([]float64, rows*padded(columns))}
}

// Row returns a row, which shares the matrix's memory.
func (m Matrix) Row(i int) []float64 { return m.Data[i*padded(m.Columns):][:m.Columns] }

// Head returns the first rows, and at most so many.
func (m Matrix) Head(rows int) Matrix { return m.part(upTo(min(m.Rows, rows))) }

func (m Matrix) part(rows span) Matrix {
	stride := padded(m.Columns)
	return Matrix{rows.to - rows.from, m.Columns, m.Data[rows.from*stride : rows.to*stride]}
}

func (m Matrix) clone() Matrix { return Matrix{m.Rows, m.Columns, slices.Clone(m.Data)} }

// Times returns the product of m and other.
func (m Matrix) Times(other Matrix) Matrix {
	product := NewMatrix(m.Rows, other.Columns)
	product.update(upTo(m.Rows), upTo(other.Columns), upTo(m.Columns), 0, m.plain(), other, 1)
	return product
}

// Transposed returns a copy with rows and columns exchanged.
func (m Matrix) Transposed() Matrix {
	turned := NewMatrix(m.Columns, m.Rows)
	turned.setTransposed(m)
	return turned
}

func (m Matrix) setTransposed(other Matrix) {
	stride := padded(m.Columns)
	for columns := range upTo(other.Columns).parts(4 * lanes) { // whose rows in m stay in the cache
		for i := range other.Rows {
			for j, value := range other.Row(i)[columns.from:columns.to] {
				m.Data[(columns.from+j)*stride+i] = value
			}
		}
	}
}

// setRow makes a row the weighted sum of the first rows of another matrix.
func (m Matrix) setRow(i int, weights []float64, other Matrix) []float64 {
	m.update(only(i), upTo(m.Columns), upTo(len(weights)), 0, everyRow(weights), other, 1)
	return m.Row(i)
}

func (m Matrix) scaleRow(i int, factor float64) {
	m.update(only(i), upTo(m.Columns), span{}, factor, left{}, m, 1)
}

// updateUpper is [Matrix.update] for the upper triangle, and the rest of the tiles on the diagonal.
func (m Matrix) updateUpper(depth span, before float64, a left, b Matrix) {
	for columns := range upTo(m.Columns).parts(tileColumns) {
		m.update(upTo(columns.to), columns, depth, before, a, b, 1)
	}
}

// gram returns the upper triangle of mᵀm.
func (m Matrix) gram() Matrix {
	const cached = 64 // rows
	product := NewMatrix(m.Columns, m.Columns)
	for rows := range upTo(m.Rows).parts(cached) {
		product.updateUpper(rows, 1, m.turned(), m)
	}
	return product
}
