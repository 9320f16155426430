package ode

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// The choice between the series and Rodas5P changes only how long a run takes. It is made
// first for the system, then by its pilots (nominal.go), and last by each run as it goes.

// seriesTightening divides the default tolerances, as a digit costs a series little.
const seriesTightening = 50

// forSeries returns the resolved options with the tolerances at which a series begins.
func (o Options) forSeries(chosen bool) Options {
	if !chosen {
		o.RelTol, o.AbsTol = o.RelTol/seriesTightening, o.AbsTol/seriesTightening
	}
	return o
}

// orderFor returns the order at which a series does about the least work.
func orderFor(relTol float64) int {
	return max(driftOrder+1, int(math.Round(4.5-float64(graph.Log(relTol)/2))))
}

// suitsSeries tells if the series of a system's rates can be written, and are worth compiling.
// If they would need many steps, it asks how many Rodas5P needs.
func (s System) suitsSeries(order int, rodas func() (*family, error)) bool {
	const mostWork = 600_000 // operations of a step, which grow as the square of the order
	if slices.ContainsFunc(s.States, func(s State) bool { return s.Algebraic }) || s.seriesWork(order) > mostWork {
		return false
	}
	least := s.leastSeriesSteps()
	if least < fewSteps {
		return true
	}
	sure, err := rodas()
	return err == nil && least < float64(sure.steps)
}

// fewSteps are not worth a change of method.
const fewSteps = 200

func (s System) seriesWork(order int) int {
	rates := s.rates()
	t := &traits{g: s.Graph, inputs: map[graph.Node]trait{}}
	for _, variable := range s.Graph.Variables(rates...) {
		if bank, _, _ := s.Graph.Variable(variable); bank != Parameters {
			t.inputs[variable] = onState
		}
	}
	work := 8 * order * len(rates)
	for _, n := range s.Graph.Reachable(rates...) {
		switch op := s.Graph.Op(n); {
		case t.of(n) == 0 || op == graph.OpVar:
		case t.formOf(op, s.Graph.Args(n)) == nonlinear:
			work += order * order
		default:
			work += order
		}
	}
	return work
}

// leastSeriesSteps goes by the state that forgets fastest, at the nominal start.
func (s System) leastSeriesSteps() float64 {
	const lifetimesInAStep = 2
	g, n, nominal := graph.New(), len(s.States), s.nominalWithSeries()
	start, initials, states := make([]float64, n), make([]graph.Node, n), make([]graph.Node, n)
	for i, state := range s.States {
		initials[i], states[i] = state.Initial, g.Var(States, i)
	}
	s.Graph.Evaluator(initials...).Eval(start, nominal)
	slopes := ownSlopes(g, g.Copy(s.Graph, s.rates(), g.Var), states)
	fastest := -g.Eval(reduce(slopes, g.Lesser), nominal, start, []float64{s.Start})
	return fastest * (s.End - s.Start) / lifetimesInAStep
}

// nominalWithSeries adds the parameters that follow a series, whose values are unknown.
func (s System) nominalWithSeries() []float64 {
	if s.Scheduling == nil {
		return s.Nominal
	}
	return slices.Concat(s.Nominal, slices.Repeat([]float64{math.NaN()}, len(s.Scheduling.Changing)))
}

// provesStiff tells if Rodas5P would do the whole run sooner than the series does the rest.
// The fifth term shows how many steps that would take for this one.
func (l *lane) provesStiff() bool {
	const worthwhile = 0.5
	p, most := l.plan, 0.0
	for i, y := range p.y {
		most = max(most, math.Abs(l.get(p.k[4][i]))/l.tolerance(i, l.get(y)))
	}
	l.worth += float64(l.get(p.share) * graph.Pow(most, 0.2))
	l.reviews++
	end := l.end
	if l.searching() {
		end = l.search.until
	}
	left := (end - l.get(p.t)) / (l.get(p.t) - l.get(p.before))
	return l.worth < worthwhile*l.reviews && left > fewSteps
}
