package boolnet

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/go-air/gini/z"
)

// Limits of a SAT search.
const (
	maxSolutions = 1 << 17 // attractors
	// maxWandering bounds the steps that a start takes to its attractor, beyond one for each gene.
	maxWandering = 1000
)

// SAT returns all synchronous attractors of a network of any size, without basins.
//
// It follows Dubrova and Teslenko (2011): ask for a path that ends outside the known
// attractors, and make it longer whenever it only leads to one of them. When there
// is no such path, all are known. Random starts find most of them beforehand, and
// show whether paths would be too long (see transients.go).
// If it is stopped, the attractors found so far come with the error, as they do from [Network.Cycles].
func (n *Network) SAT(ctx context.Context) ([]Attractor, error) {
	if inputs := len(n.inputs()); math.Ldexp(1, inputs) > maxSolutions {
		return nil, limitf("SAT search is limited to %d attractors, and %d free inputs make at least 2^%d", maxSolutions, inputs, inputs)
	}
	s := newSATSearch(n)
	if err := s.refuseMultitude(ctx, 1); err != nil {
		return nil, err
	}
	return s.result(ctx, s.findAll(ctx))
}

func (s *satSearch) findAll(ctx context.Context) error {
	const longPath, shortCycle = 100, 16
	steps, err := s.sample(ctx)
	if err != nil {
		return err
	}
	if steps > longPath {
		if steps, err = s.shorten(ctx, steps); err != nil {
			return err
		}
		// The rest may never be solved, while short cycles cost little, and those with tiny basins are among them.
		if err := s.findCycles(ctx, shortCycle); err != nil {
			return err
		}
	}
	s.steps, s.closed = steps, false
	return s.explore(ctx, nil, s.known())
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
	return s.result(ctx, s.findCycles(ctx, maxLength))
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
	core
	*Follower      // of the core; it holds the attractors found
	steps     int  // of the paths asked for
	closed    bool // whether they must be cycles
	complete  int  // as in Progress
	end       States
	rules     *ruleClauses
	// found holds the states that paths have led to. Each leads to a known attractor, or lies on one.
	found  States
	places map[string]int // of each of those, or nil unless the ways to attractors are being listed
}

// setting is a gene's value at the end of a path.
type setting struct {
	gene int
	on   bool
}

func newSATSearch(n *Network) *satSearch {
	c, network := newCore(n)
	genes := len(network.genes)
	return &satSearch{core: c, Follower: NewFollower(network), rules: newRuleClauses(network), end: NewStates(genes, 1), found: NewStates(genes, 0)}
}

// known returns the states of those attractors found so far on which the paths asked for could end.
func (s *satSearch) known() States {
	states := NewStates(s.end.genes, 0)
	for _, attractor := range s.attractors {
		if !s.closed || s.steps%attractor.States.Len() == 0 {
			states.add(attractor.States)
		}
	}
	return states
}

func (s *satSearch) report() {
	s.network.report(Progress{Attractors: len(s.attractors), Complete: s.complete, Steps: s.steps, Closed: s.closed})
}

// result returns the attractors found, with what ended the search.
func (s *satSearch) result(ctx context.Context, ended error) ([]Attractor, error) {
	if _, tooLarge := errors.AsType[*LimitError](ended); tooLarge {
		return nil, ended
	}
	attractors, err := s.expand(context.WithoutCancel(ctx), s.attractors)
	return attractors, cmp.Or(err, ended)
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

// sample follows random starts until they stop finding attractors. It returns a length of
// path that brings each of them to its attractor.
func (s *satSearch) sample(ctx context.Context) (longest int, err error) {
	const quietBlocks, margin = 4, 1.2
	reached, steps := make([]int, lanes), make([]int, lanes)
	for seed, quiet := uint64(0), 0; quiet < quietBlocks; seed++ {
		known := len(s.attractors)
		if err := s.follow(ctx, RandomStates(s.end.genes, lanes, seed), reached, steps); err != nil {
			return 0, err
		}
		longest = max(longest, slices.Max(steps)+1)
		if limit := maxWandering + len(s.whole.genes); seed == 0 && longest > limit+1 && s.mergingSteps() == 0 {
			return 0, limitf("SAT search is limited to %d steps on the way to an attractor of this network, and a random start takes %d", limit, longest-1)
		}
		quiet++
		if len(s.attractors) > known {
			quiet = 0
		}
		var seen census
		for _, attractor := range s.attractors {
			seen.add(attractor.Basin)
		}
		if seen.atLeast() > margin*maxSolutions {
			return 0, limitf("SAT search is limited to %d attractors, and random starts show that there are more", maxSolutions)
		}
	}
	return longest, nil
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

// explore finds every attractor that has a state with the given settings. known holds
// states with those settings that lead to no new one.
func (s *satSearch) explore(ctx context.Context, settings []setting, known States) error {
	// The solver slows down with each solution that it must avoid, so after this
	// many the states are split in two, with a new solver for each half.
	const solutionsPerSolver = 512
	s.report()
	f, err := newFormula(s.network, s.rules, s.steps, s.closed)
	if err != nil {
		return err
	}
	for _, x := range settings {
		f.clause(literalIs(f.last[x.gene], x.on))
	}
	f.forbid(known)
	ends := NewStates(s.end.genes, 0)
	for ends.Len() < solutionsPerSolver {
		if found, err := f.solve(ctx, s.end); !found {
			return err
		}
		ends.add(s.end)
		first := s.found.Len()
		if err := s.pursue(ctx); err != nil {
			return err
		}
		if fresh := s.found.having(settings, first); fresh.Len() > 0 {
			f.forbid(fresh)
			known.add(fresh)
			continue
		}
		s.steps += 1 + s.steps/2
		if err := checkLength(s.network, s.steps); err != nil {
			return err
		}
		s.report()
		f.extend(s.steps - f.length)
	}
	gene, first := evenestGene(ends), s.found.Len()
	for _, on := range []bool{false, true} {
		half := append(slices.Clip(settings), setting{gene, on})
		inHalf := known.having(half, 0)
		inHalf.add(s.found.having(half, first))
		if err := s.explore(ctx, half, inHalf); err != nil {
			return err
		}
	}
	return nil
}

// pursue follows the end of the last path, and adds what is new to the states found.
func (s *satSearch) pursue(ctx context.Context) error {
	if s.places != nil && !s.closed && s.listWay() {
		return nil
	}
	count := len(s.attractors)
	if err := s.follow(ctx, s.end, make([]int, 1), nil); err != nil {
		return err
	}
	if len(s.attractors) > count {
		s.found.add(s.attractors[count].States)
	}
	return nil
}

// having returns the states, from the first on, that have the settings.
func (s States) having(settings []setting, first int) States {
	chosen := NewStates(s.genes, 0)
	for i := first; i < s.Len(); i++ {
		if !slices.ContainsFunc(settings, func(x setting) bool { return s.On(i, x.gene) != x.on }) {
			chosen.add(s.Slice(i, i+1))
		}
	}
	return chosen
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
