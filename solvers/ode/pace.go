package ode

import "math"

// A run may come so near to an unstable rest that Rodas5P takes steps of many periods, which damp
// what should grow, and show no error. So where some pilot oscillates, all runs keep to a least pace.

// swings follows the turns of a pilot's states.
type swings struct {
	states []swing
	period float64 // the shortest that a state has repeated, or +Inf
}

type swing struct {
	extreme, direction float64
	turns              []float64 // their times
}

// watchSwings adds a scout to each pilot, unless no pace is kept or the method's own stability keeps its steps short.
func (c *crew) watchSwings(pilots []job) []swings {
	if !c.plan.watchesPhase() || c.plan.method.explicit() {
		return nil
	}
	seen := make([]swings, len(pilots))
	for i, pilot := range pilots {
		seen[i].period = math.Inf(1)
		pilots[i].scout = func(l *lane) {
			seen[i].note(l)
			if pilot.scout != nil {
				pilot.scout(l)
			}
		}
	}
	return seen
}

func (s *swings) note(l *lane) {
	const leastSwing = 100 // tolerances
	p := l.plan
	if l.get(p.accepted) == 0 {
		return
	}
	if l.get(p.tries) == 0 {
		s.states = resized(s.states, len(p.y))
		for i, y := range p.y {
			s.states[i] = swing{extreme: l.get(y), direction: 1}
		}
	}
	for i, y := range p.y {
		state, level := &s.states[i], l.get(y)
		if onward := state.direction * (level - state.extreme); onward > 0 {
			state.extreme = level
		} else if -onward > leastSwing*l.tolerance(i, level) {
			*state = swing{level, -state.direction, append(state.turns, l.get(p.t))}
			if period := state.period(); period < s.period && !l.isRounding(i, onward) {
				s.period = period
			}
		}
	}
}

// period returns the last, if the one before was about as long. The turns of a transient are ever further apart.
func (s *swing) period() float64 {
	const alike = 1.5
	if n := len(s.turns); n >= 5 {
		last, before := s.turns[n-1]-s.turns[n-3], s.turns[n-3]-s.turns[n-5]
		if last < alike*before && before < alike*last {
			return last
		}
	}
	return math.Inf(1)
}

// paceFor returns the least steps of a run, given the effort of the longest pilot.
func paceFor(effort float64, seen []swings, p *plan) (steps float64) {
	const leastShare, mostShare = 0.25, 16 // of that pilot's steps
	const stepsInPeriod = 8
	if !p.watchesPhase() {
		return 0
	}
	longest := math.Sqrt(effort / p.options.RelTol)
	if effort > usualEffort { // it may oscillate in a way that no turns show
		steps = leastShare * longest
	}
	for _, s := range seen {
		steps = max(steps, min(stepsInPeriod*(p.end-p.start)/s.period, mostShare*longest))
	}
	return steps
}
