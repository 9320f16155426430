package equations

import (
	"context"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/gillespie"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// Reaction changes states, by name, at a rate.
type Reaction struct {
	Name    string
	Rate    models.Quantity
	Changes map[string]float64
}

// addTo adds the reaction to the rates or, in a stochastic system, to its reactions.
func (r Reaction) addTo(names *columnScope) error {
	system, g := names.system, names.graph
	rate, err := r.Rate.Lower(names)
	if err != nil {
		return err
	}
	random := gillespie.Reaction{Name: r.Name, Rate: rate}
	var changed []int
	for name := range r.Changes {
		_, i, _ := g.Variable(names.nodes[name])
		changed = append(changed, i)
	}
	slices.Sort(changed)
	for _, i := range changed {
		state := system.States[i]
		switch by := r.Changes[state.Name]; {
		case by == 0:
		case system.Stochastic:
			random.Changes = append(random.Changes, gillespie.Change{State: i, By: g.Const(by)})
		default:
			system.States[i].Rate = g.Sum(state.Rate, g.Scale(by, rate))
		}
	}
	if system.Stochastic {
		system.Reactions = append(system.Reactions, random)
	}
	return nil
}

// Traits serves [models.TraitsOf].
func (m *Model) Traits() models.Traits { return models.Traits{Random: m.system.Stochastic} }

// MapReactions returns a copy of some reactions, in which one call of change has replaced every expression.
func MapReactions(reactions []gillespie.Reaction, change func([]graph.Node) []graph.Node) []gillespie.Reaction {
	var nodes []graph.Node
	for _, r := range reactions {
		nodes = append(nodes, r.Rate)
		for _, c := range r.Changes {
			nodes = append(nodes, c.By)
		}
	}
	nodes, reactions = change(nodes), slices.Clone(reactions)
	for i := range reactions {
		r := &reactions[i]
		r.Rate, r.Changes, nodes = nodes[0], slices.Clone(r.Changes), nodes[1:]
		for k := range r.Changes {
			r.Changes[k].By, nodes = nodes[0], nodes[1:]
		}
	}
	return reactions
}

// stochasticSimulator takes the layout and the conversion of results from a simulator with no solver.
type stochasticSimulator struct {
	*simulator
	solver *gillespie.Solver
	width  int // of a run's inputs
}

func (s *simulator) stochastic(system ode.System, reactions []gillespie.Reaction, outputs ode.Outputs, inStudy bool) (models.Simulator, error) {
	solver, err := gillespie.Compile(system, reactions, outputs)
	if err != nil {
		return nil, err
	}
	if inStudy {
		s.layout.Scales = solver.Scales()
	}
	return &stochasticSimulator{s, solver, len(system.Nominal)}, nil
}

func (s *stochasticSimulator) NewRunner() models.Runner {
	return &stochasticRunner{stochasticSimulator: s, runner: s.solver.NewRunner()}
}

type stochasticRunner struct {
	*stochasticSimulator
	runner *gillespie.Runner
	runs   []gillespie.Run
	solved []gillespie.Result
}

func (r *stochasticRunner) Run(ctx context.Context, batch models.Batch, results []models.Result) error {
	r.runs, r.solved = resized(r.runs, len(results)), resized(r.solved, len(results))
	for i := range results {
		r.runs[i] = gillespie.Run{Parameters: batch.Inputs[i*r.width:][:r.width]}
		r.solved[i].Curves, r.solved[i].Readings = results[i].Curves, results[i].Readings
	}
	for i, run := range batch.Runs {
		r.runs[i].Key, r.runs[i].Schedule = run.Key, run.Schedule
	}
	if err := r.runner.Run(ctx, r.runs, r.solved); err != nil {
		return err
	}
	for i, solved := range r.solved {
		if failure := solved.Failure; failure != nil {
			results[i] = models.Result{Failure: models.Failure{Cause: failure.Cause, Entity: failure.Entity, Time: failure.Time}}
			continue
		}
		end := r.end
		if plan := r.runs[i].Schedule; plan != nil {
			end = plan.End
		}
		r.convert(&ode.Result{Curves: solved.Curves, Finals: solved.Finals, Peaks: solved.Peaks, Crossings: solved.Crossings, Readings: solved.Readings}, end, &results[i])
	}
	return nil
}
