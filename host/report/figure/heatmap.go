package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	barWidth       = 9
	pixelsPerPoint = 1.5
	mostPixels     = 2000 // along one side
	shades         = 64
)

// shadeStops run from light to dark, so that the scale reads in grey too.
var shadeStops = [...][3]float64{{255, 250, 205}, {165, 219, 180}, {60, 170, 195}, {35, 90, 168}, {10, 25, 85}}

// Shade returns the colour of a value on a scale from low to high, and grey for NaN.
func Shade(value, low, high float64) color.NRGBA {
	if math.IsNaN(value) {
		return color.NRGBA{R: 190, G: 190, B: 190, A: 255}
	}
	position := share(value, low, high) * float64(len(shadeStops)-1)
	stop := min(int(position), len(shadeStops)-2)
	mix := func(channel int) uint8 {
		from, to := shadeStops[stop][channel], shadeStops[stop+1][channel]
		return uint8(from + (to-from)*(position-float64(stop)))
	}
	return color.NRGBA{R: mix(0), G: mix(1), B: mix(2), A: 255}
}

func share(value, low, high float64) float64 {
	if part := (value - low) / (high - low); part > 0 {
		return min(part, 1)
	}
	return 0
}

// HeatMap shades a matrix from low to high, as one picture however large it is.
// Column j is at x = j, and row 0 is at the top, as [Figure.NameX] and [Figure.NameY] have it.
func (f *Figure) HeatMap(rows, columns int, at func(row, column int) float64, low, high float64) {
	f.heat = &shading{low, high}
	f.addCells(f.heat.cells(rows, columns, at))
}

// Mosaic is [Figure.HeatMap] with a colour for each cell, of which there may be 255. A nil one is grey.
func (f *Figure) Mosaic(rows, columns int, at func(row, column int) color.Color) {
	palette, indexes := color.Palette{Shade(math.NaN(), 0, 1)}, make([]uint8, rows*columns)
	for i := range indexes {
		colour := at(i/columns, i%columns)
		if colour != nil && !slices.Contains(palette, colour) && len(palette) < 256 {
			palette = append(palette, colour)
		}
		indexes[i] = uint8(max(slices.Index(palette, colour), 0))
	}
	f.addCells(cells{rows: rows, columns: columns, palette: palette, at: func(row, column int) uint8 { return indexes[row*columns+column] }})
}

func (f *Figure) addCells(c cells) {
	c.extent = [4]float64{-0.5, float64(c.columns) - 0.5, -0.5, float64(c.rows) - 0.5}
	f.Add(c)
	f.X.Padding, f.Y.Padding = 0, 0
}

// Scale shows beside the figure what the shades from low to high mean, in place of a key.
func (f *Figure) Scale(title string, low, high float64) { f.ScalePart(title, low, high, low) }

// ScalePart is [Figure.Scale] without the shades below least.
func (f *Figure) ScalePart(title string, low, high, least float64) {
	f.scale = &colourScale{title, low, high, least}
}

type colourScale struct {
	title            string
	low, high, least float64
}

// width is that of the bar with its numbers and title.
func (s *colourScale) width() vg.Length {
	const ample = 500
	whole := draw.NewCanvas(nil, ample, ample)
	return ample - s.figure().DataCanvas(whole).Size().X + barWidth
}

func (s *colourScale) draw(c draw.Canvas) { s.figure().drawPlot(c) }

func (s *colourScale) figure() *Figure {
	f := New("", "", Text(s.title, 24))
	f.Y.Label.Padding = 1
	f.Y.Min, f.Y.Max, f.Y.Padding, f.X.Padding = s.least, s.high, 0, 0
	settleRange(&f.Y)
	bottom, top := f.Y.Min, f.Y.Max
	value := func(row, _ int) float64 { return top - (top-bottom)*float64(row)/(shades-1) }
	bar := (&shading{s.low, s.high}).cells(shades, 1, value)
	bar.extent = [4]float64{0, 1, bottom, top}
	f.Add(bar)
	f.HideX()
	return f
}

// shading is the range of values that the shades span. It is read when the figure is drawn.
type shading struct{ low, high float64 }

func (s *shading) cells(rows, columns int, at func(row, column int) float64) cells {
	palette := make(color.Palette, shades+1)
	for i := range shades {
		palette[i] = Shade(float64(i), 0, shades-1)
	}
	palette[shades] = Shade(math.NaN(), 0, 1)
	return cells{rows: rows, columns: columns, palette: palette, at: func(row, column int) uint8 {
		value := at(row, column)
		if math.IsNaN(value) {
			return shades
		}
		return uint8(share(value, s.low, s.high)*(shades-1) + 0.5)
	}}
}

// cells are a matrix of a palette's colours.
type cells struct {
	rows, columns int
	at            func(row, column int) uint8
	palette       color.Palette
	extent        [4]float64
}

func (h cells) DataRange() (left, right, bottom, top float64) {
	return h.extent[0], h.extent[1], h.extent[2], h.extent[3]
}

// Plot makes the picture at the size that it is shown in, since some viewers blur what they stretch.
func (h cells) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	c.Min.X, c.Max.X, c.Min.Y, c.Max.Y = x(h.extent[0]), x(h.extent[1]), y(h.extent[2]), y(h.extent[3])
	size := c.Size()
	density := min(pixelsPerPoint, mostPixels/max(size.X, size.Y))
	width, height := int(size.X*density), int(size.Y*density)
	if min(width, height, h.rows, h.columns) < 1 {
		return
	}
	picture := image.NewPaletted(image.Rect(0, 0, width, height), h.palette)
	for y := range height {
		line, row := picture.Pix[y*width:][:width], y*h.rows/height
		if y > 0 && row == (y-1)*h.rows/height {
			copy(line, picture.Pix[(y-1)*width:])
			continue
		}
		for x := range line {
			line[x] = h.at(row, x*h.columns/width)
		}
	}
	c.DrawImage(c.Rectangle, picture)
}
