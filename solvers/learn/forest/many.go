package forest

// manyClasses lists a node's rows by bin. A cut's gain then follows from that of the last cut and
// the rows between them, however many classes there are.
type manyClasses struct {
	members []member
	first   []int32 // by bin, a member or -1
	left    []int64 // by class; zero between cuts
	squares int64   // of the node's counts of classes
}

// member is a row of the node.
type member struct {
	class, next int32
	copies      int64
}

func (s *splitter) loadClasses(rows []int32) {
	m := &s.many
	m.members, m.squares = m.members[:0], 0
	clear(s.byClass)
	for i, row := range rows {
		own := member{class: int32(s.target.outcomes[row]), copies: int64(s.tallies[i])}
		m.members, m.squares = append(m.members, own), m.squares+own.copies*(2*s.byClass[own.class]+own.copies)
		s.byClass[own.class] += own.copies
	}
}

func (m *manyClasses) list(bins []uint16, rows []int32, present []uint16) {
	for _, bin := range present {
		m.first[bin] = -1
	}
	for i, row := range rows {
		m.members[i].next, m.first[bins[row]] = m.first[bins[row]], int32(i)
	}
}

func (m *manyClasses) countOf(bin uint16, class int) (count int64) {
	for i := m.first[bin]; i >= 0; i = m.members[i].next {
		if int(m.members[i].class) == class {
			count += m.members[i].copies
		}
	}
	return count
}

// bestCutOfManyClasses expands the sum over the classes: Σ (s n − t l)² = n² Σs² − 2 n l Σst + l² Σt².
func (s *splitter) bestCutOfManyClasses(present []uint16, gain float64) (int, float64) {
	m, n, cut := &s.many, s.count, 0
	var left, leftSquares, products int64
	for at, bin := range present {
		for i := m.first[bin]; i >= 0; i = m.members[i].next {
			own := m.members[i]
			leftSquares += own.copies * (2*m.left[own.class] + own.copies)
			products += own.copies * s.byClass[own.class]
			m.left[own.class] += own.copies
			left += own.copies
		}
		squares, spread := float64(n*n*leftSquares-2*n*left*products+left*left*m.squares), float64(left*(n-left))
		if squares > gain*spread && min(left, n-left) >= s.minLeaf {
			cut, gain = at+1, squares/spread
		}
	}
	for _, own := range m.members {
		m.left[own.class] = 0
	}
	return cut, gain
}
