// Package boolnet reads Boolean networks and finds their attractors.
//
// A [Network] comes from [Parse] or from a [Builder], and never changes. Its rules
// are one circuit of AND gates with equal parts shared, so a rule with 80 regulators
// costs no more than its text. The circuit runs on 512 states at once, one in each
// bit of eight words.
//
// [Network.Follow], [Network.Exhaustive], [Network.Cycles] and [Network.SAT] update
// all genes at once. [Network.Asynchronous] changes one gene at a time. Each returns
// attractors shortest first, and a cycle starts at its smallest state. A search
// that is past its limit returns a [LimitError].
package boolnet

import (
	"fmt"
	"slices"

	"github.com/simkern/simkern/solvers/text"
)

// Network is a list of genes, each with a rule for its next value.
type Network struct {
	genes []string
	gates []gate // node 0 is False, the genes follow, and then these in order
	rules []Expr
	// fixed genes have a constant rule, and no search visits their other value.
	fixed    []bool
	ruleless []string
	watch    func(Progress)
}

// Genes returns the names in the order that states use. The caller must not change them.
func (n *Network) Genes() []string { return n.genes }

// Ruleless returns the genes that were given no rule, and so keep their value.
func (n *Network) Ruleless() []string { return n.ruleless }

// Gene returns the position of a gene.
func (n *Network) Gene(name string) (int, error) {
	if gene := slices.Index(n.genes, name); gene >= 0 {
		return gene, nil
	}
	return 0, text.Unknown("gene", name, n.genes)
}

// Fixed reports whether a gene is held, and at which value.
func (n *Network) Fixed(gene int) (value, fixed bool) {
	return n.rules[gene] == True, n.fixed[gene]
}

// Fix returns the network with a gene knocked out (false) or over-expressed (true).
// That replaces both its rule and its value in every start state.
func (n *Network) Fix(gene int, value bool) *Network {
	held := *n
	held.rules, held.fixed = slices.Clone(n.rules), slices.Clone(n.fixed)
	held.rules[gene], held.fixed[gene] = constant(value), true
	held.ruleless = slices.DeleteFunc(slices.Clone(n.ruleless), func(name string) bool { return name == n.genes[gene] })
	return &held
}

// Switched returns the network with one more input at its end for each of genes.
// While that input is on, the gene keeps its value in place of following its rule.
// States with different knock-outs can then be followed together.
func (n *Network) Switched(genes []int) *Network {
	b := NewBuilder(n.genes...)
	rules := n.copyRules(b, b.variables)
	for gene, rule := range rules {
		b.rules[gene], b.fixed[gene] = rule, n.fixed[gene]
	}
	for _, gene := range genes {
		held := b.Gene(n.genes[gene] + " held")
		b.Rule(n.genes[gene], b.Or(b.And(held, b.variables[gene]), b.And(held.Not(), rules[gene])))
	}
	return b.Network()
}

func (n *Network) firstGate() int { return 1 + len(n.genes) }
func (n *Network) nodeCount() int { return n.firstGate() + len(n.gates) }

// keeps reports whether a gene is an input: its rule is itself.
func (n *Network) keeps(gene int) bool { return n.rules[gene] == nodeExpr(1+gene) }

func (n *Network) inputs() []int {
	var inputs []int
	for gene := range n.genes {
		if n.keeps(gene) {
			inputs = append(inputs, gene)
		}
	}
	return inputs
}

// copyRules builds the rules in b, with the given expression for each gene.
func (n *Network) copyRules(b *Builder, genes []Expr) []Expr {
	nodes := append(append(make([]Expr, 0, n.nodeCount()), False), genes...)
	for _, g := range n.gates {
		nodes = append(nodes, b.And(g.a.through(nodes), g.b.through(nodes)))
	}
	rules := make([]Expr, len(n.rules))
	for gene, rule := range n.rules {
		rules[gene] = rule.through(nodes)
	}
	return rules
}

// LimitError reports a search that is too large for its method.
type LimitError struct{ Reason string }

func (e *LimitError) Error() string { return e.Reason }

func limitf(format string, args ...any) error { return &LimitError{fmt.Sprintf(format, args...)} }
