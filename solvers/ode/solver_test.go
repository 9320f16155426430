package ode

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/simkern/simkern/solvers/graph"
)

func TestUnitsDoNotMatter(t *testing.T) {
	curvesIn := func(method Method, u, v, w, second float64) []float64 {
		s := newSketch(t, 40*second, "dose = 1", fmt.Sprint("u = ", u), fmt.Sprint("v = ", v), fmt.Sprint("w = ", w), fmt.Sprint("s = ", second),
			"a = dose*u : -0.3*a/s", "b = 0 : v*(a/u - b/v*b/v)/s", "c = 0 : w*(pow(b/v, 4)/(0.1 + pow(b/v, 4)) - 3*c/w + sin(t/s)*c/w)/s")
		row := slices.Clone(s.Nominal)
		row[0] = 0.7
		return s.run(Outputs{Curves: s.nodes("a/u", "b/v", "c/w"), Times: evenTimes(s.End, 8)}, Options{Method: method}, row).Curves
	}
	// A series sizes its steps by rough arithmetic, so other units move it by a part of its tolerance.
	for method, leastGap := range map[Method]float64{Auto: 1e-7, Rodas5P: 0} {
		want := curvesIn(method, 1, 1, 1, 1)
		for units, tolerance := range map[[4]float64]float64{
			{1e-12, 1e-12, 1e-12, 1}: 1e-9, {1e12, 1e12, 1e12, 1}: 1e-9, {1, 1, 1, 1e-9}: 1e-9, {1, 1, 1e-12, 1}: 1e-7, {1e-12, 1e12, 1, 1}: 1e-7,
		} {
			gaps := curvesIn(method, units[0], units[1], units[2], units[3])
			floats.Sub(gaps, want)
			expectClose(t, units, gaps, make([]float64, len(gaps)), max(tolerance, leastGap))
		}
	}
}

func TestRunsFarFromTheNominal(t *testing.T) {
	for _, nominal := range []string{"1", "0", "1e-30", "1e30", "0/0"} {
		// Only the driven oscillator, which starts at zero, asks for short steps.
		s := newSketch(t, 20, "drive = "+nominal, "a = 0 : b", "b = 0 : drive - a", "slow = 1 : -slow/100")
		for _, drive := range []float64{1, 1e-4, 1e-15, 1e15} {
			result := s.run(Outputs{Finals: s.nodes("a/drive")}, Options{}, []float64{drive})
			expectClose(t, fmt.Sprint(nominal, " and ", drive), result.Finals, []float64{1 - math.Cos(20)}, 1e-3)
		}
	}
}

func TestGrowthFromNextToNothing(t *testing.T) {
	newSketch(t, 25, "y = 1e-11 : y*(1 - y)").expectFinals(everyMethod, 1e-3, 1/(1+1e11*math.Exp(-25)))
	newSketch(t, 60, "tumour = 1 : tumour*(1 - 2*drug)", "drug = 1 : when(t > 29 && t < 31, -0.5, 0)").expectFinals(everyMethod, 1e-3, 1)
	newSketch(t, 25, "y = 0 : 1e-11 + y*(1 - y)").expectFinals(everyMethod, 2e-3, 1/(1+1e11*math.Exp(-25)))
	newSketch(t, 25, "a = 0 : b", "b = 0 : 1e-11 + a").expectFinals(everyMethod, 1e-3, 1e-11*(math.Cosh(25)-1))
}

func TestAStateOfRoundingNoise(t *testing.T) {
	s := newSketch(t, 10, "k = 0.3", "a = 1 : -k*a", "noise = 0 : (a + 0.1)*(a + 0.1) - a*a - 0.2*a - 0.01", "echo = 0 : noise - echo")
	result := s.run(Outputs{Finals: s.allStates()}, Options{}, []float64{0.5})
	expectClose(t, "finals", result.Finals, []float64{math.Exp(-5), 0, 0}, 1e-4)
	if result.Steps > 1000 {
		t.Errorf("%d steps were spent on noise", result.Steps)
	}
}

func TestFailuresAreNamed(t *testing.T) {
	for _, c := range []struct {
		state string
		want  Reason
		time  float64
	}{
		{"y = 1 : y*y", BlowUp, 1},
		{"y = 0 : exp(y)", BlowUp, 1},
		{"y = -1 : 1000*y", BlowUp, 0.7},
		{"y = 0/0 : 1", BadStart, 0},
		{"y = 1 : log(-y)", BadRate, 0},
		{"y = 0 : 1/y", BadRate, 0},
		{"y = 1 : sqrt(2 - t)", BadRate, 2},
		{"y = 1 : sqrt(3 - x)", BadRate, 3},
		{"y = 1 : when(t > 4, 0/0, 1)", BadRate, 4},
		{"y = 1 : -1/y", StepTooSmall, 0.5},
		{"y = 1 ! y*y + 1", Inconsistent, 0},
	} {
		s := newSketch(t, 10, "x = 0 : 1", c.state, "z = 1 : y - z")
		result := s.runRows(Outputs{}, Options{})[0]
		f := result.Failure
		if f == nil || !errors.Is(f, c.want) || f.Entity != "y" || math.Abs(f.Time-c.time) > 0.02 || result.Steps > 10_000 {
			t.Errorf("%s: %v after %d steps, want %q at %g", c.state, f, result.Steps, c.want, c.time)
		}
	}
}

func TestTheLimitOfStepsIsAFailure(t *testing.T) {
	s := newSketch(t, 1e9, "a = 1 : b", "b = 0 : -a")
	runner, results := s.compile(Outputs{}, Options{}).NewRunner(), make([]Result, 1)
	runner.mostSteps = 1000
	if err := runner.Run(t.Context(), nil, results); err != nil || !errors.Is(results[0].Failure, TooManySteps) {
		t.Errorf("got %v and %v", err, results[0].Failure)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := runner.first.integrate(ctx, []job{{result: &results[0], mostSteps: 1000, scout: func(*lane) { cancel() }}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestPivotingTakesOver(t *testing.T) {
	// Neither residual holds the state that it is listed under, so both pivots are zero.
	newSketch(t, 1, "a = 0 ! b - c", "b = 0 ! a - 2*c", "c = 1 : -b").expectFinals([]Method{Rodas5P}, 1e-5, 2/math.E, 1/math.E)
	newSketch(t, 1, "y = 0 : 1e9*(1 - y)").expectFinals([]Method{Explicit}, 1e-5, 1)
}

// everything has all that the solver handles, and rows of which some fail.
func everything(t *testing.T) (s *sketch, outputs Outputs, rows [][]float64) {
	s = newSketch(t, 12, "p = 1", "q = 1", "a = p : q*a*a - 2*a + when(t%3 < p, 1, 0)", "b = 0 : pow(a, 1.5)*exp(-20*p) - when(b > 0.01, 3, 1)*b", "z = 1 ! z*z*z + z - b", "n = 0 : 0")
	for range 2 {
		e := s.on("a < 0.3", "a = a + q/2", "n = 2*n + "+fmt.Sprint(len(s.Events)))
		e.Delay, e.HasPriority = s.node("p"), true
	}
	outputs = Outputs{Curves: s.allStates(), Times: evenTimes(12, 7), Finals: s.nodes("n"), Peaks: s.nodes("a*z"), Crossings: s.nodes("0.4 - a")}
	random := rand.New(rand.NewPCG(1, 2))
	for range 70 {
		rows = append(rows, []float64{2 * random.Float64(), 2 * random.Float64()})
	}
	return s, outputs, rows
}

func TestTheInterpreterGivesTheSameBits(t *testing.T) {
	s, outputs, rows := everything(t)
	digest := crc32.NewIEEE()
	for _, result := range s.runRows(outputs, Options{}, rows...) {
		fmt.Fprintln(digest, result)
	}
	line := fmt.Sprintln("digest", digest.Sum32())
	if os.Getenv("SIMKERN_BACKEND") == "go" {
		fmt.Print(line)
		return
	}
	again := exec.Command(os.Args[0], "-test.run", t.Name())
	again.Env = append(os.Environ(), "SIMKERN_BACKEND=go")
	if output, err := again.Output(); err != nil || !strings.Contains(string(output), line) {
		t.Errorf("here %sbut the interpreter gives %s%v", line, output, err)
	}
}

func TestAResultDependsOnItsRowAlone(t *testing.T) {
	s, outputs, rows := everything(t)
	for _, method := range []Method{Rodas5P, Pivoting} {
		together, failures := s.runRows(outputs, Options{Method: method}, rows...), 0
		runner := s.compile(outputs, Options{Method: method}).NewRunner()
		for i, row := range slices.Backward(rows) {
			alone := make([]Result, 1)
			if err := runner.Run(t.Context(), row, alone); err != nil {
				t.Fatal(err)
			}
			if alone[0].Failure != nil {
				alone[0], together[i], failures = Result{Failure: alone[0].Failure}, Result{Failure: together[i].Failure}, failures+1
			}
			if !reflect.DeepEqual(alone[0], together[i]) {
				t.Fatalf("row %d gives %+v alone and %+v in a batch", i, alone[0], together[i])
			}
		}
		if failures == 0 || failures > len(rows)/2 {
			t.Errorf("%d runs failed; the test needs some of each kind", failures)
		}
	}
}

// TestLargeSystems has heat spread on a torus, where one wave decays at a known rate.
func TestLargeSystems(t *testing.T) {
	for _, shape := range [][3]int{{1000, 1, 1}, {10, 10, 10}} {
		name := func(i, j, k int) string {
			return fmt.Sprintf("y%d_%d_%d", (i+shape[0])%shape[0], (j+shape[1])%shape[1], (k+shape[2])%shape[2])
		}
		angle := 2 * math.Pi / float64(shape[0])
		var states []string
		var want []float64
		for n := range 1000 {
			i, j, k := n%shape[0], n/shape[0]%shape[1], n/shape[0]/shape[1]
			wave := math.Cos(angle * float64(i))
			states = append(states, fmt.Sprintf("%s = %g : (%s + %s + %s + %s + %s + %s - 6*%[1]s)/%[9]g", name(i, j, k), 2+wave,
				name(i-1, j, k), name(i+1, j, k), name(i, j-1, k), name(i, j+1, k), name(i, j, k-1), name(i, j, k+1), 2-2*math.Cos(angle)))
			want = append(want, 2+wave/math.E)
		}
		s := newSketch(t, 1, states...)
		solver, results := s.compile(Outputs{Finals: s.allStates()}, Options{Method: Rodas5P}), make([]Result, 1)
		if err := solver.NewRunner().Run(t.Context(), nil, results); err != nil || results[0].Failure != nil {
			t.Fatal(err, results[0].Failure)
		}
		expectClose(t, shape, results[0].Finals, want, 1e-5)
		if pivots, heavyFill := solver.first.plan.options.Method == Pivoting, shape[1] > 1; pivots != heavyFill {
			t.Errorf("%v: pivoting is %v", shape, pivots)
		}
	}
}

func TestPivotingLUSolvesRandomSystems(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		n := 1 + random.IntN(40)
		p, strong := &pattern{starts: []int{0}}, random.Perm(n)
		var entries, want []float64
		right, dense := make([]float64, n), mat.NewDense(n, n, nil)
		for range n {
			want = append(want, 1+random.Float64())
		}
		for i := range n {
			for j := range n {
				value := 0.0
				if j == strong[i] {
					value = 10
				} else if random.IntN(n) < 3 {
					value = random.NormFloat64()
				}
				dense.Set(i, j, value)
				if i == j {
					p.diagonal = append(p.diagonal, len(entries))
				}
				if i == j || value != 0 {
					p.columns, entries, right[i] = append(p.columns, j), append(entries, value), right[i]+value*want[j]
				}
			}
			p.starts = append(p.starts, len(entries))
		}
		p.chooseOrder()
		f := newPivotingLU(p)
		f.entries, f.sizes = entries, want
		if !f.factor() {
			t.Fatal("the matrix is not singular")
		}
		if got, want := f.hasNegativeDeterminant(), mat.Det(dense) < 0; got != want {
			t.Errorf("the determinant of size %d is negative: %v, want %v", n, got, want)
		}
		f.solve(right)
		expectClose(t, n, right, want, 1e-9)
	}
}

func TestATermThatCouplesAllStatesStaysSparse(t *testing.T) {
	const n = 300
	g := graph.New()
	s, total := &sketch{t: t, System: System{Graph: g, End: 1, States: make([]State, n)}}, graph.Zero
	for i := range n {
		total = g.Sum(total, g.Var(States, i))
	}
	// All states rush to their mean, which follows m' = -m² from 1.
	mean := g.Scale(1.0/n, total)
	for i := range n {
		rate := g.Sub(g.Scale(1e5, g.Sub(mean, g.Var(States, i))), g.Mul(mean, mean))
		s.States[i] = State{Initial: g.Const(float64(2 * (i % 2))), Rate: rate}
	}
	s.expectFinals([]Method{Rodas5P, Pivoting}, 1e-5, 0.5, 0.5)
	if filled := s.compile(Outputs{}, Options{Method: Rodas5P}).first.plan.pattern.filled; filled > 6*n {
		t.Errorf("the factors have %d entries", filled)
	}
}

func TestBadRequests(t *testing.T) {
	s := newSketch(t, 1, "y = 1 ! y")
	for _, c := range []struct {
		times   []float64
		options Options
	}{
		{[]float64{2}, Options{}}, {[]float64{1, 0}, Options{}}, {[]float64{math.NaN()}, Options{}},
		{nil, Options{RelTol: -1}}, {nil, Options{AbsTol: 2}}, {nil, Options{Method: Explicit}},
	} {
		if _, err := Compile(s.System, Outputs{Times: c.times}, c.options); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

func TestAnAbsurdSpanIsRefused(t *testing.T) {
	if long, absurd := CheckSpan(0, 1e20), CheckSpan(0, 1e300); long != nil || absurd == nil {
		t.Errorf("1e20 gives %v, and 1e300 gives %v", long, absurd)
	}
}
