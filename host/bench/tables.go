package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/simkern/simkern/host/runfolder"
	"github.com/simkern/simkern/solvers/learn"
	"github.com/simkern/simkern/solvers/learn/compare"
	"github.com/simkern/simkern/solvers/parallel"
)

// learningTable is one of the tables on which the learner is judged.
type learningTable struct {
	name string
	// study is a built-in one with its options. If it is empty, the table is real, and has a folder in the outside data.
	study          string
	outcome, group string
	// predict is what a user would add to sim1, where the outcome is a quantity of the model.
	predict string
	useful  bool // whether the simulation should be found to help
}

var learningTables = []learningTable{
	{name: "radiation", study: "radiation", useful: true},
	{name: "broad", study: "radiation --option kernel=broad", useful: true},
	{name: "flowering", study: "flowering", useful: true},
	{name: "boolean", study: "boolean", useful: true},
	{name: "network", study: "network", useful: true},
	{name: "flows", study: "network --option response=flows", useful: true},
	{name: "phenobarb", outcome: "log_conc", group: "subject", predict: `predict: "log(max(level, 1))"`, useful: true},
	{name: "warfarin-iwpc", outcome: "sqrt_dose", predict: `predict: "sqrt(needed)"`, useful: true},
	{name: "phenocam", outcome: "greenup", group: "site", predict: `measure: { day: "crossing(heat, 1)" }, predict: "day"`, useful: true},
	{name: "isensee-pka", outcome: "pRII", group: "treatment", useful: true},
	{name: "ecoli-media", outcome: "growth", predict: `predict: "outcome"`, useful: true},
	{name: "hepg2", outcome: "level", group: "d_*", predict: `predict: "measured"`, useful: true},
	{name: "braf", outcome: "auc"},
	{name: "synergy", outcome: "bliss"},
	{name: "gdsc", outcome: "trametinib"},
	{name: "metabric", outcome: "death10"},
}

const (
	// The learner's settings were chosen on the first seed's tables, and never tried on the second's.
	tunedSeed, freshSeed = 11, 270102
	splitsOfEachSize     = 12
)

var trainingSizes = []int{12, 25, 50, 150}

// learningData is a simulated table with its splits, by training size.
type learningData struct {
	*learn.Dataset
	splits map[int][]learn.Fold
}

// withTable simulates a table. The seed is for a built-in study, and told adds its predict to a real one.
func (b *bench) withTable(t learningTable, seed int, told bool, use func(learningData)) {
	if t.study != "" {
		b.withRun(append(strings.Fields(t.study), "--seed", fmt.Sprint(seed)), func(data *learn.Dataset) {
			use(learningData{data, b.paperSplits(data, seed, trainingSizes)})
		})
		return
	}
	folder := b.copyReal(t.name)
	args := []string{filepath.Join(folder, "study.js"), "--data", filepath.Join(folder, "data.csv"), "--outcome", t.outcome}
	if told && t.predict != "" {
		args[0] = b.write(t.name+"/told.js", `import given from "./study.js";
const study = typeof given == "function" ? given({}) : given;
export default { ...study, sim1: { ...study.sim1, `+t.predict+` } };`)
	}
	if t.group != "" {
		args = append(args, "--group", t.group)
	}
	b.withRun(args, func(data *learn.Dataset) { use(learningData{data, b.storedSplits(data, folder)}) })
}

func (b *bench) copyReal(name string) string {
	b.must(os.RemoveAll(b.path(name)))
	b.must(os.CopyFS(b.path(name), os.DirFS(b.reference("real/"+name))))
	return b.path(name)
}

func (b *bench) withRun(args []string, use func(*learn.Dataset)) {
	out := b.path("learning.run")
	b.must(os.RemoveAll(out))
	b.simkern(slices.Concat([]string{"sim1"}, args, []string{"--out", out})...)
	folder, err := runfolder.Open(out, nil)
	b.must(err)
	defer func() { b.must(folder.Close()) }()
	data, err := folder.Dataset()
	b.must(err)
	use(data)
}

// paperSplits are those that compare draws.
func (b *bench) paperSplits(data *learn.Dataset, seed int, sizes []int) map[int][]learn.Fold {
	splits := map[int][]learn.Fold{}
	for _, size := range sizes {
		scores, err := compare.Run(context.Background(), data, compare.Options{
			Algorithms: []string{"sim-nn"}, Shares: []float64{min(2*float64(size)/float64(len(data.IDs)), 1)}, Repetitions: splitsOfEachSize, Seed: seed,
		})
		b.must(err)
		for _, score := range scores {
			splits[size] = append(splits[size], learn.Fold{Train: score.Split.Train, Test: score.Split.Test})
		}
	}
	return splits
}

func (b *bench) storedSplits(data *learn.Dataset, folder string) map[int][]learn.Fold {
	content, err := os.ReadFile(filepath.Join(folder, "splits.json"))
	b.must(err)
	var stored map[int][]struct{ Train, Test []string }
	b.must(json.Unmarshal(content, &stored))
	rows := func(ids []string) (rows []int) {
		for _, id := range ids {
			rows = append(rows, slices.Index(data.IDs, id))
		}
		return rows
	}
	splits := map[int][]learn.Fold{}
	for size, some := range stored {
		for _, split := range some {
			splits[size] = append(splits[size], learn.Fold{Train: rows(split.Train), Test: rows(split.Test)})
		}
	}
	return splits
}

// errorOf returns a function that gives auto's mean error over some splits: 1 − accuracy, or 1 − R².
func (b *bench) errorOf(data *learn.Dataset) func(view learn.View, splits []learn.Fold) float64 {
	space, err := learn.NewSpace(context.Background(), data, 0)
	b.must(err)
	task := learn.NewTask(data.Outcomes)
	groups, _ := data.FindGroups()
	return func(view learn.View, splits []learn.Fold) float64 {
		errors := make([]float64, len(splits))
		b.must(parallel.For(context.Background(), 0, len(splits), func(_, i int) error {
			predicted, err := space.Predict(context.Background(), task, learn.NewSplitter(task, groups), view, splits[i], uint64(i))
			if err == nil {
				errors[i] = 1 - task.Score(splits[i].Test, predicted)
			}
			return err
		}))
		return stat.Mean(errors, nil)
	}
}

// labelOnly returns the dataset with the outcomes of some rows, and no others.
func labelOnly(data *learn.Dataset, rows []int) *learn.Dataset {
	some := *data
	some.Outcomes.Values = slices.Repeat([]float64{math.NaN()}, len(data.IDs))
	for _, row := range rows {
		some.Outcomes.Values[row] = data.Outcomes.Values[row]
	}
	return &some
}
