package lanes

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"
)

var programs = flag.Int("programs", 500, "how many random programs to try")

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

func presentTargets() []*target {
	return slices.DeleteFunc(targets(), func(t *target) bool { return !t.present })
}

func TestEveryBackEndGivesTheInterpretersBits(t *testing.T) {
	for seed := range uint64(*programs) {
		options := Options{Lanes: Vector * int(1+seed/4%4), Uniform: []int{uniformBank}, Fuse: seed%7 < 3}
		b, before, _ := newRandomProgram(seed, options.Lanes)
		want := runOn(t, nil, b, options, before)
		for _, on := range presentTargets() {
			compareBanks(t, fmt.Sprint(on.name, ", seed ", seed), runOn(t, on, b, options, before), want)
			// With hardly any registers, every kind of spill happens.
			on.registers, on.masks, on.pointers = 5+int(seed%4), min(on.masks, 1), on.pointers[:2+seed%3]
			compareBanks(t, fmt.Sprint("small ", on.name, ", seed ", seed), runOn(t, on, b, options, before), want)
		}
	}
}
