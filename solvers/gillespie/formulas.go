package gillespie

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// formulas are what a run works out for itself, outside its engine.
type formulas struct {
	initial, rates, held, switches, triggers formula
	curves, finals, peaks, crossings         formula
	readings                                 formula
	// regimens has five values for each, and so has dosed.
	regimens, dosed formula
	events          []eventFormulas
}

type eventFormulas struct{ delay, priority, values, assignments formula }

// formula is some expressions, with room for their values.
type formula struct {
	evaluator *graph.Evaluator
	values    []float64
}

func newFormula(g *graph.Graph, roots ...graph.Node) formula {
	return formula{g.Evaluator(roots...), make([]float64, len(roots))}
}

func (f *formula) clone() formula { return formula{f.evaluator.Clone(), slices.Clone(f.values)} }

// of returns values that hold until the next call.
func (f *formula) of(r *run) []float64 {
	if len(f.values) > 0 {
		f.evaluator.Eval(f.values, r.banks[:]...)
	}
	return f.values
}

func (s *Solver) newFormulas(rates, held, switches []graph.Node) formulas {
	g, scheduling := s.system.Graph, s.system.Scheduling
	var initial, triggers, regimens, dosed []graph.Node
	var events []eventFormulas
	for _, state := range s.system.States {
		initial = append(initial, state.Initial)
	}
	for _, e := range s.system.Events {
		var assigned []graph.Node
		for _, assignment := range e.Assignments {
			assigned = append(assigned, assignment.Value)
		}
		events = append(events, eventFormulas{newFormula(g, e.Delay), newFormula(g, e.Priority), newFormula(g, e.Values...), newFormula(g, assigned...)})
	}
	for _, event := range s.undated {
		triggers = append(triggers, s.system.Events[event].Trigger)
	}
	for _, r := range scheduling.Regimens {
		regimens = append(regimens, r.Amount, r.At, r.Every, r.Count, r.Over)
	}
	for _, d := range scheduling.Dosed {
		dosed = append(dosed, d.Volume, d.Lag, d.Bioavailability, d.Rate, d.Duration)
	}
	return formulas{
		initial: newFormula(g, initial...), rates: newFormula(g, rates...), held: newFormula(g, held...),
		switches: newFormula(g, switches...), triggers: newFormula(g, triggers...),
		curves: newFormula(g, s.outputs.Curves...), finals: newFormula(g, s.outputs.Finals...),
		peaks: newFormula(g, s.outputs.Peaks...), crossings: newFormula(g, s.outputs.Crossings...),
		readings: newFormula(g, scheduling.Readings...), regimens: newFormula(g, regimens...), dosed: newFormula(g, dosed...),
		events: events,
	}
}

// clone returns a copy for another goroutine.
func (f formulas) clone() formulas {
	f.events = slices.Clone(f.events)
	all := []*formula{
		&f.initial, &f.rates, &f.held, &f.switches, &f.triggers, &f.curves, &f.finals, &f.peaks, &f.crossings, &f.readings, &f.regimens, &f.dosed,
	}
	for i := range f.events {
		e := &f.events[i]
		all = append(all, &e.delay, &e.priority, &e.values, &e.assignments)
	}
	for _, one := range all {
		*one = one.clone()
	}
	return f
}
