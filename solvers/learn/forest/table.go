package forest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// maxBins is what a bitset of two levels can mark.
const maxBins = 64 * 64

// Table is training rows, ranked column by column. It is safe for concurrent use.
type Table struct {
	rows    int
	columns []column
}

type column struct {
	bins        []uint16  // each row's rank among the distinct values
	ascending   []entry   // meaningless with more than mostEntries rows
	low, high   []float64 // each bin's range
	categorical bool
}

// NewTable ranks the rows, which must be finite and of one length. A categorical
// column is split by subsets of its levels; categorical may be nil. A column with
// more than 4,096 distinct values is cut into that many quantiles, as a number.
func NewTable(rows [][]float64, categorical []bool) (*Table, error) {
	if len(rows) == 0 {
		return nil, errors.New("forest: there are no rows")
	}
	width := len(rows[0])
	if categorical != nil && len(categorical) != width {
		return nil, fmt.Errorf("forest: %d categorical marks for %d columns", len(categorical), width)
	}
	for i, row := range rows {
		if len(row) != width {
			return nil, fmt.Errorf("forest: row %d has %d columns, and row 1 has %d", i+1, len(row), width)
		}
		if j := slices.IndexFunc(row, func(x float64) bool { return !finite(x) }); j >= 0 {
			return nil, fmt.Errorf("forest: row %d, column %d is %v", i+1, j+1, row[j])
		}
	}
	table := &Table{rows: len(rows), columns: make([]column, width)}
	cells := make([]cell, len(rows))
	for j := range table.columns {
		for i, row := range rows {
			cells[i] = cell{row[j], i}
		}
		table.columns[j] = rank(cells, categorical != nil && categorical[j])
	}
	return table, nil
}

type cell struct {
	value float64
	row   int
}

func rank(cells []cell, categorical bool) column {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.value, b.value) })
	distinct := 1
	for i := 1; i < len(cells); i++ {
		if cells[i].value != cells[i-1].value {
			distinct++
		}
	}
	bins := min(distinct, maxBins)
	c := column{make([]uint16, len(cells)), make([]entry, len(cells)), make([]float64, bins), make([]float64, bins), categorical && distinct == bins}
	position, bin := -1, -1
	for i, cell := range cells {
		if i == 0 || cell.value != cells[i-1].value {
			position++
			if next := position * bins / distinct; next != bin {
				bin = next
				c.low[bin] = cell.value
			}
			c.high[bin] = cell.value
		}
		c.bins[cell.row] = uint16(bin)
		c.ascending[i] = entry(bin<<16 | cell.row)
	}
	return c
}

// between returns a threshold that parts two bins.
func (c *column) between(left, right uint16) float64 {
	if middle := float64(c.high[left]/2) + float64(c.low[right]/2); middle < c.low[right] {
		return max(middle, c.high[left])
	}
	return c.high[left]
}

func (c *column) levels(bins []uint16) []float64 {
	levels := make([]float64, len(bins))
	for i, bin := range bins {
		levels[i] = c.low[bin]
	}
	return levels
}
