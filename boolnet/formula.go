package boolnet

import (
	"context"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// formula states paths through a network's states to a SAT solver.
type formula struct {
	network *Network
	rules   *ruleClauses
	solver  *gini.Gini
	truth   z.Lit
	// first and last are the genes at the two ends of the path.
	first, last []z.Lit
	length      int
}

// maxVariables keeps the solver near 1 GB.
const maxVariables = 3_000_000

func checkLength(n *Network, steps int) error {
	if limit := maxVariables / n.nodeCount(); steps > max(1, limit) {
		return limitf("SAT search is limited to paths of %d steps in a network of this size, and needs %d", limit, steps)
	}
	return nil
}

// newFormula states a path of some steps, which is a cycle if closed is set.
func newFormula(n *Network, rules *ruleClauses, steps int, closed bool) (*formula, error) {
	if err := checkLength(n, steps); err != nil {
		return nil, err
	}
	f := &formula{network: n, rules: rules, solver: gini.New()}
	f.truth = f.solver.Lit()
	f.clause(f.truth)
	f.last = f.newState()
	f.first = f.last
	if closed {
		f.extend(steps - 1)
		f.link(f.last, f.first)
	} else {
		f.extend(steps)
	}
	return f, nil
}

func (f *formula) clause(literals ...z.Lit) {
	for _, literal := range literals {
		f.solver.Add(literal)
	}
	f.solver.Add(z.LitNull)
}

func literalIs(literal z.Lit, value bool) z.Lit {
	if value {
		return literal
	}
	return literal.Not()
}

// newState returns a state to put before the path. A gene that another copies, or negates,
// shares that one's variable of a step later. An input has one variable all along.
func (f *formula) newState() []z.Lit {
	state := make([]z.Lit, len(f.network.genes))
	for gene, later := range f.first {
		if primes := f.rules.primes[gene]; len(primes) == 2 {
			copied := primes[0].settings[0]
			if copied.gene == gene || !f.network.keeps(copied.gene) {
				state[copied.gene] = literalIs(later, copied.on)
			}
		}
	}
	for gene, literal := range state {
		if literal == z.LitNull {
			state[gene] = f.solver.Lit()
		}
	}
	return state
}

// extend puts more steps before the path, so that what is known of its end stays true.
func (f *formula) extend(steps int) {
	for range steps {
		earlier := f.newState()
		f.link(earlier, f.first)
		f.first = earlier
	}
	f.length += steps
}

// link says that the rules lead from one state to the other. Gates are in Tseitin's encoding.
func (f *formula) link(from, to []z.Lit) {
	n := f.network
	nodes := append(append(make([]z.Lit, 0, n.nodeCount()), f.truth.Not()), from...)
	literal := func(e Expr) z.Lit { return literalIs(nodes[e.node()], !e.negated()) }
	for _, g := range n.gates {
		both := z.LitNull
		if f.rules.needed[len(nodes)] {
			both = f.and(literal(g.a), literal(g.b))
		}
		nodes = append(nodes, both)
	}
	for gene, rule := range n.rules {
		if f.rules.primes[gene] == nil {
			f.clause(literal(rule).Not(), to[gene])
			f.clause(literal(rule), to[gene].Not())
		}
		for _, prime := range f.rules.primes[gene] {
			f.imply(from, prime.settings, literalIs(to[gene], prime.value))
		}
	}
}

// imply says that a literal holds if a state has the settings. It leaves out what goes without saying.
func (f *formula) imply(state []z.Lit, settings []setting, then z.Lit) {
	literals := append(make([]z.Lit, 0, 1+mostTabled), then)
	for _, x := range settings {
		otherwise := literalIs(state[x.gene], !x.on)
		if otherwise == f.truth || otherwise == then.Not() {
			return
		}
		if otherwise != f.truth.Not() && otherwise != then {
			literals = append(literals, otherwise)
		}
	}
	if then != f.truth {
		f.clause(literals...)
	}
}

func (f *formula) and(a, b z.Lit) z.Lit {
	switch {
	case a == f.truth || b == f.truth.Not():
		return b
	case b == f.truth || a == f.truth.Not():
		return a
	}
	both := f.solver.Lit()
	f.clause(both.Not(), a)
	f.clause(both.Not(), b)
	f.clause(both, a.Not(), b.Not())
	return both
}

// forbid rules out some states as the end of the path.
func (f *formula) forbid(states States) {
	for i := range states.Len() {
		for gene, literal := range f.last {
			f.solver.Add(literalIs(literal, !states.On(i, gene)))
		}
		f.solver.Add(z.LitNull)
	}
}

// solve looks for a path, and writes its end in end.
func (f *formula) solve(ctx context.Context, end States, assumed ...z.Lit) (found bool, err error) {
	const patience = time.Second // between looks at ctx
	for ctx.Err() == nil {
		f.solver.Assume(assumed...)
		switch f.solver.Try(patience) {
		case -1:
			return false, nil
		case 1:
			for gene, literal := range f.last {
				end.Set(0, gene, f.solver.Value(literal))
			}
			return true, nil
		}
	}
	return false, context.Cause(ctx)
}

// count forbids up to most of the ends that the assumptions allow, and counts them.
func (f *formula) count(ctx context.Context, most int, assumed []z.Lit) (int, error) {
	end := NewStates(len(f.last), 1)
	for count := range most {
		if found, err := f.solve(ctx, end, assumed...); !found {
			return count, err
		}
		f.forbid(end)
	}
	return most, nil
}
