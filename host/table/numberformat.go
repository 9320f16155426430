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

// numberFormat is as much of a cell's format as changes its meaning.
type numberFormat struct {
	date, clock, percent bool
	digits               int // of a format such as 000, which shows the id 7 as 007
}

func (f numberFormat) show(value float64, stored string, date1904 bool) string {
	if f.date && value >= 1 {
		if date, err := excelize.ExcelDateToTime(value, date1904); err == nil {
			return strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
		}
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

func formatOf(style *excelize.Style) (format numberFormat) {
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
	return format
}

// markFormats makes each number format that has a meaning show a mark in place of the number, and
// returns the formats by mark. A stream of rows tells nothing else of a cell's format.
func markFormats(file *excelize.File) (map[string]numberFormat, error) {
	formats := map[string]numberFormat{}
	if _, err := file.GetStyle(0); err != nil {
		return formats, nil //nolint:nilerr // a workbook need not have styles
	}
	styles := file.Styles.CellXfs
	marking := map[numberFormat]*int{{}: new(math.MaxInt32)} // the id of each mark's format, or one that no format has
	for id, count := 1, len(styles.Xf); id < count; id++ {
		style, err := file.GetStyle(id)
		if err != nil {
			return nil, err
		}
		format := formatOf(style)
		if marking[format] == nil {
			mark := fmt.Sprint("format ", len(formats))
			marker, err := file.NewStyle(&excelize.Style{CustomNumFmt: new(fmt.Sprintf("%q;%[1]q", mark))})
			if err != nil {
				return nil, err
			}
			formats[mark], marking[format] = format, styles.Xf[marker].NumFmtID
		}
		styles.Xf[id].NumFmtID = marking[format]
	}
	return formats, nil
}
