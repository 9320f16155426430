package ode

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestTheDefaultKeepsThePhaseOfLongOscillations(t *testing.T) {
	const end, fast = 100, 10.0
	// With a slow nominal run the pilots see no trouble, and only the steps of the run itself show it.
	for _, nominal := range []string{"w = 10", "w = 0.01"} {
		s := newSketch(t, end, nominal, "a = 0 : w*b*(a*a + b*b)", "b = 1 : -w*a*(a*a + b*b)")
		errorWith := func(options Options) float64 {
			result := s.run(Outputs{Finals: s.allStates()}, options, []float64{fast})
			return math.Hypot(result.Finals[0]-math.Sin(fast*end), result.Finals[1]-math.Cos(fast*end))
		}
		if checked, chosen := errorWith(Options{}), errorWith(Options{RelTol: defaultRelTol}); checked > 1e-3 || chosen < 2e-2 {
			t.Errorf("%s: the error is %.2g by default, and %.2g with the same tolerance chosen", nominal, checked, chosen)
		}
	}
}

func TestACheckedRunMeetsAnEventAtItsEnd(t *testing.T) {
	for _, end := range []float64{70, 99.9, 100, 123.456} {
		s := newSketch(t, end, "a = 0 : 3*b*(a*a + b*b)", "b = 1 : -3*a*(a*a + b*b)", "n = 0 : 0")
		s.on(fmt.Sprint("t >= ", end), "n = t")
		expectClose(t, end, s.run(Outputs{Finals: s.nodes("n")}, Options{}).Finals, []float64{end}, 0)
	}
}

func TestChaosIsUnsettled(t *testing.T) {
	lorenz := newSketch(t, 60, "r = 28", "x = 1 : 10*(y - x)", "y = 1 : x*(r - z) - y", "z = 1 : x*y - 8*z/3")
	results := lorenz.runRows(Outputs{Finals: lorenz.nodes("z")}, Options{}, []float64{28}, []float64{10})
	// Errors of 1e-11 grow tenfold every 2.5 units of time.
	if f := results[0].Failure; f == nil || f.Reason != Unsettled || f.Time < 20 || f.Time > 45 || results[1].Failure != nil {
		t.Fatalf("got %v in chaos, and %v at a stable point", f, results[1].Failure)
	}
	lorenz.run(Outputs{Finals: lorenz.nodes("z")}, Options{RelTol: 1e-6})
	if f := lorenz.runRows(Outputs{Finals: lorenz.nodes("z")}, Options{Precise: true})[0].Failure; f == nil || f.Reason != Unsettled {
		t.Errorf("a precise run gives %v", f)
	}
	expectClose(t, "the stable point", results[1].Finals, []float64{9}, 1e-5)
}

func TestTheFarEndOfAChainIsNotChasedUnlessItIsRead(t *testing.T) {
	chain := []string{"y0 = 1 : -y0"}
	for i := 1; i < 500; i++ {
		chain = append(chain, fmt.Sprintf("y%d = 0 : y%d - y%[1]d", i, i-1))
	}
	s := newSketch(t, 30, chain...)
	result := s.run(Outputs{Finals: s.nodes("y30")}, Options{})
	expectClose(t, "y30", result.Finals, []float64{math.Pow(30, 30) * math.Exp(-30) / math.Gamma(31)}, 1e-4)
	if result.Steps > 1000 {
		t.Errorf("that took %d steps", result.Steps)
	}
}

func TestAnEasySystemIsRunOnce(t *testing.T) {
	s := newSketch(t, 20, "k = 0.3", "a = 1 : -k*a", "b = 1 : 0.1*b - 0.4*a*b")
	outputs := Outputs{Finals: s.allStates()}
	for method, tightening := range map[Method]float64{Auto: seriesTightening, Rodas5P: 1} {
		once := s.run(outputs, Options{Method: method, RelTol: defaultRelTol / tightening, AbsTol: defaultAbsTol / tightening})
		expectClose(t, method, s.run(outputs, Options{Method: method}).Finals, once.Finals, 0)
	}
}

func TestADeadCurveIsRightOrZero(t *testing.T) {
	s := newSketch(t, 100, "a = 1 : -a", "b = 0 : a - b")
	outputs := Outputs{Curves: s.nodes("b"), Times: evenTimes(100, 50)}
	study, lone := s.run(outputs, Options{}), s.run(outputs, Options{Precise: true})
	for k, time := range outputs.Times {
		want := time * math.Exp(-time)
		expectClose(t, time, lone.Curves[k:], []float64{want}, 1e-4)
		if study.Curves[k] != 0 || want > 1e-6 {
			expectClose(t, time, study.Curves[k:], []float64{want}, max(1e-2, min(0.1, 1e-8/want)))
		}
	}
	if study.Steps > 100 {
		t.Errorf("a study spent %d steps on following it", study.Steps)
	}
}

// The radius follows r' = (g − r²) r, and the run starts 1e-7 from the centre.
func TestAnOscillationGrowsFromNearAnUnstableRest(t *testing.T) {
	s := newSketch(t, 100, "r = 0.4", "x = 1 + r : (0.2 - (x-1)*(x-1) - (y-1)*(y-1))*(x-1) - 5*(y-1)", "y = 1 : (0.2 - (x-1)*(x-1) - (y-1)*(y-1))*(y-1) + 5*(x-1)")
	radius := math.Sqrt(0.2 / (1 + 0.2/1e-14*math.Exp(-40)))
	expectClose(t, "x", s.run(Outputs{Finals: s.nodes("x")}, Options{}, []float64{1e-7}).Finals, []float64{1 + radius*math.Cos(500)}, 3e-3)
}

// Two kinds of cell fall by thirty powers of ten under a drug, and then grow slowly together.
func TestASlowRegrowthFarDownIsFollowed(t *testing.T) {
	s := newSketch(t, 68, "a = 272 : (-0.03 - when(t < 31, 3.6, 0))*a + 1.18*b", "b = 0 : (-0.94 - when(t < 31, 3.6, 0))*b + 0.27*a")
	outputs := Outputs{Curves: s.nodes("b"), Times: evenTimes(68, 10)}
	var want []float64
	for _, time := range outputs.Times {
		half := math.Sqrt(0.455*0.455 + 1.18*0.27) // of the gap between the eigenvalues
		want = append(want, 272*0.27*math.Sinh(half*time)/half*math.Exp(-0.485*time-3.6*min(time, 31)))
	}
	for _, method := range everyMethod {
		expectClose(t, method, s.run(outputs, Options{Method: method}).Curves, want, 1e-2)
	}
}

func TestADecayIsRightFarDownAndNeverNegative(t *testing.T) {
	s := newSketch(t, 1.08, "a = 4800 : -321*a", "b = 0 : 321*a - 290*b", "c = 0 : 290*b - 30*c")
	want := 4800 * 321.0 / 31 * (math.Exp(-290*1.08) - math.Exp(-321*1.08))
	expectClose(t, "b", s.run(Outputs{Finals: s.nodes("b")}, Options{}).Finals, []float64{want}, 1e-2)
	s = newSketch(t, 66, "a = 1e4 : -43*a", "b = 0 : 43*a - 0.38*b")
	if least := slices.Min(s.run(Outputs{Curves: s.nodes("a"), Times: evenTimes(66, 500)}, Options{Precise: true}).Curves); least < 0 {
		t.Errorf("a falls to %g", least)
	}
}

// A drug kills all but 1e-62 of a population, which has only just begun to grow again at the end.
func TestACurveThatIsAboutToReturnHasNotDiedAway(t *testing.T) {
	s := newSketch(t, 7, "drug = 1 : -0.5*drug", "x = 1 : 3*x - 85*drug*x")
	outputs := Outputs{Curves: s.nodes("x"), Times: evenTimes(7, 10)}
	var want []float64
	for _, time := range outputs.Times {
		want = append(want, math.Exp(3*time-170*(1-math.Exp(-time/2))))
	}
	for _, method := range everyMethod {
		expectClose(t, method, s.run(outputs, Options{Method: method}).Curves, want, 1e-2)
	}
}

// One step spans many powers of ten, so its start looks like a zero, or like rounding, beside its end.
func TestTheFarTailOfAPulseIsRight(t *testing.T) {
	s := newSketch(t, 50, "c = 12.3", "w = 0.14", "x = 0 : exp(-((t - c)/w)*((t - c)/w))")
	outputs := Outputs{Curves: s.nodes("x"), Times: evenTimes(50, 10)}
	for centre := 11.0; centre < 13; centre += 0.02 {
		want := 0.14 * math.SqrtPi / 2 * math.Erfc((centre-10)/0.14)
		expectClose(t, centre, s.run(outputs, Options{}, []float64{centre, 0.14}).Curves[2:], []float64{want}, 1e-2)
	}
}

// The first two attempts are both 4% off, and agree.
func TestAttemptsThatAgreeByChanceAreNotBelieved(t *testing.T) {
	const x0, r, k, c, end = 6.0972995305767324, 0.097870980408341329, 14.234562586942898, 0.094230867721412384, 257.2963615624092
	s := newSketch(t, end, fmt.Sprintf("drug = 1 : -%v*drug", c), fmt.Sprintf("x = %v : %v*x - %v*drug*x", x0, r, k))
	times := evenTimes(end, 10)
	got := s.run(Outputs{Curves: s.nodes("x"), Times: times}, Options{Precise: true}).Curves
	for i, time := range times {
		if want := x0 * math.Exp(r*time+k*math.Expm1(-c*time)/c); math.Abs(got[i]/want-1) > 1e-3 {
			t.Errorf("x is %g at %g, want %g", got[i], time, want)
		}
	}
}

// The output falls at the very start of a step, at whose end the state is larger by dozens of powers of ten.
func TestRoundingAtTheEndOfAStepExcusesNothingFarBelowIt(t *testing.T) {
	const end = 72.2
	s := newSketch(t, end, "c = 7.3", "w = 0.01", "x = 0 : exp(-((t - c)/w)*((t - c)/w))")
	var rows [][]float64
	for _, w := range []float64{0.0115, 1e-3, 1e-4, 1e-5} {
		for widths := 5.0; widths < 24; widths += 0.25 {
			rows = append(rows, []float64{end/2 + widths*w, w})
		}
	}
	for i, result := range s.runRows(Outputs{Curves: s.nodes("x"), Times: evenTimes(end, 10)}, Options{}, rows...) {
		c, w := rows[i][0], rows[i][1]
		if want := w * math.Sqrt(math.Pi) / 2 * math.Erfc((c-end/2)/w); result.Failure != nil || !(math.Abs(result.Curves[5]/want-1) < 1e-2) {
			t.Errorf("with the width %g, got %g and %v, want %g", w, result.Curves[5], result.Failure, want)
		}
	}
}
