package ode

import (
	"fmt"
	"slices"
)

// Reason is why a run stopped short. It is an error, for use with errors.Is.
type Reason uint8

// The reasons for a failure.
const (
	BadStart Reason = iota + 1
	BadRate
	BlowUp
	StepTooSmall
	TooManySteps
	Chatter
	Inconsistent
	BadAssignment
	BadDelay
	EndlessEvents
	Unsettled
	BadAmount
	BadInfusion
	BadRepeats
	BadLag
	LongLag
	EarlyDose
	OutsideSeries
	NoSteadyState
)

func (r Reason) Error() string {
	return [...]string{
		BadStart:      "the initial value is not a finite number",
		BadRate:       "the rate is not a finite number",
		BlowUp:        "the solution blows up",
		StepTooSmall:  "the solution changes too abruptly to follow",
		TooManySteps:  "the run needs more steps than the limit",
		Chatter:       "a condition in the rates switches back and forth without end",
		Inconsistent:  "the algebraic equations have no single solution within reach",
		BadAssignment: "an event set a value that is not a finite number",
		BadDelay:      "the event's delay is negative or not a number",
		EndlessEvents: "events fire without end",
		Unsettled:     "from here on the solution changes with every tolerance, as in chaos",
		BadAmount:     "a dose's amount is not a finite number, or its bioavailability is negative",
		BadInfusion:   "an infusion's rate or duration is not a number above 0",
		BadRepeats:    "doses need a whole number as their count, and a time between them above 0",
		BadLag:        "a dose's lag is negative or not a finite number",
		LongLag:       "the lag of a dose at steady state is longer than the time between doses",
		EarlyDose:     "a dose is due before the run starts",
		OutsideSeries: "the run goes beyond the first or the last point of this series",
		NoSteadyState: "no steady state is reached",
	}[r]
}

// mayComeOfErrors tells if a more careful attempt could get past it.
func (r Reason) mayComeOfErrors() bool {
	return slices.Contains([]Reason{BadRate, BlowUp, StepTooSmall, Inconsistent, BadAssignment, BadDelay, Unsettled}, r)
}

// Failure says why a run stopped, and where.
type Failure struct {
	Reason Reason
	Entity string // the state or event at fault, if there is one
	Time   float64
	Source string // that of the dose at fault, if it has one
}

func (f *Failure) Error() string {
	if f.Entity == "" {
		return fmt.Sprintf("at time %.6g: %v", f.Time, f.Reason)
	}
	return fmt.Sprintf("%s at time %.6g: %v", f.Entity, f.Time, f.Reason)
}

func (f *Failure) Unwrap() error { return f.Reason }
