package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheet is one sheet of a workbook, read as a stream of rows. Asking excelize about a single
// cell would make it load them all, which takes several times the memory.
type sheet struct {
	*workbook
	name       string
	records    []record
	inDays     map[int]bool
	hiddenRows int

	line      int
	plainBits map[int]bool // columns in which 0 and 1 are numbers, not FALSE and TRUE
	// shown is a second stream, of what the cells show. It is read only as far as is needed.
	shown      *excelize.Rows
	shownLine  int
	shownCells []string
}

func (w *workbook) read(name string) (*sheet, error) {
	stored, storedErr := w.Rows(name)
	shown, shownErr := w.Rows(name)
	if err := cmp.Or(storedErr, shownErr); err != nil {
		return nil, err
	}
	defer stored.Close()
	defer shown.Close()
	s := &sheet{workbook: w, name: name, shown: shown, inDays: map[int]bool{}, plainBits: map[int]bool{}}
	whole, err := s.readRows(stored)
	if err != nil {
		return nil, err
	}
	if whole {
		defer hideRows(w.File)()
	}
	// This loads the sheet, and so names the fault if the stream stopped short.
	merged, err := w.GetMergeCells(name, true)
	if err != nil {
		return nil, err
	}
	return s, s.fillMerged(merged)
}

// readRows reports whether it came to the end of the sheet.
func (s *sheet) readRows(rows *excelize.Rows) (whole bool, err error) {
	width, gap := 0, false
	for s.line = 1; rows.Next(); s.line++ {
		cells, err := rows.Columns()
		if err != nil {
			return false, err
		}
		if cellAt(cells, 0) == endMark {
			return true, nil
		}
		width = max(width, len(cells))
		if width*len(s.records) > maxCells {
			return false, fmt.Errorf("a table may have at most %d cells", maxCells)
		}
		for i, stored := range cells {
			if cells[i], err = s.cell(i, stored); err != nil {
				return false, err
			}
		}
		if filled(cells) > 0 {
			s.records = append(s.records, record{cells, s.line, gap})
			if rows.GetRowOpts().Hidden {
				s.hiddenRows++
			}
		}
		gap = filled(cells) == 0
	}
	return false, rows.Error()
}

// cell turns a stored value of the current row into the text that a CSV file would hold.
func (s *sheet) cell(column int, stored string) (string, error) {
	value, isNumber := parsePlain(stored)
	if !isNumber && stored != "" {
		return trim(stored), nil
	}
	if s.mayLackResults && (stored == "" || s.uncalculated && value == 0) {
		if lacks, err := s.lacksResult(column, stored); lacks || err != nil {
			return uncalculated, err
		}
	}
	isBit := stored == "0" || stored == "1"
	mayBeTruth := isBit && !s.plainBits[column]
	if stored == "" || len(s.formats) == 0 && !mayBeTruth && (numberFormat{}).show(value, stored, false) == stored {
		return stored, nil
	}
	shown, err := s.shownCell(column)
	if isTruth := shown == "TRUE" || shown == "FALSE"; isTruth && mayBeTruth {
		return shown, err
	}
	if isBit {
		s.plainBits[column] = true
	}
	// Text shows as it is stored. So does a number of over 15 digits, which is still to be written out.
	if shown == stored && !strings.Contains(stored, "E+") {
		return stored, err
	}
	format := s.formats[shown]
	if format.clock && !format.date {
		s.inDays[column] = true
	}
	return format.show(value, stored, s.date1904), err
}

func (s *sheet) shownCell(column int) (cell string, err error) {
	if s.shownLine < s.line {
		for ; s.shownLine < s.line; s.shownLine++ {
			s.shown.Next()
		}
		s.shownCells, err = s.shown.Columns(excelize.Options{RawCellValue: false})
	}
	return cellAt(s.shownCells, column), err
}

// lacksResult reports whether an empty cell or a 0 is a formula that was never calculated.
// A stream cannot tell, so this loads the whole sheet.
func (s *sheet) lacksResult(column int, stored string) (bool, error) {
	name, err := excelize.CoordinatesToCellName(column+1, s.line)
	if err != nil {
		return false, err
	}
	formula, err := s.GetCellFormula(s.name, name)
	if formula == "" {
		return false, err
	}
	kind, err := s.GetCellType(s.name, name)
	gaveEmptyText := stored == "" && kind == excelize.CellTypeFormula && strings.Contains(formula, `""`)
	return !gaveEmptyText, err
}

// fillMerged gives the value of a cell that is merged downwards to each row that it spans.
// The file stores it in the first alone.
func (s *sheet) fillMerged(merged []excelize.MergeCell) error {
	records := s.records
	for _, span := range merged {
		column, top, topErr := excelize.CellNameToCoordinates(span.GetStartAxis())
		_, bottom, bottomErr := excelize.CellNameToCoordinates(span.GetEndAxis())
		if err := cmp.Or(topErr, bottomErr); err != nil {
			return err
		}
		first, found := slices.BinarySearchFunc(records, top, func(r record, line int) int { return r.line - line })
		if !found || cellAt(records[first].cells, column-1) == "" {
			continue
		}
		for i := first + 1; i < len(records) && records[i].line <= bottom; i++ {
			row := &records[i]
			row.cells = append(row.cells, make([]string, max(0, column-len(row.cells)))...)
			row.cells[column-1] = records[first].cells[column-1]
		}
	}
	return nil
}
