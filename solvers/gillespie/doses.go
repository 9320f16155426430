package gillespie

import (
	"math"

	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/schedule"
)

// train is count doses to a state, of which some are given. One that is infused over a time
// becomes a train of its own, of single molecules at even intervals.
type train struct {
	state        int
	amount, over float64
	first, every float64
	given, count float64
}

func (t *train) due() float64 { return t.first + float64(t.given*t.every) }

// orderRegimens plans the system's own doses. After a reset, those that are past are left out.
func (r *run) orderRegimens(afterReset bool) {
	values, dosed := r.formulas.regimens.of(r), r.formulas.dosed.of(r)
	for i, regimen := range r.system.Scheduling.Regimens {
		own, volume := values[5*i:], dosed[5*regimen.Dosed]
		t := train{state: r.system.Scheduling.Dosed[regimen.Dosed].State, amount: own[0] / volume, first: own[1], every: own[2], count: own[3], over: own[4]}
		if afterReset && t.first < r.now() {
			t.given = min(t.count, math.Ceil((r.now()-t.first)/t.every))
		}
		r.order(t)
	}
}

func (r *run) orderDose(target int, dose *schedule.Dose) {
	own := r.formulas.dosed.of(r)[5*target:]
	volume, lag, share, rate, duration := own[0], own[1], own[2], dose.Rate, dose.Duration
	if rate == schedule.FromModel {
		rate = own[3]
	}
	if duration == schedule.FromModel {
		duration = own[4]
	}
	if rate != 0 {
		duration = dose.Amount * share / rate
	}
	state := r.system.Scheduling.Dosed[target].State
	name := r.system.States[state].Name
	switch {
	case dose.Steady != schedule.NotSteady:
		r.fail(name, "a stochastic run has no steady state to give a dose at (%s)", dose.Source)
	case !(lag >= 0):
		r.fail(name, "%v", ode.BadLag)
	case !(share >= 0):
		r.fail(name, "%v", ode.BadAmount)
	}
	r.order(train{state: state, amount: dose.Amount * share / volume, over: duration, first: r.now() + lag, every: dose.Every, count: float64(dose.Additional + 1)})
}

func (r *run) order(t train) {
	if t.count == 1 {
		t.every = 1 // whatever it was, it is of no account
	}
	name := r.system.States[t.state].Name
	switch {
	case t.given == t.count:
	case math.IsNaN(t.amount - t.amount):
		r.fail(name, "%v", ode.BadAmount)
	case !(t.over >= 0 && t.over <= math.MaxFloat64):
		r.fail(name, "%v", ode.BadInfusion)
	case !(t.every > 0 && t.every <= math.MaxFloat64 && t.count > 0 && t.count == math.Round(t.count)):
		r.fail(name, "%v", ode.BadRepeats)
	case !(t.due() >= r.now()):
		r.fail(name, "%v", ode.EarlyDose)
	case t.over > 0 && !r.counted[t.state]:
		r.fail(name, "a stochastic run can infuse only a species that reactions change")
	default:
		r.trains.Add(t.due(), t)
	}
}

// giveDose gives one dose that is due, if there is one.
func (r *run) giveDose() bool {
	if r.trains.Next() > r.now() {
		return false
	}
	t := r.trains.Take()
	t.given++
	if t.given < t.count {
		r.trains.Add(t.due(), t)
	}
	if t.over == 0 {
		r.set(t.state, r.states[t.state]+t.amount, "a dose")
	} else if molecules := math.Round(math.Abs(t.amount)); molecules > 0 {
		interval := t.over / molecules
		singles := train{state: t.state, amount: math.Copysign(1, t.amount), first: r.now() + float64(interval/2), every: interval, count: molecules}
		r.trains.Add(singles.first, singles)
	}
	return true
}
