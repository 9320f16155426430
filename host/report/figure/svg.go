package figure

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// SVG returns the figure as an SVG file, which can also stand inside a page: it has no ids
// and no styles. Each text states its width, so that it still fits where the reader has another font.
func (f *Figure) SVG() []byte {
	c := &svgCanvas{pen: pen{colour: color.Black, width: 1}}
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%.5[1]gpt" height="%.5[2]gpt" viewBox="0 0 %.5[1]g %.5[2]g" `+
		`font-family="Liberation Sans,Arial,sans-serif" stroke-linejoin="round">`+"\n", f.Width, f.Height)
	c.Translate(vg.Point{Y: f.Height})
	c.Scale(1, -1)
	f.Draw(draw.NewCanvas(c, f.Width, f.Height))
	c.closeGroups()
	c.WriteString("</svg>\n")
	return c.Bytes()
}

// Tag lets a page find a part of an SVG figure. The part gets a tooltip, unless Title is empty,
// and an attribute data-KEY for each key and value in Data.
type Tag struct {
	Title string
	Data  [][2]string
}

// Around marks all that paint draws on the canvas.
func (t Tag) Around(c draw.Canvas, paint func()) {
	svg, isSVG := innermost(c).(*svgCanvas)
	if !isSVG {
		paint()
		return
	}
	svg.WriteString("<g")
	for _, pair := range t.Data {
		fmt.Fprintf(svg, ` data-%s="%s"`, pair[0], escape(pair[1]))
	}
	svg.WriteString(">")
	if t.Title != "" {
		fmt.Fprintf(svg, "<title>%s</title>", escape(t.Title))
	}
	paint()
	svg.WriteString("</g>\n")
}

// Tagged marks all that add adds to the figure.
func (f *Figure) Tagged(tag Tag, add func()) {
	var parts []plot.Plotter
	f.parts = &parts
	add()
	f.parts = nil
	f.Add(Painter(func(c draw.Canvas, p *plot.Plot) {
		tag.Around(c, func() {
			for _, part := range parts {
				part.Plot(c, p)
			}
		})
	}))
}

func innermost(c vg.Canvas) vg.Canvas {
	for {
		outer, isNested := c.(draw.Canvas)
		if pointer, ok := c.(*draw.Canvas); ok {
			outer, isNested = *pointer, true
		}
		if !isNested {
			return c
		}
		c = outer.Canvas
	}
}

func escape(words string) string { return html.EscapeString(Text(words, math.MaxInt)) }

// svgCanvas takes the place of gonum's, which cannot group or name what it draws.
type svgCanvas struct {
	bytes.Buffer
	pen
	saved []pen
}

type pen struct {
	colour color.Color
	width  vg.Length
	dashes []vg.Length
	groups int // that were opened since the last Push
}

func (c *svgCanvas) SetLineWidth(width vg.Length)                { c.width = width }
func (c *svgCanvas) SetLineDash(dashes []vg.Length, _ vg.Length) { c.dashes = dashes }
func (c *svgCanvas) Rotate(angle float64)                        { c.transform("rotate(%.5g)", angle*180/math.Pi) }
func (c *svgCanvas) Translate(by vg.Point)                       { c.transform("translate(%.5g %.5g)", by.X, by.Y) }
func (c *svgCanvas) Scale(x, y float64)                          { c.transform("scale(%g %g)", x, y) }

func (c *svgCanvas) SetColor(colour color.Color) {
	c.colour = colour
	if colour == nil {
		c.colour = color.Black
	}
}

func (c *svgCanvas) transform(format string, values ...any) {
	fmt.Fprintf(c, `<g transform="`+format+`">`, values...)
	c.groups++
}

func (c *svgCanvas) Push() {
	c.saved = append(c.saved, c.pen)
	c.groups = 0
}

func (c *svgCanvas) Pop() {
	c.closeGroups()
	last := len(c.saved) - 1
	c.pen, c.saved = c.saved[last], c.saved[:last]
}

func (c *svgCanvas) closeGroups() {
	for range c.groups {
		c.WriteString("</g>")
	}
}

func (c *svgCanvas) Stroke(path vg.Path) {
	if c.width <= 0 {
		return
	}
	c.path(path)
	c.paint("stroke")
	fmt.Fprintf(c, ` fill="none" stroke-width="%.3g"`, c.width)
	if len(c.dashes) > 0 {
		c.WriteString(` stroke-dasharray="`)
		c.numbers(c.dashes...)
		c.WriteString(`"`)
	}
	c.WriteString("/>\n")
}

func (c *svgCanvas) Fill(path vg.Path) {
	c.path(path)
	c.paint("fill")
	c.WriteString("/>\n")
}

func (c *svgCanvas) paint(attribute string) {
	colour := color.NRGBAModel.Convert(c.colour).(color.NRGBA)
	fmt.Fprintf(c, ` %s="#%02x%02x%02x"`, attribute, colour.R, colour.G, colour.B)
	if colour.A < 255 {
		fmt.Fprintf(c, ` %s-opacity="%.2g"`, attribute, float64(colour.A)/255)
	}
}

// numbers writes lengths to a hundredth of a point, by way of whole numbers, which print fastest.
func (c *svgCanvas) numbers(lengths ...vg.Length) {
	for i, length := range lengths {
		written := c.AvailableBuffer()
		if i > 0 {
			written = append(written, ' ')
		}
		hundredths := int64(math.Round(100 * length.Points()))
		if hundredths < 0 {
			written, hundredths = append(written, '-'), -hundredths
		}
		written = strconv.AppendInt(written, hundredths/100, 10)
		c.Write(append(written, '.', byte('0'+hundredths/10%10), byte('0'+hundredths%10)))
	}
}

func (c *svgCanvas) path(path vg.Path) {
	c.WriteString(`<path d="`)
	for i, step := range path {
		switch step.Type {
		case vg.MoveComp:
			c.command('M', step.Pos)
		case vg.LineComp:
			c.command('L', step.Pos)
		case vg.CurveComp:
			c.command("QC"[len(step.Control)-1], append(step.Control, step.Pos)...)
		case vg.ArcComp:
			c.arc(step, i == 0)
		case vg.CloseComp:
			c.command('Z')
		}
	}
	c.WriteString(`"`)
}

func (c *svgCanvas) command(letter byte, points ...vg.Point) {
	c.WriteByte(letter)
	for i, point := range points {
		if i > 0 {
			c.WriteByte(' ')
		}
		c.numbers(point.X, point.Y)
	}
}

// arc goes in two halves, as one SVG arc cannot be a whole circle.
func (c *svgCanvas) arc(step vg.PathComp, first bool) {
	at := func(share float64) vg.Point {
		sin, cos := math.Sincos(step.Start + share*step.Angle)
		return step.Pos.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(step.Radius))
	}
	start, flags := byte('L'), " 0 0 1 "
	if first {
		start = 'M'
	}
	if step.Angle < 0 {
		flags = " 0 0 0 "
	}
	c.command(start, at(0))
	for _, end := range []vg.Point{at(0.5), at(1)} {
		c.command('A', vg.Point{X: step.Radius, Y: step.Radius})
		c.WriteString(flags)
		c.numbers(end.X, end.Y)
	}
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, words string) {
	fmt.Fprintf(c, `<text x="%.2f" y="%.2f" transform="scale(1 -1)" font-size="%.3g" textLength="%.2f" lengthAdjust="spacingAndGlyphs"`,
		at.X, -at.Y, face.Font.Size, face.Width(words))
	c.paint("fill")
	fmt.Fprintf(c, ">%s</text>\n", escape(words))
}

func (c *svgCanvas) DrawImage(place vg.Rectangle, picture image.Image) {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture) // a buffer takes every write
	fmt.Fprintf(c, `<image x="%.2f" y="%.2f" width="%.2f" height="%.2f" transform="scale(1 -1)" preserveAspectRatio="none" `+
		`image-rendering="pixelated" href="data:image/png;base64,%s"/>`+"\n",
		place.Min.X, -place.Max.Y, place.Size().X, place.Size().Y, base64.StdEncoding.EncodeToString(file.Bytes()))
}
