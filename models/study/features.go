package study

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/text"
)

// The banks of an input program's variables.
const (
	sampleBank  = iota // numbers that follow from a sample's features
	trialBank          // a trial's draws
	perturbBank        // what an interpreted perturbation set; NaN where it set nothing
	askedBank          // what the model reports for a readout
	unknownBank        // inputs that have no one value: they change in time, or their column is absent
	modelBank          // the model's own names in a readout; each further condition has the next bank
)

// DrawSamples makes SIM0's table: one column for each draw.
func (s *Study) DrawSamples(seed uint64, count int) (*frame.Table, error) {
	table := &frame.Table{IDs: numberedIDs(count)}
	for _, assignment := range s.Sim0.Set {
		for _, draw := range assignment.Draws {
			column := frame.Column{Name: draw.Name, Values: make([]float64, count)}
			key := random.Key(seed).Name(sim0Name).Name(draw.Key)
			var stream random.Stream
			for row := range column.Values {
				var err error
				stream = key.Index(row + 1).Stream()
				if column.Values[row], err = draw.Law.Draw(&stream); err != nil {
					return nil, assignment.Where.Wrap(err)
				}
			}
			table.Columns = append(table.Columns, column)
		}
	}
	return table, nil
}

// features turns the columns that formulas mention into variables of the sample bank.
type features struct {
	g         *graph.Graph
	table     *frame.Table
	places    map[string]int // of the columns
	reads     []featureRead
	positions map[featureTest]int // in reads
	// unseen describes comparisons with text that no sample has, which may be slips.
	unseen []string
	// lacking says, by row, which value is missing that a formula needs.
	lacking map[int]error
}

// featureTest is a column's numbers or, if there is a level, whether its text is that.
type featureTest struct {
	column *frame.Column
	level  string
	// byScript marks what a perturbation reads. Only its interpreter can tell whether a row needs that.
	byScript bool
}

// featureRead is one variable, with its value in each row.
type featureRead struct {
	featureTest
	values []float64
}

func (r featureRead) hasGaps() bool { return slices.ContainsFunc(r.values, math.IsNaN) }

func newFeatures(table *frame.Table) *features {
	return &features{g: graph.New(), table: table, places: text.Places(table.Names()), positions: map[featureTest]int{}, lacking: map[int]error{}}
}

// column is [frame.Table.Column], but finds an exact name at once.
func (f *features) column(name string) (*frame.Column, error) {
	if at, exact := f.places[name]; exact {
		return &f.table.Columns[at], nil
	}
	return f.table.Column(name)
}

func (f *features) has(name string) bool {
	if _, exact := f.places[name]; exact {
		return true
	}
	_, found := f.table.Find(name)
	return found
}

func (f *features) variable(test featureTest, values []float64) graph.Node {
	position, known := f.positions[test]
	if !known {
		position = len(f.reads)
		f.positions[test] = position
		f.reads = append(f.reads, featureRead{test, values})
	}
	return f.g.Var(sampleBank, position)
}

// coded gives a column's numbers, or the places of its categories.
func (f *features) coded(column *frame.Column) graph.Node {
	return f.variable(featureTest{column: column}, column.Values)
}

// scripted gives the same to a perturbation.
func (f *features) scripted(column *frame.Column) graph.Node {
	return f.variable(featureTest{column: column, byScript: true}, column.Values)
}

func (f *features) number(name string) (graph.Node, error) {
	column, err := f.column(name)
	if err != nil {
		return 0, err
	}
	if len(column.Levels) > 0 {
		return 0, fmt.Errorf("the feature %q holds text, and a number is needed; compare it, as in feature(%[1]q) == %q",
			column.Name, column.Levels[0])
	}
	return f.coded(column), nil
}

func (f *features) is(name, level string) (graph.Node, error) {
	column, err := f.column(name)
	if err != nil {
		return 0, err
	}
	wanted, err := codeOf(column, level)
	if err != nil {
		f.unseen = append(f.unseen, fmt.Sprintf("no sample has %s == %q: %v", column.Name, level, err))
	}
	matches := make([]float64, len(column.Values))
	for row, value := range column.Values {
		if math.IsNaN(value) {
			matches[row] = value
		} else if value == wanted {
			matches[row] = 1
		}
	}
	return f.variable(featureTest{column: column, level: "=" + level}, matches), nil
}

var errHoldsNumbers = errors.New("the column holds numbers")

// codeOf gives the value that stands for some text in a column, or NaN and the reason that none does.
func codeOf(column *frame.Column, level string) (float64, error) {
	if column.Categorical() {
		if code := frame.Level(column.Levels, level); code >= 0 {
			return float64(code), nil
		}
		return math.NaN(), text.Unknown("value", level, column.Levels)
	}
	if code, ok := text.YesNo(frame.Fold(level)); ok {
		return code, nil
	}
	if code, err := strconv.ParseFloat(frame.Fold(level), 64); err == nil {
		return code, nil
	}
	return math.NaN(), errHoldsNumbers
}

// used returns the positions, among the reads, of the variables that the roots depend on.
func (f *features) used(roots ...graph.Node) (positions []int) {
	for _, variable := range f.g.Variables(roots...) {
		if bank, position, _ := f.g.Variable(variable); bank == sampleBank {
			positions = append(positions, position)
		}
	}
	return positions
}

// columns names those that the roots depend on, in the table's order.
func (f *features) columns(roots ...graph.Node) (names []string) {
	var read []int
	for _, position := range f.used(roots...) {
		read = append(read, f.places[f.reads[position].column.Name])
	}
	slices.Sort(read)
	for _, at := range slices.Compact(read) {
		names = append(names, f.table.Columns[at].Name)
	}
	return names
}

// byRow gives the value of an expression of features. It is NaN if that reads anything else.
func (f *features) byRow(node graph.Node) func(row int) float64 {
	reads, needed := f.reads, f.used(node)
	if len(needed) < len(f.g.Variables(node)) {
		return func(int) float64 { return math.NaN() }
	}
	evaluator, sample, value := f.g.Evaluator(node), make([]float64, len(reads)), make([]float64, 1)
	return func(row int) float64 {
		for _, position := range needed {
			sample[position] = reads[position].values[row]
		}
		evaluator.Eval(value, sample)
		return value[0]
	}
}

// Derive works out a feature from others. It is missing wherever one of those is.
func Derive(table *frame.Table, formula Formula) ([]float64, error) {
	f := newFeatures(table)
	node, err := formula(Scope{Graph: f.g, Name: f.number, Feature: f.number, Is: f.is})
	if err != nil {
		return nil, err
	}
	valueIn, derived := f.byRow(node), make([]float64, table.Len())
	for row := range derived {
		derived[row] = valueIn(row)
		if slices.ContainsFunc(f.reads, func(read featureRead) bool { return math.IsNaN(read.values[row]) }) {
			derived[row] = math.NaN()
		}
	}
	return derived, nil
}
