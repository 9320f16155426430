package diagram

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
)

const typeSize = 11

// box is a piece of a typeset formula. It reaches above and below the line's middle.
type box struct {
	width, above, below vg.Length
	// text is the same on one line.
	text  string
	paint func(c draw.Canvas, left vg.Point)
	// pieces are those of a row, between which a line may break.
	pieces []box
}

// letters keeps its outer spaces as room, since SVG would drop them.
func letters(words string) box {
	words = figure.Text(words, 60)
	style := figure.Style(typeSize)
	style.XAlign = draw.XLeft
	indent := style.Width(words) - style.Width(strings.TrimLeft(words, " "))
	return box{width: style.Width(words), above: 0.6 * typeSize, below: 0.6 * typeSize, text: words, paint: func(c draw.Canvas, left vg.Point) {
		c.FillText(style, left.Add(vg.Point{X: indent}), strings.Trim(words, " "))
	}}
}

func row(pieces ...box) box {
	var b box
	for _, piece := range pieces {
		b.width, b.above, b.below, b.text = b.width+piece.width, max(b.above, piece.above), max(b.below, piece.below), b.text+piece.text
		if piece.pieces == nil {
			b.pieces = append(b.pieces, piece)
		}
		b.pieces = append(b.pieces, piece.pieces...)
	}
	all := b.pieces
	b.paint = func(c draw.Canvas, left vg.Point) {
		for _, piece := range all {
			piece.paint(c, left)
			left.X += piece.width
		}
	}
	return b
}

// fraction stands on one line if it is too wide, so that it can be wrapped.
func fraction(top, bottom box) box {
	const gap = 1.5
	width := max(top.width, bottom.width) + 6
	if width > mostWidth {
		return row(bracketed(top), letters(" / "), bracketed(bottom))
	}
	return box{
		width: width, above: top.above + top.below + gap, below: bottom.above + bottom.below + gap, text: "(" + top.text + ")/(" + bottom.text + ")",
		paint: func(c draw.Canvas, left vg.Point) {
			top.paint(c, left.Add(vg.Point{X: (width - top.width) / 2, Y: top.below + gap}))
			bottom.paint(c, left.Add(vg.Point{X: (width - bottom.width) / 2, Y: -bottom.above - gap}))
			c.StrokeLine2(draw.LineStyle{Color: slate, Width: 0.6}, left.X+1.5, left.Y, left.X+width-1.5, left.Y)
		},
	}
}

// raised sets an exponent.
func raised(power box) box {
	const shrink = 0.72
	lift := 1 + shrink*power.below
	return box{width: shrink*power.width + 1, above: lift + shrink*power.above, text: "^(" + power.text + ")", paint: func(c draw.Canvas, left vg.Point) {
		c.Push()
		c.Translate(left.Add(vg.Point{X: 0.5, Y: lift}))
		c.Scale(shrink, shrink)
		power.paint(c, vg.Point{})
		c.Pop()
	}}
}

// bracketed has brackets as tall as what they hold.
func bracketed(inside box) box {
	bracket := func(words string, bulge vg.Length) box {
		const width = 5
		return box{width: width, above: inside.above, below: inside.below, text: words, paint: func(c draw.Canvas, left vg.Point) {
			var path vg.Path
			path.Move(left.Add(vg.Point{X: width/2 - bulge, Y: inside.above - 1}))
			path.QuadTo(left.Add(vg.Point{X: width/2 + 2.6*bulge}), left.Add(vg.Point{X: width/2 - bulge, Y: -inside.below}))
			c.SetLineStyle(draw.LineStyle{Color: slate, Width: 0.8})
			c.Stroke(path)
		}}
	}
	return row(bracket("(", -1.3), inside, bracket(")", 1.3))
}

// wrapped breaks a row into lines of about that width, between terms if it can.
func wrapped(b box, width vg.Length) (lines []box) {
	pieces := b.pieces
	for len(pieces) > 0 {
		count, atSign := 1, 0
		for filled := pieces[0].width; count < len(pieces) && (filled < width/8 || filled+pieces[count].width <= width); count++ {
			if filled += pieces[count].width; isBreak(pieces[count].text) && filled > width/3 {
				atSign = count
			}
		}
		if count < len(pieces) && atSign > 0 && !isBreak(pieces[count].text) {
			count = atSign
		}
		lines, pieces = append(lines, row(pieces[:count]...)), pieces[count:]
	}
	return lines
}

func isBreak(words string) bool {
	return slices.Contains([]string{" + ", " − ", " / ", " and ", " or ", ", else "}, words)
}
