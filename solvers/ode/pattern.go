package ode

import (
	"math"
	"math/bits"
)

// pattern says where the entries of a square sparse matrix are, row by row. The
// whole diagonal is among them.
type pattern struct {
	starts   []int // row i has the entries from starts[i] up to starts[i+1]
	columns  []int
	diagonal []int
	// order is a sequence of diagonal pivots that makes little fill. With it the factors
	// have filled entries, and take work operations to find.
	order        []int
	filled, work int
	// cyclic marks the pivots that the elimination changes, as only a cycle can.
	cyclic []bool
	// upper and below list what is left of each pivot's row and column in its turn, unless that changes nothing.
	upper, below [][]int32
}

func (p *pattern) size() int { return len(p.diagonal) }

// isInLoop tells if a pivot is changed by the elimination, or changes a later one.
func (p *pattern) isInLoop(i int) bool { return p.cyclic[i] || p.upper[i] != nil }

type bitset []uint64

func (s bitset) each(visit func(int)) {
	for word, left := range s {
		for ; left != 0; left &= left - 1 {
			visit(word*64 + bits.TrailingZeros64(left))
		}
	}
}

func (s bitset) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

// line is the set of a row's or a column's entries that are not yet eliminated.
type line struct {
	members bitset
	count   int
}

func newLines(n int) []line {
	words := (n + 63) / 64
	lines, room := make([]line, n), make(bitset, n*words)
	for i := range lines {
		lines[i].members = room[i*words : (i+1)*words]
	}
	return lines
}

func (l *line) include(i int) {
	l.members[i/64] |= 1 << (i % 64)
	l.count++
}

func (l line) others(pivot int) []int32 {
	others := make([]int32, 0, l.count-1)
	l.members.each(func(i int) {
		if i != pivot {
			others = append(others, int32(i))
		}
	})
	return others
}

// absorb fills the line in from the pivot's, and drops the pivot.
func (l *line) absorb(from line, pivot int) {
	for word, members := range from.members {
		l.count += bits.OnesCount64(members &^ l.members[word])
		l.members[word] |= members
	}
	l.members[pivot/64] &^= 1 << (pivot % 64)
	l.count--
}

// chooseOrder takes at each turn the diagonal entry that can fill in the least
// (H. M. Markowitz, Management Science 3, 255, 1957).
func (p *pattern) chooseOrder() {
	n := p.size()
	rows, columns := newLines(n), newLines(n)
	for i := range n {
		for _, j := range p.columns[p.starts[i]:p.starts[i+1]] {
			rows[i].include(j)
			columns[j].include(i)
		}
	}
	p.cyclic, p.upper, p.below = make([]bool, n), make([][]int32, n), make([][]int32, n)
	for range n {
		pivot, least := 0, math.MaxInt
		for i := 0; i < n && least > 0; i++ {
			if cost := (rows[i].count - 1) * (columns[i].count - 1); rows[i].count > 0 && cost < least {
				pivot, least = i, cost
			}
		}
		row, column := rows[pivot], columns[pivot]
		p.order, p.filled, p.work = append(p.order, pivot), p.filled+row.count+column.count-1, p.work+least
		row.members.each(func(i int) { p.cyclic[i] = p.cyclic[i] || i != pivot && column.members.has(i) })
		if least > 0 {
			p.upper[pivot], p.below[pivot] = row.others(pivot), column.others(pivot)
		}
		eliminate(rows, column.members, row, pivot)
		eliminate(columns, row.members, column, pivot)
		rows[pivot].count = 0
	}
}

func eliminate(lines []line, touched bitset, from line, pivot int) {
	touched.each(func(i int) {
		if i != pivot {
			lines[i].absorb(from, pivot)
		}
	})
}
