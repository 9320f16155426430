package kernel

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// RangeError reports a z that is not finite, or too large to sum.
type RangeError struct {
	Pair
	Z, Limit float64
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("the similarity of samples %d and %d is %g, but must lie within ±%.0f; scale it to about 1",
		e.J+1, e.I+1, e.Z, e.Limit)
}

// Adding shifter to a z under plainLimit rounds it to fixed point, in the low bits.
const (
	shifter    = 3 << 51 / Unit
	plainLimit = 1 << 50 / Unit
)

// The banks of the rounding program.
const (
	bankZ = iota
	bankTotals
	bankLimit
	bankPassed
)

// rounding adds the shifted bits of a tile to its totals. It counts a z beyond the
// limit as 0, and says whether there was none.
var rounding = sync.OnceValues(func() (*lanes.Program, error) {
	const width = 4 * lanes.Vector
	g := graph.New()
	b := lanes.NewBuilder(g)
	passed := b.Loop(lanes.At(TileRows*TileColumns/width), []graph.Node{graph.One}, func(i lanes.Index, passed []graph.Node) []graph.Node {
		z := b.Load(bankZ, i)
		plain := g.Le(g.Abs(z), g.Var(bankLimit, 0))
		addRounded(g, b, bankTotals, i, g.Select(plain, z, graph.Zero))
		return []graph.Node{g.Select(plain, passed[0], graph.Zero)}
	})
	b.Store(bankPassed, lanes.At(0), passed[0])
	return b.Compile(lanes.Options{Lanes: width, Uniform: []int{bankLimit}})
})

func addRounded(g *graph.Graph, b *lanes.Builder, bank int, i lanes.Index, z graph.Node) {
	b.Store(bank, i, g.Apply(graph.OpBitAdd, b.Load(bank, i), g.Add(z, g.Const(shifter))))
}

// adder sums strips for one goroutine.
type adder struct {
	sums    *Sums
	machine *lanes.Machine
	limit   float64
	plain   []float64 // the limit of the rounding program
	z       []float64
	totals  []float64 // integers, for the rows of one strip
	passed  []float64
}

func newAdder(s *Sums) (*adder, error) {
	program, err := rounding()
	if err != nil {
		return nil, err
	}
	limit := float64(math.MaxInt64 / Unit / s.Trials)
	totals := lanes.NewBank(min(stripRows, s.End-s.First+TileRows) * TileColumns)
	return &adder{
		sums: s, machine: program.NewMachine(), limit: limit, plain: []float64{min(limit, plainLimit)},
		z: lanes.NewBank(TileRows * TileColumns), totals: totals,
		passed: lanes.NewBank(program.Lanes()),
	}, nil
}

func (a *adder) add(ctx context.Context, strip Tile, group []*Prepared) error {
	clear(a.totals[:(strip.end-strip.Row)*TileColumns])
	for _, p := range group {
		if err := a.addTrial(ctx, strip, p); err != nil {
			return err
		}
	}
	shifts := uint64(len(group)) * math.Float64bits(shifter) // wraps round, as the totals do
	for row := strip.Row; row < strip.end; row++ {
		sums := a.sums.Row(row)[strip.Column:]
		totals := a.totals[(row-strip.Row)*TileColumns:][:min(len(sums), strip.Columns)]
		for c, total := range totals {
			sums[c] += int64(math.Float64bits(total) - shifts)
		}
	}
	return nil
}

func (a *adder) addTrial(ctx context.Context, strip Tile, p *Prepared) error {
	if c, ok := p.comparison.(*curves); ok {
		a.sums.advance(strip.pairs(strip.Row, strip.end))
		return cmp.Or(c.addTo(a.totals, &strip), context.Cause(ctx))
	}
	var failure error
	tile := strip
	tile.Z, tile.ctx = a.z, ctx
	tile.filled = func(t *Tile) bool {
		a.sums.advance(t.pairs(t.Row, t.Row+t.Rows))
		failure = cmp.Or(a.round(t, p, a.totals[(t.Row-strip.Row)*TileColumns:]), t.Stopped())
		return failure == nil
	}
	if err := p.comparison.Compare(&tile); err != nil {
		return err
	}
	return failure
}

func (a *adder) round(t *Tile, p *Prepared, totals []float64) error {
	if p.failures {
		blankFailures(t, p.trial.Failed)
	}
	a.machine.Run(t.Z, totals, a.plain, a.passed)
	if !slices.Contains(a.passed, 0) {
		return nil
	}
	for r := range t.Rows {
		for c := range min(t.Columns, t.Row+r-t.Column+1) {
			z := t.Z[r*TileColumns+c]
			if !(math.Abs(z) <= a.limit) {
				return &RangeError{Pair{t.Row + r, t.Column + c}, z, a.limit}
			}
			if math.Abs(z) > a.plain[0] {
				a.sums.Row(t.Row + r)[t.Column+c] += int64(math.RoundToEven(z * Unit))
			}
		}
	}
	clear(t.Z) // so that a stray value in an unused place is not met again
	return nil
}

func blankFailures(t *Tile, failed []bool) {
	for r, rowFailed := range failed[t.Row:][:t.Rows] {
		if rowFailed {
			clear(t.Z[r*TileColumns:][:TileColumns])
		}
	}
	for c, columnFailed := range failed[t.Column:][:t.Columns] {
		for r := 0; columnFailed && r < t.Rows; r++ {
			t.Z[r*TileColumns+c] = 0
		}
	}
}
