package gillespie

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/ode"
)

// clock finds the times at which formulas switch. The method is exact only if rates stay as
// they are between reactions, so time may appear only in comparisons, and a run stops at each.
type clock struct {
	*Solver
	switches []graph.Node
}

var errSmooth = errors.New("changes smoothly with time, and a stochastic run can follow time only in comparisons such as t > 5")

// makeStepwise rewrites the triggers, peaks and crossings, and returns the rates.
func (c *clock) makeStepwise(reactions []Reaction) (rates []graph.Node, err error) {
	rewrite := func(n graph.Node, what string) graph.Node {
		rewritten, stepwise := c.stepwise(n)
		if !stepwise && err == nil {
			err = fmt.Errorf("%s %w", what, errSmooth)
		}
		return rewritten
	}
	for _, r := range reactions {
		rates = append(rates, rewrite(r.Rate, fmt.Sprintf("the rate of %q", r.Name)))
	}
	for i, event := range c.system.Events {
		switches := len(c.switches)
		trigger := rewrite(event.Trigger, "the condition of "+event.Name)
		c.system.Events[i].Trigger = trigger
		if d, isDate := c.dateOf(i, trigger); isDate {
			c.calendar, c.switches = append(c.calendar, d), c.switches[:switches]
		} else {
			c.undated = append(c.undated, i)
		}
	}
	slices.SortStableFunc(c.calendar, func(a, b date) int { return cmp.Compare(a.from, b.from) })
	g, outputs := c.system.Graph, &c.outputs
	outputs.Peaks, outputs.Crossings = slices.Clone(outputs.Peaks), slices.Clone(outputs.Crossings)
	for i, peak := range outputs.Peaks {
		outputs.Peaks[i] = rewrite(peak, "a term whose peak is wanted")
	}
	for i, gap := range outputs.Crossings {
		outputs.Crossings[i] = rewrite(g.Gt(gap, graph.Zero), "a crossing")
	}
	return rates, err
}

// date is a trigger that only waits for a fixed time. Those are kept in order and looked up,
// as a model may have one for each day of a year.
type date struct {
	event int
	// from is the first time at which it holds: just after time, if the comparison is strict.
	time, from float64
}

func (d date) hasCome(now float64) bool { return now >= d.from }

// dateOf takes a trigger that is already stepwise.
func (c *clock) dateOf(event int, trigger graph.Node) (d date, isDate bool) {
	g := c.system.Graph
	op := g.Op(trigger)
	if op != graph.OpLt && op != graph.OpLe || g.Args(trigger)[1] != g.Var(ode.Clock, 0) {
		return d, false
	}
	time, isFixed := g.Value(g.Args(trigger)[0])
	d = date{event, time, time}
	if op == graph.OpLt {
		d.from = math.Nextafter(time, math.Inf(1))
	}
	return d, isFixed && !math.IsNaN(time)
}

// line is offset + slope·t.
type line struct{ offset, slope graph.Node }

// stepwise turns each comparison of lines into one of time itself, so that it switches at the very time of its stop.
func (c *clock) stepwise(root graph.Node) (graph.Node, bool) {
	g, stepwise := c.system.Graph, true
	t := g.Var(ode.Clock, 0)
	lines := map[graph.Node]line{t: {graph.Zero, graph.One}}
	lineOf := func(n graph.Node) line {
		if l, moves := lines[n]; moves {
			return l
		}
		return line{n, graph.Zero}
	}
	rewritten := g.Rewrite(g, []graph.Node{root}, func(n graph.Node, args []graph.Node) (graph.Node, bool) {
		if !slices.ContainsFunc(args, func(arg graph.Node) bool { return lineOf(arg).slope != graph.Zero }) {
			return 0, false
		}
		op, a, b := g.Op(n), lineOf(args[0]), lineOf(args[len(args)-1])
		image := g.Apply(op, args...)
		switch {
		case op == graph.OpAdd || op == graph.OpSub:
			lines[image] = line{g.Apply(op, a.offset, b.offset), g.Apply(op, a.slope, b.slope)}
		case op == graph.OpNeg:
			lines[image] = line{g.Neg(a.offset), g.Neg(a.slope)}
		case (op == graph.OpMul || op == graph.OpDiv) && b.slope == graph.Zero:
			lines[image] = line{g.Apply(op, a.offset, b.offset), g.Apply(op, a.slope, b.offset)}
		case op == graph.OpMul && a.slope == graph.Zero:
			lines[image] = line{g.Mul(a.offset, b.offset), g.Mul(a.offset, b.slope)}
		case op == graph.OpLt || op == graph.OpLe || op == graph.OpEq || op == graph.OpNe:
			slope := g.Sub(a.slope, b.slope)
			at := g.Div(g.Sub(b.offset, a.offset), slope)
			stepwise = stepwise && !c.readsCounts(at)
			c.switches = append(c.switches, at)
			sloped := g.Select(g.Gt(slope, graph.Zero), g.Apply(op, t, at), g.Apply(op, at, t))
			image = g.Select(g.Eq(slope, graph.Zero), g.Apply(op, a.offset, b.offset), sloped)
		default:
			stepwise = false
		}
		return image, true
	})[0]
	return rewritten, stepwise && lineOf(rewritten).slope == graph.Zero
}
