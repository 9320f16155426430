package simkern

import (
	"encoding/json"
	"fmt"
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/simkern/simkern/host/report/figure"
)

// Course is one run, through time.
type Course struct {
	Title  string    `json:"-"`
	Times  []float64 `json:"times"`
	Curves []Curve   `json:"curves"`
	// A sample's course also has its subject's measurements, and the times of its doses.
	Measurements []Measurement `json:"measurements,omitempty"`
	Doses        []float64     `json:"doses,omitempty"`

	// predicts is set if the last curve is the prediction, and no others were asked for.
	predicts bool
}

// Measurement is an outcome at its time.
type Measurement struct {
	Time  float64 `json:"time"`
	Value float64 `json:"value"`
}

// Curve has an entity's value at each time.
type Curve struct {
	Name   string  `json:"name"`
	Values Numbers `json:"values"`
}

// Numbers are written as null where JSON has no such number.
type Numbers []float64

// MarshalJSON implements [json.Marshaler].
func (n Numbers) MarshalJSON() ([]byte, error) {
	written := make([]*float64, len(n))
	for i := range n {
		if finite(n[i]) {
			written[i] = &n[i]
		}
	}
	return json.Marshal(written)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func newCourse(title string, entities []string, times, values []float64) *Course {
	course := &Course{Title: title, Times: times, Curves: []Curve{}}
	for e, name := range entities {
		course.Curves = append(course.Curves, Curve{name, values[e*len(times):][:len(times)]})
	}
	return course
}

// remark points out the first value that is no number, and reports whether there is one.
func (c *Course) remark(observer Observer) bool {
	for _, curve := range c.Curves {
		for k, value := range curve.Values {
			if !finite(value) {
				observer.Note(fmt.Sprintf("%s is %g at time %g", curve.Name, value, c.Times[k]))
				return true
			}
		}
	}
	return false
}

// Figure draws the curves. A prediction is drawn alone, as only it has the units of the measurements.
func (c *Course) Figure() *figure.Figure {
	f := figure.New(c.Title, "time", "")
	curves := c.Curves
	if c.predicts {
		curves = curves[len(curves)-1:]
	}
	for e, curve := range curves {
		f.Line(curve.Name, e, c.Times, curve.Values)
	}
	var times, values []float64
	for _, measurement := range c.Measurements {
		times, values = append(times, measurement.Time), append(values, measurement.Value)
	}
	if times != nil {
		f.Points("measured", figure.Colour(len(curves)), times, values)
	}
	if c.Doses != nil {
		marks := figure.Dots(len(c.Doses))
		marks.Shape, marks.Color = draw.PyramidGlyph{}, figure.Colour(len(curves)+1)
		for _, time := range c.Doses {
			marks.XYs = append(marks.XYs, plotter.XY{X: time})
		}
		f.Add(marks)
		f.Key("dose", marks)
	}
	return f
}
