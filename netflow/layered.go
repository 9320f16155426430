package netflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Layered describes a random network in which one unit flows from a source, through
// layers of nodes, to a sink. The source feeds the whole first layer.
type Layered struct {
	Layers []int // nodes in each layer
	// Probability is the chance of an arc from a node to one in the next layer:
	// one value, or one for each pair of neighbouring layers.
	Probability []float64
	// Skip is the chance of an arc from a node to one two or more layers on.
	Skip float64
	// Costs are uniform between these.
	LeastCost, MostCost float64
	Seed                uint64
}

// maxLayeredNodes bounds the time of a draw, which considers every pair of nodes.
const maxLayeredNodes = 20_000

// Generate draws the network. Every node gets an arc in and an arc out, so all lie
// on a route. Arcs are sorted by their nodes, and the exits are the last of them:
// one from each node of the last layer to the sink.
func (l Layered) Generate() (p *Problem, exits []int, err error) {
	starts, err := l.starts()
	if err != nil {
		return nil, nil, err
	}
	sink := starts[len(starts)-1]
	p = &Problem{Supply: make([]float64, sink+1)}
	p.Supply[0], p.Supply[sink] = 1, -1
	random := rand.New(rand.NewPCG(l.Seed, 0))
	join := func(from, to int) {
		cost := l.LeastCost + float64((l.MostCost-l.LeastCost)*random.Float64())
		p.Arcs = append(p.Arcs, Arc{From: from, To: to, Cap: math.Inf(1), Cost: cost})
	}
	for to := starts[0]; to < starts[1]; to++ {
		join(0, to)
	}
	for layer := range len(l.Layers) - 1 {
		l.joinLayer(random, starts[layer:], l.Probability[layer%len(l.Probability)], join)
	}
	for from := starts[len(starts)-2]; from < sink; from++ {
		exits = append(exits, len(p.Arcs))
		join(from, sink)
	}
	slices.SortFunc(p.Arcs, func(a, b Arc) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return p, exits, nil
}

// joinLayer draws the arcs that leave the first of the layers that start at starts.
func (l Layered) joinLayer(random *rand.Rand, starts []int, probability float64, join func(from, to int)) {
	first, next, later, sink := starts[0], starts[1], starts[2], starts[len(starts)-1]
	entered := make([]bool, later-next)
	for from := first; from < next; from++ {
		left := false
		for to := next; to < later; to++ {
			if random.Float64() < probability {
				join(from, to)
				entered[to-next], left = true, true
			}
		}
		if !left {
			to := random.IntN(later - next)
			join(from, next+to)
			entered[to] = true
		}
		for to := later; to < sink && l.Skip > 0; to++ {
			if random.Float64() < l.Skip {
				join(from, to)
			}
		}
	}
	for i := range entered {
		if !entered[i] {
			join(first+random.IntN(next-first), next+i)
		}
	}
}

// starts checks the description, and returns the first node of each layer, then the sink.
func (l Layered) starts() ([]int, error) {
	switch chances := append([]float64{l.Skip}, l.Probability...); {
	case len(l.Layers) == 0 || slices.Min(l.Layers) < 1:
		return nil, errors.New("there must be one or more layers, each with one or more nodes")
	case len(l.Probability) != 1 && len(l.Probability) != len(l.Layers)-1:
		return nil, fmt.Errorf("give one probability, or one for each of the %d pairs of neighbouring layers", len(l.Layers)-1)
	case !(slices.Min(chances) >= 0 && slices.Max(chances) <= 1):
		return nil, errors.New("a probability must be between 0 and 1")
	case !(-maxCost <= l.LeastCost && l.LeastCost <= l.MostCost && l.MostCost <= maxCost):
		return nil, errors.New("the costs must be a range of numbers, the lower first")
	}
	starts, arcs := []int{1}, 0.0
	for layer, size := range l.Layers {
		if size > maxLayeredNodes-starts[layer]+1 {
			return nil, fmt.Errorf("a layered network is limited to %d nodes", maxLayeredNodes)
		}
		starts = append(starts, starts[layer]+size)
		if layer > 0 {
			chance := l.Probability[(layer-1)%len(l.Probability)]
			arcs += float64(size) * (chance*float64(l.Layers[layer-1]) + l.Skip*float64(starts[layer-1]))
		}
	}
	return starts, checkSize(starts[len(l.Layers)]+1, int(arcs))
}
