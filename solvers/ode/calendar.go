package ode

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/simkern/simkern/solvers/graph"
)

// calendar holds the events whose trigger is only that a fixed time has come. A model may have one
// for each day of a year, so they are kept in order and looked up, and cost a stop nothing.
type calendar struct {
	dates []date
	// undated lists the other events, whose triggers are worked out at every stop.
	undated []int
}

// date is the trigger t ≥ time or, if it is strict, t > time.
type date struct {
	event  int
	time   float64
	strict bool
}

// triggersOf fills the calendar, and returns each event's trigger, or Zero if it has a date.
func (c *compiler) triggersOf(events []Event, jumps *timeJumps) []graph.Node {
	triggers := make([]graph.Node, len(events))
	for i, e := range events {
		trigger := c.g.Truth(e.Trigger)
		if time, isDate := jumps.fixedStart(trigger); isDate {
			c.dates = append(c.dates, date{i, time, c.g.Op(trigger) == graph.OpLt})
		} else {
			c.undated, triggers[i] = append(c.undated, i), trigger
		}
	}
	slices.SortStableFunc(c.dates, func(a, b date) int { return cmp.Compare(a.time, b.time) })
	return triggers
}

// fixedStart finds the time from which a comparison holds for good, if that is the same in every run.
func (s *timeJumps) fixedStart(condition graph.Node) (time float64, found bool) {
	g := s.g
	if op := g.Op(condition); op != graph.OpLt && op != graph.OpLe {
		return 0, false
	}
	sides := g.Args(condition)
	l := s.line(g.Sub(sides[1], sides[0]))
	if l == nil {
		return 0, false
	}
	slope, slopeIsFixed := g.Value(l.slope)
	offset, offsetIsFixed := g.Value(l.offset)
	return -(offset / slope), slopeIsFixed && offsetIsFixed && slope > 0 && finite(slope) && finite(offset)
}

// datesAround returns the range of the dates that are now, but for rounding.
func (c *calendar) datesAround(now float64) (first, end int) {
	first = sort.Search(len(c.dates), func(i int) bool { return now-c.dates[i].time <= instant(now) })
	end = sort.Search(len(c.dates), func(i int) bool { return now-c.dates[i].time < -instant(now) })
	return first, end
}

// nextDate is the time of the first date after the last stop.
func (l *lane) nextDate() float64 {
	if l.openTo >= len(l.plan.dates) {
		return math.Inf(1)
	}
	return l.plan.dates[l.openTo].time
}

// sighting is the present value of an event's trigger.
type sighting struct {
	event int
	holds bool
}

// sightTriggers lists, in the order of the events, those triggers that are not as they were.
// after is as in timeJumps.
func (l *lane) sightTriggers(now, after float64) []sighting {
	p, changed := l.plan, l.sightings[:0]
	see := func(event int, holds bool) {
		if holds != l.triggered[event] {
			changed = append(changed, sighting{event, holds})
		}
	}
	for _, event := range p.undated {
		see(event, l.get(p.events[event].trigger) != 0)
	}
	first, end := p.datesAround(now)
	for i := min(first, l.openFrom); i < max(end, l.openTo); i++ {
		see(p.dates[i].event, i < first || i < end && (after != 0 || !p.dates[i].strict))
	}
	l.openFrom, l.openTo, l.sightings = first, end, changed
	slices.SortFunc(changed, func(a, b sighting) int { return cmp.Compare(a.event, b.event) })
	return changed
}
