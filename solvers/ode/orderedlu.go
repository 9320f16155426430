package ode

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// orderedLU is an LU factorisation written out as expressions, with the pivots in an
// order that is fixed beforehand. A poor pivot spoils a step, which is then rejected,
// and a shorter step has a heavier diagonal.
type orderedLU struct {
	g      *graph.Graph
	order  []int
	values []graph.Node
	rows   []factorRow
}

// factorRow points into the values.
type factorRow struct {
	lower, upper []factorEntry
	inverse      int // of the pivot
	pivot        graph.Node
}

type factorEntry struct{ column, value int }

// factorInOrder eliminates row by row. With openLoops, it leaves out what would raise a pivot, which is negative feedback.
func factorInOrder(g *graph.Graph, p *pattern, entries []graph.Node, openLoops bool) *orderedLU {
	n := p.size()
	f := &orderedLU{g: g, order: p.order, rows: make([]factorRow, n)}
	row := make([]graph.Node, n)
	for turn, i := range p.order {
		for e := p.starts[i]; e < p.starts[i+1]; e++ {
			row[p.columns[e]] = entries[e]
		}
		take := func(j int, value graph.Node) factorEntry {
			row[j], f.values = graph.Zero, append(f.values, value)
			return factorEntry{j, len(f.values) - 1}
		}
		for _, j := range p.order[:turn] {
			if row[j] == graph.Zero {
				continue
			}
			multiple := g.Mul(row[j], f.values[f.rows[j].inverse])
			f.rows[i].lower = append(f.rows[i].lower, take(j, multiple))
			pivot := row[i]
			for _, u := range f.rows[j].upper {
				row[u.column] = lessProduct(g, row[u.column], multiple, f.values[u.value])
			}
			if openLoops && row[i] != pivot {
				row[i] = g.Lesser(row[i], pivot)
			}
		}
		f.rows[i].pivot = row[i]
		f.rows[i].inverse = take(i, g.Div(graph.One, row[i])).value
		for _, j := range slices.Backward(p.order[turn+1:]) {
			if row[j] != graph.Zero {
				f.rows[i].upper = append(f.rows[i].upper, take(j, row[j]))
			}
		}
	}
	return f
}

func (f *orderedLU) pivots() []graph.Node {
	pivots := make([]graph.Node, len(f.rows))
	for i, row := range f.rows {
		pivots[i] = row.pivot
	}
	return pivots
}

// lessProduct returns x − a·b, and leaves it to the compiler to fuse them.
func lessProduct(g *graph.Graph, x, a, b graph.Node) graph.Node {
	if b == graph.Zero {
		return x
	}
	if x == graph.Zero {
		return g.Neg(g.Mul(a, b))
	}
	return g.Sub(x, g.Mul(a, b))
}

func (f *orderedLU) solve(right []graph.Node) []graph.Node {
	x := make([]graph.Node, len(f.rows)) // Zero for a hub
	copy(x, right)
	substitute := func(i int, entries []factorEntry) {
		for _, e := range entries {
			x[i] = lessProduct(f.g, x[i], f.values[e.value], x[e.column])
		}
	}
	for _, i := range f.order {
		substitute(i, f.rows[i].lower)
	}
	for _, i := range slices.Backward(f.order) {
		substitute(i, f.rows[i].upper)
		x[i] = f.g.Mul(x[i], f.values[f.rows[i].inverse])
	}
	return x[:len(right)]
}
