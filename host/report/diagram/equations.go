package diagram

import (
	"fmt"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/models"
	"github.com/simkern/simkern/solvers/arrays"
)

const (
	mostEquations = 60
	mostWidth     = 560
)

// words is an equation's right side on one line.
func words(o models.Outline, equation models.Equation) string { return rightSide(o, equation).text }

// Equations typesets a model's equations, with the signs of its rates one below the other.
func Equations(o models.Outline) *figure.Figure {
	type line struct {
		box
		indent, gap vg.Length
	}
	equations := arrays.Head(o.Equations, mostEquations)
	lefts, margin := make([]box, len(equations)), vg.Length(0)
	for i, equation := range equations {
		if equation.Rate != "" {
			lefts[i] = row(fraction(letters("d "+equation.Rate), letters("dt")), letters(" "))
			margin = max(margin, lefts[i].width)
		}
	}
	var lines []line
	for i, equation := range equations {
		var indent vg.Length
		if equation.Rate != "" {
			indent = margin
		}
		for k, part := range wrapped(rightSide(o, equation), mostWidth-indent) {
			switch {
			case k > 0:
				lines = append(lines, line{part, indent + 14, 2})
			case equation.Rate != "":
				lines = append(lines, line{row(lefts[i], part), margin - lefts[i].width, 8})
			default:
				lines = append(lines, line{part, 0, 8})
			}
		}
	}
	if left := len(o.Equations) - len(equations); left > 0 {
		lines = append(lines, line{letters(fmt.Sprintf("and %d more", left)), 0, 8})
	}
	var width, height vg.Length
	for _, l := range lines {
		width, height = max(width, l.indent+l.width), height+l.gap+l.above+l.below
	}
	return figure.Drawing(width+2*border, height+border, func(c draw.Canvas) {
		y := height + border
		for _, l := range lines {
			y -= l.gap + l.above
			l.paint(c, vg.Point{X: border + l.indent, Y: y})
			y -= l.below
		}
	})
}
