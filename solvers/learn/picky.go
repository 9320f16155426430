package learn

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/forest"
	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// lineFits returns, by fold and column, the share of the targets' variance that a line on the
// column explains among the fold's training rows. Row i of the targets is places[i] of a column.
func lineFits(columns [][]float32, places []int, targets forest.Targets, folds []Fold) [][]float64 {
	const atOnce = 128 // columns, whose sums stay in the cache
	held, outputs := make([]int, len(places)), len(targets.Usual)
	for number, fold := range folds {
		for _, i := range fold.Test {
			held[i] = number
		}
	}
	// The targets' own sums are those of a column of ones.
	own, squares := newFoldSums(len(folds), outputs, 1), make([]float64, len(folds))
	own.add(matrixOf(slices.Repeat([][]float64{{1}}, len(places))), targets, held)
	for _, d := range targets.Departures {
		squares[held[d.Row]] += portable.Square(float64(d.Size))
	}
	fits, values := arrays.Matrix(len(folds), len(columns)), gp.NewMatrix(len(places), atOnce)
	sums := newFoldSums(len(folds), outputs, atOnce)
	for first := 0; first < len(columns); first += atOnce {
		some := arrays.Head(columns[first:], atOnce)
		for j, column := range some {
			for i, place := range places {
				values.Data[i*atOnce+j] = float64(column[place])
			}
		}
		sums.add(values, targets, held)
		for number, fold := range folds {
			rows, total := float64(len(fold.Train)), portable.Sum(squares)-squares[number]
			along, plain := make([]float64, atOnce), sums.train(number, 0)
			for k := range outputs {
				mean := own.train(number, 2+k)[0] / rows
				addCentredSquare.Apply([]float64{mean}, along, sums.train(number, 2+k), plain)
				total -= float64(mean * mean * rows)
			}
			for j, square := range sums.train(number, 1)[:len(some)] {
				fits[number][first+j] = min(along[j]/(max(square-plain[j]*plain[j]/rows, 0)+1e-9)/(max(total, 0)+1e-9), 1)
			}
		}
	}
	return fits
}

// foldSums has rows for each fold: the sums over its training rows of some columns, of their squares, and of their products with each output.
type foldSums struct {
	gp.Matrix
	folds int
}

func newFoldSums(folds, outputs, columns int) foldSums {
	return foldSums{gp.NewMatrix(folds*(2+outputs), columns), folds}
}

func (s foldSums) train(fold, kind int) []float64 { return s.Row(kind*s.folds + fold) }

// add sums each fold's held rows, and takes that from the whole. So each row is read once.
func (s foldSums) add(values gp.Matrix, targets forest.Targets, held []int) {
	clear(s.Data)
	for i, fold := range held {
		addMoments.Apply(nil, s.train(fold, 0), s.train(fold, 1), values.Row(i))
	}
	for _, d := range targets.Departures {
		addMultiple.Apply([]float64{float64(d.Size)}, s.train(held[d.Row], 2+int(d.Output)), values.Row(int(d.Row)))
	}
	whole := make([]float64, s.Columns)
	for kind := range s.Rows / s.folds {
		clear(whole)
		for fold := range s.folds {
			floats.Add(whole, s.train(fold, kind))
		}
		for fold := range s.folds {
			floats.SubTo(s.train(fold, kind), whole, s.train(fold, kind))
		}
	}
}

var (
	addMoments = portable.NewFormula(3, 0, func(g *graph.Graph, v, _ []graph.Node) {
		v[0], v[1] = g.Add(v[0], v[2]), g.FMA(v[2], v[2], v[1])
	})
	addMultiple      = portable.NewFormula(2, 1, func(g *graph.Graph, v, c []graph.Node) { v[0] = g.FMA(c[0], v[1], v[0]) })
	addCentredSquare = portable.NewFormula(3, 1, func(g *graph.Graph, v, c []graph.Node) {
		products, sums, mean := v[1], v[2], c[0]
		centred := g.Sub(products, g.Mul(mean, sums))
		v[0] = g.FMA(centred, centred, v[0])
	})
	logPosterior = portable.NewFormula(2, 1, func(g *graph.Graph, v, c []graph.Node) {
		missed, prior, rows := g.Sub(graph.One, g.Scale(0.999, v[0])), v[1], c[0]
		v[0] = g.FMA(g.Scale(-0.5, rows), g.Apply(graph.OpLog, missed), g.Apply(graph.OpLog, prior))
	})
)

// favourFits turns fits into chances: the priors, mixed with the posterior chance that each column is the one on which the targets lie along a line.
func favourFits(fits, priors []float64, rows int) {
	logPosterior.Apply([]float64{float64(rows)}, fits, priors)
	floats.Scale(pickyOdds, softmax(fits))
	floats.Add(fits, priors)
	normalise(fits)
}
