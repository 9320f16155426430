// Package kernel builds the simulation kernel of Deist et al. (2019): K(i, j) is the
// mean, over trials, of the similarity z of the responses of samples i and j.
//
// Each z is rounded to a multiple of 2⁻⁴⁰ and summed as an integer, so neither the
// order of trials nor their division among groups, workers or machines can change a
// bit. A trial in which a sample failed is left out of that sample's pairs only.
//
// [Prepare] each trial, add groups of them to the [Sums] of a [Region], and divide by
// the trials that each pair shares with [Counts.Means].
package kernel

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// Trial holds every sample's response in one trial.
type Trial struct {
	// Width is the length of one response: 1 for a class or number, or entities × times.
	Width int
	// Responses holds one response after another. Those of failed runs may be anything.
	Responses []float64
	// Failed marks the samples whose run failed. It may be nil.
	Failed []bool
}

// Samples returns the number of samples.
func (t Trial) Samples() int { return len(t.Responses) / t.Width }

// Response returns what a sample gave.
func (t Trial) Response(sample int) []float64 { return t.Responses[sample*t.Width:][:t.Width] }

// Usable reports whether a sample's run succeeded.
func (t Trial) Usable(sample int) bool { return t.Failed == nil || !t.Failed[sample] }

// Similarity says how alike two responses are. Its z must depend on those two
// responses alone, and not on which comes first.
type Similarity interface {
	// Prepare does the work that all pairs of a trial share. It may keep the trial,
	// and may be called by several goroutines at once.
	Prepare(Trial) (Comparison, error)
}

// Comparison gives z for the pairs of one trial.
type Comparison interface {
	// Compare fills tile.Z after each tile.Next. It is called by several goroutines at once.
	Compare(tile *Tile) error
	// Among narrows the comparison to some of its samples, which it numbers from 0.
	Among(samples []int) Comparison
}

// Prepared is a trial that is ready to be summed. It refers to the trial's slices.
type Prepared struct {
	trial      Trial
	comparison Comparison
	failures   bool
}

// Prepare readies a trial for any number of regions.
func Prepare(similarity Similarity, trial Trial) (*Prepared, error) {
	if trial.Width < 1 || len(trial.Responses)%trial.Width != 0 || trial.Failed != nil && len(trial.Failed) != trial.Samples() {
		return nil, fmt.Errorf("kernel: %d values and %d failure marks are not whole responses of width %d",
			len(trial.Responses), len(trial.Failed), trial.Width)
	}
	comparison, err := similarity.Prepare(trial)
	if err != nil {
		return nil, err
	}
	return &Prepared{trial, comparison, slices.Contains(trial.Failed, true)}, nil
}

// Pair names two samples by their positions.
type Pair struct{ I, J int }

// Among returns this trial's z for all pairs of at most [TileRows] samples, as the rows of a lower
// triangle, with NaN where a run failed. Their spread over trials gives the kernel's standard error.
func (p *Prepared) Among(ctx context.Context, samples []int) ([][]float64, error) {
	tile := &Tile{Columns: len(samples), Z: make([]float64, len(samples)*TileColumns), end: len(samples), ctx: ctx}
	if err := p.comparison.Among(samples).Compare(tile); err != nil {
		return nil, err
	}
	rows := make([][]float64, len(samples))
	for i := range rows {
		rows[i] = slices.Clone(tile.Z[i*TileColumns:][:i+1])
		for j := range rows[i] {
			if !p.trial.Usable(samples[i]) || !p.trial.Usable(samples[j]) {
				rows[i][j] = math.NaN()
			}
		}
	}
	return rows, nil
}

// The greatest size of a Tile.
const (
	TileRows    = 48
	TileColumns = 128
)

// Tile asks for z between some fixed samples, its columns, and many others, its rows,
// which come a few at a time. A Comparison lays the columns out once, and then loops:
//
//	for tile.Next() {
//		// tile.Z[r*TileColumns+c] = z(tile.Row+r, tile.Column+c)
//	}
type Tile struct {
	Column, Columns int // the first, and how many
	Row, Rows       int
	// Z has at least Rows × TileColumns places. Those beyond Rows or Columns, those
	// of failed runs, and those whose column exceeds their row may be given any value.
	Z []float64

	end    int
	filled func(*Tile) bool
	ctx    context.Context // may be nil
}

// Stopped returns the cause, if the work has been cancelled. A slow Comparison should ask between rows.
func (t *Tile) Stopped() error {
	if t.ctx == nil {
		return nil
	}
	return context.Cause(t.ctx)
}

// pairs counts the kernel's entries in some of the tile's rows.
func (t *Tile) pairs(first, end int) int {
	return Region{first - t.Column, end - t.Column, t.Columns}.Len()
}

// Next takes what is in Z and moves to the next rows. It reports whether there are any.
func (t *Tile) Next() bool {
	if t.Rows > 0 && t.filled != nil && !t.filled(t) {
		return false
	}
	t.Row += t.Rows
	t.Rows = min(TileRows, t.end-t.Row)
	return t.Rows > 0
}
