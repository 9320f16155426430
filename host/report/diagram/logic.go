package diagram

import (
	"cmp"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// literal is a condition, or its opposite.
type literal struct {
	node    graph.Node
	negated bool
}

// bare takes each "not" off the front.
func (s *setter) bare(l literal) literal {
	for s.is(l.node, graph.OpNot) || s.is(l.node, graph.OpTruth) {
		l = literal{s.Graph.Args(l.node)[0], l.negated != s.is(l.node, graph.OpNot)}
	}
	return l
}

// joint says whether a literal is an "and" or an "or", once its "not" is moved inwards: a network
// keeps "a or b" as "not (not a and not b)". For any other it is atom.
func (s *setter) joint(l literal) binding {
	switch isAnd := s.is(l.node, graph.OpAnd); {
	case !isAnd && !s.is(l.node, graph.OpOr):
		return atom
	case isAnd != l.negated:
		return both
	}
	return either
}

// members takes a run of one joint apart.
func (s *setter) members(found []literal, l literal, joint binding) []literal {
	if l = s.bare(l); s.joint(l) != joint || len(found) > mostSymbols {
		return append(found, l)
	}
	for _, arg := range s.Graph.Args(l.node) {
		found = s.members(found, literal{arg, l.negated}, joint)
	}
	return found
}

// condition has brackets wherever "and" meets "or". Plain names come first, and brackets last.
func (s *setter) condition(l literal) (box, binding) {
	joint := s.joint(l)
	switch {
	case joint == atom && l.negated:
		return row(letters("not "), s.set(l.node, atom)), comparison
	case joint == atom:
		return s.set(l.node, comparison), comparison
	}
	members := s.members(nil, l, joint)
	rank := func(m literal) int {
		switch {
		case s.joint(m) != atom:
			return 2
		case m.negated:
			return 1
		}
		return 0
	}
	slices.SortFunc(members, func(a, b literal) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.node, b.node)) })
	word := map[binding]string{both: " and ", either: " or "}[joint]
	var pieces []box
	for _, member := range members {
		if s.symbols > mostSymbols {
			return row(append(pieces, letters("…"))...), joint
		}
		written, binds := s.condition(member)
		if binds <= both {
			written = bracketed(written)
		}
		pieces = append(pieces, written, letters(word))
	}
	return row(pieces[:len(pieces)-1]...), joint
}
