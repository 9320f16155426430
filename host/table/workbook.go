package table

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/simkern/simkern/solvers/text"
)

// workbook reads stored values, not what a sheet shows, which is rounded.
type workbook struct {
	*excelize.File
	date1904 bool
	formats  map[int]numberFormat // by style

	// Of the sheet last read:
	plainBits  map[int]bool // columns in which 0 and 1 are numbers, not FALSE and TRUE
	hiddenRows int
}

// numberFormat is as much of a cell's format as changes its meaning.
type numberFormat struct {
	date   bool
	digits int // of a format such as 000, which shows the id 7 as 007
}

// readWorkbook reads the named sheet, or else the first visible one that holds a table.
func readWorkbook(path, sheet string, content io.Reader) (found *grid, err error) {
	defer func() { // excelize indexes by numbers that a damaged file supplies
		if cause := recover(); cause != nil {
			found, err = nil, fmt.Errorf("%s: the workbook is damaged: %v", path, cause)
		}
	}()
	file, err := excelize.OpenReader(content, excelize.Options{
		RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes,
	})
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as an .xlsx workbook: %w", path, err)
	}
	defer file.Close()
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	book := workbook{file, properties.Date1904 != nil && *properties.Date1904, map[int]numberFormat{}, nil, 0}
	if found, err = book.choose(path, sheet); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return found, nil
}

func (w *workbook) choose(path, wanted string) (*grid, error) {
	all := w.GetSheetList()
	if len(all) == 0 {
		return nil, fmt.Errorf("the file has no sheets; save it as .xlsx or CSV")
	}
	candidates := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		if wanted != "" {
			return !strings.EqualFold(name, wanted)
		}
		visible, err := w.GetSheetVisible(name)
		return err != nil || !visible
	})
	if wanted != "" && len(candidates) == 0 {
		return nil, text.Unknown("sheet", wanted, all)
	}
	best := &grid{path: path}
	for _, name := range candidates {
		records, err := w.records(name)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		isTable := len(records) > 1 && usualFill(records) > 1
		if isTable || len(records) > len(best.records) {
			best.records, best.notes = records, nil
			if len(all) > 1 {
				best.path = path + "#" + name
			}
			if len(candidates) > 1 {
				others := slices.DeleteFunc(slices.Clone(candidates), func(other string) bool { return other == name })
				best.notes = []string{fmt.Sprintf("%s: read the sheet %q and not %.200s; to choose another, write %s#SHEET", path, name, strings.Join(others, ", "), path)}
			}
			if w.hiddenRows > 0 {
				best.notes = append(best.notes, fmt.Sprintf("%s: rows that are hidden or filtered out were read too (%d); delete them to leave them out", best.path, w.hiddenRows))
			}
		}
		if isTable {
			break
		}
	}
	return best, nil
}

func (w *workbook) records(sheet string) ([]record, error) {
	rows, err := w.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	w.plainBits, w.hiddenRows = map[int]bool{}, 0
	var records []record
	width, gap := 0, false
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		if width = max(width, len(cells)); width*len(records) > maxCells {
			return nil, fmt.Errorf("a table may have at most %d cells", maxCells)
		}
		for i, stored := range cells {
			if cells[i], err = w.cell(sheet, i+1, line, stored); err != nil {
				return nil, err
			}
		}
		if filled(cells) > 0 {
			records = append(records, record{cells, line, gap})
			if rows.GetRowOpts().Hidden {
				w.hiddenRows++
			}
		}
		gap = filled(cells) == 0
	}
	if err := rows.Error(); err != nil {
		return nil, err
	}
	return records, w.fillMerged(sheet, records)
}

// fillMerged gives the value of a cell that is merged downwards to each row that it spans.
// The file stores it in the first alone.
func (w *workbook) fillMerged(sheet string, records []record) error {
	merged, err := w.GetMergeCells(sheet, true)
	if err != nil {
		return err
	}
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

// cell turns a stored value into the text that a CSV file would hold.
func (w *workbook) cell(sheet string, column, line int, stored string) (string, error) {
	value, isNumber := parsePlain(stored)
	if !isNumber && stored != "" {
		return trim(stored), nil
	}
	name, err := excelize.CoordinatesToCellName(column, line)
	if err != nil {
		return "", err
	}
	if stored == "" {
		return w.emptyCell(sheet, name)
	}
	format, err := w.format(sheet, name)
	if err != nil {
		return "", err
	}
	shown, isBit := format.show(value, stored, w.date1904), stored == "0" || stored == "1"
	// Finding a cell's type scans its row, so it is asked only where it matters.
	if shown == stored && (!isBit || w.plainBits[column]) {
		return stored, nil
	}
	switch kind, err := w.GetCellType(sheet, name); kind {
	case excelize.CellTypeBool:
		return strings.ToUpper(strconv.FormatBool(value != 0)), err
	case excelize.CellTypeNumber, excelize.CellTypeUnset:
		w.plainBits[column] = w.plainBits[column] || isBit
		return shown, err
	default:
		return stored, err
	}
}

// emptyCell tells a formula that gave "" from one that was never calculated.
func (w *workbook) emptyCell(sheet, name string) (string, error) {
	formula, err := w.GetCellFormula(sheet, name)
	if formula == "" {
		return "", err
	}
	kind, err := w.GetCellType(sheet, name)
	if gaveText := kind == excelize.CellTypeFormula; gaveText && strings.Contains(formula, `""`) {
		return "", err
	}
	return uncalculated, err
}

func (f numberFormat) show(value float64, stored string, date1904 bool) string {
	if date, err := excelize.ExcelDateToTime(value, date1904); f.date && value >= 1 && err == nil {
		return strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
	}
	if value == math.Trunc(value) && math.Abs(value) < 1e18 {
		return fmt.Sprintf("%0*d", f.digits, int64(value))
	}
	return stored
}

func (w *workbook) format(sheet, cell string) (numberFormat, error) {
	id, err := w.GetCellStyle(sheet, cell)
	format, known := w.formats[id]
	if err != nil || known || id == 0 {
		return format, err
	}
	style, err := w.GetStyle(id)
	if err != nil {
		return format, err
	}
	// The built-in date formats, from ECMA-376 part 1, 18.8.30.
	n := style.NumFmt
	format.date = 14 <= n && n <= 17 || n == 22 || 27 <= n && n <= 31 || n == 36 || 50 <= n && n <= 58
	if style.CustomNumFmt != nil {
		code := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`).ReplaceAllString(*style.CustomNumFmt, "")
		format.date = strings.ContainsAny(code, "dyDY")
		if strings.Trim(code, "0") == "" {
			format.digits = len(code)
		}
	}
	w.formats[id] = format
	return format, nil
}
