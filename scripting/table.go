package scripting

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/text"
)

// Table holds the samples' features.
type Table struct {
	IDs     []string
	Columns []Column
	// Where, if not nil, gives the "file:line" of a row.
	Where func(row int) string
}

// Column is one feature. NaN is a missing value. In a column of text, Values index Levels.
type Column struct {
	Name   string
	Values []float64
	Levels []string
}

// Names lists the columns.
func (t *Table) Names() []string { return each(t.Columns, func(c Column) string { return c.Name }) }

// Find returns the column of that name or, failing that, of that name in another letter case.
func (t *Table) Find(name string) (*Column, bool) {
	index := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name })
	if index < 0 {
		index = slices.IndexFunc(t.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
	}
	if index < 0 {
		return nil, false
	}
	return &t.Columns[index], true
}

// Column is [Table.Find] with an error that offers the nearest spelling.
func (t *Table) Column(name string) (*Column, error) {
	if column, ok := t.Find(name); ok {
		return column, nil
	}
	return nil, text.Unknown("feature", name, t.Names())
}

// Missing is the error for a value that the model needs and the table lacks.
func (t *Table) Missing(row int, column *Column) error {
	err := fmt.Errorf("sample %s (row %d) has no value in column %q, which the model needs", t.IDs[row], row+1, column.Name)
	if t.Where != nil {
		return fmt.Errorf("%s: %w", t.Where(row), err)
	}
	return err
}

// Keys has a fingerprint of each row's values in the named columns, whatever their order.
// A column that is absent counts as one with no values.
func (t *Table) Keys(columns []string) []uint64 {
	keys := make([]uint64, len(t.IDs))
	for _, name := range columns {
		column, ok := t.Find(name)
		if !ok {
			continue
		}
		named := random.Key(0).Name(strings.ToLower(name))
		for row, value := range column.Values {
			switch {
			case math.IsNaN(value):
			case column.Levels != nil:
				keys[row] += uint64(named.Name(column.Levels[int(value)]))
			default:
				keys[row] += uint64(named.Bits(math.Float64bits(value + 0)))
			}
		}
	}
	return keys
}

// Text returns a cell as it is written, or "" if it is missing.
func (c *Column) Text(row int) string {
	switch value := c.Values[row]; {
	case math.IsNaN(value):
		return ""
	case c.Levels != nil:
		return c.Levels[int(value)]
	}
	return Outcome{Number: c.Values[row]}.String()
}
