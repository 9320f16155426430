package ode

import "github.com/simkern/simkern/solvers/graph"

// plan is a system compiled for one method: the layout of a lane, and the routines
// that work on it.
//
// A run goes from stop to stop. A stop is the start, the end, a jump in time, a delayed
// event, a change in a guard, or a change that a dose or a schedule makes.
// Only there do parameters and held states change.
type plan struct {
	options Options
	chosen  bool // the caller chose the relative tolerance
	linear  bool // the Jacobian is fixed between stops
	// doubtfulShare is the estimated error that puts a value in doubt. The estimate is that
	// of a method of lower order, and so is mostly several times too large.
	doubtfulShare float64
	leastSteps    float64
	ladder        [topRung + 1]care
	exploring     care // of runs that only look for sizes
	jumps         bool // the rates or conditions foretell jumps in time
	blended       bool // see blendSwitches
	method        tableau
	order         int // of the Taylor series that takes the method's place, or 0
	start, end    float64
	times         []float64
	width, height int // lanes, and slots in each
	actions       []action

	moving  []State // those with a rate, in the order of y
	losable []bool  // by moving state; see writeDrift
	pattern *pattern
	// rateEvaluator serves to explain failures.
	rateEvaluator *graph.Evaluator

	parameters []slot
	homes      []slot // of every state, moving or held
	initials   []slot
	reset      []setting
	// The last try at a step went from before to t, and from yBefore to y, by the stages k.
	before, t, accepted slot
	yBefore, y          []slot
	k                   [][]slot
	// A series keeps its terms in k. They are those of a trial step, of which this share was taken.
	share slot

	relTol, absTol, deepRelTol, depth slot   // as in care
	lastResort                        slot   // lastResortShare on the top rung, and else 0
	largest, leeway                   []slot // leeway is absTol times the state's guessed size
	noise, rounding                   []slot // the lowest floor, and what it would be if measured now
	driftBefore, drift                []slot
	bulge                             []slot // the error of the dense output in the middle of the step, if the method gauges it
	losing, lostNow                   slot   // whether a loss is still to be reported, and whether there is one

	nextStep, idealBefore slot
	span                  slot // of the run, or of its present leg on the way to a steady state
	longestStep           slot
	stop, wake            slot // the next stop, and the next reading of the schedule
	output, passedOutput  slot // the next output time, and whether the step has reached it
	tries, review         slot // steps so far, rejected ones included, and their number at the next review
	passes                slot // accepted steps since the last review
	stuck, calls          slot // calls asks for the Go code
	mayChange             slot // a guard may have changed in the step
	cut, reach            slot // a guard cuts the step, to this share
	stalled, spoilt       slot // a try since the last accepted step stalled at a switch, or met a NaN
	x, when               slot // a share of the step, and its time
	since, after, jump    slot // as in timeJumps

	calendar
	pacing
	sliding, touches  []slot
	guards            []guardSlots
	events            []eventSlots
	crossed, crossing []slot // whether it has come, and whether it holds now
	peaks, peakErrors []slot
	curves, endings   readings // the endings are the finals and then the peaks
	fadings           []fading
	regrowth          routine // works out their growth
	remote            []int   // curves; see findRemote
	presentRates      []slot
	constraints       *constraints
	course            *courseSlots // nil unless the system has a Scheduling

	initialise        routine // works out the initial values
	refresh           routine // works out the hoisted terms and the next jump
	step              routine
	glance            routine // works out mayChange, if that is quick
	watch, probe      routine // look for a change in a guard, and at the guards within a step
	probeDrift        routine // works out what the drift changes in the gaps
	evaluate, measure routine // work out the present rates, and their rounding
	rewind            routine // moves the present back to the share reach of the step
	reswitch          routine
	follow            routine // raises the peaks
	survey            routine // works out the events
}

// movingIndex returns the place of a slot in y, or -1.
func (p *plan) movingIndex(s slot) int {
	if len(p.y) == 0 || s.index < p.y[0].index || s.index >= p.y[0].index+len(p.y) {
		return -1
	}
	return s.index - p.y[0].index
}

// initialsOfMoving returns the initial values in the order of y.
func (p *plan) initialsOfMoving() (initials []slot) {
	for i, home := range p.homes {
		if p.movingIndex(home) >= 0 {
			initials = append(initials, p.initials[i])
		}
	}
	return initials
}

// reacts tells if anything but the rates can change at a stop.
func (p *plan) reacts() bool { return len(p.survey)+len(p.dates) > 0 || p.constraints != nil }
