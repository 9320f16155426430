package study

import (
	"maps"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// inputs are a model's inputs as they stand after some assignments, each a node over
// the sample and trial banks. The methods return changed copies.
type inputs struct {
	features *features
	declared []models.Input
	index    map[string]int
	set      map[string]graph.Node
	// unusable holds the inputs that a column is named after, and cannot set.
	unusable map[string]error
	// changing holds the inputs that the table's history gives, which have no one value in a run.
	changing map[string]bool
	// mentioned holds the inputs that any formula has read.
	mentioned map[string]bool
	// selfRead holds those that their own formula has read.
	selfRead map[string]bool
	// changes holds, by index, what a lowered perturbation sets.
	changes map[int]Change
}

func nominalInputs(features *features, model models.Model) *inputs {
	in := &inputs{
		features: features, declared: model.Inputs(),
		index: map[string]int{}, set: map[string]graph.Node{}, unusable: map[string]error{}, mentioned: map[string]bool{}, changing: map[string]bool{},
		selfRead: map[string]bool{},
	}
	for i, input := range in.declared {
		in.index[input.Name] = i
	}
	return in
}

func (in *inputs) clone() *inputs {
	copied := *in
	copied.set, copied.unusable, copied.changing = maps.Clone(in.set), maps.Clone(in.unusable), maps.Clone(in.changing)
	copied.changes = map[int]Change{}
	return &copied
}

// assign applies some formulas, all of which see the inputs as they stood before.
func (in *inputs) assign(set []Assignment, token func(Draw) (graph.Node, error)) (*inputs, error) {
	after := in.clone()
	for _, assignment := range set {
		tokens := make([]graph.Node, len(assignment.Draws))
		var err error
		for i, draw := range assignment.Draws {
			if tokens[i], err = token(draw); err != nil {
				return nil, assignment.Where.Wrap(err)
			}
		}
		scope := in.scope()
		scope.Name = func(name string) (graph.Node, error) {
			in.selfRead[name] = in.selfRead[name] || name == assignment.Input
			return in.lookup(name)
		}
		scope.Token = func(i int) graph.Node { return tokens[i] }
		if after.set[assignment.Input], err = assignment.Formula(scope); err != nil {
			return nil, assignment.Where.Wrap(err)
		}
		delete(after.unusable, assignment.Input)
		delete(after.changing, assignment.Input)
	}
	return after, nil
}

func (in *inputs) scope() Scope {
	return Scope{Graph: in.features.g, Name: in.lookup, Feature: in.features.number, Is: in.features.is}
}

// lookup gives a name in a formula its meaning: an input, or else a feature.
func (in *inputs) lookup(name string) (graph.Node, error) {
	if err := in.unusable[name]; err != nil {
		return 0, err
	}
	if node, ok := in.value(name); ok {
		in.mentioned[name] = true
		return node, nil
	}
	if in.features.has(name) {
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

// override has the last word on an input's value.
type override func(input int, otherwise graph.Node) graph.Node

// resolver gives the value of each input: what was set, or its formula over the others,
// or its nominal value. The override may be nil.
func (in *inputs) resolver(override override) func(input int) graph.Node {
	known := map[int]graph.Node{}
	var valueOf func(int) graph.Node
	valueOf = func(index int) graph.Node {
		if node, ok := known[index]; ok {
			return node
		}
		input := in.declared[index]
		node, isSet := in.set[input.Name]
		switch {
		case isSet:
		case in.changing[input.Name] || input.Column != "":
			node = in.features.g.Var(unknownBank, index)
		case input.Formula != nil:
			node = input.Formula(in.features.g, valueOf)
		default:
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

// names lists the model's inputs, then any others that were set.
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

func (in *inputs) unknown(name string) error { return text.Unknown("model input", name, in.names()) }
