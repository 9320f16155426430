package figure

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Drawing is a figure with no axes, whose size is fixed. paint draws in points, from the bottom left corner.
func Drawing(width, height vg.Length, paint func(draw.Canvas)) *Figure {
	f := New("", "", "")
	f.Width, f.Height, f.drawing = width, height, paint
	return f
}

// Stack puts figures one below the other, centred.
func Stack(figures ...*Figure) *Figure {
	var width, height vg.Length
	for _, f := range figures {
		width, height = max(width, f.Width), height+f.Height
	}
	return Drawing(width, height, func(c draw.Canvas) {
		bottom := height
		for _, f := range figures {
			bottom -= f.Height
			c.Push()
			c.Translate(vg.Point{X: (width - f.Width) / 2, Y: bottom})
			f.Draw(draw.NewCanvas(c, f.Width, f.Height))
			c.Pop()
		}
	})
}
