package equations

import (
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// columnScope adds an input to a system for each column that a formula reads.
type columnScope struct {
	*scope
	system *System
	later  []string // the names of terms, which are no columns even before they are defined
	// columns gives the inputs of each column, by level.
	columns map[string]map[string]int
}

// scopeOf gives the names of a finished system.
func scopeOf(system *System) *columnScope {
	names := &columnScope{scope: newScope(system.Graph), system: system, columns: map[string]map[string]int{}}
	for i, input := range system.Inputs {
		names.define(input.Name, system.Graph.Var(ode.Parameters, i))
		if input.Column != "" {
			names.noteColumn(i)
		}
	}
	for _, quantity := range system.Quantities {
		names.define(quantity.Name, quantity.Node)
	}
	return names
}

func (s *columnScope) noteColumn(at int) {
	input := s.system.Inputs[at]
	if s.columns[input.Column] == nil {
		s.columns[input.Column] = map[string]int{}
	}
	s.columns[input.Column][input.Level] = at
}

func (s *columnScope) Column(column, level string, absent func() error) (graph.Node, error) {
	if slices.Contains(s.later, column) {
		return 0, fmt.Errorf("the term %q is used before it is defined; a term may read only those above it", column)
	}
	levels, isColumn := s.columns[column]
	if _, taken := s.Lookup(column); taken && !isColumn {
		return 0, fmt.Errorf("%q is a name in the model, so it cannot stand for a column too", column)
	}
	at, known := levels[level]
	if !known {
		name := models.ColumnInput(column, level).Name
		at = len(s.system.Inputs)
		s.system.Inputs = append(s.system.Inputs, Input{Name: name, Value: s.graph.Const(math.NaN()), Column: column, Level: level, absent: absent})
		s.noteColumn(at)
	}
	return s.graph.Var(ode.Parameters, at), nil
}
