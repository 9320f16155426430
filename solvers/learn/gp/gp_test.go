package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/simkern/simkern/solvers/learn/portable"
)

func randomMatrix(random *rand.Rand, rows, columns int) Matrix {
	m := NewMatrix(rows, columns)
	for i := range rows {
		for j := range columns {
			m.Row(i)[j] = random.NormFloat64()
		}
	}
	return m
}

func dense(m Matrix) *mat.Dense {
	d := mat.NewDense(m.Rows, m.Columns, nil)
	for i := range m.Rows {
		d.SetRow(i, m.Row(i))
	}
	return d
}

func TestProductsAreChainsOfFusedSteps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		rows, columns, depth := 1+random.IntN(80), 1+random.IntN(70), random.IntN(9)
		a, b, got := randomMatrix(random, depth, rows), randomMatrix(random, depth, columns), randomMatrix(random, rows, columns)
		want, plain := got.clone(), got.clone()
		for i := range rows {
			for j, value := range want.Row(i) {
				value *= 0.3
				for k := range depth {
					value = math.FMA(a.Row(k)[i], b.Row(k)[j], value)
				}
				want.Row(i)[j] = -1.7 * value
			}
		}
		got.update(upTo(rows), upTo(columns), upTo(depth), 0.3, a.turned(), b, -1.7)
		stride := padded(columns)
		(&product{plain.Data, a.Data, b.Data, stride, 1, padded(rows), stride, rows, stride, depth, 0.3, -1.7}).runPlain()
		if !slices.Equal(got.Data, want.Data) || !slices.Equal(plain.Data, want.Data) {
			t.Fatalf("%d × %d × %d: the products differ", rows, depth, columns)
		}
	}
}

func TestEigenvaluesAgreeWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, shape := range [][2]int{{1, 1}, {5, 2}, {0, 6}, {1, 30}, {9, 50}, {100, 41}} {
		for _, size := range []float64{1e-50, 1, 1e50} {
			x := randomMatrix(random, shape[0], shape[1])
			floats.Scale(size, x.Data)
			m := x.Transposed().Times(x)
			var want mat.EigenSym
			want.Factorize(symmetric(m), false)
			values, vectors, err := m.eigen()
			if err != nil {
				t.Fatal(err)
			}
			turned := vectors.Times(m)
			for a, value := range values {
				portable.AddScaled(turned.Row(a), -value, vectors.Row(a))
				miss := max(floats.Norm(turned.Row(a), math.Inf(1)), math.Abs(value-want.RawValues()[m.Rows-1-a]))
				if miss > 1e-11*size*size || math.Abs(floats.Norm(vectors.Row(a), 2)-1) > 1e-12 {
					t.Fatalf("%v of size %g: pair %d misses by %g", shape, size, a, miss)
				}
			}
		}
	}
}

// symmetric copies an upper triangle.
func symmetric(m Matrix) *mat.SymDense { return mat.NewSymDense(m.Rows, dense(m).RawMatrix().Data) }

func TestInversesAgreeWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, size := range []int{1, 3, 4, 13, 70} {
		x := randomMatrix(random, 2*size+70, size)
		var want, squared mat.Dense
		want.Mul(dense(x).T(), dense(x))
		if err := want.Inverse(&want); err != nil {
			t.Fatal(err)
		}
		root, err := x.gram().InverseRoot()
		squared.Mul(dense(root), dense(root))
		got := x.gram()
		got.cholesky(0)
		lower := NewMatrix(size, size)
		got.invertFactor(lower)
		got.setLowerGram(lower)
		if err != nil || !mat.EqualApprox(symmetric(got), &want, 1e-12) || !mat.EqualApprox(&squared, &want, 1e-12) {
			t.Errorf("size %d: the inverse or its root differs; %v", size, err)
		}
	}
}

// problem has a smooth target of the first two columns, and groups of three rows.
func problem(rows, outputs int) Problem {
	random := rand.New(rand.NewPCG(3, 3))
	p := Problem{X: randomMatrix(random, rows, 5), Targets: randomMatrix(random, rows, outputs), Misfit: 1, Effort: 2}
	var all []int
	for i := range rows {
		x := p.X.Row(i)
		p.Targets.Row(i)[0] = x[0] + math.Sin(2*x[1]) + 0.1*p.Targets.Row(i)[0]
		all = append(all, i)
	}
	for j := range 5 {
		p.Columns = append(p.Columns, Column{Slope: 0.2, Weight: 0.2, Block: j / 3, Ties: []int{j, 5 + j%2}})
	}
	p.Groups = slices.Collect(slices.Chunk(all, 3))
	return p
}

func TestGradientIsThatOfTheEvidence(t *testing.T) {
	s := newSampler(problem(37, 3))
	copy(s.u.all, randomMatrix(rand.New(rand.NewPCG(4, 4)), 1, len(s.u.all)).Row(0))
	evidence := func() float64 {
		s.set()
		logDeterminant, _ := mat.LogDet(symmetric(s.inverse))
		return (s.freedom()*logDeterminant - portable.Dot(s.alpha.Data, s.Targets.Data)) / 2
	}
	evidence()
	s.differentiate()
	for i, got := range slices.Clone(s.gradient.all) {
		const step = 1e-5
		s.u.all[i] += step
		above := evidence()
		s.u.all[i] -= 2 * step
		want := (above - evidence()) / (2 * step)
		s.u.all[i] += step
		if math.Abs(got-want) > 1e-5*(1+math.Abs(want)) {
			t.Errorf("slope %d is %v, want %v", i, got, want)
		}
	}
}

func TestLeftOutGroupsAreAsIfRefitted(t *testing.T) {
	p := problem(12, 1)
	whole, rest := newSampler(p), newSampler(p.head(9))
	whole.set()
	rest.set()
	leftOut := newAverage(p)
	whole.term(whole.draw, leftOut)
	want := (&Process{rest.X, []Term{{rest.Setting, rest.alpha}}}).Predict(p.X)
	for i := 9; i < 12; i++ {
		if got := leftOut.mean().Row(i)[0]; math.Abs(got-want.Row(i)[0]) > 1e-9 {
			t.Errorf("row %d: %v, want %v", i, got, want.Row(i)[0])
		}
	}
}

func TestExactAndLowRankFitsFindTheCurve(t *testing.T) {
	all := problem(900, 1)
	for rows, most := range map[int]float64{90: 0.25, 250: 0.17, 600: 0.14} {
		process, leftOut := Fit(all.head(rows), 5)
		miss := func(predicted Matrix, from int) (squares float64) {
			for i := from; i < predicted.Rows; i++ {
				squares += math.Pow(predicted.Row(i)[0]-all.Targets.Row(i)[0], 2)
			}
			return math.Sqrt(squares / float64(predicted.Rows-from))
		}
		if fresh, own := miss(process.Predict(all.X), 600), miss(leftOut, 0); fresh > most || own > most || own < 0.09 {
			t.Errorf("%d rows with noise 0.1: new rows miss by %.3f, and left-out ones by %.3f", rows, fresh, own)
		}
	}
}

func TestAxesKeepTheProductsOfRows(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for _, shape := range [][2]int{{20, 7}, {7, 20}} {
		x := randomMatrix(random, shape[0], 3).Times(randomMatrix(random, 3, shape[1]))
		directions, err := Principal(x, 5)
		places := x.Times(directions)
		if err != nil || places.Columns != 3 || !mat.EqualApprox(dense(places.Times(places.Transposed())), dense(x.Times(x.Transposed())), 1e-9) {
			t.Errorf("%v: %d axes, %v", shape, places.Columns, err)
		}
		e, err := NewEmbedding(x.Times(x.Transposed()), 5)
		if err != nil {
			t.Fatal(err)
		}
		places = e.Place(x.Times(x.Transposed()))
		apart := func(m Matrix) float64 {
			return portable.Dot(m.Row(0), m.Row(0)) - 2*portable.Dot(m.Row(0), m.Row(1)) + portable.Dot(m.Row(1), m.Row(1))
		}
		if math.Abs(apart(places)-apart(x)) > 1e-9 {
			t.Errorf("%v: two rows are %v apart, want %v", shape, apart(places), apart(x))
		}
	}
}
