package scripting_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
	"github.com/simkern/simkern/solvers/frame"
)

const imports = `import { ode, sbml, boolnet } from "simkern";` + "\n"

func load(source string) (*scripting.Study, error) {
	return scripting.Load(script.Generated("s", imports+source), nil, scripting.Host{})
}

func mustLoad(t *testing.T, source string) *scripting.Study {
	t.Helper()
	loaded, err := load(source)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// tableOf reads lines of cells, of which the first is the header.
func tableOf(lines ...string) *frame.Table {
	table := &frame.Table{}
	for row := range lines[1:] {
		table.IDs = append(table.IDs, fmt.Sprint("s", row+1))
	}
	for at, name := range strings.Split(lines[0], ",") {
		var cells []string
		for _, line := range lines[1:] {
			cells = append(cells, strings.Split(line, ",")[at])
		}
		table.Columns = append(table.Columns, frame.FromCells(name, cells))
	}
	return table
}

// firstTrial returns each row's response.
func firstTrial(t *testing.T, source string, table *frame.Table) (*study.Simulation, *study.Responses, error) {
	loaded, err := load(source)
	if err != nil {
		return nil, nil, err
	}
	simulation, err := loaded.Compile(loaded.Sim1, table, study.Settings{})
	if err != nil {
		return nil, nil, err
	}
	if err := simulation.CheckNames(); err != nil {
		return nil, nil, err
	}
	runs := simulation.Runs(&study.Memory{})
	if err := simulation.Fill(t.Context(), runs, []int{1}); err != nil {
		return nil, nil, err
	}
	responses, err := runs.Read(1)
	return simulation, responses, err
}

func expect(t *testing.T, what string, got, want []float64) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if len(got) != len(want) || !(math.Abs(got[i]-want[i]) <= 1e-4*math.Abs(want[i])) {
			t.Errorf("%s: got %v, want %v", what, got, want)
			return
		}
	}
}

// level is a study whose outcome is the input x.
const level = `export default { model: ode({ states: { y: "x" }, params: { x: 1, k: 1, clear_rate: 1 }, rates: { y: 0 }, time: 1 }),
	sim1: { outcome: (run) => run.end.y, %s }, %s };`

func TestFunctionsFollowTheRulesOfTables(t *testing.T) {
	table := tableOf("mutated,Sex,genotype,Body Weight (kg)", "1,Male,Bb,70", "0,Female,bb,50")
	for body, want := range map[string][]float64{
		`return s.mutated === "yes" ? 2 : 3`:                                                  {2, 3},
		`return "No" != s.mutated ? 2 : 3`:                                                    {2, 3},
		`return s.mutated + (s.mutated ? 1 : 5) + (s.mutated === "no")`:                       {2, 6},
		`for (const [name, word] of [["mutated", "Y"]]) return 2 + (s[name] == word)`:         {3, 2},
		`return ["yes", "maybe"].includes(s.mutated) ? 2 : 3`:                                 {2, 3},
		`switch (s.mutated) { case "yes": return 2; default: return 9; case "no": return 3 }`: {2, 3},
		`return s.sex === "male" ? 2 : 3`:                                                     {2, 3},
		`return { FEMALE: 3, MALE: 2 }[s.Sex]`:                                                {2, 3},
		`return s.genotype === "bb" ? 2 : s.genotype === "BB" ? 9 : 3`:                        {3, 2},
		`return s.body_weight`:                                                                {70, 50},
	} {
		function := "((s) => { " + body + " })"
		for way, source := range map[string]string{
			"lowered":     fmt.Sprintf(level, "perturb: (s) => ({ x: "+function+"(s) })", ""),
			"interpreted": fmt.Sprintf(level, "perturb: (s) => (JSON.stringify(s.k), { x: "+function+"(s) })", ""),
			"as a model":  "export default { model: " + function + " }",
		} {
			simulation, responses, err := firstTrial(t, source, table)
			if err != nil {
				t.Errorf("%s, %s: %v", body, way, err)
				continue
			}
			expect(t, body+", "+way, responses.Outcomes, want)
			if functions := simulation.Functions(); len(functions) > 0 && functions[0].Lowered != (way == "lowered") {
				t.Errorf("%s, %s: %+v", body, way, functions[0])
			}
		}
	}
}

func TestAnotherRowLeavesTheResponsesOfAPerturbationAsTheyWere(t *testing.T) {
	const source = `const sizes = { a: { k: 0.4 }, b: { k: 0.6 } }, factors = { a: 2, b: 3, none: 1 };
		export default { model: ode({ states: { x: 1 }, params: { k: 0.3, m: 0.7, h: 2, a: 1, b: 1.1, none: 1.2 },
			rates: { x: "a * b * none / m / 3 - k * x^h" }, time: 10 }), sim1: { observe: ["x"], perturb: (s) => (%s) } };`
	rows := []string{"weight,treated,amount,drug", "61.3,1,1.7,a", "83.9,0,2.3,a", "47.1,1,2.9,a"}
	for _, changes := range []string{
		`{ k: (s.weight / 70) ** 3, a: s.treated ? s.amount : 1 }`,
		`{ k: s.treated && s.amount > 2 ? 0.2 : s.weight / 100 }`,
		`{ k: s.treated ? sizes[s.drug].k : 0.5 }`,
		`{ k: s.weight / 100 / factors[s.drug] }`,
		`{ [s.drug]: s.weight / 100 }`,
		`s.drug === "none" ? { h: 3, m: 1 } : { k: s.weight / 100 }`,
	} {
		_, before, err := firstTrial(t, fmt.Sprintf(source, changes), tableOf(rows...))
		if err != nil {
			t.Fatal(changes, err)
		}
		for _, added := range []string{"70,0,,a", "70,0,1,none"} {
			_, after, err := firstTrial(t, fmt.Sprintf(source, changes), tableOf(append(rows, added)...))
			if err != nil || !slices.Equal(after.Curves[:len(before.Curves)], before.Curves) {
				t.Errorf("%s: the row %s changes the others (%v)", changes, added, err)
			}
		}
	}
}

func TestColumnsSetInputs(t *testing.T) {
	for _, test := range []struct{ header, sim1, more, want string }{
		{"x (mg),K", "", "", "[x from x (mg)]"},
		{"Clear Rate,age", `set: { x: "age * clear_rate" }`, "", "[x from Clear Rate and age clear_rate from Clear Rate]"},
		{"x,k_group", "", "", "[x from x]"},
		{"x_mg,k", "", "", `the column "x_mg" does not set the input "x"`},
		{"x_mg,age", `set: { x: "x * $lognormal(0, 1)$" }`, "", `add "x": "feature('x_mg')" to sim1.set`},
		{"x_mg,k", `set: { x: "x_mg / 1000" }`, "", "[x from x_mg k from k]"},
		{"x_mg,k", `set: { x: 5 }`, "", "[k from k]"},
		{"x_mg,k", "", "features: { x_mg: { ignore: true } }", "[k from k]"},
		{"x (mg),x (g)", "", "", `"x" could be column "x (mg)" or "x (g)"`},
		{"X,K", "", "", "no feature reaches the model"},
	} {
		simulation, _, err := firstTrial(t, fmt.Sprintf(level, test.sim1, test.more), tableOf(test.header, "1,2", "3,4"))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(simulation.Bindings())
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestIdentitiesCoverEveryModelFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const main = `model: ode({ states: { y: 1 }, params: { k: 1 }, rates: { y: "-k" }, time: 1 })`
	identities := func(source, rule string) [3]string {
		if err := os.WriteFile("other.bnet", []byte("targets, factors\na, a\n"+rule), 0o600); err != nil {
			t.Fatal(err)
		}
		loaded := mustLoad(t, source)
		return [3]string{loaded.Sim0.OutcomeIdentity, loaded.Sim1.Identity, loaded.Similarity.Identity}
	}
	for source, want := range map[string]string{
		`const n = Object.keys(boolnet("other.bnet").inputs).length;
		export default { ` + main + `, sim0: { outcome: () => n }, sim1: { perturb: () => ({ k: n }) }, similarity: () => n }`: "[true true true]",
		`export default { ` + main + `, sim0: { outcome: () => 1 }, sim1: { model: boolnet("other.bnet") } }`: "[false true false]",
		`const other = boolnet("other.bnet");
		export default { ` + main + `, sim0: { outcome: () => other.inputs.b }, sim1: { model: other } }`: "[true true false]",
	} {
		one, other := identities(source, ""), identities(source, "b, a\n")
		if got := fmt.Sprint([]bool{one[0] != other[0], one[1] != other[1], one[2] != other[2]}); got != want {
			t.Errorf("%s: what changes is %s, want %s", source, got, want)
		}
	}
	_, _, err := firstTrial(t, `export default { model: (s) => boolnet("other.bnet").inputs.a }`, tableOf("x", "1"))
	if err == nil || !strings.Contains(err.Error(), "at the top of the script") {
		t.Errorf("a file that a function is the first to read gave %v", err)
	}
}
