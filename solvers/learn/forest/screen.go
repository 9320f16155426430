package forest

import "math"

// screen passes over the columns that cannot beat a node's best split, at a fraction of the
// cost of trying them. It serves numbers and two classes, and changes no tree.
//
// A cut beats a gain only if the outcomes on its left, less the node's mean, sum to more than a
// limit in size. That limit depends on the count of those rows alone, so all columns share it.
type screen struct {
	*splitter
	departures [mostEntries]int64 // by row: a tally of its outcome less the mean
	limits     [mostEntries]int64 // by count, in the place of a tally's sum
	gain       float64            // that the limits are for
	usable     bool
}

// newScreen returns nil if a node tries too few columns to pay for the limits.
func newScreen(s *splitter, tries int) *screen {
	const fewestTries = 24
	if tries < fewestTries || s.target.classes > 2 {
		return nil
	}
	return &screen{splitter: s}
}

// sumIn returns a tally's sum of outcomes. The second class counts as the highest number.
func (s *screen) sumIn(tally uint64) int64 {
	if s.target.classes > 0 {
		return int64(tally>>countBits) * outcomeSteps
	}
	return int64(tally >> countBits)
}

// centre prepares for the rows that the splitter has loaded.
func (s *screen) centre(rows []int32) {
	mean := s.sumIn(s.total) / s.count
	for i, row := range rows {
		count := s.target.count(s.tallies[i])
		s.departures[row] = (s.sumIn(s.tallies[i])-mean*count)<<countBits + count
	}
	s.gain, s.usable = -1, false
}

// setLimits errs low, by more than the rounding of the mean and of the gains.
func (s *screen) setLimits(gain float64) {
	const never = 1 << 61
	n := s.count
	scale := math.Sqrt(gain) / float64(n)
	if s.target.classes > 0 {
		scale *= outcomeSteps / math.Sqrt2
	}
	s.gain, s.usable = gain, true
	for left := range n + 1 {
		s.limits[left] = never
		if min(left, n-left) >= s.minLeaf {
			limit := int64(scale*math.Sqrt(float64(left*(n-left)))) - n - 2
			s.limits[left], s.usable = limit<<countBits, s.usable && limit > 0
		}
	}
}

// mayBeat reports whether some cut of a column's entries might gain more than gain.
func (s *screen) mayBeat(entries []entry, gain float64) bool {
	if gain != s.gain {
		s.setLimits(gain)
	}
	if !s.usable {
		return true
	}
	var sum int64
	for _, e := range entries {
		sum += s.departures[e.row()]
		if limit := s.limits[uint16(sum)]; uint64(sum+limit) > uint64(2*limit) {
			return true
		}
	}
	return false
}
