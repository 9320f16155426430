package logic

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/graph"
)

// These bound the states in which a rule is tried, to find what each regulator does, and the gates worked out for it.
const (
	mostProbes = 512
	mostGates  = 1 << 19
)

// Outline implements [models.Outlined]. A signed graph has its nominal rules. If the
// model is Boolean, it has an equation for each node.
func (m *Model) Outline() models.Outline {
	m = m.Nominal()
	g, nodes := graph.New(), m.Nodes()
	o := models.Outline{Nodes: nodes.Names(), Genes: true, Graph: g, Names: map[graph.Node]string{}}
	p := prober{g: g, nodes: nodes, bits: make([]float64, len(m.Network.Genes()))}
	for index, node := range nodes {
		p.owners = append(p.owners, slices.Repeat([]int{index}, node.Max)...)
		o.Names[g.Var(0, node.First)] = node.Name
	}
	rules, isBoolean := m.Network.Express(g, 0), !m.MultiValued()
	for to, node := range nodes {
		own := rules[node.First:][:node.Max]
		if isInput := own[0] == g.Var(0, node.First); !isInput {
			o.Links = append(o.Links, p.links(to, own)...)
		}
		if isBoolean {
			o.Equations = append(o.Equations, models.Equation{Parts: []models.Part{{Words: node.Name + " =", Value: own[0]}}})
		}
	}
	return o
}

// prober tries rules in states.
type prober struct {
	g      *graph.Graph
	nodes  Nodes
	owners []int // each bit's node
	bits   []float64
}

// links raises each regulator by a level, in all states of the others or, if those are too many,
// in a sample. Where a sample shows no effect, the way that the rule is written decides.
func (p *prober) links(to int, rules []graph.Node) (links []models.Link) {
	written := p.writtenSigns(rules)
	states := 1
	for _, from := range slices.Sorted(maps.Keys(written)) {
		links, states = append(links, models.Link{From: from, To: to}), min(states*(p.nodes[from].Max+1), mostProbes+1)
	}
	probes := min(states, mostProbes, 1+mostGates/(len(p.g.Reachable(rules...))*(len(links)+1)))
	evaluator, values, chance := p.g.Evaluator(rules...), make([]float64, len(rules)), rand.New(rand.NewPCG(0, 0))
	level := func() (sum float64) {
		evaluator.Eval(values, p.bits)
		for _, value := range values {
			sum += value
		}
		return sum
	}
	levels := make([]int, len(links))
	for state := range probes {
		for i, link := range links {
			count := p.nodes[link.From].Max + 1
			levels[i], state = state%count, state/count
			if states > probes {
				levels[i] = chance.IntN(count)
			}
			p.set(link.From, levels[i])
		}
		before := level()
		for i, link := range links {
			p.set(link.From, levels[i]+1)
			links[i].Sign |= models.SignOf(level() - before)
			p.set(link.From, levels[i])
		}
	}
	for i, link := range links {
		if link.Sign == 0 && states > probes {
			links[i].Sign = written[link.From]
		}
	}
	return slices.DeleteFunc(links, func(link models.Link) bool { return link.Sign == 0 })
}

func (p *prober) set(node, level int) {
	for k := range p.nodes[node].Max {
		p.bits[p.nodes[node].First+k] = float64(min(max(level-k, 0), 1))
	}
}

// writtenSigns says of each node in the rules whether they have it plain, negated or both.
func (p *prober) writtenSigns(rules []graph.Node) map[int]models.Sign {
	signs, reached := map[int]models.Sign{}, map[graph.Node]models.Sign{}
	for _, rule := range rules {
		reached[rule] = models.Raises
	}
	for _, term := range slices.Backward(p.g.Reachable(rules...)) {
		sign := reached[term]
		if _, bit, isVariable := p.g.Variable(term); isVariable {
			signs[p.owners[bit]] |= sign
			continue
		}
		if p.g.Op(term) == graph.OpNot {
			sign = sign&models.Raises<<1 | sign>>1
		}
		for _, operand := range p.g.Args(term) {
			reached[operand] |= sign
		}
	}
	return signs
}
