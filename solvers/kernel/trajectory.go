package kernel

import (
	"fmt"
	"math"
	"sync"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/lanes"
)

// floorShare is the floor on a peak, as a share of its entity's scale. It keeps
// rounding noise in a flat curve from counting as a difference.
const floorShare = 1e-8

// Trajectory is the similarity of curves in equations 1 and 2 of the paper's supplement:
//
//	z = 1 − 1/(E·T) · Σₑ wₑ · Σₖ ((a[e][k] − b[e][k]) / Mₑ)²
//
// Mₑ is the largest absolute value in either curve of entity e, and at least 1e-8 of
// the entity's scale. A response holds entity e at time k in place e·T + k.
type Trajectory struct {
	entities, times int
	floors, weights []float64
	programs        [methods]func() (*lanes.Program, error)
	spare           sync.Pool // of *workspace
	slab            slab
}

// NewTrajectory returns the similarity for curves of a given shape. Scales holds
// each entity's usual size, which may be 0. Weights lie from 0 to 1. If nil, scales
// are 0 and weights 1.
func NewTrajectory(entities, times int, scales, weights []float64) (*Trajectory, error) {
	switch {
	case entities < 1 || times < 1:
		return nil, fmt.Errorf("trajectories need an entity and a time, not %d and %d", entities, times)
	case scales != nil && len(scales) != entities:
		return nil, fmt.Errorf("there are %d scales for %d entities", len(scales), entities)
	case weights != nil && len(weights) != entities:
		return nil, fmt.Errorf("there are %d weights for %d entities", len(weights), entities)
	}
	t := &Trajectory{entities: entities, times: times, floors: make([]float64, entities), weights: make([]float64, entities)}
	for e := range entities {
		t.weights[e] = 1
		if weights != nil {
			t.weights[e] = weights[e]
		}
		if scales != nil {
			t.floors[e] = floorShare * math.Abs(scales[e])
		}
		if !(t.weights[e] >= 0 && t.weights[e] <= 1) {
			return nil, fmt.Errorf("weight %d is %g, but must lie from 0 to 1", e+1, t.weights[e])
		}
		if !(t.floors[e] <= math.MaxFloat64) {
			return nil, fmt.Errorf("the scale of entity %d is %g", e+1, scales[e])
		}
	}
	for m := range methods {
		t.programs[m] = sync.OnceValues(func() (*lanes.Program, error) { return t.compile(m) })
	}
	t.spare.New = func() any {
		return &workspace{curves: lanes.NewBank(entities * times * TileColumns), summaries: lanes.NewBank(entities * t.summaryLength() * TileColumns), masks: lanes.NewBank(TileColumns)}
	}
	return t, nil
}

// curves is a prepared trial.
type curves struct {
	*Trajectory
	trial Trial
	// summaries holds a factor for each curve, and an offset unless it has only one point. The
	// factor is weight/peak², so that a pair takes the smaller of two and never divides. The
	// offset is minus half the sum of squares.
	summaries []float64
	// extreme is set if some square might leave the range of numbers. Then a factor is
	// the peak itself, and an offset is in units of the power of two below that peak.
	extreme bool
	// masks has all bits set for a sample that ran, and none for one that failed.
	masks []float64
}

const leastUnit = 0x1p-1000

func (t *Trajectory) summaryLength() int { return min(t.times, 2) }

// Prepare implements [Similarity].
func (t *Trajectory) Prepare(trial Trial) (Comparison, error) {
	if trial.Width != t.entities*t.times {
		return nil, fmt.Errorf("kernel: responses have %d values, not %d entities × %d times", trial.Width, t.entities, t.times)
	}
	c := &curves{Trajectory: t, trial: trial, summaries: t.slab.take(trial.Samples() * t.entities * t.summaryLength()), masks: make([]float64, trial.Samples())}
	for sample := range c.masks {
		if trial.Usable(sample) {
			c.masks[sample] = math.Float64frombits(math.MaxUint64)
		}
	}
	if c.extreme = !c.summarise(); c.extreme {
		return c, c.summariseExtremes()
	}
	return c, nil
}

// summarise reports whether all curves are of ordinary size. It has no branch on the values, as
// flat curves come in no order. Positive numbers compare as their bits do, with NaN above all.
func (c *curves) summarise() bool {
	bits, length, times := math.Float64bits, c.summaryLength(), c.times
	least, greatest := bits(1), bits(1)
	for sample := range c.trial.Samples() {
		if !c.trial.Usable(sample) {
			continue
		}
		response, summaries := c.trial.Response(sample), c.summaries[sample*c.entities*length:]
		for e, weight := range c.weights {
			peak, offset := measure(response[e*times:][:times], c.floors[e])
			least, greatest = min(least, bits(peak)-1), max(greatest, bits(peak)) // 0 wraps round, and is ordinary
			summaries[e*length+length-1] = offset
			summaries[e*length] = math.Float64frombits(min(bits(weight/(peak*peak)), bits(math.MaxFloat64)))
		}
	}
	return least >= bits(0x1p-400) && greatest <= bits(0x1p400)
}

func (c *curves) summariseExtremes() error {
	scaled := make([]float64, c.times)
	for at := range c.trial.Samples() * c.entities {
		curve, sample, e := c.trial.Responses[at*c.times:][:c.times], at/c.entities, at%c.entities
		if !c.trial.Usable(sample) {
			continue
		}
		peak, _ := measure(curve, c.floors[e])
		if !(peak <= math.MaxFloat64) {
			return fmt.Errorf("entity %d of sample %d is not finite", e+1, sample+1)
		}
		_, exponent := math.Frexp(max(peak, leastUnit))
		for k, value := range curve {
			scaled[k] = math.Ldexp(value, 1-exponent)
		}
		_, offset := measure(scaled, 0)
		copy(c.summaries[at*c.summaryLength():][:c.summaryLength()], []float64{peak, offset})
	}
	return nil
}

// measure compares sizes as integers, which is quicker, and puts NaN above all.
func measure(curve []float64, floor float64) (peak, offset float64) {
	top := math.Float64bits(floor) << 1
	for _, value := range curve {
		top, offset = max(top, math.Float64bits(value)<<1), offset-float64(value*value)
	}
	return math.Float64frombits(top >> 1), offset / 2
}

// workspace holds a tile's columns, a block of lanes after another.
type workspace struct {
	curves, summaries, masks []float64
	machines                 [methods]*lanes.Machine
}

// Among implements [Comparison].
func (c *curves) Among(samples []int) Comparison {
	return &curves{
		Trajectory: c.Trajectory, trial: Trial{Width: c.trial.Width, Responses: arrays.PickRows(c.trial.Responses, c.trial.Width, samples)},
		summaries: arrays.PickRows(c.summaries, c.entities*c.summaryLength(), samples), extreme: c.extreme, masks: arrays.PickRows(c.masks, 1, samples),
	}
}

// Compare implements [Comparison]. Each z is already rounded.
func (c *curves) Compare(tile *Tile) error {
	for tile.Next() {
		totals := tile.Z[:tile.Rows*TileColumns]
		clear(totals)
		if err := c.addTo(totals, &Tile{Column: tile.Column, Columns: tile.Columns, Row: tile.Row, end: tile.Row + tile.Rows}); err != nil {
			return err
		}
		for i, total := range totals {
			totals[i] = total - shifter
		}
	}
	return nil
}

// addTo rounds each z straight into the totals of a tile's rows, which spares a pass over them.
func (c *curves) addTo(totals []float64, tile *Tile) error {
	w := c.spare.Get().(*workspace)
	defer c.spare.Put(w)
	width, brief, block := c.trial.Width, c.entities*c.summaryLength(), blockLanes()
	for first := 0; first < tile.Columns; first += block {
		column, count := tile.Column+first, min(block, tile.Columns-first)
		lanes.Transpose(w.curves[first*width:], c.trial.Responses[column*width:], count, width, block)
		lanes.Transpose(w.summaries[first*brief:], c.summaries[column*brief:], count, brief, block)
	}
	copy(w.masks, c.masks[tile.Column:])
	for ; tile.Next(); totals = totals[tile.Rows*TileColumns:] {
		for first := 0; first < tile.Columns; first += block {
			ahead := tile.Row + TileRows + first*TileRows/TileColumns
			for r := max(0, tile.Column+first-tile.Row) / blockRows * blockRows; r < tile.Rows; {
				m := c.methodFor(tile.Rows - r)
				if w.machines[m] == nil {
					program, err := c.programs[m]()
					if err != nil {
						return err
					}
					w.machines[m] = program.NewMachine()
				}
				w.machines[m].Run(c.trial.Responses[(tile.Row+r)*width:], c.summaries[(tile.Row+r)*brief:], c.masks[tile.Row+r:], c.weights,
					from(c.trial.Responses, ahead*width), from(c.summaries, ahead*brief),
					w.curves[first*width:], w.summaries[first*brief:], w.masks[first:], totals[r*TileColumns+first:])
				r += m.rows()
			}
		}
	}
	return nil
}

// from is never empty, so that the last tile can ask for rows that are not there.
func from(values []float64, at int) []float64 { return values[min(at, len(values)-1):] }

func (c *curves) methodFor(rows int) method {
	if c.extreme {
		return rescaledRow
	}
	m := wholeTile
	for m.rows() > rows {
		m++
	}
	return m
}
