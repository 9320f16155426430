package study

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/history"
	"github.com/simkern/simkern/solvers/graph"
)

// Experiment says how a stage's rows were measured. The zero value is a plain study, in
// which each row is one run over the model's own span.
type Experiment struct {
	// At gives each row's own time, from its features. With Steady, that is the steady state.
	At     Formula
	Steady bool
	// Predict is the model's guess at the outcome, read at that time. It and the stage's
	// Observe are lowered in a [RowScope].
	Predict *models.Quantity
	// Before, if not nil, sets the inputs under which each run first comes to a steady state.
	Before *Condition
	// Conditions are a run each, under the same draws.
	Conditions []Condition
	// History says how to read the table's event records and series, if it has any.
	History history.Options
}

// Condition changes some inputs. Its formulas see them as the stage has left them.
type Condition struct {
	Name string
	Set  []Assignment
}

// experiment is an [Experiment], fitted to a model and a table.
type experiment struct {
	*Experiment
	// timed is nil if the model has no time, and history if the table has none.
	timed    models.Timed
	history  *history.Plan
	stateful stateful // nil if the model cannot settle first
	// conditions has at least one. tokens holds the draws of their formulas, and of Before's.
	conditions []Condition
	tokens     map[string]graph.Node
	readout    *readout
	// at is each row's time, or nil; atColumns are those that it follows from.
	at        []float64
	atColumns []string
	timetable *timetable
}

// stateful is a model that can start a run where another has settled.
type stateful interface{ States() []string }

func (e *Experiment) isPlain() bool {
	return e.At == nil && !e.Steady && e.Predict == nil && e.Before == nil && e.Conditions == nil
}

// newExperiment returns nil for a plain study.
func (s *Simulation) newExperiment() (*experiment, error) {
	e := &experiment{Experiment: &s.stage.Experiment, conditions: s.stage.Conditions, tokens: map[string]graph.Node{}}
	e.timed, _ = s.stage.Model.(models.Timed)
	e.stateful, _ = s.stage.Model.(stateful)
	past := s.table.History
	switch {
	case e.isPlain() && past == nil:
		return nil, nil
	case s.traits.Opaque && !e.isPlain():
		return nil, errors.New("at, predict, before and conditions do not apply to this model, which returns its own response; if that is its guess at the outcome, write predict: \"outcome\"")
	case e.timed == nil && past != nil:
		return nil, errors.New("event records and series need a model of differential equations; to read records as a plain table, add records: false")
	case e.timed == nil && e.At != nil:
		return nil, errors.New(`this model has no time, so it takes no at but "steady"`)
	case e.stateful == nil && e.Before != nil:
		return nil, errors.New("this model has no states to settle, so it takes no before")
	case past.HasRecords() && (e.At != nil || e.Steady || s.stage.Times != nil || s.stage.Judge != nil):
		return nil, errors.New("event records give each row its time, so they take no at, times or outcome; use predict")
	case past.HasRecords() && e.Predict == nil && s.stage.Observe == nil && s.stage.TimeCount == 0:
		return nil, errors.New(`the table holds event records; say what was measured, as in sim1: { predict: "central / v" }, or read it as a plain table with records: false`)
	case s.stage.Judge != nil && (e.Predict != nil || e.Conditions != nil):
		return nil, errors.New("an outcome function does not go with predict or conditions; write the response as a formula, in predict")
	case s.stage.Crossings != nil && e.Predict == nil && e.Conditions != nil:
		return nil, errors.New("add predict, to say what the measures of the conditions mean together")
	}
	if e.conditions == nil {
		e.conditions = []Condition{{}}
	}
	return e, nil
}

// compileExperiment follows the stage's own formulas.
func (s *Simulation) compileExperiment() (err error) {
	e := s.experiment
	for _, condition := range e.allConditions() {
		for _, assignment := range condition.Set {
			for _, draw := range assignment.Draws {
				e.tokens[draw.Key] = s.trialDraw(draw)
			}
		}
	}
	if e.At != nil {
		if err := s.readTimes(); err != nil {
			return err
		}
	}
	if e.readout, err = s.newReadout(); err != nil || s.table.History == nil {
		return err
	}
	options := e.History
	options.OnlyReadings = s.stage.Crossings == nil && e.readout.fields.items == nil
	e.history, err = history.Bind(s.table.History, e.timed, s.after.changingInputs(), options)
	return err
}

func (e *experiment) allConditions() []Condition {
	if e.Before == nil {
		return e.conditions
	}
	return append(slices.Clip(e.conditions), *e.Before)
}

func (s *Simulation) readTimes() error {
	e := s.experiment
	node, err := e.At(s.before.scope())
	if err != nil {
		return err
	}
	if err := s.before.checkFixed(TimeBinding, node); err != nil {
		return err
	}
	s.features.require(node)
	e.at, e.atColumns = make([]float64, s.table.Len()), s.features.columns(node)
	timeOf := s.features.byRow(node)
	for row := range e.at {
		e.at[row] = timeOf(row)
	}
	return nil
}

// columns names those that the experiment reads apart from the inputs.
func (e *experiment) columns() []string { return slices.Concat(e.atColumns, e.readout.columns) }

// variants gives the inputs of each condition, and then any under which they settle first.
func (e *experiment) variants(final *inputs, perturbed override) (variants []variant, err error) {
	base := final.resolver(perturbed)
	scope := final.scope()
	scope.Name = func(name string) (graph.Node, error) {
		node, err := final.lookup(name)
		if index, isInput := final.index[name]; isInput && err == nil {
			return base(index), nil
		}
		return node, err
	}
	for _, condition := range e.allConditions() {
		set := map[int]graph.Node{}
		for _, assignment := range condition.Set {
			index, known := final.index[assignment.Input]
			if !known {
				return nil, assignment.Where.Wrap(final.unknown(assignment.Input))
			}
			if final.changing[assignment.Input] {
				return nil, assignment.Where.Wrap(fmt.Errorf("%q changes in time, as the table says, so it cannot be set here", assignment.Input))
			}
			scope.Token = func(i int) graph.Node { return e.tokens[assignment.Draws[i].Key] }
			if set[index], err = assignment.Formula(scope); err != nil {
				return nil, assignment.Where.Wrap(err)
			}
		}
		variants = append(variants, variant{set, final.resolver(func(input int, otherwise graph.Node) graph.Node {
			if node, ok := set[input]; ok {
				return node
			}
			return perturbed(input, otherwise)
		})})
	}
	return variants, nil
}

// variant is the inputs under one condition.
type variant struct {
	own     map[int]graph.Node // what the condition itself sets
	valueOf func(input int) graph.Node
}

// restarts lists the states that do not keep their settled value in a condition: those that it
// sets, and those whose initial value differs from the one that the settling began with.
func (e *experiment) restarts(final *inputs, during, before variant) (states []string) {
	for _, state := range e.stateful.States() {
		index, isInput := final.index[state]
		_, isSet := during.own[index]
		if isInput && (isSet || during.valueOf(index) != before.valueOf(index)) {
			states = append(states, state)
		}
	}
	return states
}
