package learn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/parallel"
)

// blocks say which columns hold what.
type blocks struct {
	Features, Kernel, Means, Trials block
	// Unguided is the features with equal shares. In a wide table, the simulation sets those of Features.
	Unguided  block
	OfFeature [][]int
	// Votes has, for each class that runs give, the column with the share of trials that gave it.
	Votes map[string]int
}

// block is columns of one origin, each with its share of the attention.
type block struct {
	Columns []int
	Shares  []float64
	// Ties lists, for each column, the factors that it has in common with others in a process.
	Ties [][]int
	// Variety is how many different things the block tells: the trials of one signal count once.
	Variety int
	// Narrow, if not nil, stands in for a block that is too wide for a process.
	Narrow *block
}

// projection makes principal axes of some columns.
type projection struct {
	Columns    []int
	Directions gp.Matrix
}

func (p projection) of(t *table) [][]float32 {
	const atOnce = 64 // rows, which bounds the memory
	axes := gp.NewMatrix(len(t.simulated), p.Directions.Columns)
	for rows := range slices.Chunk(upTo(axes.Rows), atOnce) {
		copy(axes.Data[len(axes.Data)/axes.Rows*rows[0]:], t.matrix(p.Columns, rows).Times(p.Directions).Data)
	}
	return columnsOf(axes)
}

// shareOut gives each column its share of its block, and its ties.
func (s *Space) shareOut() {
	c, b := s.coder, &s.coder.Blocks
	b.Features.Shares = normalise(slices.Repeat([]float64{1}, len(b.Features.Columns)))
	b.Kernel.Shares = normalise(slices.Clone(c.Kernel.Shares))
	for _, own := range []*block{&b.Features, &b.Kernel} {
		own.Variety = len(own.Columns)
		for _, column := range own.Columns {
			own.Ties = append(own.Ties, []int{column})
		}
	}
	if r := c.Responses; r != nil {
		b.Means.Shares, b.Means.Variety, b.Trials.Variety = r.shares(), len(r.Signals), len(r.Signals)
		curve := 0 // its tie is negative, and so no column's
		for j, signal := range r.Signals {
			ties := []int{b.Means.Columns[j]}
			if j > 0 && r.Signals[j-1].Entity != signal.Entity {
				curve = j
			}
			if curve != j || !signal.Last {
				ties = append(ties, -1-curve)
			}
			b.Means.Ties = append(b.Means.Ties, ties)
			for range r.Singles {
				b.Trials.Shares, b.Trials.Ties = append(b.Trials.Shares, b.Means.Shares[j]/float64(len(r.Singles))), append(b.Trials.Ties, ties)
			}
		}
	}
}

const (
	// mostNarrow is the most signals that a process takes one by one, as its cost grows with their number.
	// It takes twice as many features.
	mostNarrow = 64
	// summaryAxes stand in for a wider block.
	summaryAxes = 24
)

// narrow gives a stand-in to each block that is too wide for a process.
func (s *Space) narrow(ctx context.Context, most int) error {
	b := &s.coder.Blocks
	var wide []block
	var standIns []*block
	if len(b.Features.Columns) > 2*most {
		// Those that matter to the simulation stay as they are, since axes would lose them among the rest.
		leading, rest := b.Features.part(1 / float64(most))
		b.Features.Narrow = &leading
		wide, standIns = append(wide, rest), append(standIns, &leading)
	}
	for _, whole := range []*block{&b.Unguided, &b.Means, &b.Trials} {
		if len(whole.Columns) > most {
			whole.Narrow = &block{}
			wide, standIns = append(wide, *whole), append(standIns, whole.Narrow)
		}
	}
	found := make([]axes, len(wide))
	err := parallel.For(ctx, s.workers, len(wide), func(_, i int) (err error) {
		found[i], err = s.findAxes(wide[i])
		return err
	})
	if err != nil {
		return err
	}
	for i, into := range standIns {
		s.coder.Summaries, into.Shares = append(s.coder.Summaries, found[i].projection), append(into.Shares, found[i].shares...)
		for _, column := range s.add(found[i].columns...) {
			into.Columns, into.Ties = append(into.Columns, column), append(into.Ties, []int{column})
		}
	}
	if b.Unguided.Columns == nil {
		b.Unguided = b.Features
	}
	return nil
}

// part divides a block into the columns with more than some share, and the rest.
func (b block) part(least float64) (leading, rest block) {
	for j, share := range b.Shares {
		into := &rest
		if share > least {
			into = &leading
		}
		into.Columns, into.Shares, into.Ties = append(into.Columns, b.Columns[j]), append(into.Shares, share), append(into.Ties, b.Ties[j])
	}
	return leading, rest
}

// axes are a block's principal ones, each with the variance 1 and the share that it holds.
type axes struct {
	projection
	columns [][]float32
	shares  []float64
}

func (s *Space) findAxes(from block) (axes, error) {
	weighted, roots := s.matrix(from.Columns, s.coder.Landmarks), make([]float64, len(from.Shares))
	for j, share := range from.Shares {
		roots[j] = math.Sqrt(share)
	}
	for i := range weighted.Rows {
		floats.Mul(weighted.Row(i), roots)
	}
	directions, err := gp.Principal(weighted, summaryAxes)
	if err != nil {
		return axes{}, err
	}
	found := axes{projection: projection{from.Columns, directions}}
	for a, places := range rowsOf(weighted.Times(directions).Transposed()) {
		variance := portable.Dot(places, places) / float64(len(places))
		found.shares = append(found.shares, variance)
		for j, root := range roots {
			directions.Row(j)[a] *= root / math.Sqrt(variance)
		}
	}
	found.columns = found.of(&s.table)
	return found, nil
}

func (b block) narrowed() block {
	if b.Narrow != nil {
		return *b.Narrow
	}
	return b
}
