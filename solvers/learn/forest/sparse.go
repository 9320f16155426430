package forest

import "math"

// Targets are what extra trees are fitted to. They hold only where a row departs from an output's
// usual value, so that a yes or no for each of many classes costs no more than one number does.
type Targets struct {
	Usual      []float64
	Departures []Departure // by output, and then by row
}

// Departure is how far one output of one row lies from the usual.
type Departure struct {
	Row, Output int32
	Size        float32
}

// NewTargets takes the rows of each output, which are of a size near 1.
func NewTargets(byOutput [][]float64) Targets {
	differ := func(a, b float64) bool { return math.Abs(a-b) > 1e-5 }
	t := Targets{Usual: make([]float64, len(byOutput))}
	for output, values := range byOutput {
		// The vote of Boyer and Moore (1991) finds the value of most rows, if there is one. Any other is as right.
		usual, lead := 0.0, 0
		for _, value := range values {
			if lead == 0 {
				usual = value
			}
			lead += 1 - 2*oneIf(differ(value, usual))
		}
		t.Usual[output] = usual
		for row, value := range values {
			if differ(value, usual) {
				t.Departures = append(t.Departures, Departure{int32(row), int32(output), float32(value - usual)})
			}
		}
	}
	return t
}
