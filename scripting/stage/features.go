package stage

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/text"
)

// The banks of an input program's variables.
const (
	sampleBank  = iota // numbers that follow from a sample's features
	trialBank          // a trial's draws
	perturbBank        // what an interpreted perturb returned; NaN where it set nothing
)

// DrawSamples makes SIM0's table: one column for each token.
func DrawSamples(sim0 *scripting.Stage, seed uint64, count int) (*scripting.Table, error) {
	table := &scripting.Table{IDs: make([]string, count)}
	for row := range table.IDs {
		table.IDs[row] = strconv.Itoa(row + 1)
	}
	for _, assignment := range sim0.Set {
		for _, draw := range assignment.Draws {
			column := scripting.Column{Name: draw.Name, Values: make([]float64, count)}
			key := random.Key(seed).Name(sim0.Name).Name(draw.Key)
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

// featureScope turns the features that formulas mention into variables of the sample bank.
type featureScope struct {
	g     *graph.Graph
	table *scripting.Table
	reads []featureRead
	// unseen describes comparisons with text that no sample has, which may be slips.
	unseen []string
}

// featureRead is one variable: a column's numbers, or whether its text is a given one.
type featureRead struct {
	column *scripting.Column
	level  string
	values []float64
}

func (f *featureScope) variable(column *scripting.Column, level string, values []float64) graph.Node {
	index := slices.IndexFunc(f.reads, func(read featureRead) bool { return read.column == column && read.level == level })
	if index < 0 {
		index, f.reads = len(f.reads), append(f.reads, featureRead{column, level, values})
	}
	return f.g.Var(sampleBank, index)
}

func (f *featureScope) number(name string) (graph.Node, error) {
	column, err := f.table.Column(name)
	if err != nil {
		return 0, err
	}
	if column.Levels != nil {
		return 0, fmt.Errorf("the feature %q holds text, and a number is needed; compare it, as in feature(%[1]q) == %q",
			column.Name, column.Levels[0])
	}
	return f.variable(column, "", column.Values), nil
}

func (f *featureScope) is(name, level string) (graph.Node, error) {
	column, err := f.table.Column(name)
	if err != nil {
		return 0, err
	}
	folded := strings.ToLower(strings.TrimSpace(level))
	wanted, known := text.YesNo(folded)
	if column.Levels != nil {
		wanted = float64(slices.IndexFunc(column.Levels, func(other string) bool { return strings.EqualFold(other, folded) }))
		if wanted < 0 {
			f.unseen = append(f.unseen, fmt.Sprintf("no sample has %s == %q: %v", column.Name, level, text.Unknown("value", level, column.Levels)))
		}
	} else if !known {
		if wanted, err = strconv.ParseFloat(folded, 64); err != nil {
			wanted = math.NaN()
			f.unseen = append(f.unseen, fmt.Sprintf("no sample has %s == %q: the column holds numbers", column.Name, level))
		}
	}
	matches := make([]float64, len(column.Values))
	for row, value := range column.Values {
		if math.IsNaN(value) {
			matches[row] = value
		} else if value == wanted {
			matches[row] = 1
		}
	}
	return f.variable(column, "="+folded, matches), nil
}

// used returns the variables that the roots depend on.
func (f *featureScope) used(roots []graph.Node) (reads []featureRead) {
	for _, variable := range f.g.Variables(roots...) {
		if bank, index, _ := f.g.Variable(variable); bank == sampleBank {
			reads = append(reads, f.reads[index])
		}
	}
	return reads
}

// complete checks that no sample lacks a value that the roots need.
func (f *featureScope) complete(roots []graph.Node) error {
	for _, read := range f.used(roots) {
		if row := slices.IndexFunc(read.values, math.IsNaN); row >= 0 {
			return f.table.Missing(row, read.column)
		}
	}
	return nil
}

// Derive works out a feature from others. It is missing wherever one of those is.
func Derive(table *scripting.Table, source string) ([]float64, error) {
	parsed, err := formula.Parse(source)
	if err != nil {
		return nil, err
	}
	f := &featureScope{g: graph.New(), table: table}
	node, err := parsed.Lower(formula.Scope{Graph: f.g, Name: f.number, Feature: f.number, Is: f.is})
	if err != nil {
		return nil, err
	}
	evaluator, derived, sample := f.g.Evaluator(node), make([]float64, len(table.IDs)), make([]float64, len(f.reads))
	for row := range derived {
		for i, read := range f.reads {
			sample[i] = read.values[row]
		}
		if evaluator.Eval(derived[row:row+1], sample); slices.ContainsFunc(sample, math.IsNaN) {
			derived[row] = math.NaN()
		}
	}
	return derived, nil
}
