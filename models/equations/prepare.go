package equations

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/gillespie"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// Prepare compiles the model for a request, with the inputs that do not vary folded in.
func (m *Model) Prepare(request models.Request) (models.Simulator, error) {
	method, err := ode.ParseMethod(request.Accuracy.Method)
	if err != nil {
		return nil, err
	}
	if err := m.checkRequest(request); err != nil {
		return nil, err
	}
	system, reactions, names, err := m.specialise(request)
	if err != nil {
		return nil, err
	}
	s := &simulator{end: system.End, keepNonFinite: m.system.KeepNonFinite}
	var outputs ode.Outputs
	if request.Curves {
		if outputs, err = m.curves(request, names, &s.layout); err != nil {
			return nil, err
		}
	}
	if request.Fields {
		for _, field := range m.Fields() {
			if request.Wanted == nil || request.Wanted(field) {
				s.addField(field, names.nodes[field.Name], &outputs)
			}
		}
	}
	for _, crossing := range request.Crossings {
		gap, err := crossing.Gap(names)
		if err != nil {
			return nil, err
		}
		outputs.Crossings = append(outputs.Crossings, gap)
		s.layout.Fields = append(s.layout.Fields, models.Field{Name: crossing.Name})
	}
	if m.system.Stochastic {
		return s.stochastic(system, reactions, outputs, request.Samples != nil)
	}
	options := ode.Options{Method: method, RelTol: request.Accuracy.RelTol, AbsTol: request.Accuracy.AbsTol, Precise: request.Accuracy.Precise}
	if s.solver, err = ode.Compile(system, outputs, options); err != nil {
		return nil, err
	}
	s.layout.Scales = s.solver.Scales()
	return s, nil
}

// specialise copies the system to a new graph, whose parameters are the varied inputs,
// and then the changing ones.
func (m *Model) specialise(request models.Request) (ode.System, []gillespie.Reaction, *scope, error) {
	g, from, varied := graph.New(), m.system.Graph, request.Varied
	values, isVaried := make([]graph.Node, len(m.inputs)), make([]bool, len(m.inputs))
	nominal := make([]float64, len(varied))
	for column, i := range varied {
		values[i], isVaried[i], nominal[column] = g.Var(ode.Parameters, column), true, m.inputs[i].Nominal
	}
	copyOver := func(roots []graph.Node) []graph.Node {
		return g.Copy(from, roots, func(bank, i int) graph.Node {
			if bank == ode.Parameters {
				return values[i]
			}
			return g.Var(bank, i)
		})
	}
	names := newScope(g)
	for k, changing := range changingOf(request) {
		value := g.Var(ode.Parameters, len(varied)+k)
		names.define(changing.Name, value)
		if i := slices.IndexFunc(m.inputs, func(input models.Input) bool { return input.Name == changing.Name }); i >= 0 {
			values[i], isVaried[i] = value, true
		}
	}
	for _, i := range m.order {
		if !isVaried[i] {
			values[i] = copyOver([]graph.Node{m.system.Inputs[i].Value})[0]
		}
		names.define(m.inputs[i].Name, values[i])
	}
	quantities := make([]graph.Node, len(m.system.Quantities))
	for i, q := range m.system.Quantities {
		quantities[i] = q.Node
	}
	for i, n := range copyOver(quantities) {
		names.define(m.system.Quantities[i].Name, n)
	}
	system := ode.System{Nominal: nominal, States: m.system.States, Events: m.system.Events, Start: m.system.Start, End: m.system.End}
	if !m.system.hasSpan() {
		system.End = 1 // every run brings its own
	}
	system.Scheduling = m.system.ownScheduling()
	system = system.Mapped(g, copyOver)
	reactions := MapReactions(m.system.Reactions, copyOver)
	if request.Experiment == nil {
		return system, reactions, names, nil
	}
	err := m.addExperiment(request.Experiment, &system, names, copyOver)
	return system, reactions, names, err
}

func (m *Model) curves(request models.Request, names *scope, layout *models.Layout) (outputs ode.Outputs, err error) {
	observed := request.Observe
	if observed == nil {
		for _, name := range m.system.Entities {
			observed = append(observed, Named(name))
		}
	}
	if outputs.Curves, err = lowerAll(names, observed); err != nil {
		return outputs, err
	}
	if outputs.Times = request.Times; outputs.Times == nil {
		outputs.Times, err = Spread(m.system.Start, m.system.End, request.TimeCount)
	}
	layout.Entities, layout.Times = namesOf(observed), outputs.Times
	return outputs, err
}

// Spread returns evenly spaced times with both ends, or the end alone.
func Spread(start, end float64, count int) ([]float64, error) {
	const mostTimes = 10_000_000
	switch {
	case count < 1:
		return nil, errors.New("curves need at least one output time")
	case count > mostTimes:
		return nil, fmt.Errorf("%d output times are more than the limit of %d", count, mostTimes)
	}
	times := make([]float64, count)
	for k := range count - 1 {
		times[k] = start + (end-start)*float64(k)/float64(count-1)
	}
	times[count-1] = end
	return times, nil
}

func (s *simulator) addField(field models.Field, quantity graph.Node, outputs *ode.Outputs) {
	s.layout.Fields = append(s.layout.Fields, field)
	if field.Group == endGroup {
		outputs.Finals = append(outputs.Finals, quantity)
	} else {
		outputs.Peaks = append(outputs.Peaks, quantity)
	}
}
