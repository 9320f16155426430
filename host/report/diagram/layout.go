package diagram

import (
	"math"
	"math/rand/v2"
	"slices"
)

// spot is a place in points, with y running down. Whole numbers make a layout the same on every processor.
type spot struct{ x, y int }

// arc joins two nodes.
type arc struct{ from, to int }

// layout puts nodes in the cells of a grid, so that arcs are short, run down and seldom cross.
// It anneals on length and direction, which are quick to judge, and then mends crossings nearby.
type layout struct {
	columns, rows int
	cell          spot // its size
	// rowOf, if not nil, keeps each node in a row.
	rowOf []int

	arcs     []arc
	touching [][]int // each node's arcs
	lean     []int   // 1 for a node that only acts, and -1 for one that is only acted on
	cells    []int   // by node
	holders  []int   // by cell, or -1
	spots    []spot  // by node
	random   *rand.Rand
}

// place returns each node's spot.
func (l *layout) place(nodes int, arcs []arc) []spot {
	l.begin(nodes, arcs)
	const stages, movesEach = 40, 60
	for stage := range stages {
		heat, reach := 4*l.cell.x*(stages-stage)*(stages-stage)/(stages*stages), 1+max(l.columns, l.rows)*(stages-stage)/(2*stages)
		for range movesEach * nodes {
			l.try(l.stretch, reach, heat)
		}
	}
	const effort = 4_000_000 // in pairs of arcs compared
	for range min(60*nodes, effort*nodes/(4*len(l.arcs)*len(l.arcs)+1)) {
		l.try(func(node int) int { return l.stretch(node) + l.tangle(node) }, 2, 0)
	}
	return l.spots
}

func (l *layout) begin(nodes int, arcs []arc) {
	l.random = rand.New(rand.NewPCG(1, 2))
	l.touching, l.lean, l.cells, l.spots = make([][]int, nodes), make([]int, nodes), make([]int, nodes), make([]spot, nodes)
	l.arcs = slices.DeleteFunc(slices.Clone(arcs), func(a arc) bool { return a.from == a.to })
	acts, actedOn := make([]int, nodes), make([]int, nodes)
	for i, a := range l.arcs {
		l.touching[a.from], l.touching[a.to] = append(l.touching[a.from], i), append(l.touching[a.to], i)
		acts[a.from], actedOn[a.to] = 1, 1
	}
	l.holders = slices.Repeat([]int{-1}, l.columns*l.rows)
	for node := range nodes {
		l.lean[node] = acts[node] - actedOn[node]
		first := 0
		if l.rowOf != nil {
			first = l.rowOf[node] * l.columns
		}
		l.put(node, first+slices.Index(l.holders[first:], -1))
	}
}

// put shifts every other row by half a cell, so that an arc two rows down passes between nodes.
func (l *layout) put(node, cell int) {
	l.holders[cell] = node
	if node >= 0 {
		row, column := cell/l.columns, cell%l.columns
		l.cells[node], l.spots[node] = cell, spot{column*l.cell.x + row%2*l.cell.x/2, row * l.cell.y}
	}
}

// try swaps a node with a cell within reach, and keeps that unless it costs more than the heat allows.
func (l *layout) try(cost func(node int) int, reach, heat int) {
	node := l.random.IntN(len(l.cells))
	from := l.cells[node]
	row, column := from/l.columns+l.random.IntN(2*reach+1)-reach, from%l.columns+l.random.IntN(2*reach+1)-reach
	if l.rowOf != nil {
		row = l.rowOf[node]
	}
	to := row*l.columns + column
	if row < 0 || row >= l.rows || column < 0 || column >= l.columns || to == from {
		return
	}
	other := l.holders[to]
	both := func() int {
		if other < 0 {
			return cost(node)
		}
		return cost(node) + cost(other)
	}
	before := both()
	l.put(node, to)
	l.put(other, from)
	if both()-before > l.random.IntN(heat+1) {
		l.put(node, from)
		l.put(other, to)
	}
}

// stretch is what a node's arcs cost by their length and direction. Inputs rise, and outputs sink.
func (l *layout) stretch(node int) int {
	cost := l.lean[node] * l.spots[node].y
	for _, i := range l.touching[node] {
		from, to := l.spots[l.arcs[i].from], l.spots[l.arcs[i].to]
		across, down := to.x-from.x, to.y-from.y
		cost += int(math.Sqrt(float64(across*across + down*down)))
		if down <= 0 {
			cost += l.cell.y
		}
	}
	return cost
}

// tangle is what a node's arcs cost by crossing others, or by running into nodes.
func (l *layout) tangle(node int) (cost int) {
	for _, i := range l.touching[node] {
		a, b := l.spots[l.arcs[i].from], l.spots[l.arcs[i].to]
		for _, c := range l.spots {
			if side(a, b, c) == 0 && (c.x-a.x)*(c.x-b.x)+(c.y-a.y)*(c.y-b.y) < 0 {
				cost += 2 * l.cell.y
			}
		}
		for _, other := range l.arcs {
			c, d := l.spots[other.from], l.spots[other.to]
			if side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0 {
				cost += l.cell.y / 2
			}
		}
	}
	return cost
}

// side has the sign of the side of the line from a to b on which c lies.
func side(a, b, c spot) int { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }
