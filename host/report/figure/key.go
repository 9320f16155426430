package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// narrow is the width below which a key stands above the plot.
const narrow = 340

type keyEntry struct {
	name  string
	marks []plot.Thumbnailer
}

// Key adds a line to the key, unless name is empty.
func (f *Figure) Key(name string, marks ...plot.Thumbnailer) {
	if name != "" {
		f.key = append(f.key, keyEntry{Text(name, longestName), marks})
	}
}

// keyOf lists at most so many entries.
func (f *Figure) keyOf(room int) []keyEntry {
	if len(f.key) <= room {
		return f.key
	}
	return append(f.key[:room-1:room-1], keyEntry{name: "and more"})
}

func (f *Figure) keyBeside() *plot.Legend {
	key := plot.NewLegend()
	setFont(&key.TextStyle, 9)
	key.Top, key.Left, key.Padding, key.ThumbnailWidth = true, true, 4, 18
	for _, entry := range f.keyOf(max(int(f.Height/15)-2, 1)) {
		key.Add(entry.name, entry.marks...)
	}
	return &key
}

// drawKeyAbove fills lines from the top, and returns what is left of the canvas.
func (f *Figure) drawKeyAbove(c draw.Canvas) draw.Canvas {
	const line, mark, mostEntries = 12, 10, 8
	style, x := Style(9), c.Min.X
	style.XAlign = draw.XLeft
	for _, entry := range f.keyOf(mostEntries) {
		width := mark + 3 + style.Width(entry.name)
		if x > c.Min.X && x+width > c.Max.X {
			x, c.Max.Y = c.Min.X, c.Max.Y-line
		}
		swatch := draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: vg.Point{X: x, Y: c.Max.Y - 8}, Max: vg.Point{X: x + mark, Y: c.Max.Y}}}
		for _, thumbnail := range entry.marks {
			thumbnail.Thumbnail(&swatch)
		}
		c.FillText(style, vg.Point{X: x + mark + 3, Y: c.Max.Y - 3.5}, entry.name)
		x += width + margin
	}
	c.Max.Y -= line + 3
	return c
}
