package graph

import (
	"math"
	"math/bits"
)

// Node is an expression in one Graph. Operands are smaller than the node that uses them.
type Node int32

// Zero and One are those constants in every Graph.
const (
	Zero Node = iota
	One
)

// Graph is a growing set of expressions. Make one with New.
type Graph struct {
	terms []term
	table []Node // open addressing, holding node+1; three times faster than a map
}

// term keeps a constant's bits, or a variable's bank and index, in place of operands.
type term struct {
	op   Op
	args [3]Node
}

// New returns a graph that holds only Zero and One.
func New() *Graph {
	g := &Graph{table: make([]Node, 64)}
	g.Const(0)
	g.Const(1)
	return g
}

// Len returns the number of nodes, which are numbered from 0.
func (g *Graph) Len() int { return len(g.terms) }

// Const returns the constant v.
func (g *Graph) Const(v float64) Node {
	pattern := math.Float64bits(v)
	return g.intern(term{OpConst, [3]Node{Node(pattern >> 32), Node(pattern)}})
}

// Var returns an input. A bank is an array of inputs, such as states or parameters.
func (g *Graph) Var(bank, index int) Node {
	return g.intern(term{OpVar, [3]Node{Node(bank), Node(index)}})
}

// Op returns what n does.
func (g *Graph) Op(n Node) Op { return g.terms[n].op }

// Args returns the operands of n. The caller must not change them.
func (g *Graph) Args(n Node) []Node {
	t := &g.terms[n]
	return t.args[:t.op.Arity():t.op.Arity()]
}

// Value returns the value of n if it is a constant.
func (g *Graph) Value(n Node) (float64, bool) {
	t := &g.terms[n]
	if t.op != OpConst {
		return 0, false
	}
	return math.Float64frombits(uint64(t.args[0])<<32 | uint64(uint32(t.args[1]))), true
}

// Variable returns the bank and index of n if it is an input.
func (g *Graph) Variable(n Node) (bank, index int, ok bool) {
	t := &g.terms[n]
	if t.op != OpVar {
		return 0, 0, false
	}
	return int(t.args[0]), int(t.args[1]), true
}

func (g *Graph) intern(t term) Node {
	slot := g.find(t)
	if *slot != 0 {
		return *slot - 1
	}
	g.terms = append(g.terms, t)
	*slot = Node(len(g.terms))
	if 2*len(g.terms) > len(g.table) {
		g.table = make([]Node, 4*len(g.table))
		for n, t := range g.terms {
			*g.find(t) = Node(n + 1)
		}
	}
	return Node(len(g.terms) - 1)
}

// find returns the table's entry for t, or the empty one where it belongs.
func (g *Graph) find(t term) *Node {
	high, low := bits.Mul64(
		uint64(t.args[0])<<32^uint64(uint32(t.args[1]))^0x9e3779b97f4a7c15,
		uint64(t.args[2])<<8^uint64(t.op)^0xd6e8feb86659fd93)
	for at := high ^ low; ; at++ {
		slot := &g.table[at&uint64(len(g.table)-1)]
		if *slot == 0 || g.terms[*slot-1] == t {
			return slot
		}
	}
}
