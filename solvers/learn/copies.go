package learn

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// A subject that is measured twice gives two rows that are far more alike than two subjects are,
// and a learner that has seen one would be scored on the other. This file finds such rows from
// the features alone. They agree exactly in a few telling columns, or nearly in all.

const (
	// mostCompared columns tell copies from strangers as well as more would.
	mostCompared = 60
	// beyondChance is how many times more pairs must be alike than independent columns would make so.
	beyondChance = 4
	// leastSurprise is the logarithm of a likelihood ratio that chance does not reach among the pairs of columns tried.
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
	columns := unrelatedColumns(d.Features)
	sets.joinEqual(agreeingRows(columns))
	joinNearCopies(columns, sets)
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

// unrelatedColumns passes over one that only restates another, as the logarithm of a dose does.
func unrelatedColumns(features []frame.Column) (columns []comparedColumn) {
	const restated = 0.9 // correlation of the ranks of distinct values
	var kept [][]float64
	for _, feature := range arrays.Head(features, 4*mostCompared) {
		distinct, s := feature.Distinct(), newStandard(feature.Values)
		if len(distinct) < 2 || len(columns) == mostCompared {
			continue
		}
		c, ranks := comparedColumn{categorical: feature.Categorical()}, make([]float64, len(feature.Values))
		labels := make([]int, len(ranks))
		for row, value := range feature.Values {
			labels[row] = len(distinct)
			if !math.IsNaN(value) {
				labels[row], _ = slices.BinarySearch(distinct, value)
			}
			ranks[row], c.values = float64(labels[row]), append(c.values, s.of(value))
		}
		c.partition = newPartition(labels)
		if !slices.ContainsFunc(kept, func(other []float64) bool { return math.Abs(portable.Correlation(ranks, other)) > restated }) {
			columns, kept = append(columns, c), append(kept, ranks)
		}
	}
	return columns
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
	return count*graph.Log(count/max(expected, 1e-300)) - count + expected
}

// agreeingRows labels the rows that share their values in several columns of many values, such as
// age, weight and height, whatever the others say. It returns nil if there are no such columns.
func agreeingRows(columns []comparedColumn) []int {
	const manyValues = 0.2 // the most chance that two strangers agree
	var telling []partition
	for _, c := range columns {
		if c.chance() <= manyValues && 4*c.paired >= len(c.labels) {
			telling = append(telling, c.partition)
		}
	}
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
		next, most := -1, float64(leastSurprise)
		for j, c := range rest {
			if s := surprise(agreed.pairsWith(c.labels, counts), agreed.pairs*c.chance()); s > most {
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

// joinNearCopies joins the rows within the least radius that holds many more pairs than shuffled columns
// would, and hardly more than its half does. Rows that only lie along a curve fail the second test.
func joinNearCopies(columns []comparedColumn, s *sets) {
	const plateau, leastPairs = 1.25, 5
	if len(columns) < 2 {
		return
	}
	rows, random, mixed := len(s.parents), newRandom(0, 1), slices.Clone(columns)
	for j, c := range mixed {
		order := random.Perm(rows)
		mixed[j].labels, mixed[j].values = arrays.Pick(c.labels, order), arrays.Pick(c.values, order)
	}
	within, neighbours := countClose(columns)
	byChance, neighboursByChance := countClose(mixed)
	radius := -1.0
	for r, pairs := range slices.Backward(within[:len(radii)-1]) {
		apart := within[r+1] <= plateau*pairs
		if pairs == within[0] { // exact copies, which yes/no columns that go together also make
			apart = neighbours < max(pairs, plateau*neighboursByChance)
		}
		if apart && pairs >= beyondChance*byChance[r]+leastPairs {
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
