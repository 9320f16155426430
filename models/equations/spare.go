package equations

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// Spare marks the inputs that a request can vary at little cost, and with no change of meaning if each
// run gives the nominal value. They are the finite constants on which no exponent in a rate depends,
// as a known power is much faster than an unknown one.
func (m *Model) Spare() []bool {
	g, spare := m.system.Graph, make([]bool, len(m.inputs))
	for i, input := range m.inputs {
		spare[i] = input.Formula == nil && math.Abs(input.Nominal) <= math.MaxFloat64
	}
	for roots := m.exponents(); roots != nil; {
		var formulas []graph.Node
		for _, variable := range g.Variables(roots...) {
			if bank, i, _ := g.Variable(variable); bank == ode.Parameters {
				spare[i], formulas = false, append(formulas, m.system.Inputs[i].Value)
			}
		}
		roots = formulas
	}
	return spare
}

func (m *Model) exponents() (exponents []graph.Node) {
	var rates []graph.Node
	for _, state := range m.system.States {
		rates = append(rates, state.Rate)
	}
	for _, reaction := range m.system.Reactions {
		rates = append(rates, reaction.Rate)
	}
	g := m.system.Graph
	for _, node := range g.Reachable(rates...) {
		if g.Op(node) == graph.OpPow {
			exponents = append(exponents, g.Args(node)[1])
		}
	}
	return exponents
}
