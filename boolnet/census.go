package boolnet

// census tells from a random sample how many kinds of thing there are, so that a
// search can be refused long before it would pass its limit.
type census struct{ kinds, once, twice float64 }

// add notes how often one kind was drawn.
func (c *census) add(draws uint64) {
	c.kinds++
	switch draws {
	case 1:
		c.once++
	case 2:
		c.twice++
	}
}

// atLeast is the lower bound of Chao (1984), with room for chance where few kinds recur.
func (c *census) atLeast() float64 {
	const chance = 10
	return c.kinds + c.once*c.once/(2*(c.twice+chance))
}
