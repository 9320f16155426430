package equations

import (
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/random"
)

// Titles implements [models.Titled].
func (m *Model) Titles() map[string]string { return m.system.Titles }

// Outline implements [models.Outlined].
func (m *Model) Outline() models.Outline {
	s, g := m.system, m.system.Graph
	o := models.Outline{Titles: s.Titles, Graph: g, Names: map[graph.Node]string{}, Equations: slices.Concat(s.rateLines(), s.interventionLines())}
	for _, state := range s.States {
		o.Nodes = append(o.Nodes, state.Name)
	}
	var roots []graph.Node
	for _, equation := range o.Equations {
		for _, part := range equation.Parts {
			roots = append(roots, part.Value)
		}
	}
	used := make([]bool, g.Len())
	for _, node := range g.Reachable(roots...) {
		used[node] = true
		if bank, index, isVariable := g.Variable(node); isVariable {
			o.Names[node] = s.variableName(bank, index)
		}
	}
	for _, term := range s.Quantities {
		_, isConstant := g.Value(term.Node)
		if _, isNamed := o.Names[term.Node]; !isNamed && !isConstant && used[term.Node] {
			o.Names[term.Node] = term.Name
			o.Equations = append(o.Equations, models.Equation{Parts: []models.Part{{Words: term.Name + " =", Value: term.Node, Defines: true}}})
		}
	}
	o.Links = m.links()
	return o
}

func (s System) variableName(bank, index int) string {
	switch bank {
	case ode.Parameters:
		return s.Inputs[index].Name
	case ode.States:
		return s.States[index].Name
	case ode.Captured:
		return "new value"
	}
	return timeName
}

func (s System) rateLines() (lines []models.Equation) {
	for _, state := range s.States {
		switch {
		case state.Algebraic:
			lines = append(lines, models.Equation{Parts: []models.Part{{Words: "0 =", Value: state.Rate}}})
		case state.Rate != graph.Zero:
			lines = append(lines, models.Equation{Rate: state.Name, Parts: []models.Part{{Words: "=", Value: state.Rate}}})
		}
	}
	for _, reaction := range s.Reactions {
		lines = append(lines, models.Equation{Parts: []models.Part{{Words: reaction.Name + "  at the rate", Value: reaction.Rate, Defines: true}}})
	}
	return lines
}

func (s System) interventionLines() (lines []models.Equation) {
	for _, dose := range s.Regimens {
		parts := []models.Part{{Words: s.States[dose.State].Name + " gets", Value: dose.Amount}, {Words: "at", Value: dose.At}}
		if bank, _, isVariable := s.Graph.Variable(dose.At); isVariable && bank == ode.Clock {
			parts[1] = models.Part{Words: "at the start", Absent: true}
		}
		if dose.Count != graph.One {
			parts = append(parts, models.Part{Words: "and every", Value: dose.Every})
		}
		if count, _ := s.Graph.Value(dose.Count); dose.Count != graph.One && !math.IsInf(count, 0) {
			parts = append(parts, models.Part{Words: "for", Value: dose.Count}, models.Part{Words: "doses", Absent: true})
		}
		if dose.Infused {
			parts = append(parts, models.Part{Words: "infused over", Value: dose.Over})
		}
		lines = append(lines, models.Equation{Parts: parts})
	}
	for _, event := range s.Events {
		parts := []models.Part{{Words: "when", Value: event.Trigger}}
		if event.Delay != graph.Zero {
			parts = append(parts, models.Part{Words: "and after", Value: event.Delay})
		}
		for _, assignment := range event.Assignments {
			value := assignment.Value
			if bank, index, isVariable := s.Graph.Variable(value); isVariable && bank == ode.Captured {
				value = event.Values[index]
			}
			parts = append(parts, models.Part{Words: "→ " + s.States[assignment.State].Name + " =", Value: value})
		}
		lines = append(lines, models.Equation{Parts: parts})
	}
	return lines
}

// links has each state that stands in another's rate, with the signs of the derivative in some positive states.
func (m *Model) links() (links []models.Link) {
	const probes = 8
	s, g := m.system, graph.New()
	rates, states := make([]graph.Node, len(s.States)), make([]graph.Node, len(s.States))
	for i, state := range s.States {
		rates[i], states[i] = state.Rate, g.Var(ode.States, i)
	}
	rates = g.Copy(s.Graph, rates, g.Var)
	for _, reaction := range MapReactions(s.Reactions, func(nodes []graph.Node) []graph.Node { return g.Copy(s.Graph, nodes, g.Var) }) {
		for _, change := range reaction.Changes {
			rates[change.State] = g.Add(rates[change.State], g.Mul(change.By, reaction.Rate))
		}
	}
	var slopes []graph.Node
	for to, partials := range g.Jacobian(rates, states) {
		for _, partial := range partials {
			if partial.Column != to {
				links, slopes = append(links, models.Link{From: partial.Column, To: to}), append(slopes, partial.Node)
			}
		}
	}
	evaluator, values, stream := g.Evaluator(slopes...), make([]float64, len(slopes)), random.Key(0).Stream()
	banks := make([][]float64, max(ode.Parameters, ode.States, ode.Clock)+1)
	banks[ode.Parameters], banks[ode.States] = make([]float64, len(m.inputs)), make([]float64, len(states))
	for i, input := range m.inputs {
		banks[ode.Parameters][i] = orSmall(input.Nominal)
	}
	initials, sizes := make([]graph.Node, len(states)), make([]float64, len(states))
	for i, state := range s.States {
		initials[i] = state.Initial
	}
	s.Graph.Evaluator(initials...).Eval(sizes, banks...)
	for range probes {
		banks[ode.Clock] = []float64{s.Start + stream.Uniform()*(s.End-s.Start)}
		for i, size := range sizes {
			banks[ode.States][i] = stream.Uniform() * orSmall(size)
		}
		evaluator.Eval(values, banks...)
		for i, value := range values {
			links[i].Sign |= models.SignOf(value)
		}
	}
	return links
}

// orSmall stands in for a value of 0, or one that a column will give, so that it hides no link.
func orSmall(value float64) float64 {
	if value == 0 || math.IsNaN(value) {
		return 0.1
	}
	return value
}
