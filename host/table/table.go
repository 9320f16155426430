// Package table reads and writes the tables of every command.
//
// [Read] takes CSV, TSV and Excel workbooks as people save them, and gives cells
// as text. A [Column] then offers typed views. Whatever could be misread is an
// error that names the file, line, column and value.
//
// [ReadMatrix] and [ReadBits] are the lean ways to read many numbers, or many yes/no
// values. [Writer] writes CSV that is safe to open in a spreadsheet.
package table

import (
	"fmt"
	"slices"

	"github.com/simkern/simkern/solvers/text"
)

// Table is a rectangle of text cells, with at least one row and one column.
type Table struct {
	Path    string // the file, with "#sheet" if a workbook has several
	Named   bool   // whether there was a header; if not, names are "column 1" and so on
	Columns []*Column
	Notes   []string // what was left out, in words for the user

	lines        []int
	decimalComma bool // some cell can only be a number with a decimal comma
}

// Header says whether a table's first row holds names.
type Header int

// The ways to treat the first row.
const (
	DetectHeader Header = iota
	WithHeader
	NoHeader
)

// Read reads a CSV, TSV or .xlsx file, gzipped or not. "book.xlsx#Sheet" picks a sheet.
func Read(path string) (*Table, error) { return ReadAs(path, DetectHeader) }

// ReadAs is [Read] for callers that know whether there is a header.
func ReadAs(path string, header Header) (*Table, error) {
	source, err := open(path)
	if err != nil {
		return nil, err
	}
	defer source.close()
	found, err := source.grid(maxCells)
	if err != nil {
		return nil, err
	}
	return found.wholeTable(header)
}

func (g *grid) wholeTable(header Header) (*Table, error) {
	if g.partial {
		return nil, fmt.Errorf("%s: a table may have at most %d cells", g.path, maxCells)
	}
	return g.table(header)
}

// Len is the number of rows, without the header.
func (t *Table) Len() int { return len(t.lines) }

// Where gives "file:line" for a row, counted from 0.
func (t *Table) Where(row int) string { return fmt.Sprintf("%s:%d", t.Path, t.lines[row]) }

// Names lists the columns' names.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Column returns the column of that name. If none is spelt exactly so, letter
// case is ignored, and spaces, underscores and hyphens count as the same.
func (t *Table) Column(name string) (*Column, error) {
	switch matches := t.matches(name); len(matches) {
	case 0:
		if !t.Named {
			return nil, fmt.Errorf("%s: no column %q, as the table has no header row", t.Path, name)
		}
		return nil, fmt.Errorf("%s: %w", t.Path, text.Unknown("column", name, t.Names()))
	case 1:
		return matches[0], nil
	default:
		return nil, fmt.Errorf("%s: %q could be column %q or %q; rename one", t.Path, name, matches[0].Name, matches[1].Name)
	}
}

// Find is [Table.Column] for a column that may be absent.
func (t *Table) Find(name string) (*Column, bool) {
	if matches := t.matches(name); len(matches) == 1 {
		return matches[0], true
	}
	return nil, false
}

func (t *Table) matches(name string) []*Column {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return t.Columns[i : i+1]
	}
	var matches []*Column
	key := foldName(name)
	for _, column := range t.Columns {
		if column.key == key {
			matches = append(matches, column)
		}
	}
	return matches
}

// Vector returns the values of a table that is one column, or one row with no header.
func (t *Table) Vector() (*Column, error) {
	if len(t.Columns) == 1 {
		return t.Columns[0], nil
	}
	if t.Len() > 1 || t.Named {
		return nil, fmt.Errorf("%s: expected one row or one column of values, but found %d rows of %d columns", t.Path, t.Len(), len(t.Columns))
	}
	row := &Column{table: t, across: true}
	for _, column := range t.Columns {
		row.Cells = append(row.Cells, column.Cells[0])
	}
	return row, nil
}
