// Package kinetics turns an SBML model into differential equations.
//
// Each parameter, compartment, species and named stoichiometry is an input under
// its id, unless a rule ties it to time or to a state. The parameter k of reaction
// R is the input R_k, with underscores added while that name is taken. A species
// means what it means in the model's own formulas: its concentration, or its amount
// if it has only substance units. A reaction's id stands for its rate.
//
// The delay function, fast reactions and required packages other than comp are
// refused by name. Constraints and units are ignored.
package kinetics

import (
	"slices"
	"strings"

	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// New builds the model of a document, for the time from 0 to end.
func New(doc *sbml.Model, end float64) (*equations.Model, error) {
	return NewWith(doc, end, equations.Interventions{})
}

// NewWith is [New] with doses and events besides the document's own. A dose is an amount,
// also of a species that stands for its concentration.
func NewWith(doc *sbml.Model, end float64, added equations.Interventions) (*equations.Model, error) {
	return build(doc, end, added, false)
}

func build(doc *sbml.Model, end float64, added equations.Interventions, stochastic bool) (*equations.Model, error) {
	if err := ode.CheckSpan(0, end); err != nil {
		return nil, err
	}
	system, err := lowerDocument(doc, added.Changed(), stochastic)
	if err != nil {
		return nil, err
	}
	if err := added.AddTo(&system); err != nil {
		return nil, err
	}
	system.End, system.Titles = end, titles(doc)
	model, err := equations.New(system)
	if err != nil {
		return nil, doc.Errorf("circular initial assignments: %w", err)
	}
	return model, nil
}

// Lower returns a document's equations, which still lack an end time. What is named as
// changed from outside is a state, even if nothing in the document changes it.
func Lower(doc *sbml.Model, changed ...string) (equations.System, error) {
	return lowerDocument(doc, changed, false)
}

func lowerDocument(doc *sbml.Model, changed []string, stochastic bool) (equations.System, error) {
	if err := checkKind(doc); err != nil {
		return equations.System{}, err
	}
	l := newLowering(newTable(doc))
	if l.err != nil {
		return equations.System{}, l.err
	}
	if err := l.allowChanges(changed); err != nil {
		return equations.System{}, err
	}
	for _, s := range l.symbols {
		s.counted = stochastic && len(s.effects) > 0
	}
	for _, s := range l.symbols {
		l.value(s)
		l.addFormula(s)
	}
	system := equations.System{States: l.states(), Entities: l.entities(), KeepNonFinite: true}
	if stochastic {
		l.takeReactions(doc, &system)
	}
	rescaled := l.rescaledByEvents()
	for _, e := range doc.Events {
		if e.Trigger != nil {
			system.Events = append(system.Events, l.event(e, rescaled))
		}
	}
	constants := l.rateConstants()
	for _, s := range l.symbols {
		if l.isInput(s) {
			system.Inputs = append(system.Inputs, equations.Input{Name: s.name, Value: l.inputValue(s), RateConstant: constants[s]})
		}
		if s.kind == species || s.mayChange() {
			system.Quantities = append(system.Quantities, equations.Quantity{Name: s.name, Node: l.value(s)})
		}
	}
	l.renumber(&system)
	system.Measures = l.measuresOf(system)
	return system, l.err
}

func checkKind(doc *sbml.Model) error {
	hasRate := func(r sbml.Reaction) bool { return r.Rate != nil && !onlyBoundsFlux(r) }
	switch {
	case len(doc.Required) > 0:
		return doc.Errorf("the model requires the SBML package %s, which is not supported", strings.Join(doc.Required, " and "))
	case len(doc.QualitativeSpecies) > 0:
		return doc.Errorf("this is a logical model (SBML-qual), which has no time course; use it as a Boolean network")
	case slices.ContainsFunc(doc.Reactions, onlyBoundsFlux) && !slices.ContainsFunc(doc.Reactions, hasRate):
		return doc.Errorf("this is a flux-balance model, which has no time course: its kinetic laws hold only the bounds of fluxes")
	case len(doc.Reactions) > 1 && !slices.ContainsFunc(doc.Reactions, hasRate) && len(doc.Rules)+len(doc.Events) == 0:
		return doc.Errorf("no reaction has a kinetic law, so there is no time course; this may be a pathway map or a flux-balance model")
	}
	return nil
}

// onlyBoundsFlux recognises the kinetic law in which COBRA's tools keep a flux's bounds.
func onlyBoundsFlux(r sbml.Reaction) bool {
	isCOBRAs := func(name string) bool {
		return name == "FLUX_VALUE" || name == "LOWER_BOUND" || name == "UPPER_BOUND" || name == "OBJECTIVE_COEFFICIENT"
	}
	if r.Rate == nil || len(r.Rate.Args) > 0 {
		return false
	}
	return isCOBRAs(r.Rate.Name) || slices.ContainsFunc(r.Parameters, func(p sbml.Parameter) bool { return isCOBRAs(p.ID) })
}

func (l *lowering) states() (states []ode.State) {
	for _, s := range l.symbols {
		if !s.isState() {
			continue
		}
		state := ode.State{Name: s.name, Initial: l.initialState(s), Algebraic: s.residual != nil}
		if state.Algebraic {
			state.Rate = l.now(s.residual)
		} else {
			state.Rate = l.stateRate(s)
		}
		states = append(states, state)
	}
	return states
}

// entities names the species and then the other states or, failing both, whatever has a value.
func (l *lowering) entities() []string {
	named := func(wanted func(*symbol) bool) (names []string) {
		for _, s := range l.symbols {
			if wanted(s) {
				names = append(names, s.name)
			}
		}
		return names
	}
	names := named(func(s *symbol) bool { return s.kind == species })
	names = append(names, named(func(s *symbol) bool { return s.kind != species && s.isState() && !s.lacksValue() })...)
	if len(names) == 0 {
		return named(func(s *symbol) bool { return !s.local })
	}
	return names
}

// renumber moves a system to a graph of its own, with no gaps between its inputs or its states.
func (l *lowering) renumber(system *equations.System) {
	number := map[graph.Node]int{}
	for i, input := range system.Inputs {
		number[l.input(l.byName[input.Name])] = i
	}
	for i, state := range system.States {
		number[l.state(l.byName[state.Name])] = i
	}
	g := graph.New()
	move := func(nodes []graph.Node) []graph.Node {
		return g.Copy(l.g, nodes, func(bank, index int) graph.Node {
			if i, ok := number[l.g.Var(bank, index)]; ok {
				index = i
			}
			return g.Var(bank, index)
		})
	}
	checkAndMove := func(nodes []graph.Node) []graph.Node {
		l.checkStart(nodes)
		return move(nodes)
	}
	moved := ode.System{States: system.States, Events: system.Events}.Mapped(g, checkAndMove)
	system.Reactions = equations.MapReactions(system.Reactions, checkAndMove)
	for _, event := range moved.Events {
		for k, a := range event.Assignments {
			event.Assignments[k].State = number[l.state(l.symbols[a.State])]
		}
	}
	var values []graph.Node
	for _, input := range system.Inputs {
		values = append(values, input.Value)
	}
	for _, quantity := range system.Quantities {
		values = append(values, quantity.Node)
	}
	for i, value := range move(values) {
		if i < len(system.Inputs) {
			system.Inputs[i].Value = value
		} else {
			system.Quantities[i-len(system.Inputs)].Node = value
		}
	}
	system.Graph, system.States, system.Events = g, moved.States, moved.Events
}
