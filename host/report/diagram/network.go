// Package diagram draws models: their equations, their wiring, and networks of flow.
package diagram

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
)

const (
	border     = 14
	lineHeight = 10
	keyHeight  = 14
)

var (
	slate = color.NRGBA{R: 0x56, G: 0x65, B: 0x73, A: 255}
	paper = color.NRGBA{R: 0xf3, G: 0xf5, B: 0xf7, A: 255}
)

// network is nodes and edges that have their places and looks.
type network struct {
	nodes []node
	edges []edge
	key   []string // lines of words, beneath
}

type node struct {
	lines     []string
	tag       figure.Tag
	fill, ink color.Color
	struck    bool
	at, reach vg.Point // its middle, and half its size
}

type edge struct {
	arc
	tag   figure.Tag
	style draw.LineStyle
	tip   tip
	label string
}

type tip int

const (
	arrowTip tip = iota
	barTip
	dotTip
)

func newNode(tag figure.Tag, lines ...string) node {
	n := node{lines: lines, tag: tag, fill: paper, ink: figure.Style(9).Color, reach: vg.Point{X: 9, Y: vg.Length(3 + len(lines)*lineHeight/2)}}
	for _, line := range lines {
		n.reach.X = max(n.reach.X, figure.Style(9).Width(line)/2+5)
	}
	return n
}

func (n *network) arcs() []arc {
	arcs := make([]arc, len(n.edges))
	for i, e := range n.edges {
		arcs[i] = e.arc
	}
	return arcs
}

// figure moves the drawing so that it just fits, with the key below it.
func (n *network) figure() *figure.Figure {
	curves := make([]curve, len(n.edges))
	low, high := n.nodes[0].at, n.nodes[0].at
	hold := func(point vg.Point) {
		low, high = vg.Point{X: min(low.X, point.X), Y: min(low.Y, point.Y)}, vg.Point{X: max(high.X, point.X), Y: max(high.Y, point.Y)}
	}
	for _, each := range n.nodes {
		hold(each.at.Sub(each.reach))
		hold(each.at.Add(each.reach))
	}
	taken := map[arc][]vg.Length{}
	for i, e := range slices.Backward(n.edges) { // those on top get the straightest ways
		curves[i] = n.route(e.arc, taken)
		hold(curves[i].at(0.5))
	}
	width, below := high.X-low.X+2*border, vg.Length(len(n.key)*keyHeight)
	for _, line := range n.key {
		width = max(width, figure.Style(9).Width(line)+2*border)
	}
	return figure.Drawing(width, high.Y-low.Y+2*border+below, func(c draw.Canvas) {
		for i, line := range n.key {
			c.FillText(figure.Style(9), vg.Point{X: width / 2, Y: below - vg.Length(i*keyHeight)}, line)
		}
		c.Push()
		c.Translate(vg.Point{X: (width - high.X - low.X) / 2, Y: border + below - low.Y})
		for i, e := range n.edges {
			e.tag.Around(c, func() { e.draw(c, curves[i]) })
		}
		n.drawLabels(c, curves)
		for _, each := range n.nodes {
			each.tag.Around(c, func() { each.draw(c) })
		}
		c.Pop()
	})
}

func (e edge) draw(c draw.Canvas, path curve) {
	end, size := path[2], 4+1.2*e.style.Width
	ahead := end.Sub(path[1]).Scale(size / max(length(end.Sub(path[1])), 1e-9))
	aside := vg.Point{X: -ahead.Y, Y: ahead.X}
	c.SetLineStyle(e.style)
	var line vg.Path
	line.Move(path[0])
	if e.tip == barTip {
		line.QuadTo(path[1], end)
	} else {
		line.QuadTo(path[1], end.Sub(ahead.Scale(0.8)))
	}
	c.Stroke(line)
	switch e.tip {
	case arrowTip:
		base := end.Sub(ahead.Scale(1.1))
		c.FillPolygon(e.style.Color, []vg.Point{end, base.Add(aside.Scale(0.48)), base.Sub(aside.Scale(0.48))})
	case barTip:
		c.StrokeLines(draw.LineStyle{Color: e.style.Color, Width: 2 * e.style.Width}, []vg.Point{end.Add(aside.Scale(0.7)), end.Sub(aside.Scale(0.7))})
	case dotTip:
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: e.style.Color, Radius: size / 2, Shape: draw.CircleGlyph{}}, end.Sub(ahead.Scale(0.5)))
	}
}

// drawLabels slides each along its edge to a free place, if there is one.
func (n *network) drawLabels(c draw.Canvas, curves []curve) {
	style, taken := figure.Style(8), slices.Clone(n.nodes)
	for i, e := range slices.Backward(n.edges) {
		if e.label == "" {
			continue
		}
		label := node{reach: vg.Point{X: style.Width(e.label)/2 + 2, Y: 5}}
		for _, t := range []vg.Length{0.5, 0.35, 0.65, 0.2, 0.8, 0.5} {
			label.at = curves[i].at(t)
			if !slices.ContainsFunc(taken, label.overlaps) {
				break
			}
		}
		taken = append(taken, label)
		c.SetColor(color.White)
		c.Fill(rounded(label.at, label.reach))
		c.FillText(style, label.at, e.label)
	}
}

func (n *node) overlaps(other node) bool {
	other.reach = other.reach.Add(n.reach)
	return other.covers(n.at, 0)
}

func (n *node) draw(c draw.Canvas) {
	outline := rounded(n.at, n.reach)
	c.SetColor(n.fill)
	c.Fill(outline)
	c.SetLineStyle(draw.LineStyle{Color: slate, Width: 0.7})
	c.Stroke(outline)
	style := figure.Style(9)
	style.Color = n.ink
	for i, line := range n.lines {
		c.FillText(style, n.at.Add(vg.Point{Y: vg.Length(len(n.lines)-1-2*i)*lineHeight/2 + 0.6}), line)
	}
	if n.struck {
		c.StrokeLine2(draw.LineStyle{Color: n.ink, Width: 0.8}, n.at.X-n.reach.X+3, n.at.Y, n.at.X+n.reach.X-3, n.at.Y)
	}
}

// rounded is a box with round corners.
func rounded(middle, reach vg.Point) (path vg.Path) {
	radius := min(reach.X, reach.Y, 8)
	for quarter, corner := range []vg.Point{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
		centre := middle.Add(vg.Point{X: corner.X * (reach.X - radius), Y: corner.Y * (reach.Y - radius)})
		path.Arc(centre, radius, float64(quarter)*math.Pi/2, math.Pi/2)
	}
	path.Close()
	return path
}
