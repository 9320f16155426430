package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSimplifyingKeepsEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		g, inputs := New(), make([]float64, 3)
		var nodes []Node
		var values []float64
		for i := range inputs {
			inputs[i] = special[random.IntN(len(special))]
			constant := special[random.IntN(10)]
			nodes, values = append(nodes, g.Var(0, i), g.Const(constant)), append(values, inputs[i], constant)
		}
		for range 30 {
			op := OpAdd + Op(random.IntN(int(OpNot-OpAdd)+1))
			a, b, c := random.IntN(len(nodes)), random.IntN(len(nodes)), random.IntN(len(nodes))
			n, want := g.Apply(op, []Node{nodes[a], nodes[b], nodes[c]}[:op.Arity()]...), op.Eval(values[a], values[b], values[c])
			if got := g.Eval(n, inputs); !same(got, want) {
				t.Fatalf("%v(%v, %v, %v) became %v", op, values[a], values[b], values[c], got)
			}
			nodes, values = append(nodes, n), append(values, want)
		}
	}
}

func TestConstantPowersKeepTheirLimits(t *testing.T) {
	g := New()
	for _, power := range []float64{-3, -2, -1, 0, 0.5, 1, 2, 7, 10} {
		for _, x := range special {
			if got := g.Eval(g.Pow(g.Var(0, 0), g.Const(power)), []float64{x}); ulps(got, Pow(x, power)) > 5 {
				t.Errorf("%v^%v = %v, want %v", x, power, got, Pow(x, power))
			}
		}
	}
}

func TestEqualTermsAreOneNode(t *testing.T) {
	g := New()
	x, y := g.Var(0, 0), g.Var(0, 1)
	if g.Mul(g.Neg(x), g.Add(x, y)) != g.Neg(g.Mul(g.Add(y, x), x)) || g.Exp(g.Sub(One, One)) != One {
		t.Error("equal terms differ")
	}
	if got := g.Variables(g.Select(One, g.Exp(y), x)); !slices.Equal(got, []Node{y}) {
		t.Errorf("the variables are %v", got)
	}
}

func TestDerivativesAgreeWithDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for op := OpAdd; op < opCount; op++ {
		if OpBitAnd <= op && op <= OpShiftDown {
			continue
		}
		g := New()
		x, y := g.Var(0, 0), g.Var(0, 1)
		n := g.Apply(op, []Node{g.Mul(x, y), g.Sub(x, g.Scale(3, y)), g.Div(y, x)}[:op.Arity()]...)
		for range 40 {
			at, k := []float64{4*random.Float64() - 2, 4*random.Float64() - 2}, random.IntN(2)
			up, down := slices.Clone(at), slices.Clone(at)
			up[k], down[k] = at[k]+1e-6, at[k]-1e-6
			want := (g.Eval(n, up) - g.Eval(n, down)) / 2e-6
			if got := g.Eval(derivative(g, n, g.Var(0, k)), at); want == want && !(math.Abs(got-want) <= 1e-5*(1+math.Abs(want))) {
				t.Fatalf("the derivative of %v by %d at %v is %v, want %v", op, k, at, got, want)
			}
		}
	}
}

func TestDerivativesAtZeroAndInTheBranchNotTaken(t *testing.T) {
	g := New()
	x, y := g.Var(0, 0), g.Var(0, 1)
	for _, n := range []Node{g.Pow(x, y), g.Select(g.Gt(x, Zero), g.Sqrt(x), y)} {
		if got := g.Eval(derivative(g, n, x), []float64{0, 2.5}); got != 0 {
			t.Errorf("a slope at 0 is %v", got)
		}
	}
}

func TestJacobianOfAChainIsSparse(t *testing.T) {
	const states = 5000
	g := New()
	var variables, rates []Node
	for i := range states {
		variables = append(variables, g.Var(0, i))
		rates = append(rates, g.Sub(g.Exp(g.Var(0, (i+1)%states)), g.Scale(2, g.Var(0, i))))
	}
	for i, row := range g.Jacobian(rates, variables)[:states-1] {
		if !slices.Equal(row, []Partial{{i, g.Const(-2)}, {i + 1, g.Exp(variables[i+1])}}) {
			t.Fatalf("row %d is %v", i, row)
		}
	}
}

func TestCall(t *testing.T) {
	for _, c := range []struct {
		name string
		args []float64
		want string
	}{
		{"round", []float64{2.5}, "3"}, {"round", []float64{-2.5}, "-2"}, {"round", []float64{0.49999999999999994}, "0"},
		{"round", []float64{-0.2}, "-0"}, {"round", []float64{1<<53 - 1}, "9.007199254740991e+15"},
		{"sign", []float64{-3}, "-1"}, {"sign", []float64{math.NaN()}, "NaN"}, {"factorial", []float64{5}, "120"},
		{"max", nil, "-Inf"}, {"min", []float64{3, math.NaN(), 1}, "NaN"}, {"min", []float64{3, 1, 2}, "1"},
		{"hypot", []float64{3 * 0x1p900, 4 * 0x1p900}, fmt.Sprint(5 * 0x1p900)}, {"hypot", []float64{math.NaN(), math.Inf(-1)}, "+Inf"},
		{"sec", []float64{0}, "1"}, {"acot", []float64{1}, fmt.Sprint(math.Pi / 4)},
		{"pow", []float64{1}, "pow takes 2 arguments, not 1"}, {"exp", nil, "exp takes 1 argument, not 0"},
	} {
		g := New()
		var args []Node
		for i := range c.args {
			args = append(args, g.Var(0, i))
		}
		n, err := g.Call(c.name, args...)
		if got := fmt.Sprint(g.Eval(n, c.args)); got != c.want && fmt.Sprint(err) != c.want {
			t.Errorf("%s%v = %s (%v), want %s", c.name, c.args, got, err, c.want)
		}
	}
}

func derivative(g *Graph, n, variable Node) Node {
	if row := g.Jacobian([]Node{n}, []Node{variable})[0]; len(row) > 0 {
		return row[0].Node
	}
	return Zero
}
