package ode

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// mostFirings bounds the events at one instant.
const mostFirings = 100_000

// eventSlots is an event, and where its present values are left.
type eventSlots struct {
	Event
	trigger, priority slot // by the survey
	// work works out the rest. All events share those slots, so that one costs the same among many.
	work                       routine
	delay                      slot
	values, captured, assigned []slot
	drifts                     []slot // of the assigned values
}

// writeSurvey works out the triggers, priorities and crossings at the present state.
// conditions holds the triggers and then the crossings.
func (c *compiler) writeSurvey(events []Event, conditions []graph.Node) routine {
	w := c.write()
	c.crossing = w.keep(conditions[len(events):])
	for _, i := range c.undated {
		c.events[i].trigger = w.keep(conditions[i : i+1])[0]
	}
	for i, e := range events {
		if e.HasPriority {
			c.events[i].priority = w.keep([]graph.Node{e.Priority})[0]
		}
	}
	c.writeEffects(events)
	return w.done()
}

// writeEffects gives each event its work. Events that do the same have one routine.
func (c *compiler) writeEffects(events []Event) {
	var shared []slot
	written := map[string]routine{}
	for i, e := range events {
		slots := &c.events[i]
		assigned := make([]graph.Node, len(e.Assignments))
		for k, assignment := range e.Assignments {
			assigned[k] = assignment.Value
		}
		drifts := c.changesByDrift(graph.One, c.assignedNow(e, slots.captured))
		all := slices.Concat([]graph.Node{e.Delay}, e.Values, assigned, drifts)
		shared = append(shared, c.slots(max(len(all)-len(shared), 0))...)
		slots.delay, slots.values = shared[0], shared[1:][:len(e.Values)]
		slots.assigned, slots.drifts = shared[1+len(e.Values):][:len(assigned)], shared[len(all)-len(drifts):len(all)]
		key := fmt.Sprint(all)
		if written[key] == nil {
			w := c.write()
			w.putAll(shared[:len(all)], all)
			written[key] = w.done()
		}
		slots.work = written[key]
	}
}

// assignedNow returns what an event would assign if it took its values at present.
func (c *compiler) assignedNow(e Event, captured []slot) []graph.Node {
	values := map[graph.Node]graph.Node{}
	for k, value := range e.Values {
		values[captured[k].Node] = value
	}
	assigned := make([]graph.Node, len(e.Assignments))
	for k, assignment := range e.Assignments {
		assigned[k] = assignment.Value
	}
	return c.g.Substitute(assigned, values)
}

// agenda is the state of a run's events (SBML level 3 version 2, section 4.12).
type agenda struct {
	triggered []bool
	pending   []firing // by time, and then in the order of triggering
	// firings counts those since time last moved on, at firedAt.
	firings int
	firedAt float64
	ties    rand.PCG
	rhythms []rhythm // by event
	// The dates before openFrom were last seen to hold, and those from openTo on not to.
	openFrom, openTo int
	sightings        []sighting
}

// rhythm follows the times at which an event is triggered.
type rhythm struct {
	last, interval float64
	quickenings    int // in a row
}

type firing struct {
	event  int
	due    float64
	values []float64 // nil unless they were taken at the trigger
}

func (l *lane) openAgenda() {
	events := l.plan.events
	if len(events) == 0 {
		return
	}
	l.triggered, l.pending, l.firings, l.firedAt = resized(l.triggered, len(events)), l.pending[:0], 0, l.get(l.plan.t)
	l.rhythms, l.openFrom, l.openTo = resized(l.rhythms, len(events)), 0, len(l.plan.dates)
	for i := range events {
		l.rhythms[i] = rhythm{last: math.Inf(-1)}
		l.triggered[i] = events[i].InitiallyTrue
	}
	const stream = 0x9e3779b97f4a7c15
	l.ties.Seed(stream, stream)
	for _, parameter := range l.parameters {
		l.ties.Seed(l.ties.Uint64()^math.Float64bits(parameter), stream)
	}
}

func (a *agenda) nextDue() float64 {
	if len(a.pending) == 0 {
		return math.Inf(1)
	}
	return a.pending[0].due
}

// react fires events one at a time until none is due, looking at every trigger again
// after each. after is as in timeJumps.
func (l *lane) react(after float64) *Failure {
	p := l.plan
	now := l.get(p.t)
	l.set(p.after, after)
	if now > l.firedAt+float64(1000*instant(now)) {
		l.firings, l.firedAt = 0, now
	}
	for {
		if l.stale || p.jumps {
			l.run(p.refresh)
			l.stale = false
		}
		if !p.reacts() {
			return nil
		}
		if failure := l.satisfyConstraints(); failure != nil {
			return failure
		}
		l.run(p.survey)
		for i, crossed := range p.crossed {
			if l.get(crossed) == 0 && l.get(p.crossing[i]) != 0 {
				l.set(crossed, 1)
				l.result.Crossings[i] = now
				l.doubtIfLarge(math.Abs(l.lag), doubt{kind: crossingValue, index: i, time: now, yardstick: math.Abs(now - l.start)})
			}
		}
		if failure := l.readTriggers(now, after); failure != nil {
			return failure
		}
		if l.nextDue() > now+instant(now) {
			return nil
		}
		if failure := l.fire(l.takeNext(now)); failure != nil {
			return failure
		}
	}
}

func (l *lane) readTriggers(now, after float64) *Failure {
	for _, change := range l.sightTriggers(now, after) {
		i, e := change.event, &l.plan.events[change.event]
		l.triggered[i] = change.holds
		if !change.holds && now == l.rhythms[i].last {
			l.rhythms[i].quickenings = 0
		}
		if !change.holds && !e.Persistent {
			l.pending = slices.DeleteFunc(l.pending, func(f firing) bool { return f.event == i })
		}
		if !change.holds {
			continue
		}
		if l.pilesUp(&l.rhythms[i], now) {
			return l.failure(EndlessEvents, e.Name)
		}
		l.run(e.work)
		next := firing{event: i, due: now + l.get(e.delay)}
		if !(next.due >= now) {
			return l.failure(BadDelay, e.Name)
		}
		if e.AtTrigger {
			next.values = l.getAll(nil, e.values)
		}
		at, _ := slices.BinarySearchFunc(l.pending, next.due, func(f firing, due float64) int {
			return cmp.Or(cmp.Compare(f.due, due), -1)
		})
		l.pending = slices.Insert(l.pending, at, next)
	}
	return nil
}

// pilesUp notes a triggering, and tells if they are closing in on one instant, as the
// bounces of a ball do. Soon the trigger would be false too briefly to be seen, and the
// ball would fall through the floor. An event that itself clears its trigger is safe from that.
// The next step is kept short enough to see the next triggering.
func (l *lane) pilesUp(r *rhythm, now float64) bool {
	const leastQuickenings, tooClose = 2, 1e-7
	p, interval := l.plan, now-r.last
	if interval <= instant(now) || l.get(p.cut) == 0 {
		return false
	}
	r.quickenings++
	if interval >= r.interval {
		r.quickenings = 0
	}
	r.last, r.interval = now, interval
	l.set(p.nextStep, min(l.get(p.nextStep), 2*interval))
	return r.quickenings >= leastQuickenings && interval < tooClose*max(now-l.start, math.Abs(now))
}

// takeNext removes, of the firings that are due, the one of highest priority.
func (l *lane) takeNext(now float64) firing {
	chosen, highest, equals := 0, math.Inf(-1), uint64(0)
	for i, f := range l.pending {
		if f.due > now+instant(now) {
			break
		}
		e := &l.plan.events[f.event]
		switch priority := l.get(e.priority); {
		case !e.HasPriority:
		case priority > highest:
			chosen, highest, equals = i, priority, 1
		case priority == highest:
			if equals++; l.ties.Uint64()%equals == 0 {
				chosen = i
			}
		}
	}
	next := l.pending[chosen]
	l.pending = slices.Delete(l.pending, chosen, chosen+1)
	return next
}

func (l *lane) fire(f firing) *Failure {
	const mostPending = 10_000
	p, e := l.plan, &l.plan.events[f.event]
	if l.firings++; l.firings > mostFirings || len(l.pending) > mostPending+len(p.events) {
		return l.failure(EndlessEvents, e.Name)
	}
	if !e.AtTrigger {
		l.run(e.work)
		l.vector = l.getAll(l.vector, e.values)
		f.values = l.vector
	}
	l.setAll(e.captured, f.values)
	l.run(e.work)
	for k, assignment := range e.Assignments {
		l.set(p.homes[assignment.State], l.get(e.assigned[k]))
		l.assignDrift(assignment.State, l.get(e.drifts[k]))
	}
	l.stale = true
	return l.checkStates(BadAssignment)
}
