package stage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/scripting/lower"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// inputs are a model's inputs as they stand after some assignments, each a node over
// the sample and trial banks. The methods return changed copies.
type inputs struct {
	features *featureScope
	declared []models.Input
	index    map[string]int
	set      map[string]graph.Node
	// unusable holds the inputs that a column of text is named after.
	unusable map[string]error
	// perturbed holds, by index, what a lowered perturb returns.
	perturbed map[int]lower.Value
}

func nominalInputs(features *featureScope, model *scripting.Model) *inputs {
	in := &inputs{features: features, declared: model.Inputs(), index: map[string]int{}, set: map[string]graph.Node{}, unusable: map[string]error{}}
	for i, input := range in.declared {
		in.index[input.Name] = i
	}
	return in
}

func (in *inputs) clone() *inputs {
	copied := *in
	copied.set, copied.unusable = maps.Clone(in.set), maps.Clone(in.unusable)
	copied.perturbed = map[int]lower.Value{}
	return &copied
}

// fromFeatures sets each input that a feature is named after.
func (in *inputs) fromFeatures() *inputs {
	after := in.clone()
	for _, column := range in.features.table.Columns {
		if name, ok := in.inputLike(column.Name); ok {
			if node, err := in.features.number(column.Name); err != nil {
				after.unusable[name] = fmt.Errorf("the model's input %q cannot be set: %w", name, err)
			} else {
				after.set[name] = node
			}
		}
	}
	return after
}

// inputLike finds the input that a column names. Letter case counts only where it
// tells two inputs, or two columns, apart.
func (in *inputs) inputLike(column string) (string, bool) {
	if _, ok := in.index[column]; ok {
		return column, true
	}
	var alike []string
	for _, input := range in.declared {
		if strings.EqualFold(input.Name, column) {
			alike = append(alike, input.Name)
		}
	}
	if len(alike) != 1 || slices.Contains(in.features.table.Names(), alike[0]) {
		return "", false
	}
	return alike[0], true
}

// assign applies a stage's formulas, all of which see the inputs as they stood before.
func (in *inputs) assign(set []scripting.Assignment, token func(scripting.Draw) (graph.Node, error)) (*inputs, error) {
	after := in.clone()
	for _, assignment := range set {
		tokens := make([]graph.Node, len(assignment.Draws))
		var err error
		for i, draw := range assignment.Draws {
			if tokens[i], err = token(draw); err != nil {
				return nil, assignment.Where.Wrap(err)
			}
		}
		after.set[assignment.Input], err = assignment.Formula.Lower(formula.Scope{
			Graph: in.features.g, Name: in.lookup, Feature: in.features.number, Is: in.features.is,
			Token: func(i int) graph.Node { return tokens[i] },
		})
		if err != nil {
			return nil, assignment.Where.Wrap(err)
		}
		delete(after.unusable, assignment.Input)
	}
	return after, nil
}

// lookup gives a name in a formula its meaning: an input, or else a feature.
func (in *inputs) lookup(name string) (graph.Node, error) {
	if err := in.unusable[name]; err != nil {
		return 0, err
	}
	if node, ok := in.value(name); ok {
		return node, nil
	}
	if _, ok := in.features.table.Find(name); ok {
		return in.features.number(name)
	}
	return 0, text.Unknown("name", name, slices.Concat(in.names(), in.features.table.Names()))
}

func (in *inputs) value(name string) (graph.Node, bool) {
	if node, ok := in.set[name]; ok {
		return node, true
	}
	index, ok := in.index[name]
	if !ok {
		return 0, false
	}
	return in.resolver(nil)(index), true
}

// resolver gives the value of each input: what was set, or its formula over the others,
// or its nominal value. override, if not nil, has the last word on each.
func (in *inputs) resolver(override func(input int, otherwise graph.Node) graph.Node) func(input int) graph.Node {
	known := map[int]graph.Node{}
	var valueOf func(int) graph.Node
	valueOf = func(index int) graph.Node {
		node, ok := known[index]
		if ok {
			return node
		}
		input := in.declared[index]
		if node, ok = in.set[input.Name]; !ok && input.Formula != nil {
			node = input.Formula(in.features.g, valueOf)
		} else if !ok {
			node = in.features.g.Const(input.Nominal)
		}
		if override != nil {
			node = override(index, node)
		}
		known[index] = node
		return node
	}
	return valueOf
}

// names lists the model's inputs, then any others that were set, as a function's are.
func (in *inputs) names() []string {
	var names []string
	for _, input := range in.declared {
		names = append(names, input.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(in.set)) {
		if _, declared := in.index[name]; !declared {
			names = append(names, name)
		}
	}
	return names
}

func (in *inputs) setNodes() []graph.Node { return slices.Sorted(maps.Values(in.set)) }
