package ode

import (
	"slices"

	"github.com/simkern/simkern/solvers/graph"
)

// Scheduling is what doses and schedules may do to the runs of a system. The targets of a
// schedule index Changing, Dosed and Restarted.
type Scheduling struct {
	// Changing describes the parameters that follow those of System.Nominal. They get their
	// values from the schedule.
	Changing  []Changing
	Dosed     []Dosed
	Restarted []int // states
	// Regimens are given in every run, whatever its schedule.
	Regimens []Regimen
	// Readings are recorded by each entry that reads.
	Readings []graph.Node
	// Before doubles a run's parameters. The second half holds while the run settles first.
	Before bool
}

// Changing is a parameter that changes in the course of a run.
type Changing struct {
	Name   string
	Linear bool // it may follow a series by straight lines
}

// Dosed is a state that gets doses. Its formulas are worked out when a dose is ordered.
type Dosed struct {
	State int
	// Infused must be set if any dose takes time.
	Infused bool
	// Volume divides all amounts and rates, and is 1 unless the state is a concentration.
	Volume               graph.Node
	Lag, Bioavailability graph.Node
	// Rate and Duration serve the doses that leave them to the model.
	Rate, Duration graph.Node
}

// Regimen is Count doses to one of Scheduling.Dosed, the first At a time and the others Every
// so long. Each is infused Over a time, unless that is 0. Count may be infinite.
type Regimen struct {
	Dosed                          int
	Amount, At, Every, Count, Over graph.Node
}

// clone returns a copy whose expressions may be changed, and the places of those.
func (s *Scheduling) clone() (copied *Scheduling, places []*graph.Node) {
	if s == nil {
		return nil, nil
	}
	copied = new(*s)
	copied.Dosed, copied.Regimens, copied.Readings = slices.Clone(s.Dosed), slices.Clone(s.Regimens), slices.Clone(s.Readings)
	for i := range copied.Dosed {
		d := &copied.Dosed[i]
		places = append(places, &d.Volume, &d.Lag, &d.Bioavailability, &d.Rate, &d.Duration)
	}
	for i := range copied.Regimens {
		r := &copied.Regimens[i]
		places = append(places, &r.Amount, &r.At, &r.Every, &r.Count, &r.Over)
	}
	for i := range copied.Readings {
		places = append(places, &copied.Readings[i])
	}
	return copied, places
}

// courseSlots is the part of a plan that follows doses and schedules.
type courseSlots struct {
	*Scheduling
	stateNames []string
	changing   []changingSlots
	dosed      []dosedSlots
	regimens   []regimenSlots
	inflows    []slot // each sums the infusions into one state
	readings   readings
	order      routine // works out the formulas of the doses
}

// changingSlots make the value level + slope·(t − origin), or just the level.
type changingSlots struct{ level, slope, origin slot }

type dosedSlots struct {
	state                                        int
	inflow                                       int // its place in inflows, or -1
	volume, lag, bioavailability, rate, duration slot
	// steady says that the formulas read nothing but a run's own parameters, and so need not be worked out again.
	steady bool
	plain  bool // a dose enters as it is, and at once
	held   bool // the state has no rate
}

type regimenSlots struct{ amount, at, every, count, over slot }

// infuses reports whether a state has an inflow, and so moves whatever its own rate.
func (s *Scheduling) infuses(state int) bool {
	return s != nil && slices.ContainsFunc(s.Dosed, func(d Dosed) bool { return d.State == state && d.Infused })
}

func (s *Scheduling) readings() []graph.Node {
	if s == nil {
		return nil
	}
	return s.Readings
}

func (c *compiler) layOutCourse(s *Scheduling) {
	if s == nil {
		return
	}
	c.course = &courseSlots{Scheduling: s}
	for range s.Changing {
		slots := c.fixedSlots(3)
		c.course.changing = append(c.course.changing, changingSlots{level: slots[0], slope: slots[1], origin: slots[2]})
	}
}

// changingValues returns what the changing parameters stand for.
func (c *compiler) changingValues() (values []graph.Node) {
	if c.course == nil {
		return nil
	}
	g := c.g
	for i, s := range c.course.changing {
		value := s.level.Node
		if c.course.Changing[i].Linear {
			value = g.Add(value, g.Mul(s.slope.Node, g.Sub(c.t.Node, s.origin.Node)))
		}
		values = append(values, value)
	}
	return values
}

// writeDosing works out an adopted system's doses, and adds the infusions to its rates.
func (c *compiler) writeDosing(system System) {
	if c.course == nil {
		return
	}
	course, w := c.course, c.write()
	inflowOf, parameters := map[int]int{}, valuesOf(c.parameters)
	for i, state := range system.States {
		course.stateNames = append(course.stateNames, state.Name)
		if system.Scheduling.infuses(i) {
			inflow := c.fixedSlots(1)[0]
			inflowOf[i], course.inflows = len(course.inflows), append(course.inflows, inflow)
			system.States[i].Rate = c.g.Sum(state.Rate, inflow.Node)
		}
	}
	for _, d := range system.Scheduling.Dosed {
		formulas := []graph.Node{d.Volume, d.Lag, d.Bioavailability, d.Rate, d.Duration}
		kept := w.keep(formulas)
		slots := dosedSlots{state: d.State, inflow: -1, held: c.fixed[c.homes[d.State].index], volume: kept[0], lag: kept[1], bioavailability: kept[2], rate: kept[3], duration: kept[4]}
		slots.plain = d.Volume == graph.One && d.Lag == graph.Zero && d.Bioavailability == graph.One
		if d.Infused {
			slots.inflow = inflowOf[d.State]
		}
		slots.steady = !slices.ContainsFunc(c.g.Variables(formulas...), func(variable graph.Node) bool { return !slices.Contains(parameters, variable) })
		course.dosed = append(course.dosed, slots)
	}
	for _, r := range system.Scheduling.Regimens {
		kept := w.keep([]graph.Node{r.Amount, r.At, r.Every, r.Count, r.Over})
		course.regimens = append(course.regimens, regimenSlots{kept[0], kept[1], kept[2], kept[3], kept[4]})
	}
	course.order = w.done()
}

func (c *compiler) writeScheduledReadings(s *Scheduling) {
	if s == nil {
		return
	}
	quantities := c.hoist(c.forgiveRoots(s.Readings)...)
	c.course.readings = c.writeReadings(c.write(), quantities, c.estimatesOf(c.when.Node, c.x.Node, quantities))
}
