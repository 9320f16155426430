package kernel

import "math/bits"

// Counts knows how many trials each pair shares, from each sample's failures.
type Counts struct {
	trials int
	failed [][]uint64 // by sample, a bit for each trial; nil if it never failed
}

// NewCounts returns the counts of a kernel in which no run has failed yet.
func NewCounts(samples, trials int) *Counts { return &Counts{trials, make([][]uint64, samples)} }

// Fail records a failed run. Both numbers count from 0.
func (c *Counts) Fail(sample, trial int) {
	if c.failed[sample] == nil {
		c.failed[sample] = make([]uint64, (c.trials+63)/64)
	}
	c.failed[sample][trial/64] |= 1 << (trial % 64)
}

// Shared returns the number of trials in which neither sample failed.
func (c *Counts) Shared(i, j int) int {
	a, b := c.failed[i], c.failed[j]
	if a == nil {
		a = b
	} else if b == nil {
		b = a
	}
	shared := c.trials
	for k, word := range a {
		shared -= bits.OnesCount64(word | b[k])
	}
	return shared
}

// Mean is a kernel entry, from its sum over some trials.
func Mean(sum int64, trials int) float64 { return float64(sum) / (Unit * float64(trials)) }

// Means writes to the start of kernel the entries for a sample's row of sums.
// An entry is NaN if the pair shares no trial.
func (c *Counts) Means(kernel []float64, sample int, sums []int64) {
	own := c.Shared(sample, sample)
	for j, sum := range sums {
		shared := own
		if c.failed[j] != nil {
			shared = c.Shared(sample, j)
		}
		kernel[j] = Mean(sum, shared)
	}
}
