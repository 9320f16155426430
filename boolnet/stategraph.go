package boolnet

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// stateSet has a bit for each state. A state's number has the last gene in its
// lowest bit, and state 0 is the highest bit of the first word.
type stateSet []uint64

func (s stateSet) has(state int) bool { return s[state>>6]<<(state&63)>>63 == 1 }

// wordBits is the number of genes that vary within one word of a stateSet.
const wordBits = 6

// stateGraph is the asynchronous transition graph of a network.
type stateGraph struct {
	genes int
	// flips[w*genes+b] holds the states of word w in which bit b is about to change.
	flips []uint64
	// open holds the states not yet known to lead to an attractor that was found.
	// No transition leaves it.
	open, ahead stateSet
	queued      []bool
}

func (g *stateGraph) build(n *Network) {
	g.genes = len(n.genes)
	words := 1 << max(0, g.genes-wordBits)
	g.flips = zeroed(g.flips, words*g.genes)
	g.open, g.ahead, g.queued = zeroed(g.open, words), zeroed(g.ahead, words), zeroed(g.queued, words)
	order := make([]int, g.genes)
	for bit := range order {
		order[bit] = g.genes - 1 - bit
	}
	m, settings := newMachine(n), newCounter(order)
	used := firstLanes(settings.settings())
	for number := range settings.blocks() {
		settings.load(m.state, number)
		m.evaluate()
		for w := range min(words, vectorWords) {
			word := number*vectorWords + w
			g.open[word] = used[w]
			for bit, gene := range order {
				g.flips[word*g.genes+bit] = (m.state[gene][w] ^ m.next[gene][w]) & used[w]
			}
		}
	}
}

func zeroed[T any](buffer []T, size int) []T {
	if cap(buffer) < size {
		return make([]T, size)
	}
	clear(buffer[:size])
	return buffer[:size]
}

// attractors follows Xie and Beerel (2000): the states ahead of a pivot are an
// attractor if all of them lead back to it, and either way no other attractor holds
// a state that leads to the pivot. It returns one-word states.
func (g *stateGraph) attractors(ctx context.Context, listed *listing) ([][]uint64, error) {
	found, err := g.fixedPoints(listed)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 1)) // only the speed depends on it
	for word := 0; word < len(g.open); {
		if g.open[word] == 0 {
			word++
			continue
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		pivot := g.wander(word<<wordBits+bits.LeadingZeros64(g.open[word]), random)
		touched := g.spread(pivot)
		g.open[pivot>>wordBits] &^= 1 << (63 - pivot&63)
		g.closeBehind([]int32{int32(pivot >> wordBits)})
		if !slices.ContainsFunc(touched, func(w int32) bool { return g.ahead[w]&g.open[w] != 0 }) {
			slices.Sort(touched)
			var states []uint64
			for _, w := range touched {
				if err := listed.add(bits.OnesCount64(g.ahead[w])); err != nil {
					return nil, err
				}
				states = g.appendStates(states, int(w), g.ahead[w])
			}
			found = append(found, states)
		}
		for _, w := range touched {
			g.ahead[w] = 0
		}
	}
	return found, context.Cause(ctx)
}

// fixedPoints finds them all in one pass, and closes their basins together.
func (g *stateGraph) fixedPoints(listed *listing) ([][]uint64, error) {
	var states []uint64
	var seeds []int32
	for word, still := range g.open {
		for _, flips := range g.flipsOf(word) {
			still &^= flips
		}
		if still != 0 {
			if err := listed.add(bits.OnesCount64(still)); err != nil {
				return nil, err
			}
			states, seeds = g.appendStates(states, word, still), append(seeds, int32(word))
			g.open[word] &^= still
		}
	}
	g.closeBehind(seeds)
	return slices.Collect(slices.Chunk(states, 1)), nil
}

func (g *stateGraph) flipsOf(word int) []uint64 { return g.flips[word*g.genes:][:g.genes] }

func (g *stateGraph) appendStates(states []uint64, word int, members uint64) []uint64 {
	for members != 0 {
		lane := bits.LeadingZeros64(members)
		states = append(states, uint64(word<<wordBits+lane)<<(64-g.genes))
		members &^= 1 << (63 - lane)
	}
	return states
}

// wander takes random steps, which most often end in an attractor.
func (g *stateGraph) wander(state int, random *rand.Rand) int {
	for range 16 * g.genes * g.genes {
		if bit := random.IntN(g.genes); stateSet(g.flipsOf(state >> wordBits)[bit:]).has(state & 63) {
			state ^= 1 << bit
		}
	}
	return state
}

// flipped returns the states of a word with one of their low bits changed.
func flipped(states uint64, bit int) uint64 {
	mask, distance := lowHalves[bit], uint(1)<<bit&63
	return states&mask<<distance | states>>distance&mask
}

var lowHalves = [wordBits]uint64{
	0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
	0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff,
}

// drain visits the queued words, and those that visit queues, until none is left.
func (g *stateGraph) drain(queue []int32, visit func(word int, enqueue func(int))) {
	var later []int32
	enqueue := func(word int) {
		if !g.queued[word] {
			g.queued[word] = true
			later = append(later, int32(word))
		}
	}
	for len(queue) > 0 {
		for _, word := range queue {
			g.queued[word] = false
			visit(int(word), enqueue)
		}
		slices.Sort(later) // memory is then read in order
		queue, later = later, queue[:0]
	}
}

// spread puts all that can follow a state in g.ahead, and returns the words in use.
func (g *stateGraph) spread(state int) []int32 {
	touched := []int32{int32(state >> wordBits)}
	g.ahead[state>>wordBits] = 1 << (63 - state&63)
	g.drain(slices.Clone(touched), func(word int, enqueue func(int)) {
		flips, states := g.flipsOf(word), g.ahead[word]
		for before := uint64(0); states != before; {
			before = states
			for bit := range min(g.genes, wordBits) {
				states |= flipped(states&flips[bit], bit)
			}
		}
		g.ahead[word] = states
		for bit := wordBits; bit < g.genes; bit++ {
			other := word ^ 1<<(bit-wordBits)
			if fresh := states & flips[bit] &^ g.ahead[other]; fresh != 0 {
				if g.ahead[other] == 0 {
					touched = append(touched, int32(other))
				}
				g.ahead[other] |= fresh
				enqueue(other)
			}
		}
	})
	return touched
}

// closeBehind takes out of g.open all that leads to the closed states of some words.
func (g *stateGraph) closeBehind(words []int32) {
	g.drain(words, func(word int, enqueue func(int)) {
		flips, closed := g.flipsOf(word), ^g.open[word]
		for before := uint64(0); closed != before; {
			before = closed
			for bit := range min(g.genes, wordBits) {
				closed |= flipped(closed, bit) & flips[bit]
			}
		}
		g.open[word] = ^closed
		for bit := wordBits; bit < g.genes; bit++ {
			other := word ^ 1<<(bit-wordBits)
			if fresh := closed & g.open[other]; fresh != 0 && fresh&g.flips[other*g.genes+bit] != 0 {
				g.open[other] &^= fresh & g.flips[other*g.genes+bit]
				enqueue(other)
			}
		}
	})
}
