package learn

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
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

func (p projection) addTo(t *table) []int {
	const atOnce = 256 // rows, which bounds the memory
	axes := gp.NewMatrix(len(t.simulated), p.Directions.Columns)
	for rows := range slices.Chunk(upTo(axes.Rows), atOnce) {
		copy(axes.Data[len(axes.Data)/axes.Rows*rows[0]:], t.matrix(p.Columns, rows).Times(p.Directions).Data)
	}
	return t.add(columnsOf(axes)...)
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
func (s *Space) narrow(most int) error {
	b := &s.coder.Blocks
	if len(b.Features.Columns) > 2*most {
		// Those that matter to the simulation stay as they are, since axes would lose them among the rest.
		leading, rest := b.Features.part(1 / float64(most))
		if err := s.addAxes(&leading, rest); err != nil {
			return err
		}
		b.Features.Narrow = &leading
	}
	for _, wide := range []*block{&b.Unguided, &b.Means, &b.Trials} {
		if len(wide.Columns) > most {
			wide.Narrow = &block{}
			if err := s.addAxes(wide.Narrow, *wide); err != nil {
				return err
			}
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

// addAxes adds to a block the principal axes of another, each with the variance 1 and the share that it holds.
func (s *Space) addAxes(into *block, from block) error {
	weighted := s.matrix(from.Columns, s.coder.Landmarks)
	for i := range weighted.Rows {
		for j, share := range from.Shares {
			weighted.Row(i)[j] *= math.Sqrt(share)
		}
	}
	directions, err := gp.Principal(weighted, summaryAxes)
	if err != nil {
		return err
	}
	places := weighted.Times(directions).Transposed()
	for a := range places.Rows {
		variance := portable.Dot(places.Row(a), places.Row(a)) / float64(places.Columns)
		into.Shares = append(into.Shares, variance)
		for j, share := range from.Shares {
			directions.Row(j)[a] *= math.Sqrt(share / variance)
		}
	}
	p := projection{from.Columns, directions}
	s.coder.Summaries = append(s.coder.Summaries, p)
	for _, column := range p.addTo(&s.table) {
		into.Columns, into.Ties = append(into.Columns, column), append(into.Ties, []int{column})
	}
	return nil
}

func (b block) narrowed() block {
	if b.Narrow != nil {
		return *b.Narrow
	}
	return b
}
