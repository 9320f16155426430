package scripting

import (
	"fmt"
	"math"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/scripting/formula"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// modelFormulas reads formulas that are part of a model, and keeps the words that identify them.
type modelFormulas struct{ words []string }

func (m *modelFormulas) read(name string, given value) models.Quantity {
	parsed := given.formula()
	m.words = append(m.words, name, parsed.Source)
	return models.Quantity{Name: name, Lower: withColumns(given, parsed)}
}

// named reads an object of formulas.
func (m *modelFormulas) named(from value, key string) []models.Quantity {
	m.words = append(m.words, key)
	return each(from.get(key).names(), func(name string) models.Quantity { return m.read(name, from.get(key).get(name)) })
}

// optional reads a formula that may be absent.
func (m *modelFormulas) optional(from value, key string) *models.Quantity {
	if from.get(key).absent() {
		return nil
	}
	return new(m.read(key, from.get(key)))
}

// withColumns lowers a formula in which a name that the model lacks is a column of the table.
func withColumns(given value, f *formula.Formula) func(models.Scope) (graph.Node, error) {
	where := given.where()
	return func(scope models.Scope) (graph.Node, error) {
		if node, ok := scope.Lookup(f.Source); ok {
			return node, nil // a whole name, however it is spelt
		}
		column := func(name, level string) (graph.Node, error) {
			known := scope.Names()
			absent := func() error { // the search for a near spelling is slow
				return fmt.Errorf("%w; if it is a column, it must be in a table given by --data or --series", text.Unknown("name", name, known))
			}
			if columns, ok := scope.(models.ColumnScope); ok {
				return columns.Column(name, level, func() error { return where.Wrap(absent()) })
			}
			if node, ok := scope.Lookup(models.ColumnInput(name, level).Name); ok {
				return node, nil
			}
			return 0, absent()
		}
		node, err := f.Lower(study.Scope{
			Graph: scope.Graph(), Is: column,
			Feature: func(name string) (graph.Node, error) { return column(name, "") },
			Name: func(name string) (graph.Node, error) {
				if node, ok := scope.Lookup(name); ok {
					return node, nil
				}
				if name == "pi" {
					return scope.Graph().Const(math.Pi), nil
				}
				// As a column it would stand still at the row's time, and nothing would show the slip.
				if strings.EqualFold(name, "time") {
					return 0, fmt.Errorf(`time is written t in a model; for the column %[1]s, write feature(%[1]q)`, name)
				}
				return column(name, "")
			},
		})
		return node, where.Wrap(err)
	}
}
