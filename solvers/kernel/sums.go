package kernel

import (
	"context"
	"fmt"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/parallel"
)

// Unit is a z of 1 in fixed point.
const Unit = 1 << 40

// MaxTrials is the most trials whose sum is sure to fit, as a built-in z is at least -3.
const MaxTrials = 2_000_000

// Region is part of the kernel's lower triangle, diagonal included: the rows from
// First up to End, as far as the first Columns columns. A band of the whole kernel
// has Columns ≥ End. To compare new samples with n known ones, put them after the
// known ones in each trial, and take Region{n, n + new, n}.
type Region struct{ First, End, Columns int }

// Triangle returns the whole lower triangle for n samples.
func Triangle(n int) Region { return Region{0, n, n} }

// Len returns the number of entries.
func (r Region) Len() int { return r.start(r.End) }

// start returns the number of entries in the rows before the given one.
func (r Region) start(row int) int {
	before := func(row int) int {
		sloping := min(row, r.Columns)
		return sloping*(sloping+1)/2 + (row-sloping)*r.Columns
	}
	return before(row) - before(r.First)
}

// Sums holds, for a region, the sum of z over the trials added so far. The sums of
// different trials are merged by adding their Values.
type Sums struct {
	Region
	// Values holds one row after another, in multiples of 1/Unit.
	Values []int64
	// Trials is how many there will be in the end, which bounds the size of each z.
	Trials int
	// Advance, unless it is nil, is told of pairs as they are compared, from any goroutine.
	Advance func(pairs int)
}

func (s *Sums) advance(pairs int) {
	if s.Advance != nil {
		s.Advance(pairs)
	}
}

// NewSums returns zeros for a region of a kernel that will have so many trials in all.
func NewSums(region Region, trials int) *Sums {
	values := make([]int64, region.Len())
	arrays.PreferHugePages(values)
	return &Sums{Region: region, Values: values, Trials: trials}
}

// Row returns the sums of a sample, from column 0.
func (s *Sums) Row(sample int) []int64 { return s.Values[s.start(sample):s.start(sample+1)] }

// Add adds a group of trials, on parallel.Workers(workers) goroutines. Larger groups
// are faster: four or more for curves, and 64 for [Match]. After an error, which may
// be a [*RangeError], the sums are of no use.
func (s *Sums) Add(ctx context.Context, workers int, group []*Prepared) error {
	if s.Trials < len(group) || s.Trials > MaxTrials {
		return fmt.Errorf("kernel: cannot add %d of %d trials; the limit is %d", len(group), s.Trials, MaxTrials)
	}
	var matches []*classes
	var others []*Prepared
	for _, p := range group {
		if p.trial.Samples() < s.End {
			return fmt.Errorf("kernel: a trial has %d samples, not %d", p.trial.Samples(), s.End)
		}
		if c, ok := p.comparison.(*classes); ok {
			matches = append(matches, c)
		} else {
			others = append(others, p)
		}
	}
	if err := s.addMatches(ctx, workers, matches); err != nil || len(others) == 0 {
		return err
	}
	// Short strips keep many workers busy on a small kernel.
	const jobsEach = 4
	strips := s.strips(stripRows)
	for rows := stripRows / 2; rows >= TileRows && len(strips) < jobsEach*(parallel.Workers(workers)-1); rows /= 2 {
		strips = s.strips(rows)
	}
	adders := make([]*adder, parallel.Workers(workers))
	return parallel.For(ctx, workers, len(strips), func(worker, job int) (err error) {
		if adders[worker] == nil {
			if adders[worker], err = newAdder(s); err != nil {
				return err
			}
		}
		return adders[worker].add(ctx, strips[job], others)
	})
}

// stripRows is enough rows to repay laying out a tile's columns, and few enough for
// their sums to stay in the last cache.
const stripRows = 96 * TileRows

// strips divides the region into jobs of one Tile each.
func (r Region) strips(rows int) []Tile {
	var strips []Tile
	for first := r.First; first < r.End; first += rows {
		end := min(first+rows, r.End)
		for column, columns := 0, min(r.Columns, end); column < columns; column += TileColumns {
			strips = append(strips, Tile{Column: column, Columns: min(TileColumns, columns-column), Row: max(first, column), end: end})
		}
	}
	return strips
}
