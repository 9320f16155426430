package table

import (
	"bufio"
	"io"
	"math"
	"strconv"
	"strings"
)

// Writer writes CSV a cell at a time. Errors wait for [Writer.Flush].
type Writer struct {
	out       *bufio.Writer
	started   bool // the row has a cell
	separator byte
}

// NewWriter returns a Writer that buffers its output.
func NewWriter(out io.Writer) *Writer {
	return &Writer{out: bufio.NewWriterSize(out, 1<<16), separator: ','}
}

// NewTabWriter is [NewWriter] with tabs between the cells.
func NewTabWriter(out io.Writer) *Writer {
	w := NewWriter(out)
	w.separator = '\t'
	return w
}

// Text adds cells of text. One that a spreadsheet would run as a formula gets an
// apostrophe in front, which [Read] takes off again.
func (w *Writer) Text(cells ...string) {
	for _, cell := range cells {
		if needsProtection(cell) {
			cell = "'" + cell
		}
		// Semicolons and tabs divide cells in some countries' spreadsheets.
		if strings.ContainsAny(cell, ",\"\r\n;\t|") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		w.put(append(w.startCell(), cell...))
	}
}

// Number adds cells in the shortest form that reads back exactly. NaN is an empty cell.
func (w *Writer) Number(values ...float64) {
	for _, value := range values {
		cell := w.startCell()
		switch size := math.Abs(value); {
		case math.IsNaN(value):
		case size == 0 || 1e-5 <= size && size < 1e15:
			cell = strconv.AppendFloat(cell, value, 'f', -1, 64)
		default:
			cell = strconv.AppendFloat(cell, value, 'g', -1, 64)
		}
		w.put(cell)
	}
}

// EndRow ends the row.
func (w *Writer) EndRow() {
	w.put(append(w.out.AvailableBuffer(), '\n'))
	w.started = false
}

// Flush writes what is buffered, and returns the first error of any call.
func (w *Writer) Flush() error { return w.out.Flush() }

func (w *Writer) startCell() []byte {
	cell := w.out.AvailableBuffer()
	if w.started {
		cell = append(cell, w.separator)
	}
	w.started = true
	return cell
}

func (w *Writer) put(data []byte) { _, _ = w.out.Write(data) } // bufio keeps the error

// needsProtection also holds for text that only looks protected, so that it too reads back.
func needsProtection(cell string) bool {
	bare := strings.TrimLeft(cell, "' \t\r\n")
	_, isNumber := parsePlain(bare)
	return bare != "" && strings.IndexByte("=+-@", bare[0]) >= 0 && !isNumber
}

// unprotect also undoes ="007", by which exports keep a spreadsheet from dropping the zeros.
func unprotect(cell string) string {
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.IndexByte(cell[2:], '"') == len(cell)-3 {
		return cell[2 : len(cell)-1]
	}
	if strings.HasPrefix(cell, "'") && needsProtection(cell) {
		return cell[1:]
	}
	return cell
}
