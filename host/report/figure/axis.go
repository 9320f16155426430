package figure

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// NameX labels the positions 0, 1, ... of the horizontal axis, slanting names that would touch.
// Set the figure's size first.
func (f *Figure) NameX(names []string) {
	ticks := f.nameAxis(&f.X, names, int(f.Width/16), func(i int) int { return i })
	for _, tick := range ticks {
		if f.X.Tick.Label.Width(tick.Label).Points()*float64(len(ticks)) > 0.7*f.Width.Points() {
			f.SlantX()
		}
	}
}

// SlantX turns the horizontal axis's labels, so that long ones do not touch.
func (f *Figure) SlantX() {
	f.X.Tick.Label.Rotation, f.X.Tick.Label.XAlign, f.X.Tick.Label.YAlign = math.Pi/4, draw.XRight, draw.YTop
}

// NameY labels the vertical axis from the top down: the last name is at 0. Set the figure's size first.
func (f *Figure) NameY(names []string) {
	f.nameAxis(&f.Y, names, int(f.Height/12), func(i int) int { return len(names) - 1 - i })
}

// Grid draws a faint line at each mark of the vertical axis. Call it before drawing the data.
func (f *Figure) Grid() {
	f.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: color.Gray{Y: 0xe4}, Width: 0.5}})
}

// nameAxis shows at most room of the names, evenly spaced.
func (f *Figure) nameAxis(axis *plot.Axis, names []string, room int, position func(int) int) []plot.Tick {
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += (len(names)-1)/max(room, 1) + 1 {
		ticks = append(ticks, plot.Tick{Value: float64(position(i)), Label: Text(names[i], f.LongestName)})
	}
	axis.Tick.Marker, axis.Min, axis.Max = ticks, -0.5, float64(len(names))-0.5
	return ticks
}

// fitTicks thins an axis's marks until their labels have room. Numbers stay evenly spaced.
func fitTicks(axis plot.Axis, length vg.Length, level bool) plot.ConstantTicks {
	ticks := axis.Tick.Marker.Ticks(axis.Min, axis.Max)
	touch := func(a, b plot.Tick) bool {
		room := axis.Tick.Label.Font.Size
		if level {
			room = (axis.Tick.Label.Width(a.Label)+axis.Tick.Label.Width(b.Label))/2 + 4
		}
		return length*vg.Length(math.Abs(axis.Norm(a.Value)-axis.Norm(b.Value))) < room
	}
	_, isNamed := axis.Tick.Marker.(plot.ConstantTicks)
	stride := 1
	for i := 0; !isNamed && i+stride < len(ticks); i++ {
		for i+stride < len(ticks) && touch(ticks[i], ticks[i+stride]) {
			stride++
		}
	}
	var kept plot.ConstantTicks
	for i := 0; i < len(ticks); i += stride {
		if kept == nil || !touch(kept[len(kept)-1], ticks[i]) {
			kept = append(kept, ticks[i])
		}
	}
	return kept
}

// SameScales gives two figures of one kind the same axes and shades, so that they can be compared
// by eye. Axes of names stay as they are. Either figure may be nil.
func SameScales(a, b *Figure) {
	if a == nil || b == nil {
		return
	}
	for _, axes := range [][2]*plot.Axis{{&a.X, &b.X}, {&a.Y, &b.Y}} {
		one, other := axes[0], axes[1]
		_, oneIsNamed := one.Tick.Marker.(plot.ConstantTicks)
		_, otherIsNamed := other.Tick.Marker.(plot.ConstantTicks)
		if !oneIsNamed && !otherIsNamed {
			one.Min, one.Max = min(one.Min, other.Min), max(one.Max, other.Max)
			other.Min, other.Max = one.Min, one.Max
		}
	}
	if a.heat == nil || b.heat == nil || a.scale == nil || b.scale == nil {
		return
	}
	low, high := min(a.heat.low, b.heat.low), max(a.heat.high, b.heat.high)
	for _, f := range []*Figure{a, b} {
		f.heat.low, f.heat.high = low, high
		f.Scale(f.scale.title, low, high)
	}
}

// settleRange widens a range that is empty, or too narrow to put numbers on.
func settleRange(axis *plot.Axis) {
	if !drawable(axis.Min) || !drawable(axis.Max) {
		axis.Min, axis.Max = 0, 1
	}
	size := max(math.Abs(axis.Min), math.Abs(axis.Max))
	switch {
	case size < 1e-290:
		axis.Min, axis.Max = 0, 1
	case axis.Max-axis.Min <= 1e-9*size:
		axis.Min, axis.Max = axis.Min-size/10, axis.Max+size/10
	}
}

// drawable is false for NaN, and for values whose differences could overflow.
func drawable(x float64) bool { return math.Abs(x) < 1e300 }

// roundTicks marks about five multiples of 1, 2 or 5 times a power of ten.
type roundTicks struct{}

func (roundTicks) Ticks(low, high float64) []plot.Tick {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{2, 2.5, 2} {
		if high-low > 7*step {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for i := math.Ceil(low / step); i*step <= high+step*1e-9 && len(ticks) < 10; i++ {
		value := i*step + 0 // not -0
		label := strconv.FormatFloat(value, 'g', 12, 64)
		if math.Abs(value) >= 1e6 {
			rounded, _ := strconv.ParseFloat(label, 64)
			label = strconv.FormatFloat(rounded, 'g', -1, 64)
		}
		ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: label})
	}
	return ticks
}
