package graph

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Each operand moves along a parabola, and the series must give the operation's value further on.
func TestSeriesSumToTheirFunctions(t *testing.T) {
	const order, offset = 12, 0.02
	random := rand.New(rand.NewPCG(7, 8))
	for op := OpAdd; op < opCount; op++ {
		if OpBitAnd <= op && op <= OpShiftDown || op == OpGamma {
			continue
		}
		g := New()
		parabolas := [3][]float64{{0.3, 0, 0}, {0.8, 0, 0}, {0.6, 0, 0}}
		if op == OpAcosh {
			parabolas[0][0] = 1.7
		}
		var operands []Node
		var further []float64
		for i, p := range parabolas[:op.Arity()] {
			p[1], p[2] = random.Float64()-0.5, random.Float64()-0.5
			operands, further = append(operands, g.Var(0, i)), append(further, p[0]+offset*(p[1]+offset*p[2]))
		}
		series := g.Taylor(func(n Node, k int) Node {
			if _, i, _ := g.Variable(n); k < len(parabolas[i]) {
				return g.Var(1+i, k)
			}
			return Zero
		})
		root, sum := g.Apply(op, operands...), 0.0
		for k := order; k >= 0; k-- {
			sum = sum*offset + g.Eval(series.Coefficient(root, k), nil, parabolas[0], parabolas[1], parabolas[2])
		}
		if want := g.Eval(root, further); !(math.Abs(sum-want) <= 1e-13) {
			t.Errorf("%v sums to %v, want %v", op, sum, want)
		}
	}
}

func TestTangentsAgreeWithTheJacobian(t *testing.T) {
	g := New()
	x, y := g.Var(0, 0), g.Var(0, 1)
	root := g.Div(g.Mul(g.Pow(x, y), g.Log(y)), g.Add(g.Sqrt(x), g.Exp(y)))
	point, direction, want := []float64{0.7, 1.9}, []float64{2, -3}, 0.0
	for _, slope := range g.Jacobian([]Node{root}, []Node{x, y})[0] {
		want += direction[slope.Column] * g.Eval(slope.Node, point)
	}
	tangent := g.Tangents([]Node{root}, map[Node]Node{x: g.Var(1, 0), y: g.Var(1, 1)})[0]
	if got := g.Eval(tangent, point, direction); math.Abs(got-want) > 1e-14 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRoughFunctionsKeepTheirBounds(t *testing.T) {
	g, random := New(), rand.New(rand.NewPCG(9, 10))
	x, power := g.Var(0, 0), g.Var(0, 1)
	rough, got := g.Evaluator(g.RoughInverse(x), g.RoughLog2(x), g.RoughExp2(power)), make([]float64, 3)
	for range 10_000 {
		power := 2000*random.Float64() - 1000
		x := math.Exp2(power)
		rough.Eval(got, []float64{x, power})
		if !(math.Abs(got[0]*x-1) < 0.06 && math.Abs(got[1]-power) < 0.09 && math.Abs(got[2]/x-1) < 0.01) {
			t.Fatalf("at 2^%v: %v", power, got)
		}
	}
}
