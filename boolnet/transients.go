package boolnet

import (
	"context"
	"math"
)

// A solver cannot tell that no path of hundreds of steps ends outside the known attractors. But
// where the way to an attractor is that long, the network has often forgotten its start much
// sooner, and only some thousands of states can end a short path. It is far quicker to ask for
// each of these, and see where it leads.

// maxTransients bounds the states that a search lists in this way.
const maxTransients = 1 << 21

// shorten prepares to list the ends of a short path in place of a long one, if they are few.
// It returns the length to ask for.
func (s *satSearch) shorten(ctx context.Context, long int) (steps int, err error) {
	if steps = s.mergingSteps(); steps == 0 {
		return long, nil
	}
	const freezingSteps = 32 // more would take long, and freeze few more genes
	frozen, err := s.freeze(ctx, min(steps, freezingSteps))
	if err != nil {
		return 0, err
	}
	smaller := newSATSearch(frozen.Watched(s.network.watch))
	if _, err := smaller.sample(ctx); err != nil {
		return 0, err
	}
	*s = *smaller
	s.places = map[string]int{}
	return steps, nil
}

// freeze returns the whole network, with each gene fixed that has the same value after every path of some steps.
func (s *satSearch) freeze(ctx context.Context, steps int) (*Network, error) {
	f, err := newFormula(s.network, s.rules, steps, false)
	if err != nil {
		return nil, err
	}
	frozen, known := s.whole, s.known()
	for gene, literal := range f.last {
		on := known.On(0, gene)
		if known.having([]setting{{gene, !on}}, 0).Len() > 0 {
			continue
		}
		varies, err := f.solve(ctx, s.end, literalIs(literal, !on))
		if err != nil {
			return nil, err
		}
		if !varies {
			frozen = frozen.Fix(s.kept[gene], on)
		}
	}
	return frozen, nil
}

// mergingSteps returns the length of path whose ends are quickest to list, to judge by
// random starts. It returns 0 if every short path has too many.
func (s *satSearch) mergingSteps() (quickest int) {
	const starts, stride, mostEnds = 16 * lanes, 4, 50_000
	const shortest, longest = 20, 64 // a sample misses most ends of a shorter path
	states, leastWork := RandomStates(s.end.genes, starts, 0), math.Inf(1)
	for steps := stride; steps <= longest; steps += stride {
		for first := 0; first < starts; first += lanes {
			s.advance(states.Slice(first, first+lanes), stride)
		}
		ends := kindsAmong(states)
		work := ends * float64(steps*steps) // the solver's time for one end grows about so
		if steps >= shortest && ends <= mostEnds && work < leastWork {
			quickest, leastWork = steps, work
		}
	}
	return quickest
}

// kindsAmong estimates how many different states a random sample was drawn from.
func kindsAmong(sample States) float64 {
	counts := map[string]uint64{}
	for i := range sample.Len() {
		counts[string(sample.state(i))]++
	}
	var seen census
	for _, count := range counts {
		seen.add(count)
	}
	return seen.atLeast()
}

// advance updates a block of states in place.
func (f *Follower) advance(states States, steps int) {
	f.start(states)
	for range steps {
		f.step()
	}
	f.state.store(states)
}

// listWay adds the end of the last path to the states found, and those after it. It reports whether
// they join an earlier way. If they do not, the state at which it stops is still to be followed.
func (s *satSearch) listWay() (joins bool) {
	first := s.found.Len()
	for len(s.places) < maxTransients {
		if place, met := s.places[string(s.end.packed)]; met {
			return place < first
		}
		s.places[string(s.end.packed)] = s.found.Len()
		s.found.add(s.end)
		s.advance(s.end, 1)
	}
	s.places = nil // from now on, paths are made longer instead
	return false
}
