package text

import (
	"math/big"
	"math/bits"
	"sync/atomic"
)

// shortest returns the decimal with the fewest digits that reads back as mantissa × 2^exponent,
// and of those the nearest, as digits × 10^power. The digits number 16 or 17, with zeros at
// their end. The number must be normal, and no power of two.
//
// This is Giulietti's Schubfach method. In units of 10^power, the numbers that read back
// rightly span from 1 to 10, so they include a whole number and at most one multiple of ten.
func shortest(mantissa uint64, exponent int) (digits uint64, power int) {
	const log10Of2, log2Of10 = 1262611, 1741647 // times 2²² and 2¹⁹
	power = exponent * log10Of2 >> 22
	shift := uint(exponent+(-power*log2Of10>>19)+1) % 64
	scale := scales[power-leastPower].Load()
	if scale == nil {
		scale = makeScale(power)
	}
	// These count quarters. A number half way between two floats reads as the even one.
	middle := scale.times(4 * mantissa << shift)
	low := scale.times((4*mantissa-2)<<shift) + mantissa&1
	high := scale.times((4*mantissa+2)<<shift) - mantissa&1
	digits = (middle + 1 + middle>>2&1) >> 2
	if tens := high / 40 * 10; 4*tens >= low {
		digits = tens
	}
	return digits, power
}

// scale is the first 128 bits of a power of ten, rounded up.
type scale struct{ high, low uint64 }

const leastPower, mostPower = -324, 292

// scales holds 10^-power for each power that has been needed.
var scales [mostPower - leastPower + 1]atomic.Pointer[scale]

func makeScale(power int) *scale {
	exact := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(power, -power))), nil)
	value := new(big.Float).SetPrec(128).SetMode(big.AwayFromZero)
	if power > 0 {
		value.Quo(big.NewFloat(1), new(big.Float).SetInt(exact))
	} else {
		value.SetInt(exact)
	}
	whole, _ := value.SetMantExp(value, 128-value.MantExp(nil)).Int(nil)
	high, low := whole.QuoRem(whole, new(big.Int).Lsh(big.NewInt(1), 64), new(big.Int))
	made := &scale{high.Uint64(), low.Uint64()}
	scales[power-leastPower].Store(made)
	return made
}

// times returns the product over 2¹²⁸, made odd if it is not whole, which keeps its order among even numbers.
func (s *scale) times(x uint64) uint64 {
	carried, _ := bits.Mul64(s.low, x)
	whole, fraction := bits.Mul64(s.high, x)
	fraction, carry := bits.Add64(fraction, carried, 0)
	return (whole + carry) | min(fraction>>1, 1)
}
