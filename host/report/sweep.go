package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"

	"github.com/simkern/simkern/host/report/figure"
)

// Sweep has the scores of a study at each value of one setting.
type Sweep struct {
	Key     string       `json:"key"`
	Measure string       `json:"measure"`
	Points  []SweepPoint `json:"points"`
}

// SweepPoint is one value under one seed. A score is nil where there is none.
type SweepPoint struct {
	Value         string   `json:"value"`
	Seed          int      `json:"seed"`
	Score         *float64 `json:"score"`
	KernelAlone   *float64 `json:"kernelAlone"`
	WithoutKernel *float64 `json:"withoutKernel"`
}

// Scores gives the three scores, in the order of [SweepScores].
func (p SweepPoint) Scores() [3]*float64 { return [3]*float64{p.Score, p.KernelAlone, p.WithoutKernel} }

// SweepScores names a point's scores for people.
var SweepScores = [3]string{"with the simulation", "kernel alone", "features alone"}

// Values lists the values in the order in which they were given.
func (s *Sweep) Values() (values []string) {
	for _, point := range s.Points {
		if !slices.Contains(values, point.Value) {
			values = append(values, point.Value)
		}
	}
	return values
}

// OverSeeds sums up one of [SweepScores] at a value. All are NaN if no seed gave that score.
func (s *Sweep) OverSeeds(value string, score int) (lowest, mean, highest float64) {
	var scores []float64
	for _, point := range s.Points {
		if found := point.Scores()[score]; point.Value == value && found != nil {
			scores = append(scores, *found)
		}
	}
	if scores == nil {
		return math.NaN(), math.NaN(), math.NaN()
	}
	return floats.Min(scores), stat.Mean(scores, nil), floats.Max(scores)
}

// Figure shows each score's mean, in a band from the lowest seed to the highest.
func (s *Sweep) Figure() *figure.Figure {
	f := figure.New("", s.Key, s.Measure+" on unseen samples")
	f.X.Padding, f.Y.Max = 8, 1
	f.Grid()
	values := s.Values()
	places := numbersOf(values)
	if len(places) < 2 {
		places = nil
		f.NameX(values)
	} else {
		slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(numbersOf([]string{a})[0], numbersOf([]string{b})[0]) })
		slices.Sort(places)
		logIfSpread(f, places)
	}
	for score, series := range []int{withSimulation, kernelAlone, featuresAlone} {
		var xs, low, mean, high []float64
		for i, value := range values {
			lowest, middle, highest := s.OverSeeds(value, score)
			xs, mean = append(xs, float64(i)+0.2*float64(score-1)), append(mean, max(middle, worstShown))
			low, high = append(low, max(lowest, worstShown)), append(high, max(highest, worstShown))
		}
		if places == nil {
			for i, x := range xs {
				f.Block(figure.Faint(series, 0.3), x-0.06, x+0.06, low[i], high[i])
			}
			f.Points(SweepScores[score], figure.Colour(series), xs, mean)
			continue
		}
		f.Band(series, places, low, high)
		f.Line(SweepScores[score], series, places, mean)
		f.Points("", figure.Colour(series), places, mean)
	}
	return f
}

// numbersOf is nil unless the words are all finite numbers.
func numbersOf(words []string) (numbers []float64) {
	for _, word := range words {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(number-number) {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// logIfSpread takes a logarithmic axis if that spaces the ascending places more evenly.
func logIfSpread(f *figure.Figure, places []float64) {
	first, last := places[0], places[len(places)-1]
	if middle := (places[(len(places)-1)/2] + places[len(places)/2]) / 2; first > 0 && last >= 8*first && middle < (first+last)/3 {
		logAxis(f, places)
	}
}

// logAxis marks those of some ascending places that have room.
func logAxis(f *figure.Figure, places []float64) {
	var ticks plot.ConstantTicks
	room := math.Log(places[len(places)-1]/places[0]) / 9
	for _, place := range places {
		if len(ticks) == 0 || math.Log(place/ticks[len(ticks)-1].Value) > room {
			ticks = append(ticks, plot.Tick{Value: place, Label: strconv.FormatFloat(place, 'g', 6, 64)})
		}
	}
	f.X.Scale, f.X.Tick.Marker = plot.LogScale{}, ticks
}
