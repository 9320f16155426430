package gp

import "math"

// span is the places [from, to).
type span struct{ from, to int }

func upTo(to int) span { return span{0, to} }

func only(place int) span { return span{place, place + 1} }

// parts cuts a span into pieces of at most some size.
func (s span) parts(size int) func(yield func(span) bool) {
	return func(yield func(span) bool) {
		for from := s.from; from < s.to && yield(span{from, min(from+size, s.to)}); from += size {
		}
	}
}

// left is the left factor of a product. Its entry (i, k) is data[i*byRow + k*byDepth].
type left struct {
	data           []float64
	byRow, byDepth int
}

func (m Matrix) plain() left { return left{m.Data, padded(m.Columns), 1} }

func (m Matrix) turned() left { return left{m.Data, 1, padded(m.Columns)} }

// everyRow is the factor whose rows are all the same.
func everyRow(weights []float64) left { return left{weights, 0, 1} }

// Vector code works on tiles of so many rows and columns, whose sums stay in registers.
const tileRows, tileColumns = 4, 16

// update is the one loop that does all the cubic work. For some rows i and columns j, it sets
//
//	m[i][j] = after × (before × m[i][j] + Σ a[i][k] × b[k][j])
//
// where k rises through depth. The columns are widened to whole vectors.
func (m Matrix) update(rows, columns, depth span, before float64, a left, b Matrix, after float64) {
	const cached = 64 // rows of a
	first, width := aligned(columns.from), padded(columns.to)-aligned(columns.from)
	if width <= 0 {
		return
	}
	p := product{
		sumStride: padded(m.Columns), byRow: a.byRow, byDepth: a.byDepth, rightStride: padded(b.Columns),
		depth: max(depth.to-depth.from, 0), before: before, after: after,
	}
	for i := rows.from; i < rows.to; i += p.rows {
		p.rows, p.columns = max(min(rows.to-i, cached)/tileRows*tileRows, 1), width
		last := i + p.rows - 1
		p.sums = m.Data[i*p.sumStride+first : last*p.sumStride+first+width]
		if p.depth > 0 {
			p.left = a.data[i*a.byRow+depth.from*a.byDepth : last*a.byRow+(depth.to-1)*a.byDepth+1]
			p.right = b.Data[depth.from*p.rightStride+first : (depth.to-1)*p.rightStride+first+width]
		}
		p.run()
	}
}

// product is the work of [Matrix.update] on one row, or on a multiple of tileRows.
type product struct {
	sums, left, right                      []float64
	sumStride, byRow, byDepth, rightStride int
	rows, columns, depth                   int
	before, after                          float64
}

// runPlain rounds as the vector code does.
func (p *product) runPlain() {
	for j := 0; j < p.columns; j += lanes {
		for i := range p.rows {
			s, by := (*[lanes]float64)(p.sums[i*p.sumStride+j:]), p.before
			s0, s1, s2, s3, s4, s5, s6, s7 := by*s[0], by*s[1], by*s[2], by*s[3], by*s[4], by*s[5], by*s[6], by*s[7]
			for k := range p.depth {
				a, b := p.left[i*p.byRow+k*p.byDepth], (*[lanes]float64)(p.right[k*p.rightStride+j:])
				s0, s1, s2, s3 = math.FMA(a, b[0], s0), math.FMA(a, b[1], s1), math.FMA(a, b[2], s2), math.FMA(a, b[3], s3)
				s4, s5, s6, s7 = math.FMA(a, b[4], s4), math.FMA(a, b[5], s5), math.FMA(a, b[6], s6), math.FMA(a, b[7], s7)
			}
			by = p.after
			*s = [lanes]float64{by * s0, by * s1, by * s2, by * s3, by * s4, by * s5, by * s6, by * s7}
		}
	}
}
