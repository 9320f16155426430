package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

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
	if w.uncalculated && value == 0 {
		if formula, err := w.GetCellFormula(sheet, name); formula != "" {
			return uncalculated, err
		}
	}
	format, err := w.format(sheet, name)
	if err != nil {
		return "", err
	}
	if format.clock && !format.date {
		w.inDays[column-1] = true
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
	if f.percent {
		return strconv.FormatFloat(100*value, 'g', 15, 64) + "%" // a spreadsheet keeps 15 digits
	}
	if value == math.Trunc(value) && math.Abs(value) < 1e18 {
		return fmt.Sprintf("%0*d", f.digits, int64(value))
	}
	return stored
}

// literalText is what a number format shows as it is: quoted text, a colour or currency in
// brackets, and the character after \, after _ (a space as wide) or after * (a filling).
var literalText = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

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
	format.clock = 18 <= n && n <= 21 || 45 <= n && n <= 47
	format.percent = n == 9 || n == 10
	if style.CustomNumFmt != nil {
		code := literalText.ReplaceAllString(*style.CustomNumFmt, "")
		format.date, format.percent = strings.ContainsAny(code, "dyDY"), strings.Contains(code, "%")
		format.clock = strings.Contains(code, ":")
		if strings.Trim(code, "0") == "" {
			format.digits = len(code)
		}
	}
	w.formats[id] = format
	return format, nil
}
