package forest

import "slices"

// A tally packs what a split needs to know of some rows into 64 bits, so that adding a row is one
// integer addition. For up to four classes, it holds their counts. For regression, it holds a
// count below a sum in fixed point. For more classes it is only a count, and their rows are listed.
const (
	countBits    = 16
	countMask    = 1<<countBits - 1
	fewClasses   = 64 / countBits
	outcomeSteps = 1 << 30 // leaves room to multiply a sum by a count
)

// target is the outcomes, with each row's tally.
type target struct {
	outcomes []float64
	classes  int
	tallies  []uint64 // by row
}

func (t *target) few() bool { return 0 < t.classes && t.classes <= fewClasses }

func newTarget(outcomes []float64, classes int) *target {
	t := &target{outcomes, classes, make([]uint64, len(outcomes))}
	low, high := slices.Min(outcomes)/2, slices.Max(outcomes)/2 // halved, so that their difference is finite
	for row, y := range outcomes {
		switch {
		case t.few():
			t.tallies[row] = 1 << (int(y) * countBits)
		case classes == 0 && high > low:
			t.tallies[row] = uint64((float64(y/2)-low)/(high-low)*outcomeSteps)<<countBits | 1
		default:
			t.tallies[row] = 1
		}
	}
	return t
}

// count returns the number of rows in a tally.
func (t *target) count(tally uint64) int64 {
	if t.few() {
		return countOfWord(tally)
	}
	return int64(tally & countMask)
}

// countOfWord sums a word's four counts, which one product gathers in the top bits.
func countOfWord(word uint64) int64 { return int64(word * 0x0001_0001_0001_0001 >> 48) }
