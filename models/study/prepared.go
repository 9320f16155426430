package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/simkern/simkern/models"
)

// preparedModel is the model, compiled for the plans that vary the same inputs.
type preparedModel struct {
	// names are those inputs, in the order of a run's row.
	names     []string
	simulator models.Simulator
	outcome   *loweredOutcome // nil unless the outcome is an expression
	judge     []Function      // says how the outcome function runs, if there is one
	shape     models.Shape
}

// modelFor must be called with the mutex held.
func (s *Simulation) modelFor(p *plan, chosen choice) (*preparedModel, error) {
	key := fmt.Sprintf("%v %q", chosen.varied, chosen.restarts)
	if known, ok := s.prepared[key]; ok {
		return known, nil
	}
	m := &preparedModel{names: chosen.names}
	if err := s.prepareModel(m, p, chosen); err != nil {
		return nil, err
	}
	if s.stage.OutcomePredicts && !s.traits.Opaque {
		if !m.shape.HasOutcome {
			return nil, errors.New(`predict is "outcome", but the runs have none; add an outcome function, or write a formula`)
		}
		m.shape.Predicts = true
	}
	if s.first != nil {
		// Scales differ in their last digits, and a store keeps those of whichever run comes first.
		m.shape = s.first.shape
	}
	if len(s.prepared) == maxPlans {
		clear(s.prepared)
	}
	s.prepared[key] = m
	return m, nil
}

// prepareModel records what the study asks for. If it asks for nothing, that is the
// model's own outcome, or else all its curves.
func (s *Simulation) prepareModel(m *preparedModel, p *plan, chosen choice) error {
	stage := s.stage
	request := models.Request{
		Varied: chosen.varied, Samples: s.table, Accuracy: s.settings.Accuracy,
		Curves:  stage.Observe != nil || stage.Times != nil || stage.TimeCount > 0,
		Observe: stage.Observe, Times: stage.Times, TimeCount: cmp.Or(stage.TimeCount, DefaultTimes),
		Fields: stage.Judge != nil || stage.Crossings != nil && stage.Predict == nil, Crossings: stage.Crossings,
	}
	if request.Fields {
		var refusal error
		if m.outcome, refusal = lowerOutcome(stage); refusal == nil {
			request.Wanted = among(m.outcome.fields)
		}
		if stage.Judge != nil {
			m.judge = []Function{s.describe("outcome", refusal)}
		}
	}
	if s.experiment != nil {
		return s.prepareExperiment(m, p, request, chosen.restarts)
	}
	unasked := !request.Fields && !request.Curves && !s.isSim0
	request.Curves = request.Curves || unasked
	err := m.prepare(stage.Model, request)
	if err == nil && unasked && m.shape.HasOutcome && !s.settings.Curves {
		request.Curves = false
		err = m.prepare(stage.Model, request)
	}
	if err == nil && m.shape.Empty() && !s.traits.Opaque {
		return errors.New("this model has no outcome of its own; add an outcome function")
	}
	return err
}

func (m *preparedModel) prepare(model models.Model, request models.Request) (err error) {
	if m.simulator, err = model.Prepare(request); err == nil {
		m.shape = shapeOf(m.simulator.Layout(), request.Fields, request.Curves)
		m.shape.Predicts = models.TraitsOf(model).Predicts && !request.Fields
	}
	return err
}

func shapeOf(layout models.Layout, judged, curves bool) models.Shape {
	shape := models.Shape{HasOutcome: judged || layout.HasOutcome}
	if curves {
		shape.Entities, shape.Times, shape.Scales = layout.Entities, layout.Times, layout.Scales
	}
	return shape
}

// prepareExperiment also writes the timetable, which all plans take from the first.
func (s *Simulation) prepareExperiment(m *preparedModel, p *plan, request models.Request, restarts [][]string) (err error) {
	e := s.experiment
	if e.timetable == nil {
		columns := p.columns
		if p.interpreted {
			isRead := among(e.columns())
			unread := slices.DeleteFunc(s.table.Names(), func(name string) bool { return isRead(name) || s.table.History.HasRecords() })
			columns = s.inOrder(columns, unread)
		}
		if e.timetable, err = s.newTimetable(columns, request.Fields || len(e.readout.fields.items) > 0); err != nil {
			return err
		}
	}
	if m.simulator, err = e.share(s.stage.Model, request, restarts); err == nil {
		m.shape = shapeOf(m.simulator.Layout(), request.Fields, true)
		m.shape.Predicts = e.Predict != nil
	}
	return err
}
