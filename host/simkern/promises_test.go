package simkern_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simkern/simkern/host/cli/clitest"
	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/host/simkern"
	"github.com/simkern/simkern/solvers/fingerprint"
)

func TestWorkersAndShardsDoNotChangeAByte(t *testing.T) {
	inEmptyFolder(t)
	for _, study := range []string{"s.js", "radiation --samples 70 --trials 5"} {
		simulate(t, "sim1 --overwrite --workers 1 --out one "+study)
		simulate(t, "sim1 --overwrite --workers 5 --out five "+study)
		requireSameKernel(t, "one", "five")
		for shard := 1; shard <= 3; shard++ {
			simulate(t, fmt.Sprintf("sim1 --overwrite --shard %d/3 --out part%[1]d %s", shard, study))
		}
		simulate(t, "merge part3 part1 part2 --overwrite --out whole")
		requireSameKernel(t, "one", "whole")
	}
}

// Run folders store a seed and not the draws, and processors must agree, so these bytes may never change.
func TestDrawsAndKernelArePinned(t *testing.T) {
	inEmptyFolder(t)
	write(t, "p.js", `export default { samples: 6, trials: 4, similarity: "trajectory",
		model: ({ a, b, k }) => Math.exp(a * k) + b ** 0.3,
		sim0: { set: { k: 1, a: "$gauss(0, 1)$ + $uniform(0, 1)$ + $discrete(1, 2)$ + $boolean(0.5)$",
			b: "$gamma(0.5, 2)$ + $lognormal(0, 1)$ + $poisson(40)$ + $binomial(100, 0.3)$" } },
		sim1: { set: { a: "a * $5$" }, draw: (random) => ({ k: random.uniform(0, 0.1) }), perturb: (sample, drawn) => drawn } }`)
	simulate(t, "sim1 p.js")
	if got := fingerprint.Of(clitest.Read(t, "p.run/samples.csv"), kernelText(t, "p.run")); got != "b10d661dafa1dc61515e3841" {
		t.Errorf("the fingerprint is %s", got)
	}
}

func TestMergeNamesWhatIsWrong(t *testing.T) {
	inEmptyFolder(t)
	simulate(t, "sim1 s.js --shard 1/3 --out a")
	simulate(t, "sim1 s.js --shard 2/3 --out b")
	simulate(t, "sim1 s.js --shard 2/3 --out b2")
	simulate(t, "sim1 s.js --shard 3/3 --out seed --seed 2")
	fails(t, "missing shards: 3/3", "merge a b --out m")
	fails(t, "shard 2/3 is repeated: b and b2", "merge a b b2 --out m")
	fails(t, "seed is from another study than a: its seed is 2, not 1", "merge a b seed --out m")
	fails(t, "a is shard 1 of 3", "learn a")
}

func TestGrowingARunComputesOnlyWhatIsNew(t *testing.T) {
	inEmptyFolder(t)
	for _, step := range []struct {
		flags string
		runs  int
	}{{"", 24 * 7}, {"", 0}, {"--trials 8", 24 * 2}, {"--trials 8 --samples 30", 6 * 9}, {"--trials 3 --samples 10", 0}, {"--trials 9 --samples 31", 31 + 9}} {
		if got := simulate(t, "sim1 s.js "+step.flags).Simulated; got != step.runs {
			t.Errorf("%q simulated %d runs, want %d", step.flags, got, step.runs)
		}
		os.RemoveAll("fresh")
		simulate(t, "sim1 s.js --out fresh "+step.flags)
		requireSameKernel(t, "s.run", "fresh")
	}
}

func TestRowsMayBeAddedAnywhere(t *testing.T) {
	inEmptyFolder(t)
	write(t, "a.csv", "id,dose,clearance\np,1,0.3\nq,2,0.2\n")
	write(t, "b.csv", "Clearance;ID;Dose\n0,2;q;2\n0,25;new;1,5\n0,3;p;1\n")
	simulate(t, "sim1 s.js --data a.csv")
	before := kernelOf(t, "s.run")
	if got := simulate(t, "sim1 s.js --data b.csv").Simulated; got != 6 {
		t.Errorf("one new row took %d runs", got)
	}
	if after := kernelOf(t, "s.run"); after[0][2] != before[0][1] {
		t.Errorf("p and q were %v alike, and are now %v", before[0][1], after[0][2])
	}
	fails(t, "1 of its 3 rows are not among these", "sim1 s.js --data a.csv")
}

func TestEachFingerprintRedoesOnlyItsPart(t *testing.T) {
	inEmptyFolder(t)
	perturbed := strings.Replace(tumour, "times: 10,", "times: 10, perturb: (sample) => ({ kill: gain(sample.dose) }),", 1) + "\nfunction gain(x) { return 0.4 * x }"
	write(t, "s.js", perturbed)
	simulate(t, "run s.js")
	for _, c := range []struct {
		old, new string
		runs     int
	}{
		{"export default {", "// a comment\nexport default {  ", 0},
		{"trials: 6", "trials: 5", 0},
		{"tumour < 2", "tumour < 3", 24},
		{`similarity: "trajectory"`, `similarity: { trajectory: { weights: { drug: 0.5 } } }`, 0},
		{`similarity: "trajectory"`, `similarity: (a, b) => -Math.abs(a.curves[1][9] - b.curves[1][9])`, 0},
	} {
		write(t, "s.js", perturbed, c.old, c.new)
		if got := simulate(t, "run s.js").Simulated; got != c.runs {
			t.Errorf("%s: simulated %d runs, want %d", c.new, got, c.runs)
		}
		os.RemoveAll("fresh")
		simulate(t, "sim1 s.js --out fresh")
		requireSameKernel(t, "s.run", "fresh")
		if !slices.Equal(outcomesOf(t, "s.run"), outcomesOf(t, "fresh")) {
			t.Errorf("%s: the outcomes are stale", c.new)
		}
		write(t, "s.js", perturbed)
		simulate(t, "run s.js")
	}
	for _, change := range [][]string{{"0.4 * x", "0.5 * x"}, {"grow: 0.1", "grow: 0.11"}, {"lognormal(0, 0.2)", "lognormal(0, 0.3)"}, {"times: 10", "times: 9"}} {
		write(t, "s.js", perturbed, change...)
		fails(t, "--overwrite", "run s.js")
	}
	simulate(t, "run s.js --overwrite")
	fails(t, "--overwrite", "run s.js --seed 2")
	fails(t, "--overwrite", "sim0 s.js --seed 2")
	fails(t, "--overwrite", "run s.js --rtol 1e-3")
}

func TestAFunctionBorrowedFromAnotherPartCounts(t *testing.T) {
	inEmptyFolder(t)
	write(t, "t.js", `import base from "./s.js"; export default { ...base, sim1: { outcome: base.sim0.outcome }, similarity: "match" }`)
	simulate(t, "sim1 t.js")
	write(t, "s.js", tumour, "tumour < 2", "tumour < 3")
	fails(t, "--overwrite", "sim1 t.js")
}

func TestAChangedModelFileIsNoticed(t *testing.T) {
	inEmptyFolder(t)
	write(t, "n.bnet", "a, a\nb, a & c\nc, c\n")
	write(t, "n.js", `import { boolnet } from "simkern"; export default { model: boolnet("n.bnet"), similarity: "match",
		sim0: { set: { a: "$boolean(0.5)$", c: "$boolean(0.5)$" }, outcome: (run) => run.attractor.b[0] },
		sim1: { set: { "clamp.c": "$discrete(-1, 1)$" } } }`)
	simulate(t, "sim1 n.js")
	write(t, "n.bnet", "a, a\nb, a | c\nc, c\n")
	fails(t, "a model file", "sim1 n.js")
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = clitest.Read(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestBadInputIsNamedAndDamagesNothing(t *testing.T) {
	inEmptyFolder(t)
	simulate(t, "run s.js")
	before := filesIn(t, "s.run")
	for _, c := range [][3]string{
		{"samples: 24,", "samples: 24 25,", `s.js:10: Expected "}"`},
		{"grow * tumour", "grow * tumor", `s.js:7: ode.rates.tumour: unknown name "tumor"; did you mean "tumour"?`},
		{`"clearance *`, `"clearence *`, `s.js:17: sim1.set.clear: unknown name "clearence"; did you mean "clearance"?`},
		{"{ clear: \"clearance", "{ cleer: \"clearance", `s.js:17: sim1.set.cleer: unknown model input "cleer"`},
		{"$lognormal(0, 0.2)$", "$normal(0, 0.2)$", "s.js:17: sim1.set.clear: bad token $normal(0, 0.2)$"},
		{"run.end.tumour", "run.end.tumor", `s.js:14: unknown name in run.end "tumor"; did you mean "tumour"? (sample 1)`},
		{"trials: 6", "trails: 6", `s.js:11: trails: unknown key "trails"; did you mean "trials"?`},
		{`["drug", "tumour"]`, `["drugs"]`, `s.js:18: sim1.observe: unknown name "drugs"`},
		{"grow * tumour -", "tumour^2 -", "every run of sim0 failed; sample 1: at time 1."},
		{`{ clear: "clearance`, `{ kill: -200, clear: "-1 * clearance`, "every run of sim1 failed; sample 1, trial 1: at time"},
		{"times: 10,", "times: 10, perturb() { while (true) {} },", "s.js:19: the script ran for over 200ms"},
		{"times: 10,", "times: 10, draw: () => Math.random(), perturb: () => ({}),", "s.js:19: calling Math.random"},
		{"times: 10,", "times: 10, draw: ((n) => () => n++)(0), perturb: (s, n) => ({ kill: n }),", "s.js:19: the function gave 0 and then 1"},
		{"times: 10,", "times: 10, perturb: (sample) => ({ kill: sample.dos }),", `s.js:19: unknown feature "dos"; did you mean "dose"?`},
		{"times: 10,", "times: 10, perturb: () => ({ kil: 1 }),", `s.js:19: unknown model input "kil"`},
		{`similarity: "trajectory"`, `similarity: () => "near"`, "s.js:21"},
		{`similarity: "trajectory"`, `similarity: (a, b) => a.curves[0][0] - b.curves[0][0]`, "symmetric"},
	} {
		write(t, "s.js", tumour, c[0], c[1])
		fails(t, c[2], "run s.js --overwrite --script-timeout 0.2")
		after := filesIn(t, "s.run")
		maps.DeleteFunc(after, func(path, _ string) bool { _, known := before[path]; return !known })
		if !maps.Equal(before, after) {
			t.Fatalf("%s changed the run folder", c[1])
		}
	}
	write(t, "s.js", tumour)
	if got := simulate(t, "run s.js").Simulated; got != 0 {
		t.Errorf("the mended study simulated %d runs again", got)
	}
}

func TestMendingAFailedFirstRunNeedsNoOverwrite(t *testing.T) {
	inEmptyFolder(t)
	write(t, "s.js", tumour, `{ clear: "clearance`, `{ kill: -200, clear: "-1 * clearance`)
	fails(t, "every run of sim1 failed", "sim1 s.js")
	write(t, "s.js", tumour, "grow: 0.1", "grow: 0.12")
	simulate(t, "sim1 s.js")
}

func TestAFailedSim0LeavesAStoppedSim1Guarded(t *testing.T) {
	inEmptyFolder(t)
	simulate(t, "sim0 s.js")
	stopped, stopAtOnce := stopAt(t.Context(), "sim1")
	if _, err := simkern.Simulate(stopped, simkern.SimulateRequest{Study: "s.js", Stages: simkern.Sim1, Seed: 1}, stopAtOnce); err == nil {
		t.Fatal("the run was not stopped")
	}
	write(t, "s.js", tumour, "run.end.tumour", "run.end.tumor")
	fails(t, "unknown name", "sim0 s.js")
	write(t, "s.js", tumour, "lognormal(0, 0.2)", "lognormal(0, 0.3)")
	fails(t, "--overwrite", "sim1 s.js")
}

func TestFailedRunsAreRecordedAndLeftOutPairByPair(t *testing.T) {
	inEmptyFolder(t)
	write(t, "rows.csv", "id,k\nsafe,0.01\nalso,0.02\nrisky,1\n")
	const blowUp = `import { ode } from "simkern"; export default { trials: 4,
		model: ode({ states: { x: 1 }, params: { k: 1 }, rates: { x: "k * x^2" }, time: 2 }),
		sim1: { draw: (random, trial) => (trial == 2 ? 1 : 0.1), perturb: (sample, drawn) => ({ k: sample.k * drawn }) } }`
	write(t, "s.js", blowUp)
	if got := simulate(t, "sim1 s.js --data rows.csv"); got.Sim1.Failed != 1 {
		t.Fatalf("%d runs failed", got.Sim1.Failed)
	}
	if failures := clitest.Read(t, "s.run/failures.csv"); !strings.HasPrefix(failures, "sample,trial,entity,time,cause\nrisky,2,x,") {
		t.Errorf("failures.csv is %s", failures)
	}
	simulate(t, "sim1 s.js --data rows.csv --trials 1 --out first")
	if got, want := kernelOf(t, "s.run"), kernelOf(t, "first"); got[0][2] != want[0][2] || got[0][1] == want[0][1] {
		t.Errorf("the kernel is %v, and that of the sound trials %v", got, want)
	}
	write(t, "s.js", blowUp, ": 0.1", ": 1")
	fails(t, "sample risky failed in every trial; sample risky, trial 1: at time", "sim1 s.js --data rows.csv --overwrite")
}

func TestAFailedRunIsNeverALabel(t *testing.T) {
	inEmptyFolder(t)
	write(t, "s.js", `export default { samples: 40, model: ({ x }) => Math.sqrt(x), sim0: { set: { x: "$gauss(0, 1)$" } } }`)
	got := simulate(t, "sim0 s.js")
	if blank := strings.Count(clitest.Read(t, "s.run/outcomes.csv"), ",\n"); got.Sim0.Failed < 5 || blank != got.Sim0.Failed || got.Labelled != 40-blank {
		t.Errorf("%d outcomes are blank: %+v", blank, got)
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	inEmptyFolder(t)
	write(t, "pico.js", tumour, `drug: "dose", tumour: 1`, `drug: "1e-12 * dose", tumour: 1e-12`, "kill * drug", "1e12 * kill * drug")
	simulate(t, "sim1 s.js")
	simulate(t, "sim1 pico.js")
	if gap := largestGap(kernelOf(t, "s.run"), kernelOf(t, "pico.run")); gap > 1e-9 {
		t.Errorf("the kernel changed by %g", gap)
	}
}

func TestUsersFilesAreNeverLost(t *testing.T) {
	inEmptyFolder(t)
	write(t, "samples.csv", "mine")
	fails(t, "samples.csv was not written by simkern", "sim1 s.js --out . --overwrite")
	simulate(t, "run s.js")
	write(t, "s.run/notes.txt", "mine")
	write(t, "s.run/store/notes.txt", "mine")
	write(t, "s.run/outcomes.csv", "id,outcome\n1,mine\n")
	simulate(t, "run s.js --seed 2 --overwrite")
	kept, _ := filepath.Glob("s.run/outcomes.edited-*.csv")
	for _, name := range append([]string{"samples.csv", "s.run/notes.txt", "s.run/store/notes.txt"}, kept...) {
		if !strings.Contains(clitest.Read(t, name), "mine") || len(kept) != 1 {
			t.Errorf("%s was changed, or the edited outcomes lost: %v", name, kept)
		}
	}
}

func TestEditedOutcomesAreLearnedAfresh(t *testing.T) {
	inEmptyFolder(t)
	simulate(t, "run s.js")
	write(t, "s.run/outcomes.csv", strings.Join(strings.SplitAfter(clitest.Read(t, "s.run/outcomes.csv"), "\n")[:21], ""))
	if got := clitest.OK(t, "learn", "s.run").Stdout; !strings.Contains(got, "(20 rows") {
		t.Errorf("learn says %s", got)
	}
}

func TestOnlyOneProcessWritesAFolder(t *testing.T) {
	inEmptyFolder(t)
	simulate(t, "sim1 s.js")
	held, err := runfolder.Lock("s.run", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	fails(t, "in use by another simkern process", "sim1 s.js --trials 7")
}

func TestDamageIsNoticed(t *testing.T) {
	inEmptyFolder(t)
	simulate(t, "sim1 s.js")
	want := kernelText(t, "s.run")
	stored, _ := filepath.Glob("s.run/store/*-*/*")
	for _, path := range stored {
		write(t, path, clitest.Read(t, path)[:40])
	}
	fails(t, "damaged", "export s.run kernel --out k.csv")
	simulate(t, "sim1 s.js")
	if kernelText(t, "s.run") != want {
		t.Error("the mended kernel differs")
	}
	write(t, "s.run/run.json", clitest.Read(t, "s.run/run.json"), `"simkernFormat": 2`, `"simkernFormat": 3`)
	fails(t, "from a newer simkern", "learn s.run")
}

func TestUntilSEAddsTrials(t *testing.T) {
	inEmptyFolder(t)
	target := simulate(t, "sim1 s.js").StandardError / 3
	got := simulate(t, fmt.Sprint("sim1 s.js --until-se ", target))
	if got.StandardError > target || got.Trials < 20 || got.Trials > 400 {
		t.Errorf("for %g: %+v", target, got)
	}
	simulate(t, fmt.Sprint("sim1 s.js --out fixed --trials ", got.Trials))
	requireSameKernel(t, "s.run", "fixed")
	fails(t, "the limit is", "sim1 s.js --until-se 1e-9")
}

func TestAJobThatCannotFitIsRefusedAtOnce(t *testing.T) {
	inEmptyFolder(t)
	fails(t, "this needs about", "sim1 s.js --samples 1000000 --trials 100000")
	if _, err := os.Stat("s.run"); err == nil {
		t.Error("the folder was made")
	}
}

func TestANewRowThatCannotBeSimulatedCostsNoOtherPrediction(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.js", `import { ode } from "simkern"; export default { trials: 4,
		model: ode({ states: { x: 1 }, params: { k: 1 }, rates: { x: "-k * sqrt(dose) * x" }, time: 1 }),
		sim1: { set: { k: "$lognormal(0, 0.3)$" }, predict: "x" } }`)
	write(t, "new.csv", "id,dose\nodd,-1\nusual,2\n")
	const few = "id,dose,outcome\na,1,0.41\nb,2,0.26\nc,3,0.18\n"
	for known, want := range map[string]string{few: "too few outcomes", few + "d,4,0.13\ne,0.5,0.52\nf,1.5,0.3\ng,0,0.98\n": "features alone"} {
		write(t, "known.csv", known)
		simulate(t, "sim1 s.js --data known.csv --overwrite")
		lines := strings.Split(clitest.OK(t, "predict", "s.run", "--data", "new.csv").Stdout, "\n")
		if !strings.Contains(lines[1], want) || strings.HasPrefix(lines[1], "odd,,") != (known == few) || !strings.HasPrefix(lines[2], "usual,0.2") {
			t.Errorf("the predictions are %q", lines)
		}
	}
}
