package forest

import (
	"cmp"
	"math/bits"
	"slices"
)

// split is a way to part a node's rows.
type split struct {
	gain        float64 // the fall in squared error; times the node's rows while it is searched for
	column      int32
	last, first uint16   // the last bin on the left and the first on the right
	left, right []uint16 // of a categorical column, the bins on each side
}

// splitter finds the best split of one node. It sums the rows' tallies by bin and
// marks the bins in a bitset, which lists them in order: no node sorts its rows.
type splitter struct {
	target  *target
	minLeaf int64

	tallies []uint64 // by position in the node
	total   uint64
	count   int64
	byClass []int64 // the node's counts
	varied  bool    // some column tried was not constant in the node

	sums    []uint64 // by bin; zero between columns
	marks   [maxBins / 64]uint64
	present []uint16  // the bins in use
	running []uint64  // the tally of those bins, up to each
	shares  []float64 // by bin
	many    manyClasses
}

func newSplitter(table *Table, target *target, minLeaf int) *splitter {
	bins := min(table.rows, maxBins)
	return &splitter{
		target: target, minLeaf: int64(minLeaf), tallies: make([]uint64, table.rows), byClass: make([]int64, target.classes),
		sums: make([]uint64, bins), present: make([]uint16, bins), running: make([]uint64, bins), shares: make([]float64, bins),
		many: manyClasses{first: make([]int32, bins), left: make([]int64, target.classes)},
	}
}

// load makes these rows the node to split.
func (s *splitter) load(rows []int32, copies []uint64) {
	s.total = 0
	for i, row := range rows {
		s.tallies[i] = s.target.tallies[row] * copies[row]
		s.total += s.tallies[i]
	}
	s.count, s.varied = s.target.count(s.total), false
	if s.target.classes > fewClasses {
		s.loadClasses(rows)
		return
	}
	for class := range s.byClass {
		s.byClass[class] = int64(s.total >> (class * countBits) & countMask)
	}
}

// try replaces best if the column has a better split.
func (s *splitter) try(c *column, number int32, rows []int32, best *split) {
	present := s.sumByBin(c, rows)
	if s.target.classes > fewClasses {
		s.many.list(c.bins, rows, present)
	}
	if c.categorical && len(present) > 1 {
		s.varied = true
		s.trySubsets(number, present, best)
	}
	sums, running, sum := s.sums, s.running[:len(present)], uint64(0)
	for i, bin := range present {
		sum += sums[bin]
		running[i], sums[bin] = sum, 0
	}
	if !c.categorical {
		s.tryCuts(number, present, best)
	}
}

// tryCuts is [splitter.try] for a column of numbers, once s.running is filled.
func (s *splitter) tryCuts(number int32, present []uint16, best *split) {
	s.varied = s.varied || len(present) > 1
	if cut, gain := s.bestCut(present, best.gain); cut > 0 {
		*best = split{gain: gain, column: number, last: present[cut-1], first: present[cut]}
	}
}

// sumByBin fills s.sums and returns the bins in use, ascending.
func (s *splitter) sumByBin(c *column, rows []int32) []uint16 {
	bins, sums, tallies := c.bins, s.sums, s.tallies[:len(rows)]
	present := s.present[:0]
	var marked uint64
	if len(c.low) <= 64 {
		for i, row := range rows {
			bin := bins[row]
			sums[bin] += tallies[i]
			marked |= 1 << (bin % 64)
		}
		present = appendMarked(present, 0, marked)
	} else {
		for i, row := range rows {
			bin := bins[row]
			sums[bin] += tallies[i]
			s.marks[bin/64%64] |= 1 << (bin % 64)
			marked |= 1 << (bin / 64 % 64)
		}
		for ; marked != 0; marked &= marked - 1 {
			group := bits.TrailingZeros64(marked)
			present = appendMarked(present, group*64, s.marks[group])
			s.marks[group] = 0
		}
	}
	return present
}

func appendMarked(bins []uint16, offset int, marks uint64) []uint16 {
	for ; marks != 0; marks &= marks - 1 {
		bins = append(bins, uint16(offset+bits.TrailingZeros64(marks)))
	}
	return bins
}

// trySubsets orders the levels by mean outcome, among whose cuts is the best subset
// (Fisher 1958). For more than two classes it orders them by each class's share in turn.
func (s *splitter) trySubsets(number int32, present []uint16, best *split) {
	orders := s.target.classes
	if orders <= 2 || len(present) == 2 {
		orders = 1
	}
	for class := range orders {
		if s.target.classes > fewClasses && orders > 1 && s.byClass[class] == 0 {
			continue
		}
		for _, bin := range present {
			s.shares[bin] = float64(s.sumOf(bin, class)) / float64(s.target.count(s.sums[bin]))
		}
		slices.SortFunc(present, func(a, b uint16) int { return cmp.Or(cmp.Compare(s.shares[a], s.shares[b]), int(a)-int(b)) })
		sum := uint64(0)
		for i, bin := range present {
			sum += s.sums[bin]
			s.running[i] = sum
		}
		if cut, gain := s.bestCut(present, best.gain); cut > 0 {
			order := slices.Clone(present)
			*best = split{gain: gain, column: number, left: order[:cut], right: order[cut:]}
		}
	}
}

// sumOf is a bin's count of a class, or its sum of outcomes.
func (s *splitter) sumOf(bin uint16, class int) int64 {
	switch {
	case s.target.classes == 0:
		return int64(s.sums[bin] >> countBits)
	case s.target.few():
		return int64(s.sums[bin] >> (class * countBits) & countMask)
	}
	return s.many.countOf(bin, class)
}

// bestCut returns how many of the bins go left in the best cut, and its gain.
// It returns 0 if no cut gains more than toBeat.
//
// If l of a node's n rows go left, with a sum s out of the total t, the squared
// error falls by (s n - t l)² / (l (n-l) n). Gini impurity is the sum of that over
// the classes' indicators.
func (s *splitter) bestCut(present []uint16, toBeat float64) (cut int, gain float64) {
	present = present[:len(present)-1]
	switch {
	case s.target.classes == 0:
		return s.bestCutOfNumbers(s.running[:len(present)], toBeat)
	case s.target.few():
		return s.bestCutOfFewClasses(s.running[:len(present)], toBeat)
	}
	return s.bestCutOfManyClasses(present, toBeat)
}

func (s *splitter) bestCutOfNumbers(tallies []uint64, gain float64) (int, float64) {
	n, total := s.count, int64(s.total>>countBits)
	cut := 0
	for i, running := range tallies {
		left := int64(running & countMask)
		excess, spread := float64(int64(running>>countBits)*n-total*left), float64(left*(n-left))
		if excess*excess > gain*spread && min(left, n-left) >= s.minLeaf {
			cut, gain = i+1, excess*excess/spread
		}
	}
	return cut, gain
}

func (s *splitter) bestCutOfFewClasses(tallies []uint64, gain float64) (int, float64) {
	n, total := s.count, s.total
	t0, t1, t2 := int64(total&countMask), int64(total>>16&countMask), int64(total>>32&countMask)
	cut := 0
	for i, running := range tallies {
		left := countOfWord(running)
		a := int64(running&countMask)*n - t0*left
		b := int64(running>>16&countMask)*n - t1*left
		c := int64(running>>32&countMask)*n - t2*left
		d := a + b + c // the four excesses sum to zero
		squares, spread := float64(a*a+b*b+c*c+d*d), float64(left*(n-left))
		if squares > gain*spread && min(left, n-left) >= s.minLeaf {
			cut, gain = i+1, squares/spread
		}
	}
	return cut, gain
}
