package learn

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/parallel"
)

const (
	mostCandidates = 1200
	mostChosen     = 400 // further rows come in random order: by then choosing gains little
	mostSwapped    = 100
)

// Choose returns the count rows of pool that are most worth labelling, given the rows
// that are labelled already. They are medoids: with them, every row of the pool is as
// close to a labelled one as can be.
func (s *Space) Choose(pool, labelled []int, count, workers int) []int {
	pool = shuffled(pool, newRandom(0, 0))
	m := s.newMedoids(arrays.Head(pool, mostCandidates), labelled, workers)
	var chosen []int
	for nearest := slices.Clone(m.labelled); len(chosen) < min(count, len(pool), mostChosen); {
		chosen = append(chosen, m.best(nearest, chosen))
		m.cover(nearest, chosen[len(chosen)-1])
	}
	for turn := 0; len(chosen) <= mostSwapped && turn < 2*len(chosen); turn++ {
		i := turn % len(chosen)
		others, nearest := slices.Concat(chosen[:i], chosen[i+1:]), slices.Clone(m.labelled)
		for _, other := range others {
			m.cover(nearest, other)
		}
		chosen[i] = m.best(nearest, others)
	}
	for i := 0; len(chosen) < min(count, len(pool)); i++ {
		if !slices.Contains(arrays.Head(chosen, mostChosen), i) {
			chosen = append(chosen, i)
		}
	}
	return arrays.Pick(pool, chosen)
}

// medoids holds the distances between the candidates, and from each to its nearest labelled row.
type medoids struct {
	apart    [][]float64
	labelled []float64
}

// distances returns the squared distance between two positions in rows.
func (s *Space) distances(rows []int) func(a, b int) float64 {
	// The simulation says most of how alike two rows are, and the features keep those apart that it does not.
	const featuresSay = 0.1
	b := s.coder.Blocks
	features, kernel, means := s.points(rows, b.Features.narrowed()), s.points(rows, b.Kernel), s.points(rows, b.Means.narrowed())
	simulationSays := 1.0
	if s.coder.Doubted {
		simulationSays = doubtedOdds * featuresSay
	}
	return func(a, b int) float64 {
		simulated := squaredDistance(kernel[a], kernel[b]) + squaredDistance(means[a], means[b])
		return float64(featuresSay*squaredDistance(features[a], features[b])) + float64(simulationSays*simulated/2)
	}
}

func (s *Space) newMedoids(candidates, labelled []int, workers int) medoids {
	rows := slices.Concat(candidates, arrays.Head(shuffled(labelled, newRandom(0, 1)), mostCandidates))
	distance := s.distances(rows)
	m := medoids{arrays.Matrix(len(candidates), len(candidates)), make([]float64, len(candidates))}
	_ = parallel.For(context.Background(), workers, len(candidates), func(_, a int) error { // no job fails
		row, nearest := m.apart[a], math.Inf(1)
		for b := range candidates {
			row[b] = distance(a, b)
		}
		for b := len(candidates); b < len(rows); b++ {
			nearest = min(nearest, distance(a, b))
		}
		m.labelled[a] = nearest
		return nil
	})
	return m
}

// best returns the candidate, not yet taken, that brings the total of nearest down furthest.
func (m medoids) best(nearest []float64, taken []int) int {
	best, least := 0, math.Inf(1)
	for i, row := range m.apart {
		total := 0.0
		for j, distance := range row {
			total += min(distance, nearest[j])
		}
		if total < least && !slices.Contains(taken, i) {
			best, least = i, total
		}
	}
	return best
}

func (m medoids) cover(nearest []float64, chosen int) {
	for j, distance := range m.apart[chosen] {
		nearest[j] = min(nearest[j], distance)
	}
}
