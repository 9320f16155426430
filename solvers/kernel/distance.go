package kernel

import (
	"math"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// method is one of the programs that compare rows with a block of columns. They
// round alike, so a pair's z does not depend on which one meets it.
type method int

const (
	wholeTile   method = iota
	oneBlock           // for a tile that is short, or crosses the diagonal
	oneRow             // for the rows left over
	rescaledRow        // for extreme units: each pair is scaled by a power of two
	methods
)

func (m method) rows() int { return [methods]int{TileRows, blockRows, 1, 1}[m] }

// The banks of those programs. The first six are uniform.
const (
	rowCurves = iota
	rowSummaries
	rowMasks
	entityWeights
	curvesAhead
	summariesAhead
	columnCurves
	columnSummaries
	columnMasks
	tileTotals
)

// Six rows against two vectors keep twelve sums under way, and load little for each.
const (
	blockRows = 6
	unrolled  = 16 // times in a turn of the innermost loop
)

// blockLanes returns the columns in a block. With more than two registers hold, each pass
// over a block would use only a part of the cache's sets, and take a tenth longer.
func blockLanes() int {
	if backend, _ := lanes.Backend(); backend == "avx2" {
		return lanes.Vector
	}
	return 2 * lanes.Vector
}

func tileBlocks() int { return TileColumns / blockLanes() }

// distance writes one such program.
type distance struct {
	*Trajectory
	g        *graph.Graph
	b        *lanes.Builder
	rescaled bool
}

func (t *Trajectory) compile(m method) (*lanes.Program, error) {
	g := graph.New()
	d := distance{t, g, lanes.NewBuilder(g), m == rescaledRow}
	if m == wholeTile {
		d.b.Loop(lanes.At(TileRows/blockRows), nil, func(block lanes.Index, _ []graph.Node) []graph.Node {
			d.rows(block, blockRows)
			return nil
		})
	} else {
		d.rows(lanes.At(0), m.rows())
	}
	return d.b.Compile(lanes.Options{Lanes: blockLanes(), Uniform: []int{rowCurves, rowSummaries, rowMasks, entityWeights, curvesAhead, summariesAhead}})
}

// rows adds z to the totals of some rows, as [rounding] would.
func (d distance) rows(block lanes.Index, count int) {
	g, b, first := d.g, d.b, block.Times(count)
	gaps := b.Loop(lanes.At(d.entities), make([]graph.Node, count), func(e lanes.Index, gaps []graph.Node) []graph.Node {
		if count == blockRows {
			d.fetchNextTile(block, e)
		}
		squares, factor := d.entity(first, count, e)
		for r, square := range squares {
			gaps[r] = g.FMA(square, factor(r), gaps[r])
		}
		return gaps
	})
	share := 2 / float64(d.entities*d.times)
	if d.times == 1 {
		share = -1 / float64(d.entities)
	}
	for r, gap := range gaps {
		row := first.Add(r)
		ran := g.Apply(graph.OpBitAnd, b.Load(rowMasks, row), g.Var(columnMasks, 0))
		z := g.Apply(graph.OpBitAnd, g.FMA(gap, g.Const(share), graph.One), ran)
		addRounded(g, b, tileTotals, row.Times(tileBlocks()), z)
	}
}

// entity returns each row's squared gap in one entity, and a way to its factor. Nodes that are
// made later are computed later, so a factor holds no register while the squares are summed.
func (d distance) entity(first lanes.Index, count int, e lanes.Index) (squares []graph.Node, factor func(r int) graph.Node) {
	g, start := d.g, e.Times(d.times)
	own := func(r int) summary { return d.summary(rowSummaries, first.Add(r).Times(d.entities).Plus(e)) }
	other := d.summary(columnSummaries, e)
	if d.rescaled {
		only, offset, scale := d.rescale(own(0), other, d.b.Load(entityWeights, e))
		return d.squares([]graph.Node{offset}, first, start, scale), func(int) graph.Node { return only }
	}
	offsets := make([]graph.Node, count)
	for r := range offsets {
		offsets[r] = g.Add(own(r).offset, other.offset)
	}
	return d.squares(offsets, first, start, graph.One), func(r int) graph.Node { return g.Lesser(other.factor, own(r).factor) }
}

// fetchNextTile asks for an entity's share of the rows that are a tile further on.
// Each block of columns fetches its own part of them.
func (d distance) fetchNextTile(block, e lanes.Index) {
	for bank, length := range [...]int{curvesAhead: d.times, summariesAhead: d.summaryLength()} {
		share := (blockRows*length + tileBlocks() - 1) / tileBlocks()
		for at := 0; at < share && length <= unrolled; at += lanes.Vector {
			d.b.Prefetch(bank, block.Times(d.entities).Plus(e).Times(share).Add(at))
		}
	}
}

type summary struct{ factor, offset graph.Node }

func (d distance) summary(bank int, curve lanes.Index) summary {
	at := curve.Times(d.summaryLength())
	if d.times == 1 {
		return summary{factor: d.b.Load(bank, at)}
	}
	return summary{d.b.Load(bank, at), d.b.Load(bank, at.Add(1))}
}

// rescale brings two extreme curves, whose factors are their peaks, to the units of the larger.
func (d distance) rescale(a, b summary, weight graph.Node) (factor, offset, scale graph.Node) {
	g := d.g
	unit := func(peak graph.Node) graph.Node {
		return g.Apply(graph.OpBitAnd, g.Greater(peak, g.Const(leastUnit)), g.Const(math.Inf(1)))
	}
	peak := g.Greater(a.factor, b.factor)
	scale = g.Div(graph.One, unit(peak))
	for _, curve := range []summary{a, b} {
		ratio := g.Mul(unit(curve.factor), scale)
		offset = g.Sum(offset, g.Mul(curve.offset, g.Mul(ratio, ratio)))
	}
	peak = g.Select(peak, g.Mul(peak, scale), graph.One)
	return g.Div(weight, g.Mul(peak, peak)), offset, scale
}

// squares returns −|a − b|²/2 for each row's curve that begins at start, as a·b plus the sum of
// the two curves' offsets. That takes half the operations, and what cancels is small beside the
// peak by which it is divided. For curves of one point it returns (a − b)², which is shorter still.
func (d distance) squares(offsets []graph.Node, first, start lanes.Index, scale graph.Node) []graph.Node {
	g, b := d.g, d.b
	other := func(at lanes.Index) graph.Node { return g.Mul(b.Load(columnCurves, at), scale) }
	own := func(r int, at lanes.Index) graph.Node {
		return g.Mul(b.Load(rowCurves, first.Add(r).Times(d.entities*d.times).Plus(at)), scale)
	}
	if d.times == 1 {
		for r := range offsets {
			gap := g.Sub(other(start), own(r, start))
			offsets[r] = g.Mul(gap, gap)
		}
		return offsets
	}
	add := func(sums []graph.Node, from lanes.Index, times int) []graph.Node {
		for k := range times {
			at := from.Add(k)
			for r := range sums {
				sums[r] = g.FMA(own(r, at), other(at), sums[r])
			}
		}
		return sums
	}
	head := (d.times-1)%unrolled + 1
	return b.Loop(lanes.At((d.times-head)/unrolled), add(offsets, start, head), func(turn lanes.Index, sums []graph.Node) []graph.Node {
		return add(sums, start.Plus(turn.Times(unrolled)).Add(head), unrolled)
	})
}
