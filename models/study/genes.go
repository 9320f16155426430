package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/frame"
)

// Genes binds columns to the nodes of a logical model.
type Genes struct {
	// Clamp and Level are patterns of column names, in which * stands for a node. A clamp
	// holds its node, and a level is its start. Either may be empty.
	Clamp, Level string
	// ZeroIsFree says that the clamps mark mutations, so that 0 leaves a node free as an empty cell does.
	ZeroIsFree bool
	// Lost names the nodes that a clamp turns off, whatever its value.
	Lost  []string
	Where Place
}

// ClampPrefix starts the name of the input that holds a node.
const ClampPrefix = "clamp."

// fromGenes sets the inputs that the patterns name. Where a cell is empty, the input stays nominal.
func (in *inputs) fromGenes(genes *Genes) (*inputs, error) {
	var nodes []string
	for _, input := range in.declared {
		if node, ok := strings.CutPrefix(input.Name, ClampPrefix); ok {
			nodes = append(nodes, node)
		}
	}
	after, index, table := in.clone(), frame.NewIndex(nodes), in.features.table
	for _, kind := range []struct{ pattern, prefix string }{{genes.Clamp, ClampPrefix}, {genes.Level, ""}} {
		if kind.pattern == "" {
			continue
		}
		isClamp, bound := kind.prefix == ClampPrefix, map[string]*frame.Column{}
		for i := range table.Columns {
			column := &table.Columns[i]
			part, matches := frame.MatchPattern(kind.pattern, column.Name)
			named := index.Matches(part)
			if !matches || len(named) == 0 {
				continue
			}
			node := nodes[named[0]]
			if len(named) > 1 {
				return nil, fmt.Errorf("the column %q could be %q or %q; spell it as one of them", column.Name, node, nodes[named[1]])
			}
			if other, taken := bound[node]; taken {
				return nil, frame.Ambiguous(node, other.Name, column.Name)
			}
			bound[node] = column
			if part == column.Name { // a clamp named as its node is not also that node's start
				delete(after.set, node)
				delete(after.unusable, node)
			}
			lost := isClamp && slices.Contains(genes.Lost, node)
			if err := after.bindGene(kind.prefix+node, column, lost, isClamp && genes.ZeroIsFree); err != nil {
				return nil, err
			}
		}
		if len(bound) == 0 {
			return nil, fmt.Errorf("no column is named %q with a node of the model in place of *, as %q would be; --data PREFIX=TABLE puts PREFIX_ before a table's columns",
				kind.pattern, strings.Replace(kind.pattern, "*", nodes[0], 1))
		}
		if isClamp && !genes.ZeroIsFree && marksMutations(bound) {
			return nil, fmt.Errorf("the columns %[1]q are mostly 0 and never empty, and in a clamp 0 holds a gene off. If 0 means not mutated, "+
				"write mutated: %[1]q. If these genes are off, use level, or name each clamp in sim1.set", kind.pattern)
		}
	}
	return after, nil
}

// marksMutations recognises the usual matrix of mutations, which has 0 for the many genes that are normal.
func marksMutations(columns map[string]*frame.Column) bool {
	const fewestCells = 20
	zeros, cells := 0, 0
	for _, column := range columns {
		for _, value := range column.Values {
			if value != 0 && value != 1 {
				return false
			}
			zeros += 1 - int(value)
			cells++
		}
	}
	return cells >= fewestCells && 2*zeros > cells
}

func (in *inputs) bindGene(input string, column *frame.Column, lost, zeroIsFree bool) error {
	if column.Categorical() {
		return fmt.Errorf("the column %q holds text, but it needs 0 for off, 1 for on, a probability, or an empty cell", column.Name)
	}
	values := slices.Clone(column.Values)
	for row, value := range values {
		switch {
		case math.IsNaN(value), value == 0 && zeroIsFree:
			values[row] = in.declared[in.index[input]].Nominal
		case value < 0:
			return rowError(in.features.table, row, fmt.Errorf("%s is %g, but it needs 0 for off, 1 for on, a probability, or an empty cell", column.Name, value))
		case lost:
			values[row] = 0
		}
	}
	in.set[input] = in.features.variable(featureTest{column: column, level: "for " + input}, values)
	delete(in.unusable, input)
	return nil
}
