package ode

import "github.com/simkern/simkern/solvers/graph"

// plan is a system compiled for one method: the layout of a lane, and the routines
// that work on it.
//
// A run goes from stop to stop. A stop is the start, the end, a jump in time, a delayed
// event or a change in a guard. Only there do parameters and held states change.
type plan struct {
	options      Options
	blended      bool // see blendSwitches
	method       tableau
	start, end   float64
	times        []float64
	width, depth int // lanes, and slots in each
	actions      []action

	moving  []State   // those with a rate, in the order of y
	absTol  []float64 // by moving state
	pattern *pattern
	// rateEvaluator serves to explain failures.
	rateEvaluator *graph.Evaluator

	parameters []slot
	homes      []slot // of every state, moving or held
	initials   []slot
	// The last try at a step went from before to t, and from yBefore to y, by the stages k.
	before, t, accepted slot
	yBefore, y          []slot
	k                   [][]slot
	// A state's tolerance is (RelTol·|y| + absTol·largest + leeway) / tightened.
	largest, leeway       []slot
	tightened             slot
	nextStep, idealBefore slot
	stop, wake            slot // the next stop, and the next output time
	tries, review         slot // steps so far, rejected ones included, and their number at the next review
	passes                slot // accepted steps since the last review
	stuck, calls          slot // calls asks for the Go code
	cut, reach            slot // a guard cuts the step, to this share
	stalled, spoilt       slot // a try since the last accepted step stalled at a switch, or met a NaN
	x, when               slot // a share of the step, and its time
	since, after, jump    slot // as in schedule

	sliding                        []slot
	guards                         []guardSlots
	events                         []eventSlots
	crossed, crossing              []slot // whether it has come, and whether it holds now
	curves, finals, peaks, endings []slot // endings are the peaked quantities at the end
	constraints                    *constraints

	initialise                routine // works out the initial values
	refresh                   routine // works out the hoisted terms and the next jump
	step                      routine
	watch, probe              routine // look for a change in a guard, and at the guards within a step
	rewind                    routine // moves the present back to the share reach of the step
	reswitch                  routine
	follow                    routine // raises the peaks
	observe, survey, conclude routine // work out the curves, the events, and the final values
}
