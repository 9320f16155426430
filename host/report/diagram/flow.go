package diagram

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/netflow"
)

const mostLabels = 30

// Flow draws a network from its supplies on the left to its demands on the right. The arcs that
// carry flow are as wide as their flows, which may be nil. Each arc has the attribute data-arc, from 1.
func Flow(problem *netflow.Problem, flows []float64) *figure.Figure {
	if flows == nil {
		flows = make([]float64, len(problem.Arcs))
	}
	n, places := &network{}, map[int]int{}
	var supplies []float64
	place := func(index int) int {
		if _, known := places[index]; !known {
			places[index] = len(n.nodes)
			n.nodes, supplies = append(n.nodes, flowNode(index, problem.Supply[index])), append(supplies, problem.Supply[index])
		}
		return places[index]
	}
	shown, largest := shownArcs(problem, flows), 0.0
	for _, index := range shown {
		largest = max(largest, math.Abs(flows[index]))
	}
	for rank, index := range slices.Backward(shown) { // the widest on top
		given := problem.Arcs[index]
		e := flowEdge(index, given, flows[index], largest)
		if rank >= mostLabels {
			e.label = ""
		}
		e.arc = arc{place(given.From), place(given.To)}
		n.edges = append(n.edges, e)
	}
	for index := 0; len(shown) == len(problem.Arcs) && index < len(problem.Supply) && len(n.nodes) < mostNodes; index++ {
		place(index)
	}
	if len(n.nodes) == 0 {
		return figure.New("The network has no nodes.", "", "")
	}
	n.key = []string{"Green nodes supply, and orange ones demand."}
	if len(shown) > mostLabels && flows[shown[mostLabels]] != 0 {
		n.key = append(n.key, "Blue arcs carry the cheapest flow; the widest show flow × cost.")
	} else if largest > 0 {
		n.key = append(n.key, "Blue arcs carry the cheapest flow; each shows flow × cost.")
	}
	if len(shown) < len(problem.Arcs) {
		n.key = append(n.key, fmt.Sprintf("These are the %d of its %d arcs that carry most.", len(shown), len(problem.Arcs)))
	}
	n.inLayers(supplies)
	return n.figure()
}

// shownArcs lists as many arcs as can be drawn, by falling flow. A large network loses its empty arcs.
func shownArcs(problem *netflow.Problem, flows []float64) []int {
	fits := len(problem.Arcs) <= mostEdges && len(problem.Supply) <= mostNodes
	flowing := slices.ContainsFunc(flows, func(flow float64) bool { return flow != 0 })
	var order []int
	for index, flow := range flows {
		if fits || flow != 0 || !flowing && index < mostEdges {
			order = append(order, index)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(flows[b]), math.Abs(flows[a])) })
	nodes := map[int]bool{}
	for count, index := range order {
		nodes[problem.Arcs[index].From], nodes[problem.Arcs[index].To] = true, true
		if len(nodes) > mostNodes || count == mostEdges {
			return order[:count]
		}
	}
	return order
}

func number(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
	if value == math.Trunc(value) {
		rounded = value
	}
	return strconv.FormatFloat(rounded, 'g', 7, 64)
}

func flowNode(index int, supply float64) node {
	name := strconv.Itoa(index + 1)
	n := newNode(figure.Tag{Title: "node " + name}, name)
	if supply > 0 {
		n.fill, n.ink, n.tag.Title = figure.Colour(2), color.White, fmt.Sprintf("node %s supplies %g", name, supply)
	} else if supply < 0 {
		n.fill, n.ink, n.tag.Title = figure.Colour(1), color.White, fmt.Sprintf("node %s demands %g", name, -supply)
	}
	return n
}

func flowEdge(index int, given netflow.Arc, flow, largest float64) edge {
	e := edge{style: draw.LineStyle{Color: color.Gray{Y: 0xb0}, Width: 0.6}}
	e.tag = figure.Tag{
		Title: fmt.Sprintf("arc %d: cost %g, flow %g, capacity %g", index+1, given.Cost, flow, given.Cap),
		Data:  [][2]string{{"arc", strconv.Itoa(index + 1)}},
	}
	if flow != 0 {
		e.style = draw.LineStyle{Color: figure.Colour(0), Width: vg.Length(1 + 2*math.Abs(flow)/largest)}
		e.label = number(flow) + " × " + number(given.Cost)
	}
	return e
}

// inLayers gives each node a column by its depth. A column with too many nodes becomes several.
func (n *network) inLayers(supplies []float64) {
	const tallest = 24
	depths := depthsOf(n.arcs(), supplies)
	order := make([]int, len(depths))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(depths[a], depths[b]) })
	l, filled := layout{rowOf: make([]int, len(order))}, 0
	for i, index := range order {
		if i == 0 || depths[index] != depths[order[i-1]] || filled == tallest {
			l.rows, filled = l.rows+1, 0
		}
		filled++
		l.rowOf[index], l.columns = l.rows-1, max(l.columns, filled+2)
	}
	l.cell = spot{min(max(300/l.columns, 30), 56), max(420/l.rows, 100)}
	for i, place := range l.place(len(n.nodes), n.arcs()) {
		n.nodes[i].at = vg.Point{X: vg.Length(place.y), Y: -vg.Length(place.x)}
	}
}

// depthsOf is the longest way to each node or, where there are cycles, the shortest from a supply,
// with the demands last.
func depthsOf(arcs []arc, supplies []float64) []int {
	depths := make([]int, len(supplies))
	relax := func(better func(through, known int) bool) (settled bool) {
		for pass := 0; pass <= len(depths) && !settled; pass++ {
			settled = true
			for _, a := range arcs {
				if a.from != a.to && better(depths[a.from]+1, depths[a.to]) {
					depths[a.to], settled = depths[a.from]+1, false
				}
			}
		}
		return settled
	}
	if relax(func(through, known int) bool { return through > known }) {
		return depths
	}
	for i, supply := range supplies {
		depths[i] = len(depths)
		if supply > 0 || i == 0 && slices.Max(supplies) <= 0 {
			depths[i] = 0
		}
	}
	relax(func(through, known int) bool { return through < known })
	for i, supply := range supplies {
		if supply < 0 {
			depths[i] = len(depths) + 1
		}
	}
	return depths
}
