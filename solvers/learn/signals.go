package learn

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/portable"
)

const (
	// mostValues bounds the responses that are read, by leaving out the last trials.
	mostValues = 200_000_000
	// mostSignals bounds the columns, by taking fewer times of each curve.
	mostSignals = 2000
	// mostSingles is the most columns of single trials, though one trial is always taken.
	mostSingles = 400
	// sampledTrials are enough to judge a signal's size and skew.
	sampledTrials = 20
	// mostResponseClasses is the most whole numbers that are taken for classes.
	mostResponseClasses = 10
)

// signal is one number of a run's response.
type signal struct {
	Entity string
	Time   float64
	Source source
	Place  int    // among a run's curves
	Class  string // the outcome that it is 1 for
	Last   bool   // whether it ends its curve

	// If Unit is not 0, a value counts as asinh(value / Unit): a logarithm that allows zeros and signs.
	Unit float64
	// Spread is the standard deviation between rows, pooled over trials.
	Spread float64
	Mean   standard // of the rows' means over trials
}

type source int8

const (
	fromCurve source = iota
	fromNumber
	fromClass
	fromPrediction
	fromFailure
)

// read fills values with the signal's value for some rows.
func (s *signal) read(values []float64, t *Trial, rows []int, width int) {
	answers := t.answers()
	for i, row := range rows {
		switch s.Source {
		case fromCurve:
			values[i] = t.Curves[row*width+s.Place]
		case fromNumber:
			values[i] = t.Outcomes.Values[row]
		case fromPrediction:
			values[i] = t.Predicted[row]
		case fromClass:
			values[i] = indicator(answers.Text(row) == s.Class) + float64(0*answers.Values[row]) // keeps a failure's NaN
		case fromFailure:
			values[i] = indicator(t.failed(row, width))
		}
	}
	if s.Unit != 0 {
		compress(values, s.Unit)
	}
}

// answers are the runs' own outcomes, or else their predictions, which may be classes too.
func (t *Trial) answers() frame.Column {
	if t.Outcomes.Values != nil {
		return t.Outcomes
	}
	return frame.Column{Values: t.Predicted}
}

var compression = portable.NewFormula(1, 1, func(g *graph.Graph, v, c []graph.Node) {
	finite := g.Apply(graph.OpMin, g.Apply(graph.OpMax, g.Div(v[0], c[0]), g.Const(-math.MaxFloat64)), g.Const(math.MaxFloat64))
	v[0] = g.Apply(graph.OpAsinh, finite)
})

func compress(values []float64, unit float64) { compression.Apply([]float64{unit}, values) }

func indicator(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func (t *Trial) failed(row, width int) bool {
	return width > 0 && math.IsNaN(t.Curves[row*width]) ||
		t.Outcomes.Values != nil && math.IsNaN(t.Outcomes.Values[row]) ||
		t.Predicted != nil && math.IsNaN(t.Predicted[row])
}

func curveSignals(r *Responses) (signals []signal) {
	times := len(r.Times)
	step := max((len(r.Entities)*times+mostSignals-1)/mostSignals, 1)
	for e, entity := range r.Entities {
		for k := (times - 1) % step; k < times; k += step {
			signals = append(signals, signal{Entity: entity, Time: r.Times[k], Place: e*times + k, Last: k == times-1})
		}
	}
	return signals
}

// measured takes the signal's logarithm if that lessens its skew, and finds its spread.
func (s signal) measured(sample []Trial, rows, width int) signal {
	plain, all := arrays.Matrix(len(sample), rows), upTo(rows)
	var sizes []float64
	for t := range sample {
		s.read(plain[t], &sample[t], all, width)
		for _, value := range plain[t] {
			if math.Abs(value) > 0 {
				sizes = append(sizes, math.Abs(value))
			}
		}
	}
	if len(sizes) == 0 {
		return s
	}
	slices.Sort(sizes)
	chosen := plain
	unit := quantile(sizes, 0.5) / 10
	if sizes[0] < sizes[len(sizes)-1] {
		logged, lessened := arrays.Matrix(len(sample), rows), 0.0
		for t, values := range plain {
			copy(logged[t], values)
			compress(logged[t], unit)
			lessened += math.Abs(skew(values)) - math.Abs(skew(logged[t]))
		}
		if lessened > 1e-6 {
			s.Unit, chosen = unit, logged
		}
	}
	spreads := make([]float64, len(chosen))
	for t, values := range chosen {
		spreads[t] = newStandard(values).Spread
	}
	pooled := newStandard(spreads)
	s.Spread = pooled.Centre * math.Sqrt(1+portable.Square(ratio(pooled.Spread, pooled.Centre))) // their root mean square, without overflow
	return s
}
