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
	oneRow             // for the rows left over
	rescaledRow        // for extreme units: each pair is scaled by a power of two
	methods
)

// The banks of those programs. The first three are uniform.
const (
	rowCurves = iota
	rowFactors
	entityWeights
	columnCurves
	columnFactors
	similarities
)

// Four rows against two vectors keep eight sums under way, and load little for each.
const (
	blockRows  = 4
	blockLanes = 2 * lanes.Vector
	unrolled   = 16 // times in a turn of the innermost loop
)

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
			d.rows(block.Times(blockRows), blockRows)
			return nil
		})
	} else {
		d.rows(lanes.At(0), 1)
	}
	return d.b.Compile(lanes.Options{Lanes: blockLanes, Uniform: []int{rowCurves, rowFactors, entityWeights}})
}

func (d distance) rows(first lanes.Index, count int) {
	g, b := d.g, d.b
	totals := b.Loop(lanes.At(d.entities), make([]graph.Node, count), func(e lanes.Index, totals []graph.Node) []graph.Node {
		factors, scale := make([]graph.Node, count), graph.One
		for r := range factors {
			own, other := b.Load(rowFactors, first.Add(r).Times(d.entities).Plus(e)), b.Load(columnFactors, e)
			if factors[r] = g.Lesser(other, own); d.rescaled {
				factors[r], scale = d.rescale(g.Greater(other, own), b.Load(entityWeights, e))
			}
		}
		for r, sum := range d.squares(first, count, e.Times(d.times), scale) {
			totals[r] = g.FMA(sum, factors[r], totals[r])
		}
		return totals
	})
	for r, total := range totals {
		z := g.FMA(total, g.Const(-1/float64(d.entities*d.times)), graph.One)
		b.Store(similarities, first.Add(r).Times(TileColumns/blockLanes), z)
	}
}

// rescale returns the power of two that brings a peak near 1, and the factor that goes with it.
func (d distance) rescale(peak, weight graph.Node) (factor, scale graph.Node) {
	g := d.g
	exponent := g.Apply(graph.OpBitAnd, g.Greater(peak, g.Const(0x1p-1000)), g.Const(math.Inf(1)))
	scale = g.Div(graph.One, exponent)
	peak = g.Select(peak, g.Mul(peak, scale), graph.One)
	return g.Div(weight, g.Mul(peak, peak)), scale
}

// squares sums, for each row, the squared gaps of the curve that begins at start.
func (d distance) squares(first lanes.Index, count int, start lanes.Index, scale graph.Node) []graph.Node {
	g, b := d.g, d.b
	add := func(sums []graph.Node, from lanes.Index, times int) []graph.Node {
		for k := range times {
			other := g.Mul(b.Load(columnCurves, from.Add(k)), scale)
			for r := range sums {
				own := b.Load(rowCurves, first.Add(r).Times(d.entities*d.times).Plus(from).Add(k))
				if gap := g.Sub(other, g.Mul(own, scale)); sums[r] == graph.Zero {
					sums[r] = g.Mul(gap, gap)
				} else {
					sums[r] = g.FMA(gap, gap, sums[r])
				}
			}
		}
		return sums
	}
	head := (d.times-1)%unrolled + 1
	sums := add(make([]graph.Node, count), start, head)
	return b.Loop(lanes.At((d.times-head)/unrolled), sums, func(turn lanes.Index, sums []graph.Node) []graph.Node {
		return add(sums, start.Plus(turn.Times(unrolled)).Add(head), unrolled)
	})
}
