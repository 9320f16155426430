package lanes

import "github.com/simkern/simkern/solvers/graph"

// fuser merges products into the sums that use them, and takes the quick forms of powers.
// It works on the graph, before any back end is chosen, so that all of them round alike.
type fuser struct {
	from, to *graph.Graph
	uses     []int32
}

func newFuser(from, to *graph.Graph, roots []graph.Node) *fuser {
	f := &fuser{from, to, make([]int32, from.Len())}
	for _, n := range from.Reachable(roots...) {
		for _, arg := range from.Args(n) {
			f.uses[arg]++
		}
	}
	for _, n := range roots {
		f.uses[n]++
	}
	return f
}

// rewrite is a rule for Graph.Rewrite.
func (f *fuser) rewrite(n graph.Node, args []graph.Node) (graph.Node, bool) {
	g := f.to
	switch f.from.Op(n) {
	case graph.OpExp:
		return g.QuickExp(args[0]), true
	case graph.OpPow:
		return g.QuickPow(args[0], args[1]), true
	case graph.OpAdd:
		return f.sum(n, args[0], args[1])
	case graph.OpSub:
		return f.sum(n, args[0], g.Neg(args[1]))
	}
	return 0, false
}

func (f *fuser) sum(n, a, b graph.Node) (graph.Node, bool) {
	g := f.to
	if a == graph.Zero || b == graph.Zero {
		return g.Sum(a, b), true
	}
	// The later product is tried first, as it is the one that the sum would wait for.
	sources := f.from.Args(n)
	first, second := f.fusable(sources[0], a), f.fusable(sources[1], b)
	if second && (!first || sources[1] > sources[0]) {
		a, b = b, a
	} else if !first {
		return 0, false
	}
	if g.Op(a) == graph.OpNeg {
		factors := g.Args(g.Args(a)[0])
		return g.FMA(g.Neg(factors[0]), factors[1], b), true
	}
	return g.FMA(g.Args(a)[0], g.Args(a)[1], b), true
}

// fusable reports whether a term, given with its image, is a product that nothing else needs.
func (f *fuser) fusable(source, image graph.Node) bool {
	if f.to.Op(image) == graph.OpNeg {
		image = f.to.Args(image)[0]
	}
	if f.from.Op(source) == graph.OpNeg && f.uses[source] == 1 {
		source = f.from.Args(source)[0]
	}
	return f.to.Op(image) == graph.OpMul && f.uses[source] == 1
}
