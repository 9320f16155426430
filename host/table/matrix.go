package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/parallel"
)

// Matrix is a block of finite numbers.
type Matrix struct {
	Rows, Cols        int
	Data              []float64 // row by row
	RowIDs, ColumnIDs []string  // nil if the file has none
	Notes             []string  // as in [Table]
}

// ReadMatrix reads numbers from anything that [Read] takes, or from a NumPy .npy
// file. There may be a header, and a first column of ids. No cell may be missing.
// Large text files are parsed on all cores and never held whole.
func ReadMatrix(path string) (*Matrix, error) {
	const headCells = 1 << 19
	return readMatrix(path, headCells)
}

// readMatrix finds the layout from the first headCells cells, and streams the rest.
func readMatrix(path string, headCells int) (*Matrix, error) {
	source, err := open(path)
	if err != nil {
		return nil, err
	}
	defer source.close()
	if source.startsWith("\x93NUMPY") {
		return readNumPy(source)
	}
	head, err := source.grid(headCells)
	if err != nil {
		return nil, err
	}
	t, err := head.table(DetectHeader)
	if err != nil {
		return nil, err
	}
	m, err := t.matrix()
	if err != nil || !head.partial {
		return m, err
	}
	return m, m.readRest(source.rows, t)
}

// hasIDs reports whether the first column names the rows.
func (t *Table) hasIDs() bool {
	first := t.Columns[0]
	if len(t.Columns) == 1 {
		return false
	}
	shared := min(t.Len(), len(t.Columns)-1)
	return first.kind() == Text || t.Named && (first.key == "id" || slices.Equal(first.Cells[:shared], t.Names()[1:shared+1]))
}

func (t *Table) matrix() (*Matrix, error) {
	m, columns := &Matrix{Rows: t.Len(), Notes: t.Notes}, t.Columns
	if t.hasIDs() {
		var err error
		if m.RowIDs, err = columns[0].IDs(); err != nil {
			return nil, err
		}
		columns = columns[1:]
	}
	m.Cols = len(columns)
	if t.Named {
		m.ColumnIDs = t.Names()[len(t.Columns)-m.Cols:]
	}
	m.Data = make([]float64, m.Rows*m.Cols)
	for j, column := range columns {
		numbers, err := column.Numbers()
		if err != nil {
			return nil, err
		}
		for i, value := range numbers {
			if math.IsNaN(value) {
				return nil, column.Errorf(i, "the number is missing")
			}
			m.Data[i*m.Cols+j] = value
		}
	}
	return m, nil
}

// readRest adds the rows that follow the head, in the head's layout.
func (m *Matrix) readRest(rows *rowScanner, head *Table) error {
	cells := make([][]string, parallel.Workers(0))
	for {
		batch, err := nextBatch(rows)
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := m.grow(len(batch)); err != nil {
			return fmt.Errorf("%s: %w", head.Path, err)
		}
		err = parallel.For(context.Background(), len(cells), len(batch), func(worker, job int) (err error) {
			if cells[worker], err = rows.cut(batch[job], cells[worker][:0]); err != nil {
				return err
			}
			if err := m.setRow(m.Rows-len(batch)+job, cells[worker], head); err != nil {
				return fmt.Errorf("%s:%d: %w", head.Path, batch[job].line, err)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}

func nextBatch(rows *rowScanner) ([]rawRow, error) {
	const batchBytes = 4 << 20
	var batch []rawRow
	for size := 0; size < batchBytes; {
		row, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if strings.Trim(row.text, " \t\""+string(rows.separator)) != "" {
			batch = append(batch, row)
		}
		size += len(row.text)
	}
	return batch, nil
}

// grow adds rows. Once an eighth of a square has come it makes room for the whole,
// as a kernel needs, so that the data are not held twice.
func (m *Matrix) grow(rows int) error {
	m.Rows += rows
	if int64(m.Rows)*int64(m.Cols) > maxMatrixCells {
		return fmt.Errorf("a matrix may have at most %d cells", int64(maxMatrixCells))
	}
	size := m.Rows * m.Cols
	if size > cap(m.Data) {
		room := 2 * size
		if m.Rows <= m.Cols && 8*m.Rows >= m.Cols {
			room = m.Cols * m.Cols
		}
		m.Data = append(make([]float64, 0, room), m.Data...)
	}
	m.Data = m.Data[:size]
	if m.RowIDs != nil {
		m.RowIDs = append(m.RowIDs, make([]string, rows)...)
	}
	return nil
}

func (m *Matrix) setRow(row int, cells []string, head *Table) error {
	width := head.Columns[len(head.Columns)-1].position + 1
	if extent(cells) != width {
		return fmt.Errorf("the row has %d cells, but those above have %d", extent(cells), width)
	}
	if m.RowIDs != nil {
		m.RowIDs[row] = strings.Clone(cells[head.Columns[0].position]) // a copy lets the row's text go
	}
	for j, column := range head.Columns[len(head.Columns)-m.Cols:] {
		cell := cells[column.position]
		value, ok := 0.0, false
		if !head.decimalComma {
			value, ok = parsePlain(cell)
		} else if number, style := parseNumber(cell); style == whole || style == comma || style == commaOrGroup {
			value, ok = number, true
		}
		if !ok {
			return fmt.Errorf("column %d: %.60q is not a number like those above", column.position+1, cell)
		}
		m.Data[row*m.Cols+j] = value
	}
	return nil
}
