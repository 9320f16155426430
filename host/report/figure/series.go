package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg/draw"
)

// colours begin with Okabe and Ito's, which colour-blind readers can tell apart.
var colours = [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x222222, 0x999999, 0x6a3d9a, 0x8c564b}

// Colours is the number of series after which the colours repeat.
const Colours = len(colours)

// Colour returns the colour of series number i.
func Colour(i int) color.NRGBA {
	rgb := colours[i%Colours]
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

// Faint returns the colour of series number i, partly clear.
func Faint(i int, opacity float64) color.NRGBA {
	colour := Colour(i)
	colour.A = uint8(255 * opacity)
	return colour
}

// Line draws series number i, with a gap wherever a value is not finite. Series
// whose colours repeat are dashed. An empty name stays out of the key.
func (f *Figure) Line(name string, i int, xs, ys []float64) {
	f.Stroke(name, draw.LineStyle{Color: Colour(i), Width: 1.4, Dashes: plotutil.Dashes(i / Colours)}, xs, ys)
}

// Stroke is [Figure.Line] in any style.
func (f *Figure) Stroke(name string, style draw.LineStyle, xs, ys []float64) {
	for _, run := range finiteRuns(xs, ys) {
		if len(run) == 1 {
			f.Points("", style.Color, []float64{run[0].X}, []float64{run[0].Y})
		}
		f.Add(&plotter.Line{XYs: run, LineStyle: style})
	}
	f.Key(name, &plotter.Line{LineStyle: style})
}

// Points draws a dot at each finite point.
func (f *Figure) Points(name string, colour color.Color, xs, ys []float64) {
	dots := Dots(len(xs))
	dots.XYs, dots.Color = slices.Concat(finiteRuns(xs, ys)...), colour
	f.Add(dots)
	f.Key(name, dots)
}

// Dots returns an empty scatter plot, whose dots are smaller if there are to be many.
func Dots(count int) *plotter.Scatter {
	dots := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Radius: 2.6, Shape: draw.CircleGlyph{}}}
	if count > 200 {
		dots.Radius = 2
	}
	return dots
}

// Band shades between two curves, in the colour of series number i.
func (f *Figure) Band(i int, xs, low, high []float64) {
	lower, upper := slices.Concat(finiteRuns(xs, low)...), slices.Concat(finiteRuns(xs, high)...)
	slices.Reverse(upper)
	if outline := append(lower, upper...); len(outline) > 2 {
		f.Add(&plotter.Polygon{XYs: []plotter.XYs{outline}, Color: Faint(i, 0.16)})
	}
}

// Block fills a rectangle, unless a side of it is not finite.
func (f *Figure) Block(colour color.Color, left, right, bottom, top float64) {
	if corners := finiteRuns([]float64{left, right, right, left}, []float64{bottom, bottom, top, top}); len(corners) == 1 && len(corners[0]) == 4 {
		f.Add(&plotter.Polygon{XYs: corners, Color: colour})
	}
}

// Swatch is a block of colour for [Figure.Key].
func Swatch(colour color.Color) *plotter.Polygon { return &plotter.Polygon{Color: colour} }

func finiteRuns(xs, ys []float64) []plotter.XYs {
	var runs []plotter.XYs
	open := false
	for i, x := range xs {
		if !drawable(x) || !drawable(ys[i]) {
			open = false
			continue
		}
		if !open {
			runs, open = append(runs, nil), true
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], plotter.XY{X: x, Y: ys[i]})
	}
	return runs
}
