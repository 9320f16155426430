package petab

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/solvers/text"
)

// row is one line of a table. Its columns are named exactly, as PEtab asks.
type row struct {
	file          string
	line          int
	header, cells []string
}

func (r row) text(column string) string {
	if at := slices.Index(r.header, column); at >= 0 && at < len(r.cells) {
		return strings.TrimSpace(r.cells[at])
	}
	return ""
}

func (r row) errorf(column, format string, args ...any) error {
	return fmt.Errorf("%s:%d: column %q: %w", r.file, r.line, column, fmt.Errorf(format, args...))
}

func (r *reader) fail(at row, column, format string, args ...any) {
	if r.err == nil {
		r.err = at.errorf(column, format, args...)
	}
}

// eachRow visits the rows of some tables, which must have the columns needed.
func (r *reader) eachRow(files names, visit func(row), needed ...string) {
	for _, name := range files {
		if r.err != nil {
			return
		}
		if err := r.readTable(name, visit, needed); err != nil {
			r.err = fmt.Errorf("%s: %w", r.show(name), err)
		}
	}
}

func (r *reader) readTable(name string, visit func(row), needed []string) error {
	content, err := r.readText(name, largestTable)
	if err != nil {
		return err
	}
	lines := csv.NewReader(strings.NewReader(text.Plain(content)))
	lines.Comma, lines.FieldsPerRecord, lines.LazyQuotes = '\t', -1, true
	var header []string
	for r.err == nil {
		cells, err := lines.Read()
		switch {
		case errors.Is(err, io.EOF) && header == nil:
			return errors.New("the table is empty")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case isBlank(cells):
		case header == nil:
			header = cells
			if err := checkHeader(header, needed); err != nil {
				return err
			}
		default:
			line, _ := lines.FieldPos(0)
			if len(cells) > len(header) && !isBlank(cells[len(header):]) {
				return fmt.Errorf("line %d has %d cells, and the header only %d", line, len(cells), len(header))
			}
			visit(row{r.show(name), line, header, cells})
		}
	}
	return nil
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func checkHeader(header, needed []string) error {
	const mostColumns = 10_000
	if len(header) > mostColumns {
		return fmt.Errorf("the table has more than the limit of %d columns", mostColumns)
	}
	for i := range header {
		header[i] = strings.TrimSpace(header[i])
		if header[i] != "" && slices.Contains(header[:i], header[i]) {
			return fmt.Errorf("two columns are named %q", header[i])
		}
	}
	for _, column := range needed {
		if slices.Contains(header, column) {
			continue
		}
		if nearest, ok := text.Nearest(column, header); ok {
			return fmt.Errorf("the column %q is missing; is %q meant for it? PEtab's names are exact", column, nearest)
		}
		return fmt.Errorf("the column %q is missing; a PEtab table begins with its header, and has tabs between its columns", column)
	}
	return nil
}

// id reads a cell that must be filled.
func (r *reader) id(at row, column string) string {
	id := at.text(column)
	if id == "" {
		r.fail(at, column, "the cell is empty")
	}
	return id
}

// number reads an empty cell as NaN.
func (r *reader) number(at row, column string) float64 {
	cell := at.text(column)
	if cell == "" {
		return math.NaN()
	}
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		r.fail(at, column, "%w", notNumber(cell))
	}
	return value
}

var decimalComma = regexp.MustCompile(`^[-+]?\d+,\d+([eE][-+]?\d+)?$`)

func notNumber(cell string) error {
	if decimalComma.MatchString(cell) {
		return fmt.Errorf("%.60q is not a number; PEtab needs a decimal point", cell)
	}
	return fmt.Errorf("%.60q is not a number", cell)
}

// choice reads one of some words, of which the first stands for an empty cell.
func (r *reader) choice(at row, column string, words ...string) string {
	word := at.text(column)
	if word == "" {
		return words[0]
	}
	if !slices.Contains(words, word) {
		r.fail(at, column, "%w", text.Unknown("value", word, words))
	}
	return word
}

// isUnset reports whether a cell of a condition, or a list of overrides, says nothing.
func isUnset(cell string) bool { return cell == "" || strings.EqualFold(cell, "nan") }

// setting is a number, or else the value of one of the problem's parameters.
type setting struct {
	number    float64
	parameter int // -1 for a number
}

func (s setting) value(parameters []float64) float64 {
	if s.parameter >= 0 {
		return parameters[s.parameter]
	}
	return s.number
}

func (p *Problem) parseSetting(cell string) (setting, error) {
	cell = strings.TrimSpace(cell)
	if index, ok := p.parameterIndex[cell]; ok {
		return setting{parameter: index}, nil
	}
	number, err := strconv.ParseFloat(cell, 64)
	if decimalComma.MatchString(cell) {
		return setting{}, notNumber(cell)
	}
	if err != nil {
		return setting{}, text.Unknown("parameter", cell, p.parameterNames())
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return setting{}, fmt.Errorf("%s is not a finite number", cell)
	}
	return setting{number: number, parameter: -1}, nil
}

// parseSettings reads a list that is divided by semicolons.
func (p *Problem) parseSettings(cell string) (settings []setting, err error) {
	if isUnset(cell) {
		return nil, nil
	}
	for part := range strings.SplitSeq(cell, ";") {
		parsed, err := p.parseSetting(part)
		if err != nil {
			return nil, err
		}
		settings = append(settings, parsed)
	}
	return settings, nil
}
