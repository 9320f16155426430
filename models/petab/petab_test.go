package petab_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/petab"
	"github.com/simkern/simkern/scripting/formula"
)

func simulate(t *testing.T, problem *petab.Problem, accuracy models.Accuracy) *petab.Simulation {
	t.Helper()
	model, err := petab.NewModel(problem, formula.LowerText)
	if err != nil {
		t.Fatal(err)
	}
	simulation, err := model.Simulate(t.Context(), accuracy)
	if err != nil {
		t.Fatal(err)
	}
	return simulation
}

// turnover is x' = supply − k·x, from x = 2·k.
var turnover = map[string]string{
	"p.yaml": "format_version: 1\nparameter_file: p.tsv\nproblems:\n- sbml_files: [m.xml]\n  condition_files: [c.tsv]\n" +
		"  observable_files: [o.tsv]\n  measurement_files: [m.tsv]\n",
	"m.xml": `<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2"><model>
<listOfParameters><parameter id="x" constant="false"/><parameter id="k" constant="true"/><parameter id="supply" value="0" constant="true"/></listOfParameters>
<listOfInitialAssignments><initialAssignment symbol="x"><math xmlns="http://www.w3.org/1998/Math/MathML">
<apply><times/><cn>2</cn><ci>k</ci></apply></math></initialAssignment></listOfInitialAssignments>
<listOfRules><rateRule variable="x"><math xmlns="http://www.w3.org/1998/Math/MathML">
<apply><minus/><ci>supply</ci><apply><times/><ci>k</ci><ci>x</ci></apply></apply></math></rateRule></listOfRules></model></sbml>`,
	"p.tsv": "parameterId\tparameterScale\tlowerBound\tupperBound\tnominalValue\testimate\tobjectivePriorType\tobjectivePriorParameters\n" +
		"k\tlog10\t0.01\t10\t0.5\t1\nrich\tlin\t0\t9\t3\t1\tlogLaplace\t1;0.5\ngain\tlin\t\t\t10\t0\n",
	"c.tsv": "conditionId\tsupply\tx\nnone\t\t\nfed\trich\tNaN\nrefilled\t0\t4\n",
	"o.tsv": "observableId\tobservableFormula\tnoiseFormula\tnoiseDistribution\ny\tobservableParameter1_y * x + time * 0 ^ 2\t0.1 * y\tlaplace\nz\tx\t2\tlaplace\n",
	"m.tsv": "observableId\tpreequilibrationConditionId\tsimulationConditionId\ttime\tmeasurement\tobservableParameters\n" +
		"y\t\tnone\t2\t4\tgain\ny\t\tnone\t2\t\t1\nz\t\tfed\tinf\t5\ny\tfed\tnone\t2\t\t1\ny\tfed\trefilled\t2\t\t1\n",
}

func read(changes map[string]string) (*petab.Problem, error) {
	files := fstest.MapFS{}
	for _, layer := range []map[string]string{turnover, changes} {
		for name, content := range layer {
			files[name] = &fstest.MapFile{Data: []byte(content)}
		}
	}
	return petab.Read(files, "p.yaml", "here")
}

func TestClosedForm(t *testing.T) {
	problem, err := read(nil)
	if err != nil {
		t.Fatal(err)
	}
	got, left := simulate(t, problem, tight), math.Exp(-1)
	likelihood := -math.Abs(4-10*left)/left - math.Log(2*left) - 0.5 - math.Log(4)
	want := []float64{10 * left, left, 6, 6 * left, 4 * left, likelihood}
	if have := append(got.Values, got.LogLikelihood); !slices.EqualFunc(have, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }) {
		t.Errorf("got %v, want %v", have, want)
	}
	samples, _ := problem.Samples()
	if want := []string{"none", "none", "fed", "none after fed", "refilled after fed"}; !slices.Equal(samples.Groups, want) {
		t.Errorf("the groups are %q", samples.Groups)
	}
	for i, want := range []string{"10 ^ $uniform(-2, 1)$", "exp($laplace(1, 0.5, max=2.19722457734)$)"} {
		if draw, err := problem.Parameters[i].Draw(); draw != want || err != nil {
			t.Errorf("the draw is %q, %v, want %q", draw, err, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, test := range []struct{ file, from, to, want string }{
		{"p.yaml", "version: 1", "version: 2.0.0", "here/p.yaml: this is PEtab version 2.0.0"},
		{"p.yaml", "p.tsv", "../p.tsv", "must lie in the folder"},
		{"p.yaml", "c.tsv", "d.tsv", "here/d.tsv: file does not exist"},
		{"p.tsv", "parameterScale", "parameterscale", `is "parameterscale" meant for it?`},
		{"p.tsv", "log10\t0.01", "ln\t0.01", `here/p.tsv:2: column "parameterScale"`},
		{"p.tsv", "0.01\t10", "20\t10", `p.tsv:2: column "lowerBound"`},
		{"p.tsv", "1;0.5", "1", `p.tsv:3: column "objectivePriorParameters"`},
		{"c.tsv", "rich", "rick", `c.tsv:3: column "supply": unknown parameter "rick"`},
		{"c.tsv", "\t4", "\t4,5", `c.tsv:4: column "x": "4,5" is not a number; PEtab needs a decimal point`},
		{"m.tsv", "\nz\t\tfed\tinf", "\rz\t\tfed\t\u22121", `m.tsv:4: column "time"`},
		{"c.tsv", "supply", "suply", `c.tsv:2: column "suply": a condition cannot set this`},
		{"o.tsv", "* x", "* w", `o.tsv:2: column "observableFormula": unknown name "w"`},
		{"m.tsv", "fed\tinf", "fad\tinf", `m.tsv:4: column "simulationConditionId"`},
		{"m.tsv", "2\t4", "-2\t4", `m.tsv:2: column "time"`},
		{"m.tsv", "4\tgain", "4\t", `m.tsv:2: column "observableParameters": the observable "y" has 1 placeholder`},
		{"p.tsv", "0.5\t1\n", "-0.5\t1\n", `m.tsv:4: condition fed: at time `},
	} {
		problem, err := read(map[string]string{test.file: strings.Replace(turnover[test.file], test.from, test.to, 1)})
		var model *petab.Model
		if err == nil {
			model, err = petab.NewModel(problem, formula.LowerText)
		}
		if err == nil {
			_, err = model.Simulate(t.Context(), models.Accuracy{})
		}
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %q in %s: got %v, want %q", test.to, test.file, err, test.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	names := slices.Sorted(maps.Keys(turnover))
	for i, name := range names {
		f.Add(uint8(i), turnover[name])
	}
	f.Fuzz(func(t *testing.T, file uint8, content string) {
		problem, err := read(map[string]string{names[int(file)%len(names)]: content})
		if err != nil {
			return
		}
		samples, outcome := problem.Samples()
		if samples.Len() != len(outcome.Values) || len(problem.Cells()) != samples.Len()+1 {
			t.Fatal("the samples and the measurements differ in number")
		}
		if model, err := petab.NewModel(problem, formula.LowerText); err == nil {
			_, _ = model.Simulate(t.Context(), models.Accuracy{RelTol: 1e-2})
		}
	})
}
