// Package table reads and writes the tables of every command.
//
// [Read] takes CSV, TSV and Excel workbooks as people save them, and gives cells
// as text. A [Column] then offers typed views. Whatever could be misread is an
// error that names the file, line, column and value.
//
// A [Stream] reads a table that is too large to hold as text, as [ReadMatrix] does.
// [Writer] writes CSV that is safe to open in a spreadsheet.
package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// Table is a rectangle of text cells, with at least one row and one column.
type Table struct {
	Path    string // the file, with "#sheet" if a workbook has several
	Named   bool   // whether there was a header; if not, names are "column 1" and so on
	Columns []*Column
	Notes   []string // what was left out, in words for the user
	Above   []string // the comments and titles above the table, a line each

	lines        []int // of each row in the file, or its column if the table was turned
	turned       bool
	decimalComma bool // some cell can only be a number with a decimal comma
	index        *frame.Index
	problem      error // what [Table.Check] reports
}

// Read reads a CSV, TSV or .xlsx file, gzipped or not. "book.xlsx#Sheet" picks a sheet.
func Read(path string) (*Table, error) { return ReadAs(path, DetectHeader) }

// ReadAs is [Read] for callers that know whether there is a header.
func ReadAs(path string, header Header) (*Table, error) { return Format{Header: header}.Read(path) }

// Read reads a file of this format.
func (f Format) Read(path string) (*Table, error) {
	t, err := f.ReadUnchecked(path)
	if err != nil {
		return nil, err
	}
	return t, t.Check()
}

// ReadUnchecked is [Format.Read] short of [Table.Check], for a table that may yet be turned.
func (f Format) ReadUnchecked(path string) (*Table, error) {
	source, err := open(path, f)
	if err != nil {
		return nil, err
	}
	defer source.close()
	found, err := source.grid(maxCells)
	if err != nil {
		return nil, err
	}
	if found.partial {
		return nil, fmt.Errorf("%s: a table may have at most %d cells", found.path, maxCells)
	}
	return found.table(f)
}

// Check refuses a row that is no sample: one of units, or one that sums up the others.
func (t *Table) Check() error { return t.problem }

// Len is the number of rows, without the header.
func (t *Table) Len() int { return len(t.lines) }

// Where gives "file:line" for a row, counted from 0.
func (t *Table) Where(row int) string {
	if t.turned {
		return fmt.Sprintf("%s: column %d", t.Path, t.lines[row])
	}
	return fmt.Sprintf("%s:%d", t.Path, t.lines[row])
}

// Line gives a row's line in the file.
func (t *Table) Line(row int) int { return t.lines[row] }

// Pick returns a table of some rows, in the order given. They keep their lines. A row of -1 is empty.
func (t *Table) Pick(rows []int) *Table {
	picked := *t
	picked.lines, picked.Columns = pickOrZero(t.lines, rows), make([]*Column, len(t.Columns))
	for i, whole := range t.Columns {
		column := *whole
		column.Cells, column.table = pickOrZero(whole.Cells, rows), &picked
		picked.Columns[i] = &column
	}
	return &picked
}

func pickOrZero[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		if position >= 0 {
			picked[i] = items[position]
		}
	}
	return picked
}

// With returns the table with other columns of its length, whose errors still name their own files.
func (t *Table) With(columns []*Column) *Table {
	other := *t
	other.Columns = columns
	other.index = frame.NewIndex(other.Names())
	return &other
}

// Names lists the columns' names.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Column returns the column that a name stands for, by the rule of [frame.SameName].
// As the column must be there, a name of one letter may be in the other case.
func (t *Table) Column(name string) (*Column, error) {
	switch matches := t.index.Matches(name); len(matches) {
	case 0:
		if at := slices.IndexFunc(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
			return t.Columns[at], nil
		}
		if !t.Named {
			return nil, fmt.Errorf("%s: no column %q, as the table has no header row", t.Path, name)
		}
		return nil, fmt.Errorf("%s: %w", t.Path, text.Unknown("column", name, t.Names()))
	case 1:
		return t.Columns[matches[0]], nil
	default:
		return nil, fmt.Errorf("%s: %w", t.Path, frame.Ambiguous(name, t.Columns[matches[0]].Name, t.Columns[matches[1]].Name))
	}
}

// Find is [Table.Column] for a column that may be absent.
func (t *Table) Find(name string) (*Column, bool) {
	if at, ok := t.index.Find(name); ok {
		return t.Columns[at], true
	}
	return nil, false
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
