package boolnet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"
)

// States is a list of states of one network, packed a bit to a gene. Copies share
// their storage, as slices do.
type States struct {
	genes int
	// packed holds each state in whole 64-bit words, first gene in the highest bit of
	// the first byte, so that states compare as their strings do.
	packed []byte
}

// NewStates returns count states with all genes off.
func NewStates(genes, count int) States {
	return States{genes, make([]byte, count*stateBytes(genes))}
}

// PackedStates returns states that are given as eight genes to a byte, the first in the
// highest bit. Each state starts a new byte, and the bits that it leaves over are 0.
func PackedStates(genes int, packed []byte) States {
	size := max(1, (genes+7)/8)
	s := NewStates(genes, len(packed)/size)
	for i := range s.Len() {
		copy(s.state(i), packed[i*size:][:size])
	}
	return s
}

// RandomStates returns count states in which each gene is on with even odds.
// A longer list from the same seed starts with the shorter one.
func RandomStates(genes, count int, seed uint64) States {
	s, source := NewStates(genes, count), rand.NewPCG(seed, 0)
	for i := range count {
		for first := 0; first < genes; first += 64 {
			s.setWord(i, first/64, source.Uint64()&^(^uint64(0)>>min(genes-first, 64)))
		}
	}
	return s
}

func stateBytes(genes int) int { return max(1, (genes+63)/64) * 8 }

// Len returns the number of states.
func (s States) Len() int { return len(s.packed) / stateBytes(s.genes) }

// On returns a gene's value in state i.
func (s States) On(i, gene int) bool {
	return s.packed[i*stateBytes(s.genes)+gene>>3]<<(gene&7) >= 0x80
}

// Set changes a gene's value in state i.
func (s States) Set(i, gene int, on bool) {
	at, shift := &s.packed[i*stateBytes(s.genes)+gene>>3], 7-gene&7
	*at = *at&^(1<<shift) | byte(constant(on))<<shift
}

// Fill makes every state a copy of the first of from.
func (s States) Fill(from States) {
	for done := copy(s.packed, from.state(0)); done < len(s.packed); done *= 2 {
		copy(s.packed[done:], s.packed[:done])
	}
}

// Text returns state i as a 0 or 1 for each gene.
func (s States) Text(i int) string {
	digits := make([]byte, s.genes)
	for gene := range digits {
		digits[gene] = '0' + byte(constant(s.On(i, gene)))
	}
	return string(digits)
}

// Slice returns the states from i up to j.
func (s States) Slice(i, j int) States {
	size := stateBytes(s.genes)
	return States{s.genes, s.packed[i*size : j*size : j*size]}
}

func (s *States) add(more States) { s.packed = append(s.packed, more.packed...) }

func (s States) state(i int) []byte { return s.Slice(i, i+1).packed }

// Attractor is a set of states that the network never leaves.
type Attractor struct {
	// States are in the order of updates, from the smallest. Those of an
	// asynchronous attractor are sorted.
	States States
	// Basin counts the start states that end here, if the search had start states.
	Basin uint64
}

func compareAttractors(a, b Attractor) int {
	return cmp.Or(cmp.Compare(len(a.States.packed), len(b.States.packed)), bytes.Compare(a.States.packed, b.States.packed))
}

func sorted(attractors []Attractor) []Attractor {
	slices.SortFunc(attractors, compareAttractors)
	return attractors
}

// listing counts the states that a search is about to return.
type listing struct{ genes, states int }

// maxListedBytes allows about four million states of up to 64 genes.
const maxListedBytes = 32 << 20

func (l *listing) add(states int) error {
	l.states += states
	if limit := maxListedBytes / stateBytes(l.genes); l.states > limit {
		return limitf("the attractors hold more than the limit of %d states", limit)
	}
	return nil
}

func (s States) word(i, word int) uint64 {
	return binary.BigEndian.Uint64(s.packed[i*stateBytes(s.genes)+8*word:])
}

func (s States) setWord(i, word int, value uint64) {
	binary.BigEndian.PutUint64(s.packed[i*stateBytes(s.genes)+8*word:], value)
}
