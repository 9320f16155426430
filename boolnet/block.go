package boolnet

import (
	"iter"
	"math/bits"
)

const (
	vectorWords = 8
	laneBits    = 9
	lanes       = 1 << laneBits
)

// vector holds one bit for each lane. Lane 0 is the highest bit of the first word.
type vector [vectorWords]uint64

// block holds a state in each lane, as a vector for each gene.
type block []vector

func fill(on bool) (v vector) {
	for w := range v {
		v[w] = -uint64(constant(on))
	}
	return v
}

// firstLanes has the first count lanes on.
func firstLanes(count int) (v vector) {
	for w := range v {
		v[w] = ^(^uint64(0) >> min(max(count-64*w, 0), 64))
	}
	return v
}

// counting is the vector in which each lane holds one bit of its own number.
func counting(bit int) (v vector) {
	for lane := range lanes {
		v[lane/64] |= uint64(lane>>bit&1) << (63 - lane%64)
	}
	return v
}

func (v *vector) set(lane int) { v[lane/64] |= 1 << (63 - lane%64) }
func (v *vector) empty() bool  { return *v == vector{} }

// remove turns off the lanes that are on in other, and returns those that changed.
func (v *vector) remove(other vector) (removed vector) {
	for w := range v {
		removed[w] = v[w] & other[w]
		v[w] &^= other[w]
	}
	return removed
}

// lanes yields the lanes that are on.
func (v vector) lanes() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range v {
			for ; word != 0; word &= word - 1 {
				if !yield(64*w + 63 - bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// equal returns the lanes in which two blocks hold the same state.
func (b block) equal(other block) vector {
	var d0, d1, d2, d3, d4, d5, d6, d7 uint64
	for gene := range b {
		x, y := &b[gene], &other[gene]
		d0, d1, d2, d3 = d0|(x[0]^y[0]), d1|(x[1]^y[1]), d2|(x[2]^y[2]), d3|(x[3]^y[3])
		d4, d5, d6, d7 = d4|(x[4]^y[4]), d5|(x[5]^y[5]), d6|(x[6]^y[6]), d7|(x[7]^y[7])
	}
	return vector{^d0, ^d1, ^d2, ^d3, ^d4, ^d5, ^d6, ^d7}
}

// keepLeast replaces each lane's state by other's, if that is smaller.
func (b block) keepLeast(other block) {
	other = other[:len(b)]
	for w := range vectorWords {
		var less, more uint64
		for gene := range b {
			mine, theirs := b[gene][w], other[gene][w]
			less |= mine &^ theirs &^ more
			more |= theirs &^ mine &^ less
			b[gene][w] = mine ^ (mine^theirs)&less
		}
	}
}

// take copies other's states in the chosen lanes.
func (b block) take(other block, chosen vector) {
	for gene := range b {
		for w, mask := range chosen {
			b[gene][w] ^= (b[gene][w] ^ other[gene][w]) & mask
		}
	}
}

// load puts up to a block's worth of states in the first lanes.
func (b block) load(states States) {
	for w, count := 0, states.Len(); 64*w < count; w++ {
		for first := 0; first < len(b); first += 64 {
			var square [64]uint64
			for i := range min(64, count-64*w) {
				square[i] = states.word(64*w+i, first/64)
			}
			transpose(&square)
			for i := range min(64, len(b)-first) {
				b[first+i][w] = square[i]
			}
		}
	}
}

// store is the reverse of load.
func (b block) store(states States) {
	for w, count := 0, states.Len(); 64*w < count; w++ {
		for first := 0; first < len(b); first += 64 {
			var square [64]uint64
			for i := range min(64, len(b)-first) {
				square[i] = b[first+i][w]
			}
			transpose(&square)
			for i := range min(64, count-64*w) {
				states.setWord(64*w+i, first/64, square[i])
			}
		}
	}
}

// transpose mirrors a square of bits, by swapping ever smaller corners. Eight rows
// at a time stay in registers for three sizes of corner.
func transpose(s *[64]uint64) {
	for i := range 8 {
		a, b, c, d, e, f, g, h := s[i], s[i+8], s[i+16], s[i+24], s[i+32], s[i+40], s[i+48], s[i+56]
		a, e, b, f = swapCorners(a, e, b, f, 32, 0x00000000ffffffff)
		c, g, d, h = swapCorners(c, g, d, h, 32, 0x00000000ffffffff)
		a, c, b, d = swapCorners(a, c, b, d, 16, 0x0000ffff0000ffff)
		e, g, f, h = swapCorners(e, g, f, h, 16, 0x0000ffff0000ffff)
		s[i], s[i+8], s[i+16], s[i+24] = swapCorners(a, b, c, d, 8, 0x00ff00ff00ff00ff)
		s[i+32], s[i+40], s[i+48], s[i+56] = swapCorners(e, f, g, h, 8, 0x00ff00ff00ff00ff)
	}
	for i := 0; i < 64; i += 8 {
		r := (*[8]uint64)(s[i:])
		a, e, b, f := swapCorners(r[0], r[4], r[1], r[5], 4, 0x0f0f0f0f0f0f0f0f)
		c, g, d, h := swapCorners(r[2], r[6], r[3], r[7], 4, 0x0f0f0f0f0f0f0f0f)
		a, c, b, d = swapCorners(a, c, b, d, 2, 0x3333333333333333)
		e, g, f, h = swapCorners(e, g, f, h, 2, 0x3333333333333333)
		r[0], r[1], r[2], r[3] = swapCorners(a, b, c, d, 1, 0x5555555555555555)
		r[4], r[5], r[6], r[7] = swapCorners(e, f, g, h, 1, 0x5555555555555555)
	}
}

// swapCorners exchanges the masked bits of a with those size places higher in b,
// and likewise for c and d.
func swapCorners(a, b, c, d uint64, size uint, mask uint64) (_, _, _, _ uint64) {
	x, y := (a^b>>size)&mask, (c^d>>size)&mask
	return a ^ x, b ^ x<<size, c ^ y, d ^ y<<size
}
