package table

import (
	"fmt"
	"slices"
	"strings"
)

// table finds the table among titles and notes, and turns its rows into columns.
func (g *grid) table(format Format) (*Table, error) {
	if len(g.records) == 0 {
		return nil, fmt.Errorf("%s is empty", g.path)
	}
	named, err := g.findStart(format)
	if err != nil {
		return nil, err
	}
	if !g.partial {
		g.dropNotes()
	}
	t := &Table{Path: g.path, Named: named || format.Header == DetectHeader && g.hasHeader()}
	body, names := g.records, []string(nil)
	if t.Named {
		g.dropInterruptions()
		body, names = g.records[1:], g.header()
	}
	if len(body) == 0 {
		return nil, fmt.Errorf("%s has a header and no rows of data", g.path)
	}
	if err := g.checkWidths(body, names); err != nil {
		return nil, err
	}
	t.problem = g.checkSamples(body)
	width := len(names)
	for _, row := range body {
		t.lines = append(t.lines, row.line)
		width = max(width, extent(row.cells))
		t.decimalComma = t.decimalComma || g.separator != 0 && slices.ContainsFunc(row.cells, provesDecimalComma)
	}
	width = g.dropMargin(body, names, width)
	for i := range width {
		column := &Column{Name: unwrap(cellAt(names, i)), Cells: cellsOf(body, i), InDays: g.inDays[i], table: t, position: i}
		if column.Name != "" || filled(column.Cells) > 0 || len(g.records) == 1 && g.separator != 0 { // in a lone row it is a missing value
			t.Columns = append(t.Columns, column)
		}
	}
	t.Notes, t.Above = g.notes, g.above
	t.nameRowNames()
	t.indexColumns()
	return t, nil
}

// findStart drops all above the table, and reports whether its first row is sure to be a header.
func (g *grid) findStart(format Format) (named bool, err error) {
	if format.HeaderLine > 0 {
		at := slices.IndexFunc(g.records, func(row record) bool { return row.line == format.HeaderLine })
		if at < 0 {
			return false, fmt.Errorf("%s has no header on line %d, which is empty or past the end", g.path, format.HeaderLine)
		}
		g.records = g.records[at:]
		return true, nil
	}
	count := commentRows(g.records)
	count += titleRows(g.records[count:])
	if count > 0 {
		g.notes = append(g.notes, fmt.Sprintf("%s: left out the text above line %d, where the table starts", g.path, g.records[count].line))
	}
	for _, row := range g.records[:count] {
		g.above = append(g.above, strings.Join(row.cells, " "))
	}
	g.records = g.records[count:]
	return format.Header == WithHeader, nil
}

// commentRows counts the lines above the table that start with "#". The last of them may be
// the header itself, as "#ID,TIME" is.
func commentRows(rows []record) int {
	count := slices.IndexFunc(rows, func(row record) bool { return !isComment(row) })
	if count <= 0 {
		return 0
	}
	last, rest := rows[count-1].cells, rows[count:]
	restHasHeader := headsNumbers(rest) && countFunc(rest[0].cells, isNumber) == 0 ||
		count > 1 && len(rows[0].cells) == len(last) && countFunc(rest[0].cells, isWord) == filled(rest[0].cells) && !recurs(rest)
	if restHasHeader {
		return count
	}
	// Lines as wide as the table are its header, or rows with ids such as #1.
	for count > 0 && extent(rows[count-1].cells) >= usualFill(rest) && usualFill(rest) > 1 {
		count--
		if countFunc(rows[count].cells, isNumber) == 0 {
			break
		}
	}
	return count
}

func isComment(row record) bool {
	first := row.cells[0]
	return strings.HasPrefix(first, "#") && !isMissing(first) && !isSheetError(first)
}

// dropInterruptions leaves out comments among the rows, and the headers of files that were put end to end.
func (g *grid) dropInterruptions() {
	header := g.records[0].cells[:extent(g.records[0].cells)]
	if countFunc(header, isWord) < 2 {
		return
	}
	var lines []int
	body := slices.DeleteFunc(g.records[1:], func(row record) bool {
		interrupts := slices.Equal(row.cells[:extent(row.cells)], header) || isRemark(row)
		if interrupts {
			lines = append(lines, row.line)
		}
		return interrupts
	})
	g.records = g.records[:1+len(body)]
	if lines != nil {
		g.notes = append(g.notes, fmt.Sprintf("%s: left out the lines that are comments or repeat the header (%d); the first is line %d", g.path, len(lines), lines[0]))
	}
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
				g.notes = append(g.notes, noteBelow(g.path, row.line))
				break
			}
		}
	}
	g.records = g.records[:end]
}

func noteBelow(path string, line int) string {
	return fmt.Sprintf("%s: left out the text from line %d on, below the table", path, line)
}
