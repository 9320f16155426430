package study

import (
	"fmt"
	"math"
	"slices"
)

// warningSigns gathers, over the trials, the signs that a kernel is not what its author meant.
type warningSigns struct {
	fractional      bool
	lowest, highest []float64 // of each entity
	// similarities has the first two distinct values seen in trials whose samples differ.
	similarities []float64
	// least and greatest are the extremes of all the values, which count counts.
	least, greatest float64
	count           int
	// Of the pairs whose value is not that of each sample with itself, some are less alike
	// than that, some are more, and some are as good as unrelated or as the same.
	differing, below, above, unrelated, same int
}

// extremes gives each entity's least and greatest level, counting 0 among them.
func extremes(responses *Responses) (lowest, highest []float64) {
	entities, times := len(responses.Shape.Entities), len(responses.Shape.Times)
	lowest, highest = make([]float64, entities), make([]float64, entities)
	for run := range responses.Len() {
		curves := responses.CurvesOf(run)
		for e := range entities {
			low, high := lowest[e], highest[e]
			for _, level := range curves[e*times:][:times] {
				if level > high || level < low {
					low, high = min(low, level), max(high, level)
				}
			}
			lowest[e], highest[e] = low, high
		}
	}
	return lowest, highest
}

func (w *warningSigns) add(seen trialSummary) {
	w.fractional = w.fractional || seen.fractional
	if w.lowest == nil {
		w.lowest, w.highest = seen.lowest, seen.highest
	}
	for e := range seen.lowest {
		w.lowest[e], w.highest[e] = min(w.lowest[e], seen.lowest[e]), max(w.highest[e], seen.highest[e])
	}
	for i, row := range seen.z {
		for j, z := range row {
			if math.IsNaN(z) {
				continue
			}
			if w.count++; w.count == 1 {
				w.least, w.greatest = z, z
			}
			w.least, w.greatest = min(w.least, z), max(w.greatest, z)
			if j < i && !seen.alike {
				w.addPair(z, row[i], seen.z[j][j])
			}
		}
	}
}

// addPair takes a pair's value, and those of its samples with themselves.
func (w *warningSigns) addPair(z, own, others float64) {
	if len(w.similarities) < 2 && !slices.Contains(w.similarities, z) {
		w.similarities = append(w.similarities, z)
	}
	if z == own && z == others {
		return
	}
	w.differing++
	if z > max(own, others)+1e-9*math.Abs(z) {
		w.above++
	} else if z < max(own, others) {
		w.below++
	}
	if math.Abs(z) < 1e-6*min(own, others) {
		w.unrelated++
	} else if max(math.Abs(z-own), math.Abs(z-others)) < 1e-10 {
		w.same++
	}
}

// heed refuses a script's similarity that is none, and remarks on what is only doubtful.
func (c *Comparer) heed(w *warningSigns, survey *Survey) error {
	_, scripted := c.measure.(Scripted)
	largest := max(w.greatest, -w.least)
	switch {
	case scripted && w.above > 0 && w.below == 0:
		return fmt.Errorf("%s returns a distance: it finds each sample least like itself. A similarity is greatest for equal responses, as Math.exp(-distance / width) is", c.name)
	case scripted && largest > 0 && largest < 1e-8:
		return fmt.Errorf("the values of %s reach only %.3g, and the kernel keeps 12 decimal places; scale them so that equal responses give about 1", c.name, largest)
	}
	for _, remark := range w.remarks(survey, scripted) {
		c.observer.Note(remark)
	}
	return nil
}

func (w *warningSigns) remarks(survey *Survey, scripted bool) (remarks []string) {
	shape, negative, faint := survey.Shape, false, ""
	for e, lowest := range w.lowest {
		scale, peak := 0.0, max(w.highest[e], -lowest)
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
	if negative && survey.Similarity == Trajectory {
		remarks = append(remarks, "some responses are negative, so their peaks are taken from absolute values, and a similarity can fall to -3")
	}
	const enoughSamples, fromData = 10, "; a plugin's setup(responses) can take a width from the data"
	graded := len(survey.Keys) >= enoughSamples && (shape.Values() > 0 || w.fractional)
	nearlyAll := func(count int) bool { return scripted && graded && float64(count) > 0.95*float64(w.differing) }
	switch {
	case w.fractional && survey.Similarity == Match:
		remarks = append(remarks, "the responses are not whole numbers, and seldom match exactly; try --similarity trajectory, which compares their sizes")
	case nearlyAll(w.unrelated):
		remarks = append(remarks, fmt.Sprintf("the similarity %s is about 0 for %d of the %d pairs that were looked at, so the kernel says only that each sample is like itself. "+
			"Its width may be far too small for these responses%s", survey.Similarity, w.unrelated, w.differing, fromData))
	case nearlyAll(w.same):
		remarks = append(remarks, fmt.Sprintf("the similarity %s hardly differs from pair to pair, so the kernel says nothing. "+
			"Its width may be far too large for these responses%s", survey.Similarity, fromData))
	case len(w.similarities) == 1 && graded:
		remarks = append(remarks, fmt.Sprintf("the similarity %s is %g for every pair that was looked at, though their responses differ; does it suit them (%s)?",
			survey.Similarity, w.similarities[0], shape))
	}
	return remarks
}
