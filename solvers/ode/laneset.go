package ode

import (
	"math"
	"math/bits"

	"github.com/simkern/simkern/solvers/lanes"
)

// mostLanes is the greatest width of a plan.
const mostLanes = 2 * lanes.Vector

// row is one slot of every lane.
type row [mostLanes]float64

func (e *engine) row(s slot) *row { return (*row)(e.frame[s.index*e.plan.width:]) }

// laneSet has a bit for each lane.
type laneSet uint64

func (s laneSet) first() int    { return bits.TrailingZeros64(uint64(s)) % mostLanes }
func (s laneSet) rest() laneSet { return s & (s - 1) }

// marked returns the busy lanes in which a condition holds. It does not branch on them, as no
// processor can foresee them.
func (e *engine) marked(condition slot) laneSet {
	values := e.row(condition)
	marks := marksOf((*[lanes.Vector]float64)(values[:]))
	if e.plan.width > lanes.Vector {
		marks |= marksOf((*[lanes.Vector]float64)(values[lanes.Vector:])) << lanes.Vector
	}
	return marks & e.busy
}

func marksOf(values *[lanes.Vector]float64) laneSet {
	const bitOfOne = 61 // and the top one that is set
	mark := func(i int) laneSet { return laneSet(math.Float64bits(values[i]) >> bitOfOne << i) }
	return mark(0) | mark(1) | mark(2) | mark(3) | mark(4) | mark(5) | mark(6) | mark(7)
}
