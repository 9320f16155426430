package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// A smooth pulse can lie wholly between a step's stages, which then see no error. But a
// pulse is a steep function of something mild, such as exp of a parabola, and the mild
// part shows it from any distance: it turns within the step, or sweeps past the middle of
// an edge. Such a step is rejected until one of its ends is on the pulse, and
// steps stay short until they have left it.
//
// The turn is found from the slopes at both ends. The tangent there bounds a concave
// term, and unlike an interval bound it stays sharp when a variable occurs twice.

// A steepTerm is a term on which a rate or a condition may depend steeply.
type steepTerm struct {
	kind  steepKind
	node  graph.Node
	scale graph.Node // as the kind says
	inUse graph.Node // the condition that it is in no branch that is switched off
}

type steepKind uint8

const (
	exponent  steepKind = iota // felt when it changes by about 1
	logarithm                  // of a power, which is an exponent whose turns the base shows
	crest                      // felt at a maximum of its size, to the power scale
	trough                     // felt at a minimum of its size
	edge                       // felt where its size passes scale
	angle
)

// mildPower is the most e-folds of a state's power, in a step, that the step's error is sure to show.
const mildPower = 16

// findSteepTerms looks through the roots.
func (c *compiler) findSteepTerms(roots []graph.Node) (terms []steepTerm) {
	g := c.g
	nodes := g.Reachable(roots...)
	inUse := c.whenInUse(roots, nodes)
	seen := map[steepTerm]bool{}
	for _, n := range nodes {
		add := func(kind steepKind, part, scale graph.Node) {
			term := steepTerm{kind: kind, node: part, scale: scale, inUse: inUse[n]}
			if c.of(part) != 0 && !seen[term] {
				seen[term] = true
				terms = append(terms, term)
			}
		}
		args := slices.Clone(g.Args(n))
		switch g.Op(n) {
		case graph.OpExp, graph.OpExpm1, graph.OpTanh, graph.OpAtan, graph.OpCosh, graph.OpSinh:
			add(exponent, args[0], graph.One)
		case graph.OpSin, graph.OpCos, graph.OpTan:
			add(angle, args[0], graph.One)
		case graph.OpPow:
			if c.of(args[1]) != 0 {
				add(exponent, g.Mul(args[1], g.Log(args[0])), graph.One)
			} else if c.mayTurn(args[0]) {
				add(logarithm, g.Mul(args[1], g.Log(g.Abs(args[0]))), graph.One)
				add(crest, args[0], args[1])
				add(trough, args[0], g.Neg(args[1]))
			} else if power, known := g.Value(args[1]); !known || math.Abs(power) > mildPower {
				add(crest, args[0], g.Scale(1.0/mildPower, g.Abs(args[1])))
				add(trough, args[0], g.Scale(1.0/mildPower, g.Abs(args[1])))
			}
		case graph.OpMul:
			if c.isClocked(args[0]) && c.isClocked(args[1]) && c.isCurved(n) {
				add(crest, n, graph.One)
			}
		case graph.OpDiv:
			if c.isClocked(args[0]) && c.isClocked(args[1]) {
				add(crest, n, graph.One)
			}
			if c.mayTurn(args[1]) {
				add(trough, args[1], graph.One)
			}
			if g.Op(args[1]) == graph.OpAdd {
				part, offset := g.Args(args[1])[0], g.Args(args[1])[1]
				if c.of(part) == 0 {
					part, offset = offset, part
				}
				if c.isClocked(args[1]) || c.hasPower(part) && c.of(offset) == 0 {
					add(edge, part, offset)
				}
			}
		case graph.OpMin, graph.OpMax, graph.OpLesser, graph.OpGreater:
			if gap := g.Sub(args[0], args[1]); c.mayTurn(gap) {
				add(trough, gap, graph.One)
			}
		}
	}
	return terms
}

// whenInUse returns, by node, the condition that some root reads it. A branch that is not
// chosen is not read, and neither is a term whose factor is zero.
func (c *compiler) whenInUse(roots, nodes []graph.Node) []graph.Node {
	g := c.g
	inUse := make([]graph.Node, g.Len())
	for _, root := range roots {
		inUse[root] = graph.One
	}
	for _, n := range slices.Backward(nodes) {
		args := slices.Clone(g.Args(n))
		for k, arg := range args {
			if inUse[arg] == graph.One || c.isLinear(arg) {
				continue
			}
			read := inUse[n]
			switch op := g.Op(n); {
			case op == graph.OpSelect && k == 1:
				read = g.And(read, args[0])
			case op == graph.OpSelect && k == 2:
				read = g.And(read, g.Not(args[0]))
			case op == graph.OpMul && (c.of(args[1-k]) == 0 || g.Op(args[1-k]).Logical() || c.isHeldSwitch[args[1-k]]):
				read = g.And(read, args[1-k])
			}
			inUse[arg] = g.Or(inUse[arg], read)
		}
	}
	return inUse
}

// partsOf gives the terms their slopes in time, with the states' own in the slots stateSlopes.
func (c *compiler) partsOf(terms []steepTerm) (parts []graph.Node) {
	g := c.g
	nodes := make([]graph.Node, len(terms))
	for k, term := range terms {
		nodes[k] = term.node
	}
	c.stateSlopes = c.slots(len(c.y))
	rates := append(valuesOf(c.stateSlopes), graph.One)
	for k, row := range g.Jacobian(nodes, append(valuesOf(c.y), c.t.Node)) {
		slope := graph.Zero
		for _, partial := range row {
			slope = g.Sum(slope, g.Mul(partial.Node, rates[partial.Column]))
		}
		parts = append(parts, terms[k].node, terms[k].scale, terms[k].inUse, slope)
	}
	return parts
}

// termEnd is a steep term at one end of a step. Its rise is its slope times the step.
type termEnd struct{ value, scale, inUse, rise graph.Node }

func (c *compiler) termsAt(x float64, step interval, y, rises []graph.Node) []termEnd {
	g := c.g
	slopes := map[graph.Node]graph.Node{}
	for i, slope := range c.stateSlopes {
		slopes[slope.Node] = g.Mul(rises[i], g.Div(graph.One, step.length))
	}
	var ends []termEnd
	for end := range slices.Chunk(g.Substitute(c.at(step.timeAt(g, x), y, c.steepParts), slopes), 4) {
		ends = append(ends, termEnd{end[0], end[1], end[2], g.Mul(end[3], step.length)})
	}
	return ends
}

// pulseRatio is above 1 if the step may have passed over a pulse, or is too long to trace one.
func (c *compiler) pulseRatio(step interval, ends []graph.Node, rises [2][]graph.Node) graph.Node {
	const hiddenRatio = 100 // cuts the step to about a third
	g := c.g
	hidden, strides := graph.Zero, graph.Zero
	after := c.termsAt(1, step, ends, rises[1])
	for i, before := range c.termsAt(0, step, step.y, rises[0]) {
		kind := c.steepTerms[i].kind
		hidden = g.Or(hidden, g.And(before.inUse, hidesPulse(g, kind, before, after[i])))
		strides = g.Greater(g.Select(before.inUse, stridesOf(g, kind, before.value, after[i].value), graph.Zero), strides)
	}
	ratio := g.Greater(g.Select(hidden, g.Const(hiddenRatio), graph.Zero), g.Pow(strides, g.Const(5)))
	// What the finest steps cannot trace is a jump.
	finest := g.Scale(nearlyFinest, g.FMA(g.Const(firstStep), c.span.Node, g.Abs(step.from)))
	return g.Select(g.Lt(step.length, finest), graph.Zero, ratio)
}

// stridesOf returns how many steps a term's change from a to b needs, however faint its pulse.
func stridesOf(g *graph.Graph, kind steepKind, a, b graph.Node) graph.Node {
	const (
		mostRadians = 1 // too few to hold both a zero and a crest
		mostEFolds  = 3
		felt        = 10 // e-folds from the middle of an edge, or the top of a pulse
	)
	change := g.Abs(g.Sub(b, a))
	switch kind {
	case angle:
		return g.Scale(1.0/mostRadians, change)
	case exponent, logarithm:
		near := g.And(g.Lt(g.Lesser(a, b), g.Const(felt)), g.Gt(g.Greater(a, b), g.Const(-felt)))
		return g.Select(g.And(near, g.IsFinite(change)), g.Scale(1.0/mostEFolds, change), graph.Zero)
	}
	return graph.Zero
}

// hidesPulse is the condition that the term turns, or passes an edge, far from both ends.
func hidesPulse(g *graph.Graph, kind steepKind, a, b termEnd) graph.Node {
	const edgeWidth = 30
	switch kind {
	case angle, logarithm:
		return graph.Zero
	case exponent:
		return g.And(g.Lt(g.Mul(a.rise, b.rise), graph.Zero), g.Gt(g.Lesser(g.Abs(a.rise), g.Abs(b.rise)), graph.One))
	case edge:
		from, to := g.Abs(g.Div(a.value, a.scale)), g.Abs(g.Div(b.value, b.scale))
		return g.And(g.Lt(g.Lesser(from, to), g.Const(1.0/edgeWidth)), g.Gt(g.Greater(from, to), g.Const(edgeWidth)))
	}
	// The logarithm of the size heads for the turn from both ends.
	towards := a.scale
	if kind == trough {
		towards = g.Neg(towards)
	}
	first, last := g.Mul(towards, g.Div(a.rise, a.value)), g.Mul(towards, g.Div(b.rise, b.value))
	turns := g.And(g.Gt(first, graph.One), g.Lt(last, g.Const(-1)))
	oneSide := g.Eq(g.Lt(a.value, graph.Zero), g.Lt(b.value, graph.Zero))
	return g.And(g.And(turns, oneSide), g.Gt(a.scale, graph.Zero))
}
