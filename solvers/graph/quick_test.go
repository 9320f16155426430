package graph

import (
	"math"
	"testing"
)

func TestQuickPowersAreOffByOneRoundingOfTheExponent(t *testing.T) {
	g := New()
	x, y := g.Var(0, 0), g.Var(0, 1)
	evaluator, got := g.Evaluator(g.QuickExp(x), g.QuickPow(x, y)), make([]float64, 2)
	for _, pair := range arguments(20_000) {
		evaluator.Eval(got, pair[:])
		for k, want := range []float64{OpExp.Eval(pair[0], 0, 0), OpPow.Eval(pair[0], pair[1], 0)} {
			size := math.Abs(want)
			flushed := size < 2e-308 && same(got[k], math.Copysign(0, want)) || size > 1.2e308 && got[k] == math.Copysign(math.Inf(1), want)
			exact := size == 0 || size == 1 && math.Abs(pair[0]) == 1 || math.IsInf(want, 0) || math.IsNaN(want)
			allowed := 2 + 3*math.Abs(math.Log(size))
			if exact && !same(got[k], want) || !exact && !flushed && ulps(got[k], want) > allowed {
				t.Errorf("%s%v is %v, want %v", []string{"exp", "pow"}[k], pair, got[k], want)
			}
		}
	}
}
