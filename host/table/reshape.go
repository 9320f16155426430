package table

import (
	"fmt"
	"maps"
	"slices"
)

// Turned returns the table with its rows as columns. The first column gives their names, and
// the header becomes a column of ids. A row with no name is left out, and so are the columns
// in without, which describe the rows and are no samples.
func (t *Table) Turned(without ...*Column) *Table {
	samples := slices.DeleteFunc(slices.Clone(t.Columns[1:]), func(c *Column) bool { return slices.Contains(without, c) })
	turned := &Table{Path: t.Path, Named: true, Notes: slices.Clone(t.Notes), turned: true, decimalComma: t.decimalComma}
	ids := &Column{Name: "id", table: turned}
	for _, sample := range samples {
		ids.Cells = append(ids.Cells, sample.written)
		turned.lines = append(turned.lines, sample.position+1)
	}
	turned.Columns = []*Column{ids}
	for row, name := range t.Columns[0].Cells {
		if name == "" {
			continue
		}
		column := &Column{Name: unwrap(name), Cells: make([]string, len(samples)), table: turned, position: t.lines[row] - 1}
		for i, sample := range samples {
			column.Cells[i] = sample.Cells[row]
		}
		turned.Columns = append(turned.Columns, column)
	}
	if unnamed := t.Len() + 1 - len(turned.Columns); unnamed > 0 {
		turned.Notes = append(turned.Notes, fmt.Sprintf("%s: left out the rows that have no name in the first column (%d)", t.Path, unnamed))
	}
	turned.indexColumns()
	return turned
}

// Spread makes a wide table of a long one, with a row for each id and a column for each name.
// A cell has the value of the last row that has both, or is empty. moreIDs get a row even if the long table has none.
func (t *Table) Spread(ids, names *Column, moreIDs []string, value func(row int) string) (*Table, error) {
	wide := &Table{Path: t.Path, Named: true, Notes: slices.Clone(t.Notes), decimalComma: t.decimalComma}
	labels, err := ids.Labels()
	if err != nil {
		return nil, err
	}
	wide.Columns = []*Column{{Name: ids.Name, table: wide}}
	rowOf, columnOf := map[string]int{}, map[string]*Column{}
	lines := slices.Concat(t.lines, make([]int, len(moreIDs)))
	for row, id := range slices.Concat(labels, moreIDs) {
		if _, seen := rowOf[id]; !seen {
			rowOf[id] = len(wide.lines)
			wide.lines = append(wide.lines, lines[row])
			wide.Columns[0].Cells = append(wide.Columns[0].Cells, id)
		}
	}
	for row, name := range names.Cells {
		cell := value(row)
		if isMissing(name) || cell == "" {
			continue
		}
		if columnOf[name] == nil {
			if len(columnOf)*wide.Len() > maxCells {
				return nil, fmt.Errorf("%s: with a column for each %s, the table would have more than %d cells", t.Path, names.Name, maxCells)
			}
			columnOf[name] = &Column{Name: name, Cells: make([]string, wide.Len()), table: wide}
		}
		columnOf[name].Cells[rowOf[labels[row]]] = cell
	}
	for _, name := range slices.Sorted(maps.Keys(columnOf)) {
		wide.Columns = append(wide.Columns, columnOf[name])
	}
	wide.indexColumns()
	return wide, nil
}
