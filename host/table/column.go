package table

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/simkern/simkern/solvers/text"
)

// Column is one column's cells, without spaces at their ends.
type Column struct {
	Name  string
	Cells []string

	table    *Table
	key      string // the folded name
	position int    // in the file, from 0
	across   bool   // the cells are really a row
}

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Number Kind = iota
	YesNo
	Text
)

// Values is a column read as the kind that it appears to be.
type Values struct {
	Kind    Kind
	Numbers []float64 // the number, 1 for yes and 0 for no, or an index into Levels; NaN if missing
	Levels  []string  // for Text
}

// Errorf makes an error about a cell, with its file, line and column.
func (c *Column) Errorf(row int, format string, args ...any) error {
	if c.across {
		return fmt.Errorf("%s: column %d: %w", c.table.Where(0), row+1, fmt.Errorf(format, args...))
	}
	if !c.table.Named {
		return fmt.Errorf("%s: %s: %w", c.table.Where(row), c.Name, fmt.Errorf(format, args...))
	}
	return fmt.Errorf("%s: column %q: %w", c.table.Where(row), c.Name, fmt.Errorf(format, args...))
}

// Values decides what the column holds and reads it so. Where most cells are
// numbers, or most are yes or no, any other word is an error and not a category.
func (c *Column) Values() (Values, error) {
	kind := c.kind()
	if kind != Text {
		numbers, err := c.Numbers()
		return Values{Kind: kind, Numbers: numbers}, err
	}
	values, err := c.Categories()
	if err != nil {
		return Values{}, err
	}
	if row := c.firstQuantity(len(values.Levels)); row >= 0 {
		return Values{}, c.Errorf(row, "%q is not a plain number; move the unit to the header", c.Cells[row])
	}
	return values, nil
}

// Categories reads the column as text, whatever it appears to be.
func (c *Column) Categories() (Values, error) {
	codes, levels, err := c.Levels()
	numbers := make([]float64, len(codes))
	for row, code := range codes {
		if numbers[row] = float64(code); code < 0 {
			numbers[row] = math.NaN()
		}
	}
	return Values{Text, numbers, levels}, err
}

func (c *Column) kind() Kind {
	var numbers, bits, answers, others int
	spellings := map[string]bool{}
	for _, cell := range c.Cells {
		if value, style := parseNumber(strings.TrimSuffix(cell, "%")); style != notNumber {
			if numbers++; value == 0 || value == 1 {
				bits++
			}
		} else if _, ok := text.YesNo(Fold(cell)); ok {
			answers++
			spellings[Fold(cell)] = true
		} else if !isMissingNumber(cell) {
			others++
		}
	}
	// A lone letter may be an initial, as F is for female, or T and N for tumour and normal.
	spelt := spellings["yes"] || spellings["no"] || spellings["true"] || spellings["false"] ||
		spellings["y"] && spellings["n"] || spellings["t"] && spellings["f"]
	switch {
	case spelt && bits == numbers && others == 0:
		return YesNo
	case numbers >= answers+others:
		return Number
	}
	return Text
}

// firstQuantity finds measurements typed with their unit, such as "1.5 mg", which must
// not pass for categories. A few whole doses may. It returns -1 if there are none.
func (c *Column) firstQuantity(levels int) int {
	const fewLevels = 10
	first, unit, fractions := -1, "", false
	for row, cell := range c.Cells {
		if isMissingNumber(cell) {
			continue
		}
		start, end := strings.IndexAny(cell, "-0123456789"), strings.LastIndexAny(cell, "0123456789")+1
		if start < 0 || end <= start || strings.Trim(cell[:start], "$€£¥ ") != "" {
			return -1
		}
		if first < 0 {
			first, unit = row, cell[end:]
		}
		_, style := parseNumber(cell[start:end])
		if style == notNumber || cell[end:] != unit {
			return -1
		}
		fractions = fractions || style != whole
	}
	if fractions || levels > fewLevels {
		return first
	}
	return -1
}

// Numbers reads every cell as a number, with yes as 1, no as 0 and NaN for a missing value.
func (c *Column) Numbers() ([]float64, error) {
	numbers, styles := make([]float64, len(c.Cells)), make([]notation, len(c.Cells))
	answer, measurement := -1, -1
	for row, cell := range c.Cells {
		digits, percent := strings.CutSuffix(cell, "%")
		value, style := parseNumber(trim(digits))
		if percent {
			value /= 100
		}
		numbers[row], styles[row] = value, style
		if style != notNumber {
			if value != 0 && value != 1 {
				measurement = row
			}
		} else if bit, ok := text.YesNo(Fold(cell)); ok {
			numbers[row], answer = bit, row
		} else if isMissingNumber(cell) {
			numbers[row] = math.NaN()
		} else {
			return nil, c.notNumber(row)
		}
	}
	if answer >= 0 && measurement >= 0 {
		return nil, c.notNumber(answer)
	}
	return numbers, c.settleMarks(numbers, styles)
}

func (c *Column) notNumber(row int) error {
	if err := c.sheetError(row); err != nil {
		return err
	}
	return c.Errorf(row, "%.60q is not a number; correct it, or leave the cell empty", c.Cells[row])
}

func (c *Column) sheetError(row int) error {
	switch cell := c.Cells[row]; {
	case cell == uncalculated:
		return c.Errorf(row, "the formula has no stored result; open the workbook in a spreadsheet and save it again")
	case isSheetError(cell):
		return c.Errorf(row, "the cell holds the spreadsheet error %s", cell)
	}
	return nil
}

// settleMarks decides whether 1,234 and 1.234 are thousands or fractions, from the cells about them.
func (c *Column) settleMarks(numbers []float64, styles []notation) error {
	var seen [notations]bool
	for _, style := range styles {
		seen[style] = true
	}
	points, commas := seen[point] || seen[groupedPoint], seen[comma] || seen[groupedComma]
	for row, style := range styles {
		switch {
		case points && commas && (style == comma || style == groupedComma):
			return c.Errorf(row, "%q has a decimal comma, but other cells have a decimal point", c.Cells[row])
		case style == commaOrGroup && seen[groupedPoint], style == pointOrGroup && seen[groupedComma]:
			if !strings.HasSuffix(c.Cells[row], "%") {
				numbers[row] = math.Round(numbers[row] * 1000)
				continue
			}
			fallthrough
		case style == commaOrGroup && (points || !c.table.decimalComma), style == pointOrGroup && !points && c.table.decimalComma:
			return c.Errorf(row, "%q could be a fraction or thousands; save numbers with a decimal point and no thousands mark", c.Cells[row])
		}
	}
	return nil
}

// Levels reads the column as categories. It returns each row's index into names, or
// -1 if the value is missing. Cells that [Fold] alike are one level, named by their
// commonest spelling; so are 2 and 2.0, and Y and yes. Levels are sorted, numbers by value.
func (c *Column) Levels() (codes []int, names []string, err error) {
	keys, order, err := c.levelKeys()
	if err != nil {
		return nil, nil, err
	}
	uses, best := map[string]int{}, map[string]string{}
	for _, cell := range c.Cells {
		uses[cell]++
	}
	for row, key := range keys {
		cell := c.Cells[row]
		if name, ok := best[key]; key != "" && (!ok || cmp.Or(uses[cell]-uses[name], len(name)-len(cell), strings.Compare(cell, name)) > 0) {
			best[key] = cell
		}
	}
	index := map[string]int{"": -1}
	for code, key := range slices.SortedFunc(maps.Keys(best), order) {
		index[key] = code
		if value, err := strconv.ParseFloat(key, 64); err == nil && value == math.Trunc(value) && strings.ContainsAny(best[key], ".,") {
			best[key] = strconv.FormatFloat(value, 'f', -1, 64)
		}
		names = append(names, norm.NFC.String(best[key]))
	}
	codes = make([]int, len(keys))
	for row, key := range keys {
		codes[row] = index[key]
	}
	return codes, names, nil
}

// levelKeys gives each cell's identity as a category, "" if missing, and the order of those.
func (c *Column) levelKeys() ([]string, func(a, b string) int, error) {
	keys := make([]string, len(c.Cells))
	if c.kind() != Text {
		if numbers, err := c.Numbers(); err == nil {
			values := map[string]float64{}
			for row, value := range numbers {
				if !math.IsNaN(value) {
					keys[row] = strconv.FormatFloat(value+0, 'g', -1, 64)
					values[keys[row]] = value
				}
			}
			return keys, func(a, b string) int { return cmp.Compare(values[a], values[b]) }, nil
		}
	}
	for row, cell := range c.Cells {
		if err := c.sheetError(row); err != nil {
			return nil, nil, err
		}
		if !isMissing(cell) {
			keys[row] = Fold(cell)
		}
	}
	return keys, strings.Compare, nil
}

// IDs reads the column as names of rows. They stay text, and must be present and distinct.
func (c *Column) IDs() ([]string, error) {
	ids, rows := make([]string, len(c.Cells)), make(map[string]int, len(c.Cells))
	for row, cell := range c.Cells {
		id := norm.NFC.String(cell)
		if err := c.sheetError(row); err != nil {
			return nil, err
		} else if id == "" {
			return nil, c.Errorf(row, "the id is missing")
		} else if earlier, ok := rows[id]; ok {
			return nil, c.Errorf(row, "the id %q is already used at %s", id, c.table.Where(min(earlier, c.table.Len()-1)))
		}
		ids[row], rows[id] = id, row
	}
	return ids, nil
}
