package ode

import (
	"errors"
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/lanes"
)

// compiler holds what only the making of a plan needs.
type compiler struct {
	*plan
	planBuilder
	*traits
	g                      *graph.Graph
	rates                  []graph.Node
	slopes                 []graph.Node // by entry of the pattern
	divisors, divisorBlurs []graph.Node
	branches               []graph.Node        // of kinks that became switches, which would drop a NaN in them
	bends                  map[graph.Node]bool // the conditions of those switches, unless a rate also jumps there
	byTime                 []graph.Node
	leverages              []graph.Node
	steepParts             []graph.Node // of each term, its node, scale, use and slope
	switches               []graph.Node // as they were before they were held
	isHeldSwitch           map[graph.Node]bool
	steepTerms             []steepTerm
	growsSteadily          []bool
	steadyGrowth           graph.Node
	stateSlopes            []slot
}

// Sizes of a step, in operations.
const (
	// Below smallStep, two vectors of lanes hide each other's waits.
	smallStep = 1500
	// Above mostInlined, the stages share one copy of the rates and of the substitution.
	mostInlined = 40_000
	// Above mostOrdered, the LU is not written out at all.
	mostOrdered = 400_000
)

func newPlan(system System, outputs Outputs, options Options, blend bool) (*plan, error) {
	chosen := options.RelTol != 0
	options, err := options.Resolved()
	if err != nil {
		return nil, err
	}
	g := graph.New()
	c := &compiler{g: g, planBuilder: planBuilder{g: g}, traits: &traits{g: g}, plan: &plan{
		options: options, blended: blend, method: rodas5P(), start: system.Start, end: system.End, times: outputs.Times,
	}}
	c.chosen, c.ladder = chosen, ladder(options, chosen)
	c.doubtfulShare = max(1e-4, 40*options.RelTol)
	c.exploring = ladder(Options{RelTol: defaultRelTol, AbsTol: defaultAbsTol}, chosen)[0]
	if options.Method == Explicit {
		if slices.ContainsFunc(system.States, func(s State) bool { return s.Algebraic }) {
			return nil, errors.New("the explicit method cannot solve algebraic equations")
		}
		c.method = tsit5()
	}
	if options.Method == Auto {
		c.ladder = ladder(options.forSeries(chosen), chosen)
		c.order = orderFor(c.ladder[0].relTol)
		c.method = tableau{c: make([]float64, c.order+1)}
	}
	c.layOut(system, outputs)
	system, outputs = c.adopt(system, outputs)
	c.writeDosing(system)
	never := g.Const(math.Inf(1))
	jumps := &timeJumps{g: g, traits: c.traits, since: c.since.Node, after: c.after.Node, next: never, lines: map[graph.Node]*linear{}}
	rates, guards := c.guardRates(jumps.freeze(c.ratesOf(system)))
	if blend {
		rates = c.blendSwitches(rates, guards)
	}
	watched := c.writeWatching(system, outputs, rates, guards, jumps)
	c.layOutFadings(outputs.Curves)
	c.remote = c.findRemote(rates, outputs.Curves)
	if err := c.writeStepping(rates, watched, slices.Concat(outputs.Curves, outputs.Finals, system.Scheduling.readings())); err != nil {
		return nil, err
	}
	c.writeRecording(system, outputs)
	c.layOutReset()

	refresh := c.write()
	refresh.stores = c.hoisted
	refresh.put(c.jump, jumps.next)
	c.jumps = jumps.next != never
	c.refresh, c.height = refresh.done(), len(c.fixed)
	c.plan.actions = c.link(c.width)
	return c.plan, nil
}

func (c *compiler) layOut(system System, outputs Outputs) {
	for _, s := range []*slot{&c.before, &c.t, &c.accepted, &c.nextStep, &c.idealBefore, &c.stop, &c.wake, &c.tries, &c.review, &c.passes,
		&c.stuck, &c.calls, &c.cut, &c.stalled, &c.spoilt, &c.reach, &c.x, &c.when, &c.jump, &c.span, &c.longestStep,
		&c.lastStep, &c.suspectBefore, &c.suspectNow, &c.roundingShare,
		&c.relTol, &c.absTol, &c.deepRelTol, &c.depth, &c.lastResort, &c.losing, &c.lostNow, &c.share, &c.output, &c.passedOutput} {
		*s = c.slot()
	}
	c.since, c.after = c.fixedSlots(1)[0], c.fixedSlots(1)[0]
	c.parameters = c.fixedSlots(len(system.Nominal))
	c.layOutCourse(system.Scheduling)
	for i, state := range system.States {
		if !system.isHeld(i) {
			c.moving = append(c.moving, state)
		}
	}
	n := len(c.moving)
	for _, s := range []*[]slot{&c.y, &c.yBefore, &c.largest, &c.leeway, &c.noise, &c.rounding, &c.drift, &c.driftBefore} {
		*s = c.slots(n)
	}
	if c.method.quartic != nil {
		c.bulge = c.slots(n)
	}
	for range c.method.c {
		c.k = append(c.k, c.slots(n))
	}
	c.inputs = map[graph.Node]trait{c.t.Node: onTime | clocked}
	unused, clocks := c.y, system.clocks()
	for i := range system.States {
		if system.isHeld(i) {
			c.homes = append(c.homes, c.fixedSlots(1)...)
		} else {
			c.inputs[unused[0].Node] = onState
			if clocks[i] {
				c.inputs[unused[0].Node] |= clocked
			}
			c.homes, unused = append(c.homes, unused[0]), unused[1:]
		}
	}
	c.crossed, c.peaks = c.slots(len(outputs.Crossings)), c.slots(len(outputs.Peaks))
	c.peakErrors, c.initials = c.slots(len(outputs.Peaks)), c.slots(len(system.States))
}

func (s System) isHeld(state int) bool {
	rate, constant := s.Graph.Value(s.States[state].Rate)
	return constant && rate == 0 && !s.States[state].Algebraic && !s.Scheduling.infuses(state)
}

// clocks tells which states have a rate that reads no moving state.
func (s System) clocks() []bool {
	g, rates := s.Graph, s.rates()
	moves := make([]bool, g.Len())
	for _, n := range g.Reachable(rates...) {
		bank, i, isVariable := g.Variable(n)
		moves[n] = isVariable && bank == States && !s.isHeld(i) || slices.ContainsFunc(g.Args(n), func(arg graph.Node) bool { return moves[arg] })
	}
	clocks := make([]bool, len(rates))
	for i, rate := range rates {
		clocks[i] = !moves[rate]
	}
	return clocks
}

// adopt copies the expressions to the plan's graph, where they read the present time
// and state of a lane.
func (c *compiler) adopt(system System, outputs Outputs) (System, Outputs) {
	values := 0
	for _, e := range system.Events {
		values = max(values, len(e.Values))
	}
	captured := c.slots(values)
	for _, e := range system.Events {
		c.events = append(c.events, eventSlots{Event: e, captured: captured[:len(e.Values)]})
	}
	banks := [...][]graph.Node{
		Parameters: append(valuesOf(c.parameters), c.changingValues()...), States: valuesOf(c.homes), Clock: {c.t.Node}, Captured: valuesOf(captured),
	}
	adopt := func(roots []graph.Node) []graph.Node {
		return c.g.Copy(system.Graph, roots, func(bank, i int) graph.Node { return banks[bank][i] })
	}
	return system.Mapped(c.g, adopt), Outputs{
		Curves: adopt(outputs.Curves), Finals: adopt(outputs.Finals), Peaks: adopt(outputs.Peaks), Crossings: adopt(outputs.Crossings),
	}
}

func (c *compiler) ratesOf(system System) (rates []graph.Node) {
	for i, state := range system.States {
		if !c.fixed[c.homes[i].index] {
			rates = append(rates, state.Rate)
		}
	}
	return rates
}

// writeWatching writes all that follows triggers, crossings and peaks, besides the rates' guards.
// It returns those quantities.
func (c *compiler) writeWatching(system System, outputs Outputs, rates []graph.Node, guards []guard, jumps *timeJumps) (watched []graph.Node) {
	g := c.g
	conditions := c.triggersOf(system.Events, jumps)
	for _, gap := range outputs.Crossings {
		conditions = append(conditions, g.Gt(gap, graph.Zero))
	}
	conditions = jumps.freeze(conditions)
	triggers, crossings := conditions[:len(system.Events)], conditions[len(system.Events):]
	guards = append(guards, c.guardsOf(triggers, graph.Zero)...)
	for i, crossed := range c.crossed {
		guards = append(guards, c.guardsOf(crossings[i:i+1], crossed.Node)...)
	}
	peaked := jumps.freeze(outputs.Peaks)
	guards = c.guardsOfPeaks(peaked, guards)
	watched = slices.Concat(conditions, peaked)
	if len(guards) > 0 {
		c.layOutTouches(guards)
		c.writeGuards(guards)
		c.writeRewind()
	}
	c.follow = c.writePeaks(c.hoist(c.forgiveRoots(peaked)...))
	c.survey = c.writeSurvey(system.Events, c.hoist(c.withTouches(conditions, guards)...))

	c.leastSteps = 1
	if (c.of(watched...)|c.of(rates...))&onTime != 0 {
		c.leastSteps = unwarnedSteps
	}
	return watched
}

// writeStepping writes the step. It must follow what is watched, and resolve what is read.
func (c *compiler) writeStepping(rates, watched, read []graph.Node) error {
	c.constraints = c.writeConstraints(rates)
	c.findLosable(slices.Concat(rates, watched))
	c.linear = !slices.Contains(c.losable, true)
	if c.options.Method == Explicit && !c.linear {
		c.leastSteps = unwarnedSteps
	}
	c.leverages = c.leveragesOf(slices.Concat(rates, watched), read)
	rates = c.gatherFactors(c.holdSwitches(rates))
	c.steepTerms = c.findSteepTerms(slices.Concat(rates, c.switches, watched))
	c.steepParts = c.partsOf(c.steepTerms)
	size := len(c.method.c) * (len(c.g.Reachable(rates...)) + 8*len(rates))
	pivoting := c.options.Method == Pivoting
	if !c.method.explicit() {
		if err := c.linearise(rates); err != nil {
			return err
		}
		c.findSteadyGrowth()
		c.findTippable()
		size += len(c.method.c)*c.pattern.filled + c.pattern.work
		pivoting = pivoting || c.pattern.work > mostOrdered
	}
	c.rates, c.divisors = c.forgiveRoots(rates), c.divisorsOf(rates)
	c.divisorBlurs = c.uncertainties(c.divisors, poleBlur)
	c.divisors, c.branches = c.forgiveRoots(c.divisors), c.forgiveRoots(c.branches)
	c.measure = c.writeRounding(rates)
	c.hoistTogether(c.rates, c.slopes, c.byTime, c.divisors, c.divisorBlurs, c.branches, c.leverages, c.steepParts)
	if len(c.guards) > 0 {
		w := c.write()
		c.presentRates = w.keep(c.rates)
		c.evaluate = w.done()
	}
	c.rateEvaluator = c.g.Evaluator(c.rates...)
	if c.order > 0 {
		before := c.g.Len()
		c.step = c.writeSeriesStep()
		size = (c.g.Len() - before) * 2 / 3 // as most products are fused with their sums
	} else {
		c.step = c.writeStep(pivoting || size > mostInlined, pivoting)
	}
	if !c.method.explicit() {
		c.writePacing(pivoting)
	}
	if pivoting {
		c.options.Method = Pivoting
	}
	c.width = lanes.Vector
	if size < smallStep && !pivoting {
		c.width *= 2
	}
	return nil
}

func (c *compiler) writeRecording(system System, outputs Outputs) {
	w := c.write()
	for i, state := range system.States {
		w.put(c.initials[i], state.Initial)
	}
	c.initialise = w.done()

	c.curves = c.writeCurves(c.hoist(c.forgiveRoots(outputs.Curves)...))
	c.regrowth = c.writeRegrowth()
	c.endings = c.writeEndings(c.forgiveRoots(outputs.Finals), c.forgiveRoots(outputs.Peaks))
	c.writeScheduledReadings(system.Scheduling)
}
