package maboss

import (
	"math"
	"slices"
	"strings"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/text"
)

// ignored are the settings that have no effect on the nodes' probabilities.
var ignored = []string{
	"seed_pseudorandom", "thread_count", "use_physrandgen", "use_mtrandgen", "use_glibcrandgen", "display_traj",
	"statdist_traj_count", "statdist_cluster_threshold", "statdist_similarity_cache_max_size",
}

// config reads .cfg files into a model.
type config struct {
	parser
	*Model
	network   *network
	variables *variables
	started   []bool
	// starts has the probability that each node starts on, and weights those of each Joint.
	starts      []graph.Node
	weights     [][]graph.Node
	startValues int
}

func newConfig(n *network) *config {
	c := &config{
		Model:   &Model{End: 1000, Tick: 0.5, Runs: 10_000},
		network: n, started: make([]bool, len(n.names)),
	}
	c.g, c.meaning = graph.New(), c.constant
	c.variables, c.starts = newVariables(c.g), slices.Repeat([]graph.Node{c.g.Const(0.5)}, len(n.names))
	return c
}

// finish gives the model its starts, and its variables with those that they follow from.
func (c *config) finish() {
	v := c.variables
	for _, start := range c.starts {
		c.Start, c.StartFormulas = append(c.Start, v.eval(start)), append(c.StartFormulas, v.formula(start))
	}
	for j, weights := range c.weights {
		joint := &c.Joint[j]
		for _, weight := range weights {
			joint.Weights, joint.Formulas = append(joint.Weights, v.eval(weight)), append(joint.Formulas, v.formula(weight))
		}
	}
	for i := 0; i < len(v.exposed); i++ { // a formula may expose more
		a := v.assignments[v.exposed[i]]
		c.Variables, c.Values, c.Formulas = append(c.Variables, a.name), append(c.Values, v.values[v.exposed[i]]), append(c.Formulas, v.formula(a.value))
	}
}

func (c *config) constant(word string) graph.Node {
	latest, defined := c.variables.latest[word[1:]]
	switch {
	case strings.EqualFold(word, "true"):
		return graph.One
	case strings.EqualFold(word, "false"):
		return graph.Zero
	case word[0] != '$':
		c.fail("expected a number or a $variable, not %q", word)
	case !defined:
		c.fail("%s has no value yet", word)
	}
	return c.g.Var(0, latest)
}

func (c *config) number() float64 { return c.variables.eval(c.expression()) }

func (c *config) assigned() float64 {
	c.expect("=")
	return c.number()
}

func (c *config) read(file File) {
	c.scanner = scan(file)
	for c.peek() != "" {
		switch word := c.peek(); {
		case word == ";":
		case word[0] == '$':
			c.at++
			c.expect("=")
			if len(c.variables.assignments) == maxAssignments {
				c.fail("variables are set more often than the limit of %d times", maxAssignments)
			}
			c.variables.assign(word[1:], c.expression())
		case c.take("["):
			c.readDistribution()
		default:
			name := c.name("a setting, a node or a $variable")
			if c.take(".") {
				c.readProperty(c.network.place(c.scanner, name))
			} else {
				c.readSetting(strings.ToLower(name))
			}
		}
		c.expect(";")
	}
}

// refuseExtension names what MaBoSS's extensions add.
func (c *config) refuseExtension(word string) {
	switch {
	case word == "schedule":
		c.fail("a schedule of timed changes is not supported")
	case strings.HasPrefix(word, "pop_") || word == "init_pop" || word == "custom_pop_output":
		c.fail("%s describes a population of cells (PopMaBoSS), which is not supported", word)
	}
}

func (c *config) readSetting(name string) {
	c.refuseExtension(name)
	positive := func() float64 {
		value := c.assigned()
		if !(value > 0 && value <= math.MaxFloat64) {
			c.fail("%s is %g, but it must be finite and above 0", name, value)
		}
		return value
	}
	switch {
	case name == "max_time":
		c.End = positive()
	case name == "time_tick":
		c.Tick = positive()
	case name == "sample_count":
		c.Runs = int(max(1, min(positive(), math.MaxInt32)))
	case name == "discrete_time":
		c.Discrete = c.assigned() != 0
	case slices.Contains(ignored, name):
		c.assigned()
	default:
		c.fail("%w", text.Unknown("setting", name, append([]string{"max_time", "time_tick", "sample_count", "discrete_time"}, ignored...)))
	}
}

func (c *config) readProperty(node int) {
	name := strings.ToLower(c.name("a property, such as istate"))
	c.refuseExtension(name)
	if known := []string{"istate", "is_internal", "refstate", "in_graph"}; !slices.Contains(known, name) {
		c.fail("%w", text.Unknown("property", name, known))
	}
	c.expect("=")
	value := c.expression()
	if name != "istate" {
		return
	}
	c.claimStart(node)
	g := c.g // a negative value leaves the start to chance
	c.starts[node] = g.Select(g.Ge(value, graph.Zero), g.Gt(value, graph.Zero), c.starts[node])
}

func (c *config) claimStart(node int) {
	if c.started[node] {
		c.fail("the node %s has a second istate", c.network.names[node])
	}
	c.started[node] = true
}

// readDistribution reads the rest of [A, B].istate = 2 [0, 0], 1 [1, 1].
func (c *config) readDistribution() {
	var joint Joint
	for more := true; more; more = c.take(",") {
		joint.Nodes = append(joint.Nodes, c.network.place(c.scanner, c.name("a node")))
	}
	c.expect("]")
	c.expect(".")
	c.refuseExtension(strings.ToLower(c.peek()))
	c.expect("istate")
	for _, node := range joint.Nodes {
		c.claimStart(node)
	}
	c.expect("=")
	g, total, sum := c.g, graph.Zero, 0.0
	var weights []graph.Node
	for more := true; more; more = c.take(",") {
		weight := c.expression()
		value := c.variables.eval(weight)
		if !(value >= 0) {
			c.fail("a start state has the weight %g, which must not be negative", value)
		}
		weights, joint.States = append(weights, weight), append(joint.States, c.readState(len(joint.Nodes)))
		total, sum = g.Add(total, weight), sum+value
		if c.startValues += len(joint.Nodes); c.startValues > maxStartValues {
			c.fail("the start states have more than the limit of %d values", maxStartValues)
		}
	}
	if sum == 0 || math.IsInf(sum, 0) {
		c.fail("the weights of the start states add up to %g", sum)
	}
	for i, node := range joint.Nodes {
		on := graph.Zero
		for k, state := range joint.States {
			if state[i] == 1 {
				on = g.Add(on, weights[k])
			}
		}
		c.starts[node] = g.Div(on, total)
	}
	if len(joint.Nodes) > 1 {
		c.Joint, c.weights = append(c.Joint, joint), append(c.weights, weights)
	}
}

func (c *config) readState(nodes int) (state []uint8) {
	c.expect("[")
	for more := true; more; more = c.take(",") {
		value := c.number()
		if value != 0 && value != 1 {
			c.fail("a start state has the value %g, which must be 0 or 1", value)
		}
		state = append(state, uint8(value))
	}
	c.expect("]")
	if len(state) != nodes {
		c.fail("a start state has %s for %s", text.Count(len(state), "value"), text.Count(nodes, "node"))
	}
	return state
}
