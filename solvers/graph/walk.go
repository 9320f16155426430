package graph

import (
	"math/bits"
	"slices"
)

// cone is the set of nodes that some roots depend on. As a bit set with ranks, it
// costs little for a small expression in a large graph, and writes nothing to the graph.
type cone struct {
	nodes  []Node // ascending
	member []uint64
	below  []int32 // members before each word
}

func (g *Graph) cone(roots []Node) cone {
	words := int(slices.Max(append([]Node{Zero}, roots...)))/64 + 1
	if nodes, isSmall := g.smallCone(roots, min(words/8, 64)); isSmall {
		return cone{nodes: nodes}
	}
	c := cone{member: make([]uint64, words), below: make([]int32, words)}
	for _, n := range roots {
		c.member[n/64] |= 1 << (n % 64)
	}
	for word := words - 1; word >= 0; word-- {
		for left := c.member[word]; left != 0; {
			bit := bits.Len64(left) - 1
			n := Node(word*64 + bit)
			c.nodes = append(c.nodes, n)
			for _, arg := range g.Args(n) {
				c.member[arg/64] |= 1 << (arg % 64)
			}
			left = c.member[word] & (1<<bit - 1)
		}
	}
	slices.Reverse(c.nodes)
	for word := 1; word < words; word++ {
		c.below[word] = c.below[word-1] + int32(bits.OnesCount64(c.member[word-1]))
	}
	return c
}

// smallCone gives up beyond so many nodes. It spares a small expression a bit for each node of a large graph.
func (g *Graph) smallCone(roots []Node, most int) (nodes []Node, isSmall bool) {
	if len(roots) >= most {
		return nil, false
	}
	for waiting := slices.Clone(roots); len(waiting) > 0; waiting = waiting[1:] {
		if at, known := slices.BinarySearch(nodes, waiting[0]); !known {
			nodes, waiting = slices.Insert(nodes, at, waiting[0]), append(waiting, g.Args(waiting[0])...)
		}
		if len(nodes) > most {
			return nil, false
		}
	}
	return nodes, true
}

// rank returns the position of n in c.nodes.
func (c *cone) rank(n Node) int {
	if c.member == nil {
		at, _ := slices.BinarySearch(c.nodes, n)
		return at
	}
	return int(c.below[n/64]) + bits.OnesCount64(c.member[n/64]&(1<<(n%64)-1))
}

// Reachable returns the roots and all that they depend on, operands first.
func (g *Graph) Reachable(roots ...Node) []Node { return g.cone(roots).nodes }

// Variables returns the inputs that the roots depend on.
func (g *Graph) Variables(roots ...Node) []Node {
	return slices.DeleteFunc(g.Reachable(roots...), func(n Node) bool { return g.Op(n) != OpVar })
}

// Rewrite builds in g an image of each root of from, which may be g itself. It asks
// rule about each node of from, operands first, and gives it the images of the
// operands. Where rule returns false, the node is copied.
func (g *Graph) Rewrite(from *Graph, roots []Node, rule func(n Node, args []Node) (Node, bool)) []Node {
	c := from.cone(roots)
	images := make([]Node, len(c.nodes))
	args := make([]Node, 0, 3)
	for i, n := range c.nodes {
		args = args[:0]
		for _, arg := range from.Args(n) {
			args = append(args, images[c.rank(arg)])
		}
		if image, ok := rule(n, args); ok {
			images[i] = image
		} else if len(args) == 0 {
			images[i] = g.intern(from.terms[n])
		} else {
			images[i] = g.Apply(from.Op(n), args...)
		}
	}
	results := make([]Node, len(roots))
	for i, n := range roots {
		results[i] = images[c.rank(n)]
	}
	return results
}

// Copy builds in g the roots of from, which may be g itself, with each input
// replaced by the node of g that variable returns.
func (g *Graph) Copy(from *Graph, roots []Node, variable func(bank, index int) Node) []Node {
	return g.Rewrite(from, roots, func(n Node, _ []Node) (Node, bool) {
		if bank, index, ok := from.Variable(n); ok {
			return variable(bank, index), true
		}
		return 0, false
	})
}

// Substitute returns the roots with each key of replacements changed to its value.
func (g *Graph) Substitute(roots []Node, replacements map[Node]Node) []Node {
	return g.Rewrite(g, roots, func(n Node, _ []Node) (Node, bool) {
		image, ok := replacements[n]
		return image, ok
	})
}

// Hoist takes out of the roots the largest terms whose inputs are all fixed, so that
// they can be worked out once. The rewritten roots read terms[k] from Var(bank, first+k).
func (g *Graph) Hoist(roots []Node, fixed func(bank, index int) bool, bank, first int) (rewritten, terms []Node) {
	c := g.cone(roots)
	varies := make([]bool, len(c.nodes))
	replacements := map[Node]Node{}
	hoist := func(n Node) {
		if _, done := replacements[n]; !done && !varies[c.rank(n)] && g.Op(n).Arity() > 0 {
			replacements[n] = g.Var(bank, first+len(terms))
			terms = append(terms, n)
		}
	}
	for i, n := range c.nodes {
		if bank, index, ok := g.Variable(n); ok {
			varies[i] = !fixed(bank, index)
		} else if varies[i] = slices.ContainsFunc(g.Args(n), func(arg Node) bool { return varies[c.rank(arg)] }); varies[i] {
			for _, arg := range g.Args(n) {
				hoist(arg)
			}
		}
	}
	for _, n := range roots {
		hoist(n)
	}
	return g.Substitute(roots, replacements), terms
}
