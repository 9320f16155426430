package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/learn/compare"
)

func init() {
	suites["accuracy"] = accuracySuite
	suites["untuned"] = untunedSuite
}

type cell struct {
	table string
	size  int
}

// referenceErrors returns the stored errors of the first release's learner, and of the best rival in each cell.
func (b *bench) referenceErrors() (released, rival map[cell]float64) {
	content, err := os.ReadFile(b.reference("real/scores.tsv"))
	b.must(err)
	released, rival = map[cell]float64{}, map[cell]float64{}
	for _, line := range strings.Split(strings.TrimSpace(string(content)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		size, err := strconv.Atoi(fields[1])
		b.must(err)
		value, err := strconv.ParseFloat(fields[3], 64)
		b.must(err)
		switch at, method := (cell{fields[0], size}), fields[2]; {
		case method == "auto (today)":
			released[at] = value
		case !strings.HasPrefix(method, "recipe") && (rival[at] == 0 || value < rival[at]):
			rival[at] = value
		}
	}
	return released, rival
}

// ratios gathers errors over those of the first release and of the best rival.
type ratios struct{ released, real, rival []float64 }

// accuracySuite sets auto against stored errors on the same splits.
func accuracySuite(b *bench) {
	released, rival := b.referenceErrors()
	var given, told ratios
	for _, t := range learningTables {
		measure := func(name string, withPredict bool, into ...*ratios) {
			b.withTable(t, tunedSeed, withPredict, func(data learningData) {
				errorOf, own := b.errorOf(data.Dataset), ratios{}
				var ours, theirs []string
				var errors []float64
				for _, size := range trainingSizes[:len(data.splits)] {
					at, value := cell{t.name, size}, errorOf(learn.Everything, data.splits[size])
					errors = append(errors, value)
					own.released, own.rival = append(own.released, value/released[at]), append(own.rival, value/rival[at])
					ours, theirs = append(ours, fmt.Sprintf("%.3f", value)), append(theirs, fmt.Sprintf("%.3f", released[at]))
				}
				if t.study == "" {
					own.real = own.released
				}
				for _, r := range into {
					*r = ratios{slices.Concat(r.released, own.released), slices.Concat(r.real, own.real), slices.Concat(r.rival, own.rival)}
				}
				ratio := stat.GeometricMean(own.released, nil)
				b.row(name, strings.Join(ours, ", "), "first release "+strings.Join(theirs, ", "), fmt.Sprintf("%.2f", ratio), "≤ 1.05", ratio <= 1.05)
				if t.study == "" && (withPredict || t.predict == "") {
					b.againstFeatures(t.name, data, errorOf, errors)
				}
			})
		}
		if t.predict == "" {
			measure(t.name, false, &given, &told)
			continue
		}
		measure(t.name, false, &given)
		measure(t.name+", with predict", true, &told)
	}
	for i, r := range []ratios{given, told} {
		name := []string{"without predict", "with predict where it applies"}[i]
		b.atMost("all 16 tables, "+name+": error over the first release's", stat.GeometricMean(r.released, nil), 0.85, "")
		b.atMost("the ten real tables, "+name+": the same", stat.GeometricMean(r.real, nil), 0.93, "")
		b.atMost("all 16 tables, "+name+": error over the best rival's", stat.GeometricMean(r.rival, nil), 0.97, "")
	}
	b.noiseColumns()
}

// againstFeatures says whether the simulation helps on a real table. errors are auto's with it, by training size.
func (b *bench) againstFeatures(name string, data learningData, errorOf func(learn.View, []learn.Fold) float64, errors []float64) {
	var with, without []string
	var ratios []float64
	for i, size := range trainingSizes[:len(errors)] {
		alone := errorOf(learn.FeaturesAlone, data.splits[size])
		with, without = append(with, fmt.Sprintf("%.2f", 1-errors[i])), append(without, fmt.Sprintf("%.2f", 1-alone))
		ratios = append(ratios, errors[i]/alone)
	}
	ratio := stat.GeometricMean(ratios, nil)
	b.row(fmt.Sprintf("%s, %s from %v rows", name, learn.NewTask(data.Outcomes).Measure().Name, trainingSizes[:len(errors)]),
		strings.Join(with, ", "), "features alone "+strings.Join(without, ", "), fmt.Sprintf("%.2f", ratio), "≤ 1.05", ratio <= 1.05)
}

// noiseColumns buries braf's features. The elastic net's error is scikit-learn's, on a table made the same way.
func (b *bench) noiseColumns() {
	const columns, elasticNet = 20_000, 0.68
	b.withTable(learningTable{name: "braf", outcome: "auc"}, 0, false, func(data learningData) {
		random := rand.New(rand.NewPCG(freshSeed, 0))
		for j := range columns {
			noise := frame.Empty(fmt.Sprint("noise", j), len(data.IDs))
			for row := range noise.Values {
				noise.Values[row] = random.Float64()
			}
			data.Features = append(data.Features, noise)
		}
		errorOf := b.errorOf(data.Dataset)
		for view, name := range []string{learn.Everything: "with the simulation", learn.FeaturesAlone: "features alone"} {
			ours := errorOf(learn.View(view), data.splits[50])
			b.row("braf with 20,000 columns of noise, 50 rows, "+name, fmt.Sprintf("%.3f", ours), fmt.Sprint("elastic net ", elasticNet), "", "no more", ours <= elasticNet)
		}
	})
}

// untunedSuite uses tables that had no say in the learner's settings. The peers are the paper's algorithms, with the same labels.
func untunedSuite(b *bench) {
	for _, t := range learningTables {
		if t.study != "" {
			b.withRun(append(strings.Fields(t.study), "--seed", fmt.Sprint(freshSeed)), func(data *learn.Dataset) { b.againstPaper(t.name+", a fresh seed", data) })
		}
	}
	problems, err := filepath.Glob(filepath.Join(b.reference("petab/benchmark"), "*", "*.yaml"))
	b.must(err)
	for _, problem := range problems {
		b.withRun([]string{problem}, func(data *learn.Dataset) { b.againstPaper(filepath.Base(filepath.Dir(problem)), data) })
	}
}

func (b *bench) againstPaper(name string, data *learn.Dataset) {
	const size = 25
	scores, err := compare.Run(context.Background(), data, compare.Options{
		Algorithms: []string{"nn", "rf", "sim-nn", "sim-svm", "sim-rf", "auto", "auto-features"}, EqualLabels: true, MaxIterations: 10_000,
		Shares: []float64{min(2*size/float64(len(data.IDs)), 1)}, Repetitions: splitsOfEachSize, Seed: freshSeed,
	})
	if err != nil {
		b.row(name, err.Error(), "", "", "", false)
		return
	}
	curves := compare.Curves(scores)
	errorOf := func(curve compare.Curve) float64 { return 1 - curve.Points[0].Mean() }
	ours, alone, best := curves[5], curves[6], curves[0]
	for _, curve := range curves[:5] {
		if errorOf(curve) < errorOf(best) {
			best = curve
		}
	}
	ratio := errorOf(ours) / errorOf(best)
	b.row(fmt.Sprintf("%s, error on %d rows", name, ours.Points[0].Size), fmt.Sprintf("%.3g; features alone %.3g", errorOf(ours), errorOf(alone)),
		fmt.Sprintf("%s %.3g", best.Algorithm, errorOf(best)), fmt.Sprintf("%.2f", ratio), "≤ 1.05", ratio <= 1.05)
}
