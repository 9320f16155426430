package forest

import "math"

// tries is the columns that a node of an extra tree chooses from.
const tries = 32

// contest cuts some neighbouring columns at random, and finds the cut that lessens the squared error most.
type contest struct {
	table [][rowSize]float32
	first int // column
	rows  []int32
	// departures are those of the rows. Each output in turn has a count of them, and a mean over all the rows.
	departures []Departure
	counts     []int
	means      []float32
	// heights put each cut between its column's least and greatest value.
	heights *[tries]float32

	cuts [tries]float32
}

// runPlain returns the best try, or -1 if no column can be cut. It rounds as the vector code does.
func (c *contest) runPlain() int {
	values := func(row int32) *[tries]float32 { return (*[tries]float32)(c.table[row][c.first:]) }
	low, high := *values(c.rows[0]), *values(c.rows[0])
	for _, row := range c.rows {
		for try, value := range values(row) {
			low[try], high[try] = min(low[try], value), max(high[try], value)
		}
	}
	for try, height := range c.heights {
		cut := low[try] + float32((high[try]-low[try])*height)
		if cut >= high[try] {
			cut = low[try]
		}
		c.cuts[try] = cut + 0 // a zero loses its sign
	}
	var left, squares [tries]float32
	for _, row := range c.rows {
		for try, value := range values(row) {
			left[try] += float32(oneIf(value <= c.cuts[try]))
		}
	}
	rest := c.departures
	for output, count := range c.counts {
		var sums [tries]float32
		for _, d := range rest[:count] {
			for try, value := range values(d.Row) {
				sums[try] += math.Float32frombits(math.Float32bits(d.Size) & -uint32(oneIf(value <= c.cuts[try])))
			}
		}
		for try, sum := range sums {
			centred := sum - float32(left[try]*c.means[output])
			squares[try] += float32(centred * centred)
		}
		rest = rest[count:]
	}
	best := int32(-1) // a gain, with the try in its last bits
	for try, square := range squares {
		if right := float32(len(c.rows)) - left[try]; right > 0 {
			best = max(best, int32(math.Float32bits(square/(left[try]*right)))&^(tries-1)|int32(try))
		}
	}
	return tryOf(best)
}

func tryOf(best int32) int { return int(best&(tries-1) | best>>31) }
