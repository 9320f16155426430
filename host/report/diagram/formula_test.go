package diagram

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
)

// What is printed, read back as JavaScript, has the value of the expression.
func TestATypesetFormulaMeansWhatTheGraphDoes(t *testing.T) {
	random, vm := rand.New(rand.NewPCG(1, 1)), goja.New()
	values := []float64{1.3, 0.7, 2.1}
	asScript := strings.NewReplacer("−", "-", times, "*", "^", "**", "×", "*", "exp", "Math.exp")
	for range 500 {
		g := graph.New()
		o := models.Outline{Graph: g, Names: map[graph.Node]string{}}
		for i, name := range []string{"a", "b", "c"} {
			o.Names[g.Var(0, i)] = name
			_ = vm.Set(name, values[i])
		}
		var grow func(depth int) graph.Node
		grow = func(depth int) graph.Node {
			switch kind := random.IntN(9); {
			case depth == 0 && kind < 7:
				return g.Var(0, kind%3)
			case depth == 0:
				return g.Const([]float64{-2, 0.5, 3}[random.IntN(3)])
			case kind == 0:
				return g.Neg(grow(depth - 1))
			case kind == 1:
				return g.Pow(grow(depth-1), g.Const(float64(2+random.IntN(2))))
			case kind == 2:
				return g.Exp(grow(0))
			case kind == 3:
				return g.FMA(grow(depth-1), grow(0), grow(depth-1))
			default:
				return g.Apply([]graph.Op{graph.OpAdd, graph.OpSub, graph.OpMul, graph.OpDiv}[random.IntN(4)], grow(depth-1), grow(depth-1))
			}
		}
		node := grow(1 + random.IntN(3))
		printed := words(o, models.Equation{Parts: []models.Part{{Value: node}}})
		script := strings.ReplaceAll(asScript.Replace(printed), "-", "- 1*") // JavaScript refuses -a**2
		want := g.Eval(node, values)
		if math.IsNaN(want - want) {
			continue
		}
		got, err := vm.RunString(script)
		if err != nil || !(math.Abs(got.ToFloat()-want) <= 1e-4*(1+math.Abs(want))) {
			t.Fatalf("%s is %v (%v), and not %v:\n%s", printed, got, err, want, g.Format(node))
		}
	}
}
