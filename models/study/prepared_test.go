package study_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/models/study"
	"github.com/simkern/simkern/solvers/frame"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/random"
)

const decays = 6

// counted has the states x0, x1 and so on, which decay from 1 at the rates k0, k1 and so on, all 1.
type counted struct {
	*equations.Model
	prepared int
}

func newCounted() *counted {
	d := equations.Declaration{End: 1}
	for i := range decays {
		k, x := fmt.Sprint("k", i), fmt.Sprint("x", i)
		d.Params, d.States = append(d.Params, equations.Number(k, 1)), append(d.States, equations.Number(x, 1))
		d.Reactions = append(d.Reactions, equations.Reaction{Changes: map[string]float64{x: -1}, Rate: models.Quantity{Lower: func(s models.Scope) (graph.Node, error) {
			return s.Graph().Mul(must(equations.Named(k).Lower(s)), must(equations.Named(x).Lower(s))), nil
		}}})
	}
	return &counted{Model: must(equations.Declare(d))}
}

func (c *counted) Prepare(request models.Request) (models.Simulator, error) {
	c.prepared++
	return c.Model.Prepare(request)
}

// halving halves the rate with its number. As a perturbation, it takes the rates in turn.
type halving int

func (halving) Open(study.Samples) func(int, random.Key) (study.Perturber, error) {
	return func(trial int, _ random.Key) (study.Perturber, error) { return halving(trial % decays), nil }
}

func (halving) Numbers() []float64  { return nil }
func (halving) Names() []string     { return nil }
func (h halving) Structure() string { return fmt.Sprint("k", int(h)) }

func (h halving) Lower(s study.Symbols) ([]study.Change, error) {
	return []study.Change{{Input: h.Structure(), When: graph.One, Value: s.Graph.Const(0.5)}}, nil
}

func (h halving) Apply(_ int, set func(string, float64) error) error { return set(h.Structure(), 0.5) }

func TestTrialsThatChangeDifferentInputsShareASimulator(t *testing.T) {
	table := &frame.Table{IDs: []string{"a"}, Columns: []frame.Column{{Name: "x0", Values: []float64{1}}}}
	run := func(trials ...int) []*study.Responses {
		model := newCounted()
		s := &study.Study{Sim1: &study.Stage{Model: model, Perturbation: halving(0), Times: []float64{1}}}
		var spans []study.Span
		for _, trial := range trials {
			spans = append(spans, study.Span{Trial: trial, Rows: []int{0}})
		}
		responses := must(must(s.Compile(s.Sim1, table, study.Settings{})).Run(t.Context(), spans...))
		if model.prepared > 2 {
			t.Errorf("the trials %v compiled the model %d times", trials, model.prepared)
		}
		return responses
	}
	trials := []int{5, 7, 2, 1, 6, 3, 4, 8}
	all := run(trials...)
	for i, together := range all {
		want := slices.Repeat([]float64{math.Exp(-1)}, decays)
		want[trials[i]%decays] = math.Exp(-0.5)
		if !slices.EqualFunc(together.Curves, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }) {
			t.Errorf("trial %d ends at %v, want %v", trials[i], together.Curves, want)
		}
		alone := run(trials[i])[0]
		if !slices.Equal(alone.Curves, together.Curves) || !slices.Equal(alone.Shape.Scales, all[0].Shape.Scales) {
			t.Errorf("trial %d gives %v alone, and %v among others", trials[i], alone, together)
		}
	}
}
