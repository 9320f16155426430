package models

import (
	"fmt"
	"math"

	"github.com/simkern/simkern/solvers/graph"
)

// Experiment is the part of a request that lets each run follow a schedule of its own.
// The targets of a schedule's entries and series index these lists.
type Experiment struct {
	// Readings are all recorded by each entry that reads.
	Readings []Quantity
	// Changing lists the inputs whose values come from the schedule, and not from Request.Varied.
	Changing []Changing
	Dosed    []Dosed
	// Restarted names the states that an entry may put back to their initial values.
	Restarted []string
	// Before doubles each row of inputs. The second half holds those under which a run
	// settles first, if its schedule says so.
	Before bool
}

// Changing is an input that changes in the course of a run.
type Changing struct {
	// Name is that of an input, or else a new name for the request's formulas to read.
	Name string
	// Linear must be set if a series joins its values by straight lines.
	Linear bool
}

// Dosed is a state that a schedule gives doses to. The formulas are worked out at the
// entry, and may be nil: no lag, the whole amount, and no rate or duration of the model's.
type Dosed struct {
	State                                string
	Lag, Bioavailability, Rate, Duration *Quantity
	// Infused must be set if any of its doses takes time.
	Infused bool
}

// ColumnScope is a scope in which a name that the model lacks stands for a column of the table.
type ColumnScope interface {
	Scope
	// Column gives a column's number or, if level is not empty, whether its text is that.
	// A request in which nothing sets it fails with the error that absent returns.
	Column(name, level string, absent func() error) (graph.Node, error)
}

// ColumnInput is the input that stands for a column or, if level is not empty, for whether its text is that.
func ColumnInput(column, level string) Input {
	input := Input{Name: column, Nominal: math.NaN(), Column: column, Level: level}
	if level != "" {
		input.Name = fmt.Sprintf("%s == %q", column, level)
	}
	return input
}

// Timed is a model that can follow schedules.
type Timed interface {
	Model
	// Span returns the first and the last time, which are equal if the model leaves them to the data.
	Span() (start, end float64)
	// States names the states, in the model's order.
	States() []string
	// Names lists all that a formula can read.
	Names() []string
}
