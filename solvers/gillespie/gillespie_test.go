package gillespie

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/reftest"
	"github.com/simkern/simkern/solvers/schedule"
)

// network is a system under construction. Its one parameter is 1, and all its states are recorded.
type network struct {
	*graph.Graph
	system    ode.System
	reactions []Reaction
	outputs   ode.Outputs
	plan      *schedule.Schedule
	x         []graph.Node
}

func newNetwork(end float64, counts ...float64) *network {
	g := graph.New()
	n := &network{Graph: g, system: ode.System{Graph: g, End: end, Nominal: []float64{1}}}
	for i, count := range counts {
		n.system.States = append(n.system.States, ode.State{Name: fmt.Sprint("x", i), Initial: g.Const(count)})
		n.x = append(n.x, g.Var(ode.States, i))
	}
	n.outputs = ode.Outputs{Curves: n.x, Times: []float64{end}}
	return n
}

func (n *network) time() graph.Node { return n.Var(ode.Clock, 0) }

// react adds a reaction, with a change for each state.
func (n *network) react(rate graph.Node, changes ...float64) {
	r := Reaction{Name: fmt.Sprint("r", len(n.reactions)), Rate: n.Mul(rate, n.Var(ode.Parameters, 0))}
	for state, by := range changes {
		r.Changes = append(r.Changes, Change{state, n.Const(by)})
	}
	n.reactions = append(n.reactions, r)
}

func (n *network) event(trigger graph.Node, state int, value graph.Node) *ode.Event {
	n.system.Events = append(n.system.Events, ode.Event{Name: "e", Trigger: trigger, Persistent: true, Assignments: []ode.Assignment{{State: state, Value: value}}})
	return &n.system.Events[len(n.system.Events)-1]
}

func (n *network) run(t testing.TB, onLanes bool, first, count int) []Result {
	t.Helper()
	solver, err := compile(n.system, n.reactions, n.outputs, onLanes)
	if err != nil {
		t.Fatal(err)
	}
	solver.mostReactions = 100_000
	runs, results := make([]Run, count), make([]Result, count)
	for i := range runs {
		runs[i] = Run{Parameters: n.system.Nominal, Key: random.Key(7).Index(first + i), Schedule: n.plan}
	}
	if err := solver.NewRunner().Run(context.Background(), runs, results); err != nil {
		t.Fatal(err)
	}
	return results
}

// expect checks a value's mean and variance on both engines.
func (n *network) expect(t *testing.T, mean, variance float64, value func(Result) float64) {
	t.Helper()
	const runs = 4000
	for _, onLanes := range []bool{true, false} {
		sum, squares := 0.0, 0.0
		for _, result := range n.run(t, onLanes, 0, runs) {
			if result.Failure != nil {
				t.Fatal(result.Failure)
			}
			gap := value(result) - mean
			sum, squares = sum+gap, squares+gap*gap
		}
		if !(math.Abs(sum) <= 4*math.Sqrt(variance*runs) && math.Abs(squares/runs-variance) <= 0.15*variance) {
			t.Errorf("on lanes %v: mean %g and variance %g, want %g and %g", onLanes, mean+sum/runs, squares/runs, mean, variance)
		}
	}
}

func curve(i int) func(Result) float64 { return func(r Result) float64 { return r.Curves[i] } }

func chain() *network {
	n := newNetwork(1, 100, 0, 0)
	n.react(n.x[0], -1, 1)
	n.react(graph.Zero, 50)
	n.react(n.Scale(2, n.x[1]), 0, -1, 1)
	return n
}

// Each molecule goes its own way, so each count is binomial.
func TestAChain(t *testing.T) {
	first, second := math.Exp(-1), math.Exp(-1)-math.Exp(-2)
	for state, chance := range []float64{first, second, 1 - first - second} {
		chain().expect(t, 100*chance, 100*chance*(1-chance), curve(state))
	}
}

func TestRatesThatSwitchInTime(t *testing.T) {
	n := newNetwork(10, 0)
	on := n.And(n.Gt(n.Sub(n.time(), graph.One), graph.One), n.Gt(n.Sub(n.Const(15), n.Scale(3, n.time())), graph.Zero))
	n.react(n.Scale(4, on), 2)
	n.expect(t, 2*12, 4*12, curve(0))
}

func TestCrossingsAndPeaks(t *testing.T) {
	n := newNetwork(100, 0)
	n.react(n.Scale(2, n.Lt(n.time(), n.Const(50))), 1)
	n.event(n.Ge(n.x[0], n.Const(8)), 0, graph.Zero)
	n.outputs.Crossings, n.outputs.Peaks = []graph.Node{n.Sub(n.x[0], n.Const(5.5))}, n.x
	n.expect(t, 6/2.0, 6/4.0, func(r Result) float64 { return r.Crossings[0] }) // the sixth arrival
	n.expect(t, 8, 0, func(r Result) float64 { return r.Peaks[0] })
}

func TestADelayedEventStopsAReaction(t *testing.T) {
	n := newNetwork(100, 0, 3)
	n.react(n.x[1], 1)
	n.event(n.Ge(n.x[0], n.Const(5)), 1, graph.Zero).Delay = n.Const(2)
	n.expect(t, 5+6, 6, curve(0))
}

func TestEventsKeepTheirOrder(t *testing.T) {
	n := newNetwork(2, 1, 0)
	late := n.Ge(n.time(), n.Const(2))
	n.event(late, 0, n.Add(n.x[0], graph.One))
	for priority, factor := range []float64{3, 5} {
		e := n.event(late, 0, n.Add(n.Scale(factor, n.x[0]), graph.One))
		e.HasPriority, e.Priority = true, n.Const(float64(priority))
	}
	dropped := n.event(n.Lt(n.time(), graph.One), 1, graph.One)
	dropped.Delay, dropped.Persistent = n.Const(1.5), false
	n.expect(t, 3*(5+1)+1+1, 0, curve(0))
	n.expect(t, 0, 0, curve(1))
}

// A time that is a parameter is no date, and takes the other way.
func TestDatesActAsOtherTriggers(t *testing.T) {
	for seed := range 40 {
		var results [2][]float64
		for way := range results {
			n, dice := newNetwork(3, 20, 1), random.Key(seed).Stream()
			roll := func(sides float64) float64 { return math.Floor(sides * dice.Uniform()) }
			n.react(n.x[0], -1)
			one := []graph.Node{graph.One, n.Var(ode.Parameters, 0)}[way]
			for i := range 8 {
				op := []graph.Op{graph.OpLt, graph.OpLe}[int(roll(2))]
				e := n.event(n.Apply(op, n.Scale(roll(4), one), n.time()), 1, n.Add(n.Scale(3, n.x[1]), n.Const(float64(i))))
				e.InitiallyTrue = roll(3) == 0
			}
			n.outputs = ode.Outputs{Curves: n.x[1:], Times: []float64{0, 1, 1.5, 2, 3}}
			results[way] = n.run(t, true, 0, 1)[0].Curves
		}
		if !slices.Equal(results[0], results[1]) {
			t.Errorf("seed %d: dates gave %v, and other triggers %v", seed, results[0], results[1])
		}
	}
}

func TestDosesAndSchedules(t *testing.T) {
	n := newNetwork(4, 0)
	n.react(n.Mul(n.Var(ode.Parameters, 1), n.x[0]), -1)
	n.outputs = ode.Outputs{}
	n.system.Scheduling = &ode.Scheduling{
		Changing: []ode.Changing{{Name: "k"}}, Readings: n.x,
		Dosed:    []ode.Dosed{{Volume: graph.One, Bioavailability: n.Const(0.5)}},
		Regimens: []ode.Regimen{{Amount: n.Const(10), Every: graph.One, Count: n.Const(2)}},
	}
	n.plan = &schedule.Schedule{
		End: 4, Series: []schedule.Series{{Times: []float64{0, 3, 4}, Values: []float64{0, 1, 1}}},
		Entries: []schedule.Entry{
			{Kind: schedule.Give, Time: 1, Dose: &schedule.Dose{Amount: 160, Duration: 2}},
			{Time: 1}, {Time: 2}, {Time: 4}, {Kind: schedule.Reset, Time: 0.5}, {Time: 1},
		},
	}
	left := math.Exp(-1)
	for k, want := range [][2]float64{{20}, {60}, {100 * left, 100 * left * (1 - left)}, {10}} {
		n.expect(t, want[0], want[1], func(r Result) float64 { return r.Readings[k] })
	}
}

func TestARunDependsOnItsKeyAlone(t *testing.T) {
	pins := map[string][]float64{}
	for _, onLanes := range []bool{true, false} {
		all := chain().run(t, onLanes, 0, 100)
		if some := chain().run(t, onLanes, 70, 3); !reflect.DeepEqual(some, all[70:73]) {
			t.Errorf("alone the runs are %v, and among others %v", some, all[70:73])
		}
		watched := chain()
		watched.outputs.Times = []float64{0, 0.1, 0.5, 0.5, 1}
		watched.outputs.Crossings = []graph.Node{watched.Sub(watched.x[2], watched.Const(9))}
		for i, result := range watched.run(t, onLanes, 0, 100) {
			if got := []float64{result.Curves[4], result.Curves[9], result.Curves[14]}; !slices.Equal(got, all[i].Curves) {
				t.Fatalf("watching run %d changed it from %v to %v", i, all[i].Curves, got)
			}
			name := fmt.Sprint("lanes-", onLanes)
			if i < 4 {
				// The last bits of a time show any difference between processors.
				pins[name] = append(pins[name], result.Curves[9], float64(math.Float64bits(result.Crossings[0])&0xfffff))
			}
		}
	}
	reftest.Pin(t, "chain", 0, pins)
}

func TestFailuresAreNamed(t *testing.T) {
	for want, write := range map[string]func(*network){
		`x0: the count would fall below zero; the rate of "r1"`: func(n *network) { n.react(graph.Zero, -1); n.react(n.Const(99), -2) },
		"r0: the rate is negative (-0.5)":                       func(n *network) { n.react(n.Scale(0.5, n.Sub(n.Const(6), n.x[0])), 2) },
		"r0: the rate is NaN":                                   func(n *network) { n.react(n.Sqrt(n.Sub(n.Const(6), n.x[0])), 2) },
		"r0: the rate is +Inf":                                  func(n *network) { n.react(n.Div(graph.One, n.x[0]), -1) },
		"r1: the run has more reaction events than the limit":   func(n *network) { n.react(graph.One, 1); n.react(n.x[0], 1) },
		"x0: e would put the count below zero":                  func(n *network) { n.react(graph.One, 1); n.event(graph.One, 0, n.Const(-1)) },
	} {
		for _, onLanes := range []bool{true, false} {
			n := newNetwork(1000, 5)
			write(n)
			failure := n.run(t, onLanes, 0, 1)[0].Failure
			if failure == nil || !strings.HasPrefix(failure.Entity+": "+failure.Cause, want) {
				t.Errorf("on lanes %v: got %v, want %s", onLanes, failure, want)
			}
		}
	}
}

func TestTheExponentialDraw(t *testing.T) {
	g, stream := graph.New(), random.Key(1).Stream()
	formula := exponential(g, g.Var(0, 0))
	points := []float64{0x1p-53, 0.5, math.Sqrt2 / 2, almostOne}
	for range 1000 {
		points = append(points, math.Pow(stream.Uniform(), 3))
	}
	for _, u := range points {
		if got, want := g.Eval(formula, []float64{u}), -math.Log(u); !(math.Abs(got-want) <= 1e-13*want) {
			t.Errorf("at %g it is %g, want %g", u, got, want)
		}
	}
}

func BenchmarkEpidemic(b *testing.B) {
	n := newNetwork(250, 9990, 10, 0)
	n.react(n.Mul(n.Scale(2e-5, n.x[0]), n.x[1]), -1, 1)
	n.react(n.Scale(0.05, n.x[1]), 0, -1, 1)
	for b.Loop() {
		n.run(b, true, 0, 256)
	}
}
