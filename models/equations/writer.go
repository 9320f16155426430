package equations

import (
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// Writer builds a model in Go, name by name. Using a name that it has not been given
// is a mistake in the program, and panics.
type Writer struct {
	*graph.Graph
	system System
	names  *scope
}

// NewWriter begins a model that runs from start to end.
func NewWriter(start, end float64) *Writer {
	g := graph.New()
	return &Writer{Graph: g, system: System{Graph: g, Start: start, End: end}, names: newScope(g)}
}

// Get returns a parameter, a state, a term or the time t.
func (w *Writer) Get(name string) graph.Node {
	n, err := Named(name).Lower(w.names)
	if err != nil {
		panic(err)
	}
	return n
}

// Product multiplies the named values.
func (w *Writer) Product(names ...string) graph.Node {
	product := graph.One
	for _, name := range names {
		product = w.Mul(product, w.Get(name))
	}
	return product
}

// Saturation returns x / (half + x).
func (w *Writer) Saturation(x, half graph.Node) graph.Node { return w.Div(x, w.Add(half, x)) }

// Input adds an input, and returns its value.
func (w *Writer) Input(input Input) graph.Node {
	value := w.Var(ode.Parameters, len(w.system.Inputs))
	w.system.Inputs = append(w.system.Inputs, input)
	w.names.define(input.Name, value)
	return value
}

// Constant adds a rate constant.
func (w *Writer) Constant(name string, nominal float64) {
	w.Input(Input{Name: name, Value: w.Const(nominal), RateConstant: true})
}

// Setting adds an input that is not a rate constant.
func (w *Writer) Setting(name string, nominal float64) {
	w.Input(Input{Name: name, Value: w.Const(nominal)})
}

// State adds a state, and an input of the same name for its initial value, which it returns.
func (w *Writer) State(name string, initial graph.Node) graph.Node {
	input := w.Input(Input{Name: name, Value: initial})
	w.Term(name, w.Var(ode.States, len(w.system.States)))
	w.system.States = append(w.system.States, ode.State{Name: name, Initial: input})
	return input
}

// Term names an expression, which studies can then observe.
func (w *Writer) Term(name string, value graph.Node) {
	w.names.define(name, value)
	w.system.Quantities = append(w.system.Quantities, Quantity{name, value})
}

// Rate sets a state's rate of change.
func (w *Writer) Rate(state string, rate graph.Node) {
	_, i, _ := w.Variable(w.Get(state))
	w.system.States[i].Rate = rate
}

// Model ends the writing. The entities are the states and terms to record by default.
func (w *Writer) Model(entities []string) (*Model, error) {
	w.system.Entities = entities
	return New(w.system)
}
