package equations

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/text"
)

// Declaration describes a model by named formulas, in which t is time.
//
// A term may read the terms before it. A parameter's or a state's formula may read
// any name, which then stands for its value at the start. Any other name is a column
// of the table, and becomes an input that every request must set.
type Declaration struct {
	Params []models.Quantity
	States []models.Quantity // with their initial values
	Let    []models.Quantity
	Rates  []models.Quantity // one for each state, unless there are reactions
	// Reactions add to the rates or, if the model is Stochastic, are random events.
	Reactions  []Reaction
	Stochastic bool
	// Start and End bound time. Both are 0 if that is left to each run's schedule.
	Start, End float64
	Interventions
}

// Number is a parameter or an initial value that follows no formula.
func Number(name string, value float64) models.Quantity {
	return models.Quantity{Name: name, Lower: func(s models.Scope) (graph.Node, error) {
		return s.Graph().Const(value), nil
	}}
}

// Declare builds a model whose inputs are the parameters and then the initial values.
// Every parameter counts as a rate constant. A formula's error is returned as it is.
func Declare(d Declaration) (*Model, error) {
	if err := d.checkNames(); err != nil {
		return nil, err
	}
	g := graph.New()
	system := System{Graph: g, Start: d.Start, End: d.End, Stochastic: d.Stochastic, Inputs: make([]Input, len(d.Params)+len(d.States))}
	names := &columnScope{scope: newScope(g), system: &system, later: namesOf(d.Let), columns: map[string]map[string]int{}}
	report := func(name string, n graph.Node) {
		names.define(name, n)
		system.Quantities = append(system.Quantities, Quantity{name, n})
	}
	for i, param := range d.Params {
		names.define(param.Name, g.Var(ode.Parameters, i))
	}
	for i, state := range d.States {
		report(state.Name, g.Var(ode.States, i))
		system.Entities = append(system.Entities, state.Name)
		system.States = append(system.States, ode.State{Name: state.Name, Initial: g.Var(ode.Parameters, len(d.Params)+i)})
	}
	// A parameter that an event sets is a state with no rate, which is not recorded unless asked for.
	changed := d.Changed()
	for i, param := range d.Params {
		if slices.Contains(changed, param.Name) {
			report(param.Name, g.Var(ode.States, len(system.States)))
			system.States = append(system.States, ode.State{Name: param.Name, Initial: g.Var(ode.Parameters, i)})
		}
	}
	for _, term := range d.Let {
		n, err := term.Lower(names)
		if err != nil {
			return nil, err
		}
		report(term.Name, n)
	}
	for _, rate := range d.Rates {
		n, err := rate.Lower(names)
		if err != nil {
			return nil, err
		}
		_, i, _ := g.Variable(names.nodes[rate.Name])
		system.States[i].Rate = n
	}
	for _, reaction := range d.Reactions {
		if err := reaction.addTo(names); err != nil {
			return nil, err
		}
	}
	if err := d.describeInputs(names); err != nil {
		return nil, err
	}
	if err := d.AddTo(&system); err != nil {
		return nil, err
	}
	return New(system)
}

func (d Declaration) describeInputs(names *columnScope) error {
	g := names.graph
	declared := append(d.Params[:len(d.Params):len(d.Params)], d.States...)
	values, err := lowerAll(names, declared)
	if err != nil {
		return err
	}
	values = g.Copy(g, values, func(bank, i int) graph.Node {
		switch bank {
		case ode.Clock:
			return g.Const(d.Start)
		case ode.States:
			return names.system.States[i].Initial
		}
		return g.Var(ode.Parameters, i)
	})
	for i, value := range values {
		names.system.Inputs[i] = Input{Name: declared[i].Name, Value: value, RateConstant: i < len(d.Params)}
	}
	return nil
}

func (d Declaration) checkNames() error {
	if len(d.States) == 0 {
		return errors.New("the model has no states")
	}
	kinds := map[string]string{timeName: "time"}
	for _, group := range []struct {
		kind    string
		members []models.Quantity
	}{{"a state", d.States}, {"a parameter", d.Params}, {"a term", d.Let}} {
		for _, member := range group.members {
			if kind, taken := kinds[member.Name]; taken {
				return fmt.Errorf("%q names both %s and %s", member.Name, kind, group.kind)
			}
			kinds[member.Name] = group.kind
		}
	}
	hasRate := map[string]bool{}
	for _, rate := range d.Rates {
		if kinds[rate.Name] != "a state" {
			return fmt.Errorf("rates: %w", text.Unknown("state", rate.Name, namesOf(d.States)))
		}
		if hasRate[rate.Name] {
			return fmt.Errorf("the state %q has two rates", rate.Name)
		}
		hasRate[rate.Name] = true
	}
	for _, state := range d.States {
		if !hasRate[state.Name] && d.Reactions == nil {
			return fmt.Errorf("the state %q has no rate; give 0 if it is constant", state.Name)
		}
	}
	return nil
}

func namesOf(quantities []models.Quantity) []string {
	names := make([]string, len(quantities))
	for i, q := range quantities {
		names[i] = q.Name
	}
	return names
}

func lowerAll(names models.Scope, quantities []models.Quantity) ([]graph.Node, error) {
	nodes := make([]graph.Node, len(quantities))
	for i, q := range quantities {
		var err error
		if nodes[i], err = q.Lower(names); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}
