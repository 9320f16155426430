package text

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Notation says which numbers have no exponent: those whose first digit stands at one of these powers of ten.
type Notation struct{ least, most int }

var (
	// General is the format 'g' of strconv.
	General = Notation{-4, 5}
	// Readable spares more numbers their exponent, for people to read.
	Readable = Notation{-5, 14}
)

// Append writes a number with the fewest digits that read back exactly. It gives what
// strconv does, twice as fast, which decides the time of writing a large table.
// It may overwrite out's spare capacity.
func (n Notation) Append(out []byte, value float64) []byte {
	const fractionBits, bias, notFinite, room = 52, 1075, 0x7ff, 48
	word := math.Float64bits(value)
	fraction, exponent := word&(1<<fractionBits-1), int(word>>fractionBits&notFinite)
	if word == 0 {
		return append(out, '0')
	}
	if fraction == 0 || exponent == 0 || exponent == notFinite {
		return n.appendByLibrary(out, value)
	}
	digits, power := shortest(fraction|1<<fractionBits, exponent-bias)
	if digits < 1e16 {
		digits, power = 10*digits, power-1
	}
	out = slices.Grow(out, room)
	start := len(out) + int(word>>63)
	out = append(out, '-')
	return out[:start+n.layOut((*[room - 1]byte)(out[start:start+room-1]), digits, power+16)]
}

func (n Notation) appendByLibrary(out []byte, value float64) []byte {
	if size := math.Abs(value); math.Pow10(n.least) <= size && size < math.Pow10(n.most+1) {
		return strconv.AppendFloat(out, value, 'f', -1, 64)
	}
	return strconv.AppendFloat(out, value, 'g', -1, 64)
}

// layOut writes 17 digits, of which the first stands at a power of ten, less the zeros at
// their end. It returns the length of the text, and leaves scraps beyond that.
func (n Notation) layOut(text *[47]byte, digits uint64, power int) (length int) {
	const zeros = 0x3030303030303030
	first, middle, last := byte(digits/1e16)+'0', spread(digits/1e8%1e8), spread(digits%1e8)
	count := 17 - bits.LeadingZeros64(last)/8
	if last == 0 {
		count = 9 - bits.LeadingZeros64(middle)/8
	}
	if n.least <= power && power < 0 {
		put(text[:], zeros)
		text[1], text[1-power] = '.', first
		put(text[2-power:], middle+zeros)
		put(text[10-power:], last+zeros)
		return 1 - power + count
	}
	plain, whole := 0 <= power && power <= n.most, 1
	text[0] = first
	put(text[2:], middle+zeros)
	put(text[10:], last+zeros)
	for ; plain && whole <= power; whole++ {
		text[whole] = text[whole+1]
	}
	text[whole], length = '.', whole
	if count > whole {
		length = count + 1
	}
	if plain {
		return length
	}
	return len(appendExponent(text[:length], power))
}

func put(text []byte, eight uint64) { binary.LittleEndian.PutUint64(text, eight) }

func appendExponent(out []byte, power int) []byte {
	sign := byte('+')
	if power < 0 {
		sign, power = '-', -power
	}
	out = append(out, 'e', sign)
	if power >= 100 {
		out = append(out, '0'+byte(power/100))
	}
	return append(out, '0'+byte(power/10%10), '0'+byte(power%10))
}

// spread gives each of a number's eight digits a byte, the first in the lowest. It parts
// them in two, four and eight, dividing all the parts by one multiplication.
func spread(number uint64) uint64 {
	fours := number/10_000 | number%10_000<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (twos-10*tens)<<8
}
