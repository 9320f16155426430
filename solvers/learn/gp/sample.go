package gp

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/random"
)

// The prior. Each quantity is its median times exp(spread × u), with u standard normal. The
// medians split a variance of 1 about evenly, and predictions barely change if one is halved or doubled.
const (
	slopeMedian, weightMedian, heightMedian = 0.11, 0.45, 0.22
	noiseMedian, groupMedian                = 0.45, 0.11

	// blockSpread lets a block count twenty times more or less than its median.
	blockSpread = 1.5
	// noiseSpread is wider, as outcomes range from exact to nearly all noise.
	noiseSpread = 2.5
	// The spread of the ties is itself drawn: it is large if a few columns matter, and small if all do.
	tieMedian, tieSpread = 0.7, 0.4

	leastNoise = 1e-5 // keeps the covariance invertible when rows are equal
)

// Column is the prior of one column's slope and weight.
type Column struct {
	// Slope and Weight multiply their medians.
	Slope, Weight float64
	// The columns of a block share one random factor for their slopes, and one for their weights.
	Block int
	// Ties number further random factors, which are shared by all columns that list them.
	Ties []int
}

// draw is a setting with the noise that goes with it.
type draw struct {
	Setting
	noise       float64
	groupEffect float64 // the variance of what a group's rows have in common
}

// sampler draws settings from their posterior.
type sampler struct {
	*exact
	draw
	// u has the standard normal numbers behind the draw, and gradient the log evidence's slope by each.
	u, gradient factors

	// These are scratch space for the gradient.
	alphas, along, byRow, byColumn Matrix
	ones                           []float64
	squares                        Matrix // of X
}

// factors names the parts of all.
type factors struct {
	all, slopes, weights, ties    []float64
	height, noise, group, unequal *float64
}

func newFactors(columns []Column) factors {
	blocks, ties := 0, 0
	for _, column := range columns {
		blocks = max(blocks, column.Block+1)
		for _, tie := range column.Ties {
			ties = max(ties, tie+1)
		}
	}
	all := make([]float64, 4+2*blocks+ties)
	return factors{all, all[4 : 4+blocks], all[4+blocks : 4+2*blocks], all[4+2*blocks:], &all[0], &all[1], &all[2], &all[3]}
}

func newSampler(p Problem) *sampler {
	rows, columns := p.X.Rows, p.X.Columns
	s := &sampler{
		exact: newExact(p), u: newFactors(p.Columns), gradient: newFactors(p.Columns),
		alphas: NewMatrix(p.Targets.Columns, rows), along: NewMatrix(rows, columns), byRow: NewMatrix(2, rows), byColumn: NewMatrix(3, columns),
		ones: ones(rows),
	}
	s.squares = s.points.squares.Transposed()
	s.Constant = p.Misfit * p.Misfit
	s.Slopes, s.Weights = make([]float64, columns), make([]float64, columns)
	return s
}

func (s *sampler) spreadOfTies() float64 {
	return float64(tieMedian * graph.Exp(tieSpread**s.u.unequal))
}

func exps(us []float64, spread, shift float64) []float64 {
	values := make([]float64, len(us))
	for i, u := range us {
		values[i] = graph.Exp(float64(spread*u) + shift)
	}
	return values
}

// set turns the u into a draw, and solves for it.
func (s *sampler) set() {
	spread := s.spreadOfTies()
	ties := exps(s.u.ties, spread, -spread*spread/2) // whose mean is 1
	slopes, weights := exps(s.u.slopes, blockSpread, 0), exps(s.u.weights, blockSpread, 0)
	for j, column := range s.Columns {
		tied := 1.0
		for _, tie := range column.Ties {
			tied *= ties[tie]
		}
		s.Slopes[j] = slopeMedian * column.Slope * slopes[column.Block] * tied
		s.Weights[j] = weightMedian * column.Weight * weights[column.Block] * tied
	}
	s.Height = s.Misfit * heightMedian * graph.Exp(blockSpread**s.u.height)
	s.groupEffect = s.Misfit * groupMedian * graph.Exp(blockSpread**s.u.group)
	s.noise = float64(s.Misfit*noiseMedian*graph.Exp(noiseSpread**s.u.noise)) + leastNoise
	s.solve(s.draw)
}

// byCovariance overwrites the inverse with the upper triangle of the log evidence's derivative by the covariance,
// W = (α αᵀ − outputs × inverse) / 2 (Rasmussen and Williams 2006, equation 5.9). An entry off the diagonal counts twice.
func (s *sampler) byCovariance() Matrix {
	w := s.inverse
	s.alphas.setTransposed(s.alpha)
	w.updateUpper(upTo(s.alphas.Rows), -s.freedom(), s.alpha.plain(), s.alphas)
	for i := range w.Rows {
		clear(w.Row(i)[i/tileColumns*tileColumns : i])
		w.Row(i)[i] /= 2
	}
	return w
}

// throughBumps takes W and the nearnesses, and gives the derivatives by the height and by each squared distance.
var throughBumps = portable.NewFormula(3, 1, func(g *graph.Graph, v, c []graph.Node) {
	w, nearness, height := v[0], v[2], c[0]
	v[1] = g.Mul(w, g.Mul(nearness, nearness))
	v[2] = g.Mul(g.Mul(v[1], nearness), g.Scale(-0.5, height))
})

// forms sets a row of byColumn to xᵀ W x, for each column x of X and an upper triangular W.
func (s *sampler) forms(row int, w Matrix) []float64 {
	for rows := range upTo(w.Rows).parts(2 * tileRows) {
		s.along.update(rows, upTo(s.X.Columns), span{rows.from, w.Rows}, 0, w.plain(), s.X, 1)
	}
	multiply.Apply(nil, s.along.Data, s.X.Data)
	return s.byColumn.setRow(row, s.ones, s.along)
}

// differentiate finds the gradient of the log evidence by the u. It overwrites the solution.
func (s *sampler) differentiate() {
	w, byHeight, byDistance := s.byCovariance(), s.factor, s.nearnesses
	throughBumps.Apply([]float64{s.Height}, w.Data, byHeight.Data, byDistance.Data)
	by := s.gradient
	clear(by.all)
	*by.height = blockSpread * s.Height * portable.Sum(s.byRow.setRow(0, s.ones, byHeight))
	pulls := s.byRow.setRow(1, s.ones, byDistance) // each row's sum of the derivatives by its distances
	for i := range pulls {
		pulls[i] += portable.Dot(byDistance.Row(i)[i:], s.ones)
		*by.noise += w.Row(i)[i]
	}
	*by.noise *= noiseSpread * (s.noise - leastNoise)
	s.eachPairInGroups(func(i, k int) { *by.group += w.Row(i)[k] })
	*by.group *= blockSpread * s.groupEffect

	bySlope, across, own := s.forms(0, w), s.forms(1, byDistance), s.byColumn.setRow(2, pulls, s.squares)
	spread := s.spreadOfTies()
	for j, column := range s.Columns {
		slope, weight := float64(bySlope[j]*s.Slopes[j]), float64((own[j]-across[j]-across[j])*s.Weights[j])
		by.slopes[column.Block] += float64(blockSpread * slope)
		by.weights[column.Block] += float64(blockSpread * weight)
		for _, tie := range column.Ties {
			by.ties[tie] += float64(spread * (slope + weight))
			*by.unequal += float64(tieSpread * spread * (s.u.ties[tie] - spread) * (slope + weight))
		}
	}
}

// run takes Langevin steps with momentum, each u at a stride that suits how steep it has
// been. It calls visit at so many evenly spaced steps, after the first third.
func (s *sampler) run(key random.Key, draws int, visit func()) {
	const inertia, pace, memory = 0.7, 0.7, 20
	u, stream := s.u.all, key.Stream()
	speeds, steepness := make([]float64, len(u)), make([]float64, len(u))
	steps := s.Effort * min(max(6400/s.X.Rows, 50), 128) // more where they are cheap
	every := max(steps*2/3/draws, 1)
	for step := range steps {
		s.set()
		if left := steps - 1 - step; left%every == 0 && left/every < draws {
			visit()
		}
		s.differentiate()
		for i, slope := range s.gradient.all {
			steepness[i] += (portable.Square(slope) - steepness[i]) / float64(min(step+1, memory))
			stride, kick := pace/math.Sqrt(1+steepness[i]), float64(math.Sqrt(1-inertia*inertia)*stream.Normal())
			speeds[i] = float64(inertia*speeds[i]) + kick + float64(stride*(slope-u[i]))
			u[i] += float64(stride * speeds[i])
		}
	}
}
