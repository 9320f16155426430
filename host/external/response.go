package external

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/text"
)

// output is what a run left behind.
type output struct {
	printed string
	// variable is MATLAB's or Octave's `output`, as its rows and columns and then its numbers row by row.
	variable string
}

// reading is a response before its type is checked.
type reading struct {
	class           string
	values          []float64 // row by row: rows are times, columns entities
	times, entities int
}

// read applies the original tool's rules. kind is "int", "float", "list", or "" for any.
func (o output) read(language Language, kind string) (response models.Response, err error) {
	var found reading
	switch language {
	case r:
		found, err = readR(o.printed, kind)
	case MATLAB:
		found, err = readWords(bracketed(o.printed))
	default:
		found, err = readWords(o.printed)
	}
	if o.variable != "" && (language == MATLAB || err != nil || found.class != "") {
		found, err = readWords(o.variable)
		if found.times == 1 { // a row is a flat vector
			found.times, found.entities = found.entities, 1
		}
	}
	if err != nil {
		return response, err
	}
	return found.response(kind)
}

func bracketed(printed string) string {
	_, rest, opened := strings.Cut(printed, "[")
	if inside, _, closed := strings.Cut(rest, "]"); opened && closed {
		return inside
	}
	return printed
}

var errNothing = errors.New("the program printed nothing")

// readWords reads one word, or `T E` and then T·E numbers.
func readWords(printed string) (reading, error) {
	words := strings.Fields(printed)
	values, allNumbers := numbers(words)
	switch {
	case len(words) == 0:
		return reading{}, errNothing
	case len(words) == 1 && !allNumbers:
		return reading{class: words[0]}, nil
	case len(words) == 1:
		return flat(values), nil
	case allNumbers && isCount(values[0]) && isCount(values[1]) && values[0]*values[1] == float64(len(values)-2):
		return reading{values: values[2:], times: int(values[0]), entities: int(values[1])}, nil
	}
	return reading{}, fmt.Errorf("the program printed %.80q, which is neither one number nor T, E and then T·E numbers", strings.Join(words, " "))
}

func isCount(x float64) bool { return x >= 1 && x == math.Trunc(x) }

func flat(values []float64) reading { return reading{values: values, times: len(values), entities: 1} }

// numbers reads the words that are numbers. R's NA is NaN, which fails the run.
func numbers(words []string) (values []float64, all bool) {
	for _, word := range words {
		word = strings.Trim(word, "\" \t\r\n")
		if word == "NA" {
			word = "NaN"
		}
		if value, err := strconv.ParseFloat(word, 64); err == nil {
			values = append(values, value)
		}
	}
	return values, len(values) == len(words)
}

const listMark = "%avg%"

// printedVector is R's first printed vector: the line that starts [1], and those that carry it on.
var (
	printedVector = text.Pattern(`(?m)\[1\] .*(\n *\[([2-9]|\d\d+)\].*)*`)
	printedRow    = text.Pattern(`(?m)^ *\[(\d+),\](.*)`)
	printedIndex  = text.Pattern(`\[\d+\]`)
)

func readR(printed, kind string) (reading, error) {
	if strings.Contains(printed, listMark) && kind != "int" && kind != "float" {
		if values, _ := numbers(strings.Split(printed, listMark)); len(values) > 0 {
			return flat(values), nil
		}
		return reading{}, fmt.Errorf("the program printed no number between %s marks", listMark)
	}
	vector := printedVector().FindString(printed)
	if rows := printedRow().FindAllStringSubmatch(printed, -1); vector == "" && rows != nil {
		return readMatrix(rows)
	} else if vector == "" {
		return readNamed(printed)
	}
	words := strings.Fields(printedIndex().ReplaceAllString(vector, " "))
	if values, all := numbers(words); all && len(values) > 0 {
		return flat(values), nil
	}
	if class, err := strconv.Unquote(strings.Join(words, " ")); err == nil && class != "" {
		return reading{class: class}, nil
	}
	return readWords(strings.Join(words, " "))
}

// readMatrix reads the rows that R prints as [1,] and so on. A wide matrix comes in parts, each with all the rows.
func readMatrix(printed [][]string) (reading, error) {
	var rows [][]float64
	for _, match := range printed {
		index, _ := strconv.Atoi(match[1])
		if index == len(rows)+1 {
			rows = append(rows, nil)
		}
		values, all := numbers(strings.Fields(match[2]))
		if !all || index < 1 || index > len(rows) {
			return reading{}, fmt.Errorf("the program printed %.80q, which is not a row of a matrix of numbers", match[0])
		}
		rows[index-1] = append(rows[index-1], values...)
	}
	if slices.ContainsFunc(rows, func(row []float64) bool { return len(row) == 0 || len(row) != len(rows[0]) }) {
		return reading{}, errors.New("the program printed a matrix whose rows differ in length")
	}
	return reading{values: slices.Concat(rows...), times: len(rows), entities: len(rows[0])}, nil
}

// readNamed reads a vector that R prints as lines of names over lines of numbers, or else bare words.
func readNamed(printed string) (reading, error) {
	var values []float64
	for pair := range slices.Chunk(strings.Split(strings.TrimSpace(printed), "\n"), 2) {
		names := strings.Fields(pair[0])
		row, all := numbers(strings.Fields(pair[len(pair)-1]))
		if _, unnamed := numbers(names); unnamed || !all || len(row) != len(names) {
			return readWords(printed)
		}
		values = append(values, row...)
	}
	return flat(values), nil
}

func (found reading) response(kind string) (response models.Response, err error) {
	switch {
	case found.class != "" && kind != "":
		return response, fmt.Errorf("the program printed %.80q, which is not a number", found.class)
	case found.class != "":
		return models.Response{Shape: models.Shape{HasOutcome: true}, Outcome: models.Outcome{Text: found.class}}, nil
	case kind == "list" || kind == "" && len(found.values) > 1:
		response.Shape, response.Curves = models.NumberedShape(found.entities, found.times), slices.Clone(found.values)
		for i, value := range found.values {
			response.Curves[i%found.entities*found.times+i/found.entities] = value
		}
		return response, nil
	case len(found.values) > 1:
		return response, fmt.Errorf("the program gave %d numbers, and the response type %s is one; use list", len(found.values), kind)
	case kind == "int" && found.values[0] == -1:
		return response, errors.New("the program gave -1, which marks a failed run")
	case kind == "int" && found.values[0] != math.Trunc(found.values[0]):
		return response, fmt.Errorf("the program gave %v, and the response type int is a whole number; use float", found.values[0])
	}
	return models.Response{Shape: models.Shape{HasOutcome: true}, Outcome: models.Outcome{Number: found.values[0]}}, nil
}
