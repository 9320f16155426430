package graph

import "slices"

// Evaluator works out fixed expressions for one set of inputs at a time. It serves
// one goroutine, and no longer needs its graph.
type Evaluator struct {
	values []float64
	inputs []input
	steps  []step
	roots  []int
}

type input struct{ to, bank, index int }

type step struct {
	op   Op
	to   int32
	args [3]int32
}

// Evaluator prepares to evaluate the roots many times.
func (g *Graph) Evaluator(roots ...Node) *Evaluator {
	c := g.cone(roots)
	e := &Evaluator{values: make([]float64, len(c.nodes))}
	for i, n := range c.nodes {
		if value, ok := g.Value(n); ok {
			e.values[i] = value
		} else if bank, index, ok := g.Variable(n); ok {
			e.inputs = append(e.inputs, input{i, bank, index})
		} else {
			s := step{op: g.Op(n), to: int32(i)}
			for k, arg := range g.Args(n) {
				s.args[k] = int32(c.rank(arg))
			}
			e.steps = append(e.steps, s)
		}
	}
	for _, n := range roots {
		e.roots = append(e.roots, c.rank(n))
	}
	return e
}

// Clone returns an Evaluator of the same expressions for another goroutine.
func (e *Evaluator) Clone() *Evaluator {
	return &Evaluator{slices.Clone(e.values), e.inputs, e.steps, e.roots}
}

// Eval writes the value of each root to out. Var(bank, index) is banks[bank][index].
func (e *Evaluator) Eval(out []float64, banks ...[]float64) {
	values := e.values
	for _, in := range e.inputs {
		values[in.to] = banks[in.bank][in.index]
	}
	for i := range e.steps {
		s := &e.steps[i]
		a, b := values[s.args[0]], values[s.args[1]]
		switch s.op { // the commonest operations are spared a call
		case OpAdd:
			values[s.to] = a + b
		case OpSub:
			values[s.to] = a - b
		case OpMul:
			values[s.to] = float64(a * b)
		default:
			values[s.to] = s.op.Eval(a, b, values[s.args[2]])
		}
	}
	for i, root := range e.roots {
		out[i] = values[root]
	}
}

// Eval returns the value of n. Var(bank, index) is banks[bank][index].
func (g *Graph) Eval(n Node, banks ...[]float64) float64 {
	var out [1]float64
	g.Evaluator(n).Eval(out[:], banks...)
	return out[0]
}
