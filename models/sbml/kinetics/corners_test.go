package kinetics_test

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/models/sbml/kinetics"
)

const (
	vessel = `<listOfCompartments><compartment id="C" size="2" constant="false"/></listOfCompartments>
		<listOfSpecies><species id="S" compartment="C" initialConcentration="1"/></listOfSpecies>`
	counter = `<listOfParameters><parameter id="x" value="0" constant="false"/><parameter id="k" value="1"/></listOfParameters>`
	growing = counter + `<listOfRules><rateRule variable="x">{k}</rateRule></listOfRules>`
)

func eventOn(trigger string, assignments ...string) string {
	event := `<listOfEvents><event><trigger>{` + trigger + `}</trigger><listOfEventAssignments>`
	for _, assignment := range assignments {
		variable, value, _ := strings.Cut(assignment, "=")
		event += `<eventAssignment variable="` + variable + `">{` + value + `}</eventAssignment>`
	}
	return event + `</listOfEventAssignments></event></listOfEvents>`
}

// holding gives a model the submodel a, which is growing.
func holding(content, attributes string) string {
	return content + `<listOfSubmodels><submodel id="a" modelRef="inner" ` + attributes + `/></listOfSubmodels>`
}

func TestCornersWithAnalyticAnswers(t *testing.T) {
	const held = `<listOfRules><rateRule variable="S">{0}</rateRule></listOfRules>`
	const twin = `<listOfParameters><parameter id="a__x" value="5"/></listOfParameters>`
	for _, c := range []struct {
		model, observed string
		want            float64 // at time 1
	}{
		{vessel + eventOn("(gt time 0.5)", "C=4", "S=3"), "S", 1.5},
		{vessel + held + eventOn("(gt time 0.5)", "C=4", "S=3"), "S", 1.5},
		{vessel + held + eventOn("(gt time 0.5)", "C=4"), "S", 0.5},
		{vessel + counter + `<listOfRules><assignmentRule variable="C">{(plus 2 time)}</assignmentRule>
			<assignmentRule variable="x">{(rateOf S)}</assignmentRule></listOfRules>`, "x", -2.0 / 9},
		{counter + eventOn("(eq time 0.5)", "x=7"), "x", 7},
		{counter + eventOn("time", "x=7"), "x", 7},
		{counter + eventOn("(gt (sin (times 20 time)) 0.5)", "x=(plus x 1)"), "x", 4},
		{growing + eventOn("(lt (abs (minus x 0.5)) 0.01)", "x=10"), "x", 10.51},
		{counter + `<listOfRules><rateRule variable="x">{(floor (times 4 time))}</rateRule></listOfRules>`, "x", 1.5},
		{holding(twin, ""), "a__x", 5},
		{holding(twin, ""), "a__x_", 1},
		{holding(`<listOfParameters><parameter id="ten" value="10"/><parameter id="slow" value="2"/>
			<parameter id="X" value="0" constant="false"><listOfReplacedElements>
			<replacedElement submodelRef="a" idRef="x" conversionFactor="ten"/></listOfReplacedElements></parameter></listOfParameters>`,
			`timeConversionFactor="slow"`), "X", 5},
	} {
		text := document(c.model + `</model><listOfModelDefinitions><modelDefinition id="inner">` + growing + `</modelDefinition></listOfModelDefinitions>`)
		doc, err := sbml.Read(fstest.MapFS{"m.xml": {Data: []byte(strings.Replace(text, "</model></sbml>", "</sbml>", 1))}}, "m.xml")
		if err != nil {
			t.Fatal(err)
		}
		model, err := kinetics.New(doc, 1)
		if err != nil {
			t.Fatal(err)
		}
		got, err := simulate(t, model, models.Request{Curves: true, Observe: []models.Quantity{equations.Named(c.observed)}, TimeCount: 1, Accuracy: precise})
		if err != nil || math.Abs(got[0]-c.want) > 1e-7 {
			t.Errorf("%s: %s is %v, %v; want %g", c.model, c.observed, got, err, c.want)
		}
	}
}
