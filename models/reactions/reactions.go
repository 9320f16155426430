// Package reactions makes a model of reactions that are written as text. They become
// differential equations or, if the model is stochastic, random events.
package reactions

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/models/equations"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// Limits of a network.
const (
	mostSpecies   = 20_000
	mostReactions = 100_000
)

// Network is a declaration whose states are species, and whose rates follow from its reactions.
type Network struct {
	equations.Declaration
	Reactions  []Reaction
	Stochastic bool
}

// Reaction is a parsed reaction, with a formula for each of its Laws.
type Reaction struct {
	Text
	Formulas []models.Quantity
}

// New builds the model.
func New(network Network) (*equations.Model, error) {
	d := network.Declaration
	if len(d.States) == 0 {
		return nil, errors.New("the model has no species")
	}
	if len(d.States) > mostSpecies || len(network.Reactions) > mostReactions {
		return nil, fmt.Errorf("the model has %d species and %d reactions, and the limits are %d and %d", len(d.States), len(network.Reactions), mostSpecies, mostReactions)
	}
	species := map[string]bool{}
	for _, state := range d.States {
		species[state.Name] = true
	}
	for _, reaction := range network.Reactions {
		if err := reaction.check(species, network.Stochastic); err != nil {
			return nil, fmt.Errorf("the reaction %q: %w", reaction.Source, err)
		}
		d.Reactions = append(d.Reactions, reaction.directions(network.Stochastic)...)
	}
	d.Stochastic = network.Stochastic
	return equations.Declare(d)
}

func (r Reaction) check(species map[string]bool, stochastic bool) error {
	if stochastic && r.Reversible && !r.MassAction {
		return errors.New("it is reversible, and a net rate has no stochastic meaning; write each direction as a reaction, or give two constants after @")
	}
	for _, term := range slices.Concat(r.Reactants, r.Products) {
		if !species[term.Species] {
			return text.Unknown("species", term.Species, slices.Sorted(maps.Keys(species)))
		}
		if stochastic && term.Count != math.Round(term.Count) {
			return fmt.Errorf("it has %g of %s, and a fraction of a molecule has no stochastic meaning", term.Count, term.Species)
		}
	}
	return nil
}

// directions gives two reactions for one with two constants.
func (r Reaction) directions(stochastic bool) (directions []equations.Reaction) {
	from, to := r.Reactants, r.Products
	for _, formula := range r.Formulas {
		if r.MassAction {
			formula = massAction(formula, from, stochastic)
		}
		direction := equations.Reaction{Name: r.Source, Rate: formula, Changes: map[string]float64{}}
		for _, term := range from {
			direction.Changes[term.Species] -= term.Count
		}
		for _, term := range to {
			direction.Changes[term.Species] += term.Count
		}
		directions = append(directions, direction)
		from, to = to, from
	}
	return directions
}

// massAction multiplies a constant by each reactant's power or, for counts, by the ways to pick them in order.
func massAction(constant models.Quantity, reactants []Term, stochastic bool) models.Quantity {
	return models.Quantity{Name: constant.Name, Lower: func(scope models.Scope) (graph.Node, error) {
		g := scope.Graph()
		rate, err := constant.Lower(scope)
		for _, term := range reactants {
			amount, _ := scope.Lookup(term.Species)
			if !stochastic {
				rate = g.Mul(rate, g.Pow(amount, g.Const(term.Count)))
				continue
			}
			for taken := range int(term.Count) {
				rate = g.Mul(rate, g.Sub(amount, g.Const(float64(taken))))
			}
		}
		return rate, err
	}}
}
