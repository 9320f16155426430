// Package equations makes a [models.Model] of a system of differential equations, or of random reactions.
// Every ODE model goes through it: the built-in ones, SBML and users' own.
//
// [New] takes the system as nodes of a graph. [Declare] takes it as named formulas.
package equations

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/gillespie"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/text"
)

// System describes a model on a graph, in which Var(ode.Parameters, i) is Inputs[i],
// Var(ode.States, i) is States[i] and Var(ode.Clock, 0) is time.
type System struct {
	Graph  *graph.Graph
	Inputs []Input
	States []ode.State
	Events []ode.Event
	// Quantities are what a study can name in the course of a run. Each has the fields
	// end.NAME and peak.NAME, and hides an input of the same name.
	Quantities []Quantity
	// Entities names the quantities that are recorded when a request names none.
	Entities []string
	// Start and End are both 0 if the span is left to each run's schedule.
	Start, End float64
	Regimens   []Regimen
	// A Stochastic system has Reactions in place of rates.
	Stochastic bool
	Reactions  []gillespie.Reaction
	// Measures describes, by name, the states that stand for concentrations.
	Measures map[string]Measure
	// Titles are as in [models.Titled].
	Titles map[string]string
	// KeepNonFinite makes a NaN or an infinity in a curve a value, and not a failure.
	KeepNonFinite bool
}

// Input is a parameter or an initial value.
type Input struct {
	Name string
	// Value is a constant, or a formula of other inputs that holds unless this one is set.
	Value        graph.Node
	RateConstant bool
	// Column and Level are as in [models.Input].
	Column, Level string
	absent        func() error // for a request that does not set the column
}

// Quantity is a named expression of inputs, states and time.
type Quantity struct {
	Name string
	Node graph.Node
}

// Model is a system, ready to be prepared for requests.
type Model struct {
	system System
	inputs []models.Input
	order  []int // of the inputs, each after those that its formula reads
}

// New checks a system. The model keeps its graph, to which nothing may be added afterwards.
func New(system System) (*Model, error) {
	if err := ode.CheckSpan(system.Start, system.End); err != nil && system.hasSpan() {
		return nil, err
	}
	order, err := orderInputs(system.Graph, system.Inputs)
	if err != nil {
		return nil, err
	}
	m := &Model{system: system, order: order, inputs: make([]models.Input, len(order))}
	nominal := make([]float64, len(order))
	for _, i := range order {
		input := system.Inputs[i]
		nominal[i] = system.Graph.Eval(input.Value, nominal)
		m.inputs[i] = models.Input{Name: input.Name, Nominal: nominal[i], RateConstant: input.RateConstant, Column: input.Column, Level: input.Level}
		if _, constant := system.Graph.Value(input.Value); !constant {
			m.inputs[i].Formula = func(g *graph.Graph, valueOf func(int) graph.Node) graph.Node {
				return g.Copy(system.Graph, []graph.Node{input.Value}, func(_, j int) graph.Node { return valueOf(j) })[0]
			}
		}
	}
	return m, nil
}

// Inputs lists the parameters and initial values.
func (m *Model) Inputs() []models.Input { return slices.Clone(m.inputs) }

// Fields lists every end value and then every peak that a request could want.
func (m *Model) Fields() (fields []models.Field) {
	for _, group := range [...]string{endGroup, peakGroup} {
		for _, q := range m.system.Quantities {
			fields = append(fields, models.Field{Group: group, Name: q.Name})
		}
	}
	return fields
}

const endGroup, peakGroup = "end", "peak"

// Span returns the first and the last time.
func (m *Model) Span() (start, end float64) { return m.system.Start, m.system.End }

// Until returns the same model with another end time.
func (m *Model) Until(end float64) (*Model, error) {
	if err := ode.CheckSpan(m.system.Start, end); err != nil {
		return nil, err
	}
	changed := *m
	changed.system.End = end
	return &changed, nil
}

func orderInputs(g *graph.Graph, inputs []Input) ([]int, error) {
	order := make([]int, 0, len(inputs))
	begun, done := make([]bool, len(inputs)), make([]bool, len(inputs))
	var path []string
	var visit func(i int) error
	visit = func(i int) error {
		if done[i] {
			return nil
		}
		name := inputs[i].Name
		if begun[i] {
			circle := append(path[slices.Index(path, name):], name)
			return fmt.Errorf("the value of %s depends on itself: %s", name, strings.Join(circle, " → "))
		}
		begun[i], path = true, append(path, name)
		for _, variable := range g.Variables(inputs[i].Value) {
			bank, j, _ := g.Variable(variable)
			if bank != ode.Parameters || j >= len(inputs) {
				return fmt.Errorf("the value of %s may depend only on other inputs", name)
			}
			if err := visit(j); err != nil {
				return err
			}
		}
		done[i], path, order = true, path[:len(path)-1], append(order, i)
		return nil
	}
	for i := range inputs {
		if err := visit(i); err != nil {
			return nil, err
		}
	}
	return order, nil
}

// scope is a graph and the names in it.
type scope struct {
	graph *graph.Graph
	nodes map[string]graph.Node
	names []string
}

func newScope(g *graph.Graph) *scope {
	s := &scope{graph: g, nodes: map[string]graph.Node{}}
	s.define(timeName, g.Var(ode.Clock, 0))
	return s
}

const timeName = "t"

func (s *scope) Graph() *graph.Graph { return s.graph }
func (s *scope) Names() []string     { return slices.Clip(s.names) }

func (s *scope) Lookup(name string) (graph.Node, bool) {
	n, ok := s.nodes[name]
	return n, ok
}

// define gives a name a meaning, which hides any that it had.
func (s *scope) define(name string, n graph.Node) {
	if _, known := s.nodes[name]; !known {
		s.names = append(s.names, name)
	}
	s.nodes[name] = n
}

// Named is the quantity that a model knows by this name, for a request's Observe.
func Named(name string) models.Quantity {
	return models.Quantity{Name: name, Lower: func(s models.Scope) (graph.Node, error) {
		if n, ok := s.Lookup(name); ok {
			return n, nil
		}
		return 0, text.Unknown("name", name, s.Names())
	}}
}
