package async

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/boolnet/jump"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/random"
)

// cell is one copy of a model, which makes one run after another.
type cell struct {
	*Model
	walker *jump.Walker
	// given has a value for each input, and clamped lists the nodes that those hold.
	given   []float64
	clamped []int
	held    []int
	// chances has the probability that each gene starts on, and nodeOfGene its node. Switches have neither.
	chances    []float64
	nodeOfGene []int
	// usual is what each input is if it is not set. weights are those of each joint start, with their totals.
	usual    []float64
	weights  [][]float64
	totals   []float64
	follower *follower
}

func (m *Model) newCell() *cell {
	c := &cell{Model: m, walker: m.process.NewWalker(), given: make([]float64, len(m.inputs))}
	for i, n := range m.nodes {
		c.nodeOfGene = append(c.nodeOfGene, slices.Repeat([]int{i}, n.Max)...)
	}
	c.chances = make([]float64, len(c.nodeOfGene))
	if m.discrete {
		c.walker.Tick = m.tick
	}
	for i, input := range m.inputs {
		c.given[i] = input.Nominal
	}
	c.usual, c.totals = slices.Clone(c.given), make([]float64, len(m.joint))
	for _, joint := range m.joint {
		c.weights = append(c.weights, slices.Clone(joint.Weights))
	}
	return c
}

// give sets the varied inputs.
func (c *cell) give(varied []int, values []float64) error {
	for column, input := range varied {
		c.given[input] = values[column]
	}
	if err := c.follow(varied); err != nil {
		return err
	}
	for _, i := range c.fixed {
		c.given[i] = c.inputs[i].Nominal
	}
	c.clamped = c.clamped[:0]
	for i, n := range c.nodes {
		if start := c.given[i]; !(start >= 0 && start <= float64(n.Max)) {
			return models.Fail(n.Name, fmt.Sprintf("it is %g, but a start must be from 0 to %d", start, n.Max))
		}
		for k := range n.Max {
			c.chances[n.First+k] = c.given[i] - float64(k) // at most one is between 0 and 1
		}
		clamp := c.given[len(c.nodes)+i]
		if clamp == free {
			continue
		}
		if !(clamp >= 0 && clamp <= float64(n.Max)) {
			return models.Fail("clamp."+n.Name, fmt.Sprintf("it is %g, but a clamp must be from 0 to %d, or -1 for none", clamp, n.Max))
		}
		c.clamped = append(c.clamped, i)
	}
	for i := 2 * len(c.nodes); i < 2*len(c.nodes)+c.switches; i++ {
		if value := c.given[i]; value != 0 && value != 1 {
			return models.Fail(c.inputs[i].Name, fmt.Sprintf("it is %g, but it must be 0 or 1", value))
		}
	}
	return nil
}

// draw decides the start. Each gene takes one number, so that no gene's probability moves another's.
func (c *cell) draw(key random.Key, drawn []uint8) {
	draws := key.Quick()
	for gene, chance := range c.chances {
		drawn[gene] = uint8(math.Float64bits(draws.Uniform()-chance) >> 63) // the sign, as a branch would be mispredicted
	}
	for j, joint := range c.joint {
		weights := c.weights[j]
		state, left := 0, float64(draws.Uniform()*c.totals[j])
		for ; state < len(weights)-1 && left >= weights[state]; state++ {
			left -= weights[state]
		}
		for k, i := range joint.Nodes {
			if math.Abs(c.given[i]-c.usual[i]) < 1e-12 { // a start of the study's own takes the node out of the group
				drawn[i] = joint.States[state][k]
			}
		}
	}
}

// begin starts the clock in the walker's present state, but for the clamps, which shared decides.
func (c *cell) begin(shared, own random.Key) {
	state, others := c.walker.State(), c.given[2*len(c.nodes):]
	c.held = c.held[:0]
	for _, i := range c.clamped {
		n, input := c.nodes[i], len(c.nodes)+i
		level := models.Level(c.given[input], shared, input)
		for k := range n.Max {
			state[n.First+k], c.held = uint8(min(max(level-float64(k), 0), 1)), append(c.held, n.First+k)
		}
	}
	for k, value := range others[:c.switches] {
		state[len(state)-c.switches+k] = uint8(value)
	}
	c.walker.Start(others[c.switches:], c.held, own)
}

// start begins a run from a drawn state.
func (c *cell) start(shared, own random.Key) {
	c.draw(shared, c.walker.State())
	c.begin(shared, own)
}

// advance is [jump.Walker.Advance] with a failure that has its time.
func (c *cell) advance(until float64) ([]jump.Flip, error) {
	if c.discrete {
		until *= 1 + 1e-12 // so that the third tick of 0.1 is over at 0.3
	}
	flips, err := c.walker.Advance(until)
	if err == nil {
		return flips, nil
	}
	if cause, ok := errors.AsType[*jump.Error](err); ok {
		err = models.Failure{Entity: cause.Gene, Cause: cause.Cause, Time: c.walker.Time()}
	}
	return nil, err
}

// readLevels writes each node's present level.
func (c *cell) readLevels(levels []float64) {
	clear(levels[:len(c.nodes)])
	state := c.walker.State()
	for gene, i := range c.nodeOfGene {
		levels[i] += float64(state[gene])
	}
}
