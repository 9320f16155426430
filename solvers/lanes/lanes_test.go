package lanes

import (
	"fmt"
	"math"
	"testing"
)

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || a != a && b != b
}

func runOn(t *testing.T, on *target, b *Builder, options Options, before [][]float64) [][]float64 {
	t.Helper()
	p, err := b.compile(options, on)
	if err != nil {
		t.Fatal(err)
	}
	if _, interpreted := p.engine.(*interpreter); interpreted != (on == nil) {
		t.Fatal("the program fell back to the interpreter")
	}
	banks := cloneBanks(before)
	p.NewMachine().Run(banks...)
	return banks
}

func compareBanks(t *testing.T, what string, got, want [][]float64) {
	t.Helper()
	for bank := range want {
		for i := range want[bank] {
			if !sameBits(got[bank][i], want[bank][i]) {
				t.Fatalf("%s: bank %d[%d] is %v, want %v", what, bank, i, got[bank][i], want[bank][i])
			}
		}
	}
}

func TestInterpreterDoesWhatWasWritten(t *testing.T) {
	for seed := range uint64(400) {
		options := Options{Lanes: Vector << (seed / 4 % 2), Uniform: []int{uniformBank}}
		b, before, after := newRandomProgram(seed, options.Lanes)
		compareBanks(t, fmt.Sprint("seed ", seed), runOn(t, nil, b, options, before), after)
	}
}
