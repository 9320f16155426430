package study

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// choice is the inputs that vary between runs.
type choice struct {
	varied []int
	names  []string // one for each root
	// roots give their values: under each condition in turn, and each followed by those to settle under.
	roots []graph.Node
	// restarts lists, for each condition, the states that start anew after settling.
	restarts [][]string
}

// chooseInputs must depend on nothing but the trial at hand and the first, as results differ
// in their last digits with the inputs that vary.
func (s *Simulation) chooseInputs(final *inputs, interpreted bool) (chosen choice, err error) {
	if s.traits.OpenInputs {
		chosen.names = final.names()
		for _, name := range chosen.names {
			chosen.roots = append(chosen.roots, final.set[name])
		}
		return chosen, nil
	}
	perturbed := final.perturbed(interpreted)
	variants := []variant{{valueOf: final.resolver(perturbed)}}
	if s.experiment != nil {
		if variants, err = s.experiment.variants(final, perturbed); err != nil {
			return chosen, err
		}
	}
	for index, input := range final.declared {
		_, isChanged := final.changes[index]
		_, isSet := final.set[input.Name]
		inCondition := slices.ContainsFunc(variants, func(v variant) bool { _, own := v.own[index]; return own })
		// An interpreted perturbation may set any input, and an opaque model needs a value for each.
		mayChange := (interpreted || s.traits.Opaque) && !final.changing[input.Name] && input.Column == ""
		if isSet || isChanged || inCondition || mayChange {
			chosen.varied = append(chosen.varied, index)
		}
	}
	if s.first != nil && !slices.Equal(chosen.varied, s.first.varied) {
		chosen.varied = s.withSpare(chosen.varied)
	}
	if e := s.experiment; e != nil && e.Before != nil {
		conditions, before := variants[:len(e.conditions)], variants[len(e.conditions)]
		variants = nil
		for _, during := range conditions {
			variants, chosen.restarts = append(variants, during, before), append(chosen.restarts, e.restarts(final, during, before))
		}
	}
	for _, v := range variants {
		for _, index := range chosen.varied {
			name := final.declared[index].Name
			if err := final.checkFixed(name, v.valueOf(index)); err != nil {
				return chosen, err
			}
			chosen.roots, chosen.names = append(chosen.roots, v.valueOf(index)), append(chosen.names, name)
		}
	}
	return chosen, nil
}

// sparing is a model that is slow to compile, and can name the inputs that cost little to vary.
type sparing interface{ Spare() []bool }

// withSpare adds those inputs, so that one simulator serves trials that each change different ones.
func (s *Simulation) withSpare(varied []int) (wider []int) {
	model, ok := s.stage.Model.(sparing)
	if !ok {
		return varied
	}
	wanted := model.Spare()
	for _, index := range varied {
		wanted[index] = true
	}
	for index, input := range s.after.declared {
		if wanted[index] && !s.after.changing[input.Name] {
			wider = append(wider, index)
		}
	}
	return wider
}

// perturbed applies what a perturbation sets.
func (in *inputs) perturbed(interpreted bool) override {
	g := in.features.g
	return func(input int, otherwise graph.Node) graph.Node {
		if change, ok := in.changes[input]; ok {
			return g.Select(change.When, change.Value, otherwise)
		}
		if !interpreted {
			return otherwise
		}
		returned := g.Var(perturbBank, input)
		return g.Select(g.IsNaN(returned), otherwise, returned)
	}
}
