package starter_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/scripts"
)

const reaction = `<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4"><model id="m">
<listOfCompartments><compartment id="cell" size="1"/></listOfCompartments>
<listOfSpecies><species id="A" compartment="cell" initialAmount="1"/><species id="B" compartment="cell" initialAmount="0"/></listOfSpecies>
<listOfParameters><parameter id="in" value="0.3"/><parameter id="unused" value="3"/></listOfParameters>
<listOfReactions><reaction id="r" reversible="false">
<listOfReactants><speciesReference species="A"/></listOfReactants><listOfProducts><speciesReference species="B"/></listOfProducts>
<kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML"><apply><times/><ci>in</ci><ci>A</ci></apply></math></kineticLaw>
</reaction></listOfReactions></model></sbml>`

// A' = −in·A² blows up before the time 100 if in·A is two thirds larger.
func TestANewStudyScattersNoMoreThanItsModelBears(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "m.xml", strings.NewReplacer(`value="0.3"`, `value="-0.0062"`, "<ci>A</ci>", "<ci>A</ci><ci>A</ci>").Replace(reaction))
	clitest.OK(t, "new", "s", "--from", "m.xml")
	if printed := clitest.OK(t, "sim1", "s.js").Stdout; strings.Contains(printed, "failed") {
		t.Errorf("the study gives %s", printed)
	}
}

// The rate has the factor 1 + √(edge − 1), which is no number if edge is any less than its own 1.
func TestANewStudyLeavesAloneAnInputAtItsEdge(t *testing.T) {
	t.Chdir(t.TempDir())
	const factor = `<apply><plus/><cn>1</cn><apply><root/><apply><minus/><ci>edge</ci><cn>1</cn></apply></apply></apply>`
	clitest.Write(t, ".", "m.xml", strings.NewReplacer(
		`value="0.3"`, `value="0.01"`, `id="unused" value="3"`, `id="edge" value="1"`, "<ci>A</ci>", "<ci>A</ci>"+factor).Replace(reaction))
	clitest.OK(t, "new", "s", "--from", "m.xml")
	if source, _ := os.ReadFile("s.js"); strings.Contains(string(source), "edge") || !strings.Contains(string(source), "in_factor") {
		t.Errorf("%s", source)
	}
	if printed := clitest.OK(t, "sim1", "s.js").Stdout; strings.Contains(printed, "failed") {
		t.Errorf("the study gives %s", printed)
	}
}

func TestNewStudiesRunAsTheyAre(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "it's.xml", reaction)
	clitest.Write(t, ".", "n.bnet", "a, a\nb, !a\nc, b & !d\nd, d\n")
	unused := strings.Repeat("a 3 1 0 1 9\n", 300) // more arcs than are tried
	clitest.Write(t, ".", "f.min", "p min 3 303\nn 1 1\nn 3 -1\n"+unused+"a 1 2 0 1 1\na 2 3 0 1 1\na 1 3 0 1 2.2\n")
	for i, from := range append(scripts.Names("studies"), "", "it's.xml", "n.bnet", "f.min") {
		name := "my studies/s" + strconv.Itoa(i)
		clitest.OK(t, "new", name, "--from", from)
		var result struct{ Score, Guessing float64 }
		printed := clitest.OK(t, "run", name+".js", "--samples", "60", "--trials", "8", "--json").Stdout
		if err := json.Unmarshal([]byte(printed), &result); err != nil || result.Score <= result.Guessing {
			t.Errorf("from %q: %+v, %v", from, result, err)
		}
		if source, _ := os.ReadFile(name + ".js"); strings.Contains(string(source), "unused") {
			t.Errorf("an input with no effect is a feature:\n%s", source)
		}
	}
	if _, err := os.Stat("my studies/simkern.d.ts"); err != nil {
		t.Error(err)
	}
	clitest.Fails(t, 1, "is already there", "new", "my studies/s0")
	clitest.Fails(t, 1, `did you mean "flowering"?`, "new", "x", "--from", "flowerng")
}

func TestTheOutcomeOfANewStudyIsNoTrace(t *testing.T) {
	t.Chdir(t.TempDir())
	const length = 60
	var species, reactions string
	for i := range length {
		species += fmt.Sprintf(`<species name="s%d" compartment="c" initialAmount="%d"/>`, i, max(0, 1-i))
		reactions += fmt.Sprintf(`<reaction name="r%d"><listOfReactants><speciesReference species="s%[1]d"/></listOfReactants>
<listOfProducts><speciesReference species="s%d"/></listOfProducts><kineticLaw formula="k * s%[1]d"/></reaction>`, i, (i+1)%length)
	}
	clitest.Write(t, ".", "chain.xml", `<sbml level="1" version="2"><model><listOfCompartments><compartment name="c"/></listOfCompartments><listOfSpecies>`+
		species+`</listOfSpecies><listOfParameters><parameter name="k" value="0.05"/></listOfParameters><listOfReactions>`+reactions+`</listOfReactions></model></sbml>`)
	clitest.OK(t, "new", "chain", "--from", "chain.xml")
	source, _ := os.ReadFile("chain.js")
	// At time 100 the levels are Poisson with mean 5, and fall below a millionth at s19.
	if !regexp.MustCompile(`run.end\["s1?\d"\]`).Match(source) {
		t.Errorf("%s", source)
	}
}
