package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

const decaySBML = `<sbml level="1" version="2"><model>
<listOfCompartments><compartment name="cell" volume="2"/></listOfCompartments>
<listOfSpecies><species name="A" compartment="cell" initialAmount="20"/><species name="B" compartment="cell"/></listOfSpecies>
<listOfParameters><parameter name="k" value="0.5"/></listOfParameters>
<listOfReactions><reaction name="loss">
  <listOfReactants><speciesReference species="A"/></listOfReactants>
  <listOfProducts><speciesReference species="B"/></listOfProducts>
  <kineticLaw formula="cell * k * A"/>
</reaction></listOfReactions></model></sbml>`

func writeDecayModels(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "decay.xml", decaySBML)
	clitest.Write(t, ".", "unset.xml", strings.Replace(decaySBML, `value="0.5"`, "", 1))
	clitest.Write(t, ".", "ruled.xml", strings.Replace(decaySBML, "</listOfParameters>",
		`<parameter name="time"/></listOfParameters><listOfRules><parameterRule name="time" formula="2 * A"/></listOfRules>`, 1))
	clitest.Write(t, ".", "explodes.xml", strings.Replace(decaySBML, "cell * k * A", "0 - A * A", 1))
	clitest.Write(t, ".", "study.js", `import { sbml } from "simkern";
		export default { model: sbml("decay.xml", { time: [0, 2] }), sim1: { times: 3 } };`)
}

func TestSimulatePrintsTheTimeCourse(t *testing.T) {
	writeDecayModels(t)
	left := math.Exp(-1)
	for _, c := range []struct {
		args, header string
		last         []float64
	}{
		{"decay.xml --end 2", "time,A,B", []float64{2, 10 * left, 10 - 10*left}},
		{"decay.xml --end 2 --columns time,loss,A,k --amounts A --concentrations=", "time,loss,A,k", []float64{2, 10 * left, 20 * left, 0.5}},
		{"decay.xml --end 1 --set k=1 --set cell=4 --concentrations A", "time,A", []float64{1, 5 * left}},
		{"unset.xml --set k=0.01 --amounts A", "time,A", []float64{100, 20 * left}},
		{"ruled.xml --end 2 --columns time", "time,time", []float64{2, 20 * left}},
		{"study.js --columns A", "time,A", []float64{2, 10 * left}},
		{"study.js --columns A --end 4 --set A=1", "time,A", []float64{4, left * left}},
	} {
		result := clitest.OK(t, strings.Fields("simulate --steps 4 "+c.args)...)
		rows, err := csv.NewReader(strings.NewReader(result.Stdout)).ReadAll()
		near := func(cell string, want float64) bool {
			got, err := strconv.ParseFloat(cell, 64)
			return err == nil && math.Abs(got-want) < 1e-7
		}
		if err != nil || len(rows) != 6 || strings.Join(rows[0], ",") != c.header || !slices.EqualFunc(rows[5], c.last, near) {
			t.Errorf("%s gave\n%swant %s ending in %v", c.args, result.Stdout, c.header, c.last)
		}
		if !strings.Contains(result.Stderr, "start at 0: B") {
			t.Errorf("%s does not say what it assumed: %s", c.args, result.Stderr)
		}
	}
}

func TestSimulatePrintsJSON(t *testing.T) {
	writeDecayModels(t)
	clitest.Write(t, ".", "ratio.xml", strings.Replace(decaySBML, "</listOfParameters>",
		`<parameter name="ratio"/></listOfParameters><listOfRules><parameterRule name="ratio" formula="A / B"/></listOfRules>`, 1))
	var got struct {
		Times  []float64
		Curves []struct {
			Name   string
			Values []*float64
		}
	}
	printed := clitest.OK(t, strings.Fields("simulate ratio.xml --end 2 --steps 1 --columns ratio --json")...).Stdout
	if err := json.Unmarshal([]byte(printed), &got); err != nil {
		t.Fatal(err)
	}
	ratio := got.Curves[0]
	if !slices.Equal(got.Times, []float64{0, 2}) || ratio.Name != "ratio" || ratio.Values[0] != nil || math.Abs(*ratio.Values[1]-1/(math.E-1)) > 1e-7 {
		t.Error(printed)
	}
}

func TestSimulateWritesFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	printed := clitest.OK(t, "simulate", "flowering", "--columns", "AP1").Stdout
	clitest.OK(t, "simulate", "flowering", "--columns", "AP1", "--out", "course.csv", "--plot", "course.svg")
	stored, _ := os.ReadFile("course.csv")
	picture, _ := os.ReadFile("course.svg")
	if string(stored) != printed || strings.Count(printed, "\n") != 102 || !strings.Contains(string(picture), ">AP1<") {
		t.Errorf("stored %.100s, drew %.100s", stored, picture)
	}
}

func TestSimulateExplainsMistakes(t *testing.T) {
	writeDecayModels(t)
	for _, c := range []struct {
		code       int
		args, want string
	}{
		{1, "absent.xml", "absent.xml: "},
		{1, "radiaton", `did you mean "radiation"`},
		{1, "unset.xml", `unset.xml:4: "k" has no value`},
		{1, "explodes.xml", "at time 0.2"},
		{1, "decay.xml --columns los", `did you mean "loss"`},
		{1, "decay.xml --set cel=1", `did you mean "cell"`},
		{2, "decay.xml --set k", "NAME=NUMBER"},
		{2, "decay.xml --end 0", "above 0"},
		{2, "decay.xml --amounts A --concentrations A", "both"},
		{2, "decay.xml --columns A --amounts B", "not in --columns"},
		{2, "decay.xml --out decay.xml", "would be overwritten"},
		{2, "decay.xml --plot a.doc", ".svg"},
		{2, "radiation --amounts A", "for SBML files"},
	} {
		clitest.Fails(t, c.code, c.want, strings.Fields("simulate "+c.args)...)
	}
}
