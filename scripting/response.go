package scripting

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/simkern/simkern/solvers/text"
)

// Response is what a function or another program returns for one run.
type Response struct {
	Failure error
	Shape   Shape
	Outcome Outcome
	Curves  []float64 // entity e at time k is Curves[e*len(Shape.Times)+k]
}

// Shape is what all the responses of a stage have in common.
type Shape struct {
	HasOutcome bool      `json:"hasOutcome,omitempty"`
	Entities   []string  `json:"entities,omitempty"`
	Times      []float64 `json:"times,omitempty"`
	// Scales, if not nil, holds each entity's size in the nominal run.
	Scales []float64 `json:"scales,omitempty"`
}

// Outcome is a number, or a class if Text is not empty.
type Outcome struct {
	Number float64
	Text   string
}

// Values is the number of values in one run's curves.
func (s Shape) Values() int { return len(s.Entities) * len(s.Times) }

// Empty reports whether no run has yet shown the shape.
func (s Shape) Empty() bool { return !s.HasOutcome && s.Values() == 0 }

// Admit checks that responses of another shape can be compared with those of s.
func (s Shape) Admit(other Shape) error {
	if other.Empty() || s.HasOutcome == other.HasOutcome && len(s.Times) == len(other.Times) && slices.Equal(s.Entities, other.Entities) {
		return nil
	}
	return fmt.Errorf("every run must give the same kind of response, but one gave %v and another %v", s, other)
}

func (s Shape) String() string {
	curves := "curves of " + text.Count(len(s.Entities), "entity") + " at " + text.Count(len(s.Times), "time")
	switch {
	case s.Values() == 0:
		return "a class or number"
	case s.HasOutcome:
		return "a class or number, and " + curves
	}
	return curves
}

// NumberedShape is for curves that come with no names or times: both count from 1.
func NumberedShape(entities, times int) Shape {
	var shape Shape
	for e := range entities {
		shape.Entities = append(shape.Entities, strconv.Itoa(e+1))
	}
	for k := range times {
		shape.Times = append(shape.Times, float64(k+1))
	}
	return shape
}

func (o Outcome) String() string {
	if o.Text != "" {
		return o.Text
	}
	return strconv.FormatFloat(o.Number, 'g', -1, 64)
}
