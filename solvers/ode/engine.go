package ode

import (
	"cmp"
	"context"
	"slices"

	"github.com/simkern/simkern/solvers/lanes"
	"github.com/simkern/simkern/solvers/schedule"
)

// engine runs a plan on one goroutine. The programs step all lanes at once. Go code
// tends a lane only to record outputs, and when it calls: at a stop, or in trouble.
type engine struct {
	plan     *plan
	frame    []float64
	actions  []func()
	lanes    []lane
	nominal  *nominal
	scouting bool // some job has a scout
	spectrum *spectrum

	ctx     context.Context
	abort   context.CancelCauseFunc
	waiting []job
	busy    laneSet
}

// job is one run.
type job struct {
	parameters   []float64
	schedule     *schedule.Schedule // may be nil
	result       *Result
	mostSteps    int
	once         bool        // it only looks for sizes, so one loose attempt will do
	scout        func(*lane) // if not nil, it is called after every step and stop
	failedBefore *Failure    // in another variant of the plan
}

// lane is one column of the frame, and the Go side of the run in it.
type lane struct {
	*engine
	plan           *plan     // the engine's, one step nearer
	job                      // its result is nil if the lane is idle
	column         []float64 // slot i is column[i*width]
	width          int
	bit            laneSet
	start, end     float64
	stale          bool // something has changed on which the hoisted terms depend
	recorded       int  // output times
	milestone      milestone
	calm           calm
	stalls, slides int       // cuts in a row that made no progress, and such rows
	guesses        []float64 // of the states' sizes
	lifts          int       // of floors, since the time liftedAt
	liftedAt       float64
	lag            float64 // see measureLag
	worth, reviews float64 // see provesStiff
	climb
	agenda
	course
	brackets []bracket
	newton   *newton
	factors  *pivotingLU
	singular bool
	vector   []float64
}

func newEngine(p *plan, nominal *nominal) *engine {
	e := &engine{plan: p, nominal: nominal, frame: lanes.NewBank(p.height*p.width + mostLanes), lanes: make([]lane, p.width)}
	for i, a := range p.actions {
		if a.direct != nil {
			e.actions = append(e.actions, func() { a.direct(e) })
		} else {
			e.actions = append(e.actions, func() { e.runFirstTime(i) })
		}
	}
	for i := range e.lanes {
		e.lanes[i] = lane{engine: e, plan: p, column: e.frame[i:], width: p.width, bit: 1 << i}
	}
	return e
}

func (e *engine) runFirstTime(action int) {
	program, err := e.plan.actions[action].program()
	if err != nil {
		e.abort(err)
		return
	}
	e.actions[action] = program.Bind(e.frame)
	e.actions[action]()
}

func (e *engine) run(r routine) {
	for _, action := range r {
		e.actions[action]()
	}
}

func (e *engine) eachBusy(visit func(*lane)) {
	for i := range e.lanes {
		if l := &e.lanes[i]; l.result != nil {
			visit(l)
		}
	}
}

func (l *lane) get(s slot) float64        { return l.column[s.index*l.width] }
func (l *lane) set(s slot, value float64) { l.column[s.index*l.width] = value }

// These loops hold the column themselves, as each store would make them fetch it again.

func (l *lane) getAll(to []float64, from []slot) []float64 {
	to, column, width := resized(to, len(from)), l.column, l.width
	for i, s := range from {
		to[i] = column[s.index*width]
	}
	return to
}

func (l *lane) setAll(to []slot, from []float64) {
	column, width := l.column, l.width
	for i, s := range to {
		column[s.index*width] = from[i]
	}
}

func (l *lane) copyAll(to, from []slot) {
	column, width := l.column, l.width
	for i, s := range to {
		column[s.index*width] = column[from[i].index*width]
	}
}

func (l *lane) fill(slots []slot, value float64) {
	column, width := l.column, l.width
	for _, s := range slots {
		column[s.index*width] = value
	}
}

func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// integrate runs the jobs, each in whichever lane falls free.
func (e *engine) integrate(ctx context.Context, jobs []job) error {
	e.ctx, e.abort = context.WithCancelCause(ctx)
	defer e.abort(nil)
	e.waiting, e.busy = jobs, 0
	e.scouting = slices.ContainsFunc(jobs, func(j job) bool { return j.scout != nil })
	for i := range e.lanes {
		e.lanes[i].job = job{}
		e.lanes[i].refill()
	}
	for e.busy != 0 && e.ctx.Err() == nil {
		e.advance()
	}
	return cmp.Or(ctx.Err(), context.Cause(e.ctx))
}

// advance tries a step in every lane, and tends those that call.
func (e *engine) advance() {
	p := e.plan
	e.run(p.step)
	e.run(p.glance)
	mayChange := p.glance == nil || e.marked(p.mayChange) != 0
	if mayChange {
		e.run(p.watch)
	}
	calling, anyCut := e.marked(p.calls), false
	for left := calling; left != 0; left = left.rest() {
		l := &e.lanes[left.first()]
		if l.get(p.lostNow) != 0 {
			l.noteLoss()
		}
		if l.get(p.cut) != 0 {
			anyCut = true
			l.locate()
		}
	}
	e.run(p.follow)
	e.recordWithinSteps()
	if p.course != nil && calling != 0 {
		e.readWithinSteps(calling)
	}
	if anyCut {
		e.run(p.rewind)
		for left := calling; left != 0; left = left.rest() {
			l := &e.lanes[left.first()]
			l.shiftDrift(l.lag)
		}
	}
	if mayChange {
		e.run(p.reswitch)
	}
	if e.scouting {
		e.eachBusy((*lane).report)
	}
	for left := calling; left != 0; left = left.rest() {
		if l := &e.lanes[left.first()]; l.tend() {
			l.refill()
		}
	}
}

func (l *lane) report() {
	if l.scout != nil {
		l.scout(l)
	}
}
