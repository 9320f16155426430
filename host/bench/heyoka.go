package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/script"
)

func init() {
	suites["heyoka"] = func(b *bench) { b.raceHeyoka(everydayModels, "default settings", 0) }
	suites["heyoka-tuned"] = func(b *bench) { b.raceHeyoka(tunedModels, "default settings", 0) }
	suites["heyoka-tight"] = func(b *bench) { b.raceHeyoka(everydayModels, "`--rtol 1e-7`, for errors near 1e-9,", 1e-7) }
}

// everydayModels are not stiff, and have 2 to 30 states. The solver was tuned on none of them.
const everydayModels = "toggle foodchain glucose ferment virus marrow microbes fibre"

// tunedModels set the order of the series and the width of its programs.
const tunedModels = "glycolysis neuron epidemic drug repressilator cascade patches ages tissue"

// raceHeyoka times the whole of sim1 against heyoka's solves alone, at the loosest tolerance
// at which heyoka's median error is no more than ours.
func (b *bench) raceHeyoka(names, settings string, relTol float64) {
	var ratios, solveRatios []float64
	var options []string
	if relTol != 0 {
		options = []string{"--rtol", fmt.Sprint(relTol)}
	}
	for name := range strings.FieldsSeq(names) {
		m, responses := b.drawRows(name, b.modelFile(name), odeRows), b.path("responses.npy")
		b.freshSim1(append(append(b.asUserStudy(m, 0), options...), "--trials", "1")...)
		b.simkern("export", b.path("fresh.run"), "responses", "--out", responses)
		peer := b.python("ode/heyoka_bench.py", m.file, filepath.Join(m.folder, "rows.csv"), responses).stdout
		theirs := duration(b.field(peer, "us_per_run") * 1e-6 * odeRows * odeTrials)
		study := b.asUserStudy(m, trialSpread)
		ours := b.wholeSim1(append(study, options...)...)
		solveRatios = append(solveRatios, theirs.Seconds()/(odeTrials*b.solvesAlone(study[0], m, relTol).Seconds()))
		b.speed(fmt.Sprintf("%s, %g states, %d × %d, error %.1e", name, b.field(peer, "states"), odeRows, odeTrials, b.field(peer, "our_error")),
			ours, fmt.Sprintf("heyoka, error %.1e,", b.field(peer, "error")), theirs, 1)
		ratios = append(ratios, theirs.Seconds()/ours.Seconds())
	}
	b.atLeast("whole `sim1` with "+settings+" against heyoka's solves: geometric mean", stat.GeometricMean(ratios, nil), 2, "×")
	b.atLeast("our solves alone against heyoka's: geometric mean", stat.GeometricMean(solveRatios, nil), 2, "×")
	b.atLeast("the least of those", slices.Min(solveRatios), 1, "×")
}

// solvesAlone times one run of each row, with no start-up, kernel or files.
func (b *bench) solvesAlone(study string, m drawnModel, relTol float64) time.Duration {
	loaded, err := scripting.Load(script.Generated(study, b.read(study)), nil, scripting.Host{})
	b.must(err)
	model := loaded.Sim1.Model.(models.Timed)
	header, _, _ := strings.Cut(b.read(b.path("table.csv")), "\n")
	var varied []int
	for name := range strings.SplitSeq(header, ",") {
		varied = append(varied, slices.Index(models.InputNames(model), name))
	}
	_, end := model.Span()
	request := peerRequest(varied, end)
	request.Accuracy.RelTol = relTol
	simulator, err := model.Prepare(request)
	b.must(err)
	return b.runEnsemble(simulator, m.rows, nil, 5).cpu
}
