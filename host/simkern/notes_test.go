package simkern_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

func notes(t *testing.T, want, line string) {
	t.Helper()
	if got := clitest.OK(t, strings.Fields(line)...).Stderr; !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s: the notes are %q, want %q", line, got, want)
	}
}

func TestDoubtfulKernelsGetANote(t *testing.T) {
	inEmptyFolder(t)
	write(t, "s.js", tumour, "dose: 1, clear: 0.3, ", "") // with no value for sim0 to override
	notes(t, "", "sim1 s.js")
	notes(t, "", "sim1 s.js")
	notes(t, "match is 0 for every pair", "sim1 s.js --similarity match")
	write(t, "p.js", "export default (a, b) => (a.outcome === b.outcome ? 1 : 0)")
	notes(t, "p.js is 1 for every pair", "sim1 s.js --similarity p.js")
	write(t, "molar.js", tumour, "uniform(0.5, 2,", "uniform(0.5e-9, 2e-9,")
	notes(t, "drug reaches only", "sim1 molar.js")
	notes(t, "come from another sim0", "sim1 molar.js --out s.run --overwrite")
}

func TestASecondOutcomeAmongTheFeatures(t *testing.T) {
	inEmptyFolder(t)
	write(t, "s.js", tumour, "samples: 24", "features: { months: {} }")
	sheet := "MRN,dose,clearance,months,outcome\n7,1,0.3,,\n"
	for i := range 20 {
		sheet += fmt.Sprintf("%d,%d,0.3,%d,%d\n", 100+7*i, i, 3*i, i/10)
	}
	write(t, "known.csv", sheet)
	notes(t, `"months" is blank in just the rows`, "run s.js --data known.csv")
	if !strings.Contains(clitest.Read(t, "s.run/outcomes.csv"), "\n107,") {
		t.Error("record numbers were not taken as ids")
	}
	write(t, "new.csv", "dose,clearance\n1,0.3\n")
	fails(t, `features: { "months": { ignore: true } }`, "predict s.run --data new.csv")
}

// cohort is a study with no sim0, and a table whose outcome has its own name.
func cohort(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.js", `import { ode } from "simkern";
export default { model: ode({ states: { x: "dose" }, params: { dose: 1, k: 1 }, rates: { x: "-k * x" }, time: 1 }),
  trials: 2, sim1: { set: { k: "(gene == 'mutated' ? 2 : 1) * $1$" } } };`)
	sheet := "id,dose,gene,age,response\n"
	for i := range 20 {
		sheet += fmt.Sprintf("p%d,%d,%s,%d,%d\n", i, i+1, []string{"mutated", "normal"}[i%2], 50+i, i/10)
	}
	write(t, "known.csv", sheet)
}

func TestTheOutcomeNeverReturnsAsAFeature(t *testing.T) {
	cohort(t)
	for _, part := range []string{"1", "2"} {
		simulate(t, "sim1 s.js --data known.csv --shard "+part+"/2 --out part"+part)
	}
	simulate(t, "merge part1 part2 --out s.run")
	clitest.OK(t, "learn", "s.run", "--data", "known.csv", "--outcome", "response")
	for _, line := range []string{"merge part1 part2 --out s.run", "sim1 s.js", "sim1 s.js --data known.csv --trials 3"} {
		if line == "sim1 s.js" {
			write(t, "s.run/samples.csv", clitest.Read(t, "s.run/samples.csv"), ",55,", ",56,")
		}
		if got := simulate(t, line); got.Labelled != 20 || strings.Join(got.Features, " ") != "dose gene age" {
			t.Errorf("%s: %d outcomes, and the features %v", line, got.Labelled, got.Features)
		}
	}
}

func TestANewSpellingInAColumnThatTheModelReads(t *testing.T) {
	cohort(t)
	simulate(t, "run s.js --data known.csv --outcome response")
	write(t, "new.csv", "dose,gene,age\n1,mutatd,50\n")
	notes(t, `did you mean "mutated"`, "predict s.run --data new.csv")
}

func TestAMisspeltColumnToIgnore(t *testing.T) {
	cohort(t)
	write(t, "s.js", clitest.Read(t, "s.js"), "trials: 2", "trials: 2, features: { ages: { ignore: true }, response: { ignore: true } }")
	notes(t, `nothing to ignore: known.csv: unknown column "ages"; did you mean "age"?`, "sim1 s.js --data known.csv --outcome response")
}
