package kinetics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
)

func TestWhatToolsExport(t *testing.T) {
	rate := func(math string) string {
		return counter + `<listOfRules><rateRule variable="x"><math>` + math + `</math></rateRule></listOfRules>`
	}
	marked := func(mark, body string) string {
		definition := strings.Replace(function("f", body), "<math>", "<annotation>"+mark+"</annotation><math>", 1)
		return `<listOfFunctionDefinitions>` + definition + `</listOfFunctionDefinitions>
			<listOfParameters><parameter id="x" constant="false"/><parameter id="y" value="2" constant="false"/></listOfParameters>
			<listOfRules><rateRule variable="y">{y}</rateRule><assignmentRule variable="x">{(:f y)}</assignmentRule></listOfRules>`
	}
	making := func(reference, more string) string {
		return `<listOfCompartments><compartment id="c" size="1"/></listOfCompartments>
			<listOfSpecies><species id="x" compartment="c" initialAmount="0"/></listOfSpecies><listOfReactions><reaction id="make">
			<listOfProducts><speciesReference species="x" ` + reference + `/></listOfProducts><kineticLaw>{3}</kineticLaw></reaction></listOfReactions>` + more
	}
	for _, c := range []struct {
		model string
		want  float64 // x at time 1
		note  string
	}{
		{rate("<ci>time</ci>"), 0.5, `"time" is not defined, and is read as the time`},
		{rate(mathML("(times Time t)")), 1.0 / 3, `"t" is not defined`},
		{strings.Replace(rate("<ci>t</ci>"), `id="k" value="1"`, `id="t" value="7"`, 1), 7, ""},
		{rate("<ci>pi</ci>"), math.Pi, ""},
		{rate(mathML("(:max k (:pow 2 3))")), 8, ""},
		{rate("<apply><apply><plus/><apply><ci>k</ci></apply><apply><cn>2</cn></apply></apply></apply>"), 3, ""},
		{marked(`<symbols definition="http://en.wikipedia.org/wiki/Derivative"/>`, "0"), 2 * math.E, ""},
		{marked(`<distribution definition="http://en.wikipedia.org/wiki/Exponential_distribution"/>`, "4"), 4, "stands for a random draw"},
		{making("", ""), 3, "a stoichiometry that is not given is 1: x in make"},
		{making(`id="n"`, `<listOfInitialAssignments><initialAssignment symbol="n">{2}</initialAssignment></listOfInitialAssignments>`), 6, ""},
	} {
		doc, err := sbml.Parse("m.xml", []byte(document(c.model)))
		if err != nil {
			t.Fatal(err)
		}
		model, err := kinetics.New(doc, 1)
		if err != nil {
			t.Fatal(err)
		}
		got, err := simulate(t, model, models.Request{Curves: true, Observe: []models.Quantity{equations.Named("x")}, TimeCount: 1, Accuracy: precise})
		if err != nil || !(math.Abs(got[0]-c.want) < 1e-7) {
			t.Errorf("%s: x is %v, %v; want %g", c.model, got, err, c.want)
		}
		if notes := strings.Join(kinetics.Warnings(doc), "\n"); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: the notes are %q, want %q", c.model, notes, c.note)
		}
	}
}
