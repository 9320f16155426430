package ode

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A symmetric model that starts in perfect balance stays so, however unstable that is.
// Only growth that keeps the balance can then be real.

// twinsAt gives, for each moving state, the one that stands for it and its twins. Those began with the
// same value, have about the same still, and have the same rate wherever all twins are equal.
func (l *lane) twinsAt(now float64, state []slot) (first []int) {
	const sameRate = 1e-13 // as a share of what the state's whole size adds to it
	p, present := l.plan, l.getAll(nil, state)
	first = lookalikes(l.getAll(nil, p.initialsOfMoving()), present)
	for parted := true; parted; {
		y := make([]float64, len(first))
		for i, twin := range first {
			y[i] = present[twin] * (1 + ownPart(twin)/8)
		}
		rates := l.ratesAt(now, y)
		parted = false
		for i, twin := range first {
			scale := math.Abs(rates[i]) + math.Abs(float64(l.spectrum.slopes[p.pattern.diagonal[i]]*y[i]))
			if twin != i && !(math.Abs(rates[i]-rates[twin]) <= sameRate*scale) {
				first[i], parted = i, true
			}
		}
	}
	return first
}

// ownPart is between 0 and 1, and differs from state to state.
func ownPart(state int) float64 {
	_, part := math.Modf(float64(float64(state+1) * math.Phi)) // converted, so that no processor fuses it
	return part
}

// restoreBalance removes the rounding errors between twins, before they grow.
func (l *lane) restoreBalance(first []int) {
	p := l.plan
	for _, slots := range [][]slot{p.y, p.yBefore, p.drift, p.driftBefore} {
		for i, twin := range first {
			l.set(slots[i], l.get(slots[twin]))
		}
	}
}

func lookalikes(initial, present []float64) (first []int) {
	const alike = 1e-3 // as the steps so far may have multiplied their rounding errors
	order := make([]int, len(present))
	for i := range order {
		order[i] = i
	}
	first = slices.Clone(order)
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(initial[i], initial[j]), cmp.Compare(present[i], present[j]))
	})
	for k := 1; k < len(order); k++ {
		i, before := order[k], order[k-1]
		if initial[i] == initial[before] && math.Abs(present[i]-present[before]) <= alike*math.Abs(present[i]) {
			first[i] = first[before]
		}
	}
	return first
}

// balanced returns the spectrum of the changes in which twins move as one.
func (s *spectrum) balanced(first []int, moving []State) *spectrum {
	firstOf := func(i int) int {
		if i < len(first) {
			return first[i]
		}
		return i // a hub
	}
	p := &pattern{starts: []int{0}}
	var slopes []float64
	for i := range s.size() {
		row := map[int]float64{i: 0}
		if firstOf(i) == i {
			for e := s.starts[i]; e < s.starts[i+1]; e++ {
				row[firstOf(s.columns[e])] += s.slopes[e]
			}
		} else {
			row[i] = -1 // as nothing reads it, any decay will do
		}
		for _, j := range slices.Sorted(maps.Keys(row)) {
			if j == i {
				p.diagonal = append(p.diagonal, len(slopes))
			}
			p.columns, slopes = append(p.columns, j), append(slopes, row[j])
		}
		p.starts = append(p.starts, len(slopes))
	}
	p.chooseOrder()
	balanced := newSpectrum(p, moving)
	balanced.slopes = slopes
	return balanced
}
