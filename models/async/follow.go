package async

import (
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/maboss"
	"github.com/simkern/simkern/solvers/graph"
)

// overInputs turns a formula over MaBoSS's variables into one over the model's inputs.
func (m *Model) overInputs(formula maboss.Formula) func(*graph.Graph, func(int) graph.Node) graph.Node {
	if formula == nil {
		return nil
	}
	return func(g *graph.Graph, valueOf func(int) graph.Node) graph.Node {
		return formula(g, func(variable int) graph.Node { return valueOf(2*len(m.nodes) + variable) })
	}
}

// follower computes what a .cfg file defines from its variables: other variables, starts,
// and the weights of joint starts.
type follower struct {
	evaluator *graph.Evaluator
	targets   []*float64
	values    []float64
	// unset lists the inputs that follow and are not varied.
	unset []int
}

func (c *cell) newFollower(varied []int) *follower {
	f, g, known := &follower{}, graph.New(), map[int]graph.Node{}
	for _, i := range varied {
		known[i] = g.Var(0, i)
	}
	var valueOf func(int) graph.Node
	valueOf = func(i int) graph.Node {
		if _, ok := known[i]; !ok && c.inputs[i].Formula != nil {
			known[i] = c.inputs[i].Formula(g, valueOf)
		} else if !ok {
			known[i] = g.Var(0, i)
		}
		return known[i]
	}
	var roots []graph.Node
	for i, input := range c.inputs {
		if input.Formula == nil {
			continue
		}
		roots, f.targets = append(roots, input.Formula(g, valueOf)), append(f.targets, &c.usual[i])
		if !slices.Contains(varied, i) {
			f.unset = append(f.unset, i)
		}
	}
	for j, joint := range c.joint {
		for k, formula := range joint.Formulas {
			if formula != nil {
				roots, f.targets = append(roots, c.overInputs(formula)(g, valueOf)), append(f.targets, &c.weights[j][k])
			}
		}
	}
	f.evaluator, f.values = g.Evaluator(roots...), make([]float64, len(roots))
	return f
}

// follow brings all that follows up to date with the varied inputs, which are the same in each call.
func (c *cell) follow(varied []int) error {
	if c.follower == nil {
		c.follower = c.newFollower(varied)
	}
	f := c.follower
	f.evaluator.Eval(f.values, c.given)
	for k, target := range f.targets {
		*target = f.values[k]
	}
	for _, i := range f.unset {
		c.given[i] = c.usual[i]
	}
	for j, weights := range c.weights {
		c.totals[j] = 0
		for _, weight := range weights {
			c.totals[j] += weight
		}
		if !(slices.Min(weights) >= 0) {
			return models.Fail(c.nodes[c.joint[j].Nodes[0]].Name, "the variables give one of its start states a weight below 0")
		}
	}
	return nil
}
