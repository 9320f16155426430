package stage

import (
	"errors"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// plan is the compiled form of a stage, for the trials whose draws have one structure.
// Nearly every study needs only one.
type plan struct {
	// names are the inputs that vary between runs, and program gives their values.
	names   []string
	program *lanes.Rows
	// columns, and then perturb's results if it is interpreted, make a row of the program's table.
	columns      [][]float64
	perturbs     bool
	readsSamples bool
	functions    []Function

	simulator models.Simulator // nil unless the model is native
	judge     *loweredOutcome  // nil unless the outcome function was lowered
	shape     scripting.Shape
}

const maxPlans = 64 // kept at once

func (s *Simulation) planFor(drawn drawing) (*plan, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known, ok := s.plans[drawn.structure]; ok {
		return known, nil
	}
	p := &plan{}
	final := s.after
	if s.stage.Perturb != nil {
		lowered, refusal := s.lowerPerturb(drawn)
		if p.perturbs = refusal != nil; !p.perturbs {
			final = lowered
		}
		s.note(p, "perturb", refusal)
	}
	varied, roots := p.chooseInputs(final, s.stage.Model)
	if err := s.features.complete(roots); err != nil {
		return nil, err
	}
	external := s.stage.Model.External
	p.readsSamples = len(s.features.used(roots)) > 0 || p.perturbs || s.stage.Model.Function != nil || external != nil && external.ReadsFeatures()
	if err := p.compileInputs(s.features, roots); err != nil {
		return nil, err
	}
	if s.stage.Model.Native != nil {
		if err := s.prepareModel(p, varied); err != nil {
			return nil, err
		}
	}
	if len(s.plans) == maxPlans {
		clear(s.plans)
	}
	s.plans[drawn.structure] = p
	return p, nil
}

// chooseInputs lists the inputs that vary, by index and by value. An interpreted perturb
// may set any, and a template needs a value for each.
func (p *plan) chooseInputs(final *inputs, model *scripting.Model) (varied []int, roots []graph.Node) {
	if model.Function != nil {
		p.names = final.names()
		for _, name := range p.names {
			roots = append(roots, final.set[name])
		}
		return nil, roots
	}
	g := final.features.g
	valueOf := final.resolver(func(input int, otherwise graph.Node) graph.Node {
		if returned, ok := final.perturbed[input]; ok {
			return g.Select(returned.Present, returned.Node, otherwise)
		} else if !p.perturbs {
			return otherwise
		}
		returned := g.Var(perturbBank, input)
		return g.Select(g.IsNaN(returned), otherwise, returned)
	})
	for index, input := range final.declared {
		_, isPerturbed := final.perturbed[index]
		if _, isSet := final.set[input.Name]; isSet || isPerturbed || p.perturbs || model.External != nil {
			varied, roots, p.names = append(varied, index), append(roots, valueOf(index)), append(p.names, input.Name)
		}
	}
	return varied, roots
}

// compileInputs lays the sample and perturb banks side by side, as the rows of one table.
func (p *plan) compileInputs(features *featureScope, roots []graph.Node) (err error) {
	for _, read := range features.reads {
		p.columns = append(p.columns, read.values)
	}
	g := graph.New()
	p.program, err = lanes.CompileRows(g, g.Copy(features.g, roots, func(bank, index int) graph.Node {
		if bank == perturbBank {
			return g.Var(sampleBank, len(p.columns)+index)
		}
		return g.Var(bank, index)
	}))
	return err
}

// prepareModel records what the study asks for. If it asks for nothing, that is the
// model's own outcome, or else all its curves.
func (s *Simulation) prepareModel(p *plan, varied []int) error {
	request := s.request(varied)
	if request.Fields {
		var refusal error
		if p.judge, refusal = s.lowerOutcome(); refusal == nil {
			request.Wanted = p.judge.reads
		}
		if s.stage.Outcome != nil {
			s.note(p, "outcome", refusal)
		}
	}
	unasked := !request.Fields && !request.Curves
	request.Curves = request.Curves || unasked && s.stage.Name == "sim1"
	layout, err := p.prepare(s.stage, request)
	if err != nil {
		return err
	}
	if unasked && request.Curves && layout.HasOutcome && !s.settings.Curves {
		request.Curves = false
		layout, err = p.prepare(s.stage, request)
	}
	p.shape.HasOutcome = request.Fields || layout.HasOutcome
	if request.Curves {
		p.shape.Entities, p.shape.Times, p.shape.Scales = layout.Entities, layout.Times, layout.Scales
	}
	if err == nil && p.shape.Empty() {
		return s.stage.Where.Wrap(errors.New("this model has no outcome of its own; add an outcome function"))
	}
	return err
}

func (p *plan) prepare(stage *scripting.Stage, request models.Request) (layout models.Layout, err error) {
	if p.simulator, err = stage.Model.Native.Prepare(request); err != nil {
		return layout, stage.Where.Wrap(err)
	}
	return p.simulator.Layout(), nil
}
