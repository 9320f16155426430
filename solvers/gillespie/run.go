package gillespie

import (
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/random"
	"github.com/simkern/simkern/solvers/schedule"
)

// run is one simulation under way. Its engine changes the counts, the peaks, since and turns,
// and then calls resume.
type run struct {
	*Solver
	formulas *formulas
	result   *Result
	done     bool

	banks  [bankCount][]float64
	states []float64
	// since is when the rates last changed. The wait for the next reaction counts from there,
	// so that a stop only to record leaves the run as it would have been.
	since float64
	// stop is when the engine must next halt, and change when anything but a reaction next happens.
	stop, change float64
	// turns counts the waits that were drawn and are spent.
	turns float64
	seed  uint64
	// stale tells the engine that more than the stop has changed.
	stale bool

	end     float64
	output  int              // the next of the output times
	entries []schedule.Entry // those still to come
	series  []schedule.Series

	trains   schedule.Queue[train]
	dates    []date // those still to come
	turning  []int  // scratch space of watch
	triggers []bool
	waiting  []waitingEvent
	ties     random.Stream
	changes  int
}

func (r *run) now() float64 { return r.banks[ode.Clock][0] }

// counter is the generator's state for the present turn, which takes two draws.
func (r *run) counter() uint64 { return r.seed + uint64(int64(r.turns))*2*counterStep }

func (r *run) fail(entity, format string, args ...any) {
	if !r.done {
		r.done, r.result.Failure = true, &Failure{Cause: fmt.Sprintf(format, args...), Entity: entity, Time: r.now()}
	}
}

func filled(values []float64, length int, value float64) []float64 {
	values = slices.Grow(values[:0], length)[:length]
	for i := range values {
		values[i] = value
	}
	return values
}

func (r *run) begin(given Run, result *Result) {
	*result = Result{
		Curves: filled(result.Curves, len(r.outputs.Curves)*len(r.outputs.Times), 0), Finals: result.Finals[:0], Readings: result.Readings[:0],
		Peaks: filled(result.Peaks, len(r.outputs.Peaks), math.Inf(-1)), Crossings: filled(result.Crossings, len(r.outputs.Crossings), math.Inf(1)),
	}
	plan := given.Schedule
	if plan == nil {
		plan = &schedule.Schedule{Start: r.system.Start, End: r.system.End}
	}
	r.result, r.done, r.turns, r.changes, r.output = result, false, 0, 0, 0
	r.seed, r.ties = uint64(given.Key.Index(0)), given.Key.Index(1).Stream()
	r.end, r.entries, r.series = plan.End, plan.Entries, plan.Series
	r.states = filled(r.states, len(r.system.States), 0)
	r.banks[ode.Parameters] = filled(r.banks[ode.Parameters], len(r.system.Nominal)+len(r.system.Scheduling.Changing), math.NaN())
	copy(r.banks[ode.Parameters], given.Parameters)
	r.banks[ode.States], r.banks[crossedBank] = r.states, result.Crossings
	r.reset(plan.Start, false)
	r.proceed()
}

// reset puts the run at its initial values.
func (r *run) reset(time float64, again bool) {
	r.banks[ode.Clock] = append(r.banks[ode.Clock][:0], time)
	for len(r.entries) > 0 && r.entries[0].Kind == schedule.Set && r.entries[0].Time <= time {
		r.setChanging(int(r.entries[0].Target), r.entries[0].Value)
		r.entries = r.entries[1:]
	}
	r.followSeries()
	for state, value := range r.formulas.initial.of(r) {
		r.set(state, value, "the initial value")
	}
	r.trains.Clear()
	r.waiting, r.triggers = r.waiting[:0], r.triggers[:0]
	for _, event := range r.system.Events {
		r.triggers = append(r.triggers, event.InitiallyTrue)
	}
	r.openCalendar()
	r.orderRegimens(again)
	r.interrupt()
}

func (r *run) setChanging(target int, value float64) {
	r.banks[ode.Parameters][len(r.system.Nominal)+target] = value
}

// set changes a state from outside. A count is rounded to the nearest whole number.
func (r *run) set(state int, value float64, cause string) {
	if r.counted[state] {
		whole := math.Round(value)
		name := r.system.States[state].Name
		switch {
		case whole < 0:
			r.fail(name, "%s would put the count below zero, at %g", cause, value)
		case !(whole <= maxCount):
			r.fail(name, "%s would make the count %g, which cannot be counted", cause, value)
		}
		value = math.Abs(whole)
	}
	r.states[state] = value
}

// interrupt does what is due now. A wait has no memory, so the one under way is drawn anew.
func (r *run) interrupt() {
	r.since = r.now()
	r.turns++
	r.followSeries()
	r.settle()
}

// settle fires events and gives doses until none is due, and prepares for the engine to go on.
func (r *run) settle() {
	for !r.done {
		r.watch()
		if !r.fireEvent() && !r.giveDose() {
			break
		}
		r.changes++
		if r.changes > maxChanges {
			r.fail("", "the run has more doses and events than the limit of %d", maxChanges)
		}
	}
	r.banks[heldBank] = append(r.banks[heldBank][:0], r.formulas.held.of(r)...)
	r.stale, r.change = true, r.nextChange()
}

func (r *run) nextChange() float64 {
	next := math.Inf(1)
	// A strict comparison switches just after its time, and any other at it.
	switchAt := func(time float64) {
		if time == r.now() {
			time = math.Nextafter(time, math.Inf(1))
		}
		if time > r.now() {
			next = min(next, time)
		}
	}
	for _, time := range r.formulas.switches.of(r) {
		switchAt(time)
	}
	for _, series := range r.series {
		if at, _ := slices.BinarySearch(series.Times, r.now()); at < len(series.Times) {
			switchAt(series.Times[at])
		}
	}
	for _, event := range r.waiting {
		next = min(next, event.time)
	}
	if len(r.dates) > 0 {
		switchAt(r.dates[0].time)
	}
	return min(next, r.trains.Next())
}

func (r *run) followSeries() {
	for _, series := range r.series {
		at, exact := slices.BinarySearch(series.Times, r.now())
		if !exact && (at == 0 || at == len(series.Times)) {
			r.fail(r.system.Scheduling.Changing[series.Target].Name, "%v", ode.OutsideSeries)
			return
		}
		if !exact && series.Between == schedule.Step {
			at--
		}
		r.setChanging(series.Target, series.Values[at])
	}
}

// reachStop goes on from a stop that came before the next reaction.
func (r *run) reachStop() {
	r.banks[ode.Clock][0] = r.stop
	if r.stop >= r.change {
		r.interrupt()
	}
	r.proceed()
}

// attend goes on after a reaction that raised the alarm, or left a count or a rate out of bounds.
func (r *run) attend() {
	r.banks[ode.Clock][0] = r.since
	if state := r.negativeCount(); state >= 0 {
		r.fail(r.system.States[state].Name, "the count would fall below zero; the rate of %q must be 0 when too few are left", r.culprit(state))
		return
	}
	turned := r.watch()
	r.settle()
	if !turned {
		r.failRates()
	}
	r.proceed()
}

func (r *run) negativeCount() int {
	for state, count := range r.states {
		if count < 0 && r.counted[state] {
			return state
		}
	}
	return -1
}

// culprit names a reaction that can have taken a count below zero, by undoing each in turn.
func (r *run) culprit(state int) (name string) {
	after := slices.Clone(r.states)
	for i, reaction := range r.reactions {
		for _, c := range reaction.changes {
			r.states[c.state] -= c.by
		}
		if r.states[state] >= 0 && r.negativeCount() < 0 && r.formulas.rates.of(r)[i] > 0 {
			name = reaction.name
		}
		copy(r.states, after)
	}
	return name
}

func (r *run) failRates() {
	for i, rate := range r.formulas.rates.of(r) {
		if rate < 0 {
			r.fail(r.reactions[i].name, "the rate is negative (%g), and in a stochastic run it is a chance", rate)
		} else if !(rate <= math.MaxFloat64) {
			r.fail(r.reactions[i].name, "the rate is %g", rate)
		}
	}
	r.fail("", "the rates are too large to add up")
}

// failLength ends a run that has had too many reactions.
func (r *run) failLength() {
	r.banks[ode.Clock][0] = r.since
	busiest, rates := 0, r.formulas.rates.of(r)
	for i, rate := range rates {
		if rate > rates[busiest] {
			busiest = i
		}
	}
	r.fail(r.reactions[busiest].name, "the run has more reaction events than the limit of %.0f; with counts or rates this large, use the deterministic model", r.mostReactions)
}

// proceed carries out the entries and records the outputs that are due, and sets the next stop.
func (r *run) proceed() {
	for !r.done && len(r.entries) > 0 && (r.entries[0].Time <= r.now() || r.entries[0].Kind == schedule.Reset) {
		entry := &r.entries[0]
		r.entries = r.entries[1:]
		r.carryOut(entry)
	}
	if r.done {
		return
	}
	times := r.outputs.Times
	for ; r.output < len(times) && times[r.output] <= r.now(); r.output++ {
		for e, value := range r.formulas.curves.of(r) {
			r.result.Curves[e*len(times)+r.output] = value
		}
	}
	switch {
	case len(r.entries) > 0:
		r.stop = min(r.change, r.entries[0].Time)
	case r.now() < r.end:
		r.stop = min(r.change, r.end)
	default:
		r.done, r.result.Finals = true, append(r.result.Finals, r.formulas.finals.of(r)...)
	}
	if r.output < len(times) {
		r.stop = min(r.stop, times[r.output])
	}
}

func (r *run) carryOut(entry *schedule.Entry) {
	target := int(entry.Target)
	switch entry.Kind {
	case schedule.Read:
		r.result.Readings = append(r.result.Readings, r.formulas.readings.of(r)...)
		return
	case schedule.Reset:
		r.reset(entry.Time, true)
		return
	case schedule.Give:
		r.orderDose(target, entry.Dose)
	case schedule.Set:
		r.setChanging(target, entry.Value)
	case schedule.Restart:
		state := r.system.Scheduling.Restarted[target]
		r.set(state, r.formulas.initial.of(r)[state], "the initial value")
	case schedule.Settle:
		r.fail("", "a stochastic run has no steady state; read it at a late time instead")
	}
	r.interrupt()
}

// resume takes a run over from its engine, which says whether it needs no attention.
func (r *run) resume(calm bool) {
	switch {
	case r.turns > r.mostReactions:
		r.failLength()
	case calm:
		r.reachStop()
	default:
		r.attend()
	}
}
