package report

import (
	"image/color"

	"github.com/simkern/simkern/host/report/figure"
)

// outcomeStyle is all that the page does differently for classes and for quantities.
type outcomeStyle interface {
	// name writes a known outcome for people, and survey all of them, which are in ascending order.
	name(outcome float64) string
	survey(known []float64) string
	// predictions draws them, and misses says what that shows and returns those that missed, the worst first.
	predictions(all []prediction) *figure.Figure
	misses(all []prediction) (words string, missed []prediction)
	// key gives a figure the key or scale of the outcomes, and returns their colours.
	key(f *figure.Figure) func(outcome float64) color.Color
	// marks returns the places to label, among rows that are ordered by outcome.
	marks(rows []int) []float64
	// divide draws any borders between such rows of a heat map, and between its columns if it is square.
	divide(f *figure.Figure, rows []int, square bool)
	// kernelWords says how well the kernel follows the outcomes, if that can be said in a sentence.
	kernelWords() string
}

func (v *View) chooseStyle() outcomeStyle {
	if len(v.Outcomes.Classes) > 0 {
		return classStyle{v}
	}
	return quantityStyle{v}
}
