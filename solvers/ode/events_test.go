package ode

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestBouncingBall(t *testing.T) {
	s := newSketch(t, 4.5, "height = 1 : speed", "speed = 0 : -2", "bounces = 0 : 0")
	s.on("height < 0", "speed = -speed", "bounces = bounces + 1")
	s.expectFinals(everyMethod, 1e-9, 0.75, -1, 2)
}

func TestOutputsAtTheTimeOfAnEvent(t *testing.T) {
	s := newSketch(t, 0.4, "y = 0 : 0")
	s.on("t >= 0.1*3", "y = y + 1")
	s.on("t > 0.2", "y = y + 10")
	s.on("t == 0.1", "y = y + 100")
	s.on("t >= 0", "y = y + 1000")
	s.on("t >= 0", "y = -1").InitiallyTrue = true
	s.on("t >= 0.4", "y = 7")
	result := s.run(Outputs{Curves: s.nodes("y"), Times: []float64{0, 0.1, 0.2, 0.3, 0.4}, Peaks: s.nodes("y")}, Options{})
	expectClose(t, "curve", result.Curves, []float64{1000, 1100, 1100, 1111, 7}, 0)
	expectClose(t, "peak", result.Peaks, []float64{1111}, 0)
}

func TestDelays(t *testing.T) {
	s := newSketch(t, 10, "early = 0 : 0", "late = 0 : 0", "kept = 0 : 0", "dropped = 0 : 0", "count = 0 : 0", "c = 0 : 1")
	two := s.node("2")
	s.on("c > 1", "early = c").Delay = two
	late := s.on("c > 1", "late = c")
	late.Delay, late.AtTrigger = two, false
	s.on("c > 1 && c < 2", "kept = 1").Delay = two
	dropped := s.on("c > 1 && c < 2", "dropped = 1")
	dropped.Delay, dropped.Persistent = two, false
	several := s.on("sin(10*t) < 0", "count = count + 1")
	several.Delay, several.AtTrigger = two, false
	s.expectFinals(everyMethod, 1e-9, 1, 3, 1, 0, 13)
}

func TestPrioritiesAndCascades(t *testing.T) {
	s := newSketch(t, 2, "order = 0 : 0")
	add := func(trigger, digit, priority string) *Event {
		e := s.on(trigger, "order = 10*order + "+digit)
		e.Priority, e.HasPriority, e.AtTrigger = s.node(priority), true, false
		return e
	}
	add("t >= 1", "4", "1")
	add("t >= 1", "1", "5")
	add("t >= 1", "3", "when(order > 0, 2, 0)")
	add("order == 1", "2", "9")
	add("t >= 1 && order == 0", "9", "4").Persistent = false
	s.expectFinals(everyMethod, 0, 1234)
}

func TestTiesAreFair(t *testing.T) {
	s := newSketch(t, 30, "a = 0 : 0", "b = 0 : 0", "c = 0 : 0", "last = 0 : 0")
	for _, name := range []string{"a", "b", "c"} {
		e := s.on("t - last >= 0.01", "last = t", name+" = "+name+" + 1")
		e.HasPriority, e.Persistent = true, false
	}
	s.expectFinals([]Method{Rodas5P}, 0.1, 1000, 1000, 1000)
}

func TestEventFailures(t *testing.T) {
	endless := newSketch(t, 2, "y = 0 : 0")
	endless.on("t > 1 && y == 0", "y = 1")
	endless.on("y == 1", "y = 0")
	negative := newSketch(t, 2, "y = 0 : 1")
	negative.on("y > 1", "y = 0").Delay = negative.node("-1")
	infinite := newSketch(t, 2, "y = 0 : 1")
	infinite.on("y > 1", "y = 1/0")
	for want, s := range map[Reason]*sketch{EndlessEvents: endless, BadDelay: negative, BadAssignment: infinite} {
		if f := s.runRows(Outputs{}, Options{})[0].Failure; f == nil || !errors.Is(f, want) || math.Abs(f.Time-1) > 1e-9 {
			t.Errorf("got %v, want %q at time 1", f, want)
		}
	}
}

func TestAlgebraicStates(t *testing.T) {
	s := newSketch(t, 3, "y = 4 : -root*root", "root = 0 ! root*root - y", "doses = 0 : 0")
	s.on("root < 1", "y = 9", "doses = doses + 1")
	for _, method := range []Method{Rodas5P, Pivoting} {
		result := s.run(Outputs{Curves: s.nodes("root", "doses"), Times: []float64{0, 1, 3}}, Options{Method: method, RelTol: 1e-8})
		expectClose(t, method, result.Curves, []float64{2, 2 * math.Exp(-0.5), 6 * math.Exp(-1.5), 0, 0, 1}, 1e-6)
	}
}

func TestADoseIntoStatesThatStartNextToZero(t *testing.T) {
	s := newSketch(t, 1.1, "g = 1e-26 : f - g", "f = 1e-26 : e - f", "e = 1e-26 : d - e", "d = 1e-26 : c - d", "c = 1e-26 : b - c", "b = 1e-26 : a - b", "a = 1e-26 : -a")
	s.on("t >= 0.1", "a = 720")
	s.expectFinals(everyMethod, 1e-4, 1/math.E)
}

func TestNoStates(t *testing.T) {
	s := newSketch(t, 2, "p = 3")
	result := s.run(Outputs{Curves: s.nodes("p*t", "1/t"), Times: []float64{0, 1, 2}}, Options{})
	expectClose(t, "curves", result.Curves, []float64{0, 3, 6, math.Inf(1), 1, 0.5}, 0)
}

func TestBouncesThatPileUpFailByName(t *testing.T) {
	for _, kept := range []float64{0.001, 0.1, 0.7, 0.98} {
		for _, trigger := range []string{"height <= 0", "height < 0"} {
			s := newSketch(t, 500, "height = 1 : speed", "speed = 0 : -2")
			s.on(trigger, fmt.Sprint("speed = -speed*", kept))
			for _, options := range []Options{{}, {Precise: true}} {
				f := s.runRows(Outputs{Finals: s.nodes("height")}, options)[0].Failure
				if rest := (1 + kept) / (1 - kept); f == nil || f.Reason != EndlessEvents || math.Abs(f.Time-rest) > 1e-4*rest {
					t.Errorf("%s, keeping %g: got %v, want endless events at %g", trigger, kept, f, rest)
				}
			}
		}
	}
}

func TestAnEqualityHoldsWhereItsSidesMeet(t *testing.T) {
	for trigger, want := range map[string]float64{
		"c == 3":             3,
		"y == 0.25":          math.Log(4),
		"c*c == 2 && y < 1":  math.Sqrt2,
		"sin(t) == 0.5":      math.Pi/6 + 5*math.Pi/6,
		"c == 0":             0,
		"2*floor(c) == 5":    0, // the sides jump past each other
		"floor(c) == 2":      2,
		"c == 3 && y == 0.5": 0,
	} {
		t.Run(trigger, func(t *testing.T) {
			s := newSketch(t, 5, "times = 0 : 0", "c = 0 : 1", "y = 1 : -y")
			s.on(trigger, "times = times + t")
			s.expectFinals(everyMethod, 1e-4, want)
		})
	}
}

// A time that is a parameter is no date, and takes the other way through the solver.
func TestDatesActAsOtherTriggers(t *testing.T) {
	for seed := range uint64(30) {
		var results [2]Result
		for way, zero := range []string{"0", "p"} {
			d := rand.New(rand.NewPCG(seed, 0))
			s := newSketch(t, 2, "p = 0", "order = 1 : 0", "x = 1 : -x")
			for i := range 8 {
				trigger := fmt.Sprintf([]string{"t >= %g + %s", "t > %g + %s", "%g + %s <= 2*t"}[d.IntN(3)], float64(d.IntN(6))/2, zero)
				e := s.on(trigger, fmt.Sprint("order = 3*order + ", i), "x = x + 1")
				e.InitiallyTrue, e.AtTrigger, e.Delay = d.IntN(3) == 0, d.IntN(2) == 0, s.node(fmt.Sprint(float64(d.IntN(3)/2)/2))
			}
			s.on("x > 2.5", "order = order / 7")
			results[way] = s.run(Outputs{Curves: s.nodes("order", "x"), Times: evenTimes(2, 8)}, Options{})
		}
		expectClose(t, fmt.Sprint("seed ", seed), results[0].Curves, results[1].Curves, 1e-9)
	}
}
