package ode

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// The problems and their solutions are from the Test Set for IVP Solvers (Mazzia and
// Magherini, University of Bari), and Hairer and Wanner, Solving ODEs II.
func TestStiffClassics(t *testing.T) {
	for name, problem := range map[string]struct {
		*sketch
		absTol float64
		want   []float64
	}{
		"Robertson": {newSketch(t, 1e11, "a = 1 : -0.04*a + 1e4*b*c", "b = 0 : 0.04*a - 1e4*b*c - 3e7*b*b", "c = 0 : 3e7*b*b"),
			1e-18, []float64{2.083340149701255e-8, 8.333360770334713e-14, 0.9999999791665050}},
		"HIRES": {newSketch(t, 321.8122,
			"a = 1 : -1.71*a + 0.43*b + 8.32*c + 0.0007", "b = 0 : 1.71*a - 8.75*b", "c = 0 : -10.03*c + 0.43*d + 0.035*e",
			"d = 0 : 8.32*b + 1.71*c - 1.12*d", "e = 0 : -1.745*e + 0.43*f + 0.43*g",
			"f = 0 : -280*f*h + 0.69*d + 1.71*e - 0.43*f + 0.69*g", "g = 0 : 280*f*h - 1.81*g", "h = 0.0057 : -280*f*h + 1.81*g"),
			0, []float64{7.371312573325668e-4, 1.442485726316185e-4, 5.888729740967575e-5, 1.175651343283149e-3,
				2.386356198831331e-3, 6.238968252742796e-3, 2.849998395185769e-3, 2.850001604814231e-3}},
		"OREGO": {newSketch(t, 360, "a = 1 : 77.27*(b + a*(1 - 8.375e-6*a - b))", "b = 2 : (c - (1+a)*b)/77.27", "c = 3 : 0.161*(a - c)"),
			0, []float64{1.000814870318523, 1228.178521549917, 132.0554942846706}},
		"van der Pol": {newSketch(t, 2, "a = 2 : b", "b = 0 : ((1 - a*a)*b - a)/1e-6"),
			0, []float64{1.706167732170483, -0.8928097010247975}},
		"POLLU": {pollu(t), 0, []float64{
			5.646255480022769e-2, 1.342484130422339e-1, 4.139734331099427e-9, 5.523140207484359e-3,
			2.018977262302196e-7, 1.464541863493966e-7, 7.784249118997964e-2, 3.245075353396018e-1,
			7.494013383880406e-3, 1.622293157301561e-8, 1.135863833257075e-8, 2.230505975721359e-3,
			2.087162882798630e-4, 1.396921016840158e-5, 8.964884856898295e-3, 4.352846369330103e-18,
			6.899219696263405e-3, 1.007803037365946e-4, 1.772146513969984e-6, 5.682943292316392e-5,
		}},
	} {
		for _, method := range []Method{Rodas5P, Pivoting} {
			result := problem.run(Outputs{Finals: problem.allStates()}, Options{Method: method, RelTol: 1e-9, AbsTol: problem.absTol})
			expectClose(t, name, result.Finals, problem.want, 1e-7)
		}
		result := problem.run(Outputs{Finals: problem.allStates()}, Options{})
		expectClose(t, name+" by default", result.Finals, problem.want, 3e-3)
	}
}

func pollu(t *testing.T) *sketch {
	rates := make([]string, 21)
	for _, reaction := range []struct {
		constant   float64
		from, into []int
	}{
		{0.35, []int{1}, []int{2, 3}}, {26.6, []int{2, 4}, []int{1}}, {12300, []int{5, 2}, []int{1, 6}},
		{0.00086, []int{7}, []int{5, 5, 8}}, {0.00082, []int{7}, []int{8}}, {15000, []int{7, 6}, []int{5, 8}},
		{0.00013, []int{9}, []int{5, 8, 10}}, {24000, []int{9, 6}, []int{11}}, {16500, []int{11, 2}, []int{1, 10, 12}},
		{9000, []int{11, 1}, []int{13}}, {0.022, []int{13}, []int{1, 11}}, {12000, []int{10, 2}, []int{1, 14}},
		{1.88, []int{14}, []int{5, 7}}, {16300, []int{1, 6}, []int{15}}, {4.8e6, []int{3}, []int{4}},
		{0.00035, []int{4}, []int{16}}, {0.0175, []int{4}, []int{3}}, {1e8, []int{16}, []int{6, 6}},
		{4.44e11, []int{16}, []int{3}}, {1240, []int{17, 6}, []int{5, 18}}, {2.1, []int{19}, []int{2}},
		{5.78, []int{19}, []int{1, 3}}, {0.0474, []int{1, 4}, []int{19}}, {1780, []int{19, 1}, []int{20}},
		{3.12, []int{20}, []int{1, 19}},
	} {
		flux := fmt.Sprint(reaction.constant)
		for _, i := range reaction.from {
			flux += fmt.Sprint("*y", i)
		}
		for _, i := range reaction.from {
			rates[i] += " - " + flux
		}
		for _, i := range reaction.into {
			rates[i] += " + " + flux
		}
	}
	initial := [21]float64{2: 0.2, 4: 0.04, 7: 0.1, 8: 0.3, 9: 0.01, 17: 0.007}
	var states []string
	for i := 1; i <= 20; i++ {
		states = append(states, fmt.Sprintf("y%d = %g : 0%s", i, initial[i], rates[i]))
	}
	return newSketch(t, 60, states...)
}

// TestOrders forces steps of one size, on a problem whose solution is sin t and e^-t.
func TestOrders(t *testing.T) {
	s := newSketch(t, 1, "a = 0 : cos(t) + a*b - sin(t)*exp(-t)", "b = 1 : a*a - b - sin(t)*sin(t)")
	errorAt := func(method Method, h float64, steps int, x float64) float64 {
		solver := s.compile(Outputs{Curves: s.allStates()}, Options{Method: method, RelTol: 0.1})
		p, e := solver.first.plan, newEngine(solver.first.plan, &solver.first.nominal)
		e.waiting = []job{{result: &Result{}}}
		l := &e.lanes[0]
		l.refill()
		for range steps {
			l.set(p.nextStep, h)
			l.run(p.step)
		}
		l.set(p.x, x)
		l.run(p.curves.read)
		now := h * (float64(steps-1) + x)
		return math.Hypot(l.get(p.curves.values[0])-math.Sin(now), l.get(p.curves.values[1])-math.Exp(-now))
	}
	for _, method := range []Method{Rodas5P, Explicit, Pivoting} {
		if order := math.Log2(errorAt(method, 1.0/32, 16, 1) / errorAt(method, 1.0/64, 32, 1)); order < 4.7 || order > 5.7 {
			t.Errorf("method %d has order %.2f", method, order)
		}
		// The error of one step is one order higher than the order of the dense output.
		if order := math.Log2(errorAt(method, 1.0/64, 1, 0.4) / errorAt(method, 1.0/128, 1, 0.4)); order < 4.7 || order > 5.7 {
			t.Errorf("method %d has a local dense error of order %.2f", method, order)
		}
	}
}

func TestDenseOutputOfStiffAndAlgebraicStates(t *testing.T) {
	times := evenTimes(50, 1000)
	for _, follower := range []string{"y = 0 : -1e7*(y - sin(c)) + cos(c)", "y = 0 : -300*(y - sin(c)) + cos(c)", "y = 1 ! y - sin(c)"} {
		s := newSketch(t, 50, follower, "c = 0 : 1")
		for _, tolerance := range []float64{1e-3, 1e-5, 1e-8} {
			result, worst := s.run(Outputs{Curves: s.nodes("y"), Times: times}, Options{RelTol: tolerance}), 0.0
			for k, time := range times {
				worst = max(worst, math.Abs(result.Curves[k]-math.Sin(time)))
			}
			if worst > 2*tolerance {
				t.Errorf("%s is off by %.2g at tolerance %g", follower, worst, tolerance)
			}
		}
	}
}

func TestOutputTimesChangeNothingWhereNoValueIsInDoubt(t *testing.T) {
	s := newSketch(t, 30, "a = 1 : a*(1 - b)", "b = 3 : b*(a - 1) + when(t > 9, 0.1, 0)")
	outputs := Outputs{Curves: s.nodes("a"), Peaks: s.nodes("a*b"), Times: evenTimes(30, 3)}
	coarse := s.run(outputs, Options{Precise: true})
	outputs.Times = evenTimes(30, 3000)
	fine := s.run(outputs, Options{Precise: true})
	expectClose(t, "curves", []float64{fine.Curves[0], fine.Curves[1000], fine.Curves[2000], fine.Curves[3000]}, coarse.Curves, 0)
	expectClose(t, "peaks", fine.Peaks, coarse.Peaks, 0)
}

func TestPeaksAndCrossings(t *testing.T) {
	s := newSketch(t, 20, "a = 1 : -a", "b = 0 : a - b")
	outputs := Outputs{
		Peaks:     s.nodes("b", "a", "-a", "a*b", "b/a*0 + 3", "when(t > 5 && t < 5.001, 7, 0)", "sin(40*t)*t", "b*b/b"),
		Crossings: s.nodes("0.5 - a", "b - 0.3678", "b - 0.368", "a", "t - 7", "0.001 - (t-9)*(t-9)"),
	}
	for _, method := range everyMethod {
		result := s.run(outputs, Options{Method: method, RelTol: 1e-7})
		top := (math.Pi/2 + 254*math.Pi) / 40
		expectClose(t, method, result.Peaks, []float64{1 / math.E, 1, -math.Exp(-20), 0.5 / math.E, 3, 7, top + 1/(3200*top), 1 / math.E}, 1e-2)
		expectClose(t, method, []float64{result.Peaks[0], result.Peaks[3], result.Peaks[6]}, []float64{1 / math.E, 0.5 / math.E, top + 1/(3200*top)}, 1e-6)
		expectClose(t, method, result.Crossings, []float64{math.Ln2, 0.979360, math.Inf(1), 0, 7, 9 - math.Sqrt(0.001)}, 1e-5)
	}
}

func TestPulsesAreNeverSteppedOver(t *testing.T) {
	for rate, want := range map[string]float64{
		"when(t > 5 && t < 5.01, 100, 0)":          1,
		"when(t >= p && t <= p + 1e-7, 1e7, 0)":    1,
		"when(abs(t - p) < 0.005, 100, 0)":         1,
		"100*max(0, 1 - 100*abs(t - p))":           1,
		"when(t%24 < 0.01, 100, 0)":                42,
		"when(t - 0.7*floor(t/0.7) > 0.699, 1, 0)": 1.428,
		"when((p - t)%100 < -99.99, 100, 0)":       9,
		"floor(-t/100) + ceil(t/100)/2":            -2750,
		"sign(t - p)":                              844.6,
		"round(t/100)":                             5000,
		"when(floor(t) == 700, 1, 0)":              1,
		"when((t-500)*(t-500) < 1e-4, 50, 0)":      1,
		"when(sin(t) > 0.9999, 1, 0)":              159 * 2 * math.Acos(0.9999),
		"when(c > 500 && c < 500.01, 100, 0)":      1,
		"when(abs(c - 500) < 0.005, 100, 0)":       1,
		"when(floor(c) == 700, 1, 0)":              1,
		"when(t > 999, sqrt(t - 999), 0)":          2.0 / 3,
		"exp(-(t-333)*(t-333)/25)":                 5 * math.Sqrt(math.Pi),
	} {
		t.Run(rate, func(t *testing.T) {
			newSketch(t, 1000, "p = 77.7", "y = 0 : "+rate, "c = 0 : 1").expectFinals(everyMethod, 1e-4, want)
		})
	}
}

func TestPiecewiseInAState(t *testing.T) {
	for _, tolerance := range []float64{1e-5, 1e-8, 1e-12} {
		s := newSketch(t, 200, "a = 100 : when(a > 0, -1, 0)", "b = 0 : when(a < 1, 1000 - 1000*b, 0)", "c = 0 : when(a < 50, 2, 1)")
		expectClose(t, tolerance, s.run(Outputs{Finals: s.nodes("a + 100", "b", "c")}, Options{RelTol: tolerance}).Finals, []float64{100, 1, 350}, 30*tolerance)
	}
}

func TestABranchThatIsNaNBeyondItsSwitch(t *testing.T) {
	newSketch(t, 2, "y = 0 : when(x > 0, -x*log(x), 1)", "x = 1 : -1").expectFinals(everyMethod, 1e-4, 1.25)
}

func TestSlidingAlongASwitch(t *testing.T) {
	for want, states := range map[float64][]string{
		3:  {"y = 0 : when(y < 3, 5, 0) - y"},
		13: {"cleared = 0 : when(y > 0, 2, 0)", "y = 3 : 1 - when(y > 0, 2, 0)"},
		10: {"cleared = 0 : 2*(y > 0 && t >= 0)", "y = 0 : 1 - 2*(y > 0 && t >= 0)"},
		6:  {"friction = 0 : sign(y)", "y = 1 : 0.5 - sign(y)"},
		18: {"y = 0 : when(y < 2*t - 2 + max(0, 5 - t), 2.5, -1)"},
	} {
		s := newSketch(t, 10, states...)
		s.expectFinals(everyMethod, 1e-4, want)
		if steps := s.run(Outputs{}, Options{}).Steps; steps > 1000 {
			t.Errorf("%v took %d steps", states, steps)
		}
	}
}

func TestOtherSwitchesStaySharpWhileOneSlides(t *testing.T) {
	newSketch(t, 100, "idle = 0 : when(zero > 0, 1, 0)", "faint = 0 : when(trace > 1e-6, 1, 0)", "window = 0 : when(c > 50 && c < 50.001, 1000, 0)",
		"zero = 0 : 0*c", "trace = 1 : -trace*(1 - 1e-9*c)", "c = 0 : 1", "y = 0 : when(y < 3, 5, 0) - y",
	).expectFinals(everyMethod, 1e-4, 0, math.Log(1e6), 1)
}

func TestZeroOrderDecayStopsAtZero(t *testing.T) {
	for _, half := range []string{"K = 1e-3", "K = 1e-7"} {
		newSketch(t, 100, half, "y = 2 : -y/(K + y)").expectFinals([]Method{Rodas5P}, 1e-7, 0)
		newSketch(t, 100, half, "y = 0 : (1 - y)/(K + 1 - y)").expectFinals([]Method{Rodas5P}, 1e-7, 1)
	}
	newSketch(t, 2, "y = 0 : (x*x*x + x)/x", "x = -1 : 1").expectFinals(everyMethod, 1e-5, 2+2.0/3)
}

func TestInfiniteSlopesAtZero(t *testing.T) {
	for _, c := range []struct {
		states []string
		want   float64
	}{
		{[]string{"y = 0 : sqrt(t)"}, 16.0 / 3},
		{[]string{"y = 0 : pow(x, n)", "x = 0 : 1"}, math.Pow(4, 1.3) / 1.3},
		{[]string{"y = 0 : sqrt(x)", "x = 1 : -sqrt(x)"}, 1},
		{[]string{"y = 0 : pow(x, n)", "x = 1 : -pow(x, n)"}, 1},
		{[]string{"y = 0 : 10 - 10*sqrt(y)"}, 1},
		{[]string{"y = 1e-200 : 10 - 10*sqrt(y)"}, 1},
		{[]string{"y = 0 : sqrt(1 - y)"}, 1},
		{[]string{"y = 0 : cbrt(x)", "x = 0 : 2"}, 6},
		{[]string{"y = 0 : 1/(1 + pow(1/x, 2))", "x = 0 : 1"}, 4 - math.Atan(4)},
		{[]string{"y = 0 : 1e4*pow(x, 2.5)", "x = 1 : -1e4*x"}, 0.4},
		{[]string{"y = 0 : 1/(1 + exp(2000*(x - 1)))", "x = 0 : 1"}, 1},
	} {
		t.Run(fmt.Sprint(c.states), func(t *testing.T) {
			newSketch(t, 4, append(c.states, "n = 0.3")...).expectFinals(everyMethod, 1e-3, c.want)
		})
	}
}

// TestRandomNetworks moves mass among species by saturating and second-order reactions.
func TestRandomNetworks(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 25 {
		n := 2 + random.IntN(12)
		rates, states, mass := make([]string, n), make([]string, n), "0"
		for range 2 * n {
			from, to, helper := random.IntN(n), random.IntN(n), random.IntN(n)
			law := []string{"y%d*y%d", "y%d/(0.01 + y%[1]d)*(0.1 + y%d)", "y%d*pow(y%d, 1.5)", "min(y%d, 0.3)*exp(-y%d)"}[random.IntN(4)]
			flux := fmt.Sprintf("%g*", math.Pow(10, 4*random.Float64()-1)) + fmt.Sprintf(law, from, helper)
			rates[from] += " - " + flux
			rates[to] += " + " + flux
		}
		for i := range n {
			states[i], mass = fmt.Sprintf("y%d = %d : 0%s", i, 1-i%2, rates[i]), fmt.Sprint(mass, " + y", i)
		}
		s := newSketch(t, 3, states...)
		outputs := Outputs{Curves: s.allStates(), Times: evenTimes(3, 6), Finals: s.nodes(mass)}
		got, want := s.run(outputs, Options{}), s.run(outputs, Options{Method: Pivoting, RelTol: 1e-9})
		expectClose(t, "mass", got.Finals, []float64{float64((n + 1) / 2)}, 1e-9)
		for i := range got.Curves {
			got.Curves[i] -= want.Curves[i]
		}
		expectClose(t, states, got.Curves, make([]float64, len(got.Curves)), 3e-4)
	}
}

func TestPeaksAtKinksAndJumps(t *testing.T) {
	s := newSketch(t, 10, "x = 0 : 0.1", "y = 1 : -y")
	outputs := Outputs{Peaks: s.nodes("min(x, 0.77 - x)", "when(y > 0.3, 1 - y, 0)", "-abs(y - 0.2) + 1", "x % 0.37", "when(abs(x - 0.3) < 0.001, x, 0)")}
	expectClose(t, "peaks", s.run(outputs, Options{}).Peaks, []float64{0.385, 0.7, 1, 0.37, 0.301}, 1e-6)
}

func TestAFastTermCostsNothingWhileItIsOff(t *testing.T) {
	for _, rate := range []string{"when(t < 0.01, cos(1000*t), 0)", "(c < 0.01)*cos(1000*c)", "off*cos(1000*t) + when(t < 1, sin(10)/1000, 0)"} {
		s := newSketch(t, 100, "off = 0", "y = 0 : "+rate, "c = 0 : 1")
		result := s.run(Outputs{Finals: s.nodes("y")}, Options{})
		expectClose(t, rate, result.Finals, []float64{math.Sin(10) / 1000}, 1e-4)
		if result.Steps > 300 {
			t.Errorf("%s took %d steps", rate, result.Steps)
		}
	}
}

func TestAJumpInASteepTermIsPassed(t *testing.T) {
	s := newSketch(t, 4, "y = 0 : 1/(1 + exp(1/(c - 2)))", "c = 0 : 1")
	outputs := Outputs{Finals: s.nodes("y"), Peaks: s.nodes("exp(when(c > 1, 5, -20))", "sin(when(c > 3, 1.5, -7))")}
	result := s.run(outputs, Options{})
	expectClose(t, "by symmetry", result.Finals, []float64{2}, 1e-4)
	expectClose(t, "peaks", result.Peaks, []float64{math.Exp(5), math.Sin(1.5)}, 1e-9)
}

// x falls until a pole at 1 holds it up, in a layer that is far thinner than any tolerance.
func TestAStateStaysOnItsSideOfAPole(t *testing.T) {
	s := newSketch(t, 10, "k = 1e-9", "x = 3 : k/(x - 1) - x/(0.001 + x)")
	var rows [][]float64
	for i := range 2000 {
		rows = append(rows, []float64{math.Pow(10, -7-3*float64(i)/2000)})
	}
	for i, result := range s.runRows(Outputs{Finals: s.nodes("x")}, Options{Method: Rodas5P}, rows...) {
		if result.Failure != nil || !(math.Abs(result.Finals[0]-1) < 1e-4) {
			t.Errorf("with k = %g, x ends at %g: %v", rows[i][0], result.Finals, result.Failure)
		}
	}
}
