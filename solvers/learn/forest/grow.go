package forest

import (
	"cmp"
	"slices"
)

// grower holds one goroutine's working space for growing trees.
type grower struct {
	*splitter
	table   *Table
	options Options
	random  stream
	deck    deck
	ordered *ordered // may be nil
	screen  *screen  // may be nil, and is if ordered is

	copies      []uint64 // how often the bootstrap drew each row
	rows, spare []int32  // the rows drawn, grouped by node
	layer, next []branch
	tree        Tree
}

// branch is a node that can be split, with its rows and its best split.
type branch struct {
	node    int32
	rows    []int32
	entries []entry // see ordered
	split
}

func newGrower(table *Table, target *target, options Options) *grower {
	g := &grower{
		splitter: newSplitter(table, target, options.MinLeaf),
		table:    table,
		options:  options,
		deck:     make(deck, len(table.columns)),
		ordered:  newOrdered(table, target, options.Tries),
		copies:   make([]uint64, table.rows),
		spare:    make([]int32, table.rows),
	}
	if g.ordered != nil {
		g.screen = newScreen(g.splitter, options.Tries)
	}
	return g
}

func (g *grower) grow(number int) Tree {
	g.random = newStream(g.options.Seed, number)
	g.random.bootstrap(g.copies, g.options.Draws)
	g.deck.reset()
	g.rows = g.rows[:0]
	for row, copies := range g.copies {
		if copies > 0 {
			g.rows = append(g.rows, int32(row))
		}
	}
	g.tree = Tree{Nodes: g.tree.Nodes[:0], Values: g.tree.Values[:0]}
	g.next = g.next[:0]
	var entries []entry
	if g.ordered != nil {
		entries = g.ordered.root(g.table, g.target, g.copies, len(g.rows))
	}
	g.addNode(g.rows, entries)
	for room := g.options.MaxSplits; room > 0 && len(g.next) > 0; {
		g.layer, g.next = g.next, g.layer[:0]
		slices.SortFunc(g.layer, func(a, b branch) int { return cmp.Or(cmp.Compare(b.gain, a.gain), int(a.node-b.node)) })
		g.layer = g.layer[:min(len(g.layer), room)]
		room -= len(g.layer)
		for i := range g.layer {
			g.divide(&g.layer[i])
		}
	}
	return Tree{slices.Clone(g.tree.Nodes), slices.Clone(g.tree.Values), g.tree.Subsets}
}

// addNode adds a leaf, and queues it for the next layer if it can be split.
func (g *grower) addNode(rows []int32, entries []entry) {
	node := int32(len(g.tree.Nodes))
	g.tree.Nodes = append(g.tree.Nodes, Node{})
	g.load(rows, g.copies)
	if mixed := g.addValues(rows); !mixed || g.count < 2*g.minLeaf {
		return
	}
	if g.screen != nil {
		g.screen.centre(rows)
	}
	best := split{gain: -1}
	for dealt := 0; dealt < len(g.table.columns) && (dealt < g.options.Tries || !g.varied); dealt++ {
		number := g.deck.deal(&g.random, dealt)
		if column := &g.table.columns[number]; entries == nil || column.categorical {
			g.try(column, number, rows, &best)
		} else if own := entries[int(number)*len(rows):][:len(rows)]; g.screen == nil || g.screen.mayBeat(own, best.gain) {
			bins := g.ordered.accumulate(own, g.present, g.running)
			g.tryCuts(number, g.present[:bins], &best)
		}
	}
	if best.gain >= 0 {
		best.gain /= float64(g.count)
		g.next = append(g.next, branch{node, rows, entries, best})
	}
}

// addValues records a node's prediction, and reports whether its outcomes differ.
func (g *grower) addValues(rows []int32) (mixed bool) {
	for _, count := range g.byClass {
		g.tree.Values = append(g.tree.Values, float64(count)/float64(g.count))
		mixed = mixed || 0 < count && count < g.count
	}
	if g.target.classes > 0 {
		return mixed
	}
	first, shift := g.target.outcomes[rows[0]], 0.0
	for _, row := range rows {
		difference := g.target.outcomes[row] - first
		shift += float64(difference * float64(g.copies[row]))
		mixed = mixed || difference != 0
	}
	g.tree.Values = append(g.tree.Values, first+shift/float64(g.count))
	return mixed
}

// divide turns a branch's node into a split with two new leaves.
func (g *grower) divide(b *branch) {
	column := &g.table.columns[b.column]
	node := Node{Column: b.column, Left: int32(len(g.tree.Nodes))}
	if b.left == nil {
		node.Threshold = column.between(b.last, b.first)
	} else {
		g.tree.Subsets = append(g.tree.Subsets, Subset{column.levels(b.left), column.levels(b.right)})
		node.Subset = int32(len(g.tree.Subsets))
	}
	g.tree.Nodes[b.node] = node
	left := 0
	for i, row := range b.rows {
		goesLeft := column.bins[row] <= b.last
		if b.left != nil {
			goesLeft = slices.Contains(b.left, column.bins[row])
		}
		b.rows[left], g.spare[i-left] = row, row
		left += oneIf(goesLeft)
	}
	copy(b.rows[left:], g.spare)
	var leftEntries, rightEntries []entry
	if b.entries != nil {
		leftEntries, rightEntries = g.ordered.divide(b.entries, b.rows[:left], b.rows[left:])
	}
	g.addNode(b.rows[:left], leftEntries)
	g.addNode(b.rows[left:], rightEntries)
}

// oneIf compiles to no branch, which matters where the condition is a coin toss.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
