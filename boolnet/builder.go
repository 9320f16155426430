package boolnet

import "slices"

// Expr is a Boolean expression in a [Builder]: a node, and in the lowest bit whether
// it is negated.
type Expr uint32

// The constant expressions.
const (
	False Expr = iota
	True
)

// noRule marks a gene that has not been given a rule.
const noRule = ^Expr(0)

// Not returns the opposite expression.
func (e Expr) Not() Expr { return e ^ 1 }

func (e Expr) node() int     { return int(e >> 1) }
func (e Expr) negated() bool { return e&1 == 1 }

// through translates e, given the translation of each node.
func (e Expr) through(nodes []Expr) Expr { return nodes[e.node()] ^ e&1 }

func nodeExpr(node int) Expr { return Expr(node << 1) }

func constant(value bool) Expr {
	if value {
		return True
	}
	return False
}

// gate is the AND of two earlier nodes.
type gate struct{ a, b Expr }

// Builder assembles a network rule by rule.
type Builder struct {
	names     []string
	positions map[string]int
	variables []Expr
	rules     []Expr
	fixed     []bool
	nodes     []gate // the zero gate for False and for the genes
	known     map[gate]Expr
}

// NewBuilder starts a network with the given genes. More may follow.
func NewBuilder(genes ...string) *Builder {
	b := &Builder{positions: map[string]int{}, nodes: make([]gate, 1), known: map[gate]Expr{}}
	for _, name := range genes {
		b.position(name)
	}
	return b
}

func (b *Builder) position(name string) int {
	gene, found := b.positions[name]
	if !found {
		gene = len(b.names)
		b.positions[name] = gene
		b.names = append(b.names, name)
		b.variables = append(b.variables, nodeExpr(len(b.nodes)))
		b.rules = append(b.rules, noRule)
		b.fixed = append(b.fixed, false)
		b.nodes = append(b.nodes, gate{})
	}
	return gene
}

// Gene returns a gene's present value, and adds the gene if it is new.
func (b *Builder) Gene(name string) Expr {
	gene := b.position(name)
	return b.variables[gene]
}

// Rule sets a gene's next value. A gene without a rule keeps its value.
func (b *Builder) Rule(name string, rule Expr) {
	gene := b.position(name)
	b.rules[gene], b.fixed[gene] = rule, false
}

// Fix holds a gene at a value, as [Network.Fix] does.
func (b *Builder) Fix(name string, value bool) {
	gene := b.position(name)
	b.rules[gene], b.fixed[gene] = constant(value), true
}

// And is true when both x and y are.
func (b *Builder) And(x, y Expr) Expr {
	g := gate{min(x, y), max(x, y)}
	switch g.a {
	case False, g.b.Not():
		return False
	case True, g.b:
		return g.b
	}
	e, found := b.known[g]
	if !found {
		e = nodeExpr(len(b.nodes))
		b.known[g] = e
		b.nodes = append(b.nodes, g)
	}
	return e
}

// Or is true when x or y is.
func (b *Builder) Or(x, y Expr) Expr { return b.And(x.Not(), y.Not()).Not() }

// Xor is true when x and y differ.
func (b *Builder) Xor(x, y Expr) Expr { return b.Or(b.And(x, y.Not()), b.And(x.Not(), y)) }

// atLeast is true when k or more of the terms are.
func (b *Builder) atLeast(k int, terms []Expr) Expr {
	if k <= 0 || k > len(terms) {
		return constant(k <= 0)
	}
	reached := make([]Expr, k+1) // reached[c]: at least c of the terms so far
	reached[0] = True
	for i, term := range terms {
		for c := min(k, i+1); c >= max(1, k-(len(terms)-1-i)); c-- {
			reached[c] = b.Or(reached[c], b.And(reached[c-1], term))
		}
	}
	return reached[k]
}

// Network returns the network built so far, without the gates that no rule uses.
func (b *Builder) Network() *Network {
	n := &Network{genes: slices.Clone(b.names), rules: slices.Clone(b.rules), fixed: slices.Clone(b.fixed)}
	used := make([]bool, len(b.nodes))
	renamed := make([]Expr, len(b.nodes))
	for gene, variable := range b.variables {
		if n.rules[gene] == noRule {
			n.rules[gene] = variable
			n.ruleless = append(n.ruleless, b.names[gene])
		}
		used[n.rules[gene].node()] = true
		renamed[variable.node()] = nodeExpr(1 + gene)
	}
	for node, g := range slices.Backward(b.nodes) {
		if used[node] {
			used[g.a.node()], used[g.b.node()] = true, true
		}
	}
	for node, g := range b.nodes {
		if used[node] && g != (gate{}) {
			renamed[node] = nodeExpr(n.nodeCount())
			n.gates = append(n.gates, gate{g.a.through(renamed), g.b.through(renamed)})
		}
	}
	for gene, rule := range n.rules {
		n.rules[gene] = rule.through(renamed)
	}
	return n
}
