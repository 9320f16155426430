package study_test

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
	if !strings.Contains(read(t, "s.run/outcomes.csv"), "\n107,") {
		t.Error("record numbers were not taken as ids")
	}
	write(t, "new.csv", "dose,clearance\n1,0.3\n")
	fails(t, `features: { "months": { ignore: true } }`, "predict s.run --data new.csv")
}
