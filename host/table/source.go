package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/simkern/simkern/solvers/filekind"
)

// Limits on what is read. Each is far above a study that could be run.
const (
	maxCells         = 50_000_000
	maxMatrixCells   = 50_000 * 50_000
	maxColumns       = 1_000_000
	maxRowBytes      = 64 << 20
	maxTableBytes    = 2 << 30
	maxWorkbookBytes = 512 << 20 // once unzipped
	maxEmptyRows     = 2_000_000 // more than a sheet can hold
)

// source is an open file, past any gzip layer.
type source struct {
	path, sheet string
	format      Format
	file        *os.File
	content     *bufio.Reader
	rows        *rowScanner // set once delimited text has been started
}

// record is a row that has at least one filled cell.
type record struct {
	cells    []string
	line     int
	afterGap bool // an empty row comes before it
}

// grid is a file's rows before the table is found among them.
type grid struct {
	path      string
	records   []record
	separator byte     // 0 for a sheet
	partial   bool     // more rows follow
	above     []string // see [Table.Above]
	notes     []string
	inDays    map[int]bool // by position; see [Column.InDays]
}

func open(path string, format Format) (*source, error) {
	if err := filekind.Check(path, filekind.Table); err != nil {
		return nil, err
	}
	s := &source{path: path, format: format}
	file, err := os.Open(path)
	if at := strings.LastIndexByte(path, '#'); errors.Is(err, fs.ErrNotExist) && at > 0 {
		if book, bookErr := os.Open(path[:at]); bookErr == nil {
			s.path, s.sheet, file, err = path[:at], path[at+1:], book, nil
		}
	}
	if err != nil {
		return nil, err
	}
	s.file, s.content = file, bufio.NewReaderSize(file, 1<<16)
	if s.startsWith("\x1f\x8b") {
		unzipped, err := gzip.NewReader(s.content)
		if err != nil {
			s.close()
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		s.content = bufio.NewReader(unzipped)
	}
	return s, nil
}

func (s *source) close() { _ = s.file.Close() } // nothing was written

func (s *source) startsWith(magic string) bool {
	start, _ := s.content.Peek(len(magic)) // an error comes again at the next read
	return bytes.Equal(start, []byte(magic))
}

// grid reads rows until they hold more than limit cells. A sheet is read whole.
func (s *source) grid(limit int) (*grid, error) {
	switch {
	case s.startsWith("PK\x03\x04"):
		return readWorkbook(s.path, s.sheet, io.LimitReader(s.content, maxWorkbookBytes))
	case s.startsWith("\xd0\xcf\x11\xe0"):
		return nil, fmt.Errorf("%s is an old .xls workbook, or has a password; save it as .xlsx or CSV", s.path)
	case s.sheet != "":
		return nil, fmt.Errorf("%s is not a workbook, so it has no sheet %q", s.path, s.sheet)
	}
	var err error
	if s.rows, err = newRowScanner(s.path, s.content, s.format); err != nil {
		return nil, err
	}
	return s.rows.grid(limit)
}
