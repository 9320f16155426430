package kinetics

import (
	"slices"

	"github.com/simkern/simkern/models/sbml"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

func (l *lowering) input(s *symbol) graph.Node { return l.g.Var(ode.Parameters, s.index) }
func (l *lowering) state(s *symbol) graph.Node { return l.g.Var(ode.States, s.index) }

// value returns what a symbol stands for while the model runs.
func (l *lowering) value(s *symbol) graph.Node {
	return l.once(task{s, valueNow}, func(s *symbol) graph.Node {
		switch {
		case s.rule != nil:
			return l.ruled(s)
		case s.keptAsAmount():
			return l.g.Div(l.amount(s), l.value(s.home))
		case s.isState():
			return l.state(s)
		}
		return l.input(s)
	})
}

// ruled makes an input of a rule over constants, so that a study can overrule it.
func (l *lowering) ruled(s *symbol) graph.Node {
	n := l.now(s.rule)
	if s.kind == reaction || l.varies(n) {
		return n
	}
	l.formulas[s] = n
	return l.input(s)
}

func (l *lowering) isInput(s *symbol) bool {
	return s.rule == nil || s.kind != reaction && l.value(s) == l.input(s)
}

func (l *lowering) startValue(s *symbol) graph.Node {
	if l.isInput(s) {
		return l.input(s)
	}
	return l.once(task{s, valueAtStart}, func(s *symbol) graph.Node { return l.atStart(s.rule) })
}

// addFormula notes how an input follows from others, if it does.
func (l *lowering) addFormula(s *symbol) {
	switch {
	case s.rule != nil:
	case s.initial != nil:
		l.formulas[s] = l.atStart(s.initial)
	case s.kind != species || s.declared == nil || s.declaredAmount == s.isAmount || *s.declared == 0:
	case s.declaredAmount:
		l.formulas[s] = l.g.Div(l.g.Const(*s.declared), l.startValue(s.home))
	default:
		l.formulas[s] = l.g.Scale(*s.declared, l.startValue(s.home))
	}
}

func (l *lowering) initialState(s *symbol) graph.Node {
	if s.keptAsAmount() {
		return l.g.Mul(l.input(s), l.startValue(s.home))
	}
	return l.input(s)
}

// amount returns that of a species which is kept as one.
func (l *lowering) amount(s *symbol) graph.Node {
	if s.isState() {
		return l.state(s)
	}
	return l.initialState(s)
}

// stateRate returns how fast a state that is not algebraic changes.
func (l *lowering) stateRate(s *symbol) graph.Node {
	return l.once(task{s, rateOfState}, func(s *symbol) graph.Node {
		if s.rate != nil {
			return l.now(s.rate)
		}
		rate := l.netEffect(s)
		if rate != graph.Zero && s.conversion != nil {
			rate = l.g.Mul(rate, l.value(s.conversion))
		}
		if rate != graph.Zero && !s.isAmount && !s.keptAsAmount() {
			rate = l.g.Mul(rate, l.g.Div(graph.One, l.value(s.home)))
		}
		return rate
	})
}

// netEffect adds up each reaction's stoichiometries first, so that a catalyst drops out.
func (l *lowering) netEffect(s *symbol) graph.Node {
	var terms []graph.Node
	count := graph.Zero
	for i, e := range s.effects {
		count = l.g.Sum(count, l.g.Scale(e.sign, l.now(e.count)))
		if i+1 < len(s.effects) && s.effects[i+1].reaction == e.reaction {
			continue
		}
		if value, known := l.g.Value(count); !known || value != 0 {
			terms = append(terms, l.g.Mul(count, l.value(e.reaction)))
		}
		count = graph.Zero
	}
	return l.g.Sum(terms...)
}

// rateOf returns the total derivative of n by time.
func (l *lowering) rateOf(at sbml.Position, n graph.Node) graph.Node {
	variables := slices.DeleteFunc(l.g.Variables(n), func(variable graph.Node) bool { return !l.varies(variable) })
	var terms []graph.Node
	for _, partial := range l.g.Jacobian([]graph.Node{n}, variables)[0] {
		rate := graph.One
		if bank, index, _ := l.g.Variable(variables[partial.Column]); bank == ode.States {
			s := l.symbols[index]
			if s.residual != nil {
				l.fail(at, "rateOf is not supported for %q, which an algebraic rule determines", s.name)
			}
			rate = l.stateRate(s)
		}
		if rate != graph.Zero {
			terms = append(terms, l.g.Mul(partial.Node, rate))
		}
	}
	return l.g.Sum(terms...)
}
