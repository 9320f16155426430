package gillespie

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/ode"
)

// waitingEvent has been triggered, and fires at its time.
type waitingEvent struct {
	event  int
	time   float64
	values []float64 // if they were worked out at the trigger
}

// watch follows the peaks, crossings and triggers. It reports whether any of the last two turned.
func (r *run) watch() (turned bool) {
	for k, value := range r.formulas.peaks.of(r) {
		r.result.Peaks[k] = max(r.result.Peaks[k], value)
	}
	for k, crossed := range r.formulas.crossings.of(r) {
		if crossed > 0 && math.IsInf(r.result.Crossings[k], 1) {
			r.result.Crossings[k], turned = r.now(), true
		}
	}
	for _, i := range r.turningTriggers() {
		holds := !r.triggers[i]
		r.triggers[i], turned = holds, true
		if holds {
			r.trigger(i)
		} else if !r.system.Events[i].Persistent {
			r.waiting = slices.DeleteFunc(r.waiting, func(w waitingEvent) bool { return w.event == i })
		}
	}
	return turned
}

// turningTriggers lists, in their order, the events whose triggers are not as they were.
func (r *run) turningTriggers() []int {
	r.turning = r.turning[:0]
	for k, value := range r.formulas.triggers.of(r) {
		if i := r.undated[k]; (value != 0) != r.triggers[i] {
			r.turning = append(r.turning, i)
		}
	}
	for ; len(r.dates) > 0 && r.dates[0].hasCome(r.now()); r.dates = r.dates[1:] {
		if i := r.dates[0].event; !r.triggers[i] {
			r.turning = append(r.turning, i)
		}
	}
	slices.Sort(r.turning)
	return r.turning
}

// openCalendar is called at the start, where a date that is still to come is seen not to hold.
func (r *run) openCalendar() {
	r.dates = r.calendar
	for _, d := range r.dates {
		r.triggers[d.event] = r.triggers[d.event] && d.hasCome(r.now())
	}
}

func (r *run) trigger(i int) {
	event, formulas := &r.system.Events[i], &r.formulas.events[i]
	delay := formulas.delay.of(r)[0]
	if !(delay >= 0) {
		r.fail(event.Name, "%v", ode.BadDelay)
	}
	waiting := waitingEvent{event: i, time: r.now() + delay}
	if event.AtTrigger {
		waiting.values = slices.Clone(formulas.values.of(r))
	}
	r.waiting = append(r.waiting, waiting)
}

// fireEvent fires the first of the events that are due, if there is one.
func (r *run) fireEvent() bool {
	first := r.firstDue()
	if first < 0 {
		return false
	}
	due := r.waiting[first]
	r.waiting = slices.Delete(r.waiting, first, first+1)
	event, formulas := &r.system.Events[due.event], &r.formulas.events[due.event]
	if !event.AtTrigger {
		due.values = formulas.values.of(r)
	}
	r.banks[ode.Captured] = due.values
	for k, value := range formulas.assignments.of(r) {
		if math.IsNaN(value) {
			r.fail(event.Name, "%v", ode.BadAssignment)
		}
		r.set(event.Assignments[k].State, value, event.Name)
	}
	return true
}

// firstDue takes the highest priority, and draws among ties. Events with none come last, in their order.
func (r *run) firstDue() int {
	first, highest, tied := -1, math.Inf(-1), 0.0
	for i, waiting := range r.waiting {
		if waiting.time > r.now() {
			continue
		}
		if first < 0 {
			first = i
		}
		if !r.system.Events[waiting.event].HasPriority {
			continue
		}
		priority := r.formulas.events[waiting.event].priority.of(r)[0]
		if priority > highest {
			highest, tied = priority, 0
		}
		if priority == highest {
			tied++
			if r.ties.Uniform()*tied < 1 {
				first = i
			}
		}
	}
	return first
}
