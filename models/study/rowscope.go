package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// rowScope lowers the formulas of a readout.
type rowScope struct {
	*features
	readout    *readout
	conditions []string
	names      []string // of the model; a variable of the model banks indexes them
	places     map[string]int
	fields     map[string]models.Field
	// common holds the inputs that are the same in all conditions, and at all times.
	common map[string]bool
	// current is the condition that a bare name is read in, and bare the last that needed one.
	current int
	bare    string
}

// newRowScope also returns the model's own entities.
func (s *Simulation) newRowScope(r *readout) (scope *rowScope, own []string, err error) {
	e := s.experiment
	scope = &rowScope{features: s.features, readout: r, places: map[string]int{}, fields: map[string]models.Field{}, common: map[string]bool{}}
	if e.timed != nil {
		scope.names, own = slices.Compact(slices.Sorted(slices.Values(e.timed.Names()))), e.timed.States()
		isState := among(own)
		for _, input := range s.after.declared {
			scope.common[input.Name] = input.Formula == nil && !isState(input.Name)
		}
	} else {
		simulator, err := s.stage.Model.Prepare(models.Request{Curves: true, Samples: s.table})
		if err != nil {
			return nil, nil, err
		}
		scope.names, own = simulator.Layout().Entities, simulator.Layout().Entities
	}
	for place, name := range scope.names {
		scope.places[name] = place
	}
	for _, condition := range e.conditions {
		scope.conditions = append(scope.conditions, condition.Name)
		for _, assignment := range condition.Set {
			delete(scope.common, assignment.Input)
		}
	}
	for _, crossing := range s.stage.Crossings {
		scope.fields[crossing.Name] = models.Field{Name: crossing.Name}
	}
	if lister, ok := s.stage.Model.(fieldLister); ok {
		for _, field := range lister.Fields() {
			scope.fields[field.Group+"."+field.Name] = field
		}
	}
	return scope, own, nil
}

func (s *rowScope) Graph() *graph.Graph { return s.g }
func (s *rowScope) Names() []string     { return slices.Concat(s.names, s.table.Names()) }

func (s *rowScope) Lookup(name string) (graph.Node, bool) {
	node, err := s.name(name)
	return node, err == nil
}

func (s *rowScope) Full() Scope {
	return Scope{Graph: s.g, Name: s.name, Feature: s.number, Is: s.is, Entity: s.entity}
}

// name gives one of the model's names, perhaps after a condition's, or else a feature.
func (s *rowScope) name(name string) (graph.Node, error) {
	prefix, rest, _ := strings.Cut(name, ".")
	if condition := slices.Index(s.conditions, prefix); condition >= 0 && prefix != "" {
		if node, ok := s.inModel(condition, rest); ok {
			return node, nil
		}
	}
	if node, ok := s.inModel(s.current, name); ok {
		if !s.common[name] {
			s.bare = name
		}
		return node, nil
	}
	if s.has(name) {
		return s.number(name)
	}
	if rest != "" && slices.Contains(s.conditions, prefix) {
		return 0, text.Unknown("name", rest, s.names)
	}
	return 0, text.Unknown("name", name, slices.Concat(s.Names(), s.conditions))
}

func (s *rowScope) inModel(condition int, name string) (graph.Node, bool) {
	if field, ok := s.fields[name]; ok {
		return s.readout.variable(s.g, asked{condition, s.readout.fields.place(field), true}), true
	}
	at, ok := s.places[name]
	return s.g.Var(modelBank+condition, at), ok
}

// entity gives, in each row, the quantity that a column names. The condition may be empty.
func (s *rowScope) entity(condition, columnName string) (graph.Node, error) {
	column, err := s.table.Column(columnName)
	if err != nil {
		return 0, err
	}
	if !column.Categorical() {
		return 0, fmt.Errorf("the column %q holds numbers, and entity(...) needs the names of states, terms or genes", column.Name)
	}
	if condition != "" {
		if !slices.Contains(s.conditions, condition) {
			return 0, text.Unknown("condition", condition, s.conditions)
		}
		condition += "."
	}
	s.readout.chooser = column
	chosen, index := graph.Zero, frame.NewIndex(s.names)
	for _, code := range column.Distinct() {
		at, ok := index.Find(column.Levels[int(code)])
		if !ok {
			return 0, rowError(s.table, slices.Index(column.Values, code), fmt.Errorf("column %q: %w", column.Name, text.Unknown("entity", column.Levels[int(code)], s.names)))
		}
		node, _ := s.name(condition + s.names[at]) // the model has it
		chosen = s.g.Select(s.g.Eq(s.coded(column), s.g.Const(code)), node, chosen)
	}
	return chosen, nil
}

// observe lowers each quantity, and one that names no condition once for each.
func (s *rowScope) observe(quantities []models.Quantity) (roots []graph.Node, err error) {
	for _, quantity := range quantities {
		for condition, prefix := range s.conditions {
			s.current, s.bare = condition, ""
			root, err := quantity.Lower(s)
			if err != nil {
				return nil, err
			}
			roots = append(roots, root)
			if prefix == "" || s.bare == "" {
				s.readout.entities = append(s.readout.entities, quantity.Name)
				break
			}
			s.readout.entities = append(s.readout.entities, prefix+"."+quantity.Name)
		}
	}
	return roots, nil
}

func (s *rowScope) predict(quantity models.Quantity) (graph.Node, error) {
	s.current, s.bare = 0, ""
	root, err := quantity.Lower(s)
	if err == nil && s.bare != "" && len(s.conditions) > 1 {
		err = fmt.Errorf("predict must say which condition it reads %[1]s in, as in %[2]s.%[1]s", s.bare, s.conditions[len(s.conditions)-1])
	}
	return root, err
}
