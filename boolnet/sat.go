package boolnet

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/go-air/gini/z"
)

// maxSolutions bounds the attractors of a SAT search.
const maxSolutions = 1 << 17

// SAT returns all synchronous attractors of a network of any size, without basins.
//
// It follows Dubrova and Teslenko (2011): ask for a path that ends outside the known
// attractors, and make it longer whenever it only leads to one of them. When there
// is no such path, all are known. Random starts find most of them beforehand.
// If it is stopped, the attractors found so far come with the error, as they do from [Network.Cycles].
func (n *Network) SAT(ctx context.Context) ([]Attractor, error) {
	if inputs := len(n.inputs()); math.Ldexp(1, inputs) > maxSolutions {
		return nil, limitf("SAT search is limited to %d attractors, and %d free inputs make at least 2^%d", maxSolutions, inputs, inputs)
	}
	s := newSATSearch(n)
	if err := s.refuseMultitude(ctx, 1); err != nil {
		return nil, err
	}
	err := s.sample(ctx)
	// Long paths may never be solved, while short cycles cost little, and those with tiny basins are among them.
	const longPath, shortCycle = 100, 16
	steps := s.steps
	if err == nil && steps > longPath {
		err = s.findCycles(ctx, shortCycle)
	}
	if err == nil {
		s.steps, s.closed = steps, false
		err = s.explore(ctx, nil, s.known())
	}
	return s.result(), err
}

// Cycles returns the synchronous attractors of up to maxLength states, by SAT and
// without basins. Those of one state are the fixed points, in any order of updates.
func (n *Network) Cycles(ctx context.Context, maxLength int) ([]Attractor, error) {
	// There is a search for each length, so with many, one for all is quicker.
	const manyLengths = 64
	if maxLength > manyLengths {
		all, err := n.SAT(ctx)
		if _, tooLarge := errors.AsType[*LimitError](err); !tooLarge {
			return slices.DeleteFunc(all, func(a Attractor) bool { return a.States.Len() > maxLength }), err
		}
	}
	s := newSATSearch(n)
	if err := checkLength(s.network, maxLength); err != nil {
		return nil, err
	}
	err := s.findCycles(ctx, maxLength)
	return s.result(), err
}

// findCycles goes from the shortest up, as each length may take far longer than the last.
func (s *satSearch) findCycles(ctx context.Context, maxLength int) error {
	s.closed = true
	for s.steps = 1; s.steps <= maxLength; s.steps++ {
		if err := s.refuseMultitude(ctx, s.steps); err != nil {
			return err
		}
		if err := s.explore(ctx, nil, s.known()); err != nil {
			return err
		}
		s.complete = s.steps
		s.report()
	}
	return nil
}

type satSearch struct {
	*Follower      // holds the attractors found
	steps     int  // of the paths asked for
	closed    bool // whether they must be cycles
	complete  int  // as in Progress
	end       States
	rules     *ruleClauses
}

// setting is a gene's value at the end of a path.
type setting struct {
	gene int
	on   bool
}

func newSATSearch(n *Network) *satSearch {
	values := n.fixedValues()
	n.percolate(values)
	decided := *n
	decided.rules, decided.fixed = slices.Clone(n.rules), slices.Clone(n.fixed)
	for gene, value := range values {
		if value != varying {
			decided.rules[gene], decided.fixed[gene] = value, true
		}
	}
	return &satSearch{Follower: NewFollower(&decided), rules: newRuleClauses(&decided), end: NewStates(len(n.genes), 1)}
}

// known lists the attractors found so far on which the paths asked for could end.
func (s *satSearch) known() (numbers []int) {
	for number, attractor := range s.attractors {
		if !s.closed || s.steps%attractor.States.Len() == 0 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (s *satSearch) report() {
	s.network.report(Progress{Attractors: len(s.attractors), Complete: s.complete})
}

func (s *satSearch) result() []Attractor {
	for i := range s.attractors {
		s.attractors[i].Basin = 0
	}
	return sorted(s.attractors)
}

func (s *satSearch) follow(ctx context.Context, starts States, reached, steps []int) error {
	if err := s.followAll(ctx, starts, reached, steps, func(Progress) {}); err != nil {
		return err
	}
	s.report()
	if len(s.attractors) > maxSolutions {
		return limitf("SAT search is limited to %d attractors, and there are more", maxSolutions)
	}
	return nil
}

// sample follows random starts until they stop finding attractors. The longest way
// that one of them takes is the first length of path to ask for.
func (s *satSearch) sample(ctx context.Context) error {
	const batch, margin = 4 * lanes, 1.2
	reached, steps := make([]int, batch), make([]int, batch)
	for seed, known := uint64(0), -1; known < len(s.attractors); seed++ {
		known = len(s.attractors)
		if err := s.follow(ctx, RandomStates(s.end.genes, batch, seed), reached, steps); err != nil {
			return err
		}
		s.steps = max(s.steps, slices.Max(steps)+1)
		var seen census
		for _, attractor := range s.attractors {
			seen.add(attractor.Basin)
		}
		if seen.atLeast() > margin*maxSolutions {
			return limitf("SAT search is limited to %d attractors, and random starts show that there are more", maxSolutions)
		}
	}
	return nil
}

// refuseMultitude tries some random settings of the inputs, and refuses a search
// if the cycles of some period, to judge by these, are far too many.
func (s *satSearch) refuseMultitude(ctx context.Context, period int) error {
	const tries, mostCounted, enough, margin = 256, 128, 16, 2
	inputs := s.network.inputs()
	settings := math.Ldexp(1, len(inputs))
	if settings*mostCounted <= margin*maxSolutions {
		return nil
	}
	f, err := newFormula(s.network, s.rules, period, true)
	if err != nil {
		return err
	}
	draws, assumed := RandomStates(len(inputs), tries, 0), make([]z.Lit, len(inputs))
	fertile, solutions := 0, 0 // settings with a solution, and the states on their cycles
	for try := range tries {
		for i, gene := range inputs {
			assumed[i] = literalIs(f.last[gene], draws.On(try, i))
		}
		count, err := f.count(ctx, mostCounted, assumed)
		if err != nil {
			return err
		}
		fertile, solutions = fertile+min(count, 1), solutions+count
		estimate := settings * float64(solutions) / float64(period*(try+1))
		if fertile >= enough && estimate > margin*maxSolutions {
			return limitf("SAT search is limited to %d attractors, and %d free inputs make about %.0e or more", maxSolutions, len(inputs), estimate)
		}
		if fertile >= 2*enough {
			break
		}
	}
	return nil
}

// explore finds every attractor that has a state with the given settings. known
// lists some that were found before.
func (s *satSearch) explore(ctx context.Context, settings []setting, known []int) error {
	// The solver slows down with each solution that it must avoid, so after this
	// many the states are split in two, with a new solver for each half.
	const solutionsPerSolver = 512
	f, err := newFormula(s.network, s.rules, s.steps, s.closed)
	if err != nil {
		return err
	}
	for _, x := range settings {
		f.clause(literalIs(f.last[x.gene], x.on))
	}
	known = slices.DeleteFunc(slices.Clone(known), func(number int) bool { return !s.forbid(f, number, settings) })
	forbidden := map[int]bool{}
	for _, number := range known {
		forbidden[number] = true
	}
	ends := States{genes: s.end.genes}
	for ends.Len() < solutionsPerSolver {
		if found, err := f.solve(ctx, s.end); !found {
			return err
		}
		var reached [1]int
		if err := s.follow(ctx, s.end, reached[:], nil); err != nil {
			return err
		}
		if number := reached[0]; !forbidden[number] {
			s.forbid(f, number, settings)
			forbidden[number], known = true, append(known, number)
			ends.packed = append(ends.packed, s.end.packed...)
			continue
		}
		s.steps += 1 + s.steps/2
		if err := checkLength(s.network, s.steps); err != nil {
			return err
		}
		f.extend(s.steps - f.length)
	}
	gene := evenestGene(ends)
	if err := s.explore(ctx, append(slices.Clip(settings), setting{gene, false}), known); err != nil {
		return err
	}
	return s.explore(ctx, append(slices.Clip(settings), setting{gene, true}), known)
}

// forbid rules out an attractor's states, and reports whether any has the settings.
func (s *satSearch) forbid(f *formula, number int, settings []setting) (some bool) {
	states := s.attractors[number].States
	for i := range states.Len() {
		if !slices.ContainsFunc(settings, func(x setting) bool { return states.On(i, x.gene) != x.on }) {
			f.forbid(states, i)
			some = true
		}
	}
	return some
}

// evenestGene returns the gene that is on in nearest to half of the states.
func evenestGene(states States) (evenest int) {
	best := 0
	for gene := range states.genes {
		on := 0
		for i := range states.Len() {
			on += int(constant(states.On(i, gene)))
		}
		if fewer := min(on, states.Len()-on); fewer > best {
			evenest, best = gene, fewer
		}
	}
	return evenest
}
