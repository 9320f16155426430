package forest

import (
	"slices"

	"github.com/simkern/simkern/solvers/random"
)

// DeckSize is the columns, perhaps with repeats, that are dealt to an [ExtraGrower].
const DeckSize = 256

// rowSize is no power of two, or a column of the table would crowd into a few lines of the cache.
const rowSize = DeckSize + 16

// ExtraGrower grows trees on one goroutine. It lays the columns out by rows and in random
// order, so that a node's random choice of them is a few neighbouring vectors of each row.
type ExtraGrower struct {
	targets    Targets
	leastSplit int // the fewest rows that are split
	random     random.Quick
	heights    [1024 + tries]float32 // uniform numbers, of which a node takes a stretch for its cuts

	deck            []int
	table           [][rowSize]float32
	trainRows       []int32
	trainDepartures []Departure

	// The rows of a node are together, and so are their departures, in their first order.
	rows, spareRows             []int32
	departures, spareDepartures []Departure
	parts                       []part // by node
	tree                        ExtraTree
	contest                     contest
}

// part is a node's stretch of the rows and of the departures.
type part struct{ rowsFrom, rowsTo, from, to int }

// NewExtraGrower takes the targets of so many rows.
func NewExtraGrower(targets Targets, rows, leastSplit int, key random.Key) *ExtraGrower {
	g := &ExtraGrower{
		targets: targets, leastSplit: leastSplit, random: key.Quick(), table: make([][rowSize]float32, rows),
		spareRows: make([]int32, rows), spareDepartures: make([]Departure, len(targets.Departures)),
	}
	for i := range g.heights {
		g.heights[i] = float32(g.random.Uniform())
	}
	return g
}

// Deal gives the next trees their columns, and the rows that they may see. Row i of the targets is places[i] of a column.
func (g *ExtraGrower) Deal(columns [][]float32, deck, places, train []int) {
	const cached = 64 // rows
	g.deck = deck
	for first := 0; first < len(places); first += cached {
		some := places[first:min(first+cached, len(places))]
		table := g.table[first:][:len(some)]
		for j, number := range (*[DeckSize]int)(deck) {
			column := columns[number]
			for i, place := range some {
				table[i][j] = column[place]
			}
		}
	}
	seen := make([]bool, len(places))
	g.trainRows = g.trainRows[:0]
	for _, row := range train {
		seen[row], g.trainRows = true, append(g.trainRows, int32(row))
	}
	all := append(g.trainDepartures[:0], g.targets.Departures...)
	g.trainDepartures = slices.DeleteFunc(all, func(d Departure) bool { return !seen[d.Row] })
}

// Grow fits a tree.
func (g *ExtraGrower) Grow() ExtraTree {
	t := &g.tree
	t.Nodes, t.Outputs, t.Means = t.Nodes[:0], t.Outputs[:0], t.Means[:0]
	g.rows, g.departures = append(g.rows[:0], g.trainRows...), append(g.departures[:0], g.trainDepartures...)
	g.parts = append(g.parts[:0], part{0, len(g.rows), 0, len(g.departures)})
	for at := 0; at < len(g.parts); at++ {
		p := g.parts[at]
		t.Nodes = append(t.Nodes, ExtraNode{Rows: int32(p.rowsTo - p.rowsFrom), From: int32(len(t.Means))})
		node, varies := &t.Nodes[at], g.addMeans(p)
		node.To = int32(len(t.Means))
		if varies && int(node.Rows) >= g.leastSplit {
			g.split(node, p)
		}
	}
	return ExtraTree{slices.Clone(t.Nodes), slices.Clone(t.Outputs), slices.Clone(t.Means)}
}

// addMeans also counts each output's departures for the contest, and reports whether the rows' targets differ.
func (g *ExtraGrower) addMeans(p part) bool {
	rows, differences := p.rowsTo-p.rowsFrom, 0
	g.contest.counts = g.contest.counts[:0]
	for rest := g.departures[p.from:p.to]; len(rest) > 0; {
		first, sum, count := rest[0], rest[0].Size, 1
		for ; count < len(rest) && rest[count].Output == first.Output; count++ {
			sum += rest[count].Size
			differences |= oneIf(rest[count].Size != first.Size)
		}
		differences |= rows - count
		g.tree.Outputs, g.tree.Means = append(g.tree.Outputs, first.Output), append(g.tree.Means, sum/float32(rows))
		g.contest.counts, rest = append(g.contest.counts, count), rest[count:]
	}
	return differences != 0
}

// split goes beyond its first tries only until it has found a column that can be cut.
func (g *ExtraGrower) split(node *ExtraNode, p part) {
	c, bits := &g.contest, g.random.Bits() // half for the columns, and half for the cuts
	c.table, c.rows, c.departures, c.means = g.table, g.rows[p.rowsFrom:p.rowsTo], g.departures[p.from:p.to], g.tree.Means[node.From:]
	c.first, c.heights = int(bits>>32*(DeckSize-tries+1)>>32), (*[tries]float32)(g.heights[bits%1024:])
	best := c.run()
	for first := 0; best < 0 && first < DeckSize; first += tries {
		c.first = first
		best = c.run()
	}
	if best < 0 {
		return
	}
	column, cut := c.first+best, c.cuts[best]
	node.Column, node.Cut, node.Left = int32(g.deck[column]), cut, int32(len(g.parts))
	rowsMiddle, middle := p.rowsFrom+g.divideRows(c.rows, column, cut), p.from+g.divideDepartures(c.departures, column, cut)
	g.parts = append(g.parts, part{p.rowsFrom, rowsMiddle, p.from, middle}, part{rowsMiddle, p.rowsTo, middle, p.to})
}

// divideRows brings forward those at or below a cut. It writes each to both sides, as a branch could not be foreseen.
func (g *ExtraGrower) divideRows(rows []int32, column int, cut float32) (left int) {
	table, right := g.table, g.spareRows
	for i, row := range rows {
		rows[left], right[i-left] = row, row
		left += oneIf(table[row][column] <= cut)
	}
	copy(rows[left:], right)
	return left
}

func (g *ExtraGrower) divideDepartures(departures []Departure, column int, cut float32) (left int) {
	table, right := g.table, g.spareDepartures
	for i, d := range departures {
		departures[left], right[i-left] = d, d
		left += oneIf(table[d.Row][column] <= cut)
	}
	copy(departures[left:], right)
	return left
}
