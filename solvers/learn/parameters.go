package learn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simkern/simkern/solvers/arrays"
	"github.com/simkern/simkern/solvers/graph"
	"github.com/simkern/simkern/solvers/learn/gp"
	"github.com/simkern/simkern/solvers/learn/portable"
)

// TrialsFit is what the outcomes say of the model's uncertain parameters. Each trial is weighed by
// how well one signal fits them: the model's prediction as it is, or else a line on the best signal.
type TrialsFit struct {
	Signal Signal `json:"signal"`
	// Effective is how many trials of equal weight would say as much.
	Effective  float64     `json:"effective"`
	Parameters []Parameter `json:"parameters"`
}

// Parameter is one that the trials draw.
type Parameter struct {
	Name string `json:"name"`
	// Influence is the share of the signal's variance between trials that a line on the parameter explains, beyond chance.
	Influence float64 `json:"influence"`
	// Drawn and Fitted are the 5%, 50% and 95% points of the draws, plain and weighed.
	Drawn  [3]float64 `json:"drawn"`
	Fitted [3]float64 `json:"fitted"`
}

const (
	leastWeighed = 8 // trials
	// leastEffective trials keep a range from resting on one or two. Weights that would leave fewer are flattened.
	leastEffective = 10
)

func (s *Space) fitTrials(ctx context.Context, t *Training, scale scale, ranked []Signal) (TrialsFit, error) {
	c := s.coder.Responses
	trials := min(c.Trials, mostGuessTrials)
	if trials < leastWeighed || len(s.data.Draws) == 0 {
		return TrialsFit{}, nil
	}
	key := 0
	for j, signal := range ranked {
		if signal.Share > ranked[key].Share {
			key = j
		}
	}
	units, isQuantity := scale.(quantityScale)
	predicted := c.prediction()
	direct := isQuantity && predicted >= 0
	if direct {
		key = predicted
	}
	signal, outputs := c.Signals[key], t.Targets.Transposed()
	values, logs := gp.NewMatrix(trials, len(t.Rows)), make([]float64, trials)
	for trial := 0; trial < trials && ctx.Err() == nil; trial++ {
		responses, err := s.data.Responses.Read(trial)
		if err != nil {
			return TrialsFit{}, err
		}
		row := values.Row(trial)
		signal.read(row, &responses, t.Rows, len(s.data.Responses.Entities)*len(s.data.Responses.Times))
		for i, value := range row {
			if math.IsNaN(value) {
				value = c.Centres[trial][key]
			}
			row[i] = standard{c.Centres[0][key], max(signal.Spread, signal.Mean.Spread)}.of(value)
		}
		missed := 1 - lineFit(row, outputs)
		if direct {
			missed = units.missed(arrays.Pick(responses.Predicted, t.Rows), outputs.Row(0))
		}
		logs[trial] = -float64(len(t.groups())) / 2 * graph.Log(missed+1e-9)
	}
	weights := flatten(logs, min(leastEffective, float64(trials)/2))
	fit, byRow := TrialsFit{Signal: ranked[key], Effective: 1 / portable.Dot(weights, weights)}, values.Transposed()
	for _, draws := range s.data.Draws {
		drawn := draws.Values[:trials]
		if !draws.Categorical() && !floats.HasNaN(drawn) && newStandard(drawn).Spread > 0 {
			fit.Parameters = append(fit.Parameters, newParameter(draws.Name, drawn, weights, byRow))
		}
	}
	return fit, context.Cause(ctx)
}

// missed is the mean squared miss of predictions, in targets. A run that failed misses by one standard deviation more than guessing.
func (s quantityScale) missed(predicted, targets []float64) (squares float64) {
	for i, value := range predicted {
		miss := s.Standard.of(s.bend(value)) - targets[i]
		squares += (float64(miss*miss) + indicator(math.IsNaN(value))) / float64(len(targets))
	}
	return squares
}

// flatten turns logarithms into weights that are worth at least so many equal ones.
func flatten(logs []float64, least float64) []float64 {
	for {
		weights := softmax(slices.Clone(logs))
		if 1/portable.Dot(weights, weights) >= least || floats.HasNaN(weights) {
			return weights
		}
		floats.Scale(0.8, logs)
	}
}

func newParameter(name string, drawn, weights []float64, signal gp.Matrix) Parameter {
	unit, softened := newStandard(drawn), make([]float64, len(drawn))
	for trial, value := range drawn {
		softened[trial] = float64(soften(unit.of(value)))
	}
	p := Parameter{Name: name, Influence: beyondLuck(lineFit(softened, signal), len(drawn))}
	drawn, weights = slices.Clone(drawn), slices.Clone(weights)
	stat.SortWeighted(drawn, weights)
	for i, share := range []float64{0.05, 0.5, 0.95} {
		p.Drawn[i], p.Fitted[i] = stat.Quantile(share, stat.Empirical, drawn, nil), weightedQuantile(share, drawn, weights)
	}
	return p
}

// weightedQuantile takes sorted values, and weights that sum to 1.
func weightedQuantile(share float64, sorted, weights []float64) float64 {
	for i, weight := range weights {
		if share -= weight; share <= 0 {
			return sorted[i]
		}
	}
	return sorted[len(sorted)-1]
}

// lineFit is the share of the variance of all the rows of outputs that lines on x explain.
func lineFit(x []float64, outputs gp.Matrix) float64 {
	centred := portable.Centred(x)
	var along, total float64
	for k := range outputs.Rows {
		product := portable.Dot(centred, outputs.Row(k))
		along, total = along+float64(product*product), total+float64(portable.Variance(outputs.Row(k))*float64(len(x)))
	}
	return min(ratio(along, portable.Dot(centred, centred)*total), 1)
}
