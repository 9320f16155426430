package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/simkern/simkern/models"
)

// peerTimes is the number of output times. They are evenly spaced, and leave out the start.
const peerTimes = 10

// ensembleRun is the cost of all rows, and the errors of the runs by the peer's measure.
type ensembleRun struct {
	cpu                     time.Duration
	medianError, worstError float64
}

// buildCVODE compiles a model in the peer's text format, and draws its rows.
func (b *bench) buildCVODE(name, modelFile string, rows int) drawnModel {
	m := b.drawRows(name, modelFile, rows)
	folder, libraries := m.folder, b.conda("lib")
	b.exec("gcc", "-O3", "-march=native", "-I"+folder, "-I"+b.conda("include"), "-I"+b.conda("include/suitesparse"),
		b.peer("ode/cvode_bench.c"), "-o", filepath.Join(folder, "cvode"), "-L"+libraries, "-Wl,-rpath,"+libraries,
		"-lsundials_cvode", "-lsundials_core", "-lsundials_nvecserial", "-lsundials_sunlinsolklu", "-lklu", "-lm")
	return m
}

// runCVODE times CVODE with KLU at rtol 1e-6 and atol 1e-9. It also returns the
// reference solution of each row: all states at the first time, then the second, and so on.
func (b *bench) runCVODE(m drawnModel, tries int) (run ensembleRun, reference [][]float64) {
	file := filepath.Join(m.folder, "reference.csv")
	output := b.exec(filepath.Join(m.folder, "cvode"), filepath.Join(m.folder, "rows.csv"), "klu", "1e-6", "1e-9", strconv.Itoa(tries), file).stdout
	cpu := duration(b.field(output, "us_per_run") * 1e-6 * float64(len(m.rows)))
	return ensembleRun{cpu, b.field(output, "err_median"), b.field(output, "err_max")}, b.peerRows(file)
}

// peerRequest asks for what the peer records of a model that ends at end.
func peerRequest(varied []int, end float64) models.Request {
	request := models.Request{Varied: varied, Curves: true}
	for k := range peerTimes {
		request.Times = append(request.Times, end*float64(k+1)/peerTimes)
	}
	return request
}

// runEnsemble times a simulator whose entities are the peer's states, in their order.
// The reference may cover only the first rows.
func (b *bench) runEnsemble(simulator models.Simulator, rows, reference [][]float64, tries int) ensembleRun {
	runner, inputs, results := simulator.NewRunner(), slices.Concat(rows...), make([]models.Result, len(rows))
	cost := best(tries, func() usage {
		return inProcess(func() { b.must(runner.Run(context.Background(), models.Batch{Inputs: inputs}, results)) })
	})
	gaps := make([]float64, len(reference))
	for i, result := range results {
		if result.Failure != nil {
			b.must(fmt.Errorf("row %d: %w", i+1, result.Failure))
		}
		if i < len(reference) {
			gaps[i] = peerError(result.Curves, reference[i])
		}
	}
	if len(gaps) == 0 {
		return ensembleRun{cpu: cost.cpu}
	}
	slices.Sort(gaps)
	return ensembleRun{cost.cpu, gaps[len(gaps)/2], slices.Max(gaps)}
}

// peerError is the largest gap from the reference, as a share of the state's peak plus 0.001.
func peerError(curves, reference []float64) (worst float64) {
	states := len(reference) / peerTimes
	for e := range states {
		gap, peak := 0.0, 0.0
		for k := range peerTimes {
			want := reference[k*states+e]
			gap, peak = max(gap, math.Abs(curves[e*peerTimes+k]-want)), max(peak, math.Abs(want))
		}
		worst = max(worst, gap/(peak+1e-3))
	}
	return worst
}
