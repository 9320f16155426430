package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/text"
)

// Column is one column's cells, without spaces at their ends.
type Column struct {
	Name  string
	Cells []string
	// InDays says that a workbook shows its numbers as hours and minutes. They are stored as days.
	InDays bool

	table    *Table
	written  string // the name in the file, which may come twice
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

// Values is a column's cells as numbers or categories. Yes is 1, and no is 0.
type Values struct {
	frame.Column
	Kind Kind
	// Percent is set if the numbers were written as 56%, which is 0.56.
	Percent bool
	// Merged has the spellings of each category that has several.
	Merged [][]string
}

// Repeats reports whether c has the name in the file of an earlier column, other.
func (c *Column) Repeats(other *Column) bool {
	return c != other && c.table == other.table && c.written == other.written
}

// Errorf makes an error about a cell, with its file, line and column.
func (c *Column) Errorf(row int, format string, args ...any) error {
	if c.across {
		return fmt.Errorf("%s: column %d: %w", c.table.Where(0), row+1, fmt.Errorf(format, args...))
	}
	if c.table.turned {
		return fmt.Errorf("%s:%d: column %d: %w", c.table.Path, c.position+1, c.table.lines[row], fmt.Errorf(format, args...))
	}
	if !c.table.Named {
		return fmt.Errorf("%s: %s: %w", c.table.Where(row), c.Name, fmt.Errorf(format, args...))
	}
	return fmt.Errorf("%s: column %q: %w", c.table.Where(row), c.Name, fmt.Errorf(format, args...))
}

// Values decides what the column holds and reads it so. Where most cells are
// numbers, or most are yes or no, any other word is an error and not a category.
func (c *Column) Values() (Values, error) {
	values, err := c.AsNumbers()
	if err == nil && values.Kind == Number || c.kind() != Text {
		return values, err
	}
	values, err = c.Categories()
	if err != nil {
		return Values{}, err
	}
	if row := c.firstQuantity(len(values.Levels)); row >= 0 {
		return Values{}, c.Errorf(row, "%q is not a plain number; move the unit to the header", c.Cells[row])
	}
	return values, nil
}

func (c *Column) kind() Kind {
	var numbers, bits, answers, others int
	spellings := map[string]bool{}
	for _, cell := range c.Cells {
		if value, style := parseNumber(strings.TrimSuffix(cell, "%")); style != notNumber {
			numbers++
			if value == 0 || value == 1 {
				bits++
			}
		} else if _, ok := text.YesNo(frame.Fold(cell)); ok {
			answers++
			spellings[frame.Fold(cell)] = true
		} else if !isMissingNumber(cell) {
			others++
		}
	}
	// A lone letter may be an initial, as F is for female, or T and N for tumour and normal.
	spelt := spellings["yes"] || spellings["no"] || spellings["true"] || spellings["false"] ||
		spellings["y"] && spellings["n"] || spellings["t"] && spellings["f"]
	// Letters from both pairs are codes, such as N, F and T for normal, fibrosis and tumour.
	ofYesNo, ofTrueFalse := spellings["y"] || spellings["n"], spellings["t"] || spellings["f"]
	codes := ofYesNo && ofTrueFalse || ofTrueFalse && (spellings["yes"] || spellings["no"])
	switch {
	case spelt && !codes && bits == numbers && others == 0:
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

// Categories reads the column as text, whatever it appears to be, by the rule of
// [frame.Categories]. Numbers are sorted by value; 2 and 2.0 are one level, and so are Y and yes.
func (c *Column) Categories() (Values, error) { return c.CategoriesLike(nil) }

// CategoriesLike is [Column.Categories] for more rows of a column with some known levels. A cell
// that is one of those is never taken for a missing value.
func (c *Column) CategoriesLike(known []string) (Values, error) {
	nullIsLevel := slices.ContainsFunc(known, isNull) || known == nil && c.nullIsOneOfTwo()
	if !nullIsLevel && c.kind() != Text {
		if values, err := c.AsNumbers(); err == nil {
			return c.numberedCategories(values), nil
		}
	}
	cells := slices.Clone(c.Cells)
	for row, cell := range cells {
		if err := c.sheetError(row); err != nil {
			return Values{}, err
		}
		if isMissing(cell) && (!nullIsLevel || !isNull(cell)) {
			cells[row] = ""
		}
	}
	column, merged := frame.Categories(c.Name, cells)
	return Values{Column: column, Kind: Text, Merged: merged}, nil
}

func isNull(cell string) bool { return cell == "null" || cell == "NULL" }

// nullIsOneOfTwo spots a deleted gene, as in a column of "present" and "null".
func (c *Column) nullIsOneOfTwo() bool {
	other := ""
	for _, cell := range c.Cells {
		if isMissing(cell) {
			continue
		}
		other = cmp.Or(other, cell)
		if _, isBit := Bit(cell); isBit || !isWord(cell) || !strings.EqualFold(cell, other) {
			return false
		}
	}
	return other != "" && slices.ContainsFunc(c.Cells, isNull)
}

// numberedCategories names each number by its commonest spelling, and a whole one without a point.
func (c *Column) numberedCategories(numbers Values) Values {
	column, uses := numbers.AsCategories(), map[string]int{}
	for _, cell := range c.Cells {
		uses[cell]++
	}
	best := make([]string, len(column.Levels))
	for row, code := range column.Values {
		if math.IsNaN(code) {
			continue
		}
		cell, name := c.Cells[row], best[int(code)]
		if name == "" || cmp.Or(uses[cell]-uses[name], len(name)-len(cell), strings.Compare(cell, name)) > 0 {
			best[int(code)] = cell
		}
	}
	for level, value := range numbers.Distinct() {
		if value == math.Trunc(value) && strings.ContainsAny(best[level], ".,") {
			best[level] = strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	column.Levels = best
	return Values{Column: column, Kind: Text}
}

// Labels reads the column as names of rows or of their groups. They stay text, and must be present.
func (c *Column) Labels() ([]string, error) {
	labels := make([]string, len(c.Cells))
	for row, cell := range c.Cells {
		if err := c.sheetError(row); err != nil {
			return nil, err
		}
		if cell == "" {
			return nil, c.Errorf(row, "the id is missing")
		}
		labels[row] = norm.NFC.String(cell)
	}
	return labels, nil
}

// IDs is [Column.Labels] for names that must be distinct.
func (c *Column) IDs() ([]string, error) {
	ids, err := c.Labels()
	rows := make(map[string]int, len(ids))
	for row, id := range ids {
		if earlier, ok := rows[id]; ok {
			return nil, c.Errorf(row, "the id %q is already used at %s", id, c.table.Where(min(earlier, c.table.Len()-1)))
		}
		rows[id] = row
	}
	return ids, err
}
