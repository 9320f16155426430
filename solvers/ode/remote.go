package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A state that is n rates away from any source rises from zero as the n-th power of time. At the
// far end of a long chain it stays below 1e-100, and to follow it there takes twenty times the
// steps. So a curve of such states is recorded as 0 until it amounts to anything beside the others.

const (
	remoteDepth = 24
	// traceShare of the largest curve is less than one molecule in a mole.
	traceShare = 1e-24
)

// findRemote lists the plain curves that show only remote states.
func (c *compiler) findRemote(rates, curves []graph.Node) (remote []int) {
	if len(rates) <= remoteDepth {
		return nil
	}
	depths := c.depthsOf(rates, curves)
	for i, curve := range curves {
		if depths[curve] > remoteDepth && c.of(curve) == onState && c.isPlain(curve) {
			remote = append(remote, i)
		}
	}
	return remote
}

// depthsOf counts, for each node that a source reaches, the fewest states on the way. A source
// is a state that starts with a value, or whose rate reads no other.
func (c *compiler) depthsOf(rates, curves []graph.Node) map[graph.Node]int {
	const several = graph.One // as no state is
	g := c.g
	users, onlyState := map[graph.Node][]graph.Node{}, map[graph.Node]graph.Node{}
	for _, y := range c.y {
		onlyState[y.Node] = y.Node
	}
	for _, n := range g.Reachable(slices.Concat(rates, curves)...) {
		for _, arg := range g.Args(n) {
			users[arg] = append(users[arg], n)
			state := onlyState[arg]
			if onlyState[n] == graph.Zero {
				onlyState[n] = state
			} else if state != graph.Zero && state != onlyState[n] {
				onlyState[n] = several
			}
		}
	}
	var front []graph.Node
	driven := map[graph.Node][]graph.Node{}
	for i, y := range c.y {
		driven[rates[i]] = append(driven[rates[i]], y.Node)
		if read := onlyState[rates[i]]; c.moving[i].Initial != graph.Zero || read == graph.Zero || read == y.Node {
			front = append(front, y.Node)
		}
	}
	depths := map[graph.Node]int{}
	for depth := 1; len(front) > 0; depth++ {
		var next []graph.Node
		for k := 0; k < len(front); k++ {
			if n := front[k]; depths[n] == 0 {
				depths[n] = depth
				front, next = append(front, users[n]...), append(next, driven[n]...)
			}
		}
		front = next
	}
	return depths
}

// dropTraces is called when the curves have just been read.
func (l *lane) dropTraces() {
	p, largest := l.plan, 0.0
	for _, s := range p.curves.values {
		if size := math.Abs(l.get(s)); size > largest && finite(size) {
			largest = size
		}
	}
	for _, i := range p.remote {
		if value, err := p.curves.values[i], p.curves.errors[i]; math.Abs(l.get(value))+l.get(err) < traceShare*largest {
			l.set(value, 0)
			l.set(err, 0)
		}
	}
}
