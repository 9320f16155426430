package kernel

import (
	"context"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/parallel"
)

// Match is the similarity that is 1 for equal responses, and otherwise 0.
type Match struct{}

// classes numbers the distinct responses of a trial from 0.
type classes struct {
	of       []int32 // by sample; -1 if it failed
	distinct int
}

// Prepare implements [Similarity].
func (Match) Prepare(trial Trial) (Comparison, error) {
	c := &classes{of: make([]int32, trial.Samples())}
	numbers := map[string]int32{}
	var key []byte
	for sample := range c.of {
		if !trial.Usable(sample) {
			c.of[sample] = -1
			continue
		}
		response := trial.Response(sample)
		if sample > 0 && c.of[sample-1] >= 0 && slices.Equal(response, trial.Response(sample-1)) {
			c.of[sample] = c.of[sample-1]
			continue
		}
		key = key[:0]
		for _, value := range response {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(value+0)) // +0 makes -0 into 0
		}
		number, seen := numbers[string(key)]
		if !seen {
			number = int32(len(numbers))
			numbers[string(key)] = number
		}
		c.of[sample] = number
	}
	c.distinct = len(numbers)
	return c, nil
}

func (c *classes) Among(samples []int) Comparison {
	return &classes{arrays.PickRows(c.of, 1, samples), c.distinct}
}

func (c *classes) Compare(tile *Tile) error {
	for tile.Next() {
		clear(tile.Z[:tile.Rows*TileColumns])
		for r, class := range c.of[tile.Row:][:tile.Rows] {
			for column, other := range c.of[tile.Column:][:tile.Columns] {
				if class == other {
					tile.Z[r*TileColumns+column] = 1
				}
			}
		}
	}
	return nil
}

// planes holds up to 64 trials, one in each bit of a word. Plane 0 marks the runs
// that succeeded, and the others are the binary digits of their classes.
type planes [][]uint64

func newPlanes(trials []*classes, samples int) planes {
	p := planes{make([]uint64, samples)}
	for bit, trial := range trials {
		for len(p) <= bits.Len(uint(max(trial.distinct, 2)-1)) {
			p = append(p, make([]uint64, samples))
		}
		for sample, class := range trial.of[:samples] {
			for digits := uint32(2*class + 1); class >= 0 && digits != 0; digits &= digits - 1 {
				p[bits.TrailingZeros32(digits)][sample] |= 1 << bit
			}
		}
	}
	return p
}

// addRow adds a sample's matches to its sums, using agree as working space.
func (p planes) addRow(sums []int64, sample int, agree []uint64) {
	agree = agree[:len(sums)]
	ran, first, ownRan, ownFirst := p[0][:len(agree)], p[1][:len(agree)], p[0][sample], p[1][sample]
	for j := range agree {
		agree[j] = ownRan & ran[j] &^ (ownFirst ^ first[j])
	}
	for _, plane := range p[2:] {
		own, others := plane[sample], plane[:len(agree)]
		for j := range agree {
			agree[j] &^= own ^ others[j]
		}
	}
	for j, word := range agree {
		sums[j] += int64(bits.OnesCount64(word)) * Unit
	}
}

// addMatches compares 64 trials in a few operations. Those in which all samples agree are only counted.
func (s *Sums) addMatches(ctx context.Context, workers int, trials []*classes) error {
	if len(trials) == 0 {
		return nil
	}
	telling := slices.DeleteFunc(slices.Clone(trials), func(c *classes) bool { return c.distinct == 1 && !slices.Contains(c.of, -1) })
	agreed := int64(len(trials)-len(telling)) * Unit
	var words []planes
	for chunk := range slices.Chunk(telling, 64) {
		words = append(words, newPlanes(chunk, s.End))
	}
	const rowsPerJob = 64
	agree := make([][]uint64, parallel.Workers(workers))
	return parallel.For(ctx, workers, (s.End-s.First+rowsPerJob-1)/rowsPerJob, func(worker, job int) error {
		if agree[worker] == nil {
			agree[worker] = make([]uint64, s.End)
		}
		first := s.First + job*rowsPerJob
		for sample := first; sample < min(first+rowsPerJob, s.End); sample++ {
			sums := s.Row(sample)
			for j := range sums {
				sums[j] += agreed
			}
			for _, p := range words {
				p.addRow(sums, sample, agree[worker])
			}
			s.advance(len(sums) * len(trials))
		}
		return nil
	})
}
