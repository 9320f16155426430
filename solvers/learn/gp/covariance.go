package gp

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// Setting fixes the covariance of two rows x and y:
//
//	Constant + Σ Slopes[j] x[j] y[j] + Height × (1 + d/4)⁻², where d = Σ Weights[j] (x[j] − y[j])²
//
// The last term is the rational quadratic kernel. Its root, (1 + d/4)⁻¹, is called the nearness.
type Setting struct {
	Slopes, Weights  []float64
	Constant, Height float64
}

func (s Setting) clone() Setting {
	return Setting{slices.Clone(s.Slopes), slices.Clone(s.Weights), s.Constant, s.Height}
}

// variance is the covariance of a row with itself.
func (s Setting) variance(x []float64) float64 {
	sum := s.Constant + s.Height
	for j, value := range x {
		sum += float64(s.Slopes[j] * value * value)
	}
	return sum
}

var (
	multiply = portable.NewFormula(2, 0, func(g *graph.Graph, v, _ []graph.Node) { v[0] = g.Mul(v[0], v[1]) })

	// addBumps turns linear terms and squared distances into covariances and nearnesses.
	addBumps = portable.NewFormula(2, 2, func(g *graph.Graph, v, c []graph.Node) {
		line, distance, constant, height := v[0], g.Apply(graph.OpGreater, v[1], graph.Zero), c[0], c[1]
		nearness := g.Div(graph.One, g.FMA(distance, g.Const(0.25), graph.One))
		v[0], v[1] = g.FMA(height, g.Mul(nearness, nearness), g.Add(constant, line)), nearness
	})
)

// points are some rows, transposed, and ready to be compared under any setting.
type points struct {
	// columns ends with two more rows: each point's weighted square, and ones. So one product gives whole distances.
	columns, squares Matrix
	// bySlope and byWeight are the other factors of those products.
	bySlope, byWeight Matrix
}

func newPoints(x Matrix) *points {
	p := &points{columns: NewMatrix(x.Columns+2, x.Rows)}
	p.columns.setTransposed(x)
	p.squares = p.columns.Head(x.Columns).clone()
	multiply.Apply(nil, p.squares.Data, p.columns.Head(x.Columns).Data)
	copy(p.columns.Row(x.Columns+1), ones(x.Rows))
	return p
}

func ones(count int) []float64 { return slices.Repeat([]float64{1}, count) }

// use readies the points to be the basis of [points.compare].
func (p *points) use(s Setting) {
	size, all := p.squares.Rows, upTo(p.columns.Columns)
	if p.byWeight.Data == nil {
		p.bySlope, p.byWeight = NewMatrix(size, all.to), NewMatrix(size+2, all.to)
		copy(p.byWeight.Row(size), ones(all.to))
	}
	for j := range size {
		p.bySlope.update(only(j), all, only(j), 0, everyRow(s.Slopes), p.columns, 1)
		p.byWeight.update(only(j), all, only(j), 0, everyRow(s.Weights), p.columns, -2)
	}
	p.byWeight.setRow(size+1, s.Weights, p.squares)
}

// compare fills a row of covariances and of nearnesses for each point. With itself as the basis, it fills the upper triangles.
func (p *points) compare(basis *points, s Setting, covariances, nearnesses Matrix) {
	size := p.squares.Rows
	p.columns.setRow(size, s.Weights, p.squares)
	if p == basis {
		covariances.updateUpper(upTo(size), 0, p.columns.turned(), basis.bySlope)
		nearnesses.updateUpper(upTo(size+2), 0, p.columns.turned(), basis.byWeight)
	} else {
		rows, columns := upTo(covariances.Rows), upTo(covariances.Columns)
		covariances.update(rows, columns, upTo(size), 0, p.columns.turned(), basis.bySlope, 1)
		nearnesses.update(rows, columns, upTo(size+2), 0, p.columns.turned(), basis.byWeight, 1)
	}
	addBumps.Apply([]float64{s.Constant, s.Height}, covariances.Data, nearnesses.Data)
	for i := range covariances.Rows {
		row := covariances.Row(i)
		clear(row[len(row):padded(len(row))])
	}
}
