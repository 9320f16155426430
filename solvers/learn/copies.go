package learn

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// A subject that is measured twice gives two rows that are far more alike than two subjects are,
// and a learner that has seen one would be scored on the other. This file finds such rows from
// the features alone. They agree exactly in a few telling columns, or nearly in all.

const (
	// mostCompared columns, drawn from all, tell near copies from strangers as well as more would.
	mostCompared = 120
	// mostPairings bounds the search for columns that agree: their number, squared, times the rows.
	mostPairings = 50_000_000
	// beyondChance is how many times more pairs must be alike than independent columns would make so.
	beyondChance = 4
	// leastSurprise is the logarithm of a likelihood ratio that chance does not reach among a few thousand pairs of columns.
	leastSurprise = 12
	// leastSubjects: fewer sets of alike rows are the conditions of an experiment.
	leastSubjects = 8
)

// FindGroups returns a number for each row's group, or nil if each row stands alone. It joins the
// dataset's own groups with rows that are copies, and reports whether there were any of those.
func (d *Dataset) FindGroups() (groups []int, copies bool) {
	if d.Groups.Stated {
		return d.Groups.Of, false
	}
	sets := newSets(len(d.IDs))
	sets.joinEqual(d.Groups.Of)
	given := sets.count
	sets.joinEqual(agreeingRows(tellingColumns(d.Features, len(d.IDs))))
	joinNearCopies(unrelatedColumns(d.Features, newRandom(0, 2).Perm(len(d.Features)), mostCompared), sets)
	if sets.count == given || sets.count < min(leastSubjects, given/2) {
		return d.Groups.Of, false
	}
	for row := range d.IDs {
		groups = append(groups, sets.find(row))
	}
	return groups, true
}

// sets is a union-find structure.
type sets struct {
	parents []int
	count   int
}

func newSets(rows int) *sets { return &sets{upTo(rows), rows} }

func (s *sets) find(row int) int {
	for s.parents[row] != row {
		s.parents[row] = s.parents[s.parents[row]]
		row = s.parents[row]
	}
	return row
}

func (s *sets) join(a, b int) {
	a, b = s.find(a), s.find(b)
	if a != b {
		s.parents[max(a, b)] = min(a, b)
		s.count--
	}
}

func (s *sets) joinEqual(labels []int) {
	first := map[int]int{}
	for row, label := range labels {
		if _, seen := first[label]; !seen {
			first[label] = row
		}
		s.join(first[label], row)
	}
}

// comparedColumn is a feature, ready to be compared.
type comparedColumn struct {
	partition
	values      []float64 // standardised
	categorical bool
}

// unrelatedColumns takes at most so many, in some order. It passes over one that only restates another, as the logarithm of a dose does.
func unrelatedColumns(features []frame.Column, order []int, most int) (columns []comparedColumn) {
	const restated = 0.9 // correlation of the ranks of distinct values
	var kept [][]float64 // centred, and of length 1
	for at, tried := 0, 0; at < len(order) && len(columns) < most && tried < 4*most; at++ {
		feature := features[order[at]]
		distinct, s := feature.Distinct(), newStandard(feature.Values)
		if len(distinct) < 2 {
			continue
		}
		tried++
		c, ranks := comparedColumn{categorical: feature.Categorical()}, make([]float64, len(feature.Values))
		labels := make([]int, len(ranks))
		for row, value := range feature.Values {
			labels[row] = binOf(value, distinct)
			ranks[row], c.values = float64(labels[row]), append(c.values, s.of(value))
		}
		ranks = portable.Centred(ranks)
		floats.Scale(1/math.Sqrt(portable.Dot(ranks, ranks)), ranks)
		if !slices.ContainsFunc(kept, func(other []float64) bool { return math.Abs(portable.Dot(ranks, other)) > restated }) {
			c.partition = newPartition(labels)
			columns, kept = append(columns, c), append(kept, ranks)
		}
	}
	return columns
}

// tellingColumns are those of many values, which come again. If they are too many to try in pairs,
// it takes those that leave fewest rows alone for their number of values, as what is fixed for a subject does.
func tellingColumns(features []frame.Column, rows int) (telling []partition) {
	const manyValues = 0.2 // the most chance that two strangers agree
	var order []int
	oddness, counter := make([]float64, len(features)), newTieCounter(rows)
	for j, feature := range features {
		pairs, paired := counter.count(feature.Values)
		chance := float64(pairs) / float64(rows*(rows-1)/2)
		if chance <= manyValues && 4*paired >= rows {
			alone := float64(float64(rows) * graph.Exp(-chance*float64(rows))) // among equally likely values
			order, oddness[j] = append(order, j), (alone+1)/float64(rows-paired+1)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(oddness[b], oddness[a]) })
	for _, c := range unrelatedColumns(features, order, int(math.Sqrt(mostPairings/float64(rows+1)))) {
		telling = append(telling, c.partition)
	}
	return telling
}

// tieCounter is a hash table that serves one column after another. A map would take most of the time of a wide table.
type tieCounter struct {
	values []uint64
	counts []int32
}

func newTieCounter(rows int) tieCounter {
	size := 4 << bits.Len(uint(rows))
	return tieCounter{make([]uint64, size), make([]int32, size)}
}

// count returns the pairs of equal values, and the rows that are in any.
func (c tieCounter) count(values []float64) (pairs, paired int) {
	clear(c.counts)
	for _, value := range values {
		key := math.Float64bits(value + 0)
		at := int(key * 0x9e3779b97f4a7c15 >> bits.LeadingZeros64(uint64(len(c.counts)-1)))
		for c.counts[at] > 0 && c.values[at] != key {
			at = (at + 1) % len(c.counts)
		}
		before := int(c.counts[at])
		c.values[at], c.counts[at] = key, c.counts[at]+1
		pairs, paired = pairs+before, paired+[]int{0, 2, 1}[min(before, 2)]
	}
	return pairs, paired
}

// partition divides the rows into sets that agree.
type partition struct {
	labels []int   // each less than the number of rows
	sets   [][]int // those of several rows
	pairs  float64
	paired int // the rows in sets
}

func newPartition(labels []int) partition {
	return partition{sets: [][]int{upTo(len(labels))}}.refine(labels)
}

func (p partition) chance() float64 {
	rows := float64(len(p.labels))
	return p.pairs / (rows * (rows - 1) / 2)
}

// pairsWith counts the pairs that also agree in labels. counts is scratch space, all 0.
func (p partition) pairsWith(labels, counts []int) (pairs float64) {
	for _, set := range p.sets {
		for _, row := range set {
			pairs += float64(counts[labels[row]])
			counts[labels[row]]++
		}
		for _, row := range set {
			counts[labels[row]] = 0
		}
	}
	return pairs
}

func (p partition) refine(labels []int) partition {
	finer := partition{labels: upTo(len(labels))}
	for _, whole := range p.sets {
		for _, set := range (Splitter{groups: labels}).Groups(whole) {
			if len(set) == 1 {
				continue
			}
			finer.sets, finer.paired = append(finer.sets, set), finer.paired+len(set)
			finer.pairs += float64(len(set) * (len(set) - 1) / 2)
			for _, row := range set {
				finer.labels[row] = set[0]
			}
		}
	}
	return finer
}

// surprise is the logarithm of the likelihood ratio of a Poisson count that is above its expectation.
func surprise(count, expected float64) float64 {
	if count <= expected {
		return 0
	}
	return float64(count*graph.Log(count/max(expected, 1e-300))) - count + expected
}

// agreeingRows labels the rows that share their values in several columns of many values, such as
// age, weight and height, whatever the others say. It returns nil if there are no such columns.
func agreeingRows(telling []partition) []int {
	var best partition
	for start := range telling {
		if found, ok := growAgreement(telling, start); ok && found.pairs > best.pairs {
			best = found
		}
	}
	return best.labels
}

// growAgreement adds the column that agrees most surprisingly among the rows that agree so far,
// until one adds next to nothing: those columns then fix a subject. Columns that merely correlate never get there.
func growAgreement(columns []partition, start int) (partition, bool) {
	const settled = 0.75 // the share of the pairs that the last column keeps
	agreed, byChance := columns[start], columns[start].pairs
	rest, counts := slices.Delete(slices.Clone(columns), start, start+1), make([]int, len(agreed.labels))
	for {
		next, most := -1, leastSurprise+2*graph.Log(max(float64(len(columns))/60, 1))
		for j, c := range rest {
			if s := surprise(agreed.pairsWith(c.labels, counts), float64(agreed.pairs*c.chance())); s > most {
				next, most = j, s
			}
		}
		if next < 0 {
			return agreed, false
		}
		before := agreed.pairs
		agreed, byChance = agreed.refine(rest[next].labels), byChance*rest[next].chance()
		if agreed.pairs >= settled*before && agreed.pairs > beyondChance*byChance {
			return agreed, 4*agreed.paired >= len(counts) && len(agreed.sets) >= leastSubjects
		}
		rest = slices.Delete(rest, next, next+1)
	}
}

// radii are the root mean square gaps that are tried for near copies, where 1 is that of strangers.
var radii = []float64{0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64}

// gap returns the mean squared gap of two rows, and the columns in which they differ. It gives up beyond limit.
func gap(columns []comparedColumn, a, b int, limit float64) (squares float64, differing int) {
	for j := 0; j < len(columns) && (squares <= limit || differing < 2); j++ {
		c := &columns[j]
		if c.labels[a] == c.labels[b] {
			continue
		}
		square := (c.values[a] - c.values[b]) * (c.values[a] - c.values[b])
		if c.categorical {
			square = 2
		}
		squares, differing = squares+max(square, 1e-12)/float64(2*len(columns)), differing+1
	}
	return squares, differing
}

// countClose counts, for some of the rows, the later ones within each radius, and those that differ in just one column.
func countClose(columns []comparedColumn) (within []float64, neighbours float64) {
	const mostAsked = 200
	rows, widest := len(columns[0].labels), radii[len(radii)-1]
	within = make([]float64, len(radii))
	for a := 0; a < rows; a += 1 + rows/mostAsked {
		for b := a + 1; b < rows; b++ {
			squares, differing := gap(columns, a, b, widest*widest)
			neighbours += indicator(differing == 1)
			for r := len(radii) - 1; r >= 0 && squares <= radii[r]*radii[r]; r-- {
				within[r]++
			}
		}
	}
	return within, neighbours
}

// countCloseByChance is the mean of [countClose] on shuffled columns. Few rows need many shuffles, or a lucky one would make copies of strangers.
func countCloseByChance(columns []comparedColumn) (within []float64, neighbours float64) {
	rows, random, mixed := len(columns[0].labels), newRandom(0, 1), slices.Clone(columns)
	shuffles := min(1+40_000/(rows*rows), 50)
	within = make([]float64, len(radii))
	for range shuffles {
		for j, c := range mixed {
			order := random.Perm(rows)
			mixed[j].labels, mixed[j].values = arrays.Pick(c.labels, order), arrays.Pick(c.values, order)
		}
		ownWithin, ownNeighbours := countClose(mixed)
		portable.AddScaled(within, 1/float64(shuffles), ownWithin)
		neighbours += ownNeighbours / float64(shuffles)
	}
	return within, neighbours
}

// joinNearCopies joins the rows within the least radius that holds many more pairs than shuffled columns
// would, and hardly more than its half does. Rows that only lie along a curve fail the second test.
func joinNearCopies(columns []comparedColumn, s *sets) {
	const plateau, leastPairs = 1.25, 5
	if len(columns) < 2 {
		return
	}
	rows := len(s.parents)
	within, neighbours := countClose(columns)
	byChance, neighboursByChance := countCloseByChance(columns)
	radius := -1.0
	for r, pairs := range slices.Backward(within[:len(radii)-1]) {
		apart := within[r+1] <= plateau*pairs
		if pairs == within[0] { // exact copies, which yes/no columns that go together also make
			apart = neighbours < max(pairs, plateau*neighboursByChance)
		}
		if apart && pairs >= float64(beyondChance*byChance[r])+leastPairs {
			radius = radii[r+1]
		}
	}
	for a := 0; a < rows && radius >= 0; a++ {
		for b := range a {
			if squares, _ := gap(columns, a, b, radius*radius); squares <= radius*radius {
				s.join(a, b)
			}
		}
	}
}
