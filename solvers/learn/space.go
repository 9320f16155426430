package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
	"github.com/simkern/simkern/solvers/parallel"
)

const (
	// mostLandmarks bounds the rows from which axes and scales are found. Their eigenvectors take 30 ms.
	mostLandmarks = 200
	// mostAxes hold nearly all of a kernel's variance, or of the trials' predictions.
	mostAxes = 16
)

// Space holds a dataset's rows as columns of numbers. It has seen no outcome, and is safe for concurrent use.
type Space struct {
	coder *coder
	table
	data    *Dataset
	workers int
}

// table is some rows as the members see them.
type table struct {
	// columns are the features', the kernel's axes, the signals' means, their single trials, the
	// model's predictions, and last the principal axes of blocks that are too wide for a process.
	columns   [][]float32
	simulated []bool // whether any trial says anything of a row
}

func (t *table) add(columns ...[]float32) (places []int) {
	for _, column := range columns {
		places, t.columns = append(places, len(t.columns)), append(t.columns, column)
	}
	return places
}

// matrix copies some columns of some rows.
func (t *table) matrix(columns, rows []int) gp.Matrix {
	const atOnce = 16 // columns, which stay in the cache
	m := gp.NewMatrix(len(rows), len(columns))
	for first := 0; first < len(columns); first += atOnce {
		some := arrays.Pick(t.columns, arrays.Head(columns[first:], atOnce))
		for i, row := range rows {
			into := m.Row(i)[first:]
			for j, column := range some {
				into[j] = float64(column[row])
			}
		}
	}
	return m
}

func matrixOf(rows [][]float64) gp.Matrix {
	m := gp.NewMatrix(len(rows), len(rows[0]))
	for i, row := range rows {
		copy(m.Row(i), row)
	}
	return m
}

func rowsOf(m gp.Matrix) [][]float64 {
	rows := make([][]float64, m.Rows)
	for i := range rows {
		rows[i] = m.Row(i)
	}
	return rows
}

func columnsOf(m gp.Matrix) [][]float32 {
	columns := make([][]float32, m.Columns)
	for j := range columns {
		columns[j] = make([]float32, m.Rows)
		for i := range m.Rows {
			columns[j][i] = float32(m.Row(i)[j])
		}
	}
	return columns
}

// coder turns any rows into a table. Its statistics come from the dataset, so new rows never affect each other.
type coder struct {
	Features  []featureCoder
	Landmarks []int // the rows whose kernel values are needed
	Kernel    gp.Embedding
	Responses *responseCoder // nil if they tell no rows apart
	Guesses   *guessCoder    // nil unless the runs give numbers
	Summaries []projection

	Blocks    blocks
	Relevance []float64 // of each feature to the simulation
	// Doubted means that the simulation's results do not follow from the columns that the model reads.
	Doubted bool
}

// NewSpace places every row of data. It does not look at the outcomes. The workers, by default all cores, do not affect it.
func NewSpace(ctx context.Context, data *Dataset, workers int) (*Space, error) {
	if err := portable.Ready(); err != nil {
		return nil, err
	}
	s, err := newWideSpace(ctx, data, workers)
	if err != nil {
		return nil, err
	}
	return s, s.narrow(ctx, mostNarrow)
}

func newWideSpace(ctx context.Context, data *Dataset, workers int) (*Space, error) {
	rows := len(data.IDs)
	c := &coder{Landmarks: slices.Sorted(slices.Values(arrays.Head(newRandom(0, 0).Perm(rows), mostLandmarks)))}
	var err error
	if c.Features, err = mapAll(ctx, workers, data.Features, newFeatureCoder); err != nil {
		return nil, err
	}
	if data.Kernel != nil {
		if c.Kernel, err = gp.NewEmbedding(c.similarities(data.Select(c.Landmarks)), mostAxes); err != nil {
			return nil, err
		}
	}
	if data.Responses != nil {
		if c.Responses, err = newResponseCoder(ctx, data.Responses, rows, c.Landmarks, workers); err != nil {
			return nil, err
		}
		if c.Guesses, err = newGuessCoder(data.Responses.Pick(c.Landmarks), c.Responses); err != nil {
			return nil, err
		}
	}
	s := &Space{coder: c, data: data, workers: workers}
	if s.table, c.Blocks, err = c.code(ctx, data.allRows(), workers); err != nil {
		return nil, err
	}
	s.shareOut()
	return s, s.guide(ctx)
}

func (c *coder) similarities(rows NewRows) gp.Matrix {
	kernel := gp.NewMatrix(len(rows.IDs), len(c.Landmarks))
	for i := range kernel.Rows {
		for j, landmark := range c.Landmarks {
			kernel.Row(i)[j] = rows.Similarity(i, landmark)
		}
	}
	return kernel
}

// code makes the table of some rows, and says where it put each block.
func (c *coder) code(ctx context.Context, rows NewRows, workers int) (t table, b blocks, err error) {
	count := len(rows.IDs)
	if !slices.EqualFunc(rows.Features, c.Features, func(column frame.Column, f featureCoder) bool {
		return column.Name == f.Name && column.Categorical() == f.Categorical && len(column.Values) == count
	}) {
		return t, b, fmt.Errorf("the rows do not have the %d features that the learner was fitted to", len(c.Features))
	}
	t.simulated = make([]bool, count)
	coded, err := mapAll(ctx, workers, upTo(len(c.Features)), func(j int) [][]float32 { return c.Features[j].code(rows.Features[j]) })
	if err != nil {
		return t, b, err
	}
	for _, columns := range coded {
		b.OfFeature = append(b.OfFeature, t.add(columns...))
	}
	b.Features.Columns = slices.Concat(b.OfFeature...)
	if c.Kernel.Means != nil {
		b.Kernel.Columns = t.add(c.codeKernel(rows, t.simulated)...)
	}
	if c.Responses != nil {
		if err := c.Responses.addTo(ctx, &t, &b, rows.Responses); err != nil {
			return t, b, err
		}
	}
	if c.Guesses != nil {
		if err := c.Guesses.addTo(&t, rows.Responses); err != nil {
			return t, b, err
		}
	}
	for _, p := range c.Summaries {
		t.add(p.of(&t)...)
	}
	return t, b, nil
}

func (c *coder) codeKernel(rows NewRows, compared []bool) [][]float32 {
	kernel := c.similarities(rows)
	for i := range compared {
		compared[i] = slices.ContainsFunc(kernel.Row(i), func(value float64) bool { return !math.IsNaN(value) })
	}
	places := c.Kernel.Place(kernel)
	for i := range places.Rows {
		for a, spread := range c.Kernel.Spreads {
			places.Row(i)[a] = float64(soften(places.Row(i)[a] / spread))
		}
	}
	return columnsOf(places)
}

// mapAll applies a function to each item, on several workers.
func mapAll[Item, Result any](ctx context.Context, workers int, items []Item, apply func(Item) Result) ([]Result, error) {
	results := make([]Result, len(items))
	return results, parallel.For(ctx, workers, len(items), func(_, i int) error {
		results[i] = apply(items[i])
		return nil
	})
}
