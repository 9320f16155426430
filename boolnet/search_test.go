package boolnet

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func parse(rules string) *Network { return must(Parse("test", []byte(rules))) }

func randomNetwork(random *rand.Rand, genes int) *Network {
	var formula func(depth int) string
	formula = func(depth int) string {
		if depth == 0 || random.IntN(5) == 0 {
			return fmt.Sprint([]string{"", "!"}[random.IntN(2)], "g", random.IntN(genes))
		}
		shape := []string{"(%s & %s)", "(%s | %s)", "sumis(%s, %s, 1)"}[random.IntN(3)]
		return fmt.Sprintf(shape, formula(depth-1), formula(depth-1))
	}
	var rules strings.Builder
	for gene := range genes {
		rule := formula(2 + random.IntN(3)) // SAT is told small and large rules in different ways
		if random.IntN(10) == 0 {
			rule = fmt.Sprint("g", gene)
		}
		fmt.Fprintf(&rules, "g%d, %s\n", gene, rule)
	}
	return parse(rules.String())
}

// plainSearch finds the attractors of a table of successors, a state at a time.
type plainSearch struct {
	genes int
	next  []int
}

func (p plainSearch) texts(states []int) (all []string) {
	for _, state := range states {
		all = append(all, fmt.Sprintf("%0*b", p.genes, state))
	}
	return all
}

// reach lists what a state leads to, breadth first.
func (p plainSearch) reach(start int, steps func(int) []int) []int {
	seen, states := make([]bool, len(p.next)), []int{start}
	seen[start] = true
	for i := 0; i < len(states); i++ {
		for _, state := range steps(states[i]) {
			if !seen[state] {
				seen[state], states = true, append(states, state)
			}
		}
	}
	return states
}

func (p plainSearch) synchronous() (cycles [][]string, withBasins []string) {
	step, basins := func(state int) []int { return p.next[state : state+1] }, make([]uint64, len(p.next))
	for start := range p.next {
		path := p.reach(start, step)
		basins[slices.Min(p.reach(path[len(path)-1], step))]++
	}
	for least, basin := range basins {
		if basin > 0 {
			cycle := p.texts(p.reach(least, step))
			cycles, withBasins = append(cycles, cycle), append(withBasins, describe(cycle, basin))
		}
	}
	return cycles, withBasins
}

func (p plainSearch) asynchronous() (attractors [][]string) {
	step := func(state int) (next []int) {
		for changes := state ^ p.next[state]; changes != 0; changes &= changes - 1 {
			next = append(next, state^changes&-changes)
		}
		return next
	}
	ahead := make([][]int, len(p.next))
	for state := range ahead {
		ahead[state] = slices.Sorted(slices.Values(p.reach(state, step)))
	}
	for state, states := range ahead {
		if states[0] == state && !slices.ContainsFunc(states, func(other int) bool { return len(ahead[other]) < len(states) }) {
			attractors = append(attractors, p.texts(states))
		}
	}
	return attractors
}

func TestSearchesAgreeWithPlainOnes(t *testing.T) {
	random, ctx := rand.New(rand.NewPCG(1, 2)), t.Context()
	for round := range 200 {
		genes := 1 + round%8 + 2*(round%50/49)*2
		n, plain := randomNetwork(random, genes), plainSearch{genes: genes}
		var all []int
		for state, next := range successors(n) {
			all, plain.next = append(all, state), append(plain.next, int(must(strconv.ParseInt(next, 2, 0))))
		}
		cycles, withBasins := plain.synchronous()
		checkAttractors(t, "exhaustive", must(n.Exhaustive(ctx, 1)), withBasins)
		checkAttractors(t, "follow", must(n.Follow(ctx, statesOf(plain.texts(all)...), nil, nil)), withBasins)
		checkAttractors(t, "async", must(n.Asynchronous(ctx)), withoutBasins(plain.asynchronous()))
		// Without its random starts, the search must find everything by itself.
		for name, places := range map[string]map[string]int{"sat by longer paths": nil, "sat by listing": {}} {
			search := newSATSearch(n)
			search.steps, search.places = round%3, places
			checkAttractors(t, name, must(search.result(ctx, search.explore(ctx, nil, search.known()))), withoutBasins(cycles))
		}
		search := newSATSearch(n)
		must(search.sample(ctx))
		frozen := must(search.freeze(ctx, 1+round%4))
		checkAttractors(t, "sat with frozen genes", must(frozen.SAT(ctx)), withoutBasins(cycles))
		longest := 1 + round%5
		short := slices.DeleteFunc(cycles, func(cycle []string) bool { return len(cycle) > longest })
		checkAttractors(t, "cycles", must(n.Cycles(ctx, longest)), withoutBasins(short))
	}
}

func repeated(count int, rule func(i int) string) string {
	var rules strings.Builder
	for i := range count {
		rules.WriteString(rule(i) + "\n")
	}
	return rules.String()
}

func ring(genes int) *Network {
	return parse(repeated(genes, func(i int) string { return fmt.Sprintf("g%d, g%d", i, (i+1)%genes) }))
}

func inputsOnly(genes int) *Network {
	return parse(repeated(genes, func(i int) string { return fmt.Sprintf("g%d, g%[1]d", i) }))
}

func binaryCounter(genes int) *Network {
	carry := "1"
	return parse(repeated(genes, func(i int) string {
		rule := fmt.Sprintf("g%d, sumis(g%[1]d, %s, 1)", i, carry)
		carry += fmt.Sprint(" & g", i)
		return rule
	}))
}

// stoppingCounter counts up until all its genes are on, and stays there.
func stoppingCounter(genes int) *Network {
	full := "all(g0" + strings.ReplaceAll(repeated(genes, func(i int) string { return fmt.Sprint(", g", i) }), "\n", "") + ")"
	carry := "1"
	return parse(repeated(genes, func(i int) string {
		rule := fmt.Sprintf("g%d, %s | sumis(g%[1]d, %[3]s, 1)", i, full, carry)
		carry += fmt.Sprint(" & g", i)
		return rule
	}))
}

func TestMergedBlocksKeepTheBasins(t *testing.T) {
	const genes = leastMerged + 2
	random, all, merged := rand.New(rand.NewPCG(5, 6)), NewStates(genes, 1<<genes), 0
	for i := range all.Len() {
		all.setWord(i, 0, uint64(i)<<(64-genes))
	}
	for range 8 {
		n := randomNetwork(random, genes)
		settings := newCounter(n.narrowestFirst(n.decidingGenes()))
		if distinctBlocks(n, settings).length < settings.blocks() {
			merged++
		}
		got, want := must(n.Exhaustive(t.Context(), 2)), must(n.Follow(t.Context(), all, nil, nil))
		if !slices.EqualFunc(got, want, func(a, b Attractor) bool { return compareAttractors(a, b) == 0 && a.Basin == b.Basin }) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	if merged == 0 {
		t.Error("no network had blocks to merge")
	}
}

func TestNetworksThatNeverShrink(t *testing.T) {
	ctx := t.Context()
	// The cycles of a ring are the binary necklaces.
	for name, c := range map[string]struct {
		found []Attractor
		want  int
	}{
		"exhaustive": {must(ring(18).Exhaustive(ctx, 2)), 14602},
		"sat":        {must(ring(13).SAT(ctx)), 632},
		"cycles":     {must(ring(14).Cycles(ctx, 14)), 1182},
		"long way":   {must(stoppingCounter(12).SAT(ctx)), 1},
		"any length": {must(ring(10).Cycles(ctx, 1<<40)), 108},
		"too long":   {must(binaryCounter(7).Cycles(ctx, 127)), 0},
		"fixed":      {must(inputsOnly(12).Cycles(ctx, 1)), 4096},
		"async":      {must(ring(20).Asynchronous(ctx)), 2},
	} {
		if len(c.found) != c.want {
			t.Errorf("%s: %d attractors, want %d", name, len(c.found), c.want)
		}
	}
	if found := must(binaryCounter(17).Exhaustive(ctx, 2)); len(found) != 1 || found[0].States.Len() != 1<<17 || found[0].Basin != 1<<17 {
		t.Errorf("a counter has %d attractors", len(found))
	}
}

func TestLimits(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
	tangled := func(i int) string {
		return fmt.Sprintf("g%d, sumis(g%d, g%d & !g%d, 1)", i, random.IntN(40), random.IntN(40), random.IntN(40))
	}
	refusal := func(_ []Attractor, err error) error { return err }
	for want, err := range map[string]error{
		"limited to 32 genes":       refusal(ring(33).Exhaustive(ctx, 1)),
		"limited to 16,777,216":     refusal(ring(32).Exhaustive(ctx, 1)),
		"random starts show":        refusal(ring(40).SAT(ctx)),
		"limited to 1040 steps":     refusal(parse(repeated(40, tangled)).SAT(ctx)),
		"limited to 28 genes":       refusal(ring(29).Asynchronous(ctx)),
		"18 free inputs make":       refusal(inputsOnly(18).SAT(ctx)),
		"40 free inputs make":       refusal(inputsOnly(40).Cycles(ctx, 1)),
		"limited to paths":          refusal(ring(40).Cycles(ctx, 1<<40)),
		"limited to 18 free inputs": refusal(inputsOnly(19).Asynchronous(ctx)),
	} {
		if _, ok := errors.AsType[*LimitError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	stopped, stop := context.WithCancel(ctx)
	stop()
	for _, err := range []error{
		refusal(ring(20).Exhaustive(stopped, 1)), refusal(ring(20).SAT(stopped)),
		refusal(ring(20).Asynchronous(stopped)), refusal(ring(20).Cycles(stopped, 1)),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("a stopped search gave %v", err)
		}
	}
}

func TestSearchesReportProgress(t *testing.T) {
	var last Progress
	watched := ring(10).Watched(func(progress Progress) { last = progress })
	must(watched.Exhaustive(t.Context(), 1))
	if last.Share != 1 {
		t.Errorf("exhaustive search ended at %+v", last)
	}
	if found := must(watched.SAT(t.Context())); last.Attractors != len(found) || last.Steps == 0 || last.Closed {
		t.Errorf("SAT search ended at %+v, and found %d", last, len(found))
	}
}

// A ring of 12 genes has 2, 1, 2 and 3 cycles of the lengths from 1 to 4.
func TestAStoppedSearchKeepsTheShortCycles(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	found, err := ring(12).Watched(func(progress Progress) {
		if progress.Complete == 4 {
			stop()
		}
	}).Cycles(ctx, 12)
	if len(found) != 8 || !errors.Is(err, context.Canceled) {
		t.Errorf("it found %d, with the error %v", len(found), err)
	}
}
