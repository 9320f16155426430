package lower

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// affine is a whole number that is the same for all arguments: a constant plus
// multiples of the counters of the rolled loops, each of which counts from 0.
type affine struct {
	offset  int
	strides [lanes.MaxDepth]int // by loop, outermost first
}

// maxCoefficient keeps every affine value exact as a float64.
const maxCoefficient = 1 << 25

func at(n int) affine { return affine{offset: n} }

func (a affine) plus(b affine, times int) affine {
	a.offset += times * b.offset
	for depth, stride := range b.strides {
		a.strides[depth] += times * stride
	}
	return a
}

func (a affine) add(n int) affine      { return a.plus(at(n), 1) }
func (a affine) minus(b affine) affine { return a.plus(b, -1) }
func (a affine) times(n int) affine    { return affine{}.plus(a, n) }
func (a affine) isConstant() bool      { return a == at(a.offset) }

// outermost is the depth of the first counter that a depends on, or -1.
func (a affine) outermost() int {
	return slices.IndexFunc(a.strides[:], func(stride int) bool { return stride != 0 })
}

// counters has a bit for each loop that a depends on.
func (a affine) counters() (bits uint8) {
	for depth, stride := range a.strides {
		if stride != 0 {
			bits |= 1 << depth
		}
	}
	return bits
}

// lineOf returns a number as an affine, if it is one.
func (m *machine) lineOf(n number) (affine, bool) {
	if n.line != nil {
		return *n.line, true
	}
	x, known := m.g.Value(n.node)
	return at(int(x)), known && x == math.Trunc(x) && math.Abs(x) <= maxCoefficient
}

// withLine gives a node the line that it is known to equal.
func (m *machine) withLine(node graph.Node, line affine) number {
	tooLarge := func(n int) bool { return n > maxCoefficient || n < -maxCoefficient }
	switch {
	case tooLarge(line.offset) || slices.ContainsFunc(line.strides[:], tooLarge) || m.g.Op(node) == graph.OpConst:
		return number{node: node}
	case line.isConstant() && line.offset != 0: // the node of a zero knows its sign
		return m.whole(line.offset)
	}
	return number{node: node, line: &line}
}

// numberAt is the number that equals a line. It is never -0.
func (m *machine) numberAt(line affine) number {
	sum := m.g.Const(float64(line.offset))
	for depth, l := range m.loops {
		if stride := line.strides[depth]; stride != 0 {
			sum = m.g.Add(sum, m.g.Scale(float64(stride), l.counter))
		}
	}
	return m.withLine(sum, line)
}

// lastTurn puts for the counter of one loop whichever end makes a least.
func lastTurn(a affine, depth int, count affine) affine {
	stride := a.strides[depth]
	a.strides[depth] = 0
	if stride < 0 {
		return a.plus(count.add(-1), stride)
	}
	return a
}

// greatest bounds a from above, inside the given loops.
func greatest(a affine, loops []*loop) int {
	a = a.times(-1)
	for depth, l := range slices.Backward(loops) {
		a = lastTurn(a, depth, l.count)
	}
	return -a.offset
}

// ensure reports whether a ≥ 0 in every turn. If that holds at first and then ceases
// to, it makes it so by ending the loop early; the turns that remain are rolled
// afresh. This finds the length of a loop from its test, and also cuts it where an
// index leaves its array or a condition on the counter changes.
func (m *machine) ensure(a affine) bool {
	for depth, l := range slices.Backward(m.loops) {
		if stride := a.strides[depth]; stride < 0 && a.outermost() == depth && l.count.isConstant() {
			if a.offset >= 0 {
				l.count = at(min(l.count.offset, a.offset/-stride+1))
			}
			return a.offset >= 0
		}
		a = lastTurn(a, depth, l.count)
	}
	return a.offset >= 0
}

// decide works out a ≥ 0 while lowering, if it can.
func (m *machine) decide(a affine) (holds, decided bool) {
	opposite := a.times(-1).add(-1)
	if m.boundsLoop(a) {
		return true, true
	} else if m.boundsLoop(opposite) {
		return false, true
	}
	if m.ensure(a) {
		return true, true
	}
	return false, m.ensure(opposite)
}

// boundsLoop takes a ≥ 0 as the end of a loop, such as j < i, whose length depends on an outer one.
func (m *machine) boundsLoop(a affine) bool {
	depth := len(m.loops) - 1
	if depth < 0 || a.strides[depth] != -1 || a.outermost() == depth {
		return false
	}
	l, count := m.loops[depth], a.add(1)
	count.strides[depth] = 0
	if !l.testing || l.count != endless || !m.ensure(count) {
		return false
	}
	l.count = count
	return true
}

// atLeast works out a ≥ b, or a > b if strictly, for numbers that follow from the counters.
func (m *machine) atLeast(a, b number, strictly bool) (holds, decided bool) {
	if a.line == nil && b.line == nil {
		return false, false
	} else if a.line == nil {
		if x, known := m.g.Value(a.node); !known || math.IsNaN(x) {
			return false, false
		}
		holds, decided = m.atLeast(b, a, !strictly)
		return !holds, decided
	}
	bound, known := m.g.Value(b.node)
	switch {
	case b.line != nil && strictly:
		return m.decide(a.line.minus(*b.line).add(-1))
	case b.line != nil:
		return m.decide(a.line.minus(*b.line))
	case math.IsInf(bound, 0):
		return bound < 0, true
	case !known || !(math.Abs(bound) < 1<<40):
		return false, false
	case strictly:
		return m.decide(a.line.add(-int(math.Floor(bound)) - 1))
	}
	return m.decide(a.line.add(-int(math.Ceil(bound))))
}
