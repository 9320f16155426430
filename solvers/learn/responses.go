package learn

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/frame"
)

// responseCoder turns responses into each signal's mean over the trials, and its values in a few single trials.
type responseCoder struct {
	Trials  int // that are read
	Signals []signal
	Singles []int // trials
	// Centres has each signal's mean over the dataset's rows, trial by trial. It stands in for a run that failed.
	Centres [][]float64
}

// newResponseCoder chooses the signals and their scales from some rows.
func newResponseCoder(ctx context.Context, r *Responses, rows int, landmarks []int, workers int) (*responseCoder, error) {
	width := len(r.Entities) * len(r.Times)
	c := &responseCoder{Trials: min(r.Trials, max(mostValues/(rows*(width+1)), sampledTrials))}
	var sample []Trial
	var classes responseClasses
	var anyFailed bool
	some := r.Pick(landmarks)
	for trial := 0; trial < c.Trials && ctx.Err() == nil; trial++ {
		t, err := some.Read(trial)
		if err != nil {
			return nil, err
		}
		for row := range landmarks {
			anyFailed = anyFailed || t.failed(row, width)
		}
		classes.add(t.answers())
		if len(c.Singles) < mostSingles && t.tellsApart(width) {
			c.Singles = append(c.Singles, trial)
			sample = arrays.Head(append(sample, t), sampledTrials)
		}
	}
	if len(sample) == 0 {
		return nil, context.Cause(ctx)
	}
	signals := curveSignals(r)
	if classes.numbers && sample[0].Outcomes.Values != nil {
		signals = append(signals, signal{Entity: "outcome", Source: fromNumber, Last: true})
	}
	for _, class := range classes.labels {
		signals = append(signals, signal{Entity: "outcome is " + class, Source: fromClass, Class: class, Last: true})
	}
	if sample[0].Predicted != nil {
		signals = append(signals, signal{Entity: "prediction", Source: fromPrediction, Last: true})
	}
	if anyFailed {
		signals = append(signals, signal{Entity: "the run failed", Source: fromFailure, Last: true})
	}
	var err error
	if c.Signals, err = mapAll(ctx, workers, signals, func(s signal) signal { return s.measured(sample, len(landmarks), width) }); err != nil {
		return nil, err
	}
	varying := 0
	for _, s := range c.Signals {
		varying += int(indicator(s.Spread > 0))
	}
	c.Singles = arrays.Head(c.Singles, max(mostSingles/max(varying, 1), 1))
	return c, context.Cause(ctx)
}

// responseClasses gathers the classes that runs give, until they turn out to be quantities.
type responseClasses struct {
	labels  []string
	numbers bool
}

func (c *responseClasses) add(answers frame.Column) {
	for row, value := range answers.Values {
		if c.numbers || math.IsNaN(value) {
			continue
		}
		label := answers.Text(row)
		if at, known := slices.BinarySearch(c.labels, label); !known && len(c.labels) < mostLevels {
			c.labels = slices.Insert(c.labels, at, label)
		}
		if !answers.Categorical() && (value != math.Trunc(value) || len(c.labels) > mostResponseClasses) {
			c.labels, c.numbers = nil, true
		}
	}
}

// tellsApart reports whether any two rows differ.
func (t *Trial) tellsApart(width int) bool {
	differs := func(values []float64, step int) bool {
		for i := step; i < len(values); i++ {
			if math.Float64bits(values[i]) != math.Float64bits(values[i-step]) {
				return true
			}
		}
		return false
	}
	return differs(t.Curves, width) || differs(t.Outcomes.Values, 1) || differs(t.Predicted, 1)
}

// summary is what the trials say of some rows.
type summary struct {
	means     [][]float64   // by signal and row
	singles   [][][]float32 // by signal, trial and row
	simulated []bool        // whether any of a row's runs succeeded
}

// summarise reads the trials once. The first call is for the dataset's own rows, and fixes the centres.
func (c *responseCoder) summarise(ctx context.Context, r *Responses, rows int) (*summary, error) {
	s := &summary{means: arrays.Matrix(len(c.Signals), rows), singles: make([][][]float32, len(c.Signals)), simulated: make([]bool, rows)}
	values, all, width := make([]float64, rows), upTo(rows), len(r.Entities)*len(r.Times)
	for trial := 0; trial < c.Trials && ctx.Err() == nil; trial++ {
		t, err := r.Read(trial)
		if err != nil {
			return nil, err
		}
		first, single := trial == len(c.Centres), slices.Contains(c.Singles, trial)
		if first {
			c.Centres = append(c.Centres, make([]float64, len(c.Signals)))
		}
		for j := range c.Signals {
			c.Signals[j].read(values, &t, all, width)
			if first {
				c.Centres[trial][j] = newStandard(values).Centre
			}
			centre := c.Centres[trial][j]
			for row, value := range values {
				if !math.IsNaN(value) {
					s.means[j][row] += (value - centre) / float64(c.Trials)
				}
			}
			if single {
				s.singles[j] = append(s.singles[j], standard{centre, c.Signals[j].Spread}.softened(values))
			}
		}
		for row := range rows {
			s.simulated[row] = s.simulated[row] || !t.failed(row, width)
		}
	}
	return s, context.Cause(ctx)
}

// settle drops the signals in which no rows differ, given the summary of the dataset's own rows.
func (c *responseCoder) settle(s *summary) {
	var kept []int
	for j := range c.Signals {
		c.Signals[j].Mean = newStandard(s.means[j])
		if c.Signals[j].Mean.Spread > 1e-9*c.Signals[j].Spread && slices.Min(s.means[j]) < slices.Max(s.means[j]) {
			kept = append(kept, j)
		}
	}
	c.Signals, s.means, s.singles = arrays.Pick(c.Signals, kept), arrays.Pick(s.means, kept), arrays.Pick(s.singles, kept)
	for trial, centres := range c.Centres {
		c.Centres[trial] = arrays.Pick(centres, kept)
	}
}

// prediction returns the place of that signal, or -1.
func (c *responseCoder) prediction() int {
	if c == nil {
		return -1
	}
	return slices.IndexFunc(c.Signals, func(s signal) bool { return s.Source == fromPrediction })
}

// shares gives half of the attention to all signals alike, and half to the ends of curves, where a run has had its effect.
func (c *responseCoder) shares() []float64 {
	ends, shares := make([]float64, len(c.Signals)), make([]float64, len(c.Signals))
	for j, s := range c.Signals {
		ends[j] = indicator(s.Last)
	}
	for j, share := range normalise(ends) {
		shares[j] = share + 1/float64(len(shares))
	}
	if j := c.prediction(); j >= 0 { // a member starts from it, and the others should not repeat its faults
		shares[j] = 0.01
	}
	return normalise(shares)
}

// addTo adds the signals' means and single trials to a table, and the share of trials that gave each class.
func (c *responseCoder) addTo(ctx context.Context, t *table, b *blocks, r *Responses) error {
	first := c.Centres == nil
	s, err := c.summarise(ctx, r, len(t.simulated))
	if err != nil {
		return err
	}
	if first {
		c.settle(s)
	}
	t.simulated, b.Votes = s.simulated, map[string]int{}
	for j, signal := range c.Signals {
		b.Means.Columns = append(b.Means.Columns, t.add(signal.Mean.softened(s.means[j]))...)
		b.Trials.Columns = append(b.Trials.Columns, t.add(s.singles[j]...)...)
		if signal.Source != fromClass {
			continue
		}
		overall, votes := 0.0, make([]float32, len(t.simulated))
		for _, centres := range c.Centres {
			overall += centres[j] / float64(c.Trials)
		}
		for row, mean := range s.means[j] {
			votes[row] = float32(overall + mean)
		}
		b.Votes[signal.Class] = t.add(votes)[0]
	}
	return nil
}
