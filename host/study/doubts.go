package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/simkern/simkern/scripting"
	"github.com/simkern/simkern/scripting/stage"
)

// doubts gathers, over the trials, the signs that a kernel is not what its author meant.
type doubts struct {
	fractional      bool
	lowest, highest []float64 // of each entity
	// similarities has the first two distinct values seen in trials whose samples differ.
	similarities []float64
}

// extremes gives each entity's least and greatest level, counting 0 among them.
func extremes(responses *stage.Responses) (lowest, highest []float64) {
	entities, times := len(responses.Shape.Entities), len(responses.Shape.Times)
	lowest, highest = make([]float64, entities), make([]float64, entities)
	for at, e := 0, 0; at < len(responses.Curves); at, e = at+times, (e+1)%entities {
		for _, level := range responses.Curves[at : at+times] {
			if level > highest[e] {
				highest[e] = level
			} else if level < lowest[e] {
				lowest[e] = level
			}
		}
	}
	return lowest, highest
}

func (d *doubts) add(seen glance) {
	d.fractional = d.fractional || seen.fractional
	if d.lowest == nil {
		d.lowest, d.highest = seen.lowest, seen.highest
	}
	for e := range seen.lowest {
		d.lowest[e], d.highest[e] = min(d.lowest[e], seen.lowest[e]), max(d.highest[e], seen.highest[e])
	}
	for _, z := range seen.z {
		if !seen.alike && !math.IsNaN(z) && len(d.similarities) < 2 && !slices.Contains(d.similarities, z) {
			d.similarities = append(d.similarities, z)
		}
	}
}

func (d *doubts) remarks(survey *Survey) (remarks []string) {
	shape, negative, faint := survey.Shape, false, ""
	for e, lowest := range d.lowest {
		scale, peak := 0.0, max(d.highest[e], -lowest)
		if shape.Scales != nil {
			scale = shape.Scales[e]
		}
		negative = negative || lowest < -1e-4*scale // a solver may overshoot zero by its tolerance
		if peak > 0 && peak < 1e-6*scale && faint == "" {
			faint = fmt.Sprintf("%s reaches only %.3g in the samples, and %.3g with the model's own values, which set its tolerance and floor; "+
				"give the model values in the samples' units", shape.Entities[e], peak, scale)
		}
	}
	if faint != "" {
		remarks = append(remarks, faint)
	}
	if negative && survey.Similarity == scripting.Trajectory {
		remarks = append(remarks, "some responses are negative, so their peaks are taken from absolute values, and a similarity can fall to -3")
	}
	const enoughSamples = 10
	switch {
	case d.fractional && survey.Similarity == scripting.Match:
		remarks = append(remarks, "the responses are not whole numbers, and seldom match exactly; try --similarity trajectory, which compares their sizes")
	case len(d.similarities) == 1 && len(survey.Keys) >= enoughSamples && (shape.Values() > 0 || d.fractional):
		remarks = append(remarks, fmt.Sprintf("the similarity %s is %g for every pair that was looked at, though their responses differ; does it suit them (%s)?",
			survey.Similarity, d.similarities[0], shape))
	}
	return remarks
}
