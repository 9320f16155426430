package maboss

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/solvers/graph"
)

func parse(network, settings string) (*Model, error) {
	return Parse(File{"m.bnd", []byte(network)}, File{"m.cfg", []byte(settings)})
}

func TestExpressions(t *testing.T) {
	for written, want := range map[string]float64{
		"1 | 1 ^ 1": 0, "1 xor 1 AND 0": 1, "2 + 3 * 4": 14, "8 / 4 / 2": 1, "1 - 2 - 3": -4, "1 < 2 == 1": 1, "!0 + 1": 2, "2 & .5": 1,
		"0 ? 1 : 0 ? 2 : 3": 3, "exp(3, 2)": 8, "log(1, 7) + exp(0)": 1, "-1.e+2 /* so */": -100, "True + fALSE": 1, "$j * 2": 6,
	} {
		model, err := parse("node A { rate_up = $k; }", "$j = 3; $k = "+written+"; $j = 9;")
		if err != nil || model.Values[0] != want {
			t.Errorf("%s: got %v, %v, want %g", written, model, err, want)
		}
	}
}

func TestStartStates(t *testing.T) {
	model, err := parse("\ufeff# note\r\nnode A {} node B {} NODE C { d = \"a;}\"; } node D {} node E {}", "// \xe9\rA.istate = 0.3; B.istate = -1; [C, D].istate = 3 [1, 0], (2 - 1) [1, 1];")
	if want := []float64{1, 0.5, 1, 0.25, 0.5}; err != nil || !slices.Equal(model.Start, want) {
		t.Errorf("got %v, %v, want %v", model, err, want)
	}
}

func TestRefusals(t *testing.T) {
	var wide, sum string
	for i := range 17 {
		wide, sum = wide+fmt.Sprintf("node G%d {}", i), sum+fmt.Sprintf("G%d + ", i)
	}
	for _, c := range [][3]string{
		{"", "", "there are no nodes"},
		{"node A {}\nnode A {}", "", "m.bnd:2: the node A is defined twice"},
		{"node Akt { logic = AKT; }", "", `"AKT"`},
		{"node A {\n rate_up = $k; }", "", "m.bnd:2: $k has no value in m.cfg"},
		{"node A { x = @y; y = @x; }", "", "in terms of itself"},
		{"node A { logic = A }", "", `expected ";"`},
		{"node A { logic = A A; }", "", `expected ";"`},
		{"node A {} division { rate = 1; }", "", "a division block describes a population"},
		{"node A {} death { rate = 1; }", "", "a death block describes a population"},
		{"node A {}", "[A].pop_istate = 1 [{[0]: 5}];", "m.cfg:1: pop_istate describes a population"},
		{"node A {}", "A.schedule = {1: 0};", "a schedule of timed changes is not supported"},
		{"node A {}", "A.istate = 1; [A].istate = 1 [0];", "second istate"},
		{"node A {}", "[A].istate = 0 [0];", "add up to 0"},
		{"node A {}", "[A].istate = 1 [0, 1];", "2 values for 1 node"},
		{"node\u00a0A {} node β {}", "", `expected a node's name, not "β"`},
		{"node A {}", strings.Repeat("$k = 1;", 50_001), "limit of 50000"},
		{"node A {}", "maxtime = 4;", "max_time"},
		{"node A {}", "time_tick = 0;", "above 0"},
		{"node A { logic = " + strings.Repeat("(", 2000) + "; }", "", "limit of 1000"},
		{wide + "node A { rate_up = " + sum + "0; }", "", "the rates of A combine 17 conditions"},
	} {
		if _, err := parse(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.60s / %s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestStartStatesMayHaveAMillionValues(t *testing.T) {
	const nodes = 1000
	var network strings.Builder
	var names []string
	for i := range nodes {
		names = append(names, fmt.Sprint("G", i))
		fmt.Fprintf(&network, "node G%d {}", i)
	}
	state := "1 [" + strings.Repeat("1,", nodes-1) + "0]"
	million := "[" + strings.Join(names, ",") + "].istate = " + strings.Repeat(state+",", 999) + state + ";"
	if model, err := parse(network.String(), million); err != nil || model.Start[nodes-1] != 0 {
		t.Errorf("a million values gave %v", err)
	}
	_, err := parse(network.String()+"node A {}", million+"\n[A].istate = 1 [1];")
	if want := "m.cfg:2: the start states have more than the limit of 1000000 values"; err == nil || err.Error() != want {
		t.Errorf("one more gave %v", err)
	}
}

func TestLogicFollowsTheRates(t *testing.T) {
	model, err := parse("node I {} node A { logic = I; rate_up = @logic & !B ? $u : 0; } node B { logic = A; rate_down = $d; }", "$u = 2; $d = 0;")
	if err != nil {
		t.Fatal(err)
	}
	got, err := model.Network()
	if err != nil {
		t.Fatal(err)
	}
	want, _ := boolnet.Parse("want", []byte("targets, factors\nI, I\nA, I & (A | !B)\nB, A | B\n"))
	g := graph.New()
	ours, theirs := got.Express(g, 0), want.Express(g, 0)
	for state := range 8 {
		values := []float64{float64(state & 1), float64(state >> 1 & 1), float64(state >> 2)}
		for gene := range values {
			if g.Eval(ours[gene], values) != g.Eval(theirs[gene], values) {
				t.Errorf("gene %d differs in %v", gene, values)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("node A { logic = !B ^ A; rate_up = @logic ? $u / 2 : log(B + 2, 3); } // c\nNode B { t = \"x\"; }", "$u = 1e3; [A, B].istate = 1 [0, 1], $u [1, 1];")
	f.Add("node A { rate_down = -1; }", "A.istate = TRUE; A.is_internal = 1; /* c */ discrete_time = 1; max_time = 2.;")
	f.Add("node A { rate_up = $b; } node B {}", "$a = 2; $b = $a / 4; $a = $a + $b; [A, B].istate = $a [0, 1], $b [1, 1];")
	f.Fuzz(func(t *testing.T, network, settings string) {
		model, err := parse(network, settings)
		if err != nil {
			return
		}
		for _, chance := range model.Start {
			if !(chance >= 0 && chance <= 1) {
				t.Errorf("a start has the probability %g", chance)
			}
		}
		for i, formula := range model.Formulas {
			g := graph.New()
			if formula != nil {
				got := g.Eval(formula(g, func(variable int) graph.Node { return g.Var(0, variable) }), model.Values)
				if got != model.Values[i] && !math.IsNaN(got) {
					t.Errorf("$%s is %g, but its formula gives %g", model.Variables[i], model.Values[i], got)
				}
			}
		}
		walker := model.Process.NewWalker()
		walker.Start(model.Values, nil, 1)
		_, runErr := walker.Advance(model.End)
		if _, err := model.Network(); err == nil && runErr != nil {
			t.Errorf("all rates are valid, and yet %v", runErr)
		}
	})
}
