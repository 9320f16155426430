package text

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAreWrittenAsTheLibraryWritesThem(t *testing.T) {
	check := func(value float64) {
		for _, near := range []float64{value, -value, math.Nextafter(value, 0), math.Nextafter(value, math.Inf(1))} {
			if got, want := string(Readable.Append([]byte("x"), near)), string(Readable.appendByLibrary([]byte("x"), near)); got != want {
				t.Fatalf("%b is written as %s, not %s", near, got, want)
			}
			if got, want := string(General.Append(nil, near)), strconv.FormatFloat(near, 'g', -1, 64); got != want {
				t.Fatalf("%b is written as %s, not %s", near, got, want)
			}
		}
	}
	for power := -1080; power <= 1024; power++ {
		check(math.Ldexp(1, power))
		check(math.Pow10(power))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		few := float64(random.Uint64() >> random.IntN(64))
		check(math.Float64frombits(random.Uint64()))
		check(few * math.Pow10(random.IntN(60)-30))
		check(math.Ldexp(few, random.IntN(100)-50)) // which may lie half way between two decimals
	}
	for value, want := range map[float64]string{1.5e-5: "0.000015", 9.5e-6: "9.5e-06", 120: "120", -3e14: "-300000000000000", 1e15: "1e+15", 0.1: "0.1"} {
		if got := string(Readable.Append(nil, value)); got != want {
			t.Errorf("%s is written as %s", want, got)
		}
	}
}
