package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

func init() {
	suites["scale"] = benchScale
	suites["perturb"] = benchPerturb
}

// freshSim1 times a study in a new folder, so that nothing is found stored.
func (b *bench) freshSim1(args ...string) usage {
	b.must(os.RemoveAll(b.path("fresh.run")))
	return b.simkern(append([]string{"sim1", "--out", b.path("fresh.run")}, args...)...)
}

// benchScale shows how time, memory and disk grow with samples and trials.
func benchScale(b *bench) {
	for _, size := range []struct {
		samples, trials int
		kernel          string
		ceiling         float64
	}{
		{1000, 20, "focused", 1500}, {1000, 200, "focused", 1500}, {10_000, 20, "focused", 1500}, {10_000, 20, "broad", 1500},
		{30_000, 20, "focused", 2000}, {30_000, 20, "broad", 2000},
	} {
		cost := b.freshSim1("radiation", "--samples", strconv.Itoa(size.samples), "--trials", strconv.Itoa(size.trials), "--option", "kernel="+size.kernel)
		b.atMost(fmt.Sprintf("`sim1 radiation`, %d × %d, %s (%s of CPU, %s elapsed, %.0f MB of disk): memory",
			size.samples, size.trials, size.kernel, seconds(cost.cpu), seconds(cost.wall), b.folderMegabytes("fresh.run")), cost.megabytes, size.ceiling, "MB")
	}
	elapsed := func(workers string) float64 {
		least := b.freshSim1("radiation", "--samples", "4000", "--option", "kernel=broad", "--workers", workers).wall
		return min(least, b.freshSim1("radiation", "--samples", "4000", "--option", "kernel=broad", "--workers", workers).wall).Seconds()
	}
	b.atLeast("`sim1 radiation`, 4000 × 20, broad: two workers against one, elapsed", elapsed("1")/elapsed("2"), 1.8, "×")
}

func (b *bench) folderMegabytes(name string) (megabytes float64) {
	b.must(filepath.Walk(b.path(name), func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			megabytes += float64(info.Size()) / 1e6
		}
		return err
	}))
	return megabytes
}

// benchPerturb draws the radiation study's shifts in a script, and not by tokens.
func benchPerturb(b *bench) {
	scripted := b.write("scripted.js", `import radiation from "simkern/studies/radiation";
const study = radiation({}), nominal = study.model.inputs;
const names = [...Object.keys(study.sim1.set), "wip1_p53_rate"];
export default { ...study, sim1: {
  observe: study.sim1.observe,
  draw(random) {
    const shifts = {};
    for (const name of names) shifts[name] = random.gauss(0, 0.1 * nominal[name]);
    return shifts;
  },
  perturb(sample, shifts) {
    const inputs = {};
    for (const name of names) inputs[name] = sample[name] + shifts[name];
    return inputs;
  },
} };`)
	tokens := best(7, func() usage { return b.freshSim1("radiation", "--workers", "1") })
	function := best(7, func() usage { return b.freshSim1(scripted, "--workers", "1") })
	b.atMost(fmt.Sprintf("`sim1 radiation` with `perturb` over 80 parameters (%s) against tokens (%s): added CPU", seconds(function.cpu), seconds(tokens.cpu)),
		100*(function.cpu.Seconds()/tokens.cpu.Seconds()-1), 20, "%")
}
