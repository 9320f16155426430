package kinetics_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
)

// expectAtEnd checks a quantity of a model at time 1.
func expectAtEnd(t *testing.T, text string, observe func(*sbml.Model, string) models.Quantity, id string, want float64) {
	t.Helper()
	doc, err := sbml.Parse("m.xml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	model, err := kinetics.New(doc, 1)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	got, err := simulate(t, model, models.Request{Curves: true, Observe: []models.Quantity{observe(doc, id)}, TimeCount: 1, Accuracy: precise})
	if err != nil || !(math.Abs(got[0]-want) < 1e-6) {
		t.Errorf("%s\n%s is %v, %v; want %g", text, id, got, err, want)
	}
}

func asDeclared(_ *sbml.Model, id string) models.Quantity { return equations.Named(id) }

func TestEveryOperator(t *testing.T) {
	withQualifier := func(op, tag, qualifier, x string) string {
		return "<math><apply><" + op + "/><" + tag + ">" + mathML(qualifier) + "</" + tag + ">" + mathML(x) + "</apply></math>"
	}
	pieces := func(first, second string) string {
		return "<math><piecewise><piece>" + mathML("5 "+first) + "</piece><piece>" + mathML("6 "+second) +
			"</piece><otherwise>" + mathML("7") + "</otherwise></piecewise></math>"
	}
	// The parameter speed is 2.
	for formula, want := range map[string]float64{
		"{(minus speed)}": -2, "{(minus 7 speed)}": 5, "{(plus 1 speed 4)}": 7, "{(times 3 speed 4)}": 24, "{(divide 7 speed)}": 3.5,
		"{(power 3 speed)}": 9, "{(quotient -7 speed)}": -3, "{(rem 7 speed)}": 1, "{(ceiling (divide 7 speed))}": 4,
		"{(arctan time)}": math.Pi / 4, "{(factorial (plus speed 2))}": 24,
		"{(not speed)}": 0, "{(not 0)}": 1, "{(and speed 0)}": 0, "{(and speed 1)}": 1, "{(or speed 0)}": 1, "{(or 0 0)}": 0,
		"{(xor speed 1)}": 0, "{(xor speed 1 1)}": 1, "{(implies speed 0)}": 0, "{(implies 0 0)}": 1, "{(implies speed 1)}": 1,
		"{(lt 1 speed 3)}": 1, "{(lt 1 speed 2)}": 0, "{(leq 1 speed 2)}": 1, "{(gt 3 speed 1)}": 1, "{(gt 2 speed)}": 0,
		"{(geq 3 speed 2)}": 1, "{(eq speed 2 3)}": 0, "{(eq speed 2)}": 1, "{(neq speed 2)}": 0,
		"{(root (times 8 speed))}": 4, "{(log (times 50 speed))}": 2,
		withQualifier("root", "degree", "3", "(times 4 speed)"):     2,
		withQualifier("root", "degree", "3", "(times -4 speed)"):    -2,
		withQualifier("root", "degree", "4", "(times 8 speed)"):     2,
		withQualifier("log", "logbase", "2", "(times 4 speed)"):     3,
		withQualifier("log", "logbase", "3", "(plus 79 speed)"):     4,
		withQualifier("log", "logbase", "speed", "(plus 30 speed)"): 5,
		pieces("(gt speed 1)", "(gt speed 0)"):                      5,
		pieces("(gt speed 3)", "(gt speed 0)"):                      6,
		pieces("(gt speed 3)", "(gt speed 4)"):                      7,
	} {
		expectAtEnd(t, withRules(`<assignmentRule variable="x">`+formula+`</assignmentRule>`), asDeclared, "x", want)
	}
}

// A + E -> 3 B + E at the rate 3 A, in moles, in a compartment of size 2 that may grow.
const conversion = `
<listOfCompartments><compartment id="C" size="2" constant="false"/></listOfCompartments>
<listOfSpecies>
  <species id="A" compartment="C" initialConcentration="4" hasOnlySubstanceUnits="true"/>
  <species id="B" compartment="C" initialAmount="1" conversionFactor="yield"/>
  <species id="E" compartment="C" initialConcentration="5"/>
  <species id="P" compartment="C" initialAmount="6" boundaryCondition="true"/>
</listOfSpecies>
<listOfParameters><parameter id="yield" value="0.5"/><parameter id="x" constant="false"/></listOfParameters>
<listOfReactions><reaction id="r">
  <listOfReactants><speciesReference species="A"/><speciesReference species="E"/><speciesReference species="P"/></listOfReactants>
  <listOfProducts><speciesReference species="B" stoichiometry="3"/><speciesReference species="E"/></listOfProducts>
  <kineticLaw>{(times 3 A)}</kineticLaw>
</reaction></listOfReactions>
<listOfRules><assignmentRule variable="x">{(rateOf B)}</assignmentRule></listOfRules>`

func TestAmountsAndConcentrations(t *testing.T) {
	a := 8 * math.Exp(-3)
	b := 1 + 1.5*(8-a)
	for growth, size := range map[string]float64{"": 2, `<rateRule variable="C">{3}</rateRule>`: 5} {
		text := document(strings.Replace(conversion, "</listOfRules>", growth+"</listOfRules>", 1))
		for id, amount := range map[string]float64{"A": a, "B": b, "E": 10, "P": 6} {
			expectAtEnd(t, text, kinetics.Amount, id, amount)
			expectAtEnd(t, text, kinetics.Concentration, id, amount/size)
		}
		expectAtEnd(t, text, kinetics.Concentration, "r", 3*a)
		expectAtEnd(t, text, asDeclared, "x", 4.5*a/size-b*(size-2)/(size*size))
	}
}

// Each rule says that x is 3, and is rearranged for it in another way.
func TestRearrangedRules(t *testing.T) {
	for _, rule := range []string{
		"(plus x speed -5)", "(minus (times x speed) 6)", "(minus 3 x)", "(plus (minus x) 3)",
		"(minus (divide x speed) 1.5)", "(minus (divide 6 x) speed)",
	} {
		expectAtEnd(t, withRules(`<algebraicRule>{`+rule+`}</algebraicRule>`), asDeclared, "x", 3)
	}
}

func TestWarningsNameTheFirstFew(t *testing.T) {
	species := ""
	for _, id := range "abcdefg" {
		species += `<species id="` + string(id) + `" compartment="C"/>`
	}
	doc, err := sbml.Parse("m.xml", []byte(document(`<listOfCompartments><compartment id="C"/></listOfCompartments><listOfSpecies>`+species+`</listOfSpecies>`)))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"m.xml: species without an initial value start at 0: a, b, c, d, e, and 2 more", "m.xml: compartments without a size have size 1: C"}
	if got := kinetics.Warnings(doc); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
