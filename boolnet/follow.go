package boolnet

import (
	"context"
	"slices"
)

// MaxSteps bounds the length of a cycle, and of the way to it, from a given start.
const MaxSteps = 1 << 20

// Unsettled stands for the attractor of a start that is past [MaxSteps].
const Unsettled = -1

// Follower follows start states to their synchronous attractors, and numbers these
// as it meets them. It serves one goroutine.
type Follower struct {
	*machine
	network     *Network
	attractors  []Attractor
	numbers     map[string]int // by smallest state
	listed      listing
	mark, least block
	unpacked    States
	periods     [lanes]int
}

// NewFollower returns a follower that knows no attractor yet.
func NewFollower(n *Network) *Follower {
	genes := len(n.genes)
	return &Follower{
		machine: newMachine(n), network: n, numbers: map[string]int{}, listed: listing{genes: genes},
		mark: make(block, genes), least: make(block, genes), unpacked: NewStates(genes, lanes),
	}
}

// Attractors returns those met so far, by number.
func (f *Follower) Attractors() []Attractor { return f.attractors }

// Follow sets reached[i] to the number of the attractor of start i. Unless steps
// is nil, steps[i] gets the number of updates that it takes to enter the attractor.
// After an error the follower is of no further use.
func (f *Follower) Follow(ctx context.Context, starts States, reached, steps []int) error {
	for first := 0; first < starts.Len(); first += lanes {
		last := min(first+lanes, starts.Len())
		f.start(starts.Slice(first, last))
		settled, err := f.settle(ctx, last-first)
		if err != nil {
			return err
		}
		f.circle(settled)
		if err := f.identify(settled, reached[first:last]); err != nil {
			return err
		}
		if steps != nil {
			f.start(starts.Slice(first, last))
			f.measureApproach(settled, steps[first:last])
		}
	}
	return nil
}

func (f *Follower) start(states States) {
	f.state.load(states)
	f.hold(f.network)
}

// settle updates until each lane is on its cycle, and returns the lanes that are.
// It looks for a return to a mark that moves at each power of two (Brent 1980).
func (f *Follower) settle(ctx context.Context, count int) (vector, error) {
	settled, waiting := firstLanes(count), firstLanes(count)
	for step := 0; step < 2*MaxSteps && !waiting.empty(); step++ {
		if step%256 == 0 && ctx.Err() != nil {
			return vector{}, context.Cause(ctx)
		}
		if step&(step-1) == 0 {
			copy(f.mark, f.state)
		}
		f.step()
		waiting.remove(f.state.equal(f.mark))
	}
	settled.remove(waiting)
	return settled, nil
}

// circle goes once round each lane's cycle, for its period and its smallest state.
func (f *Follower) circle(waiting vector) {
	copy(f.mark, f.state)
	copy(f.least, f.state)
	for period := 1; ; period++ {
		f.step()
		for lane := range waiting.remove(f.state.equal(f.mark)).lanes() {
			f.periods[lane] = period
		}
		if waiting.empty() {
			return
		}
		f.least.keepLeast(f.state)
	}
}

// identify numbers each lane's cycle, and lists the states of the new ones.
func (f *Follower) identify(settled vector, reached []int) error {
	states := f.unpacked.Slice(0, len(reached))
	f.least.store(states)
	var fresh vector
	for lane := range reached {
		if settled[lane/64]<<(lane%64)>>63 == 0 {
			reached[lane] = Unsettled
			continue
		}
		number, known := f.numbers[string(states.state(lane))]
		if !known {
			if err := f.listed.add(f.periods[lane]); err != nil {
				return err
			}
			number = len(f.attractors)
			f.numbers[string(states.state(lane))] = number
			f.attractors = append(f.attractors, Attractor{States: NewStates(states.genes, f.periods[lane])})
			fresh.set(lane)
		}
		reached[lane] = number
		f.attractors[number].Basin++
	}
	copy(f.state, f.least)
	for step := 0; !fresh.empty(); step++ {
		f.state.store(states)
		var complete vector
		for lane := range fresh.lanes() {
			copy(f.attractors[reached[lane]].States.state(step), states.state(lane))
			if step+1 == f.periods[lane] {
				complete.set(lane)
			}
		}
		fresh.remove(complete)
		f.step()
	}
	return nil
}

// measureApproach runs a second copy of each start one period ahead. The two meet
// on the first state of the cycle.
func (f *Follower) measureApproach(waiting vector, steps []int) {
	behind, ahead := f.mark, f.least
	copy(behind, f.state)
	byPeriod, longest := map[int]*vector{}, 0
	for lane := range waiting.lanes() {
		period := f.periods[lane]
		if byPeriod[period] == nil {
			byPeriod[period] = new(vector)
		}
		byPeriod[period].set(lane)
		longest = max(longest, period)
	}
	for period := 1; period <= longest; period++ {
		f.step()
		if chosen := byPeriod[period]; chosen != nil {
			ahead.take(f.state, *chosen)
		}
	}
	for step := 0; !waiting.empty(); step++ {
		for lane := range waiting.remove(behind.equal(ahead)).lanes() {
			steps[lane] = step
		}
		for _, b := range []block{behind, ahead} {
			copy(f.state, b)
			f.evaluate()
			copy(b, f.next)
		}
	}
}

// followAll is Follow for a search that needs every start to settle. It stops at
// the first block that does not, as each such block takes long.
func (f *Follower) followAll(ctx context.Context, starts States, reached, steps []int, report func(Progress)) error {
	for first := 0; first < starts.Len(); first += lanes {
		last := min(first+lanes, starts.Len())
		var someSteps []int
		if steps != nil {
			someSteps = steps[first:last]
		}
		if err := f.Follow(ctx, starts.Slice(first, last), reached[first:last], someSteps); err != nil {
			return err
		}
		if slices.Contains(reached[first:last], Unsettled) {
			return limitf("a cycle, or the way to it, is longer than the limit of %d steps", MaxSteps)
		}
		report(Progress{Share: float64(last) / float64(starts.Len())})
	}
	return nil
}

// Follow returns the synchronous attractors that the starts reach. Unless they are
// nil, reached and steps are filled as by [Follower.Follow].
func (n *Network) Follow(ctx context.Context, starts States, reached, steps []int) ([]Attractor, error) {
	if reached == nil {
		reached = make([]int, starts.Len())
	}
	f := NewFollower(n)
	if err := f.followAll(ctx, starts, reached, steps, n.report); err != nil {
		return nil, err
	}
	attractors := sorted(f.attractors)
	places := make([]int, len(attractors))
	for place, attractor := range attractors {
		places[f.numbers[string(attractor.States.state(0))]] = place
	}
	for i, number := range reached {
		reached[i] = places[number]
	}
	return attractors, nil
}
