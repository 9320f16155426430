package study

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// plan is the compiled form of a stage, for the trials whose draws have one structure.
// Nearly every study needs only one.
type plan struct {
	*preparedModel
	// varied indexes the inputs that vary between runs, and program gives their values.
	varied  []int
	program *lanes.Rows
	// variables, and then what an interpreted perturbation set, make a row of the program's table.
	variables   [][]float64
	interpreted bool
	// mayLack holds the variables that a lowered perturbation reads, and that some rows lack.
	mayLack [][]float64

	columns   []string // that the program reads
	bindings  []Binding
	functions []Function
}

const maxPlans = 64 // kept at once

// planFor takes the trial's perturber, which is nil if the stage has no perturbation.
func (s *Simulation) planFor(perturber Perturber) (*plan, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	structure := ""
	if perturber != nil {
		structure = perturber.Structure()
	}
	if known, ok := s.plans[structure]; ok {
		return known, nil
	}
	p, final := &plan{}, s.after
	if perturber != nil {
		lowered, refusal := s.lowerPerturbation(perturber)
		p.functions = append(p.functions, s.describe("perturb", refusal))
		p.interpreted = refusal != nil
		final = cmp.Or(lowered, final)
	}
	chosen, err := s.chooseInputs(final, p.interpreted)
	if err != nil {
		return nil, s.stage.Where.Wrap(err)
	}
	s.features.require(chosen.roots...)
	if err := s.checkComplete(); err != nil {
		return nil, err
	}
	if err := p.compileInputs(s.features, chosen.names, chosen.roots); err != nil {
		return nil, err
	}
	if p.preparedModel, err = s.modelFor(p, chosen); err != nil {
		return nil, s.stage.Where.Wrap(err)
	}
	p.varied, p.functions = chosen.varied, append(p.functions, p.judge...)
	if len(s.plans) == maxPlans {
		clear(s.plans)
	}
	s.plans[structure] = p
	return p, nil
}

// lowerPerturbation returns the inputs after the perturbation, or why it must be interpreted. That must
// not depend on the table's rows, as the two ways differ in their last digits.
func (s *Simulation) lowerPerturbation(perturber Perturber) (*inputs, error) {
	if s.traits.OpenInputs {
		return nil, errors.New("the model is a function, which is interpreted too")
	}
	g, valueOf := s.features.g, s.before.resolver(nil)
	changes, err := perturber.Lower(Symbols{
		Graph: g, Feature: s.features.scripted,
		Input: func(name string) graph.Node { return valueOf(s.before.index[name]) },
		Drawn: func(index int) graph.Node { return g.Var(trialBank, len(s.draws)+index) },
	})
	if err != nil {
		return nil, err
	}
	final := s.after.clone()
	for _, change := range changes {
		index, known := final.index[change.Input]
		if !known {
			return nil, final.unknown(change.Input)
		}
		if final.changing[change.Input] {
			return nil, fmt.Errorf("it sets %q, which changes in time", change.Input)
		}
		final.changes[index] = change
	}
	return final, nil
}

// compileInputs lays the sample and perturb banks side by side, as the rows of one table.
func (p *plan) compileInputs(features *features, names []string, roots []graph.Node) (err error) {
	p.columns = features.columns(roots...)
	values := map[string][]graph.Node{}
	for i, name := range names {
		values[name] = append(values[name], roots[i])
	}
	for _, name := range names[:len(values)] {
		if columns := features.columns(values[name]...); columns != nil {
			p.bindings = append(p.bindings, Binding{name, columns})
		}
	}
	places := map[int]int{}
	for _, position := range features.used(roots...) {
		places[position] = len(p.variables)
		read := features.reads[position]
		p.variables = append(p.variables, read.values)
		if read.byScript && read.hasGaps() {
			p.mayLack = append(p.mayLack, read.values)
		}
	}
	g := graph.New()
	p.program, err = lanes.CompileRows(g, g.Copy(features.g, roots, func(bank, index int) graph.Node {
		switch bank {
		case sampleBank:
			return g.Var(sampleBank, places[index])
		case perturbBank:
			return g.Var(sampleBank, len(p.variables)+index)
		}
		return g.Var(bank, index)
	}))
	return err
}
