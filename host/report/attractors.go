package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/boolnet"
	"github.com/simkern/simkern/host/report/diagram"
	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models/logic"
	"github.com/simkern/simkern/solvers/arrays"
)

const (
	mostAttractors = 24
	longestCycle   = 12
	mostGenes      = 160
	varies         = -1
)

// Attractors is what a search of a logical model found.
type Attractors struct {
	Model *logic.Model
	Found []boolnet.Attractor
	// Ordered is set if an attractor's states follow one another, as in a synchronous cycle.
	Ordered bool
	// Held has the levels of the genes that the search held.
	Held map[string]int
}

// Figure has the wiring, and below it a row for each state of each attractor, the largest basins
// first. A long or unordered attractor has one row.
func (a Attractors) Figure() *figure.Figure {
	marks := map[string]diagram.Mark{}
	for _, node := range a.Model.Nodes() {
		marks[node.Name] = a.mark(node)
	}
	wiring := diagram.Wiring(a.Model.Outline(), marks, "Dark blue genes are on in every attractor found, and white ones are off.")
	if len(a.Found) == 0 {
		return wiring
	}
	return figure.Stack(wiring, a.table())
}

func (a Attractors) mark(node logic.Node) diagram.Mark {
	if level, isHeld := a.Held[node.Name]; isHeld {
		return []diagram.Mark{diagram.HeldOff, diagram.HeldOn}[min(level, 1)]
	}
	if len(a.Found) == 0 {
		return diagram.Plain
	}
	level := steadyLevel(node, a.Found[0].States)
	if level == varies || slices.ContainsFunc(a.Found, func(other boolnet.Attractor) bool { return steadyLevel(node, other.States) != level }) {
		return diagram.Plain
	}
	return []diagram.Mark{diagram.Off, diagram.On}[min(level, 1)]
}

func steadyLevel(node logic.Node, states boolnet.States) int {
	for i := 1; i < states.Len(); i++ {
		if node.Level(states, i) != node.Level(states, 0) {
			return varies
		}
	}
	return node.Level(states, 0)
}

// stateRow is one row of the table. Only an attractor's first has a label.
type stateRow struct {
	label  string
	levels []int
}

func (a Attractors) rows(genes logic.Nodes) (rows []stateRow) {
	order, starts := upTo(len(a.Found)), 0.0
	for _, attractor := range a.Found {
		starts += float64(attractor.Basin)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(a.Found[j].Basin, a.Found[i].Basin) })
	for _, index := range arrays.Head(order, mostAttractors) {
		states, label := a.Found[index].States, strconv.Itoa(index+1)
		if starts > 0 {
			label += fmt.Sprintf(" (%.3g%%)", 100*float64(a.Found[index].Basin)/starts)
		}
		step := states.Len()
		if a.Ordered && step <= longestCycle {
			step = 1
		}
		for first := 0; first < states.Len(); first += step {
			row := stateRow{label: label}
			for _, node := range genes {
				row.levels = append(row.levels, steadyLevel(node, states.Slice(first, first+step)))
			}
			rows, label = append(rows, row), ""
		}
	}
	return rows
}

func levelColour(level, highest int) color.Color {
	switch level {
	case varies:
		return figure.Colour(4)
	case 0:
		return color.Gray{Y: 0xe8}
	}
	return figure.Faint(0, float64(level)/float64(highest))
}

func (a Attractors) table() *figure.Figure {
	const gap, left, caption = 5, 76, 30
	genes := arrays.Head(a.Model.Nodes(), mostGenes)
	rows, cell := a.rows(genes), vg.Length(min(max(500/len(genes), 10), 18))
	names, labels := figure.Style(8), figure.Style(9)
	names.Rotation, names.XAlign, labels.XAlign = math.Pi/2, draw.XLeft, draw.XRight
	var top, height vg.Length
	for _, node := range genes {
		top = max(top, names.Width(figure.Text(node.Name, 24))+2*gap)
	}
	for _, row := range rows {
		height += cell + gap*vg.Length(min(len(row.label), 1))
	}
	key := "Blue is on, grey is off, and orange varies."
	if len(a.Found) > mostAttractors || len(genes) < len(a.Model.Nodes()) {
		key += fmt.Sprintf(" Shown: %d of %d attractors, and %d of %d genes.", min(len(a.Found), mostAttractors), len(a.Found), len(genes), len(a.Model.Nodes()))
	}
	width := max(left+cell*vg.Length(len(genes))+left/2, labels.Width(key)+2*gap)
	return figure.Drawing(width, top+height+caption, func(c draw.Canvas) {
		x := func(column int) vg.Length { return left + cell*vg.Length(column) }
		y := height + caption
		c.FillText(labels, vg.Point{X: left - gap, Y: y + gap}, "attractor")
		for column, node := range genes {
			c.FillText(names, vg.Point{X: x(column) + cell/2, Y: y}, figure.Text(node.Name, 24))
		}
		for _, row := range rows {
			y -= cell + gap*vg.Length(min(len(row.label), 1))
			c.FillText(labels, vg.Point{X: left - gap, Y: y + cell/2}, row.label)
			for column, level := range row.levels {
				c.SetColor(levelColour(level, genes[column].Max))
				c.Fill(vg.Rectangle{Min: vg.Point{X: x(column), Y: y}, Max: vg.Point{X: x(column+1) - 1, Y: y + cell - 1}}.Path())
			}
		}
		c.FillText(figure.Style(9), vg.Point{X: width / 2, Y: caption / 2}, key)
	})
}
