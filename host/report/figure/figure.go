// Package figure gives gonum's plots one look, and saves them as SVG or PNG.
// Its methods take values that are not finite, and any text that users bring.
package figure

import (
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/simkern/simkern/host/internal/atomicfile"
)

const (
	margin      = 8
	dotsPerInch = 150
	longestText = 70 // in characters
	longestName = 32
)

var ink = color.Gray{Y: 0x30}

// Figure is a plot with its size in points. Its key and colour scale stand to the right of the data.
type Figure struct {
	*plot.Plot
	Width, Height vg.Length
	LongestName   int // of those along an axis, in characters

	key     []keyEntry
	scale   *colourScale
	heat    *shading
	drawing func(draw.Canvas) // takes the plot's place, if it is not nil
	parts   *[]plot.Plotter   // takes what is added, during [Figure.Tagged]
}

// New returns an empty figure with these titles, any of which may be empty.
func New(title, x, y string) *Figure {
	f := &Figure{Plot: plot.New(), Width: 520, Height: 320, LongestName: longestName}
	f.Title.Text, f.X.Label.Text, f.Y.Label.Text = Text(title, longestText), Text(x, longestText), Text(y, longestText)
	f.Title.Padding = margin
	setFont(&f.Title.TextStyle, 12)
	for _, axis := range []*plot.Axis{&f.X, &f.Y} {
		setFont(&axis.Label.TextStyle, 10)
		setFont(&axis.Tick.Label, 9)
		axis.Label.Padding, axis.Tick.Length, axis.Tick.Marker = 4, 3, roundTicks{}
	}
	return f
}

func setFont(style *text.Style, size vg.Length) {
	style.Font, style.Color = font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, ink
}

// Style returns the figures' lettering, centred, for those who draw their own.
func Style(size vg.Length) text.Style {
	style := text.Style{Handler: plot.DefaultTextHandler, XAlign: draw.XCenter, YAlign: draw.YCenter}
	setFont(&style, size)
	return style
}

// Text makes users' words one line of at most limit characters, with none that SVG forbids.
func Text(words string, limit int) string {
	letters := []rune(words)
	for i, letter := range letters {
		if !unicode.IsGraphic(letter) {
			letters[i] = ' '
		}
	}
	if len(letters) > limit {
		letters = append(letters[:limit-1], '…')
	}
	return string(letters)
}

// Painter is a function that draws a part of a figure.
type Painter func(draw.Canvas, *plot.Plot)

// Plot implements [plot.Plotter].
func (paint Painter) Plot(c draw.Canvas, p *plot.Plot) { paint(c, p) }

// Add adds parts to the figure, and widens its axes to hold them.
func (f *Figure) Add(parts ...plot.Plotter) {
	if f.parts == nil {
		f.Plot.Add(parts...)
		return
	}
	*f.parts = append(*f.parts, parts...)
	for _, part := range parts {
		if ranged, ok := part.(plot.DataRanger); ok {
			left, right, bottom, top := ranged.DataRange()
			f.X.Min, f.X.Max = min(f.X.Min, left), max(f.X.Max, right)
			f.Y.Min, f.Y.Max = min(f.Y.Min, bottom), max(f.Y.Max, top)
		}
	}
}

// Draw draws the figure over the whole canvas.
func (f *Figure) Draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	if f.drawing != nil {
		f.drawing(c)
		return
	}
	c = draw.Crop(c, margin, -margin, margin, -margin)
	settleRange(&f.X)
	settleRange(&f.Y)
	switch {
	case f.scale != nil:
		f.drawBeside(c, f.scale.width(), f.scale.draw)
	case f.key == nil:
		f.drawPlot(c)
	case f.Width < narrow:
		f.drawPlot(f.drawKeyAbove(c))
	default:
		key := f.keyBeside()
		f.drawBeside(c, key.Rectangle(c).Size().X, key.Draw)
	}
}

// drawBeside draws the plot, and to the right of its data a part of that width.
func (f *Figure) drawBeside(c draw.Canvas, width vg.Length, part func(draw.Canvas)) {
	main := draw.Crop(c, 0, -width-margin, 0, 0)
	f.drawPlot(main)
	data := f.DataCanvas(main)
	c.Min.X, c.Min.Y, c.Max.Y = main.Max.X+margin, data.Min.Y, data.Max.Y
	part(c)
}

// drawPlot leaves out the marks of the axes that would touch their neighbours.
func (f *Figure) drawPlot(c draw.Canvas) {
	fitted, size := *f.Plot, f.DataCanvas(c).Size()
	fitted.X.Tick.Marker, fitted.Y.Tick.Marker = fitTicks(f.X, size.X, f.X.Tick.Label.Rotation == 0), fitTicks(f.Y, size.Y, false)
	fitted.Draw(c)
}

// CheckPath reports whether [Figure.Save] knows the path's extension, so that a command can refuse before its work.
func CheckPath(path string) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".svg" && extension != ".png" {
		return fmt.Errorf("cannot save a figure as %s: the name must end in .svg or .png", path)
	}
	return nil
}

// Save writes the figure as SVG or PNG, by the path's extension.
func (f *Figure) Save(path string) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(path), ".svg") {
		return atomicfile.WriteBytes(path, f.SVG())
	}
	canvas := vgimg.NewWith(vgimg.UseWH(f.Width, f.Height), vgimg.UseDPI(dotsPerInch))
	f.Draw(draw.New(canvas))
	return atomicfile.Write(path, func(file io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(file)
		return err
	})
}
