package learn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/simkern/simkern/solvers/frame"
)

// TaskName is the kind of prediction wanted. The empty task leaves it to the outcomes.
type TaskName string

// The tasks.
const (
	Classify TaskName = "classify"
	Regress  TaskName = "regress"
)

const (
	mostNumberedClasses = 10  // more distinct whole numbers than this are a quantity
	mostClasses         = 100 // more than this is a column of ids or notes
)

// Class is one value of a categorical outcome.
type Class struct {
	Label string `json:"label"` // as the outcomes write it
	Name  string `json:"name"`  // for people; the label, unless the study names it
}

// Outcomes is the column to predict.
type Outcomes struct {
	Name    string
	Task    TaskName
	Classes []Class   // those that occur: numbers ascending, text in the study's order or else alphabetical
	Values  []float64 // a number or an index into Classes; NaN for a row with no outcome
	// Limits is nil, or says for each row whether its value is only a bound.
	Limits []Limit
	// Event, if not empty, names the column that says whether an event was seen. The values
	// are then times, and those that ended with no event have the limit [Above].
	Event string
}

// Limit says how the truth lies to a value.
type Limit int8

// The limits.
const (
	Exact Limit = 0
	Below Limit = -1 // as in "<0.2"
	Above Limit = 1
)

// NewOutcomes makes outcomes of a column, in which a missing value is no outcome. Text and
// numbers that look like codes are classes, and other numbers are a quantity, unless task
// says otherwise. classNames, if any, name numbered classes in order or put text classes in order.
func NewOutcomes(column frame.Column, task TaskName, classNames []string) (Outcomes, error) {
	if task != "" && task != Classify && task != Regress {
		return Outcomes{}, fmt.Errorf("the task must be %q or %q, not %q", Classify, Regress, task)
	}
	distinct := column.Distinct()
	if task == Regress || task == "" && !column.Categorical() && !areCodes(column, distinct) {
		return quantities(column)
	}
	if len(distinct) > mostClasses {
		return Outcomes{}, fmt.Errorf("outcome %q has %d different classes, and the limit is %d", column.Name, len(distinct), mostClasses)
	}
	return classes(column.AsCategories(), classNames), nil
}

// areCodes recognises numbered classes: a few whole numbers, which are small or else repeat.
// So the percentages of a small experiment, such as 84, 58 and 70, are a quantity.
func areCodes(column frame.Column, distinct []float64) bool {
	fractional := slices.ContainsFunc(distinct, func(value float64) bool { return value != math.Trunc(value) })
	large := slices.ContainsFunc(distinct, func(value float64) bool { return math.Abs(value) > mostNumberedClasses })
	known := len(slices.DeleteFunc(slices.Clone(column.Values), math.IsNaN))
	return !fractional && len(distinct) <= mostNumberedClasses && (!large || known >= 2*len(distinct))
}

func quantities(column frame.Column) (Outcomes, error) {
	values := slices.Clone(column.Values)
	for row := 0; column.Categorical() && row < len(values); row++ {
		cell := column.Text(row)
		values[row] = parseNumber(cell)
		if cell != "" && math.IsNaN(values[row]) {
			return Outcomes{}, fmt.Errorf("outcome %q is a quantity, but row %d has %q, which is not a number; leave the cell empty if it is unknown",
				column.Name, row+1, cell)
		}
	}
	return Outcomes{Name: column.Name, Task: Regress, Values: values}, nil
}

// parseNumber returns NaN unless a label is a finite number.
func parseNumber(label string) float64 {
	number, err := strconv.ParseFloat(label, 64)
	if err != nil || math.IsInf(number, 0) {
		return math.NaN()
	}
	return number
}

func classes(column frame.Column, names []string) Outcomes {
	label := func(code float64) string { return column.Levels[int(code)] }
	named := func(code float64) uint { return uint(frame.Level(names, label(code))) } // unnamed classes come last
	codes := column.Distinct()
	slices.SortFunc(codes, func(a, b float64) int {
		x, y := label(a), label(b)
		return cmp.Or(cmp.Compare(named(a), named(b)), cmp.Compare(parseNumber(x), parseNumber(y)), cmp.Compare(frame.Fold(x), frame.Fold(y)), cmp.Compare(x, y))
	})
	o := Outcomes{Name: column.Name, Task: Classify, Values: slices.Clone(column.Values)}
	for _, code := range codes {
		o.Classes = append(o.Classes, Class{label(code), label(code)})
	}
	if !slices.ContainsFunc(codes, func(code float64) bool { return named(code) < uint(len(names)) }) {
		nameNumberedClasses(o.Classes, names)
	}
	for row, code := range column.Values {
		if class := slices.Index(codes, code); class >= 0 {
			o.Values[row] = float64(class)
		}
	}
	return o
}

// nameNumberedClasses gives names in order. Where some class does not occur, it
// does so only if the numbers show whether they count from 0 or from 1.
func nameNumberedClasses(classes []Class, names []string) {
	var numbers []int
	for _, class := range classes {
		number := parseNumber(class.Label)
		if number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
			return
		}
		numbers = append(numbers, int(number))
	}
	for i, number := range numbers {
		switch first, last := numbers[0], numbers[len(numbers)-1]; {
		case len(names) == len(classes):
			classes[i].Name = names[i]
		case first == 0 && last < len(names):
			classes[i].Name = names[number]
		case first > 0 && last == len(names):
			classes[i].Name = names[number-1]
		}
	}
}

// Labelled returns the rows that have an outcome, in order.
func (o Outcomes) Labelled() []int { return o.rows(false) }

// Unlabelled returns the rows that have no outcome, in order.
func (o Outcomes) Unlabelled() []int { return o.rows(true) }

func (o Outcomes) rows(missing bool) []int {
	var rows []int
	for i, value := range o.Values {
		if math.IsNaN(value) == missing {
			rows = append(rows, i)
		}
	}
	return rows
}

// Format writes a value as a cell: a number, or a class's label.
func (o Outcomes) Format(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case o.Task == Classify:
		return o.Classes[int(value)].Label
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

func (o Outcomes) check(leastRows int) error {
	rows := o.Labelled()
	if len(rows) < max(leastRows, 1) {
		return fmt.Errorf("%w: too few rows have an outcome: %d of %d, and at least %d are needed",
			ErrUnlearnable, len(rows), len(o.Values), leastRows)
	}
	first := o.Values[rows[0]]
	switch {
	case o.Task == Classify && len(o.Classes) == len(rows):
		return fmt.Errorf("%w: each of the %d rows with an outcome is a class of its own; is %q the right column, or is the task %q?",
			ErrUnlearnable, len(rows), o.Name, Regress)
	case slices.ContainsFunc(rows, func(row int) bool { return o.Values[row] != first }):
		return nil
	case o.Task == Classify:
		return fmt.Errorf("%w: there is only one class: every outcome is %q", ErrUnlearnable, o.Format(first))
	}
	return fmt.Errorf("%w: the outcome does not vary: every one is %s", ErrUnlearnable, o.Format(first))
}
