package kernel

import (
	"fmt"
	"math"
	"sync"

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
		return &workspace{curves: lanes.NewBank(entities * times * TileColumns), factors: lanes.NewBank(entities * TileColumns)}
	}
	return t, nil
}

// curves is a prepared trial.
type curves struct {
	*Trajectory
	trial Trial
	// factors holds weight/peak² for each sample and entity, so that a pair takes the
	// smaller of two and never divides. If extreme, it holds the peaks themselves.
	factors []float64
	extreme bool // some peak's square is near the end of the range of numbers
}

// Prepare implements [Similarity].
func (t *Trajectory) Prepare(trial Trial) (Comparison, error) {
	if trial.Width != t.entities*t.times {
		return nil, fmt.Errorf("kernel: responses have %d values, not %d entities × %d times", trial.Width, t.entities, t.times)
	}
	c := &curves{Trajectory: t, trial: trial, factors: make([]float64, trial.Samples()*t.entities)}
	for sample := range trial.Samples() {
		for e := 0; e < t.entities && trial.Usable(sample); e++ {
			peak := largest(trial.Response(sample)[e*t.times:][:t.times], t.floors[e])
			if !(peak <= math.MaxFloat64) {
				return nil, fmt.Errorf("entity %d of sample %d is not finite", e+1, sample+1)
			}
			c.extreme = c.extreme || peak > 0x1p400 || peak < 0x1p-400 && peak != 0
			c.factors[sample*t.entities+e] = peak
		}
	}
	for first := 0; first < len(c.factors) && !c.extreme; first += t.entities {
		for e, peak := range c.factors[first:][:t.entities] {
			c.factors[first+e] = math.MaxFloat64
			if peak != 0 {
				c.factors[first+e] = t.weights[e] / (peak * peak)
			}
		}
	}
	return c, nil
}

// largest compares sizes as integers, which is quicker, and puts NaN above all.
func largest(values []float64, floor float64) float64 {
	top := math.Float64bits(floor) << 1
	for _, value := range values {
		top = max(top, math.Float64bits(value)<<1)
	}
	return math.Float64frombits(top >> 1)
}

// workspace holds a tile's columns, a block of lanes after another.
type workspace struct {
	curves, factors []float64
	machines        [methods]*lanes.Machine
}

func (c *curves) Compare(tile *Tile) error {
	w := c.spare.Get().(*workspace)
	defer c.spare.Put(w)
	width := c.trial.Width
	for first := 0; first < tile.Columns; first += blockLanes {
		column, count := tile.Column+first, min(blockLanes, tile.Columns-first)
		transpose(w.curves[first*width:], c.trial.Responses[column*width:], count, width)
		transpose(w.factors[first*c.entities:], c.factors[column*c.entities:], count, c.entities)
	}
	for tile.Next() {
		m, rows := wholeTile, TileRows
		if c.extreme {
			m, rows = rescaledRow, 1
		} else if tile.Rows < TileRows {
			m, rows = oneRow, 1
		}
		if w.machines[m] == nil {
			program, err := c.programs[m]()
			if err != nil {
				return err
			}
			w.machines[m] = program.NewMachine()
		}
		for first := 0; first < min(tile.Columns, tile.Row+tile.Rows-tile.Column); first += blockLanes {
			for r := 0; r < tile.Rows; r += rows {
				w.machines[m].Run(c.trial.Responses[(tile.Row+r)*width:], c.factors[(tile.Row+r)*c.entities:], c.weights,
					w.curves[first*width:], w.factors[first*c.entities:], tile.Z[r*TileColumns+first:])
			}
		}
	}
	return nil
}

// transpose gives each of count rows a lane.
func transpose(bank, rows []float64, count, width int) {
	lane := 0
	for ; lane+4 <= count; lane += 4 {
		a, b := rows[lane*width:][:width], rows[(lane+1)*width:][:width]
		c, d := rows[(lane+2)*width:][:width], rows[(lane+3)*width:][:width]
		for i := range a {
			to := (*[4]float64)(bank[i*blockLanes+lane:])
			to[0], to[1], to[2], to[3] = a[i], b[i], c[i], d[i]
		}
	}
	for ; lane < count; lane++ {
		for i, value := range rows[lane*width:][:width] {
			bank[i*blockLanes+lane] = value
		}
	}
}
