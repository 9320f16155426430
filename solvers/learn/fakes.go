package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
)

const fakes = 999

// fakeTest sums likelihood ratios for the real remainder, which comes first, and for each fake.
type fakeTest struct {
	remainder gp.Matrix // outputs × rows; its squares sum to 1
	signs     gp.Matrix // rows × fakes
	evidence  []float64 // the logarithm of each one's sum
}

func newFakeTest(remainder gp.Matrix, groups [][]int, random *rand.Rand) *fakeTest {
	f := &fakeTest{remainder.Transposed(), gp.NewMatrix(remainder.Rows, 1+fakes), slices.Repeat([]float64{-math.MaxFloat64}, 1+fakes)}
	floats.Scale(ratio(1, math.Sqrt(portable.Dot(remainder.Data, remainder.Data))), f.remainder.Data)
	for fake := range 1 + fakes {
		for _, group := range groups {
			sign := 1.0
			if fake > 0 && random.IntN(2) == 0 {
				sign = -1
			}
			for _, i := range group {
				f.signs.Row(i)[fake] = sign
			}
		}
	}
	return f
}

// addBlock adds the alternative that the remainder lies along a line on all of some columns.
func (f *fakeTest) addBlock(columns gp.Matrix) error {
	directions, err := gp.Principal(columns, columns.Columns)
	if err != nil {
		return err
	}
	f.add(f.project(columns.Times(directions)), 1)
	return nil
}

// addColumns adds, for each column, the alternative that the remainder lies along it alone.
func (f *fakeTest) addColumns(columns gp.Matrix, shares []float64) {
	for j, own := range f.project(columns) {
		f.add([]direction{own}, shares[j])
	}
}

// direction is a column's squared length, and each fake's squared products with it.
type direction struct {
	length float64
	along  []float64
}

var addSquare = portable.NewFormula(2, 0, func(g *graph.Graph, v, _ []graph.Node) { v[0] = g.FMA(v[1], v[1], v[0]) })

func (f *fakeTest) project(columns gp.Matrix) (directions []direction) {
	const atOnce = 64 // products, or a column's
	outputs := f.remainder.Rows
	for some := range slices.Chunk(rowsOf(columns.Transposed()), max(atOnce/outputs, 1)) {
		terms := gp.NewMatrix(len(some)*outputs, columns.Rows)
		for at, row := range rowsOf(terms) {
			floats.MulTo(row, some[at/outputs], f.remainder.Row(at%outputs))
		}
		products := terms.Times(f.signs)
		for j, column := range some {
			d := direction{portable.Dot(column, column), make([]float64, 1+fakes)}
			for k := range outputs {
				addSquare.Apply(nil, d.along, products.Row(j*outputs+k))
			}
			directions = append(directions, d)
		}
	}
	return directions
}

// addEvidence adds, to a sum that is held as its logarithm, the term exp(a) × left^b.
var addEvidence = portable.NewFormula(2, 2, func(g *graph.Graph, v, c []graph.Node) {
	sum, left := v[0], g.Apply(graph.OpMax, v[1], g.Const(1e-12))
	term := g.FMA(c[1], g.Apply(graph.OpLog, left), c[0])
	gap := g.Apply(graph.OpAbs, g.Sub(sum, term))
	v[0] = g.Add(g.Apply(graph.OpMax, sum, term), g.Apply(graph.OpLog1p, g.Apply(graph.OpExp, g.Neg(gap))))
})

// add takes orthogonal directions. Their slopes have each of four variances in turn, and the overall scale is integrated out.
func (f *fakeTest) add(directions []direction, prior float64) {
	rows, freedom := float64(f.signs.Rows), float64(max(f.remainder.Rows-1, 1))
	for _, variance := range []float64{0.1, 1, 10, 100} {
		volume, left := 0.0, slices.Repeat([]float64{1}, 1+fakes)
		for _, d := range directions {
			stretch := 1 + float64(variance*d.length)
			volume += graph.Log(stretch)
			portable.AddScaled(left, -variance/stretch, d.along)
		}
		addEvidence.Apply([]float64{graph.Log(prior) - float64(freedom/2*volume), -freedom / 2 * rows}, f.evidence, left)
	}
}

func (f *fakeTest) chance() float64 {
	asGood := floats.Count(func(evidence float64) bool { return evidence >= f.evidence[0]-1e-9 }, f.evidence)
	return float64(asGood) / float64(len(f.evidence))
}
