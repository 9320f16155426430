package equations

import (
	"fmt"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// endless stands for an infinite count, which a run could not record.
const endless = 1e100

// DoseTimings gives three quantities for each of the model's own regimens, to be read at the
// start of a run: the time of its first dose, the time between doses, and their count.
func (m *Model) DoseTimings() (timings []models.Quantity) {
	for _, regimen := range m.system.Regimens {
		for _, node := range []graph.Node{regimen.At, regimen.Every, regimen.Count} {
			timings = append(timings, models.Quantity{Name: fmt.Sprint("dose timing ", len(timings)), Lower: func(scope models.Scope) (graph.Node, error) {
				g := scope.Graph()
				return g.Min(m.atStart(scope, node), g.Const(endless)), nil
			}})
		}
	}
	return timings
}

func (m *Model) atStart(scope models.Scope, node graph.Node) graph.Node {
	g := scope.Graph()
	return g.Copy(m.system.Graph, []graph.Node{node}, func(bank, index int) graph.Node {
		switch bank {
		case ode.Clock:
			return g.Const(m.system.Start)
		case ode.States:
			return m.atStart(scope, m.system.States[index].Initial)
		}
		value, _ := scope.Lookup(m.inputs[index].Name)
		return value
	})[0]
}
