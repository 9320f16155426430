package boolnet

import (
	"math"
	"slices"
)

// mostTabled is the most regulators of a rule whose truth table fits in a word.
const mostTabled = 6

// columns holds the truth table of each regulator alone.
var columns = [mostTabled]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

// implicant says that some settings of genes decide a rule's value.
type implicant struct {
	settings []setting
	value    bool
}

// ruleClauses is how a SAT solver is told the rules. A small rule is given as its prime implicants,
// from which the solver sees at once all that follows, however the rule was written.
type ruleClauses struct {
	primes [][]implicant // by gene; nil for a rule that is given as its gates
	needed []bool        // by node: whether such a rule uses it
}

func newRuleClauses(n *Network) *ruleClauses {
	const mostPrimes = 32
	c := &ruleClauses{primes: make([][]implicant, len(n.genes)), needed: make([]bool, n.nodeCount())}
	regulators := n.fewRegulators()
	for gene, rule := range n.rules {
		if genes := regulators[rule.node()]; len(genes) <= mostTabled {
			table := n.truthTable(rule, genes, map[int]uint64{})
			c.primes[gene] = append(primeImplicants(table, genes, true), primeImplicants(^table, genes, false)...)
		}
		if c.primes[gene] == nil || len(c.primes[gene]) > mostPrimes {
			c.primes[gene], c.needed[rule.node()] = nil, true
		}
	}
	for i, g := range slices.Backward(n.gates) {
		if c.needed[n.firstGate()+i] {
			c.needed[g.a.node()], c.needed[g.b.node()] = true, true
		}
	}
	return c
}

// fewRegulators lists the genes that each node reads. A list that is too long to table is cut short.
func (n *Network) fewRegulators() [][]int {
	regulators := make([][]int, 1, n.nodeCount())
	for gene := range n.genes {
		regulators = append(regulators, []int{gene})
	}
	for _, g := range n.gates {
		genes := slices.Concat(regulators[g.a.node()], regulators[g.b.node()])
		slices.Sort(genes)
		genes = slices.Compact(genes)
		regulators = append(regulators, genes[:min(len(genes), mostTabled+1)])
	}
	return regulators
}

// truthTable has a bit for each setting of the genes. known holds the tables of the nodes met so far.
func (n *Network) truthTable(e Expr, genes []int, known map[int]uint64) uint64 {
	node := e.node()
	table, met := known[node]
	switch {
	case met || node == 0:
	case node < n.firstGate():
		table = columns[slices.Index(genes, node-1)]
	default:
		g := n.gates[node-n.firstGate()]
		table = n.truthTable(g.a, genes, known) & n.truthTable(g.b, genes, known)
		known[node] = table
	}
	if e.negated() {
		return ^table
	}
	return table
}

// primeImplicants lists the least sets of settings under which the table holds.
func primeImplicants(table uint64, genes []int, value bool) (primes []implicant) {
	var covered []uint64
	// Each gene is first left free, so a set is met after all those that it contains.
	var visit func(next int, rows uint64, settings []setting)
	visit = func(next int, rows uint64, settings []setting) {
		switch {
		case rows&table == 0 || slices.ContainsFunc(covered, func(wider uint64) bool { return rows&^wider == 0 }):
		case rows&^table == 0:
			covered, primes = append(covered, rows), append(primes, implicant{slices.Clone(settings), value})
		case next < len(genes):
			visit(next+1, rows, settings)
			visit(next+1, rows&columns[next], append(settings, setting{genes[next], true}))
			visit(next+1, rows&^columns[next], append(settings, setting{genes[next], false}))
		}
	}
	visit(0, math.MaxUint64, nil)
	return primes
}
