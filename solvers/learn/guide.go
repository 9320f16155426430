package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

const (
	// mostGuideRows settle a feature's relevance to within about 0.002.
	mostGuideRows = 2000
	// leastExplained lies between what the columns explain of a real simulation, over a half, and of a shuffled one, next to none.
	leastExplained = 0.4
)

// guide asks the simulation which features matter, and whether it follows from them at all.
func (s *Space) guide(ctx context.Context) error {
	c, b := s.coder, &s.coder.Blocks
	c.Relevance = make([]float64, len(c.Features))
	rows := arrays.Head(newRandom(0, 0).Perm(len(s.simulated)), mostGuideRows)
	simulated := newCloud(rows, s.simulatedPoints(rows))
	if len(simulated.points[0]) == 0 || len(rows) < 2 {
		return nil
	}
	explained, err := mapAll(ctx, s.workers, s.data.Features, simulated.explainedBy)
	if err != nil {
		return err
	}
	// A feature's share is what it explains beyond the luckiest of as many idle ones.
	luck, shares := math.Sqrt(2*graph.Log(float64(len(c.Features)+1))), make([]float64, 0, len(b.Features.Columns))
	for j, own := range explained {
		c.Relevance[j] = max(own.share, 0)
		for range b.OfFeature[j] {
			shares = append(shares, math.Sqrt(max(own.share-float64(2*luck*own.doubt), 0))/float64(len(b.OfFeature[j])))
		}
	}
	if len(shares) > 2*mostNarrow {
		b.Unguided = b.Features
		floats.Add(normalise(shares), b.Features.Shares)
		b.Features.Shares = normalise(shares)
	}
	if s.data.Read != nil {
		if explained, err = mapAll(ctx, s.workers, s.data.Read, simulated.explainedBy); err != nil {
			return err
		}
	}
	var total, variance float64
	for _, own := range explained {
		total, variance = total+own.share, variance+portable.Square(own.doubt)
	}
	if len(b.Features.Columns) > 0 && total+2*math.Sqrt(variance) < leastExplained {
		// Features that act only together escape that sum, but not a forest.
		c.Doubted = s.forestExplains(arrays.Head(rows, mostLandmarks)) < leastExplained/4
	}
	return nil
}

// forestExplains is the share of the simulation's variance that a forest predicts from the features.
func (s *Space) forestExplains(rows []int) float64 {
	t := &Training{table: &s.table, Rows: rows, Targets: matrixOf(s.simulatedPoints(rows)), Random: newRandom(0, 2)}
	_, leftOut := trees{blocks: []block{s.coder.Blocks.Features}}.Fit(t)
	return 1 - ratio(squaredDistance(leftOut.Data, t.Targets.Data), portable.Dot(t.Targets.Data, t.Targets.Data))
}

func (d *Dataset) read() []frame.Column {
	if d.Read != nil {
		return d.Read
	}
	return d.Features
}

// simulatedPoints places rows by the kernel's axes, or by the mean responses if there is no kernel.
func (s *Space) simulatedPoints(rows []int) [][]float64 {
	if kernel := s.coder.Blocks.Kernel; len(kernel.Columns) > 0 {
		return s.points(rows, kernel)
	}
	return s.points(rows, s.coder.Blocks.Means)
}

// points returns some rows of a block, centred, and scaled by the roots of the columns' shares.
func (t *table) points(rows []int, b block) [][]float64 {
	columns := t.matrix(b.Columns, rows).Transposed()
	points := arrays.Matrix(len(rows), columns.Rows)
	for j, share := range b.Shares {
		centre := portable.Sum(columns.Row(j)) / float64(len(rows))
		for i, value := range columns.Row(j) {
			points[i][j] = (value - centre) * math.Sqrt(share)
		}
	}
	return points
}
