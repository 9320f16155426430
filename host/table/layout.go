package table

import (
	"fmt"
	"slices"
	"strings"
)

// table finds the table among titles and notes, and turns its rows into columns.
func (g *grid) table(header Header) (*Table, error) {
	if len(g.records) == 0 {
		return nil, fmt.Errorf("%s is empty", g.path)
	}
	g.dropTitles()
	if !g.partial {
		g.dropNotes()
	}
	t := &Table{Path: g.path, Named: header == WithHeader || header == DetectHeader && g.hasHeader()}
	body, names := g.records, []string(nil)
	if t.Named {
		body, names = body[1:], g.header()
	}
	if len(body) == 0 {
		return nil, fmt.Errorf("%s has a header and no rows of data", g.path)
	}
	if err := g.checkRows(body, names); err != nil {
		return nil, err
	}
	width := len(names)
	for _, row := range body {
		t.lines = append(t.lines, row.line)
		width = max(width, extent(row.cells))
		t.decimalComma = t.decimalComma || g.separator != 0 && slices.ContainsFunc(row.cells, provesDecimalComma)
	}
	width = g.dropMargin(body, names, width)
	for i := range width {
		column := &Column{Name: unwrap(cellAt(names, i)), Cells: cellsOf(body, i), table: t, position: i}
		if column.Name != "" || filled(column.Cells) > 0 || len(g.records) == 1 && g.separator != 0 { // in a lone row it is a missing value
			t.Columns = append(t.Columns, column)
		}
	}
	t.Notes = g.notes
	return t, t.nameColumns(g.records[0].line)
}

// dropMargin returns the table's width without notes that stand to its right, past an empty column.
func (g *grid) dropMargin(body []record, names []string, width int) int {
	for i := extent(names); names != nil && i < width-1; i++ {
		if filled(cellsOf(body, i)) > 0 {
			continue
		}
		if slices.ContainsFunc(body, func(row record) bool { return extent(row.cells) > i }) {
			g.notes = append(g.notes, fmt.Sprintf("%s: left out the cells to the right of column %d, which have no header", g.path, i))
		}
		return i
	}
	return width
}

// unwrap puts a name on one line.
func unwrap(name string) string {
	if strings.ContainsAny(name, "\r\n") {
		return strings.Join(strings.Fields(name), " ")
	}
	return name
}

func filled(cells []string) int {
	return countFunc(cells, func(cell string) bool { return cell != "" })
}

func countFunc(cells []string, test func(string) bool) int {
	count := 0
	for _, cell := range cells {
		if test(cell) {
			count++
		}
	}
	return count
}

// extent is the length of a row without its empty end.
func extent(cells []string) int {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

func cellAt(cells []string, i int) string {
	if i < len(cells) {
		return cells[i]
	}
	return ""
}

func cellsOf(rows []record, column int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = cellAt(row.cells, column)
	}
	return cells
}

func firstFilled(cells []string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
}

func isWord(cell string) bool { return cell != "" && !isNumber(cell) && !isMissingNumber(cell) }

// isRemark spots comment lines and Markdown's code fences.
func isRemark(row record) bool {
	first := row.cells[firstFilled(row.cells)]
	return strings.HasPrefix(first, "```") || filled(row.cells) == 1 && strings.HasPrefix(first, "# ")
}

// usualFill is the median number of filled cells in a row.
func usualFill(rows []record) int {
	fills := make([]int, len(rows))
	for i, row := range rows {
		fills[i] = filled(row.cells)
	}
	slices.Sort(fills)
	return fills[len(fills)/2]
}

func (g *grid) dropTitles() {
	count := titleRows(g.records)
	if count > 0 {
		g.notes = append(g.notes, fmt.Sprintf("%s: left out the text above line %d, where the table starts", g.path, g.records[count].line))
	}
	g.records = g.records[count:]
}

// titleRows counts the rows above the table: titles, details of an export, names of groups of columns.
func titleRows(rows []record) int {
	const mostTitles = 100
	usual, count := usualFill(rows), 0
	for count < len(rows)-1 && (isRemark(rows[count]) || usual > 1 && isTitle(rows[count], rows[count+1])) {
		count++
	}
	widest := 0
	for i := count; i < min(len(rows)-1, mostTitles); i++ {
		row, next := rows[i].cells, rows[i+1]
		if countFunc(row, isWord) == 0 || i == count && hasEmptyCorner(row, next.cells) {
			break
		}
		widest = max(widest, filled(row))
		if width := filled(next.cells); countFunc(next.cells, isWord) == width && width >= usual {
			if widest < width && (widest < usual || next.afterGap) && !recurs(rows[i+1:]) {
				return i + 1
			}
			if next.afterGap && headsNumbers(rows[i+1:]) && !resembleData(rows[count:i+1], rows[i+2].cells) {
				return i + 1
			}
		}
		if widest >= usual && widest > 2 {
			break
		}
	}
	return count
}

// resembleData reports whether any of some rows has numbers where a row of data has.
func resembleData(rows []record, data []string) bool {
	return slices.ContainsFunc(rows, func(row record) bool {
		return slices.EqualFunc(row.cells, data, func(a, b string) bool { return isNumber(a) == isNumber(b) })
	})
}

func isTitle(row, next record) bool {
	at := firstFilled(row.cells)
	return filled(row.cells) == 1 && isWord(row.cells[at]) && !hasEmptyCorner(row.cells, next.cells)
}

// hasEmptyCorner spots the header of R and pandas, which name every column but that of row names.
func hasEmptyCorner(header, next []string) bool {
	return header[0] == "" && next[0] != "" && filled(header) == extent(header)-1 && extent(header) >= extent(next)
}

// dropNotes leaves out sentences below the table. A row that holds only an id is kept.
func (g *grid) dropNotes() {
	end := len(g.records)
	wide := usualFill(g.records) > 1 || filled(g.records[0].cells) > 1
	for end > 1 && (isRemark(g.records[end-1]) || wide && filled(g.records[end-1].cells) == 1) {
		end--
	}
	words := 1
	for _, row := range g.records[1:end] {
		words = max(words, len(strings.Fields(row.cells[firstFilled(row.cells)])))
	}
	for ; end < len(g.records); end++ {
		row := g.records[end]
		note := row.cells[firstFilled(row.cells)]
		extra := len(strings.Fields(note)) - words
		if isRemark(row) || extra > 1 || extra > 0 && row.afterGap || strings.HasSuffix(note, ":") {
			if !slices.ContainsFunc(g.records[end:], func(r record) bool { return !isRemark(r) && countFunc(r.cells, isWord) == 0 }) {
				g.notes = append(g.notes, fmt.Sprintf("%s: left out the text from line %d on, below the table", g.path, row.line))
				break
			}
		}
	}
	g.records = g.records[:end]
}

var summaryWords = []string{"total", "totals", "grand total", "sum", "mean", "average", "median"}

// spreadWords name the rows that may follow such a summary. Alone, one could be a sample's id.
var spreadWords = []string{"sd", "stdev", "std", "standard deviation", "se", "sem", "min", "max", "minimum", "maximum", "iqr", "n", "count"}

func rowLabel(row record) string {
	return strings.TrimSuffix(Fold(row.cells[firstFilled(row.cells)]), ":")
}

// checkRows refuses rows whose cells may have slipped, a row of units, and a last row that sums up the others.
func (g *grid) checkRows(body []record, names []string) error {
	width := len(names)
	if names == nil {
		width = len(body[0].cells)
	}
	for _, row := range body {
		long, short := extent(row.cells) > width, names == nil && len(row.cells) < extent(body[0].cells)
		if g.separator != 0 && (long || short) {
			return fmt.Errorf("%s:%d: the row has %d cells, but line %d has %d; a cell that holds %q needs quotes round it",
				g.path, row.line, len(row.cells), g.records[0].line, width, g.separator)
		}
	}
	if len(body) > 2 && countFunc(body[0].cells, isNumber) == 0 && countFunc(body[1].cells, isNumber) > 1 && headsNumbers(body) {
		return fmt.Errorf("%s:%d: the row has words where those below have numbers; if it holds units or a second header, delete it", g.path, body[0].line)
	}
	for len(body) > 1 && slices.Contains(spreadWords, rowLabel(body[len(body)-1])) {
		body = body[:len(body)-1]
	}
	last := body[len(body)-1]
	at := firstFilled(last.cells)
	if len(body) > 1 && filled(last.cells) > 1 && slices.Contains(summaryWords, rowLabel(last)) &&
		!slices.Contains(cellsOf(body[:len(body)-1], at), last.cells[at]) {
		return fmt.Errorf("%s:%d: the row %q seems to sum up the others; delete it", g.path, last.line, last.cells[at])
	}
	return nil
}

// nameColumns names the columns that have no name, and refuses a name used twice.
func (t *Table) nameColumns(headerLine int) error {
	if first := t.Columns[0]; t.Named && first.Name == "" {
		hasID := slices.ContainsFunc(t.Columns, func(c *Column) bool { return foldName(c.Name) == "id" })
		if !hasID {
			first.Name = "id"
		} else if counts(first.Cells, 0) || counts(first.Cells, 1) {
			t.Columns = t.Columns[1:]
			t.Notes = append(t.Notes, t.Path+": left out the first column, which only numbers the rows")
		}
	}
	positions := make(map[string]int, len(t.Columns))
	for _, column := range t.Columns {
		if column.Name == "" {
			column.Name = fmt.Sprintf("column %d", column.position+1)
		}
		if earlier, ok := positions[column.Name]; ok {
			return fmt.Errorf("%s:%d: columns %d and %d are both named %q; rename one", t.Path, headerLine, earlier+1, column.position+1, column.Name)
		}
		positions[column.Name], column.key = column.position, foldName(column.Name)
	}
	return nil
}
