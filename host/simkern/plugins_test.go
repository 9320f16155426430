package simkern_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
)

// fitted takes its width from the data, times an option.
const fitted = `export const prepare = (r) => r.curves[1].at(-1);
export const setup = (all) => all.reduce((sum, r) => sum + prepare(r), 0) / all.length;
export default ({ factor = 1 }) => (x, y, width) => Math.exp(-Math.abs(x - y) / (factor * width));`

func TestSetupIsTheSameForShardsMoreSamplesAndNewRows(t *testing.T) {
	inEmptyFolder(t)
	write(t, "p.js", fitted)
	const sim1 = "sim1 s.js --similarity p.js --option factor=2 "
	simulate(t, sim1+"--out whole")
	simulate(t, sim1+"--out one --shard 1/2")
	simulate(t, sim1+"--out two --shard 2/2")
	simulate(t, "merge one two --out merged")
	requireSameKernel(t, "whole", "merged")

	simulate(t, sim1+"--out merged --samples 60 --trials 6")
	if gap := largestGap(kernelOf(t, "whole"), kernelOf(t, "merged")); gap != 0 {
		t.Errorf("more samples moved earlier entries by %g", gap)
	}

	// One row alone would give a width of its own.
	clitest.OK(t, "learn", "whole")
	lines := strings.Split(clitest.Read(t, "whole/samples.csv"), "\n")
	write(t, "new.csv", lines[0]+"\n"+lines[1]+"\n")
	var predicted struct {
		Predictions []struct {
			Similar []struct{ Similarity float64 }
		}
	}
	if err := json.Unmarshal([]byte(clitest.OK(t, "predict", "whole", "--data", "new.csv", "--json").Stdout), &predicted); err != nil {
		t.Fatal(err)
	}
	for _, near := range predicted.Predictions[0].Similar[1:] {
		gap := math.Inf(1)
		for _, entry := range kernelOf(t, "whole")[0] {
			gap = min(gap, math.Abs(entry-near.Similarity))
		}
		if gap > 1e-7 {
			t.Errorf("a known row is %v like another, which is not in the kernel", near.Similarity)
		}
	}
}

func TestOptionsReachAPlugin(t *testing.T) {
	inEmptyFolder(t)
	write(t, "p.js", fitted)
	write(t, "doubled.js", fitted, "factor = 1", "factor = 2")
	simulate(t, "sim1 s.js --similarity p.js")
	if again := simulate(t, "sim1 s.js --similarity p.js --option factor=2"); again.Simulated != 0 {
		t.Errorf("the plugin's option made %d runs again", again.Simulated)
	}
	simulate(t, "sim1 s.js --similarity doubled.js --out doubled")
	requireSameKernel(t, "s.run", "doubled")
	write(t, "own.js", tumour, `"trajectory"`, "plugin", "export default", `import * as plugin from "./doubled.js"; export default`)
	simulate(t, "sim1 own.js")
	requireSameKernel(t, "own.run", "doubled")
	clitest.Fails(t, 2, "p.js takes factor", strings.Fields("sim1 s.js --similarity p.js --option facter=2")...)
	fails(t, "the window must be", "check dtw --option window=-1")
}

func TestAPluginsMistakesAreNamed(t *testing.T) {
	inEmptyFolder(t)
	plugin := func(result string) {
		write(t, "p.js", "export default (a, b) => { const d = Math.abs(a.curves[1][9] - b.curves[1][9]); return "+result+" }")
	}
	const sim1 = "sim1 s.js --similarity p.js"
	plugin("d")
	fails(t, "p.js returns a distance", sim1)
	fails(t, "p.js returns a distance", "check s.js --similarity p.js")
	plugin("1e-15 * Math.exp(-d)")
	fails(t, "reach only 1e-15", sim1)
	plugin("Math.exp(-d / 1e-6)")
	notes(t, "far too small", sim1)
	plugin("Math.exp(-d / 1e13)")
	notes(t, "far too large", sim1)

	plugin(`(console.log("gap", d), Math.exp(-d))`)
	if lines := strings.Count(clitest.OK(t, strings.Fields(sim1)...).Stderr, "gap "); lines != 3 {
		t.Errorf("%d lines were printed", lines)
	}
	var pair struct{ Mean float64 }
	tried := clitest.OK(t, strings.Fields("check s.js --similarity p.js --pair 3,7 --json")...)
	if err := json.Unmarshal([]byte(tried.Stdout), &pair); err != nil || math.Abs(pair.Mean-kernelOf(t, "s.run")[2][6]) > 1e-11 || strings.Count(tried.Stderr, "gap ") != 1 {
		t.Errorf("one pair gave %+v, %v", tried, err)
	}
}
