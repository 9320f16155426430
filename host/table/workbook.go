package table

import (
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
	date1904  bool
	formats   map[int]numberFormat // by style
	plainBits map[int]bool         // columns in which 0 and 1 are numbers, not FALSE and TRUE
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
	book := workbook{file, properties.Date1904 != nil && *properties.Date1904, map[int]numberFormat{}, map[int]bool{}}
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
			best.records = records
			if len(all) > 1 {
				best.path = path + "#" + name
			}
			if len(candidates) > 1 {
				best.notes = []string{fmt.Sprintf("%s: read the sheet %q; to choose another, write %s#SHEET", path, name, path)}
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
	clear(w.plainBits)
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
		}
		gap = filled(cells) == 0
	}
	return records, rows.Error()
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
