package equations_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/equations/equationstest"
	"github.com/simkern/simkern/solvers/graph"
)

// product is the quantity factor × the named values.
func product(name string, factor float64, names ...string) models.Quantity {
	return models.Quantity{Name: name, Lower: func(s models.Scope) (graph.Node, error) {
		result := s.Graph().Const(factor)
		for _, name := range names {
			n, err := equations.Named(name).Lower(s)
			if err != nil {
				return 0, err
			}
			result = s.Graph().Mul(result, n)
		}
		return result, nil
	}}
}

// dosing has a drug that starts at twice the dose, and the amount cleared.
func dosing() equations.Declaration {
	return equations.Declaration{
		Params: []models.Quantity{equations.Number("dose", 3), equations.Number("clear", 0.5)},
		States: []models.Quantity{product("drug", 2, "dose"), equations.Number("cleared", 0)},
		Let:    []models.Quantity{product("loss", 1, "clear", "drug")},
		Rates:  []models.Quantity{product("cleared", 1, "loss"), product("drug", -1, "loss")},
		Start:  1, End: 3,
	}
}

func ExampleDeclare() {
	model, err := equations.Declare(dosing())
	if err != nil {
		panic(err)
	}
	for _, input := range model.Inputs() {
		fmt.Println(input.Name, input.Nominal, input.Formula != nil)
	}
	// Output:
	// dose 3 false
	// clear 0.5 false
	// drug 6 true
	// cleared 0 false
}

func run(t *testing.T, request models.Request, input string, value float64) equationstest.Runs {
	t.Helper()
	model, err := equations.Declare(dosing())
	if err != nil {
		t.Fatal(err)
	}
	return equationstest.Run(t, model, request, []string{input}, [][]float64{{value}})
}

func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-4*math.Abs(b) })
}

func TestAnInitialValueFollowsItsFormulaUnlessItIsSet(t *testing.T) {
	for input, first := range map[string]float64{"dose": 10, "drug": 5} {
		runs := run(t, models.Request{Curves: true, TimeCount: 2}, input, 5)
		if got := runs.Results[0].Curves; !near(got, []float64{first, first / math.E, 0, first - first/math.E}) {
			t.Errorf("setting %s gives %v", input, got)
		}
		if !near(runs.Scales, []float64{6, 6 - 6/math.E}) || !slices.Equal(runs.Times, []float64{1, 3}) {
			t.Errorf("the layout is %+v", runs.Layout)
		}
	}
}

func TestFieldsAndCrossings(t *testing.T) {
	runs := run(t, models.Request{
		Fields: true, Wanted: func(f models.Field) bool { return f.Name == "loss" },
		Crossings: []models.Crossing{{Name: "never", Gap: product("", -1, "drug").Lower}, {Name: "always", Gap: product("", 1, "t").Lower}},
	}, "dose", 1)
	got := []float64{runs.Field(0, "end", "loss"), runs.Field(0, "peak", "loss"), runs.Field(0, "", "never"), runs.Field(0, "", "always")}
	if !near(got, []float64{1 / math.E, 1, 3, 1}) || len(runs.Fields) != 4 || runs.Results[0].Remarks != models.Censored {
		t.Errorf("got %v of %v, with remarks %v", got, runs.Fields, runs.Results[0].Remarks)
	}
}

func TestFailuresNameEntityAndTime(t *testing.T) {
	huge := models.Request{Curves: true, Times: []float64{2}, Observe: []models.Quantity{product("square", 1, "drug", "drug")}}
	for dose, want := range map[float64]models.Failure{1e200: {Entity: "square", Time: 2}, math.Inf(1): {Entity: "drug", Time: 1}} {
		var got models.Failure
		if err := run(t, huge, "dose", dose).Results[0].Failure; !errors.As(err, &got) || got.Entity != want.Entity || got.Time != want.Time {
			t.Errorf("a dose of %g gives %v", dose, err)
		}
	}
}

func TestBadDeclarations(t *testing.T) {
	for want, spoil := range map[string]func(*equations.Declaration){
		"no states":                          func(d *equations.Declaration) { d.States = nil },
		`"cleared" has no rate`:              func(d *equations.Declaration) { d.Rates = d.Rates[1:] },
		`did you mean "drug"`:                func(d *equations.Declaration) { d.Rates[1].Name = "drgu" },
		"both a state and a parameter":       func(d *equations.Declaration) { d.Params[0].Name = "drug" },
		"both time and a term":               func(d *equations.Declaration) { d.Let[0].Name = "t" },
		"depends on itself: drug → drug":     func(d *equations.Declaration) { d.States[0] = product("drug", 1, "loss") },
		"to a later end, not from 1 to 1":    func(d *equations.Declaration) { d.End = 1 },
		"to a later end, not from 1 to +Inf": func(d *equations.Declaration) { d.End = math.Inf(1) },
	} {
		d := dosing()
		spoil(&d)
		if _, err := equations.Declare(d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSpareInputsAreConstantsOutsideExponents(t *testing.T) {
	model, err := equations.Declare(equations.Declaration{
		Params: append(allWritten("k = 2", "half = 1", "hill = 2 * half", "twice = 2 * k"), equations.Number("cap", math.Inf(1))),
		States: allWritten("x = 1"),
		Rates:  allWritten("x = min(cap, twice) * weight - k * x ^ hill"),
		End:    1,
	})
	if err != nil {
		t.Fatal(err)
	}
	var spare []string
	for i, isSpare := range model.Spare() {
		if isSpare {
			spare = append(spare, model.Inputs()[i].Name)
		}
	}
	if !slices.Equal(spare, []string{"k", "x"}) {
		t.Errorf("the spare inputs are %v", spare)
	}
}
