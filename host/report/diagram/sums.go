package diagram

import (
	"math"
	"slices"
	"strconv"

	"github.com/simkern/simkern/solvers/graph"
)

const times = "\u2009·\u2009" // between thin spaces

// factors is a product taken apart. Its factors are counted, as small powers are multiplied out in a graph.
type factors struct {
	nodes  []graph.Node
	powers []int // negative below the line
	scale  float64
}

func (s *setter) gather(f *factors, n graph.Node, power int) {
	op, args := s.Graph.Op(n), s.Graph.Args(n)
	switch open := !s.isNamed(n) && len(f.nodes) < mostSymbols; {
	case open && op == graph.OpMul && args[0] == args[1]:
		s.gather(f, args[0], 2*power)
	case open && op == graph.OpMul:
		s.gather(f, args[0], power)
		s.gather(f, args[1], power)
	case open && op == graph.OpDiv:
		s.gather(f, args[0], power)
		s.gather(f, args[1], -power)
	case open && op == graph.OpNeg:
		f.scale *= math.Pow(-1, float64(power))
		s.gather(f, args[0], power)
	case op == graph.OpConst && power > 0:
		value, _ := s.Graph.Value(n)
		f.scale *= math.Pow(value, float64(power))
	default:
		if at := slices.Index(f.nodes, n); at >= 0 && f.powers[at]*power > 0 {
			f.powers[at] += power
		} else {
			f.nodes, f.powers = append(f.nodes, n), append(f.powers, power)
		}
	}
}

// terms takes a sum apart.
func (s *setter) terms(found []factors, n graph.Node, negative bool) []factors {
	f := factors{scale: 1}
	if negative {
		f.scale = -1
	}
	op, args := s.Graph.Op(n), s.Graph.Args(n)
	switch open := !s.isNamed(n) && len(found) < mostSymbols; {
	case open && (op == graph.OpAdd || op == graph.OpSub):
		return s.terms(s.terms(found, args[0], negative), args[1], negative != (op == graph.OpSub))
	case open && op == graph.OpNeg:
		return s.terms(found, args[0], !negative)
	case n == graph.Zero && found != nil:
		return found
	case open && op == graph.OpFMA:
		s.gather(&f, args[0], 1)
		s.gather(&f, args[1], 1)
		return s.terms(append(found, f), args[2], negative)
	}
	s.gather(&f, n, 1)
	return append(found, f)
}

func (s *setter) sum(n graph.Node) (box, binding) {
	terms, binds := s.terms(nil, n, false), product
	var pieces []box
	for i, term := range terms {
		switch {
		case s.symbols > mostSymbols:
			return row(append(pieces, letters(" …"))...), sum
		case i == 0 && term.scale < 0:
			pieces, binds = append(pieces, letters("−")), sum
		case term.scale < 0:
			pieces, binds = append(pieces, letters(" − ")), sum
		case i > 0:
			pieces, binds = append(pieces, letters(" + ")), sum
		}
		if slices.ContainsFunc(term.powers, func(power int) bool { return power < 0 }) {
			pieces = append(pieces, fraction(s.side(term, 1, true), s.side(term, -1, true)))
		} else {
			pieces = append(pieces, s.side(term, 1, false))
		}
	}
	return row(pieces...), binds
}

// side sets the factors above or below the line: numbers first, then parameters, states and brackets.
func (s *setter) side(f factors, sign int, inFraction bool) box {
	var order []int
	for i, power := range f.powers {
		if power*sign > 0 {
			order = append(order, i)
		}
	}
	rank := func(i int) int {
		switch node := f.nodes[i]; {
		case s.Graph.Op(node) == graph.OpConst:
			return 0
		case !s.isNamed(node):
			return 3
		case slices.Contains(s.Nodes, s.Names[node]):
			return 2
		}
		return 1
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	var pieces []box
	if size := math.Abs(f.scale); sign > 0 && size != 1 {
		written, _ := numeral(size)
		pieces = append(pieces, written, letters(times))
	}
	for _, i := range order {
		switch power := f.powers[i] * sign; {
		case power > 1:
			pieces = append(pieces, row(s.set(f.nodes[i], atom), raised(letters(strconv.Itoa(power)))))
		case len(order) == 1 && pieces == nil && inFraction:
			pieces = append(pieces, s.set(f.nodes[i], choice))
		default:
			pieces = append(pieces, s.set(f.nodes[i], product))
		}
		pieces = append(pieces, letters(times))
	}
	if pieces == nil {
		return letters("1")
	}
	return row(pieces[:len(pieces)-1]...)
}
