package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/stat"
)

func init() {
	suites["heyoka"] = func(b *bench) { b.raceHeyoka(everydayModels, "default settings") }
	suites["heyoka-tuned"] = func(b *bench) { b.raceHeyoka(tunedModels, "default settings") }
	suites["heyoka-tight"] = func(b *bench) { b.raceHeyoka(everydayModels, "`--rtol 1e-7`, for errors near 1e-9,", "--rtol", "1e-7") }
}

// everydayModels are not stiff, and have 2 to 30 states. The solver was tuned on none of them.
const everydayModels = "toggle foodchain glucose ferment virus marrow microbes fibre"

// tunedModels set the order of the series and the width of its programs.
const tunedModels = "glycolysis neuron epidemic drug repressilator cascade patches ages tissue"

// raceHeyoka times the whole of sim1 against heyoka's solves alone, at the loosest tolerance
// at which heyoka's median error is no more than ours.
func (b *bench) raceHeyoka(names, settings string, options ...string) {
	var ratios []float64
	for name := range strings.FieldsSeq(names) {
		m, responses := b.drawRows(name, b.modelFile(name), odeRows), b.path("responses.npy")
		b.freshSim1(append(append(b.asUserStudy(m, 0), options...), "--trials", "1")...)
		b.simkern("export", b.path("fresh.run"), "responses", "--out", responses)
		peer := b.python("ode/heyoka_bench.py", m.file, filepath.Join(m.folder, "rows.csv"), responses).stdout
		theirs := duration(b.field(peer, "us_per_run") * 1e-6 * odeRows * odeTrials)
		ours := b.wholeSim1(append(b.asUserStudy(m, trialSpread), options...)...)
		b.speed(fmt.Sprintf("%s, %g states, %d × %d, error %.1e", name, b.field(peer, "states"), odeRows, odeTrials, b.field(peer, "our_error")),
			ours, fmt.Sprintf("heyoka, error %.1e,", b.field(peer, "error")), theirs, 1)
		ratios = append(ratios, theirs.Seconds()/ours.Seconds())
	}
	b.atLeast("whole `sim1` with "+settings+" against heyoka's solves: geometric mean", stat.GeometricMean(ratios, nil), 2, "×")
}
