package diagram

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models"
)

// Past these, a picture is a tangle.
const (
	mostNodes = 160
	mostEdges = 800
)

// Mark sets a node apart.
type Mark int

// The marks.
const (
	Plain Mark = iota
	On
	Off
	HeldOn
	HeldOff
)

// Wiring draws what acts on what, with inputs towards the top. A gene has the attribute data-gene,
// and its rule as a tooltip; each link has data-from and data-to. marks may be nil, and key adds lines to the key.
func Wiring(o models.Outline, marks map[string]Mark, key ...string) *figure.Figure {
	kept, n := busiest(o), &network{}
	places := map[int]int{}
	for place, index := range kept {
		places[index] = place
		n.nodes = append(n.nodes, wiredNode(o, index, marks[o.Nodes[index]]))
	}
	mixed := false
	for _, link := range o.Links {
		from, hasFrom := places[link.From]
		if to, hasTo := places[link.To]; hasFrom && hasTo {
			e := wiredEdge(o, link, marks[o.Nodes[link.From]] == HeldOff || marks[o.Nodes[link.To]] >= HeldOn)
			e.arc = arc{from, to}
			n.edges, mixed = append(n.edges, e), mixed || e.tip == dotTip
		}
	}
	n.key = append(n.key, "An arrow raises, and a red bar lowers.")
	if mixed {
		n.key[0] = "An arrow raises, a red bar lowers, and a dot may do either."
	}
	if len(kept) < len(o.Nodes) {
		n.key = append(n.key, fmt.Sprintf("These are the %d of its %d nodes that have the most links.", len(kept), len(o.Nodes)))
	}
	n.key = append(n.key, key...)
	n.spreadOut()
	return n.figure()
}

// busiest lists as many nodes as can be drawn, in the model's order.
func busiest(o models.Outline) []int {
	links, order := make([]int, len(o.Nodes)), make([]int, len(o.Nodes))
	for _, link := range o.Links {
		links[link.From]++
		links[link.To]++
	}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(links[b], links[a]) })
	rank := make([]int, len(order))
	for place, index := range order {
		rank[index] = place
	}
	added := make([]int, len(order)) // the links that each further node brings
	for _, link := range o.Links {
		added[max(rank[link.From], rank[link.To])]++
	}
	count, edges := 0, 0
	for count < min(len(order), mostNodes) && edges+added[count] <= mostEdges {
		edges += added[count]
		count++
	}
	return slices.Sorted(slices.Values(order[:count]))
}

func wiredNode(o models.Outline, index int, mark Mark) node {
	name := o.Nodes[index]
	tag := figure.Tag{Title: name}
	if o.Genes {
		tag.Data = [][2]string{{"gene", name}}
		if o.Equations != nil {
			tag.Title = words(o, o.Equations[index])
		}
	}
	n := newNode(tag, wrapName(cmp.Or(o.Titles[name], name))...)
	switch mark {
	case On:
		n.fill, n.ink = figure.Colour(0), color.White
	case Off:
		n.fill, n.ink = color.White, slate
	case HeldOn:
		n.fill, n.ink = figure.Colour(2), color.White
	case HeldOff:
		n.fill, n.ink, n.struck = slate, color.White, true
	case Plain:
		n.fill = color.NRGBA{R: 0xe7, G: 0xf2, B: 0xf9, A: 255}
	}
	return n
}

// wrapName breaks a long name in two, at a gap near its middle if it has one.
func wrapName(name string) []string {
	const longest = 13
	letters := []rune(figure.Text(name, 2*longest))
	if len(letters) <= longest {
		return []string{string(letters)}
	}
	cut, middle := (len(letters)+1)/2, len(letters)/2
	nearest := len(letters)
	for at := max(len(letters)-longest, 1); at <= longest; at++ {
		isGap := strings.ContainsRune("_ -./", letters[at-1]) || unicode.IsLower(letters[at-1]) && unicode.IsUpper(letters[at])
		if distance := max(at-middle, middle-at); isGap && distance < nearest {
			cut, nearest = at, distance
		}
	}
	return []string{string(letters[:cut]), string(letters[cut:])}
}

// wiredEdge is faint if a clamp has made it idle.
func wiredEdge(o models.Outline, link models.Link, idle bool) edge {
	from, to := o.Nodes[link.From], o.Nodes[link.To]
	colour, verb, e := slate, "raises", edge{}
	switch link.Sign {
	case models.Raises:
	case models.Lowers:
		colour, verb, e.tip = figure.Colour(1), "lowers", barTip
	default:
		colour, verb, e.tip = figure.Colour(8), "acts on", dotTip
	}
	if idle {
		colour.A = 50
	}
	e.style = draw.LineStyle{Color: colour, Width: 0.8}
	e.tag = figure.Tag{Title: from + " " + verb + " " + to, Data: [][2]string{{"from", from}, {"to", to}}}
	return e
}

// spreadOut lays the nodes on a grid that is a little wider than tall, with room to spare.
func (n *network) spreadOut() {
	var reach vg.Point
	for _, each := range n.nodes {
		reach = vg.Point{X: max(reach.X, each.reach.X), Y: max(reach.Y, each.reach.Y)}
	}
	crowding := min(4*len(n.edges)*len(n.edges)/(len(n.nodes)*len(n.nodes))+10, 70) // a dense network needs room for its links
	l := layout{cell: spot{int(2*reach.X) + 10 + crowding/2, int(2*reach.Y) + 12 + crowding/2}}
	cells := 1.6 * float64(len(n.nodes))
	l.columns = int(math.Ceil(math.Sqrt(1.3 * cells * float64(l.cell.y) / float64(l.cell.x))))
	l.rows = int(cells)/l.columns + 1
	for i, place := range l.place(len(n.nodes), n.arcs()) {
		n.nodes[i].at = vg.Point{X: vg.Length(place.x), Y: -vg.Length(place.y)}
	}
}
