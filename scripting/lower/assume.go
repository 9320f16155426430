package lower

import "github.com/simkern/simkern/solvers/graph"

// Within a way of a condition, the condition is known. That is what lets a counter stay
// a plain number in the turns after `if (...) break`.

// fact is a condition with its truth.
type fact struct {
	condition graph.Node
	holds     bool
}

// assume records that a condition holds, with what follows. It returns all that it recorded.
func (m *machine) assume(condition graph.Node) (recorded []graph.Node) {
	const mostFacts = 100
	pending := []fact{{condition, true}}
	var open []fact // one of whose two parts decides it, but which is not yet known
	for len(pending) > 0 && len(recorded) < mostFacts {
		f := pending[0]
		pending = pending[1:]
		if _, known := m.assumed[f.condition]; !known && f.condition > graph.One {
			m.assumed[f.condition], recorded = f.holds, append(recorded, f.condition)
			switch op, parts := m.g.Op(f.condition), m.g.Args(f.condition); {
			case op == graph.OpNot:
				pending = append(pending, fact{parts[0], !f.holds})
			case op == graph.OpAnd && f.holds, op == graph.OpOr && !f.holds:
				pending = append(pending, fact{parts[0], f.holds}, fact{parts[1], f.holds})
			case op == graph.OpAnd, op == graph.OpOr:
				open = append(open, f)
			}
		}
		if len(pending) == 0 || len(recorded)%16 == 0 {
			pending, open = m.deduce(open, pending)
		}
	}
	m.work += len(recorded)
	return recorded
}

// deduce adds to facts the other part of each open fact that one part fails to explain.
func (m *machine) deduce(open, facts []fact) (more, stillOpen []fact) {
	for _, f := range open {
		parts, against := m.g.Args(f.condition), graph.Node(truthOf(!f.holds))
		if m.known(parts[0]) == against {
			facts = append(facts, fact{parts[1], f.holds})
		} else if m.known(parts[1]) == against {
			facts = append(facts, fact{parts[0], f.holds})
		} else {
			stillOpen = append(stillOpen, f)
		}
	}
	return facts, stillOpen
}

// known replaces a condition by One or Zero if the assumptions decide it.
func (m *machine) known(condition graph.Node) graph.Node {
	const deepest = 5
	if len(m.assumed) == 0 {
		return condition
	}
	return m.knownWithin(condition, deepest)
}

func (m *machine) knownWithin(condition graph.Node, depth int) graph.Node {
	if holds, ok := m.assumed[condition]; ok {
		return graph.Node(truthOf(holds))
	}
	op, parts := m.g.Op(condition), m.g.Args(condition)
	if depth == 0 || op != graph.OpNot && op != graph.OpAnd && op != graph.OpOr {
		return condition
	}
	first := m.knownWithin(parts[0], depth-1)
	if op == graph.OpNot {
		if first <= graph.One {
			return graph.One - first
		}
		return condition
	}
	second, decisive := m.knownWithin(parts[1], depth-1), graph.Node(truthOf(op == graph.OpOr))
	if first == decisive || second == decisive {
		return decisive
	} else if first <= graph.One && second <= graph.One {
		return first
	}
	return condition
}
