package ode

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestTheSpectrumAgreesWithLAPACK(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 1))}
	growing, judged := 0, 0
	for range 2000 {
		jacobian, s := randomJacobian(d)
		speed := d.decades(-1, 3)
		var eigen mat.Eigen
		if !eigen.Factorize(jacobian, mat.EigenNone) {
			t.Fatal("no eigenvalues")
		}
		grows := func(margin float64) bool {
			return slices.ContainsFunc(eigen.Values(nil), func(v complex128) bool {
				return real(v) > margin*speed/10 && cmplx.Abs(v) > margin*speed
			})
		}
		if want := grows(1.5); want == grows(1/1.5) {
			judged++
			if want {
				growing++
			}
			if got := s.growsFasterThan(speed/10, speed); got != want {
				t.Errorf("got %v at the speed %g, for the eigenvalues %.3g", got, speed, eigen.Values(nil))
			}
		}
	}
	if growing < 300 || judged-growing < 300 {
		t.Errorf("%d of %d matrices grow, which tests too little", growing, judged)
	}
}

// randomJacobian has states that forget at very different speeds, each in its own unit, and a few links among them.
func randomJacobian(d dice) (*mat.Dense, *spectrum) {
	n := 2 + d.IntN(10)
	jacobian, units := mat.NewDense(n, n, nil), make([]float64, n)
	for i := range units {
		units[i] = d.decades(-6, 6)
	}
	p := &pattern{starts: []int{0}}
	var slopes []float64
	for i := range n {
		forgetting := d.decades(0, 3)
		for j := range n {
			switch {
			case i == j:
				p.diagonal = append(p.diagonal, len(slopes))
				jacobian.Set(i, j, forgetting*d.between(-1, 0.03))
			case d.IntN(n) < 2:
				jacobian.Set(i, j, forgetting*d.between(-2, 2))
			default:
				continue
			}
			p.columns, slopes = append(p.columns, j), append(slopes, jacobian.At(i, j)*units[i]/units[j])
		}
		p.starts = append(p.starts, len(slopes))
	}
	p.chooseOrder()
	s := newSpectrum(p, make([]State, n))
	copy(s.slopes, slopes)
	return jacobian, s
}

// In each model the nominal run stays at a stable rest, so the pilots give no warning.
func TestARestThatTurnsUnstableIsLeftInTime(t *testing.T) {
	for name, test := range map[string]struct {
		statements []string
		row        []float64
	}{
		"a Brusselator": {
			[]string{"top = 1", "b = 1 : 0.02*(top - b)", "x = 1 : 1.5*(1 - (b + 1)*x + x*x*y)", "y = 1 : 1.5*(b*x - x*x*y)"}, []float64{3.5},
		},
		"a long negative loop": {
			[]string{"top = 1", "u = 0 : 0.02*(top - u)", "x = 1.2 : 6*(2/(1 + pow(f/(1 + 0.05*u), 1 + u)) - x)", "a = 1 : 6*(x - a)", "b = 1 : 6*(a - b)",
				"c = 1 : 6*(b - c)", "d = 1 : 6*(c - d)", "e = 1 : 6*(d - e)", "f = 1 : 6*(e - f)"}, []float64{8},
		},
		"a toggle, which tips in what would be the last step": {
			[]string{"top = 1", "a = 1 : 0.02*(top - a)", "x = 1 : 500*(1.00000003*a/(1 + y*y) - x)", "y = 1 : 500*(a/(1 + x*x) - y)"}, []float64{2.23},
		},
	} {
		s := newSketch(t, 100, test.statements...)
		outputs := Outputs{Finals: s.nodes("x")}
		want := s.run(outputs, Options{RelTol: 1e-13}, test.row).Finals
		for _, method := range []Method{Rodas5P, Pivoting} {
			expectClose(t, name, s.run(outputs, Options{Method: method}, test.row).Finals, want, 1e-2)
		}
	}
}

// The oscillation has died down to far below the rounding errors, which would decide when it begins again.
func TestAnOscillationThatRoundingWouldStartFails(t *testing.T) {
	s := newSketch(t, 100, "top = 1", "b = 1 : 0.02*(top - b)", "x = 1 : 20*(1 - (b + 1)*x + x*x*y)", "y = 1 : 20*(b*x - x*x*y)")
	result := s.runRows(Outputs{Finals: s.nodes("x")}, Options{}, []float64{3.5})[0]
	if result.Failure == nil || !errors.Is(result.Failure, Unsettled) {
		t.Errorf("got %v and %v, want a run that never settles", result.Finals, result.Failure)
	}
}

func TestAnUnstableRestAtZeroCostsFewSteps(t *testing.T) {
	s := newSketch(t, 100, "food = 1 : 1 - 0.1*food - food*x", "x = 0 : 1000*food*x - x")
	result := s.run(Outputs{Finals: s.nodes("food", "x")}, Options{Method: Rodas5P})
	expectClose(t, "food and x", result.Finals, []float64{10 - 9*math.Exp(-10), 0}, 1e-4)
	if result.Steps > 50 {
		t.Errorf("that took %d steps", result.Steps)
	}
}

func TestTheDriftIsCarriedToThirdOrder(t *testing.T) {
	m := rodas5P()
	for _, z := range []complex128{0, 0.1, -0.1, 0.1i} {
		var sum complex128
		for i, weight := range m.carry {
			sum += complex(weight, 0) * cmplx.Pow(1-complex(m.gamma, 0)*z, complex(float64(-2-i), 0))
		}
		if cmplx.Abs(sum-cmplx.Exp(z)) > 1e-5 {
			t.Errorf("exp(%v) is taken as %v", z, sum)
		}
	}
}

func TestAPerfectBalanceIsKept(t *testing.T) {
	for want, statements := range map[float64][]string{
		2:   {"x = 0 : 10/(1 + y*y) - x", "y = 0 : 10/(1 + x*x) - y"},
		1:   {"x = 3 : 2/(1 + pow(z, 8)) - x", "y = 3 : 2/(1 + pow(x, 8)) - y", "z = 3 : 2/(1 + pow(y, 8)) - z"},
		0.5: {"x = 0.5 : 100*x*(1 - x)*(x - 0.5)", "y = 0 : x - y"},
	} {
		for end := 100.0; end < 5000; end *= 1.7 {
			s := newSketch(t, end, statements...)
			for _, options := range []Options{{}, {Precise: true}, {Method: Pivoting}} {
				expectClose(t, options, s.run(Outputs{Finals: s.nodes("x")}, options).Finals, []float64{want}, 1e-6)
			}
		}
	}
}

// The start leans to x, but that has died down to far below the rounding errors when the toggle tips.
func TestAToggleThatRoundingWouldTipFails(t *testing.T) {
	s := newSketch(t, 100, "top = 1", "a = 1 : 0.02*(top - a)", "x = 1.2 : 50*(a/(1 + y*y) - x)", "y = 1 : 50*(a/(1 + x*x) - y)")
	var rows [][]float64
	for top := 3.0; top < 5; top += 0.1 {
		rows = append(rows, []float64{top})
	}
	for i, result := range s.runRows(Outputs{Finals: s.nodes("x - y")}, Options{}, rows...) {
		if result.Failure == nil {
			t.Errorf("with %g at the top, x − y ends at %g", rows[i][0], result.Finals[0])
		}
	}
}

func TestANearlyBalancedToggleTipsOnTime(t *testing.T) {
	s := newSketch(t, 100, "k = 1", "top = 0", "lean = 0", "a = 1 : 0.02*(top - a)", "x = 1 : k*(a*(1 + lean)/(1 + y*y) - x)", "y = 1 : k*(a/(1 + x*x) - y)")
	d := dice{rand.New(rand.NewPCG(1, 2))}
	var rows [][]float64
	for range 400 {
		rows = append(rows, []float64{d.decades(0, 3), d.between(2, 6), d.decades(-10, -4)})
	}
	outputs := Outputs{Curves: s.nodes("x", "y"), Times: evenTimes(100, 10)}
	want := s.runRows(outputs, Options{RelTol: 1e-13}, rows...)
	for i, got := range s.runRows(outputs, Options{}, rows...) {
		expectClose(t, rows[i], got.Curves, want[i].Curves, 1e-2)
	}
}
