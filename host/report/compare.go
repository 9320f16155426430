package report

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
	"github.com/simkern/simkern/solvers/learn/compare"
)

// worstShown cuts the axis: one wild R² would otherwise flatten all the rest.
const worstShown = -1.0

func curveFill(c compare.Curve) color.Color { return figure.Faint(c.Series, 0.8) }

// compareLines plots the scores' centre against size, on a logarithmic axis, in bands between their quartiles.
func compareLines(curves []compare.Curve, measure string, centre func(compare.Point) float64) *figure.Figure {
	f := figure.New("", "training rows", measure+" on the test rows")
	f.Grid()
	for _, curve := range curves {
		var sizes, low, middle, high []float64
		for _, point := range curve.Points {
			quantile := func(share float64) float64 { return max(point.Quantile(share), worstShown) }
			sizes = append(sizes, float64(point.Size))
			low, middle, high = append(low, quantile(0.25)), append(middle, max(centre(point), worstShown)), append(high, quantile(0.75))
		}
		f.Band(curve.Series, sizes, low, high)
		f.Line(curve.Algorithm, curve.Series, sizes, middle)
		f.Points("", figure.Colour(curve.Series), sizes, middle)
	}
	if sizes := compare.Sizes(curves); len(sizes) > 1 && sizes[0] > 0 {
		places := make([]float64, len(sizes))
		for i, size := range sizes {
			places[i] = float64(size)
		}
		logAxis(f, places)
	}
	return f
}

// CompareBars plots each algorithm's mean score and its standard deviation, grouped by size.
func CompareBars(curves []compare.Curve, measure string) *figure.Figure {
	f := grouped(curves, "mean "+measure+" on the test rows", drawBar)
	f.Y.Min = min(f.Y.Min, 0)
	return f
}

// compareBoxes plots the quartiles and range of each algorithm's scores, grouped by size.
func compareBoxes(curves []compare.Curve, measure string) *figure.Figure {
	return grouped(curves, measure+" on the test rows", drawBox)
}

// slot is one algorithm's place within a group.
type slot struct {
	draw.Canvas
	left, middle, right vg.Length
	y                   func(float64) vg.Length
	colour              color.Color
}

type groups struct {
	curves []compare.Curve
	sizes  []int
	draw   func(slot, compare.Point)
}

func grouped(curves []compare.Curve, title string, draw func(slot, compare.Point)) *figure.Figure {
	f, g := figure.New("", "training rows", title), groups{curves, compare.Sizes(curves), draw}
	f.Width, f.Height = 720, 340
	var names []string
	for _, size := range g.sizes {
		names = append(names, strconv.Itoa(size))
	}
	f.NameX(names)
	f.Y.Max = 1
	for _, curve := range curves {
		f.Key(curve.Algorithm, figure.Swatch(curveFill(curve)))
		for _, point := range curve.Points {
			f.Y.Min = max(min(f.Y.Min, point.Quantile(0)), worstShown)
		}
	}
	f.Grid()
	f.Add(g)
	return f
}

func (g groups) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	shown := func(score float64) vg.Length { return y(min(max(score, p.Y.Min), p.Y.Max)) }
	width := 0.84 / float64(len(g.curves))
	for i, curve := range g.curves {
		for _, point := range curve.Points {
			middle := float64(slices.Index(g.sizes, point.Size)) - 0.42 + (float64(i)+0.5)*width
			g.draw(slot{c, x(middle - 0.42*width), x(middle), x(middle + 0.42*width), shown, curveFill(curve)}, point)
		}
	}
}

func (s slot) block(bottom, top vg.Length) {
	s.SetColor(s.colour)
	s.Fill(vg.Rectangle{Min: vg.Point{X: s.left, Y: bottom}, Max: vg.Point{X: s.right, Y: top}}.Path())
}

func (s slot) whisker(low, high float64) {
	s.StrokeLine2(draw.LineStyle{Color: color.Black, Width: 0.6}, s.middle, s.y(low), s.middle, s.y(high))
}

func drawBar(s slot, point compare.Point) {
	s.block(s.y(0), s.y(point.Mean()))
	if spread := point.Deviation(); !math.IsNaN(spread) {
		s.whisker(point.Mean()-spread, point.Mean()+spread)
	}
}

func drawBox(s slot, point compare.Point) {
	s.whisker(point.Quantile(0), point.Quantile(1))
	median := s.y(point.Median())
	const least = 2 // so that a box with no spread still shows its colour
	s.block(min(s.y(point.Quantile(0.25)), median-least), max(s.y(point.Quantile(0.75)), median+least))
	s.StrokeLine2(draw.LineStyle{Color: color.Black, Width: 1.2}, s.left, median, s.right, median)
}
