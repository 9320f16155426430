package learn

import (
	"math"
	"slices"

	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/gp"
)

// mostGuessTrials bounds the trials whose predictions are held at once.
const mostGuessTrials = 2000

// guessCoder turns the model's own predictions into columns, on a plain scale and, if some are positive, on a logarithmic one.
type guessCoder struct {
	Trials int
	// Stated means that the study calls them predictions. Otherwise they are the runs' own numbers, which may be in other units.
	Stated          bool
	Lowest, Highest float64 // of the predictions
	Plain, Logged   *guessColumns
}

// guessColumns are a row's mean prediction over the trials, and the principal axes of how the trials depart from it.
type guessColumns struct {
	// Standard is that of all predictions, and gives the columns their unit.
	Standard   standard
	Least      float64 // stands in for a prediction that has no logarithm
	Directions gp.Matrix
	Mean       int
	Axes       []int
}

// newGuessCoder returns nil unless the runs give predictions, or numbers that might be.
func newGuessCoder(landmarks *Responses, responses *responseCoder) (*guessCoder, error) {
	first, err := landmarks.Read(0)
	if err != nil {
		return nil, err
	}
	c := &guessCoder{Trials: min(landmarks.Trials, mostGuessTrials), Stated: first.Predicted != nil}
	if !c.Stated && (responses == nil || !slices.ContainsFunc(responses.Signals, func(s signal) bool { return s.Source == fromNumber })) {
		return nil, nil
	}
	guesses, err := c.read(landmarks)
	known := sortedKnown(slices.Concat(guesses...))
	if err != nil || len(known) == 0 {
		return nil, err
	}
	c.Plain, c.Lowest, c.Highest = &guessColumns{}, known[0], known[len(known)-1]
	if at := slices.IndexFunc(known, func(value float64) bool { return value > 0 }); at >= 0 {
		c.Logged = &guessColumns{Least: known[at]}
	}
	for _, g := range c.scales() {
		scaled := slices.Clone(known)
		for i, value := range known {
			scaled[i] = g.scaled(value)
		}
		g.Standard = newStandard(scaled)
		if g.Standard.Spread == 0 {
			g.Standard.Spread = max(math.Abs(g.Standard.Centre), 1)
		}
		_, departures := g.part(guesses)
		if g.Directions, err = gp.Principal(departures, mostAxes); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *guessCoder) stated() bool { return c != nil && c.Stated }

// withoutPrediction is the space for a further outcome. The model predicts the first, and to the others that is one more response.
func (s *Space) withoutPrediction() *Space {
	further, c := *s, *s.coder
	c.Guesses, c.Blocks.Votes, further.coder = nil, nil, &c
	return &further
}

func (c *guessCoder) scales() []*guessColumns {
	if c.Logged == nil {
		return []*guessColumns{c.Plain}
	}
	return []*guessColumns{c.Plain, c.Logged}
}

// read returns the predictions by trial and row, or nil if there are none.
func (c *guessCoder) read(r *Responses) (guesses [][]float64, err error) {
	for trial := range c.Trials {
		t, err := r.Read(trial)
		if err != nil || t.answers().Values == nil {
			return nil, err
		}
		guesses = append(guesses, t.answers().Values)
	}
	return guesses, nil
}

func (g *guessColumns) scaled(value float64) float64 {
	switch {
	case g.Least == 0:
		return value
	case value <= 0:
		value = g.Least
	}
	return graph.Log(value)
}

// part returns the rows' means, and departures from them whose products are the covariance over the trials.
func (g *guessColumns) part(guesses [][]float64) (means []float32, departures gp.Matrix) {
	means, departures = make([]float32, len(guesses[0])), gp.NewMatrix(len(guesses[0]), len(guesses))
	for i := range means {
		row := departures.Row(i)
		for trial := range row {
			row[trial] = g.Standard.of(g.scaled(guesses[trial][i])) + float64(0*guesses[trial][i]) // keeps a failure's NaN
		}
		mean := standard{newStandard(row).Centre, math.Sqrt(float64(len(row)))}
		means[i] = float32(mean.Centre)
		for trial, value := range row {
			row[trial] = mean.of(value)
		}
	}
	return means, departures
}

func (c *guessCoder) addTo(t *table, r *Responses) error {
	guesses, err := c.read(r)
	if err != nil {
		return err
	}
	for _, g := range c.scales() {
		means, departures := g.part(guesses)
		places := t.add(append([][]float32{means}, columnsOf(departures.Times(g.Directions))...)...)
		if g.Mean == 0 && g.Axes == nil { // the dataset's own rows come first
			g.Mean, g.Axes = places[0], places[1:]
		}
	}
	return nil
}

// trialsAreWild reports whether the trials differ so much that the rows' means hold under a fifth of the predictions' variance.
// That share is about a half for a rough model with sensible ranges.
func (s *Space) trialsAreWild() bool {
	means := s.matrix([]int{s.coder.Guesses.Plain.Mean}, s.coder.Landmarks).Transposed().Row(0)
	spread := newStandard(means).Spread
	return spread*spread < 0.2
}
