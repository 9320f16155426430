package learn

import (
	"encoding/gob"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/forest"
	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
)

func init() { gob.Register(&fittedTrees{}) }

const (
	// blindFolds: each tree is blind to one, and so can predict it.
	blindFolds = 10
	// pickyOdds are those that a picky tree draws a column for how well it fits.
	pickyOdds = 0.3
)

// trees is a forest of extra trees on some blocks.
type trees struct {
	blocks []block
	// picky trees draw some columns by how well a line on each fits the outcomes, which finds the few that matter among thousands.
	picky bool
}

type fittedTrees struct {
	Trees  []forest.ExtraTree
	Usual  []float64 // the targets from which the trees depart
	Shrunk float64
	blind  [][]int // for each equal share of the trees, the positions of the training rows that it did not see
}

func (f trees) Fit(t *Training) (Predictor, gp.Matrix) {
	places, chances := f.chances()
	columns, targets := arrays.Pick(t.columns, places), forest.NewTargets(rowsOf(t.Targets.Transposed()))
	grower := forest.NewExtraGrower(targets, len(t.Rows), 2+len(t.Rows)/500, t.key())
	folds := t.Splitter.Folds(upTo(len(t.Rows)), blindFolds)
	odds := slices.Repeat([][]float64{chances}, len(folds))
	if f.picky {
		odds = lineFits(columns, t.Rows, targets, folds)
		for number, fold := range folds {
			favourFits(odds[number], chances, len(fold.Train))
		}
	}
	size := min(max(20_000/len(t.Rows), 50), 150) // larger forests of many rows gain little
	fitted := &fittedTrees{Usual: targets.Usual}
	for number, fold := range folds {
		grower.Deal(t.columns, arrays.Pick(places, deal(odds[number], t.Random)), t.Rows, fold.Train)
		for range size / len(folds) {
			fitted.Trees = append(fitted.Trees, grower.Grow())
		}
		fitted.blind = append(fitted.blind, fold.Test)
	}
	return fitted, fitted.shrink(t)
}

// deal returns a shuffled deck with columns in proportion to their chances.
func deal(chances []float64, random *rand.Rand) []int {
	deck, column, reached, offset := make([]int, forest.DeckSize), 0, chances[0], float64(random.Float64())
	for i := range deck {
		for reached*forest.DeckSize < float64(i)+offset && column < len(chances)-1 {
			column++
			reached += chances[column]
		}
		other := random.IntN(i + 1)
		deck[i] = deck[other]
		deck[other] = column
	}
	return deck
}

// shrink pulls the trees' small branches towards their parents as far as that helps the rows left
// out, which it does for noisy outcomes. The prior odds of that are e⁻¹. It returns the predictions for those rows.
func (f *fittedTrees) shrink(t *Training) gp.Matrix {
	whole, short := f.leftOut(t, 0), f.leftOut(t, 1)
	likelihood := func(predicted gp.Matrix) float64 {
		return float64(-float64(len(t.Rows)) / 2 * graph.Log(squaredDistance(predicted.Data, t.Targets.Data)+1e-12))
	}
	share := softmax([]float64{likelihood(whole), likelihood(short) - 1})[1]
	f.Shrunk = math.Round(100*share) / 100 // trees that are not shrunk at all answer sooner
	floats.Scale(1-f.Shrunk, whole.Data)
	portable.AddScaled(whole.Data, f.Shrunk, short.Data)
	return whole
}

func (f *fittedTrees) leftOut(t *Training, shrunk float64) gp.Matrix {
	return f.answer(t.table, t.Rows, f.blind, shrunk)
}

func (f *fittedTrees) Predict(t *table, rows []int) gp.Matrix {
	return f.answer(t, rows, [][]int{upTo(len(rows))}, f.Shrunk)
}

// answer divides the trees evenly among some sets of positions in rows, and gives each row the mean of its trees.
func (f *fittedTrees) answer(t *table, rows []int, sets [][]int, shrunk float64) gp.Matrix {
	predicted, each := gp.NewMatrix(len(rows), len(f.Usual)), len(f.Trees)/len(sets)
	for number, set := range sets {
		starts, walks := make([]forest.Walk, len(set)), make([]forest.Walk, len(set))
		for w, i := range set {
			starts[w] = forest.Walk{Row: int32(rows[i]), Sums: int32(i * len(predicted.Data) / len(rows))}
		}
		for _, tree := range f.Trees[number*each:][:each] {
			copy(walks, starts)
			tree.AddTo(predicted.Data, walks, float32(shrunk), t.columns)
		}
	}
	for i := range rows {
		for k, sum := range predicted.Row(i) {
			predicted.Row(i)[k] = f.Usual[k] + sum/float64(each)
		}
	}
	return predicted
}

// chances are in proportion to a column's share and to the root of its block's variety.
func (f trees) chances() (places []int, chances []float64) {
	for _, b := range f.blocks {
		places, chances = append(places, b.Columns...), append(chances, b.Shares...)
		floats.Scale(math.Sqrt(float64(b.Variety)), chances[len(chances)-len(b.Shares):])
	}
	return places, normalise(chances)
}
