package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/scripts"
	"github.com/simkern/simkern/solvers/random"
)

const decayStudy = `import { ode } from "simkern";
export default {
  model: ode({ states: { x: 1 }, params: { kill: 0.4, grow: 0.1 }, rates: { x: "(grow - kill) * x" }, time: 2 }),
  samples: 20,
  trials: 2,
  sim0: { set: { kill: "$uniform(0, 1, name='kill')$", grow: "grow * $uniform(1, 2, name='pace')$" }, outcome: (run) => run.end.x },
};`

func writeAt(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	return clitest.Write(t, ".", path, content)
}

func TestAValueThatSim0OverridesIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	if notes := clitest.OK(t, "sim0", writeAt(t, "study.js", decayStudy)).Stderr; !strings.Contains(notes, "sim0 overrides the model's own kill in") {
		t.Errorf("the notes are %q", notes)
	}
	if notes := clitest.OK(t, "sim0", "flowering", "--samples", "5").Stderr; strings.Contains(notes, "overrides") {
		t.Errorf("nobody can change a built-in model, but the notes are %q", notes)
	}
}

func TestATakenFolderNamesItsStudyAndOffersAnother(t *testing.T) {
	t.Chdir(t.TempDir())
	first, second := writeAt(t, "first/study.js", decayStudy), writeAt(t, "noise/study.js", strings.Replace(decayStudy, "time: 2", "time: 3", 1))
	clitest.OK(t, "sim0", first)
	clitest.Fails(t, 1, "study.run is the run folder of "+first, "sim0", second)
	clitest.Fails(t, 1, "--out noise.run", "sim0", second)
	clitest.Fails(t, 1, "--out study-2.run", "sim0", first, "--seed", "2")
}

func TestAMissingCommaOrBracketIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, slip := range [][3]string{
		{"samples: 20,", "samples: 20", `s.js:5: Expected "}" but found "trials"; is a comma missing before "trials"?`},
		{"time: 2", "time: [0 2]", `is a comma missing before "2"?`},
		{"2 }),", "2 ),", "a closing } is missing"},
		{"\n};", "\n", "s.js:7"},
	} {
		clitest.Fails(t, 1, slip[2], "check", writeAt(t, "s.js", strings.Replace(decayStudy, slip[0], slip[1], 1)))
	}
}

func TestTheBuiltInNetworksHaveAttractorsAndAFlow(t *testing.T) {
	t.Chdir(t.TempDir())
	if found := clitest.OK(t, "attractors", "boolean", "--method", "fixed").Stdout; !strings.HasPrefix(found, "9 fixed points") {
		t.Errorf("Cohen et al. report nine stable states, but:\n%s", found)
	}
	if solved := clitest.OK(t, "flow", "network").Stdout; !strings.HasPrefix(solved, "optimal") {
		t.Error(solved)
	}
	writeAt(t, "network", "p min 2 1\nn 1 1\nn 2 -1\na 1 2 0 1 7\n")
	if solved := clitest.OK(t, "flow", "network").Stdout; !strings.Contains(solved, "cost is 7\n") {
		t.Errorf("a file of that name comes first, but:\n%s", solved)
	}
}

func TestPackagesAreImportedAndStayGuests(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, content := range map[string]string{
		"@lab/stats/package.json": `{"exports": {".": [{"node": "./node.js", "import": {"types": "./x.d.ts", "default": "./m.mjs"}}], "./parts/*": "./lib/*.js"}}`,
		"@lab/stats/m.mjs":        `import twice from "twice"; export const six = twice(3);`,
		"@lab/stats/lib/one.js":   `export default 1;`,
		"twice/package.json":      `{"main": "lib"}`,
		"twice/lib/index.js":      `const two = require("../two"); module.exports = (x) => two * x;`,
		"twice/two.json":          `2`,
		"nosy/package.json":       `{}`,
		"nosy/index.js":           `module.exports = require("fs").readFileSync;`,
	} {
		writeAt(t, "node_modules/"+path, content)
	}
	imports := `import { six } from "@lab/stats"; import one from "@lab/stats/parts/one";`
	study := writeAt(t, "deep/study.js", imports+strings.Replace(decayStudy, "samples: 20", "samples: 4 * six + one", 1))
	if summary := clitest.OK(t, "run", study).Stdout; !strings.Contains(summary, "samples   25,") {
		t.Error(summary)
	}
	clitest.Fails(t, 1, "none of Node's own modules", "check", writeAt(t, "a.js", `import read from "nosy"; export default read`))
	clitest.Fails(t, 1, "does not export it", "check", writeAt(t, "b.js", `import x from "@lab/stats/m.mjs"; export default x`))
	if err := os.RemoveAll("node_modules"); err != nil {
		t.Fatal(err)
	}
	clitest.OK(t, "predict", "study.run", "--data", writeAt(t, "new.csv", "kill,pace\n0.5,1.5\n"))
}

func TestAWideTableGivesAShortSummary(t *testing.T) {
	t.Chdir(t.TempDir())
	var table strings.Builder
	table.WriteString("outcome,kill,pace")
	for gene := range 2000 {
		fmt.Fprint(&table, ",gene_", gene)
	}
	for row := range 12 {
		fmt.Fprintf(&table, "\n%d,0.%d,1.%d", row%2, row+1, row%5)
		for gene := range 2000 {
			fmt.Fprint(&table, ",", (row*row+gene)%11)
		}
	}
	summary := clitest.OK(t, "sim1", writeAt(t, "s.js", decayStudy), "--data", writeAt(t, "wide.csv", table.String())).Stdout
	if len(summary) > 700 || !strings.Contains(summary, " more") {
		t.Error(summary)
	}
}

func TestAFileInTheWrongPlaceIsNamedAsWhatItIs(t *testing.T) {
	t.Chdir(t.TempDir())
	writeAt(t, "s.js", decayStudy)
	writeAt(t, "wrong.js", `import { sbml } from "simkern"; export default { model: sbml("m.bnd") }`)
	for _, name := range []string{"n.sif", "m.bnd", "g.zginml", "d.RData", "t.csv"} {
		writeAt(t, name, "a\t1\tb\n")
	}
	for line, want := range map[string]string{
		"run s.js --data n.sif":   "n.sif is a signed graph, but a table is needed here",
		"run s.js --data d.RData": "write.csv",
		"run m.bnd":               "simkern new NAME --from m.bnd",
		"run t.csv":               "--data t.csv",
		"run wrong.js":            "m.bnd is a MaBoSS model",
		"simulate g.zginml":       "g.zginml is a GINsim model",
		"attractors d.RData":      "R's saved data",
		"flow g.zginml":           "simkern attractors g.zginml",
		"new x --from d.RData":    "R's saved data",
	} {
		clitest.Fails(t, 1, want, strings.Fields(line)...)
	}
}

func TestEveryDistributionIsTyped(t *testing.T) {
	types, err := scripts.FS.ReadFile("simkern.d.ts")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range random.Names() {
		if !strings.Contains(string(types), "    "+name+"(") && !strings.Contains(string(types), "    "+name+"<") {
			t.Errorf("simkern.d.ts lacks random.%s", name)
		}
	}
}

func TestBernoulliIsOneWithItsProbability(t *testing.T) {
	t.Chdir(t.TempDir())
	study := `export default { model: (s) => s.rare, samples: 2000, task: "classify", sim0: { set: { rare: "$bernoulli(0.1, name='rare')$" } } }`
	summary := clitest.OK(t, "sim0", writeAt(t, "s.js", study)).Stdout
	var zeros, ones int
	_, classes, _ := strings.Cut(summary, `"outcome": `)
	if _, err := fmt.Sscanf(classes, "0 (%d), 1 (%d)", &zeros, &ones); err != nil || ones < 160 || ones > 240 {
		t.Error(summary)
	}
}
