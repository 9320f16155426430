package gillespie

import (
	"context"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
	"github.com/simkern/simkern/solvers/random"
)

// dependencies says which rates to work out again when a count changes.
type dependencies struct {
	all     dependents
	byState []dependents
	// watched has the peaks and then the alarm. It is empty if there is nothing to watch.
	watched formula
}

// dependents are some reactions, with their rates.
type dependents struct {
	reactions []int
	rates     formula
}

func (s *Solver) findDependencies(f firing) *dependencies {
	g, d := s.system.Graph, &dependencies{byState: make([]dependents, len(s.counted))}
	rates := make([][]graph.Node, len(s.counted))
	for j, rate := range f.rates {
		d.all.reactions = append(d.all.reactions, j)
		for _, variable := range g.Variables(rate) {
			if bank, state, _ := g.Variable(variable); bank == ode.States {
				d.byState[state].reactions, rates[state] = append(d.byState[state].reactions, j), append(rates[state], rate)
			}
		}
	}
	d.all.rates = newFormula(g, f.rates...)
	for state := range rates {
		d.byState[state].rates = newFormula(g, rates[state]...)
	}
	d.watched = newFormula(g)
	if len(f.peaks) > 0 || f.alarm != graph.Zero {
		d.watched = newFormula(g, append(slices.Clone(f.peaks), f.alarm)...)
	}
	return d
}

// sparseEngine follows one run at a time.
type sparseEngine struct {
	dependencies
	run   run
	rates random.SumTree
	// negative counts the rates below zero.
	negative int
}

func newSparseEngine(s *Solver) *sparseEngine {
	e := &sparseEngine{dependencies: *s.sparse, rates: random.NewSumTree(len(s.reactions))}
	e.all.rates, e.watched, e.byState = e.all.rates.clone(), e.watched.clone(), slices.Clone(e.byState)
	for state := range e.byState {
		e.byState[state].rates = e.byState[state].rates.clone()
	}
	return e
}

func (e *sparseEngine) follow(ctx context.Context, begin func(*run) bool) error {
	for r := &e.run; begin(r); {
		for !r.done {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			e.advance(r)
		}
	}
	return nil
}

// advance fires reactions until the run halts, or it is time to look for an interrupt.
func (e *sparseEngine) advance(r *run) {
	if r.stale {
		r.stale = false
		e.update(r, &e.all)
	}
	for range 1 << 14 {
		total, counter := math.Abs(e.rates.Total()), r.counter()
		calm := !e.alarmed(r) && e.negative == 0 && total <= math.MaxFloat64
		when := r.since - graph.Log(uniformOf(counter))/total
		if !calm || !(when < r.stop) || r.turns > r.mostReactions {
			r.resume(calm)
			return
		}
		r.since = when
		r.turns++
		changes := r.reactions[e.rates.Choose(float64(uniformOf(counter+counterStep)*total))].changes
		for _, c := range changes {
			r.states[c.state] += c.by
		}
		for _, c := range changes {
			if r.states[c.state] < 0 {
				r.resume(false)
				return
			}
			e.update(r, &e.byState[c.state])
		}
	}
}

func (e *sparseEngine) alarmed(r *run) bool {
	values := e.watched.of(r)
	for k, peak := range r.result.Peaks {
		if values[k] > peak {
			r.result.Peaks[k] = values[k]
		}
	}
	return len(values) > 0 && values[len(values)-1] != 0
}

func (e *sparseEngine) update(r *run, changed *dependents) {
	for k, rate := range changed.rates.of(r) {
		reaction := changed.reactions[k]
		if e.rates.Weight(reaction) < 0 {
			e.negative--
		}
		if rate < 0 {
			e.negative++
		}
		e.rates.Set(reaction, rate)
	}
}
