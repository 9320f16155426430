package kinetics_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/equations/equationstest"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
)

// precise is the accuracy of a single time course.
var precise = models.Accuracy{Precise: true}

// mathML writes "(plus a 1)" as MathML. "(:f x)" calls a function.
func mathML(prefix string) string {
	var out strings.Builder
	words := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(prefix))
	for i, word := range words {
		isHead := i > 0 && words[i-1] == "("
		switch {
		case word == "(":
			out.WriteString("<apply>")
		case word == ")":
			out.WriteString("</apply>")
		case word == "time" || word == "delay" || word == "rateOf":
			out.WriteString(`<csymbol definitionURL="http://www.sbml.org/sbml/symbols/` + word + `"/>`)
		case isHead && word[0] != ':':
			out.WriteString("<" + word + "/>")
		case word[0] <= '9':
			out.WriteString("<cn>" + word + "</cn>")
		default:
			out.WriteString("<ci>" + strings.TrimPrefix(word, ":") + "</ci>")
		}
	}
	return out.String()
}

// document writes a model in which each {...} is a formula.
func document(content string) string {
	pieces := strings.Split(strings.ReplaceAll(content, "}", "{"), "{")
	for i := 1; i < len(pieces); i += 2 {
		pieces[i] = "<math>" + mathML(pieces[i]) + "</math>"
	}
	return `<sbml level="3" version="2"><model>` + strings.Join(pieces, "") + "</model></sbml>"
}

func build(text string) (*equations.Model, error) {
	doc, err := sbml.Parse("m.xml", []byte(text))
	if err != nil {
		return nil, err
	}
	return kinetics.New(doc, 1)
}

var dosing = document(`
<listOfCompartments><compartment id="body" size="2"/></listOfCompartments>
<listOfSpecies><species id="drug" compartment="body"/><species id="salt" compartment="body" initialAmount="6"/></listOfSpecies>
<listOfParameters>
  <parameter id="dose" value="8"/><parameter id="half" value="0.5"/><parameter id="k" constant="false"/>
  <parameter id="order" value="1"/><parameter id="stop" value="5"/><parameter id="clear_boost" value="7"/>
</listOfParameters>
<listOfInitialAssignments><initialAssignment symbol="drug">{(divide dose body)}</initialAssignment></listOfInitialAssignments>
<listOfRules><assignmentRule variable="k">{(divide (ln 2) half)}</assignmentRule></listOfRules>
<listOfReactions><reaction id="clear">
  <listOfReactants><speciesReference species="drug"/></listOfReactants>
  <kineticLaw>{(times body boost k (power drug order) (lt time stop))}
    <listOfLocalParameters><localParameter id="boost" value="1"/></listOfLocalParameters></kineticLaw>
</reaction></listOfReactions>`)

func TestSettingAnInputReachesWhatFollowsFromIt(t *testing.T) {
	model, err := build(dosing)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		input string
		value float64
		want  []float64 // drug and salt, at the start and the end
	}{
		{"dose", 16, []float64{8, 2, 3, 3}},
		{"body", 4, []float64{2, 0.5, 1.5, 1.5}},
		{"half", 1, []float64{4, 2, 3, 3}},
		{"k", 0, []float64{4, 4, 3, 3}},
		{"drug", 1, []float64{1, 0.25, 3, 3}},
		{"salt", 1, []float64{4, 1, 1, 1}},
		{"clear_boost_", 2, []float64{4, 0.25, 3, 3}},
		{"stop", 0.5, []float64{4, 2, 3, 3}},
	} {
		varied := equationstest.Indexes(t, model, []string{c.input})
		got, err := simulate(t, model, models.Request{Varied: varied, Curves: true, TimeCount: 2, Accuracy: precise}, c.value)
		if err != nil || !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }) {
			t.Errorf("%s = %g: got %v, %v; want %v", c.input, c.value, got, err, c.want)
		}
	}
}

func ExampleNew() {
	doc, err := sbml.Parse("dosing.xml", []byte(dosing))
	if err != nil {
		panic(err)
	}
	model, err := kinetics.New(doc, 24)
	if err != nil {
		panic(err)
	}
	for _, input := range model.Inputs() {
		if input.RateConstant {
			fmt.Println(input.Name, "is a rate constant:", input.Nominal)
		} else if input.Formula != nil {
			fmt.Printf("%s follows from others: %.3g\n", input.Name, input.Nominal)
		}
	}
	// Output:
	// half is a rate constant: 0.5
	// k follows from others: 1.39
	// drug follows from others: 4
	// salt follows from others: 3
	// clear_boost_ is a rate constant: 1
}

func withRules(rules string) string {
	return document(`<listOfParameters><parameter id="x" value="1" constant="false"/><parameter id="y" value="1" constant="false"/>
		<parameter id="speed" value="2"/><parameter id="unset"/></listOfParameters>
		<listOfRules>` + rules + `</listOfRules>`)
}

func TestAlgebraicRules(t *testing.T) {
	const growth = `<rateRule variable="y">{7}</rateRule>`
	for rules, want := range map[string]float64{
		growth + `<algebraicRule>{(minus 3 (divide y (plus x 1)))}</algebraicRule>`:                            8.0/3 - 1,
		growth + `<algebraicRule>{(minus (times x x x) y)}</algebraicRule>`:                                    2,
		`<algebraicRule>{(minus (plus x y) time)}</algebraicRule><algebraicRule>{(minus x y)}</algebraicRule>`: 0.5,
	} {
		model, err := build(withRules(rules))
		if err != nil {
			t.Fatal(err)
		}
		got, err := simulate(t, model, models.Request{Curves: true, Observe: []models.Quantity{equations.Named("x")}, TimeCount: 1, Accuracy: precise})
		if err != nil || math.Abs(got[0]-want) > 1e-7 {
			t.Errorf("%s: got %v, %v; want %g", rules, got, err, want)
		}
	}
}

func function(id, body string) string {
	return `<functionDefinition id="` + id + `"><math><lambda><bvar><ci>u</ci></bvar>` + mathML(body) + `</lambda></math></functionDefinition>`
}

func callingF(functions string) string {
	return strings.Replace(withRules(`<rateRule variable="x">{(:f0 x)}</rateRule>`), "<model>",
		"<model><listOfFunctionDefinitions>"+functions+"</listOfFunctionDefinitions>", 1)
}

var badModels = [][2]string{
	{withRules(`<rateRule variable="x">{sped}</rateRule>`), `m.xml:3: unknown symbol "sped"; did you mean "speed"?`},
	{withRules(`<rateRule variable="z">{1}</rateRule>`), `unknown variable "z"`},
	{withRules(`<rateRule variable="x">{unset}</rateRule>`), `m.xml:2: "unset" has no value`},
	{withRules(`<rateRule variable="x">{(divide 1)}</rateRule>`), "divide cannot take 1 arguments"},
	{withRules(`<rateRule variable="x">{(int x)}</rateRule>`), `unknown function "int"`},
	{withRules(`<rateRule variable="x">{(delay x 1)}</rateRule>`), "the delay function is not supported"},
	{withRules(`<rateRule variable="x">{(rateOf x)}</rateRule>`), "circular rules or assignments: x needs x"},
	{withRules(`<rateRule variable="x">{1}</rateRule><rateRule variable="x">{2}</rateRule>`), "more than one rule"},
	{withRules(`<assignmentRule variable="x">{y}</assignmentRule><assignmentRule variable="y">{x}</assignmentRule>`), "x needs y needs x"},
	{withRules(`<rateRule variable="x">{y}</rateRule><algebraicRule>{(minus x time)}</algebraicRule>`), "index above 1"},
	{strings.Replace(dosing, "<ci>dose</ci>", "<ci>drug</ci>", 1), "circular initial assignments"},
	{strings.Replace(dosing, `id="clear"`, `id="clear" fast="true"`, 1), "fast reactions are not supported"},
	{strings.Replace(dosing, `id="stop"`, `id="dose"`, 1), `"dose" is already used on line 5`},
	{strings.Replace(dosing, `species="drug"`, `species="dose"`, 1), `"dose" is not a species`},
	{strings.Replace(dosing, `<sbml`, `<sbml xmlns:a="http://www.sbml.org/sbml/level3/version1/arrays/version1" a:required="true"`, 1), "package arrays"},
	{document(`<listOfReactions><reaction id="a"/><reaction id="b"/></listOfReactions>`), "no reaction has a kinetic law"},
	{document(`<listOfReactions><reaction id="a"><kineticLaw>{FLUX_VALUE}</kineticLaw></reaction></listOfReactions>`), "a flux-balance model"},
	{document(`<listOfReactions><reaction id="a"/><reaction id="b"><kineticLaw>{0}<listOfParameters><parameter id="UPPER_BOUND" value="9"/>
		</listOfParameters></kineticLaw></reaction></listOfReactions>`), "hold only the bounds"},
	{withRules(`<rateRule variable="x">{(:log x)}</rateRule>`), `unknown function "log"`},
	{withRules(`<rateRule variable="x">{T}</rateRule>`), `unknown symbol "T"`},
	{callingF(function("f0", "(:f1 u)") + function("f1", "(:f0 u)")), "circular functions"},
	{callingF(function("f0", "(:f0 u u)")), "takes 1 arguments, not 2"},
}

func TestBadModelsAreExplained(t *testing.T) {
	doubling := function("f40", "(sin u)")
	for i := range 40 {
		doubling += function(fmt.Sprint("f", i), fmt.Sprintf("(:f%d (:f%[1]d u))", i+1))
	}
	for _, bad := range append(badModels, [2]string{callingF(doubling), "passes the limit"}) {
		if _, err := build(bad[0]); err == nil || !strings.Contains(err.Error(), bad[1]) {
			t.Errorf("got %v, want %q", err, bad[1])
		}
	}
}

func FuzzNew(f *testing.F) {
	for _, bad := range badModels {
		f.Add(bad[0])
	}
	f.Add(dosing)
	f.Fuzz(func(t *testing.T, text string) {
		if model, err := build(text); (model == nil) == (err == nil) {
			t.Fatal(model, err)
		}
	})
}
