package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

const sweptStudy = `import { ode } from "simkern";
export default ({ noise = 0.1 }) => ({
  model: ode({ states: { x: 1 }, params: { k: 1, gain: 1 }, rates: { x: "-gain * k * x" }, time: [0, 4] }),
  samples: 12, trials: 4, task: "regress",
  sim0: { set: { k: "$uniform(0, 1, name='k')$" }, outcome: (run) => run.end.x },
  sim1: { set: { k: "k * $lognormal(0, " + noise + ")$" }, observe: ["x"] },
  similarity: "trajectory",
});`

func TestASweepScoresAsRunDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "study.js", sweptStudy)
	for vary, options := range map[string]string{
		"noise=2":           "--option noise=2",
		"gain=-0.1":         "--set gain=-0.1",
		"spread=3":          "--spread 3",
		"similarity=cosine": "--similarity cosine",
		"samples=3,14":      "--samples 14",
		"trials=6":          "--trials 6",
	} {
		clitest.OK(t, "sweep", "study.js", "--vary", vary, "--seeds", "2", "--seed", "4")
		var ran struct{ Score, KernelAlone, WithoutKernel float64 }
		printed := clitest.OK(t, strings.Fields("run study.js --json --overwrite --seed 5 "+options)...).Stdout
		if err := json.Unmarshal([]byte(printed), &ran); err != nil {
			t.Fatal(err)
		}
		last := vary[strings.LastIndexAny(vary, "=,")+1:]
		want := fmt.Sprintf("%s,5,%v,%v,%v", last, ran.Score, ran.KernelAlone, ran.WithoutKernel)
		lines := strings.Fields(clitest.Read(t, "study.sweep/sweep.csv"))
		if len(lines) != 3+2*strings.Count(vary, ",") || lines[0] != "value,seed,score,kernelAlone,withoutKernel" || lines[len(lines)-1] != want {
			t.Errorf("%s gives %q, and run %s", vary, lines, want)
		}
		if tooFew := vary == "samples=3,14"; tooFew != strings.HasSuffix(lines[1], ",4,,,") {
			t.Errorf("%s begins with %s", vary, lines[1])
		}
		if !strings.Contains(clitest.Read(t, "study.sweep/sweep.svg"), "kernel alone") {
			t.Errorf("%s has no figure", vary)
		}
	}
	if !strings.HasPrefix(clitest.Read(t, "study.sweep/sweep-5.csv"), "value,") {
		t.Error("the earlier sweeps were not kept")
	}
}

func TestASweepRefusesASlipBeforeItsWork(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Write(t, ".", "study.js", sweptStudy)
	for vary, want := range map[string]string{
		"nois=1,2":   `did you mean "noise"`,
		"gain=1,big": `gain takes a number, not "big"`,
		"trials=2,0": "whole number above 0",
		"gain=1,1":   "given twice",
		"gain":       "say what to vary",
	} {
		clitest.Fails(t, 2, want, "sweep", "study.js", "--vary", vary)
	}
	clitest.Fails(t, 1, "too few", "sweep", "study.js", "--vary", "samples=2,3")
}
