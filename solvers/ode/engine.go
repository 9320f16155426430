package ode

import (
	"context"
	"math"
	"math/bits"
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
	calling  []*lane
	reading  []*lane // those of them that have reached a reading of their schedule
	nominal  *nominal
	scouting bool // some job has a scout

	ctx     context.Context
	waiting []job
	busy    uint64 // a bit for each lane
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
	job                      // its result is nil if the lane is idle
	column         []float64 // slot i is column[i*width]
	width          int
	bit            uint64
	start, end     float64
	stale          bool // something has changed on which the hoisted terms depend
	recorded       int  // output times
	pace           pace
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
	e := &engine{plan: p, nominal: nominal, frame: lanes.NewBank(p.height * p.width), lanes: make([]lane, p.width)}
	banks := [][]float64{frameBank: e.frame}
	for _, a := range p.actions {
		if a.direct != nil {
			e.actions = append(e.actions, func() { a.direct(e) })
		} else {
			machine := a.program.NewMachine()
			e.actions = append(e.actions, func() { machine.Run(banks...) })
		}
	}
	for i := range e.lanes {
		e.lanes[i] = lane{engine: e, column: e.frame[i:], width: p.width, bit: 1 << i}
	}
	return e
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
	e.ctx, e.waiting, e.busy = ctx, jobs, 0
	e.scouting = slices.ContainsFunc(jobs, func(j job) bool { return j.scout != nil })
	for i := range e.lanes {
		e.lanes[i].job = job{}
		e.lanes[i].refill()
	}
	for cancelled := ctx.Done(); e.busy != 0; {
		select {
		case <-cancelled:
			return ctx.Err()
		default:
			e.advance()
		}
	}
	return ctx.Err()
}

// advance tries a step in every lane, and tends those that call.
func (e *engine) advance() {
	p := e.plan
	e.run(p.step)
	e.run(p.watch)
	calling, anyCut := e.calling[:0], false
	for left := e.marked(p.calls); left != 0; left &= left - 1 {
		l := &e.lanes[bits.TrailingZeros64(left)]
		calling = append(calling, l)
		if l.get(p.lostNow) != 0 {
			l.noteLoss()
		}
		if l.get(p.cut) != 0 {
			anyCut = true
			l.locate()
		}
	}
	e.calling = calling
	e.run(p.follow)
	e.recordWithinSteps()
	if p.course != nil {
		e.readWithinSteps()
	}
	if anyCut {
		e.run(p.rewind)
		for _, l := range calling {
			l.shiftDrift(l.lag)
		}
	}
	e.run(p.reswitch)
	if e.scouting {
		e.eachBusy((*lane).report)
	}
	for _, l := range calling {
		if l.tend() {
			l.refill()
		}
	}
}

func (l *lane) report() {
	if l.scout != nil {
		l.scout(l)
	}
}

// marked returns the busy lanes in which a condition holds, as bits. It does not branch, as no
// processor can foresee them.
func (e *engine) marked(condition slot) (marks uint64) {
	const bitOfOne = 61
	row := e.frame[condition.index*e.plan.width:][:e.plan.width]
	for i := len(row) - 1; i >= 0; i-- {
		marks = marks<<1 | math.Float64bits(row[i])>>bitOfOne&1
	}
	return marks & e.busy
}
