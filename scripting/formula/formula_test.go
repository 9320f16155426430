package formula

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

func evaluate(source string) (float64, error) {
	f, err := Parse(source)
	if err != nil {
		return 0, err
	}
	g := graph.New()
	name := func(name string) (graph.Node, error) {
		if value, ok := map[string]float64{"x": 3, "dose": 2, "cost.12": 7, "clamp.p53": -1, "in $": 5, "count": 4}[name]; ok {
			return g.Const(value), nil
		}
		return 0, text.Unknown("name", name, []string{"dose"})
	}
	node, err := f.Lower(study.Scope{Graph: g, Name: name, Feature: name,
		Is: func(name, level string) (graph.Node, error) {
			return g.Const(float64(strings.Count(name+level, "sexmale"))), nil
		},
		Token: func(index int) graph.Node { return g.Const(f.Tokens[index].Law.Arguments[0]) },
	})
	return g.Eval(node), err
}

func TestFormulas(t *testing.T) {
	for source, want := range map[string]float64{
		"1/2 + .5":                             1,
		"-2^2 + 2^3^2":                         508,
		"100000*100000*100000*100000":          1e20,
		"7.5 % 2":                              1.5,
		"(x > 1) * 2":                          2,
		"1 < x <= 2 ? 10 : 20":                 20,
		"not (x == 3) or dose != 2":            0,
		"min(x, dose, 9) + abs(-1)":            3,
		"clamp(x, 0, 1) + sqrt(count)":         3,
		"cost.12 * clamp.p53":                  -7,
		`feature("in $") + input('in $')`:      10,
		`sex == "male"`:                        1,
		`feature("sex") in ["f", "x"]`:         0,
		"x not in [1, 3]":                      0,
		"let y = x + 1; y * y":                 16,
		"x*$gauss(8, 2, name='a')$+$5$":        29,
		"x === 3 && dose !== 3":                1,
		"Math.max(Math.cos(Math.PI), -Math.E)": -1,
		"not x > 5":                            1,
		"not x + 1 > 5 and not dose >= 2":      0,
		"not not x == 3":                       1,
		"(not x) + 2":                          2,
		"not x - 3":                            1,
		"min(not dose in [1], 5) * 4":          4,
		"not x < 1e-3 ? 7 : 8":                 7,
		`not sex == "female"`:                  1,
		"not x not in [3]":                     1,
		"!(x > 5) && !0 && (!x) < 1":           1,
		"cos(pi)":                              -1,
	} {
		if got, err := evaluate(source); err != nil || math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Errorf("%s = %g, %v; want %g", source, got, err, want)
		}
	}
}

func TestAFormulaMayFillItsLength(t *testing.T) {
	if got, err := evaluate("1" + strings.Repeat("+1", 49_999)); err != nil || got != 50_000 {
		t.Errorf("got %v, %.200v", got, err)
	}
}

func TestBadFormulas(t *testing.T) {
	for source, want := range map[string]string{
		"dsoe * 2":       `did you mean "dose"?`,
		"expp(1)":        `did you mean "exp"?`,
		"!x > 5":         "how far the ! reaches",
		"!x * 2":         "how far the ! reaches",
		"x +":            "cannot read the formula",
		"x * $gauss(1":   "no closing $",
		"$1$ $2$":        "$...$",
		"gauss(1, 2)":    "between dollar signs",
		`x + "a"`:        "can only be compared",
		"[1, 2]":         "not arithmetic",
		"$gauss(x, 1)$":  "must be numbers",
		"$gauss(1, -1)$": "sd ≥ 0",
	} {
		if _, err := evaluate(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestTokens(t *testing.T) {
	for body, want := range map[string]string{
		"5":                                    " gauss[5]",
		"1e+3":                                 " gauss[1000]",
		"0.003,name= RP.k ":                    "RP.k gauss[0.003]",
		"gauss(8,2),name=k1":                   "k1 gauss[8 2]",
		"gauss(8,2, name='k1')":                "k1 gauss[8 2]",
		"gauss(8,2, name=k1)":                  "k1 gauss[8 2]",
		"gauss(8,2), name = k(1)":              "k(1) gauss[8 2]",
		"(8,2)":                                " gauss[8 2]",
		" uniform(.9,1.1)":                     " uniform[0.9 1.1]",
		"discrete([1,2,-3]), name=D":           "D discrete[1 2 -3]",
		"binomial(10.0,.5)":                    " binomial[10 0.5]",
		`gauss(1, 2, min=0, name="a, b")`:      "a, b gauss[1 2] from 0",
		"gauss(1, 2), name=k, min=-1e-3":       "k gauss[1 2] from -0.001",
		"1,2":                                  "error",
		"1/3":                                  "error",
		"Uniform(0,10)":                        "error",
		"poisson(0,1),poisson_coefficient":     "error",
		"normal(0,1)":                          "error",
		"uniform(5)":                           "error",
		"x":                                    "error",
		"nan":                                  "error",
		"gauss(1, 2, min=3, max=2)":            "error",
		"gauss(1, 2, name='')":                 "error",
		"binomial(2.5, 0.5, name='not whole')": "error",
	} {
		token, err := ParseToken(body)
		got := fmt.Sprintf("%s %s%v", token.Name, token.Law.Name, token.Law.Arguments)
		if err != nil {
			got = "error"
		} else if token.Law.Min > -math.MaxFloat64 {
			got += fmt.Sprint(" from ", token.Law.Min)
		}
		if got != want {
			t.Errorf("$%s$: got %s (%v), want %s", body, got, err, want)
		}
	}
}

func FuzzFormula(f *testing.F) {
	for _, seed := range []string{"x*$gauss(8, 2, name='a', min=0)$", `let y = cost.12; sex == "m" ? y : min(x, 1)`, "$discrete([1,2]),name=d$"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := evaluate(source); err != nil && err.Error() == "" {
			t.Error("an error with no words")
		}
	})
}
