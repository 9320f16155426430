package gillespie

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
	"github.com/simkern/simkern/solvers/ode"
)

// mostOnLanes is the size of network beyond which following dependencies is faster than the lanes.
const mostOnLanes = 250

// Solver is a system compiled for some outputs. It is safe for concurrent use.
type Solver struct {
	system    ode.System
	outputs   ode.Outputs
	reactions []reaction
	// counted marks the states that reactions change.
	counted  []bool
	formulas formulas
	// calendar has the events with a date, and undated the others, whose triggers are formulas.
	calendar []date
	undated  []int
	// mostReactions is the limit on one run.
	mostReactions float64

	program *lanes.Program // nil for a large network
	sparse  *dependencies  // nil for a small one
}

type reaction struct {
	name    string
	changes []change
}

type change struct {
	state int
	by    float64
}

// firing is all that an engine works out. It reads only counts and held terms.
type firing struct {
	rates, peaks []graph.Node
	// alarm holds once a reaction has turned a trigger, or made a crossing.
	alarm graph.Node
}

// Compile prepares a system, and refuses by name what has no stochastic meaning. It adds to the system's graph.
func Compile(system ode.System, reactions []Reaction, outputs ode.Outputs) (*Solver, error) {
	return compile(system, reactions, outputs, len(reactions) <= mostOnLanes)
}

func compile(system ode.System, reactions []Reaction, outputs ode.Outputs, onLanes bool) (s *Solver, err error) {
	if system.Scheduling == nil {
		system.Scheduling = &ode.Scheduling{}
	}
	system.Events = slices.Clone(system.Events)
	s = &Solver{system: system, outputs: outputs, counted: make([]bool, len(system.States)), mostReactions: MaxReactions}
	for _, r := range reactions {
		if err := s.addReaction(r); err != nil {
			return nil, fmt.Errorf("the reaction %q %w", r.Name, err)
		}
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	clock := &clock{Solver: s}
	rates, err := clock.makeStepwise(reactions)
	if err != nil {
		return nil, err
	}
	f, held := s.hold(rates)
	s.formulas = s.newFormulas(rates, held, clock.switches)
	if onLanes {
		s.program, err = s.writeProgram(f)
	} else {
		s.sparse = s.findDependencies(f)
	}
	return s, err
}

func (s *Solver) addReaction(r Reaction) error {
	g, added := s.system.Graph, reaction{name: r.Name}
	if r.Reversible && mayBeNegative(g, r.Rate) {
		return errors.New("is reversible, and a net rate has no stochastic meaning; write each direction as an irreversible reaction")
	}
	for _, c := range r.Changes {
		name := s.system.States[c.State].Name
		by, constant := g.Value(c.By)
		switch {
		case !constant:
			return fmt.Errorf("changes %s by a number that varies, and a stochastic run needs a fixed one", name)
		case by != math.Round(by) || math.Abs(by) > maxCount:
			return fmt.Errorf("changes %s by %g, and a fraction of a molecule has no stochastic meaning", name, by)
		case by != 0:
			added.changes, s.counted[c.State] = append(added.changes, change{c.State, by}), true
		}
	}
	s.reactions = append(s.reactions, added)
	return nil
}

// mayBeNegative judges by a formula's shape, and takes its variables to be positive.
func mayBeNegative(g *graph.Graph, root graph.Node) bool {
	negative := map[graph.Node]bool{}
	for _, n := range g.Reachable(root) {
		switch op := g.Op(n); op {
		case graph.OpConst:
			value, _ := g.Value(n)
			negative[n] = value < 0
		case graph.OpVar, graph.OpExp, graph.OpAbs, graph.OpSqrt:
		case graph.OpPow:
			negative[n] = negative[g.Args(n)[0]]
		case graph.OpAdd, graph.OpMul, graph.OpDiv, graph.OpFMA, graph.OpSelect, graph.OpMin, graph.OpMax:
			negative[n] = slices.ContainsFunc(g.Args(n), func(arg graph.Node) bool { return negative[arg] })
		default:
			negative[n] = !op.Logical()
		}
	}
	return negative[root]
}

func (s *Solver) check() error {
	g, scheduling := s.system.Graph, s.system.Scheduling
	for i, state := range s.system.States {
		if rate, constant := g.Value(state.Rate); state.Algebraic || !constant || rate != 0 {
			return fmt.Errorf("%s follows a rate rule or an algebraic rule, which a stochastic run cannot keep", state.Name)
		}
		// What is drawn or read from a table is rounded, but a stated fraction is most likely a concentration.
		if count, stated := g.Value(state.Initial); stated && s.counted[i] && math.Abs(count-math.Round(count)) > 1e-9*math.Abs(count) {
			return fmt.Errorf("%s starts at an amount of %g, but a stochastic run counts whole molecules", state.Name, count)
		}
	}
	if scheduling.Before {
		return errors.New("a stochastic model has no steady state to settle to first; start it earlier instead")
	}
	for _, changing := range scheduling.Changing {
		if changing.Linear {
			return fmt.Errorf(`the series %s is "linear", but a stochastic model needs values that change in steps`, changing.Name)
		}
	}
	times := s.outputs.Times
	if len(times) > 0 && (!slices.IsSorted(times) || times[0] < s.system.Start || times[len(times)-1] > s.system.End) {
		return fmt.Errorf("output times must ascend within the model's span, from %g to %g", s.system.Start, s.system.End)
	}
	return nil
}

func (s *Solver) isCount(bank, index int) bool { return bank == ode.States && s.counted[index] }

func (s *Solver) readsCounts(n graph.Node) bool {
	return slices.ContainsFunc(s.system.Graph.Variables(n), func(variable graph.Node) bool {
		bank, index, _ := s.system.Graph.Variable(variable)
		return s.isCount(bank, index)
	})
}

// hold splits what an engine works out from the terms that it is given.
func (s *Solver) hold(rates []graph.Node) (f firing, held []graph.Node) {
	g, alarm := s.system.Graph, graph.Zero
	for _, event := range s.system.Events {
		if s.readsCounts(event.Trigger) {
			alarm = g.Or(alarm, g.Ne(event.Trigger, g.Var(heldBank, len(held))))
			held = append(held, event.Trigger)
		}
	}
	for k, gap := range s.outputs.Crossings {
		alarm = g.Or(alarm, g.And(g.Gt(gap, graph.Zero), g.Eq(g.Var(crossedBank, k), g.Const(math.Inf(1)))))
	}
	isFixed := func(bank, index int) bool { return bank != heldBank && !s.isCount(bank, index) }
	roots, terms := g.Hoist(slices.Concat(rates, s.outputs.Peaks, []graph.Node{alarm}), isFixed, heldBank, len(held))
	held = append(held, terms...)
	roots = g.Copy(g, roots, func(bank, index int) graph.Node {
		if !isFixed(bank, index) {
			return g.Var(bank, index)
		}
		held = append(held, g.Var(bank, index))
		return g.Var(heldBank, len(held)-1)
	})
	return firing{rates: roots[:len(rates)], peaks: roots[len(rates) : len(roots)-1], alarm: roots[len(roots)-1]}, held
}
